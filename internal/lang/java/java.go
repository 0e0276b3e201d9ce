// Package java reads Java.
package java

import (
	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
)

// Language is Java.
var Language = &dialect.Language{
	Title:   "java",
	Endings: []string{".java"},
	Grammar: treeGrammar,
	Role:    role,
	Gaps:    gaps,
	Keywords: "abstract assert boolean break byte case catch char class const continue default do double else enum extends false " +
		"final finally float for goto if implements import instanceof int interface long native new null package private protected " +
		"public return short static strictfp super switch synchronized this throw throws transient true try void volatile while",
	NameSigns:    "$",
	Tests:        dialect.IsTestFile,
	Declare:      declare,
	DeclareInner: declareInner,
	Link:         link,
	RuleSet:      ruleSet,
	Resolve:      newResolver,
	Imports: dialect.Imports{
		Part: part, Items: items, Expand: expand,
		Example: "`java.util.List` or `import static java.util.Objects.hash;`",
	},
}

// patterns finds the labels of cases, and the record patterns after instanceof.
const patterns = `\bcase\s[^;]*?(?:->|:|\bwhen\b)|\binstanceof\s+[\w.]+(?:<[^()]*>)?\([^;{&|?]*`

var gaps = extract.Gaps{
	{Pattern: `((?:\w+\.)+)[A-Z]\w*(?:<[^()]*>)?\(`, Within: patterns}, // the qualified type of a record
	{Pattern: `(, *_)\b`, Within: patterns},
	{Pattern: `\( *(_\b *,?)`, Within: patterns},
	{Pattern: `\b(final) `, Within: patterns},
	{Pattern: `\bcase +((?:[\w.]+(?: +_|\([^()]*\)) *,\s*)+)`}, // several in one label
	{Pattern: `\bimport +(module) +\w`},
	{Pattern: `[;}](?:\s|//.*)*(super|this)\s*\(`, With: "x"}, // a constructor's call after other statements
}

func role(n syntax.Node) extract.Role {
	switch n.Kind() {
	case "line_comment", "block_comment":
		return extract.Comment
	case "string_literal", "character_literal":
		return extract.String
	case "annotation", "marker_annotation":
		return extract.Decorator
	}
	return extract.Code
}

// declare adds a member. The methods of an anonymous class or of an enum
// constant belong to the member that holds them.
func declare(in dialect.Place, n syntax.Node) {
	modifiers := n.Child("modifiers")
	flags := dialect.Flag(facts.Exported, !modifiers.Child("private").OK()) | dialect.Flag(facts.Test, forTests(modifiers))
	switch n.Kind() {
	case "class_declaration", "record_declaration":
		in.Add(dialect.Named(n, api.KindClass, flags))
	case "interface_declaration", "annotation_type_declaration":
		in.Add(dialect.Named(n, api.KindInterface, flags))
	case "enum_declaration":
		in.Add(dialect.Named(n, api.KindEnum, flags))
	case "enum_body_declarations":
		in.Members(n)
	case "enum_constant":
		in.Add(dialect.Named(n, api.KindConstant, flags))
	case "method_declaration", "annotation_type_element_declaration":
		in.Add(dialect.Named(n, api.KindFunction, flags))
	case "constructor_declaration", "compact_constructor_declaration":
		in.Add(dialect.Named(n, api.KindConstructor, flags))
	case "field_declaration", "constant_declaration":
		kind := api.KindField
		if n.Kind() == "constant_declaration" || modifiers.Child("static").OK() && modifiers.Child("final").OK() {
			kind = api.KindConstant
		}
		in.AddEach(n, dialect.Children(n, "declarator"), func(v syntax.Node) extract.Def {
			d := dialect.Named(v, kind, flags)
			d.Body = d.Value.Child("class_body")
			return d
		})
	}
}

// forTests reports whether an annotation of JUnit or TestNG is among modifiers.
func forTests(modifiers syntax.Node) bool {
	for n := range modifiers.NamedChildren() {
		if dialect.HasWord(n.Field("name"), "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "Nested",
			"Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll", "BeforeClass", "AfterClass") {
			return true
		}
	}
	return false
}

func part(n syntax.Node) dialect.Part {
	switch n.Kind() {
	case "package_declaration":
		return dialect.Preamble
	case "import_declaration":
		return dialect.Import
	}
	return dialect.Body
}

func items(n syntax.Node) []dialect.Item {
	item := dialect.Item{Key: dialect.Key(n), Path: dotted(n)}
	if !n.Child("asterisk").OK() {
		item.Name = n.FirstNamed().Field("name").Text()
	}
	return []dialect.Item{item}
}

func expand(spec string, _ []dialect.Statement) string { return dialect.Prefixed(spec, "import", ";") }
