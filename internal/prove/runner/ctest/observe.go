package ctest

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/prove/runner"
)

// Observe builds the tests and runs them. Each is a process of its own, so a crash stops no other.
func (ctest) Observe(run *runner.Run) (*runner.Report, error) {
	argv, folder, ok := withoutFolder(run)
	if !ok {
		return nil, nil
	}
	b, ok := buildFor(run, folder)
	if !ok {
		return nil, nil
	}
	process, err := b.make(run)
	if err != nil || !process.OK() {
		return &runner.Report{Process: process}, err
	}
	results := filepath.Join(run.Work, "results.xml")
	report := &runner.Report{}
	if report.Process, err = run.Exec(runner.Command{Argv: append(selecting(run, argv), "--test-dir", b.dir, "--output-junit", results)}); err != nil {
		return nil, err
	}
	if compiled := b.compiled(); len(compiled) > 0 {
		report.Loaded, report.Foreign = run.Sort(compiled)
	}
	raw, err := os.ReadFile(results)
	if report.Unobserved = err != nil && report.Process.OK(); err == nil {
		if report.Tests, err = readResults(run, raw, definitions(run, report.Loaded)); err != nil {
			return nil, err
		}
	}
	report.Coverage, err = b.measure(run)
	return report, err
}

// withoutFolder returns the command without its build folder, and that folder from the root. It reports
// false for a preset, a script or a listing, and for a folder outside the tree.
func withoutFolder(run *runner.Run) (argv []string, folder string, ok bool) {
	folder = "."
	for i := 0; i < len(run.Check.Argv); i++ {
		switch word, _, _ := strings.Cut(run.Check.Argv[i], "="); {
		case slices.Contains([]string{"--preset", "-S", "--script", "-N", "--show-only", "--build-and-test", "--output-junit", "--version", "--rerun-failed"}, word):
			return nil, "", false
		case word == "--test-dir" && i+1 < len(run.Check.Argv):
			i++
			folder = run.Check.Argv[i]
		case word != "--stop-on-failure":
			argv = append(argv, run.Check.Argv[i])
		}
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(run.Repo.Abs(path.Clean(run.Check.Dir)), folder)
	}
	folder, ok = run.Within(folder)
	return argv, folder, ok
}

// selecting applies Only, Skip and Bail. CTest takes one pattern of each kind.
func selecting(run *runner.Run, argv []string) []string {
	anyOf := func(tests []runner.Result) string {
		var names []string
		for _, t := range tests {
			names = append(names, regexp.QuoteMeta(t.ID))
		}
		return "^(" + strings.Join(names, "|") + ")$"
	}
	if run.Nameable() {
		argv = append(argv, "-R", anyOf(run.Only))
	}
	if len(run.Skip) > 0 {
		pattern := anyOf(run.Skip)
		if i := slices.IndexFunc(argv, func(word string) bool { return word == "-E" || word == "--exclude-regex" }); i >= 0 && i+1 < len(argv) {
			pattern += "|" + argv[i+1]
		}
		argv = append(argv, "-E", pattern)
	}
	if run.Bail {
		argv = append(argv, "--stop-on-failure")
	}
	return argv
}

// A definition is where a case of GoogleTest or Catch2 is written.
type definition struct{ file, qualified string }

// definitions finds those in files, by the names under which they run.
func definitions(run *runner.Run, files []string) map[string]definition {
	defined := map[string]definition{}
	for _, file := range files {
		if src := []byte(run.Read(".", file)); bytes.Contains(src, []byte("TEST")) {
			for _, s := range lang.Parse(file, text.Plain(src)).Outline.Symbols {
				if s.Flags&facts.Test != 0 {
					defined[caseName(s)] = definition{file, s.Qualified}
				}
			}
		}
	}
	return defined
}

// caseName returns the name without the namespaces around the case.
func caseName(s facts.Symbol) string {
	if strings.Contains(s.Signature, `"`) {
		return s.Name
	}
	owner := strings.TrimSuffix(s.Qualified, "."+s.Name)
	return owner[strings.LastIndexByte(owner, '.')+1:] + "." + s.Name
}

// readResults reads CTest's report, which differs from JUnit's: a test that could not be started counts as skipped there.
func readResults(run *runner.Run, report []byte, defined map[string]definition) (tests []runner.Result, err error) {
	type reason struct {
		Message string `xml:"message,attr"`
	}
	var suite struct {
		Cases []struct {
			Name    string  `xml:"name,attr"`
			Status  string  `xml:"status,attr"`
			Seconds float64 `xml:"time,attr"`
			Failure reason  `xml:"failure"`
			Skipped reason  `xml:"skipped"`
			Output  string  `xml:"system-out"`
		} `xml:"testcase"`
	}
	err = xml.Unmarshal(report, &suite)
	for _, c := range suite.Cases {
		t := runner.Result{ID: c.Name, Name: c.Name, Outcome: runner.Failed, Duration: time.Duration(c.Seconds * float64(time.Second))}
		if found := cmp.Or(defined[c.Name], defined[withoutParameters(c.Name)]); found.file != "" {
			t.File, t.Name = found.file, found.qualified
		}
		t.Program = t.File == ""
		switch {
		case c.Status == "run":
			t.Outcome = runner.Passed
		case c.Status == "disabled" || strings.HasPrefix(c.Skipped.Message, "SKIP_"):
			t.Outcome = runner.Skipped
		default:
			t.Message = cmp.Or(run.Message(c.Output, isBanner), c.Failure.Message, c.Skipped.Message, "it failed, and printed nothing")
		}
		tests = append(tests, t)
	}
	return runner.Numbered(tests), err
}

// withoutParameters turns GoogleTest's Prefix/Suite.Case/Value into Suite.Case.
func withoutParameters(name string) string {
	suite, test, _ := strings.Cut(name, ".")
	return path.Base(suite) + "." + test[:strings.IndexAny(test+"/", "/<")]
}

func isBanner(line string) bool {
	return strings.HasPrefix(line, "[") && strings.Index(line, "]") == len("[==========") || strings.HasPrefix(line, "Running main()") || strings.HasPrefix(line, "Note: Google Test")
}
