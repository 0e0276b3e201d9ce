package verify

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/testedit"
	"github.com/ctx/ctx/internal/prove/testplan"
	"github.com/ctx/ctx/internal/repo/config"
)

// judgeFiles says for each file whether the checks, which passed, show anything about it.
func (v *verification) judgeFiles(ctx context.Context) error {
	dangling := v.set.Dangling()
	for i, in := range v.proof.Inputs {
		file, changed := v.gate.Listing().Find(in.Path)
		if file.Path = in.Path; in.Role == api.InputWitness && (!changed || !proof.IsTest(in.Path)) {
			continue
		}
		verdict := proof.Verdict{Path: in.Path, Against: file.OldBlob}
		gap, err := v.gap(ctx, in)
		if err != nil {
			return err
		}
		if (gap != nil || len(v.runs) == 0) && v.needsNoTest(file, v.checks) {
			gap, verdict.NeedsNoTest, v.proof.Inputs[i].PlannedAgainst = nil, true, file.OldBlob
		}
		if gap != nil {
			verdict.Reasons = append(verdict.Reasons, *gap)
		}
		if verdict.Reasons = append(verdict.Reasons, brokenUsers(dangling, in.Path)...); len(verdict.Reasons) == 0 {
			verdict.Strength = api.StrengthPassed
		}
		v.proof.Verdicts = append(v.proof.Verdicts, verdict)
	}
	return nil
}

// gap says why the tests that passed say nothing about a file, or returns nil.
func (v *verification) gap(ctx context.Context, in api.ProofInput) (*api.GateReason, error) {
	if v.plan != nil && slices.Contains(v.plan.Untested, in.Path) {
		return &api.GateReason{Code: api.ReasonNoTests, Message: noTestToRun([]string{in.Path})}, nil
	}
	ranItself := proof.IsTest(in.Path) && len(v.results.Outcomes(in.Path, "")) > 0
	if !v.proof.Observed || ranItself {
		return nil, nil
	}
	if chosen := v.chosenFor(in.Path); !v.somePassed(chosen) {
		reason := &api.GateReason{Code: api.ReasonNoTests, Message: "no test that reaches it ran and passed"}
		for _, t := range chosen {
			reason.Tests = append(reason.Tests, t.ID)
		}
		if len(chosen) > 0 {
			reason.Message += ", of " + text.Some(reason.Tests)
		}
		return reason, nil
	}
	if in.BeforeSHA256 == "" || !v.wasLeftOut(in.Path) {
		return nil, nil
	}
	if started, err := v.mayBeStarted(ctx, in.Path); started || err != nil {
		return nil, err
	}
	return &api.GateReason{Code: api.ReasonNotLoaded, Message: "the tests neither compiled nor loaded it. Name a command that does, with --test-command"}, nil
}

func noTestToRun(files []string) string {
	return "there is no test to run for " + text.Some(files) + ". Write one, or name a command with --test-command"
}

// chosenFor returns the tests of which one must pass to prove a file, or none if any test will do.
func (v *verification) chosenFor(path string) []testplan.Test {
	if v.plan == nil || !v.proof.Planned || slices.Contains(v.plan.Blind, path) {
		return nil
	}
	chosen := v.plan.For(path)
	ran := func(t testplan.Test) bool { return len(v.results.Outcomes(t.File, "")) > 0 }
	if language := lang.For(path); !slices.ContainsFunc(chosen, ran) && (language == nil || !language.Rules().Tests.Traced || v.hasOwnCommand()) {
		return nil // the graph's choice was a guess, or the project's command makes its own
	}
	return chosen
}

func (v *verification) hasOwnCommand() bool {
	return v.p.Config.Verify.TestCommand != nil || len(v.p.Config.Verify.Rules) > 0
}

