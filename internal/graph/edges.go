package graph

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// Out lists what sym depends on, by site. The code of a member belongs to the
// member, and not to its class.
func (g *Graph) Out(sym index.Sym) []Edge {
	edges, ok := g.out[sym]
	if !ok {
		u := g.ev.Unit(sym.File)
		for _, id := range g.ev.Within(sym) {
			edges = g.appendEdges(edges, u, id)
		}
		if d, ok := g.ev.DeclOf(sym); ok {
			edges = append(edges, g.hierarchyOut(d)...)
		}
		edges = sortEdges(edges)
		g.out[sym] = edges
	}
	return edges
}

// appendEdges appends the edges of one occurrence.
func (g *Graph) appendEdges(edges []Edge, u *eval.Unit, id facts.ExprID) []Edge {
	e := &u.Exprs[id]
	if e.Role == facts.RoleImport || e.Op == facts.OpLabel {
		return edges
	}
	for _, d := range g.reached(u, id) {
		targets := g.targets(d.Decls, e)
		guess := d.Guess || d.Mixed() || len(targets) > 0 && leadsElsewhere(d.Decls[0], targets)
		for _, target := range targets {
			if to, _ := target.Symbol(); target.Unit != u || target.Binding().At != e.At {
				edges = append(edges, g.edge(u, e.At, to, edgeKind(e, target), guess))
			}
		}
	}
	return edges
}

// leadsElsewhere reports whether a use of d may run other code than each of targets:
// d is a local class's override of them, or they are versions in several files, of which a build or a condition picks one.
func leadsElsewhere(d eval.Decl, targets []eval.Decl) bool {
	return !eval.IsSymbol(d) && d.Binding().Kind == facts.BindFunction && d.Scope().Kind == facts.ScopeClass ||
		targets[0].Unit != targets[len(targets)-1].Unit && !d.Has(facts.Partial)
}

// reached returns what an occurrence denotes, and for a call what runs because of it.
func (g *Graph) reached(u *eval.Unit, id facts.ExprID) []eval.Denotation {
	d := g.ev.Resolve(u, id)
	reached := []eval.Denotation{d}
	if u.Exprs[id].Role != facts.RoleCall || len(d.Decls) == 0 || u.Exprs[id].Op == facts.OpSuper {
		return reached
	}
	first := d.Decls[0]
	symbol := eval.IsSymbol(first)
	if kind := first.Binding().Kind; kind == facts.BindFunction || kind == facts.BindParameter ||
		symbol && kind != facts.BindType {
		return reached
	}
	// A local or a property that holds the function of the same name is as good as
	// an import of it. Under another name In could not find the call.
	callee := g.ev.Eval(u, id)
	if owner, ok := callee.Owner(); ok && callee.Kind != eval.InstanceValue && (symbol || owner.Name() == first.Name() || first.Binding().Kind == facts.BindReceiver) {
		if !symbol {
			reached = append(reached, eval.Denotation{Decls: []eval.Decl{owner}, Guess: callee.Guess})
		}
		if callee.Kind == eval.TypeValue {
			reached = append(reached, g.ev.ChooseOverload(g.ev.Constructor(callee), u, id))
		}
	}
	return reached
}

// targets lists the symbols that the occurrence e of decls makes edges to.
func (g *Graph) targets(decls []eval.Decl, e *facts.Expr) []eval.Decl {
	decls = g.symbolsOf(decls)
	if len(decls) > 1 {
		decls = eval.Prefer(decls, func(d eval.Decl) bool { return implementation(d).Is(d) })
		decls = eval.Prefer(decls, func(d eval.Decl) bool {
			return !d.Has(facts.Getter|facts.Setter) || d.Has(facts.Setter) == (e.Role == facts.RoleWrite)
		})
	}
	return decls
}

// symbolsOf lists the symbols among decls. A member that is none, of an object
// literal or a local class, stands for the members that it overrides.
func (g *Graph) symbolsOf(decls []eval.Decl) []eval.Decl {
	symbols := eval.Filter(decls, eval.IsSymbol)
	for i, d := range decls {
		if d.Has(facts.Embedded) { // such a field is named after its type
			symbols = eval.AddDecls(symbols, eval.Filter(g.ev.Resolve(d.Unit, d.Unit.Generic(d.Binding().Type)).Decls, eval.IsSymbol))
		} else if (i == 0 || !d.Beside(decls[i-1])) && d.Scope().Kind.HoldsMembers() && !slices.ContainsFunc(symbols, d.Beside) {
			bases, _ := g.ev.Overridden(d)
			symbols = eval.AddDecls(symbols, eval.Filter(bases, eval.IsSymbol))
		}
	}
	return symbols
}

