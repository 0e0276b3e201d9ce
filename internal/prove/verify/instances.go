package verify

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/scratch"
	"github.com/ctx/ctx/internal/prove/testedit"
	"github.com/ctx/ctx/internal/prove/testplan"
)

// One definition can run as many tests, its instances: one for each row of a table, or each class that inherits
// it. An instance can be dropped with the definition left as it is, so only a run shows what became of it.

// A definition stands for the instances of a case. Those whose titles are computed share one without a name.
type definition struct{ file, name string }

// A fileRun is how the tests of one version of some files ended.
type fileRun struct {
	tests []runner.Result
	read  func(path string) []byte
	gate  *proof.Gate
	cases map[string][]testedit.Case
}

func (r *fileRun) definitionOf(t runner.Result) definition {
	if _, known := r.cases[t.File]; !known {
		r.cases[t.File] = r.gate.Cases(t.File, r.read(t.File))
	}
	if slices.ContainsFunc(r.cases[t.File], func(c testedit.Case) bool { return c.Name == t.Name }) {
		return definition{t.File, t.Name}
	}
	return definition{file: t.File}
}

// instances counts, for each definition, those that ended in one of these ways.
func (r *fileRun) instances(outcomes ...runner.Outcome) map[definition]int {
	counts := map[definition]int{}
	for _, t := range having(r.tests, outcomes...) {
		counts[r.definitionOf(t)]++
	}
	return counts
}

// runFiles runs the whole files of some suspects in a variant of the tree.
func (v *verification) runFiles(ctx context.Context, files scratch.Files, suspects []*suspect) (*fileRun, error) {
	var whole []*suspect
	for _, s := range suspects {
		whole = append(whole, fileSuspect(s.File, nil))
	}
	tests, err := v.runSuspects(ctx, files, whole)
	return v.fileRunOf(tests, files), err
}

func (v *verification) fileRunOf(tests []runner.Result, files scratch.Files) *fileRun {
	return &fileRun{tests, func(path string) []byte {
		if f := files[path]; f != nil {
			return f.Data
		}
		return v.gate.Tree().Read(path)
	}, v.gate, map[string][]testedit.Case{}}
}

func fileSuspect(path string, old []byte) *suspect {
	return &suspect{Failure: proof.Failure{Result: runner.Result{File: path}}, old: old}
}

// retryInstances runs files as they were: those of the open failures whose definitions are unchanged, and those that may
// have lost an instance. One that fails there is disarmed if it no longer passes and its definition has fewer
// instances than before. With as many it only has a new id, as it does when that shows an expected value.
func (v *verification) retryInstances(ctx context.Context, open []*suspect) error {
	var doubtful []*suspect
	hollow := v.hollowOverrides()
	for _, round := range rounds(slices.Concat(open, v.mayLackInstances(hollow))) {
		files, _, err := v.atBase(ctx, setsUpTests)
		if err != nil {
			return err
		}
		for _, s := range round {
			files[s.File] = scratch.Regular(s.old)
		}
		before, err := v.runFiles(ctx, files, round)
		if err != nil {
			return err
		}
		isLost := v.lostSince(ctx, before, round, hollow)
		for _, s := range round {
			if !s.open {
				continue
			}
			lost, err := isLost(s.Result)
			if err != nil {
				return err
			}
			if s.Disarmed = lost; lost {
				v.failed = append(v.failed, s.Failure)
			} else {
				v.answered = append(v.answered, s.Failure)
			}
		}
		for _, t := range having(before.tests, runner.Failed) {
			edited := slices.ContainsFunc(v.gate.TestEdits(), func(e testedit.Edit) bool { return e.Old != nil && e.Old.File == t.File && e.Old.Name == t.Name })
			if edited || slices.ContainsFunc(open, func(s *suspect) bool { return s.Is(t) }) {
				continue
			}
			if lost, err := isLost(t); err != nil {
				return err
			} else if lost {
				doubtful = append(doubtful, &suspect{Failure: proof.Failure{Result: t}, ran: true, old: before.read(t.File), failed: []runner.Result{t}})
			}
		}
	}
	return v.convict(ctx, doubtful)
}

