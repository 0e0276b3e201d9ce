package dialect

import (
	"slices"

	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// TestClasses describes tests that are methods of classes.
type TestClasses struct {
	// Rules names the nodes that declare a class. They have the fields Title and Body.
	Rules []string
	// Class adds to what its tests inherit from a class: Marks, and whether they are Stray.
	Class func(f *code.File, class *code.Node, inherited *rules.Case)
	// Method reports whether a method is a test, and adds its Marks and what gives it parameters.
	Method func(f *code.File, method *code.Node, test *rules.Case) bool
	// SetsUp reports whether a member runs before each test, and Skips whether a node in it skips them.
	SetsUp, Skips rules.Check[*code.Node]
}

// Find is a [rules.Cases.Find].
func (t TestClasses) Find(f *code.File) rules.TestFile {
	found := rules.TestFile{Support: []*code.Node{f.Root}}
	t.visit(f, f.Root, rules.Case{}, &found)
	return found
}

func (t TestClasses) visit(f *code.File, n *code.Node, outer rules.Case, found *rules.TestFile) {
	switch body := n.Get(code.Body); {
	case n.Is(code.Function):
		if test := enter(outer, n); outer.Suite != nil && body != nil && t.Method(f, n, &test) {
			test.Code = append(test.Code, body)
			found.Cases = append(found.Cases, test)
		}
		return
	case n.IsRule(t.Rules...) && body != nil:
		outer = t.suite(f, n, outer)
		found.Suites, n = append(found.Suites, outer.Suite), body
	}
	for _, child := range n.Children {
		t.visit(f, child, outer, found)
	}
}

// suite returns what the tests of a class inherit.
func (t TestClasses) suite(f *code.File, class *code.Node, outer rules.Case) rules.Case {
	inner, body := enter(outer, class), class.Get(code.Body)
	indent, _ := extract.Indent(f.Src, body.Span.End-1)
	inner.Suite = &rules.Suite{Name: inner.Name, Parent: outer.Suite, Span: inner.Span, Body: body, End: body.Span.End - 1 - len(indent)}
	t.Class(f, class, &inner)
	for _, member := range body.Items() {
		if !t.SetsUp(member) {
			continue
		}
		if skip := member.Find(t.Skips); skip != nil {
			inner.Marks = append(inner.Marks, rules.MarkOf(skip))
		}
	}
	inner.Marks = slices.Clip(inner.Marks)
	return inner
}

// enter returns what a class or a method inherits from outer, with its own name.
func enter(outer rules.Case, n *code.Node) rules.Case {
	name := n.Get(code.Title).Unquoted()
	test := rules.Case{Name: name, Title: name, Span: n.Span, Suite: outer.Suite, Stray: outer.Stray, Marks: outer.Marks}
	if outer.Suite != nil {
		test.Name = outer.Suite.Name + "." + name
	}
	test.ID = test.Name
	return test
}

// AddProvider gives a test the rows of the member of its class that has this name.
func AddProvider(test *rules.Case, name string) {
	title := test.Suite.Body.Find(func(n *code.Node) bool {
		return n.Field == code.Title && n.Unquoted() == name && n.Above(code.Block) == test.Suite.Body && n.Above(code.Decorator) == nil
	})
	if title != nil {
		AddRows(test, title.Parent)
	}
}

// AddRows gives a test the rows that some code yields, or else the items of its first list or call.
func AddRows(test *rules.Case, provider *code.Node) {
	yielded := 0
	provider.Walk(func(n *code.Node) bool {
		if n.Token == "yield" {
			yielded++
		}
		return true
	})
	switch list := provider.Find(func(n *code.Node) bool { return n.Is(code.List) }); {
	case yielded > 0:
		test.Rows += yielded
	case list != nil:
		test.Rows += len(list.Items())
	default:
		test.Rows += len(provider.Get(code.Body).Find(func(n *code.Node) bool { return n.Is(code.Call) }).Args())
	}
	test.Code = append(test.Code, provider)
}

// CatchesAny returns a [rules.Cases.Catches] for statements that have a Body and clauses, which name what they catch before their Block.
// A clause counts if it names nothing, or one of types.
func CatchesAny(statement, clause string, types ...string) func(*code.Node) (body, handler *code.Node) {
	return func(n *code.Node) (body, handler *code.Node) {
		if !n.IsRule(statement) {
			return nil, nil
		}
		for _, c := range n.Items() {
			head := slices.DeleteFunc(c.Items(), func(part *code.Node) bool { return part.Is(code.Block) })
			if c.IsRule(clause) && (len(head) == 0 || code.Join(head).Mentions(types...)) {
				return n.Get(code.Body), c
			}
		}
		return nil, nil
	}
}

// ExpectedFirst returns the assertion of a function that takes what is expected, if it compares, before what is found.
func ExpectedFirst(name string, args []*code.Node) code.Assertion {
	pair := code.Matcher(name, code.At(args, 1), code.At(args, 0))
	if len(args) < 2 || pair.Relation == code.Holds || pair.Relation == code.HoldsNot {
		return code.Matcher(name, code.At(args, 0), nil) // a second argument is a message
	}
	return pair
}
