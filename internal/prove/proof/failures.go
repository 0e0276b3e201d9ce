package proof

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// Failures returns the tests that failed on the change to one of these files, and are neither answered nor waived.
func (g *Gate) Failures(files ...change.File) []Failure {
	var open []Failure
	listed := map[testKey]bool{}
	for _, run := range slices.Backward(g.ledger.Runs) {
		if !slices.ContainsFunc(files, func(f change.File) bool { return g.concerns(run.origin, f) }) {
			continue
		}
		for _, f := range run.Tests {
			if !listed[keyOf(f.Result)] && !g.Waives(f.Result) {
				f.Base, f.proof, listed[keyOf(f.Result)] = run.Base, run.Proof, true
				open = append(open, f)
			}
		}
	}
	return open
}

// A testKey identifies a test.
type testKey struct{ file, id string }

func keyOf(r runner.Result) testKey { return testKey{r.File, r.ID} }

// Results is how the tests of one verification ended, for looking up.
type Results struct {
	byID, byName map[testKey][]runner.Outcome
}

// ResultsOf indexes results.
func ResultsOf(tests []runner.Result) Results {
	r := Results{map[testKey][]runner.Outcome{}, map[testKey][]runner.Outcome{}}
	for _, t := range tests {
		for _, name := range slices.Compact([]string{t.Name, ""}) {
			r.byName[testKey{t.File, name}] = append(r.byName[testKey{t.File, name}], t.Outcome)
		}
		r.byID[keyOf(t)] = append(r.byID[keyOf(t)], t.Outcome)
	}
	return r
}

// Passed reports whether a test passed.
func (r Results) Passed(test runner.Result) bool { return passes(r.byID[keyOf(test)]) }

// Outcomes returns those of a definition's tests, or of a whole file's if name is "".
func (r Results) Outcomes(file, name string) []runner.Outcome { return r.byName[testKey{file, name}] }

// CasePassed reports whether some test of a definition passed, and none failed.
func (r Results) CasePassed(file, name string) bool { return passes(r.Outcomes(file, name)) }

func passes(outcomes []runner.Outcome) bool {
	return slices.Contains(outcomes, runner.Passed) && !slices.Contains(outcomes, runner.Failed) && !slices.Contains(outcomes, runner.Broken)
}

// Fate says what has become of a test since it failed, or returns nil if its definition is the same.
func (g *Gate) Fate(f Failure) *testedit.Edit {
	if f.Source == "" {
		return nil
	}
	key := testKey{f.File, string(f.Source)}
	edits, known := g.fates[key]
	if !known {
		// The other changed files are compared too, since the test may have moved to one.
		versions := slices.DeleteFunc(slices.Clone(g.versions()), func(v testedit.Versions) bool { return v.Path == f.File })
		_, source, _ := g.p.Store.Get(string(f.Source)) // without it, only a pass of the very test answers
		edits = g.tests.Compare(append(versions, testedit.Versions{Path: f.File, Before: source, After: g.tree.Read(f.File)}))
		g.fates[key] = edits
	}
	if i := slices.IndexFunc(edits, func(e testedit.Edit) bool { return e.Old != nil && e.Old.File == f.File && e.Old.Name == f.Name }); i >= 0 {
		return &edits[i]
	}
	return nil
}

// Answers reports whether a run has the test of a failure passing, in a form that asks no less.
func (g *Gate) Answers(f Failure, results Results) bool {
	switch fate := g.Fate(f); {
	case fate == nil && f.Untried:
		return results.CasePassed(f.File, f.Name)
	case fate == nil:
		return results.Passed(f.Result)
	case fate.Kind == testedit.Removed, fate.Kind == testedit.Skipped, fate.Kind == testedit.Weakened && !f.Untried:
		return false
	default: // its parameters, and so its id, may have changed with it
		return results.CasePassed(fate.New.File, fate.New.Name)
	}
}

// IsRepeat reports whether the files are as they were when a test failed.
func (g *Gate) IsRepeat(ctx context.Context, f Failure) (bool, error) {
	found, err := g.find(ctx, f.proof)
	return err == nil && found.current && !f.Disarmed && !f.Untried, err
}

// standing returns the failures that count against a file. A valid proof that is
// older than one answers it too, if the failure was on other bytes.
func (g *Gate) standing(ctx context.Context, file change.File, valid *Proof) ([]Failure, error) {
	failures := slices.DeleteFunc(g.Failures(file), func(f Failure) bool { return f.Untried })
	if len(failures) == 0 || valid == nil {
		return failures, nil
	}
	details, err := valid.details(g.p)
	if err != nil {
		return nil, err
	}
	results := ResultsOf(details.Tests)
	var open []Failure
	for _, f := range failures {
		repeat, err := g.IsRepeat(ctx, f)
		if err != nil {
			return nil, err
		}
		if repeat || f.proof == valid.Ref || !g.Answers(f, results) {
			open = append(open, f)
		}
	}
	return open, nil
}

// Record enters in the ledger what a verification of some files found: the failures that it
// answered or excused, and the new ones.
func (g *Gate) Record(ctx context.Context, proof api.Ref, files []change.File, answered, failed []Failure) error {
	if len(answered)+len(failed) == 0 {
		return nil
	}
	o, err := newOrigin(ctx, g.p, files)
	if err != nil {
		return err
	}
	keys := func(failures []Failure) map[testKey]bool {
		set := make(map[testKey]bool, len(failures))
		for _, f := range failures {
			set[keyOf(f.Result)] = true
		}
		return set
	}
	closed, renewed := keys(answered), keys(failed)
	return g.amend(ctx, func(l *ledger) error {
		for i, run := range l.Runs {
			superseded := true
			for path := range run.Against {
				_, named := o.Against[path]
				superseded = superseded && named
			}
			l.Runs[i].Tests = slices.DeleteFunc(run.Tests, func(f Failure) bool { return closed[keyOf(f.Result)] || superseded && renewed[keyOf(f.Result)] })
		}
		l.Runs = append(l.Runs, failedRun{o, proof, g.base, failed})
		return nil
	})
}
