package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// This file finds what a field is tied to beyond its OverrideGroup. Unlike a
// method, a field is shared by types that merely have the same structure.

// FieldGroup returns the group of the member that is declared at place.
func (g *Graph) FieldGroup(name string, place Place) (group OverrideGroup) {
	members := g.membersAt(name, []Place{place})
	for _, d := range members {
		g.extend(&group, d)
	}
	if len(members) == 0 {
		return group
	}
	if all := g.allMembersNamed(members[0]); slices.ContainsFunc(all, func(d eval.Decl) bool { return !slices.Contains(group.Places, placeOf(d)) }) {
		g.addBorrowed(&group, all)
		g.trace(members[0].Unit.Family, name).addTied(&group)
	}
	return group
}

func (g *Graph) membersAt(name string, places []Place) (members []eval.Decl) {
	for _, place := range places {
		members = append(members, eval.Filter(g.declsAt(name, place), func(d eval.Decl) bool { return d.Scope().Kind.HoldsMembers() })...)
	}
	return members
}

// isUnited reports whether e selects a member from a union of known types, which differ only in where they declare it, or lack it.
func (g *Graph) isUnited(u *eval.Unit, id facts.ExprID) bool {
	e := &u.Exprs[id]
	return g.ev.Resolve(u, id).United && !slices.ContainsFunc(g.partsOf(g.ev.Eval(u, e.X)), func(part eval.Value) bool {
		return !part.HasBody() && !part.IsBuiltin() && len(g.ev.Member(part, u.Strings[e.Name], e.Space).Decls) == 0
	})
}

// partsOf lists what v may be, with the bounds of type parameters in their place.
func (g *Graph) partsOf(v eval.Value) []eval.Value {
	return v.Each(func(part eval.Value) eval.Value {
		if part.Param != 0 {
			return g.ev.BoundOf(part)
		}
		return part
	}).Alternatives()
}

// Lookalikes lists the other members called name whose holders may be used in
// place of those of the members at places, or the other way round, where the graph does not see it.
func (g *Graph) Lookalikes(name string, places []Place) (found []Place) {
	own := g.membersAt(name, places)
	if len(own) == 0 {
		return nil
	}
	declared := eval.Prefer(own, func(d eval.Decl) bool { return d.Scope().Kind != facts.ScopeObject })
	for _, other := range g.allMembersNamed(own[0]) {
		if !slices.Contains(places, placeOf(other)) && slices.ContainsFunc(declared, func(d eval.Decl) bool { return g.isLookalike(d, other) }) {
			found = append(found, placeOf(other))
		}
	}
	return found
}

func (g *Graph) isLookalike(d, other eval.Decl) bool {
	t, otherType := g.ev.Holder(d), g.ev.Holder(other)
	switch family := d.Unit.Family; {
	case other.Binding().Kind == facts.BindTypeParam || !t.HasBody():
		return false
	case family.Conversions:
		return g.mayConvert(d, other)
	case !otherType.HasBody(): // it is assigned to something unknown
		return family.OpenObjects && (!otherType.Known() || otherType.Guess)
	case g.clash(d, other):
		return false
	case other.Scope().Kind == facts.ScopeObject:
		return !g.isSettled(other) && (g.hasAll(t, otherType, true) || d.Scope().Kind != facts.ScopeObject && g.fills(otherType, t)) &&
			(g.mayMeetUnseen(other, d) || d.Scope().Kind == facts.ScopeObject && g.mayMeetUnseen(d, other))
	case d.Has(facts.Private) || other.Has(facts.Private): // no other type can stand for its class, and no shape can have it
		return false
	}
	return g.mayPassAs(d, other) && g.fills(t, otherType) && g.mayMeetUnseen(d, other) || g.mayPassAs(other, d) && g.fills(otherType, t) && g.mayMeetUnseen(other, d)
}

