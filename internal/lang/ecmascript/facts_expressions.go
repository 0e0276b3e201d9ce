package ecmascript

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph/eval"
)

// takesContext reports whether what is known of n depends on the type that is expected of it.
func takesContext(n syntax.Node) bool {
	switch n.Kind() {
	case "arrow_function", "function_expression", "object", "array", "ternary_expression", "parenthesized_expression", "binary_expression", "as_expression":
		return true
	}
	return false
}

// wanted applies op to x if n has any use for the result.
func (l *linker) wanted(n syntax.Node, op facts.Op, x facts.ExprID) facts.ExprID {
	if !takesContext(n) {
		return 0
	}
	return l.Apply(op, x)
}

func (l *linker) expr(n syntax.Node, want facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		if isExports(n) {
			return l.ownModule()
		}
		return l.use(facts.OpName, 0, n, facts.ValueSpace)
	case "member_expression":
		return l.memberExpression(n)
	case "call_expression", "new_expression":
		return l.call(n)
	case "string":
		return l.Literal("string")
	case "regex":
		return l.Literal("regex")
	case "number", "true", "false":
		return l.Literal("number")
	case "null", "undefined":
		return l.Literal(facts.NullType)
	case "this":
		return l.Add(facts.Expr{Op: facts.OpSelf})
	case "super":
		return l.Add(facts.Expr{Op: facts.OpSuper})
	case "arrow_function", "function_expression", "generator_function":
		return l.function(n, want, n.Field("name"))
	case "object":
		return l.object(n, facts.ScopeObject, want, false)
	case "array":
		return l.array(n, want)
	case "await_expression":
		value := l.expr(n.FirstNamed(), want)
		if isDynamicImport(n.FirstNamed()) {
			return l.imported
		}
		return l.Apply(facts.OpAwait, value)
	case "parenthesized_expression", "non_null_expression":
		return l.expr(n.FirstNamed(), want)
	case "assignment_expression":
		return l.assignment(n)
	case "subscript_expression":
		return l.subscript(l.expr(n.Field("object"), 0), n.Field("index"), func(index syntax.Node) { l.expr(index, 0) })
	}
	return l.operation(n, want)
}

func (l *linker) operation(n syntax.Node, want facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "binary_expression":
		return l.binary(n, want)
	case "ternary_expression":
		condition := n.Field("condition")
		l.expr(condition, 0)
		return l.Join(facts.OpEither, l.exprIf(condition, true, n.Field("consequence"), want), l.exprIf(condition, false, n.Field("alternative"), want))
	case "as_expression":
		if n.Last().Kind() == "const" {
			return l.expr(n.FirstNamed(), want)
		}
		return l.cast(n.FirstNamed(), n.Last(), want)
	case "satisfies_expression":
		want := l.Apply(facts.OpInstance, l.typeOf(n.Last()))
		value := l.expr(n.FirstNamed(), want)
		l.give(value, want)
		return value
	case "type_assertion":
		return l.cast(n.Last(), n.FirstNamed().FirstNamed(), want)
	case "instantiation_expression":
		return l.generic(l.expr(n.FirstNamed(), 0), n.Field("type_arguments"))
	case "augmented_assignment_expression":
		target := l.SetRole(l.expr(n.Field("left"), 0), facts.RoleWrite)
		value := l.expr(n.Field("right"), target)
		if operator := n.Field("operator").Kind(); n.Field("left").Kind() == "identifier" && (operator == "??=" || operator == "||=" || operator == "&&=") {
			values := l.List(value)
			l.ExprAt(target).Args = values
		}
		l.give(value, target)
		return l.Join(facts.OpEither, target, value)
	case "class":
		return l.classExpression(n)
	case "jsx_opening_element", "jsx_self_closing_element", "jsx_closing_element":
		l.tag(n)
		return 0
	case "private_property_identifier": // "#count in x" can only mean a member of the class around it
		return l.property(l.Add(facts.Expr{Op: facts.OpSelf}), n)
	case "statement_identifier":
		return l.use(facts.OpLabel, 0, n, 0)
	case "statement_block", "lexical_declaration", "function_declaration", "class_declaration": // inside broken code
		l.statement(n)
		return 0
	}
	return l.operands(n)
}

