package java

import (
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang/rules"
)

var ruleSet = rules.Set{
	Server: rules.Server{Command: []string{"jdtls"}, Install: "brew install jdtls"},
	Syntax: rules.Syntax{Ask: askJavac},
	Code:   codeRules, Cases: caseRules, Uses: useRules,
	Traces: traces,
	Layout: rules.Layout{ImportsFirst: true},
	Tests:  rules.Tests{IsCase: isCase, Loaders: []string{"forName", "loadClass"}},
	Inner:  innerRules,
	Move:   mover{},
	Rename: rules.Rename{
		AcrossFiles: true, Neighbours: []string{".scala", ".groovy", ".jsp", ".aj"}, SignsAfter: "$",
		Reserved: isReserved, NamesFile: true, Coexist: coexist, Clash: localClash,
		BindsByName: bindsByName, Refers: refers, Derivatives: derivatives, Relied: relied, Reimport: reimport, ImportedBy: importedBy,
	},
}

// isCase knows JUnit 3 too, whose tests have no annotation.
func isCase(s rules.Symbol) bool {
	return s.Flags&facts.Test != 0 || s.File.View.File(s.File.ID).Test && strings.HasPrefix(s.Signature, "public void test")
}

// isReserved knows that @A(1) means @A(value = 1).
func isReserved(s rules.Symbol, _ string) bool {
	return s.Name == "value" && strings.Contains(s.Owner().Signature, "@interface")
}
