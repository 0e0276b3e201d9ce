// Package grep finds the lines that ripgrep finds, and gives each the symbol around it.
//
// It reads the files themselves. The terms of the index are stemmed and leave out numbers,
// punctuation and skipped files, so they cannot rule a file out; the index supplies only outlines.
package grep

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

// pageTokens is the default budget of a result that is printed: about a hundred lines.
const pageTokens = 2000

// Grep searches the text files that the path policy allows and that no ignore file names.
func Grep(ctx context.Context, p *project.Project, req api.GrepRequest) (*api.GrepResult, error) {
	s, err := prepare(ctx, p, req)
	if err != nil {
		return nil, err
	}
	hits, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	if s.budget > 0 {
		return s.fit(ctx, hits)
	}
	if err := s.label(ctx, hits); err != nil {
		return nil, err
	}
	return s.result(hits, quoted(hits)), nil
}

func prepare(ctx context.Context, p *project.Project, req api.GrepRequest) (s *search, err error) {
	if min(req.Context, req.Before, req.After) < 0 {
		return nil, refusal.Invalid("the lines of context cannot be fewer than 0.")
	}
	s = &search{GrepRequest: req, p: p, budget: req.MaxTokens.Or(min(tokencount.PageOf(ctx), pageTokens))}
	if s.pattern, err = compile(req); err != nil {
		return nil, err
	}
	if s.globs, err = parseGlobs(req.Globs); err != nil {
		return nil, err
	}
	return s, s.locate()
}

// fit returns as many matches as the budget holds: those in code first, then in tests, then in other text.
func (s *search) fit(ctx context.Context, hits []*hit) (*api.GrepResult, error) {
	slices.SortStableFunc(hits, func(a, b *hit) int { return precedence(a.path) - precedence(b.path) })
	sc, spent := newScanner(s.p.Repo), 0
	for i, h := range hits {
		if spent > s.budget {
			h.matches = nil
		} else if h.count > 0 && h.matches == nil {
			hits[i] = s.in(sc, h.path, true)
		}
		for _, m := range hits[i].matches {
			spent += s.leastCost(m)
		}
	}
	if err := s.label(ctx, hits); err != nil {
		return nil, err
	}
	fits := func(n int) bool { return tokencount.Estimate(s.result(hits, n).Text()) <= s.budget }
	n := quoted(hits)
	if !fits(n) {
		n = sort.Search(n, func(n int) bool { return !fits(n) }) - 1
	}
	if n < 0 {
		return nil, refusal.Invalid("%d tokens cannot hold even the frame of this answer. Raise --max-tokens above %d.", s.budget, tokencount.Estimate(s.result(hits, 0).Text()))
	}
	return s.result(hits, n), nil
}

// leastCost returns the tokens of a match without its file and symbol.
func (s *search) leastCost(m api.GrepMatch) int {
	if s.FilesOnly {
		return tokencount.Estimate(m.File)
	}
	return leastTokens + tokencount.Estimate(strings.TrimSpace(m.Text))
}

func precedence(path string) int {
	switch l := lang.For(path); {
	case l == nil:
		return 2
	case l.IsTest(path):
		return 1
	}
	return 0
}

func quoted(hits []*hit) (n int) {
	for _, h := range hits {
		n += len(h.matches)
	}
	return n
}

// result holds the first n matches, and counts the others.
func (s *search) result(hits []*hit, n int) *api.GrepResult {
	r := &api.GrepResult{Matches: make([]api.GrepMatch, 0, n)}
	for _, h := range hits {
		shown := h.matches[:min(len(h.matches), n-len(r.Matches))]
		r.Matches = append(r.Matches, shown...)
		if left := h.count - len(shown); left > 0 {
			r.Omitted += left
			r.OmittedFiles = append(r.OmittedFiles, api.GrepCount{File: h.path, Matches: left})
		}
		if h.why != "" {
			r.Skipped = append(r.Skipped, api.SkippedPath{Path: h.path, Reason: h.why})
		}
	}
	slices.SortStableFunc(r.OmittedFiles, func(a, b api.GrepCount) int { return b.Matches - a.Matches })
	if s.FilesOnly {
		r.Files = make([]string, len(r.Matches))
		for i, m := range r.Matches {
			r.Files[i] = m.File
		}
	}
	return r
}
