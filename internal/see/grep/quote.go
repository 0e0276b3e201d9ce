package grep

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/repo/redact"
)

// quote returns the matches at some lines of src, with their context and without secrets.
func (s *search) quote(path string, src []byte, lines []int) []api.GrepMatch {
	doc, err := text.Decode(src)
	if err != nil {
		doc = text.Plain(src)
	}
	if redact.NeedsContext(doc.Text) {
		doc = s.p.Shown(doc)
	}
	line := func(n int) string { return s.clip(s.p.Redactor.Mask(string(doc.Line(n)))) }
	span := func(first, last int) (quoted []string) {
		for n := first; n <= last; n++ {
			quoted = append(quoted, line(n))
		}
		return quoted
	}
	before, after := min(cmp.Or(s.Before, s.Context), doc.LineCount()), min(cmp.Or(s.After, s.Context), doc.LineCount())
	matches, shown := make([]api.GrepMatch, len(lines)), 0
	for i, n := range lines {
		last := min(n+after, doc.LineCount())
		if i+1 < len(lines) {
			last = min(last, lines[i+1]-1)
		}
		matches[i] = api.GrepMatch{File: path, Line: n, Text: line(n), Before: span(max(n-before, shown+1), n-1), After: span(n+1, last)}
		shown = last
	}
	return matches
}

// Under a budget a line is cut to lineBytes, of which up to leadBytes precede the match.
const (
	lineBytes = 240
	leadBytes = 80
)

func (s *search) clip(line string) string {
	if s.budget == 0 || len(line) <= lineBytes {
		return line
	}
	start := min(s.pattern.locate([]byte(line))-leadBytes, len(line)-lineBytes)
	for start > 0 && !utf8.RuneStart(line[start]) {
		start--
	}
	if start <= 0 {
		return text.Clip(line, lineBytes)
	}
	return "…" + text.Clip(line[start:], lineBytes)
}

func (s *search) wantsSymbols(path string) bool { return !s.FilesOnly && lang.For(path) != nil }

// label gives the matches in source files their symbols.
func (s *search) label(ctx context.Context, hits []*hit) error {
	hits = slices.DeleteFunc(slices.Clone(hits), func(h *hit) bool { return len(h.matches) == 0 || !s.wantsSymbols(h.path) })
	if len(hits) == 0 {
		return nil
	}
	versions := make([]index.Version, len(hits))
	for i, h := range hits {
		versions[i] = h.version
	}
	outlines, err := s.p.Index.Outlines(ctx, versions)
	if err != nil {
		return err
	}
	for _, h := range hits {
		if outline := outlines[h.path]; outline != nil {
			h.label(outline)
		} else if file, err := s.p.Parse(h.path); err == nil && index.VersionOf(h.path, file.Doc.Raw) == h.version {
			h.label(file.Outline)
		}
	}
	return ctx.Err()
}

func (h *hit) label(outline *facts.Outline) {
	symbols, module := outline.Symbols, facts.ID(h.path, facts.ModuleName)
	for i := range h.matches {
		m := &h.matches[i]
		n := sort.Search(len(symbols), func(n int) bool { return symbols[n].StartLine > m.Line }) - 1
		for n != facts.ModuleIndex && symbols[n].EndLine < m.Line {
			n = symbols[n].Parent
		}
		if m.Symbol = module; n != facts.ModuleIndex {
			entry := symbols[n].Entry(h.path)
			m.Symbol, m.Hash, m.StartLine, m.EndLine = entry.ID, entry.Hash, entry.StartLine, entry.EndLine
		}
	}
}
