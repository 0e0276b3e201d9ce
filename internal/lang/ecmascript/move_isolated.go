package ecmascript

import (
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/moving"
)

// checkWrittenTypes doubts a name that f newly exports, if its project demands that the type of an export is written and it is not.
func (m *symbolMove) checkWrittenTypes(f *moving.File, local string) {
	if !isTypeScript(f.Path) || !m.modules.project(f.Dir()).isolatedDeclarations {
		return
	}
	for _, s := range m.from.Facts().Outline.Symbols {
		if s.Qualified == local && !showsType(m.from.NodeAt(s.NameSpan.Start).Parent()) {
			m.from.Doubt(s.NameSpan, "", "a name must now be exported, and isolatedDeclarations demands that its type is written first")
		}
	}
}

// showsType reports whether the type of a declaration or a value can be told from its own text, as isolatedDeclarations demands.
func showsType(n syntax.Node) bool {
	if access := n.Child("accessibility_modifier").Text(); access == "private" || n.Field("name").Kind() == "private_property_identifier" {
		return true
	}
	switch n.Kind() {
	case "interface_declaration", "type_alias_declaration", "enum_declaration", "string", "number", "true", "false", "null", "undefined",
		"comment", "decorator", "index_signature", "class_static_block":
		return true
	case "variable_declarator", "public_field_definition", "required_parameter", "optional_parameter", "pair":
		return n.Field("type").OK() || n.Field("key").Kind() != "computed_property_name" && showsType(n.Field("value"))
	case "function_declaration", "generator_function_declaration", "function_signature", "function_expression", "arrow_function",
		"method_definition", "method_signature", "abstract_method_signature":
		hasResult := n.Field("return_type").OK() || n.Field("name").Text() == "constructor" || n.Child("set").OK()
		return hasResult && allShowTypes(n.Field("parameters"))
	case "class_declaration", "abstract_class_declaration":
		return allShowTypes(n.Field("body"))
	case "object":
		return allShowTypes(n)
	case "as_expression":
		value := n.FirstNamed()
		return n.Last().Kind() != "const" || showsType(value) || value.Kind() == "array" && allShowTypes(value)
	case "template_string":
		return !n.Child("template_substitution").OK()
	case "unary_expression":
		return n.Last().Kind() == "number"
	}
	return false
}

func allShowTypes(list syntax.Node) bool {
	for n := range list.NamedChildren() {
		if !showsType(n) {
			return false
		}
	}
	return true
}
