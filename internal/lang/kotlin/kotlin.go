// Package kotlin reads Kotlin.
package kotlin

import (
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
)

// Language is Kotlin.
var Language = &dialect.Language{
	Title:   "kotlin",
	Endings: []string{".kt", ".kts"},
	Read:    read,
	Role:    role,
	Gaps:    gaps,
	Keywords: "as break class continue do else false for fun if in interface is null object package return super this throw true try " +
		"typealias typeof val var when while",
	Tests:     isTestFile,
	Declare:   declare,
	Link:      link,
	LinksWith: "java",
	Resolve:   newResolver,
	RuleSet:   ruleSet,
	Imports: dialect.Imports{
		Part: part, Items: items, Expand: expand,
		Example: "`kotlin.math.max` or `import java.io.File as Path`",
	},
}

func role(n syntax.Node) extract.Role {
	switch n.Kind() {
	case "line_comment", "multiline_comment", "shebang_line":
		return extract.Comment
	case "string_literal", "character_literal":
		return extract.String
	case "interpolated_expression", "interpolated_identifier":
		return extract.Hole
	case "annotation":
		return extract.Decorator
	}
	return extract.Code
}

// declare adds a definition. The members of a companion object count as those of its class.
func declare(in dialect.Place, n syntax.Node) {
	modifiers := n.Child("modifiers")
	flags := dialect.Flag(facts.Exported, !dialect.HasModifier(modifiers, "visibility_modifier", "private")) |
		dialect.Flag(facts.Test, dialect.HasModifier(modifiers, "annotation", caseAnnotations...))
	d := extract.Def{Node: n, Name: n.Child("type_identifier"), Flags: flags}
	switch n.Kind() {
	case "companion_object":
		in.Members(n.Child("class_body"))
	case "class_declaration", "object_declaration":
		d.Kind, d.Body = api.KindClass, n.Child("class_body")
		if n.Child("interface").OK() {
			d.Kind = api.KindInterface
		} else if n.Child("enum").OK() {
			d.Kind, d.Body = api.KindEnum, n.Child("enum_class_body")
		}
		in.Add(d)
	case "type_alias":
		d.Kind = api.KindType
		in.Add(d)
	case "enum_entry":
		d.Kind, d.Name, d.Body = api.KindConstant, n.Child("simple_identifier"), n.Child("class_body")
		in.Add(d)
	case "secondary_constructor":
		d.Kind, d.Name, d.Body = api.KindConstructor, n.Child("constructor"), n.Child("{")
		in.Add(d)
	case "function_declaration":
		d.Kind, d.Name, d.Body = api.KindFunction, n.Child("simple_identifier"), n.Child("function_body")
		d.Bare = strings.Trim(d.Name.Text(), "`")
		extended(in, d.Name).Add(d)
	case "property_declaration":
		variable := n.Child("variable_declaration")
		d.Kind, d.Name, d.Body = api.KindVariable, variable.FirstNamed(), n.Child("getter")
		d.Value = n.Child("=").Next()
		if dialect.HasModifier(modifiers, "property_modifier", "const") {
			d.Kind = api.KindConstant
		}
		extended(in, variable).Add(d).Through(lastAccessor(n))
	}
}

// extended returns the place of the receiver type that stands before name, if one does.
func extended(in dialect.Place, name syntax.Node) dialect.Place {
	if name.Prev().Kind() != "." || in.InType() {
		return in
	}
	receiver := name.Prev().Prev()
	if receiver.Kind() == "nullable_type" {
		receiver = receiver.FirstNamed()
	}
	if owner := receiver.Child("type_identifier"); owner.OK() {
		return in.Extending(owner.Text(), text.Span{})
	}
	return in
}

// lastAccessor returns the last getter or setter that the grammar leaves beside a property.
func lastAccessor(property syntax.Node) (last syntax.Node) {
	for _, n := range accessors(property) {
		if n.Start() >= property.End() {
			last = n
		}
	}
	return last
}

func part(n syntax.Node) dialect.Part {
	switch n.Kind() {
	case "shebang_line", "file_annotation", "package_header":
		return dialect.Preamble
	case "import_list":
		return dialect.Wrapper
	case "import_header":
		return dialect.Import
	}
	return dialect.Body
}

func items(n syntax.Node) []dialect.Item {
	item := dialect.Item{Key: dialect.Key(n), Path: n.Child("identifier").Text()}
	if alias := n.Child("import_alias"); alias.OK() {
		item.Name = alias.FirstNamed().Text()
	} else if !n.Child("wildcard_import").OK() {
		item.Name = n.Child("identifier").Last().Text()
	}
	return []dialect.Item{item}
}

func expand(spec string, _ []dialect.Statement) string {
	return dialect.Prefixed(strings.TrimSuffix(spec, ";"), "import", "")
}
