package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/project/change"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// Judge is the gate's rule for one changed file. The strongest valid proof of its
// present bytes decides, unless a failure stands against the change.
func (g *Gate) Judge(ctx context.Context, file change.File) (api.FileStatus, error) {
	if g.p.Repo.Check(file.Path) != nil {
		return status(file, api.FileUnproven, "", because(api.ReasonExcluded, "a new rule of the path policy hides its change. Take the rule out, or commit it first")), nil
	}
	s, valid, err := g.byProofs(ctx, file)
	if err != nil {
		return s, err
	}
	failures, err := g.standing(ctx, file, valid)
	if err != nil || len(failures) == 0 {
		return s, err
	}
	reasons := g.explain(failures)
	if valid == nil && s.State != api.FileFailed && !g.hasPassed(s.VerificationRef) {
		// The file has changed since, so the next run may well answer them.
		return status(file, s.State, s.VerificationRef, append(s.Reasons, reasons...)...), nil
	}
	return status(file, api.FileFailed, cmp.Or(s.VerificationRef, failures[0].proof), reasons...), nil
}

func (g *Gate) hasPassed(ref api.Ref) bool {
	f := g.findings[ref]
	return f != nil && f.current && f.proof.Outcome == api.ProofPassed
}

// byProofs judges a file by the proofs of its present bytes, and returns the valid one.
func (g *Gate) byProofs(ctx context.Context, file change.File) (best api.FileStatus, valid *Proof, err error) {
	findings, earlier, err := g.proofs(ctx, file.Path)
	if err != nil {
		return best, nil, err
	}
	var telling *finding // the newest that explains why there is no proof
	for i, f := range findings {
		s := g.apply(f, file)
		switch {
		case f.stands(findings[:i]) && (valid == nil || f.namesTests()):
			return s, nil, nil
		case s.State == api.FileProven && (valid == nil || !best.Strength.Includes(s.Strength)):
			best, valid = s, f.proof
		case valid == nil && (telling == nil || telling.foundNoTest()):
			best, telling = s, f
		}
	}
	if len(findings) == 0 {
		best = g.lapsed(file, earlier)
	}
	return best, valid, nil
}

// Apply says what the proof at an address makes of a file, whatever other proofs say.
func (g *Gate) Apply(ctx context.Context, ref api.Ref, file change.File) (api.FileStatus, error) {
	f, err := g.find(ctx, ref)
	if err != nil {
		return api.FileStatus{}, err
	}
	return g.apply(f, file), nil
}

// apply says what one proof makes of one file.
func (g *Gate) apply(f *finding, file change.File) api.FileStatus {
	if f.state != api.FileProven {
		return status(file, f.state, f.ref, f.reason)
	}
	verdict := f.proof.Verdict(file.Path)
	if reasons := g.objections(f.proof, verdict, file); len(reasons) > 0 {
		return status(file, api.FileUnproven, f.ref, reasons...)
	}
	s := status(file, api.FileProven, f.ref)
	if s.Strength = verdict.Strength; !measures(f.proof, verdict, file) {
		s.Strength = api.StrengthPassed
	}
	return s
}

// measures reports whether a proof counted the changed lines from the version that the gate does.
func measures(f *Proof, verdict Verdict, file change.File) bool {
	return verdict.Against == file.OldBlob || !slices.ContainsFunc(f.Verdicts, func(v Verdict) bool { return v.Path == file.Path })
}