// clash reports whether d is declared with a type that has no value in common with other.
func (g *Graph) clash(d, other eval.Decl) bool {
	own, theirs := g.ev.DeclValue(d), g.ev.DeclValue(other)
	return d.Unit.Family.OpenObjects && d.Binding().Type != 0 && !own.Guess && !theirs.Guess && !slices.ContainsFunc(own.Alternatives(), func(v eval.Value) bool {
		return slices.ContainsFunc(theirs.Alternatives(), func(w eval.Value) bool { return g.overlap(v, w) })
	})
}

// overlap holds unless two types differ as primitives, lists, functions and objects do, or are declared with different members.
func (g *Graph) overlap(v, w eval.Value) bool {
	sortOf := func(v eval.Value) string {
		switch {
		case v.Guess:
		case v.Kind == eval.FunctionValue:
			return facts.FuncType
		case v.Is("string"), v.Is("number"): // a declared type does not say which
			return "primitive"
		case v.Is(facts.ListType):
			return facts.ListType
		case v.Kind == eval.InstanceValue && v.HasBody() && len(g.membersOf(v)) > 1 && len(g.ev.Signatures(v)) == 0 && g.isAllKnown(v):
			return "object"
		}
		return ""
	}
	switch a, b := sortOf(v), sortOf(w); {
	case a == "" || b == "":
		return true
	case a == "object" && b == "object":
		return w.Body().Kind == facts.ScopeObject || g.hasAll(v, w, false) || g.hasAll(w, v, false)
	default:
		return a == b
	}
}

// isAllKnown reports whether the repository declares all ancestors of v.
func (g *Graph) isAllKnown(v eval.Value) bool {
	return !slices.ContainsFunc(g.ev.Lineage(v), func(base eval.Value) bool { return !base.HasBody() })
}

// fills reports whether t has what shape requires. If that is nothing, one must have all the members of the other.
func (g *Graph) fills(t, shape eval.Value) bool {
	if slices.ContainsFunc(g.membersOf(shape), func(d eval.Decl) bool { return !d.Has(facts.Optional) }) {
		return g.hasAll(t, shape, false)
	}
	return g.hasAll(t, shape, true) || g.hasAll(shape, t, true)
}

// hasAll reports whether t has the members that shape requires, and if asked its optional ones.
func (g *Graph) hasAll(t, shape eval.Value, optional bool) bool {
	return !slices.ContainsFunc(g.membersOf(shape), func(d eval.Decl) bool {
		return (optional || !d.Has(facts.Optional)) && !g.ev.Member(t, d.Name(), 0).Resolved()
	})
}

// membersOf lists the named members of t and of its ancestors.
func (g *Graph) membersOf(t eval.Value) (members []eval.Decl) {
	for _, ancestor := range g.ev.Lineage(t) {
		if !ancestor.HasBody() {
			continue
		}
		for _, id := range ancestor.Unit.InScope(ancestor.Scope) {
			d := eval.Decl{Unit: ancestor.Unit, ID: id}
			if d.Scope().Kind.HoldsMembers() && d.Binding().Kind != facts.BindTypeParam && d.Name() != facts.IndexMember && d.Name() != facts.CallMember {
				members = append(members, d)
			}
		}
	}
	return members
}

// isSettled reports whether the literal that has the member d is written for a type that
// declares it, or for a built-in function that returns nothing of what it is given.
func (g *Graph) isSettled(d eval.Decl) bool {
	u, context := d.Unit, d.Scope().Subject
	if bases, _ := g.ev.Overridden(d); slices.ContainsFunc(bases, func(base eval.Decl) bool { return base.Scope().Kind != facts.ScopeObject }) {
		return true
	}
	for slices.Contains([]facts.Op{facts.OpMember, facts.OpAwait, facts.OpElement}, u.Exprs[context].Op) {
		context = u.Exprs[context].X
	}
	if u.Exprs[context].Op != facts.OpParam {
		return false
	}
	callee := g.ev.Eval(u, u.Exprs[context].X)
	if rules, ok := u.Family.Rules.(eval.Traced); callee.Kind != eval.ExternalValue || callee.Guess || ok && rules.Matches(callee) {
		return false
	}
	result, known := u.Family.CallOutside(callee, g.ev.ArgumentsOf(u, u.Exprs[context].X))
	return known && result.Kind == eval.ExternalValue
}

