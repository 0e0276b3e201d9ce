package repo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A Monitor is the file-system monitor that git is set to use: its own daemon, or a hook such as Watchman's.
type Monitor struct {
	// Setting is the value of core.fsmonitor. A token means something only to the monitor that gave it.
	Setting string

	git GitLayout
	ask func(ctx context.Context, token string) ([]byte, error)
}

// Monitor returns git's monitor, or nil if it is off.
func (r *Repo) Monitor(ctx context.Context) *Monitor {
	m := &Monitor{Setting: r.gitSettings(ctx).fsmonitor, git: r.git()}
	switch strings.ToLower(m.Setting) {
	case "", "false", "no", "off", "0":
		return nil
	case "true", "yes", "on", "1":
		m.ask = m.askDaemon
	default:
		m.ask = m.askHook
	}
	return m
}

// monitorTimeout is when a scan is taken to be quicker than waiting any longer.
const monitorTimeout = 2 * time.Second

// Since returns the paths below the root that may have changed since the monitor gave a token, and a token for now.
// A folder stands for all below it, and "" for the root. With the token "", only the new one means anything.
func (m *Monitor) Since(ctx context.Context, token string) (changed []string, now string, err error) {
	ctx, cancel := context.WithTimeout(ctx, monitorTimeout)
	defer cancel()
	if token == "" { // git starts from the time too
		token = strconv.FormatInt(time.Now().UnixNano(), 10)
	}
	answer, err := m.ask(ctx, token)
	fields := Fields(answer)
	if err != nil {
		return nil, "", err
	}
	if len(fields) == 0 || fields[0] == "" {
		return nil, "", errors.New("git's file-system monitor gave no token")
	}
	prefix := m.git.Prefix
	for _, path := range fields[1:] {
		switch dir := strings.TrimSuffix(path, "/") + "/"; {
		case path == "/" || len(dir) <= len(prefix) && strings.EqualFold(dir, prefix[:len(dir)]):
			return []string{""}, fields[0], nil
		case len(path) > len(prefix) && strings.EqualFold(path[:len(prefix)], prefix):
			if top, _, _ := strings.Cut(path[len(prefix):], "/"); top != StateDir && top != ".git" {
				changed = append(changed, path[len(prefix):])
			}
		}
	}
	return changed, fields[0], nil
}

// askHook runs the hook as git does: through the shell, at the top of the worktree, for version 2 of the answer.
func (m *Monitor) askHook(ctx context.Context, token string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "sh", "-c", m.Setting+` "$@"`, "fsmonitor", "2", token)
	cmd.Dir, cmd.WaitDelay = m.git.Top, 100*time.Millisecond
	return cmd.Output()
}

// askDaemon speaks git's simple IPC: a message is pkt-lines and a flush. The daemon answers only once it has
// seen a file of its own appear, so no finished write is missed. It is git that starts the daemon, never ctx.
func (m *Monitor) askDaemon(ctx context.Context, token string) ([]byte, error) {
	const header = 4 // the hexadecimal length of a pkt-line, itself included
	conn, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(m.git.Dir, "fsmonitor--daemon.ipc"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if _, err := fmt.Fprintf(conn, "%04x%s0000", header+len(token), token); err != nil {
		return nil, err
	}
	var answer bytes.Buffer
	for lines := bufio.NewReader(conn); ; {
		var length [header]byte
		if _, err := io.ReadFull(lines, length[:]); err != nil {
			return nil, err
		}
		n, err := strconv.ParseUint(string(length[:]), 16, 16)
		if err != nil || n == 0 {
			return answer.Bytes(), err
		}
		if _, err := io.CopyN(&answer, lines, int64(n)-header); err != nil {
			return nil, err
		}
	}
}
