// Package verify makes proofs. It runs checks on the working tree, and then asks copies of
// the tree what those cannot show: whether a failure is older than the change, whether a
// test that was removed would have failed, and whether the tests notice the change at all.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/prove/observe"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/scratch"
	"github.com/ctx/ctx/internal/prove/testplan"
	"github.com/ctx/ctx/internal/repo/config"
)

// A verification is one run of checks for a subject, and all that is learned from it.
type verification struct {
	*subject
	proof *proof.Proof
	// plan is nil if the caller gave the checks.
	plan   *plan
	checks []api.Check
	mutate bool

	runs    []run // of the behaviour checks
	tests   []runner.Result
	results proof.Results
	// excused lists the tests that failed, but not by the fault of the change.
	excused          []runner.Result
	answered, failed []proof.Failure
	mutants          []api.Mutant

	copy *scratch.Tree // made when it is first needed
	// lostRuns counts the runs in the copy that could not be used.
	lostRuns int
	// rerunTime is how long all runs in the copy took.
	rerunTime time.Duration
	// oldFindings counts what the type checks find without the change, once that is known.
	oldFindings map[string]int
}

// A plan is the tests that ctx chose, and the commands that the caller put in place of the detected ones.
type plan struct {
	testplan.Selection
	flags config.Commands
}

// A run is a check, and what was observed of it.
type run struct {
	check api.Check
	*observe.Observation
}

// carryOut runs the checks and stores the proof. It returns the gate as it then stands.
func (v *verification) carryOut(ctx context.Context) (*proof.Gate, error) {
	defer func() {
		if v.copy != nil {
			v.copy.Close()
		}
	}()
	f := v.proof
	f.Outcome, f.Checks, f.Base, f.Level = api.ProofPassed, []api.CheckResult{}, v.gate.Base(), v.gate.Level()
	var err error
	if f.State, err = v.gate.Tree().State(ctx); err != nil {
		return nil, err
	}
	if err := v.runChecks(ctx, v.checks); err != nil {
		return nil, interrupted(ctx, err)
	}
	steps := []func(context.Context) error{v.enterFailures}
	if f.Outcome == api.ProofPassed {
		steps = append(steps, v.retryDisarmed, v.judgeFiles, v.measureExecution, v.measureSensitivity, v.tryMutants)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, interrupted(ctx, err)
		}
	}
	return v.seal(ctx)
}

func interrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("the check was interrupted, and no proof is stored: %w", err)
	}
	return err
}

// runChecks carries out checks until one fails, and hashes the inputs around each.
func (v *verification) runChecks(ctx context.Context, checks []api.Check) error {
	f := v.proof
	if err := v.rehash(ctx, "since the edit. Undo that, or prove it as it is with `ctx verify FILE --exec`"); err != nil {
		return err
	}
	for i := 0; i < len(checks) && f.Outcome == api.ProofPassed; i++ {
		v.p.Progress("checks", i, len(checks))
		execution, why, err := v.execute(ctx, checks[i])
		if err != nil {
			return err
		}
		f.Checks = append(f.Checks, api.CheckResult{Check: checks[i], Execution: execution})
		if !execution.Passed {
			f.Outcome, f.Reason = api.ProofFailed, fmt.Sprintf("the %s check %s", checks[i].Kind, why)
		}
		if err := v.rehash(ctx, whileRunning); err != nil {
			return err
		}
	}
	v.p.Progress("checks", len(checks), len(checks))
	v.results = proof.ResultsOf(v.tests)
	f.Observed = len(v.runs) > 0 && !slices.ContainsFunc(v.runs, func(r run) bool { return !r.Known })
	return nil
}

const whileRunning = "while the checks ran. Run them again on files that stay as they are"

// rehash makes the proof stale if an input no longer has the bytes to be proved.
func (v *verification) rehash(ctx context.Context, when string) (err error) {
	var changed []string
	now := proof.Working(v.p)
	for i := range v.proof.Inputs {
		in := &v.proof.Inputs[i]
		if in.AfterSHA256, err = now.Sum(ctx, in.Path); err != nil {
			return err
		}
		if in.AfterSHA256 != in.BeforeSHA256 {
			changed = append(changed, in.Path)
		}
	}
	v.outdate(changed, when)
	return nil
}

func (v *verification) outdate(changed []string, when string) {
	if len(changed) > 0 {
		v.proof.Outcome, v.proof.Reason = api.ProofStale, text.Some(changed)+" changed "+when
	}
}

// observe runs a check in the working tree.
func (v *verification) observe(ctx context.Context, r runner.Run) (*observe.Observation, error) {
	r.Tree = runner.NewTree(v.p.Repo)
	seen, err := observe.Run(ctx, r)
	if errors.Is(err, proc.ErrCannotStart) {
		return nil, refusal.New(api.EngineMissing, "%v. Install it, or name another command. It is run without a shell, so each word is an argument of its own.", err)
	}
	return seen, err
}

