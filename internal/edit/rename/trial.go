package rename

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// A spot is a place in the files as they are now. All of an edit is one spot,
// which lets the tree before a rename be compared with the tree after it.
type spot struct {
	path   string
	offset int
}

func (s spot) compare(t spot) int { return cmp.Or(strings.Compare(s.path, t.path), s.offset-t.offset) }

// A trial is a plan laid over the index.
type trial struct {
	before, after *graph.Graph
	moves         map[string]string // from the new path to the old
	shifts        map[string][]shift
}

// A shift is one edit, as it lies in the old text and in the new.
type shift struct{ before, after text.Span }

func (r *renaming) try(ctx context.Context, changes []edit.Change) (*trial, error) {
	t := &trial{before: r.graph, moves: map[string]string{}, shifts: map[string][]shift{}}
	files := map[string][]byte{}
	for _, c := range changes {
		files[c.Path] = nil
		files[cmp.Or(c.MoveTo, c.Path)] = asUTF8(edit.Splice(c.Base.Text, c.Edits))
		t.moves[c.MoveTo] = c.Path
		growth := 0
		for _, e := range c.Edits {
			after := text.Span{Start: e.Start + growth, End: e.Start + growth + len(e.New)}
			t.shifts[c.Path], growth = append(t.shifts[c.Path], shift{e.Span, after}), after.End-e.End
		}
	}
	view, err := r.view.Overlay(ctx, files)
	if err != nil {
		return nil, err
	}
	t.after = graph.New(view)
	r.revealTarget(t)
	return t, nil
}

// asUTF8 adds the mark that keeps a text from being taken for a legacy encoding.
func asUTF8(src []byte) []byte { return append([]byte(text.UTF8BOM.BOM()), src...) }

// spot returns where a place in either graph lies now.
func (t *trial) spot(g *graph.Graph, place graph.Place) spot {
	path := g.View().Path(place.File)
	path = cmp.Or(t.moves[path], path)
	shifts := t.shifts[path]
	side := func(i int) text.Span {
		if g == t.after {
			return shifts[i].after
		}
		return shifts[i].before
	}
	switch i := sort.Search(len(shifts), func(i int) bool { return side(i).Start > place.Offset }) - 1; {
	case i < 0:
		return spot{path, place.Offset}
	case side(i).Contains(place.Offset):
		return spot{path, shifts[i].before.Start}
	default:
		return spot{path, shifts[i].before.End + place.Offset - side(i).End}
	}
}

// A reading is what the names at one spot stand for.
type reading struct {
	symbol  bool     // the group for certain
	perhaps bool     // the group, if only by a guess
	aliased bool     // the group, under a name that an import or export chose
	others  []string // what else, for certain
}

// undeclared is the reading of what has no declaration in the repository.
const undeclared = "[]"

// read resolves both names in one graph.
func (r *renaming) read(t *trial, g *graph.Graph) map[spot]reading {
	group := map[spot]bool{}
	for _, places := range []map[graph.Place]bool{r.group.places, r.group.namesakes} {
		for place := range places {
			group[t.spot(t.before, place)] = true
		}
	}
	readings := map[spot]reading{}
	for _, use := range slices.Concat(r.uses(g, r.old), r.uses(g, r.To)) {
		if r.isSharedImport(g, use) {
			continue
		}
		at := t.spot(g, graph.Place{File: use.File, Offset: use.Span.Start})
		var foreign []spot
		for _, place := range use.Declarations {
			if declared := t.spot(g, place); !group[declared] {
				foreign = append(foreign, declared)
			}
		}
		slices.SortFunc(foreign, spot.compare)
		reading, exact := readings[at], use.Certainty == api.CertaintyExact
		if len(foreign) < len(use.Declarations) {
			reading.perhaps, reading.symbol, reading.aliased = true, reading.symbol || exact, use.Aliased
		}
		if exact && (len(foreign) > 0 || len(use.Declarations) == 0) {
			reading.others = append(reading.others, fmt.Sprint(slices.Compact(foreign)))
		}
		readings[at] = reading
	}
	return readings
}

