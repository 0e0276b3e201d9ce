package related

import (
	"math"
	"sync"

	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/terms"
)

const (
	// A term tells too little for its cost if more symbols have it than this, and than one in commonTerm.
	maxPostings, commonTerm = 800, 100
	// minSimilarity keeps out a symbol that shares only common names.
	minSimilarity = 0.06
)

// stopTerms are keywords and function words. They relate nothing, which rarity
// cannot tell in a small repository, and they have the longest postings in a large one.
var stopTerms = sync.OnceValue(func() map[terms.Term]bool {
	stop := map[terms.Term]bool{}
	for _, c := range terms.Of([]byte(`def func function fn fun return if else elif for while in is not and or as
		const let var mut pub public private protected static final void export new self this cls pass end
		none null nil true false err error int str string bool the an of to be it that with on by`)) {
		stop[c.Term] = true
	}
	return stop
})

// An overlap is what one symbol's text shares with a query.
type overlap struct {
	sym    index.Sym
	cosine [2]float32 // by kind of term: words, identifiers
	rare   [2]float32 // each shared term counts 1/n, where n other symbols have it
	rarest float32    // the largest of those among identifiers
	cover  float32    // the part of the query's identifiers that it has, by weight

	namesChange, namesOwner float32 // the rarity of the changed symbol's name or type, if it has that
}

func (o *overlap) similarity() float32 {
	return (o.cosine[terms.Word] + o.cosine[terms.Identifier]) / 2
}

// overlaps compares one query with every symbol that shares a term with it.
type overlaps struct {
	list   []overlap
	places [][]int32              // by file and symbol: an index into list, plus one
	best   []index.Sym            // those that are similar at all, the most promising first
	rarity map[terms.Term]float32 // of the query's terms, from 0 to 1
}

// compareText looks up the terms of the changed symbol.
func (s *search) compareText() error {
	doc, err := s.view.Source(s.seed.File)
	if err != nil {
		return err
	}
	var pieces [][]byte
	for _, d := range s.definitions {
		pieces = append(pieces, s.view.Outline(d.File).OwnText(d.N, doc.Text)...)
	}
	seed := s.view.Symbol(s.seed)
	query := new(terms.Counter).Count(append(pieces, []byte(owner(seed)))...)
	s.text = s.overlapsOf(query, identifier(seed.Name), identifier(owner(seed)))
	return nil
}

// identifier returns the term for the last whole identifier in name, or 0.
func identifier(name string) terms.Term {
	counts := terms.Of([]byte(name))
	if len(counts) == 0 {
		return 0
	}
	return counts[len(counts)-1].Term
}

func (s *search) overlapsOf(query []terms.Count, name, owner terms.Term) *overlaps {
	all := &overlaps{rarity: make(map[terms.Term]float32, len(query))}
	if len(query) == 0 {
		return all
	}
	all.places, all.list = make([][]int32, s.view.Len()), make([]overlap, 0, min(s.view.Units(), 16<<10))
	units, searcher := float64(s.view.Units()+1), s.view.Searcher()
	var squares [2]float32
	var coverable float32
	for _, c := range query {
		if stopTerms()[c.Term] {
			continue
		}
		postings := searcher.AtMost(max(maxPostings, s.view.Units()/commonTerm), c.Term)
		if len(postings) == 0 {
			continue
		}
		rarity := float32(math.Log(units/float64(len(postings))) / math.Log(units))
		all.rarity[c.Term] = rarity
		// Stored weights know nothing of rarity, so the query applies it for both sides.
		kind, weight, rare := c.Term.Kind(), float32(c.Weight())*rarity*rarity, 1/float32(max(1, len(postings)-1))
		squares[kind] += weight * weight
		if kind == terms.Identifier {
			coverable += rarity * rarity
		}
		for _, p := range postings {
			o := s.overlapAt(all, p)
			if o == nil {
				continue
			}
			o.cosine[kind] += weight * p.Weight()
			o.rare[kind] += rare
			if kind == terms.Identifier {
				o.rarest, o.cover = max(o.rarest, rare), o.cover+rarity*rarity
				o.namesChange += rarity * yes(c.Term == name)
				o.namesOwner += rarity * yes(c.Term == owner)
			}
		}
	}
	all.finish(squares, coverable)
	return all
}

// overlapAt returns the overlap of a posting's symbol, or nil if that can be no candidate.
func (s *search) overlapAt(all *overlaps, p index.Posting) *overlap {
	if all.places[p.File] == nil {
		f := s.view.File(p.File)
		if all.places[p.File] = []int32{}; s.seedIsTest || !f.Test {
			all.places[p.File] = make([]int32, f.Symbols)
		}
	}
	places := all.places[p.File]
	if p.N < 0 || int(p.N) >= len(places) {
		return nil
	}
	if places[p.N] == 0 {
		all.list = append(all.list, overlap{sym: p.Sym()})
		places[p.N] = int32(len(all.list))
	}
	return &all.list[places[p.N]-1]
}

// finish scales the sums by the query's totals, and finds the best.
func (all *overlaps) finish(squares [2]float32, coverable float32) {
	promise := map[index.Sym]float32{}
	for i := range all.list {
		o := &all.list[i]
		for kind, square := range squares {
			o.cosine[kind] /= sqrt(max(square, 1e-9))
		}
		o.cover /= max(coverable, 1e-9)
		if o.similarity() >= minSimilarity || o.rarest >= 0.25 && o.similarity() >= minSimilarity/2 {
			// Cover offsets the way that a cosine favours short texts, which change least.
			promise[o.sym] = o.similarity() + o.cover/2 + o.rarest/8
		}
	}
	all.best = descending(promise, index.Sym.Compare)
}

func (all *overlaps) of(sym index.Sym) *overlap {
	if all.places != nil && sym.N < len(all.places[sym.File]) && all.places[sym.File][sym.N] > 0 {
		return &all.list[all.places[sym.File][sym.N]-1]
	}
	return &overlap{}
}

// mass returns how rare the words or identifiers of a name are that the query has too.
func (all *overlaps) mass(name nameTerms, kind terms.Kind) float32 {
	var sum float32
	for _, t := range name {
		if t.Kind() == kind {
			sum += all.rarity[t]
		}
	}
	return sum
}

func (s *search) describeText(sym index.Sym, x *Vector) {
	o, n := s.text.of(sym), s.names(sym)
	x[words], x[identifiers] = sqrt(o.cosine[terms.Word]), sqrt(o.cosine[terms.Identifier])
	x[rareWords], x[rareIdentifiers] = log1p(o.rare[terms.Word]), log1p(o.rare[terms.Identifier])
	x[rarestShared], x[covered] = sqrt(o.rarest), sqrt(o.cover)
	x[namesChange], x[namedByChange] = o.namesChange, s.text.mass(n.name, terms.Identifier)
	if x[sameOwner] == 0 {
		x[ownerNamed] = o.namesOwner + s.text.mass(n.owner, terms.Identifier)
	}
}
