package index

import (
	"sync/atomic"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
)

// A slot holds what has been loaded for one file.
type slot struct {
	outline atomic.Pointer[facts.Outline]
	links   atomic.Pointer[facts.Links]
	source  atomic.Pointer[text.Doc]
	inner   atomic.Pointer[facts.Outline]
}

// slots has one for each file of a view. They are made a page at a time, so a small question of a large tree makes few.
type slots []atomic.Pointer[[slotsPerPage]slot]

const slotsPerPage = 32

func newSlots(files int) slots { return make(slots, files/slotsPerPage+1) }

func (s slots) of(id FileID) *slot {
	page := &s[id/slotsPerPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([slotsPerPage]slot))
	}
	return &page.Load()[id%slotsPerPage]
}

func (s slots) clone() slots {
	clone := make(slots, len(s))
	for i := range s {
		page := s[i].Load()
		for n := 0; page != nil && n < slotsPerPage; n++ {
			from, to := &page[n], clone.of(FileID(i*slotsPerPage+n))
			to.outline.Store(from.outline.Load())
			to.links.Store(from.links.Load())
			to.source.Store(from.source.Load())
			to.inner.Store(from.inner.Load())
		}
	}
	return clone
}
