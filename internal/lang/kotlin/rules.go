package kotlin

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/java"
	"github.com/ctx/ctx/internal/lang/rules"
)

// neighbours are the endings of the files that may use the code, and are not linked.
var neighbours = []string{".scala", ".groovy"}

var ruleSet = rules.Set{
	Syntax: rules.Syntax{Certain: extract.Certain(extract.NoOperand, extract.NoItem, extract.NoCondition, extract.NoBrackets, noName)},
	Code:   codeRules, Cases: caseRules,
	Move:   mover,
	Layout: rules.Layout{ImportsFirst: true},
	Server: rules.Server{Command: []string{"kotlin-language-server"}, Install: "brew install kotlin-language-server"},
	Rename: rules.Rename{
		AcrossFiles: true, Neighbours: neighbours, Coexist: dialect.AreOverloads, Relied: relied,
		IsLookup: isLookup, IsProse: isInTitle, BindsByName: bindsByName,
	},
}

// bindsByName is Java's rule, but for the lists of a library's interface, which a task writes anew.
func bindsByName(s rules.Site) bool {
	return path.Ext(s.Path) != ".api" && java.Language.RuleSet.Rename.BindsByName(s)
}

var byName = rules.Pattern(`(?:Source|[mM]ethod|Field)\w*\([^()]*["#]$`)

// isLookup holds for the strings by which JUnit and reflection find a member.
func isLookup(s rules.Site) bool { return s.InData() && byName().MatchString(s.Before()) }

// isInTitle holds for a word of a longer name in backticks, such as tests have.
func isInTitle(s rules.Site) bool {
	return strings.HasPrefix(s.Node.Text(), "`") && s.Node.Span().Len() > s.Span.Len()+len("``")
}

// relied knows that signs call an operator, and that Java reaches a property through its accessors.
func relied(s rules.Symbol) *rules.Reliance {
	if !s.Kind.Callable() && !s.Kind.Container() {
		return java.KnownAs(s, java.Accessors(s.Name))
	}
	return s.InGroup(func(s rules.Symbol) *rules.Reliance {
		if s.Kind.Callable() && slices.Contains(strings.Fields(s.Signature), "operator") {
			return &rules.Reliance{Place: s.Place(), Why: "is an operator, which is called without its name"}
		}
		return nil
	})
}
