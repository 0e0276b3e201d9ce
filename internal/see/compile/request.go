package compile

import (
	"context"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/param"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/see/history"
	"github.com/ctx/ctx/internal/see/related"
)

// The defaults of a Request.
const (
	DefaultMaxTokens = 10_000
	DefaultTopK      = 20
	DefaultDepth     = 2
)

// Verify judges the context that Compile gives for the same request.
func Verify(ctx context.Context, p *project.Project, req api.VerifyRequest) (*api.VerifyResult, error) {
	result, err := Compile(ctx, p, req.Request)
	if err != nil {
		return nil, err
	}
	return &api.VerifyResult{Report: *result.Sufficiency, AsMarkdown: req.Format == "markdown"}, nil
}

// Compile returns the context for a change to the working tree.
func Compile(ctx context.Context, p *project.Project, req api.CompileRequest) (*api.CompileResult, error) {
	options, err := optionsOf(&req)
	if err != nil {
		return nil, err
	}
	pending := history.StartHead(ctx, p)
	defer pending.Stop()
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	subject, err := requestedSubject(ctx, p, &req, v)
	if err != nil {
		return nil, err
	}
	past := &history.History{}
	if len(subject.symbols) > 0 {
		if past, err = pending.Finish(ctx); err != nil {
			return nil, err
		}
	}
	return New(p, p.Graph(v), past).compile(ctx, subject, options)
}

func requestedSubject(ctx context.Context, p *project.Project, req *api.CompileRequest, v *index.View) (*subject, error) {
	if len(req.Changed) == 0 {
		set, err := change.Since(ctx, p, v, req.Ref)
		if err != nil {
			return nil, err
		}
		return subjectOfSet(set), nil
	}
	var symbols []index.Sym
	for _, id := range req.Changed {
		if strings.TrimSpace(id) == "" {
			return nil, refusal.Invalid("a changed symbol is blank. Name it as in ./auth.py:validate_jwt.")
		}
		found, err := v.Find(id)
		if err != nil {
			return nil, err
		}
		symbols = append(symbols, found...)
	}
	return subjectOf(v, symbols), nil
}

func optionsOf(req *api.CompileRequest) (Options, error) {
	or := func(n *int, fallback int) int {
		if n == nil {
			return fallback
		}
		return *n
	}
	o := Options{Task: req.Task, Notes: req.Notes, MaxTokens: req.MaxTokens.Or(DefaultMaxTokens), TopK: or(req.TopK, DefaultTopK),
		Depth: or(req.Depth, DefaultDepth), Cutoff: req.Cutoff, Tokenizer: req.Tokenizer, GraphOnly: req.GraphOnly, Explain: req.Explain, MinRecall: req.MinRecall}
	if len(req.Changed) > 0 && req.Ref != "" {
		return o, refusal.Invalid("--changed and --ref each name the change. Give one of them.")
	}
	if req.Weights != "" {
		file, err := param.ReadFile(req.Weights)
		if err == nil {
			file, err = param.Clean(req.Weights, file)
		}
		if err != nil {
			return o, err
		}
		if o.Model, err = related.ParseModel(string(file)); err != nil {
			return o, refusal.Invalid("%s is no weights file: %v. The ranker's trainer writes one.", req.Weights, err)
		}
	}
	return o, o.check()
}
