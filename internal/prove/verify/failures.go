package verify

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/testedit"
	"github.com/ctx/ctx/internal/store"
)

// enterFailures notes which open failures the run has answered, and which it adds.
func (v *verification) enterFailures(ctx context.Context) error {
	for _, f := range v.gate.Failures(slices.Concat(v.files(), v.gate.Listing().Files)...) {
		passed := v.gate.Answers(f, v.results)
		if !passed && !slices.Contains(v.proof.Preexisting, f.ID) {
			continue
		}
		v.answered = append(v.answered, f)
		if repeat, err := v.gate.IsRepeat(ctx, f); err != nil {
			return err
		} else if repeat && passed {
			v.proof.Flaky = append(v.proof.Flaky, f.ID)
		}
	}
	if v.proof.Outcome == api.ProofPassed {
		return nil
	}
	for _, t := range having(v.tests, runner.Failed) {
		if !slices.ContainsFunc(v.excused, isSame(t)) {
			if err := v.fail(proof.Failure{Result: t}, v.gate.Tree().Read(t.File)); err != nil {
				return err
			}
		}
	}
	return v.enterUntried()
}

// enterUntried notes the new tests that failing checks kept from running, as when they call
// what is not written yet. No older version could show later that they were dropped.
func (v *verification) enterUntried() error {
	open := v.gate.Failures(v.files()...)
	for _, e := range v.gate.TestEdits() {
		if e.Kind != testedit.Added || len(v.results.Outcomes(e.New.File, e.New.Name)) > 0 || !v.proof.Covers(e.New.File) ||
			slices.ContainsFunc(open, func(f proof.Failure) bool { return !f.Untried && f.File == e.New.File && f.Name == e.New.Name }) {
			continue
		}
		if err := v.fail(proof.Failure{Result: proof.TestOf(e.New), Untried: true}, v.gate.Tree().Read(e.New.File)); err != nil {
			return err
		}
	}
	return nil
}

// fail notes a failure, and keeps the version of its file that it was seen in.
func (v *verification) fail(f proof.Failure, source []byte) (err error) {
	if source != nil {
		f.Source, err = v.p.Store.Put(store.Blob, source)
	}
	f.Message, f.Duration = "", 0
	v.failed = append(v.failed, f)
	return err
}

// files returns the changes to the files that are to be proved.
func (s *subject) files() []change.File {
	files := make([]change.File, len(s.inputs))
	for i, in := range s.inputs {
		files[i] = s.gate.File(in.Path)
	}
	return files
}

// cases returns the tests that a file of the working tree defines.
func (s *subject) cases(path string) []testedit.Case {
	cases, known := s.casesIn[path]
	if !known {
		cases = s.gate.Cases(path, s.gate.Tree().Read(path))
		s.casesIn[path] = cases
	}
	return cases
}
