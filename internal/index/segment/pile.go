package segment

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/terms"
)

// A pile collects postings in heaps, by the first bits of their terms. The lists of all
// terms are too many for the processor's cache, and those of one heap are not.
type pile struct {
	heaps [1 << heapBits]heap
}

const heapBits = 7

// A heap is postings in the order of adding. It grows by pages, so that nothing is copied.
type heap struct {
	full [][]termPosting
	page []termPosting
}

const pageSize = 256

// A termPosting is packed into 16 bytes, since the postings are most of a builder's memory.
type termPosting struct {
	term     terms.Term
	document int32
	unitUse  uint32 // a file has fewer symbols than bytes, and so fewer than 1<<24
}

// add takes the postings of a term in the order of their documents.
func (p *pile) add(t terms.Term, posting Posting) {
	h := &p.heaps[t>>(64-heapBits)]
	if len(h.page) == pageSize {
		h.full, h.page = append(h.full, h.page), make([]termPosting, 0, pageSize)
	}
	h.page = append(h.page, termPosting{t, posting.Document, uint32(posting.Unit)<<8 | uint32(posting.Use)})
}

// A list is the encoded postings of one term.
type list struct {
	term  terms.Term
	count int32
	last  int32 // the document of the latest posting
	wire.Writer
}

// lists returns a list for each term, in their order. The pile is spent.
func (p *pile) lists() []list {
	var sorted [len(p.heaps)][]list
	var workers sync.WaitGroup
	n := runtime.GOMAXPROCS(0)
	for first := range n {
		workers.Go(func() {
			byTerm, scratch := map[terms.Term]int{}, []list{}
			for i := first; i < len(p.heaps); i += n {
				clear(byTerm)
				scratch = p.heaps[i].appendLists(scratch[:0], byTerm)
				sorted[i], p.heaps[i] = slices.Clone(scratch), heap{}
			}
		})
	}
	workers.Wait()
	return slices.Concat(sorted[:]...)
}

func (h *heap) appendLists(lists []list, byTerm map[terms.Term]int) []list {
	for _, page := range append(h.full, h.page) {
		for _, p := range page {
			i, ok := byTerm[p.term]
			if !ok {
				i = len(lists)
				byTerm[p.term], lists = i, append(lists, list{term: p.term})
			}
			l := &lists[i]
			l.Uint(int(p.document - l.last))
			l.Uint(int(p.unitUse >> 8))
			l.Byte(byte(p.unitUse))
			l.count, l.last = l.count+1, p.document
		}
	}
	slices.SortFunc(lists, func(a, b list) int { return cmp.Compare(a.term, b.term) })
	return lists
}
