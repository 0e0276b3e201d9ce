package verify

import (
	"context"
	"maps"
	"slices"

	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/scratch"
	"github.com/ctx/ctx/internal/prove/testedit"
	"github.com/ctx/ctx/internal/repo/config"
)

// retryDisarmed runs the tests that were removed, skipped, deselected or weakened as they were
// before, on the changed source. One that fails there goes into the ledger, and one that passes is answered.
func (v *verification) retryDisarmed(ctx context.Context) error {
	// Of an unknown command nothing is known, unless it is the change that puts it in the place of a known one.
	unknown := len(v.runs) > 0 && !v.proof.Observed
	if unknown && (v.plan == nil || v.plan.flags.TestCommand != nil || !v.changesSettings()) {
		return nil
	}
	suspects := v.suspects()
	unedited := slices.DeleteFunc(slices.Clone(suspects), func(s *suspect) bool { return !s.unedited })
	if err := v.retryInstances(ctx, unedited); err != nil {
		return err
	}
	suspects, lostBefore := slices.DeleteFunc(suspects, func(s *suspect) bool { return s.unedited }), v.lostRuns
	for _, round := range rounds(suspects) {
		if err := v.retry(ctx, round); err != nil {
			return err
		}
	}
	var doubtful []*suspect
	for _, s := range suspects {
		switch {
		case s.open && (s.passed || s.Untried && len(s.failed) == 0):
			v.answered = append(v.answered, s.Failure)
		case s.open:
			s.Disarmed, s.Untried = true, false
			v.failed = append(v.failed, s.Failure)
		case s.passed:
		case len(s.failed) > 0:
			doubtful = append(doubtful, s)
		case v.lostRuns > lostBefore && !s.seen && !unknown:
			if err := v.fail(proof.Failure{Result: s.Result, Disarmed: true, Unjudged: true}, v.sourceOf(s)); err != nil {
				return err
			}
		}
	}
	return v.convict(ctx, doubtful)
}

// rounds divides suspects so that each round needs only one version of each file.
func rounds(suspects []*suspect) (rounds [][]*suspect) {
	for _, s := range suspects {
		i := slices.IndexFunc(rounds, func(round []*suspect) bool {
			return !slices.ContainsFunc(round, func(other *suspect) bool { return other.File == s.File && other.Source != s.Source })
		})
		if i < 0 {
			i, rounds = len(rounds), append(rounds, nil)
		}
		rounds[i] = append(rounds[i], s)
	}
	return rounds
}

// retry gives suspects two chances to pass: among the old tests and settings, which may
// not fit the changed source, and then put back among the present ones.
func (v *verification) retry(ctx context.Context, suspects []*suspect) error {
	amongOld, _, err := v.atBase(ctx, setsUpTests)
	if err != nil {
		return err
	}
	amongPresent := v.restored(suspects)
	for _, s := range suspects {
		switch {
		case s.old != nil && proof.IsTest(s.File):
			amongOld[s.File] = scratch.Regular(s.old)
		case s.old != nil: // its file is also the source under test
			amongOld[s.File] = amongPresent[s.File]
		case s.open:
			delete(amongOld, s.File)
		}
	}
	for _, files := range []scratch.Files{amongOld, amongPresent} {
		if suspects = slices.DeleteFunc(slices.Clone(suspects), func(s *suspect) bool { return s.passed }); len(suspects) == 0 {
			break
		}
		results, err := v.runSuspects(ctx, files, suspects)
		if err != nil {
			return err
		}
		for _, s := range suspects {
			own := v.resultsOf(s, results)
			failed := having(own, runner.Failed, runner.Broken)
			s.seen = s.seen || len(own) > 0
			s.passed = len(failed) == 0 && len(having(own, runner.Passed)) > 0
			if len(having(s.failed, runner.Failed)) == 0 && len(failed) > 0 {
				s.failed = failed
			}
		}
		if len(amongOld) == 0 { // the two trees are the same
			break
		}
	}
	return nil
}

func setsUpTests(path string) bool { return path == config.FileName || proof.SetsUpTests(path) }

// restored returns the present files with the edited suspects as they were.
func (v *verification) restored(suspects []*suspect) scratch.Files {
	files, names, olds := scratch.Files{}, map[string][]string{}, map[string][]byte{}
	for _, s := range suspects {
		maps.Copy(files, s.helpers)
		if s.old != nil {
			names[s.File], olds[s.File] = append(names[s.File], s.Name), s.old
		}
	}
	for file, old := range olds {
		now := v.gate.Tree().Read(file)
		if rearmed := files[file]; rearmed != nil {
			now = rearmed.Data
		}
		files[file] = scratch.Regular(testedit.Restore(file, old, now, runner.Set(names[file])))
	}
	return files
}

