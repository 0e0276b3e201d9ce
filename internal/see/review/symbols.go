package review

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/testplan"
)

// A study looks at the changed symbols of one set.
type study struct {
	*change.Set
	p      *project.Project
	graph  *graph.Graph
	former map[index.Sym][]change.FormerCaller // by the symbol of Before that they used
	calls  *callReader
}

// symbols describes each changed symbol, in the order of the files.
func symbols(ctx context.Context, p *project.Project, set *change.Set) ([]api.ReviewedSymbol, error) {
	s := &study{Set: set, p: p, graph: graph.New(set.After), former: map[index.Sym][]change.FormerCaller{}, calls: newCallReader(set)}
	former, err := set.FormerCallers(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range former {
		s.former[c.Edge.To] = append(s.former[c.Edge.To], c)
	}
	reviewed := []api.ReviewedSymbol{}
	err = s.graph.Ask(ctx, func() {
		for _, c := range pairEditedMoves(set) {
			reviewed = append(reviewed, s.describe(c))
		}
	})
	return reviewed, err
}

// pairEditedMoves joins a deleted and an added symbol that alone have one qualified name.
func pairEditedMoves(set *change.Set) []change.Symbol {
	changes := slices.Clone(set.Symbols)
	added, deleted := map[string][]int{}, map[string][]int{}
	for i, c := range changes {
		switch c.Status {
		case api.ChangeAdded:
			name := set.After.Symbol(c.New).Qualified
			added[name] = append(added[name], i)
		case api.ChangeDeleted:
			name := set.Before.Symbol(c.Old).Qualified
			deleted[name] = append(deleted[name], i)
		}
	}
	for name, from := range deleted {
		if to := added[name]; name != facts.ModuleName && len(from) == 1 && len(to) == 1 {
			changes[to[0]].Status, changes[to[0]].Old, changes[from[0]].Status = api.ChangeRenamed, changes[from[0]].Old, ""
		}
	}
	return slices.DeleteFunc(changes, func(c change.Symbol) bool { return c.Status == "" })
}

func entryOf(v *index.View, sym index.Sym, how api.SymbolChange) api.ReviewedSymbol {
	path := v.Path(sym.File)
	return api.ReviewedSymbol{Symbol: v.Symbol(sym).Entry(path), File: path, Change: how, IsTest: v.IsTest(sym), Callers: []string{}, Tests: []string{}}
}

func (s *study) describe(c change.Symbol) (r api.ReviewedSymbol) {
	if c.Status == api.ChangeDeleted {
		r = entryOf(s.Before, c.Old, api.SymbolRemoved)
		s.addFormerCallers(&r, c.Old)
		return r
	}
	if r = entryOf(s.After, c.New, api.SymbolAdded); c.Status != api.ChangeAdded {
		s.compare(&r, c)
	}
	if c.New.N == facts.ModuleIndex {
		return r
	}
	reshaped := r.FormerSignature != ""
	renamed := c.Status == api.ChangeRenamed && s.Before.Symbol(c.Old).Name != r.Name
	for _, e := range s.graph.In(c.New) {
		if e.From == c.New {
			continue
		}
		if !s.After.IsTest(e.From) {
			r.Callers = append(r.Callers, s.After.ID(e.From))
		}
		if reshaped && !renamed && s.calls.isAsBefore(e) {
			r.NotUpdated = append(r.NotUpdated, api.PlannedCaller{ID: s.After.ID(e.From), File: s.After.Path(e.File), Line: e.Line})
		}
	}
	r.Callers = append(r.Callers, s.dispatchers(c.New)...)
	if !r.IsTest {
		for _, t := range testplan.Nearby(s.p, s.graph, []index.Sym{c.New}) {
			r.Tests = append(r.Tests, t.ID)
		}
	}
	if renamed {
		s.addFormerCallers(&r, c.Old)
	} else if reshaped {
		r.Unresolved = len(s.graph.UnresolvedNamed(r.Name))
	}
	r.Callers = distinct(r.Callers)
	return r
}

// dispatchers returns the code outside tests that calls a method which sym overrides or implements, and so may call sym.
func (s *study) dispatchers(sym index.Sym) (ids []string) {
	for _, base := range s.graph.Out(sym) {
		if base.Kind != api.EdgeOverrides && base.Kind != api.EdgeImplements {
			continue
		}
		for _, e := range s.graph.In(base.To) {
			if e.Kind == api.EdgeCall && e.From != sym && !s.After.IsTest(e.From) && s.After.Symbol(sym).Kind.Callable() {
				ids = append(ids, s.After.ID(e.From))
			}
		}
	}
	return ids
}

func distinct(ids []string) []string {
	slices.Sort(ids)
	return slices.Compact(ids)
}

// compare says how a symbol differs from its former self.
func (s *study) compare(r *api.ReviewedSymbol, c change.Symbol) {
	was := s.Before.Symbol(c.Old)
	reshaped := was.Name != r.Name || (r.Kind.Callable() || r.Kind.Container()) && !sameHead(s.Set, c)
	if reshaped {
		r.FormerSignature, r.Signature = head(s.Before, c.Old), head(s.After, c.New)
	}
	if id := s.Before.ID(c.Old); id != r.ID {
		r.FormerID = id
	}
	switch {
	case r.FormerID != "" && was.Name == r.Name:
		r.Change, r.Edited = api.SymbolMoved, was.Hash != r.Hash
	case reshaped:
		r.Change = api.SymbolSignature
	default:
		r.Change = api.SymbolBody
	}
}

// head returns a symbol's text up to its body, on one line. Unlike its signature, that is never cut.
func head(v *index.View, sym index.Sym) string {
	doc, err := v.Source(sym.File)
	if err != nil {
		return ""
	}
	s := v.Symbol(sym)
	if s.HeadEnd <= s.Decl.Start || !s.Kind.Callable() && !s.Kind.Container() {
		return s.Signature
	}
	return unfold.Replace(strings.Join(strings.Fields(string(doc.Text[s.Decl.Start:s.HeadEnd])), " "))
}

var unfold = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

func sameHead(set *change.Set, c change.Symbol) bool {
	return bare([]byte(head(set.Before, c.Old))) == bare([]byte(head(set.After, c.New)))
}

// bare drops what a formatter adds: white space, and a comma before a closing bracket.
func bare(code []byte) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(string(code)), ""), ",)", ")")
}

// addFormerCallers adds the code that used a symbol which is gone or renamed, and the places where that still names it.
func (s *study) addFormerCallers(r *api.ReviewedSymbol, old index.Sym) {
	for _, c := range s.former[old] {
		id := s.After.ID(c.From)
		if !s.After.IsTest(c.From) {
			r.Callers = append(r.Callers, id)
		} else if !slices.Contains(r.Tests, id) {
			r.Tests = append(r.Tests, id)
		}
		if line, found := s.calls.lineNow(c); found {
			r.NotUpdated = append(r.NotUpdated, api.PlannedCaller{ID: id, File: s.After.Path(c.From.File), Line: line})
		}
	}
	r.Callers = distinct(r.Callers)
}
