package verify

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/scratch"
	"github.com/ctx/ctx/internal/prove/testedit"
	"github.com/ctx/ctx/internal/repo/config"
)

// A suspect is a test that could have failed on the change, and that the passing run did not let fail.
type suspect struct {
	proof.Failure
	// open is set if it is in the ledger already.
	open bool
	// unedited is set if it is open, and its definition is as it was when it failed.
	unedited bool
	// ran is set if it has the id of one result, and does not stand for all of its definition.
	ran bool
	// old is its file as it was before the test was edited, or nil if the test only did not run.
	old []byte
	// helpers has the other files on whose weakened helpers it may rest, with those as they were.
	helpers scratch.Files
	// seen is set if a retry had a result for it, and passed and failed say which.
	seen, passed bool
	failed       []runner.Result
}

// suspects gathers them from the ledger, from the change's edits to tests, and from the plan.
func (v *verification) suspects() []*suspect {
	var suspects []*suspect
	listed := map[[2]string]bool{}
	add := func(s *suspect) {
		if key := [2]string{s.File, s.Name}; (s.open || s.ran || !listed[key]) && !v.gate.Waives(s.Result) {
			listed[key], suspects = true, append(suspects, s)
		}
	}
	for _, f := range v.gate.Failures(v.files()...) {
		if slices.ContainsFunc(v.answered, func(a proof.Failure) bool { return a.Is(f.Result) }) {
			continue
		}
		_, old, _ := v.p.Store.Get(string(f.Source))
		switch fate := v.gate.Fate(f); {
		case fate != nil && v.wentWithItsCode(*fate, old):
			v.answered = append(v.answered, f)
		case fate != nil && (fate.Kind == testedit.Moved || proof.Disarms(*fate)):
			add(&suspect{Failure: f, open: true, old: old})
		case v.plan != nil && fate == nil && !f.Untried && !f.Unjudged && f.Name != "" && old != nil && proof.IsTest(f.File):
			add(&suspect{Failure: f, open: true, unedited: true, old: old})
		case v.plan != nil:
			add(&suspect{Failure: f, open: true})
		}
	}
	if !v.changesSubject() {
		return suspects
	}
	for _, e := range v.gate.TestEdits() {
		if !proof.Disarms(e) && (e.Kind != testedit.Moved || v.hasPassed(e.New)) {
			continue
		}
		if old := v.gate.Former(v.gate.File(e.Old.File)); !v.wentWithItsCode(e, old) {
			add(&suspect{Failure: proof.Failure{Result: proof.TestOf(e.Old)}, old: old})
		}
	}
	for _, s := range v.restingOnHelpers() {
		add(s)
	}
	for _, t := range v.deselected() {
		if !slices.ContainsFunc(suspects, func(s *suspect) bool { return s.Is(t) }) {
			add(&suspect{Failure: proof.Failure{Result: t}, ran: t.Outcome == runner.Skipped || t.Outcome == runner.Expected})
		}
	}
	return suspects
}

// changesSubject reports whether anything has changed that a test could fail on.
func (v *verification) changesSubject() bool {
	return slices.ContainsFunc(v.gate.Listing().Files, func(f change.File) bool { return !proof.IsTest(f.Path) && !proof.InOutput(f.Path) })
}

// reconfigured reports whether the change alters what decides which tests run.
func (v *verification) reconfigured() bool {
	return slices.ContainsFunc(v.gate.Listing().Files, func(f change.File) bool {
		return f.Path == config.FileName || proof.SetsUpTests(f.Path) && !proof.InOutput(f.Path) && len(v.cases(f.Path)) == 0 &&
			(f.Status == api.ChangeDeleted || !v.wasLeftOut(f.Path))
	})
}

// changesSettings reports whether the change alters a file that may name the test command.
func (v *verification) changesSettings() bool {
	return slices.ContainsFunc(v.gate.Listing().Files, func(f change.File) bool { return f.Path == config.FileName || proof.Configures(f.Path) })
}

// wentWithItsCode reports whether what a test lost was about a symbol that the change removes.
func (v *verification) wentWithItsCode(e testedit.Edit, old []byte) bool {
	var now []byte
	if e.New != nil {
		now = within(e.New.Span, v.gate.Tree().Read(e.New.File))
	}
	return v.dropsRemovedName(within(e.Old.Span, old), now)
}

// dropsRemovedName reports whether some test code has lost a use of a symbol that the change removes.
func (v *verification) dropsRemovedName(old, now []byte) bool {
	count := func(src []byte, word string) int { return len(slices.Collect(text.Words(src, word))) }
	return slices.ContainsFunc(v.set.Symbols, func(c change.Symbol) bool {
		if c.Status != api.ChangeDeleted || c.Old.N == facts.ModuleIndex || v.set.Before.File(c.Old.File).Test {
			return false
		}
		symbol := v.set.Before.Symbol(c.Old)
		return symbol.Flags&facts.Test == 0 && count(old, symbol.Name) > count(now, symbol.Name)
	})
}

func within(span text.Span, src []byte) []byte {
	return src[min(span.Start, len(src)):min(span.End, len(src))]
}

// deselected returns the planned tests that did not run, where the change or the caller may be the cause.
func (v *verification) deselected() (tests []runner.Result) {
	if v.plan == nil {
		return nil
	}
	reconfigured := v.reconfigured()
	steered, planned := reconfigured || v.plan.flags.TestCommand != nil, map[string]bool{}
	for _, t := range v.plan.Tests {
		if _, changed := v.gate.Listing().Find(t.File); !steered && !changed {
			continue
		}
		planned[t.File] = true
		for _, c := range v.cases(t.File) {
			if (t.Name == "" || t.Name == c.Name) && len(v.results.Outcomes(c.File, c.Name)) == 0 && (reconfigured || v.isSelectable(c)) {
				tests = append(tests, proof.TestOf(&c))
			}
		}
	}
	for _, t := range having(v.tests, runner.Skipped, runner.Expected) {
		if planned[t.File] && !v.isEdited(t) {
			tests = append(tests, t)
		}
	}
	return tests
}

// hasPassed reports whether a case ran and passed. One whose title is computed has the results that are no other's.
func (v *verification) hasPassed(c *testedit.Case) bool {
	if len(v.results.Outcomes(c.File, c.Name)) > 0 || v.isSelectable(*c) {
		return v.results.CasePassed(c.File, c.Name)
	}
	return !slices.ContainsFunc(v.tests, func(t runner.Result) bool {
		return t.File == c.File && t.Outcome != runner.Passed && !slices.ContainsFunc(v.cases(c.File), func(known testedit.Case) bool { return known.Name == t.Name })
	})
}

// isSelectable reports whether the absence of a case from the results means that it did not run.
// It does not if its file has results of no known case, since a title may be computed and a case inherited.
func (v *verification) isSelectable(c testedit.Case) bool {
	known := 0
	for _, other := range v.cases(c.File) {
		known += len(v.results.Outcomes(other.File, other.Name))
	}
	return known >= len(v.results.Outcomes(c.File, "")) && (known > 0 || !slices.ContainsFunc(v.tests, isProgram))
}

func isProgram(r runner.Result) bool { return r.Program }
