package index_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/terms"
	"github.com/ctx/ctx/internal/project/testenv"
)

var names = []string{"load", "save", "parse_config", "Engine", "render", "fetchUser"}

// randomSource returns a file that defines some names and calls others.
func randomSource(rng *rand.Rand, path string) string {
	var b strings.Builder
	pick := func() string { return names[rng.IntN(len(names))] }
	for i := range rng.IntN(4) {
		switch filepath.Ext(path) {
		case ".py":
			fmt.Fprintf(&b, "from m%d import %s\ndef %s(x):\n    return %s(x) + %d\n", rng.IntN(4), pick(), pick(), pick(), rng.IntN(3))
		case ".ts":
			fmt.Fprintf(&b, "import { %s } from './m%d'\nexport function %s() { return %s() }\n", pick(), rng.IntN(4), pick(), pick())
		case ".go":
			if i == 0 {
				b.WriteString("package p\n")
			}
			fmt.Fprintf(&b, "func %s() { %s() }\n", pick(), pick())
		default:
			fmt.Fprintf(&b, "To %s, first %s.\n", pick(), pick())
		}
	}
	return b.String()
}

func randomPath(rng *rand.Rand) string {
	return fmt.Sprintf("%sm%d%s", []string{"", "pkg/", "pkg/sub/"}[rng.IntN(3)], rng.IntN(4), []string{".py", ".ts", ".go", ".md"}[rng.IntN(4)])
}

// answers asks a view everything that it can be asked.
func answers(t *testing.T, v *index.View) []string {
	t.Helper()
	lines := []string{fmt.Sprint(v.Skipped(), v.Units())}
	for id := range index.FileID(v.Len()) {
		doc, err := v.Source(id)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprint(*v.File(id), *v.Outline(id), *v.Links(id), string(doc.Text)))
	}
	for _, name := range names {
		lines = append(lines, fmt.Sprint(name, v.Mentioning(name), v.Defining(name), v.Named(name)))
		for _, c := range terms.Of([]byte(name + " return")) {
			postings := v.Searcher().Postings(c.Term)
			slices.SortFunc(postings, func(a, b index.Posting) int { return a.Sym().Compare(b.Sym()) })
			lines = append(lines, fmt.Sprint(postings))
			if n := len(postings); len(v.Searcher().AtMost(n, c.Term)) != n || len(v.Searcher().AtMost(n-1, c.Term)) != 0 {
				t.Fatalf("AtMost does not stop at the %d postings of a term of %q", n, name)
			}
		}
	}
	return append(lines, graphAnswers(v)...)
}

func working(t *testing.T, dir string) *index.View {
	t.Helper()
	v, err := testenv.Open(t, dir).Working(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// cold returns the answers of a new index over the same files.
func cold(t *testing.T, files map[string]string) []string {
	t.Helper()
	dir := t.TempDir()
	testenv.Write(t, dir, files)
	return answers(t, working(t, dir))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestUpdatedIndexAnswersAsColdOne(t *testing.T) {
	for seed := range uint64(4) {
		rng := rand.New(rand.NewPCG(seed, 1))
		dir, files := t.TempDir(), map[string]string{}
		for step := range 25 {
			before, overlay := working(t, dir), map[string][]byte{}
			for range 1 + rng.IntN(4) {
				path, other := randomPath(rng), randomPath(rng)
				content, exists := files[path]
				switch action := rng.IntN(4); {
				case exists && action == 0:
					must(t, os.Remove(filepath.Join(dir, path)))
					delete(files, path)
					overlay[path] = nil
				case exists && action == 1 && other != path:
					must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, other)), 0o755))
					must(t, os.Rename(filepath.Join(dir, path), filepath.Join(dir, other)))
					delete(files, path)
					files[other], overlay[path], overlay[other] = content, nil, append([]byte{}, content...)
				default:
					files[path] = randomSource(rng, path)
					overlay[path] = append([]byte{}, files[path]...)
					testenv.Write(t, dir, map[string]string{path: files[path]})
				}
			}
			want := cold(t, files)
			if diff := cmp.Diff(want, answers(t, working(t, dir))); diff != "" {
				t.Fatalf("seed %d, step %d: updated index differs:\n%s", seed, step, diff)
			}
			overlaid, err := before.Overlay(t.Context(), overlay)
			must(t, err)
			if diff := cmp.Diff(want, answers(t, overlaid)); diff != "" {
				t.Fatalf("seed %d, step %d: overlay differs:\n%s", seed, step, diff)
			}
		}
	}
}

