package ecmascript

import (
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// typeOf reads a type or a type annotation.
func (l *linker) typeOf(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_identifier", "nested_type_identifier", "member_expression", "call_expression":
		return l.qualified(n, facts.TypeSpace)
	case "predefined_type", "literal_type":
		return l.Builtin(primitive(n))
	case "generic_type":
		return l.genericType(n)
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation",
		"parenthesized_type", "readonly_type", "optional_type", "constraint", "default_type":
		return l.typeOf(n.FirstNamed())
	case "required_parameter", "optional_parameter": // a labelled item of a tuple
		l.use(facts.OpLabel, 0, n.Field("name"), 0)
		return l.typeOf(n.Field("type"))
	case "union_type":
		return l.Join(facts.OpEither, l.types(n)...)
	case "intersection_type":
		return l.Join(facts.OpBoth, l.types(n)...)
	case "array_type":
		return l.Builtin(facts.ListType, l.typeOf(n.FirstNamed()))
	case "tuple_type":
		return l.Builtin(facts.TupleType, l.types(n)...)
	case "function_type":
		return l.function(n, 0, syntax.Node{})
	case "object_type":
		return l.objectType(n, n)
	case "this_type", "this":
		return l.Apply(facts.OpTypeOf, l.Add(facts.Expr{Op: facts.OpSelf}))
	}
	return l.computedType(n)
}

func (l *linker) computedType(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type_query":
		return l.Apply(facts.OpTypeOf, l.qualified(n.FirstNamed(), facts.ValueSpace))
	case "lookup_type":
		index := n.FirstNamed().Next().Next()
		if index.Kind() == "literal_type" {
			index = index.FirstNamed()
		}
		object := l.Apply(facts.OpInstance, l.typeOf(n.FirstNamed()))
		return l.Apply(facts.OpTypeOf, l.subscript(object, index, func(index syntax.Node) { l.typeOf(index) }))
	case "conditional_type":
		l.Open(facts.ScopeBlock)
		l.give(l.typeOf(n.Field("left")), l.typeOf(n.Field("right")))
		consequence := l.typeOf(n.Field("consequence"))
		l.Close()
		return l.Join(facts.OpEither, consequence, l.typeOf(n.Field("alternative")))
	case "infer_type":
		l.declare(n.FirstNamed(), facts.Binding{
			Kind: facts.BindTypeParam, Space: facts.TypeSpace, Scope: l.condition(), Type: l.typeOf(n.Child("extends").Next()),
		})
	case "constructor_type":
		l.function(n, 0, syntax.Node{})
		return l.Builtin("type", l.typeOf(n.Field("type")))
	case "type_predicate_annotation":
		return l.typeOf(n.FirstNamed())
	case "type_predicate":
		return l.predicate(n)
	case "identifier": // the subject of "x is T"
		l.expr(n, 0)
	default:
		for _, t := range l.types(n) {
			l.give(t, 0)
		}
		if kind := n.Kind(); kind == "template_literal_type" || kind == "index_type_query" {
			return l.Builtin("string")
		}
	}
	return 0
}

// condition returns the block of the conditional type that is being read.
func (l *linker) condition() facts.ScopeID {
	scope := l.Scope
	for scope > facts.FileScope && l.ScopeAt(scope).Kind != facts.ScopeBlock {
		scope = l.ScopeAt(scope).Parent
	}
	return scope
}

func (l *linker) types(n syntax.Node) []facts.ExprID {
	var types []facts.ExprID
	for child := range n.NamedChildren() {
		types = append(types, l.typeOf(child))
	}
	return types
}

// primitive returns the built-in type that stands for a keyword or a literal.
func primitive(n syntax.Node) string {
	switch string(n.Bytes()) {
	case "any", "unknown", "object":
		return facts.AnyType
	case "null", "undefined", "void", "never":
		return facts.NullType
	}
	return "string"
}

// qualified reads a dotted name whose last word is in space.
func (l *linker) qualified(n syntax.Node, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier":
		return l.use(facts.OpName, 0, n, space)
	case "nested_type_identifier", "nested_identifier", "member_expression":
		return l.use(facts.OpMember, l.qualified(n.FirstNamed(), 0), n.Last(), space)
	}
	value := l.expr(n, 0)
	if isDynamicImport(n) {
		return l.imported
	}
	return value
}

// generic applies type arguments, if there are any, to x.
func (l *linker) generic(x facts.ExprID, arguments syntax.Node) facts.ExprID {
	if !arguments.OK() {
		return x
	}
	return l.Generic(x, l.types(arguments)...)
}

// genericType reads Name<…>. The keys of Pick and Omit name members of their first argument.
func (l *linker) genericType(n syntax.Node) facts.ExprID {
	name, arguments := n.Field("name"), n.Field("type_arguments")
	x, types := l.typeOf(name), l.types(arguments)
	if text := string(name.Bytes()); (text == "Pick" || text == "Omit") && len(types) == 2 {
		object := l.Apply(facts.OpInstance, types[0])
		arguments.FirstNamed().Next().Next().Walk(func(key syntax.Node) bool {
			if key.Kind() == "string" {
				l.use(facts.OpMember, object, key, 0)
			}
			return key.Kind() == "union_type" || key.Kind() == "literal_type"
		})
	}
	return l.Generic(x, types...)
}

// typeParameters binds those of the declaration n in the current scope.
func (l *linker) typeParameters(n syntax.Node) {
	for param := range n.Field("type_parameters").NamedChildren() {
		l.declare(param.Field("name"), facts.Binding{
			Kind: facts.BindTypeParam, Space: facts.TypeSpace, Type: l.typeOf(param.Field("constraint")), Value: l.typeOf(param.Field("value")),
		})
	}
}

// objectType reads the interface or object type n, whose members are in body.
func (l *linker) objectType(n, body syntax.Node) facts.ExprID {
	scope := l.Open(facts.ScopeInterface)
	l.typeParameters(n)
	bases := l.types(n.Child("extends_type_clause"))
	for _, base := range bases {
		l.SetRole(base, facts.RoleInherit)
	}
	l.ScopeAt(scope).Exprs = l.List(bases...)
	l.members(body)
	return l.CloseBody()
}

// indexSignature reads "[key: string]: T" or "[K in Keys]: T".
func (l *linker) indexSignature(n syntax.Node) {
	l.Open(facts.ScopeBlock)
	if clause := n.Child("mapped_type_clause"); clause.OK() {
		l.declare(clause.Field("name"), facts.Binding{Kind: facts.BindTypeParam, Space: facts.TypeSpace, Type: l.typeOf(clause.Field("type"))})
		l.typeOf(clause.Field("alias"))
	} else {
		l.declare(n.Field("name"), facts.Binding{Space: facts.ValueSpace, Type: l.typeOf(n.Field("index_type"))})
	}
	element := l.typeOf(n.Field("type"))
	l.Close()
	l.Bind(facts.Binding{Flags: facts.Implicit, Name: l.Intern(facts.IndexMember), At: int32(n.End()), Type: element})
}
