package dotnet

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/prove/runner"
)

// A trxRun is a report in the TRX format.
type trxRun struct {
	Results     []trxResult `xml:"Results>UnitTestResult"`
	Definitions []struct {
		ID     string    `xml:"id,attr"`
		Method trxMethod `xml:"TestMethod"`
	} `xml:"TestDefinitions>UnitTest"`
	Remarks []string `xml:"ResultSummary>RunInfos>RunInfo>Text"`
}

type trxResult struct {
	TestID   string      `xml:"testId,attr"`
	Shown    string      `xml:"testName,attr"`
	Outcome  string      `xml:"outcome,attr"`
	Duration string      `xml:"duration,attr"`
	Message  string      `xml:"Output>ErrorInfo>Message"`
	Trace    string      `xml:"Output>ErrorInfo>StackTrace"`
	Rows     []trxResult `xml:"InnerResults>UnitTestResult"`
}

type trxMethod struct {
	Assembly string `xml:"codeBase,attr"`
	Class    string `xml:"className,attr"`
	Name     string `xml:"name,attr"`
}

// readTRX returns the tests of one report.
func readTRX(run *runner.Run, raw []byte, found *sources) (tests []runner.Result) {
	var report trxRun
	if err := xml.Unmarshal(raw, &report); err != nil {
		return []runner.Result{{ID: found.dir, Outcome: runner.Broken, Message: fmt.Sprint("the report cannot be read: ", err)}}
	}
	methods := map[string]trxMethod{}
	for _, d := range report.Definitions {
		methods[d.ID] = d.Method
	}
	for _, parent := range report.Results {
		rows := parent.Rows
		if len(rows) == 0 || parent.outcome() == runner.Failed && !slices.ContainsFunc(rows, func(r trxResult) bool { return r.outcome() == runner.Failed }) {
			rows = append(rows, parent)
		}
		for _, row := range rows {
			t := found.identify(methods[parent.TestID], row.Shown)
			if t.Outcome, t.Duration = row.outcome(), row.duration(); t.Outcome == runner.Failed {
				t.Message = run.Message(cmp.Or(strings.TrimSpace(row.Message), row.Outcome)+"\n"+row.Trace, isLibraryFrame)
			}
			tests = append(tests, t)
		}
	}
	for _, remark := range report.Remarks {
		if strings.Contains(remark, "test run was aborted") {
			tests = append(tests, runner.Result{ID: found.dir, Outcome: runner.Broken, Message: run.Message(remark, isLibraryFrame)})
		}
	}
	return tests
}

func (r trxResult) outcome() runner.Outcome {
	switch r.Outcome {
	case "Passed":
		return runner.Passed
	case "NotExecuted", "Inconclusive", "Pending":
		return runner.Skipped
	}
	return runner.Failed
}

// duration reads hours:minutes:seconds, which is optional.
func (r trxResult) duration() time.Duration {
	d, _ := time.ParseDuration(strings.Replace(strings.Replace(r.Duration, ":", "h", 1), ":", "m", 1) + "s")
	return d
}

func isLibraryFrame(line string) bool {
	frame, ok := strings.CutPrefix(strings.TrimSpace(line), "at ")
	return ok && slices.ContainsFunc([]string{"System.", "Microsoft.", "Xunit.", "NUnit.", "InvokeStub_"}, func(prefix string) bool { return strings.HasPrefix(frame, prefix) })
}

// sources finds the files that define tests, which a report does not say.
type sources struct {
	run       *runner.Run
	dir       string
	byProject map[string]map[string][]string // the files by the qualified name of each of their symbols
}

func newSources(run *runner.Run, dir string) *sources {
	return &sources{run, dir, map[string]map[string][]string{}}
}

// identify names a test. xUnit shows it with its class and NUnit and MSTest without, and any of them may have a title instead.
func (s *sources) identify(m trxMethod, shown string) runner.Result {
	class, _, _ := strings.Cut(m.Class, ", ") // the assembly may follow
	if strings.Contains(class, "(") {         // but these are the arguments of a fixture
		class = m.Class
	}
	method := before(strings.TrimPrefix(m.Name, class+"."), "(< ")
	id := class + "." + method
	if row, ok := strings.CutPrefix(strings.TrimPrefix(shown, class+"."), method); ok {
		id += row
	} else {
		id += " (" + shown + ")"
	}
	namespace, simple := path.Split(strings.ReplaceAll(before(class, "(<`"), ".", "/"))
	simple = strings.ReplaceAll(simple, "+", ".")
	t := runner.Result{ID: id, Name: simple + "." + method}
	symbols := s.of(m.Assembly)
	files := symbols[t.Name]
	if len(files) == 0 { // the class inherits it
		files = symbols[simple]
	}
	clause := "namespace " + strings.ReplaceAll(strings.TrimSuffix(namespace, "/"), "/", ".")
	for _, file := range files {
		if t.File == "" || slices.ContainsFunc([]string{";", " ", "\r", "\n"}, func(end string) bool { return strings.Contains(s.run.Read(".", file), clause+end) }) {
			t.File = file
		}
	}
	return t
}

func before(name, signs string) string { return name[:strings.IndexAny(name+signs, signs)] }

// of returns the symbols of the project that built an assembly.
func (s *sources) of(assembly string) map[string][]string {
	dir := s.dir
	if built, ok := s.run.Within(assembly); ok {
		if project, ok := s.run.Above(path.Dir(built), "*"+projectEnding); ok {
			dir = project
		}
	}
	if s.byProject[dir] == nil {
		symbols := map[string][]string{}
		for _, file := range testSources(s.run.Tree, dir) {
			for _, symbol := range lang.Parse(file, text.Plain([]byte(s.run.Read(".", file)))).Outline.Symbols {
				symbols[symbol.Qualified] = append(symbols[symbol.Qualified], file)
			}
		}
		s.byProject[dir] = symbols
	}
	return s.byProject[dir]
}
