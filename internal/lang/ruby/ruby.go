// Package ruby reads Ruby.
package ruby

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Language is Ruby.
var Language = &dialect.Language{
	Title:   "ruby",
	Endings: []string{".rb", ".rake", ".gemspec"},
	Grammar: treeGrammar,
	Role:    role,
	Keywords: "BEGIN END alias and begin break case class def do else elsif end ensure false for if in module next nil not " +
		"or redo rescue retry return self super then true undef unless until when while yield",
	NameEndings: "?!=",
	Tests:       isTestFile,
	Declare:     declare,
	Link:        names.Link,
	RuleSet: rules.Set{
		Syntax: rules.Syntax{Ask: askRuby}, Rename: rules.Rename{IsLookup: isLookup}, Layout: rules.Layout{CodeEnd: codeEnd},
		Server: rules.Server{Command: []string{"ruby-lsp"}, Install: "gem install ruby-lsp"},
		Code:   codeRules, Cases: caseRules, Tests: testRules,
	},
	Imports: dialect.Imports{
		Part: part, Items: items, Expand: expand, Ordered: true,
		Example: "`json`, `./helper` or `require_relative 'helper'`",
	},
}

var names = dialect.Names{
	Identifiers: "identifier constant",
	Selectors:   ". &. ::",
	Self:        "self",
	Arguments:   "argument_list",
	Blocks:      "block do_block lambda",
	Locals: "assignment.left left_assignment_list method_parameters block_parameters lambda_parameters optional_parameter.name " +
		"keyword_parameter.name splat_parameter hash_splat_parameter block_parameter exception_variable for.pattern",
	Extras:       "heredoc_body",
	Parameters:   "parameter",
	Declarations: "pattern",
	Bases:        isBases,
	BareCalls:    "identifier",
	New:          "new",
}

func isTestFile(path string) bool { return dialect.IsTestFile(path) || extract.InFolder(path, "spec") }

func isBases(n syntax.Node) bool {
	if n.Kind() != "argument_list" {
		return n.Kind() == "superclass"
	}
	method := n.Parent().First().Text()
	return method == "include" || method == "prepend" || method == "extend"
}

func role(n syntax.Node) extract.Role {
	switch n.Kind() {
	case "comment":
		// "=begin" only counts at the start of a line, so such a comment must not shift.
		if strings.HasPrefix(n.Text(), "=begin") {
			return extract.String
		}
		return extract.Comment
	case "string", "heredoc_body", "regex", "subshell", "delimited_symbol", "character", "uninterpreted":
		return extract.String
	case "interpolation":
		return extract.Hole
	}
	return extract.Code
}

func declare(in dialect.Place, n syntax.Node) {
	switch n.Kind() {
	case "class":
		declareContainer(in, n, api.KindClass)
	case "module":
		declareContainer(in, n, api.KindNamespace)
	case "singleton_class":
		in.Members(n.Field("body"))
	case "if", "unless", "then", "else", "elsif", "begin":
		in.Members(n)
	case "method", "singleton_method":
		declareMethod(in, n, n)
	case "call": // private def …
		if def := n.Field("arguments").FirstNamed(); def.Kind() == "method" || def.Kind() == "singleton_method" {
			declareMethod(in, n, def)
		}
	case "assignment":
		if n.Field("left").Kind() == "constant" {
			declareConstant(in, n)
		}
	}
}

// declareConstant takes "Point = Struct.new(:x) do … end" and its like for a class.
func declareConstant(in dialect.Place, n syntax.Node) {
	value := n.Field("right")
	d := extract.Def{Node: n, Name: n.Field("left"), Value: value, Kind: api.KindConstant, Flags: facts.Exported}
	if body := value.Field("block").Field("body"); body.OK() && dialect.HasWord(value.Field("receiver"), "Struct", "Data", "Class", "Module") {
		d.Kind, d.Body = api.KindClass, body
	}
	in.Add(d).Through(heredocs(n))
}

func declareContainer(in dialect.Place, n syntax.Node, kind api.SymbolKind) {
	d := dialect.Named(n, kind, facts.Exported)
	if d.Name.Kind() == "scope_resolution" {
		if scope := strings.TrimPrefix(d.Name.Field("scope").Text(), "::"); scope != "" {
			in = in.Extending(strings.ReplaceAll(scope, "::", "."), text.Span{})
		}
		d.Name = d.Name.Field("name")
	}
	d.Body = body(n)
	in.Add(d)
}

func declareMethod(in dialect.Place, whole, def syntax.Node) {
	d := extract.Def{Node: whole, Name: def.Field("name"), Body: body(def), Kind: api.KindFunction, Flags: facts.Exported}
	switch name := d.Name.Text(); {
	case name == "initialize":
		d.Kind = api.KindConstructor
	case in.Container().Kind == api.KindNamespace:
		d.Kind = api.KindMethod
	case strings.HasPrefix(name, "test_") && strings.Contains(in.Container().Name, "Test"):
		d.Flags |= facts.Test
	}
	in.Add(d).Through(heredocs(whole))
}

// body returns what follows the head of a definition, which for an empty one is its "end".
func body(n syntax.Node) syntax.Node {
	if found := n.Field("body"); found.OK() {
		return found
	}
	return n.Child("end")
}

// heredocs returns the last of the here-documents that begin in n and lie below it.
func heredocs(n syntax.Node) (last syntax.Node) {
	for next := n.Next(); next.Kind() == "heredoc_body"; next = next.Next() {
		last = next
	}
	return last
}

func part(n syntax.Node) dialect.Part {
	if n.Kind() == "call" && !n.Field("receiver").OK() && n.Field("arguments").FirstNamed().Kind() == "string" {
		if method := n.Field("method").Text(); method == "require" || method == "require_relative" {
			return dialect.Import
		}
	}
	return dialect.Body
}

func items(n syntax.Node) []dialect.Item {
	path := strings.Trim(n.Field("arguments").FirstNamed().Text(), `'"`)
	return []dialect.Item{{Key: n.Field("method").Text() + " " + strings.TrimSuffix(strings.TrimPrefix(path, "./"), ".rb"), Path: path}}
}

// expand requires a path that starts with a dot relative to the file, in the quotes of the file's first require.
func expand(spec string, have []dialect.Statement) string {
	if strings.ContainsAny(spec, " \t\n(") {
		return spec
	}
	quote, path := "'", strings.Trim(spec, `'"`)
	if len(have) > 0 && strings.Contains(have[0].Node.Text(), `"`) {
		quote = `"`
	}
	if strings.HasPrefix(path, ".") {
		return "require_relative " + quote + strings.TrimPrefix(path, "./") + quote
	}
	return "require " + quote + path + quote
}

// codeEnd leaves out the data section.
func codeEnd(lines []string) int {
	if n := slices.Index(lines, "__END__"); n >= 0 {
		return n
	}
	return len(lines)
}

// isLookup reports whether a site is the name in stub(x, "name"), send("name") and the like.
func isLookup(s rules.Site) bool {
	str := s.Node.Parent()
	return s.Fills("string") && (rules.IsArgument(str, "argument_list", "stub", "spy") && str != str.Parent().FirstNamed() ||
		rules.IsArgument(str, "argument_list", "send", "public_send", "__send__", "method", "respond_to?", "const_get", "define_method", "alias_method"))
}
