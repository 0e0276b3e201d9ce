package move

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
)

// warnOfLostTests names the files into which tests move and in which no runner may look. No check would fail for that.
func (m *mover) warnOfLostTests(after *graph.Graph) {
	var lost, unsure []string
	routes := m.testRoutes()
	for _, from := range slices.Sorted(maps.Keys(routes)) {
		to := routes[from]
		switch l := lang.For(from); {
		case !holdsTests(after, to) || l.IsTest(from) && !l.IsTest(to):
			lost = append(lost, to)
		case l.Rules().Tests.Loading == rules.ByFile && !m.hasTestsLike(to): // settings say where such runners look
			unsure = append(unsure, to)
		}
	}
	if len(lost) > 0 {
		m.warnings = append(m.warnings, "tests move to where no runner looks by default: "+text.Some(lost))
	}
	if len(unsure) > 0 {
		m.warnings = append(m.warnings, "tests move to a folder or an ending that no test has yet, so see that the test command finds them: "+text.Some(unsure))
	}
}

// testRoutes maps each file that tests leave to the one that they end up in.
func (m *mover) testRoutes() map[string]string {
	w, routes := m.work, map[string]string{}
	for from, to := range w.Moves {
		if holdsTests(w.Graph, from) {
			routes[from] = to
		}
	}
	for _, piece := range w.Cargo() {
		f := piece.From
		if f.Indexed && hasCase(w.Graph, f.ID, piece.Span) {
			routes[f.Path] = f.Home(piece.Span.Start).Path
		}
	}
	return routes
}

// hasTestsLike reports whether, before the move, a file of tests lies in the folder of name and has its ending, such as ".test.ts".
func (m *mover) hasTestsLike(name string) bool {
	ending := func(name string) string {
		_, rest, _ := strings.Cut(path.Base(name), ".")
		return rest
	}
	view := m.work.View
	return slices.ContainsFunc(view.InDir(path.Dir(name)), func(id index.FileID) bool {
		return ending(view.Path(id)) == ending(name) && holdsTests(m.work.Graph, view.Path(id))
	})
}

func holdsTests(g *graph.Graph, name string) bool {
	id, indexed := g.View().Lookup(name)
	return indexed && lang.For(name) != nil &&
		(lang.For(name).Rules().Tests.RunsFile.Holds(rules.File{View: g.View(), ID: id}) || hasCase(g, id, text.Span{End: math.MaxInt}))
}

// hasCase reports whether a part of a file defines a test.
func hasCase(g *graph.Graph, id index.FileID, within text.Span) bool {
	conventions := &lang.Rules(g.View().File(id).Language).Tests
	for n, s := range g.View().Outline(id).Symbols {
		if within.Contains(s.NameSpan.Start) && conventions.Runs(rules.SymbolOf(g, index.Sym{File: id, N: n})) {
			return true
		}
	}
	return false
}
