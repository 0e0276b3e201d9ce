package python

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// A linker walks a file in the order in which it runs, because the graph tells
// which assignments reach a use by the order of their expressions.
type linker struct {
	*facts.Builder
	frame
	typing bool                 // inside an annotation, where strings are code
	tests  map[int]instanceTest // the calls of isinstance, by where they end
}

// A frame is the module, class or function whose body is being read.
type frame struct {
	home     facts.ScopeID  // where assignments bind; blocks only record what runs conditionally
	class    facts.ScopeID  // the class of the method, if this is one
	receiver facts.NameID   // its self
	outer    []facts.NameID // declared global or nonlocal
	returns  []facts.ExprID
	yields   []facts.ExprID
	splatted facts.ExprID // the latest name that a call has after "**"
	splatTo  facts.ExprID // and what it calls
}

// Links implements facts.Linker.
func (f *file) Links(outline *facts.Outline) *facts.Links {
	l := &linker{Builder: facts.NewBuilder(f.Src), frame: frame{home: facts.FileScope}, tests: map[int]instanceTest{}}
	l.statements(f.Tree.Root())
	return l.Finish(outline)
}

func (l *linker) intern(n syntax.Node) facts.NameID { return l.InternBytes(n.Bytes()) }

func (l *linker) statements(n syntax.Node) {
	for stmt := range n.NamedChildren() {
		l.statement(stmt)
	}
}

func (l *linker) statement(n syntax.Node) {
	switch n.Kind() {
	case "block", "ERROR", "finally_clause":
		l.statements(n)
	case "decorated_definition":
		l.definition(n.Field("definition"), l.decorators(n))
	case "function_definition", "class_definition":
		l.definition(n, decorators{})
	case "import_statement":
		l.importModules(n)
	case "import_from_statement":
		l.importNames(n)
	case "future_import_statement":
	case "return_statement":
		if value := n.FirstNamed(); value.OK() {
			l.returns = append(l.returns, l.expr(value))
		}
	case "global_statement", "nonlocal_statement":
		for name := range n.NamedChildren() {
			l.outer = append(l.outer, l.intern(name))
			l.SetRole(l.expr(name), facts.RoleImport)
		}
	case "type_alias_statement":
		l.typeAlias(n)
	case "assert_statement":
		l.children(n)
		l.narrow(n.FirstNamed(), true, n.End())
	default:
		l.compound(n)
	}
}

// compound reads a statement that may hold others.
func (l *linker) compound(n syntax.Node) {
	switch n.Kind() {
	case "if_statement":
		l.ifStatement(n)
	case "for_statement":
		element := l.Nth(facts.OpElement, l.expr(n.Field("right")), 0)
		l.ScopeAt(l.Open(facts.ScopeBlock)).Flags = facts.Repeated
		l.assign(n.Field("left"), element, 0)
		l.statement(n.Field("body"))
		l.Close()
		l.statement(n.Field("alternative"))
	case "while_statement", "else_clause", "match_statement":
		l.conditionally(n)
	case "try_statement":
		for part := range n.NamedChildren() {
			l.conditionally(part)
		}
	case "case_clause":
		l.caseClause(n)
	case "with_statement":
		l.withStatement(n)
	default:
		l.expr(n)
	}
}

// conditionally reads the children of n as code that may not run.
func (l *linker) conditionally(n syntax.Node) {
	if block := l.Open(facts.ScopeBlock); n.Kind() == "while_statement" {
		l.ScopeAt(block).Flags = facts.Repeated
	}
	for child := range n.NamedChildren() {
		if child.Kind() == "as_pattern" { // except Error as name
			l.assign(child.Field("alias"), l.Apply(facts.OpInstance, l.classes(child.FirstNamed())), 0)
		} else {
			l.statement(child)
		}
	}
	l.Close()
}

func (l *linker) ifStatement(n syntax.Node) {
	condition, body := n.Field("condition"), n.Field("consequence")
	l.guarded(condition, body)
	for clause := range n.NamedChildren() {
		switch clause.Kind() {
		case "elif_clause":
			l.guarded(clause.Field("condition"), clause.Field("consequence"))
		case "else_clause":
			l.Open(facts.ScopeBlock)
			l.narrow(condition, false, clause.Start())
			l.statements(clause)
			l.Close()
		}
	}
	switch body.Last().Kind() {
	case "return_statement", "raise_statement", "continue_statement", "break_statement":
		l.narrow(condition, false, n.End())
	}
}

func (l *linker) guarded(condition, body syntax.Node) {
	l.expr(condition)
	l.Open(facts.ScopeBlock)
	l.narrow(condition, true, body.Start())
	l.statement(body)
	l.Close()
}

func (l *linker) withStatement(n syntax.Node) {
	enter, async := "__enter__", n.First().Kind() == "async"
	if async {
		enter = "__aenter__"
	}
	for item := range n.Child("with_clause").NamedChildren() {
		manager := item.Field("value")
		if manager.Kind() == "parenthesized_expression" {
			manager = manager.FirstNamed()
		}
		if manager.Kind() != "as_pattern" {
			l.expr(manager)
			continue
		}
		value := l.Apply(facts.OpCall, l.Add(facts.Expr{Op: facts.OpMember, X: l.expr(manager.FirstNamed()), Name: l.Intern(enter)}))
		if async {
			value = l.Apply(facts.OpAwait, value)
		}
		l.assign(manager.Field("alias"), value, 0)
	}
	l.statement(n.Field("body"))
}

func (l *linker) caseClause(n syntax.Node) {
	l.Open(facts.ScopeBlock)
	for child := range n.NamedChildren() {
		if child.Kind() == "case_pattern" {
			l.pattern(child, 0)
		} else {
			l.statement(child)
		}
	}
	l.Close()
}

