package explore

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/see/pack"
)

// declarationBytes is as much of a type as a list of neighbours shows.
const declarationBytes = 1200

func lists(n *api.Neighbourhood) []*[]api.Neighbour {
	return []*[]api.Neighbour{&n.Types, &n.Callees, &n.Callers, &n.Family, &n.Tests}
}

func longestList(n *api.Neighbourhood) (rows int) {
	for _, list := range lists(n) {
		rows = max(rows, len(*list))
	}
	return rows
}

// cutNeighbours returns up to rows of each list, and how many that leaves out.
func cutNeighbours(n *api.Neighbourhood, rows int) (api.Neighbourhood, int) {
	short, omitted := *n, 0
	for _, list := range lists(&short) {
		kept, others := split(*list, rows)
		*list, omitted = kept, omitted+others
	}
	return short, omitted
}

// A surveyor finds the neighbours of one symbol. The links of its members count as its own.
type surveyor struct {
	p      *project.Project
	graph  *graph.Graph
	packer *pack.Packer
	centre index.Sym
	// excerpts holds each line once, since a minified one has all the callers.
	excerpts map[fileLine]string
}

type fileLine struct {
	file index.FileID
	line int
}

// inside returns the symbol and its members.
func (s surveyor) inside() []index.Sym {
	symbols := s.graph.View().Outline(s.centre.File).Symbols
	all := []index.Sym{s.centre}
	for n := s.centre.N + 1; n < len(symbols) && symbols[s.centre.N].Span.Covers(symbols[n].Span); n++ {
		all = append(all, index.Sym{File: s.centre.File, N: n})
	}
	return all
}

// maxRelays is how many callers are followed one step further, to find the tests that call them.
const maxRelays = 20

func (s surveyor) survey() (*api.Neighbourhood, error) {
	v, n := s.graph.View(), &api.Neighbourhood{}
	seen := map[index.Sym]bool{}
	isNew := func(sym index.Sym) bool { was := seen[sym]; seen[sym] = true; return !was }
	for _, sym := range s.inside() {
		seen[sym] = true
	}
	for _, sym := range s.graph.OverrideGroup(s.centre).Symbols {
		if isNew(sym) {
			n.Family = append(n.Family, api.Neighbour{Entry: entryOf(v, sym)})
		}
	}
	incoming := slices.DeleteFunc(codeFirst(v, s.graph.In(s.centre)), func(e graph.Edge) bool { return seen[e.From] })
	for _, sym := range s.inside() {
		for _, e := range s.graph.Out(sym) {
			if e.To.N != facts.ModuleIndex && isNew(e.To) {
				s.addOutgoing(n, e)
			}
		}
	}
	clear(seen)
	var relayed []graph.Edge
	lines := map[index.Sym][]int{}
	for _, e := range incoming {
		lines[e.From] = append(lines[e.From], e.Line)
	}
	for _, e := range incoming {
		if !isNew(e.From) {
			continue
		}
		if err := s.addIncoming(n, e, lines[e.From]); err != nil {
			return nil, err
		}
		if !v.IsTest(e.From) && e.From.N != facts.ModuleIndex && len(n.Callers) <= maxRelays {
			relayed = append(relayed, s.graph.In(e.From)...)
		}
	}
	for _, e := range relayed {
		if v.IsTest(e.From) && isNew(e.From) {
			n.Tests = append(n.Tests, api.Neighbour{Entry: entryOf(v, e.From), Via: v.Symbol(e.To).Qualified})
		}
	}
	return n, nil
}

// smallClass is the most lines that a class may have for its declaration to be shown.
const smallClass = 20

func (s surveyor) addOutgoing(n *api.Neighbourhood, e graph.Edge) {
	neighbour := api.Neighbour{Entry: entryOf(s.graph.View(), e.To), Likely: e.Certainty != api.CertaintyExact}
	if neighbour.Kind.Callable() {
		n.Callees = append(n.Callees, neighbour)
		return
	}
	symbols := s.graph.View().Outline(e.To.File).Symbols
	owner := s.graph.View().ID(index.Sym{File: e.To.File, N: symbols[e.To.N].Parent})
	if slices.ContainsFunc(n.Types, func(t api.Neighbour) bool { return t.ID == owner && strings.Contains(t.Excerpt, neighbour.Signature) }) {
		return
	}
	if e.To.N+1 == len(symbols) || symbols[e.To.N+1].Parent != e.To.N || neighbour.EndLine-neighbour.StartLine < smallClass {
		neighbour.Excerpt = text.Clip(strings.TrimSpace(s.packer.Declaration(e.To)), declarationBytes)
	}
	n.Types = append(n.Types, neighbour)
}

// addIncoming adds the symbol that e comes from, with all the lines in which it uses the centre.
func (s surveyor) addIncoming(n *api.Neighbourhood, e graph.Edge, lines []int) error {
	v := s.graph.View()
	neighbour := api.Neighbour{Entry: entryOf(v, e.From), Likely: e.Certainty != api.CertaintyExact, Line: e.Line}
	if v.IsTest(e.From) {
		n.Tests = append(n.Tests, neighbour)
		return nil
	}
	doc, err := v.Source(e.File)
	if err != nil {
		return err
	}
	excerpt := func(line int) string {
		key := fileLine{e.File, line}
		if _, known := s.excerpts[key]; !known {
			s.excerpts[key] = text.Clip(strings.TrimSpace(s.p.Redactor.Mask(string(doc.Line(line)))), lineBytes)
		}
		return s.excerpts[key]
	}
	neighbour.Excerpt = excerpt(e.Line)
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		if line != e.Line {
			neighbour.OtherUses = append(neighbour.OtherUses, api.UseLine{Line: line, Excerpt: excerpt(line)})
		}
	}
	n.Callers = append(n.Callers, neighbour)
	return nil
}

// unresolved names, once each, the calls whose callee is not known.
func (s surveyor) unresolved() []string {
	names := []string{}
	for _, sym := range s.inside() {
		for _, call := range s.graph.Calls(sym).Unresolved {
			names = append(names, call.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
