package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/hunk"
	"github.com/ctx/ctx/internal/facts"
)

// A target is a file that a diff changes. Hunks are found in the draft's doc,
// which is the base unless a later section had to build on an earlier one.
type target struct {
	edit.Change
	draft
	lines  *hunk.File // of doc
	ending ending
	// derived is set once doc is no longer the base.
	derived bool
}

func (t *target) setExecutable(executable bool) {
	switch now := cmp.Or(t.Mode, t.mode(t.path)); {
	case executable && now == 0:
		t.Mode = 0o755
	case executable:
		t.Mode = now | now&0o444>>2
	default:
		t.Mode = now &^ 0o111
	}
}

// result returns the text with the blocks so far.
func (t *target) result() ([]byte, error) {
	edits, err := edit.Ordered(t.path, t.doc, lineEdits(t.doc, t.blocks, t.ending))
	return edit.Splice(t.doc.Text, edits), err
}

// reset makes src the text that further hunks are found in.
func (t *target) reset(src []byte) {
	t.doc, t.blocks, t.lines, t.ending, t.derived = text.Plain(src), nil, nil, keepEnding, true
	t.parsed = nil
}

// maxRebuilt bounds the work for sections that each build on the one before, which costs a copy of the file each.
const maxRebuilt = 64 << 20

// settle makes the pending blocks part of the target's text.
func (b *diffBuilder) settle(t *target) error {
	now, err := t.result()
	if err != nil {
		return err
	}
	if b.rebuilt += len(t.doc.Text); b.rebuilt > maxRebuilt {
		return t.refuse(api.LimitExceeded, "too many parts of the diff change what earlier parts wrote. Quote %s as it is now, or split the diff.", t.path)
	}
	t.reset(now)
	return nil
}

// addHunks finds the hunks of one section. They quote the file as it is, or else
// as the earlier sections leave it.
func (b *diffBuilder) addHunks(t *target, hunks []hunk.Hunk) error {
	earlier := len(t.blocks)
	matches, err := b.match(t, hunks, earlier == 0)
	if earlier > 0 && matches == nil {
		if err = b.settle(t); err == nil {
			matches, err = b.match(t, hunks, true)
		}
	}
	if err != nil {
		return err
	}
	ownEndings := quotesEndings(t.doc, hunks, matches)
	for i, m := range matches {
		h := &hunks[i]
		if b.loosest = max(b.loosest, m.Tolerance); m.Tolerance != hunk.Exact {
			t.warn("the hunk at line %d of the diff matched line %d of %s with %s", h.At, m.First+1, t.path, m.Tolerance)
		}
		for _, found := range h.Blocks(m) {
			for i, line := range found.New {
				if !ownEndings {
					found.New[i] = strings.TrimSuffix(line, "\r")
				}
			}
			t.blocks = append(t.blocks, block{found, ownEndings})
		}
		if h.NewOpen && (!h.OldOpen || endsOpen(t.doc)) {
			t.ending = openEnding
		} else if h.OldOpen && !h.NewOpen {
			t.ending = closedEnding
		}
	}
	return nil
}

// match returns the one place of each hunk, or nil if one has none or several. If final, it then refuses.
func (b *diffBuilder) match(t *target, hunks []hunk.Hunk, final bool) ([]hunk.Match, error) {
	if t.lines == nil {
		t.lines = hunk.NewFile(edit.Lines(t.doc))
	}
	matches, cursor := []hunk.Match{}, 0
	for i := range hunks {
		h := &hunks[i]
		if b.format == hunk.Unified && h.Stated < 0 && h.Old() == nil && len(t.doc.Text) > 0 {
			return nil, t.refuse(api.InvalidRequest, "the hunk at line %d of the diff has neither context nor a line number. Quote the lines around it.", h.At)
		}
		found := t.lines.Find(h, cursor)
		switch {
		case t.lines.Exhausted():
			return nil, t.refuse(api.LimitExceeded, "finding the diff's hunks among the many equal lines of %s takes too long. Give their line numbers, or split the diff.", t.path)
		case len(found) != 1 && final:
			return nil, t.misfit(h, found)
		case len(found) != 1:
			return nil, nil
		case found[0].Tolerance == hunk.Indentation && t.writesLongString(h):
			return nil, t.refuse(api.InvalidRequest, "the hunk at line %d of the diff fits line %d of %s only with its indentation shifted, "+
				"which would change a multi-line string in it. Send it at the file's indentation.", h.At, found[0].First+1, t.path)
		case b.format == hunk.Envelope:
			cursor = found[0].End
		}
		matches = append(matches, found[0])
	}
	return matches, nil
}

// writesLongString reports whether h has a multi-line string that it does not merely quote.
func (t *target) writesLongString(h *hunk.Hunk) bool {
	if t.file().Parsed == nil {
		return false
	}
	s, err := t.snippet(strings.Join(h.New(), "\n"), nil)
	return err != nil || slices.ContainsFunc(s.literals, func(l facts.Literal) bool {
		literal := s.text[l.Span.Start:l.Span.End]
		return l.Kind == facts.String && strings.Contains(literal, "\n") && !strings.Contains(strings.Join(h.Old(), "\n"), literal)
	})
}

// misfit refuses a hunk. What it shows is the file on disk, which is what a retry must quote.
func (t *target) misfit(h *hunk.Hunk, found []hunk.Match) error {
	what := fmt.Sprintf("the hunk at line %d of the diff", h.At)
	if len(found) > 1 {
		places := make([]text.Span, len(found))
		for i, m := range found {
			places[i] = t.doc.Lines(m.First+1, m.End)
		}
		return t.several(what, "Quote more of the lines around it.", places)
	}
	if len(h.Headings) > 0 {
		what += fmt.Sprintf(", below %q,", h.Headings)
	}
	if t.Base == nil {
		return t.refuse(api.InvalidRequest, "%s quotes lines that the new file %s does not have. Start each line of a new file with `+`.", what, t.path)
	}
	onDisk := draft{builder: t.builder, path: t.path, doc: t.Base}
	return onDisk.miss(what, nil, h.Old())
}

// quotesEndings reports whether hunks spell out carriage returns, and do so
// rightly for every line that they quote. Then their new lines mean theirs too.
func quotesEndings(doc *text.Doc, hunks []hunk.Hunk, matches []hunk.Match) bool {
	spelled := false
	for i, m := range matches {
		n := m.First
		for _, l := range hunks[i].Lines {
			hasReturn := strings.HasSuffix(l.Text, "\r")
			if spelled = spelled || hasReturn; l.Op == '+' {
				continue
			}
			n++
			line := bytes.TrimSuffix(doc.Lines(n, n).Of(doc.Text), []byte{'\n'})
			if hasReturn != bytes.HasSuffix(line, []byte{'\r'}) {
				return false
			}
		}
	}
	return spelled
}

// change returns what the diff does to the file, in terms of its base.
func (t *target) change() (edit.Change, error) {
	c := t.Change
	if c.Delete {
		return edit.Change{Path: c.Path, Base: c.Base, Delete: true}, nil
	}
	if !t.derived {
		c.Edits = lineEdits(t.doc, t.blocks, t.ending)
		return c, nil
	}
	now, err := t.result()
	c.Edits = edit.Between(cmp.Or(c.Base, text.Plain(nil)), now)
	return c, err
}
