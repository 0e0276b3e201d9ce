// Package text turns the bytes of a file into lines of UTF-8 and back without
// losing a byte. Every offset in ctx counts bytes of Doc.Text.
package text

import (
	"bytes"
	"sort"
	"sync"
	"unicode/utf8"
	"unsafe"
)

// A Span is the half-open byte range [Start, End).
type Span struct {
	Start, End int
}

// Len returns the number of bytes in s.
func (s Span) Len() int { return s.End - s.Start }

// Empty reports whether s holds no byte.
func (s Span) Empty() bool { return s.End <= s.Start }

// Contains reports whether the byte at offset lies in s.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// Covers reports whether all of other lies in s.
func (s Span) Covers(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Of returns the part of src that s names.
func (s Span) Of(src []byte) []byte { return src[s.Start:s.End] }

// An Edit replaces a span with new text; an empty span inserts.
type Edit struct {
	Span
	New string
}

// A Doc is one version of a text file. It is immutable and safe to share.
type Doc struct {
	Raw      []byte // the bytes on disk
	Text     []byte // UTF-8 without a byte order mark; line endings are as on disk
	Encoding Encoding
	Packed   *Packed // set if Text is only a part of what Raw holds

	once   sync.Once
	starts []int

	measured   sync.Once
	milestones []milestone
}

// Plain wraps text that needs no decoding.
func Plain(text []byte) *Doc { return &Doc{Raw: text, Text: text} }

// Source returns Text as a string, without a copy.
func (d *Doc) Source() string { return unsafe.String(unsafe.SliceData(d.Text), len(d.Text)) }

// Slice returns a span of Text as a string, without a copy.
func (d *Doc) Slice(s Span) string { return d.Source()[s.Start:s.End] }

func (d *Doc) lineStarts() []int {
	d.once.Do(func() {
		d.starts = make([]int, 0, bytes.Count(d.Text, []byte{'\n'})+1)
		for at := 0; at < len(d.Text); {
			d.starts = append(d.starts, at)
			n := bytes.IndexByte(d.Text[at:], '\n')
			if n < 0 {
				break
			}
			at += n + 1
		}
	})
	return d.starts
}

// LineCount returns the number of lines. A final newline starts no line.
func (d *Doc) LineCount() int { return len(d.lineStarts()) }

// LineAt returns the 1-based line that holds offset.
func (d *Doc) LineAt(offset int) int {
	return max(1, sort.SearchInts(d.lineStarts(), offset+1))
}

// Position returns the 1-based line and column of offset. Columns count characters.
func (d *Doc) Position(offset int) (line, column int) {
	line = d.LineAt(offset)
	start := d.Lines(line, line).Start
	if offset-start > LongLine {
		return line, d.charactersBefore(offset) - d.charactersBefore(start) + 1
	}
	return line, utf8.RuneCount(d.Text[start:offset]) + 1
}

// LongLine is the size in bytes past which work for one place in a line must not go over all of the line.
const LongLine = 4 << 10

// A milestone says how many characters come before an offset.
type milestone struct{ offset, characters int }

func (d *Doc) charactersBefore(offset int) int {
	d.measured.Do(func() {
		for m := (milestone{}); m.offset < len(d.Text); {
			d.milestones = append(d.milestones, m)
			end := min(m.offset+LongLine, len(d.Text))
			for end < len(d.Text) && !utf8.RuneStart(d.Text[end]) {
				end++
			}
			m = milestone{end, m.characters + utf8.RuneCount(d.Text[m.offset:end])}
		}
	})
	m := d.milestones[sort.Search(len(d.milestones), func(i int) bool { return d.milestones[i].offset > offset })-1]
	return m.characters + utf8.RuneCount(d.Text[m.offset:offset])
}

// Lines returns the span of lines first to last, with the last line's ending.
// Lines past the end of the file are empty.
func (d *Doc) Lines(first, last int) Span {
	starts := d.lineStarts()
	span := Span{len(d.Text), len(d.Text)}
	if first <= len(starts) {
		span.Start = starts[first-1]
	}
	if last < len(starts) {
		span.End = starts[last]
	}
	return span
}

// Line returns the text of line n without its ending.
func (d *Doc) Line(n int) []byte { return TrimEOL(d.Lines(n, n).Of(d.Text)) }

// TrimEOL removes one line ending from the end of b.
func TrimEOL(b []byte) []byte {
	if rest, ok := bytes.CutSuffix(b, []byte{'\n'}); ok {
		return bytes.TrimSuffix(rest, []byte{'\r'})
	}
	return b
}

// LF returns b with each CRLF turned into LF. It may return b itself.
func LF(b []byte) []byte {
	if bytes.IndexByte(b, '\r') < 0 {
		return b
	}
	return bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n"))
}
