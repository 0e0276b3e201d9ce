package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
)

// Arguments are those of one call, evaluated on demand. The zero value stands
// for a call of which nothing is known.
type Arguments struct {
	ev   *Evaluator
	Unit *Unit          // the file of the call
	IDs  []facts.ExprID // the expression of each argument
}

// Arguments returns the arguments of the expression e.
func (ev *Evaluator) Arguments(u *Unit, e *facts.Expr) Arguments {
	return Arguments{ev, u, u.List(e.Args)}
}

// ArgumentsOf returns the arguments of the call whose callee is the given expression.
func (ev *Evaluator) ArgumentsOf(u *Unit, callee facts.ExprID) Arguments {
	if call := u.callOf(callee); call != nil {
		return ev.Arguments(u, call)
	}
	return Arguments{}
}

// Value returns the value of argument n, or unknown.
func (a Arguments) Value(n int) Value {
	if n >= len(a.IDs) {
		return Value{}
	}
	return a.ev.Eval(a.Unit, a.IDs[n])
}

// Keyword returns the name under which argument n is passed, or "".
func (a Arguments) Keyword(n int) string {
	if e := &a.Unit.Exprs[a.IDs[n]]; e.Op == facts.OpKey {
		return a.Unit.Strings[e.Name]
	}
	return ""
}

// foreign reports whether the call passes nothing of the repository.
func (a Arguments) foreign() bool {
	for n := range a.IDs {
		if !a.Value(n).Foreign() {
			return false
		}
	}
	return true
}

// Call returns the result of calling v.
func (ev *Evaluator) Call(v Value, args Arguments) Value {
	if v.Kind == EitherValue {
		return v.Each(func(part Value) Value { return ev.Call(part, args) })
	}
	if v.Kind == TypeValue {
		return ev.construct(v, args)
	}
	signatures := ev.Applicable(ev.Signatures(v), args)
	if len(signatures) == 0 {
		return Value{}
	}
	f := signatures[0].Guessed(v.Guess)
	if f.Kind == ExternalValue {
		return ev.callOutside(f, args)
	}
	return ev.infer(ev.Result(f), f, args)
}

// callOutside returns the result of an external function. Without a rule for it the
// result is external too, and is a guess if anything of the repository was passed in.
func (ev *Evaluator) callOutside(f Value, args Arguments) Value {
	if args.Unit == nil {
		return f.derived(false)
	}
	if result, ok := args.Unit.Family.CallOutside(f, args); ok {
		return result.Guessed(f.Guess)
	}
	return f.derived(f.Foreign() && args.foreign())
}

// construct returns the instance that the type or constructor function t makes.
func (ev *Evaluator) construct(t Value, args Arguments) Value {
	return t.Each(func(t Value) Value {
		switch {
		case t.Kind == FunctionValue:
			return Value{Kind: InstanceValue, Unit: t.Unit, Scope: t.Scope}
		case t.Kind == ExternalValue && len(t.Args) == 0:
			return ev.callOutside(t, args)
		case t.IsBuiltin() && len(t.Args) == 0 && args.Unit != nil:
			if result, ok := args.Unit.Family.CallOutside(External(t.Name), args); ok {
				return result
			}
		case t.Kind == InstanceValue || t.Kind == ModuleValue:
			return Value{}
		case t.HasBody() && len(t.Args) == 0 && len(args.IDs) > 0:
			return ev.inferTypeArgs(InstanceOf(t), args)
		}
		return InstanceOf(t)
	})
}

// inferTypeArgs gives a new instance of a generic class the type arguments that its constructor's imply.
func (ev *Evaluator) inferTypeArgs(v Value, args Arguments) Value {
	params := ev.typeParams(v.Unit, v.Scope)
	if len(params) == 0 {
		return v
	}
	signatures := ev.Applicable(ev.Signatures(TypeOf(v)), args)
	if len(signatures) == 0 {
		return v
	}
	for _, p := range params {
		v.Args = append(v.Args, Value{Kind: InstanceValue, Unit: p.Unit, Param: p.ID})
	}
	return ev.infer(v, signatures[0], args)
}

