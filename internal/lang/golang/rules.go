package golang

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Rules implements lang.Language.
func (Language) Rules() *rules.Set { return &ruleSet }

var ruleSet = rules.Set{
	Code: codeRules, Cases: caseRules, Uses: useRules, Mutation: mutationRules,
	Inner: innerRules,
	Move:  mover{},
	Rename: rules.Rename{
		AcrossFiles: true, Neighbours: []string{".s"}, Reserved: isReserved, PrivateTo: privateTo,
		OpensDoc: opensDoc, Derived: exampleNames, Clash: packageClash, ImplicitInterfaces: true,
		BindsByName: bindsByName, Refers: refers, Derivatives: derivatives, Relied: relied, ImportedBy: importedBy,
	},
	Traces: traces,
	Layout: rules.Layout{
		ImportsFirst: true, ImportKeyword: "import", FileDoc: true,
		Directives: []string{"//go:", "//export ", "//nolint", "//lint:", "// +"},
	},
	Server: rules.Server{Command: []string{"gopls"}, Install: "go install golang.org/x/tools/gopls@latest"},
	Tests: rules.Tests{
		IsCase: isCase, CasesUncalled: true, Serves: serves,
		Loading: rules.ByFolder, Traced: true, ImportsTell: true, Inert: inert, DeclarationsOnly: true, ExactTopLevel: true,
		StartUp: []string{"init"}, ProgramName: programName, Launchers: []string{"exec"},
	},
}

func isCase(s rules.Symbol) bool {
	return s.Kind == api.KindFunction && isCaseName(s.Name) && s.File.View.File(s.File.ID).Test && !s.File.IsTestData()
}

// serves knows that TestMain is the only helper that go test calls.
func serves(s rules.Symbol) ([]index.Sym, bool) {
	if s.Name != "TestMain" || !s.File.View.File(s.File.ID).Test {
		return nil, true
	}
	return rules.TestModules(s.File.View, s.File.Folder()), true
}

// programName names a command after its folder. No other package can be started.
func programName(f rules.File) (string, bool) {
	folder := f.Folder()
	isMain := func(id index.FileID) bool {
		_, inFolder := slices.BinarySearch(folder, id)
		return inFolder && !f.View.File(id).Test
	}
	if !slices.ContainsFunc(f.View.Defining("main"), isMain) {
		return "", true
	}
	return path.Base(path.Dir(f.Path())), true
}

// inert matches the words around groups of declarations, and assertions such as "var _ I = (*T)(nil)".
var inert = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?P<kept>//.*|"(?:[^"\\\n]|\\.)*")|` +
		`\b_ [\w.\[\]]+ += (?:\(\*[\w.\[\]]+\)\(nil\)|&?[\w.\[\]]+\{\}|new\([\w.\[\]]+\))|\b(?:import|const|var|type)\b|[()]`)
})
