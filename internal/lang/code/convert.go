package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// A Grammar says how the nodes of one grammar become those of this package.
type Grammar struct {
	// Kind classifies a node. A token for which it returns Other is a Name if it is a rule, and else a Sign.
	Kind func(syntax.Node) Kind
	// Field, if set, names the part that a node plays, where the grammar has no name for it or another than this package.
	Field func(syntax.Node) string
	// EitherQuote is set if single and double quotes make the same string.
	EitherQuote bool
}

// Convert returns the code of a parsed file.
func (g Grammar) Convert(tree *syntax.Tree) *File {
	f := &File{Src: tree.Src, Root: &Node{Kind: Block, Span: text.Span{End: len(tree.Src)}}}
	g.addChildren(f, f.Root, f.Root.Span, tree.Root())
	return f
}

func (g Grammar) addChildren(f *File, n *Node, span text.Span, from syntax.Node) {
	at := span.Start
	for child := range from.Children() {
		f.addHidden(n, at, child.Start())
		g.add(f, n, child)
		at = child.End()
	}
	f.addHidden(n, at, span.End)
}

func (g Grammar) add(f *File, parent *Node, from syntax.Node) {
	n := &Node{Kind: g.Kind(from), Rule: from.Kind(), Field: from.FieldName(), Span: from.Span()}
	if g.Field != nil {
		n.Field = cmp.Or(g.Field(from), n.Field)
	}
	switch {
	case n.Span.Empty():
		return
	case n.Kind == Wrapper:
		g.addChildren(f, parent, n.Span, from)
		return
	case n.Kind == Comment:
		n.Token, n.Parent = f.textOf(n.Span), parent
		f.Comments = append(f.Comments, n)
		return
	case n.Kind == String:
		g.fillString(f, n, from)
	case n.IsToken():
		n.Token = f.textOf(n.Span)
	case !from.Named():
		n.Kind, n.Token = Sign, strings.Join(strings.Fields(from.Text()), " ")
	case n.Kind == Other && !from.First().OK():
		n.Kind, n.Token = Name, f.textOf(n.Span)
	default:
		g.addChildren(f, n, n.Span, from)
	}
	parent.Add(n)
}

func (f *File) textOf(span text.Span) string { return string(text.LF(span.Of(f.Src))) }

// addHidden adds the text between two children, for which some grammars have no node.
func (f *File) addHidden(n *Node, start, end int) {
	if start < end {
		span := text.Span{Start: start, End: end}
		if token := strings.Trim(f.textOf(span), " \t\r\n\f\\"); token != "" {
			n.Add(&Node{Kind: Sign, Token: token, Span: span})
		}
	}
}

// fillString makes n one token, or the holes of a string and the stretches between them.
func (g Grammar) fillString(f *File, n *Node, from syntax.Node) {
	at := n.Span.Start
	stretch := func(end int) {
		span := text.Span{Start: at, End: end}
		n.Add(&Node{Kind: String, Token: f.textOf(span), Span: span})
	}
	for child := range from.Children() {
		if g.Kind(child) == Hole {
			stretch(child.Start())
			g.add(f, n, child)
			at = child.End()
		}
	}
	if len(n.Children) > 0 {
		n.Kind = Other
		stretch(n.Span.End)
		return
	}
	n.Token = f.textOf(n.Span)
	if inner := n.Unquoted(); g.EitherQuote && n.Token[0] == '\'' && !strings.ContainsAny(inner, `"'`) {
		n.Token = `"` + inner + `"`
	}
}

// IsLastComma reports whether n is a comma between an item and a closing bracket.
func IsLastComma(n syntax.Node) bool {
	if n.Kind() != "," || !n.Prev().Named() {
		return false
	}
	next := n.Next()
	for next.Extra() {
		next = next.Next()
	}
	return slices.Contains([]string{")", "]", "}", ">"}, next.Kind())
}

// Truth returns the kind of a literal that is true or false.
func Truth(n syntax.Node) Kind {
	if strings.EqualFold(n.Text(), "true") {
		return True
	}
	return False
}

// Argument returns the kind of a node that holds one argument, with or without a name or a keyword.
func Argument(n syntax.Node) Kind {
	if n.First().Next().OK() {
		return Pair
	}
	return Wrapper
}
