package index

import (
	"maps"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
)

// The index holds no inner symbols. A question about one parses its file, and
// works on a view in which that one is a symbol like any other.

// Inner returns the outline of a file with its inner symbols. A file that can no longer be read has none.
func (v *View) Inner(id FileID) *facts.Outline {
	if o := v.slots.of(id).inner.Load(); o != nil {
		return o
	}
	doc, err := v.Source(id)
	if err != nil {
		return v.Outline(id)
	}
	v.slots.of(id).inner.Store(v.Languages().Parse(v.Path(id), doc).WithInner().Outline)
	return v.slots.of(id).inner.Load()
}

// Reveal returns a view in which what typed names, as Find reads it, is a symbol
// even if it is inner. hash may be empty. A Sym of v does not hold in the result.
func (v *View) Reveal(typed, hash string) *View {
	files, name := v.Defining(lastWord(typed)), strings.TrimSpace(typed)
	file, rest := symid.Split(typed, v.isFile)
	if id, err := v.FindFile(file); file != "" && err == nil {
		return v.RevealIn(id, rest, hash)
	}
	if slices.ContainsFunc(files, func(id FileID) bool { return symid.Fits(v.Path(id), v.Outline(id), name, hash) }) {
		return v
	}
	for _, id := range v.mayHoldInner(name) {
		v = v.RevealIn(id, name, hash)
	}
	return v
}

// RevealIn is Reveal for a name in one file.
func (v *View) RevealIn(id FileID, name, hash string) *View {
	if name == facts.ModuleName || symid.Fits(v.Path(id), v.Outline(id), name, hash) {
		return v
	}
	return v.Revealing(id, symid.Match(v.Path(id), v.Inner(id), name)...)
}

// Revealing returns a view that has the symbols of Inner(id) at these indexes, and those that hold them.
func (v *View) Revealing(id FileID, indexes ...int) *View {
	var added []facts.Symbol
	all, present := v.Inner(id).Symbols, v.Outline(id)
	for _, n := range indexes {
		for ; n != facts.ModuleIndex; n = all[n].Parent {
			same := func(s facts.Symbol) bool { return s.NameSpan == all[n].NameSpan }
			if !slices.ContainsFunc(present.Symbols, same) && !slices.ContainsFunc(added, same) {
				added = append(added, all[n])
			}
		}
	}
	if len(added) == 0 {
		return v
	}
	w := &View{layout: v.layout, index: v.index, read: v.read, slots: v.slots.clone(), revealed: map[FileID]*File{}}
	maps.Copy(w.revealed, v.revealed)
	w.content.Store(v.content.Load())
	outline, file := present.With(added), *v.File(id)
	file.Symbols = len(outline.Symbols)
	w.revealed[id] = &file
	w.slots.of(id).outline.Store(outline)
	w.slots.of(id).links.Store(v.Links(id).For(outline))
	return w
}

// mayHoldInner lists the files that define a part of a qualified name, other than the last.
func (v *View) mayHoldInner(name string) []FileID {
	var files []FileID
	owners := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
	for _, owner := range owners[:max(0, len(owners)-1)] {
		files = append(files, v.Defining(owner)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// innerOwners returns the symbols that hold the inner symbols which name may mean in a file.
func (v *View) innerOwners(id FileID, name string) (owners []Sym) {
	all := v.Inner(id)
	for _, n := range symid.Match(v.Path(id), all, name) {
		owner := Sym{id, facts.ModuleIndex}
		if at := all.Owner(n); at != facts.ModuleIndex {
			owner.N = v.Outline(id).NamedAt(all.Symbols[at].NameSpan.Start)
		}
		owners = append(owners, owner)
	}
	return slices.Compact(owners)
}

func lastWord(name string) string {
	return strings.TrimSpace(name[strings.LastIndexAny(name, ".:")+1:])
}