// objections says why a valid proof is not enough for a file.
func (g *Gate) objections(f *Proof, verdict Verdict, file change.File) []api.GateReason {
	one := func(code api.ReasonCode, message string) []api.GateReason {
		return []api.GateReason{because(code, "%s", message)}
	}
	partial := func(in api.ProofInput) bool {
		return in.Path == file.Path && in.PlannedAgainst != "" && in.PlannedAgainst != file.OldBlob
	}
	disarmed := func(e testedit.Edit) bool { return Disarms(e) && !g.Waives(TestOf(e.Old)) }
	unwaived := func(t runner.Result) bool { return !g.Waives(t) }
	switch {
	case verdict.Strength == "":
		return verdict.Reasons
	case !verdict.NeedsNoTest && !f.testsBehaviour() && slices.ContainsFunc(f.Checks, func(c api.CheckResult) bool { return c.Kind == api.CheckBehavior }):
		return one(api.ReasonNoTests, "its checks ran no test")
	case !verdict.NeedsNoTest && !f.testsBehaviour():
		return one(api.ReasonNoTests, noBehaviour)
	case !verdict.NeedsNoTest && g.req.RequireTests && f.testsRun() == 0:
		return one(api.ReasonNoTests, "its checks passed, but their output does not show that a test ran")
	case slices.ContainsFunc(f.Inputs, partial):
		return one(api.ReasonPartial, "its checks were planned for a part of this change only")
	case g.req.Ref != "" && f.Observed && f.Base != g.base && (len(f.Preexisting) > 0 || slices.ContainsFunc(g.TestEdits(), disarmed)):
		return one(api.ReasonPartial, "its tests were compared with those of a later commit than this change starts from")
	case len(f.Preexisting) > 0 && !g.p.Config.Verify.ExcusesPreexisting():
		return one(api.ReasonCheckFailed, "its checks had failures from before the change, which ctx.toml does not excuse")
	case slices.ContainsFunc(f.Waived, unwaived):
		return one(api.ReasonTestFailed, "a test failed whose waiver no longer holds")
	case g.req.Require == api.StrengthPassed:
		return nil
	case !measures(f, verdict, file):
		return one(api.ReasonPartial, "its changed lines were counted from another commit")
	case verdict.Strength.Includes(g.req.Require):
		return nil
	case len(verdict.Reasons) > 0:
		return verdict.Reasons
	case verdict.Strength == api.StrengthPassed:
		return one(api.ReasonNotExecuted, "its checks did not observe which lines ran")
	}
	return one(api.ReasonNotSensitive, "its tests were not run without the change")
}

// explain words the failures that stand, apart by whether their tests still run.
func (g *Gate) explain(failures []Failure) []api.GateReason {
	var failed, disarmed, unjudged []string
	for _, f := range failures {
		switch fate := g.Fate(f); {
		case f.Unjudged:
			unjudged = append(unjudged, f.ID)
		case f.Disarmed || fate != nil && Disarms(*fate):
			disarmed = append(disarmed, f.ID)
		default:
			failed = append(failed, f.ID)
		}
	}
	var reasons []api.GateReason
	if len(failed) > 0 {
		reasons = append(reasons, api.GateReason{Code: api.ReasonTestFailed, Tests: failed, Message: text.Some(failed) + " failed, and must pass"})
	}
	addDisarmed := func(tests []string, what string) {
		if len(tests) > 0 {
			message := fmt.Sprintf("%s %s, or give the test up openly: %s --reason TEXT", text.Some(tests), what, text.Command("ctx", "waive", tests[0]))
			reasons = append(reasons, api.GateReason{Code: api.ReasonTestDisarmed, Tests: tests, Message: message})
		}
	}
	addDisarmed(disarmed, "fails on this change, and was removed, skipped or weakened. Mend the code")
	addDisarmed(unjudged, "was removed, skipped or weakened, and could not be run as it was. Put it back")
	return reasons
}

func because(code api.ReasonCode, format string, args ...any) api.GateReason {
	return api.GateReason{Code: code, Message: fmt.Sprintf(format, args...)}
}

func status(file change.File, state api.FileState, ref api.Ref, reasons ...api.GateReason) api.FileStatus {
	var messages []string
	for _, r := range reasons {
		messages = append(messages, r.Message)
	}
	return api.FileStatus{Path: file.Path, State: state, VerificationRef: ref, Reason: strings.Join(messages, "; "), Reasons: reasons}
}