func randomTree(rng *rand.Rand) map[string]string {
	files := map[string]string{"node_modules/x/a.js": "f()", "blob.dat": "\x00"}
	for range 20 {
		path := randomPath(rng)
		files[path] = randomSource(rng, path)
	}
	return files
}

func TestCommitAnswersAsItsCheckout(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 1))
	dir, files := t.TempDir(), randomTree(rng)
	testenv.Write(t, dir, files)
	testenv.Git(t, dir, "init", "-q")
	testenv.Git(t, dir, "add", "-A")
	testenv.Git(t, dir, "commit", "-qm", "first")
	testenv.Write(t, dir, randomTree(rng))
	working(t, dir)
	v, err := testenv.Open(t, dir).At(t.Context(), "HEAD")
	must(t, err)
	if diff := cmp.Diff(cold(t, files), answers(t, v)); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedIndexAnswersAsColdOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	dir, files := t.TempDir(), randomTree(rng)
	testenv.Write(t, dir, files)
	want := cold(t, files)
	for round := range 60 {
		working(t, dir)
		saved, err := filepath.Glob(filepath.Join(dir, ".ctx/cache/*/index/*"))
		must(t, err)
		name := saved[rng.IntN(len(saved))]
		data, err := os.ReadFile(name)
		must(t, err)
		if at := rng.IntN(len(data)); round%3 == 0 {
			data = data[:at]
		} else {
			data[at] ^= 0x55
		}
		must(t, os.WriteFile(name, data, 0o600))
		if round%10 == 9 {
			must(t, os.Remove(name))
		}
		if diff := cmp.Diff(want, answers(t, working(t, dir))); diff != "" {
			t.Fatalf("round %d, %s:\n%s", round, filepath.Base(name), diff)
		}
	}
}

func TestChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "a.py")
	for _, function := range []string{"one", "two", "six"} {
		info, statErr := os.Stat(name)
		testenv.Write(t, dir, map[string]string{"a.py": "def " + function + "(): pass\n"})
		if statErr == nil {
			must(t, os.Chtimes(name, info.ModTime(), info.ModTime()))
		}
		if got := working(t, dir).Outline(0).Symbols[0].Name; got != function {
			t.Errorf("got %s, want %s", got, function)
		}
	}
}

func graphAnswers(v *index.View) []string {
	var lines []string
	g := graph.New(v)
	for id := range index.FileID(v.Len()) {
		for n := facts.ModuleIndex; n < v.File(id).Symbols; n++ {
			s := index.Sym{File: id, N: n}
			lines = append(lines, fmt.Sprint(v.ID(s), g.In(s), g.Out(s), g.Calls(s)))
		}
	}
	return lines
}

func TestManyUpdatesLeaveFewSegments(t *testing.T) {
	dir := t.TempDir()
	for i := range 60 {
		testenv.Write(t, dir, map[string]string{"a.py": fmt.Sprintf("x = %d\n", i)})
		working(t, dir)
	}
	segments, err := filepath.Glob(filepath.Join(dir, ".ctx/cache/*/index/*.segment"))
	if err != nil || len(segments) == 0 || len(segments) > 4 {
		t.Errorf("%d segments, %v", len(segments), err)
	}
}

func TestInterruptedBuildKeepsItsWork(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("m%d.py", i)] = fmt.Sprintf("x = %d\n", i)
	}
	testenv.Write(t, dir, files)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	p := testenv.Open(t, dir)
	p.OnProgress = func(_ string, done, _ int) {
		if done == 20 {
			interrupt()
		}
	}
	if _, err := p.Working(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	kept, err := filepath.Glob(filepath.Join(dir, ".ctx/cache/*/index/*.segment"))
	if err != nil || len(kept) == 0 {
		t.Fatalf("no segment was kept: %v", err)
	}
	if diff := cmp.Diff(cold(t, files), answers(t, working(t, dir))); diff != "" {
		t.Error(diff)
	}
	if _, err := os.Stat(kept[0]); err != nil {
		t.Errorf("the kept segment was not used: %v", err)
	}
}
