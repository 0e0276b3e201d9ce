package kotlin

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/dialect"
)

// The operators whose results the resolver gives.
const (
	delegated = "by"       // the value of a property with this delegate
	indexed   = "index"    // an element
	ownOr     = "own or"   // of a callee and two values: the first if the repository defines the callee, and else the second
	received  = "received" // the receiver of a lambda of this type, or null; without a function type, the second operand
	thisOr    = "this or"  // the first operand, or the second if that is null
)

// children returns the value of the last.
func (l *linker) children(n syntax.Node) (last facts.ExprID) {
	for child := range n.NamedChildren() {
		last = l.visit(child)
	}
	return last
}

// visit reads any node, and returns its value if it is an expression.
func (l *linker) visit(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "package_header", "getter", "setter":
	case "import_header":
		l.importHeader(n)
	case "class_declaration", "object_declaration", "companion_object":
		l.classDeclaration(n)
	case "function_declaration", "secondary_constructor":
		l.function(n)
	case "property_declaration":
		l.property(n)
	case "anonymous_initializer":
		l.initialiser(func() { l.children(n) })
	case "enum_entry":
		enum := l.Body(l.class.scope)
		l.arguments(enum, n.Child("value_arguments"))
		if n.Child("class_body").OK() {
			l.classBody(n, "", enum)
		}
		l.Declare(n.Child("simple_identifier"), facts.Binding{Space: facts.ValueSpace, Flags: l.modifiers(n) | facts.Static, Type: enum})
	case "type_alias":
		b := facts.Binding{Kind: facts.BindType, Space: facts.TypeSpace, Flags: l.modifiers(n)}
		l.Block(func() {
			l.typeParameters(n)
			b.Value = l.typ(n.Last())
		})
		l.Declare(n.Child("type_identifier"), b)
	case "annotation", "file_annotation":
		l.annotation(n)
	case "user_type", "nullable_type", "function_type", "type_identifier":
		l.typ(n)
	default:
		return l.control(n)
	}
	return 0
}

// control reads what has a scope, or branches.
func (l *linker) control(n syntax.Node) (value facts.ExprID) {
	switch n.Kind() {
	case "statements":
		if n.Parent().Parent().Kind() == "do_while_statement" { // its condition sees what it declares
			return l.children(n)
		}
		l.Block(func() { value = l.children(n) })
	case "control_structure_body", "parenthesized_expression", "annotated_lambda":
		return l.children(n)
	case "for_statement":
		element := l.Nth(facts.OpElement, l.visit(nextCode(n.Child("in"))), 0)
		l.Block(func() {
			l.local(n.Child("variable_declaration"), element, 0)
			l.destructure(n.Child("multi_variable_declaration"), 0)
			l.visit(n.Child("control_structure_body"))
		})
	case "catch_block":
		l.Block(func() {
			l.local(n, 0, 0)
			l.visit(n.Child("statements"))
		})
	case "if_expression":
		l.visit(n.FirstNamed())
		var values []facts.ExprID
		for _, body := range dialect.Children(n, "control_structure_body") {
			if body.Start() > n.Child("else").Start() && n.Child("else").OK() {
				values = append(values, l.visit(body))
			} else {
				values = append(values, l.given(n.FirstNamed(), body))
			}
		}
		return l.Join(facts.OpEither, values...)
	case "when_expression":
		l.Block(func() { value = l.when(n) })
	case "conjunction_expression":
		l.visit(n.FirstNamed())
		l.given(n.FirstNamed(), n.Last())
		return l.Literal("boolean")
	case "jump_expression":
		l.label(n.Child("label"))
		l.children(n)
		return l.Literal(facts.NullType)
	default:
		return l.expression(n)
	}
	return value
}

// given reads n, which runs only if condition holds, with the types that this tests for.
func (l *linker) given(condition, n syntax.Node) (value facts.ExprID) {
	var narrow func(test syntax.Node)
	narrow = func(test syntax.Node) {
		switch {
		case test.Kind() == "conjunction_expression" || test.Kind() == "parenthesized_expression":
			for part := range test.NamedChildren() {
				narrow(part)
			}
		case test.Kind() == "check_expression" && test.Child("is").OK():
			l.narrow(test.FirstNamed(), test.Last())
		}
	}
	l.Block(func() {
		narrow(condition)
		value = l.visit(n)
	})
	return value
}

