package api

// A ProofOutcome is how a verification ended.
type ProofOutcome string

// The values of ProofOutcome.
const (
	ProofPassed ProofOutcome = "passed"
	ProofFailed ProofOutcome = "failed"
	ProofStale  ProofOutcome = "stale" // an input changed before or while the checks ran
)

// An InputRole says why a proof hashes a file.
type InputRole string

// The values of InputRole.
const (
	InputEdited  InputRole = "edited"
	InputWitness InputRole = "witness"
)

// A ProofInput is a file that a proof is about. The hash of an absent file is empty.
type ProofInput struct {
	Path         string    `json:"path"`         // the path from the root
	Role         InputRole `json:"role"`         // why the proof hashes it
	BeforeSHA256 string    `json:"beforeSha256"` // the hash of the content that is to be proved
	AfterSHA256  string    `json:"afterSha256"`  // the hash of the content that was found last
	// PlannedAgainst is git's id of the version that the checks cover only the changes from.
	PlannedAgainst string `json:"plannedAgainst,omitempty"`
}

// A CheckResult is a check and, if it ran, how it went.
type CheckResult struct {
	Check      // what was to run
	*Execution // nil if it did not run
}

// A CheckExecution is one run of a check.
type CheckExecution struct {
	Passed   bool `json:"passed"`   // the check succeeded
	ExitCode int  `json:"exitCode"` // the exit code of the process
	TimedOut bool `json:"timedOut"` // it was ended at its time limit
	// TestsRun is nil if the output does not say. Skipped tests do not count.
	TestsRun   *int     `json:"testsRun"`
	RunRef     Ref      `json:"runRef"`              // the whole output, for Get
	DurationMS int64    `json:"durationMs"`          // how long it took, in milliseconds
	Truncated  bool     `json:"truncated,omitempty"` // the output was too long to be stored whole
	Failures   []string `json:"failures,omitempty"`  // the names of failing tests
	Excerpt    string   `json:"excerpt,omitempty"`   // the lines of output that say why it failed
}

// A PlannedCaller is a symbol that uses what the plan is for.
type PlannedCaller struct {
	ID   string `json:"id"`   // the symbol's id
	File string `json:"file"` // the path from the root
	Line int    `json:"line"` // counted from 1
}

// A PlannedTest is one test that the plan runs, or a whole file of them.
type PlannedTest struct {
	// ID names the test, or the file's <module> if all of the file is meant.
	ID   string     `json:"id"`
	File string     `json:"file"` // the path from the root
	Via  TestReason `json:"via"`  // why it was chosen
}

// A PlannedSymbol is a symbol whose text differs from its earlier version.
type PlannedSymbol struct {
	ID     string       `json:"id"`             // the symbol's id
	Change ChangeStatus `json:"change"`         // how it changed
	Hash   string       `json:"hash,omitempty"` // the present one
}

// VerifyEditRequest names an applied edit and the checks that are to prove it.
type VerifyEditRequest struct {
	Receipt   string    `json:"receiptRef" arg:"RECEIPT" cli:"-" required:"true" help:"the receiptRef of an applied edit"`
	Argv      []string  `json:"argv,omitempty" arg:"ARGV" cli:"argv" help:"the command of the only check, which runs at the root"`
	Checks    []Check   `json:"checks,omitempty" cli:"file" help:"a JSON list of 1 to 8 {argv, kind, timeout}, in place of ARGV"`
	Kind      CheckKind `json:"kind,omitempty" enum:"syntax,types,behavior" help:"what a check can show; behavior unless it says otherwise"`
	Timeout   *Seconds  `json:"timeout,omitempty" help:"for each check that has none; at most 600 (default 60)"`
	Witnesses []string  `json:"witness,omitempty" cli:"path" help:"another file, such as a test, whose change makes the proof stale; repeatable"`
}

// A ProofVerdict is what every verification returns.
type ProofVerdict struct {
	Outcome         ProofOutcome `json:"outcome"`                   // how the verification ended
	VerificationRef Ref          `json:"verificationRef,omitempty"` // the stored proof
	// Proves is set if the proof satisfies `ctx status`. Otherwise Reason says why not.
	Proves bool         `json:"proves"`
	Reason string       `json:"reason,omitempty"` // why it does not prove the change
	Inputs []ProofInput `json:"inputs"`           // the files that the proof is about
}

// VerifyEditResult is the verdict on an edit, with the checks that ran.
type VerifyEditResult struct {
	Verdict                 // the outcome and the proof
	Checks    []CheckResult `json:"checks"` // each check, with how it went
	TestNotes               // what happened to tests
}

// Failed reports whether the verification failed or is stale.
func (r *VerifyEditResult) Failed() bool { return r.Outcome != ProofPassed }

