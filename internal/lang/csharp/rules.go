package csharp

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

// neighbours are the endings of the files that may use the code, and are not linked.
var neighbours = []string{".razor", ".cshtml", ".xaml", ".axaml", ".aspx", ".vb", ".fs"}

var ruleSet = rules.Set{
	Syntax: syntaxRules,
	Code:   codeRules, Cases: caseRules,
	Move:   mover,
	Layout: rules.Layout{ImportsFirst: true},
	Server: rules.Server{Command: []string{"csharp-ls"}, Install: "dotnet tool install --global csharp-ls"},
	Rename: rules.Rename{
		AcrossFiles: true, Neighbours: neighbours,
		Reserved: isReserved, Coexist: dialect.AreOverloads, IsLookup: isLookup, IsProse: isDirectiveText, Relied: relied,
	},
}

// isReserved knows that a member may not have the name of its type.
func isReserved(s rules.Symbol, name string) bool {
	return s.IsMember() && s.Kind != api.KindConstructor && s.Owner().Kind != api.KindEnum && name == s.Owner().Name
}

var reflection = rules.Pattern(`(?:\b(?:Get(?:Declared|Runtime)?(?:Event|Field|Member|Method|NestedType|Property|Type)|CreateInstance|InvokeMember|` +
	`MemberData|DynamicData|TestCaseSource|ValueSource|MemberNotNull|DynamicDependency|\w*PropertyChanged)\s*\(|DebuggerDisplay\(.*\{)[^()]*\z`)

// isLookup holds for a string that reflection or an attribute looks up.
func isLookup(s rules.Site) bool {
	before := s.Src[max(0, s.Span.Start-200):s.Span.Start]
	return s.Node.Kind() != "comment" && reflection().Match(before[strings.LastIndexByte(string(before), ';')+1:])
}

// isDirectiveText holds for the title of a region, and the message of #error.
func isDirectiveText(s rules.Site) bool { return s.Node.Kind() == "preproc_arg" }

// standIn matches a file that declares a type of the platform for the frameworks which lack it.
var standIn = rules.Pattern(`(?ms)^[ \t]*#if\b.*^[ \t]*namespace System\b|^[ \t]*namespace System\b.*^#if\b`)

// relied finds a stand-in for a type of the platform, and an attribute that leaves out the suffix of its class.
func relied(s rules.Symbol) *rules.Reliance {
	if found := s.InGroup(func(s rules.Symbol) *rules.Reliance {
		if src := s.File.Text(); s.Flags&facts.Exported == 0 || !standIn().Match(src[:min(len(src), s.NameSpan.Start)]) {
			return nil
		}
		return &rules.Reliance{Place: s.Place(), Why: "stands in for a part of .NET, which keeps its name under other frameworks"}
	}); found != nil {
		return found
	}
	short, isAttribute := strings.CutSuffix(s.Name, attributeSuffix)
	if !isAttribute || s.Kind != api.KindClass {
		return nil
	}
	for _, use := range s.Graph.Uses(short) {
		if slices.Contains(use.Targets, s.Sym) || s.Parent >= 0 && use.Binds == graph.BindsExternal {
			return &rules.Reliance{Place: graph.Place{File: use.File, Offset: use.Span.Start}, Why: "is also written as " + short}
		}
	}
	return nil
}
