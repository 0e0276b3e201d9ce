package python

import (
	"slices"
	"strconv"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph/eval"
)

// children reads the children of n as expressions.
func (l *linker) children(n syntax.Node) []facts.ExprID {
	var values []facts.ExprID
	for child := range n.NamedChildren() {
		values = append(values, l.expr(child))
	}
	return values
}

func (l *linker) expr(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		return l.selfType(n, l.Name(l.intern(n), n.Start()))
	case "attribute", "member_type":
		name := n.Last()
		return l.selfType(name, l.Member(l.expr(n.FirstNamed()), l.intern(name), name.Start()))
	case "call":
		return l.call(n)
	case "string", "concatenated_string":
		return l.str(n)
	case "integer", "float", "true", "false":
		return l.Literal("int")
	case "none":
		return l.Literal(facts.NullType)
	case "assignment":
		return l.assignment(n)
	case "subscript", "generic_type":
		return l.subscript(n)
	case "type", "parenthesized_expression":
		return l.expr(n.FirstNamed())
	case "await":
		return l.Apply(facts.OpAwait, l.expr(n.FirstNamed()))
	case "lambda":
		return l.function(n, decorators{})
	case "list", "set", "tuple", "expression_list", "dictionary":
		return l.collection(n)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return l.comprehension(n)
	case "block", "function_definition", "class_definition", "decorated_definition": // inside broken code
		l.statement(n)
		return 0
	}
	return l.operation(n)
}

func (l *linker) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "binary_operator", "union_type":
		left, right := l.expr(n.FirstNamed()), l.expr(n.Last())
		if n.Child("|").OK() {
			return l.Join(facts.OpEither, left, right)
		}
		if left == 0 || n.FirstNamed().Kind() == "string" {
			return left
		}
		return l.Add(facts.Expr{Op: facts.OpEither, N: facts.Operated, Args: l.List(left, right)})
	case "boolean_operator":
		left := n.Field("left")
		return l.Join(facts.OpEither, l.expr(left), l.given(left, n.Field("operator").Kind() == "and", n.Field("right")))
	case "conditional_expression":
		if parts := slices.Collect(n.NamedChildren()); len(parts) == 3 {
			l.expr(parts[1])
			return l.Join(facts.OpEither, l.given(parts[1], true, parts[0]), l.given(parts[1], false, parts[2]))
		}
	case "named_expression":
		value := l.expr(n.Field("value"))
		l.assign(n.Field("name"), value, 0)
		return value
	case "augmented_assignment":
		if target := n.Field("left"); string(target.Bytes()) == "__all__" {
			l.SetRole(l.expr(target), facts.RoleWrite)
			l.exportList(n.Field("right"))
		} else {
			l.MarkVariables(l.expr(target), facts.Filled)
			l.expr(n.Field("right"))
		}
		return 0
	case "yield":
		value := l.expr(n.FirstNamed())
		if n.Child("from").OK() {
			value = l.Nth(facts.OpElement, value, 0)
		}
		l.yields = append(l.yields, value)
		return l.Nth(facts.OpElement, l.Apply(facts.OpInstance, l.ScopeAt(l.home).Result), 2)
	}
	for child := range n.NamedChildren() {
		l.expr(child)
	}
	return 0
}

// given reads n, which runs only if condition is true, or only if it is false.
func (l *linker) given(condition syntax.Node, holds bool, n syntax.Node) facts.ExprID {
	if len(l.tests) == 0 {
		return l.expr(n)
	}
	l.Open(facts.ScopeBlock)
	defer l.Close()
	l.narrow(condition, holds, n.Start())
	return l.expr(n)
}

// selfType returns the type of the receiver if name is the Self of an annotation, and else x.
func (l *linker) selfType(name syntax.Node, x facts.ExprID) facts.ExprID {
	if l.typing && string(name.Bytes()) == "Self" {
		return l.Apply(facts.OpTypeOf, l.Add(facts.Expr{Op: facts.OpSelf}))
	}
	return x
}

// fillers are the methods that put something into a list, set or map.
const fillers eval.WordList = " add append appendleft extend extendleft insert setdefault update "

func (l *linker) call(n syntax.Node) facts.ExprID {
	function, list := n.Field("function"), n.Field("arguments")
	defer func(typing bool) { l.typing = typing }(l.typing)
	l.typing = false
	callee, first := l.SetRole(l.expr(function), facts.RoleCall), list.FirstNamed()
	name := lastName(function)
	switch {
	case list.Kind() != "argument_list":
		return l.Apply(facts.OpCall, callee, l.expr(list))
	case string(function.Bytes()) == "super":
		l.children(list)
		return l.Add(facts.Expr{Op: facts.OpSuper})
	case string(function.Field("object").Bytes()) == "__all__":
		l.exportList(list)
		return 0
	}
	if fillers.Has(string(name)) {
		l.MarkVariables(l.ExprAt(callee).X, facts.Filled)
	}
	var args []facts.ExprID
	for arg := range list.NamedChildren() {
		switch {
		case string(name) == "cast" && arg == first:
			args = append(args, l.annotation(arg))
		case string(name) == "isinstance" && len(args) == 1 && first.Kind() == "identifier":
			args = append(args, l.classes(arg))
			l.tests[n.End()] = instanceTest{l.intern(first), args[1]}
		default:
			args = append(args, l.argument(arg, callee))
		}
	}
	return l.Apply(facts.OpCall, callee, args...)
}

