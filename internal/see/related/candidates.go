package related

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// How many candidates each source may bring. They keep the cost of a ranking
// independent of the size of the repository.
const (
	fromSameFile = 250
	fromText     = 60
	fromName     = 30
	fromHistory  = 50
	fromFiles    = 120 // functions of the files that hold the best of the others
	relatedFiles = 6
)

// Candidates are the functions that are scored for one changed symbol, one for each id.
type Candidates struct {
	Syms []index.Sym
	// Vectors has the features of each of Syms. A last one stands for all other
	// functions, if there are any.
	Vectors []Vector
	linked  []bool // edges reach it
}

// A search gathers the evidence around one changed symbol.
type search struct {
	*Ranker
	definitions []index.Sym // those of the changed id
	seed        index.Sym   // the largest of them
	seedIsTest  bool
	thorough    bool // the graph is followed whatever it costs

	found map[index.Sym]*Vector
	links *links
	text  *overlaps
	past  *past
}

// Candidates finds and describes the candidates for the definitions of one changed id. The first of forTask are among them.
func (r *Ranker) Candidates(definitions []index.Sym, q Query, forTask ...index.Sym) (*Candidates, error) {
	seed := slices.MaxFunc(definitions, func(a, b index.Sym) int { return r.view.Symbol(a).Span.Len() - r.view.Symbol(b).Span.Len() })
	s := &search{Ranker: r, definitions: definitions, seed: seed, seedIsTest: r.view.IsTest(seed), found: map[index.Sym]*Vector{}}
	s.thorough = q.GraphOnly || q.Depth > 2
	var text errgroup.Group // it needs only the view, which is safe to share
	text.Go(s.compareText)
	s.links, s.past = s.followLinks(q.Depth), s.readPast()
	if !q.GraphOnly {
		s.addNeighbours()
	}
	for sym := range s.found {
		s.names(sym) // now, since the text takes longer
	}
	if err := text.Wait(); err != nil {
		return nil, err
	}
	if !q.GraphOnly {
		s.addFirst(fromText, s.text.best)
		s.addFirst(fromTask, forTask)
		s.addFirst(fromName, s.namesakes())
		s.addFirst(fromHistory, s.past.companions(s))
		s.addRelatedFiles()
	}
	return s.describe(), nil
}

// add makes a function a candidate, and returns nil for any other symbol.
// Tests are candidates only for a changed test.
func (s *search) add(sym index.Sym) *Vector {
	if x := s.found[sym]; x != nil {
		return x
	}
	if sym.N == facts.ModuleIndex || !s.seedIsTest && s.view.File(sym.File).Test {
		return nil
	}
	if !s.view.Symbol(sym).Kind.Callable() || !s.seedIsTest && s.view.IsTest(sym) || s.sameID(sym, s.seed) {
		return nil
	}
	s.found[sym] = new(Vector)
	return s.found[sym]
}

// addFirst adds the first n functions among symbols. It looks at a bounded number of them.
func (s *search) addFirst(n int, symbols []index.Sym) {
	for _, sym := range symbols[:min(len(symbols), 4*n)] {
		if s.add(sym) != nil {
			if n--; n == 0 {
				return
			}
		}
	}
}

// addNeighbours adds the functions of the changed file, nearest first.
func (s *search) addNeighbours() {
	count, added := s.view.File(s.seed.File).Symbols, 0
	for distance := 1; distance <= count && added < fromSameFile; distance++ {
		for _, n := range [...]int{s.seed.N - distance, s.seed.N + distance} {
			if 0 <= n && n < count && s.add(index.Sym{File: s.seed.File, N: n}) != nil {
				added++
			}
		}
	}
}

// namesakes lists the symbols with the changed one's name, those with the nearest paths first.
func (s *search) namesakes() []index.Sym {
	named := s.view.Named(s.view.Symbol(s.seed).Name)
	distance := func(sym index.Sym) index.FileID { return max(sym.File-s.seed.File, s.seed.File-sym.File) }
	slices.SortStableFunc(named, func(a, b index.Sym) int { return cmp.Compare(distance(a), distance(b)) })
	return named
}

