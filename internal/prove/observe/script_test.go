package observe_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/project/testenv"
	"github.com/ctx/ctx/internal/prove/observe"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/runner/known"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/config"
)

var update = flag.Bool("update", false, "rewrite what the scripts expect")

// TestScripts runs real programs on the projects in testdata/script, for what is particular to each.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Values["first"], env.Values["T"] = new([]runner.Result), env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"need": need, "packages": packages, "observe": observeCommand, "plan": plan, "lend": lend},
	})
}

// need PROGRAM... skips the script without them, or without the files at absolute paths, but fails it in CI.
func need(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		_, err := exec.LookPath(program)
		if filepath.IsAbs(program) {
			_, err = os.Stat(program)
		}
		if err != nil && testenv.InCI() {
			ts.Fatalf("%s is not installed", program)
		} else if err != nil {
			ts.Value("T").(testscript.T).Skip(program, "is not installed")
		}
	}
}

// packages DIR makes the npm packages that are installed for the tests those of a folder.
func packages(ts *testscript.TestScript, _ bool, args []string) {
	need(ts, false, []string{"node", "vitest"})
	ts.Check(linkPackages(ts.MkAbs(args[0])))
}

func linkPackages(dir string) error {
	program, _ := exec.LookPath("vitest")
	return os.Symlink(filepath.Join(program, "..", ".."), filepath.Join(dir, "node_modules"))
}

func here(ts *testscript.TestScript) runner.Tree {
	root, err := repo.RealDir(ts.MkAbs("."))
	ts.Check(err)
	return runner.NewTree(repo.Open(root, config.Paths{}))
}

// observeCommand prints the report of a command in the current folder, and the command's own output to stderr.
// -only and -skip take the IDs of the script's first run.
func observeCommand(ts *testscript.TestScript, refused bool, args []string) {
	first := ts.Value("first").(*[]runner.Result)
	run := runner.Run{Tree: here(ts)}
	byID := func(list *[]runner.Result) func(string) error {
		return func(id string) error {
			*list = append(*list, (*first)[slices.IndexFunc(*first, func(r runner.Result) bool { return r.ID == id })])
			return nil
		}
	}
	flags := flag.NewFlagSet("observe", flag.ContinueOnError)
	flags.Func("only", "", byID(&run.Only))
	flags.Func("skip", "", byID(&run.Skip))
	flags.Func("cover", "", func(file string) error { run.Cover = append(run.Cover, file); return nil })
	flags.Func("env", "", func(pair string) error { run.Check.Env = append(run.Check.Env, pair); return nil })
	flags.StringVar(&run.Original, "original", "", "")
	flags.StringVar(&run.Check.Dir, "dir", "", "")
	flags.BoolVar(&run.Bail, "bail", false, "")
	ts.Check(flags.Parse(args))
	run.Check.Argv, run.Check.Timeout = flags.Args(), new(api.Seconds(600))
	seen, err := observe.Run(context.Background(), run)
	if refused && err != nil {
		fmt.Fprintln(ts.Stderr(), err)
		return
	}
	ts.Check(err)
	if refused {
		ts.Fatalf("the run was not refused")
	}
	if *first == nil {
		*first = seen.Tests
	}
	lines := []string{fmt.Sprintf("ok %v, known %v", seen.Process.OK(), seen.Known)}
	for _, t := range seen.Tests {
		why, _, _ := strings.Cut(t.Message, "\n")
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%s | %s | %s | %s | %s", t.File, t.ID, t.Name, t.Outcome, why), " |"))
	}
	slices.Sort(lines[1:])
	lines = append(lines, fmt.Sprint("loaded ", seen.Loaded, ", foreign ", seen.Foreign))
	for _, c := range seen.Coverage {
		lines = append(lines, fmt.Sprint(c.File, " executed ", c.Executed, ", missed ", c.Missed))
	}
	fmt.Fprintln(ts.Stdout(), strings.Join(lines, "\n"))
	fmt.Fprintf(ts.Stderr(), "%s%s", seen.Process.Stdout, seen.Process.Stderr)
}

// plan DIR [-changed FILE] [-dependent FILE] TESTFILE... prints the checks and the set-up files of the project in DIR.
func plan(ts *testscript.TestScript, _ bool, args []string) {
	job := runner.Job{Tree: here(ts), Dir: args[0]}
	flags := flag.NewFlagSet("plan", flag.ContinueOnError)
	flags.Func("changed", "", func(file string) error { job.Changed = append(job.Changed, file); return nil })
	flags.Func("dependent", "", func(file string) error { job.Dependents = append(job.Dependents, file); return nil })
	flags.BoolVar(&job.Whole, "whole", false, "")
	ts.Check(flags.Parse(args[1:]))
	for _, file := range flags.Args() {
		job.Tests = append(job.Tests, runner.Target{File: file})
	}
	for _, toolchain := range known.Toolchains() {
		if !slices.ContainsFunc(toolchain.Layout().Markers, func(marker string) bool { return job.Has(job.Dir, marker) }) {
			continue
		}
		var checks []api.Check
		if len(job.Changed) > 0 {
			checks = toolchain.TypeChecks(&job)
		}
		for _, check := range append(checks, toolchain.TestChecks(&job)...) {
			fmt.Fprintln(ts.Stdout(), check)
		}
		if preloader, ok := toolchain.(runner.Preloader); ok {
			fmt.Fprintln(ts.Stdout(), "set-up", preloader.SetUpFiles(job.Tree, job.Dir))
		}
	}
}

// lend ORIGINAL COPY FOLDER... has the toolchains lend folders to a copy.
func lend(ts *testscript.TestScript, _ bool, args []string) {
	for _, dir := range args[2:] {
		if !slices.ContainsFunc(known.Toolchains(), func(toolchain runner.Toolchain) (lent bool) {
			if lender, ok := toolchain.(runner.Lender); ok {
				var err error
				lent, err = lender.Lend(runner.Copy{Original: ts.MkAbs(args[0]), Root: ts.MkAbs(args[1])}, dir)
				ts.Check(err)
			}
			return lent
		}) {
			ts.Fatalf("no toolchain lends %s", dir)
		}
	}
}
