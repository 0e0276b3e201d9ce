package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// This file ties members together through shapes: interfaces or protocols that a
// value may be used as, although its type never names them. Having the same members
// is not enough: the code must use the value as the shape somewhere.

// A flow is a value that is given to something declared with a shape.
type flow struct{ from, to eval.Value }

// flows remembers those of each file for one question.
type flows map[index.FileID][]flow

// mayPassAs reports whether what has the member d could be used, somewhere
// that passedAs does not see, as the shape that has the member want.
func (g *Graph) mayPassAs(d, want eval.Decl) bool {
	if !g.mayFill(d, want) {
		return false
	}
	t := g.ev.Holder(d)
	owner, named := t.Owner()
	if !named || t.Body().Kind != facts.ScopeClass || t.Unit.Family.IsShape(t) {
		return true
	}
	escapes, known := g.escaping[owner]
	if !known {
		files := g.ev.InFamily(t.Unit.Family, g.view.Mentioning(owner.Name()))
		escapes = slices.ContainsFunc(files, func(file index.FileID) bool { return g.handsOn(g.ev.Unit(file), t) })
		g.escaping[owner] = escapes
	}
	return escapes
}

// moduleMayPassAs is mayPassAs for the top-level d, whose module may be used as an object.
func (g *Graph) moduleMayPassAs(d, want eval.Decl) bool {
	module, shape := eval.FileModule(d.Unit), g.ev.Holder(want)
	if d.Binding().Scope != facts.FileScope || d.Binding().Kind == facts.BindAlias || !shape.HasBody() || !want.Unit.Family.IsShape(shape) ||
		!slices.ContainsFunc(g.ev.Member(module, d.Name(), 0).Decls, d.Is) || !g.hasAll(module, shape, false) {
		return false
	}
	return slices.ContainsFunc(g.tableUses(module, d), func(whole Whole) bool {
		u := g.ev.Unit(whole.File)
		return u.Exprs[g.occurrenceAt(whole.Place)].Role == facts.RoleRead
	})
}

// handsOn reports whether a file passes, returns, stores or extends the class t or one of its instances.
func (g *Graph) handsOn(u *eval.Unit, t eval.Value) bool {
	is := func(id facts.ExprID) bool { return slices.ContainsFunc(g.ev.Eval(u, id).Alternatives(), t.SameBody) }
	return slices.ContainsFunc(u.Operands, is) || slices.ContainsFunc(u.Bindings, func(b facts.Binding) bool {
		stored := b.Type != 0 || u.Scopes[b.Scope].Kind.HoldsMembers() || b.Flags&facts.Reassigned != 0
		return b.Kind == facts.BindVariable && stored && is(b.Value)
	})
}

// passedAs reports whether what has the member d is used as the shape that has the member want.
func (g *Graph) passedAs(d, want eval.Decl, known flows) bool {
	if !g.mayFill(d, want) {
		return false
	}
	files := []index.FileID{d.Unit.ID, want.Unit.ID}
	for _, v := range []eval.Value{g.ev.Holder(d), g.ev.Holder(want)} {
		if owner, ok := v.Owner(); ok {
			files = append(files, g.ev.InFamily(d.Unit.Family, g.view.Mentioning(owner.Name()))...)
		}
	}
	has := func(v eval.Value, member eval.Decl) bool {
		return slices.ContainsFunc(g.ev.Member(v, member.Name(), 0).Decls, member.Is)
	}
	return slices.ContainsFunc(files, func(file index.FileID) bool {
		if _, ok := known[file]; !ok {
			known[file] = g.flowsIn(g.ev.Unit(file))
		}
		return slices.ContainsFunc(known[file], func(f flow) bool { return has(f.from, d) && has(f.to, want) })
	})
}

// flowsIn lists the flows of a file's arguments, variables, properties and results.
func (g *Graph) flowsIn(u *eval.Unit) (found []flow) {
	add := func(from facts.ExprID, to eval.Value) {
		if to.Known() && from != 0 {
			found = g.appendFlows(found, g.ev.Eval(u, from), to, 0)
		}
	}
	for id := range u.Exprs {
		if e := &u.Exprs[id]; (e.Op == facts.OpCall || e.Op == facts.OpNew) && e.Args.Len > 0 {
			args := g.ev.Arguments(u, e)
			for _, f := range g.ev.Applicable(g.ev.Signatures(g.ev.Eval(u, e.X)), args) {
				for n, arg := range args.IDs {
					add(arg, g.ev.Parameter(f, n, args.Keyword(n)))
				}
			}
		}
	}
	for _, b := range u.Bindings {
		if s := &u.Scopes[b.Scope]; s.Kind == facts.ScopeObject && s.Subject != 0 {
			add(b.Value, g.ev.ValueOf(g.ev.Member(g.ev.Eval(u, s.Subject), u.Strings[b.Name], 0), u.Family))
		} else if b.Kind != facts.BindTypeParam {
			add(b.Value, eval.InstanceOf(g.ev.Eval(u, b.Type)))
		}
	}
	for _, s := range u.Scopes {
		if s.Result != 0 {
			for _, returned := range u.List(s.Exprs) {
				add(returned, eval.InstanceOf(g.ev.Eval(u, s.Result)).Each(eval.Awaited))
			}
		}
	}
	return found
}

// appendFlows takes unions and containers apart.
func (g *Graph) appendFlows(list []flow, from, to eval.Value, depth int) []flow {
	wanted := g.ev.Underlying(to).Alternatives()
	for _, have := range from.Alternatives() {
		if depth > eval.MaxNesting || slices.ContainsFunc(wanted, func(want eval.Value) bool { return have.HasBody() && want.HasBody() && g.ev.Derives(have, want) }) {
			continue
		}
		for _, want := range wanted {
			if have.HasBody() && want.HasBody() && want.Unit.Family.IsShape(want) {
				list = append(list, flow{have, want})
			}
			if have.IsBuiltin() && want.IsBuiltin() && len(have.Args) > 0 && len(want.Args) > 0 {
				list = g.appendFlows(list, have.Args[len(have.Args)-1], want.Args[len(want.Args)-1], depth+1)
			}
		}
	}
	return list
}

// mayFill reports whether d may serve as the member want, because want belongs to
// a shape and d's type has every member that the shape requires.
func (g *Graph) mayFill(d, want eval.Decl) bool {
	t, shape := g.ev.Holder(d), g.ev.Holder(want)
	if !t.HasBody() || !shape.HasBody() || t.SameBody(shape) || d.Has(facts.Static) || !want.Unit.Family.IsShape(shape) {
		return false
	}
	for _, ancestor := range g.ev.Lineage(shape) {
		if !ancestor.HasBody() {
			continue
		}
		for _, id := range ancestor.Unit.InScope(ancestor.Scope) {
			required := eval.Decl{Unit: ancestor.Unit, ID: id}
			if required.Binding().Kind != facts.BindTypeParam && !required.Has(facts.Optional) && required.Name() != facts.IndexMember &&
				!g.ev.Member(t, required.Name(), 0).Resolved() {
				return false
			}
		}
	}
	return true
}
