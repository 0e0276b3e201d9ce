package rename

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/unindexed"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
)

// A source is a file that a rename looks into.
type source struct {
	path    string
	doc     *text.Doc
	id      index.FileID
	indexed bool
	absent  bool // it lies outside the sparse checkout
	sites   []*site
	edits   []text.Edit

	// These are filled on demand, since the graph accounts for most words without a parse.
	parsed   *facts.File
	literals []facts.Literal
	shown    *text.Doc
}

func (s *source) parse() facts.Parsed {
	if s.parsed == nil {
		if s.parsed = lang.All().Parse(s.path, s.doc); s.parsed.Parsed != nil {
			s.literals = s.parsed.Parsed.Literals()
		}
	}
	return s.parsed.Parsed
}

// siteAt returns the site that starts at offset, or nil.
func (s *source) siteAt(offset int) *site {
	if i, ok := slices.BinarySearchFunc(s.sites, offset, func(s *site, at int) int { return s.span.Start - at }); ok {
		return s.sites[i]
	}
	return nil
}

// literalAt returns the comment or string that holds offset.
func (s *source) literalAt(offset int) (facts.Literal, bool) {
	s.parse()
	i := sort.Search(len(s.literals), func(i int) bool { return s.literals[i].Span.End > offset })
	if i < len(s.literals) && s.literals[i].Span.Contains(offset) {
		return s.literals[i], true
	}
	return facts.Literal{}, false
}

// nodeAt returns the innermost node at offset, in a language that has a syntax.Tree.
func (s *source) nodeAt(offset int) syntax.Node {
	if tree, ok := s.parse().(interface{ NodeAt(offset int) syntax.Node }); ok {
		return tree.NodeAt(offset)
	}
	return syntax.Node{}
}

// sourceAt returns the file at a path, which it reads and adds to r.sources if need be.
func (r *renaming) sourceAt(name string) (*source, error) {
	if i, found := r.sourceIndex(name); found {
		return r.sources[i], nil
	}
	s := &source{path: name}
	var err error
	if s.id, s.indexed = r.view.Lookup(name); s.indexed {
		s.doc, err = r.view.Source(s.id)
	} else {
		_, s.doc, err = r.project.Repo.Read(name)
	}
	if err != nil {
		return nil, err
	}
	r.keep(s)
	return s, nil
}

func (r *renaming) sourceIndex(name string) (int, bool) {
	return slices.BinarySearchFunc(r.sources, name, func(s *source, name string) int { return strings.Compare(s.path, name) })
}

// keep adds a file to r.sources, unless it is there.
func (r *renaming) keep(s *source) {
	if i, found := r.sourceIndex(s.path); !found {
		r.sources = slices.Insert(r.sources, i, s)
	}
}

// open adds to r.sources at least the files that have a word.
func (r *renaming) open(ctx context.Context, word string) error {
	for _, id := range r.filesThatMayHold(word) {
		if _, err := r.sourceAt(r.view.Path(id)); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return r.openOutsiders(ctx, word)
}

// maxForeignSites keeps a data file, which cannot use the symbol, from filling the result.
const maxForeignSites = 100

// search finds every occurrence of the old name as a word.
func (r *renaming) search(ctx context.Context) error {
	outside, err := unindexed.List(ctx, r.project, r.view, r.mayUseSymbol)
	if err != nil {
		return err
	}
	r.outsiders = outside.Files
	r.warnOf("not searched", outside.Unsearched)
	if err := r.open(ctx, r.old); err != nil {
		return err
	}
	for _, s := range r.sources {
		spans := r.withRespelled(s, s.find(r.old))
		if len(spans) > maxForeignSites && !r.mayUseSymbol(s.path) {
			r.warnings = append(r.warnings, fmt.Sprintf("%s has the word %d times; only the first %d are listed", s.path, len(spans), maxForeignSites))
			spans = spans[:maxForeignSites]
		}
		for _, span := range spans {
			s.sites = append(s.sites, &site{source: s, span: span})
		}
		r.sites = append(r.sites, s.sites...)
	}
	if len(r.sites) > edit.MaxEdits {
		return refusal.New(api.LimitExceeded, "%s occurs more than %d times. Make the edit with a tool that streams, such as sed.", r.old, edit.MaxEdits)
	}
	return nil
}

// filesThatMayHold lists, in order, at least the indexed files that have the word.
func (r *renaming) filesThatMayHold(word string) []index.FileID {
	files := r.view.Mentioning(word)
	files = append(files, r.view.Containing(word)...)
	// The index may join words where a neighbour does not, as at the dot that assembly puts before a name.
	for id := range index.FileID(r.view.Len()) {
		if name := r.view.Path(id); slices.Contains(r.rules.Neighbours, path.Ext(name)) && lang.For(name) == nil {
			files = append(files, id)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func languageOf(name string) string {
	if l := lang.For(name); l != nil {
		return l.Name()
	}
	return facts.Plain
}

// inFamily reports whether a file's language is of the target's family.
func (r *renaming) inFamily(name string) bool {
	l := lang.For(name)
	return l != nil && l.Family() == r.language.Family()
}

// mayUseSymbol reports whether code in a file of this name can refer to the target.
func (r *renaming) mayUseSymbol(name string) bool {
	return r.inFamily(name) || slices.Contains(r.rules.Neighbours, path.Ext(name))
}

// find returns where name stands in the file as a whole name of its language.
func (s *source) find(name string) []text.Span {
	src, own := s.doc.Text, rulesOf(s.path)
	return slices.DeleteFunc(slices.Collect(text.Words(src, name)), func(word text.Span) bool {
		return word.Start > 0 && strings.IndexByte(own.SignsBefore, src[word.Start-1]) >= 0 ||
			word.End < len(src) && strings.IndexByte(own.SignsAfter, src[word.End]) >= 0
	})
}
