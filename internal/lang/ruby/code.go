package ruby

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

var codeRules = rules.Code{Read: readCode, Active: magicComments}

func readCode(p facts.Parsed) *code.File {
	return code.Grammar{Kind: codeKind, Field: codeField}.Convert(p.(*dialect.File).Tree)
}

var magicComment = rules.Pattern(`(?i)^#!|^#.*(?:coding|frozen.string.literal|shareable.constant.value)\s*[:=]`)

func magicComments(f *code.File) []*code.Node {
	return slices.DeleteFunc(slices.Clone(f.Comments), func(c *code.Node) bool { return !magicComment().MatchString(c.Token) })
}

func codeKind(n syntax.Node) code.Kind {
	if code.IsLastComma(n) {
		return code.Filler
	}
	if !n.Named() { // a keyword, which may have the name of its statement
		return code.Other
	}
	switch n.Kind() {
	case "comment":
		return code.Comment
	case "integer", "float":
		return code.Number
	case "string", "heredoc_body", "regex", "subshell", "simple_symbol", "delimited_symbol", "character", "uninterpreted", "string_array", "symbol_array":
		return code.String
	case "interpolation":
		return code.Hole
	case "true":
		return code.True
	case "false":
		return code.False
	case "nil":
		return code.Null
	case "binary", "unary":
		return code.Operation
	case "call":
		return code.Call
	case "argument_list":
		return code.Arguments
	case "pair":
		return code.Pair
	case "array", "hash":
		return code.List
	case "element_reference":
		return code.Index
	case "body_statement", "block_body", "then", "else", "do", "begin":
		return code.Block
	case "assignment":
		return code.Assign
	case "if", "unless", "elsif", "if_modifier", "unless_modifier":
		return code.If
	case "while", "until", "for":
		return code.Loop
	case "return", "next", "break":
		return code.Leave
	case "method", "singleton_method", "block", "do_block":
		return code.Function
	case "method_parameters", "block_parameters":
		return code.Parameters
	}
	return code.Other
}

// codeField gives the branches of "unless" the names that they would have after "if".
func codeField(n syntax.Node) string {
	switch field, parent := n.FieldName(), n.Parent().Kind(); {
	case parent == "if_modifier" && field == "body", parent == "unless" && field == code.Else:
		return code.Then
	case parent == "unless_modifier" && field == "body", parent == "unless" && field == code.Then:
		return code.Else
	}
	return ""
}
