package cfamily

import (
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var caseRules = rules.Cases{
	Find: findCases, Assertion: assertion, Skips: skips, Wildcards: []string{"_", "Anything"},
	Catches: dialect.CatchesAny("try_statement", "catch_clause", "..."),
}

// The heads of a case of GoogleTest, and of one of Catch2 or doctest with its tags.
var (
	namedCase  = rules.Pattern(`^(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)`)
	titledCase = rules.Pattern(`^(?:\w*TEST\w*|SCENARIO)\s*\([^"]*"([^"]*)"(?s:(.*))\)`)
	hidingTag  = rules.Pattern(`\[[.!][^\]]*\]|\b(?:skip|may_fail|should_fail)\b`)
)

func findCases(f *code.File) rules.TestFile {
	found := rules.TestFile{Support: []*code.Node{f.Root}}
	f.Root.Walk(func(n *code.Node) bool {
		if body := n.Get(code.Body); n.Is(code.Function) && body != nil {
			if test, ok := caseOf(string(f.Src[n.Span.Start:body.Span.Start])); ok {
				test.ID, test.Span, test.Code = test.Name, n.Span, []*code.Node{body}
				enclose(&test, n)
				found.Cases = append(found.Cases, test)
			}
		}
		return !n.Is(code.Function)
	})
	return found
}

// caseOf reads the head of a definition.
func caseOf(head string) (test rules.Case, ok bool) {
	if match := namedCase().FindStringSubmatch(head); match != nil {
		return rules.Case{Name: match[1] + "." + match[2], Title: match[2], Stray: strings.Contains(head, "DISABLED_")}, true
	}
	match := titledCase().FindStringSubmatch(head)
	if match == nil {
		return test, false
	}
	test.Name, test.Title = match[1], match[1]
	for _, tag := range hidingTag().FindAllString(match[2], -1) {
		test.Marks = append(test.Marks, rules.Mark{Text: tag})
	}
	return test, true
}

// enclose adds the namespaces around a definition to its name, and a mark for each #if.
func enclose(test *rules.Case, n *code.Node) {
	for around := n.Parent; around != nil; around = around.Parent {
		if name := around.Get(code.Title); name != nil && around.IsRule("namespace_definition") {
			test.Name = strings.ReplaceAll(name.Text(), "::", ".") + "." + test.Name
		}
		if around.IsRule("preproc_if", "preproc_ifdef") && around.Item(0).Token != "1" {
			head := text.Span{Start: around.Span.Start, End: around.Item(0).Span.End}
			test.Marks = append(test.Marks, rules.Mark{Text: around.Children[0].Token + around.Item(0).Text(), Undo: text.Edit{Span: head, New: "#if 1"}})
		}
	}
}

func skips(n *code.Node) bool { return n.Callee() == "GTEST_SKIP" || n.Callee() == "SKIP" }

func assertion(n *code.Node) code.Assertion {
	if !n.Is(code.Call) {
		return code.Assertion{}
	}
	name, first, second := n.Item(0).Token, code.At(n.Args(), 0), code.At(n.Args(), 1)
	verb, relation, _ := strings.Cut(name, "_")
	switch {
	case name == "FAIL" || name == "ADD_FAILURE" || name == "FAIL_CHECK":
		return code.Assertion{Relation: code.Fails}
	case !is(verb, "EXPECT", "ASSERT", "REQUIRE", "CHECK", "assert"):
		return code.Assertion{}
	case relation == "":
		relation = "true"
	case is(relation, "LT", "LE", "GT", "GE", "NEAR"):
		relation = "close"
	case is(relation, "NO_THROW", "NOTHROW", "STRNE"):
		relation = "not"
	}
	return code.Matcher(relation, first, second)
}
