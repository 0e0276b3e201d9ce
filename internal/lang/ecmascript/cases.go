package ecmascript

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

var caseRules = rules.Cases{
	Find: findCases, Assertion: assertion, Skips: skips, Catches: catches, Repeats: repeats,
	Wildcards: []string{"any", "anything", "objectContaining", "arrayContaining", "stringContaining", "stringMatching"},
}

// A caseFinder collects the tests of one file.
type caseFinder struct {
	*code.File
	found   rules.TestFile
	only    []rules.Mark
	focused []bool // for each case, whether it or a suite around it has "only"
}

// A surrounding is what a test inherits from the code around it.
type surrounding struct {
	rules.Case
	focused bool
}

func findCases(f *code.File) rules.TestFile {
	c := caseFinder{File: f}
	c.visit(f.Root, surrounding{Case: rules.Case{ID: f.Path, Stray: !JavaScript.IsTest(f.Path)}})
	for i, focused := range c.focused {
		if test := &c.found.Cases[i]; !focused {
			test.Marks = slices.Concat(test.Marks, c.only)
		}
	}
	c.found.Support = []*code.Node{f.Root}
	return c.found
}

func (c *caseFinder) visit(n *code.Node, outer surrounding) {
	if n.Is(code.Call) && c.declaration(n, outer) {
		return
	}
	switch {
	case n.Is(code.If):
		if condition := n.Get(code.Condition); condition != nil {
			outer.Marks = slices.Concat(outer.Marks, []rules.Mark{{Text: "if" + condition.Text(), Undo: text.Edit{Span: condition.Span, New: "(true)"}}})
		}
	case n.Is(code.Loop):
		outer.Tables = slices.Concat(outer.Tables, []*code.Node{n.Get("right")})
	case repeats(n) != nil:
		outer.Tables = slices.Concat(outer.Tables, []*code.Node{repeats(n)})
	case n.Is(code.Block):
		for _, stmt := range n.Items() {
			if call := stmt.Child(code.Call); strings.HasPrefix(call.Callee(), "before") && call.Find(skips) != nil {
				outer.Marks = slices.Concat(outer.Marks, []rules.Mark{rules.MarkOf(call.Find(skips))})
			}
		}
	}
	for _, child := range n.Children {
		if n.Is(code.Block) && child.Is(code.Leave) && child.Item(0) == nil {
			outer.Marks = slices.Concat(outer.Marks, []rules.Mark{rules.MarkOf(child)})
		}
		c.visit(child, outer)
	}
}

// declaration adds the suite or the test that call declares, and reports whether it does.
func (c *caseFinder) declaration(call *code.Node, test surrounding) bool {
	chain, args := call.Chain(), call.Args()
	if len(chain) == 0 || len(args) == 0 {
		return false
	}
	word := strings.TrimLeft(chain[0], "xf")
	suite := slices.Contains([]string{"describe", "suite", "context"}, word) || word == "test" && slices.Contains(chain, "describe")
	// Projects name a suite that runs on some systems only, as in "describeUnix = unix ? describe : describe.skip".
	if !suite && len(chain) == 1 && strings.HasPrefix(word, "describe") && args[0].Is(code.String) && code.At(args, -1).Is(code.Function) {
		suite = true
		test.Marks = slices.Concat(test.Marks, []rules.Mark{{Text: word, Undo: text.Edit{Span: call.Item(0).Span, New: "describe"}}})
	}
	if !suite && word != "it" && word != "test" && word != "specify" || slices.ContainsFunc(chain[1:], isNoModifier) {
		return false
	}
	title := args[0].Unquoted()
	test.Written = args[0]
	if test.Title, test.ID, test.Name = title, test.ID+" > "+title, title; test.Suite != nil {
		test.Name = test.Suite.Name + "." + title
	}
	if test.Span = call.Span; call.Parent.IsRule("expression_statement") {
		test.Span = call.Parent.Span
	}
	test.Marks, test.Tables, test.Code = slices.Clip(test.Marks), slices.Clip(test.Tables), slices.Clip(test.Code)
	c.modify(&test, call.Item(0))
	var body *code.Node
	for _, arg := range args[1:] {
		if arg.Is(code.List) {
			c.options(&test, arg)
		} else if body == nil {
			body = arg
		}
	}
	if suite {
		c.suite(test, body.Get(code.Body))
		return true
	}
	if body == nil {
		test.Marks = append(test.Marks, rules.Mark{Text: "pending"})
	} else if test.Code = append(test.Code, body); body.Is(code.Function) {
		test.Code[len(test.Code)-1] = body.Get(code.Body)
	}
	if !test.Stray || body.Is(code.Function) && args[0].Has(code.String) {
		c.found.Cases, c.focused = append(c.found.Cases, test.Case), append(c.focused, test.focused)
	}
	return true
}

