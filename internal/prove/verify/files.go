package verify

import (
	"cmp"
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/testplan"
	"github.com/ctx/ctx/internal/repo/config"
)

// Files plans the narrowest checks for the changes in some files. With Exec it
// runs them, and stores a proof whose witnesses are the chosen tests.
func Files(ctx context.Context, p *project.Project, req api.VerifyFilesRequest) (*api.VerifyFilesResult, error) {
	flags, err := commandsOf(req)
	if err != nil {
		return nil, err
	}
	if req.Mutate && !req.Exec {
		return nil, refusal.Invalid("mutants are judged by running tests. Add --exec.")
	}
	s, err := study(ctx, p, req)
	if err != nil {
		return nil, err
	}
	if req.Exec { // the comparison is made beside the planning and the checks
		go s.gate.TestEdits()
		defer s.gate.TestEdits()
	}
	v := &verification{subject: s, plan: &plan{flags: flags}, mutate: req.Mutate}
	if v.plan.Selection, err = s.selectTests(ctx, flags); err != nil {
		return nil, err
	}
	v.planOpenFailures()
	v.checks = testplan.Commands(p, v.plan.Selection, flags)
	timeout := api.Seconds(cmp.Or(p.Config.Verify.Timeout, config.MaxCheckSeconds))
	if err := complete(p, v.checks, api.CheckBehavior, cmp.Or(req.Timeout, &timeout)); err != nil {
		return nil, err
	}
	result := &api.VerifyFilesResult{ChangedSymbols: s.changed, Callers: s.callers(), Tests: planned(v.plan.Tests), Checks: []api.CheckResult{}}
	for _, check := range v.checks {
		result.Checks = append(result.Checks, api.CheckResult{Check: check})
	}
	switch why, hopeless := v.obstacle(); {
	case !req.Exec && why != "":
		s.note(why)
	case !req.Exec:
	case hopeless:
		result.Verdict = &api.ProofVerdict{Outcome: api.ProofFailed, Reason: why, Inputs: []api.ProofInput{}}
		result.TestNotes = new(s.gate.Notes(nil))
	default:
		err = v.prove(ctx, result)
	}
	result.Notes = s.notes
	return result, err
}

// planOpenFailures puts the tests that failed on the change first in the plan, if they still exist.
func (v *verification) planOpenFailures() {
	var failed []testplan.Test
	for _, f := range v.gate.Failures(v.files()...) {
		file, name := f.File, f.Name
		if fate := v.gate.Fate(f); fate != nil && fate.New == nil {
			continue
		} else if fate != nil {
			file, name = fate.New.File, fate.New.Name
		}
		if test, ok := testplan.Named(v.view, file, name); ok {
			failed = append(failed, test)
		}
	}
	v.plan.Tests = testplan.Merge(v.plan.Tests, failed)
}

// obstacle says why some of the files cannot be proved, and whether that holds for all of them.
func (v *verification) obstacle() (why string, hopeless bool) {
	if broken := v.broken(); len(broken) > 0 {
		return "the change added syntax errors to " + text.Some(broken) + ". Mend them first", true
	}
	untested := slices.DeleteFunc(slices.Clone(v.plan.Untested), func(path string) bool { return v.needsNoTest(v.gate.File(path), v.checks) })
	if len(untested) == 0 {
		return "", false
	}
	return noTestToRun(untested), len(untested) == len(v.inputs)
}

// prove runs the plan, and completes the result with what came of it.
func (v *verification) prove(ctx context.Context, result *api.VerifyFilesResult) error {
	v.proof = &proof.Proof{Inputs: slices.Clone(v.inputs), Omitted: v.omitted, Planned: v.plan.flags.TestCommand == nil}
	for i, in := range v.proof.Inputs {
		v.proof.Inputs[i].PlannedAgainst = v.against[in.Path]
	}
	if v.receipt != nil {
		// Files are proved by their bytes, so an edit whose evidence is lost only goes uncited.
		if err := v.proof.Cite(v.p, v.receipt); refusal.As(err) != nil {
			v.proof.Receipt = ""
		} else if err != nil {
			return err
		}
	}
	if err := v.addWitnesses(append(testplan.Files(v.plan.Tests), testplan.Suite(v.p, v.view, v.plan.Selection)...)); err != nil {
		return err
	}
	gate, err := v.carryOut(ctx)
	if err != nil {
		return err
	}
	verdict, status, err := v.conclude(ctx, gate)
	if err != nil {
		return err
	}
	// Checks that passed are no pass if the files fall short of the lowest level.
	short := func(r api.GateReason) bool {
		return r.Code != api.ReasonNotExecuted && r.Code != api.ReasonNotSensitive && r.Code != api.ReasonPartial
	}
	if verdict.Outcome == api.ProofPassed && slices.ContainsFunc(status.Files, func(f api.FileStatus) bool { return slices.ContainsFunc(f.Reasons, short) }) {
		verdict.Outcome = api.ProofFailed
	}
	copy(result.Checks, v.proof.Checks)
	result.RerunMS = v.rerunTime.Milliseconds()
	result.Verdict, result.Files, result.TestNotes, result.Mutants = &verdict, status.Files, &status.TestNotes, v.mutants
	return nil
}

func commandsOf(req api.VerifyFilesRequest) (flags config.Commands, err error) {
	split := func(flag, line string) []string {
		if line == "" {
			return nil
		}
		argv, splitErr := text.SplitCommand(line)
		if splitErr != nil {
			err = refusal.Invalid("--%s: %v.", flag, splitErr)
		}
		return argv
	}
	flags = config.Commands{TestCommand: split("test-command", req.TestCommand), TypeCommand: split("type-command", req.TypeCommand)}
	if req.NoTypes {
		flags.TypeCommand = []string{}
	}
	return flags, err
}