// execute runs one check. If it does not pass, why ends a sentence about it.
func (v *verification) execute(ctx context.Context, check api.Check) (e *api.CheckExecution, why string, err error) {
	for _, in := range v.proof.Inputs {
		observe.DropStale(v.p.Repo.Abs(in.Path))
	}
	seen, err := v.observe(ctx, runner.Run{Check: check, Cover: v.toCover(check), Trace: v.proof.Planned})
	if err != nil {
		return nil, "", err
	}
	process := seen.Process
	e = &api.CheckExecution{ExitCode: process.ExitCode, TimedOut: process.TimedOut, DurationMS: process.Duration.Milliseconds(), Truncated: process.Truncated}
	if e.RunRef, err = v.p.Store.PutRun(check.Argv, process.Stdout, process.Stderr); err != nil {
		return nil, "", err
	}
	// Masking comes before any line is picked or cut.
	output := v.p.Redactor.Mask(string(process.Stdout) + "\n" + string(process.Stderr))
	summary := observe.Scan(check.Argv, output)
	if check.Kind == api.CheckBehavior {
		v.runs, v.tests = append(v.runs, run{check, seen}), append(v.tests, seen.Tests...)
	}
	switch why = howItFailed(check, process); {
	case seen.Known && check.Kind == api.CheckBehavior:
		why, err = v.weighTests(ctx, run{check, seen}, e, &summary)
	case process.ExitCode > 0 && check.Kind == api.CheckTypes && !process.TimedOut && v.isTypeChecker(check):
		why, err = v.weighFindings(ctx, check, output, why, &summary)
	case why == "" && summary.Concealed:
		why = "exited with 0, but its output reports failed tests"
	}
	if e.TestsRun == nil && summary.Counted && (summary.Ran > 0 || !process.Truncated) {
		e.TestsRun = &summary.Ran
	}
	// In a plan, a project without a test to run must not stop the others. Its files stay unproven.
	if why == "" && check.Kind == api.CheckBehavior && proof.RanNoTest(e) && (v.plan == nil || !seen.Known) {
		why = "ran no test"
	}
	if e.Passed = why == ""; !e.Passed {
		e.Failures, e.Excerpt = summary.Failures, summary.Excerpt
	}
	return e, why, err
}

func howItFailed(check api.Check, process proc.Result) string {
	switch {
	case process.TimedOut:
		return fmt.Sprintf("timed out after %v", check.Timeout.Duration())
	case process.ExitCode < 0:
		return "was ended by a signal"
	case process.ExitCode > 0:
		return fmt.Sprintf("exited with %d", process.ExitCode)
	}
	return ""
}

// weighTests counts the tests of an observed run, and sets aside the failures that are not the change's.
func (v *verification) weighTests(ctx context.Context, r run, e *api.CheckExecution, summary *observe.Summary) (string, error) {
	e.TestsRun = new(len(having(r.Tests, runner.Passed, runner.Failed, runner.Expected)))
	failures, why := having(r.Tests, runner.Failed, runner.Broken), howItFailed(r.check, r.Process)
	all := len(failures)
	if finished := !r.Process.TimedOut && r.Process.ExitCode >= 0; finished {
		rest, err := v.excuse(ctx, r.check, failures)
		if err != nil || len(rest) == 0 && (all == 0 || v.plan != nil || len(having(r.Tests, runner.Passed)) > 0) {
			return "", err
		}
		if len(rest) > 0 { // otherwise the caller's check has nothing but old failures to show
			failures = rest
		}
	}
	summary.Failures = ids(having(failures, runner.Failed))
	for _, t := range having(failures, runner.Broken) {
		if t.File != "" {
			summary.Failures = append(summary.Failures, t.ID)
		}
	}
	summary.Failures = summary.Failures[:min(len(summary.Failures), observe.MaxFailures)]
	if len(failures) < all { // the output would mostly show the excused ones
		var messages []string
		for _, t := range failures {
			messages = append(messages, v.p.Redactor.Mask(t.Message))
		}
		summary.Excerpt = observe.Excerpt(strings.Split(strings.Join(messages, "\n"), "\n"))
	}
	if why == "" {
		why = "exited with 0, but its output reports failed tests"
	}
	return why, nil
}

// having returns the tests that ended in one of these ways.
func having(tests []runner.Result, outcomes ...runner.Outcome) []runner.Result {
	return slices.DeleteFunc(slices.Clone(tests), func(t runner.Result) bool { return !slices.Contains(outcomes, t.Outcome) })
}

func ids(tests []runner.Result) []string {
	list := make([]string, len(tests))
	for i, t := range tests {
		list[i] = t.ID
	}
	return list
}

func isSame(a runner.Result) func(runner.Result) bool {
	return func(b runner.Result) bool { return a.File == b.File && a.ID == b.ID }
}
