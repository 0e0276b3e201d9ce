package dotnet

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/prove/runner"
)

// compileAfresh gives the compiler an output that never exists. MSBuild goes by
// times, and would keep the old program after a file is put back with its old one.
const compileAfresh = "-property:NonExistentFile=ctx-never-made"

// Observe reads a report in the TRX format for each assembly and framework.
func (vstest) Observe(run *runner.Run) (*runner.Report, error) {
	dir := cmp.Or(run.Check.Dir, ".")
	options, own, settings, ok := split(run.Check.Argv)
	if !ok || usesTestingPlatform(run.Tree, dir) {
		return nil, nil
	}
	if len(run.Cover) > 0 {
		return nil, refusal.New(api.EngineMissing, "ctx cannot observe the lines of C#. Ask for the level `passed`.")
	}
	options = append(options, "--logger", "trx", "--results-directory", run.Work)
	if !slices.ContainsFunc(options, func(word string) bool { return path.Ext(word) == ".dll" }) {
		options = append(options, compileAfresh)
	}
	if expression := filter(run, own); expression != "" {
		options = append(options, "--filter", expression)
	}
	process, err := run.Exec(runner.Command{Argv: append(options, settings...), Env: []string{"DOTNET_CLI_UI_LANGUAGE=en"}})
	if err != nil {
		return nil, err
	}
	report, sources := &runner.Report{Process: process}, newSources(run, dir)
	names, _ := fs.Glob(os.DirFS(run.Work), "*.trx")
	for _, name := range names {
		raw, err := os.ReadFile(filepath.Join(run.Work, name))
		if err != nil {
			return nil, err
		}
		report.Tests = append(report.Tests, readTRX(run, raw, sources)...)
	}
	report.Tests = runner.Merge(report.Tests)
	// A project that runs its tests by itself ignores the option for the report.
	report.Unobserved = len(names) == 0 && vstest{}.Scan(strings.Split(runner.Plain(string(process.Stdout)), "\n"), true).Counted
	return report, nil
}

// split divides a command into its options, its filter and the settings after "--". It drops the
// options that would run an old build or put the report elsewhere, and reports false if no test is to run.
func split(argv []string) (options []string, filter string, settings []string, ok bool) {
	for i := 0; i < len(argv); i++ {
		name, value, joined := strings.Cut(argv[i], "=")
		switch name {
		case "--":
			return options, filter, argv[i:], true
		case "--list-tests", "-t", "--help", "-h":
			return nil, "", nil, false
		case "--no-build":
		case "--filter", "--results-directory":
			if !joined && i+1 < len(argv) {
				i++
				value = argv[i]
			}
			if name == "--filter" {
				filter = value
			}
		default:
			options = append(options, argv[i])
		}
	}
	return options, filter, nil, true
}

// filter applies Only and Skip to the command's own filter. It selects methods, each with all its rows.
func filter(run *runner.Run, own string) string {
	var conditions []string
	if own != "" {
		conditions = append(conditions, "("+own+")")
	}
	if run.Nameable() {
		var either []string
		for _, method := range methodsOf(run.Only) {
			either = append(either, "FullyQualifiedName="+method, "FullyQualifiedName~"+method+`\(`)
		}
		if len(either) > 0 {
			conditions = append(conditions, "("+strings.Join(either, "|")+")")
		}
	}
	for _, method := range methodsOf(run.Skip) {
		conditions = append(conditions, "FullyQualifiedName!="+method, "FullyQualifiedName!~"+method+`\(`)
	}
	return strings.Join(conditions, "&")
}

// methodsOf returns the full names of the tests' methods. It leaves out those with a sign that a filter would take for its own.
func methodsOf(tests []runner.Result) (methods []string) {
	for _, t := range tests {
		if method := strings.TrimSpace(before(t.ID, "(<")); t.Name != "" && !strings.ContainsAny(method, `\)&|=!~,;%"`) {
			methods = append(methods, method)
		}
	}
	return runner.Set(methods)
}
