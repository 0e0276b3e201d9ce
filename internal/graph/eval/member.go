package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
)

// resolveMember returns what x.name denotes, guessing by name where x does not say.
func (ev *Evaluator) resolveMember(u *Unit, id facts.ExprID) Denotation {
	e := &u.Exprs[id]
	name := u.Strings[e.Name]
	receiver := ev.Eval(u, e.X)
	if receiver.Is(facts.NullType) || e.Role != facts.RoleNone && ev.lacksMember(u, e, receiver) { // so it holds something that is not seen
		receiver = Value{}
	}
	d := ev.Member(receiver, name, e.Space)
	if d.Resolved() {
		return d
	}
	if added := ev.addedTo(u, e.X, name); added.Found() {
		return added
	}
	if held := ev.heldMember(receiver, name, e.Space); held.Resolved() && e.Role != facts.RoleImport {
		return held
	}
	if d.Found() && !d.Guess || e.Role == facts.RoleNone || e.Role == facts.RoleImport || receiver.Kind == ModuleValue {
		return d
	}
	if guess := ev.guessMember(u, id, receiver); guess.Found() {
		return guess
	}
	return d
}

// heldMember guesses that name is a member of what a library's value may hold: a type argument, as
// in ref.current.name, or the class that it was reached through, as in User.objects.get().name.
func (ev *Evaluator) heldMember(v Value, name string, space facts.Space) (held Denotation) {
	for _, part := range v.Alternatives() {
		if part.Kind != ExternalValue {
			continue
		}
		args := part.Args
		if part.heir != nil {
			args = append(slices.Clip(args), *part.heir)
		}
		for _, arg := range args {
			if d := ev.Member(arg, name, space); d.Resolved() && arg.Kind != FunctionValue {
				held = held.with(d)
			} else {
				held = held.with(ev.heldMember(arg, name, space))
			}
		}
	}
	held.United, held.Listed = false, false
	return held.guessed(held.Resolved())
}

// addedTo finds a member that this file assigns to the very variable that x names.
func (ev *Evaluator) addedTo(u *Unit, x facts.ExprID, name string) Denotation {
	if !u.Family.OpenObjects || u.Exprs[x].Op != facts.OpName {
		return Denotation{}
	}
	variable := ev.Resolve(u, x).Decls
	var decls []Decl
	for _, id := range u.Named(name) {
		d := Decl{Unit: u, ID: id}
		if s := d.Scope(); len(variable) > 0 && s.Kind == facts.ScopeExtension && u.Exprs[s.Subject].Name == u.Exprs[x].Name &&
			slices.ContainsFunc(ev.Resolve(u, s.Subject).Decls, variable[0].Is) {
			decls = append(decls, d)
		}
	}
	return ev.Follow(decls, 0)
}

// Member finds name in v by the language's rules alone.
func (ev *Evaluator) Member(v Value, name string, space facts.Space) Denotation {
	var d Denotation
	switch {
	case v.Kind == EitherValue:
		d = ev.unionMember(v, name, space)
	case v.Kind == BothValue:
		for _, part := range v.Args {
			if next := ev.Member(part, name, space); next.Resolved() {
				return next.guessed(v.Guess)
			} else if !d.Found() {
				d = next
			}
		}
	case v.Kind == ModuleValue:
		d = v.Unit.Family.ModuleMember(v, name, space)
	case v.Kind == ExternalValue || v.IsBuiltin():
		d = Denote(Value{Kind: ExternalValue, Name: memberPath(v, name), Args: v.Args, Dependency: v.Dependency, heir: v.heir})
	case v.Param != 0:
		d = ev.Member(ev.BoundOf(v), name, space)
	case v.HasBody():
		d = ev.declaredMember(v, name, space)
	}
	return d.guessed(v.Guess)
}

// memberPath names a member of something external, or returns "" if that has no name.
func memberPath(v Value, name string) string {
	if v.Name == "" {
		return ""
	}
	return v.Name + "." + name
}

// unionMember finds name in each alternative. The result is certain only if
// those that can have such a member agree.
func (ev *Evaluator) unionMember(v Value, name string, space facts.Space) Denotation {
	var inside, outside Denotation
	var doubt, differ bool
	for _, part := range v.Args {
		switch d := ev.Member(part, name, space); {
		case d.Resolved():
			doubt = doubt || d.Guess && !d.United
			differ = differ || d.United || len(inside.Decls) > 0 && len(d.Decls) > 0 && !slices.ContainsFunc(inside.Decls, d.Decls[0].Is)
			inside = inside.with(d)
		case d.Found():
			doubt = doubt || !part.IsBuiltin()
			outside = outside.with(d)
		case !part.Known():
			doubt, outside.Guess = true, true
		}
	}
	if len(inside.Decls) > 0 {
		family := inside.Decls[0].Unit.Family
		doubt = doubt || slices.ContainsFunc(v.Args, func(part Value) bool { return part.IsBuiltin() && family.builtinMayHave(part, name) })
		inside.Guess, inside.United = doubt || differ, differ && !doubt
		return inside
	}
	return inside.with(outside).guessed(slices.ContainsFunc(v.Args, func(part Value) bool { return !part.Known() }))
}

