package graph

import (
	"slices"
	"sync"

	"github.com/ctx/ctx/api"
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
	isAlone := len(members) == 0 || !slices.ContainsFunc(g.allMembersNamed(members[0]), func(d eval.Decl) bool { return !slices.Contains(group.Places, placeOf(d)) })
	if isAlone || g.trace(members[0].Unit.Family, name) == nil {
		return group
	}
	for i, ties := 0, g.trace(members[0].Unit.Family, name).ties; i < len(group.Places); i++ {
		for _, d := range ties[group.Places[i]] {
			if slices.Contains(group.Places, placeOf(d)) {
				continue
			}
			outside := group.Outside
			if g.extend(&group, d); d.Scope().Kind == facts.ScopeObject && d.Scope().Exprs.Len == 0 && !g.ev.Eval(d.Unit, d.Scope().Subject).Known() &&
				group.Outside != nil && *group.Outside == placeOf(d) {
				group.Outside = outside // its context says nothing, but where it goes is known
			}
		}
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

// mayMeetUnseen reports whether what has the member d may come to be used, by way of unknown code, as what has the member want.
func (g *Graph) mayMeetUnseen(d, want eval.Decl) bool {
	t := g.trace(d.Unit.Family, d.Name())
	leaves, arrives := t.has(g.ev.Holder(d), escapes), t.has(g.ev.Holder(want), admits)
	switch {
	case t.has(g.ev.Holder(want), receives):
		return true
	case d.Scope().Kind != facts.ScopeObject:
		return leaves && arrives
	case want.Has(facts.Private) && !t.has(g.ev.Holder(want), escapes|peeked|admits):
		return false
	case t.has(g.ev.Holder(d), admits): // it is compared with something unknown, or merged with it
		return true
	case want.Scope().Kind != facts.ScopeObject && slices.ContainsFunc(g.membersOf(g.ev.Holder(want)), func(field eval.Decl) bool {
		return field.Binding().Kind == facts.BindVariable && !field.Has(facts.Optional|facts.Static) && !g.ev.Member(g.ev.Holder(d), field.Name(), 0).Resolved()
	}):
		// A part of a value may only be matched with one, be copied into one, or be passed off as one.
		return leaves && (arrives || t.matchesUnseen)
	}
	return leaves
}

// isSealed reports whether all that have the members own are seen wherever they go.
func (g *Graph) isSealed(own []eval.Decl) bool {
	return len(own) > 0 && !slices.ContainsFunc(own, func(d eval.Decl) bool {
		t, marks := g.trace(d.Unit.Family, d.Name()), escapes|peeked|admits
		if d.Scope().Kind == facts.ScopeClass { // an unknown instance was first a known one
			marks &^= admits
		}
		return t.has(g.ev.Holder(d), marks)
	})
}

// A Reach says how a computed key can come to some members.
type Reach uint8

// The reaches.
const (
	ReachNone   Reach = iota // all that have them are seen wherever they go, and none meets one
	ReachHanded              // they are private, so only code that is handed both their object and the key can
	ReachAny
)

// KeyReach returns the Reach of the members at places.
func (g *Graph) KeyReach(name string, places []Place) Reach {
	own := g.membersAt(name, places)
	switch {
	case g.isSealed(own):
		return ReachNone
	case len(own) > 0 && !slices.ContainsFunc(own, func(d eval.Decl) bool { return !d.Has(facts.Private) }) && len(g.Probers(name, places)) == 0:
		return ReachHanded
	}
	return ReachAny
}

// Probers lists the files that take members by computed keys from what has one of those at places.
// Where values are not followed, it lists all that name the member or its holder.
func (g *Graph) Probers(name string, places []Place) (files []index.FileID) {
	for _, d := range g.membersAt(name, places) {
		holder := g.ev.Holder(d)
		if t := g.trace(d.Unit.Family, name); t != nil {
			files = append(files, t.probers[bodyOf(holder)]...)
		} else if owner, ok := holder.Owner(); ok {
			files = slices.Concat(files, g.view.Mentioning(name), g.view.Mentioning(owner.Name()))
		} else {
			files = append(files, g.view.Mentioning(name)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// OnlyInLiterals reports whether no type declares any of the members at places.
func (g *Graph) OnlyInLiterals(name string, places []Place) bool {
	return !slices.ContainsFunc(g.membersAt(name, places), func(d eval.Decl) bool { return d.Scope().Kind != facts.ScopeObject })
}

// RulesOut returns the test for selections that are provably of none of the members at places, although it is not known whose they are.
func (g *Graph) RulesOut(name string, places []Place) func(Use) bool {
	own := g.membersAt(name, places)
	all := func(holds func(eval.Decl) bool) bool {
		return len(own) > 0 && !slices.ContainsFunc(own, func(d eval.Decl) bool { return !holds(d) })
	}
	isPrivate := all(func(d eval.Decl) bool { return d.Has(facts.Private) })
	// A literal that is written for a type holds what that declares.
	isData := sync.OnceValue(func() bool {
		return all(func(d eval.Decl) bool {
			return d.Scope().Kind == facts.ScopeObject && len(own) > 1 && g.isSettled(d) || g.holdsData(d)
		})
	})
	return func(use Use) bool {
		switch {
		case use.Position != Selected || use.Role == facts.RoleImport || use.Certainty == api.CertaintyExact:
			return false
		case use.Role == facts.RoleCall && isData():
			return true
		}
		return (use.receiver.Kind == eval.ExternalValue || isPrivate && !use.receiver.Known() && !use.onThis) && g.isSealed(own)
	}
}

// holdsData reports whether the member d is declared with a type that cannot be called.
func (g *Graph) holdsData(d eval.Decl) bool {
	v := g.ev.DeclValue(d)
	if d.Binding().Type == 0 {
		v = g.inferredValue(d)
	}
	return !v.Guess && !slices.ContainsFunc(v.Alternatives(), func(part eval.Value) bool {
		return part.Kind != eval.InstanceValue || part.Param != 0 || part.Is(facts.NullType) || part.IsPending() || len(g.ev.Signatures(part)) > 0 ||
			part.HasBody() && !g.isAllKnown(part) || part.IsBuiltin() && !dataTypes.Has(part.Name)
	})
}

// dataTypes are the built-in types whose values are never functions.
const dataTypes eval.WordList = " bool boolean bytes float int list map number set str string tuple "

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