// Result returns what the function f is declared, or else seen, to return.
func (ev *Evaluator) Result(f Value) Value {
	if f.Is(facts.FuncType) {
		return f.Arg(len(f.Args) - 1)
	}
	if f.Kind != FunctionValue {
		return Value{}
	}
	var result Value
	if owner, ok := f.Owner(); ok {
		result = ev.promised(owner)
	}
	switch s := f.Body(); {
	case result.Known():
	case s.Result != 0:
		result = InstanceOf(ev.Eval(f.Unit, s.Result))
	case s.Flags&facts.Generator != 0:
		result = Builtin(facts.StreamType, Either(ev.evalAll(f.Unit, s.Exprs)...))
	default:
		result = Either(ev.evalAll(f.Unit, s.Exprs)...)
	}
	if s := f.Body(); s.Flags&facts.Async != 0 && s.Flags&facts.Generator == 0 {
		result = Builtin(facts.PromiseType, result.Each(Awaited))
	}
	return ev.substitute(result, f.Frame).Guessed(f.Guess)
}

// infer fills the type parameters in result from the arguments of a call of f.
func (ev *Evaluator) infer(result, f Value, args Arguments) Value {
	if !f.HasBody() || len(openParams(result, nil)) == 0 {
		return result
	}
	inferred := &Frame{}
	for _, receiver := range f.Unit.OfKind(f.Scope, facts.BindReceiver) {
		for link := f.Frame; link != nil; link = link.next {
			// Matching it against a function type would call it, and so come back here.
			if want := InstanceOf(ev.Eval(f.Unit, receiver.Binding().Type)); want.Param != 0 || want.Is(MetaType) {
				ev.unify(inferred, want, link.receiver, 0)
			}
		}
	}
	for n := range args.IDs {
		if want := ev.Parameter(f, n, args.Keyword(n)); len(openParams(want, nil)) > 0 || want.Kind == FunctionValue {
			ev.unify(inferred, want, args.Value(n), 0)
		}
	}
	return ev.substitute(result, inferred)
}

// Parameter returns what f declares for its argument n, or for the one with that keyword.
func (ev *Evaluator) Parameter(f Value, n int, keyword string) Value {
	if f.Is(facts.FuncType) && n < len(f.Args)-1 || f.Is(facts.ActionType) {
		return f.Arg(n)
	}
	if !f.HasBody() {
		return Value{}
	}
	parameters := Parameters(f)
	for i, p := range parameters {
		rest := keyword == "" && p.Has(facts.Variadic)
		if rest || keyword == "" && i == n || keyword != "" && p.Name() == keyword || keyword == facts.LastParameter && i == len(parameters)-1 {
			v := ev.substitute(InstanceOf(ev.Eval(f.Unit, p.Binding().Type)), f.Frame).Guessed(f.Guess)
			if rest {
				return ev.item(v, n-i)
			}
			return v
		}
	}
	return Value{}
}

// expected evaluates an OpParam.
func (ev *Evaluator) expected(u *Unit, e *facts.Expr) Value {
	args := ev.ArgumentsOf(u, e.X)
	var values []Value
	for _, f := range ev.Applicable(ev.Signatures(ev.Eval(u, e.X)), args) {
		v := ev.Parameter(f, int(e.N), u.Strings[e.Name])
		if f.Kind == ExternalValue {
			v = u.Family.OutsideParameter(f, int(e.N))
		}
		if values = append(values, v); v.Known() && args.Unit != nil {
			return v
		}
	}
	return Either(values...)
}

// parameterValue returns the value of a parameter inside its function: by its
// type, by the type that the context gives the function, or as a guess by its default or provider.
func (ev *Evaluator) parameterValue(d Decl) Value {
	u, b := d.Unit, d.Binding()
	if b.Type != 0 {
		return InstanceOf(ev.Eval(u, b.Type))
	}
	if context := d.Scope().Subject; context != 0 && !d.Has(facts.Variadic) {
		params := u.OfKind(b.Scope, facts.BindParameter)
		n := slices.IndexFunc(params, d.Is)
		var values []Value
		for _, f := range ev.Signatures(ev.Eval(u, context)) {
			if f.Kind == ExternalValue {
				values = append(values, f.derived(false))
			} else if v := ev.Parameter(f, n, ""); v.Known() {
				values = append(values, v)
			}
		}
		if len(values) > 0 {
			return Either(values...)
		}
	}
	if v := ev.Eval(u, b.Value); v.Kind == InstanceValue && !v.Is(facts.NullType) || u.Exprs[b.Value].Op == facts.OpInjected {
		return v.Guessed(true)
	}
	return Value{}
}