// builtinMayHave reports whether the built-in v may have a member called name.
func (f *Family) builtinMayHave(v Value, name string) bool {
	if members, known := f.BaseMembers(v.Name); known {
		return members.Has(name)
	}
	return f.IsBuiltinMember(name)
}

// lacksMember reports whether the receiver of e, in a language that checks no types, is taken for an instance of standard types without that member.
func (ev *Evaluator) lacksMember(u *Unit, e *facts.Expr, receiver Value) bool {
	_, untyped := u.Family.Rules.(Untyped)
	return untyped && u.Exprs[e.X].Op != facts.OpInstance && !slices.ContainsFunc(receiver.Alternatives(), func(part Value) bool {
		isInstance := part.Kind == InstanceValue && part.IsBuiltin() || part.Kind == ExternalValue && u.Exprs[e.X].Op == facts.OpName && len(ev.Resolve(u, e.X).Decls) > 0
		return !isInstance || !u.Family.lacks(part, u.Strings[e.Name]) || u.Family.IsBuiltinMember(u.Strings[e.Name])
	})
}

// lacks reports whether base is a type of the standard library that is known to have no member called name.
func (f *Family) lacks(base Value, name string) bool {
	members, known := f.BaseMembers(base.Name)
	return known && !base.Guess && !base.Dependency && !members.Has(name) && !f.IsObjectMember(name)
}

// declaredMember finds name in a type, object or function of the repository, or in its ancestors.
func (ev *Evaluator) declaredMember(v Value, name string, space facts.Space) Denotation {
	family := v.Unit.Family
	lineage := ev.Lineage(v)
	if v.Kind == SuperValue && len(lineage) > 0 {
		lineage = lineage[1:]
	}
	var result, outside Denotation
	var blind, hidden bool // an earlier base is unknown, or may have the member
	for _, ancestor := range lineage {
		if !ancestor.HasBody() {
			blind = blind || !ancestor.Known()
			outside = outside.with(ev.Member(ancestor, name, space))
			hidden = hidden || !family.lacks(ancestor, name)
			continue
		}
		decls := ev.OwnMembers(ancestor, name, space)
		if len(decls) == 0 {
			continue
		}
		if family.MarkedStatics {
			decls = Prefer(decls, func(d Decl) bool { return d.Has(facts.Static) == (v.Kind == TypeValue) })
		}
		ev.reachThrough(decls, ancestor, v)
		d := ev.Follow(decls, space).guessed(ancestor.Guess || family.Sequential && hidden)
		switch {
		case family.Overloads && decls[0].Binding().Kind == facts.BindFunction:
			result = result.with(d.without(result.Decls))
		case onlyAssigned(decls): // an ancestor may declare it
			result = d
		default:
			return d
		}
	}
	switch {
	case result.Found():
		return result
	case outside.Found() && !blind:
		if outside.Other.Dependency {
			outside.Other.heir = new(InstanceOf(v))
		}
		return outside
	case family.IsObjectMember(name) && v.Kind == FunctionValue:
		return Denote(Value{Kind: ExternalValue, Name: "function." + name, Args: []Value{v}})
	case family.IsObjectMember(name):
		return Denote(External(""))
	}
	return ev.structureMember(v, name, space)
}

// without drops the overloads that one of hiding overrides.
func (d Denotation) without(hiding []Decl) Denotation {
	d.Decls = Filter(d.Decls, func(base Decl) bool {
		return !slices.ContainsFunc(hiding, func(own Decl) bool { return own.Unit.Family.Overrides(own, base) })
	})
	d.Sources = d.Decls
	return d
}

// onlyAssigned reports whether a field is known only from assignments such as "self.x = 1".
func onlyAssigned(decls []Decl) bool {
	return !slices.ContainsFunc(decls, func(d Decl) bool { return !d.Has(facts.ExportOnly) || d.Binding().Type != 0 })
}

// structureMember finds a field of the type that v's was defined from.
func (ev *Evaluator) structureMember(v Value, name string, space facts.Space) Denotation {
	under := ev.Underlying(v)
	if under.SameBody(v) || under.IsBuiltin() {
		return Denotation{}
	}
	return ev.Member(under, name, space)
}

