package testedit

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Restore returns now, the present content of the file at path, with the tests of these
// qualified names as they were in old. Their new marks go, and the helpers, tables and
// imports that they need come back. If now is nil, it is old without its other tests.
func Restore(path string, old, now []byte, names []string) []byte {
	r := restorer{old: read(path, old), now: read(path, now), wanted: map[string]bool{}, done: map[text.Span]bool{}}
	for _, name := range names {
		r.wanted[name] = true
	}
	switch {
	case r.old.Source == nil:
		return now
	case r.now.Source == nil:
		return withImports(r.old.Source, r.old.Source, r.withoutOthers(text.Span{End: len(r.old.Code.Src)}))
	}
	r.suites = map[string]*rules.Suite{}
	for _, s := range slices.Backward(r.now.found.Suites) {
		r.suites[suiteKey(s)] = s
	}
	r.restoreCases()
	return withImports(r.old.Source, r.now.Source, apply(r.now.Code.Src, r.edits))
}

// A restorer collects the edits that put old tests back.
type restorer struct {
	old, now *testFile
	wanted   map[string]bool
	suites   map[string]*rules.Suite // of now
	done     map[text.Span]bool      // the parts of old that are back
	edits    []text.Edit
}

// suiteKey tells a suite of tests from the code that a doctest of the same name documents.
func suiteKey(s *rules.Suite) string {
	if s.Span.Empty() {
		return "doc " + s.Name
	}
	return "suite " + s.Name
}

func (r *restorer) restoreCases() {
	present := map[string][]*Case{}
	for _, c := range r.now.shaped() {
		present[c.Name] = append(present[c.Name], c)
	}
	for _, c := range r.old.shaped() {
		if !r.wanted[c.Name] {
			continue
		}
		if twins := present[c.Name]; len(twins) > 0 {
			present[c.Name] = twins[1:]
			r.edits = append(r.edits, text.Edit{Span: twins[0].Span, New: string(c.Span.Of(r.old.Code.Src))})
			r.unmark(c, twins[0])
		} else {
			r.insert(c.Span, c.found.Suite)
		}
		for _, n := range slices.Concat(c.found.Code, c.found.Tables) {
			r.restoreSupport(n)
		}
	}
}

func (r *restorer) unmark(old, now *Case) {
	had := old.marks()
	for _, m := range now.found.Marks {
		if !includes(had, []string{m.Text}) && !m.Undo.Empty() && !now.Span.Covers(m.Undo.Span) {
			r.edits = append(r.edits, m.Undo)
		}
	}
}

// insert adds a span of old to the end of its suite. A suite that is gone comes back with it.
func (r *restorer) insert(span text.Span, suite *rules.Suite) {
	for suite != nil && r.suites[suiteKey(suite)] == nil {
		if suite.Span.Empty() {
			return // what it documented is gone
		}
		span, suite = suite.Span, suite.Parent
	}
	if r.done[span] {
		return
	}
	r.done[span] = true
	src, at := r.now.Code.Src, len(r.now.Code.Src)
	if suite != nil {
		at = r.suites[suiteKey(suite)].End
	}
	indent, _ := extract.Indent(r.old.Code.Src, span.Start)
	lines := string(indent) + string(r.withoutOthers(span)) + "\n"
	if at > 0 && src[at-1] != '\n' {
		lines = "\n" + lines
	}
	r.edits = append(r.edits, text.Edit{Span: text.Span{Start: at, End: at}, New: lines})
}

// withoutOthers returns a span of old without the tests and suites that are not wanted.
func (r *restorer) withoutOthers(span text.Span) []byte {
	kept := map[*rules.Suite]bool{}
	var cuts []text.Edit
	cut := func(other text.Span) {
		if span.Covers(other) && other != span && !other.Empty() {
			cuts = append(cuts, text.Edit{Span: text.Span{Start: other.Start - span.Start, End: other.End - span.Start}})
		}
	}
	for _, c := range r.old.shaped() {
		for s := c.found.Suite; s != nil; s = s.Parent {
			kept[s] = kept[s] || r.wanted[c.Name]
		}
		if !r.wanted[c.Name] && !c.Doc {
			cut(c.Span)
		}
	}
	for s, wanted := range kept {
		if !wanted {
			cut(s.Span)
		}
	}
	return apply(span.Of(r.old.Code.Src), cuts)
}

