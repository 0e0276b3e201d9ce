package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A Path names something where the index records no use, as a string or a comment may.
type Path struct {
	Module string      // the import path that it starts from, or "" for the scope in which it is written
	From   int         // if not 0, the offset of a name from whose value it starts instead
	Names  []string    // at least one; each is a member of the one before
	Space  facts.Space // of the last name
}

// Follow returns what a path that is written at a place stands for.
func (g *Graph) Follow(at Place, path Path) Use {
	u := g.ev.Unit(at.File)
	var d eval.Denotation
	if path.Module != "" {
		d = g.ev.WholeExport(u.Family.Module(u, path.Module))
	}
	if path.From != 0 {
		d = g.ev.Resolve(u, g.occurrenceAt(Place{at.File, path.From}))
	}
	position := Selected
	var holder eval.Value
	for i, name := range path.Names {
		var space facts.Space
		if i == len(path.Names)-1 {
			space = path.Space
		}
		if i == 0 && path.Module == "" && path.From == 0 {
			d, position = g.ev.LookupIn(u, g.scopeAt(at), name, space), Bare
		} else {
			holder = g.ev.ValueOf(d, u.Family)
			d, position = g.ev.Member(holder, name, space), Selected
		}
	}
	use := g.use(d)
	use.File, use.Position, use.space, use.astray = at.File, position, path.Space, isUnproven(holder)
	return use
}

// scopeAt returns the scope of the symbol around a place: its body if it holds members, or else where it is declared.
func (g *Graph) scopeAt(at Place) facts.ScopeID {
	sym := index.Sym{File: at.File, N: g.view.Outline(at.File).At(at.Offset)}
	if sym.N == facts.ModuleIndex {
		return facts.FileScope
	}
	d, ok := g.ev.DeclOf(sym)
	switch {
	case !ok:
		return facts.FileScope
	case g.view.Symbol(sym).Kind.Container() && d.Body().HasBody():
		return d.Body().Scope
	}
	return d.Binding().Scope
}

// IsSelectedFrom reports whether a use is a member of a value that for certain has the type sym, or one derived from it.
func (g *Graph) IsSelectedFrom(use Use, sym index.Sym) bool {
	u := g.ev.Unit(use.File)
	class, ok := g.ev.DeclOf(sym)
	return ok && slices.ContainsFunc(u.Exprs, func(e facts.Expr) bool {
		if e.Op != facts.OpMember || int(e.At) != use.Span.Start {
			return false
		}
		receiver := g.ev.Eval(u, e.X)
		return receiver.HasBody() && !receiver.Guess && (receiver.SameBody(class.Body()) || g.ev.Derives(receiver, class.Body()))
	})
}
