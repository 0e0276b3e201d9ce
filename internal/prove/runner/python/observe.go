package python

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/prove/runner"
)

//go:embed plugin/*.py
var plugin embed.FS

// noTests is the exit code of both runners when they find nothing to run.
const noTests = 5

// observe runs a command with the plug-in, and again for as long as a crash leaves tests that have not run.
func observe(run *runner.Run, command runner.Command) (*runner.Report, error) {
	c := parse(run.Check.Argv)
	if c.isolated {
		return nil, nil
	}
	env := slices.Concat(command.Env, launcherEnv(run, c.launcher))
	report, seen, skip := &runner.Report{}, newLog(), slices.Clone(run.Skip)
	for restarts := 0; ; restarts++ {
		site, logs := filepath.Join(run.Work, fmt.Sprint("site", restarts)), filepath.Join(run.Work, fmt.Sprint("logs", restarts))
		if err := install(run, site, logs, skip); err != nil {
			return nil, err
		}
		command.Env = append(slices.Clip(env), "PYTHONPATH="+searchPath(run, site))
		process, err := run.Exec(command)
		if err != nil {
			return nil, err
		}
		// It is no fault that the settings leave out the tests which ctx itself asks for.
		if process.ExitCode == noTests && (len(run.Only)+len(skip) > 0 || run.Original != "") {
			process.ExitCode = 0
		}
		before := len(seen.results)
		crashed, err := seen.read(run, logs, ending(process))
		if err != nil {
			return nil, err
		}
		if crashed || restarts > 0 {
			seen.traces = runner.Traces{} // some cases of a test may be missing from them
		}
		if crashed {
			process.Stdout = append(process.Stdout, unsaid(seen.results[before:])...)
		}
		report.Append(process)
		if !seen.reached && !crashed {
			return unreached(report), nil
		}
		if !crashed || run.Bail || process.TimedOut {
			break
		}
		if restarts == runner.MaxRestarts {
			seen.results = append(seen.results, runner.Result{ID: path.Clean(run.Check.Dir), Outcome: runner.Broken, Message: "so many tests crashed that the rest were not run"})
			break
		}
		skip = slices.Concat(run.Skip, seen.results)
	}
	seen.fill(run, report)
	return report, nil
}

// unreached returns the report of a command that never came to the plug-in, or
// nil if the plug-in is what made it fail, so that it has to run without.
func unreached(report *runner.Report) *runner.Report {
	if !report.Process.OK() && bytes.Contains(report.Process.Stderr, []byte(pytestPlugin)) {
		return nil
	}
	report.Unobserved = true
	return report
}

// unsaid lists the failures of a runner that ended before it could print them.
func unsaid(results []runner.Result) string {
	var list strings.Builder
	for _, r := range results {
		if r.Outcome == runner.Failed || r.Outcome == runner.Broken {
			fmt.Fprintf(&list, "\nFAILED %s - %s\n", r.ID, r.Message)
		}
	}
	return list.String()
}

// ending says why a test that started has no result.
func ending(process proc.Result) string {
	if process.TimedOut {
		return "the test had not ended when the time was up"
	}
	if _, fatal, ok := bytes.Cut(process.Stderr, []byte("Fatal Python error: ")); ok {
		return "Fatal Python error: " + string(fatal)
	}
	return "the test ended its process"
}

// searchPath puts the plug-in's folder before the PYTHONPATH that the check would have.
func searchPath(run *runner.Run, site string) string {
	return strings.Join(append([]string{site}, filepath.SplitList(run.Getenv("PYTHONPATH"))...), string(filepath.ListSeparator))
}

// install writes the plug-in to site, with the module from which it takes its settings. Python reads Go's quoted strings.
func install(run *runner.Run, site, logs string, skip []runner.Result) error {
	var module strings.Builder
	quote := strconv.QuoteToASCII
	fmt.Fprintf(&module, "ROOT = %s\nORIGINAL = %s\nLOGS = %s\n", quote(run.Repo.Root), quote(run.Original), quote(logs+string(filepath.Separator)))
	truth := map[bool]string{true: "True", false: "False"}
	fmt.Fprintf(&module, "BAIL = %s\nTRACE = %s\nCOVER = [\n", truth[run.Bail], truth[run.Traced()])
	for _, file := range run.Cover {
		if path.Ext(file) == ".py" {
			fmt.Fprintf(&module, "%s,\n", quote(run.Repo.Abs(file)))
		}
	}
	for i, tests := range [][]runner.Result{run.Only, skip} {
		fmt.Fprintf(&module, "]\n%s = [\n", []string{"ONLY", "SKIP"}[i])
		for _, t := range tests {
			fmt.Fprintf(&module, "(%s, %s, %s),\n", quote(t.ID), quote(t.File), quote(t.Name))
		}
	}
	files, _ := fs.Sub(plugin, "plugin")
	return errors.Join(os.CopyFS(site, files), os.Mkdir(logs, 0o700), os.WriteFile(filepath.Join(site, "_ctx_settings.py"), []byte(module.String()+"]\n"), 0o600))
}
