// Package dotnet checks C# projects with the .NET SDK.
package dotnet

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
	"github.com/ctx/ctx/internal/prove/runner"
)

const projectEnding = ".csproj"

// Toolchain checks one project of MSBuild.
type Toolchain struct{}

// Layout implements [runner.Toolchain]. Output lacks bin and obj, since other kinds of project keep source in such folders.
func (Toolchain) Layout() runner.Layout {
	return runner.Layout{
		Families: []string{"csharp"}, Markers: []string{"*" + projectEnding},
		Settings: []string{
			"*.sln", "*.slnx", "Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props", "global.json",
			"packages.lock.json", "[Nn]u[Gg]et.[Cc]onfig", "*.runsettings", "xunit.runner.json",
		},
		Output: []string{"TestResults"},
	}
}

// Runners implements [runner.Toolchain].
func (Toolchain) Runners() []runner.Runner { return []runner.Runner{vstest{}} }

// Lend leaves out what a project has built, which has the original's paths in it.
func (Toolchain) Lend(c runner.Copy, dir string) (bool, error) {
	if name := path.Base(dir); name != "bin" && name != "obj" {
		return false, nil
	}
	beside, err := os.ReadDir(filepath.Join(c.Original, dir, ".."))
	return slices.ContainsFunc(beside, func(e os.DirEntry) bool { return path.Ext(e.Name()) == projectEnding }), err
}

var projectReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<ProjectReference\s[^>]*?Include\s*=\s*["'][^"']*?([^"'\\/)]+\.csproj)`)
})

// Requires implements [runner.Requirer]. A project goes by the name of its file.
func (Toolchain) Requires(tree runner.Tree, dir string) (name string, needed []string) {
	shared, _ := tree.Above(dir, "Directory.Build.props")
	settings := tree.Read(shared, "Directory.Build.props")
	for _, name = range tree.Ending(dir, projectEnding) {
		settings += tree.Read(dir, name)
	}
	for _, match := range projectReference().FindAllStringSubmatch(settings, -1) {
		needed = append(needed, match[1])
	}
	return name, needed
}

// forEachProject returns a command for each project file of the job's folder.
func forEachProject(job *runner.Job, kind api.CheckKind, before []string, after ...string) (checks []api.Check) {
	for _, project := range job.Ending(job.Dir, projectEnding) {
		checks = append(checks, job.Check(kind, before, []string{job.Rel(path.Join(job.Dir, project))}, after)...)
	}
	return checks
}

// TypeChecks implements [runner.Toolchain].
func (Toolchain) TypeChecks(job *runner.Job) []api.Check {
	return forEachProject(job, api.CheckTypes, []string{"dotnet", "build"}, "--nologo", "-consoleLoggerParameters:ErrorsOnly")
}

// TestChecks runs the classes of the tests. A project without tests has no command.
func (Toolchain) TestChecks(job *runner.Job) []api.Check {
	hasCases := func(file string) bool { return len(job.Cases(file)) > 0 }
	if len(job.Tests) == 0 && !slices.ContainsFunc(testSources(job.Tree, job.Dir), hasCases) {
		return nil
	}
	if usesTestingPlatform(job.Tree, job.Dir) {
		return forEachProject(job, api.CheckBehavior, []string{"dotnet", "test", "--project"})
	}
	options := []string{"--nologo"}
	if classes := testClasses(job); len(classes) > 0 {
		options = append(options, "--filter", "FullyQualifiedName~"+strings.Join(classes, "|FullyQualifiedName~"))
	}
	return forEachProject(job, api.CheckBehavior, []string{"dotnet", "test"}, options...)
}

// testClasses returns the outermost classes of the job's tests, or none if all must run.
func testClasses(job *runner.Job) (classes []string) {
	cases := map[string][]rules.Case{}
	for _, file := range job.TestFiles() {
		cases[file] = job.Cases(file)
	}
	for _, t := range job.Tests {
		class, _, _ := strings.Cut(t.Name, ".")
		found := false
		for _, c := range cases[t.File] {
			if outer, _, _ := strings.Cut(c.Name, "."); class == "" || class == outer {
				if c.Stray { // it runs under the names of the classes that inherit it
					return nil
				}
				classes, found = append(classes, outer), true
			}
		}
		if !found {
			return nil
		}
	}
	if classes = runner.Set(classes); job.Whole || len(classes) > runner.MaxNamed {
		return nil
	}
	return classes
}

// testSources lists the files below dir that may hold tests.
func testSources(tree runner.Tree, dir string) []string {
	return tree.Below(dir, func(file string) bool { return path.Ext(file) == ".cs" && lang.For(file).IsTest(file) }, "bin", "obj", "node_modules")
}

// usesTestingPlatform reports whether global.json makes `dotnet test` another program, with other options.
func usesTestingPlatform(tree runner.Tree, dir string) bool {
	dir, _ = tree.Above(dir, "global.json")
	return strings.Contains(tree.Read(dir, "global.json"), `"Microsoft.Testing.Platform"`)
}

// vstest is `dotnet test`.
type vstest struct{}

func (vstest) Starts(argv []string) bool { return runner.Starts(argv, "dotnet", "test") }

// Scan reads the line that sums up each assembly, as in "Passed!  - Failed:     0, Passed:     3, Skipped:     0".
func (vstest) Scan(lines []string, _ bool) (t runner.Tally) {
	for _, line := range lines {
		if _, counts, found := strings.Cut(strings.ReplaceAll(line, " ", ""), "!-Failed:"); found {
			failed := runner.Number(":"+counts, ":")
			t.Add(failed+runner.Number(counts, "Passed:"), failed)
		} else if !strings.HasPrefix(line, "  Failed to ") {
			t.NameFailure(line, " [", "  Failed ")
		}
	}
	ends := func(line string) bool {
		return strings.HasPrefix(line, "  Failed ") || strings.HasPrefix(line, "Results File: ") || strings.HasPrefix(line, "Failed!")
	}
	t.Explain(lines, func(line string) bool { return line == "  Error Message:" }, ends, isLibraryFrame)
	return t
}
