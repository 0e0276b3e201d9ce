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

func (c *Case) encode(w *wire.Writer) {
	if w.Bool(c != nil); c == nil {
		return
	}
	w.String(c.ID)
	w.String(c.File)
	w.String(c.Name)
	w.Uint(c.Span.Start)
	w.Uint(c.Span.End)
	w.Bool(c.Doc)
	w.Bool(c.Hollow)
}

func decodeCase(r *wire.Reader) *Case {
	if !r.Bool() {
		return nil
	}
	return &Case{ID: r.String(), File: r.String(), Name: r.String(), Span: text.Span{Start: r.Uint(), End: r.Uint()}, Doc: r.Bool(), Hollow: r.Bool()}
}
