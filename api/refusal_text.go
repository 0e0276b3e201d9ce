package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
)

func (e *Refusal) Error() string { return string(e.Code) + ": " + e.Message }

// maxRefusalRows is how many symbols of an outline the text shows.
const maxRefusalRows = 30

// Text renders what a retry needs. It shows the outline only where nothing closer is known.
func (e *Refusal) Text() string {
	var b strings.Builder
	b.WriteString(e.Error() + "\n")
	section := func(title string, n int) {
		if n > 0 {
			b.WriteString(title + ":\n")
		}
	}
	var ids idColumn
	section("candidates", len(e.Candidates))
	byID := e.Code == AmbiguousTarget && e.File == "" // a name in several files, which a retry replaces with an id
	for i, c := range e.Candidates {
		switch {
		case !byID || c.ID == "":
			writeCells(&b, ids.next(c.ID), c.Hash, c.lines(), c.Text)
		case i == 0 || c.ID != e.Candidates[i-1].ID:
			writeCells(&b, c.ID)
		}
	}
	section("sites", len(e.Sites))
	for _, s := range e.Sites {
		place := fmt.Sprintf("%s:%d", s.File, s.Line)
		if strings.HasPrefix(s.ID, place+":") {
			place = ""
		}
		writeCells(&b, s.ID, place, s.Status, s.Text)
	}
	if r := e.Recovery; r != nil {
		section("recovery", 1)
		r.write(&b, strings.Contains(e.Message, "snapshot"))
	}
	section("applied before this", len(e.Receipts))
	for _, receipt := range e.Receipts {
		writeCells(&b, receipt)
	}
	outline := e.nearOutline()
	section("outline", len(outline))
	for _, s := range outline[:min(len(outline), maxRefusalRows)] {
		writeCells(&b, ids.next(s.ID), s.Hash, fmt.Sprintf("%d:%d", s.StartLine, s.EndLine))
	}
	if more := len(outline) - maxRefusalRows; more > 0 {
		fmt.Fprintf(&b, "  and %d more, which `ctx outline` lists\n", more)
	}
	return b.String()
}

func (c Candidate) lines() string {
	if c.StartLine == 0 {
		return ""
	}
	return fmt.Sprintf("%d:%d", c.StartLine, max(c.StartLine, c.EndLine))
}

// write shows the lines themselves, or else the command that reads them.
func (r *Recovery) write(b *strings.Builder, withSnapshot bool) {
	snapshot := ""
	if withSnapshot {
		snapshot = r.Snapshot
	}
	if r.Text == "" && r.Command != "" {
		writeCells(b, r.Command, snapshot)
		return
	}
	writeCells(b, r.File, r.Lines, snapshot)
	if r.Text != "" {
		b.WriteString(strings.TrimSuffix(r.Text, "\n") + "\n")
	}
}

// nearOutline returns the symbols that the candidates do not make needless, and that meet the lines to read again.
func (e *Refusal) nearOutline() []Symbol {
	if slices.ContainsFunc(e.Candidates, func(c Candidate) bool { return c.Hash != "" }) {
		return nil
	}
	if e.Recovery == nil {
		return e.Outline
	}
	lines, err := text.ParseLineRange(e.Recovery.Lines)
	return slices.DeleteFunc(slices.Clone(e.Outline), func(s Symbol) bool { return err == nil && (s.EndLine < lines.First || s.StartLine > lines.Last) })
}

// writeCells writes the cells that are not empty as one indented line.
func writeCells(b *strings.Builder, cells ...string) {
	before := b.Len()
	for _, cell := range cells {
		if cell != "" {
			b.WriteString("  " + cell)
		}
	}
	if b.Len() > before {
		b.WriteByte('\n')
	}
}
