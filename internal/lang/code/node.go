// Package code is a syntax tree that looks the same in every language, for
// analyses that compare or alter statements. Each language says what its nodes are.
package code

import (
	"iter"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
)

// A Kind is what a node is, in any language.
type Kind uint8

// The kinds. Those from Name to Filler are tokens, and have no children.
const (
	Other Kind = iota

	Name
	Number
	String
	True
	False
	Null
	Sign    // a keyword, an operator or a bracket
	Comment // also a docstring; it lies in File.Comments, and not in the tree
	Filler  // a sign that formatters add and drop, such as a last comma

	Hole      // code inside a string
	Group     // brackets that only group
	Operation // operands and their operator
	Call      // a callee, and last its Arguments
	Arguments
	Pair  // a keyword argument, or a key with its value
	List  // the literal of a list, a tuple, a map or a record
	Index // an element or a slice of something

	Block
	Assign // the first item is what is assigned to, and the last its value
	If     // has the fields Condition, Then and Else
	Loop   // has the field Body
	Leave  // return, break or continue
	Throw
	Function // has the field Body, and unless it is anonymous the field Title
	Parameters
	Decorator
	Type
	Import

	// Wrapper is a node that only holds others. It is not in the tree, where its children take its place.
	Wrapper
)

// The fields that nodes of some kinds have in every language.
const (
	Condition = "condition"
	Then      = "consequence"
	Else      = "alternative"
	Body      = "body"
	Title     = "name"
)

// A File is the code of one file.
type File struct {
	Path     string
	Src      []byte
	Root     *Node
	Comments []*Node // in order
}

// A Node is a token, or a stretch of code. Every method accepts nil, so lookups chain without checks.
type Node struct {
	Kind     Kind
	Rule     string // the grammar's own name for it
	Field    string // the part that it plays in its parent, or ""
	Token    string // the text of a token; "" for any other node
	Span     text.Span
	Parent   *Node
	Children []*Node
}

// Add makes child the last child of n, and returns it.
func (n *Node) Add(child *Node) *Node {
	child.Parent, n.Children = n, append(n.Children, child)
	return child
}

// Join returns a node that stands for several, which keep their parent. It is nil for none.
func Join(nodes []*Node) *Node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	span := text.Span{Start: nodes[0].Span.Start, End: nodes[len(nodes)-1].Span.End}
	return &Node{Span: span, Parent: nodes[0].Parent, Children: nodes}
}

// Is reports whether n is of one of kinds.
func (n *Node) Is(kinds ...Kind) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// IsRule reports whether the grammar calls n by one of rules.
func (n *Node) IsRule(rules ...string) bool { return n != nil && slices.Contains(rules, n.Rule) }

// IsToken reports whether n has text of its own.
func (n *Node) IsToken() bool { return n != nil && Name <= n.Kind && n.Kind <= Filler }

// IsLiteral reports whether n is a number, a string, a truth value or null.
func (n *Node) IsLiteral() bool { return n != nil && Number <= n.Kind && n.Kind <= Null }

func (n *Node) child(matches func(*Node) bool) *Node {
	if n != nil {
		if i := slices.IndexFunc(n.Children, matches); i >= 0 {
			return n.Children[i]
		}
	}
	return nil
}

// Get returns the first child that fills field.
func (n *Node) Get(field string) *Node {
	return n.child(func(c *Node) bool { return c.Field == field })
}

// Child returns the first child of a kind.
func (n *Node) Child(kind Kind) *Node { return n.child(func(c *Node) bool { return c.Kind == kind }) }

// Items returns the children that are no signs: the statements of a block, the elements of a list.
func (n *Node) Items() (items []*Node) {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		if !c.Is(Sign, Filler) {
			items = append(items, c)
		}
	}
	return items
}

// At returns nodes[i], counted from the end if i is negative, or nil.
func At(nodes []*Node, i int) *Node {
	if i < 0 {
		i += len(nodes)
	}
	if i < 0 || i >= len(nodes) {
		return nil
	}
	return nodes[i]
}

// Item returns one of Items, as At does.
func (n *Node) Item(i int) *Node { return At(n.Items(), i) }

// Bare returns n without the brackets that group it.
func (n *Node) Bare() *Node {
	for n.Is(Group) && len(n.Items()) == 1 {
		n = n.Item(0)
	}
	return n
}

// Above returns the nearest node around n that is of one of kinds.
func (n *Node) Above(kinds ...Kind) *Node {
	for n != nil {
		if n = n.Parent; n.Is(kinds...) {
			break
		}
	}
	return n
}

// Walk visits n and its descendants in order, and skips those of a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, c := range n.Children {
			c.Walk(visit)
		}
	}
}

// Find returns the first node in n, itself included, that matches.
func (n *Node) Find(matches func(*Node) bool) (found *Node) {
	n.Walk(func(c *Node) bool {
		if found == nil && matches(c) {
			found = c
		}
		return found == nil
	})
	return found
}

// Has reports whether n or a node in it is of one of kinds.
func (n *Node) Has(kinds ...Kind) bool {
	return n.Find(func(c *Node) bool { return c.Is(kinds...) }) != nil
}

// Mentions reports whether one of names is a token of n.
func (n *Node) Mentions(names ...string) bool {
	return n.Find(func(c *Node) bool { return c.IsToken() && slices.Contains(names, c.Token) }) != nil
}

// Tokens yields the tokens of n, without fillers.
func (n *Node) Tokens() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		n.Find(func(c *Node) bool { return c.IsToken() && c.Kind != Filler && !yield(c) })
	}
}

// Text returns the tokens of n with nothing between them, so that layout makes no difference.
func (n *Node) Text() string {
	if n.IsToken() {
		return n.Token
	}
	var b strings.Builder
	for t := range n.Tokens() {
		b.WriteString(t.Token)
	}
	return b.String()
}

// Unquoted returns the text of n without the quotes around it.
func (n *Node) Unquoted() string {
	s := n.Text()
	if len(s) >= 2 && s[0] == s[len(s)-1] && strings.IndexByte("\"'`", s[0]) >= 0 {
		return s[1 : len(s)-1]
	}
	return s
}

// Innermost returns the smallest node in n that holds the byte at offset.
func (n *Node) Innermost(offset int) *Node {
	for n != nil {
		i, _ := slices.BinarySearchFunc(n.Children, offset+1, func(c *Node, end int) int { return c.Span.End - end })
		if i == len(n.Children) || !n.Children[i].Span.Contains(offset) {
			break
		}
		n = n.Children[i]
	}
	return n
}
