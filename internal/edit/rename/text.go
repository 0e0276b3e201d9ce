package rename

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// This file reads the strings and comments that tools take for code.

// followReferences resolves the sites that the language knows as references, such as the type in a doc tag.
func (r *renaming) followReferences() {
	if r.rules.Refers == nil {
		return
	}
	for _, s := range r.sites {
		if !s.indexed || !r.inFamily(s.path) || s.status == renamed || !s.mayBeText() {
			continue
		}
		ref := r.rules.Refers(r.ruleSite(s))
		if ref == nil {
			continue
		}
		use := r.narrow(r.graph.Follow(s.place(), ref.Path), ref.Fits)
		switch verdict := r.judge(use, nil); {
		case ref.Probing && len(use.Declarations) == 0:
		case verdict == other, verdict == uncertain && ref.Loose && r.group.count(use) == 0:
			if len(s.parts) == 0 {
				s.status = mention
			}
		case len(s.parts) == 0:
			s.status = verdict
		default:
			s.takeKey(verdict)
		}
	}
}

// mayBeText reports whether a site is no use of a name, or only the key of a literal.
func (s *site) mayBeText() bool {
	return len(s.parts) == 0 || slices.ContainsFunc(s.parts, part.isKey)
}

func (p part) isKey() bool {
	return p.Form != facts.FormShorthand && (p.Position == graph.Keyed || p.Position == graph.Declaration)
}

// takeKey gives a status to a site and to the key that it is, which leaves the value of a shorthand as it was.
func (s *site) takeKey(st status) {
	s.status = st
	for i, p := range s.parts {
		if p.isKey() {
			s.parts[i].status = st
		}
	}
}

// narrow leaves a use the overloads that fit, if any does.
func (r *renaming) narrow(use graph.Use, fits rules.Check[rules.Symbol]) graph.Use {
	targets := slices.DeleteFunc(slices.Clone(use.Targets), func(sym index.Sym) bool { return !fits.Holds(rules.SymbolOf(r.graph, sym)) })
	if len(targets) > 0 {
		use.Targets, use.Declarations = targets, nil
		for _, sym := range targets {
			use.Declarations = append(use.Declarations, placeOf(r.view, sym))
		}
	}
	return use
}

// A copied is a site of an example, and where its copy lies in the source file that plays host to it.
type copied struct {
	*site
	at   graph.Place
	code string // of the whole example
}

// readExamples judges the sites of documentation's examples. It adds each example as a
// function to its own source file, or to the target's, and resolves the result.
func (r *renaming) readExamples(ctx context.Context) error {
	if r.rules.Examples.Find == nil {
		return nil
	}
	hosts := map[index.FileID][]byte{}
	var copies []copied
	for _, s := range r.sources {
		host := r.target.File.ID
		if !slices.ContainsFunc(s.sites, func(s *site) bool { return len(s.parts) == 0 }) {
			continue
		} else if s.parse(); s.indexed && r.inFamily(s.path) {
			host = s.id
		} else if r.mayUseSymbol(s.path) {
			continue
		}
		for _, example := range r.rules.Examples.Find(r.target, s.path, s.doc.Text, s.literals) {
			r.doubtOutput(s, example.Output)
			if len(s.sitesIn(example.Code...)) > 0 {
				copies = append(copies, r.copyExample(hosts, host, s, example.Code)...)
			}
		}
	}
	if len(copies) == 0 {
		return nil
	}
	twin, err := r.with(ctx, hosts)
	if err != nil {
		return err
	}
	for _, c := range copies {
		host, err := twin.sourceAt(r.view.Path(c.at.File))
		if err != nil {
			return err
		}
		twin.judgeCopy(c, host)
	}
	return nil
}

func (s *source) sitesIn(spans ...text.Span) []*site {
	return slices.DeleteFunc(slices.Clone(s.sites), func(s *site) bool {
		return !slices.ContainsFunc(spans, func(span text.Span) bool { return span.Covers(s.span) })
	})
}

