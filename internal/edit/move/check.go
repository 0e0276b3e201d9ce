package move

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/moving"
)

// check lays the finished move over the index, and refuses unless it holds together.
func (m *mover) check(ctx context.Context) error {
	w := m.work
	files := map[string][]byte{}
	for _, f := range w.Opened() {
		if f.Changed() || f.Created || f.NewPath() != f.Path && w.Moves[f.Path] != "" {
			// The mark keeps the new text from being taken for a legacy encoding.
			files[f.Path], files[f.NewPath()] = nil, append([]byte(text.UTF8BOM.BOM()), f.Src...)
			if to := f.NewPath(); to != f.Path && m.exists(to) {
				return refusal.New(api.NameConflict, "%s must move along, but %s exists. Choose another path.", f.Path, to)
			}
		}
	}
	view, err := w.View.Overlay(ctx, files)
	if err != nil {
		return err
	}
	after := graph.New(view)
	stopped := after.Ask(ctx, func() {
		for _, language := range m.languages {
			if err = m.turnTo(language).Check(w, after); err != nil {
				return
			}
		}
		err = m.checkBindings(after)
		m.warnOfLostTests(after)
	})
	if stopped != nil {
		return stopped
	}
	return err
}

// A dependence is that of one symbol on a top-level symbol, both named as they are after the move.
type dependence struct{ user, name, target string }

// checkBindings refuses unless each symbol of the files that the move looked at would use the same top-level symbols as now.
func (m *mover) checkBindings(after *graph.Graph) error {
	w := m.work
	was, now := map[dependence]bool{}, map[dependence]bool{}
	var files []*moving.File
	for _, f := range w.Opened() {
		if lang.For(f.Path) != nil && (f.Changed() || f.NewPath() != f.Path || !m.skipped && slices.ContainsFunc(m.words, func(word string) bool { return text.HasWord(f.Src, word) })) {
			files = append(files, f)
		}
	}
	for _, f := range files {
		if id, ok := after.View().Lookup(f.NewPath()); ok {
			for _, r := range after.References(id, "") {
				for _, d := range dependencies(after.View(), r, func(p graph.Place) string { return after.View().Path(p.File) }) {
					now[d] = true
				}
			}
		}
	}
	for _, f := range files {
		for _, r := range f.References() {
			found := dependencies(w.View, r, w.HomeOf)
			for _, d := range found {
				was[d] = true
			}
			if len(found) > 0 && r.Certainty == api.CertaintyExact && (r.Free || r.In != "") && !slices.ContainsFunc(found, func(d dependence) bool { return now[d] }) {
				return f.Refuse(api.NameConflict, r.Span.Start, "after the move, %s at %s would no longer mean %s. Rename one of the two if the name is taken there, or move the code with `ctx patch`.",
					r.Name, f.At(r.Span.Start), w.View.ID(r.Targets[0]))
			}
		}
	}
	return m.checkCapture(files, was, now)
}

// checkCapture refuses if a name of the language or of a library would come to mean a symbol of the repository.
func (m *mover) checkCapture(files []*moving.File, was, now map[dependence]bool) error {
	gained := map[[2]string]string{}
	for d := range now {
		if key := [2]string{d.user, d.name}; !was[d] {
			gained[key] = max(gained[key], d.target)
		}
	}
	for _, f := range files {
		for _, r := range f.References() {
			if !r.Free || r.Binds != graph.BindsExternal || r.Role == facts.RoleImport {
				continue
			}
			if target := gained[[2]string{userOf(m.work.View, r, m.work.HomeOf), r.Name}]; target != "" {
				return f.Refuse(api.NameConflict, r.Span.Start, "after the move, %s at %s would come to mean %s. Rename that first, or move to another file.", r.Name, f.At(r.Span.Start), target)
			}
		}
	}
	return nil
}

func userOf(v *index.View, r graph.Reference, home func(graph.Place) string) string {
	user, name := v.Symbol(index.Sym{File: r.File, N: v.Outline(r.File).At(r.Span.Start)}), ""
	if user.Kind != api.KindNamespace { // whose name may be a path, which the move changes
		name = user.Name
	}
	return facts.ID(home(graph.Place{File: r.File, Offset: r.Span.Start}), name)
}

func dependencies(v *index.View, r graph.Reference, home func(graph.Place) string) (found []dependence) {
	if r.Role == facts.RoleImport || slices.ContainsFunc(v.Outline(r.File).Imports, func(s facts.ImportStatement) bool { return s.Span.Contains(r.Span.Start) }) {
		return nil
	}
	for _, target := range r.Targets {
		if s := v.Symbol(target); s.Parent == facts.ModuleIndex && s.Name == s.Qualified {
			found = append(found, dependence{userOf(v, r, home), r.Name, facts.ID(home(graph.Place{File: target.File, Offset: s.NameSpan.Start}), s.Qualified)})
		}
	}
	return found
}
