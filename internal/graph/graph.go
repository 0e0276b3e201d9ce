// Package graph links the files of an index: which symbol does a name denote,
// and so who calls, uses, extends and implements what.
//
// Linking is lazy. A question decodes only the files that it needs, and
// package eval works out the meaning of just the expressions that bear on it.
// An answer never depends on which questions came before it.
package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A Graph answers questions about one view. It is for one goroutine at a time.
// Callers must not change the slices that it returns.
type Graph struct {
	ev         *eval.Evaluator
	view       eval.View
	in, out    map[index.Sym][]Edge
	escaping   map[eval.Decl]bool // by class, whether its values are handed on
	mentions   map[word]*mentions
	overriders map[word]map[index.Sym][]Edge // by the member that they override
	namesakes  map[word]namesakes
	doubtful   map[mention][]Use
	imports    map[index.FileID][]Import
	importers  map[word]map[index.FileID][]Import // by a key of the index, and by target
	loadCalls  map[index.FileID][]LoadCall
	wirings    map[index.FileID]*wiring
	tracings   map[word]*tracing
	fieldUses  map[string][]Use
	kept       map[Place]bool // by member, whether a library keeps an object that has it

	unresolvedNamed map[string][]Unresolved
}

// New returns the graph of v, and does no work yet.
func New(v *index.View) *Graph {
	ev := eval.New(v)
	return &Graph{
		ev: ev, view: ev.View, in: map[index.Sym][]Edge{}, out: map[index.Sym][]Edge{}, escaping: map[eval.Decl]bool{},
		mentions: map[word]*mentions{}, overriders: map[word]map[index.Sym][]Edge{}, doubtful: map[mention][]Use{},
		namesakes: map[word]namesakes{}, imports: map[index.FileID][]Import{}, importers: map[word]map[index.FileID][]Import{}, loadCalls: map[index.FileID][]LoadCall{},
		wirings: map[index.FileID]*wiring{}, tracings: map[word]*tracing{}, fieldUses: map[string][]Use{},
		kept: map[Place]bool{}, unresolvedNamed: map[string][]Unresolved{},
	}
}

// ErrLimit is what AskWithin returns for questions that take too much work.
var ErrLimit = eval.ErrLimit

// Ask calls questions, and cuts them short in the midst of a call of g if ctx ends.
func (g *Graph) Ask(ctx context.Context, questions func()) error {
	return g.AskWithin(ctx, 0, questions)
}

// AskWithin is Ask with a limit, which is about the bytes of source that may be linked.
func (g *Graph) AskWithin(ctx context.Context, limit int, questions func()) error {
	err := g.ev.Metered(ctx, limit, questions)
	if err != nil {
		*g = *New(g.View()) // some of its answers are half made
	}
	return err
}

// Step lets Ask end a loop that asks g nothing.
func (g *Graph) Step() { g.ev.Step() }

// View returns the view that g links.
func (g *Graph) View() *index.View { return g.view.View }

// Mentioning is the view's, but looks each name up once.
func (g *Graph) Mentioning(name string) []index.FileID { return g.view.Mentioning(name) }

func certainty(guess bool) api.Certainty {
	if guess {
		return api.CertaintyLikely
	}
	return api.CertaintyExact
}

// An Edge is one place where From depends on To.
type Edge struct {
	From, To  index.Sym
	Kind      api.EdgeKind
	Certainty api.Certainty
	File      index.FileID // the site, which lies in From
	Line      int
	Offset    int // of the name at the site, in the file's text
}

// An Unresolved is a call whose callee is not known.
type Unresolved struct {
	From index.Sym
	Name string
	File index.FileID
	Line int
}

// Calls accounts for the calls that a symbol makes.
type Calls struct {
	Resolved   int // to code in the repository
	External   int // to built-ins, the standard library and dependencies
	Dependency int // the part of External that is known to go to dependencies
	Unresolved []Unresolved
}

// sortEdges orders edges by site and drops repeats.
func sortEdges(edges []Edge) []Edge {
	slices.SortFunc(edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Offset, b.Offset), a.To.Compare(b.To),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Certainty, b.Certainty))
	})
	return slices.CompactFunc(edges, func(a, b Edge) bool {
		return a.File == b.File && a.Offset == b.Offset && a.To == b.To && a.Kind == b.Kind
	})
}
