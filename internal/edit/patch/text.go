package patch

import (
	"bytes"
	"cmp"
	"index/suffixarray"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/hunk"
	"github.com/ctx/ctx/internal/facts"
)

// A finder finds text in a file whatever its line endings.
type finder struct {
	lf       []byte // the text with LF endings
	returns  []int  // the offsets in lf of the line feeds that had a carriage return
	searches int
	index    *suffixarray.Index
}

func newFinder(src []byte) *finder {
	f := &finder{lf: text.LF(src)}
	for at := 0; len(f.returns) < len(src)-len(f.lf); at += 2 {
		at += bytes.Index(src[at:], []byte("\r\n"))
		f.returns = append(f.returns, at-len(f.returns))
	}
	return f
}

// indexAfter is about the number of scans that cost as much as building a suffix array.
const indexAfter = 200

// find returns up to limit places of s in order, those that overlap included.
func (f *finder) find(s string, limit int) []text.Span {
	var starts []int
	if f.searches++; f.searches > indexAfter {
		if f.index == nil {
			f.index = suffixarray.New(f.lf)
		}
		starts = slices.Sorted(slices.Values(f.index.Lookup([]byte(s), limit)))
	} else {
		needle := []byte(s)
		for at := 0; len(starts) < limit; at++ {
			n := bytes.Index(f.lf[at:], needle)
			if n < 0 {
				break
			}
			at += n
			starts = append(starts, at)
		}
	}
	spans := make([]text.Span, len(starts))
	for i, start := range starts {
		spans[i] = text.Span{Start: f.original(start), End: f.original(start + len(s))}
	}
	return spans
}

func (f *finder) original(offset int) int { return offset + sort.SearchInts(f.returns, offset) }

// replaceText carries out an edit by old, within the symbol if there is one.
func (d *draft) replaceText(symbol *facts.Symbol, e api.Edit) error {
	given := cmp.Or(e.New, e.Before, e.After)
	if e.Old == nil || given == nil {
		return refusal.Invalid("old and new go together. Give both; an empty new deletes.")
	}
	old, now := edit.Normal(*e.Old), edit.Normal(*given)
	if e.Before != nil {
		now += old
	} else if e.After != nil {
		now = old + now
	}
	if old == "" {
		if len(d.doc.Text) > 0 {
			return d.refuse(api.InvalidRequest, "an empty old creates a file, and %s exists. Quote the text to replace, or use `ctx insert`.", d.path)
		}
		d.replace(0, 0, now)
		return nil
	}
	spans := d.occurrences(symbol, old, e.All)
	if last, ok := d.openLastLine(symbol, old); ok && (len(spans) == 0 || e.All) {
		spans = append(spans, last)
	}
	switch {
	case len(spans) == 0:
		return d.miss("old", symbol, splitLines(old))
	case len(spans) > 1 && !e.All:
		return d.several("old", "Quote more of the text around it, or set all.", spans)
	}
	end := 0
	for _, span := range spans {
		if span.Start < end {
			continue
		}
		if end = span.End; strings.HasSuffix(old, "\n") && d.doc.Text[end-1] != '\n' {
			now = strings.TrimSuffix(now, "\n")
		}
		d.replace(span.Start, span.End, now)
	}
	return edit.CheckCount(max(len(spans), len(d.edits)))
}

func (d *draft) occurrences(symbol *facts.Symbol, old string, all bool) []text.Span {
	limit := maxCandidates
	if all {
		limit = edit.MaxEdits + 1
	}
	if symbol == nil {
		if d.finder == nil {
			d.finder = newFinder(d.doc.Text)
		}
		return d.finder.find(old, limit)
	}
	scope := d.doc.Lines(symbol.StartLine, symbol.EndLine)
	spans := newFinder(scope.Of(d.doc.Text)).find(old, limit)
	for i, span := range spans {
		spans[i] = text.Span{Start: scope.Start + span.Start, End: scope.Start + span.End}
	}
	return spans
}

// openLastLine finds old at the end of a file that lacks the final newline which old has.
func (d *draft) openLastLine(symbol *facts.Symbol, old string) (text.Span, bool) {
	rest, closed := strings.CutSuffix(old, "\n")
	if symbol != nil || !closed || rest == "" || !endsOpen(d.doc) || !bytes.HasSuffix(d.finder.lf, []byte(rest)) {
		return text.Span{}, false
	}
	return text.Span{Start: d.finder.original(len(d.finder.lf) - len(rest)), End: len(d.doc.Text)}, true
}

// miss refuses quoted lines that the file or the symbol does not have, and shows the nearest that it has.
func (d *draft) miss(what string, symbol *facts.Symbol, quoted []string) *api.Refusal {
	lines, where, from, to := edit.Lines(d.p.Shown(d.doc)), d.path, 1, d.doc.LineCount()
	if symbol != nil {
		where, from, to = symbol.Qualified+" in "+d.path, symbol.StartLine, symbol.EndLine
		lines = append(make([]string, from-1), lines[from-1:to]...) // the others are blank, so that line numbers hold
	}
	first, difference := hunk.NewFile(lines).Nearest(quoted)
	if difference == "" {
		return edit.Stale(d.p, d.path, d.doc, from, to, "%s does not match %s, and nothing there is like it.", what, where)
	}
	e := edit.Stale(d.p, d.path, d.doc, first+1, first+len(quoted), "%s does not match %s. %s", what, where, difference)
	e.Line = first + 1
	return e
}

// several refuses text that matches more than one place.
func (d *draft) several(what, next string, places []text.Span) *api.Refusal {
	count := strconv.Itoa(len(places))
	if len(places) >= maxCandidates {
		count += " or more"
	}
	e := d.refuse(api.AmbiguousTarget, "%s matches %s places of %s. %s", what, count, d.path, next)
	shown := d.p.Shown(d.doc)
	for _, span := range places {
		first := d.doc.LineAt(span.Start)
		e.Candidates = append(e.Candidates, api.Candidate{StartLine: first, EndLine: d.doc.LineAt(max(span.Start, span.End-1)), Text: quoteLine(shown, first)})
	}
	return e
}
