package discover_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/project/testenv"
)

// watched is checked for a process that watches root.
func watched(t *testing.T, root string) func(after string) *discover.Listing {
	memory := &index.Memory{}
	memory.Watch.Start(t.Context(), root)
	return checked(t, root, memory)
}

// checked returns a function that lists root as an operation does, and checks that against a scan.
func checked(t *testing.T, root string, memory *index.Memory) func(after string) *discover.Listing {
	return func(after string) *discover.Listing {
		t.Helper()
		x := testenv.Open(t, root).Index
		x.Memory = memory
		got, err := x.List(t.Context())
		want, scanErr := testenv.Open(t, root).Index.Selector.Working(t.Context())
		if err != nil || scanErr != nil {
			t.Fatal(err, scanErr)
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(discover.Listing{})); diff != "" {
			t.Fatalf("after %s:\n%s", after, diff)
		}
		return got
	}
}

func TestWatchedTreeListsAsAScanDoes(t *testing.T) {
	root := filepath.Join(t.TempDir(), "root")
	testenv.Write(t, root, map[string]string{"a/x.py": "", ".git/info/exclude": ""})
	churn(root, 600, watched(t, root))
}

// churn changes a tree at random, and lists it after each round.
func churn(root string, rounds int, list func(after string) *discover.Listing) {
	outside, rng := root+".outside", rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	dir := func() string { return filepath.Join(root, pick("a", "b", "a/b", "a/b/c", "b/a", "b/a/b", "vendor")) }
	file := func() string { return filepath.Join(dir(), pick("x.py", "y.py", "z.txt")) }
	write := func(name, content string) error {
		_ = os.MkdirAll(filepath.Dir(name), 0o755)
		return os.WriteFile(name, []byte(content), 0o644)
	}
	pattern := func() string { return pick("", "*.py", "b/", "c", "x.py", "!x.py") }
	// Many of these fail, for want of the file that they drew. That is a step too.
	steps := []func() error{
		func() error { return write(file(), fmt.Sprint(rng.Int())) },
		func() error { return write(file(), "") },
		func() error { return os.Remove(file()) },
		func() error { return os.Rename(file(), file()) },
		func() error { return os.Chmod(file(), 0o755) },
		func() error { return os.Symlink("x.py", file()) },
		func() error { return os.MkdirAll(dir(), 0o755) },
		func() error { return os.RemoveAll(dir()) },
		func() error { return os.Rename(dir(), dir()) },
		func() error { return os.Rename(dir(), outside) },
		func() error { return os.Rename(outside, dir()) },
		func() error {
			return write(filepath.Join(pick(root, dir()), pick(".gitignore", ".ctxignore")), pattern())
		},
		func() error { return write(filepath.Join(root, ".git/info/exclude"), pattern()) },
		func() error { return write(filepath.Join(dir(), pick("pyvenv.cfg", "CACHEDIR.TAG", ".git")), "") },
		func() error {
			return os.Remove(filepath.Join(dir(), pick("pyvenv.cfg", "CACHEDIR.TAG", ".git", ".ctxignore")))
		},
		func() error {
			return write(filepath.Join(root, "ctx.toml"), pick("", "index.skip = ['b/']", "index.include = ['vendor/']", "paths.exclude = ['y.py']"))
		},
	}
	for round := range rounds {
		for range 1 + rng.IntN(4) {
			_ = steps[rng.IntN(len(steps))]()
		}
		list(fmt.Sprint("round ", round))
	}
}

func TestWatchSeesWhatMakesNoPlainEvent(t *testing.T) {
	base := t.TempDir()
	root := filepath.Join(base, "root")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	testenv.Write(t, root, map[string]string{"linked/x.py": "", "busy/x.py": "", "busy/y.py": "", "quiet/x.py": ""})
	must(os.Link(filepath.Join(root, "linked/x.py"), filepath.Join(base, "x.py")))
	must(os.Mkdir(filepath.Join(root, "held"), 0o755))
	list := watched(t, root)
	if first := list("the start"); runtime.GOOS == "linux" && list("nothing") != first {
		t.Error("an unchanged tree was listed anew")
	}

	testenv.Write(t, base, map[string]string{"x.py": "changed"})
	list("a write through another name")

	if runtime.GOOS != "windows" {
		held, err := os.Open(filepath.Join(root, "held"))
		must(err)
		must(os.Remove(held.Name()))
		testenv.Write(t, root, map[string]string{"held/x.py": ""})
		list("replacing a folder that is still open")
		must(held.Close())
	}

	for i := range 20_000 { // Linux queues 16,384 events by default
		must(os.Chmod(filepath.Join(root, "busy", []string{"x.py", "y.py"}[i%2]), 0o644))
	}
	testenv.Write(t, root, map[string]string{"quiet/x.py": "changed"})
	list("an overflow")

	must(os.Rename(root, root+".old"))
	testenv.Write(t, root, map[string]string{"quiet/y.py": ""})
	list("replacing the root")
}
