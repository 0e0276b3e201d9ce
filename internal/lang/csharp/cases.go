package csharp

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var caseRules = rules.Cases{
	Find:      dialect.TestClasses{Rules: []string{"class_declaration", "record_declaration"}, Class: testClass, Method: testMethod, SetsUp: setsUp, Skips: skips}.Find,
	Assertion: assertion, Skips: skips, Wildcards: []string{"IsAny", "Any", "Anything"},
	Catches: dialect.CatchesAny("try_statement", "catch_clause", "Exception", "XunitException", "AssertionException", "AssertFailedException"),
}

// isTestFile knows that a project of tests is named Shop.Tests, Shop.UnitTests or the like.
func isTestFile(file string) bool {
	return dialect.IsTestFile(file) || strings.Contains(file, "Tests/") || strings.Contains(file, ".Test/") || strings.Contains(file, ".Specs/")
}

// attributeName returns the name of an attribute without its namespace and suffix.
func attributeName(written string) string {
	return strings.TrimSuffix(written[strings.LastIndexByte(written, '.')+1:], attributeSuffix)
}

// makesCase knows the attributes of xUnit, NUnit and MSTest, and those that projects derive from them.
func makesCase(attribute string) bool {
	return slices.ContainsFunc([]string{"Fact", "Theory", "TestMethod"}, func(end string) bool { return strings.HasSuffix(attribute, end) }) ||
		attribute == "Test" || attribute == "TestCase" || attribute == "TestCaseSource"
}

func hasCaseAttribute(n syntax.Node) bool {
	return slices.ContainsFunc(dialect.Children(n, "attribute_list"), func(list syntax.Node) bool {
		return slices.ContainsFunc(dialect.Children(list, "attribute"), func(a syntax.Node) bool { return makesCase(attributeName(a.Field("name").Text())) })
	})
}

func attributesOf(n *code.Node) (attributes []*code.Node) {
	for _, list := range n.Items() {
		if list.IsRule("attribute_list") {
			attributes = append(attributes, list.Items()...)
		}
	}
	return attributes
}

func nameOf(attribute *code.Node) string { return attributeName(attribute.Get(code.Title).Text()) }

func hasModifier(n *code.Node, word string) bool {
	return slices.ContainsFunc(n.Children, func(c *code.Node) bool { return c.IsRule("modifier") && c.Text() == word })
}

// addMarks adds the attributes and the #if that may keep a class or a method from running.
func addMarks(n *code.Node, test *rules.Case) {
	for _, a := range attributesOf(n) {
		switch name := nameOf(a); {
		case slices.Contains([]string{"Ignore", "Explicit", "Platform", "OSCondition", "ExpectedException"}, name):
			mark := rules.MarkOf(a)
			if len(a.Parent.Items()) == 1 {
				mark.Undo.Span = a.Parent.Span
			} else {
				mark.Undo.New = "System.Obsolete" // which holds its place in the list
			}
			test.Marks = append(test.Marks, mark)
		case slices.ContainsFunc(a.Args(), func(arg *code.Node) bool {
			return arg.Is(code.Assign, code.Pair) && arg.Item(0).Mentions("Skip", "Ignore", "IgnoreReason", "IgnoreMessage", "Explicit")
		}):
			test.Marks = append(test.Marks, rules.Mark{Text: a.Text(), Undo: text.Edit{Span: a.Child(code.Arguments).Span}})
		}
	}
	for around := n.Parent; around != nil && !around.Is(code.Block); around = around.Parent {
		if condition := around.Get(code.Condition); condition != nil && !condition.Is(code.True) {
			test.Marks = append(test.Marks, rules.Mark{Text: "#if " + condition.Text(), Undo: text.Edit{Span: condition.Span, New: "true"}})
		}
	}
}

func testClass(f *code.File, class *code.Node, inherited *rules.Case) {
	inherited.Stray = hasModifier(class, "abstract") || !isTestFile(f.Path)
	addMarks(class, inherited)
}

func testMethod(_ *code.File, method *code.Node, test *rules.Case) (isCase bool) {
	for _, a := range attributesOf(method) {
		name := nameOf(a)
		isCase = isCase || makesCase(name)
		switch source := code.At(a.Args(), 0); name {
		case "InlineData", "TestCase", "DataRow":
			test.Code, test.Rows = append(test.Code, a), test.Rows+1
		case "MemberData", "TestCaseSource", "DynamicData":
			if source.Callee() == "nameof" {
				source = code.At(source.Args(), 0)
			}
			dialect.AddProvider(test, source.Unquoted())
		}
	}
	addMarks(method, test)
	return isCase
}

func setsUp(member *code.Node) bool {
	return member.IsRule("constructor_declaration") || slices.ContainsFunc(attributesOf(member), func(a *code.Node) bool {
		return strings.HasSuffix(nameOf(a), "SetUp") || strings.HasSuffix(nameOf(a), "Initialize")
	})
}

func skips(n *code.Node) bool {
	if !n.Is(code.Call) {
		return false
	}
	chain := n.Chain()
	return len(chain) == 2 && (chain[0] == "Assume" || chain[0] == "Skip" ||
		chain[0] == "Assert" && (strings.HasPrefix(chain[1], "Skip") || slices.Contains([]string{"Ignore", "Inconclusive", "Pass"}, chain[1])))
}

func assertion(n *code.Node) code.Assertion {
	if !n.IsRule("invocation_expression") {
		return code.Assertion{}
	}
	chain, name, args := n.Chain(), strings.TrimPrefix(n.Callee(), "Are"), n.Args()
	subject := n.Get("function").Get("expression")
	switch {
	case len(chain) < 2 || name == "Should" || name == "Multiple":
	case strings.HasPrefix(name, "Should"):
		return code.Matcher(strings.TrimPrefix(name, "Should"), subject, code.At(args, 0))
	case subject.Callee() == "Should":
		return code.Matcher(name, subject.Get("function").Get("expression"), code.At(args, 0))
	case !strings.HasSuffix(chain[len(chain)-2], "Assert"):
	case name == "That" && len(args) > 1 && !args[1].Is(code.String):
		return code.Matcher(strings.Join(args[1].Chain(), ""), args[0], code.At(args[1].Args(), 0))
	case name == "That":
		return code.Matcher("True", code.At(args, 0), nil)
	case strings.HasPrefix(name, "Throws"):
		return code.Matcher(name, code.At(args, -1), n.Get("function").Get(code.Title).Child(code.Type))
	default:
		return dialect.ExpectedFirst(name, args)
	}
	return code.Assertion{}
}
