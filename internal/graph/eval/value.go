package eval

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
)

// A Kind says what sort of thing a Value is.
type Kind uint8

// The kinds, each with the fields that describe it.
const (
	UnknownValue  Kind = iota
	ExternalValue      // from outside the repository; Name is its dotted path, if known
	ModuleValue        // a Scope, or without one the folder called Name; Unit gives the language
	TypeValue          // a Scope, a Param, or with no Unit the built-in called Name
	InstanceValue      // a value of such a type
	FunctionValue      // a Scope: a function, or a function type
	SuperValue         // an instance whose own members are passed over
	EitherValue        // one of Args
	BothValue          // all of Args: an intersection, a set of overloads
)

// A Value is what an expression is known to be. The zero value is unknown.
type Value struct {
	Kind       Kind
	Guess      bool // it rests on a guess, and so does whatever is taken from it
	self       bool // it is the receiver, so it becomes a subclass when reached through one
	Dependency bool // it is external, and comes from a dependency rather than from the language
	Scope      facts.ScopeID
	Param      facts.BindingID // the type parameter, where it is one
	Unit       *Unit
	Name       string
	Args       []Value // type arguments, each as an instance; or alternatives
	Frame      *Frame  // what the type parameters inside Scope stand for
	heir       *Value  // it is external, and is got from what this instance inherits, so it may be another of its class
}

// External returns something outside the repository. Its dotted name may be empty.
func External(name string) Value { return Value{Kind: ExternalValue, Name: name} }

// Library returns the external module called name, which is standard or a dependency.
func Library(name string, standard bool) Value {
	return Value{Kind: ExternalValue, Name: name, Dependency: !standard}
}

// derived returns something external, and without a name, that is got from v.
// It may hold or be something of the repository unless v and the rest are foreign.
func (v Value) derived(restForeign bool) Value {
	return Value{Kind: ExternalValue, Dependency: v.Dependency, Guess: !v.Foreign() || !restForeign, heir: v.heir}
}

// Builtin returns an instance of one of the language's own types.
func Builtin(name string, args ...Value) Value {
	return Value{Kind: InstanceValue, Name: name, Args: args}
}

// FileModule returns the module that a file is.
func FileModule(u *Unit) Value {
	return Value{Kind: ModuleValue, Unit: u, Scope: facts.FileScope}
}

// FolderModule returns the module that a folder is, in the language of from.
func FolderModule(from *Unit, dir string) Value {
	return Value{Kind: ModuleValue, Unit: from, Name: dir}
}

// NamespaceModule returns the module that the files which declare names in a namespace make up, as from sees it.
func NamespaceModule(from *Unit, dotted string) Value {
	return Value{Kind: ModuleValue, Unit: from, Name: facts.PackageKey(dotted)}
}

// Namespace returns the dotted name of a NamespaceModule.
func (v Value) Namespace() (string, bool) { return strings.CutPrefix(v.Name, facts.PackageKey("")) }

// BodyValue returns what a scope defines.
func BodyValue(u *Unit, scope facts.ScopeID) Value {
	v := Value{Kind: TypeValue, Unit: u, Scope: scope}
	switch u.Scopes[scope].Kind {
	case facts.ScopeModule:
		v.Kind = ModuleValue
	case facts.ScopeFunction:
		v.Kind = FunctionValue
	case facts.ScopeObject:
		v.Kind = InstanceValue
	}
	return v
}

// Built-in types that stand for operations on types.
const (
	MetaType  = "type"  // the type of a type
	UnionType = "union" // gives the union of its type arguments
)

// Known reports whether anything is known of v.
func (v Value) Known() bool { return v.Kind != UnknownValue }

// IsBuiltin reports whether v is one of the language's own types, or an instance of one.
func (v Value) IsBuiltin() bool {
	return v.Unit == nil && (v.Kind == TypeValue || v.Kind == InstanceValue)
}

// Is reports whether v is the built-in type called name, or an instance of it.
func (v Value) Is(name string) bool { return v.IsBuiltin() && v.Name == name }

// IsReceiver reports whether v is "this", and so may be anything that inherits from it.
func (v Value) IsReceiver() bool { return v.self }

// HasBody reports whether v is defined by a scope in the repository.
func (v Value) HasBody() bool { return v.Scope != 0 }

// Body returns the scope that defines v, which must have one.
func (v Value) Body() *facts.Scope { return &v.Unit.Scopes[v.Scope] }

// SameBody reports whether one scope defines both v and w.
func (v Value) SameBody(w Value) bool { return v.HasBody() && v.Scope == w.Scope && v.Unit == w.Unit }

// Same reports whether v and w are alike but for their type arguments.
func (v Value) Same(w Value) bool {
	if v.Kind == ModuleValue && !v.HasBody() {
		return w.Kind == ModuleValue && !w.HasBody() && v.Name == w.Name
	}
	return v.Kind == w.Kind && v.Unit == w.Unit && v.Scope == w.Scope && v.Param == w.Param && v.Name == w.Name &&
		v.Kind != BothValue
}

// Arg returns type argument n, or unknown.
func (v Value) Arg(n int) Value {
	if n < 0 || n >= len(v.Args) {
		return Value{}
	}
	return v.Args[n].Guessed(v.Guess)
}

// Guessed returns v, marked as a guess if guess is set.
func (v Value) Guessed(guess bool) Value {
	v.Guess = v.Guess || guess
	return v
}

