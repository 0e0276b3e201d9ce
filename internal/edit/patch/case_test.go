package patch_test

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/param"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/patch"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/testenv"
	"github.com/ctx/ctx/internal/see/read"
)

type files = map[string]string

// A scenario reads a file, lets another program change it, and sends one request.
type scenario struct {
	name       string
	file, from string
	others     files
	outside    string // what the file holds by the time of the request, if not from
	// request is JSON without "file". «f» stands for the hash of the symbol f
	// («f#2» for its second definition), «3» for that of line 3, and «@» for the snapshot.
	request string
	diff    string

	want       string // the file afterwards
	wantOthers files
	refused    api.Code
	says       string // part of the refusal, or of a warning
}

// gone is the wanted content of a file that must not exist.
const gone = "\x00gone"

func run(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			if runtime.GOOS == "windows" && strings.Contains(s.file, ":") {
				t.Skip("no file has such a name here")
			}
			t.Parallel()
			s.run(t)
		})
	}
}

func (s scenario) run(t *testing.T) {
	tree := files{s.file: s.from}
	maps.Copy(tree, s.others)
	p := testenv.Project(t, tree)
	request := s.fill(t, p)
	tree[s.file] = cmp.Or(s.outside, s.from)
	testenv.Write(t, p.Repo.Root, tree)

	result, err := s.send(t, p, request)
	if s.refused != "" {
		if e := refusal.As(err); e == nil || e.Code != s.refused || !strings.Contains(e.Text(), s.says) {
			t.Errorf("got %v, want %s that says %q", err, s.refused, s.says)
		}
		checkTree(t, p, tree)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if warnings := strings.Join(result.Warnings, "\n"); !strings.Contains(warnings, s.says) || s.says == "" && warnings != "" {
		t.Errorf("the warnings are %q, want %q", warnings, s.says)
	}
	want := maps.Clone(tree)
	want[s.file] = s.want
	maps.Copy(want, s.wantOthers)
	maps.DeleteFunc(want, func(_, content string) bool { return content == gone })
	checkTree(t, p, want)
	if _, err := edit.Undo(t.Context(), p, api.UndoRequest{Receipt: string(result.ReceiptRef)}); err != nil {
		t.Fatal(err)
	}
	checkTree(t, p, tree)
}

func (s scenario) send(t *testing.T, p *project.Project, request string) (*api.EditResult, error) {
	if strings.Contains(request, `"position"`) {
		req := api.InsertRequest{File: s.file}
		decode(t, request, &req)
		return patch.Insert(t.Context(), p, req)
	}
	var req api.PatchRequest
	if decode(t, cmp.Or(request, "{}"), &req); s.diff != "" {
		req.Diff = api.DiffText(s.diff)
	} else {
		req.File = cmp.Or(req.File, s.file)
	}
	return patch.Patch(t.Context(), p, req)
}

func decode[T any](t *testing.T, request string, into *T) {
	t.Helper()
	if err := param.Decode("the request", []byte(request), into); err != nil {
		t.Fatal(err)
	}
}

var placeholder = regexp.MustCompile(`«(.+?)(?:#(\d))?»`)

// fill reads the file as a user would, and puts the hashes into the request.
func (s scenario) fill(t *testing.T, p *project.Project) string {
	return placeholder.ReplaceAllStringFunc(s.request, func(whole string) string {
		groups := placeholder.FindStringSubmatch(whole)
		if n, err := strconv.Atoi(groups[1]); err == nil || groups[1] == "@" {
			read := contentOf(t, p, s.file)
			if err != nil {
				return read.Snapshot
			}
			return lineHash(read, n)
		}
		f, err := p.Parse(s.file)
		if err != nil {
			t.Fatal(err)
		}
		nth, _ := strconv.Atoi(cmp.Or(groups[2], "1"))
		return f.Outline.Symbols[symid.Match(f.Path, f.Outline, groups[1])[nth-1]].Hash
	})
}

func contentOf(t testing.TB, p *project.Project, file string) *api.ReadResult {
	t.Helper()
	result, err := read.Read(t.Context(), p, api.ReadRequest{File: file, LineHashes: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func lineHash(read *api.ReadResult, n int) string {
	return fmt.Sprintf("%d:%s", n, read.Lines[n-1].Hash)
}

func checkTree(t testing.TB, p *project.Project, want files) {
	t.Helper()
	if diff := gocmp.Diff(want, testenv.Tree(t, p.Repo.Root)); diff != "" {
		t.Fatalf("the files differ (-want +got):\n%s", diff)
	}
}
