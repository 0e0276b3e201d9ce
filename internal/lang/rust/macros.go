package rust

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
)

// The grammar leaves the arguments of a macro as bare tokens. Most are ordinary
// code, so they are parsed a second time.

// maxMacroDepth bounds how often the same bytes are parsed for macros within macros.
const maxMacroDepth = 6

// asCode parses a token tree as a tuple, an array or a block. In the body of a
// macro, a repetition such as $(…),* counts as its content.
func asCode(tree syntax.Node) (syntax.Node, bool) {
	if tree.Child("=>").OK() { // rules of a macro's own, on which the parser would only fail slowly
		return syntax.Node{}, false
	}
	code := slices.Concat(tree.Bytes(), []byte(";"))
	tree.Walk(func(n syntax.Node) bool {
		if n.Kind() == "token_repetition" {
			blank(code, n.Start()-tree.Start(), n.Child("(").End()-tree.Start())
			blank(code, n.Child(")").Start()-tree.Start(), n.End()-tree.Start())
		}
		return true
	})
	parsed, err := syntax.Parse(treeGrammar, code)
	if err != nil || len(parsed.Errors()) > 0 {
		return syntax.Node{}, false
	}
	return parsed.Root().FirstNamed().FirstNamed(), true
}

func blank(src []byte, start, end int) {
	for at := max(0, start); at < end; at++ {
		src[at] = ' '
	}
}

// read parses a file with the macros that only wrap items, such as cfg_net! { … }, left out.
func read(src, shown []byte) (*extract.File, error) {
	for depth := 0; ; depth++ {
		f, err := extract.ParseAs(treeGrammar, src, shown, role)
		if err != nil || depth == maxMacroDepth {
			return f, err
		}
		calls := wrappers(f.Tree.Root(), nil)
		if len(calls) == 0 {
			return f, nil
		}
		shown = bytes.Clone(shown)
		for _, call := range calls {
			tree := call.Child("token_tree")
			blank(shown, call.Start(), tree.Start()+1)
			blank(shown, tree.End()-1, tree.End())
		}
	}
}

// wrappers appends the macro calls among the items of body that hold nothing but items.
func wrappers(body syntax.Node, calls []syntax.Node) []syntax.Node {
	for n := range body.NamedChildren() {
		switch tree := n.Child("token_tree"); {
		case n.Kind() == "mod_item" || n.Kind() == "impl_item" || n.Kind() == "trait_item":
			calls = wrappers(n.Field("body"), calls)
		case n.Kind() == "macro_invocation" && tree.First().Kind() == "{":
			if block, ok := asCode(tree); ok && block.FirstNamed().OK() && !slices.ContainsFunc(slices.Collect(block.NamedChildren()), isStatement) {
				calls = append(calls, n)
			}
		}
	}
	return calls
}

func isStatement(n syntax.Node) bool {
	if n.Kind() == "macro_invocation" {
		return n.Child("token_tree").First().Kind() != "{"
	}
	return !strings.HasSuffix(n.Kind(), "_item") && n.Kind() != "use_declaration" && n.Kind() != "macro_definition"
}

func (l *linker) macro(n syntax.Node) facts.ExprID {
	name, tree := n.Field("macro"), n.Child("token_tree")
	l.SetRole(l.path(name, facts.MacroSpace), facts.RoleCall)
	value := l.macroCode(tree)
	switch lastSegment(name).Text() {
	case "vec":
		return cmp.Or(value, l.Literal(facts.ListType))
	case "dbg":
		return value
	case "write", "writeln":
		return l.Literal("result")
	case "try":
		return l.Nth(facts.OpElement, value, 0)
	case "format":
		return l.Literal("str")
	case "panic", "unreachable", "todo", "unimplemented", "bail":
		return l.Literal(facts.NullType)
	}
	return 0
}

func (l *linker) macroCode(tree syntax.Node) facts.ExprID {
	if l.depth < maxMacroDepth && hasName(tree) {
		if code, ok := asCode(tree); ok {
			l.formatStrings(tree)
			l.Base, l.depth = l.Base+tree.Start(), l.depth+1
			defer func() { l.Base, l.depth = l.Base-tree.Start(), l.depth-1 }()
			return l.visit(code)
		}
	}
	l.tokens(tree)
	return 0
}

func hasName(tree syntax.Node) (found bool) {
	tree.Walk(func(n syntax.Node) bool {
		found = found || n.Kind() == "identifier"
		return !found
	})
	return found
}

