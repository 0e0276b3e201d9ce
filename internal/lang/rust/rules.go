package rust

import (
	"bytes"

	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/rules"
)

var ruleSet = rules.Set{
	Server: rules.Server{Command: []string{"rust-analyzer"}, Install: "rustup component add rust-analyzer"},
	Syntax: rules.Syntax{Ask: askRustfmt},
	Code:   codeRules, Cases: caseRules, Uses: useRules,
	Traces: traces, FolderFile: "mod",
	Inner: innerRules,
	Move:  mover{},
	Rename: rules.Rename{
		AcrossFiles: true, SignsBefore: "$", Shortens: shortens, Modes: []string{"mut", "ref"}, NamesNoSymbol: isLabel,
		BindsByName: bindsByName, Refers: refers, Examples: exampleRules, Derivatives: respellings, Relied: relied, ImportedBy: importedBy,
	},
}

func shortens(key, value syntax.Node) bool {
	pair, holder := key.Parent(), value.Parent()
	if after := value.Next().Kind(); pair.Kind() == "token_tree" {
		return isFieldOfLiteral(key) && (after == "," || after == "}")
	}
	for holder.Kind() == "ref_pattern" || holder.Kind() == "mut_pattern" {
		holder = holder.Parent()
	}
	return holder == pair && value.Kind() == "identifier" && (pair.Kind() == "field_initializer" || pair.Kind() == "field_pattern")
}

// isWidth reports whether a site is the N of {:N$} in a format string.
func isWidth(s rules.Site) bool { return bytes.HasPrefix(s.Src[s.Span.End:], []byte("$")) }

func isLabel(s rules.Site) bool {
	holder := s.Node.Parent().Kind()
	return holder == "lifetime" || holder == "label"
}
