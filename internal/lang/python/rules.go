package python

import "github.com/ctx/ctx/internal/lang/rules"

// Rules implements lang.Language.
func (Language) Rules() *rules.Set { return &ruleSet }

var ruleSet = rules.Set{
	Syntax: rules.Syntax{Ask: askPython, Lax: isLax},
	Code:   codeRules, Cases: caseRules, Uses: useRules, Mutation: mutationRules,
	Inner: innerRules,
	Rename: rules.Rename{
		AcrossFiles: true, Neighbours: []string{".pyx", ".pxd", ".pxi"}, Stubs: [][2]string{{".py", ".pyi"}},
		Reserved: isReserved, PrivateTo: privateTo, IsLookup: isLookup, IsForwarded: isForwarded, NamesNoSymbol: namesModule,
		Derivatives: respellings, BindsByName: bindsByName, Refers: refers, Examples: exampleRules, Relied: relied, ImportedBy: importedBy,
	},
	Traces: traces, FolderFile: "__init__",
	Layout: rules.Layout{DefinitionGap: 2, IndentedBlocks: true},
	Move:   mover{},
	Server: rules.Server{Command: []string{"pyright-langserver", "--stdio"}, Install: "npm install -g pyright"},
	Tests: rules.Tests{
		IsCase: isCase, RunsFile: mayInheritCases, IsFixture: isFixture, Serves: serves, PreparesFolder: preparesFolder, LoadedBy: pluggedInBy,
		Loading: rules.ByFile, Traced: true, Implicit: isDunder,
		ProgramName: programName, Launchers: []string{"subprocess", "pexpect"},
		Loaders: []string{
			"import_module", "__import__", "import_string", "resolve_name", "importorskip", "run_module", "run_path",
			"spec_from_file_location", "SourceFileLoader", "entry_points", "DocTestSuite", "DocFileSuite", "testmod", "testfile",
		},
	},
}
