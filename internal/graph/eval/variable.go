package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
)

// ValueOf returns the value of what d denotes, for code of a family.
func (ev *Evaluator) ValueOf(d Denotation, family *Family) Value {
	other := d.Other
	if other.Kind == ExternalValue {
		other = family.Outside(other)
	}
	if len(d.Sources) == 0 {
		return other.Guessed(d.Guess)
	}
	var values []Value
	for rest := d.Sources; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Beside(rest[0]) {
			n++
		}
		values = append(values, ev.substitute(ev.variableValue(rest[:n]), rest[0].Frame))
		rest = rest[n:]
	}
	v := values[0]
	if len(values) > 1 {
		v = Either(values...)
	}
	if other.Kind == ModuleValue || other.Kind == BothValue {
		v = Both(other, v)
	}
	return v.Guessed(d.Guess && !d.United)
}

// variableValue returns the value of the bindings of one name in one scope.
func (ev *Evaluator) variableValue(decls []Decl) Value {
	if len(decls) == 1 {
		return ev.DeclValue(decls[0])
	}
	defines := func(d Decl) bool { return d.Binding().Kind == facts.BindFunction || d.Binding().Kind == facts.BindType }
	join := Either
	switch {
	case slices.ContainsFunc(decls, defines):
		decls = Prefer(Filter(decls, defines), func(d Decl) bool { return !d.Has(facts.Setter) })
		decls, join = Prefer(decls, func(d Decl) bool { return d.Has(facts.Overload) }), Both
	case decls[0].Scope().Kind != facts.ScopeFunction:
		decls = Prefer(decls, func(d Decl) bool { return d.Binding().Type != 0 })
	}
	if len(decls) > 2*maxAlternatives {
		return Value{}
	}
	values := make([]Value, len(decls))
	for i, d := range decls {
		values[i] = ev.DeclValue(d)
	}
	return join(values...)
}

// DeclValue returns the value that one binding gives its name.
func (ev *Evaluator) DeclValue(d Decl) Value {
	if ev.inference != nil {
		if v, ok := ev.inferred(d); ok {
			return v
		}
	}
	if d.Has(facts.Filled) && d.Binding().Type == 0 {
		return ev.writtenAs(d).Each(withMoreElements)
	}
	return ev.writtenAs(d)
}

// withMoreElements makes a guess of the repository's types among those that a container starts with.
func withMoreElements(v Value) Value {
	if v.Is(facts.ListType) || v.Is(SetType) || v.Is(facts.MapType) {
		v.Args = slices.Clone(v.Args)
		for i, arg := range v.Args {
			v.Args[i] = arg.Guessed(!arg.Foreign())
		}
	}
	return v
}

// writtenAs returns the value that a binding has by what its own file says.
func (ev *Evaluator) writtenAs(d Decl) Value {
	u, b := d.Unit, d.Binding()
	switch {
	case b.Kind == facts.BindTypeParam:
		return Value{Kind: TypeValue, Unit: u, Param: d.ID}
	case b.Kind == facts.BindFunction && d.Has(facts.Getter):
		return ev.Result(d.Body())
	case b.Kind == facts.BindFunction && b.Type != 0: // the type that its decorators give it
		if v := InstanceOf(ev.Eval(u, b.Type)); v.Kind == InstanceValue && v.HasBody() {
			return v
		}
		return d.Body()
	case b.Kind == facts.BindReceiver && b.Value != 0:
		return ev.Eval(u, b.Value)
	case b.Kind == facts.BindNarrow && b.Value != 0:
		return ev.Guarded(ev.Eval(u, b.Value), ev.Eval(u, b.Type))
	case b.Kind == facts.BindParameter:
		return ev.parameterValue(d)
	case b.Kind == facts.BindVariable && b.Type == 0 && d.Has(facts.Reassigned) && u.Family.Sequential:
		return ev.writtenValue(d)
	case b.Kind == facts.BindVariable && u.Family.Sequential && d.Scope().Kind == facts.ScopeFunction:
		return ev.assignedValue(d)
	case b.Type != 0:
		return InstanceOf(ev.Eval(u, b.Type))
	case b.Kind == facts.BindVariable && u.Family.OpenObjects && !d.Scope().Kind.HoldsMembers():
		return ev.writtenValue(d)
	}
	return ev.Eval(u, b.Value)
}

// assignedValue returns the value of a local after one assignment: what was
// assigned if that is an instance of a known class, and else what it is declared as.
func (ev *Evaluator) assignedValue(d Decl) Value {
	u, b := d.Unit, d.Binding()
	v := ev.Eval(u, b.Value)
	if v.Kind == InstanceValue && v.HasBody() && !v.Guess && b.Type == 0 {
		return v
	}
	for _, id := range u.boundNear(b.Scope, b.Name, b.At) {
		if other := &u.Bindings[id]; other.Type != 0 && other.Kind != facts.BindNarrow {
			declared := InstanceOf(ev.Eval(u, other.Type))
			if v.Known() && !v.Guess && (declared.Kind == EitherValue && b.Type == 0 || !declared.Known()) && !v.Is(facts.NullType) {
				return v
			}
			return declared
		}
	}
	return v
}

// writtenValue returns the union of all that the file assigns to an untyped variable. It looks through
// copies of other such variables, since those that are copied to and fro would make a cycle of every use.
func (ev *Evaluator) writtenValue(d Decl) Value {
	u := d.Unit
	var values []Value
	for variables, i := []Decl{d}, 0; i < len(variables); i++ {
		for _, id := range ev.writes(variables[i]) {
			if copied, ok := ev.reassignedAt(u, id); !ok {
				values = append(values, ev.Eval(u, id))
			} else {
				variables = AddDecls(variables, []Decl{copied})
			}
		}
	}
	return Either(values...)
}

// writes lists the expressions that a variable is declared with and assigned.
func (ev *Evaluator) writes(d Decl) (values []facts.ExprID) {
	u := d.Unit
	if d.Binding().Value != 0 {
		values = append(values, d.Binding().Value)
	}
	if !d.Has(facts.Reassigned) {
		return values
	}
	for _, id := range u.Occurrences(d.Name()) {
		if e := &u.Exprs[id]; e.Op == facts.OpName && e.Role == facts.RoleWrite && e.Args.Len > 0 &&
			u.holds(d.Binding().Scope, e.Scope) && slices.ContainsFunc(ev.Resolve(u, id).Decls, d.Is) {
			values = append(values, u.List(e.Args)[0])
		}
	}
	return values
}

// reassignedAt returns the variable of u that an expression names, if it has no type and may be assigned again.
func (ev *Evaluator) reassignedAt(u *Unit, id facts.ExprID) (Decl, bool) {
	if u.Exprs[id].Op != facts.OpName || ev.inference != nil {
		return Decl{}, false
	}
	sources := ev.Resolve(u, id).Sources
	if len(sources) != 1 || sources[0].Unit != u {
		return Decl{}, false
	}
	b := sources[0].Binding()
	return sources[0], b.Kind == facts.BindVariable && b.Type == 0 && b.Flags&facts.Reassigned != 0 && len(ev.writes(sources[0])) > 0
}
