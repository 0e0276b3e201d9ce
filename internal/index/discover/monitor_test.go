//go:build unix

package discover_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/project/testenv"
)

func paths(l *discover.Listing) (paths []string) {
	for _, f := range l.Files {
		paths = append(paths, f.Path)
	}
	return paths
}

func TestOnlyWhatTheHookReportsIsReadAgain(t *testing.T) {
	top := t.TempDir()
	root := filepath.Join(top, "sub")
	testenv.Write(t, top, map[string]string{"sub/a/x.py": "", "sub/b/x.py": "", "sub/c/d/x.py": ""})
	testenv.Git(t, top, "init", "-q")
	testenv.Git(t, top, "config", "core.fsmonitor", "sh .git/monitor")
	for _, step := range []struct{ write, hook, want string }{
		{"a/1.py", `printf 'one\0'`, "a/1.py a/x.py b/x.py c/d/x.py"},
		{"b/2.py", `test "$1 $2" = '2 one' && printf 'two\0sub/a/1.py\0b/2.py\0'`, "a/1.py a/x.py b/x.py c/d/x.py"},
		{"c/d/3.py", `test "$2" = two && printf 'three\0sub/C/\0'`, "a/1.py a/x.py b/x.py c/d/3.py c/d/x.py"},
		{"a/x.py", `exit 1`, "a/1.py a/x.py b/2.py b/x.py c/d/3.py c/d/x.py"},
		{"a/x.py", `printf 'four\0/\0'`, "a/1.py a/x.py b/2.py b/x.py c/d/3.py c/d/x.py"},
	} {
		testenv.Write(t, top, map[string]string{"sub/" + step.write: "", ".git/monitor": step.hook})
		listing, err := testenv.Open(t, root).Index.List(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := paths(listing); !slices.Equal(got, strings.Fields(step.want)) {
			t.Errorf("with the hook %q the files are %q, want %q", step.hook, got, step.want)
		}
	}
}

func TestTreeUnderGitsDaemonListsAsAScanDoes(t *testing.T) {
	if dir := os.Getenv("CTX_TEST_MONITOR_GIT"); dir != "" { // the folder of a git that has the monitor
		t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	if options, _ := exec.Command("git", "version", "--build-options").Output(); !strings.Contains(string(options), "fsmonitor--daemon") {
		if testenv.InCI() {
			t.Fatal("this git has no file-system monitor")
		}
		t.Skip("this git has no file-system monitor")
	}
	base, err := os.MkdirTemp("", "monitor") // the path of a socket must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	root := filepath.Join(base, "root")
	testenv.Write(t, root, map[string]string{"a/x.py": ""})
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "config", "core.fsmonitor", "true")
	daemon := func(verb string) { _ = exec.Command("git", "-C", root, "fsmonitor--daemon", verb).Run() }
	daemon("start")
	defer daemon("stop")

	monitor := testenv.Open(t, root).Repo.Monitor(t.Context())
	_, token, _ := monitor.Since(t.Context(), "")
	testenv.Write(t, root, map[string]string{"a/x.py": "changed"})
	if changed, _, err := monitor.Since(t.Context(), token); !slices.Equal(changed, []string{"a/x.py"}) {
		t.Fatalf("the daemon reports %q: %v", changed, err)
	}
	list, served := checked(t, root, &index.Memory{}), 0
	churn(root, 100, func(after string) *discover.Listing {
		listing := list(after)
		if _, _, err := monitor.Since(t.Context(), token); err == nil {
			served++
		} else { // the daemon gives up when a folder vanishes under it, and the tree was scanned
			daemon("start")
		}
		return listing
	})
	if served < 50 {
		t.Errorf("the daemon served only %d rounds", served)
	}
}
