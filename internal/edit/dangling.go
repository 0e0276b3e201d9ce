package edit

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/change"
)

// noteDangling adds to the result of an applied edit the uses that it broke. Only an edit
// that may have broken one needs the index.
func noteDangling(ctx context.Context, p *project.Project, r *api.EditResult, effects []*effect) {
	if r.Dangling = []api.Dangling{}; !slices.ContainsFunc(effects, (*effect).mayBreakUses) {
		return
	}
	set, err := changeOf(ctx, p, effects)
	if err != nil { // the edit stands
		r.Warnings = append(r.Warnings, "what the edit leaves dangling was not checked: "+err.Error())
		return
	}
	r.Dangling = append(r.Dangling, set.Dangling()...)
}

func changeOf(ctx context.Context, p *project.Project, effects []*effect) (*change.Set, error) {
	after, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	former := map[string][]byte{}
	for _, e := range effects {
		former[e.to] = nil
	}
	for _, e := range effects {
		if e.before != nil {
			former[e.from] = append([]byte{}, e.before.Data...) // nil would mean absent
		}
	}
	before, err := after.Overlay(ctx, former)
	if err != nil {
		return nil, err
	}
	return change.Between(before, after)
}

// mayBreakUses reports whether a source file has lost its place, a name or a signature.
func (e *effect) mayBreakUses() bool {
	switch {
	case e.before == nil || lang.For(e.from) == nil:
		return false
	case e.from != e.to || e.parsed == nil:
		return true
	}
	doc, err := lang.Decode(e.from, e.before.Data)
	if err != nil {
		return false
	}
	if e.outline == nil {
		e.outline = lang.Parse(e.from, doc).Outline
	}
	kept := offersOf(e.parsed.Outline)
	for o := range offersOf(e.outline) {
		if !kept[o] {
			return true
		}
	}
	return mayLoseField(&facts.File{Doc: doc, Outline: e.outline}, e.parsed)
}

// mayLoseField reports whether a word has gone from the own text of a type or a constructor, since no outline lists their fields.
func mayLoseField(before, after *facts.File) bool {
	wordsOf := func(f, other *facts.File) map[offer]bool {
		unchanged, words := map[string]bool{}, map[offer]bool{}
		for i := range other.Outline.Symbols {
			unchanged[other.Outline.Symbols[i].Hash] = true
		}
		for n := range f.Outline.Symbols {
			if s := &f.Outline.Symbols[n]; !unchanged[s.Hash] && (s.Kind.Container() || s.Kind == api.KindType || s.Constructs()) {
				for _, piece := range f.Outline.OwnText(n, f.Doc.Text) {
					for word := range text.AllWords(piece) {
						words[offer{name: s.Qualified + "." + string(word)}] = true
					}
				}
			}
		}
		return words
	}
	kept := wordsOf(after, before)
	for word := range wordsOf(before, after) {
		if !kept[word] {
			return true
		}
	}
	return false
}

// An offer is a name of a file as other code relies on it.
type offer struct {
	name, signature string
	exported        bool
}

func offersOf(o *facts.Outline) map[offer]bool {
	offers := map[offer]bool{}
	for i := range o.Symbols {
		s := &o.Symbols[i]
		offered := offer{name: s.Qualified, exported: s.Flags&facts.Exported != 0}
		if s.Kind.Callable() { // that of a variable holds its value
			offered.signature = s.Signature
		}
		offers[offered] = true
	}
	for _, statement := range o.Imports {
		for _, name := range statement.Names {
			offers[offer{name: name}] = true
		}
	}
	return offers
}
