// Package rename gives a symbol a new name wherever it is used, or refuses.
//
// It finds every occurrence of the old name as a word, has the graph say whose
// each one is, and builds an ordinary edit plan. Before that plan is run it is
// laid over the index and resolved again: both names must bind as they did.
package rename

import (
	"cmp"
	"context"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/unindexed"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
	"github.com/ctx/ctx/internal/project"
)

// The values of a Request's choices.
const (
	choiceRefuse = "refuse"
	choiceSkip   = "skip"
	choiceRename = "rename"
	engineOwn    = "builtin"
	engineLSP    = "lsp"
)

func validateRequest(req api.RenameRequest) error {
	if req.File == "" || req.To == "" {
		return refusal.Invalid("a rename needs a file, a symbol and a new name, as in `ctx rename src/utils.ts --symbol parse --to load`.")
	}
	return nil
}

// maxListed is as many sites of one status as the text lists. JSON has them all.
const maxListed = 20

// Rename renames a symbol, together with every member that must keep one name with it.
func Rename(ctx context.Context, p *project.Project, req api.RenameRequest) (*api.RenameResult, error) {
	var r *renaming
	edited, err := edit.Run(ctx, p, edit.Job{Format: "rename", DryRun: req.DryRun}, func() (plan *edit.Plan, err error) {
		if r, err = begin(ctx, p, req); err != nil {
			return nil, err
		}
		return r.plan(ctx)
	})
	if err != nil {
		return nil, err
	}
	return &api.RenameResult{Result: *edited, Sites: r.report(r.sites)}, nil
}

// A renaming is one request at work.
type renaming struct {
	api.RenameRequest
	project *project.Project
	view    *index.View
	graph   *graph.Graph

	target    rules.Symbol
	twins     []int // the parameters or fields of its file that the request names alike, itself among them
	old       string
	language  lang.Language
	rules     *rules.Rename // of language
	group     group
	subject   *rules.Subject    // set if the target is a field or a parameter
	sources   []*source         // the files that hold the old name, by path
	outsiders []unindexed.File  // those whose language may use the symbol
	generated map[string][]byte // the generated files that are linked for this request
	sites     []*site           // by file and offset
	warnings  []string
}

func begin(ctx context.Context, p *project.Project, req api.RenameRequest) (*renaming, error) {
	if err := validateRequest(req); err != nil {
		return nil, err
	}
	view, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	r := &renaming{RenameRequest: req, project: p, view: view}
	r.Uncertain, r.OutOfScope = cmp.Or(r.Uncertain, choiceRefuse), cmp.Or(r.OutOfScope, choiceRefuse)
	if err := r.pickTarget(); err != nil {
		return nil, err
	}
	if r.target.Kind == api.KindTest {
		return r, nil
	}
	if err := r.linkGenerated(ctx, view); err != nil {
		return nil, err
	}
	r.group = groupOf(r.graph, r.target.Sym)
	for _, n := range r.twins {
		r.group.join(groupOf(r.graph, index.Sym{File: r.target.File.ID, N: n}))
	}
	r.study()
	return r, r.checkNames()
}

func (r *renaming) plan(ctx context.Context) (*edit.Plan, error) {
	if r.target.Kind == api.KindTest {
		return r.retitle()
	}
	if err := r.find(ctx); err != nil {
		return nil, err
	}
	r.doubtGenerated()
	if err := r.checkChoices(); err != nil {
		return nil, err
	}
	if r.Engine == engineLSP {
		if err := r.askServer(ctx); err != nil {
			return nil, err
		}
	}
	if err := r.settle(); err != nil {
		return nil, err
	}
	r.rewrite()
	if err := r.checkVisibility(); err != nil {
		return nil, err
	}
	changes, err := r.changes()
	if err != nil {
		return nil, err
	}
	if err := r.checkBindings(ctx, changes); err != nil {
		return nil, err
	}
	return &edit.Plan{Changes: changes, Search: []string{r.old, r.To}, Warnings: r.warnings, Inner: r.target.Flags&facts.Inner != 0}, nil
}
