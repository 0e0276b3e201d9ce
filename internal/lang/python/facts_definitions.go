package python

import (
	"bytes"
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// decorators is what the decorators of a definition say about it.
type decorators struct {
	flags   facts.LinkFlags
	unbound bool           // a static method, which has no receiver
	applied []facts.ExprID // the others, outermost first
}

// lastName returns the name that a dotted expression ends in.
func lastName(n syntax.Node) []byte {
	switch n.Kind() {
	case "attribute", "member_type":
		return n.Last().Bytes()
	case "identifier":
		return n.Bytes()
	case "type":
		return lastName(n.FirstNamed())
	}
	return nil
}

func (l *linker) decorators(n syntax.Node) (d decorators) {
	for child := range n.NamedChildren() {
		if child.Kind() != "decorator" {
			continue
		}
		decorator := child.FirstNamed()
		switch name := string(lastName(decorator)); {
		case (name == "setter" || name == "deleter") && decorator.Kind() == "attribute":
			d.flags |= facts.Setter
			l.SetRole(l.expr(decorator.Field("object")), facts.RoleImport)
			continue
		case name == "property" || name == "cached_property" || name == "abstractproperty":
			d.flags |= facts.Getter
		case name == "classmethod":
			d.flags |= facts.Static
		case name == "staticmethod":
			d.unbound = true
		case name == "overload":
			d.flags |= facts.Overload
		case name == "fixture" || string(lastName(decorator.Field("function"))) == "fixture":
			d.flags |= facts.Provider
			fallthrough
		default:
			d.applied = append(d.applied, l.SetRole(l.expr(decorator), facts.RoleCall))
			continue
		}
		l.expr(decorator)
	}
	return d
}

func (l *linker) definition(n syntax.Node, d decorators) {
	name := n.Field("name")
	b := facts.Binding{Kind: facts.BindType, Flags: d.flags, Name: l.intern(name), At: int32(name.Start()), Scope: l.home}
	switch n.Kind() {
	case "class_definition":
		b.Value = l.classBody(n)
	case "function_definition":
		b.Kind, b.Value = facts.BindFunction, l.function(n, d)
		if len(d.applied) > 0 {
			value := b.Value
			for _, decorator := range slices.Backward(d.applied) {
				value = l.Apply(facts.OpCall, decorator, value)
			}
			b.Type = l.Apply(facts.OpTypeOf, value)
		}
	default:
		l.statement(n)
		return
	}
	l.Bind(b)
}

func (l *linker) classBody(n syntax.Node) facts.ExprID {
	outer := l.frame
	l.frame = frame{home: l.Open(facts.ScopeClass)}
	l.typeParameters(n.Field("type_parameters"))
	var bases []facts.ExprID
	for base := range n.Field("superclasses").NamedChildren() {
		if base.Kind() == "keyword_argument" {
			l.argument(base, 0)
		} else {
			bases = append(bases, l.SetRole(l.annotation(base), facts.RoleInherit))
		}
	}
	l.ScopeAt(l.home).Exprs = l.List(bases...)
	l.statement(n.Field("body"))
	l.frame = outer
	return l.CloseBody()
}

// typeParameters binds the T, U: Bound of "def f[T, U: Bound]" in the current scope.
func (l *linker) typeParameters(list syntax.Node) {
	for param := range list.NamedChildren() {
		name, bound := param.FirstNamed(), facts.ExprID(0)
		if name.Kind() == "constrained_type" {
			name, bound = name.FirstNamed(), l.annotation(name.Last())
		}
		for name.OK() && name.Kind() != "identifier" {
			name = name.FirstNamed()
		}
		l.Bind(facts.Binding{Kind: facts.BindTypeParam, Name: l.intern(name), At: int32(name.Start()), Type: bound})
	}
}

func (l *linker) typeAlias(n syntax.Node) {
	name, params := n.FirstNamed().FirstNamed(), syntax.Node{}
	if name.Kind() == "generic_type" {
		name, params = name.FirstNamed(), name.Last()
	}
	if name.Kind() != "identifier" { // the grammar also reads "type(x).y = z" as an alias
		l.children(n)
		return
	}
	l.Open(facts.ScopeBlock)
	l.typeParameters(params)
	value := l.here(l.annotation(n.Last()))
	l.Close()
	l.Bind(facts.Binding{Kind: facts.BindType, Name: l.intern(name), At: int32(name.Start()), Scope: l.home, Value: value})
}

// function reads a definition or a lambda. Annotations and defaults belong to the scope around it.
func (l *linker) function(n syntax.Node, d decorators) facts.ExprID {
	around, outer := l.Scope, l.frame
	if list := n.Field("type_parameters"); list.OK() {
		l.Open(facts.ScopeBlock)
		l.typeParameters(list)
	}
	params, result := l.parameters(n.Field("parameters")), l.annotation(n.Field("return_type"))
	isMethod := l.ScopeAt(outer.home).Kind == facts.ScopeClass
	l.frame = frame{home: l.Open(facts.ScopeFunction), class: outer.class, receiver: outer.receiver}
	l.ScopeAt(l.home).Result = result
	if isMethod && !d.unbound && len(params) > 0 && params[0].Flags&facts.Variadic == 0 {
		params[0].Kind, params[0].Value = facts.BindReceiver, l.Add(facts.Expr{Op: facts.OpSelf})
		l.class, l.receiver = outer.home, params[0].Name
	}
	injected := d.flags&facts.Provider != 0 || bytes.HasPrefix(n.Field("name").Bytes(), []byte("test"))
	var last facts.BindingID
	for _, param := range params {
		if injected && param.Kind == facts.BindParameter && param.Flags == 0 {
			param.Value = l.Add(facts.Expr{Op: facts.OpInjected, Role: facts.RoleRead, Name: param.Name, At: param.At})
		}
		last = l.Bind(param)
	}
	first := len(l.Links().Exprs)
	if n.Kind() == "lambda" {
		l.returns = append(l.returns, l.expr(n.Field("body")))
	} else {
		l.statement(n.Field("body"))
	}
	l.markForwarded(last, first)
	l.closeFunction(n, d.flags&facts.Static)
	body := l.home
	l.Scope, l.frame = around, outer
	return l.Add(facts.Expr{Op: facts.OpBody, N: int32(body)})
}

// markForwarded knows a "**kwargs" that the body, whose expressions start at first, uses only as the "**kwargs" of one call.
func (l *linker) markForwarded(parameter facts.BindingID, first int) {
	links, p := l.Links(), l.BindingAt(parameter)
	if l.splatTo == 0 || p.Flags&facts.Variadic == 0 || l.ExprAt(l.splatted).Name != p.Name ||
		slices.ContainsFunc(links.Bindings[parameter+1:], func(b facts.Binding) bool { return b.Name == p.Name }) {
		return
	}
	for i, e := range links.Exprs[first:] {
		if e.Op == facts.OpName && e.Name == p.Name && facts.ExprID(first+i) != l.splatted {
			return
		}
	}
	p.Flags, p.Value = p.Flags|facts.Forwarded, l.splatTo
}

func (l *linker) closeFunction(n syntax.Node, flags facts.LinkFlags) {
	switch string(n.Field("name").Bytes()) {
	case "__new__", "__init_subclass__", "__class_getitem__":
		flags |= facts.Static
	}
	if n.First().Kind() == "async" {
		flags |= facts.Async
	}
	if len(l.yields) > 0 {
		flags, l.returns = flags|facts.Generator, l.yields
	}
	scope := l.ScopeAt(l.home)
	scope.Flags, scope.Exprs = flags, l.List(l.returns...)
}

func (l *linker) parameters(list syntax.Node) []facts.Binding {
	var params []facts.Binding
	for n := range list.NamedChildren() {
		p := facts.Binding{Kind: facts.BindParameter, Type: l.annotation(n.Field("type"))}
		if value := n.Field("value"); value.OK() {
			p.Flags, p.Value = facts.Optional, l.expr(value)
		}
		name := n
		for ; name.OK() && name.Kind() != "identifier"; name = name.FirstNamed() {
			switch name.Kind() {
			case "list_splat_pattern":
				p.Flags, p.Type = facts.Variadic, l.Builtin(facts.ListType, p.Type)
			case "dictionary_splat_pattern":
				p.Flags, p.Type = facts.Variadic, l.Builtin(facts.MapType, l.Builtin("str"), p.Type)
			}
		}
		if name.OK() {
			p.Name, p.At = l.intern(name), int32(name.Start())
			params = append(params, p)
		}
	}
	return params
}

// assignment reads "target: type = value" and returns the value.
func (l *linker) assignment(n syntax.Node) facts.ExprID {
	target, annotation, right := n.Field("left"), n.Field("type"), n.Field("right")
	b := facts.Binding{At: int32(target.Start()), Scope: l.home}
	switch declared := l.annotation(annotation); {
	case string(target.Bytes()) == "__all__":
		if l.exportList(right) {
			b.Flags = facts.Public
		}
	case target.Kind() == "identifier" && string(lastName(right.Field("function"))) == "TypeVar":
		b.Kind, b.Type = facts.BindTypeParam, l.typeVariable(right)
	case string(lastName(annotation)) == "TypeAlias":
		l.assign(target, l.annotation(right), 0)
		return 0
	default:
		if name := string(lastName(annotation)); name == "Final" || name == "ClassVar" {
			declared = 0
		}
		value := l.expr(right)
		l.assign(target, value, declared)
		return value
	}
	b.Name, b.Value = l.intern(target), l.here(0)
	l.Bind(b)
	return 0
}

// typeVariable reads a call of TypeVar and returns its bound.
func (l *linker) typeVariable(call syntax.Node) (bound facts.ExprID) {
	l.SetRole(l.expr(call.Field("function")), facts.RoleCall)
	for arg := range call.Field("arguments").NamedChildren() {
		if arg.Kind() != "keyword_argument" {
			l.annotation(arg) // the first is its own name, which must stay that of the variable
		} else if value := l.annotation(arg.Field("value")); string(arg.Field("name").Bytes()) == "bound" {
			bound = value
		}
	}
	return bound
}
