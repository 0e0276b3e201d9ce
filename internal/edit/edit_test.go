package edit

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/testenv"
	"github.com/ctx/ctx/internal/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// replacing returns the change that replaces the first old in a file.
func replacing(t testing.TB, p *project.Project, name, old, now string) Change {
	path, doc, err := p.Repo.Read(name)
	must(t, err)
	at := strings.Index(string(doc.Text), old)
	return Change{Path: path, Base: doc, Edits: []text.Edit{{Span: text.Span{Start: at, End: at + len(old)}, New: now}}}
}

func submit(t testing.TB, p *project.Project, dryRun bool, plan Plan) (*api.EditResult, error) {
	return Run(t.Context(), p, Job{"test", dryRun}, func() (*Plan, error) { return &plan, nil })
}

func TestASealedSearchGoesStale(t *testing.T) {
	for name, tc := range map[string]struct {
		outside map[string]string
		stale   bool
	}{
		"a new file has the word":    {map[string]string{"c.py": "load()\n"}, true},
		"another file gains it":      {map[string]string{"b.py": "load()\n"}, true},
		"the edited file has it too": {map[string]string{"a.py": "def load(): ...\nload()\n"}, true},
		"a longer word":              {map[string]string{"b.py": "reload()\n"}, false},
		"prose":                      {map[string]string{"notes.txt": "load\n"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.Project(t, map[string]string{"a.py": "def load(): ...\n", "b.py": "x = 1\n"})
			preview, err := submit(t, p, true, Plan{Changes: []Change{replacing(t, p, "a.py", "load", "read")}, Search: []string{"load", "read"}})
			must(t, err)
			testenv.Write(t, p.Repo.Root, tc.outside)
			_, err = Apply(t.Context(), testenv.Open(t, p.Repo.Root), api.SealedRequest{Plan: string(preview.PlanRef)})
			if refusal.Is(err, api.StaleRead) != tc.stale || !tc.stale && err != nil {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAPlanFileIsNotTrusted(t *testing.T) {
	tree := map[string]string{"f": "abc\n", "g": "x\n"}
	base := store.RefOf(store.Blob, []byte(tree["f"]))
	for name, tc := range map[string]struct {
		files    []sealedFile
		prune    []string
		unsealed bool
		want     api.Code
	}{
		"altered":            {files: []sealedFile{{Path: "n"}}, unsealed: true, want: api.InvalidPlan},
		"outside the root":   {files: []sealedFile{{Path: "../n"}}, want: api.ExcludedPath},
		"moves into git":     {files: []sealedFile{{Path: "f", Base: base, MoveTo: ".git/hooks/pre-commit"}}, want: api.ExcludedPath},
		"prunes elsewhere":   {files: []sealedFile{{Path: "n"}}, prune: []string{"../d"}, want: api.ExcludedPath},
		"past the end":       {files: []sealedFile{{Path: "f", Base: base, Edits: []byteEdit{{Start: 2, End: 9}}}}, want: api.InvalidPlan},
		"before the start":   {files: []sealedFile{{Path: "f", Base: base, Edits: []byteEdit{{Start: -1, End: 1}}}}, want: api.InvalidPlan},
		"overlapping":        {files: []sealedFile{{Path: "f", Base: base, Edits: []byteEdit{{End: 2}, {Start: 1, End: 3}}}}, want: api.InvalidPlan},
		"one file twice":     {files: []sealedFile{{Path: "f", Base: base}, {Path: "f", Base: base, Delete: true}}, want: api.OverlappingEdits},
		"deletes unread":     {files: []sealedFile{{Path: "g", Delete: true}}, want: api.InvalidPlan},
		"deletes other text": {files: []sealedFile{{Path: "g", Base: base, Delete: true}}, want: api.StaleRead},
		"setuid":             {files: []sealedFile{{Path: "n", Mode: os.ModeSetuid | 0o755}}, want: api.InvalidPlan},
		"too many files":     {files: make([]sealedFile, MaxFiles+1), want: api.LimitExceeded},
		"too many edits":     {files: []sealedFile{{Path: "n", Edits: make([]byteEdit, MaxEdits+1)}}, want: api.LimitExceeded},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.Project(t, tree)
			s := &sealedPlan{Header: planHeader, EditFormat: "test", Files: tc.files, Prune: tc.prune}
			if !tc.unsealed {
				s.Seal = s.digest()
			}
			content, err := json.Marshal(s)
			file := filepath.Join(t.TempDir(), "plan.json")
			must(t, err)
			must(t, os.WriteFile(file, content, 0o600))
			if _, err := Apply(t.Context(), p, api.SealedRequest{Plan: file}); !refusal.Is(err, tc.want) {
				t.Errorf("got %v, want %s", err, tc.want)
			}
			if got := testenv.Tree(t, p.Repo.Root); !maps.Equal(got, tree) {
				t.Errorf("the files are %q", got)
			}
		})
	}
}

func TestAReceiptHoldsTheEvidence(t *testing.T) {
	const before, after = "def f(:\n    pass\nx = 1\n", "def f(:\n    pass\nx = 2\n"
	p := testenv.Project(t, map[string]string{"f.py": before})
	p.Attempt = "second"
	load := func(old, now string) *Receipt {
		result, err := submit(t, p, false, Plan{Changes: []Change{replacing(t, p, "f.py", old, now)}, AllowSyntaxErrors: true})
		must(t, err)
		receipt, err := LoadReceipt(p, string(result.ReceiptRef))
		must(t, err)
		return receipt
	}
	r := load("1", "2")
	f := r.Files[0]
	for ref, want := range map[api.Ref]string{f.Before: before, f.After: after} {
		if _, got, err := p.Store.Get(string(ref)); err != nil || string(got) != want {
			t.Errorf("%s holds %q: %v", ref, got, err)
		}
	}
	if d := f.Diagnostics; r.Attempt != "second" || r.NoOp || len(d.Added) > 0 || len(d.Before) == 0 || !slices.Equal(d.Before, d.After) {
		t.Errorf("the receipt is %+v", r)
	}
	if !load("2", "2").NoOp || len(load("2", "2 2 +").Files[0].Diagnostics.Added) == 0 {
		t.Error("a no-op or an added error is not recorded")
	}
}

func TestASpanMovesInUTF16(t *testing.T) {
	const line = "\x0a\x4e\n\x00" // a character with the byte of a line feed in it
	p := testenv.Project(t, map[string]string{"f": "\xff\xfe" + line})
	preview, err := submit(t, p, true, Plan{Changes: []Change{replacing(t, p, "f", "上", "b")}})
	must(t, err)
	testenv.Write(t, p.Repo.Root, map[string]string{"f": "\xff\xfea\x00\n\x00" + line})
	_, err = Apply(t.Context(), p, api.SealedRequest{Plan: string(preview.PlanRef)})
	must(t, err)
	if got := testenv.Tree(t, p.Repo.Root)["f"]; got != "\xff\xfea\x00\n\x00b\x00\n\x00" {
		t.Errorf("the file holds %q", got)
	}
}

func TestALiveAnchorGoesThroughItsRead(t *testing.T) {
	const read = "x\nend\ny\nend\n"
	for outside, want := range map[string]string{
		read:               "x\nend\ny\nX\n",
		"w\nend\n" + read:  "w\nend\nx\nend\ny\nX\n",
		"x\nend\ny\nEND\n": "x\nend\ny\nEND\n",
	} {
		p := testenv.Project(t, map[string]string{"f": outside})
		snapshot, err := p.Store.PutSnapshot("f", []byte(read))
		must(t, err)
		must(t, p.Store.MarkAnchored("f", snapshot))
		_, err = ReplaceSpan(t.Context(), p, api.ReplaceSpanRequest{Address: "repo:f", Lines: "4:4@" + text.ShortSum([]byte("end")), Replacement: new("X"), Apply: true})
		if got := testenv.Tree(t, p.Repo.Root)["f"]; got != want || refusal.Is(err, api.StaleRead) != (want == outside) {
			t.Errorf("%q became %q: %v", outside, got, err)
		}
	}
}
