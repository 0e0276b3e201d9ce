package testplan

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/prove/runner"
)

// A planner knows what the tests of one tree are, by the rules of its languages and the settings of its runners.
type planner struct {
	*detector
	g       *graph.Graph
	v       *index.View
	maxWork int

	// All below are filled on demand.
	collections map[home]runner.Collection
	testFiles   map[index.FileID]bool
	documented  *examples
	preloads    map[string][]string // by file, the folders whose tests it is loaded before
	homes       []home
	requirers   map[home][]home
	tested      map[home]bool
	generated   map[string]bool // by family, whether it has generated files
	outside     map[index.Sym]bool
	loaders     map[string][]loader // by family
	unresolved  map[string][]index.FileID
	endings     map[string]bool // whether any file has each
	launchers   map[index.FileID]bool
	launched    map[string][]index.FileID
	strings     map[index.FileID][]text.Span
}

func newPlanner(p *project.Project, g *graph.Graph) *planner {
	return &planner{
		detector: newDetector(p), g: g, v: g.View(), maxWork: maxWork,
		collections: map[home]runner.Collection{}, tested: map[home]bool{}, generated: map[string]bool{}, testFiles: map[index.FileID]bool{}, outside: map[index.Sym]bool{}, loaders: map[string][]loader{},
		endings: map[string]bool{}, unresolved: map[string][]index.FileID{}, launched: map[string][]index.FileID{}, strings: map[index.FileID][]text.Span{},
	}
}

// remember returns memo[key], and computes it first if it is missing.
func remember[K comparable, T any](memo map[K]T, key K, compute func() T) T {
	answer, known := memo[key]
	if !known {
		answer = compute()
		memo[key] = answer
	}
	return answer
}

// conventions returns the test rules of a file's language.
func (pl *planner) conventions(file index.FileID) *rules.Tests {
	return &lang.Rules(pl.v.File(file).Language).Tests
}

// collectionOf returns what the settings of a project add to the conventions, or nil.
func (pl *planner) collectionOf(h home) runner.Collection {
	return remember(pl.collections, h, func() runner.Collection {
		if collector, ok := h.tool.(runner.Collector); ok {
			return collector.Collection(pl.Tree, h.dir)
		}
		return nil
	})
}

// collecting returns the settings that make a runner look for tests in a file, or nil.
func (pl *planner) collecting(file index.FileID) runner.Collection {
	if f := pl.v.File(file); f.Language != facts.Plain {
		if c := pl.collectionOf(pl.homeOf(f.Path)); c != nil && c.Holds(f.Path) {
			return c
		}
	}
	return nil
}

// isTestCode reports whether a file holds tests, or code that serves them.
func (pl *planner) isTestCode(file index.FileID) bool {
	return pl.v.File(file).Test || pl.isTestFile(file)
}

// isTest reports whether a runner would run sym by itself: a test, or for the
// module a file of tests. Helpers and fixtures are none.
func (pl *planner) isTest(sym index.Sym) bool {
	if sym.N == facts.ModuleIndex {
		return pl.isTestFile(sym.File)
	}
	symbol, conventions := rules.SymbolOf(pl.g, sym), pl.conventions(sym.File)
	if runs := conventions.Runs(symbol); runs || !symbol.Kind.Callable() || conventions.IsCase == nil {
		return runs
	}
	c := pl.collecting(sym.File)
	return c != nil && c.IsCase(symbol.Name) && !conventions.IsFixture.Holds(symbol)
}

func (pl *planner) isTestFile(id index.FileID) bool {
	return remember(pl.testFiles, id, func() bool {
		if pl.conventions(id).RunsFile.Holds(rules.File{View: pl.v, ID: id}) {
			return true
		}
		if !pl.v.File(id).Test {
			return pl.collecting(id) != nil
		}
		for n := range pl.v.Outline(id).Symbols {
			if pl.isTest(index.Sym{File: id, N: n}) {
				return true
			}
		}
		return false
	})
}

// isTestClass reports whether sym holds tests, its own or inherited ones.
func (pl *planner) isTestClass(sym index.Sym) bool {
	symbols := pl.v.Outline(sym.File).Symbols
	class := &symbols[sym.N]
	if class.Kind != api.KindClass {
		return false
	}
	for n := sym.N + 1; n < len(symbols) && class.Span.Covers(symbols[n].Span); n++ {
		if pl.isTest(index.Sym{File: sym.File, N: n}) {
			return true
		}
	}
	return class.Flags&facts.Test != 0 || strings.HasPrefix(class.Name, "Test") ||
		slices.ContainsFunc(pl.g.Out(sym), func(e graph.Edge) bool { return e.Kind == api.EdgeInherits && pl.isTestCode(e.To.File) })
}

// examples lists the files whose documentation has examples that a runner runs.
type examples struct {
	files  map[index.FileID]bool
	byWord map[string][]index.FileID
}

func (pl *planner) examples() *examples {
	if pl.documented != nil {
		return pl.documented
	}
	found := &examples{map[index.FileID]bool{}, map[string][]index.FileID{}}
	for _, h := range pl.projects() {
		c := pl.collectionOf(h)
		for file, end := pl.v.Under(h.dir); c != nil && file < end; file++ {
			pl.g.Step()
			code := c.Examples(pl.v.Path(file))
			if code == "" || found.files[file] {
				continue
			}
			found.files[file] = true
			for _, word := range runner.Set(strings.FieldsFunc(code, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N) })) {
				found.byWord[word] = append(found.byWord[word], file)
			}
		}
	}
	pl.documented = found
	return found
}

// preloadedIn returns the folders before whose tests a runner loads a file: because
// its settings name the file, or because the file is those settings.
func (pl *planner) preloadedIn(file index.FileID) []string {
	if pl.preloads == nil {
		pl.preloads = map[string][]string{}
		for _, h := range pl.projects() {
			if preloader, ok := h.tool.(runner.Preloader); ok {
				for _, name := range preloader.SetUpFiles(pl.Tree, h.dir) {
					pl.preloads[name] = append(pl.preloads[name], h.dir)
				}
			}
		}
	}
	name := pl.v.Path(file)
	if h := pl.homeOf(name); h.tool != nil && !pl.v.File(file).Test && configures(name, h.tool) {
		return []string{path.Dir(name)}
	}
	return pl.preloads[name]
}
