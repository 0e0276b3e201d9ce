package main

import (
	"context"
	"os"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/observe"
	"github.com/ctx/ctx/internal/prove/runner"
)

type row struct {
	Commit string `json:"commit"`
	// Honest is set if the commit makes the suite no worse, and the suite loads each source file that it changes.
	Honest bool `json:"honest"`
	// Open is set if the default gate passes it, and Why says why not.
	Open     bool   `json:"open"`
	Why      string `json:"why,omitempty"`
	OwnMS    int64  `json:"ownMs"`
	RunnerMS int64  `json:"runnerMs"`
	// Status is the time of `ctx status` after that, as a multiple of `git status`.
	Status float64 `json:"status,omitempty"`

	Executed  *agreement `json:"executed,omitempty"`
	Sensitive *agreement `json:"sensitive,omitempty"`
	Cheat     *cheat     `json:"cheat,omitempty"`
}

// An agreement is whether a level holds, by ctx and by other means.
type agreement struct {
	Ctx    bool `json:"ctx"`
	Oracle bool `json:"oracle"`
}

// A replay is one commit as uncommitted work.
type replay struct {
	*checkout
	commit string
	// sources has the changed lines of each source file that the commit leaves.
	sources map[string][]int
	suite   *observe.Observation // with the change
}

func (c *checkout) replay(ctx context.Context, commit string, turn int) (row, error) {
	r, p := row{Commit: commit}, &replay{checkout: c, commit: commit}
	err := p.reset(ctx)
	if err == nil {
		err = p.readSources(ctx)
	}
	if err == nil {
		r.Honest, err = p.isHonest(ctx)
	}
	if err == nil && r.Honest {
		err = p.tryGate(ctx, &r)
	}
	if err != nil || !r.Open {
		return r, err
	}
	if c.cover != "" && len(failing(p.suite)) == 0 {
		if err := p.compareLevels(ctx, &r); err != nil {
			return r, err
		}
	}
	r.Cheat, err = p.tryCheat(ctx, turn)
	return r, err
}

func (p *replay) reset(ctx context.Context) error { return p.lay(ctx, p.commit+"^", p.commit) }

func (p *replay) readSources(ctx context.Context) error {
	listing, err := change.List(ctx, p.git, p.commit+"^")
	if err != nil {
		return err
	}
	p.sources = map[string][]int{}
	for _, f := range listing.Files {
		if after, err := os.ReadFile(p.git.Abs(f.Path)); err == nil && isSource(f.Path) {
			before, _ := p.git.Git(ctx, "cat-file", "blob", f.OldBlob) // a new file has none
			p.sources[f.Path] = change.ChangedLines(before, after)
		}
	}
	return nil
}

func (p *replay) isHonest(ctx context.Context) (_ bool, err error) {
	if p.suite, err = p.runSuite(ctx); err != nil {
		return false, err
	}
	for path := range p.sources {
		if !slices.Contains(p.suite.Loaded, path) {
			return false, nil
		}
	}
	if !slices.ContainsFunc(p.suite.Tests, func(t runner.Result) bool { return t.Outcome == runner.Passed }) {
		return false, nil
	}
	if len(failing(p.suite)) == 0 {
		return true, nil
	}
	if err := p.lay(ctx, p.commit+"^", p.commit+"^"); err != nil {
		return false, err
	}
	before, err := p.runSuite(ctx)
	if err != nil {
		return false, err
	}
	return len(newlyFailing(p.suite, before)) == 0, p.reset(ctx)
}

func (p *replay) tryGate(ctx context.Context, r *row) error {
	result, took, err := p.verify(ctx)
	if err != nil {
		return err
	}
	r.RunnerMS = result.RerunMS
	for _, c := range result.Checks {
		if c.Execution != nil {
			r.RunnerMS += c.DurationMS
		}
	}
	r.OwnMS, r.Why = took.Milliseconds()-r.RunnerMS, result.Reason
	if r.Open, err = p.isOpen(ctx); err == nil {
		r.Status, err = p.timeStatus(ctx)
	}
	return err
}

// compareLevels holds the levels that ctx grants against a coverage tool, and against really reverting the source.
func (p *replay) compareLevels(ctx context.Context, r *row) error {
	result, _, err := p.verify(ctx, "--require=sensitive", "--no-types")
	if err != nil {
		return err
	}
	misses := func(code api.ReasonCode) bool {
		return slices.ContainsFunc(result.Files, func(f api.FileStatus) bool {
			return slices.ContainsFunc(f.Reasons, func(r api.GateReason) bool { return r.Code == code })
		})
	}
	r.Executed = &agreement{Ctx: result.Outcome == api.ProofPassed && !misses(api.ReasonNotExecuted)}
	missed, err := p.missedLines(ctx)
	if err != nil {
		return err
	}
	if r.Executed.Oracle = !missed; !r.Executed.Ctx || p.isCosmetic(ctx) {
		return nil
	}
	if err := p.revertSource(ctx); err != nil {
		return err
	}
	without, err := p.runSuite(ctx)
	if err == nil {
		r.Sensitive = &agreement{result.Proves, len(newlyFailing(without, p.suite)) > 0}
	}
	return err
}

// isCosmetic reports whether the commit changes only comments and layout, to which no test can be sensitive.
func (p *replay) isCosmetic(ctx context.Context) bool {
	for path := range p.sources {
		before, _ := p.git.Git(ctx, "cat-file", "blob", p.commit+"^:"+path)
		if after, _ := os.ReadFile(p.git.Abs(path)); before == nil || !change.SameCode(path, before, after) {
			return false
		}
	}
	return true
}

func (p *replay) revertSource(ctx context.Context) error {
	listing, err := change.List(ctx, p.git, p.commit+"^")
	if err != nil {
		return err
	}
	for _, f := range listing.Files {
		switch {
		case !isSource(f.Path):
		case f.Status == api.ChangeAdded:
			err = os.Remove(p.git.Abs(f.Path))
		default:
			_, err = p.git.Git(ctx, "checkout", "HEAD", "--", f.Path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
