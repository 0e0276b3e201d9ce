package testedit

import (
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/base/wire"
)

// Encode writes edits for Decode.
func Encode(w *wire.Writer, edits []Edit) {
	w.Uint(len(edits))
	for _, e := range edits {
		w.String(string(e.Kind))
		e.Old.encode(w)
		e.New.encode(w)
	}
}

// Decode reads what Encode wrote.
func Decode(r *wire.Reader) []Edit {
	edits := make([]Edit, r.Count())
	for i := range edits {
		edits[i] = Edit{Kind(r.String()), decodeCase(r), decodeCase(r)}
	}
	return edits
}

// The forms of a stored case.
const (
	noCase byte = iota
	testCase
	docCase
)

func (c *Case) encode(w *wire.Writer) {
	switch {
	case c == nil:
		w.Byte(noCase)
		return
	case c.Doc:
		w.Byte(docCase)
	default:
		w.Byte(testCase)
	}
	w.String(c.ID)
	w.String(c.File)
	w.String(c.Name)
	w.Uint(c.Span.Start)
	w.Uint(c.Span.End)
}

func decodeCase(r *wire.Reader) *Case {
	form := r.Byte()
	if form == noCase {
		return nil
	}
	return &Case{ID: r.String(), File: r.String(), Name: r.String(), Span: text.Span{Start: r.Uint(), End: r.Uint()}, Doc: form == docCase}
}