// lostSince returns a function that reports whether a test passes neither as it was nor as it is, and has no
// successor but a hollow one. That runs the files of the round as they are, once, if it has to.
func (v *verification) lostSince(ctx context.Context, before *fileRun, round []*suspect, hollow []runner.Result) func(runner.Result) (bool, error) {
	asItWas, had := proof.ResultsOf(before.tests), before.instances(runner.Passed, runner.Failed)
	var asItIs proof.Results
	present := sync.OnceValues(func() (map[definition]int, error) {
		now, err := v.runFiles(ctx, scratch.Files{}, round)
		asItIs = proof.ResultsOf(now.tests)
		return now.instances(runner.Passed), err
	})
	return func(t runner.Result) (bool, error) {
		if slices.ContainsFunc(hollow, func(h runner.Result) bool { return h.ID == t.ID }) {
			return !asItWas.Passed(t), nil
		}
		if asItWas.Passed(t) || v.results.Passed(t) || v.passesElsewhere(t) {
			return false, nil
		}
		has, err := present()
		d := before.definitionOf(t)
		return !asItIs.Passed(t) && (had[d] == 0 || has[d] < had[d]), err
	}
}

// passesElsewhere reports whether a test's file is gone, and one of its name passed in another.
func (v *verification) passesElsewhere(t runner.Result) bool {
	return !v.p.Repo.IsFile(t.File) && slices.ContainsFunc(v.tests, func(r runner.Result) bool { return r.Name == t.Name && r.Outcome == runner.Passed })
}

// mayLackInstances returns the test files in which the change may have dropped an instance.
func (v *verification) mayLackInstances(hollow []runner.Result) (files []*suspect) {
	if !v.changesSubject() {
		return nil
	}
	for _, f := range v.gate.Listing().Files {
		if f.Status == api.ChangeAdded || !proof.IsTest(f.Path) {
			continue
		}
		old, now := v.gate.Former(f), v.gate.Tree().Read(f.Path)
		overrides := slices.ContainsFunc(hollow, func(h runner.Result) bool { return h.File == f.Path })
		if old != nil && (overrides || v.altersClass(f.Path) || v.losesSetting(f.Path, old, now)) && !v.dropsRemovedName(old, now) {
			files = append(files, fileSuspect(f.Path, old))
		}
	}
	if v.plan == nil || !v.reconfigured() {
		return files
	}
	multiplies := map[string]bool{}
	for d, n := range v.fileRunOf(v.tests, nil).instances(runner.Passed, runner.Skipped, runner.Expected) {
		multiplies[d.file] = multiplies[d.file] || n > 1 || d.name == ""
	}
	for _, path := range testplan.Files(v.plan.Tests) {
		if _, changed := v.gate.Listing().Find(path); !changed && proof.IsTest(path) && multiplies[path] {
			files = append(files, fileSuspect(path, v.gate.Tree().Read(path)))
		}
	}
	return files
}

// losesSetting reports whether a line outside every test is gone from a file, as a row of a shared table would be.
func (v *verification) losesSetting(path string, old, now []byte) bool {
	kept := map[string]bool{}
	for line := range bytes.Lines(now) {
		kept[string(bytes.TrimSpace(line))] = true
	}
	cases, at := v.gate.Cases(path, old), 0
	for line := range bytes.Lines(old) {
		start := at
		at += len(line)
		if !kept[string(bytes.TrimSpace(line))] && !slices.ContainsFunc(cases, func(c testedit.Case) bool { return c.Span.Start < at && start < c.Span.End }) {
			return true
		}
	}
	return false
}

// altersClass reports whether the change alters a class of a test file other than in its members, which decides what it inherits.
func (v *verification) altersClass(path string) bool {
	return slices.ContainsFunc(v.set.Symbols, func(c change.Symbol) bool {
		return c.Status != api.ChangeAdded && c.Old.N != facts.ModuleIndex &&
			v.set.Before.Path(c.Old.File) == path && v.set.Before.Symbol(c.Old).Kind == api.KindClass
	})
}
