package eval

import "github.com/ctx/ctx/internal/facts"

// asBuiltin returns the built-in container that v is, is defined from or inherits from.
func (ev *Evaluator) asBuiltin(v Value) Value {
	if v = ev.Underlying(v); v.HasBody() && v.Kind == InstanceValue {
		for _, ancestor := range ev.Lineage(v) {
			if ancestor.IsBuiltin() {
				return ancestor.Guessed(v.Guess)
			}
		}
	}
	return v
}

// Subscript returns the value of v[key].
func (ev *Evaluator) Subscript(v Value) Value {
	return v.Each(func(v Value) Value {
		if v.HasBody() {
			family := v.Unit.Family
			if d := ev.Member(v, facts.IndexMember, 0); d.Resolved() {
				return ev.ValueOf(d, family)
			}
			if result := ev.callMethod(v, family.SubscriptMethod); result.Known() {
				return result
			}
		}
		return ev.Element(v, false)
	})
}

// callMethod returns the result of the method that a protocol of the language calls on v.
func (ev *Evaluator) callMethod(v Value, name string) Value {
	if name == "" || !v.HasBody() {
		return Value{}
	}
	if d := ev.Member(v, name, 0); d.Resolved() {
		return ev.Call(ev.ValueOf(d, v.Unit.Family), Arguments{})
	}
	return Value{}
}

// LoopValue returns what a loop over v binds in a family: its elements, or its keys.
func (ev *Evaluator) LoopValue(v Value, keys bool, family *Family) Value {
	return v.Each(func(v Value) Value {
		v = ev.callMethod(v, family.IterateMethod).Or(v)
		switch c := ev.asBuiltin(v); {
		case c.Kind == FunctionValue && keys: // an iterator, which passes both to its parameter
			return ev.Parameter(ev.Parameter(c, 0, ""), 0, "")
		case c.Kind == FunctionValue:
			return ev.Parameter(ev.Parameter(c, 0, ""), 1, "")
		case c.Is(facts.MapType):
			switch family.MapLoop {
			case LoopKeys:
				return c.Arg(0)
			case LoopEntries:
				return Builtin(facts.TupleType, c.Arg(0), c.Arg(1))
			}
		}
		return ev.Element(v, keys)
	})
}

// Element returns an element of the container v, or one of its keys.
func (ev *Evaluator) Element(v Value, key bool) Value {
	return v.Each(func(v Value) Value {
		switch v = ev.asBuiltin(v); {
		case (v.Is(facts.MapType) || v.Is(RecordType)) && !key:
			return v.Arg(1)
		case v.Is(facts.MapType), v.Is(facts.StreamType):
			return v.Arg(0)
		case v.Kind == ExternalValue:
			return v.derived(true)
		case !v.IsBuiltin() || v.Is(facts.NullType):
			return Value{}
		case key:
			return Builtin("int")
		case v.Is(facts.TupleType):
			return Either(v.Args...).Guessed(v.Guess)
		case len(v.Args) == 0 && !v.Is(facts.ListType) && !v.Is(SetType): // text or bytes
			return External("")
		}
		return v.Arg(0)
	})
}

// SetType is the built-in set, of one element type.
const SetType = "set"

// item returns item n of a tuple, or any element of another container.
func (ev *Evaluator) item(v Value, n int) Value {
	return v.Each(func(v Value) Value {
		if c := ev.asBuiltin(v); c.Is(facts.TupleType) && n < len(c.Args) {
			return c.Arg(n)
		}
		return ev.Subscript(v)
	})
}

// operated returns what an operator makes of two values. It is like the left one, unless a class defines the operator.
func operated(left, right Value) Value {
	return left.Each(func(v Value) Value {
		if v.IsBuiltin() && len(v.Args) > 0 && !right.Is("int") { // two containers are joined
			return Either(v, right)
		}
		return v.Guessed(v.HasBody())
	})
}

// RecordType is a map whose keys are read as members.
const RecordType = "record"
