package edit

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

// A region is some lines of the before version and those that stand for them afterwards.
type region struct{ before, after lineSpan }

// regions returns the lines that the edits touch, in order and without overlap.
// Only they are compared, which keeps a diff's cost in proportion to its edits.
func (e *effect) regions(before, after *text.Doc) []region {
	if isPacked(before, after) {
		return differing(before, after)
	}
	if isWide(before) || isWide(after) { // its bytes do not show where lines end
		return []region{{lineSpan{0, before.LineCount()}, lineSpan{0, after.LineCount()}}}
	}
	old, now := text.Plain(before.Raw), text.Plain(after.Raw)
	var regions []region
	for i, span := range e.written() {
		edit := e.edits[i]
		// An edit that leaves both versions at the start of a line does not touch that line.
		whole := startsLine(old.Text, edit.End) && startsLine(now.Text, span.End)
		r := region{touched(old, edit.Start, edit.End, whole), touched(now, span.Start, span.End, whole)}
		if last := len(regions) - 1; last >= 0 && (r.before.first < regions[last].before.end || r.after.first < regions[last].after.end) {
			regions[last].before.end, regions[last].after.end = r.before.end, r.after.end
		} else {
			regions = append(regions, r)
		}
	}
	return regions
}

func isWide(doc *text.Doc) bool { return doc.Encoding == text.UTF16LE || doc.Encoding == text.UTF16BE }

func startsLine(src []byte, offset int) bool { return offset == 0 || src[offset-1] == '\n' }

func touched(doc *text.Doc, start, end int, whole bool) lineSpan {
	newlines := func(offset int) int {
		if offset == len(doc.Text) && startsLine(doc.Text, offset) {
			return doc.LineCount()
		}
		return doc.LineAt(offset) - 1
	}
	if whole {
		return lineSpan{newlines(start), newlines(end)}
	}
	return lineSpan{newlines(start), min(newlines(end)+1, doc.LineCount())}
}

// unified renders effects as git does. exact has the files' own bytes; shown is
// UTF-8, and is cut from whole masked files so that no hunk splits a secret.
func unified(p *project.Project, effects []*effect) (exact []byte, shown string) {
	var raw bytes.Buffer
	var masked strings.Builder
	for _, e := range effects {
		if !e.changes() {
			continue
		}
		header := e.header()
		raw.WriteString(header)
		masked.WriteString(header)
		if bytes.Equal(data(e.before), data(e.after)) {
			continue
		}
		before, beforeErr := text.Decode(data(e.before))
		after, afterErr := text.Decode(data(e.after))
		from, to := label("a/", e.from, e.before != nil), label("b/", e.to, e.after != nil)
		if beforeErr != nil || afterErr != nil {
			note := fmt.Sprintf("Binary files %s and %s differ\n", from, to)
			raw.WriteString(note)
			masked.WriteString(note)
			continue
		}
		old, now := onDisk(before), onDisk(after)
		blocks := e.blocks(before, after, old, now)
		writeHunks(&raw, from, to, blocks, old, now)
		if lang.All().Packs(e.to) {
			before, _ = lang.Decode(e.from, data(e.before))
			after, _ = lang.Decode(e.to, data(e.after))
			blocks = differing(before, after)
		}
		writeHunks(&masked, from, to, blocks, p.Shown(before), p.Shown(after))
	}
	return raw.Bytes(), masked.String()
}

// onDisk returns the lines that an exact diff quotes. Only UTF-16 has to be decoded for it.
func onDisk(doc *text.Doc) *text.Doc {
	if isWide(doc) {
		return doc
	}
	return text.Plain(doc.Raw)
}

func (e *effect) header() string {
	header := fmt.Sprintf("diff --git %s %s\n", quote("a/"+e.from), quote("b/"+e.to))
	switch was, is := gitMode(mode(e.before)), gitMode(mode(e.after)); {
	case e.before == nil:
		header += "new file mode " + is + "\n"
	case e.after == nil:
		header += "deleted file mode " + was + "\n"
	case was != is:
		header += "old mode " + was + "\nnew mode " + is + "\n"
	}
	if e.from != e.to {
		header += "rename from " + quote(e.from) + "\nrename to " + quote(e.to) + "\n"
	}
	return header
}