// addRelatedFiles adds the largest functions of the files that the evidence so far points at.
func (s *search) addRelatedFiles() {
	strength := map[index.FileID]float32{}
	for sym := range s.found {
		if sym.File != s.seed.File {
			strength[sym.File] = max(strength[sym.File], s.text.of(sym).similarity())
		}
	}
	for file := range strength {
		strength[file] += s.links.files[file]/4 + s.past.withFile[s.view.Path(file)]/s.past.fileTotal
	}
	files := descending(strength, cmp.Compare)
	for _, file := range files[:min(len(files), relatedFiles)] {
		symbols := s.view.Outline(file).Symbols
		var functions []index.Sym
		for n := range symbols {
			if symbols[n].Kind.Callable() {
				functions = append(functions, index.Sym{File: file, N: n})
			}
		}
		slices.SortStableFunc(functions, func(a, b index.Sym) int { return symbols[b.N].Span.Len() - symbols[a.N].Span.Len() })
		s.addFirst(fromFiles/relatedFiles, functions)
	}
}

// descending returns the keys of weights, heaviest first.
func descending[K comparable](weights map[K]float32, tie func(a, b K) int) []K {
	type pair struct {
		key    K
		weight float32
	}
	pairs := make([]pair, 0, len(weights))
	for key, weight := range weights {
		pairs = append(pairs, pair{key, weight})
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return tie(a.key, b.key)
	})
	keys := make([]K, len(pairs))
	for i := range pairs {
		keys[i] = pairs[i].key
	}
	return keys
}

// describe computes the features of all that was found.
func (s *search) describe() *Candidates {
	c := &Candidates{Syms: s.representatives()}
	c.Vectors, c.linked = make([]Vector, len(c.Syms), len(c.Syms)+1), make([]bool, len(c.Syms))
	shape, change := s.newShape(), s.changeFeatures()
	for i, sym := range c.Syms {
		x := &c.Vectors[i]
		*x = *s.found[sym]
		c.linked[i] = *x != Vector{}
		x[fileEdges] = log1p(s.links.files[sym.File])
		copy(x[changeSize:], change[changeSize:])
		shape.describe(sym, x)
		s.describeText(sym, x)
		s.past.describe(s.Ranker, sym, x)
	}
	s.compareCandidates(c)
	if others := s.view.Units() - s.view.Len() - len(s.found) - len(s.definitions); others > 0 {
		change[elsewhere], change[elsewhereSize] = 1, log1p(others)
		c.Vectors = append(c.Vectors, change)
	}
	return c
}

// representatives picks one definition of each id, in source order: the one
// with an edge, with a body, and with the most similar text.
func (s *search) representatives() []index.Sym {
	merit := func(sym index.Sym) float32 {
		return 4*yes(s.found[sym][edgeShare] > 0) + 2*yes(s.view.Symbol(sym).Flags&facts.Bodiless == 0) + s.text.of(sym).similarity()
	}
	var chosen []index.Sym
	place := map[string]int{} // within the current file
	for _, sym := range slices.SortedFunc(maps.Keys(s.found), index.Sym.Compare) {
		if len(chosen) > 0 && chosen[len(chosen)-1].File != sym.File {
			clear(place)
		}
		name := s.view.Symbol(sym).Qualified
		if i, ok := place[name]; !ok {
			place[name], chosen = len(chosen), append(chosen, sym)
		} else if merit(sym) > merit(chosen[i]) {
			chosen[i] = sym
		}
	}
	return chosen
}

func (s *search) changeFeatures() Vector {
	seed := s.view.Symbol(s.seed)
	return Vector{
		changeSize:        log1p(seed.Span.Len() / bytesPerLine),
		changeFileSize:    log1p(s.file(s.seed.File).functions),
		changeChurn:       log1p(len(s.past.symbol.Commits)),
		changeCallers:     log1p(s.links.callers),
		changeCallees:     log1p(s.links.callees),
		changeConstructor: yes(seed.Constructs()),
		symbolLocality:    s.past.symbolLocality,
		fileLocality:      s.past.fileLocality,
		repoLocality:      s.past.repoLocality,
	}
}

func log1p[N int | float32](n N) float32 { return float32(math.Log1p(float64(n))) }

func sqrt[N int | float32](n N) float32 { return float32(math.Sqrt(float64(n))) }
