// Package swift reads Swift.
package swift

import (
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Language is Swift.
var Language = &dialect.Language{
	Title:   "swift",
	Endings: []string{".swift"},
	Grammar: treeGrammar,
	Role:    role,
	Gaps:    gaps,
	Keywords: "Any Self as associatedtype await break case catch class continue default defer deinit do else enum extension " +
		"fallthrough false fileprivate for func guard if import in init inout internal is let nil operator private protocol public " +
		"repeat rethrows return self static struct subscript super switch throw throws true try typealias var where while",
	Tests:   dialect.IsTestFile,
	Declare: declare,
	Link:    names.Link,
	RuleSet: rules.Set{
		Syntax: rules.Syntax{Certain: extract.Certain(extract.NoOperand, extract.NoItem, noName)},
		Server: rules.Server{Command: []string{"sourcekit-lsp"}, Install: "swiftly install latest"},
	},
	Imports: dialect.Imports{
		Part: part, Items: items, Expand: expand,
		Example: "`Foundation` or `@testable import App`",
	},
}

var names = dialect.Names{
	Identifiers:   "simple_identifier type_identifier",
	Selectors:     ".",
	Self:          "self Self",
	Super:         "super",
	Arguments:     "call_suffix value_arguments constructor_suffix",
	TypeArguments: "type_arguments",
	Blocks:        "lambda_literal for_statement if_statement while_statement switch_entry catch_block",
	Locals:        ".bound_identifier parameter.name lambda_parameter.name function_declaration.name type_parameter",
	Labels:        "value_argument_label .external_name",
	Types:         "type_identifier",
	Annotations:   "type_annotation",
	Parameters:    "parameter",
	Declarations:  "pattern",
	Bases:         dialect.In("inheritance_specifier"),
}

var noName = extract.Slip{
	Pattern: `(?:^|\s)(?:let|var|func|struct|enum)\s+([:{(] |= )|-> *(\{)|\w: +([,)]|= )| =(\s+(?:let|var|func|return)\s)`,
	Message: "a name, a type or a value is missing",
}

var gaps = extract.Gaps{
	{Pattern: `(#)(?:[A-Z_]|expect|require|externalMacro)`, With: "_"},
	{Pattern: `\bthrows(\([\w. ]+\))`},
	{Pattern: `\bfor\s+(try\s+await)\s`},
	{Pattern: `= (consume|copy) \w`},
	{Pattern: `(~)(?:Copyable|Escapable)\b`},
	{Pattern: `\bnonisolated(\(\w+\))`},
	{Pattern: `\b(package)\s+(?:actor|class|enum|final|func|init|let|protocol|static|struct|typealias|var)\b`, With: "public"},
	{Pattern: `[:>]\s+(borrowing|consuming|sending)\s`},
}

func role(n syntax.Node) extract.Role {
	switch n.Kind() {
	case "comment", "multiline_comment", "shebang_line":
		return extract.Comment
	case "line_string_literal", "multi_line_string_literal", "raw_string_literal", "regex_literal":
		return extract.String
	case "interpolated_expression":
		return extract.Hole
	case "attribute":
		return extract.Decorator
	}
	return extract.Code
}

func declare(in dialect.Place, n syntax.Node) {
	modifiers := n.Child("modifiers")
	flags := dialect.Flag(facts.Exported, !dialect.HasModifier(modifiers, "visibility_modifier", "private", "fileprivate")) |
		dialect.Flag(facts.Test, dialect.HasModifier(modifiers, "attribute", "Test", "Suite") ||
			dialect.HasModifier(n, "inheritance_specifier", "XCTestCase"))
	d := dialect.Named(n, api.KindFunction, flags)
	switch n.Kind() {
	case "class_declaration", "protocol_declaration":
		declareType(in, d)
		return
	case "property_declaration", "protocol_property_declaration", "enum_entry":
		declareVariables(in, n, flags)
		return
	case "function_declaration", "protocol_function_declaration":
	case "init_declaration":
		d.Kind = api.KindConstructor
	case "deinit_declaration":
		d.Name = n.Child("deinit")
	case "subscript_declaration":
		d.Name, d.Body = n.Child("subscript"), n.Child("computed_property")
	case "typealias_declaration", "associatedtype_declaration":
		d.Kind = api.KindType
	default:
		return
	}
	in.Add(d)
}

func declareType(in dialect.Place, d extract.Def) {
	keyword := d.Node.Field("declaration_kind")
	switch keyword.Text() {
	case "extension":
		owner, _, _ := strings.Cut(d.Name.Text(), "<")
		in.Extending(owner, text.Span{Start: keyword.Start(), End: max(keyword.Start(), d.Body.Start())}).Members(d.Body)
		return
	case "struct":
		d.Kind = api.KindStruct
	case "enum":
		d.Kind = api.KindEnum
	case "protocol":
		d.Kind = api.KindInterface
	default:
		d.Kind = api.KindClass
	}
	in.Add(d)
}

// declareVariables adds properties or enum cases. Each of several runs from its name to the next comma.
func declareVariables(in dialect.Place, n syntax.Node, flags facts.Flags) {
	kind := api.KindVariable
	if n.Kind() == "enum_entry" || !in.InType() && dialect.HasModifier(n, "value_binding_pattern", "let") {
		kind = api.KindConstant
	}
	names := dialect.Children(n, "name")
	for _, name := range names {
		d := extract.Def{Node: n, Name: name, Kind: kind, Flags: flags}
		if name.Kind() == "pattern" {
			d.Name = name.Field("bound_identifier")
		}
		var last syntax.Node
		if len(names) == 1 {
			d.Body, d.Value = n.Field("computed_value"), n.Field("value")
		} else {
			for d.Node, last = name, name; last.Next().OK() && last.Next().Kind() != ","; {
				last = last.Next()
			}
		}
		in.Add(d).Through(last)
	}
}

func part(n syntax.Node) dialect.Part {
	switch n.Kind() {
	case "shebang_line":
		return dialect.Preamble
	case "comment":
		if strings.Contains(n.Text(), "swift-tools-version") {
			return dialect.Preamble
		}
	case "import_declaration":
		return dialect.Import
	case "directive":
		if strings.HasPrefix(n.Text(), "#if") {
			return dialect.If
		} else if strings.HasPrefix(n.Text(), "#endif") {
			return dialect.EndIf
		}
		return dialect.Neutral
	}
	return dialect.Body
}

func items(n syntax.Node) []dialect.Item {
	module := n.Child("identifier")
	return []dialect.Item{{Key: dialect.Key(n), Also: "import " + dialect.Key(module), Path: module.Text()}}
}

func expand(spec string, _ []dialect.Statement) string {
	if spec[0] == '@' {
		return spec
	}
	return dialect.Prefixed(strings.TrimSuffix(spec, ";"), "import", "", "public", "internal", "private")
}
