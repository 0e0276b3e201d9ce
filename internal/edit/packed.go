package edit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
)

// Between returns the edits, line by line, that turn doc into now.
func Between(doc *text.Doc, now []byte) []text.Edit {
	var edits []text.Edit
	after := text.Plain(now)
	for _, r := range differing(doc, after) {
		edits = append(edits, text.Edit{Span: r.before.in(doc), New: string(r.after.in(after).Of(now))})
	}
	return edits
}

// differing compares all lines of two versions.
func differing(before, after *text.Doc) (regions []region) {
	lines := func(doc *text.Doc) []string { return slices.Collect(strings.Lines(doc.Source())) }
	for _, d := range lcs.DiffLines(lines(before), lines(after)) {
		regions = append(regions, region{lineSpan{d.Start, d.End}, lineSpan{d.ReplStart, d.ReplEnd}})
	}
	return regions
}

func (s lineSpan) in(doc *text.Doc) text.Span {
	return text.Span{Start: doc.Lines(s.first+1, s.first+1).Start, End: doc.Lines(s.end+1, s.end+1).Start}
}

// pack turns ordered edits of a text that lies within its file into those of the file.
func pack(path string, doc *text.Doc, edits []text.Edit) (*text.Doc, []text.Edit, error) {
	if doc.Packed == nil || len(edits) == 0 {
		return doc.Outer(), edits, nil
	}
	now, err := doc.Packed.Pack(Splice(doc.Text, edits))
	if err != nil {
		return nil, nil, refuse(api.InvalidRequest, path, "in %s, %v.", path, err)
	}
	return doc.Outer(), Between(doc.Outer(), now), nil
}

func isPacked(before, after *text.Doc) bool { return before.Packed != nil || after.Packed != nil }
