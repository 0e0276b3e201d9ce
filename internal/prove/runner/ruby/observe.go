package ruby

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/rules"
	"github.com/ctx/ctx/internal/prove/runner"
)

//go:embed ctx_observe.rb
var hook []byte

// hooked observes either runner, through a file that Ruby loads before any other.
type hooked struct{}

// Observe implements [runner.Observer].
func (hooked) Observe(run *runner.Run) (*runner.Report, error) {
	var cover []string
	for _, name := range run.Cover {
		cover = append(cover, run.Repo.Abs(name))
	}
	if err := errors.Join(os.WriteFile(filepath.Join(run.Work, "ctx_observe.rb"), hook, 0o600), writeList(run, "cover", cover), writeList(run, "only", idsOf(run.Only))); err != nil {
		return nil, err
	}
	command := runner.Command{Argv: run.Check.Argv, Env: []string{
		"RUBYLIB=" + strings.TrimSuffix(run.Work+string(filepath.ListSeparator)+run.Getenv("RUBYLIB"), string(filepath.ListSeparator)),
		"RUBYOPT=-rctx_observe " + run.Getenv("RUBYOPT"),
	}}
	report, seen := &runner.Report{}, newLog(run)
	for range runner.MaxRestarts {
		if err := writeList(run, "skip", idsOf(slices.Concat(run.Skip, seen.tests))); err != nil {
			return nil, err
		}
		process, err := run.Exec(command)
		if err != nil {
			return nil, err
		}
		crashed, err := seen.read()
		if err != nil {
			return nil, err
		}
		report.Append(process)
		if !crashed || run.Bail || process.TimedOut {
			break
		}
	}
	report.Tests = runner.Merge(seen.tests)
	if slices.ContainsFunc(report.Tests, func(t runner.Result) bool { return t.Outcome == runner.Failed || t.Outcome == runner.Broken }) {
		report.Process.ExitCode = cmp.Or(report.Process.ExitCode, 1) // a call of exit can hide it
	}
	if !seen.attached {
		// What ctx planned ran no test, unless another framework says that it did.
		said := minitest{}.Scan(strings.Split(runner.Plain(string(report.Process.Stdout)), "\n"), true)
		report.Unobserved = said.Counted || !minitest{}.Starts(run.Check.Argv)
		return report, nil
	}
	report.Loaded, report.Foreign = run.Sort(seen.loaded)
	report.Foreign = slices.DeleteFunc(report.Foreign, func(name string) bool { return strings.Contains(name, "/gems/") })
	for _, name := range run.Cover {
		if ran := seen.lines[run.Repo.Abs(name)]; ran != nil {
			report.Coverage = append(report.Coverage, run.StatementCoverage(name, ran))
		}
	}
	return report, nil
}

func idsOf(tests []runner.Result) (ids []string) {
	for _, t := range tests {
		ids = append(ids, t.ID)
	}
	return ids
}

// writeList leaves a list where the hook reads it.
func writeList(run *runner.Run, name string, items []string) error {
	return os.WriteFile(filepath.Join(run.Work, name), []byte(strings.Join(items, "\x00")), 0o600)
}

// An event is one line of the hook's log. Kind is "attached", "loaded", "lines", "started", "broken" or the outcome of a test.
type event struct {
	Kind, ID, Name, File, Message string
	Line                          int // of the test's definition, or 0 if that lies in another file
	Seconds                       float64
	Counts                        []*int // for each line of File how often it ran, or nil if it cannot
}

// A log is what the hook has recorded so far.
type log struct {
	run      *runner.Run
	attached bool // a runner was loaded
	tests    []runner.Result
	loaded   []string
	lines    map[string]map[int]bool
	files    map[string]testFile
}

// A testFile is a file with its tests.
type testFile struct {
	doc   *text.Doc
	cases []rules.Case
}

func newLog(run *runner.Run) *log {
	return &log{run: run, lines: map[string]map[int]bool{}, files: map[string]testFile{}}
}

// read takes in the events of one start of the command, and reports whether a test ended its process.
func (l *log) read() (crashed bool, err error) {
	name := filepath.Join(l.run.Work, "log")
	raw, err := os.ReadFile(name)
	if err = errors.Join(err, os.Remove(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	running := map[string]int{}
	for line := range bytes.Lines(raw) {
		var e event
		if json.Unmarshal(line, &e) != nil {
			continue // its process was killed while it wrote
		}
		switch e.Kind {
		case "attached":
			l.attached = true
		case "loaded":
			l.loaded = append(l.loaded, e.File)
		case "lines":
			l.addLines(e)
		case "started":
			running[e.ID], l.tests = len(l.tests), append(l.tests, l.started(e))
		case "broken":
			l.tests = append(l.tests, runner.Result{ID: l.run.Unrooted(e.ID), Outcome: runner.Broken, Message: l.run.Message(e.Message, nil)})
		default:
			if i, ok := running[e.ID]; ok {
				t := &l.tests[i]
				t.Outcome, t.Message, t.Duration = runner.Outcome(e.Kind), l.run.Message(e.Message, nil), time.Duration(e.Seconds*float64(time.Second))
				delete(running, e.ID)
			}
		}
	}
	return len(running) > 0, nil
}

// started returns what a test's result is unless it finishes. It has the name of the definition at its line.
func (l *log) started(e event) runner.Result {
	t := runner.Result{ID: e.ID, Name: e.Name, Outcome: runner.Failed, Message: "the test ended its process"}
	if t.File, _ = l.run.Within(e.File); t.File == "" {
		return t
	}
	f, known := l.files[t.File]
	if !known {
		f = testFile{text.Plain([]byte(l.run.Read(".", t.File))), l.run.Cases(t.File)}
		l.files[t.File] = f
	}
	for _, c := range f.cases {
		if f.doc.LineAt(c.Span.Start) <= e.Line && e.Line <= f.doc.LineAt(c.Span.End-1) {
			t.Name = c.Name
		}
	}
	return t
}

func (l *log) addLines(e event) {
	if l.lines[e.File] == nil {
		l.lines[e.File] = map[int]bool{}
	}
	for i, count := range e.Counts {
		if count != nil {
			l.lines[e.File][i+1] = l.lines[e.File][i+1] || *count > 0
		}
	}
}