func edgeKind(e *facts.Expr, target eval.Decl) api.EdgeKind {
	switch e.Role {
	case facts.RoleCall:
		if !target.Unit.Family.Conversions || target.Binding().Kind != facts.BindType {
			return api.EdgeCall
		}
	case facts.RoleInherit:
		return api.EdgeInherits
	case facts.RoleImplement:
		return api.EdgeImplements
	}
	return api.EdgeReference
}

func (g *Graph) edge(u *eval.Unit, at int32, to index.Sym, kind api.EdgeKind, guess bool) Edge {
	return Edge{From: g.symbolAt(u, at), To: to, Kind: kind, Certainty: certainty(guess), File: u.ID, Line: u.Line(at), Offset: int(at)}
}

func (g *Graph) symbolAt(u *eval.Unit, at int32) index.Sym {
	return index.Sym{File: u.ID, N: g.view.Outline(u.ID).At(int(at))}
}

// Calls accounts for every call that sym makes.
func (g *Graph) Calls(sym index.Sym) Calls {
	var calls Calls
	u := g.ev.Unit(sym.File)
	for _, id := range g.ev.Within(sym) {
		if u.Exprs[id].Role != facts.RoleCall {
			continue
		}
		switch g.calleeOf(u, id) {
		case BindsSymbol, BindsLocal:
			calls.Resolved++
		case BindsExternal:
			calls.External++
			if g.ev.Eval(u, id).Dependency {
				calls.Dependency++
			}
		default:
			calls.Unresolved = append(calls.Unresolved, g.unresolved(u, id))
		}
	}
	slices.SortStableFunc(calls.Unresolved, func(a, b Unresolved) int { return a.Line - b.Line })
	return calls
}

// calleeOf says where the code is that the call of id runs. A local counts only
// if it is known which function it holds, which a callback's type does not tell.
func (g *Graph) calleeOf(u *eval.Unit, id facts.ExprID) Binds {
	d, name := g.ev.Resolve(u, id), u.Strings[u.Exprs[id].Name]
	if len(g.symbolsOf(d.Decls)) > 0 {
		return BindsSymbol
	}
	isParameter := func(d eval.Decl) bool { return d.Binding().Kind == facts.BindParameter }
	switch v := g.ev.Eval(u, id); {
	case slices.ContainsFunc(d.Sources, isParameter):
		return BindsUnknown
	case v.Kind == eval.ExternalValue || v.IsBuiltin() && len(d.Decls) == 0 || d.Other.Kind == eval.ExternalValue:
		return BindsExternal
	case v.Kind == eval.BothValue || v.HasBody() && v.Kind != eval.InstanceValue && v.Body().Flags&facts.Overload == 0:
		return BindsLocal
	case !d.Found() && u.Exprs[id].Op == facts.OpMember && u.Family.IsBuiltinMember(name) && len(g.view.Defining(name)) == 0:
		return BindsExternal
	}
	return BindsUnknown
}

func (g *Graph) unresolved(u *eval.Unit, id facts.ExprID) Unresolved {
	e := &u.Exprs[id]
	return Unresolved{From: g.symbolAt(u, e.At), Name: u.Strings[e.Name], File: u.ID, Line: u.Line(e.At)}
}

// UnresolvedNamed lists the unresolved calls of name, each of which may be a
// caller that In does not know. Calls of a local of that name are not among them.
func (g *Graph) UnresolvedNamed(name string) []Unresolved {
	return eval.Remember(g.unresolvedNamed, name, g.findUnresolved)
}

func (g *Graph) findUnresolved(name string) []Unresolved {
	var list []Unresolved
	for u := range g.ev.Units(g.view.Mentioning(name)) {
		for _, id := range u.Occurrences(name) {
			if u.Exprs[id].Role == facts.RoleCall && len(g.ev.Resolve(u, id).Decls) == 0 && g.calleeOf(u, id) == BindsUnknown {
				list = append(list, g.unresolved(u, id))
			}
		}
	}
	return list
}
