// Package php reads PHP.
package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
)

// Language is PHP.
var Language = &dialect.Language{
	Title:   "php",
	Endings: []string{".php"},
	Grammar: treeGrammar,
	Role:    role,
	Gaps:    gaps,
	Keywords: "abstract and array as break callable case catch class clone const continue declare default do echo else elseif empty " +
		"eval exit extends false final finally fn for foreach function global goto if implements include include_once instanceof " +
		"insteadof interface isset list match namespace new null or parent print private protected public readonly require " +
		"require_once return self static switch throw trait true try unset use var while xor yield",
	Tests:   dialect.IsTestFile,
	Declare: declare,
	Link:    link,
	Resolve: newResolver,
	RuleSet: ruleSet,
	Imports: dialect.Imports{
		Part: part, Items: items, Expand: expand, Merge: oneEach, Opener: "<?php\n",
		Example: "`App\\Models\\User` or `use function App\\render;`",
	},
}

const enumDeclaration = `(?ms)^enum\s.*?^\}`

// gaps show the constants of an enum as cases.
var gaps = extract.Gaps{
	{Pattern: `\b((?:(?:final|private|protected|public)\s+)*const(?:\s+\??\w+)?)\s+\w+\s*=`, With: "case", Within: enumDeclaration},
	{Pattern: `\bcase\s+\w+\s*(=\s*[^\s'"\d][^;]*);`, Within: enumDeclaration},
	{Pattern: `(\|>)`, With: "|"},
}

func role(n syntax.Node) extract.Role {
	switch n.Kind() {
	case "comment":
		return extract.Comment
	case "string", "encapsed_string", "heredoc", "nowdoc", "shell_command_expression", "text":
		return extract.String
	case "attribute_list":
		return extract.Decorator
	case "variable_name", "member_access_expression", "member_call_expression", "subscript_expression", "dynamic_variable_name":
		if kind := n.Parent().Kind(); kind == "encapsed_string" || kind == "heredoc_body" {
			return extract.Hole
		}
	}
	return extract.Code
}

// declare adds a definition. A namespace is no symbol and no part of a name, so
// both ways of writing one give the same ids.
func declare(in dialect.Place, n syntax.Node) {
	flags := dialect.Flag(facts.Exported, !dialect.HasModifier(n, "visibility_modifier", "private"))
	switch n.Kind() {
	case "namespace_definition", "if_statement", "else_clause", "compound_statement":
		in.Members(n)
	case "class_declaration":
		in.Add(dialect.Named(n, api.KindClass, flags))
	case "interface_declaration", "trait_declaration":
		in.Add(dialect.Named(n, api.KindInterface, flags))
	case "enum_declaration":
		in.Add(dialect.Named(n, api.KindEnum, flags))
	case "enum_case":
		in.Add(dialect.Named(n, api.KindConstant, flags))
	case "function_definition", "method_declaration":
		d := dialect.Named(n, api.KindFunction, flags)
		if d.Name.Text() == "__construct" {
			d.Kind = api.KindConstructor
		}
		isTest := (strings.HasPrefix(d.Name.Text(), "test") || n.Prev().Kind() == "comment" && hasTestTag(n.Prev().Text())) && strings.HasSuffix(in.Container().Name, "Test")
		d.Flags |= dialect.Flag(facts.Test, isTest || dialect.HasModifier(n, "attribute_list", "Test"))
		in.Add(d)
	case "const_declaration":
		in.AddEach(n, dialect.Children(n, "const_element"), func(v syntax.Node) extract.Def {
			return extract.Def{Name: v.FirstNamed(), Value: v.Child("=").Next(), Kind: api.KindConstant, Flags: flags}
		})
	case "property_declaration":
		in.AddEach(n, dialect.Children(n, "property_element"), func(v syntax.Node) extract.Def {
			return extract.Def{Name: v.FirstNamed().FirstNamed(), Value: v.Child("=").Next(), Kind: api.KindField, Flags: flags}
		})
	}
}

func part(n syntax.Node) dialect.Part {
	switch n.Kind() {
	case "php_tag":
		if n.Text() != "<?=" {
			return dialect.Opening
		}
	case "declare_statement", "{":
		return dialect.Preamble
	case "namespace_definition":
		if n.Field("body").OK() {
			return dialect.Wrapper
		}
		return dialect.Preamble
	case "compound_statement":
		if n.Parent().Kind() == "namespace_definition" {
			return dialect.Wrapper
		}
	case "text", "namespace_name":
		return dialect.Neutral
	case "namespace_use_declaration":
		return dialect.Import
	case "expression_statement":
		if kind := n.FirstNamed().Kind(); strings.HasPrefix(kind, "require_") || strings.HasPrefix(kind, "include_") {
			return dialect.Import
		}
	}
	return dialect.Body
}

// items keys each clause by the statement that would import it alone.
func items(n syntax.Node) []dialect.Item {
	if n.Kind() == "expression_statement" {
		return []dialect.Item{{Key: n.Text(), Path: requiredPath(n)}}
	}
	prefix, clauses, sort := "", n, n.Field("type").Text()
	if group := n.Field("body"); group.OK() {
		prefix, clauses = n.Child("namespace_name").Text()+`\`, group
	} else {
		sort = n.FirstNamed().Field("type").Text()
	}
	var found []dialect.Item
	for _, clause := range dialect.Children(clauses, "namespace_use_clause") {
		path := strings.TrimPrefix(prefix+clause.FirstNamed().Text(), `\`)
		item := dialect.Item{Path: path, Name: path[strings.LastIndexByte(path, '\\')+1:]}
		if alias := clause.Field("alias"); alias.OK() {
			item.Name = alias.Text()
			path += " as " + item.Name
		}
		item.Key = strings.Join(strings.Fields("use "+cmp.Or(clause.Field("type").Text(), sort)+" "+path), " ") + ";"
		found = append(found, item)
	}
	return found
}

// requiredPath returns the last string in a require, which is all of the path but a leading __DIR__.
func requiredPath(statement syntax.Node) (path string) {
	statement.Walk(func(n syntax.Node) bool {
		if n.Kind() == "string_content" {
			path = strings.TrimPrefix(n.Text(), "/")
		}
		return true
	})
	return path
}

func expand(spec string, _ []dialect.Statement) string {
	return dialect.Prefixed(spec, "use", ";", "require", "require_once", "include", "include_once")
}

// oneEach writes a statement for each item, since PHP refuses to import a name twice.
func oneEach(_ []dialect.Statement, items []dialect.Item) (_ []text.Edit, statements []string) {
	for _, item := range items {
		statements = append(statements, item.Key)
	}
	return nil, statements
}

// codeEnd leaves out a closing tag on the last line that is not blank.
func codeEnd(lines []string) int {
	for n, line := range slices.Backward(lines) {
		if line = strings.TrimSpace(line); line == "?>" {
			return n
		} else if line != "" {
			break
		}
	}
	return len(lines)
}
