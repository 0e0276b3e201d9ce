//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// A step is one measured command. Both of its texts are for sh, in the repository.
type step struct {
	before string // untimed preparation
	args   string // what follows "ctx"
	exit   int
}

// A site is a generated repository, with the files that carry requests in the folder above it.
type site struct {
	*bench
	dir string
}

// build generates a shape at size n, and commits it.
func (b *bench) build(s shape, n int) site {
	at := site{b, filepath.Join(b.scratch, fmt.Sprint(strings.ReplaceAll(s.name, " ", "-"), "-", n), "repo")}
	at.write("pytest.ini", "[pytest]\n")
	at.write("../new.txt", "changed\n")
	at.sh("git init -q -b main")
	s.generate(at, n)
	at.commit()
	return at
}

func (s site) commit() { s.sh("git add -A; git commit -q --allow-empty -m generated") }

func (s site) write(path, content string) {
	name := filepath.Join(s.dir, path)
	must(os.MkdirAll(filepath.Dir(name), 0o755))
	must(os.WriteFile(name, []byte(content), 0o644))
}

// writeMany writes what format gives for each number below n, and then end. It never holds
// the whole, since a child's peak of memory starts from its parent's.
func (s site) writeMany(path string, n int, format, end string) {
	f := check(os.Create(filepath.Join(s.dir, path)))
	buffered := bufio.NewWriter(f)
	for i := range n {
		fmt.Fprintf(buffered, format, i)
	}
	fmt.Fprint(buffered, end)
	must(errors.Join(buffered.Flush(), f.Close()))
}

// prelude gives scripts ctx, the hash of a symbol, and the first address of a kind in their input.
const prelude = `ctx() { "$CTX" "$@"; }
sum() { ctx read "$1" --symbol "$2" --json | grep -Eo '"hash": ?"[0-9a-f]{8}' | head -1 | tail -c 9; }
address() { grep -Eo "$1:[0-9a-f]+" | head -1; }
`

func (s site) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", prelude+script)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "CTX="+s.ctx, "CTX_STATE_HOME=", "PYTHONDONTWRITEBYTECODE=1", "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=growth", "GIT_AUTHOR_EMAIL=growth@example.com", "GIT_COMMITTER_NAME=growth", "GIT_COMMITTER_EMAIL=growth@example.com")
	return cmd
}

func (s site) sh(script string) {
	if out, err := s.command(script).CombinedOutput(); err != nil {
		must(fmt.Errorf("%s: %w\n%.2000s", script, err, out))
	}
}

// A run is what one command took. Its processor time and memory include its children's.
type run struct {
	cpu, wall time.Duration
	lingered  time.Duration // after Ctrl-C
	peak      int64         // bytes of resident memory
	failure   string
}

// measure runs a step on the committed tree with a warm index. Unless interruptAfter is 0, it sends Ctrl-C then.
func (s site) measure(step step, interruptAfter time.Duration) run {
	s.sh(`[ -z "$(git status --porcelain)" ] || { git reset -q --hard; git clean -fdq; }` + "\nctx index\n" + step.before)
	cmd := s.command(fmt.Sprintf(`ulimit -d %d; ulimit -t %d; exec "$CTX" %s`, s.megabytes<<10, s.seconds, step.args))
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	must(cmd.Start())
	if interruptAfter > 0 {
		defer time.AfterFunc(interruptAfter, func() { _ = cmd.Process.Signal(os.Interrupt) }).Stop()
	}
	_ = cmd.Wait() // the state says how it ended
	state := cmd.ProcessState
	r := run{cpu: state.UserTime() + state.SystemTime(), wall: time.Since(start), peak: state.SysUsage().(*syscall.Rusage).Maxrss}
	r.lingered = r.wall - interruptAfter
	if runtime.GOOS != "darwin" {
		r.peak <<= 10
	}
	// The runtime ends a process that runs out of memory with 2, which is also a refusal's code.
	if first, _, _ := strings.Cut(stderr.String(), "\n"); state.ExitCode() != step.exit || strings.Contains(stderr.String(), "\ngoroutine ") {
		r.failure = fmt.Sprintf("%v: %.160s", state, first)
	}
	return r
}
