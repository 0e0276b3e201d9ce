package ruby

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

var (
	caseRules = rules.Cases{
		Find: findCases, Assertion: assertion, Skips: skips, Catches: catches, Repeats: repeats,
		Wildcards: []string{"anything", "any_args", "kind_of", "instance_of", "hash_including", "a_string_including"},
	}
	testRules = rules.Tests{
		IsCase:   func(rules.Symbol) bool { return false }, // most are calls, so files are run whole
		RunsFile: func(f rules.File) bool { return HoldsTests(f.Path()) && !f.IsTestData() },
		PreparesFolder: func(f rules.File) bool {
			return slices.Contains([]string{"spec_helper", "rails_helper", "test_helper"}, f.Stem())
		},
	}
)

// HoldsTests reports whether a file has a name by which RSpec or the usual tasks for minitest find it.
func HoldsTests(file string) bool {
	stem, isCode := strings.CutSuffix(path.Base(file), ".rb")
	if strings.HasSuffix(stem, "_spec") {
		return isCode && extract.InFolder(file, "spec", "test")
	}
	named := strings.HasSuffix(stem, "_test") || strings.HasPrefix(stem, "test_") && stem != "test_helper" || strings.HasPrefix(stem, "spec_") && stem != "spec_helper"
	return isCode && named && extract.InFolder(file, "test", "tests")
}

// A caseFinder collects the tests of one file.
type caseFinder struct {
	*code.File
	found   rules.TestFile
	focus   []rules.Mark
	focused []bool // for each case, whether it or a group around it has the focus
}

// A surrounding is what a test inherits from the code around it.
type surrounding struct {
	rules.Case
	focused bool
}

func findCases(f *code.File) rules.TestFile {
	c := caseFinder{File: f, found: rules.TestFile{Support: []*code.Node{f.Root}}}
	if isTestFile(f.Path) {
		c.visit(f.Root, surrounding{Case: rules.Case{Stray: !HoldsTests(f.Path)}})
	}
	for i, focused := range c.focused {
		if test := &c.found.Cases[i]; !focused && len(c.focus) > 0 {
			test.Marks = slices.Concat(test.Marks, c.focus)
		}
	}
	return c.found
}

// method returns the name that a call, or a word that may be one, ends in.
func method(n *code.Node) string {
	if n.IsRule("identifier") && n.Field != "method" {
		return n.Token
	}
	return n.Get("method").Text()
}

func (c *caseFinder) visit(n *code.Node, outer surrounding) {
	switch name := n.Get(code.Title).Text(); {
	case n.IsRule("class"):
		c.suite(outer.enter(n, name), n)
		return
	case n.IsRule("method"):
		if strings.HasPrefix(name, "test_") && outer.Suite != nil {
			test := outer.enter(n, name)
			test.ID = outer.ID + "#" + name
			c.add(test, n.Get(code.Body))
		}
		return
	case n.Is(code.Call) && c.declaration(n, outer):
		return
	case n.Is(code.If):
		condition := n.Get(code.Condition)
		undo := text.Edit{Span: condition.Span, New: strconv.FormatBool(!strings.HasPrefix(n.Rule, "unless"))}
		outer.Marks = slices.Concat(outer.Marks, []rules.Mark{{Text: n.Rule + condition.Text(), Undo: undo}})
	case repeats(n) != nil:
		outer.Tables = slices.Concat(outer.Tables, []*code.Node{repeats(n)})
	}
	for _, child := range n.Children {
		if child.IsRule("identifier") && (child.Token == "private" || child.Token == "protected") && n.Parent.IsRule("class") {
			outer.Stray = true
		}
		c.visit(child, outer)
	}
}

// enter returns what the suite or the test that n declares inherits, with its own name.
func (s surrounding) enter(n *code.Node, title string) surrounding {
	s.Title, s.Name, s.ID, s.Span = title, title, strings.TrimSpace(s.ID+" "+title), n.Span
	if s.Suite != nil {
		s.Name = s.Suite.Name + "." + title
	}
	s.Marks = slices.Clip(s.Marks)
	return s
}

func (c *caseFinder) add(test surrounding, body *code.Node) {
	if body != nil {
		test.Code = []*code.Node{body}
	}
	// The rule Skips is not asked about a bare word.
	body.Walk(func(n *code.Node) bool {
		if n.IsToken() && skips(n) {
			test.Marks = append(test.Marks, rules.Mark{Text: n.Token})
		}
		return true
	})
	c.found.Cases, c.focused = append(c.found.Cases, test.Case), append(c.focused, test.focused)
}

// suite visits what holder, a class or a block, holds.
func (c *caseFinder) suite(inner surrounding, holder *code.Node) {
	body, closer := holder.Get(code.Body), code.At(holder.Children, -1)
	indent, _ := extract.Indent(c.Src, closer.Span.Start)
	inner.Suite = &rules.Suite{Name: inner.Name, Parent: inner.Suite, Span: inner.Span, Body: body, End: closer.Span.Start - len(indent)}
	c.found.Suites = append(c.found.Suites, inner.Suite)
	for _, member := range body.Items() {
		if name := cmp.Or(method(member), member.Get(code.Title).Text()); name != "before" && name != "setup" {
			continue
		}
		if skip := member.Find(skips); skip != nil {
			inner.Marks = append(inner.Marks, rules.Mark{Text: skip.Text(), Undo: text.Edit{Span: skip.Span, New: "nil"}})
		}
	}
	if body != nil {
		c.visit(body, inner)
	}
}

