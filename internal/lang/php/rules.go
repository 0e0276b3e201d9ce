package php

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// neighbours are the endings of the files that may use the code, and are not linked.
var neighbours = []string{".phtml", ".inc", ".twig"}

var ruleSet = rules.Set{
	Syntax: syntaxRules,
	Code:   codeRules, Cases: caseRules,
	Move:   mover,
	Layout: rules.Layout{CodeEnd: codeEnd},
	Server: rules.Server{Command: []string{"phpactor", "language-server"}, Install: "install phpactor.phar ~/.local/bin/phpactor"},
	Rename: rules.Rename{
		AcrossFiles: true, NamesFile: true, Neighbours: neighbours,
		Reserved: isMagic, IsLookup: isLookup, BindsByName: isCodeInText, NamesNoSymbol: namesNoSymbol, Clash: clashesInCase, Relied: relied,
	},
}

func isMagic(s rules.Symbol, name string) bool {
	return s.Kind == api.KindMethod && strings.HasPrefix(name, "__")
}

// namesNoSymbol holds for a variable, and for the namespaces in a qualified name.
func namesNoSymbol(s rules.Site) bool {
	return s.Node.Parent().Kind() == "variable_name" || s.Node.Parent().Kind() == "namespace_name"
}

var (
	methodTag      = rules.Pattern(`@(?:dataProvider|depends)\s+\S*\z`)
	constantLookUp = rules.Pattern(`(?i)constant|defined?$`)
)

// isLookup holds for a string that is the name, with or without its class or namespace, or that is the file of a class.
func isLookup(s rules.Site) bool {
	before, after := s.Src[s.Node.Start():s.Span.Start], string(s.Src[s.Span.End:max(s.Span.End, s.Node.End())])
	holder := s.Node.Parent().Parent()
	switch isType := s.Target.Kind.Container(); {
	case s.Node.Kind() == "comment":
		return s.Target.Kind == api.KindMethod && methodTag().Match(before)
	case s.Node.Kind() != "string_content" && s.Node.Kind() != "escape_sequence" || strings.Contains(s.Node.Text(), " "):
		return false
	case len(before) > 0 || s.Node.Prev().Named():
		return slices.Contains([]byte(`\:@`), s.Src[s.Span.Start-1]) && (after == "" || after[0] == ':' || after[0] == '@') || isType && after == ".php"
	case after != "":
		return isType && (after == ".php" || after[0] == ':' || after[0] == '@')
	}
	switch {
	case s.Target.Kind.Container():
		return !namespaceClause().Match(s.Target.File.Text())
	case s.Target.Kind == api.KindConstant:
		return holder.Kind() == "argument" && constantLookUp().Match(holder.Parent().Prev().Bytes())
	}
	return holder.Kind() != "subscript_expression" && s.Node.Parent().Next().Kind() != "=>"
}

