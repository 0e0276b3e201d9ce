// Package csharp reads C#.
package csharp

import (
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
)

// Language is C#.
var Language = &dialect.Language{
	Title:       "csharp",
	Endings:     []string{".cs"},
	Grammar:     treeGrammar,
	Role:        role,
	Gaps:        gaps,
	Respellings: []extract.Respelling{extract.FlattenCutting, extract.FlattenAll},
	Keywords:    keywords,
	Tests:       isTestFile,
	Declare:     declare,
	Link:        link,
	Resolve:     newResolver,
	RuleSet:     ruleSet,
	Imports: dialect.Imports{
		Part: part, Items: items, Expand: expand,
		Example: "`System.Linq` or `using static System.Math;`",
	},
}

const keywords = "abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else " +
	"enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long " +
	"namespace new null object operator out override params private protected public readonly ref return sbyte sealed short " +
	"sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual " +
	"void volatile while"

var gaps = extract.Gaps{
	{Pattern: `\b(file)\s+(?:abstract|class|enum|interface|partial|readonly|record|sealed|static|struct)\b`, With: "new"},
	{Pattern: `\b(params)\s`},
	// A type without a body gets one, or at the very end of a file becomes a record, which needs none.
	{Pattern: `(?m)(?:^|[{\]])[ \t]*(?:\w+ +)*(?:class|struct|interface) +\w[^{};]*(;\s)`, With: "{}"},
	{Pattern: `((?:\w+ +|\s)class|struct|interface) +\w[^{};]*;\z`, With: "record"},
}

func role(n syntax.Node) extract.Role {
	switch n.Kind() {
	case "comment":
		return extract.Comment
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression", "character_literal":
		return extract.String
	case "interpolation":
		return extract.Hole
	case "attribute_list":
		return extract.Decorator
	}
	return extract.Code
}

// declare adds a member. A namespace is no symbol and no part of a name, so
// both ways of writing one give the same ids.
func declare(in dialect.Place, n syntax.Node) {
	d := dialect.Named(n, api.KindFunction, flags(in, n))
	switch n.Kind() {
	case "namespace_declaration":
		in.Members(d.Body)
		return
	case "preproc_if", "preproc_elif", "preproc_else":
		in.Members(n)
		return
	case "field_declaration", "event_field_declaration":
		declareFields(in, n, d.Flags)
		return
	case "class_declaration", "record_declaration":
		d.Kind = api.KindClass
	case "struct_declaration":
		d.Kind = api.KindStruct
	case "interface_declaration":
		d.Kind = api.KindInterface
	case "enum_declaration":
		d.Kind = api.KindEnum
	case "enum_member_declaration":
		d.Kind = api.KindConstant
	case "delegate_declaration":
		d.Kind = api.KindType
	case "constructor_declaration":
		d.Kind = api.KindConstructor
	case "method_declaration":
	case "global_statement":
		if d = dialect.Named(n.Child("local_function_statement"), api.KindFunction, 0); !d.Node.OK() {
			return
		}
	case "destructor_declaration":
		d.Bare = "~" + d.Name.Text()
	case "operator_declaration":
		d.Name, d.Bare = n.Child("operator"), "operator"+n.Field("operator").Text()
	case "conversion_operator_declaration":
		d.Name, d.Bare = n.Child("operator"), "operator "+n.Field("type").Text()
	case "indexer_declaration":
		d.Name, d.Body = n.Child("this"), accessors(n)
	case "property_declaration", "event_declaration":
		d.Kind, d.Body = api.KindField, accessors(n)
	default:
		return
	}
	in.Add(d)
}

func accessors(property syntax.Node) syntax.Node {
	if list := property.Field("accessors"); list.OK() {
		return list
	}
	return property.Field("value")
}

func declareFields(in dialect.Place, n syntax.Node, flags facts.Flags) {
	kind := api.KindField
	if dialect.HasModifier(n, "modifier", "const") {
		kind = api.KindConstant
	}
	in.AddEach(n, dialect.Children(n.Child("variable_declaration"), "variable_declarator"), func(v syntax.Node) extract.Def {
		return extract.Def{Name: v.Field("name"), Value: v.Child("=").Next(), Kind: kind, Flags: flags}
	})
}

func flags(in dialect.Place, n syntax.Node) facts.Flags {
	owner := in.Container().Kind
	exported := owner != api.KindClass && owner != api.KindStruct || dialect.HasModifier(n, "modifier", "public", "protected", "internal")
	test := dialect.HasModifier(n, "attribute_list", "TestFixture", "TestClass") || hasCaseAttribute(n)
	return dialect.Flag(facts.Exported, exported) | dialect.Flag(facts.Test, test)
}

func part(n syntax.Node) dialect.Part {
	switch kind := n.Kind(); {
	case kind == "using_directive":
		return dialect.Import
	case kind == "extern_alias_directive", kind == "preproc_define", kind == "preproc_undef", kind == "shebang_directive":
		return dialect.Preamble
	case kind == "namespace_declaration", kind == "declaration_list":
		return dialect.Wrapper
	case kind == "file_scoped_namespace_declaration", kind == "{", n.FieldName() == "name", strings.HasPrefix(kind, "preproc_") && !holdsType(n):
		return dialect.Neutral
	}
	return dialect.Body
}

func holdsType(conditional syntax.Node) bool {
	for n := range conditional.NamedChildren() {
		if strings.HasSuffix(n.Kind(), "_declaration") {
			return true
		}
	}
	return false
}

func items(n syntax.Node) []dialect.Item {
	return []dialect.Item{{Key: dialect.Key(n), Name: n.Field("name").Text(), Path: n.Last().Prev().Text()}}
}

func expand(spec string, _ []dialect.Statement) string {
	return dialect.Prefixed(spec, "using", ";", "global")
}
