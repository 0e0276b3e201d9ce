package runner

import (
	"io"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/proc"
)

// An Observer is a Runner that reports each test, in a format made for programs.
type Observer interface {
	// Observe carries out a run whose command the runner Starts. A test that fails or
	// crashes keeps no other from running, and nothing of ctx's is left in the tree.
	// It returns no report, and starts nothing, if this form of the command cannot be observed.
	Observe(*Run) (*Report, error)
}

// A Launcher is an Observer of commands that are no runner themselves, such as `npm test`.
type Launcher interface {
	// Launches stands in for Starts when a command is to be observed.
	Launches(argv []string) bool
}

// Silent completes a Launcher as a Runner: it starts no tests directly, and has no output of its own to scan.
type Silent struct{}

// Starts implements [Runner].
func (Silent) Starts([]string) bool { return false }

// Scan implements [Runner].
func (Silent) Scan([]string, bool) Tally { return Tally{} }

// A Run is one execution of a check. Paths are relative to the root of its Tree.
type Run struct {
	Tree
	Check api.Check
	// Original is the root of the working tree if Tree is a copy of it, and otherwise "".
	// In a copy, the tests must load the copy's files, however the project is installed.
	Original string
	// Only narrows the command to these tests, as far as the runner can select them.
	Only []Result
	// Skip lists tests that must not run.
	Skip []Result
	// Cover lists the files whose lines are to be observed. If that takes a tool which
	// is not installed, Observe refuses with ENGINE_MISSING and says how to install it.
	Cover []string
	// Trace asks which functions each test executes, if the runner can tell cheaply.
	Trace bool
	// Bail allows the run to end at the first failure.
	Bail bool
	// Work is an empty folder outside the tree, for reports and plug-ins. It is removed afterwards.
	Work string
	// Exec runs a program in the check's folder, with its environment, in what is left of its time.
	// Several may run at once.
	Exec func(Command) (proc.Result, error)
}

// A Command is one program that a run starts.
type Command struct {
	Argv []string
	Env  []string // NAME=value pairs on top of the check's
	Dir  string   // the folder of the tree to run in, if not the check's
	// Stdout, if set, gets all of the output, of which the result holds a bounded part.
	Stdout io.Writer
	// Combined makes stderr part of stdout, in the order in which both were written.
	Combined bool
}

// A Report is what was observed of a run.
type Report struct {
	// Process is how the command ended, with its output as a person would read it.
	Process proc.Result
	// Unobserved is set if the command turned out to start no runner that reports. The report then has only the process.
	Unobserved bool
	Tests      []Result
	// Loaded lists the files of the tree that were compiled, imported or read, by the
	// tests or by programs that they started. It is nil if the runner cannot tell.
	Loaded []string
	// Foreign lists the files that a run in a copy loaded from the Original tree, installed dependencies aside.
	Foreign []string
	// Coverage has an entry for each file of Cover that could be measured, whether or not it was loaded.
	Coverage []Coverage
	Traces   Traces
}

// An Outcome says how a test ended.
type Outcome string

// The outcomes.
const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed" // in its body, its set-up or its tear-down
	Skipped  Outcome = "skipped"
	Expected Outcome = "expected" // it failed, and is marked as expected to
	// Broken stands for a file or package whose tests could not be built or loaded, or that
	// failed outside any test. Its Result has no Name.
	Broken Outcome = "broken"
)

// A Result is how one test ended. Each parameter set or subtest has its own, and a
// parent has one only if it failed by itself or has no children. File and ID together identify it.
type Result struct {
	// ID is the name that the runner shows for it, which is the same in every copy of the tree.
	ID   string `json:"id"`
	File string `json:"file,omitempty"` // "" if the runner cannot tell
	// Name is the qualified name of its definition in File, without parameters or subtests:
	// TestTax, TestPrice.test_tax, tests.tax, PriceTest.tax, or "describe title.it title".
	Name     string        `json:"name,omitempty"`
	Outcome  Outcome       `json:"outcome"`
	Duration time.Duration `json:"duration,omitempty"`
	// Message says why it failed. Its first line states the error, and it has at most MaxLines.
	Message string `json:"message,omitempty"`
	// Program is set if it stands for a whole program, which may hold the cases of any file.
	Program bool `json:"-"`
}

// Coverage says which lines of a file ran. A line in neither list cannot be executed.
// Every line of a statement counts as the statement does. Both lists are sorted.
type Coverage struct {
	File             string
	Executed, Missed []int
}

// A Lister is a Toolchain whose type checker does not print every finding on a line of its own.
type Lister interface {
	// ListFindings mends the output of a check that failed. It leaves that of other programs as it is.
	ListFindings(*Run, *proc.Result) error
}

// An Examiner is a Toolchain whose runs need more than the program that a check starts.
type Examiner interface {
	// Lacks looks for that without running a test.
	Lacks(*Run) Lacks
}

// Lacks says what keeps tests from running, and their lines from being measured, and how to install it.
type Lacks struct{ Tests, Coverage error }

// A Lender is a Toolchain whose projects hold installed dependencies or build output, which a copy of the tree cannot simply duplicate.
type Lender interface {
	// Lend makes what the copy needs of one folder of the original, which may be nothing.
	// It reports false for a folder that it does not know.
	Lend(c Copy, dir string) (bool, error)
}

// A Copy is the absolute roots of the working tree and of a copy of it.
type Copy struct{ Original, Root string }
