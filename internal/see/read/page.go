package read

import (
	"fmt"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/project"
)

// A source is the text at an address.
type source struct {
	address string // immutable and whole, or "" where a snapshot could not be stored
	reopen  string // address, or repo:PATH where a snapshot could not be stored
	path    string // "" unless it is a file
	doc     *text.Doc
	shown   *text.Doc // doc with its secrets masked
}

// snapshot records a live file. In a read-only checkout it goes unrecorded, and still reads.
func snapshot(p *project.Project, path string, doc *text.Doc) *source {
	ref, err := p.Store.PutSnapshot(path, doc.Raw)
	s := &source{address: string(ref), reopen: string(ref), path: path, doc: doc, shown: p.Shown(doc)}
	if err != nil {
		s.address, s.reopen = "", livePrefix+path
	}
	return s
}

// A page is the part of a selection that fits a budget.
type page struct {
	lines  text.LineRange // without an anchor if the page ends inside a line
	text   string
	hashed []api.HashedLine
	next   string
}

// frameTokens covers the header and the continuation, with an address in each.
const frameTokens = 130

// clamp checks a range against the source, and ends it at the last line.
func (s *source) clamp(r text.LineRange) (text.LineRange, error) {
	count := s.doc.LineCount()
	if r.First > max(count, 1) {
		return r, refusal.Invalid("line %d is past the end, which is line %d. Choose lines from 1:%d.", r.First, count, count)
	}
	if r.Last == 0 || r.Last > count {
		r.Last = count
	}
	return r, nil
}

// lines returns as much of a clamped range as fits budget, which 0 lifts.
func (s *source) lines(p *project.Project, r text.LineRange, hashes bool, budget int) page {
	span := s.shown.Lines(r.First, r.Last)
	pg := page{lines: text.LineRange{First: r.First, Last: r.Last}, text: s.shown.Slice(span)}
	if hashes {
		pg.hashed, pg.text = s.hashRows(r, budget)
	}
	numbers := s.rows(r, hashes)
	if !hashes && s.doc.Packed != nil {
		pg.text = s.withoutGaps(numbers)
	}
	if n := fit(pg.text, budget); n < len(pg.text) {
		whole := strings.Count(pg.text[:n], "\n")
		if whole == 0 {
			return s.bytes(span, budget)
		}
		if pg.text, pg.lines.Last = pg.text[:n], r.First+whole-1; numbers != nil {
			pg.lines.Last = numbers[whole-1]
		}
		argv := []string{"ctx", "get", s.reopen, "--lines", text.LineRange{First: pg.lines.Last + 1, Last: r.Last}.String()}
		if hashes {
			pg.hashed, argv = pg.hashed[:whole], append(argv, "--line-hashes")
		}
		pg.next = text.Command(argv...)
	}
	if s.path != "" && s.address != "" { // without a mark, an edit is refused and names the snapshot
		_ = p.Store.MarkAnchored(s.path, api.Ref(s.address))
		if hashes {
			_ = p.Store.MarkShown(s.path, api.Ref(s.address))
		}
	}
	if r.Last > 0 {
		pg.lines.Anchor = s.doc.Anchor(r.First, pg.lines.Last)
	}
	return pg
}

// hashRows stops once the rows cannot fit the budget, since each takes at least a token.
func (s *source) hashRows(r text.LineRange, budget int) ([]api.HashedLine, string) {
	hashes := s.doc.LineHashes()
	rows := []api.HashedLine{}
	var b strings.Builder
	for n := r.First; n <= r.Last && (budget == 0 || len(rows) <= budget); n++ {
		if _, blank := s.doc.GapAt(n); blank {
			continue
		}
		row := api.HashedLine{Line: n, Hash: hashes.Of(n), Text: string(s.shown.Line(n))}
		rows = append(rows, row)
		fmt.Fprintf(&b, "%d:%s| %s\n", n, row.Hash, row.Text)
	}
	return rows, b.String()
}

// rows lists the lines that a page of a packed file has a row for, and is nil for any other.
// Without hashes, the last line of a gap stands for all of it.
func (s *source) rows(r text.LineRange, hashes bool) (numbers []int) {
	for n := r.First; n <= r.Last && s.doc.Packed != nil; n++ {
		if gap, blank := s.doc.GapAt(n); !blank || !hashes && n == min(gap.Last, r.Last) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// withoutGaps returns some lines, with the number of the next in the place of a gap.
func (s *source) withoutGaps(numbers []int) string {
	var b strings.Builder
	for _, n := range numbers {
		if _, blank := s.doc.GapAt(n); blank {
			fmt.Fprintf(&b, "[line %d]\n", n+1)
		} else {
			b.Write(s.shown.Lines(n, n).Of(s.shown.Text))
		}
	}
	return b.String()
}

// bytes returns as much of a span of the shown text as fits budget.
func (s *source) bytes(span text.Span, budget int) page {
	pg := page{text: s.shown.Slice(span)}
	if n := fit(pg.text, budget); n < len(pg.text) {
		pg.text = pg.text[:n]
		pg.next = text.Command("ctx", "get", s.reopen, "--bytes", fmt.Sprintf("%d:%d", span.Start+n, span.End))
	}
	pg.lines = text.LineRange{First: s.shown.LineAt(span.Start), Last: s.shown.LineAt(span.Start + max(len(pg.text), 1) - 1)}
	return pg
}

func fit(s string, budget int) int {
	if budget == 0 {
		return len(s)
	}
	// A budget too small for the frame still gets a page that is worth its call.
	return tokencount.Fit(s, max(budget-frameTokens, min(budget/3, frameTokens/4)))
}
