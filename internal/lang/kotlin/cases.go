package kotlin

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var caseRules = rules.Cases{
	Find:      dialect.TestClasses{Rules: []string{"class_declaration", "object_declaration"}, Class: testClass, Method: testMethod, SetsUp: setsUp, Skips: skips}.Find,
	Assertion: assertion, Skips: skips, Wildcards: []string{"any", "anything"},
	Catches: dialect.CatchesAny("try_expression", "catch_block", "Throwable", "Error", "AssertionError", "Exception"),
}

var caseAnnotations = []string{"Test", "ParameterizedTest", "RepeatedTest", "TestFactory"}

var testSourceSet = rules.Pattern(`(?:^|/)src/\w+Test/`)

// isTestFile knows the source sets of a project for several platforms.
func isTestFile(file string) bool {
	return dialect.IsTestFile(file) || strings.Contains(file, "Test/") && testSourceSet().MatchString(file)
}

func modifiersOf(n *code.Node) *code.Node {
	if first := n.Item(0); first.IsRule("modifiers") {
		return first
	}
	return nil
}

func annotationName(n *code.Node) string {
	if chain := n.Chain(); n.Is(code.Decorator) && len(chain) > 0 {
		return chain[len(chain)-1]
	}
	return ""
}

func isAnnotated(n *code.Node, names ...string) bool {
	return slices.ContainsFunc(modifiersOf(n).Items(), func(a *code.Node) bool { return slices.Contains(names, annotationName(a)) })
}

func addMarks(n *code.Node, test *rules.Case) {
	for _, a := range modifiersOf(n).Items() {
		switch name := annotationName(a); {
		case name == "Ignore" || strings.HasPrefix(name, "Disabled") || strings.HasPrefix(name, "Enabled"):
			test.Marks = append(test.Marks, rules.MarkOf(a))
		case name == "Test" && a.Mentions("enabled", "expected"):
			test.Marks = append(test.Marks, rules.Mark{Text: a.Text(), Undo: text.Edit{Span: a.Span, New: "@Test"}})
		}
	}
}

func testClass(f *code.File, class *code.Node, inherited *rules.Case) {
	inherited.Stray = modifiersOf(class).Mentions("abstract", "private") || !isTestFile(f.Path)
	addMarks(class, inherited)
}

func testMethod(_ *code.File, method *code.Node, test *rules.Case) bool {
	for _, a := range modifiersOf(method).Items() {
		switch name, args := annotationName(a), a.Item(0).Args(); {
		case name == "MethodSource":
			test.Suite.Body.Walk(func(n *code.Node) bool { // it lies in the companion object
				if n.Is(code.Function) && n.Get(code.Title).Unquoted() == code.At(args, 0).Unquoted() {
					dialect.AddRows(test, n)
				}
				return !n.Is(code.Function)
			})
		case strings.HasSuffix(name, "Source"):
			if list := a.Find(func(n *code.Node) bool { return n.Is(code.List) }); list != nil {
				args = list.Items()
			}
			test.Code, test.Rows = append(test.Code, a), test.Rows+len(args)
		}
	}
	addMarks(method, test)
	return isAnnotated(method, caseAnnotations...) && !modifiersOf(method).Mentions("private")
}

func setsUp(member *code.Node) bool {
	return isAnnotated(member, "Before", "BeforeEach", "BeforeAll", "BeforeTest")
}

// callee returns the name that a call ends in, whatever lambda follows it.
func callee(n *code.Node) string {
	if !n.Is(code.Call) {
		return ""
	}
	name := n.Item(0)
	if name.IsRule("navigation_expression") {
		name = name.Item(-1).Item(0)
	}
	if !name.Is(code.Name) {
		return ""
	}
	return name.Token
}

func skips(n *code.Node) bool {
	return strings.HasPrefix(callee(n), "assum") || callee(n) == "abort" && n.Mentions("Assumptions") ||
		n.Is(code.Throw) && n.Mentions("TestAbortedException", "AssumptionViolatedException")
}

func assertion(n *code.Node) code.Assertion {
	if n.IsRule("infix_expression") && strings.HasPrefix(n.Item(1).Text(), "should") {
		return code.Matcher(strings.TrimPrefix(n.Item(1).Text(), "should"), n.Item(0), n.Item(2))
	}
	name, args := callee(n), n.Args()
	if name == "" {
		return code.Assertion{}
	}
	start := n
	for start.Item(0).IsRule("navigation_expression") && start.Item(0).Item(0).Is(code.Call) {
		start = start.Item(0).Item(0)
	}
	switch {
	case start != n && strings.HasPrefix(callee(start), "assertThat"):
		return code.Matcher(name, code.At(start.Args(), 0), code.Join(args))
	case slices.Contains([]string{"assertFails", "assertFailsWith", "assertThrows", "shouldThrow"}, name):
		return code.Assertion{Relation: code.Raises, Actual: n.Item(-1), Expected: n.Child(code.Type)}
	case strings.HasPrefix(name, "should") && n.Item(0).IsRule("navigation_expression"):
		return code.Matcher(strings.TrimPrefix(name, "should"), n.Item(0).Item(0), code.At(args, 0))
	case name == "assert":
		return code.Matcher("true", code.At(args, 0), nil)
	case name == "fail" || strings.HasPrefix(name, "assert") && name != "assertThat" && name != "assertAll":
		if len(args) == 0 { // the condition is a lambda
			args = []*code.Node{n.Item(-1)}
		}
		return dialect.ExpectedFirst(name, args)
	}
	return code.Assertion{}
}
