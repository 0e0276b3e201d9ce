package python

import (
	"cmp"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/rules"
)

const (
	// runnerNames are what pytest and unittest look for in a test's module or class.
	runnerNames eval.WordList = " collect_ignore collect_ignore_glob load_tests pytestmark setUpModule setup_class setup_function setup_method " +
		"setup_module tearDownModule teardown_class teardown_function teardown_method teardown_module "
	// protocolMethods are what the standard library calls on any object that it is given as a file, a mapping or a generator.
	protocolMethods eval.WordList = " close fileno flush isatty keys read readinto readline readlines seek send tell throw write writelines "
)

var (
	looksUp = rules.LookupBy(`\b(?:(?:get|has)attr|methodcaller|globals)\(`)
	// namesAfter finds a decorator that names a command or a task after its function, since it is given no name.
	namesAfter = rules.Pattern(`(?m)@(?:[\w.]+\.(?:command|task)|shared_task)(?:\s*$|\(\s*(?:\)|\w+\s*=))`)
)

// relied knows what a test runner, a library or a lookup finds by a name that no code spells.
func relied(s rules.Symbol) *rules.Reliance {
	switch found := foundByRunner(s); {
	case s.IsLocal():
		return nil
	case found != nil:
		return found
	case s.Kind.Callable() && namesAfter().MatchString(s.Marks()) && !strings.Contains(s.Marks(), "name="):
		return &rules.Reliance{Place: s.Place(), Why: "gives its name to a command or a task"}
	case s.Kind == api.KindMethod && protocolMethods.Has(s.Name):
		for _, exit := range s.Graph.Exits(s.Name, s.Group()) {
			if !onlyLooks.Has(eval.LastWord(exit.Callee)) {
				return &rules.Reliance{Place: exit.Place, Why: "may be called by the library that its object is given to"}
			}
		}
	}
	return cmp.Or(s.Joined(looksUp), takenFromGlobals(s), registeredByName(s), s.Dispatched(handling))
}

func foundByRunner(s rules.Symbol) *rules.Reliance {
	isTestFile := s.File.View.File(s.File.ID).Test || s.File.Stem() == "conftest"
	if isTestFile && runnerNames.Has(s.Name) || strings.HasPrefix(s.Name, "pytest_") && !isFixture(s) {
		return &rules.Reliance{Place: s.Place(), Why: "is found by a test runner under its name"}
	}
	return nil
}

// onlyLooks are the functions that call no method of the protocols on their arguments.
const onlyLooks eval.WordList = " add append bool cast getattr hasattr id isinstance len list repr setattr str super type "
