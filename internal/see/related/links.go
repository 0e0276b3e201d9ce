package related

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
)

// Past the first hop the graph adds little recall for its cost, so it is followed
// only where that is cheap, unless the query asks for more than the default.
const (
	maxFrontier      = 6 // symbols whose edges are followed at each hop
	thoroughFrontier = 100
	maxMentions      = 4    // files that may use a symbol whose users are looked up
	maxFollowed      = 3000 // bytes of a function whose callees are looked up
	maxNeighbours    = 400
)

// links sums up the edges of the changed symbol.
type links struct {
	callers, callees int
	files            map[index.FileID]float32 // how many of its neighbours each file holds
}

// A hop is a symbol that the walk has reached.
type hop struct {
	sym      index.Sym
	weight   float32 // damped by the degree of each symbol on the way
	outwards bool    // the last edge led from the change towards it
}

// followLinks adds the functions within depth edges of the change.
func (s *search) followLinks(depth int) *links {
	l := &links{files: map[index.FileID]float32{}}
	if depth < 1 {
		return l
	}
	frontier, limit := s.firstHop(l), maxFrontier
	if s.thorough {
		limit = thoroughFrontier
	}
	seen := map[index.Sym]bool{}
	for _, d := range s.definitions {
		seen[d] = true
	}
	for distance := 2; distance <= depth && len(frontier) > 0; distance++ {
		var next []hop
		followed := 0
		for _, h := range frontier {
			if !seen[h.sym] && followed < limit {
				seen[h.sym], followed = true, followed+1
				next = append(next, s.nextHop(h)...)
			}
		}
		frontier = next
	}
	return l
}

func (s *search) firstHop(l *links) []hop {
	var frontier []hop
	for _, outwards := range [...]bool{true, false} {
		var edges []graph.Edge
		for _, d := range s.definitions {
			edges = append(edges, s.edges(d, outwards)...)
		}
		ends := s.ends(edges, outwards)
		for _, end := range ends {
			l.files[end.File]++
			if s.thorough || s.view.Symbol(end).Kind.Callable() {
				frontier = append(frontier, hop{end, 1 / sqrt(len(ends)), outwards})
			}
		}
		if l.callers = len(ends); outwards {
			l.callees = len(ends)
		}
		for _, e := range edges {
			if x := s.addEnd(e, outwards); x != nil {
				x[edgeFeature(e.Kind, outwards)] = 1
				x[guessed] = yes(e.Certainty == api.CertaintyLikely && (x[guessed] == 1 || x[edgeShare] == 0))
				x[edgeShare] = max(x[edgeShare], 1/sqrt(len(ends)))
			}
		}
	}
	// The changed file is decoded already, and its symbols tell most.
	slices.SortStableFunc(frontier, func(a, b hop) int { return int(yes(b.sym.File == s.seed.File) - yes(a.sym.File == s.seed.File)) })
	return frontier
}

func (s *search) addEnd(e graph.Edge, outwards bool) *Vector {
	if len(s.found) >= maxNeighbours {
		return s.found[far(e, outwards)]
	}
	return s.add(far(e, outwards))
}

func edgeFeature(kind api.EdgeKind, outwards bool) Feature {
	switch {
	case kind == api.EdgeCall && outwards:
		return callee
	case kind == api.EdgeCall:
		return caller
	case kind == api.EdgeReference && outwards:
		return usedBy
	case kind == api.EdgeReference:
		return uses
	}
	return overrides
}

// nextHop adds and returns the functions one edge further in the direction of h.
// It also adds the other callers of a callee.
func (s *search) nextHop(h hop) []hop {
	step := func(outwards bool, feature Feature) (next []hop) {
		ends := s.ends(s.edges(h.sym, outwards), outwards)
		for _, end := range ends {
			if x := s.add(end); x != nil {
				next = append(next, hop{end, h.weight / sqrt(len(ends)), outwards})
				x[feature] += h.weight / sqrt(len(ends))
			}
		}
		return next
	}
	switch cheap := !s.costlyToFind(h.sym); {
	case h.outwards && cheap:
		step(false, sharedCallee)
	case cheap || s.thorough && !h.outwards:
		return step(false, twoHops)
	}
	if symbol := s.view.Symbol(h.sym); h.outwards && symbol.Kind.Callable() && (s.thorough || symbol.Span.Len() <= maxFollowed) {
		return step(true, twoHops)
	}
	return nil
}

// costlyToFind reports whether many files would have to be linked to find the users of sym.
func (s *search) costlyToFind(sym index.Sym) bool {
	symbol := s.view.Symbol(sym)
	return sym.N < 0 || symbol.Constructs() || len(s.graph.Mentioning(symbol.Name)) > maxMentions
}

func (s *search) edges(sym index.Sym, outwards bool) []graph.Edge {
	if outwards {
		return s.graph.Out(sym)
	}
	return s.graph.In(sym)
}

func far(e graph.Edge, outwards bool) index.Sym {
	if outwards {
		return e.To
	}
	return e.From
}

// ends lists where edges lead, once each. Tests count only for a changed test.
func (s *search) ends(edges []graph.Edge, outwards bool) []index.Sym {
	var ends []index.Sym
	for _, e := range edges {
		if end := far(e, outwards); s.seedIsTest || !s.view.IsTest(end) {
			ends = append(ends, end)
		}
	}
	slices.SortFunc(ends, index.Sym.Compare)
	return slices.Compact(ends)
}
