package rules

import (
	"regexp"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/extract"
)

// Tests says what a language's tests look like, and how they may come to run other code.
type Tests struct {
	// IsCase reports whether a runner runs a symbol by itself, as it does no helper or fixture.
	// By default, those are the functions that the outline flags as facts.Test.
	IsCase Check[Symbol]
	// RunsFile reports whether a runner finds tests in a file although none of its symbols is a case.
	RunsFile Check[File]
	// CasesUncalled is set if only the runner calls a case, so that no other test depends on one.
	CasesUncalled bool
	// IsFixture reports whether a function prepares something for the tests that ask for it by its name.
	IsFixture Check[Symbol]
	// Serves returns the code on whose behalf a runner calls a symbol that is no case.
	// If it does not know, a test class or a set-up function is taken to serve its whole file.
	Serves func(Symbol) (users []index.Sym, known bool)
	// PreparesFolder reports whether a file is loaded, with no import, before those at any depth of its folder.
	PreparesFolder Check[File]
	// LoadedBy returns the files that have a runner load a file, with no import.
	LoadedBy func(File) []index.FileID

	// OpenedByPath is set if a test runs a file by opening it, as it would data.
	OpenedByPath bool

	// Loading says how code comes to be loaded.
	Loading Loading
	// Traced is set if finding no test for some code means that there is none.
	// It is unset where frameworks and macros hide too much.
	Traced bool
	// ImportsTell is set if a test can run a file only by importing it, at any distance, or through Loaders and Launchers.
	// It is unset where frameworks find code by their own conventions.
	ImportsTell bool
	// Inert matches the code outside symbols that does nothing. A group called "kept" is exempt.
	Inert func() *regexp.Regexp
	// DeclarationsOnly is set if a file has no statements outside its symbols.
	DeclarationsOnly bool
	// ExactTopLevel is set if the graph has an edge for every use of a top-level name.
	ExactTopLevel bool
	// Implicit reports whether the language calls a function of this name without the name being written.
	Implicit Check[string]
	// StartUp names the functions, besides main, that run when a program starts.
	StartUp []string
	// ProgramName returns the name by which a test would start or load a file, or "" if none can.
	// If it does not know, that is the stem of the file, or the name of its folder if the stem is "index".
	ProgramName func(File) (name string, known bool)
	// Launchers names the modules with which a test starts a program.
	Launchers []string
	// Embedders lists the endings of files that are not read as source, but hold code which imports the language's modules.
	Embedders []string
	// Loaders names the functions that load code by a name which may be computed.
	Loaders []string
}

// Runs reports whether, by the language's conventions, a runner runs a symbol by itself.
func (t *Tests) Runs(s Symbol) bool {
	if t.IsCase == nil {
		return s.Kind.Callable() && s.Flags&facts.Test != 0
	}
	return s.Kind.Callable() && t.IsCase(s)
}

// Loading is the way in which a language loads code.
type Loading uint8

// The ways of loading.
const (
	ByName   Loading = iota // code may use a file's symbols without importing the file
	ByFile                  // code imports each file that it uses
	ByFolder                // the files of a folder are loaded together
)

// TestModules returns the module of each test file among files.
func TestModules(v *index.View, files []index.FileID) (modules []index.Sym) {
	for _, id := range files {
		if v.File(id).Test {
			modules = append(modules, index.Sym{File: id, N: facts.ModuleIndex})
		}
	}
	return modules
}

// IsTestData reports whether a file lies in a folder of inputs for tests, where no runner looks for cases.
func (f File) IsTestData() bool { return extract.InFolder(f.Path(), "testdata", "fixtures") }
