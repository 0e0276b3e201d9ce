package rename

import (
	"bytes"
	"path"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/facts"
)

// rewrite makes the edit of every renamed site that has none yet.
func (r *renaming) rewrite() {
	for _, s := range r.withStatus(renamed) {
		if !s.byServer {
			s.edits = append(s.edits, r.respell(s, r.editOf(s)))
		}
	}
}

// editOf spells out a shorthand of which one side is renamed, and shortens a
// pair whose sides become one word, so that renaming back restores the text.
func (r *renaming) editOf(s *site) text.Edit {
	if s.edit != nil {
		return *s.edit
	}
	var key, value, stays bool
	for _, p := range s.parts {
		changes := p.status != other
		key, value = key || changes && p.Form == facts.FormPattern, value || changes && p.Form == facts.FormShorthand
		stays = stays || !changes
	}
	e := text.Edit{Span: s.span, New: r.To}
	switch alone, modes := stays || len(s.parts) == 1, r.modesBefore(s, s.span.Start); {
	case key && alone:
		e.Start, e.New = e.Start-len(modes), r.To+": "+modes+r.old
	case value && alone:
		e.Start, e.New = e.Start-len(modes), r.old+": "+modes+r.To
	case r.rules.Shortens != nil:
		return r.shortened(s, e)
	}
	return e
}

// modesBefore returns the keywords, such as "ref mut ", that end at an offset.
func (r *renaming) modesBefore(s *site, offset int) string {
	start := offset
	for _, mode := range r.rules.Modes {
		rest, found := bytes.CutSuffix(bytes.TrimRight(s.doc.Text[:start], " \t\r\n"), []byte(mode))
		if found && s.nodeAt(len(rest)).Text() == mode {
			start = len(rest)
		}
	}
	return string(s.doc.Text[start:offset])
}

// shortened returns the edit that writes "old: new" or "new: old" as one word, if
// the site is part of such a property and the language allows it. Otherwise it returns plain.
func (r *renaming) shortened(s *site, plain text.Edit) text.Edit {
	const between = 16 // room for the colon and the modes
	src, from := s.doc.Text, max(0, s.span.Start-between-len(r.To))
	for word := range text.Words(src[from:min(len(src), s.span.End+between+len(r.To))], r.To) {
		at := from + word.Start
		key, value := s.nodeAt(min(at, s.span.Start)), s.nodeAt(max(at, s.span.Start))
		if !key.OK() || !value.OK() || key.End() > value.Start() || key.Span().Len()+value.Span().Len() != len(r.old)+len(r.To) {
			continue
		}
		if modes := r.modesBefore(s, value.Start()); string(src[key.End():value.Start()]) == ": "+modes && r.rules.Shortens(key, value) {
			return text.Edit{Span: text.Span{Start: key.Start(), End: value.End()}, New: modes + r.To}
		}
	}
	return plain
}

// rewriteDerived edits the names that are made from the target's.
func (r *renaming) rewriteDerived() error {
	if r.rules.Derived == nil {
		return nil
	}
	for _, place := range r.rules.Derived(r.target, r.To) {
		if name := r.view.Path(place.File); r.inScope(name) {
			s, err := r.sourceAt(name)
			if err != nil {
				return err
			}
			s.edits = append(s.edits, text.Edit{Span: text.Span{Start: place.Offset, End: place.Offset + len(r.old)}, New: r.To})
		}
	}
	return nil
}

// changes returns the edits of all files, in order.
func (r *renaming) changes() ([]edit.Change, error) {
	if err := r.rewriteDerived(); err != nil {
		return nil, err
	}
	var changes []edit.Change
	for _, s := range r.sources {
		if len(s.edits) == 0 {
			continue
		}
		var err error
		if s.edits, err = edit.Ordered(s.path, s.doc, s.edits); err != nil {
			return nil, err
		}
		c := edit.Change{Path: s.path, Base: s.doc, Edits: s.edits, MoveTo: r.newPath(s)}
		if c.MoveTo != "" && r.project.Repo.IsFile(c.MoveTo) {
			return nil, refusal.New(api.NameConflict, "%s must move with its type, but %s exists. Choose another name.", s.path, c.MoveTo)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// newPath returns where a file must move because it is named after the target, or "".
func (r *renaming) newPath(s *source) string {
	ext := path.Ext(s.path)
	if !r.rules.NamesFile || !s.indexed || s.id != r.target.File.ID || r.target.Parent != facts.ModuleIndex || !r.target.Kind.Container() || path.Base(s.path) != r.old+ext {
		return ""
	}
	return path.Join(path.Dir(s.path), r.To+ext)
}
