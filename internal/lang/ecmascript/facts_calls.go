package ecmascript

import (
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// This file knows the calls of the language and of test libraries that relate one argument to another.

func calledAs(function syntax.Node) []byte {
	if function.Kind() == "member_expression" {
		return function.Last().Bytes()
	}
	return function.Bytes()
}

// comparedWith returns the value that the next argument of a call is compared with, if the call is of that sort.
// It has the type that a literal there is written for.
func (l *linker) comparedWith(function syntax.Node, callee facts.ExprID, earlier []facts.ExprID) (value facts.ExprID, ok bool) {
	switch string(calledAs(function)) {
	case "toEqual", "toStrictEqual", "toMatchObject", "eql", "equal":
		if len(earlier) == 0 {
			return l.expectedOf(callee)
		}
	case "toContainEqual":
		if actual, ok := l.expectedOf(callee); ok && len(earlier) == 0 {
			return l.Nth(facts.OpElement, actual, 0), true
		}
	case "deepEqual", "deepStrictEqual", "notDeepEqual", "notDeepStrictEqual", "partialDeepStrictEqual", "strictSame":
		if len(earlier) == 1 {
			return earlier[0], true
		}
	}
	return 0, false
}

// expectedOf returns the x of the matcher "expect(x).to.be".
func (l *linker) expectedOf(matcher facts.ExprID) (facts.ExprID, bool) {
	e := l.ExprAt(matcher)
	for e.Op == facts.OpMember {
		e = l.ExprAt(e.X)
	}
	if e.Op != facts.OpCall || e.Args.Len == 0 {
		return 0, false
	}
	return l.Apply(facts.OpAwait, l.Operand(e.Args, 0)), true
}

// holderOfKey returns the object whose member a string names as the next argument of a call, or 0.
func (l *linker) holderOfKey(function syntax.Node, callee facts.ExprID, earlier []facts.ExprID) facts.ExprID {
	switch string(calledAs(function)) {
	case "spyOn", "defineProperty", "hasOwn":
		if len(earlier) == 1 {
			return earlier[0]
		}
	case "hasOwnProperty":
		if len(earlier) == 0 {
			return l.ExprAt(callee).X
		}
	case "toHaveProperty":
		if actual, ok := l.expectedOf(callee); ok && len(earlier) == 0 {
			return actual
		}
	}
	return 0
}

// match records that a value is compared with another or copied into it. n is facts.Compared or facts.Matched.
func (l *linker) match(value, with facts.ExprID, n int32) {
	if with == 0 {
		with = l.Add(facts.Expr{})
	}
	l.Add(facts.Expr{Op: facts.OpGive, X: with, N: n, Args: l.List(value)})
}

// comparison says whether a matcher wants all members of its argument.
func comparison(matcher syntax.Node) int32 {
	if name := string(calledAs(matcher)); name == "toMatchObject" || name == "partialDeepStrictEqual" {
		return facts.Matched
	}
	return facts.Compared
}