// Underlying returns what the structure of v is: v itself, unless its type is
// defined from another, or is a type parameter.
func (ev *Evaluator) Underlying(v Value) Value {
	for range maxLineage {
		switch {
		case v.Param != 0:
			v = ev.BoundOf(v)
		case v.HasBody() && v.Body().Kind == facts.ScopeClass && v.Body().Subject != 0:
			v = ev.substitute(InstanceOf(ev.Eval(v.Unit, v.Body().Subject)), ev.FrameOf(v, v)).Guessed(v.Guess)
		default:
			return v
		}
	}
	return Value{}
}

// reachThrough records in decls that they were found in ancestor, as members of receiver.
func (ev *Evaluator) reachThrough(decls []Decl, ancestor, receiver Value) {
	frame := ev.FrameOf(ancestor, receiver)
	for i := range decls {
		decls[i].Frame = frame
		if d := decls[i]; d.Scope().Kind == facts.ScopeExtension && len(ancestor.Args) > 0 {
			decls[i].Frame = ev.extensionFrame(d, ancestor, frame)
		}
	}
}

// OwnMembers lists the declarations of name in the body of t, or else in its extensions.
func (ev *Evaluator) OwnMembers(t Value, name string, space facts.Space) []Decl {
	isMember := func(b *facts.Binding) bool { return b.Kind != facts.BindTypeParam && b.Kind != facts.BindReceiver }
	if t.Body().Kind != facts.ScopeFunction {
		decls := t.Unit.Declared(t.Scope, name, space, isMember)
		for _, part := range OtherParts(t) {
			decls = append(decls, part.Unit.Declared(part.Scope, name, space, isMember)...)
		}
		if len(decls) > 0 {
			return decls
		}
	}
	var decls []Decl
	for _, file := range t.Unit.Family.ExtensionFiles(t, name) {
		u := ev.Unit(file)
		for _, id := range u.Named(name) {
			d := Decl{Unit: u, ID: id}
			if d.Scope().Kind == facts.ScopeExtension && isMember(d.Binding()) && d.Binding().Space.Meets(space) && ev.Extends(d, t) {
				decls = append(decls, d)
			}
		}
	}
	return Prefer(decls, func(d Decl) bool { return d.Scope().Exprs.Len == 0 })
}

// Extends reports whether the extension that holds d adds to t.
func (ev *Evaluator) Extends(d Decl, t Value) bool {
	subject := ev.Eval(d.Unit, d.Scope().Subject)
	return subject.SameBody(t) || slices.ContainsFunc(subject.Args, func(part Value) bool {
		return (subject.Kind == BothValue || subject.Kind == EitherValue) && part.SameBody(t)
	})
}

// resolveKey returns the parameter or field that a keyword argument or the key of a literal names.
func (ev *Evaluator) resolveKey(u *Unit, id facts.ExprID) Denotation {
	e := &u.Exprs[id]
	name, target := u.Strings[e.Name], ev.Eval(u, e.X)
	if target.Kind == InstanceValue && e.Space == facts.ValueSpace { // a literal whose keys may be expressions
		if under := ev.Underlying(target); under.IsBuiltin() {
			return ev.lookup(u, id)
		}
		return ev.Member(target, name, e.Space)
	}
	if d := ev.Keyword(target, name); d.Found() {
		return d
	}
	if target.Kind == FunctionValue {
		return Denotation{}
	}
	member := ev.Member(InstanceOf(target), name, e.Space)
	if len(member.Decls) > 0 && onlyAssigned(member.Decls) && ev.Constructor(target).Resolved() { // no generated constructor takes it
		return Denotation{}
	}
	return member
}

// Keyword finds the parameter that takes a keyword in a call of callee, which may pass it on to other functions.
func (ev *Evaluator) Keyword(callee Value, name string) Denotation {
	isParameter := func(b *facts.Binding) bool { return b.Kind == facts.BindParameter }
	for range MaxNesting {
		signatures := Filter(ev.Signatures(callee), Value.HasBody)
		for _, f := range signatures {
			if params := f.Unit.Declared(f.Scope, name, 0, isParameter); len(params) > 0 {
				return ev.Follow(params, 0).guessed(callee.Guess)
			}
		}
		if len(signatures) != 1 {
			break
		}
		rest := Filter(Parameters(signatures[0]), func(p Decl) bool { return p.Has(facts.Forwarded) })
		if len(rest) == 0 {
			break
		}
		callee = ev.Eval(rest[0].Unit, rest[0].Binding().Value).Guessed(callee.Guess)
	}
	return Denotation{}
}
