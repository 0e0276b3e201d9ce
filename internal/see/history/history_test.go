package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctx/ctx/internal/project/testenv"
)

// python returns a file with a function for each NAME=VALUE.
func python(functions ...string) string {
	var b strings.Builder
	for _, f := range functions {
		name, value, _ := strings.Cut(f, "=")
		b.WriteString("def " + name + "():\n    \"\"\"About " + name + ".\"\"\"\n    " + name + "_value = " + value + "\n    return " + name + "_value\n\n\n")
	}
	return b.String()
}

func commit(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	testenv.Write(t, dir, files)
	testenv.Git(t, dir, "add", "-A")
	testenv.Git(t, dir, "commit", "-q", "--allow-empty", "-m", "work")
}

// story makes a repository whose commits have these ages:
//
//	4 load and send change   3 top is added above load   2 the file moves
//	1 save changes           0 nothing
func story(t *testing.T, folder string) string {
	t.Helper()
	testenv.Need(t, "git")
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "-q", "-b", "main")
	commit(t, dir, map[string]string{folder + "a.py": python("load=1", "save=1"), folder + "net.py": python("send=1", "idle=1")})
	commit(t, dir, map[string]string{folder + "a.py": python("load=2", "save=1"), folder + "net.py": python("send=2", "idle=1"), "elsewhere.txt": "x"})
	commit(t, dir, map[string]string{folder + "a.py": python("top=1", "load=2", "save=1")})
	testenv.Git(t, dir, "mv", folder+"a.py", folder+`st "öre.py`)
	commit(t, dir, nil)
	commit(t, dir, map[string]string{folder + `st "öre.py`: python("top=1", "load=2", "save=2")})
	commit(t, dir, nil)
	return dir
}

func head(t *testing.T, dir string) *History {
	t.Helper()
	h, err := Head(t.Context(), testenv.Open(t, dir))
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func checkStory(t *testing.T, h *History) {
	t.Helper()
	want := &File{Path: `st "öre.py`, Commits: []int{1, 3, 4}, Symbols: []Symbol{
		{"load", []int{4}, Unknown}, {"save", []int{1}, Unknown}, {"top", []int{}, 3},
	}}
	if diff := cmp.Diff(want, h.File(want.Path)); diff != "" {
		t.Error(diff)
	}
	if got := h.Paths(4); h.Gap != "" || !slices.Equal(got, []string{"net.py", want.Path}) || h.Commits[4].Symbols != 2 {
		t.Errorf("gap %q; the oldest commit has %+v and touched %q", h.Gap, h.Commits[4], got)
	}
}

func TestSymbolsAreFollowedThroughShiftsAndMoves(t *testing.T) {
	checkStory(t, head(t, story(t, "")))
}

func TestRootBelowTheTop(t *testing.T) {
	checkStory(t, head(t, filepath.Join(story(t, "service/"), "service")))
}

func TestGitSettingsChangeNothing(t *testing.T) {
	dir := story(t, "")
	for _, setting := range []string{"diff.noprefix=false", "diff.mnemonicPrefix=true", "diff.external=false", "diff.renames=false", "diff.context=9",
		"diff.interHunkContext=9", "color.ui=always", "log.showSignature=true", "diff.odd.textconv=false", "core.quotePath=true"} {
		key, value, _ := strings.Cut(setting, "=")
		testenv.Git(t, dir, "config", key, value)
	}
	testenv.Write(t, dir, map[string]string{".git/info/attributes": "net.py -diff\nst* diff=odd\n"})
	t.Setenv("GIT_DIFF_OPTS", "-u7")
	checkStory(t, head(t, dir))
}

func TestCacheServesWithoutGitAndHeals(t *testing.T) {
	dir := story(t, "")
	head(t, dir)
	t.Run("warm", func(t *testing.T) {
		head(t, dir)
		t.Setenv("PATH", "")
		checkStory(t, head(t, dir))
	})
	for _, name := range []string{historyCache, diffCache} {
		found, _ := filepath.Glob(testenv.Open(t, dir).Store.Path("cache", "*", name))
		name = strings.Join(found, "")
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		data[len(data)/2] ^= 1
		testenv.Write(t, "/", map[string]string{name: string(data)})
	}
	checkStory(t, head(t, dir))
}

func TestCachedDiffsGiveTheColdAnswer(t *testing.T) {
	dir := story(t, "")
	testenv.Git(t, dir, "checkout", "-q", "HEAD~3")
	if got := head(t, dir).File("a.py").Symbol("load").Commits; !slices.Equal(got, []int{1}) {
		t.Errorf("at the older commit, load changed in %v", got)
	}
	testenv.Git(t, dir, "checkout", "-q", "main")
	checkStory(t, head(t, dir))
}

func TestGaps(t *testing.T) {
	if got := head(t, t.TempDir()).Gap; got != NoGit {
		t.Errorf("without git: %q", got)
	}
	dir, clone := story(t, ""), t.TempDir()
	testenv.Git(t, clone, "clone", "-q", "--depth=3", "file://"+dir, ".")
	if h := head(t, clone); h.Gap != Shallow || len(h.Commits) != 2 {
		t.Errorf("shallow: %q with %d commits", h.Gap, len(h.Commits))
	}
	testenv.Git(t, clone, "fetch", "-q", "--unshallow")
	checkStory(t, head(t, clone))

	blob := testenv.Git(t, dir, "rev-parse", "HEAD~5:net.py")
	if err := os.Remove(filepath.Join(dir, ".git", "objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	if h := head(t, dir); h.Gap != Unreadable || len(h.File(`st "öre.py`).Commits) != 2 {
		t.Errorf("with a lost blob: %q, %+v", h.Gap, h.File(`st "öre.py`))
	}
}

func TestEdits(t *testing.T) {
	dir := story(t, "")
	commit(t, dir, map[string]string{"net.py": python("send=3", "idle=1", "fresh=1"), "test_net.py": python("test_a=1")})
	commit(t, dir, map[string]string{"net.py": python("send=4", "idle=1", "fresh=1"), "test_net.py": python("test_a=2")})
	var edits []Edit
	for edit, err := range Edits(t.Context(), testenv.Open(t, dir).Repo, "HEAD", 100) {
		if err != nil {
			t.Fatal(err)
		}
		edits = append(edits, edit)
	}
	want := []Edit{{testenv.Git(t, dir, "rev-parse", "HEAD~6"), testenv.Git(t, dir, "rev-parse", "HEAD~7"), "work", []string{"./a.py:load", "./net.py:send"}}}
	if diff := cmp.Diff(want, edits); diff != "" {
		t.Error(diff)
	}
}
