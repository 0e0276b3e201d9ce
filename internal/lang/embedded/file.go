package embedded

import (
	"slices"
	"sort"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/extract"
)

// A file is a parsed host file. Its guest counts the bytes of the program.
type file struct {
	sourceMap
	language *Language
	program  *Program
	guest    facts.Parsed

	// Each of these is made when it is first needed.
	main, scripts facts.Parsed
	cuts          map[piece]*syntax.Tree
}

// Outline implements facts.Parsed.
func (f *file) Outline() *facts.Outline {
	inner := f.guest.Outline()
	o := &facts.Outline{Errors: slices.Concat(f.program.Errors, f.program.Gaps)}
	for _, e := range inner.Errors {
		o.Errors = append(o.Errors, facts.Diagnostic{Span: f.span(e.Span), Message: e.Message})
	}
	slices.SortStableFunc(o.Errors, func(a, b facts.Diagnostic) int { return a.Span.Start - b.Span.Start })
	for _, imp := range inner.Imports {
		if script, ok := f.scriptAt(imp.Span.Start); ok {
			o.Imports = append(o.Imports, facts.ImportStatement{Span: f.spanIn(script, imp.Span), Names: imp.Names})
		}
	}
	sections, kept := f.program.Sections, map[int]int{facts.ModuleIndex: facts.ModuleIndex}
	for i, s := range inner.Symbols {
		parent, held := kept[s.Parent]
		if !held || !f.moveSymbol(&s) || parent != facts.ModuleIndex && !o.Symbols[parent].Decl.Covers(s.Decl) {
			continue
		}
		for ; len(sections) > 0 && sections[0].Decl.Start < s.Decl.Start; sections = sections[1:] {
			o.Symbols = append(o.Symbols, sections[0])
		}
		s.Parent, kept[i] = parent, len(o.Symbols)
		o.Symbols = append(o.Symbols, s)
	}
	o.Symbols = append(o.Symbols, sections...)
	return o
}

// Inner implements facts.InnerFinder.
func (f *file) Inner() (symbols []facts.Symbol) {
	for _, s := range f.guest.(facts.InnerFinder).Inner() {
		if f.moveSymbol(&s) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// moveSymbol gives a symbol of the guest its place in the host, or reports that it lies in no script.
func (f *file) moveSymbol(s *facts.Symbol) bool {
	script, ok := f.scriptAt(s.Decl.Start)
	if own, named := f.scriptAt(s.NameSpan.Start); !ok || !named || own != script {
		return false
	}
	head := f.spanIn(script, text.Span{Start: s.Decl.Start, End: s.HeadEnd})
	for _, span := range []*text.Span{&s.Doc, &s.Decorators, &s.Decl, &s.NameSpan, &s.Within} {
		*span = f.spanIn(script, *span)
	}
	s.HeadEnd = min(max(head.End, s.Decl.Start), s.Decl.End)
	return true
}

// scriptAt returns the script that a byte of the program comes from.
func (f *file) scriptAt(offset int) (text.Span, bool) {
	at, written := f.start(offset)
	scripts := f.program.Scripts
	if i := sort.Search(len(scripts), func(i int) bool { return scripts[i].End > at }); written && i < len(scripts) && scripts[i].Contains(at) {
		return scripts[i], true
	}
	return text.Span{}, false
}

// spanIn moves a span to the host, and keeps broken code from reaching beyond its script.
func (f *file) spanIn(script, s text.Span) text.Span {
	if own, ok := f.scriptAt(s.Start); s.Empty() || !ok || own != script {
		return text.Span{}
	}
	moved := f.span(s)
	if moved.Empty() || moved.End > script.End {
		moved.End = script.End
	}
	return extract.Trim(f.src, moved)
}

// Literals implements facts.Parsed. The host's text around the code counts as strings.
func (f *file) Literals() []facts.Literal {
	var found []facts.Literal
	for _, l := range f.guest.Literals() {
		found = append(found, facts.Literal{Span: f.span(l.Span), Kind: l.Kind})
	}
	code := append(slices.Clone(f.program.Unread), text.Span{Start: len(f.src), End: len(f.src)})
	for _, p := range f.pieces {
		if p.copied {
			code = append(code, p.host)
		}
	}
	slices.SortFunc(code, func(a, b text.Span) int { return a.Start - b.Start })
	end := 0
	for _, span := range code {
		found = append(found, facts.Literal{Span: text.Span{Start: end, End: span.Start}, Kind: facts.String})
		end = max(end, span.End)
	}
	slices.SortStableFunc(found, func(a, b facts.Literal) int { return a.Span.Start - b.Span.Start })
	var literals []facts.Literal
	end = 0
	for _, l := range found {
		if l.Span.Start >= end && !extract.Trim(f.src, l.Span).Empty() {
			literals, end = append(literals, l), l.Span.End
		}
	}
	return literals
}

// Links implements facts.Linker.
func (f *file) Links(outline *facts.Outline) *facts.Links {
	l := f.guest.(facts.Linker).Links(&facts.Outline{})
	move := func(offset *int32) (written bool) {
		at, written := f.start(int(*offset))
		*offset = int32(at)
		return written
	}
	for i := range l.Exprs[1:] {
		if e := &l.Exprs[i+1]; e.HasPlace() && !move(&e.At) {
			e.Role = facts.RoleNone
		}
	}
	for i := range l.Bindings[1:] {
		b := &l.Bindings[i+1]
		if !move(&b.At) {
			b.Flags |= facts.Implicit
		}
		if b.From != 0 {
			move(&b.From)
		}
	}
	b := facts.Resume(l, f.src)
	if f.program.Link != nil {
		f.program.Link(b)
	}
	return b.Finish(outline)
}

// NodeAt returns the guest's innermost node that holds a byte of the host, or none outside the code.
func (f *file) NodeAt(offset int) syntax.Node {
	i := slices.IndexFunc(f.pieces, func(p piece) bool { return p.copied && p.host.Contains(offset) })
	if i < 0 {
		return syntax.Node{}
	}
	p := f.pieces[i]
	if f.cuts == nil {
		f.cuts = map[piece]*syntax.Tree{}
	}
	if f.cuts[p] == nil {
		f.cuts[p] = f.guest.(interface{ Root() syntax.Node }).Root().Tree().Cut(p.code, f.src, p.host.Start)
	}
	return f.cuts[p].At(offset)
}