var (
	groupWords = []string{"describe", "context", "feature", "shared_examples", "shared_examples_for"}
	caseWords  = []string{"it", "specify", "example", "scenario", "test", "its", "skip", "pending", "it_behaves_like", "include_examples"}
)

// declaration adds the group or the test that call declares, and reports whether it does.
func (c *caseFinder) declaration(call *code.Node, outer surrounding) bool {
	word, block, args := method(call), call.Get("block"), call.Args()
	plain := word
	if word != "feature" && word != "" && (word[0] == 'x' || word[0] == 'f') {
		plain = word[1:]
	}
	isGroup := slices.Contains(groupWords, plain) && block != nil
	if receiver := call.Get("receiver"); receiver != nil && receiver.Text() != "RSpec" || !isGroup && (!slices.Contains(caseWords, plain) || outer.Suite == nil) {
		return false
	}
	title := "example"
	if len(args) > 0 && !args[0].Is(code.Pair) {
		title = args[0].Unquoted()
	}
	test := outer.enter(call, title)
	if respelled := (text.Edit{Span: call.Get("method").Span, New: plain}); word != plain && word[0] == 'f' {
		c.takeFocus(&test, respelled)
	} else if word != plain || word == "skip" || word == "pending" {
		test.Marks = append(test.Marks, rules.Mark{Text: word, Undo: respelled})
	}
	c.metadata(&test, args)
	switch {
	case isGroup:
		c.suite(test, block)
	case block == nil && !strings.Contains(word, "_"):
		test.Marks = append(test.Marks, rules.Mark{Text: "pending"})
		fallthrough
	default:
		c.add(test, block.Get(code.Body))
	}
	return true
}

// metadata applies the arguments after a title. Settings may exclude tests by any of them.
func (c *caseFinder) metadata(test *surrounding, args []*code.Node) {
	for i := 1; i < len(args); i++ {
		undo := text.Edit{Span: text.Span{Start: args[i-1].Span.End, End: args[i].Span.End}}
		if args[i].Mentions(":focus", "focus") {
			c.takeFocus(test, undo)
		} else if args[i].Is(code.Pair) || args[i].IsRule("simple_symbol") {
			test.Marks = append(test.Marks, rules.Mark{Text: args[i].Text(), Undo: undo})
		}
	}
}

// maxFocused bounds the marks that every other test of a file carries.
const maxFocused = 32

func (c *caseFinder) takeFocus(test *surrounding, undo text.Edit) {
	if test.focused = true; len(c.focus) < maxFocused {
		c.focus = append(c.focus, rules.Mark{Text: "focus", Undo: undo})
	}
}

func repeats(n *code.Node) *code.Node {
	if n.Is(code.Call) && strings.HasPrefix(method(n), "each") && n.Get("block") != nil {
		return n.Get("receiver")
	}
	return nil
}

func skips(n *code.Node) bool {
	return n.Get("receiver") == nil && (method(n) == "skip" || method(n) == "pending")
}

// catches finds a rescue of Exception, since that of StandardError lets a failed assertion through.
func catches(n *code.Node) (body, handler *code.Node) {
	for i, clause := range n.Children {
		if clause.IsRule("rescue") && clause.Get("exceptions").Mentions("Exception", "Assertion", "ExpectationNotMetError") {
			return code.Join(n.Children[:i]), clause
		}
	}
	return nil, nil
}

func assertion(n *code.Node) code.Assertion {
	if !n.Is(code.Call) {
		return code.Assertion{}
	}
	name, args, receiver := method(n), n.Args(), n.Get("receiver")
	subject := cmp.Or(code.At(receiver.Args(), 0), receiver.Get("block"), receiver)
	switch verb, rest, _ := strings.Cut(name, "_"); {
	case (name == "to" || name == "not_to" || name == "to_not") && len(args) > 0 && strings.Contains(method(receiver), "expect"):
		matcher := cmp.Or(method(args[0]), "match") // an operator, as in "be > 1"
		if name != "to" {
			matcher = "not_" + matcher
		}
		return code.Matcher(matcher, subject, code.Join(args[0].Args()))
	case verb == "must" && receiver != nil:
		return code.Matcher(rest, subject, code.At(args, 0))
	case verb == "wont" && receiver != nil:
		return code.Matcher("not_"+rest, subject, code.At(args, 0))
	case name == "assert":
		return code.Matcher("true", code.At(args, 0), nil)
	case name == "refute" || name == "assert_not":
		return code.Matcher("false", code.At(args, 0), nil)
	case name == "flunk":
		return code.Assertion{Relation: code.Fails}
	case name == "assert_raises":
		return code.Assertion{Relation: code.Raises, Actual: n.Get("block"), Expected: code.At(args, 0)}
	case verb == "assert":
		return dialect.ExpectedFirst(rest, args)
	case verb == "refute":
		return dialect.ExpectedFirst("not_"+rest, args)
	}
	return code.Assertion{}
}
