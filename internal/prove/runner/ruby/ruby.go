// Package ruby checks Ruby projects, with RSpec and minitest.
package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/lang/ruby"
	"github.com/ctx/ctx/internal/prove/runner"
)

// Toolchain checks a Ruby project.
type Toolchain struct{}

// Layout implements [runner.Toolchain].
func (Toolchain) Layout() runner.Layout {
	return runner.Layout{
		Families: []string{"ruby"}, Markers: []string{"Gemfile", ".rspec", "*.gemspec"}, Bare: true,
		Settings: []string{"Gemfile.lock", "Rakefile", ".ruby-version"},
		Output:   []string{".rspec_status"},
	}
}

// Runners implements [runner.Toolchain].
func (Toolchain) Runners() []runner.Runner { return []runner.Runner{rspec{}, minitest{}} }

// TypeChecks implements [runner.Toolchain].
func (Toolchain) TypeChecks(*runner.Job) []api.Check { return nil }

// The programs for `ruby -e` that load the files which follow them, and those that the patterns which follow them match.
const (
	loadFiles   = `require File.expand_path(ARGV.shift) until ARGV.empty?`
	loadMatches = `Dir.glob(ARGV.slice!(0..-1)).sort.each { |f| require File.expand_path(f) }`
)

// TestChecks runs whole files: those below spec with RSpec, and the others with minitest.
func (Toolchain) TestChecks(job *runner.Job) (checks []api.Check) {
	files := job.TestFiles()
	if job.Whole {
		for _, dir := range []string{"spec", "test", "tests"} {
			files = append(files, job.Below(path.Join(job.Dir, dir), ruby.HoldsTests, "fixtures")...)
		}
	}
	var specs, tests, bundle []string
	for _, file := range runner.Set(files) {
		if isForRSpec(job, file) {
			specs = append(specs, file)
		} else {
			tests = append(tests, file)
		}
	}
	if job.Has(job.Dir, "Gemfile.lock") { // without one, Bundler would write it
		bundle = []string{"bundle", "exec"}
	}
	if len(specs) > 0 {
		if job.Whole || len(specs) > runner.MaxNamed {
			specs = nil
		}
		checks = job.Check(api.CheckBehavior, bundle, []string{"rspec"}, job.Rels(specs))
	}
	if len(tests) > 0 {
		checks = append(checks, job.Check(api.CheckBehavior, bundle, minitestCommand(job, tests))...)
	}
	return checks
}

// isForRSpec tells its files from the specs that minitest runs.
func isForRSpec(job *runner.Job, file string) bool {
	return strings.HasSuffix(file, "_spec.rb") && !strings.HasPrefix(job.Rel(file), "test/") &&
		!strings.Contains(job.Read(".", file)+job.Read(job.Dir, "spec/spec_helper.rb"), "minitest/autorun")
}

func minitestCommand(job *runner.Job, files []string) []string {
	names, folders := job.Rels(files), []string{}
	for _, name := range names {
		if folder, _, nested := strings.Cut(name, "/"); nested {
			folders = append(folders, folder)
		}
	}
	argv, program := []string{"ruby", "-Ilib"}, loadFiles
	if folders = runner.Set(folders); len(names) > runner.MaxNamed {
		names, program = []string{"{" + strings.Join(folders, ",") + "}/**/{*_test,test_*,*_spec,spec_*}.rb"}, loadMatches
	}
	for _, folder := range folders {
		argv = append(argv, "-I"+folder)
	}
	return slices.Concat(argv, []string{"-e", program}, names)
}

// unbundled returns the words of a command without `bundle exec`.
func unbundled(argv []string) []string {
	if runner.Starts(argv, "bundle", "exec") {
		argv = argv[2:]
	}
	return runner.Words(argv)
}

type rspec struct{ hooked }

func (rspec) Starts(argv []string) bool { return runner.Starts(unbundled(argv), "rspec") }

func (rspec) Scan(lines []string, _ bool) (t runner.Tally) {
	for _, line := range lines {
		if fields := strings.Fields(line); len(fields) > 3 && strings.HasPrefix(fields[1], "example") && strings.HasPrefix(fields[3], "failure") {
			t.Add(runner.Count(line, "example", "examples")-runner.Count(line, "pending"), runner.Count(line, "failure", "failures", "error", "errors"))
		} else if _, name, found := strings.Cut(line, " # "); found && strings.HasPrefix(line, "rspec ") {
			t.Failures = append(t.Failures, name)
		}
	}
	t.Explain(lines, func(line string) bool { return line == "Failures:" }, func(line string) bool { return strings.HasPrefix(line, "Finished in ") }, nil)
	return t
}

type minitest struct{ hooked }

// Starts knows the commands that TestChecks plans.
func (minitest) Starts(argv []string) bool {
	return runner.Starts(unbundled(argv), "ruby") && (slices.Contains(argv, loadFiles) || slices.Contains(argv, loadMatches))
}

// Launches implements [runner.Launcher]. These may start RSpec as well.
func (minitest) Launches(argv []string) bool {
	words := unbundled(argv)
	return len(words) > 0 && slices.Contains([]string{"ruby", "rake", "rails"}, words[0])
}

// Scan also reads the totals of test-unit, which differ in one word.
func (minitest) Scan(lines []string, _ bool) (t runner.Tally) {
	for _, line := range lines {
		if fields := strings.Fields(line); len(fields) > 7 && (fields[1] == "runs," || fields[1] == "tests,") && fields[3] == "assertions," {
			t.Add(runner.Count(line, "runs", "tests")-runner.Count(line, "skips", "omissions", "pendings"), runner.Count(line, "failures", "errors"))
		}
	}
	opens := func(line string) bool {
		return strings.HasSuffix(line, "Failure:") || strings.HasSuffix(line, "Error:")
	}
	t.Explain(lines, opens, func(line string) bool { return line == "" }, nil)
	return t
}
