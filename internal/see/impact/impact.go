// Package impact shows what changed, and what a change reaches through the graph.
package impact

import (
	"cmp"
	"context"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/change"
)

const defaultDepth = 2

// Impact follows the graph from some symbols to what uses them and what they use.
func Impact(ctx context.Context, p *project.Project, req api.ImpactRequest) (*api.ImpactResult, error) {
	if req.Depth < 0 {
		return nil, refusal.Invalid("the depth cannot be negative. Give 1 or more.")
	}
	if len(req.Changed) > 0 && req.Ref != "" {
		return nil, refusal.Invalid("symbols and a ref were both given. Choose one.")
	}
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range req.Changed {
		v = v.Reveal(id, "")
	}
	w := &walk{view: v, graph: p.Graph(v), listed: map[api.ImpactStart]bool{}, seen: map[api.Edge]bool{}}
	w.ImpactResult = &api.ImpactResult{Symbols: []api.ImpactStart{}, Depth: cmp.Or(req.Depth, defaultDepth), Edges: []api.Edge{}, Unresolved: []api.UnresolvedCall{}}
	var set *change.Set
	if len(req.Changed) > 0 {
		set, err = w.startAt(ctx, p, req.Changed)
	} else if set, err = change.Since(ctx, p, v, req.Ref); err == nil {
		w.startAtChanges(set)
	}
	if err != nil {
		return nil, err
	}
	var former []change.FormerCaller
	if set != nil && req.Direction != "callees" {
		if former, err = set.FormerCallers(ctx); err != nil {
			return nil, err
		}
	}
	err = w.graph.Ask(ctx, func() {
		if req.Direction != "callees" {
			w.callers(set, former)
		}
		if req.Direction != "callers" {
			w.callees()
		}
	})
	if err != nil {
		return nil, err
	}
	if req.Format == "mermaid" {
		w.Mermaid = flowchart(w.ImpactResult)
	}
	return w.ImpactResult, nil
}

// A walk collects a Result.
type walk struct {
	*api.ImpactResult
	view   *index.View
	graph  *graph.Graph
	starts []index.Sym
	listed map[api.ImpactStart]bool
	seen   map[api.Edge]bool
}

// startAt starts at named symbols. It returns the changes that concern those
// that uncommitted work has deleted or renamed, if any.
func (w *walk) startAt(ctx context.Context, p *project.Project, ids []string) (*change.Set, error) {
	var work *change.Set
	var gone []index.Sym
	for _, id := range ids {
		symbols, err := w.view.Find(id)
		if refusal.Is(err, api.SymbolNotFound) {
			if work == nil {
				work, _ = change.Since(ctx, p, w.view, "") // without git, the refusal stands
			}
			if work != nil {
				if former, formerErr := work.Before.Find(id); formerErr == nil {
					gone, err = append(gone, former...), nil
				}
			}
		}
		if err != nil {
			return nil, err
		}
		for _, s := range symbols {
			w.starts = append(w.starts, s)
			w.list(api.ImpactStart{ID: w.view.ID(s)})
		}
	}
	if work != nil {
		work = work.About(gone)
		w.startAtChanges(work)
	}
	return work, nil
}

func (w *walk) startAtChanges(set *change.Set) {
	w.starts, w.Unanalysed = append(w.starts, set.Current()...), set.Unanalysed
	for _, s := range set.Symbols {
		changed := describe(set, s)
		w.list(api.ImpactStart{ID: changed.ID, Status: changed.Status, FormerID: changed.FormerID})
	}
}

// list names a start in the result, once for all the overloads that share its id.
func (w *walk) list(start api.ImpactStart) {
	if !w.listed[start] {
		w.listed[start], w.Symbols = true, append(w.Symbols, start)
	}
}

func (w *walk) callers(set *change.Set, formerCallers []change.FormerCaller) {
	var former []index.Sym
	for _, caller := range formerCallers {
		former = append(former, caller.From)
		w.add(api.Edge{From: w.view.ID(caller.From), To: set.Before.ID(caller.Edge.To), Kind: caller.Edge.Kind, Certainty: caller.Edge.Certainty, File: w.view.Path(caller.From.File), Line: caller.Line, Former: true})
	}
	w.spread(former, w.graph.In, func(e graph.Edge) index.Sym { return e.From })
	named := map[string]bool{}
	for _, s := range w.starts {
		if name := w.view.Symbol(s).Name; !named[name] && !w.view.Symbol(s).IsLocal() {
			named[name] = true
			w.addUnresolved(w.graph.UnresolvedNamed(name))
		}
	}
}

func (w *walk) callees() {
	w.spread(nil, w.graph.Out, func(e graph.Edge) index.Sym { return e.To })
	for _, s := range w.starts {
		w.addUnresolved(w.graph.Calls(s).Unresolved)
	}
}

// spread adds the edges within the depth, breadth first. next are symbols known to be one edge away.
func (w *walk) spread(next []index.Sym, edges func(index.Sym) []graph.Edge, beyond func(graph.Edge) index.Sym) {
	visited := map[index.Sym]bool{}
	level := w.starts
	for depth := 0; depth < w.Depth && len(level)+len(next) > 0; depth++ {
		for _, s := range level {
			if visited[s] {
				continue
			}
			visited[s] = true
			for _, e := range edges(s) {
				w.graph.Step()
				w.add(api.Edge{From: w.view.ID(e.From), To: w.view.ID(e.To), Kind: e.Kind, Certainty: e.Certainty, File: w.view.Path(e.File), Line: e.Line})
				next = append(next, beyond(e))
			}
		}
		level, next = next, nil
	}
}

func (w *walk) add(e api.Edge) {
	if !w.seen[e] {
		w.seen[e], w.Edges = true, append(w.Edges, e)
	}
}

func (w *walk) addUnresolved(calls []graph.Unresolved) {
	for _, c := range calls {
		u := api.UnresolvedCall{From: w.view.ID(c.From), Name: c.Name, File: w.view.Path(c.File), Line: c.Line}
		if key := (api.Edge{From: u.From, To: u.Name, Line: u.Line}); !w.seen[key] {
			w.seen[key], w.Unresolved = true, append(w.Unresolved, u)
		}
	}
}
