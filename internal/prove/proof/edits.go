package proof

import (
	"slices"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// A changedSource is a changed file in a language, which may hold tests, with its present content.
type changedSource struct {
	change.File
	now []byte
}

func (g *Gate) readSources() []changedSource {
	var sources []changedSource
	for _, f := range g.listing.Files {
		if lang.For(f.Path) != nil && g.p.Repo.Check(f.Path) == nil && (!f.Untracked || IsTest(f.Path) || !InOutput(f.Path)) {
			sources = append(sources, changedSource{f, g.tree.Read(f.Path)})
		}
	}
	return sources
}

func (g *Gate) readVersions() []testedit.Versions {
	var versions []testedit.Versions
	for _, s := range g.sources() {
		versions = append(versions, testedit.Versions{Path: s.Path, Before: g.Former(s.File), After: s.now})
	}
	return versions
}

// editsCache holds the last comparison, so that `status` parses nothing after `verify`.
const editsCache = "test-edits"

func (g *Gate) compareTests() []testedit.Edit {
	var key wire.Writer
	for _, s := range g.sources() {
		key.Strings([]string{s.Path, s.OldBlob, text.Sum(s.now)})
	}
	if len(key.Buf) == 0 {
		return nil
	}
	if r, ok := g.p.Index.Recall(editsCache, string(key.Buf)); ok {
		return testedit.Decode(r)
	}
	edits := g.tests.Compare(g.versions())
	unread := func(v testedit.Versions) bool { return v.Before == nil && g.File(v.Path).OldBlob != "" }
	if !slices.ContainsFunc(g.versions(), unread) { // git may well answer next time
		g.p.Index.Keep(editsCache, string(key.Buf), func(w *wire.Writer) { testedit.Encode(w, edits) })
	}
	return edits
}

// TestEdits says how the change altered tests. It is safe to call beside other methods.
func (g *Gate) TestEdits() []testedit.Edit { return g.edits() }

// Cases lists the tests in src, a version of the file at path.
func (g *Gate) Cases(path string, src []byte) []testedit.Case { return g.tests.Cases(path, src) }

// RearmHelpers is [testedit.Reader.RearmHelpers] for a changed file.
func (g *Gate) RearmHelpers(f change.File) (names []string, rearmed []byte) {
	return g.tests.RearmHelpers(testedit.Versions{Path: f.Path, Before: g.Former(f), After: g.tree.Read(f.Path)})
}

// Disarms reports whether an edit keeps a test from failing where it would have.
func Disarms(e testedit.Edit) bool {
	return e.Kind == testedit.Removed || e.Kind == testedit.Skipped || e.Kind == testedit.Weakened
}
