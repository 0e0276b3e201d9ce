package edit

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

// result describes the receipt's edit as a preview.
func (r *Receipt) result(effects []*effect, diff string, warnings []string) *api.EditResult {
	result := &api.EditResult{
		OK: true, Outcome: api.EditReady, PlanRef: r.Plan, DiffRef: r.Diff, NoOp: r.NoOp, Diff: diff,
		Warnings: slices.Clone(warnings), Files: []api.EditedFile{}, Outline: []api.Symbol{},
	}
	for _, f := range r.Files {
		d := f.Diagnostics // results are masked in place, so they share nothing with the receipt
		d.Before, d.After, d.Added = slices.Clone(d.Before), slices.Clone(d.After), slices.Clone(d.Added)
		result.Files = append(result.Files, api.EditedFile{Path: f.Path, BeforeSHA256: f.BeforeSHA256, AfterSHA256: f.AfterSHA256, MovedFrom: f.MovedFrom, Diagnostics: d})
	}
	for _, e := range effects {
		result.Warnings = append(result.Warnings, e.warnings...)
		result.Outline = append(result.Outline, e.outlineOfChange()...)
	}
	return result
}

// writtenLines returns the lines of the after version that the edits touch. A deletion touches both neighbours.
func (e *effect) writtenLines() []lineSpan {
	var spans []lineSpan
	if e.parsed.Doc.Packed != nil {
		before, err := lang.Decode(e.from, data(e.before))
		if err != nil {
			before = text.Plain(nil)
		}
		for _, r := range differing(before, e.parsed.Doc) {
			if r.after.first == r.after.end {
				r.after = lineSpan{max(0, r.after.first-1), min(r.after.end+1, e.parsed.Doc.LineCount())}
			}
			spans = append(spans, r.after)
		}
		return union(spans)
	}
	lines := splitRaw(e.after.Data, e.parsed.Doc.Encoding)
	for _, span := range e.written() {
		first, end := lines.around(byteEdit{Start: span.Start, End: span.End})
		spans = append(spans, lineSpan{first, end})
	}
	return union(spans)
}

func (e *effect) outlineOfChange() []api.Symbol {
	if e.parsed == nil || len(e.parsed.Outline.Symbols) == 0 {
		return nil
	}
	written := e.writtenLines()
	return slices.DeleteFunc(e.parsed.Outline.Entries(e.to), func(s api.Symbol) bool {
		return e.from == e.to && !meets(written, lineSpan{s.StartLine - 1, s.EndLine})
	})
}

// freshSymbols returns the touched symbols that have a new hash, without those that only enclose another.
func (e *effect) freshSymbols() (fresh []api.Symbol) {
	known := map[string]bool{}
	if e.outline != nil {
		for i := range e.outline.Symbols {
			known[e.outline.Symbols[i].Hash] = true
		}
	}
	written, symbols := e.writtenLines(), e.parsed.Outline.Symbols
	touched := func(first, last int) bool { return meets(written, lineSpan{first - 1, last}) }
	encloses := map[int]bool{}
	for i := range symbols {
		encloses[symbols[i].Parent] = encloses[symbols[i].Parent] || touched(symbols[i].StartLine, symbols[i].EndLine)
	}
	for i := range symbols {
		s := &symbols[i]
		declared := e.parsed.Doc.LineAt(s.NameSpan.Start)
		if !known[s.Hash] && (touched(declared, declared) || touched(s.StartLine, s.EndLine) && !encloses[i]) {
			fresh = append(fresh, s.Entry(e.to))
		}
	}
	return fresh
}

// markApplied turns a preview into the result of the edit, with what the next edit needs.
func markApplied(p *project.Project, r *api.EditResult, receipt api.Ref, effects []*effect, lineHashes bool) {
	r.Outcome, r.ReceiptRef = api.EditApplied, receipt
	i := 0
	for _, e := range effects {
		for r.Files[i].Path != e.to {
			i++
		}
		if e.parsed == nil {
			continue
		}
		r.Files[i].Fresh = e.freshSymbols()
		snapshot, err := p.Store.PutSnapshot(e.to, e.after.Data)
		if err != nil {
			continue // the edit stands, and a read can record the file later
		}
		r.Files[i].Snapshot = snapshot
		if lineHashes && p.Store.MarkShown(e.to, snapshot) == nil {
			r.Files[i].Lines = hashed(e.parsed.Doc, p.Shown(e.parsed.Doc), e.writtenLines())
		}
	}
}

func hashed(doc, shown *text.Doc, spans []lineSpan) []api.EditedLine {
	var lines []api.EditedLine
	hashes := doc.LineHashes()
	for _, span := range spans {
		for n := span.first + 1; n <= span.end && len(lines) < maxQuotedLines; n++ {
			if _, blank := doc.GapAt(n); !blank {
				lines = append(lines, api.EditedLine{Line: n, Hash: hashes.Of(n), Text: string(shown.Line(n))})
			}
		}
	}
	return lines
}
