package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
)

// GuardType is the result of a function that tells whether its first argument is of the one type argument.
const GuardType = "guard"

// narrowing returns the latest type test in scope that holds for the use e.
func (u *Unit) narrowing(scope facts.ScopeID, e *facts.Expr) Decl {
	for _, id := range slices.Backward(u.boundNear(scope, e.Name, e.At)) {
		if b := &u.Bindings[id]; b.Kind == facts.BindNarrow && b.From <= e.At {
			return Decl{Unit: u, ID: id}
		}
	}
	return Decl{}
}

// narrowedBy takes the value from a type test, unless the variable is assigned between it and the use.
func (d Denotation) narrowedBy(test Decl, use int32) Denotation {
	u := test.Unit
	if u == nil {
		return d
	}
	from := test.Binding().From
	for _, source := range d.Sources {
		if at := source.Binding().At; source.Unit == u && at > from && at < use {
			return d
		}
	}
	if u.Family.OpenObjects && slices.ContainsFunc(u.Occurrences(test.Name()), func(id facts.ExprID) bool {
		e := &u.Exprs[id]
		return e.Op == facts.OpName && e.Role == facts.RoleWrite && e.At > from && e.At <= use
	}) {
		return d
	}
	d.Sources = []Decl{test}
	return d
}

// Guarded returns what v is once the function guard has accepted it.
func (ev *Evaluator) Guarded(v, guard Value) Value {
	signatures := ev.Signatures(guard)
	if len(signatures) != 1 || !signatures[0].HasBody() || signatures[0].Body().Result == 0 {
		return v
	}
	test := ev.Result(signatures[0])
	t := test.Arg(0)
	if !test.Is(GuardType) || test.Guess || !t.Known() || len(openParams(t, nil)) > 0 {
		return v
	}
	var parts []Value
	for _, want := range t.Alternatives() {
		kept := Filter(v.Alternatives(), func(part Value) bool { return part.Same(want) || ev.Derives(part, want) })
		isSubtype := slices.ContainsFunc(v.Alternatives(), func(part Value) bool { return ev.Derives(want, part) })
		switch {
		case len(kept) > 0 && !v.Guess:
			parts = append(parts, kept...)
		case !isSubtype && !v.Guess && (v.HasBody() || v.Kind == EitherValue && want.HasBody() && want.Unit.Family.IsShape(want)): // it keeps its members
			parts = append(parts, Both(v, want))
		default:
			parts = append(parts, want)
		}
	}
	return Either(parts...)
}

// cast returns a value of the type that e casts to. If that is "any", it is what is known of the operand's own types.
func (ev *Evaluator) cast(u *Unit, e *facts.Expr) Value {
	t := ev.Eval(u, e.X)
	if !t.Is(facts.AnyType) {
		return InstanceOf(t)
	}
	return ev.Arguments(u, e).Value(0).Each(func(v Value) Value {
		if v.Kind != InstanceValue || !v.HasBody() {
			return Value{}
		}
		return v
	})
}
