package csharp

import (
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var codeRules = rules.Code{Read: readCode}

func readCode(p facts.Parsed) *code.File {
	return code.Grammar{Kind: codeKind}.Convert(p.(*dialect.File).Tree)
}

func codeKind(n syntax.Node) code.Kind {
	if code.IsLastComma(n) && n.Next().Kind() == "}" { // in a[,] and T<,> it counts
		return code.Filler
	}
	switch n.Kind() {
	case "comment":
		return code.Comment
	case "integer_literal", "real_literal":
		return code.Number
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression", "character_literal":
		return code.String
	case "interpolation":
		return code.Hole
	case "boolean_literal":
		return code.Truth(n)
	case "null_literal":
		return code.Null
	case "parenthesized_expression":
		return code.Group
	case "binary_expression", "prefix_unary_expression", "postfix_unary_expression":
		return code.Operation
	case "invocation_expression", "object_creation_expression":
		return code.Call
	case "argument_list", "attribute_argument_list":
		return code.Arguments
	case "argument", "attribute_argument":
		return code.Argument(n)
	case "initializer_expression", "collection_expression":
		return code.List
	case "element_access_expression":
		return code.Index
	case "block", "declaration_list":
		return code.Block
	case "variable_declarator", "assignment_expression":
		return code.Assign
	case "if_statement":
		return code.If
	case "for_statement", "foreach_statement", "while_statement", "do_statement":
		return code.Loop
	case "return_statement", "break_statement", "continue_statement":
		return code.Leave
	case "throw_statement", "throw_expression":
		return code.Throw
	case "method_declaration", "constructor_declaration", "local_function_statement", "lambda_expression":
		return code.Function
	case "parameter_list":
		return code.Parameters
	case "attribute":
		return code.Decorator
	case "type_argument_list":
		return code.Type
	case "using_directive":
		return code.Import
	}
	return code.Other
}
