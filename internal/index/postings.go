package index

import (
	"math"
	"slices"

	"github.com/ctx/ctx/internal/index/segment"
	"github.com/ctx/ctx/internal/index/terms"
)

// owners maps the documents of each part to the files of a view that have that content.
type owners struct {
	first  [][]FileID // by part and document; none if the view does not use it
	unused []int      // by part: how many of its units are in documents that the view does not use
	next   []FileID   // the next file with the same document
	units  []int32    // the number of each file's first unit, and then the total
	norms  []string   // by file
}

const none FileID = -1

func (l *layout) ownersIn(m *manifest) *owners {
	o := &owners{first: make([][]FileID, len(m.parts)), unused: make([]int, len(m.parts)),
		next: make([]FileID, len(l.at)), units: make([]int32, len(l.at)+1), norms: make([]string, len(l.at))}
	for id, at := range l.at {
		e := &m.entries[at]
		o.units[id+1], o.norms[id] = o.units[id]+int32(e.Units()), e.Norms
		p := slices.Index(m.parts, e.part)
		if p < 0 {
			continue
		}
		if o.first[p] == nil {
			o.first[p], o.unused[p] = slices.Repeat([]FileID{none}, e.part.documents), e.part.units
		}
		if o.first[p][e.number] == none {
			o.unused[p] -= e.Units()
		}
		o.next[id], o.first[p][e.number] = o.first[p][e.number], FileID(id)
	}
	return o
}

// A Posting says that a symbol's own text, without that of its members, has a term.
type Posting struct {
	File FileID
	N    int32 // as in Sym
	// Norm is the length of the symbol's vector of damped counts, over terms of this
	// kind. Its square is a measure of the text's size.
	Norm float32
	Use  Use
}

// Weight returns the term's share of the symbol's unit vector. It needs nothing
// from other files, so rarity is for the query to apply.
func (p Posting) Weight() float32 { return p.Use.damped() / p.Norm }

// Sym returns the symbol that has the term.
func (p Posting) Sym() Sym { return Sym{p.File, int(p.N)} }

// A Searcher reads postings, keeping its memory between terms. It serves one goroutine.
type Searcher struct {
	view     *View
	postings []Posting
}

// Searcher returns a new reader of the view's postings.
func (v *View) Searcher() *Searcher { return &Searcher{view: v} }

// Postings returns where a term occurs, in no particular order. The result is good until the next call.
func (s *Searcher) Postings(t terms.Term) []Posting { return s.AtMost(math.MaxInt, t) }

// AtMost is Postings, but returns none for a term that has more than limit, without going through them.
func (s *Searcher) AtMost(limit int, t terms.Term) []Posting {
	if !s.collect(t, limit) {
		s.view.heal()
		s.collect(t, limit)
	}
	return s.postings
}

func (s *Searcher) collect(t terms.Term, limit int) (intact bool) {
	c := s.view.content.Load()
	o, norms, kind := c.owners(), norms(), int32(min(t.Kind(), terms.Identifier))
	s.postings = s.postings[:0]
	entries, least := make([]segment.Entry, len(c.parts)), 0
	for i, p := range c.parts {
		if o.first[i] == nil {
			continue
		}
		var err error
		if entries[i], err = p.Lookup(t); err != nil {
			return false
		}
		if least += max(0, entries[i].Long-o.unused[i]); least > limit {
			return true
		}
	}
	s.postings = slices.Grow(s.postings, least)
	for i, p := range c.parts {
		first := o.first[i]
		list, err := p.Postings(entries[i])
		if err != nil {
			return false
		}
		for stored := range list.All {
			for id := first[stored.Document]; id != none; id = o.next[id] {
				s.postings = append(s.postings, Posting{id, stored.Unit - 1, norms[o.norms[id][2*stored.Unit+kind]], Use(stored.Use)})
			}
			if len(s.postings) > limit {
				s.postings = s.postings[:0]
				return true
			}
		}
	}
	return true
}

func (v *View) filesWith(t terms.Term) []FileID {
	postings := v.Searcher().Postings(t)
	files := make([]FileID, len(postings))
	for i, p := range postings {
		files[i] = p.File
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Mentioning lists, in order, the files whose Links.Names has name.
func (v *View) Mentioning(name string) []FileID { return v.filesWith(terms.Name(terms.Mention, name)) }

// Defining lists, in order, the files that have a symbol of this bare name.
func (v *View) Defining(name string) []FileID { return v.filesWith(terms.Name(terms.Definition, name)) }

// Named lists, in order, the symbols of this bare name. It loads no outline.
func (v *View) Named(name string) []Sym {
	var symbols []Sym
	for _, p := range v.Searcher().Postings(terms.Name(terms.Definition, name)) {
		symbols = append(symbols, p.Sym())
	}
	slices.SortFunc(symbols, Sym.Compare)
	return symbols
}

// Units returns how many units of text there are: one for each symbol, and one more for each file.
func (v *View) Units() int { return int(v.content.Load().owners().units[v.Len()]) }

// Containing lists, in order, the files whose text may have all the words of phrase. It reads none.
func (v *View) Containing(phrase string) []FileID {
	var files []FileID
	narrowed := false
	for _, c := range terms.Of([]byte(phrase)) {
		if c.Term.Kind() != terms.Identifier {
			continue
		}
		with := v.filesWith(c.Term)
		if narrowed {
			with = slices.DeleteFunc(with, func(id FileID) bool { _, found := slices.BinarySearch(files, id); return !found })
		}
		files, narrowed = with, true
	}
	for id := FileID(0); !narrowed && int(id) < v.Len(); id++ { // numbers and single letters are no terms
		files = append(files, id)
	}
	return files
}

// FirstUnits numbers the units: symbol N of a file has the number at that file's
// index, plus N, plus 1. A last element is the total.
func (v *View) FirstUnits() []int32 { return v.content.Load().owners().units }
