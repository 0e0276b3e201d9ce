package kotlin

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

var codeRules = rules.Code{Read: readCode}

// readCode marks the tokens before which a line ending ends a statement, since the grammar reads on.
func readCode(p facts.Parsed) *code.File {
	f := code.Grammar{Kind: codeKind, Field: codeField}.Convert(p.(*dialect.File).Tree)
	previous := ""
	for t := range f.Root.Tokens() {
		if (previous == "return" || slices.Contains([]string{"(", "[", "+", "-", "++", "--", "::"}, t.Token)) && extract.StartsLine(f.Src, t.Span.Start) {
			t.Rule += " on a new line"
		}
		previous = t.Token
	}
	return f
}

func codeKind(n syntax.Node) code.Kind {
	if code.IsLastComma(n) {
		return code.Filler
	}
	switch n.Kind() {
	case "line_comment", "multiline_comment":
		return code.Comment
	case "integer_literal", "long_literal", "hex_literal", "bin_literal", "real_literal", "unsigned_literal":
		return code.Number
	case "string_literal", "character_literal":
		return code.String
	case "interpolated_expression", "interpolated_identifier":
		return code.Hole
	case "simple_identifier":
		return code.Name
	case "boolean_literal":
		return code.Truth(n)
	case "null":
		return code.Null
	case "parenthesized_expression":
		return code.Group
	case "additive_expression", "multiplicative_expression", "comparison_expression", "equality_expression",
		"conjunction_expression", "disjunction_expression", "prefix_expression":
		return code.Operation
	case "call_expression":
		return code.Call
	case "call_suffix", "import_list", "directly_assignable_expression":
		return code.Wrapper
	case "value_arguments":
		return code.Arguments
	case "value_argument":
		return code.Argument(n)
	case "collection_literal":
		return code.List
	case "indexing_expression":
		return code.Index
	case "statements", "class_body":
		return code.Block
	case "property_declaration", "assignment":
		return code.Assign
	case "binding_pattern_kind":
		return code.Sign
	case "variable_declaration":
		return code.Argument(n)
	case "if_expression":
		return code.If
	case "for_statement", "while_statement", "do_while_statement":
		return code.Loop
	case "jump_expression":
		if n.First().Kind() == "throw" {
			return code.Throw
		}
		return code.Leave
	case "function_declaration", "lambda_literal":
		return code.Function
	case "function_value_parameters":
		return code.Parameters
	case "annotation":
		return code.Decorator
	case "type_arguments":
		return code.Type
	case "import_header":
		return code.Import
	}
	return code.Other
}

// codeField names the parts of a node, since the grammar names none.
func codeField(n syntax.Node) string {
	switch kind, parent := n.Kind(), n.Parent().Kind(); {
	case kind == "simple_identifier" && parent == "function_declaration", kind == "type_identifier" && (parent == "class_declaration" || parent == "object_declaration"):
		return code.Title
	case kind == "control_structure_body" && parent == "if_expression":
		if n.Prev().Kind() == "else" {
			return code.Else
		}
		return code.Then
	case kind == "function_body" || kind == "class_body" || kind == "control_structure_body", kind == "statements" && (parent == "lambda_literal" || parent == "try_expression"):
		return code.Body
	case (parent == "if_expression" || parent == "while_statement") && n.Prev().Kind() == "(":
		return code.Condition
	}
	return ""
}
