// Package related says which symbols are likely to matter to a change. A model
// that was trained on commits scores a bounded set of candidates from graph,
// text, position and history features.
package related

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/terms"
	"github.com/ctx/ctx/internal/see/history"
	"github.com/ctx/ctx/internal/see/network"
)

// MaxChanged is how many changed symbols get candidates of their own; the largest do.
const MaxChanged = 48

// minShare is where a symbol that the graph does not reach stops being related.
const minShare = 0.0005

// A Ranker answers for one view. It serves one goroutine at a time.
type Ranker struct {
	view    *index.View
	graph   *graph.Graph
	history *history.History
	model   *network.Model
	files   map[index.FileID]*file
	counter terms.Counter
}

// New returns a Ranker for the view of g.
func New(g *graph.Graph, h *history.History, m *network.Model) *Ranker {
	return &Ranker{view: g.View(), graph: g, history: h, model: m, files: map[index.FileID]*file{}}
}

// A Query is a change.
type Query struct {
	Changed   []index.Sym
	Task      string // what the change is for, in words
	Depth     int    // how many edges to follow
	GraphOnly bool   // no candidate but those that edges reach
}

// A Related is a function that may matter to a change. It stands for all definitions of its id.
type Related struct {
	Sym index.Sym
	// Share estimates its part of the other functions that such a change touches.
	Share float64

	evidence    *Vector // towards the changed symbol that gives it most
	best        float32
	matchesTask bool
}

// Rank returns the related functions, best first. Their shares sum to less than
// 1 by what is expected to lie elsewhere.
func (r *Ranker) Rank(q Query) ([]Related, error) {
	task, err := r.searchTask(q.Task)
	if err != nil {
		return nil, err
	}
	byName, total := map[name]*Related{}, 0.0
	for _, definitions := range r.seeds(q.Changed) {
		candidates, err := r.Candidates(definitions, q, task.best...)
		if err != nil {
			return nil, err
		}
		shares := Shares(r.model, candidates.Vectors)
		r.favour(task, candidates.Syms, shares)
		left := 1.0 // what the rest of the change has not already taken
		for i, s := range candidates.Syms {
			if r.among(q.Changed, s) {
				left -= float64(shares[i])
				continue
			}
			if shares[i] < minShare && !candidates.linked[i] {
				continue
			}
			key := r.nameOf(s)
			if byName[key] == nil {
				byName[key] = &Related{matchesTask: task.shares[key] >= clearMatch}
			}
			related := byName[key]
			if related.Share += float64(shares[i]); shares[i] >= related.best {
				related.Sym, related.evidence, related.best = s, &candidates.Vectors[i], shares[i]
			}
		}
		total += left
	}
	ranking := make([]Related, 0, len(byName))
	for related := range maps.Values(byName) {
		related.Share /= max(total, 1e-6)
		ranking = append(ranking, *related)
	}
	slices.SortFunc(ranking, func(a, b Related) int { return cmp.Or(cmp.Compare(b.Share, a.Share), a.Sym.Compare(b.Sym)) })
	return ranking, nil
}

// Reasons says in a few phrases why a function is related.
func (r *Ranker) Reasons(related Related) []string {
	if related.evidence == nil {
		return nil
	}
	all := reasons(r.model, related.evidence)
	if related.matchesTask {
		all = append(all, "matches the task")
	}
	return all
}

func (r *Ranker) sameID(a, b index.Sym) bool {
	return a.File == b.File && r.view.Symbol(a).Qualified == r.view.Symbol(b).Qualified
}

func (r *Ranker) among(symbols []index.Sym, s index.Sym) bool {
	return slices.ContainsFunc(symbols, func(other index.Sym) bool { return r.sameID(s, other) })
}

// seeds groups the changed symbols by id, and keeps those that are worth a ranking.
// Code outside symbols is not when its file has another change: it is mostly imports.
func (r *Ranker) seeds(changed []index.Sym) [][]index.Sym {
	var seeds [][]index.Sym
	place, inFile := map[string]int{}, map[index.FileID]int{}
	for _, s := range changed {
		inFile[s.File]++
	}
	for _, s := range changed {
		if s.N == facts.ModuleIndex && inFile[s.File] > 1 {
			continue
		}
		id := r.view.ID(s)
		if _, ok := place[id]; !ok {
			place[id], seeds = len(seeds), append(seeds, nil)
		}
		seeds[place[id]] = append(seeds[place[id]], s)
	}
	weight := func(seed []index.Sym) int {
		if s := r.view.Symbol(seed[0]); s.Kind.Callable() && !r.view.IsTest(seed[0]) {
			return s.Span.Len()
		}
		return 0
	}
	slices.SortStableFunc(seeds, func(a, b []index.Sym) int { return weight(b) - weight(a) })
	return seeds[:min(len(seeds), MaxChanged)]
}