// operands reads an expression whose value the links do not follow.
func (l *linker) operands(n syntax.Node) (last facts.ExprID) {
	kind := n.Kind()
	isText := kind == "template_string" && n.Parent().Kind() != "call_expression"
	for child := range n.NamedChildren() {
		if isText && child.Kind() == "template_substitution" {
			child = child.FirstNamed()
		}
		if last = l.expr(child, 0); !isText && kind != "unary_expression" && kind != "update_expression" && kind != "sequence_expression" {
			l.give(last, 0)
		}
	}
	switch kind {
	case "template_string":
		return l.Literal("string")
	case "sequence_expression":
		return last
	case "unary_expression":
		return l.Literal("number")
	}
	return 0
}

// cast reads "operand as T". A literal that is cast to "any" is still written for what its context expects.
func (l *linker) cast(operand, to syntax.Node, want facts.ExprID) facts.ExprID {
	t := l.typeOf(to)
	if to.Kind() != "predefined_type" {
		want = l.wanted(operand, facts.OpInstance, t)
	}
	value := l.expr(operand, want)
	if t == 0 {
		l.give(value, 0)
	}
	return l.Apply(facts.OpInstance, t, value)
}

// uncast returns what the expression x casts, or else x.
func uncast(links *facts.Links, x facts.ExprID) facts.ExprID {
	for e := &links.Exprs[x]; e.Op == facts.OpInstance && e.Args.Len > 0; e = &links.Exprs[x] {
		x = links.List(e.Args)[0]
	}
	return x
}

func (l *linker) binary(n syntax.Node, want facts.ExprID) facts.ExprID {
	first, second, operator := n.Field("left"), n.Field("right"), n.Field("operator").Kind()
	if operator == "in" && first.Kind() == "string" {
		l.use(facts.OpMember, l.expr(second, 0), first, 0)
		return l.Literal("string")
	}
	switch left := l.expr(first, want); operator {
	case "??":
		return l.Join(facts.OpEither, left, l.expr(second, want))
	case "||":
		return l.Join(facts.OpEither, left, l.exprIf(first, false, second, want))
	case "&&":
		return l.exprIf(first, true, second, want)
	}
	l.expr(second, want)
	return l.Literal("string")
}

// classExpression reads a class whose name, if it has one, only it can use.
func (l *linker) classExpression(n syntax.Node) facts.ExprID {
	name := n.Field("name")
	if !name.OK() {
		return l.class(n)
	}
	l.Open(facts.ScopeBlock)
	defer l.Close()
	value := l.class(n)
	l.declare(name, facts.Binding{Kind: facts.BindType, Value: value})
	return value
}

func (l *linker) memberExpression(n syntax.Node) facts.ExprID {
	if isExports(n) {
		return l.ownModule()
	}
	object, property := l.expr(n.Field("object"), 0), n.Field("property")
	if string(property.Bytes()) == "prototype" {
		return l.Apply(facts.OpNew, object)
	}
	return l.use(facts.OpMember, object, property, facts.ValueSpace)
}

// subscript adds x[index], where a string names a member. It gives any other index to read.
func (l *linker) subscript(x facts.ExprID, index syntax.Node, read func(syntax.Node)) facts.ExprID {
	switch index.Kind() {
	case "string":
		return l.use(facts.OpMember, x, index, 0)
	case "number":
		if position, err := strconv.ParseUint(index.Text(), 10, 8); err == nil {
			return l.Nth(facts.OpItem, x, int(position))
		}
	}
	read(index)
	if receiver := l.ExprAt(uncast(l.Links(), x)); receiver.Op == facts.OpSelf {
		receiver.At = int32(index.Parent().Start())
	}
	element := l.Apply(facts.OpIndex, x)
	if index.Kind() == "identifier" && looksConstant(index.Bytes()) {
		l.ExprAt(element).Name = l.Intern(facts.KeyedMember(index.Text()))
	}
	return element
}