// narrow gives a variable a type that has been read already.
func (l *linker) narrow(variable, typ syntax.Node) {
	if variable.Kind() != "simple_identifier" || typ.Kind() != "user_type" {
		return
	}
	var x facts.ExprID
	for _, part := range dialect.Children(typ, "type_identifier") {
		x = l.Word(x, part.Text(), part.Start(), facts.TypeSpace, facts.RoleNone)
	}
	l.Narrow(variable, x)
}

func (l *linker) when(n syntax.Node) facts.ExprID {
	head := n.Child("when_subject")
	subject := head.Child(")").Prev()
	value := l.visit(subject)
	if variable := head.Child("variable_declaration"); variable.OK() {
		l.local(variable, value, l.After(head))
		subject = variable.FirstNamed()
	}
	var values []facts.ExprID
	for _, entry := range dialect.Children(n, "when_entry") {
		conditions := dialect.Children(entry, "when_condition")
		for _, condition := range conditions {
			l.tested[subject.Text()] = l.tested[subject.Text()] || condition.Child("type_test").OK()
			l.visit(condition)
		}
		l.Block(func() {
			var only syntax.Node
			if len(conditions) == 1 {
				only = conditions[0].FirstNamed()
			}
			if only.Kind() == "type_test" && only.Child("is").OK() {
				l.narrow(subject, only.Last())
			}
			values = append(values, l.given(only, entry.Child("control_structure_body")))
		})
	}
	return l.Join(facts.OpEither, values...)
}

// label reads the name after "@", and returns the receiver that it names. A lambda's label is the name of its callee.
func (l *linker) label(n syntax.Node) facts.ExprID {
	for _, f := range slices.Backward(l.frames) {
		switch {
		case f.label != n.Text() || !n.OK():
			continue
		case f.isClass:
			l.Use(n, facts.TypeSpace)
		case f.callee != 0:
			name := *l.ExprAt(f.callee)
			name.At, name.Role = l.At(n), facts.RoleImport
			l.ExprAt(l.Add(name)).Scope = name.Scope
		}
		return f.this
	}
	return 0
}

func (l *linker) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "simple_identifier", "interpolated_identifier":
		return l.Use(n, valueSpace)
	case "this_expression":
		if label := n.FirstNamed(); label.OK() {
			return l.label(label)
		}
		return l.this()
	case "super_expression":
		if base := n.Child("user_type"); base.OK() {
			return l.Apply(facts.OpInstance, l.typ(base))
		}
		l.children(n)
		return l.Add(facts.Expr{Op: facts.OpSuper})
	case "navigation_expression", "directly_assignable_expression", "indexing_expression":
		return l.suffixed(n)
	case "callable_reference":
		if owner := n.Child("type_identifier"); owner.OK() {
			return l.reference(l.Use(owner, valueSpace), n.Child("simple_identifier"))
		}
		l.Use(n.Child("simple_identifier"), anyMember)
		return l.Literal(facts.FuncType)
	case "call_expression":
		return l.call(n)
	case "infix_expression":
		callee := l.Select(l.orUnknown(l.visit(n.FirstNamed())), nextCode(n.FirstNamed()), callSpace)
		return l.Call(facts.OpCall, callee, l.argument(callee, 0, "", n.Last()))
	case "lambda_literal":
		return l.lambda(n, 0, 0, 0)
	case "anonymous_function":
		return l.functionBody(n)
	case "object_literal":
		return l.Apply(facts.OpInstance, l.classBody(n, "", 0))
	}
	return l.operation(n)
}

// anyMember is the space of the name after "::".
const anyMember = facts.ValueSpace | callSpace

func (l *linker) reference(owner facts.ExprID, name syntax.Node) facts.ExprID {
	if !name.OK() { // "class"
		return l.Apply(facts.OpInstance, l.Builtin("Class", owner))
	}
	l.Select(l.Apply(facts.OpInstance, owner), name, anyMember)
	return l.Literal(facts.FuncType)
}

func (l *linker) orUnknown(x facts.ExprID) facts.ExprID {
	if x == 0 {
		return l.Add(facts.Expr{})
	}
	return x
}

