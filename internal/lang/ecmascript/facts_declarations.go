package ecmascript

import (
	"strconv"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

const bothSpaces = facts.ValueSpace | facts.TypeSpace

// declaration reads a statement that may declare a function or a type.
func (l *linker) declaration(n syntax.Node) {
	b := facts.Binding{Kind: facts.BindType, Space: facts.TypeSpace}
	switch n.Kind() {
	case "function_signature":
		b.Flags = facts.Overload
		fallthrough
	case "function_declaration", "generator_function_declaration":
		b.Kind, b.Space, b.Value = facts.BindFunction, facts.ValueSpace, l.function(n, 0, n.Field("name"))
		if !l.typed && l.home == facts.FileScope { // outside strict mode it outlives its block
			b.Scope = l.home
		}
	case "class_declaration", "abstract_class_declaration":
		b.Space, b.Value = bothSpaces, l.class(n)
	case "interface_declaration":
		b.Value = l.objectType(n, n.Field("body"))
	case "type_alias_declaration":
		l.Open(facts.ScopeBlock)
		l.typeParameters(n)
		b.Value = l.typeOf(n.Field("value"))
		l.Close()
	case "enum_declaration":
		b.Space, b.Value = bothSpaces, l.enum(n)
	case "internal_module", "module":
		l.namespace(n.Field("name"), n.Field("body"))
		return
	case "ambient_declaration":
		l.ambientDeclaration(n)
		return
	case "import_alias":
		l.declare(n.FirstNamed(), facts.Binding{Kind: facts.BindAlias, Value: l.SetRole(l.qualified(n.Child("=").Next(), 0), facts.RoleImport)})
		return
	default:
		l.expr(n, 0)
		return
	}
	l.declare(n.Field("name"), b)
}

func (l *linker) ambientDeclaration(n syntax.Node) {
	defer func(ambient bool) { l.ambient = ambient }(l.ambient)
	l.ambient = true
	if global := n.Child("global"); global.OK() {
		l.namespace(global, n.Child("statement_block"))
	} else {
		l.statements(n)
	}
}

func (l *linker) namespace(name, body syntax.Node) {
	outer, export := l.frame, l.export
	l.frame, l.export = frame{home: l.Open(facts.ScopeModule)}, 0
	if l.ambient {
		l.export = facts.Public
	}
	l.statements(body)
	l.frame, l.export = outer, export
	l.declare(name, facts.Binding{Kind: facts.BindType, Value: l.CloseBody()})
}

func (l *linker) enum(n syntax.Node) facts.ExprID {
	scope, earlier := l.Open(facts.ScopeClass), map[string]bool{}
	for member := range n.Field("body").NamedChildren() {
		if member.Kind() == "enum_assignment" {
			member.Field("value").Walk(func(part syntax.Node) bool {
				switch kind := part.Kind(); {
				case kind == "identifier" && earlier[part.Text()]: // a member needs no qualifier here
					l.property(l.Add(facts.Expr{Op: facts.OpBody, N: int32(scope)}), part)
				case kind == "binary_expression" || kind == "unary_expression" || kind == "parenthesized_expression":
					return true
				case part.Named():
					l.expr(part, 0)
				}
				return false
			})
			member = member.Field("name")
		}
		earlier[member.Text()] = true
		l.declare(member, facts.Binding{Flags: facts.Static, Value: l.Literal("number")})
	}
	return l.CloseBody()
}

func isFunction(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

// modifiers returns the flags that the keywords of a function or member give it.
func modifiers(n syntax.Node) (flags facts.LinkFlags) {
	for child := range n.Children() {
		switch child.Kind() {
		case "async":
			flags |= facts.Async
		case "*":
			flags |= facts.Generator
		case "static":
			flags |= facts.Static
		case "get":
			flags |= facts.Getter
		case "set":
			flags |= facts.Setter
		case "?":
			flags |= facts.Optional
		case "=>":
			flags |= facts.Arrow
		case "accessibility_modifier":
			if child.First().Kind() != "public" {
				flags |= facts.Private
			}
		}
	}
	return flags
}

// function reads a function of any form, or a signature. name is what it is
// declared or assigned as, if it may be a constructor.
func (l *linker) function(n syntax.Node, want facts.ExprID, name syntax.Node) facts.ExprID {
	outer, export, flags := l.frame, l.export, modifiers(n)
	scope := l.Open(facts.ScopeFunction)
	l.frame, l.export = frame{home: scope}, 0
	switch text := name.Bytes(); {
	case l.typed:
	case flags&facts.Arrow != 0 || n.Kind() == "method_definition":
		l.fields = outer.fields
	case len(text) > 0 && text[0] >= 'A' && text[0] <= 'Z':
		l.fields = l.Open(facts.ScopeExtension)
		self := l.Add(facts.Expr{Op: facts.OpBody, N: int32(scope)})
		l.ScopeAt(l.fields).Subject = self
		l.Close()
	}
	if own := n.Field("name"); own.OK() && isFunction(n) {
		l.declare(own, facts.Binding{Kind: facts.BindFunction, Space: facts.ValueSpace, Value: l.Add(facts.Expr{Op: facts.OpBody, N: int32(scope)})})
	}
	l.typeParameters(n)
	l.parameters(n)
	result := l.typeOf(n.Field("return_type"))
	if l.result = l.Apply(facts.OpInstance, result); result == 0 {
		l.result = l.Apply(facts.OpCall, want)
	}
	if body := n.Field("body"); body.Kind() == "statement_block" {
		l.statements(body)
	} else if body.OK() {
		value := l.expr(body, l.result)
		l.returns = append(l.returns, value)
	} else {
		flags |= facts.Overload
	}
	s := l.ScopeAt(scope)
	s.Flags, s.Subject, s.Result, s.Exprs = flags, want, result, l.List(l.returns...)
	l.frame, l.export = outer, export
	return l.CloseBody()
}

func (l *linker) parameters(function syntax.Node) {
	if only := function.Field("parameter"); only.OK() {
		l.parameter(only, 0)
	}
	i := 0
	for n := range function.Field("parameters").NamedChildren() {
		if n.Field("pattern").Kind() == "this" {
			l.Bind(facts.Binding{Kind: facts.BindReceiver, Flags: facts.Implicit, Type: l.typeOf(n.Field("type"))})
			continue
		}
		l.parameter(n, i)
		i++
	}
}

func (l *linker) parameter(n syntax.Node, position int) {
	l.decorators(n)
	b := facts.Binding{Kind: facts.BindParameter, Space: facts.ValueSpace, Type: l.typeOf(n.Field("type"))}
	target, value := n, syntax.Node{}
	switch n.Kind() {
	case "required_parameter", "optional_parameter":
		target, value = n.Field("pattern"), n.Field("value")
	case "assignment_pattern":
		target, value = n.Field("left"), n.Field("right")
	}
	if value.OK() || n.Kind() == "optional_parameter" || !l.typed {
		b.Flags, b.Value = facts.Optional, l.expr(value, l.wanted(value, facts.OpInstance, b.Type))
	}
	if target.Kind() == "rest_pattern" {
		b.Flags, target = facts.Variadic, target.FirstNamed()
	}
	if target.Kind() != "identifier" {
		var whole facts.ExprID
		if b.Type == 0 { // a name that no code can have lets the pattern take the parameter apart
			b.Name, b.At, b.Flags = l.Intern("parameter "+strconv.Itoa(position)), int32(n.Start()), b.Flags|facts.Implicit
			whole = l.Add(facts.Expr{Op: facts.OpName, Name: b.Name, At: b.At})
		}
		l.Bind(b)
		l.pattern(target, facts.Binding{Space: facts.ValueSpace, Type: b.Type, Value: whole})
		return
	}
	l.declare(target, b)
	if n.Child("accessibility_modifier").OK() || n.Child("readonly").OK() {
		l.declare(target, facts.Binding{Flags: facts.Implicit | modifiers(n)&(facts.Private|facts.Optional), Scope: l.ScopeAt(l.Scope).Parent, Type: b.Type, Value: b.Value})
	}
}

func (l *linker) decorators(n syntax.Node) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			l.SetRole(l.expr(child.FirstNamed(), 0), facts.RoleCall)
			l.decorated = true
		}
	}
}

