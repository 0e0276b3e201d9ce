package jvm

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/prove/runner"
)

// Gradle checks a Gradle project.
type Gradle struct{}

// Layout implements [runner.Toolchain].
func (Gradle) Layout() runner.Layout {
	return runner.Layout{
		Families: []string{"java"}, Markers: []string{"build.gradle.kts", "build.gradle"},
		Settings: []string{"*.gradle", "*.gradle.kts", "gradle.properties", "gradle-wrapper.properties", "*.versions.toml", "*.lockfile", "junit-platform.properties", "lombok.config"},
		Output:   []string{"build", ".gradle", ".kotlin"},
	}
}

// Lend implements [runner.Lender].
func (g Gradle) Lend(c runner.Copy, dir string) (bool, error) {
	return path.Base(dir) == ".gradle" || isOutput(c, dir, "build", g.Layout().Markers), nil
}

// Runners implements [runner.Toolchain].
func (Gradle) Runners() []runner.Runner { return []runner.Runner{gradleTest{}} }

// gradle runs in the project's folder, where Gradle finds the settings above and takes tasks to be this project's.
func gradle(job *runner.Job, kind api.CheckKind, args ...string) []api.Check {
	return job.Check(kind, []string{cmp.Or(job.Program(job.Dir, "gradlew", "."), "gradle"), "--console=plain"}, args)
}

// tasksOf returns the tasks that run a project's tests on the virtual machine, and that compile them.
// A Kotlin project for several platforms has them for each target, and one for Android for each variant.
func tasksOf(job *runner.Job) (test, compile string) {
	has := func(dir string) bool {
		_, err := os.Stat(job.Repo.Abs(path.Join(job.Dir, dir)))
		return err == nil
	}
	switch script := job.Read(job.Dir, "build.gradle.kts") + job.Read(job.Dir, "build.gradle"); {
	case has("src/jvmTest") || has("src/jvmMain") || has("src/commonMain") && !strings.Contains(script, `jvm("`):
		return "jvmTest", "jvmTestClasses"
	case has("src/main/AndroidManifest.xml") && !strings.Contains(script, "productFlavors"):
		return "testDebugUnitTest", "compileDebugUnitTestSources"
	}
	return "test", "testClasses"
}

// TypeChecks implements [runner.Toolchain].
func (Gradle) TypeChecks(job *runner.Job) []api.Check {
	_, compile := tasksOf(job)
	return gradle(job, api.CheckTypes, compile)
}

// TestChecks implements [runner.Toolchain].
func (Gradle) TestChecks(job *runner.Job) []api.Check {
	test, _ := tasksOf(job)
	args := []string{test}
	for _, class := range testClasses(job) {
		args = append(args, "--tests", class)
	}
	return gradle(job, api.CheckBehavior, args...)
}

// gradleTest is Gradle's test task.
type gradleTest struct{}

func (gradleTest) Starts(argv []string) bool {
	return runner.Starts(argv, "gradle") || runner.Starts(argv, "gradlew")
}

// Scan prints counts only after a failure. Otherwise all that shows is whether a test task had work.
func (gradleTest) Scan(lines []string, _ bool) runner.Tally {
	var t runner.Tally
	idle, worked := false, false
	for _, line := range lines {
		fields := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "> Task :") && (strings.HasSuffix(fields[2], ":test") || strings.HasSuffix(fields[2], ":jvmTest")):
			noWork := strings.HasSuffix(line, " NO-SOURCE") || strings.HasSuffix(line, " SKIPPED")
			idle, worked = idle || noWork, worked || !noWork
		case strings.Contains(line, " > ") && strings.HasSuffix(line, " FAILED"):
			t.NameFailure(line, " FAILED", "")
		case len(fields) > 4 && fields[2] == "completed,":
			t.Add(runner.Count(line, "test", "tests")-runner.Count(line, "skipped"), runner.Count(line, "failed"))
		}
	}
	t.Counted = t.Counted || idle && !worked
	return t
}

//go:embed observe.gradle
var initScript []byte

// A request is what observe.gradle reads.
type request struct {
	Root  string   `json:"root"`
	Only  []string `json:"only"`
	Skip  []string `json:"skip"`
	Agent string   `json:"agent"`
	Bail  bool     `json:"bail"`
}

// Observe has an init script run each test task afresh, with its report in a folder of ctx's.
func (gradleTest) Observe(run *runner.Run) (*runner.Report, error) {
	if run.Check.Kind == api.CheckTypes {
		return nil, nil
	}
	meter, err := newMeter(run, installWithGradle)
	if err != nil {
		return nil, err
	}
	script, req := filepath.Join(run.Work, "observe.gradle"), request{Root: run.Repo.Root, Skip: gradlePatterns(run.Skip), Agent: meter.agent, Bail: run.Bail}
	if run.Nameable() {
		req.Only = gradlePatterns(run.Only)
	}
	encoded, err := json.Marshal(req)
	if err := errors.Join(err, os.WriteFile(script, initScript, 0o600), os.WriteFile(filepath.Join(run.Work, "request.json"), encoded, 0o600)); err != nil {
		return nil, err
	}
	options := []string{"--init-script", script}
	if !run.Bail && !slices.Contains(run.Check.Argv, "--continue") {
		options = append(options, "--continue")
	}
	process, err := run.Exec(runner.Command{Argv: slices.Insert(slices.Clone(run.Check.Argv), 1, options...)})
	if err != nil {
		return nil, err
	}
	report, found, reports := &runner.Report{Process: process}, surveyTree(run), filepath.Join(run.Work, "reports")
	err = fs.WalkDir(os.DirFS(reports), ".", func(name string, _ fs.DirEntry, unreadable error) error {
		if unreadable != nil || path.Ext(name) != ".xml" {
			return nil // there is no folder if no test task ran
		}
		id := func(class, name string) string { return simple(class, " > ") + " > " + name }
		tests, err := found.read(run, filepath.Join(reports, name), path.Dir(path.Dir(name)), id)
		report.Tests = append(report.Tests, tests...)
		return err
	})
	if report.Tests = runner.Numbered(report.Tests); err == nil {
		report.Unobserved = unreported(run, report, gradleTest{})
		report.Coverage, err = meter.measure(Gradle{}.Layout().Markers, "build/classes/*/*", "build/classes/kotlin/jvm/*")
	}
	return report, err
}

// gradlePatterns match tests in any package, and in none.
func gradlePatterns(tests []runner.Result) []string {
	var patterns []string
	for _, t := range tests {
		if class, method := member(t); class != "" {
			name := class + "." + cmp.Or(method, "*")
			patterns = append(patterns, name, "*."+name, "*."+name+"[*")
		}
	}
	return runner.Set(patterns)
}
