package python

import (
	"regexp"
	"slices"

	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/rules"
)

// handling says what the code around the name n does with the module or instance that it denotes.
func handling(n syntax.Node, whole graph.Whole) rules.Handling {
	if n.FieldName() == "attribute" {
		n = n.Parent()
	}
	switch call := n.Parent().Parent(); {
	case rules.IsArgument(n, "argument_list", "getattr"):
		isKept := call.FieldName() == "function" || slices.Contains([]string{"assignment", "named_expression", "return_statement"}, call.Parent().Kind())
		if n == n.Parent().FirstNamed() && isOpenKey(n.Next().Next()) && (whole.Table || isKept) {
			return rules.Probed
		}
	case rules.IsArgument(n, "argument_list", "dir", "getmembers", "vars"):
		return rules.Probed
	case rules.IsArgument(n, "argument_list", "hasattr", "isinstance", "object", "reload", "setattr"):
	case slices.Contains([]string{"argument_list", "keyword_argument", "list", "pair", "return_statement", "tuple"}, n.Parent().Kind()):
		return rules.HandedOn
	}
	return rules.Untouched
}

// isOpenKey reports whether nothing is known of a name that is looked up. One that is joined from pieces has a rule of its own.
func isOpenKey(key syntax.Node) bool {
	if key.Kind() != "identifier" {
		return key.Kind() != "string" && key.Kind() != "binary_operator" && key.Field("function").Field("object").Kind() != "string"
	}
	function := key
	for function.Parent().OK() && function.Kind() != "function_definition" {
		function = function.Parent()
	}
	return !regexp.MustCompile(`\b` + regexp.QuoteMeta(key.Text()) + `\s*=\s*f?["']\w+(?:["']\s*\+|%s|\{)`).Match(function.Bytes())
}

// readsOwnModule finds a lookup in a module's own names whose key is no string.
var readsOwnModule = rules.Pattern(`\bglobals\(\)(?:\[|\.get\()\s*[\w.]+\s*[\]),]|\bgetattr\(\s*sys\.modules\[__name__\],\s*[\w.]+\s*[),]`)

// takenFromGlobals returns where the module of a top-level symbol may look it up.
func takenFromGlobals(s rules.Symbol) *rules.Reliance {
	src := s.File.Source()
	for _, at := range readsOwnModule().FindAllIndex(src, -1) {
		if !assigns().Match(src[at[1]:]) && !s.IsMember() && s.SeemsComputed() {
			return &rules.Reliance{Place: graph.Place{File: s.File.ID, Offset: at[0]}, Why: rules.WhyComputed}
		}
	}
	return nil
}

var assigns = rules.Pattern(`^\s*=[^=]`)