// isCodeInText holds for code that may be run later, in a string or in a file of another kind:
// the full name of a class, a call, and more where that file has PHP's opening tag.
func isCodeInText(s rules.Site) bool {
	if !s.InData() {
		return false
	}
	before, after := s.Before(), s.After()
	isCode := s.Literal == nil && bytes.Contains(s.Src, []byte("<?php"))
	if s.Target.Kind == api.KindFunction { // prose writes it without arguments
		return strings.HasPrefix(after, "(") && (isCode || s.Literal != nil && !strings.HasPrefix(after, "()"))
	}
	if !s.Target.Kind.Container() {
		calls := s.Target.Kind == api.KindMethod && strings.HasPrefix(after, "(") && strings.HasSuffix(before, "->")
		return calls && (s.Literal == nil || onValue().MatchString(before)) || isCode && s.Target.IsMember() && strings.HasSuffix(before, s.Target.Owner().Name+"::")
	}
	if inNamespace().MatchString(after) {
		return false
	}
	if clause := namespaceClause().FindSubmatch(s.Target.File.Text()); clause != nil && strings.HasSuffix(strings.ReplaceAll(before, `\\`, `\`), string(clause[1])+`\`) {
		return true
	}
	return isCode && (strings.HasPrefix(after, "::") || strings.HasSuffix(before, `\`) || strings.HasSuffix(before, "new "))
}

var (
	onValue = rules.Pattern(`(?:\$\w+(?:->\w+)*|[)\]'"])->$`)
	// inNamespace matches what follows a namespace in a longer name.
	inNamespace = rules.Pattern(`^\\+\p{Lu}`)
)

// ignoresCase reports whether PHP finds s however its name is capitalised.
func ignoresCase(s rules.Symbol) bool { return s.Kind.Container() || s.Kind.Callable() }

// inOtherCase finds code that may name such a symbol as s with other capitals than name has.
func inOtherCase(s rules.Symbol, name string, accept func(graph.Use) bool) (graph.Place, bool) {
	if !ignoresCase(s) {
		return graph.Place{}, false
	}
	anyCase := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(name) + `\b`)
	for _, id := range s.File.View.Containing(name) {
		src := rules.File{View: s.File.View, ID: id}.Text()
		for _, at := range anyCase.FindAllIndex(src, -1) {
			word := string(src[at[0]:at[1]])
			if word == name || s.File.View.File(id).Family != "php" {
				continue
			}
			for _, use := range s.Graph.UsesIn(id, word) {
				if use.Span.Start == at[0] && accept(use) {
					return graph.Place{File: id, Offset: at[0]}, true
				}
			}
		}
	}
	return graph.Place{}, false
}

// clashesInCase finds a symbol of the same sort nearby whose name differs from the new one only in case.
func clashesInCase(s rules.Symbol, _ []graph.Place, name string) (graph.Place, bool) {
	return inOtherCase(s, name, func(use graph.Use) bool {
		return use.Position == graph.Declaration && slices.ContainsFunc(use.Targets, func(sym index.Sym) bool {
			other := rules.SymbolOf(s.Graph, sym)
			return sym != s.Sym && other.Kind == s.Kind && other.Name != s.Name &&
				(sym.File == s.File.ID || !s.IsMember() && path.Dir(other.File.Path()) == path.Dir(s.File.Path()))
		})
	})
}

var (
	namespaceClause = rules.Pattern(`(?m)^(?:<\?php\s.*)?namespace\s+([\w\\]+)`)
	settings        = []string{".json", ".neon", ".xml", ".yaml", ".yml", ".dist"}
)

func relied(s rules.Symbol) *rules.Reliance {
	if s.Kind.Container() && spellsPath(s.Name, s.File.Path()) {
		return &rules.Reliance{Place: s.Place(), Why: "is loaded by its name, which spells its path"}
	}
	for _, place := range s.Group() {
		if s.Kind == api.KindField && (rules.File{View: s.File.View, ID: place.File}).Nodes()(place.Offset).Parent().Parent().Kind() == "property_promotion_parameter" {
			return &rules.Reliance{Place: place, Why: "is also a parameter of a constructor"}
		}
	}
	if place, found := inOtherCase(s, s.Name, func(use graph.Use) bool {
		return len(use.Declarations) == 0 && (use.Role == facts.RoleCall || s.Kind.Container()) && use.Binds != graph.BindsLocal &&
			(use.Position == graph.Selected || !s.IsMember()) && (use.Binds != graph.BindsExternal || !s.IsMember()) && use.Role != facts.RoleImport
	}); found {
		return &rules.Reliance{Place: place, Why: "may be named with other capitals"}
	}
	if clause := namespaceClause().FindSubmatch(s.File.Text()); clause != nil && s.Kind.Container() {
		full := strings.ReplaceAll(string(clause[1])+`\`+s.Name, `\`, `\\+`)
		if place, found := s.File.Search(s.Name, `\b`+full+`(?:[^\w\\]|$)`, func(name string) bool { return slices.Contains(settings, path.Ext(name)) }); found {
			return &rules.Reliance{Place: place, Why: "is named in a file of settings"}
		}
	}
	for _, file := range s.File.View.Mentioning(anyConstantKey) {
		if s.Kind == api.KindConstant && s.IsMember() && s.Related(file) {
			at := anyConstant().FindIndex(rules.File{View: s.File.View, ID: file}.Text())
			return &rules.Reliance{Place: graph.Place{File: file, Offset: append(at, 0)[0]}, Why: "may be found by a name that is computed"}
		}
	}
	if s.Kind == api.KindField || s.Kind == api.KindConstant {
		return s.Built(func(file index.FileID) bool { return file == s.File.ID })
	}
	return s.InGroup(func(s rules.Symbol) *rules.Reliance { return s.Built(s.Related) })
}