// looksConstant reports whether a name is written as those of symbols are: KEY, kKey or keySymbol.
func looksConstant(name []byte) bool {
	return len(name) > 1 && (name[0] <= 'Z' || name[0] == 'k' && name[1] <= 'Z') || bytes.HasSuffix(name, []byte("Symbol"))
}

func (l *linker) call(n syntax.Node) facts.ExprID {
	op, function, list := facts.OpCall, n.Field("function"), n.Field("arguments")
	if n.Kind() == "new_expression" {
		op, function = facts.OpNew, n.Field("constructor")
	}
	if module, ok := l.importCall(function, list.FirstNamed()); ok {
		return module
	}
	if function.Kind() == "await_expression" { // how the grammar reads "await f<T>()"
		return l.Apply(facts.OpAwait, l.applied(op, n, function.FirstNamed(), list))
	}
	return l.applied(op, n, function, list)
}

// fillers are the methods that put something into an array, Set or Map.
const fillers eval.WordList = " add fill push set splice unshift "

func (l *linker) applied(op facts.Op, n, function, list syntax.Node) facts.ExprID {
	callee := l.SetRole(l.expr(function, 0), facts.RoleCall)
	if function.Kind() == "super" {
		e := l.ExprAt(callee)
		e.Role = facts.RoleCall
		e.Name, e.At = l.named(function)
	}
	if e := l.ExprAt(callee); !l.typed && e.Op == facts.OpMember && fillers.Has(l.Text(e.Name)) {
		l.MarkVariables(e.X, facts.Filled)
	}
	callee = l.generic(callee, n.Field("type_arguments"))
	if list.Kind() != "arguments" {
		if list.Child("template_substitution").OK() { // a tag takes them as its arguments
			l.give(callee, 0)
		}
		return l.Apply(op, callee, l.expr(list, 0))
	}
	if string(function.Bytes()) == "Object.assign" {
		return l.merged(list)
	}
	var args []facts.ExprID
	for arg := range list.NamedChildren() {
		switch other, compared := l.comparedWith(function, callee, args); {
		case compared && arg.Kind() != "string" && arg.Kind() != "number":
			args = append(args, l.expr(arg, other))
			l.match(args[len(args)-1], other, comparison(function))
		case takesContext(arg):
			args = append(args, l.expr(arg, l.Nth(facts.OpParam, callee, len(args))))
		case arg.Kind() == "string":
			if holder := l.holderOfKey(function, callee, args); holder != 0 && !bytes.ContainsAny(arg.Bytes(), ".[") {
				l.use(facts.OpMember, holder, arg, 0)
			}
			args = append(args, l.Literal("string"))
		default:
			args = append(args, l.expr(arg, 0))
		}
	}
	if string(function.Bytes()) == "Object.create" && len(args) > 0 {
		l.ScopeAt(l.Open(facts.ScopeObject)).Exprs = l.List(args[0])
		return l.CloseBody()
	}
	return l.Apply(op, callee, args...)
}

// merged reads the arguments of Object.assign. Its result is like a literal in which they are spread, and all go into the first.
func (l *linker) merged(list syntax.Node) facts.ExprID {
	var parts []facts.ExprID
	for arg := range list.NamedChildren() {
		if len(parts) == 0 {
			parts = append(parts, l.expr(arg, 0))
			continue
		}
		parts = append(parts, l.expr(arg, parts[0]))
		if list.FirstNamed().Kind() != "object" {
			l.match(parts[len(parts)-1], parts[0], facts.Matched)
		}
	}
	if list.FirstNamed().Kind() != "object" {
		return l.Join(facts.OpBoth, parts...)
	}
	slices.Reverse(parts)
	l.ScopeAt(l.Open(facts.ScopeObject)).Exprs = l.List(parts...)
	return l.CloseBody()
}