func (c *caseFinder) suite(inner surrounding, body *code.Node) {
	if body == nil {
		return
	}
	end := body.Span.End - 1
	if indent, first := extract.Indent(c.Src, end); first {
		end -= len(indent)
	}
	inner.Suite = &rules.Suite{Name: inner.Name, Parent: inner.Suite, Span: inner.Span, Written: inner.Written, Body: body, End: end}
	c.found.Suites = append(c.found.Suites, inner.Suite)
	c.visit(body, inner)
}

func isSkipWord(word string) bool {
	return slices.Contains([]string{"skip", "todo", "skipIf", "runIf", "fails", "failing", "fail", "fixme"}, word)
}

func isNoModifier(word string) bool {
	return !isSkipWord(word) && !slices.Contains([]string{"only", "each", "for", "concurrent", "sequential", "serial", "parallel", "shuffle", "describe"}, word)
}

// modify applies a callee such as "it.skip.each(rows)".
func (c *caseFinder) modify(test *surrounding, callee *code.Node) {
	for callee != nil {
		member := callee
		if callee.Is(code.Call) {
			member = callee.Item(0)
		}
		object := member.Get("object")
		if object == nil {
			break
		}
		span := text.Span{Start: object.Span.End, End: callee.Span.End}
		mark := rules.Mark{Text: strings.TrimPrefix(callee.Text(), object.Text()), Undo: text.Edit{Span: span}}
		switch word := member.Get("property").Text(); {
		case word == "only":
			c.focus(test, mark)
		case isSkipWord(word):
			test.Marks = append(test.Marks, mark)
		case callee.Is(code.Call):
			table := callee.Item(-1)
			if test.Code = append(test.Code, table); table.Is(code.Arguments) {
				test.Tables = append(test.Tables, table.Item(0))
			} else {
				test.Rows += strings.Count(table.Text(), "\n")
			}
		}
		callee = object
	}
	if callee.Is(code.Name) {
		mark := rules.Mark{Text: callee.Token, Undo: text.Edit{Span: callee.Span, New: callee.Token[1:]}}
		switch callee.Token[0] {
		case 'x':
			test.Marks = append(test.Marks, mark)
		case 'f':
			c.focus(test, mark)
		}
	}
}

// options applies an argument such as "{skip: true}".
func (c *caseFinder) options(test *surrounding, object *code.Node) {
	for _, option := range object.Items() {
		mark := rules.Mark{Text: option.Text(), Undo: text.Edit{Span: option.Span, New: "skip: false"}}
		switch key := strings.Join(option.Item(0).Chain(), ""); {
		case option.Item(1).Is(code.False):
		case key == "only":
			c.focus(test, mark)
		case isSkipWord(key) || isSkipWord(option.Token):
			test.Marks = append(test.Marks, mark)
		}
	}
}

// maxFocused bounds the marks that every other test of a file carries.
const maxFocused = 32

func (c *caseFinder) focus(test *surrounding, mark rules.Mark) {
	if test.focused = true; len(c.only) < maxFocused {
		c.only = append(c.only, rules.Mark{Text: "only", Undo: mark.Undo})
	}
}
