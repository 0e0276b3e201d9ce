package proof

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/testedit"
	"github.com/ctx/ctx/internal/repo"
)

// A Gate judges one change: all that differs between a base commit and the files as they are when it is opened.
type Gate struct {
	p       *project.Project
	req     api.StatusRequest
	tree    *Tree
	base    string
	listing *change.Listing
	// commits are the base and those that lead from it to HEAD, and trailers the waivers that they carry.
	commits  []string
	trailers []api.Waiver
	ledger   *ledger

	tests     testedit.Reader
	sources   func() []changedSource
	versions  func() []testedit.Versions
	edits     func() []testedit.Edit
	fates     map[testKey][]testedit.Edit // by a test file and the address of a version of it
	findings  map[api.Ref]*finding
	waivers   []api.Waiver
	waiversOf *ledger // what waivers was worked out from
}

// Open returns the gate for the change that a request describes. Its Paths play no part.
func Open(ctx context.Context, p *project.Project, req api.StatusRequest) (g *Gate, err error) {
	var base string
	if p.Repo.HasGit() || req.Ref != "" || req.Staged {
		if base, err = p.Repo.Base(ctx, req.Ref); err != nil {
			return nil, err
		}
	}
	return OpenAt(ctx, p, req, base)
}

// OpenAt is Open for a base that is known. With "", every file is new.
func OpenAt(ctx context.Context, p *project.Project, req api.StatusRequest, base string) (g *Gate, err error) {
	req.Require = cmp.Or(req.Require, api.Strength(p.Config.Status.Require), api.StrengthPassed)
	g = &Gate{p: p, req: req, base: base, tree: Working(p), fates: map[testKey][]testedit.Edit{}, findings: map[api.Ref]*finding{}}
	g.sources, g.versions, g.edits = sync.OnceValue(g.readSources), sync.OnceValue(g.readVersions), sync.OnceValue(g.compareTests)
	if req.Staged {
		if g.tree, err = staged(ctx, p); err != nil {
			return nil, err
		}
	}
	if g.listing, err = g.tree.Since(ctx, g.base); err != nil {
		return nil, err
	}
	if g.ledger, err = loadLedger(p); err != nil {
		return nil, err
	}
	return g, g.readCommits(ctx)
}

func (g *Gate) readCommits(ctx context.Context) error {
	if g.commits = []string{g.base}; g.req.Ref == "" {
		return nil
	}
	log, err := g.p.Repo.Git(ctx, "log", "-z", "--no-show-signature", "--format=%H%n%(trailers:key="+waiverTrailer+",valueonly,unfold)", g.base+"..HEAD", "--")
	for _, commit := range slices.Backward(repo.Fields(log)) {
		lines := strings.Split(commit, "\n")
		g.commits = append(g.commits, lines[0])
		for _, line := range lines[1:] {
			if w, ok := parseTrailer(line); ok {
				g.trailers = append(g.trailers, w)
			}
		}
	}
	return err
}

// Tree returns the files that the gate judges.
func (g *Gate) Tree() *Tree { return g.tree }

// Base returns the commit that the change starts from, or "" if there is none.
func (g *Gate) Base() string { return g.base }

// Listing returns the whole change, with the files that need no proof.
func (g *Gate) Listing() *change.Listing { return g.listing }

// Level returns the strength that the gate asks for.
func (g *Gate) Level() api.Strength { return g.req.Require }

// File returns the change to a path. One that has not changed has only its Path.
func (g *Gate) File(path string) change.File {
	f, _ := g.listing.Find(path)
	f.Path = path
	return f
}

// Former returns what a changed file held at the base, or nil.
func (g *Gate) Former(f change.File) []byte {
	if f.OldBlob == "" {
		return nil
	}
	data, _ := g.p.Index.Blob(f.OldBlob) // one that is too large to read has nothing to compare
	return data
}

// Notes gathers what reviewers should know of the tests, from the change and from the proofs that decided about its files.
func (g *Gate) Notes(files []api.FileStatus) api.TestNotes {
	notes := api.TestNotes{TestChanges: []api.TestChange{}, Preexisting: []string{}, Flaky: []string{}, Waivers: g.Waivers()}
	kinds := map[testedit.Kind]api.TestChangeKind{
		testedit.Removed: api.TestRemoved, testedit.Moved: api.TestRemoved, testedit.Skipped: api.TestSkipped,
		testedit.Weakened: api.TestWeakened, testedit.Expectation: api.TestExpectation,
	}
	for _, e := range g.TestEdits() {
		if kind, listed := kinds[e.Kind]; listed {
			c := api.TestChange{Test: e.Old.ID, Change: kind, File: e.Old.File}
			if e.Kind == testedit.Moved {
				c.MovedTo = e.New.ID
			}
			notes.TestChanges = append(notes.TestChanges, c)
		}
	}
	seen := map[api.Ref]bool{}
	for _, file := range files {
		if f := g.findings[file.VerificationRef]; f != nil && f.current && !seen[f.ref] {
			seen[f.ref] = true
			notes.Preexisting, notes.Flaky = append(notes.Preexisting, f.proof.Preexisting...), append(notes.Flaky, f.proof.Flaky...)
		}
	}
	slices.Sort(notes.Preexisting)
	slices.Sort(notes.Flaky)
	notes.Preexisting, notes.Flaky = slices.Compact(notes.Preexisting), slices.Compact(notes.Flaky)
	return notes
}
