package php

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var caseRules = rules.Cases{
	Find:      dialect.TestClasses{Rules: []string{"class_declaration", "trait_declaration"}, Class: testClass, Method: testMethod, SetsUp: setsUp, Skips: skips}.Find,
	Assertion: assertion, Skips: skips, Wildcards: []string{"anything", "any"},
	Catches: dialect.CatchesAny("try_statement", "catch_clause", "Throwable", "Exception", "AssertionFailedError", "ExpectationFailedException"),
}

var testTag = rules.Pattern(`@(test|dataProvider|requires|group|doesNotPerformAssertions)\b[ \t]*([^\s*]*)`)

func hasTestTag(comment string) bool {
	return strings.HasPrefix(comment, "/**") && slices.ContainsFunc(testTag().FindAllStringSubmatch(comment, -1), func(tag []string) bool { return tag[1] == "test" })
}

// A setting is a tag or an attribute by which PHPUnit is told about a class or a method.
type setting struct {
	name, value string // the name is in small letters
	mark        rules.Mark
}

// settingsOf returns those of a declaration, and makes its doc comment part of the test.
func settingsOf(f *code.File, n *code.Node, test *rules.Case) (found []setting) {
	after, _ := slices.BinarySearchFunc(f.Comments, n.Span.Start, func(c *code.Node, at int) int { return c.Span.Start - at })
	if doc := code.At(f.Comments[:after], -1); doc != nil && strings.TrimSpace(string(f.Src[doc.Span.End:n.Span.Start])) == "" {
		test.Span.Start = doc.Span.Start
		for _, tag := range testTag().FindAllStringSubmatch(doc.Token, -1) {
			found = append(found, setting{strings.ToLower(tag[1]), tag[2], rules.Mark{Text: tag[0], Undo: text.Edit{Span: doc.Span}}})
		}
	}
	n.Get("attributes").Walk(func(a *code.Node) bool {
		if chain := a.Chain(); a.Is(code.Decorator) && len(chain) > 0 {
			mark := rules.Mark{Text: a.Text(), Undo: text.Edit{Span: a.Parent.Span}}
			found = append(found, setting{strings.ToLower(chain[len(chain)-1]), code.At(a.Args(), 0).Unquoted(), mark})
		}
		return !a.Is(code.Decorator)
	})
	for _, s := range found {
		if strings.HasPrefix(s.name, "requires") || s.name == "group" || s.name == "doesnotperformassertions" {
			test.Marks = append(test.Marks, s.mark)
		}
	}
	return found
}

func testClass(f *code.File, class *code.Node, inherited *rules.Case) {
	inherited.Stray = !strings.HasSuffix(f.Path, "Test.php") || slices.ContainsFunc(class.Children, func(n *code.Node) bool { return n.IsRule("abstract_modifier", "trait") })
	settingsOf(f, class, inherited)
}

func testMethod(f *code.File, method *code.Node, test *rules.Case) bool {
	isCase := strings.HasPrefix(test.Title, "test")
	for _, s := range settingsOf(f, method, test) {
		switch s.name {
		case "test":
			isCase = true
		case "dataprovider":
			dialect.AddProvider(test, s.value)
		case "testwith":
			test.Rows++
		}
	}
	test.ID = test.Suite.Name + "::" + test.Title
	hidden := slices.ContainsFunc(method.Children, func(n *code.Node) bool { return n.IsRule("visibility_modifier") && n.Text() != "public" })
	return isCase && !hidden && dialect.IsTestFile(f.Path)
}

func setsUp(member *code.Node) bool { return strings.HasPrefix(member.Get(code.Title).Text(), "setUp") }

func skips(n *code.Node) bool {
	return slices.Contains([]string{"markTestSkipped", "markTestIncomplete", "expectNotToPerformAssertions"}, n.Callee())
}

func assertion(n *code.Node) code.Assertion {
	switch name := n.Callee(); {
	case strings.HasPrefix(name, "expectException") || strings.HasPrefix(name, "expectOutput"):
		return code.Assertion{Relation: code.Equals, Expected: code.At(n.Args(), 0)}
	case name == "fail" || strings.HasPrefix(name, "assert") && name != "assert":
		return dialect.ExpectedFirst(name, n.Args())
	}
	return code.Assertion{}
}
