package cases

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/see/compile"
	"github.com/ctx/ctx/internal/see/history"
)

// A grader grades cases on one tree at a time.
type grader struct {
	p       *project.Project
	flags   Settings
	options compile.Options // what only the request sets
	miner   *history.Miner

	commit   string // whose parent view is; "" for the working tree
	view     *index.View
	compiler *compile.Compiler
}

// moveTo makes the tree and the history those from just before a commit, or the present ones for "".
func (g *grader) moveTo(ctx context.Context, commit string) error {
	if g.view != nil && g.commit == commit {
		return nil
	}
	view, past, err := g.before(ctx, commit)
	if err != nil {
		return err
	}
	g.commit, g.view, g.compiler = commit, view, compile.New(g.p, graph.New(view), past)
	return nil
}

func (g *grader) before(ctx context.Context, commit string) (view *index.View, past *history.History, err error) {
	if commit == "" {
		if view, err = g.p.Working(ctx); err == nil {
			past, err = history.Head(ctx, g.p)
		}
		return view, past, err
	}
	if g.miner == nil {
		g.miner = history.NewMiner(g.p)
	}
	parent, err := g.p.Repo.Commit(ctx, commit+"^")
	if err == nil {
		view, err = g.p.At(ctx, parent)
	}
	if err == nil {
		past, err = g.miner.At(ctx, parent, view)
	}
	return view, past, err
}

func (g *grader) grade(ctx context.Context, c *Case, defaults Settings) (api.CaseGrade, error) {
	if err := g.moveTo(ctx, c.Commit); err != nil {
		return api.CaseGrade{}, err
	}
	s := c.or(g.flags).or(defaults)
	sheet := &sheet{view: g.view, CaseGrade: api.CaseGrade{
		Name: c.Name, Commit: c.Commit, Missing: []string{}, ForbiddenHits: []string{}, UnknownSymbols: []string{}, Details: []api.CaseDetail{},
	}}
	var changed []index.Sym
	for _, t := range sheet.resolve(c.Changed) {
		changed = append(changed, t.symbols...)
	}
	wellPosed := len(sheet.UnknownSymbols) == 0
	if len(changed) > 0 {
		o := g.options
		o.Task, o.Cutoff, o.MaxTokens = c.Task, s.Cutoff, s.Budget.Or(compile.DefaultMaxTokens)
		o.TopK, o.Depth = *cmp.Or(s.TopK, new(compile.DefaultTopK)), *cmp.Or(s.Depth, new(compile.DefaultDepth))
		compiled, err := g.compiler.Compile(ctx, changed, o)
		if err != nil {
			return api.CaseGrade{}, err
		}
		sheet.take(compiled)
	}
	recall := sheet.include(c.MustInclude)
	sheet.exclude(c.MustExclude)
	sheet.Passed = wellPosed && recall >= *cmp.Or(s.MinRecall, new(1.0)) && len(sheet.ForbiddenHits) == 0
	return sheet.CaseGrade, nil
}

// A sheet is a Grade while it is filled in.
type sheet struct {
	api.CaseGrade
	view    *index.View
	full    map[string]api.ItemRole // by id
	dropped map[string]api.DropCause
}

// A target is what one id of a case names: a symbol with its overloads, all of a file, or nothing.
type target struct {
	id      string // as ctx prints it, however the case spells it
	symbols []index.Sym
}

// resolve returns each target once, and notes those that are unknown.
func (s *sheet) resolve(ids []string) []target {
	var targets []target
	seen := map[string]bool{}
	for _, id := range ids {
		symbols, err := s.find(id)
		if err == nil {
			if id = s.view.ID(symbols[0]); id != s.view.ID(symbols[len(symbols)-1]) {
				id = "./" + s.view.Path(symbols[0].File)
			}
		}
		if seen[id] {
			continue
		}
		seen[id], targets = true, append(targets, target{id, symbols})
		if err != nil && !slices.Contains(s.UnknownSymbols, id) {
			message := err.Error()
			if refused := refusal.As(err); refused != nil {
				message = refused.Message
			}
			s.UnknownSymbols, s.Details = append(s.UnknownSymbols, id), append(s.Details, api.CaseDetail{ID: id, Cause: api.DetailUnknown, Message: message})
		}
	}
	return targets
}

// find also tries the composed form of accents, which some editors and file systems take apart.
func (s *sheet) find(id string) ([]index.Sym, error) {
	symbols, err := s.view.Find(id)
	if err != nil && !norm.NFC.IsNormalString(id) {
		return s.view.Find(norm.NFC.String(id))
	}
	return symbols, err
}

func (s *sheet) take(compiled *api.CompileResult) {
	s.SufficiencyScore, s.ExpectedRecall = &compiled.Sufficiency.Score, &compiled.Sufficiency.ExpectedRecall
	s.full, s.dropped = map[string]api.ItemRole{}, map[string]api.DropCause{}
	for _, drop := range compiled.Dropped {
		s.dropped[drop.ID] = drop.Cause
	}
	for _, item := range compiled.Items {
		if item.Form == api.FormFull {
			s.full[item.ID] = item.Role
		} else {
			s.dropped[item.ID] = item.Cause
		}
	}
}

// shown lists the ids of a target that the context has in full.
func (s *sheet) shown(t target) []string {
	var ids []string
	for _, sym := range t.symbols {
		if id := s.view.ID(sym); s.full[id] != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// include measures the context against what it must hold, and returns the exact recall.
func (s *sheet) include(ids []string) float64 {
	targets, wanted := s.resolve(ids), map[string]bool{}
	for _, t := range targets {
		shown := s.shown(t)
		for _, id := range shown {
			wanted[id] = true
		}
		if len(shown) == 0 {
			s.miss(t)
		}
	}
	var related, useful float64
	for id, role := range s.full {
		if role == api.RoleRelated {
			if related++; wanted[id] {
				useful++
			}
		}
	}
	recall := 1.0
	if len(targets) > 0 {
		recall = float64(len(targets)-len(s.Missing)) / float64(len(targets))
	}
	s.Recall, s.PrecisionLB = rounded(recall), rounded(useful/max(1, related))
	return recall
}

func (s *sheet) miss(t target) {
	s.Missing = append(s.Missing, t.id)
	if cause := s.dropped[t.id]; cause != "" {
		s.Details = append(s.Details, api.CaseDetail{ID: t.id, Cause: string(cause), Message: fmt.Sprintf("missing (%s)", cause)})
	} else if len(t.symbols) > 0 && s.full != nil {
		s.Details = append(s.Details, api.CaseDetail{ID: t.id, Cause: api.DetailUnranked, Message: "missing (not among the ranked candidates)"})
	}
}

func (s *sheet) exclude(ids []string) {
	for _, t := range s.resolve(ids) {
		if len(s.shown(t)) > 0 {
			s.ForbiddenHits, s.Details = append(s.ForbiddenHits, t.id), append(s.Details, api.CaseDetail{ID: t.id, Cause: api.DetailForbidden, Message: "must_exclude names it, and it is in the context"})
		}
	}
}
