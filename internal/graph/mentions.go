package graph

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A word is a name in the languages of one family.
type word struct {
	family *eval.Family
	name   string
}

// mentions holds what the occurrences of a word lead to. Each file is linked once,
// however many declarations share the name.
type mentions struct {
	name    string
	files   []index.FileID // all that have the word
	linked  map[index.FileID]bool
	edges   map[index.Sym][]Edge      // by target
	aliases map[eval.Decl][]eval.Decl // by target
}

func (g *Graph) mentionsOf(family *eval.Family, name string) *mentions {
	return eval.Remember(g.mentions, word{family, name}, func(word) *mentions {
		return &mentions{
			name: name, files: g.ev.InFamily(family, g.view.Mentioning(name)),
			linked: map[index.FileID]bool{}, edges: map[index.Sym][]Edge{}, aliases: map[eval.Decl][]eval.Decl{},
		}
	})
}

// link adds those of the files that m lacks.
func (g *Graph) link(m *mentions, files []index.FileID) {
	if len(m.linked) == len(m.files) {
		return
	}
	var edges []Edge
	for u := range g.ev.Units(files) {
		if m.linked[u.ID] {
			continue
		}
		m.linked[u.ID] = true
		edges = g.appendEdgesOf(edges[:0], u, m.name)
		for _, e := range edges {
			m.edges[e.To] = append(m.edges[e.To], e)
		}
		for _, id := range u.AliasesOf(m.name) {
			for _, target := range g.ev.Resolve(u, u.Bindings[id].Value).Decls {
				target.Frame = nil
				m.aliases[target] = append(m.aliases[target], eval.Decl{Unit: u, ID: id})
			}
		}
	}
}

// appendEdgesOf appends the edges of the occurrences of name in u.
func (g *Graph) appendEdgesOf(edges []Edge, u *eval.Unit, name string) []Edge {
	for _, id := range u.Occurrences(name) {
		edges = g.appendEdges(edges, u, id)
	}
	return edges
}

func has(sorted []index.FileID, file index.FileID) bool {
	_, found := slices.BinarySearch(sorted, file)
	return found
}

// Doubts lists the occurrences of sym's name that are not known to stand for it, but may.
func (g *Graph) Doubts(sym index.Sym) []Use {
	name, family := g.view.Symbol(sym).Name, g.ev.Unit(sym.File).Family
	files := g.mentionsOf(family, name).files
	if d, ok := g.ev.DeclOf(sym); ok {
		files = family.MayUse(d, files)
	}
	var doubts []Use
	for _, file := range files {
		g.ev.Step()
		open := eval.Remember(g.doubtful, mention{file: file, name: name}, func(mention) []Use {
			return eval.Filter(g.UsesIn(file, name), func(use Use) bool {
				return use.Position != Declaration && (use.loose || use.Certainty != api.CertaintyExact)
			})
		})
		for _, use := range open {
			if !slices.Contains(use.Targets, sym) && g.MayBe(use, sym) {
				doubts = append(doubts, use)
			}
		}
	}
	return doubts
}