// suffixed reads a value with the members and subscripts that follow it.
func (l *linker) suffixed(n syntax.Node) (x facts.ExprID) {
	for part := range n.NamedChildren() {
		switch name := part.Child("simple_identifier"); {
		case part.Kind() == "indexing_suffix":
			l.children(part)
			x = l.Operator(indexed, x)
		case part.Kind() == "call_suffix":
			x = l.Apply(facts.OpCall, x, l.arguments(x, part.Child("value_arguments"))...)
			l.visit(part.Child("annotated_lambda"))
		case part.Kind() != "navigation_suffix":
			x = l.visit(part)
		case part.Child("::").OK():
			x = l.reference(x, name)
		default:
			x = l.Select(x, name, valueSpace)
		}
	}
	return x
}

// operation reads an operator or a literal, whose type may choose between overloads.
func (l *linker) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "postfix_expression":
		return l.children(n)
	case "spread_expression":
		l.children(n)
		return l.Literal(dialect.ArrayType)
	case "assignment":
		target := l.SetRole(l.visit(n.FirstNamed()), facts.RoleWrite)
		l.expecting(l.Apply(facts.OpTypeOf, target), n.Last())
		return 0
	case "elvis_expression":
		return l.Join(facts.OpEither, dialect.Each(n, l.visit)...)
	case "as_expression":
		l.tested[n.FirstNamed().Text()] = true
		l.visit(n.FirstNamed())
		return l.Apply(facts.OpInstance, l.typ(n.Last()))
	case "check_expression":
		l.tested[n.FirstNamed().Text()] = l.tested[n.FirstNamed().Text()] || !n.Child("in").OK()
	}
	l.children(n)
	if typ := literalType(n.Kind()); typ != "" {
		return l.Literal(typ)
	}
	return 0
}

func literalType(kind string) string {
	switch kind {
	case "string_literal":
		return "String"
	case "character_literal":
		return "char"
	case "boolean_literal", "check_expression", "disjunction_expression", "equality_expression", "comparison_expression":
		return "boolean"
	case "integer_literal":
		return "int"
	case "long_literal":
		return "long"
	}
	return ""
}

// call reads a call. The grammar makes two of one that has both arguments and a lambda after them.
func (l *linker) call(n syntax.Node) facts.ExprID {
	function, suffix := n.FirstNamed(), n.Child("call_suffix")
	trailing := suffix.Child("annotated_lambda")
	if inner := function.Child("call_suffix"); function.Kind() == "call_expression" && !suffix.Child("value_arguments").OK() && !inner.Child("annotated_lambda").OK() {
		function, suffix = function.FirstNamed(), inner
	}
	name := l.callee(function)
	callee := name
	if types := dialect.Each(suffix.Child("type_arguments"), l.typ); len(types) > 0 {
		callee = l.Generic(name, types...)
	}
	args := l.arguments(callee, suffix.Child("value_arguments"))
	if !trailing.OK() {
		return l.Call(facts.OpCall, callee, args...)
	}
	subject := l.ExprAt(name).X
	if l.ExprAt(name).Op == facts.OpName {
		subject = append(args, l.this())[0]
	}
	var result facts.ExprID
	context := l.parameterOf(callee, len(args), facts.LastParameter)
	word := l.Text(l.ExprAt(name).Name)
	if standard := l.scopeFunction(word, subject); standard != 0 {
		context = l.Operator(ownOr, name, context, standard)
	}
	l.children(trailing.Child("annotation"))
	lambda := l.lambda(trailing.Child("lambda_literal"), context, name, l.fallbackReceiver(word))
	value := l.Call(facts.OpCall, callee, append(args, l.Add(facts.Expr{Op: facts.OpKey, Name: l.Intern(facts.LastParameter), Args: l.List(lambda)}))...)
	switch {
	case eval.WordList(" also apply takeIf takeUnless ").Has(word):
		result = subject
	case eval.WordList(" let run use with ").Has(word):
		result = l.Apply(facts.OpCall, lambda)
	default:
		return value
	}
	return l.Operator(ownOr, name, value, result)
}

// callee reads what is called. A bare name keeps in its X the variable of that name, which may be a function too.
func (l *linker) callee(n syntax.Node) facts.ExprID {
	var variable facts.ExprID
	if n.Kind() == "simple_identifier" {
		variable = l.Word(0, n.Text(), n.Start(), facts.ValueSpace, facts.RoleNone)
	}
	id := l.visit(n)
	if e := l.ExprAt(id); e.Space == valueSpace && (n.Kind() == "simple_identifier" || n.Kind() == "navigation_expression") {
		if e.Space = callSpace; variable != 0 {
			e.X = variable
		}
	}
	return id
}

