package testedit

import (
	"hash/fnv"
	"io"
	"slices"

	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/rules"
)

// A shape is what is compared of a test or a helper.
type shape struct {
	tokens     []string
	sum        uint64 // of tokens
	blankedSum uint64 // of tokens, with literals and expected values all alike
	frame      int    // how many tokens are neither data, nor passed to the code under test

	checks  []check
	reached tally // of checks, with those of a helper in place of its call
	helpers map[string]*shape
	skips   []string
	raises  []string // the names or messages of the errors that it expects
	muted   int      // how many stretches of code cannot be reached, or cannot fail

	rows      int
	tablesSum uint64
}

func sumOf(words []string) uint64 {
	h := fnv.New64a()
	for _, word := range words {
		_, _ = io.WriteString(h, word+"\x00")
	}
	return h.Sum64()
}

func tokensOf(nodes ...*code.Node) (tokens []string) {
	for _, n := range nodes {
		n.Walk(func(t *code.Node) bool {
			if t.IsToken() && t.Kind != code.Filler && (t.Kind != code.Sign || !t.Parent.Is(code.Group)) {
				tokens = append(tokens, t.Token)
			}
			return true
		})
	}
	return tokens
}

// checksSum is the same for tests that assert the same, and 0 for one that asserts nothing.
func (s *shape) checksSum() uint64 {
	if len(s.checks) == 0 {
		return 0
	}
	keys := make([]string, len(s.checks))
	for i, c := range s.checks {
		keys[i] = c.actual + "\x00" + c.expected
	}
	return sumOf(keys)
}

// A reader works out the shape of one test or helper.
type reader struct {
	*shape
	file     *testFile
	rules    *rules.Cases
	mentions map[string]int      // of each token
	asserts  map[*code.Node]bool // the assertions, and the calls of helpers that have some
	expected map[*code.Node]bool // the values that an assertion demands exactly
	tables   map[*code.Node]bool
}

func (f *testFile) shapeOf(c rules.Case) *shape {
	r := reader{
		&shape{tokens: tokensOf(c.Code...), rows: c.Rows, helpers: map[string]*shape{}}, f, &f.Rules.Cases,
		map[string]int{}, map[*code.Node]bool{}, map[*code.Node]bool{}, map[*code.Node]bool{},
	}
	for _, token := range r.tokens {
		r.mentions[token]++
	}
	for _, table := range c.Tables {
		r.addTable(table)
	}
	for _, n := range c.Code {
		r.visit(n, 0)
	}
	var blanked []string
	for _, n := range c.Code {
		blanked = r.appendBlanked(blanked, n)
		r.countFrame(n)
	}
	r.sum, r.blankedSum = sumOf(r.tokens), sumOf(blanked)
	slices.Sort(r.skips)
	r.skips = slices.Compact(r.skips)
	return r.shape
}

// isData reports whether n is made of literals alone.
func isData(n *code.Node) bool {
	return n.IsLiteral() || n.Is(code.List, code.Pair, code.Group) && !slices.ContainsFunc(n.Items(), func(item *code.Node) bool { return !isData(item) }) ||
		n.Is(code.Operation) && len(n.Children) == 2 && n.Children[1].Is(code.Number)
}

func (r *reader) appendBlanked(tokens []string, n *code.Node) []string {
	n.Walk(func(n *code.Node) bool {
		if r.expected[n] || isData(n) {
			tokens = append(tokens, "")
			return false
		}
		if n.IsToken() {
			tokens = append(tokens, tokensOf(n)...)
		}
		return true
	})
	return tokens
}

// countFrame counts a dotted name as one token, so that dropping a qualifier loses nothing.
func (r *reader) countFrame(n *code.Node) {
	previous := ""
	n.Walk(func(n *code.Node) bool {
		passed := n.Is(code.Arguments) && !r.asserts[n.Parent] || n.Is(code.List) && !r.isOperand(n)
		if passed && !holdsStatements(n) || r.expected[n] || n.Is(code.Parameters, code.Type, code.Import) {
			return false
		}
		if n.IsToken() && n.Kind != code.Filler {
			if n.Token != "," && n.Token != "." && previous != "." {
				r.frame++
			}
			previous = n.Token
		}
		return true
	})
}

func holdsStatements(n *code.Node) bool {
	return n.Find(func(n *code.Node) bool { return n.Is(code.Block) && n.Item(0) != nil }) != nil
}

// isOperand reports whether n is passed to an assertion.
func (r *reader) isOperand(n *code.Node) bool { return r.asserts[n.Above(code.Call)] }

// addTable counts the rows of the lists that source is, or names.
func (r *reader) addTable(source *code.Node) {
	source.Walk(func(n *code.Node) bool {
		list := n
		if n.Is(code.Name) {
			list = r.file.valueOf(n)
			if !list.Is(code.List) {
				list = list.Child(code.List) // below its type
			}
		}
		if !list.Is(code.List) {
			return !n.Is(code.Function, code.Type)
		}
		if !r.tables[list] {
			if _, known := r.file.tableSums[list]; !known {
				r.file.tableSums[list] = sumOf(tokensOf(list))
			}
			r.tables[list], r.tablesSum = true, r.tablesSum*31+r.file.tableSums[list]
			r.rows += len(list.Items())
		}
		return false
	})
}
