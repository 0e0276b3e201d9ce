package ecmascript

import (
	"bytes"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph/eval"
)

// This file records what tests of type tell of a variable.

func (l *linker) ifStatement(n syntax.Node) {
	condition, consequence := n.Field("condition"), n.Field("consequence")
	l.expr(condition, 0)
	passed := l.typeTests(nil, condition, true)
	l.Open(facts.ScopeBlock)
	l.narrow(passed, condition.End())
	l.body(consequence)
	l.Close()
	failed := l.typeTests(nil, condition, false)
	if alternative := n.Field("alternative"); alternative.OK() {
		l.given(failed, condition.End(), func() { l.statements(alternative) })
	} else if len(failed) > 0 && n.Parent().Kind() == "statement_block" && leavesBlock(consequence) {
		l.narrow(failed, n.End())
	}
}

func leavesBlock(n syntax.Node) bool {
	switch n.Kind() {
	case "statement_block":
		return leavesBlock(n.Last().Prev())
	case "return_statement", "throw_statement", "continue_statement", "break_statement":
		return true
	}
	return false
}

// exprIf reads an expression that is evaluated only if a condition has that outcome.
func (l *linker) exprIf(condition syntax.Node, outcome bool, n syntax.Node, want facts.ExprID) (value facts.ExprID) {
	l.given(l.typeTests(nil, condition, outcome), condition.End(), func() { value = l.expr(n, want) })
	return value
}

// given calls read for code in which some tests hold.
func (l *linker) given(tests []syntax.Node, from int, read func()) {
	if len(tests) > 0 {
		l.Open(facts.ScopeBlock)
		defer l.Close()
		l.narrow(tests, from)
	}
	read()
}

// maxTypeTests bounds those of one condition, which each of its "&&" looks at again.
const maxTypeTests = 4

// typeTests appends the tests that hold if a condition has that outcome: "x instanceof Class", and calls that may be of a type guard.
func (l *linker) typeTests(tests []syntax.Node, n syntax.Node, outcome bool) []syntax.Node {
	for range maxTypeTests {
		switch n.Kind() {
		case "parenthesized_expression":
			return l.typeTests(tests, n.FirstNamed(), outcome)
		case "unary_expression":
			if n.First().Kind() == "!" {
				return l.typeTests(tests, n.Last(), !outcome)
			}
		case "call_expression":
			if outcome && l.typed && n.Field("arguments").FirstNamed().Kind() == "identifier" && isPath(n.Field("function")) {
				return append(tests, n)
			}
		case "binary_expression":
			switch operator := n.Field("operator").Kind(); {
			case operator == "&&" && outcome, operator == "||" && !outcome:
				tests, n = l.typeTests(tests, n.Field("right"), outcome), n.Field("left")
				continue
			case operator == "instanceof" && outcome && n.Field("left").Kind() == "identifier" && isPath(n.Field("right")):
				return append(tests, n)
			}
		}
		break
	}
	return tests
}

// isPath reports whether n is a name, or a member of one.
func isPath(n syntax.Node) bool {
	return n.Kind() == "identifier" || n.Kind() == "member_expression" && n.Field("object").Kind() == "identifier"
}

// narrow records in the current scope that some tests hold from an offset on.
func (l *linker) narrow(tests []syntax.Node, from int) {
	for _, test := range tests {
		b := facts.Binding{Kind: facts.BindNarrow, From: int32(from)}
		if test.Kind() == "call_expression" {
			b.Value, b.Type = l.again(test.Field("arguments").FirstNamed()), l.again(test.Field("function"))
			b.Name = l.ExprAt(b.Value).Name
		} else {
			b.Name, _ = l.named(test.Field("left"))
			b.Type = l.again(test.Field("right"))
		}
		l.Bind(b)
	}
}

// again adds the name or path n without recording an occurrence.
func (l *linker) again(n syntax.Node) facts.ExprID {
	e := facts.Expr{Op: facts.OpName}
	if n.Kind() == "member_expression" {
		e.Op, e.X, n = facts.OpMember, l.again(n.Field("object")), n.Field("property")
	}
	e.Name, e.At = l.named(n)
	return l.Add(e)
}

// predicate reads the result type "x is T". Only a test of the first parameter narrows.
func (l *linker) predicate(n syntax.Node) facts.ExprID {
	subject := n.Field("name")
	l.typeOf(subject)
	t := l.typeOf(n.Field("type"))
	function := n.Parent()
	if function.Kind() == "type_predicate_annotation" {
		function = function.Parent()
	}
	if subject.Kind() != "identifier" || !bytes.Equal(subject.Bytes(), function.Field("parameters").FirstNamed().Field("pattern").Bytes()) {
		return l.Builtin("string")
	}
	return l.Builtin(eval.GuardType, t)
}
