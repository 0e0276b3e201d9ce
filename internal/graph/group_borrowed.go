package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// This file ties the fields of classes of which one runs a method of the other on its own instances.

// addBorrowed adds to a group those of members that a borrowed method shares with it.
func (g *Graph) addBorrowed(group *OverrideGroup, members []eval.Decl) {
	if _, untyped := members[0].Unit.Family.Rules.(eval.Untyped); !untyped {
		return
	}
	var pairs [][2]eval.Decl
	for _, lent := range eval.Filter(members, func(d eval.Decl) bool { return d.Scope().Kind != facts.ScopeObject }) {
		for _, borrower := range g.borrowersOf(g.ev.Holder(lent)) {
			for _, d := range g.ev.Member(borrower, lent.Name(), 0).Decls {
				d.Frame = nil
				pairs = append(pairs, [2]eval.Decl{lent, d}, [2]eval.Decl{d, lent})
			}
		}
	}
	leadsOut := func(pair [2]eval.Decl) bool {
		return slices.Contains(group.Places, placeOf(pair[0])) && !slices.Contains(group.Places, placeOf(pair[1]))
	}
	for i := slices.IndexFunc(pairs, leadsOut); i >= 0; i = slices.IndexFunc(pairs, leadsOut) {
		g.extend(group, pairs[i][1])
		pairs = slices.Delete(pairs, i, i+1)
	}
}

// borrowersOf lists the instances of other classes that a method of class gets as its receiver: in "Class.method(other)"
// and "Class.prototype.method.call(other)", or because their class has it as a member.
func (g *Graph) borrowersOf(class eval.Value) (borrowers []eval.Value) {
	owner, ok := class.Owner()
	if !ok {
		return nil
	}
	for _, o := range g.mayDenote(owner) {
		operator := g.wiringOf(o.Unit).operator
		method, onPrototype := operator[o.id], false
		if e := &o.Exprs[method]; e.Op == facts.OpNew && o.Exprs[o.id].Role != facts.RoleCall {
			method, onPrototype = operator[method], true
		}
		f := g.ev.Eval(o.Unit, method)
		if o.Exprs[method].Op != facts.OpMember || f.Kind != eval.FunctionValue || f.Body().Flags&facts.Static != 0 ||
			!onPrototype && len(f.Unit.OfKind(f.Scope, facts.BindReceiver)) == 0 {
			continue
		}
		call := operator[method]
		if onPrototype {
			call = operator[call]
		}
		if e := &o.Exprs[call]; e.Op == facts.OpCall {
			borrowers = append(borrowers, g.ev.Arguments(o.Unit, e).Value(0).Alternatives()...)
		}
		value := method
		if holder := g.wiringOf(o.Unit).holder[method]; o.Exprs[holder].Op == facts.OpEither {
			value = holder
		}
		if i := slices.IndexFunc(o.Bindings, func(b facts.Binding) bool { return b.Value == value }); i > 0 {
			borrowers = append(borrowers, g.ev.Holder(eval.Decl{Unit: o.Unit, ID: facts.BindingID(i)}))
		}
	}
	return eval.Filter(borrowers, func(v eval.Value) bool { return v.Kind == eval.InstanceValue && v.HasBody() && !g.ev.Derives(v, class) })
}