// Or returns v if it is known, and otherwise fallback.
func (v Value) Or(fallback Value) Value {
	if v.Known() {
		return v
	}
	return fallback
}

// Alternatives lists what v may be.
func (v Value) Alternatives() []Value {
	if v.Kind == EitherValue {
		return v.Args
	}
	return []Value{v}
}

// Each applies f to every part of a union or intersection, or else to v itself.
func (v Value) Each(f func(Value) Value) Value {
	if v.Kind != EitherValue && v.Kind != BothValue {
		return f(v).Guessed(v.Guess)
	}
	parts := make([]Value, len(v.Args))
	for i, part := range v.Args {
		parts[i] = part.Each(f)
	}
	if v.Kind == BothValue {
		return Both(parts...).Guessed(v.Guess)
	}
	return Either(parts...).Guessed(v.Guess)
}

// maxAlternatives bounds a union, and with it the work of each step on one.
const maxAlternatives = 32

// Either returns the union of values, without nulls and repeats.
func Either(values ...Value) Value {
	var parts []Value
	empty := facts.NullType
	for _, v := range values {
		for _, part := range v.Alternatives() {
			part = part.Guessed(v.Guess)
			switch i := slices.IndexFunc(parts, part.Same); {
			case part.IsPending():
				empty = pendingType
			case part.Is(facts.NullType):
			case i < 0:
				parts = append(parts, part)
			default:
				parts[i] = widen(parts[i], part)
			}
		}
	}
	switch {
	case len(parts) == 0 && len(values) > 0:
		return Builtin(empty)
	case len(parts) == 0 || len(parts) > maxAlternatives:
		return Value{}
	case len(parts) == 1:
		return parts[0]
	}
	return Value{Kind: EitherValue, Args: parts}
}

// widen merges two values that are the same but for their type arguments.
func widen(v, w Value) Value {
	v.Guess, v.self = v.Guess || w.Guess, v.self && w.self
	switch {
	case len(v.Args) == 0:
		v.Args = w.Args
	case len(v.Args) == len(w.Args) && v.IsBuiltin():
		args := make([]Value, len(v.Args))
		for i := range args {
			args[i] = Either(v.Args[i], w.Args[i])
		}
		v.Args = args
	case len(w.Args) > 0 && v.Is(facts.TupleType):
		v.Name, v.Args = facts.ListType, []Value{Either(slices.Concat(v.Args, w.Args)...)}
	}
	return v
}

// Both returns the intersection of values.
func Both(values ...Value) Value {
	values = slices.DeleteFunc(values, func(v Value) bool { return !v.Known() })
	switch len(values) {
	case 0:
		return Value{}
	case 1:
		return values[0]
	}
	return Value{Kind: BothValue, Args: values}
}

// InstanceOf returns a value of the type t.
func InstanceOf(t Value) Value {
	return withoutNamespaces(t).Each(func(t Value) Value {
		switch {
		case t.Is(facts.AnyType):
			return Value{}
		case t.Is(MetaType) && t.Kind == TypeValue:
			return TypeOf(t.Arg(0))
		case t.Kind == TypeValue:
			t.Kind = InstanceValue
		}
		return t
	})
}

// withoutNamespaces leaves out each module that shares its name with a class or interface, as no instance has its members.
func withoutNamespaces(t Value) Value {
	isDeclared := func(v Value) bool { return v.Kind == TypeValue && v.HasBody() && v.Body().Kind != facts.ScopeObject }
	switch {
	case t.Kind == BothValue && slices.ContainsFunc(t.Args, isDeclared):
		return Both(Filter(t.Args, func(part Value) bool { return part.Kind != ModuleValue })...).Guessed(t.Guess)
	case t.Kind == EitherValue && slices.ContainsFunc(t.Args, func(part Value) bool { return part.Kind == BothValue }):
		parts := make([]Value, len(t.Args))
		for i, part := range t.Args {
			parts[i] = withoutNamespaces(part)
		}
		t.Args = parts
	}
	return t
}

// TypeOf undoes InstanceOf.
func TypeOf(v Value) Value {
	return v.Each(func(v Value) Value {
		switch v.Kind {
		case TypeValue:
			return Value{Kind: TypeValue, Name: MetaType, Args: []Value{InstanceOf(v)}}
		case InstanceValue:
			v.Kind = TypeValue
		}
		return v
	})
}

// maxParts bounds a value with its arguments, which "b = (a, a)" doubles at every line.
const maxParts = 128

// bounded returns v, or what is known of it without its arguments if it has too many.
func (v Value) bounded() Value {
	switch {
	case v.partsLeft(maxParts) >= 0:
		return v
	case v.Kind == EitherValue || v.Kind == BothValue:
		return Value{}
	}
	v.Args = make([]Value, len(v.Args))
	return v
}

func (v Value) partsLeft(budget int) int {
	for i := 0; i < len(v.Args) && budget >= 0; i++ {
		budget = v.Args[i].partsLeft(budget - 1)
	}
	return budget
}

// Foreign reports whether nothing of the repository can be reached through v.
func (v Value) Foreign() bool {
	if v.Guess || v.Kind != ExternalValue && v.Kind != EitherValue && !v.IsBuiltin() {
		return false
	}
	return !slices.ContainsFunc(v.Args, func(arg Value) bool { return !arg.Foreign() })
}
