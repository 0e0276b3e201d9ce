package verify

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/observe"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/scratch"
	"github.com/ctx/ctx/internal/prove/testplan"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/config"
)

// A variant is the copy of the working tree with some files in other versions. It lasts until the next is made.
type variant struct {
	*verification
	project *project.Project
}

// vary puts these files in place of the working tree's, in the copy.
func (v *verification) vary(ctx context.Context, files scratch.Files) (_ variant, err error) {
	if v.copy == nil {
		if v.copy, err = scratch.New(ctx, v.p.Repo); err != nil {
			return variant{}, err
		}
	}
	if err := v.copy.Set(ctx, files); err != nil {
		return variant{}, err
	}
	settings, err := config.Load(v.copy.Root)
	if err != nil { // an older version that is no longer valid
		settings = v.p.Config
	}
	return variant{v, &project.Project{Repo: repo.Open(v.copy.Root, settings.Paths), Config: settings}}, nil
}

// atBase returns the base's versions of the changed files that pick accepts. ok is false if
// one of them cannot be put back, as a submodule cannot.
func (v *verification) atBase(ctx context.Context, pick func(path string) bool) (files scratch.Files, ok bool, err error) {
	listing := v.gate.Listing()
	isNew := func(f change.File) bool { return f.Status == api.ChangeAdded && f.Path != config.FileName }
	// New files that bear on no test stay, since some are part of the machine's set-up.
	added, err := v.gate.Tree().Bearing(ctx, slices.DeleteFunc(slices.Clone(listing.Files), func(f change.File) bool { return !isNew(f) }), listing)
	files, ok = scratch.Files{}, v.gate.Base() != ""
	for _, f := range append(added, slices.DeleteFunc(slices.Clone(listing.Files), isNew)...) {
		if !pick(f.Path) || v.gate.Base() == "" || f.Untracked && proof.InOutput(f.Path) {
			continue
		}
		if f.Status == api.ChangeAdded {
			files[f.Path] = nil
			continue
		}
		data, lost := v.p.Index.Blob(f.Old.ID)
		if f.Old.Mode == repo.ModeSubmodule || lost != nil {
			ok = false
			continue
		}
		files[f.Path] = &scratch.File{Mode: f.Old.Mode, Data: data}
	}
	return files, ok, err
}

func everything(string) bool { return true }

// observe runs a check in the variant. It returns nil if that says nothing about the variant.
func (w variant) observe(ctx context.Context, r runner.Run) (*observe.Observation, error) {
	r.Tree, r.Original = runner.NewTree(w.project.Repo), w.p.Repo.Root
	seen, err := observe.Run(ctx, r)
	if err == nil {
		w.rerunTime += seen.Process.Duration
	}
	switch {
	case errors.Is(err, proc.ErrCannotStart) || refusal.As(err) != nil:
		w.lostRuns++
		return nil, nil
	case err != nil:
		return nil, err
	case len(seen.Foreign) > 0:
		w.lostRuns++
		w.note("a copy of the tree loaded " + text.Some(seen.Foreign) + " from the working tree, so its run was not used")
		return nil, nil
	}
	return seen, nil
}

// runAll runs checks in the variant as the template says, and returns how their tests ended.
func (w variant) runAll(ctx context.Context, checks []api.Check, template runner.Run) (tests []runner.Result, err error) {
	for _, template.Check = range checks {
		seen, err := w.observe(ctx, template)
		if err != nil {
			return nil, err
		}
		if seen != nil {
			tests = append(tests, seen.Tests...)
		}
		if template.Bail && len(having(tests, runner.Failed, runner.Broken)) > 0 {
			break
		}
	}
	return tests, nil
}

// checksFor plans the commands that run these tests in the variant, by its own settings.
func (w variant) checksFor(tests []runner.Result, flags config.Commands) []api.Check {
	var selection testplan.Selection
	for _, t := range tests {
		if t.File != "" && w.project.Repo.IsFile(t.File) {
			selection.Changed = append(selection.Changed, t.File)
			selection.Tests = append(selection.Tests, testplan.Test{File: t.File, Name: t.Name})
		}
	}
	selection.Changed = runner.Set(selection.Changed)
	return w.timed(testplan.TestCommands(w.project, selection, flags))
}

// timed gives checks the longest timeout of those that ran.
func (v *verification) timed(checks []api.Check) []api.Check {
	timeout := defaultTimeout
	for _, c := range v.proof.Checks {
		timeout = max(timeout, *c.Timeout)
	}
	for i := range checks {
		checks[i].Timeout = &timeout
	}
	return checks
}

// A variant that takes this much longer than the working tree did is taken to hang. The
// margin allows for a build from nothing.
const (
	hangFactor = 5
	hangMargin = 60 * time.Second
)

// ownChecks returns the behaviour checks that ran, each with no more time than it plausibly needs.
func (v *verification) ownChecks() []api.Check {
	checks := make([]api.Check, len(v.runs))
	for i, r := range v.runs {
		checks[i] = r.check
		checks[i].Timeout = new(min(*r.check.Timeout, api.Seconds((hangFactor*r.Process.Duration + hangMargin).Seconds())))
	}
	return checks
}
