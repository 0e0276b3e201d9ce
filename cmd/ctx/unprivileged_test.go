//go:build unix

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/ctx/ctx/internal/project/testenv"
)

// A guest runs ctx in a folder of its own as a user whom file modes bind, which root is not.
type guest struct {
	t         *testing.T
	ctx, root string
}

const nobody = 65534

func newGuest(t *testing.T, files map[string]string) guest {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	// The test's own folders, and its ctx, lie where only their owner can go.
	dir, err := os.MkdirTemp("", "ctx-guest")
	must(err)
	g := guest{t, filepath.Join(dir, "ctx"), filepath.Join(dir, "root")}
	t.Cleanup(func() { must(errors.Join(exec.Command("chmod", "-R", "u+rwX", dir).Run(), os.RemoveAll(dir))) })
	testenv.Write(t, g.root, files)
	shell(t, dir, `cp "$(command -v ctx)" ctx`)
	if os.Getuid() == 0 {
		must(filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error { return os.Chown(name, nobody, nobody) }))
	}
	return g
}

// expect runs ctx, checks its exit code, and returns its output, which must match pattern.
func (g guest) expect(exit int, pattern string, args ...string) string {
	g.t.Helper()
	cmd := exec.CommandContext(g.t.Context(), g.ctx, args...)
	cmd.Dir, cmd.Env = g.root, append(os.Environ(), "CTX_STATE_HOME=", "HOME="+filepath.Dir(g.root), "XDG_CACHE_HOME=")
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit || !regexp.MustCompile(pattern).Match(out) {
		g.t.Errorf("ctx %q: %v, want exit code %d and %s:\n%.600s", args, err, exit, pattern, out)
	}
	return string(out)
}

func TestStateThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	var many strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&many, "def f%d():\n    return tax(%[1]d)\n", i)
	}
	g := newGuest(t, map[string]string{"price.py": "def tax(n):\n    return n\n", "many.py": many.String()})
	g.expect(0, "2 files", "index")
	address := regexp.MustCompile(`(snapshot|blob|run):[0-9a-f]+`)
	for _, mode := range []string{"a-w", "a-rwx"} {
		shell(t, g.root, "chmod -R a-w .ctx; chmod "+mode+" .ctx")
		for _, args := range []string{
			"read price.py --line-hashes", "read price.py --json", "get repo:many.py", "outline many.py", "grep tax",
			"focus price.py:tax --json", "compile --changed price.py:tax",
		} {
			if out := g.expect(0, "tax|f1", strings.Fields(args)...); address.MatchString(out) {
				t.Errorf("ctx %s offers %s, which it could not store", args, address.FindString(out))
			}
		}
		const cause = `cannot write ctx's state in \S+/\.ctx: permission denied.*CTX_STATE_HOME`
		g.expect(0, "not saved: "+cause, "index")
		g.expect(1, cause, "patch", "price.py", "--old", "return n", "--new", "return 0")
		g.expect(1, cause, "rename", "price.py", "--symbol", "tax", "--to", "vat")
	}
	for _, command := range []string{"log", "pin", "gc"} {
		g.expect(1, `cannot read ctx's state in \S+/\.ctx: permission denied.*CTX_STATE_HOME`, command)
	}
}

func TestFolderThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	g := newGuest(t, map[string]string{"src/a.txt": "old\n"})
	shell(t, g.root, "chmod a-w src")
	g.expect(1, `no file was changed: cannot write src/a\.txt, .* its folder: permission denied`, "patch", "src/a.txt", "--old", "old", "--new", "new")
}