// tokens finds the paths, calls and method calls in a token tree that is no code.
func (l *linker) tokens(tree syntax.Node) {
	l.formatStrings(tree)
	var last facts.ExprID
	for n := range tree.NamedChildren() {
		switch n.Kind() {
		case "token_tree", "token_repetition":
			if n.Prev().Kind() == "#" { // an attribute
				l.labels(n)
			} else {
				l.tokens(n)
			}
			if l.ExprAt(last).Role != facts.RoleCall {
				last = 0
			} else {
				last = l.Apply(facts.OpCall, last, make([]facts.ExprID, countArguments(n))...)
			}
		case "identifier", "primitive_type", "self", "super", "crate", "metavariable":
			last = l.token(n, last)
		default:
			last = 0
		}
	}
}

func countArguments(tree syntax.Node) int {
	commas := dialect.Children(tree, ",")
	if last := tree.Last().Prev().Kind(); last == "," || last == "(" {
		return len(commas)
	}
	return len(commas) + 1
}

// token reads a name by the signs around it. last is the name before it.
func (l *linker) token(n syntax.Node, last facts.ExprID) facts.ExprID {
	before, after := n.Prev().Kind(), n.Next()
	called := after.First().Kind() == "(" && after.Kind() == "token_tree"
	space := facts.ValueSpace | facts.TypeSpace
	switch {
	case after.Kind() == "!" && after.Next().Kind() == "token_tree":
		space, called = facts.MacroSpace, true
	case after.Kind() == "::":
		space = facts.TypeSpace
	case n.Kind() == "self":
		space = facts.ValueSpace
	}
	var id facts.ExprID
	switch {
	case n.Kind() == "metavariable" && before != "::":
		return l.head(n, space)
	case n.Kind() == "metavariable":
		return 0
	case before == "fn": // it may implement a method of any trait
		return l.SetRole(l.Select(0, n, facts.ValueSpace), facts.RoleImport)
	case before == "." && !called && after.Kind() != "::":
		return l.field(last, n)
	case isFieldOfLiteral(n):
		l.literalField(n)
	case before == "'" || after.Kind() == ":":
		l.Label(n)
	case before == ".":
		id = l.Select(last, n, facts.MethodSpace)
	case before == "::" && n.Prev().Prev().Named():
		id = l.segment(last, n, space)
	case before == "::":
		id = l.Select(0, n, space)
	default:
		id = l.head(n, space)
	}
	if called {
		l.SetRole(id, facts.RoleCall)
	}
	return id
}

// isFieldOfLiteral reports whether the token n is a field of a literal or pattern such as "Point { x, y: 0 }".
func isFieldOfLiteral(n syntax.Node) bool {
	first := n
	for first.Prev().Text() == "ref" || first.Prev().Text() == "mut" {
		first = first.Prev()
	}
	braces, before, after := n.Parent(), first.Prev().Text(), n.Next().Kind()
	return braces.First().Kind() == "{" && braces.Prev().Kind() == "identifier" && isCapitalised(braces.Prev()) && !isCapitalised(n) &&
		(before == "{" || before == ",") && (after == ":" || after == "," || after == "}")
}

// literalField adds such a field, of a type that only the name before the braces may tell.
func (l *linker) literalField(n syntax.Node) {
	var typ facts.ExprID
	if name := n.Parent().Prev(); name.Prev().Kind() != "::" {
		typ = l.Add(facts.Expr{Op: facts.OpName, Space: facts.TypeSpace, Name: l.InternBytes(name.Bytes()), At: l.At(name)})
	} else if enum := name.Prev().Prev(); enum.Kind() == "identifier" && enum.Prev().Kind() != "::" {
		typ = l.Add(facts.Expr{Op: facts.OpName, Space: facts.TypeSpace, Name: l.InternBytes(enum.Bytes()), At: l.At(enum)})
		typ = l.Implied(typ, name.Text(), facts.TypeSpace)
	}
	key := l.Select(l.Apply(facts.OpInstance, typ), n, facts.FieldSpace)
	if n.Next().Kind() != ":" {
		l.ExprAt(key).Form = facts.FormPattern
		l.ExprAt(l.Use(n, facts.ValueSpace)).Form = facts.FormShorthand
	}
}

// formatStrings adds the names that the strings among a macro's arguments capture: {name} and {name:?}.
func (l *linker) formatStrings(tree syntax.Node) {
	for n := range tree.NamedChildren() {
		if n.Kind() != "string_literal" && n.Kind() != "raw_string_literal" {
			continue
		}
		src := n.Bytes()
		for at := 1; at < len(src); at++ {
			if src[at-1] != '{' || bytes.HasSuffix(src[:at], []byte(`\u{`)) {
				continue
			}
			if src[at] == '{' {
				at++
			} else if size := bytes.IndexAny(src[at:], "{}: "); size > 0 && src[at+size] != '{' && src[at+size] != ' ' &&
				extract.ValidName(string(src[at:at+size]), "", "") {
				use := l.ExprAt(l.Name(l.InternBytes(src[at:at+size]), int(l.At(n))+at))
				use.Space, use.Form = facts.ValueSpace, facts.FormQuoted
			}
		}
	}
}