// pattern reads a pattern of a match statement, which is an argument of class
// if that is not 0. It returns a value that the pattern matches.
func (l *linker) pattern(n syntax.Node, class facts.ExprID) (matched facts.ExprID) {
	first := n.FirstNamed()
	switch kind := n.Kind(); {
	case kind == "identifier":
		l.assign(n, 0, 0)
	case kind == "dotted_name" && !first.Next().OK():
		l.assign(first, 0, 0)
	case kind == "dotted_name":
		l.dotted(n)
	case kind == "as_pattern":
		l.assign(n.Last(), l.pattern(first, 0), 0)
	case kind == "class_pattern" || kind == "keyword_pattern":
		if kind == "class_pattern" {
			class = l.dotted(first)
			matched = l.Apply(facts.OpInstance, class)
		} else {
			l.Member(l.Apply(facts.OpInstance, class), l.intern(first), first.Start())
		}
		for child := range n.NamedChildren() {
			if child != first {
				l.pattern(child, class)
			}
		}
	default:
		for child := range n.NamedChildren() {
			matched = l.pattern(child, class)
		}
		if kind != "case_pattern" {
			return 0
		}
	}
	return matched
}

func (l *linker) dotted(n syntax.Node) (x facts.ExprID) {
	for part := range n.NamedChildren() {
		if x == 0 {
			x = l.Name(l.intern(part), part.Start())
		} else {
			x = l.Member(x, l.intern(part), part.Start())
		}
	}
	return x
}

// assign binds the targets in n to value, whose declared type may be 0.
func (l *linker) assign(n syntax.Node, value, declared facts.ExprID) {
	switch n.Kind() {
	case "identifier":
		if name := l.intern(n); slices.Contains(l.outer, name) {
			l.MarkVariables(l.Add(facts.Expr{Op: facts.OpName, Role: facts.RoleWrite, Name: name, At: int32(n.Start()), Args: l.List(value)}), facts.Reassigned)
		} else {
			l.Bind(facts.Binding{Name: name, At: int32(n.Start()), Scope: l.home, Type: declared, Value: l.here(value)})
		}
	case "attribute":
		member := l.SetRole(l.expr(n), facts.RoleWrite)
		if object, name := n.Field("object"), n.Field("attribute"); l.class != 0 && object.Kind() == "identifier" && l.intern(object) == l.receiver {
			l.Bind(facts.Binding{
				Flags: facts.ExportOnly | facts.Implicit, Name: l.intern(name), At: int32(name.Start()), Scope: l.class, Type: declared, Value: value,
			})
		} else {
			l.Apply(facts.OpAssign, member, value)
		}
	case "subscript":
		l.MarkVariables(l.ExprAt(l.expr(n)).X, facts.Filled)
	case "as_pattern_target", "parenthesized_expression":
		l.assign(n.FirstNamed(), value, declared)
	case "list_splat_pattern", "list_splat":
		l.assign(n.FirstNamed(), l.Literal(facts.ListType), 0)
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		i, op := 0, facts.OpItem
		for target := range n.NamedChildren() {
			l.assign(target, l.Nth(op, value, i), 0)
			if kind := target.Kind(); kind == "list_splat_pattern" || kind == "list_splat" { // what follows has no fixed position
				i, op = 0, facts.OpElement
			} else if op == facts.OpItem {
				i++
			}
		}
	default:
		l.expr(n)
	}
}

// here returns value as a new expression, which marks the time and block of an assignment.
func (l *linker) here(value facts.ExprID) facts.ExprID {
	return l.Add(facts.Expr{Op: facts.OpEither, Args: l.List(value)})
}

// An instanceTest is a call isinstance(name, class).
type instanceTest struct {
	name  facts.NameID
	class facts.ExprID
}

// narrow records what is known of variables from an offset on, given that condition is true or false.
func (l *linker) narrow(condition syntax.Node, holds bool, from int) {
	switch condition.Kind() {
	case "call":
		if test, ok := l.tests[condition.End()]; ok && holds {
			l.Bind(facts.Binding{Kind: facts.BindNarrow, Name: test.name, From: int32(from), Type: test.class})
		}
	case "comparison_operator":
		l.narrowExactly(condition, holds, from)
	case "not_operator":
		l.narrow(condition.FirstNamed(), !holds, from)
	case "parenthesized_expression":
		l.narrow(condition.FirstNamed(), holds, from)
	case "boolean_operator":
		if holds == (condition.Field("operator").Kind() == "and") {
			l.narrow(condition.Field("left"), holds, from)
			l.narrow(condition.Field("right"), holds, from)
		}
	}
}

// narrowExactly knows "type(x) is Class", and its denial.
func (l *linker) narrowExactly(comparison syntax.Node, holds bool, from int) {
	call, class := comparison.First(), comparison.Last()
	if call.Kind() != "call" || class.Kind() != "identifier" || call.Next().Next() != class || string(call.First().Bytes()) != "type" {
		return
	}
	operator, x := call.Next().Kind(), call.Last().FirstNamed()
	if x.Kind() == "identifier" && (holds && (operator == "is" || operator == "==") || !holds && (operator == "is not" || operator == "!=")) {
		t := l.Add(facts.Expr{Op: facts.OpName, Name: l.intern(class), At: int32(class.Start())})
		l.Bind(facts.Binding{Kind: facts.BindNarrow, Name: l.intern(x), From: int32(from), Type: t})
	}
}

// classes reads a class or a tuple of classes as one type.
func (l *linker) classes(n syntax.Node) facts.ExprID {
	if n.Kind() != "tuple" {
		return l.expr(n)
	}
	return l.Join(facts.OpEither, l.children(n)...)
}
