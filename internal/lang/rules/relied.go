package rules

import (
	"regexp"
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/moving"
)

// This file helps a rename or a move find uses that do not spell out a symbol's name.

// Carried lists the top-level symbols that a move takes out of f.
func Carried(w *moving.Work, f *moving.File) (symbols []Symbol) {
	for n, s := range w.View.Outline(f.ID).Symbols {
		if s.Parent == facts.ModuleIndex && f.Carries(s.NameSpan.Start) {
			symbols = append(symbols, SymbolOf(w.Graph, index.Sym{File: f.ID, N: n}))
		}
	}
	return symbols
}

// Group returns where all that must keep one name with s is declared.
func (s Symbol) Group() []graph.Place { return s.Graph.OverrideGroup(s.Sym).Places }

// InGroup returns the first thing that find returns for a symbol which must keep one name with s.
func (s Symbol) InGroup(find func(Symbol) *Reliance) *Reliance {
	for _, sym := range s.Graph.OverrideGroup(s.Sym).Symbols {
		if found := find(SymbolOf(s.Graph, sym)); found != nil {
			return found
		}
	}
	return nil
}

// Built returns where one of the files that accept takes builds names, from a start or an end that the name of s has.
func (s Symbol) Built(accept func(index.FileID) bool) *Reliance {
	v := s.File.View
	for cut := 1; cut < len(s.Name); cut++ {
		start, end := s.Name[:cut], s.Name[cut:]
		patterns := []string{start + "*", "*" + end}
		if len(v.Mentioning(end)) > 0 || '0' <= end[0] && end[0] <= '9' {
			patterns = append(patterns, start+"?")
		}
		if len(v.Mentioning(start)) > 0 {
			patterns = append(patterns, "?"+end)
		}
		for _, pattern := range patterns {
			key := facts.BuiltKey(pattern)
			for _, file := range v.Mentioning(key) {
				links := v.Links(file)
				n := slices.IndexFunc(links.Bindings, func(b facts.Binding) bool { return links.Strings[b.Name] == key })
				if n >= 0 && v.File(file).Family == v.File(s.File.ID).Family && accept(file) {
					return builtAs(graph.Place{File: file, Offset: int(links.Bindings[n].At)}, pattern)
				}
			}
		}
	}
	return nil
}

func builtAs(at graph.Place, pattern string) *Reliance {
	return &Reliance{at, "may be meant by a name that is built as " + pattern}
}

// Related reports whether a file may reach the member s: it declares or names its type, or the type's file names what it declares.
// Any file may reach what is no member.
func (s Symbol) Related(file index.FileID) bool {
	v := s.File.View
	return !s.IsMember() || file == s.File.ID || slices.Contains(v.Mentioning(s.Owner().Name), file) ||
		slices.ContainsFunc(v.Outline(file).Symbols, func(other facts.Symbol) bool {
			return other.Kind.Container() && slices.Contains(v.Mentioning(other.Name), s.File.ID)
		})
}

// Search returns the first match of pattern in the files of f's tree that have word, and a path that accept takes.
func (f File) Search(word, pattern string, accept func(path string) bool) (graph.Place, bool) {
	re := regexp.MustCompile(pattern)
	for _, id := range f.View.Containing(word) {
		if !accept(f.View.Path(id)) {
			continue
		}
		if at := re.FindIndex(File{f.View, id}.Text()); at != nil {
			return graph.Place{File: id, Offset: at[0]}, true
		}
	}
	return graph.Place{}, false
}
