package api

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/internal/base/text"
)

// Text renders one row for each file, what happened to tests, and the command that would prove the open files.
func (r *StatusResult) Text() string {
	var b strings.Builder
	if len(r.Files) == 0 {
		b.WriteString("no source file has changed\n")
	}
	b.WriteString(describeFiles(r.Files) + r.text())
	for _, note := range r.Notes {
		b.WriteString("note: " + note + "\n")
	}
	if open := unproven(r.Files); len(open) > 0 {
		fmt.Fprintf(&b, "%d of %d not proven. Next: %s\n", len(open), len(r.Files), r.Next)
	}
	return b.String()
}

func unproven(files []FileStatus) []FileStatus {
	return slices.DeleteFunc(slices.Clone(files), func(f FileStatus) bool { return f.State == FileProven })
}

// describeFiles gives a reason that several files share only once.
func describeFiles(files []FileStatus) string {
	var b strings.Builder
	for i, f := range files {
		detail := f.Reason
		if f.Strength.Includes(StrengthExecuted) {
			detail = string(f.Strength)
		} else if i > 0 && detail != "" && detail == files[i-1].Reason && f.Reasons[0].Lines == nil {
			detail = "likewise"
		}
		b.WriteString(strings.TrimSpace(fmt.Sprintf("%-8s  %s  %s", f.State, f.Path, detail)) + "\n")
	}
	return b.String()
}

// findingPlace matches a type checker's finding. Its place is enough to name one that the change did not cause.
var findingPlace = regexp.MustCompile(`(?s)^([^\s:]+(?::\d+(?::\d+)?|\(\d+,\d+\))):? .{40,}`)

func (n *TestNotes) text() string {
	var b strings.Builder
	row := func(title string, list []string) {
		if len(list) > 0 {
			b.WriteString(title + ": " + text.Some(list) + "\n")
		}
	}
	for _, kind := range []TestChangeKind{TestRemoved, TestSkipped, TestWeakened, TestExpectation} {
		var tests []string
		for _, c := range n.TestChanges {
			if c.Change == kind && c.MovedTo != "" {
				tests = append(tests, c.Test+" (moved to "+c.MovedTo+")")
			} else if c.Change == kind {
				tests = append(tests, c.Test)
			}
		}
		row("test "+string(kind), tests)
	}
	var old []string
	for _, failure := range n.Preexisting {
		old = append(old, findingPlace.ReplaceAllString(failure, "$1"))
	}
	if len(old) > 3 { // they are not the change's doing, and come up again in every run
		old = []string{fmt.Sprintf("%s and %d more", old[0], len(old)-1)}
	}
	row("preexisting", old)
	row("flaky", n.Flaky)
	return b.String() + describeWaivers(n.Waivers)
}

func describeWaivers(waivers []Waiver) string {
	var b strings.Builder
	for _, w := range waivers {
		b.WriteString("waived: " + w.Test + ": " + w.Reason + "\n")
	}
	return b.String()
}

// Text lists the waivers.
func (r *WaiveResult) Text() string { return cmp.Or(describeWaivers(r.Waivers), "no test is waived\n") }

// describeMutants counts them, and shows those that survived.
func describeMutants(mutants []Mutant) string {
	if mutants == nil {
		return ""
	}
	var b strings.Builder
	survivors := slices.DeleteFunc(slices.Clone(mutants), func(m Mutant) bool { return m.Killed })
	fmt.Fprintf(&b, "mutants: %d of %d killed\n", len(mutants)-len(survivors), len(mutants))
	for _, m := range survivors {
		fmt.Fprintf(&b, "  survived %s:%d: %s\n", m.File, m.Line, m.Replacement)
	}
	return b.String()
}

func (v *ProofVerdict) heading() string {
	heading := strings.TrimSpace(fmt.Sprintf("%s %s", v.Outcome, v.VerificationRef)) + "\n"
	if v.Reason != "" {
		heading += v.Reason + "\n"
	}
	return heading
}

// maxPassedCommand is how many bytes the text shows of a command that has passed. JSON has all of it.
const maxPassedCommand = 240

