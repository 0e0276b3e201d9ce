package explore

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/see/pack"
	"github.com/ctx/ctx/internal/see/read"
)

// neighbourTokens is what the neighbours get by default, on top of the body.
const neighbourTokens = 1200

// Focus shows one symbol with its hash, header, callers, callees, types and tests.
func Focus(ctx context.Context, p *project.Project, req api.FocusRequest) (*api.FocusResult, error) {
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	v = v.Reveal(req.ID, req.Hash)
	sym, err := pickSymbol(p, req, v)
	if err != nil {
		return nil, err
	}
	g, packer, budget := p.Graph(v), pack.New(p, v, tokencount.Estimate), req.MaxTokens.Or(tokencount.PageOf(ctx))
	core := api.FocusResult{Entry: entryOf(v, sym), File: v.Path(sym.File)}
	around := surveyor{p: p, graph: g, packer: packer, centre: sym, excerpts: map[fileLine]string{}}
	whole, err := around.survey()
	if err != nil {
		return nil, err
	}
	if core.Unresolved = around.unresolved(); !v.Symbol(sym).IsLocal() {
		core.PossibleCallers = len(g.UnresolvedNamed(core.Name))
	}
	if err := readBody(ctx, &core, around, req.LineHashes, budget); err != nil {
		return nil, err
	}
	if req.MaxTokens == nil && budget > 0 {
		budget = min(budget, tokencount.Estimate(core.Text())+neighbourTokens)
	}
	result, err := fit(longestList(whole), budget, func(rows int) *api.FocusResult {
		result := core
		result.Neighbourhood, result.Omitted = cutNeighbours(whole, rows)
		return &result
	})
	if err != nil {
		return nil, err
	}
	return result, packer.Err()
}

// pickSymbol returns the symbol that the request means. Of overloads, that is the first with a body.
func pickSymbol(p *project.Project, req api.FocusRequest, v *index.View) (index.Sym, error) {
	if strings.TrimSpace(req.ID) == "" || p.Repo.IsFile(req.ID) {
		return index.Sym{}, refusal.Invalid("focus needs a symbol, as in FILE::SYMBOL. `ctx outline FILE` lists those of a file.")
	}
	symbols, err := v.Find(req.ID)
	if err != nil {
		return index.Sym{}, err
	}
	sym := symbols[max(0, slices.IndexFunc(symbols, func(s index.Sym) bool { return v.Symbol(s).Flags&facts.Bodiless == 0 }))]
	if sym.N == facts.ModuleIndex {
		return sym, refusal.Invalid("the code outside every symbol has no hash to edit it by. Use `%s`.", text.Command("ctx", "read", v.Path(sym.File), "--line-hashes"))
	}
	if req.Hash != "" {
		sym.N, err = symid.Pick(v.Path(sym.File), v.Outline(sym.File), v.Symbol(sym).Qualified, req.Hash)
	}
	return sym, err
}

// readBody fills in the body and its header, and cuts the body if both exceed budget.
func readBody(ctx context.Context, r *api.FocusResult, s surveyor, lineHashes bool, budget int) error {
	req, err := readOf(s.graph.View(), s.centre, lineHashes)
	if err != nil {
		return err
	}
	ctx = tokencount.WithPage(ctx, 0) // the body is cut by budget alone
	shown, err := read.Read(ctx, s.p, req)
	if err != nil {
		return err
	}
	r.Header, r.Snapshot = s.packer.Preamble(s.centre, shown.Content), shown.Snapshot
	if frame := tokencount.Estimate(r.Text()) + noteTokens; budget > 0 && frame+tokencount.Estimate(shown.Content) > budget {
		req.MaxTokens = new(api.Tokens(max(1, budget-frame)))
		cut, err := read.Read(ctx, s.p, req)
		if err != nil && !refusal.Is(err, api.InvalidRequest) { // the caller refuses a budget that is too small
			return err
		}
		if err == nil && tokencount.Estimate(cut.Content+cut.Next) < tokencount.Estimate(shown.Content) {
			shown = cut
		}
	}
	r.Body, r.Next = shown.Content, shown.Next
	return nil
}
