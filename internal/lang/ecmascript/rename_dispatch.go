package ecmascript

import (
	"regexp"
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// handling says what the code around the name n does with the module, literal or instance that it denotes.
func handling(n syntax.Node, whole graph.Whole) rules.Handling {
	switch n = operand(n); {
	case n.Parent().Kind() == "subscript_expression" && n.FieldName() == "object":
		return subscripted(n.Parent(), whole.Table)
	case n.Parent().Kind() == "spread_element" && isExported(n.Parent().Parent()):
		return rules.Untouched
	case n.Parent().Kind() == "spread_element", n.Parent().Kind() == "for_in_statement",
		rules.IsArgument(n, "arguments", "entries", "getOwnPropertyNames", "keys", "ownKeys"):
		return rules.Listed
	case isExported(n) || n.Parent().Kind() == "variable_declarator":
		return rules.Untouched
	case slices.Contains([]string{"arguments", "array", "arrow_function", "assignment_expression", "assignment_pattern", "binary_expression", "jsx_expression",
		"object", "pair", "public_field_definition", "field_definition", "return_statement", "ternary_expression"}, n.Parent().Kind()):
		return rules.HandedOn
	}
	return rules.Untouched
}

// operand returns the expression whose value is that of a name or of an import's path, with its casts and brackets.
func operand(n syntax.Node) syntax.Node {
	if n.Parent().Kind() == "string" && rules.IsArgument(n.Parent(), "arguments", "require", "import") {
		n = n.Parent().Parent().Parent()
	} else if n.FieldName() == "property" {
		n = n.Parent()
	}
	for slices.Contains([]string{"as_expression", "await_expression", "non_null_expression", "parenthesized_expression", "satisfies_expression", "type_assertion"}, n.Parent().Kind()) {
		n = n.Parent()
	}
	return n
}

func isExported(n syntax.Node) bool {
	target := n.Parent().Field("left")
	return n.Parent().Kind() == "export_statement" || n.FieldName() == "right" && (isExports(target) || isExports(target.Field("object")))
}

// subscripted judges x[key]. A key that is joined from pieces has a rule of its own.
func subscripted(n syntax.Node, isTable bool) rules.Handling {
	key, use := unwrapped(n.Field("index")), operand(n)
	method := use.Parent().Field("property").Text()
	if method == "bind" {
		use = use.Parent().Parent()
	}
	switch {
	case slices.Contains([]string{"binary_expression", "number", "string", "template_string"}, key.Kind()), key.Field("object").Text() == "Symbol",
		key.Kind() == "identifier" && (looksConstant(key.Bytes()) || isJoined(key)), use.FieldName() == "left":
	case isTable:
		return rules.Listed
	case use.FieldName() == "function", use.Parent().Kind() == "variable_declarator", use.Parent().Kind() == "return_statement", method == "apply", method == "call":
		return rules.Probed
	}
	return rules.Untouched
}

// isJoined reports whether the function around a variable makes it from a string and something more.
func isJoined(variable syntax.Node) bool {
	function := variable
	for function.Parent().OK() && !isFunction(function) && function.Kind() != "method_definition" && function.Kind() != "function_declaration" {
		function = function.Parent()
	}
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(variable.Text()) + "\\s*=\\s*(?:[\"']\\w+[\"']\\s*\\+|`\\w+\\$\\{)").Match(function.Bytes())
}

// isListed reports whether code outside the tests takes the exports of a file for a table.
func isListed(g *graph.Graph, file index.FileID) bool {
	v := g.View()
	n := slices.IndexFunc(v.Outline(file).Symbols, func(s facts.Symbol) bool { return s.Parent == facts.ModuleIndex && s.Flags&facts.Exported != 0 })
	return n >= 0 && slices.ContainsFunc(g.Wholes(index.Sym{File: file, N: n}, nil), func(whole graph.Whole) bool {
		return !v.File(whole.File).Test && handling(rules.File{View: v, ID: whole.File}.Nodes()(whole.Offset), whole) == rules.Listed
	})
}
