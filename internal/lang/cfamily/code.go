package cfamily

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
	switch n.Kind() {
	case "comment":
		return code.Comment
	case "number_literal":
		return code.Number
	case "string_literal", "raw_string_literal", "char_literal":
		return code.String
	case "true":
		return code.True
	case "false":
		return code.False
	case "null":
		return code.Null
	case "condition_clause": // other brackets count, since a macro may need them
		return code.Group
	case "binary_expression", "unary_expression", "update_expression":
		return code.Operation
	case "call_expression":
		return code.Call
	case "argument_list":
		return code.Arguments
	case "initializer_list":
		return code.List
	case "subscript_expression":
		return code.Index
	case "compound_statement":
		return code.Block
	case "init_declarator", "assignment_expression":
		return code.Assign
	case "if_statement":
		return code.If
	case "for_statement", "for_range_loop", "while_statement", "do_statement":
		return code.Loop
	case "return_statement", "break_statement", "continue_statement":
		return code.Leave
	case "throw_statement":
		return code.Throw
	case "function_definition", "lambda_expression":
		return code.Function
	case "parameter_list":
		return code.Parameters
	case "preproc_include":
		return code.Import
	}
	return code.Other
}