// doubtOutput knows that a value may print the name of its type and of its fields.
func (r *renaming) doubtOutput(s *source, output []text.Span) {
	for _, s := range s.sitesIn(output...) {
		at := r.ruleSite(s)
		isShown := at.IsSelected() || at.IsQuoted() || strings.HasPrefix(at.After(), "=")
		if r.target.Kind.Container() || r.target.IsField() && r.target.Flags&facts.Assigned == 0 && isShown {
			s.status = uncertain
		}
	}
}

func (r *renaming) copyExample(hosts map[index.FileID][]byte, host index.FileID, s *source, lines []text.Span) (copies []copied) {
	if hosts[host] == nil {
		hosts[host] = rules.File{View: r.view, ID: host}.Source()
	}
	frame := r.rules.Examples
	src := slices.Concat(hosts[host], []byte(frame.Head))
	start := len(src)
	for _, line := range lines {
		src = append(src, frame.Indent...)
		for _, at := range s.sitesIn(line) {
			copies = append(copies, copied{site: at, at: graph.Place{File: host, Offset: len(src) + at.span.Start - line.Start}})
		}
		src = append(append(src, line.Of(s.doc.Text)...), '\n')
	}
	code := string(src[start:])
	for i := range copies {
		copies[i].code = code
	}
	hosts[host] = append(src, frame.Tail...)
	return copies
}

// with returns the same renaming in a tree whose files have grown at their ends, so that all places still hold.
func (r *renaming) with(ctx context.Context, grown map[index.FileID][]byte) (*renaming, error) {
	files := map[string][]byte{}
	for id, src := range grown {
		files[r.view.Path(id)] = asUTF8(src)
	}
	view, err := r.view.Overlay(ctx, files)
	if err != nil {
		return nil, err
	}
	twin, home := *r, r.target.File.ID
	twin.view = view.Revealing(home, view.Inner(home).NamedAt(r.target.NameSpan.Start))
	twin.graph, twin.sources, twin.group.symbols = graph.New(twin.view), nil, nil
	for _, sym := range r.group.symbols {
		if n := twin.view.Outline(sym.File).NamedAt(placeOf(r.view, sym).Offset); n != facts.ModuleIndex {
			twin.group.symbols = append(twin.group.symbols, index.Sym{File: sym.File, N: n})
		}
	}
	return &twin, nil
}

// judgeCopy gives a site the status of its copy.
func (r *renaming) judgeCopy(c copied, host *source) {
	if _, inLiteral := host.literalAt(c.at.Offset); inLiteral {
		return
	}
	var parts []part
	for _, use := range r.graph.UsesIn(c.at.File, r.old) {
		if use.Span.Start == c.at.Offset {
			parts = append(parts, part{use, r.judgeInExample(use, c.code)})
		}
	}
	judged := &site{source: host, span: text.Span{Start: c.at.Offset, End: c.at.Offset + len(r.old)}, parts: parts}
	if shift := c.span.Start - c.at.Offset; judged.has(renamed) || judged.has(uncertain) {
		c.edit = new(r.editOf(judged))
		c.edit.Start, c.edit.End = c.edit.Start+shift, c.edit.End+shift
	}
	switch {
	case judged.has(uncertain), len(parts) == 0 && !r.target.IsLocal():
		c.status = uncertain
	case judged.has(renamed) && !r.target.IsMember() && !r.target.IsLocal() && text.HasWord([]byte(c.code), r.To):
		c.status = uncertain // the example may capture the new name
	case judged.has(renamed):
		c.status = renamed
	default:
		c.status = mention
	}
}

// judgeInExample is judge, but doubts a keyword only if the example names the function that has the parameter.
func (r *renaming) judgeInExample(use graph.Use, code string) status {
	if r.target.Kind != api.KindParameter || use.Position != graph.Keyed || use.Certainty == api.CertaintyExact && !use.Swallowed {
		return r.judge(use, nil)
	}
	function := r.target.Owner()
	if function.Kind == api.KindConstructor {
		function = function.Owner()
	}
	if text.HasWord([]byte(code), function.Name) {
		return uncertain
	}
	return other
}