func (v *verification) somePassed(chosen []testplan.Test) bool {
	if len(chosen) == 0 {
		return len(having(v.tests, runner.Passed)) > 0
	}
	return slices.ContainsFunc(chosen, func(t testplan.Test) bool {
		outcomes := v.results.Outcomes(t.File, t.Name)
		if len(outcomes) == 0 && !v.isSelectable(testedit.Case{File: t.File}) {
			outcomes = v.results.Outcomes(t.File, "")
		}
		return slices.Contains(outcomes, runner.Passed)
	})
}

// loaded returns the files that the runners report, and whether every one of them does.
func (v *verification) loaded() (files []string, complete bool) {
	complete = true
	for _, r := range v.runs {
		files, complete = append(files, r.Loaded...), complete && r.Loaded != nil
	}
	return runner.Set(files), complete
}

// wasLeftOut reports whether the runners list the files of a language that they loaded, and this is none of them.
func (v *verification) wasLeftOut(name string) bool {
	language := lang.For(name)
	loaded, complete := v.loaded()
	if _, typesOnly := change.TypesOnly(name, v.gate.Tree().Read(name)); language == nil || !complete || typesOnly || proof.Configures(name) {
		return false
	}
	target, _ := v.p.Repo.Resolve(name)
	return !slices.Contains(loaded, name) && !slices.Contains(loaded, target) && slices.ContainsFunc(loaded, func(other string) bool {
		return lang.For(other) != nil && lang.For(other).Family() == language.Family()
	})
}

// mayBeStarted reports whether a test may run a file as a program of its own, which no runner sees.
func (v *verification) mayBeStarted(ctx context.Context, name string) (bool, error) {
	loaded, _ := v.loaded()
	if lang.For(name).Rules().Tests.Loading == rules.ByFolder && slices.ContainsFunc(loaded, func(other string) bool { return sameFolder(other, name) }) {
		return false, nil // its folder was built without it
	}
	if v.plan == nil {
		v.takeFile(name, false)
		selection, err := v.selectTests(ctx, config.Commands{})
		return slices.ContainsFunc(selection.For(name), startsProgram), err
	}
	return slices.ContainsFunc(v.plan.For(name), startsProgram), nil
}

func startsProgram(t testplan.Test) bool { return t.Via == api.ViaProgram }

func sameFolder(a, b string) bool { return path.Dir(a) == path.Dir(b) }

// needsNoTest reports whether a change leaves nothing for a test to show: it is to comments or
// layout, it only takes tests away, or it is to types alone and the types were checked.
func (s *subject) needsNoTest(file change.File, checks []api.Check) bool {
	if file.Status == "" || s.committedUnknown {
		return false
	}
	before, after := s.gate.Former(file), s.gate.Tree().Read(file.Path)
	if _, typesOnly := change.TypesOnly(file.Path, after); typesOnly && after != nil {
		if slices.ContainsFunc(checks, func(c api.Check) bool { return c.Kind == api.CheckTypes }) {
			return true
		}
	}
	if proof.IsTest(file.Path) && len(s.cases(file.Path)) == 0 && (after == nil || len(s.gate.Cases(file.Path, before)) > 0) {
		return true
	}
	return s.isCosmetic(file)
}

// isCosmetic reports whether only the comments or the layout of a file changed.
func (s *subject) isCosmetic(file change.File) bool {
	before, after := s.gate.Former(file), s.gate.Tree().Read(file.Path)
	return before != nil && after != nil && change.SameCode(file.Path, before, after)
}

// brokenUsers words the uses that the change to one file has left dangling.
func brokenUsers(dangling []api.Dangling, path string) []api.GateReason {
	var places []string
	for _, d := range dangling {
		if d.Cause == path {
			places = append(places, fmt.Sprintf("%s:%d (%s)", d.File, d.Line, d.Message))
		}
	}
	if len(places) == 0 {
		return nil
	}
	return []api.GateReason{{Code: api.ReasonDangling, Message: "it breaks " + text.Some(places)}}
}
