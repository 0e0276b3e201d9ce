package lang_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang"
)

// checkFollowed edits a file at random, and requires the same tree whether or not the file is followed.
func checkFollowed(t *testing.T, f *facts.File, edits int) {
	t.Helper()
	fresh := nodesOf(f)
	if len(fresh) < 2 {
		return
	}
	random := rand.New(rand.NewPCG(1, uint64(len(f.Doc.Text))))
	texts, want := make([][]byte, edits), make([][]node, edits)
	for i := range texts {
		texts[i] = editAtRandom(random, f.Doc.Text, fresh)
		want[i] = nodesOf(lang.Parse(f.Path, text.Plain(texts[i])))
	}
	check := func(src []byte, want []node, what string) {
		got := nodesOf(lang.Parse(f.Path, text.Plain(src)))
		if !slices.Equal(got, want) {
			same := 0
			for same < min(len(got), len(want))-1 && got[same] == want[same] {
				same++
			}
			t.Errorf("%s, %s: got %v, want %v", f.Path, what, got[same], want[same])
		}
	}
	syntax.Follow(f.Doc.Text)
	for i := range texts {
		check(f.Doc.Text, fresh, fmt.Sprint("before edit ", i))
		check(texts[i], want[i], fmt.Sprint("after edit ", i))
	}
}

type node struct {
	kind, field string
	span        text.Span
}

// nodesOf lists the nodes of a file's tree, if tree-sitter made it.
func nodesOf(f *facts.File) (nodes []node) {
	if parsed, ok := f.Parsed.(interface{ Root() syntax.Node }); ok {
		parsed.Root().Walk(func(n syntax.Node) bool {
			nodes = append(nodes, node{n.Kind(), n.FieldName(), n.Span()})
			return true
		})
	}
	return nodes
}

// editAtRandom changes a line or a node of src. Many of the results are valid code.
func editAtRandom(random *rand.Rand, src []byte, nodes []node) []byte {
	pick := func() node { return nodes[1+random.IntN(len(nodes)-1)] }
	lineOf := func(n node) text.Span {
		line, _, _ := bytes.Cut(src[n.span.Start:], []byte("\n"))
		return text.Span{Start: bytes.LastIndexByte(src[:n.span.Start], '\n') + 1, End: min(len(src), n.span.Start+len(line)+1)}
	}
	replace := func(span text.Span, with []byte) []byte { return slices.Concat(src[:span.Start], with, src[span.End:]) }
	n := pick()
	line := lineOf(n)
	above := text.Span{Start: line.Start, End: line.Start}
	switch random.IntN(8) {
	case 0:
		return replace(line, nil)
	case 1:
		return replace(above, lineOf(pick()).Of(src))
	case 2:
		return replace(above, []byte("    "))
	case 3:
		return replace(line, bytes.TrimPrefix(line.Of(src), []byte("    ")))
	case 4:
		return replace(n.span, append([]byte("\n"), n.span.Of(src)...))
	case 5:
		return replace(n.span, nil)
	}
	like := pick()
	for like.kind != n.kind {
		like = pick()
	}
	return replace(n.span, like.span.Of(src))
}
