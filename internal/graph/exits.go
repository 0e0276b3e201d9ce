package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// An Exit is a call or an assignment that gives a value to code outside the repository.
type Exit struct {
	Callee string // its dotted name; empty if that is not known
	Place  Place
	Kept   bool // an object there keeps the value, and may give it back
}

// Exits lists where a value that has one of the members at places, or a list or
// literal that holds one, leaves the repository. It looks in the files that name the member or its holder.
func (g *Graph) Exits(name string, places []Place) (exits []Exit) {
	own, files := g.membersAt(name, places), g.view.Mentioning(name)
	for _, d := range own {
		if owner, ok := g.ev.Holder(d).Owner(); ok {
			files = slices.Concat(files, g.view.Mentioning(owner.Name()))
		}
	}
	var has func(v eval.Value) bool
	has = func(v eval.Value) bool {
		return slices.ContainsFunc(v.Args, has) || v.Kind == eval.InstanceValue && v.HasBody() &&
			slices.ContainsFunc(g.ev.Member(v, name, 0).Decls, func(d eval.Decl) bool { return slices.ContainsFunc(own, d.Is) })
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		u := g.ev.Unit(file)
		for id := range u.Exprs {
			e := &u.Exprs[id]
			var outside eval.Value
			switch {
			case e.Args.Len == 0:
			case e.Op == facts.OpCall, e.Op == facts.OpNew:
				outside = g.ev.Eval(u, e.X)
			case e.Op == facts.OpAssign, e.Op == facts.OpGive && e.N == 0 && u.Exprs[e.X].Role == facts.RoleWrite && u.Exprs[e.X].Op == facts.OpMember:
				outside = g.ev.Eval(u, u.Exprs[e.X].X)
			}
			if (outside.Kind != eval.ExternalValue && !outside.IsBuiltin()) ||
				!slices.ContainsFunc(u.List(e.Args), func(arg facts.ExprID) bool { return has(g.ev.Eval(u, arg)) }) {
				continue
			}
			at := &u.Exprs[u.Generic(e.X)]
			exit := Exit{Place: Place{file, int(at.At)}, Kept: true}
			if e.Op == facts.OpCall || e.Op == facts.OpNew {
				exit.Callee, exit.Kept = outside.Name, at.Op == facts.OpMember && len(outside.Args) == 0 && keepers.Has(u.Strings[at.Name])
			}
			exits = append(exits, exit)
		}
	}
	return exits
}

// keepers are the usual names of the methods by which a library's object takes a value to keep.
const keepers eval.WordList = " add decorate provide put put_nowait register set setdefault store "

// mayComeBack reports whether a use selects from what a library gives, after an object with the member d was left with one.
func (g *Graph) mayComeBack(use Use, d eval.Decl) bool {
	_, untyped := d.Unit.Family.Rules.(eval.Untyped)
	return untyped && use.fetched && eval.Remember(g.kept, placeOf(d), func(place Place) bool {
		return slices.ContainsFunc(g.Exits(d.Name(), []Place{place}), func(exit Exit) bool { return exit.Kept })
	})
}