func (l *linker) class(n syntax.Node) facts.ExprID {
	l.decorators(n)
	defer func(fields facts.ScopeID) { l.fields = fields }(l.fields)
	scope := l.Open(facts.ScopeClass)
	if !l.typed {
		l.fields = scope
	}
	l.typeParameters(n)
	bases := l.heritage(n.Child("class_heritage"))
	l.ScopeAt(scope).Exprs = l.List(bases...)
	l.decorators(n.Field("body"))
	l.members(n.Field("body"))
	class := l.CloseBody()
	if l.decorated {
		l.give(class, 0)
		l.decorated = false
	}
	return class
}

func (l *linker) heritage(n syntax.Node) (bases []facts.ExprID) {
	for clause := range n.NamedChildren() {
		switch clause.Kind() {
		case "implements_clause":
			for t := range clause.NamedChildren() {
				bases = append(bases, l.SetRole(l.typeOf(t), facts.RoleImplement))
			}
		case "extends_clause":
			bases = append(bases, l.SetRole(l.generic(l.expr(clause.Field("value"), 0), clause.Field("type_arguments")), facts.RoleInherit))
		default:
			bases = append(bases, l.SetRole(l.expr(clause, 0), facts.RoleInherit))
		}
	}
	return bases
}

// members reads the body of a class, an interface or an object type.
func (l *linker) members(body syntax.Node) {
	for n := range body.NamedChildren() {
		name := n.Field("name")
		b := facts.Binding{Kind: facts.BindFunction, Flags: modifiers(n) & (facts.Static | facts.Getter | facts.Setter | facts.Optional | facts.Private)}
		switch n.Kind() {
		case "method_signature":
			b.Flags |= facts.Overload
			fallthrough
		case "method_definition", "abstract_method_signature":
			l.decorators(n)
			b.Value = l.function(n, 0, syntax.Node{})
		case "field_definition":
			name = n.Field("property")
			fallthrough
		case "public_field_definition", "property_signature":
			l.field(n, &b)
		case "call_signature":
			b.Name, b.At, b.Flags, b.Value = l.Intern(facts.CallMember), int32(n.Start()), facts.Implicit, l.function(n, 0, syntax.Node{})
			l.Bind(b)
		case "construct_signature":
			l.function(n, 0, syntax.Node{})
			l.typeOf(n.Field("type"))
		case "index_signature":
			l.indexSignature(n)
			continue
		case "class_static_block":
			l.ScopeAt(l.Open(facts.ScopeBlock)).Flags = facts.Static
			l.body(n.Field("body"))
			l.Close()
		}
		l.declareMember(name, b)
	}
}

func (l *linker) field(n syntax.Node, b *facts.Binding) {
	l.decorators(n)
	b.Kind, b.Type = facts.BindVariable, l.typeOf(n.Field("type"))
	if value := n.Field("value"); value.OK() {
		if b.Flags&facts.Static != 0 {
			l.ScopeAt(l.Open(facts.ScopeBlock)).Flags = facts.Static
			defer l.Close()
		}
		b.Value = l.expr(value, l.wanted(value, facts.OpInstance, b.Type))
	}
}

// declareMember binds a member, whose name may be computed.
func (l *linker) declareMember(name syntax.Node, b facts.Binding) {
	if name.Kind() == "computed_property_name" {
		l.expr(name.FirstNamed(), 0)
		b.Flags |= facts.Implicit
	}
	l.declare(name, b)
}
