package graph

import (
	"sync/atomic"

	"github.com/ctx/ctx/internal/index"
)

// A Keeper holds a graph between the operations of one process, so that what was linked for
// one question serves the next until a file changes. It is safe for concurrent use.
type Keeper struct {
	kept atomic.Pointer[Graph]
}

// maxKept bounds the memory of a kept graph, in bytes of the source that it has linked.
const maxKept = 128 << 20

// Take returns a graph of v that is the caller's alone.
func (k *Keeper) Take(v *index.View) *Graph {
	g := k.kept.Swap(nil)
	if g == nil || !g.View().SameFacts(v) {
		return New(v)
	}
	g.ev.View.View, g.view.View = v, v
	return g
}

// Keep takes a graph that its user has finished with.
func (k *Keeper) Keep(g *Graph) {
	if g.ev.Linked() <= maxKept {
		k.kept.Store(g)
	}
}