func gitMode(m fs.FileMode) string {
	if m&0o100 != 0 {
		return "100755"
	}
	return "100644"
}

func label(side, path string, exists bool) string {
	switch {
	case !exists:
		return "/dev/null"
	case strings.Contains(path, " "):
		return quote(side+path) + "\t"
	}
	return quote(side + path)
}

// quote writes a path as git does if it holds a quote, a backslash or a control character.
func quote(path string) string {
	var b strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.Len() == len(path) {
		return path
	}
	return `"` + b.String() + `"`
}

// blocks returns the runs of lines that differ between old and now.
func (e *effect) blocks(before, after, old, now *text.Doc) []region {
	if e.after == nil {
		return []region{{before: lineSpan{0, old.LineCount()}}}
	}
	var blocks []region
	for _, r := range e.regions(before, after) {
		for _, d := range lcs.DiffLines(r.before.of(old), r.after.of(now)) {
			blocks = append(blocks, region{
				lineSpan{r.before.first + d.Start, r.before.first + d.End},
				lineSpan{r.after.first + d.ReplStart, r.after.first + d.ReplEnd},
			})
		}
	}
	return blocks
}

// of returns the lines of doc in s, with their endings.
func (s lineSpan) of(doc *text.Doc) []string {
	return slices.Collect(strings.Lines(doc.Slice(doc.Lines(s.first+1, s.end))))
}

// contextLines is git's default.
const contextLines = 3

// A diffBuffer is a bytes.Buffer or a strings.Builder, so that neither form of a diff has to be copied.
type diffBuffer interface {
	io.Writer
	io.StringWriter
	Grow(n int)
}

func writeHunks(b diffBuffer, from, to string, blocks []region, old, now *text.Doc) {
	fmt.Fprintf(b, "--- %s\n+++ %s\n", from, to)
	for len(blocks) > 0 {
		n := 1
		for n < len(blocks) && blocks[n].before.first-blocks[n-1].before.end <= 2*contextLines {
			n++
		}
		first, last := blocks[0], blocks[n-1]
		above, below := min(contextLines, first.before.first), max(0, min(contextLines, old.LineCount()-last.before.end))
		fmt.Fprintf(b, "@@ -%s +%s @@\n",
			hunkRange(first.before.first-above, last.before.end+below), hunkRange(first.after.first-above, last.after.end+below))
		at := first.before.first - above
		// A line may be as long as its file, so growing step by step would take several times the room.
		b.Grow(lineSpan{at, last.before.end + below}.sizeIn(old) + lineSpan{first.after.first, last.after.end}.sizeIn(now))
		for _, block := range blocks[:n] {
			writeLines(b, " ", old, lineSpan{at, block.before.first})
			writeLines(b, "-", old, block.before)
			writeLines(b, "+", now, block.after)
			at = block.before.end
		}
		writeLines(b, " ", old, lineSpan{at, at + below})
		blocks = blocks[n:]
	}
}

func hunkRange(first, end int) string {
	if first == end {
		return fmt.Sprintf("%d,0", first)
	}
	return fmt.Sprintf("%d,%d", first+1, end-first)
}

// sizeIn returns the most that writeLines writes for s.
func (s lineSpan) sizeIn(doc *text.Doc) int {
	return doc.Lines(s.first+1, s.end).Len() + s.end - s.first + len(noNewline)
}

const noNewline = "\n\\ No newline at end of file\n"

func writeLines(b diffBuffer, sign string, doc *text.Doc, lines lineSpan) {
	for n := lines.first + 1; n <= lines.end; n++ {
		line := doc.Slice(doc.Lines(n, n))
		_, _ = b.WriteString(sign)
		_, _ = b.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			_, _ = b.WriteString(noNewline)
		}
	}
}