func (l *linker) argument(n syntax.Node, callee facts.ExprID) facts.ExprID {
	if name := n.FirstNamed(); n.Kind() == "dictionary_splat" && name.Kind() == "identifier" {
		l.splatted, l.splatTo = l.expr(name), callee
		return 0
	}
	if n.Kind() != "keyword_argument" {
		return l.expr(n)
	}
	name, value := n.Field("name"), l.expr(n.Field("value"))
	return l.Add(facts.Expr{Op: facts.OpKey, Role: facts.RoleRead, X: callee, Name: l.intern(name), At: int32(name.Start()), Args: l.List(value)})
}

func (l *linker) subscript(n syntax.Node) facts.ExprID {
	base := n.FirstNamed()
	x, indices := l.expr(base), slices.Collect(n.NamedChildren())[1:]
	if n.Kind() == "generic_type" {
		indices = slices.Collect(n.Last().NamedChildren())
	}
	defer func(typing bool) { l.typing = typing }(l.typing)
	name := string(lastName(base))
	switch name {
	case "Union", "Optional", "Callable", "Type", "List", "Dict", "Tuple", "Sequence", "Mapping", "Iterable":
		l.typing = true
	case "Literal":
		l.typing, x = false, l.Builtin("str")
	}
	var args []facts.ExprID
	for _, index := range indices {
		if index.Kind() == "type" {
			index = index.FirstNamed()
		}
		switch position, err := strconv.Atoi(string(index.Bytes()[:min(len(index.Bytes()), 3)])); {
		case index.Kind() == "slice":
			l.expr(index)
			return x
		case index.Kind() == "integer" && err == nil && len(indices) == 1 && name != "Literal":
			return l.Nth(facts.OpItem, x, position)
		case index.Kind() == "list" && l.typing: // the parameters of a Callable
			args = append(args, l.children(index)...)
		default:
			args = append(args, l.expr(index))
		}
		l.typing = l.typing && name != "Annotated"
	}
	if name == "Literal" {
		return x
	}
	return l.indexed(name, x, args)
}

// indexed adds x[args], where x is written with a name. It reads tuple[T, ...] as a list.
func (l *linker) indexed(name string, x facts.ExprID, args []facts.ExprID) facts.ExprID {
	if (name == "tuple" || name == "Tuple") && len(args) == 2 && args[1] == 0 {
		return l.Builtin(facts.ListType, args[0])
	}
	return l.Apply(facts.OpIndex, x, args...)
}

// maxSampled is how many elements of a literal are looked at for its type.
const maxSampled = 6

func (l *linker) collection(n syntax.Node) facts.ExprID {
	var keys, values []facts.ExprID
	for element := range n.NamedChildren() {
		if element.Kind() == "pair" {
			keys, element = append(keys, l.expr(element.Field("key"))), element.Field("value")
		}
		values = append(values, l.expr(element))
	}
	switch kind := n.Kind(); {
	case kind == "dictionary":
		return l.container(facts.MapType, l.sample(keys), l.sample(values))
	case kind == "set":
		return l.container("set", l.sample(values))
	case kind == "list" || len(values) > maxSampled || n.Child("list_splat").OK():
		return l.container(facts.ListType, l.sample(values))
	}
	return l.container(facts.TupleType, values...)
}

// sample returns a value that stands for all of values.
func (l *linker) sample(values []facts.ExprID) facts.ExprID {
	if values = slices.Compact(values); len(values) == 0 || len(values) > maxSampled {
		return 0
	}
	return l.Join(facts.OpEither, values...)
}

// container returns an instance of a built-in type that holds such values.
func (l *linker) container(name string, values ...facts.ExprID) facts.ExprID {
	if !slices.ContainsFunc(values, func(value facts.ExprID) bool { return value != 0 }) {
		return l.Literal(name)
	}
	for i, value := range values {
		values[i] = l.Apply(facts.OpTypeOf, value)
	}
	return l.Apply(facts.OpInstance, l.Builtin(name, values...))
}

// comprehension reads the clauses first, since they bind what the body uses.
func (l *linker) comprehension(n syntax.Node) facts.ExprID {
	around, home := l.Scope, l.home
	defer func() { l.Scope = around }()
	body := n.Field("body")
	for clause := range n.NamedChildren() {
		switch clause.Kind() {
		case "for_in_clause":
			element := l.Nth(facts.OpElement, l.expr(clause.Field("right")), 0)
			l.home = l.Open(facts.ScopeBlock)
			l.assign(clause.Field("left"), element, 0)
			l.home = home
		case "if_clause":
			l.expr(clause)
			l.narrow(clause.FirstNamed(), true, body.Start())
		}
	}
	if body.Kind() == "pair" {
		return l.container(facts.MapType, l.expr(body.Field("key")), l.expr(body.Field("value")))
	}
	return l.container(facts.ListType, l.expr(body))
}

// annotation reads n as a type.
func (l *linker) annotation(n syntax.Node) facts.ExprID {
	defer func(typing bool) { l.typing = typing }(l.typing)
	l.typing = true
	return l.expr(n)
}

func (l *linker) str(n syntax.Node) facts.ExprID {
	if content := n.Child("string_content"); l.typing && content.OK() {
		q := quoted{l, content.Bytes(), content.Start(), 0}
		return q.union(0)
	}
	for child := range n.NamedChildren() {
		if kind := child.Kind(); kind == "interpolation" || kind == "string" {
			l.expr(child)
		}
	}
	return l.Literal("str")
}
