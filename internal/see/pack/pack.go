// Package pack lays symbols out as text within a token budget: by file, in
// source order, with the imports and enclosing headers that they need.
package pack

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
)

// An Entry is one symbol on a page.
type Entry struct {
	Sym                index.Sym
	Form               api.ItemForm
	ID, Hash           string
	StartLine, EndLine int
}

// A Packer makes pages from one view, and keeps the excerpts that they share.
// It serves one goroutine at a time.
type Packer struct {
	p        *project.Project
	view     *index.View
	count    tokencount.Counter
	excerpts map[excerptKey]*excerpt
	// The symbols of a minified file all show the same long line, which is masked, counted and kept once.
	masked map[stretch]string
	priced map[string]*excerpt // by text
	err    error
}

// New returns a Packer that measures with count.
func New(p *project.Project, v *index.View, count tokencount.Counter) *Packer {
	return &Packer{
		p: p, view: v, count: count,
		excerpts: map[excerptKey]*excerpt{}, masked: map[stretch]string{}, priced: map[string]*excerpt{},
	}
}

// Err returns the first failure to read a file. Such a file's symbols fit on no page.
func (k *Packer) Err() error { return k.err }

// Guess returns roughly what a function costs in full, without reading its file.
func (k *Packer) Guess(s index.Sym) int {
	const title = 25
	f := k.view.File(s.File)
	return title + k.view.Symbol(s).Span.Len()*f.Tokens/max(f.Size, 1)
}

// A Page is a text that is being filled.
type Page struct {
	*Packer
	budget, used int
	placed       []placement // in the order of adding
	paid         map[surrounding]bool
}

type placement struct {
	*excerpt
	title string
}

// Page returns an empty page. A budget of 0 is no limit.
func (k *Packer) Page(budget int) *Page {
	return &Page{Packer: k, budget: cmp.Or(budget, math.MaxInt32), paid: map[surrounding]bool{}}
}

// Reserve sets tokens aside for what the caller puts around the symbols. A negative n gives them back.
func (pg *Page) Reserve(n int) { pg.used += n }

// Used returns the tokens that are spent or reserved.
func (pg *Page) Used() int { return pg.used }

// Left returns the tokens that are still free.
func (pg *Page) Left() int { return max(0, pg.budget-pg.used) }

// Add puts a symbol on the page in full or as a signature, and reports whether
// it fits. The label, which may be empty, ends its title line.
func (pg *Page) Add(s index.Sym, form api.ItemForm, label string) bool {
	hopeless := form == api.FormFull && pg.view.Symbol(s).Kind.Callable() && pg.Guess(s)/4 > pg.Left()
	return !hopeless && pg.place(pg.excerpt(s, form), label)
}

// Truncate puts as many of a symbol's first lines on the page as limit tokens
// allow, and reports whether that was more than none.
func (pg *Page) Truncate(s index.Sym, label string, limit int) bool {
	whole := pg.excerpt(s, api.FormFull)
	if whole == nil {
		return false
	}
	limit = min(limit, pg.Left())
	fits, tooMany := 0, strings.Count(whole.text, "\n")
	for fits+1 < tooMany {
		if lines := (fits + tooMany) / 2; pg.cost(pg.truncated(whole, lines), label) <= limit {
			fits = lines
		} else {
			tooMany = lines
		}
	}
	return fits > 0 && pg.place(pg.truncated(whole, fits), label)
}

func (pg *Page) cost(e *excerpt, label string) int {
	cost := e.cost + pg.count(e.title(label))
	for _, s := range e.needs {
		if !pg.paid[s] {
			cost += pg.count(s.text)
		}
	}
	return cost
}

func (pg *Page) place(e *excerpt, label string) bool {
	if e == nil {
		return false
	}
	cost := pg.cost(e, label)
	if cost > pg.Left() {
		return false
	}
	for _, s := range e.needs {
		pg.paid[s] = true
	}
	pg.used, pg.placed = pg.used+cost, append(pg.placed, placement{e, e.title(label)})
	return true
}

func (pg *Page) inOrder() []placement {
	return slices.SortedStableFunc(slices.Values(pg.placed), func(a, b placement) int { return a.Sym.Compare(b.Sym) })
}

// Entries lists what is on the page, in the order of its text.
func (pg *Page) Entries() []Entry {
	entries := make([]Entry, len(pg.placed))
	for i, pl := range pg.inOrder() {
		entries[i] = pl.Entry
	}
	return entries
}

// Text returns what frame makes of the page's symbols, and its tokens. The budget
// bounds all of that: the latest symbols are taken off until it holds, and frame
// is asked again each time. A frame that is too large even alone loses its last lines.
func (pg *Page) Text(frame func(body string) string) (text string, cost int) {
	for {
		text = frame(body(pg.inOrder()))
		if cost = pg.count(text); cost <= pg.budget {
			return text, cost
		}
		if len(pg.placed) == 0 {
			for ; cost > pg.budget; cost = pg.count(text) {
				text = text[:strings.LastIndexByte(text[:len(text)-1], '\n')+1]
			}
			return text, cost
		}
		pg.placed = pg.placed[:len(pg.placed)-1]
	}
}

// File returns the part of the page's text that is of one file.
func (pg *Page) File(id index.FileID) string {
	return body(slices.DeleteFunc(pg.inOrder(), func(pl placement) bool { return pl.Sym.File != id }))
}

// body prints the symbols among their surroundings, each of those once. Symbols
// that share their lines have their titles above one copy of them.
func body(ordered []placement) string {
	var parts []surrounding
	shown := make(map[index.Sym]bool, len(ordered))
	for i, pl := range ordered {
		shown[pl.Sym] = true
		for _, s := range pl.needs {
			if s.heads == noSymbol || !shown[index.Sym{File: s.file, N: s.heads}] {
				parts = append(parts, s)
			}
		}
		own := surrounding{file: pl.Sym.File, offset: pl.offset, text: pl.title}
		if i+1 == len(ordered) || !pl.repeats(ordered[i+1].excerpt) {
			own.text += pl.text
		}
		parts = append(parts, own)
	}
	slices.SortStableFunc(parts, func(a, b surrounding) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.offset, b.offset))
	})
	var b strings.Builder
	for _, part := range slices.Compact(parts) {
		b.WriteString(part.text)
	}
	return b.String()
}