// describeChecks renders each check on a line, and below a failed one what matters of its output.
func describeChecks(checks []CheckResult) string {
	var b strings.Builder
	for _, c := range checks {
		if c.Execution == nil {
			fmt.Fprintf(&b, "%s: %s\n", c.Kind, c.Check)
			continue
		}
		status, command := "FAILED", c.String()
		if c.Passed {
			status, command = "ok", text.Clip(command, maxPassedCommand)
		}
		if c.TestsRun != nil {
			status += fmt.Sprintf(", tests run: %d", *c.TestsRun)
		}
		fmt.Fprintf(&b, "%s: %s  (%s, %v)\n", c.Kind, command, status, time.Duration(c.DurationMS)*time.Millisecond)
		if c.Passed {
			continue
		}
		for _, name := range c.Failures {
			fmt.Fprintf(&b, "  failed: %s\n", name)
		}
		for line := range strings.Lines(c.Excerpt) {
			fmt.Fprintf(&b, "  | %s\n", strings.TrimSuffix(line, "\n"))
		}
		fmt.Fprintf(&b, "  all output: ctx get %s\n", c.RunRef)
	}
	return b.String()
}

// Text renders the verdict and each check.
func (r *VerifyEditResult) Text() string {
	return r.heading() + describeChecks(r.Checks) + r.text()
}

// maxPlanRows is how much of each list the text shows.
const maxPlanRows = 15

// Text renders the verdict or the plan, and then what led to it.
func (r *VerifyFilesResult) Text() string {
	var b strings.Builder
	switch open := unproven(r.Files); {
	case r.Verdict == nil:
	case len(open) > 0 && !slices.ContainsFunc(r.Checks, func(c CheckResult) bool { return c.Execution != nil && !c.Passed }):
		fmt.Fprintf(&b, "%s %s\n%s", r.Outcome, r.VerificationRef, describeFiles(open))
	default:
		b.WriteString(r.heading())
	}
	b.WriteString(describeChecks(r.Checks))
	if r.TestNotes != nil {
		b.WriteString(r.text() + describeMutants(r.Mutants))
	}
	for _, note := range r.Notes {
		b.WriteString("note: " + note + "\n")
	}
	writeSection(&b, "changed", r.ChangedSymbols, func(c PlannedSymbol) string { return fmt.Sprintf("%s  %s  %s", c.ID, c.Change, c.Hash) })
	if r.Verdict == nil {
		writeSection(&b, "callers", r.Callers, func(c PlannedCaller) string { return fmt.Sprintf("%s  line %d", c.ID, c.Line) })
		writeSection(&b, "tests", r.Tests, func(t PlannedTest) string { return fmt.Sprintf("%s  via %s", t.ID, t.Via) })
		if slices.ContainsFunc(r.Checks, func(c CheckResult) bool { return c.Kind == CheckBehavior }) {
			b.WriteString("Nothing was run. Add --exec to run the checks and store a proof.\n")
		}
	}
	return b.String()
}

func writeSection[T any](b *strings.Builder, title string, list []T, row func(T) string) {
	if len(list) > 0 {
		fmt.Fprintf(b, "%s (%d):\n", title, len(list))
	}
	for _, member := range list[:min(len(list), maxPlanRows)] {
		b.WriteString("  " + strings.TrimSpace(row(member)) + "\n")
	}
	if len(list) > maxPlanRows {
		fmt.Fprintf(b, "  and %d more, which --json lists\n", len(list)-maxPlanRows)
	}
}

// String returns the line that runs the check in a POSIX shell at the root.
func (c Check) String() string {
	var b strings.Builder
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		b.WriteString(name + "=" + text.Command(value) + " ")
	}
	b.WriteString(text.Command(c.Argv...))
	if c.Dir == "" {
		return b.String()
	}
	return "(cd " + text.Command(text.Operand(c.Dir)) + " && " + b.String() + ")"
}

// Text renders the counts.
func (r *GCResult) Text() string {
	verb := "removed"
	if r.DryRun {
		verb = "would remove"
	}
	return fmt.Sprintf("%s %d objects (%.1f MiB); kept %d (%.1f MiB), with %d pinned\n",
		verb, r.Removed, float64(r.RemovedBytes)/(1<<20), r.Kept, float64(r.KeptBytes)/(1<<20), r.Pins)
}

// Text says what became of the address, or lists the pins.
func (r *PinResult) Text() string {
	switch {
	case slices.Contains(r.Pins, r.Address):
		return "pinned " + r.Address + "\n"
	case r.Address != "":
		return "unpinned " + r.Address + "\n"
	case len(r.Pins) == 0:
		return "nothing is pinned\n"
	}
	return strings.Join(r.Pins, "\n") + "\n"
}
