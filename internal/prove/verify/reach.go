package verify

import (
	"slices"

	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// maxReached bounds the symbols that are followed from one test.
const maxReached = 2000

// testedTheChange reports whether the graph led from a test, before the change, to source that has changed since.
func (v *verification) testedTheChange(s *suspect) bool {
	before := v.set.Before
	file, existed := before.Lookup(s.File)
	cases := v.gate.Cases(s.File, v.gate.Former(v.gate.File(s.File)))
	i := slices.IndexFunc(cases, func(c testedit.Case) bool { return c.Name == s.Name })
	if !existed || i < 0 {
		return false
	}
	span := cases[i].Span
	test := index.Sym{File: file, N: before.Outline(file).At(span.End - 1)}
	open, seen := []index.Sym{test}, map[index.Sym]bool{test: true}
	for ; len(open) > 0 && len(seen) < maxReached; open = open[1:] {
		for _, e := range v.before.Out(open[0]) {
			if seen[e.To] || e.From == test && !span.Contains(e.Offset) { // its symbol may hold other tests too
				continue
			}
			if !before.File(e.To.File).Test && len(v.set.About([]index.Sym{e.To}).Symbols) > 0 {
				return true
			}
			open, seen[e.To] = append(open, e.To), true
		}
	}
	return false
}
