package edit

import (
	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

// lost refuses lines that have no one place in now. places count from 0.
func lost(p *project.Project, path string, now *text.Doc, first, last int, places []int) *api.Refusal {
	lines := text.LineRange{First: first, Last: max(first, last)}
	if len(places) < 2 {
		return Stale(p, path, now, first, last, "the lines %s of %s have changed since they were read.", lines, path)
	}
	e := Stale(p, path, now, places[0]+1, places[0]+1+last-first, "%s has changed, and the lines %s now match several places.", path, lines)
	e.Code = api.AmbiguousTarget
	for _, place := range places {
		e.Candidates = append(e.Candidates, api.Candidate{StartLine: place + 1, EndLine: place + 1 + last - first})
	}
	return e
}

// Stale returns a STALE_READ that a retry needs nothing beside: the fresh outline,
// a snapshot of now, and the lines around first to last with their hashes.
func Stale(p *project.Project, path string, now *text.Doc, first, last int, format string, args ...any) *api.Refusal {
	e := refuse(api.StaleRead, path, format+" Look at the present text in the recovery, then retry.", args...)
	e.Outline = lang.Parse(path, now).Outline.Entries(path)
	const margin = 3
	last = max(1, min(max(first, last)+margin, now.LineCount()))
	e.Recovery = Excerpt(p, path, now, max(1, min(first, last)-margin), last, true)
	return e
}

// Limits on the text that a refusal or a result quotes.
const (
	maxQuotedLines = 120
	maxQuotedBytes = 8 << 10
)

// Excerpt records a snapshot of doc and says how to read its lines first to
// last. It quotes them if they are short.
func Excerpt(p *project.Project, path string, doc *text.Doc, first, last int, hashes bool) *api.Recovery {
	lines := text.LineRange{First: first, Last: last}.String()
	r := &api.Recovery{File: path, Lines: lines, Command: text.Command("ctx", "read", path, "--lines", lines, "--line-hashes")}
	snapshot, err := p.Store.PutSnapshot(path, doc.Raw)
	if err != nil {
		return r
	}
	r.Snapshot = string(snapshot)
	if last-first >= maxQuotedLines || doc.Lines(first, last).Len() > maxQuotedBytes || doc.LineCount() == 0 {
		return r
	}
	shown := p.Shown(doc)
	if !hashes {
		r.Text = string(shown.Lines(first, last).Of(shown.Text))
		return r
	}
	named := doc.LineHashes()
	for n := first; n <= last; n++ {
		r.Text += api.EditedLine{Line: n, Hash: named.Of(n), Text: string(shown.Line(n))}.String()
	}
	_ = p.Store.MarkShown(path, snapshot) // without the mark, a retry is refused and names the snapshot
	return r
}

func reread(path string) *api.Recovery {
	return &api.Recovery{File: path, Command: text.Command("ctx", "read", path)}
}

func gone(path string) *api.Refusal {
	e := refuse(api.StaleRead, path, "%s no longer exists. Find where it went, and read it there.", path)
	e.Recovery = &api.Recovery{File: path, Command: "ctx tree"}
	return e
}
