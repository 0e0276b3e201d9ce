package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
)

// Symbols finds definitions and their uses.
func Symbols(ctx context.Context, p *project.Project, req api.SymbolsRequest) (*api.SymbolsResult, error) {
	if req.Query = strings.TrimSpace(req.Query); req.Query == "" && req.Kind == "" {
		return nil, refusal.Invalid("no name is given. Give a name or part of one, or a kind.")
	}
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	if file, name := symid.Split(req.Query, p.Repo.IsFile); p.Repo.IsFile(file) {
		req.Path, req.Query, req.Exact = file, name, true
	}
	within, err := scopeOf(p, v, req.Path)
	if err != nil {
		return nil, err
	}
	req.Query = strings.ReplaceAll(req.Query, "::", ".")
	matches, g, budget := matchingSymbols(req, v, within), p.Graph(v), listBudget(ctx, req.MaxTokens)
	definitions, err := define(ctx, g, matches, budget)
	if err != nil {
		return nil, err
	}
	unresolved, mostUses := len(g.UnresolvedNamed(bareName(req.Query))), 0
	for _, d := range definitions {
		mostUses = max(mostUses, len(d.Uses))
	}
	build := func(rows, uses int) *api.SymbolsResult {
		result := &api.SymbolsResult{Omitted: len(matches) - rows, Unresolved: unresolved}
		result.Symbols, _ = split(definitions, rows)
		for i := range result.Symbols {
			d := &result.Symbols[i]
			d.Uses, d.OmittedUses = split(d.Uses, uses)
		}
		return result
	}
	if result, err := fit(mostUses, budget, func(uses int) *api.SymbolsResult { return build(len(definitions), uses) }); err == nil {
		return result, nil
	}
	return fit(len(definitions), budget, func(rows int) *api.SymbolsResult { return build(rows, 0) })
}

func bareName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// matchingSymbols returns the symbols that the request selects, best first.
func matchingSymbols(req api.SymbolsRequest, v *index.View, within scope) []index.Sym {
	type match struct {
		sym   index.Sym
		order int
	}
	var found []match
	lower := strings.ToLower(req.Query)
	files := v.Defining(bareName(req.Query))
	if !req.Exact {
		files = within.files()
	}
	for _, id := range files {
		if !within.has(id) || v.File(id).Symbols == 0 {
			continue
		}
		for n := range v.Outline(id).Symbols {
			s := &v.Outline(id).Symbols[n]
			if c := closeness(s, req.Query, lower); c != unlike && (c == same || !req.Exact) && (req.Kind == "" || req.Kind == s.Kind) {
				m := match{index.Sym{File: id, N: n}, 2 * c}
				if !s.Kind.Callable() && !s.Kind.Container() {
					m.order++
				}
				if v.IsTest(m.sym) {
					m.order += 6 // below other code that merely starts with the query
				}
				found = append(found, m)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(a.order, b.order) })
	symbols := make([]index.Sym, len(found))
	for i, m := range found {
		symbols[i] = m.sym
	}
	return symbols
}

// How close a name is to a query.
const (
	same = iota
	sameButCase
	startsWith
	contains
	unlike
)

// closeness compares a symbol's name with a query, or its qualified name if that has a dot.
func closeness(s *facts.Symbol, query, lowerQuery string) int {
	name := s.Name
	if strings.Contains(query, ".") {
		name = s.Qualified
	}
	switch lower := strings.ToLower(name); {
	case !strings.Contains(lower, lowerQuery):
		return unlike
	case name == query || strings.HasSuffix(name, "."+query):
		return same
	case lower == lowerQuery:
		return sameButCase
	case strings.HasPrefix(lower, lowerQuery):
		return startsWith
	}
	return contains
}

// define finds the uses of as many symbols as fit into half the budget. The other half is for the uses.
func define(ctx context.Context, g *graph.Graph, symbols []index.Sym, budget int) ([]api.Definition, error) {
	v, spent := g.View(), 0
	var definitions []api.Definition
	for _, s := range symbols {
		d := api.Definition{Entry: entryOf(v, s), File: v.Path(s.File)}
		if spent += tokencount.Estimate(d.Heading() + d.Signature); budget > 0 && spent > budget/2 && len(definitions) > 0 {
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, e := range codeFirst(v, g.In(s)) {
			d.Uses = append(d.Uses, api.SymbolUse{From: v.ID(e.From), File: v.Path(e.File), Line: e.Line, Kind: e.Kind, Certainty: e.Certainty})
		}
		d.Uses = slices.Compact(d.Uses)
		definitions = append(definitions, d)
	}
	return definitions, nil
}

// codeFirst returns incoming edges with those from tests last.
func codeFirst(v *index.View, edges []graph.Edge) []graph.Edge {
	var code, tests []graph.Edge
	for _, e := range edges {
		if v.IsTest(e.From) {
			tests = append(tests, e)
		} else {
			code = append(code, e)
		}
	}
	return append(code, tests...)
}
