package related

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/terms"
	"github.com/ctx/ctx/internal/see/history"
)

// bytesPerLine turns a size into typical lines, so that layout matters less.
const bytesPerLine = 32

// A file holds what all changes ask about one file.
type file struct {
	functions int
	ordinal   []int // by symbol: how many functions come before it
	folders   []string
	path      nameTerms
	names     map[int]*names
	past      *history.File
}

// nameTerms are the terms of a short text.
type nameTerms []terms.Term

type names struct{ name, owner, signature nameTerms }

func (r *Ranker) file(id index.FileID) *file {
	if f := r.files[id]; f != nil {
		return f
	}
	name, symbols := r.view.Path(id), r.view.Outline(id).Symbols
	folders := strings.Split(name, "/")
	f := &file{ordinal: make([]int, len(symbols)), folders: folders[:len(folders)-1], names: map[int]*names{}, past: r.history.File(name)}
	f.path = r.termsOf(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	for n := range symbols {
		if f.ordinal[n] = f.functions; symbols[n].Kind.Callable() {
			f.functions++
		}
	}
	r.files[id] = f
	return f
}

func (r *Ranker) names(sym index.Sym) *names {
	f := r.file(sym.File)
	if f.names[sym.N] == nil {
		s := r.view.Symbol(sym)
		_, parameters, _ := strings.Cut(s.Signature, s.Name)
		f.names[sym.N] = &names{r.termsOf(s.Name), r.termsOf(owner(s)), r.termsOf(parameters)}
	}
	return f.names[sym.N]
}

func (r *Ranker) termsOf(text string) nameTerms {
	counts := r.counter.Count([]byte(text))
	list := make(nameTerms, len(counts))
	for i, c := range counts {
		list[i] = c.Term
	}
	return list
}

// jaccard returns the part of the terms of one kind in a or b that are in both.
func jaccard(a, b nameTerms, kind terms.Kind) float32 {
	both, sum := 0, 0
	for _, t := range a {
		if t.Kind() == kind {
			if sum++; slices.Contains(b, t) {
				both++
			}
		}
	}
	for _, t := range b {
		if t.Kind() == kind {
			sum++
		}
	}
	return float32(both) / float32(max(1, sum-both))
}

// owner returns the name of the type that s belongs to, or is.
func owner(s *facts.Symbol) string {
	if s.Kind.Container() {
		return s.Qualified
	}
	return strings.TrimSuffix(strings.TrimSuffix(s.Qualified, s.Name), ".")
}

// isConstructor also knows the functions that languages without constructors use as such.
// A shape compares the place, name and size of candidates with those of the changed symbol.
type shape struct {
	*search
	symbol    *facts.Symbol
	seedFile  *file
	seedNames *names
}

func (s *search) newShape() shape {
	return shape{s, s.view.Symbol(s.seed), s.file(s.seed.File), s.names(s.seed)}
}

func (s shape) describe(sym index.Sym, x *Vector) {
	c, f, n := s.view.Symbol(sym), s.file(sym.File), s.names(sym)
	s.describePlace(sym, x)
	x[sameOwner] = x[sameFolder] * yes(owner(c) != "" && owner(c) == owner(s.symbol))

	x[sameName] = yes(c.Name == s.symbol.Name)
	x[similarName] = jaccard(n.name, s.seedNames.name, terms.Word)
	x[similarSignature] = jaccard(n.signature, s.seedNames.signature, terms.Identifier)
	x[similarOwner] = (1 - x[sameOwner]) * jaccard(n.owner, s.seedNames.owner, terms.Word)
	x[similarPath] = (1 - x[sameFile]) * jaccard(f.path, s.seedFile.path, terms.Word)

	x[size] = log1p(c.Span.Len() / bytesPerLine)
	x[docShare] = float32(c.Doc.Len()) / float32(max(1, c.Span.Len()))
	x[signatureSize] = log1p(len(n.signature))
	x[fileSize] = log1p(f.functions)
	x[constructor] = yes(c.Constructs())
	x[exported] = yes(c.Flags&facts.Exported != 0)
	x[bodiless] = yes(c.Flags&facts.Bodiless != 0)
	x[testMismatch] = yes(s.view.IsTest(sym) != s.seedIsTest)
}

func (s shape) describePlace(sym index.Sym, x *Vector) {
	f := s.file(sym.File)
	shared := 0
	for shared < min(len(f.folders), len(s.seedFile.folders)) && f.folders[shared] == s.seedFile.folders[shared] {
		shared++
	}
	steps := len(f.folders) + len(s.seedFile.folders) - 2*shared
	x[sameFolder], x[folderDistance] = yes(steps == 0), log1p(steps)
	x[otherLanguage] = yes(s.view.File(sym.File).Language != s.view.File(s.seed.File).Language)
	if x[sameFile] = yes(sym.File == s.seed.File); sym.File != s.seed.File || s.seed.N == facts.ModuleIndex {
		return
	}
	c := s.view.Symbol(sym)
	apart := max(1, f.ordinal[sym.N]-f.ordinal[s.seed.N], f.ordinal[s.seed.N]-f.ordinal[sym.N])
	lines := max(0, c.StartLine-s.symbol.EndLine, s.symbol.StartLine-c.EndLine)
	x[nearness], x[lineNearness], x[adjacent] = 1/sqrt(apart), 1/sqrt(1+float32(lines)/30), yes(apart == 1)
}
