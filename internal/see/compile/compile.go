// Package compile builds the context for a change: it ranks what is related,
// packs what fits, and judges whether that is enough.
package compile

import (
	"cmp"
	"context"
	"math"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/see/history"
	"github.com/ctx/ctx/internal/see/network"
	"github.com/ctx/ctx/internal/see/pack"
	"github.com/ctx/ctx/internal/see/related"
	"github.com/ctx/ctx/internal/see/sufficiency"
)

// Options are a Request with its defaults filled in. A MaxTokens or TopK of 0 is no limit.
type Options struct {
	Task, Notes            string
	MaxTokens, TopK, Depth int
	Cutoff, Tokenizer      string
	GraphOnly, Explain     bool
	MinRecall              float64
	Model                  *network.Model // nil for the shipped one
}

const gapCutoff = "gap"

func (o *Options) check() error {
	if min(o.MaxTokens, o.TopK, o.Depth) < 0 {
		return refusal.Invalid("the budget, top-k and depth cannot be negative. 0 lifts the budget or top-k.")
	}
	if !(o.MinRecall >= 0 && o.MinRecall <= 1) {
		return refusal.Invalid("a recall of %v is out of range. Give 0 to 1, such as 0.6.", o.MinRecall)
	}
	if o.Cutoff != "" && o.Cutoff != "topk" && o.Cutoff != gapCutoff {
		return refusal.Invalid("cutoff cannot be %q. Choose topk or gap.", o.Cutoff)
	}
	return nil
}

// A Compiler compiles any number of changes to one view. It serves one goroutine at a time.
type Compiler struct {
	p           *project.Project
	view        *index.View
	graph       *graph.Graph
	history     *history.History
	calibration *sufficiency.Calibration
}

// New returns a Compiler for the view of g, which h leads up to.
func New(p *project.Project, g *graph.Graph, h *history.History) *Compiler {
	return &Compiler{p, g.View(), g, h, sufficiency.LoadCalibration(p)}
}

// Compile returns the context for a change to these symbols.
func (c *Compiler) Compile(ctx context.Context, changed []index.Sym, o Options) (*api.CompileResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	return c.compile(ctx, subjectOf(c.view, changed), o)
}

// A job is one compilation.
type job struct {
	*Compiler
	Options
	*subject
	count  tokencount.Counter
	ranker *related.Ranker
	packer *pack.Packer

	changed []*entry
	related []*entry // functions and direct neighbours, best first
	support []*entry // the types and values that the change uses
	tests   coverage
}

// An entry is a symbol that the context may show.
type entry struct {
	related.Related
	id     string
	role   api.ItemRole
	direct bool
	cause  api.DropCause // why it is not shown in full, if it is not
}

func (e *entry) score() float64 {
	if e.role == api.RoleChanged {
		return 100
	}
	return math.Round(e.Share*1e4) / 100
}

func (c *Compiler) compile(ctx context.Context, s *subject, o Options) (*api.CompileResult, error) {
	count, err := tokencount.Named(o.Tokenizer)
	if err != nil {
		return nil, err
	}
	j := &job{Compiler: c, Options: o, subject: s, count: count,
		ranker: related.New(c.graph, c.history, cmp.Or(o.Model, related.Shipped())), packer: pack.New(c.p, c.view, count)}
	ranking, err := j.ranker.Rank(related.Query{Changed: s.symbols, Task: o.Task, Depth: o.Depth, GraphOnly: o.GraphOnly})
	if err != nil {
		return nil, err
	}
	j.enlist(ranking)
	j.tests = j.coverage()
	result := j.finish(j.fill())
	return result, cmp.Or(ctx.Err(), j.packer.Err())
}

// finish frames the page, and accounts for every entry.
func (j *job) finish(page *pack.Page) *api.CompileResult {
	r := &api.CompileResult{Items: []api.CompileItem{}, Dropped: []api.DroppedSymbol{}, Removed: j.removed, Tests: j.tests.tests, TestCommands: j.tests.commands}
	observed, room := j.observe(), page.Left()+j.reserve()
	r.Context, r.TokenEstimate = page.Text(func(body string) string {
		shown := j.withShown(observed, page.Entries())
		r.Sufficiency = sufficiency.Judge(shown, j.calibration)
		return j.frame(body, page.Entries(), r.Sufficiency, shown.Basis(), room)
	})
	if len(j.changed) > 0 && len(page.Entries()) == 0 {
		j.p.Warn("Nothing fits the budget. " + j.budgetFor(nil) + " holds the change.")
	}

	unshown := map[index.Sym]*entry{}
	all := j.entries()
	for _, e := range all {
		unshown[e.Sym] = e
	}
	for _, shown := range page.Entries() {
		e := unshown[shown.Sym]
		item := api.CompileItem{ID: e.id, Hash: shown.Hash, Role: e.role, Form: shown.Form, Score: e.score(), StartLine: shown.StartLine, EndLine: shown.EndLine}
		if shown.Form != api.FormFull {
			item.Cause = e.cause
		}
		if j.Explain {
			item.Reasons = j.reasons(e)
		}
		r.Items = append(r.Items, item)
		delete(unshown, shown.Sym)
	}
	for _, e := range all {
		if unshown[e.Sym] != nil {
			r.Dropped = append(r.Dropped, api.DroppedSymbol{ID: e.id, Cause: e.cause, Score: e.score()})
		}
	}
	return r
}
