// Package runner is the contract between ctx and the programs that check code.
// All that is known of one of them lies in a folder below this one.
package runner

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
)

// A Toolchain knows how one kind of project is checked. Planning starts no program.
type Toolchain interface {
	Layout() Layout
	// TypeChecks returns the commands that check the types of the job's files.
	TypeChecks(*Job) []api.Check
	// TestChecks returns the commands that run the job's tests.
	TestChecks(*Job) []api.Check
	// Runners lists the programs that run such a project's tests.
	Runners() []Runner
}

// A Layout says how a kind of project is recognised.
type Layout struct {
	Families []string // of the languages that it is written in
	Markers  []string // the files that make a folder such a project; "*.x" stands for any with that ending
	Bare     bool     // it also works at a root without a marker
	Whole    bool     // its tests cannot be told apart well enough to run only some
	// Settings matches the names of the files that configure the project, pin its dependencies
	// or set up all tests of their folder, with the patterns of path.Match.
	Settings []string
	// Output matches the names of the files and folders that the toolchain installs or generates.
	Output []string
}

// Marks reports whether a file of this name makes its folder such a project.
func (l Layout) Marks(name string) bool {
	return slices.ContainsFunc(l.Markers, func(marker string) bool {
		return marker == name || marker[0] == '*' && strings.HasSuffix(name, marker[1:])
	})
}

// A Runner is a program that runs tests.
type Runner interface {
	// Starts reports whether argv starts this runner directly.
	Starts(argv []string) bool
	// Scan reads the output that the runner prints for people. direct is false if
	// another command, such as make, may or may not have started it.
	Scan(lines []string, direct bool) Tally
}

// A Counter is a Runner that must be asked to count its tests.
type Counter interface {
	// Counting returns argv in a form whose output counts the tests.
	Counting(argv []string) []string
}

// A Preloader is a Toolchain whose settings can name files that are loaded before every test.
type Preloader interface {
	// SetUpFiles returns those of the project in dir. A change that one of them reaches may affect any of its tests.
	SetUpFiles(tree Tree, dir string) []string
}

// A Cacher is a Toolchain whose caches can miss an edit.
type Cacher interface {
	// DropStale removes what is cached of an earlier version of the file at an absolute path.
	DropStale(name string)
}

// A Builder is a Toolchain that builds nothing unless it can write a folder outside the project.
type Builder interface {
	// BuildCache returns that folder, or "" if the toolchain is not installed.
	BuildCache() string
}

// Starts reports whether argv, as Words spells it, begins with these words.
func Starts(argv []string, words ...string) bool {
	w := Words(argv)
	return len(w) >= len(words) && slices.Equal(w[:len(words)], words)
}

// Words returns argv without a launcher, and with the bare name of the program.
func Words(argv []string) []string {
	if len(argv) == 0 {
		return nil
	}
	name := path.Base(strings.ReplaceAll(argv[0], `\`, "/"))
	for _, ext := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ext)
	}
	switch {
	case name == "npx":
		return Words(argv[1:])
	case strings.HasPrefix(name, "python") && len(argv) > 2 && argv[1] == "-m":
		return argv[2:]
	}
	return append([]string{name}, argv[1:]...)
}