// VerifyFilesRequest names changed files, whether or not ctx edited them.
type VerifyFilesRequest struct {
	Files       []string `json:"files,omitempty" arg:"FILE" cli:"path" help:"the files to plan checks for; a folder, or none, stands for the changed source files in it"`
	Symbol      string   `json:"symbol,omitempty" help:"plan for this symbol of the file only"`
	Since       string   `json:"since,omitempty" help:"an earlier hash of the symbol, to compare it with in place of its committed version"`
	Whole       bool     `json:"whole,omitempty" help:"plan for every symbol of the files"`
	Base        string   `json:"base,omitempty" help:"take the change to be all since the merge base with this ref, as status --ref does"`
	Require     Strength `json:"require,omitempty" enum:"passed,executed,sensitive" help:"the strength of proof to gather"`
	Mutate      bool     `json:"mutate,omitempty" help:"also plant slips in the changed lines, and report those that no test notices"`
	Exec        bool     `json:"exec,omitempty" help:"run the plan and store a proof"`
	TestCommand string   `json:"testCommand,omitempty" help:"run this in place of the detected tests; the words {tests} and {files} stand for those paths"`
	TypeCommand string   `json:"typeCommand,omitempty" help:"run this in place of the detected type check"`
	NoTypes     bool     `json:"noTypes,omitempty" help:"leave the type check out"`
	Timeout     *Seconds `json:"timeout,omitempty" help:"for each check; at most 600, which is the default"`
}

// VerifyFilesResult is a plan of checks and, if it was run, the verdict.
type VerifyFilesResult struct {
	*Verdict                       // nil if the plan was not run
	ChangedSymbols []PlannedSymbol `json:"changedSymbols"` // the symbols that the plan is for
	Callers        []PlannedCaller `json:"callers"`        // the symbols that use them
	Tests          []PlannedTest   `json:"tests"`          // the tests that reach them
	// Checks is the whole plan. Those after a failure have no execution.
	Checks []CheckResult `json:"checks"`
	// Notes say where the plan is wider or narrower than the change.
	Notes []string `json:"notes"`
	// Files is what status now says of each file, if checks ran.
	Files      []FileStatus `json:"files,omitempty"`
	*TestNotes              // nil if the plan was not run
	// Mutants lists the slips that Mutate planted.
	Mutants []Mutant `json:"mutants,omitzero"`
	// RerunMS is how long checks ran in copies of the tree, besides those of Checks.
	RerunMS int64 `json:"rerunMs,omitempty"`
}

// Failed reports whether the plan was to be run, and did not prove the files.
func (r *VerifyFilesResult) Failed() bool { return r.Verdict != nil && !r.Proves }

// A CheckKind says what a check can show.
type CheckKind string

// The values of CheckKind. Only CheckBehavior proves an edit.
const (
	CheckSyntax   CheckKind = "syntax"
	CheckTypes    CheckKind = "types"
	CheckBehavior CheckKind = "behavior"
)

// A Check is one command to run, without a shell.
type Check struct {
	Kind CheckKind `json:"kind,omitempty" enum:"syntax,types,behavior" help:"what it can show (default behavior)"`
	Argv []string  `json:"argv" help:"the program and its arguments"`
	Dir  string    `json:"dir,omitempty" help:"the folder to run in (default: the root)"`
	Env  []string  `json:"env,omitempty" help:"NAME=value pairs to add"`

	Timeout *Seconds `json:"timeout,omitempty" help:"seconds, at most 600"`
}

// A TestReason says why a test was chosen.
type TestReason string

// The reasons, from the strongest.
const (
	ViaChanged TestReason = "changed" // the test is itself part of the change
	ViaGraph   TestReason = "graph"   // calls and references lead from it to the change
	ViaFixture TestReason = "fixture" // its set-up reaches the change
	ViaName    TestReason = "name"    // on the way is a call that may mean the change, judging by its name
	ViaImport  TestReason = "import"  // its file imports code that reaches the change in a way the graph cannot see
	ViaProgram TestReason = "program" // the change is part of a program that its file may start
)

// ExpandEditRequest is a proved example, the rule that it follows, and where else to apply that.
type ExpandEditRequest struct {
	Verification string   `json:"verification" required:"true" help:"the verificationRef of the example, an edit of one file"`
	Pattern      string   `json:"pattern" required:"true" help:"an ast-grep pattern, such as old_api($A)"`
	Replacement  *string  `json:"replacement" required:"true" help:"what each match becomes, such as new_api($A)"`
	Lang         string   `json:"lang,omitempty" help:"ast-grep's name for the language (default: that of the example)"`
	Globs        []string `json:"glob" required:"true" help:"the files to change, from the root, such as src/**/*.py; repeatable"`
}

// ExpandEditResult is the preview of the expansion.
type ExpandEditResult struct {
	*Result             // the preview, whose PlanRef Apply takes
	VerificationRef Ref `json:"verificationRef"` // the proof of the example
	Matches         int `json:"matches"`         // the places that the plan changes
	Searched        int `json:"searched"`        // the files in scope
}