// scopeFunction returns a value of the type of the lambda that the standard function called name takes, or 0.
func (l *linker) scopeFunction(name string, subject facts.ExprID) facts.ExprID {
	switch typ := l.Add(facts.Expr{Op: facts.OpTypeOf, X: subject}); {
	case eval.WordList(" apply run with ").Has(name) && (subject != 0 || name != "run"):
		return l.Apply(facts.OpInstance, l.functionType(typ, 0))
	case eval.WordList(" also let takeIf takeUnless use ").Has(name):
		return l.Apply(facts.OpInstance, l.functionType(0, typ, 0))
	}
	return 0
}

// fallbackReceiver returns the receiver of a standard function's lambda: what it builds, or null if it has none.
func (l *linker) fallbackReceiver(name string) facts.ExprID {
	switch {
	case library.Callbacks.Has(name) || plainCallbacks.Has(name) || strings.HasPrefix(name, "assert"):
		return l.Literal(facts.NullType)
	case name == "buildList" || name == "buildSet":
		return l.Literal(facts.ListType)
	case name == "buildMap":
		return l.Literal(facts.MapType)
	case name == "buildString":
		return l.Literal("StringBuilder")
	}
	return 0
}

func (l *linker) parameterOf(callee facts.ExprID, position int, keyword string) facts.ExprID {
	parameter := l.Nth(facts.OpParam, callee, position)
	l.ExprAt(parameter).Name = l.Intern(keyword)
	return parameter
}

func (l *linker) arguments(callee facts.ExprID, list syntax.Node) (args []facts.ExprID) {
	for argument := range list.NamedChildren() {
		l.visit(argument.Child("annotation"))
		name := argument.Child("=").Prev()
		value := l.argument(callee, len(args), name.Text(), argument.Last())
		if name.OK() {
			value = l.Keyword(callee, name, value)
		}
		args = append(args, value)
	}
	return args
}

func (l *linker) argument(callee facts.ExprID, position int, keyword string, n syntax.Node) facts.ExprID {
	switch {
	case n.Kind() == "lambda_literal":
		return l.lambda(n, l.parameterOf(callee, position, keyword), callee, 0)
	case l.tested[n.Text()]: // a smart cast may have made it more special than it is known to be
		return l.Join(facts.OpEither, l.visit(n), 0)
	}
	return l.visit(n)
}

// expecting reads n where the context declares its type, from which a lambda takes its parameters and its receiver.
func (l *linker) expecting(typ facts.ExprID, n syntax.Node) facts.ExprID {
	if n.Kind() != "lambda_literal" {
		return l.visit(n)
	}
	if typ == 0 {
		return l.lambda(n, 0, 0, l.Literal(facts.NullType))
	}
	return l.lambda(n, l.Apply(facts.OpInstance, typ), 0, 0)
}

// lambda reads one that has the type of context, and is passed to callee.
func (l *linker) lambda(n syntax.Node, context, callee, fallback facts.ExprID) facts.ExprID {
	receiver := l.Operator(received, context, fallback)
	f := frame{label: l.Text(l.ExprAt(callee).Name), callee: callee, this: l.Operator(thisOr, receiver, l.this())}
	if own := n.Prev(); own.Kind() == "label" {
		f.label, f.callee = strings.TrimSuffix(own.Text(), "@"), 0
	}
	scope, parameters := l.Open(facts.ScopeFunction), n.Child("lambda_parameters")
	b := facts.Binding{Kind: facts.BindParameter, Space: facts.ValueSpace, Flags: facts.Implicit}
	for p := range parameters.NamedChildren() {
		if p.Kind() == "variable_declaration" {
			l.Declare(p.Child("simple_identifier"), facts.Binding{Kind: b.Kind, Space: b.Space, Type: l.annotated(p)})
		} else {
			l.Bind(b)
			l.destructure(p.Child("variable_declaration").Parent(), 0)
		}
	}
	if b.Name = l.Intern("it"); !parameters.OK() {
		l.Bind(b)
	}
	var value facts.ExprID
	l.receiving(receiver, f, func() { value = l.children(n.Child("statements")) })
	if dialect.HasWord(n, "return@") {
		value = l.Join(facts.OpEither, value, 0)
	}
	l.ScopeAt(scope).Subject, l.ScopeAt(scope).Exprs = context, l.List(value)
	return l.CloseBody()
}
