package ecmascript

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// maxSampled is how many elements of an array are looked at for its type.
const maxSampled = 6

func (l *linker) array(n syntax.Node, want facts.ExprID) facts.ExprID {
	var elements []facts.ExprID
	want = l.Nth(facts.OpElement, want, 0)
	for element := range n.NamedChildren() {
		if element.Kind() == "spread_element" {
			elements = append(elements, l.Nth(facts.OpElement, l.expr(element.FirstNamed(), 0), 0))
		} else {
			elements = append(elements, l.expr(element, want))
		}
	}
	if elements = slices.Compact(elements); len(elements) == 0 || len(elements) > maxSampled {
		for _, element := range elements {
			l.give(element, want)
		}
		return l.Literal(facts.ListType)
	}
	return l.Apply(facts.OpInstance, l.Builtin(facts.ListType, l.Apply(facts.OpTypeOf, l.Join(facts.OpEither, elements...))))
}

// object reads a literal, as an object or as the extension of subject. In a
// module's exports, a property that holds a name is an alias of it.
func (l *linker) object(n syntax.Node, kind facts.ScopeKind, subject facts.ExprID, exports bool) facts.ExprID {
	defer func(fields facts.ScopeID) { l.fields = fields }(l.fields)
	scope := l.Open(kind)
	l.fields = 0
	var spread []facts.ExprID
	for property := range n.NamedChildren() {
		switch {
		case property.Kind() == "spread_element":
			spread = append(spread, l.expr(property.FirstNamed(), 0))
		case kind == facts.ScopeObject:
			l.objectMember(property, subject, exports)
		default:
			l.objectMember(property, 0, false)
		}
	}
	slices.Reverse(spread)
	s := l.ScopeAt(scope)
	s.Subject, s.Exprs = subject, l.List(spread...)
	return l.CloseBody()
}

// expected returns a value of the type that want has for a key.
func (l *linker) expected(want facts.ExprID, key syntax.Node) facts.ExprID {
	if want == 0 {
		return 0
	}
	name, _ := l.named(key)
	return l.Add(facts.Expr{Op: facts.OpMember, X: l.Apply(facts.OpAwait, want), Name: name})
}

func (l *linker) objectMember(n syntax.Node, want facts.ExprID, exports bool) {
	key, b := n.Field("key"), facts.Binding{}
	switch value := n.Field("value"); {
	case n.Kind() == "method_definition":
		key = n.Field("name")
		b = facts.Binding{Kind: facts.BindFunction, Flags: modifiers(n) & (facts.Getter | facts.Setter), Value: l.function(n, l.expected(want, key), syntax.Node{})}
	case n.Kind() == "shorthand_property_identifier" && exports:
		key, b = n, facts.Binding{Kind: facts.BindAlias, Flags: facts.Implicit, Value: l.SetRole(l.use(facts.OpName, 0, n, 0), facts.RoleImport)}
	case n.Kind() == "shorthand_property_identifier":
		key, b = n, facts.Binding{Flags: facts.Shorthand, Value: l.use(facts.OpName, 0, n, facts.ValueSpace)}
		l.ExprAt(b.Value).Form = facts.FormShorthand
	case takesContext(value):
		b.Value = l.expr(value, l.expected(want, key))
	case exports:
		b = l.exported(value, l.expr(value, 0))
	case value.OK():
		b.Value = l.expr(value, 0)
	default:
		l.expr(n, 0)
	}
	l.declareMember(key, b)
}

// tag reads a JSX tag. A component is called, with its attributes as the keys of its argument.
func (l *linker) tag(n syntax.Node) {
	name := n.Field("name")
	var props facts.ExprID
	op := facts.OpKey
	switch text := name.Bytes(); {
	case !name.OK():
	case name.Kind() != "member_expression" && (len(text) == 0 || text[0] >= 'a' && text[0] <= 'z'):
		op = facts.OpLabel
		l.use(op, 0, name, 0)
	case n.Kind() == "jsx_closing_element":
		l.SetRole(l.expr(name, 0), facts.RoleImport)
	default:
		props = l.Nth(facts.OpParam, l.generic(l.SetRole(l.expr(name, 0), facts.RoleCall), n.Field("type_arguments")), 0)
	}
	for attribute := range n.NamedChildren() {
		if spread := attribute.FirstNamed().FirstNamed(); attribute.Kind() == "jsx_expression" && props != 0 {
			l.give(l.expr(spread, props), props)
		} else if attribute.Kind() == "jsx_expression" {
			l.expr(attribute, 0)
		} else if key := attribute.First(); attribute.Kind() == "jsx_attribute" {
			l.use(op, props, key, 0)
			if value := attribute.Last(); value.Kind() == "jsx_expression" && props != 0 {
				want := l.expected(props, key)
				l.give(l.expr(value.FirstNamed(), want), want)
			} else if value != key {
				l.expr(value, 0)
			}
		}
	}
}
