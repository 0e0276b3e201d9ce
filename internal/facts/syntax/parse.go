// Package syntax parses source with tree-sitter into a flat tree in Go memory.
// Each language brings its own Grammar.
package syntax

// #include "flatten.h"
import "C"

import (
	"errors"
	"sync"
	"time"
	"unsafe"
)

// MaxDepth bounds the nesting of a tree, so that recursive walks are safe. Real
// code stays below a few hundred levels; long operator chains come closest.
const MaxDepth = 2000

// Ordinary source parses at about 4 MB a second, so only pathological input
// runs out of this time, even on a busy machine.
const (
	baseTimeout    = 10 * time.Second
	timeoutPerByte = 5 * time.Microsecond
)

// The limits that Parse may hit.
var (
	ErrTooDeep = errors.New("too deeply nested")
	ErrTooSlow = errors.New("too slow to parse")
)

// A Grammar is one tree-sitter language. It is loaded on first use.
type Grammar struct {
	// Load returns the language, as its bindings give it.
	Load func() unsafe.Pointer

	once     sync.Once
	language unsafe.Pointer
	kinds    []string
	fields   []string
}

func (g *Grammar) init() {
	g.language = g.Load()
	g.kinds = make([]string, C.ts_language_symbol_count(g.language))
	for i := range g.kinds {
		g.kinds[i] = C.GoString(C.ts_language_symbol_name(g.language, C.uint16_t(i)))
	}
	g.fields = make([]string, C.ts_language_field_count(g.language)+1)
	for i := 1; i < len(g.fields); i++ {
		g.fields[i] = C.GoString(C.ts_language_field_name_for_id(g.language, C.uint16_t(i)))
	}
}

// node mirrors ctx_node in flatten.h.
type node struct {
	start, end          uint32
	parent, prev, after int32
	symbol              uint16
	field, flags        uint8
}

const (
	flagNamed   = C.CTX_NAMED
	flagMissing = C.CTX_MISSING
	flagExtra   = C.CTX_EXTRA
)

// A Tree is a parsed file. It needs no closing.
type Tree struct {
	Src     []byte
	grammar *Grammar
	nodes   []node
}

// Reads reports whether t was parsed with g.
func (t *Tree) Reads(g *Grammar) bool { return t.grammar == g }

// Parse parses src, which may be broken: see Tree.Errors.
func Parse(g *Grammar, src []byte) (*Tree, error) {
	g.once.Do(g.init)
	if v := followed.take(src); v != nil {
		defer followed.put(v)
		return v.advance(g, src)
	}
	raw := g.parse(src, nil)
	defer C.ts_tree_delete(raw)
	return g.flatten(raw, src)
}

// parse returns tree-sitter's own tree, which must be deleted, or nil if time ran out.
func (g *Grammar) parse(src []byte, old unsafe.Pointer) unsafe.Pointer {
	timeout := baseTimeout + time.Duration(len(src))*timeoutPerByte
	return C.ctx_parse(g.language, old, (*C.char)(unsafe.Pointer(unsafe.SliceData(src))), C.uint32_t(len(src)), C.uint64_t(timeout.Microseconds()))
}

func (g *Grammar) flatten(raw unsafe.Pointer, src []byte) (*Tree, error) {
	if raw == nil {
		return nil, ErrTooSlow
	}
	nodes := make([]node, C.ctx_count(raw))
	n := C.ctx_flatten(raw, (*C.ctx_node)(unsafe.Pointer(unsafe.SliceData(nodes))), C.uint32_t(len(nodes)), MaxDepth)
	if n < 0 {
		return nil, ErrTooDeep
	}
	return &Tree{Src: src, grammar: g, nodes: nodes[:n]}, nil
}
