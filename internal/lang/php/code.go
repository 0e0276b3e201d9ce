package php

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var codeRules = rules.Code{Read: readCode, Active: docComments}

func readCode(p facts.Parsed) *code.File {
	return code.Grammar{Kind: codeKind, Field: codeField}.Convert(p.(*dialect.File).Tree)
}

// docComments returns those that have a tag, which frameworks read by reflection.
func docComments(f *code.File) []*code.Node {
	return slices.DeleteFunc(slices.Clone(f.Comments), func(c *code.Node) bool { return !strings.HasPrefix(c.Token, "/**") || !strings.Contains(c.Token, "@") })
}

func codeKind(n syntax.Node) code.Kind {
	if code.IsLastComma(n) {
		return code.Filler
	}
	switch n.Kind() {
	case "comment":
		return code.Comment
	case "integer", "float":
		return code.Number
	case "string", "encapsed_string", "heredoc", "nowdoc", "shell_command_expression", "text":
		return code.String
	case "variable_name":
		return code.Name
	case "boolean":
		return code.Truth(n)
	case "null":
		return code.Null
	case "parenthesized_expression":
		return code.Group
	case "binary_expression", "unary_op_expression", "update_expression":
		return code.Operation
	case "function_call_expression", "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression", "object_creation_expression":
		return code.Call
	case "arguments":
		return code.Arguments
	case "argument", "array_element_initializer":
		return code.Argument(n)
	case "array_creation_expression":
		return code.List
	case "subscript_expression":
		return code.Index
	case "compound_statement", "declaration_list":
		return code.Block
	case "assignment_expression":
		return code.Assign
	case "if_statement":
		return code.If
	case "for_statement", "foreach_statement", "while_statement", "do_statement":
		return code.Loop
	case "return_statement", "break_statement", "continue_statement", "exit_statement":
		return code.Leave
	case "throw_expression":
		return code.Throw
	case "method_declaration", "function_definition", "anonymous_function", "arrow_function":
		return code.Function
	case "formal_parameters":
		return code.Parameters
	case "attribute":
		return code.Decorator
	case "namespace_use_declaration":
		return code.Import
	}
	return code.Other
}

func codeField(n syntax.Node) string {
	if n.FieldName() == "body" && n.Parent().Kind() == "if_statement" {
		return code.Then
	}
	return ""
}
