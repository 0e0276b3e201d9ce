package rename

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// augments reports whether sym adds to a declaration of its name that lies elsewhere.
func augments(g *graph.Graph, sym index.Sym) bool {
	return rulesOf(g.View().Path(sym.File)).Augments.Holds(rules.SymbolOf(g, sym))
}

// A group is the declarations that take the new name together.
type group struct {
	symbols []index.Sym
	places  map[graph.Place]bool // of the symbols, and of members that are none
	// namesakes are declared by a use of one of them, and have its name.
	namesakes map[graph.Place]bool
	// outside shows why code outside the repository may call one of them by name, if it may.
	outside *graph.Place
	why     string // what relies on the name there, if not a base class or interface
	// functions are those that have the parameter, if the group is of one.
	functions []index.Sym
}

func groupOf(g *graph.Graph, target index.Sym) group {
	if s := rules.SymbolOf(g, target); s.Kind == api.KindParameter {
		return parameterGroup(g, s)
	}
	gr := group{places: map[graph.Place]bool{}, namesakes: map[graph.Place]bool{}}
	v := g.View()
	symbols := v.Outline(target.File).Symbols
	merges := rulesOf(v.Path(target.File)).Merges
	for n := range symbols {
		s, t := &symbols[n], &symbols[target.N]
		if n == target.N || s.Parent == target.N && bearsTypeName(s, t) || s.Qualified == t.Qualified && (s.Flags|t.Flags)&facts.Inner == 0 && merges != nil && merges(s, t) {
			gr.add(g, index.Sym{File: target.File, N: n})
		}
	}
	for _, counterpart := range counterpartsOf(v, target) {
		gr.add(g, counterpart)
	}
	if gr.outside == nil && augments(g, target) {
		gr.outside = new(placeOf(v, target))
	}
	slices.SortFunc(gr.symbols, index.Sym.Compare)
	gr.symbols = slices.Compact(gr.symbols)
	return gr
}

func placeOf(v *index.View, sym index.Sym) graph.Place {
	return graph.Place{File: sym.File, Offset: v.Symbol(sym).NameSpan.Start}
}

// counterpartsOf returns what describes sym in a file of type declarations beside its own, or the
// reverse, and what stands for it under other conditions.
func counterpartsOf(v *index.View, sym index.Sym) (found []index.Sym) {
	own := rulesOf(v.Path(sym.File))
	var files []index.FileID
	if own.Counterparts != nil && v.Symbol(sym).Flags&facts.Exported != 0 {
		files = own.Counterparts(rules.File{View: v, ID: sym.File})
	}
	for _, endings := range own.Stubs {
		for i, ending := range endings {
			stem, ends := strings.CutSuffix(v.Path(sym.File), ending)
			if file, exists := v.Lookup(stem + endings[1-i]); ends && exists {
				files = append(files, file)
			}
		}
	}
	for _, file := range files {
		for n, s := range v.Outline(file).Symbols {
			if s.Qualified == v.Symbol(sym).Qualified {
				found = append(found, index.Sym{File: file, N: n})
			}
		}
	}
	return found
}

func (gr *group) add(g *graph.Graph, sym index.Sym) {
	group := g.OverrideGroup(sym)
	gr.symbols, gr.outside = append(gr.symbols, group.Symbols...), cmp.Or(gr.outside, group.Outside)
	for _, place := range group.Places {
		gr.places[place] = true
	}
}

func (gr *group) join(other group) {
	gr.functions, gr.outside = append(gr.functions, other.functions...), cmp.Or(gr.outside, other.outside)
	maps.Copy(gr.places, other.places)
}

func (gr *group) has(place graph.Place) bool { return gr.places[place] || gr.namesakes[place] }

// count returns how many of the declarations that use stands for are in the group.
func (gr *group) count(use graph.Use) (n int) {
	for _, place := range use.Declarations {
		if gr.has(place) {
			n++
		}
	}
	return n
}

// holds reports whether use stands for the group and for nothing else.
func (gr *group) holds(use graph.Use) bool {
	return len(use.Declarations) > 0 && gr.count(use) == len(use.Declarations)
}

// findRelied asks each language that the group is written in for uses that the sites will not show.
func (r *renaming) findRelied() {
	asked := map[*rules.Rename]bool{}
	for _, sym := range append([]index.Sym{r.target.Sym}, r.group.symbols...) {
		own := rulesOf(r.view.Path(sym.File))
		if asked[own] || own.Relied == nil {
			continue
		}
		asked[own] = true
		if relied := own.Relied(rules.SymbolOf(r.graph, sym)); relied != nil {
			r.group.outside, r.group.why = &relied.Place, relied.Why
			return
		}
	}
}
