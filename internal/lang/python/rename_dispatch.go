package python

import (
	"regexp"
	"slices"

	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// handling says what the code around the name n does with the module or instance that it denotes.
func handling(n syntax.Node, whole graph.Whole) rules.Handling {
	if n.FieldName() == "attribute" {
		n = n.Parent()
	}
	switch call := n.Parent().Parent(); {
	case isArgument(n, "getattr"):
		isKept := call.FieldName() == "function" || slices.Contains([]string{"assignment", "named_expression", "return_statement"}, call.Parent().Kind())
		if n == n.Parent().FirstNamed() && isOpenKey(n.Next().Next()) && (whole.Table || isKept) {
			return rules.Probed
		}
	case isArgument(n, "dir", "getmembers", "vars"):
		return rules.Probed
	case isArgument(n, "hasattr", "isinstance", "object", "reload", "setattr"):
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
var readsOwnModule = rules.Pattern(`(?m)\bglobals\(\)(?:\[\s*[\w.]+\s*\] *(?:[^= ]|==|$)|\.get\(\s*[\w.]+\s*[),])|\bgetattr\(\s*sys\.modules\[__name__\],\s*[\w.]+\s*[),]`)

func takenFromGlobals(s rules.Symbol) *rules.Reliance {
	if s.IsMember() {
		return nil
	}
	return s.LookedUp(readsOwnModule())
}

// filesByName finds code that makes a key of the name of what it is given.
var filesByName = rules.Pattern(`\[[^\[\]\n]*\.__name__[^\[\]\n]*\]\s*=[^=]|(?:setdefault|setattr|register\w*)\([^()\n]*\.__name__|\bname\s*(?:=|or)\s*\w+\.__name__`)

// registeredByName returns where a decorator of the repository, or the hook of a base class, files s under its name.
func registeredByName(s rules.Symbol) *rules.Reliance {
	var registrars []rules.Symbol
	for _, edge := range s.Graph.Out(s.Sym) {
		if edge.File == s.File.ID && s.Decorators.Contains(edge.Offset) {
			registrars = append(registrars, rules.SymbolOf(s.Graph, edge.To))
		}
	}
	for _, base := range s.Lineage()[1:] {
		for n, member := range base.File.View.Outline(base.File.ID).Symbols {
			if member.Parent == base.Sym.N && member.Name == "__init_subclass__" {
				registrars = append(registrars, rules.SymbolOf(s.Graph, index.Sym{File: base.File.ID, N: n}))
			}
		}
	}
	for _, registrar := range registrars {
		if at := filesByName().FindStringIndex(registrar.Text()); at != nil && registrar.Kind.Callable() {
			return &rules.Reliance{Place: graph.Place{File: registrar.File.ID, Offset: registrar.Span.Start + at[0]}, Why: "may be registered under its name"}
		}
	}
	return nil
}
