package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
)

// Eval returns what is known of the value of an expression.
func (ev *Evaluator) Eval(u *Unit, id facts.ExprID) Value {
	switch e := &u.Exprs[id]; e.Op {
	case facts.OpNone, facts.OpLabel, facts.OpGive:
		return Value{}
	case facts.OpBody:
		return BodyValue(u, facts.ScopeID(e.N))
	}
	return solve(&ev.solver, &u.values, id, func() Value { return ev.compute(u, id).bounded() })
}

func (ev *Evaluator) compute(u *Unit, id facts.ExprID) Value {
	e := &u.Exprs[id]
	if v, ok := ev.inferredKeyed(u, e); ok && !ev.Keyed(u, e, ev.Eval(u, e.X)).declaresType() {
		return v
	}
	if ev.inference != nil && e.Op != facts.OpKey && ev.Eval(u, e.X).IsPending() {
		return Builtin(pendingType)
	}
	switch e.Op {
	case facts.OpName, facts.OpMember, facts.OpImport:
		return ev.ValueOf(ev.Resolve(u, id), u.Family)
	case facts.OpInjected:
		return ev.provided(ev.Resolve(u, id))
	case facts.OpKey:
		return ev.Arguments(u, e).Value(0)
	case facts.OpSelf:
		return ev.receiver(u, e.Scope)
	case facts.OpSuper:
		return ev.receiver(u, e.Scope).Each(asSuper)
	case facts.OpBuiltin:
		return Value{Kind: TypeValue, Name: u.Strings[e.Name], Args: ev.typeArgs(u, e.Args)}
	case facts.OpEither:
		if e.N == facts.Operated {
			return operated(ev.Arguments(u, e).Value(0), ev.Arguments(u, e).Value(1))
		}
		return Either(ev.evalAll(u, e.Args)...)
	case facts.OpBoth:
		return Both(ev.evalAll(u, e.Args)...)
	case facts.OpCall:
		result := ev.Call(ev.Eval(u, e.X), ev.Arguments(u, e))
		if result.Guess && u.Family.Overloads {
			return ev.agreedResult(u, e).Or(result)
		}
		return result
	case facts.OpNew:
		return ev.construct(ev.Eval(u, e.X), ev.Arguments(u, e))
	case facts.OpIndex:
		return ev.index(u, e)
	case facts.OpInstance:
		return ev.cast(u, e)
	case facts.OpTypeOf:
		return TypeOf(ev.Eval(u, e.X))
	case facts.OpAwait:
		return ev.Eval(u, e.X).Each(Awaited)
	case facts.OpElement:
		if e.N == 2 {
			return ev.Eval(u, e.X).Arg(1)
		}
		return ev.LoopValue(ev.Eval(u, e.X), e.N == 1, u.Family)
	case facts.OpItem:
		return ev.item(ev.Eval(u, e.X), int(e.N))
	case facts.OpParam:
		return ev.expected(u, e)
	}
	return Value{}
}

// provided returns what a provider returns or yields.
func (ev *Evaluator) provided(provider Denotation) Value {
	if len(provider.Decls) == 0 {
		return Value{}
	}
	f := provider.Decls[0].Body()
	v := Awaited(ev.Result(f))
	if f.HasBody() && f.Body().Flags&facts.Generator != 0 {
		return ev.Element(v, false)
	}
	return v
}

func asSuper(v Value) Value {
	if !v.HasBody() {
		return Value{}
	}
	v.Kind = SuperValue
	return v
}

// Awaited returns what the promise v gives, or v if it is no promise.
func Awaited(v Value) Value {
	if v.Is(facts.PromiseType) {
		return v.Arg(0)
	}
	return v
}

func (ev *Evaluator) evalAll(u *Unit, list facts.List) []Value {
	values := make([]Value, list.Len)
	for i, id := range u.List(list) {
		values[i] = ev.Eval(u, id)
	}
	return values
}

// typeArgs evaluates a list of types to instances of them.
func (ev *Evaluator) typeArgs(u *Unit, list facts.List) []Value {
	args := ev.evalAll(u, list)
	for i := range args {
		args[i] = InstanceOf(args[i])
	}
	return args
}

// index evaluates X[Args]: a generic with its type arguments, or an element.
func (ev *Evaluator) index(u *Unit, e *facts.Expr) Value {
	x := ev.Eval(u, e.X)
	if params := ev.aliasParams(u, e.X); len(params) > 0 {
		return ev.substitute(x, &Frame{params: params, args: ev.typeArgs(u, e.Args)})
	}
	return x.Each(func(x Value) Value {
		switch {
		case x.Is(UnionType):
			return TypeOf(Either(ev.typeArgs(u, e.Args)...))
		case x.Is(FirstType):
			return ev.Arguments(u, e).Value(0)
		case x.Is(ReturnsType):
			return TypeOf(ev.Call(InstanceOf(ev.Arguments(u, e).Value(0)), Arguments{}))
		case x.Is(AwaitedType):
			return TypeOf(InstanceOf(ev.Arguments(u, e).Value(0)).Each(Awaited))
		case x.Kind == FunctionValue:
			return ev.substitute(x, &Frame{params: x.Unit.OfKind(x.Scope, facts.BindTypeParam), args: ev.typeArgs(u, e.Args)})
		case x.Kind == TypeValue && len(x.Args) > 0: // a generic alias whose parameters are declared elsewhere
			return ev.substitute(x, &Frame{params: openParams(x, nil), args: ev.typeArgs(u, e.Args)})
		case x.Kind == TypeValue:
			x.Args = ev.typeArgs(u, e.Args)
			return x
		case x.Kind == ExternalValue:
			return indexOutside(x, ev.evalAll(u, e.Args))
		}
		if e.N == 1 {
			return x
		}
		if d := ev.Keyed(u, e, x); d.Resolved() {
			return ev.ValueOf(d, u.Family)
		}
		return ev.Subscript(x)
	})
}

// Keyed finds the member of x that the subscript e names by a constant, as x[KEY] may.
func (ev *Evaluator) Keyed(u *Unit, e *facts.Expr, x Value) Denotation {
	if e.Name == 0 || !x.HasBody() {
		return Denotation{}
	}
	return ev.Member(x, u.Strings[e.Name], 0)
}

// Built-in generics that compute a type from their first argument.
const (
	FirstType   = "first"   // that type, as Python's Final and TypeScript's Partial nearly are
	ReturnsType = "returns" // the result of calling it
	AwaitedType = "awaited" // what it promises
)

// indexOutside indexes something external, keeping type arguments that lead back into the repository.
func indexOutside(x Value, args []Value) Value {
	if slices.ContainsFunc(args, func(arg Value) bool { return arg.Kind == TypeValue || arg.HasBody() || len(arg.Args) > 0 }) {
		x.Args = make([]Value, len(args))
		for i, arg := range args {
			x.Args[i] = InstanceOf(arg)
		}
		return x
	}
	return x.derived(true)
}

// aliasParams lists the type parameters of the generic type alias that id names.
// They are bound in a block around the aliased type.
func (ev *Evaluator) aliasParams(u *Unit, id facts.ExprID) []Decl {
	if op := u.Exprs[id].Op; op != facts.OpName && op != facts.OpMember {
		return nil
	}
	for _, d := range ev.Resolve(u, id).Sources {
		b := d.Binding()
		if scope := d.Unit.Exprs[b.Value].Scope; b.Kind == facts.BindType && b.Value != 0 && scope != b.Scope {
			return d.Unit.OfKind(scope, facts.BindTypeParam)
		}
	}
	return nil
}