// runSuspects uses the detected commands, and the caller's own if those run no test.
func (v *verification) runSuspects(ctx context.Context, files scratch.Files, suspects []*suspect) ([]runner.Result, error) {
	w, err := v.vary(ctx, files)
	if err != nil {
		return nil, err
	}
	var tests []runner.Result
	for _, s := range suspects {
		tests = append(tests, runner.Result{File: s.File, Name: s.Name})
	}
	results, err := w.runAll(ctx, w.checksFor(tests, config.Commands{}), runner.Run{})
	if ownCommand := v.plan == nil || v.plan.flags.TestCommand != nil; err != nil || !ownCommand || len(having(results, runner.Passed, runner.Failed)) > 0 {
		return results, err
	}
	more, err := w.runAll(ctx, v.ownChecks(), runner.Run{})
	return append(results, more...), err
}

// resultsOf picks the results that speak for a suspect.
func (v *verification) resultsOf(s *suspect, results []runner.Result) []runner.Result {
	pick := func(is func(runner.Result) bool) []runner.Result {
		return slices.DeleteFunc(slices.Clone(results), func(r runner.Result) bool { return !is(r) })
	}
	if own := pick(s.Is); (s.open || s.ran) && len(own) > 0 {
		return own
	}
	if own := pick(func(r runner.Result) bool { return r.File == s.File && r.Name == s.Name }); len(own) > 0 {
		return own
	}
	if broken := pick(func(r runner.Result) bool {
		return r.Outcome == runner.Broken && (r.File == s.File || r.File == "" || builtTogether(r.File, s.File))
	}); len(broken) > 0 {
		return broken
	}
	if programs := pick(isProgram); !s.open && len(programs) > 0 && len(pick(func(r runner.Result) bool { return r.File == s.File })) == 0 {
		return programs
	}
	// A case whose title is computed has the results that are no other's.
	known := v.gate.Cases(s.File, v.sourceOf(s))
	isKnown := func(name string) bool {
		return slices.ContainsFunc(known, func(c testedit.Case) bool { return c.Name == name })
	}
	return pick(func(r runner.Result) bool { return r.File == s.File && isKnown(s.Name) && !isKnown(r.Name) })
}

// builtTogether reports whether a fault in one test file keeps another from running.
func builtTogether(a, b string) bool {
	language := lang.For(b)
	return sameFolder(a, b) && (language == nil || language.Rules().Tests.Loading != rules.ByFile)
}

// convict enters the suspects that fail on the change. An older failure is excused, unless the change disarms a test of its own code.
func (v *verification) convict(ctx context.Context, suspects []*suspect) error {
	if len(suspects) == 0 {
		return nil
	}
	files, _, err := v.atBase(ctx, everything)
	if err != nil {
		return err
	}
	before, err := v.runSuspects(ctx, files, suspects)
	for _, s := range suspects {
		own := v.resultsOf(s, before)
		failed, unjudged := having(s.failed, runner.Failed), false
		switch {
		case len(failed) > 0 && s.old != nil && !s.ran && v.testedTheChange(s):
		case len(having(own, runner.Failed)) > 0: // only the parameters that passed before count
			failed = slices.DeleteFunc(failed, func(t runner.Result) bool { return !proof.ResultsOf(own).Passed(t) })
		case len(failed) > 0:
		case len(having(own, runner.Passed)) > 0: // the change keeps it from being built or loaded
			failed = []runner.Result{s.Result}
		case len(having(own, runner.Broken)) > 0 && v.results.CasePassed(s.File, ""): // its file loads in no copy
			failed, unjudged = []runner.Result{s.Result}, true
		}
		for _, t := range failed {
			if !v.gate.Waives(t) && err == nil {
				err = v.fail(proof.Failure{Result: t, Disarmed: true, Unjudged: unjudged}, v.sourceOf(s))
			}
		}
	}
	return err
}

// sourceOf returns the version of its file in which a suspect is armed.
func (v *verification) sourceOf(s *suspect) []byte {
	if s.old != nil {
		return s.old
	}
	return v.gate.Tree().Read(s.File)
}
