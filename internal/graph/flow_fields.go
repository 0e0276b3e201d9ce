package graph

import (
	"slices"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// This file answers the questions of a field's rename from a tracing.

// addTied adds to a group the members that flows tie to it, if there is a tracing.
func (t *tracing) addTied(group *OverrideGroup) {
	for i := 0; t != nil && i < len(group.Places); i++ {
		for _, d := range t.ties[group.Places[i]] {
			if slices.Contains(group.Places, placeOf(d)) {
				continue
			}
			outside, s := group.Outside, d.Scope()
			t.extend(group, d)
			if s.Kind == facts.ScopeObject && s.Exprs.Len == 0 && !t.ev.Eval(d.Unit, s.Subject).Known() && group.Outside != nil && *group.Outside == placeOf(d) {
				group.Outside = outside // the context of the literal says nothing, but where it goes is known
			}
		}
	}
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

// holdsData reports whether the member d holds nothing that can be called. Typed languages are
// left out, since in some a field brings a method of its name.
func (g *Graph) holdsData(d eval.Decl) bool {
	if _, untyped := d.Unit.Family.Rules.(eval.Untyped); !untyped {
		return false
	}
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