// checkBindings refuses unless every use of either name would bind as it does now.
func (r *renaming) checkBindings(ctx context.Context, changes []edit.Change) error {
	if err := r.checkScopes(); err != nil {
		return err
	}
	t, err := r.try(ctx, changes)
	if err != nil {
		return err
	}
	if err := r.checkGroup(t); err != nil {
		return err
	}
	left := map[spot]bool{}
	for _, s := range r.sites {
		left[spot{s.path, s.span.Start}] = s.status == outOfScope || s.status == uncertain
	}
	// What a skipped site passes on, such as a re-export, no longer arrives.
	partial := len(r.withStatus(outOfScope)) > 0 || len(r.withStatus(uncertain)) > 0
	before, after := r.read(t, t.before), r.read(t, t.after)
	for _, at := range slices.SortedFunc(maps.Keys(before), spot.compare) {
		was, now := before[at], after[at]
		lost := slices.ContainsFunc(was.others, func(other string) bool { return !slices.Contains(now.others, other) })
		gained := slices.ContainsFunc(now.others, func(other string) bool { return !slices.Contains(was.others, other) })
		dangling := partial && slices.Equal(now.others, []string{undeclared})
		switch {
		case left[at]:
		case r.target.IsMember() && !was.perhaps && now.perhaps && !now.symbol && slices.Equal(was.others, []string{undeclared}): // a library's member, now a guess
		case now.symbol && !was.perhaps && !t.edits(at):
			return r.conflictAt(at.path, at.offset, "%s would capture another use of the name %s", r.view.ID(r.target.Sym), r.To)
		case was.symbol && gained && !dangling:
			return r.conflictAt(at.path, at.offset, "another %s would hide %s", r.To, r.view.ID(r.target.Sym))
		case was.symbol && !now.perhaps && !partial, lost:
			return r.conflictAt(at.path, at.offset, "as %s, a name would no longer mean what it does", r.To)
		}
	}
	return nil
}

// edits reports whether an edit starts at a spot.
func (t *trial) edits(at spot) bool {
	_, found := slices.BinarySearchFunc(t.shifts[at.path], at.offset, func(s shift, offset int) int { return s.before.Start - offset })
	return found
}

// checkGroup refuses if the renamed symbol would override, or merge with, something else, and warns if it is a test no more.
func (r *renaming) checkGroup(t *trial) error {
	path := r.target.File.Path()
	for to, from := range t.moves {
		if from == path && to != "" {
			path = to
		}
	}
	v := t.after.View()
	file, ok := v.Lookup(path)
	target := index.Sym{File: file, N: -1}
	if ok {
		target.N = r.renamedIn(t, file, v.Outline(file))
	}
	if target.N < 0 {
		return refusal.New(api.NameConflict, "%s would not be read as a definition under the name %s. Choose another.", r.view.ID(r.target.Sym), r.To)
	}
	if tests := &r.language.Rules().Tests; tests.Runs(r.target) && !tests.Runs(rules.SymbolOf(t.after, target)) {
		r.warnings = append(r.warnings, fmt.Sprintf("under the name %s, a test runner does not find this test by default", r.To))
	}
	var joined []spot
	for place := range groupOf(t.after, target).places {
		if at := t.spot(t.after, place); !t.edits(at) && !r.newlyImplements(v, place) {
			joined = append(joined, at)
		}
	}
	if len(joined) == 0 {
		return nil
	}
	first := slices.MinFunc(joined, spot.compare)
	return r.conflictAt(first.path, first.offset, "%s would override or repeat another %s", r.view.ID(r.target.Sym), r.To)
}

// newlyImplements reports whether place is a method of another type, with which
// the target merely comes to share an implicit interface.
func (r *renaming) newlyImplements(v *index.View, place graph.Place) bool {
	theirs := v.Symbol(index.Sym{File: place.File, N: v.Outline(place.File).At(place.Offset)}).Qualified
	return r.rules.ImplicitInterfaces && r.target.IsMember() && theirs != strings.TrimSuffix(r.target.Qualified, r.old)+r.To
}