// mayConvert reports whether the structs that have the fields d and other have
// the same fields, and a value of one may become one of the other.
func (g *Graph) mayConvert(d, other eval.Decl) bool {
	fieldsBeside := func(d eval.Decl) []eval.Decl { return d.Unit.OfKind(d.Binding().Scope, facts.BindVariable) }
	if other.Binding().Kind != facts.BindVariable ||
		!slices.EqualFunc(fieldsBeside(d), fieldsBeside(other), func(a, b eval.Decl) bool { return a.Name() == b.Name() }) {
		return false
	}
	if a, b := g.bodyAround(d), g.bodyAround(other); a != b && a.N != facts.ModuleIndex && b.N != facts.ModuleIndex {
		return false
	}
	return slices.ContainsFunc([]eval.Decl{d, other}, func(field eval.Decl) bool {
		owner, named := g.ev.Holder(field).Owner()
		return !named || slices.ContainsFunc(g.Uses(owner.Name()), func(use Use) bool {
			return slices.Contains(use.Declarations, placeOf(owner)) && (use.Role == facts.RoleCall || g.followedBy(use, ")("))
		})
	})
}

// bodyAround returns the function in whose body d is declared, or else the module.
func (g *Graph) bodyAround(d eval.Decl) index.Sym {
	outline, at := g.view.Outline(d.Unit.ID), int(d.Binding().At)
	if n := outline.Owner(outline.At(at)); n != facts.ModuleIndex && outline.Symbols[n].Kind.Callable() && at > outline.Symbols[n].HeadEnd {
		return index.Sym{File: d.Unit.ID, N: n}
	}
	return index.Sym{N: facts.ModuleIndex}
}

func (g *Graph) followedBy(use Use, signs string) bool {
	doc, err := g.view.Source(use.File)
	return err != nil || string(doc.Text[use.Span.End:min(len(doc.Text), use.Span.End+len(signs))]) == signs
}

// isSwallowed reports whether the keyword e goes to a function of the repository that has no parameter of its name.
func (g *Graph) isSwallowed(u *eval.Unit, e *facts.Expr) bool {
	callee := g.ev.Eval(u, e.X)
	return callee.Kind != eval.InstanceValue && slices.ContainsFunc(g.ev.Signatures(callee), eval.Value.HasBody) && !g.ev.Keyword(callee, u.Strings[e.Name]).Found()
}

// Forwarder returns the function that passes its keywords, and nothing else, to the callee whose name is at a place.
func (g *Graph) Forwarder(callee Place) (index.Sym, bool) {
	u := g.ev.Unit(callee.File)
	for _, b := range u.Bindings {
		if b.Flags&facts.Forwarded != 0 && int(u.Exprs[b.Value].At) == callee.Offset {
			if owner, ok := eval.BodyValue(u, b.Scope).Owner(); ok {
				return owner.Symbol()
			}
		}
	}
	return index.Sym{}, false
}

// GivenForeign finds where the class sym is instantiated with a value of a dependency.
func (g *Graph) GivenForeign(sym index.Sym) (Place, bool) {
	class, ok := g.ev.DeclOf(sym)
	if !ok {
		return Place{}, false
	}
	for _, file := range g.view.Mentioning(class.Name()) {
		u := g.ev.Unit(file)
		isForeign := func(arg facts.ExprID) bool { return g.ev.Eval(u, arg).Dependency }
		for id := range u.Exprs {
			if e := &u.Exprs[id]; e.Op == facts.OpNew && g.ev.Eval(u, e.X).SameBody(class.Body()) && slices.ContainsFunc(u.List(e.Args), isForeign) {
				return Place{file, int(u.Exprs[u.Generic(e.X)].At)}, true
			}
		}
	}
	return Place{}, false
}
