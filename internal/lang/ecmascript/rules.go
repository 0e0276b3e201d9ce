package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Rules implements lang.Language.
func (Language) Rules() *rules.Set { return &ruleSet }

var ruleSet = rules.Set{
	Syntax: rules.Syntax{Ask: askEsbuild},
	Code:   codeRules, Cases: caseRules, Uses: useRules, Mutation: mutationRules,
	Inner: innerRules,
	Move:  mover{},
	Rename: rules.Rename{
		AcrossFiles: true, Neighbours: []string{".mdx"}, SignsBefore: "$#", SignsAfter: "$",
		ValidName: validName, Reserved: isReserved, PrivateTo: privateTo,
		Stubs:        [][2]string{{".js", ".d.ts"}, {".jsx", ".d.ts"}, {".mjs", ".d.mts"}, {".cjs", ".d.cts"}},
		Counterparts: counterparts, Merges: merges, Augments: augments, Shortens: shortens, Coexist: coexist,
		IsLookup: isLookup, IsProse: isProse, IsNeighboursProse: isProseOfMDX, NamesNoSymbol: namesNoSymbol,
		BindsByName: bindsByName, Refers: refers, Derivatives: respellings, IsForwarded: standsIn, Relied: relied, ImportedBy: importedBy,
	},
	Traces: traces, FolderFile: "index",
	Layout: rules.Layout{
		ListedMembers: true, ContinuesStatement: "([`",
		Directives: []string{"// eslint-", "// @ts-", "// biome-ignore"},
	},
	Server: rules.Server{
		Command: []string{"typescript-language-server", "--stdio"}, Install: "npm install -g typescript-language-server typescript@5",
		Options: serverOptions, LanguageID: languageID,
	},
	Tests: rules.Tests{
		IsCase:   func(rules.Symbol) bool { return false }, // a case is a call, so files are run whole
		RunsFile: holdsCases,
		Loading:  rules.ByFile, Traced: true, ImportsTell: true, Launchers: []string{"child_process", "execa", "worker_threads"},
		LoadedBy: mockedIn, Embedders: []string{".mdx"},
		Loaders: []string{"import", "require", "importActual", "requireActual", "proxyquire", "rewire", "Worker", "glob"},
	},
}

func serverOptions() map[string]any {
	return map[string]any{
		// The syntax server answers while the project still loads, and knows one file only.
		"tsserver":                          map[string]string{"useSyntaxServer": "never"},
		"disableAutomaticTypingAcquisition": true,
	}
}

func languageID(language, file string) string {
	if ext := strings.ToLower(path.Ext(file)); ext == ".tsx" || ext == ".jsx" {
		return language + "react"
	}
	return language
}

// holdsCases tells a file of tests from a helper in the same folder.
func holdsCases(f rules.File) bool {
	switch stem := f.Stem(); {
	case f.IsTestData() || path.Ext(stem) == ".test-d":
		return false
	case !f.View.File(f.ID).Test: // the runner's settings may look anywhere
		return declaresCases(f)
	case path.Ext(stem) == ".test" || path.Ext(stem) == ".spec":
		return true
	case slices.Contains([]string{"helper", "helpers", "setup", "common"}, stem) || extract.InFolder(f.Path(), "support", "helpers", "__mocks__"):
		return false
	}
	return slices.ContainsFunc([]string{"test", "it", "describe", "suite", facts.ImportKey("assert")}, func(name string) bool {
		_, found := slices.BinarySearch(f.View.Mentioning(name), f.ID)
		return found
	})
}

// mockedIn returns the tests for which a file in __mocks__ may stand in for the module of its name.
func mockedIn(f rules.File) []index.FileID {
	if !extract.InFolder(f.Path(), "__mocks__") {
		return nil
	}
	return slices.DeleteFunc(f.View.Containing(f.Stem()), func(id index.FileID) bool { return !f.View.File(id).Test })
}

// declaresCases reports whether a file calls a runner's function outside every function of its own.
func declaresCases(f rules.File) bool {
	links := f.View.Links(f.ID)
	isRunners := func(name facts.NameID) bool {
		return slices.Contains([]string{"test", "it", "describe", "suite"}, links.Strings[name]) && !slices.ContainsFunc(links.Bindings, func(b facts.Binding) bool {
			return b.Name == name && b.Kind == facts.BindFunction
		})
	}
	return slices.ContainsFunc(links.Exprs, func(e facts.Expr) bool {
		if e.Op != facts.OpName || e.Role != facts.RoleCall {
			return false
		}
		scope := links.Scopes[e.Scope]
		for scope.Kind == facts.ScopeBlock {
			scope = links.Scopes[scope.Parent]
		}
		return scope.Kind == facts.ScopeModule && isRunners(e.Name)
	})
}
