package syntax

// #include "flatten.h"
import "C"

import (
	"bytes"
	"slices"
	"sync"
	"unsafe"
)

// How much is followed at once. Tree-sitter's tree takes some 40 times the memory of its text.
const (
	maxFollowedFiles = 8
	maxFollowedBytes = 512 << 10
)

// Follow says that src is being edited. Parse then keeps its tree, and of each later
// version parses only what has changed. That saves time, and changes no result.
func Follow(src []byte) {
	if len(src) > maxFollowedBytes {
		return
	}
	v := followed.take(src)
	if v == nil {
		v = &version{src: bytes.Clone(src)}
	}
	followed.put(v)
}

// A version is the last text of a followed file that parsed without an error. Until there is one, it has no trees.
type version struct {
	src  []byte
	raw  unsafe.Pointer
	tree *Tree
}

// versions are the followed files that nobody is parsing, the most recent last.
type versions struct {
	mu   sync.Mutex
	idle []*version
}

var followed versions

// take removes the version that has more than half in common with src, and returns it or nil.
func (all *versions) take(src []byte) *version {
	all.mu.Lock()
	defer all.mu.Unlock()
	for i, v := range slices.Backward(all.idle) {
		if head, tail := shared(v.src, src); 2*(head+tail) > max(len(v.src), len(src)) {
			all.idle = slices.Delete(all.idle, i, i+1)
			return v
		}
	}
	return nil
}

// put adds a version, and forgets the oldest that there is no room for.
func (all *versions) put(v *version) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.idle = append(all.idle, v)
	size := 0
	for _, v := range all.idle {
		size += len(v.src)
	}
	for size > maxFollowedBytes || len(all.idle) > maxFollowedFiles {
		size -= len(all.idle[0].src)
		C.ts_tree_delete(all.idle[0].raw)
		all.idle = slices.Delete(all.idle, 0, 1)
	}
}

// advance parses src, and makes it the last version unless it has an error.
func (v *version) advance(g *Grammar, src []byte) (*Tree, error) {
	reusable := v.tree != nil && v.tree.Reads(g)
	if reusable && bytes.Equal(v.src, src) {
		return &Tree{Src: src, grammar: g, nodes: v.tree.nodes}, nil
	}
	var raw unsafe.Pointer
	if reusable {
		raw = v.reparse(g, src)
	}
	if raw == nil {
		raw = g.parse(src, nil)
	}
	tree, err := g.flatten(raw, src)
	if err != nil || C.ctx_has_error(raw) {
		C.ts_tree_delete(raw)
		return tree, err
	}
	C.ts_tree_delete(v.raw)
	v.src, v.raw, v.tree = bytes.Clone(src), raw, tree
	return tree, nil
}

// reparse parses what src has changed. It returns nil if there is an error in it,
// since the way that the parser recovers from one depends on the earlier tree.
func (v *version) reparse(g *Grammar, src []byte) unsafe.Pointer {
	head, tail := shared(v.src, src)
	old := C.ts_tree_copy(v.raw)
	defer C.ts_tree_delete(old)
	// Where blocks end in tokens without width, as Python's do, tree-sitter loses step at the end of a changed
	// one, and reuses nothing after it. A change that is said to reach into the next node puts it back in step.
	for n := v.tree.At(len(v.src) - tail - 1); n.OK(); n = n.Parent() {
		if next := n.Next(); next.OK() && n.End() < next.Start() && next.Start() < next.End() {
			edit(old, v.src[:max(0, n.End()-1)], v.src[:next.Start()+1], v.src[:next.Start()+1])
		}
	}
	edit(old, src[:head], v.src[:len(v.src)-tail], src[:len(src)-tail])
	raw := g.parse(src, old)
	if raw != nil && C.ctx_has_error(raw) {
		C.ts_tree_delete(raw)
		return nil
	}
	return raw
}

// edit marks a change in raw. Its places are given as the text before each.
func edit(raw unsafe.Pointer, start, oldEnd, newEnd []byte) {
	C.ts_tree_edit(raw, &C.TSInputEdit{
		start_byte: C.uint32_t(len(start)), old_end_byte: C.uint32_t(len(oldEnd)), new_end_byte: C.uint32_t(len(newEnd)),
		start_point: pointAfter(start), old_end_point: pointAfter(oldEnd), new_end_point: pointAfter(newEnd),
	})
}

// shared returns how many bytes two texts have in common at their start, and besides those at their end.
func shared(a, b []byte) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

func pointAfter(src []byte) C.TSPoint {
	return C.TSPoint{row: C.uint32_t(bytes.Count(src, []byte{'\n'})), column: C.uint32_t(len(src) - 1 - bytes.LastIndexByte(src, '\n'))}
}