// restoreSupport brings back the helpers and tables that n names, if they are gone or check less.
func (r *restorer) restoreSupport(n *code.Node) {
	for name := range n.Tokens() {
		def := code.At(r.old.definitions(name), -1)
		if call := name.Above(code.Call); def == nil && call.Callee() == name.Token {
			def = r.old.helperOf(call)
		}
		if def == nil || r.done[def.Span] {
			continue
		}
		suite, shared := r.suiteOf(def.Above(code.Block))
		if !shared {
			continue
		}
		stmt, block := statementOf(def), r.now.Code.Root
		if suite != nil {
			if block = nil; r.suites[suiteKey(suite)] != nil {
				block = r.suites[suiteKey(suite)].Body
			}
		}
		switch twin := r.twinOf(def, block); {
		case twin == nil && !r.isImported(nameOf(def)):
			r.insertSupport(stmt.Span, suite)
		case twin != nil && r.shrank(def, twin):
			r.edits = append(r.edits, text.Edit{Span: twin.Span, New: string(def.Span.Of(r.old.Code.Src))})
		}
		r.done[def.Span] = true
		r.restoreSupport(def)
	}
}

// insertSupport puts a file's own helpers and tables above its tests, which may read them while they are declared.
func (r *restorer) insertSupport(span text.Span, suite *rules.Suite) {
	if suite != nil {
		r.insert(span, suite)
	} else if !r.done[span] {
		r.done[span] = true
		r.edits = append(r.edits, extract.InsertParagraph(r.now.Code.Src, r.now.Parsed.ImportsEnd(), string(span.Of(r.old.Code.Src))+"\n"))
	}
}

// suiteOf returns the suite of old that has this body. shared is false for a block inside a test or a helper.
func (r *restorer) suiteOf(block *code.Node) (suite *rules.Suite, shared bool) {
	if i := slices.IndexFunc(r.old.found.Suites, func(s *rules.Suite) bool { return s.Body == block }); i >= 0 {
		return r.old.found.Suites[i], true
	}
	return nil, block == r.old.Code.Root
}

func statementOf(n *code.Node) *code.Node {
	for !n.Parent.Is(code.Block) {
		n = n.Parent
	}
	return n
}

func (r *restorer) twinOf(def, block *code.Node) (twin *code.Node) {
	block.Walk(func(n *code.Node) bool {
		if n.Is(code.Function, code.Assign) && nameOf(n) == nameOf(def) {
			twin = n
		}
		return n == block || !n.Is(code.Block)
	})
	return twin
}

func (r *restorer) isImported(name string) bool {
	return slices.ContainsFunc(r.now.Code.Root.Children, func(n *code.Node) bool { return n.Is(code.Import) && n.Mentions(name) })
}

// shrank reports whether a helper was weakened, or a table lost rows.
func (r *restorer) shrank(old, now *code.Node) bool {
	first := func(n *code.Node, kind code.Kind) *code.Node {
		return n.Find(func(n *code.Node) bool { return n.Is(kind, code.Function) })
	}
	was, is := first(old, code.List), first(now, code.List)
	if was.Is(code.Function) && is.Is(code.Function) {
		return r.now.helpers != nil && weaker(r.old.helperShape(was), r.now.helperShape(is))
	}
	return was.Is(code.List) && len(is.Items()) < len(was.Items())
}

// apply makes edits in src. Of those that overlap, it makes the first and outermost.
func apply(src []byte, edits []text.Edit) []byte {
	slices.SortStableFunc(edits, func(a, b text.Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(min(a.Len(), 1), min(b.Len(), 1)), cmp.Compare(b.End, a.End))
	})
	var out bytes.Buffer
	at := 0
	for _, e := range edits {
		if e.Start >= at {
			out.Write(src[at:e.Start])
			out.WriteString(e.New)
			at = e.End
		}
	}
	out.Write(src[at:])
	return out.Bytes()
}
