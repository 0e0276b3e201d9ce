package rename

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
)

// classify says whose each site is.
func (r *renaming) classify() {
	var uses []graph.Use
	if r.target.IsField() {
		uses = r.graph.FieldUses(r.old)
	} else {
		for _, s := range r.sources {
			if s.indexed {
				uses = append(uses, r.graph.UsesIn(s.id, r.old)...)
			}
		}
	}
	for _, use := range uses {
		i, found := r.sourceIndex(r.view.Path(use.File))
		if !found {
			continue
		}
		if at := r.sources[i].siteAt(use.Span.Start); at != nil {
			at.parts = append(at.parts, part{Use: use})
		}
	}
	r.adoptNamesakes()
	entangled := r.entangled()
	for _, s := range r.sites {
		for i := range s.parts {
			s.parts[i].status = r.judge(s.parts[i].Use, entangled)
		}
		switch {
		case s.indexed && r.group.places[s.place()] && len(s.parts) < 2:
			s.status = renamed
		case len(s.parts) == 0 || !r.inFamily(s.path):
			s.status = r.judgeWord(s)
		case s.has(uncertain):
			s.status = uncertain
		case s.has(renamed):
			s.status = renamed
		case s.mayBeText() && !r.target.IsLocal() && r.holds(r.rules.IsForwarded, s):
			s.takeKey(uncertain)
		default:
			s.status = other
		}
		if s.status == renamed && s.id != r.target.File.ID && !r.rules.AcrossFiles {
			s.status = uncertain
		}
	}
	r.reimport()
	r.claimDocWords()
}

// holds applies a rule to a site. It parses the file only if the language has the rule.
func (r *renaming) holds(rule rules.Check[rules.Site], s *site) bool {
	return rule != nil && rule(r.ruleSite(s))
}

func (r *renaming) ruleSite(s *site) rules.Site {
	at := rules.Site{Target: r.target, Path: s.path, Src: s.doc.Text, Span: s.span, Node: s.nodeAt(s.span.Start)}
	if literal, ok := s.literalAt(s.span.Start); ok {
		at.Literal = &literal
	}
	return at
}

// claimDocWords renames the first site in the doc comment of each declaration, if the comment opens with it.
func (r *renaming) claimDocWords() {
	for _, sym := range r.group.symbols {
		doc := r.view.Symbol(sym).Doc
		i := slices.IndexFunc(r.sites, func(s *site) bool { return s.indexed && s.id == sym.File && doc.Covers(s.span) })
		if i >= 0 && r.rules.OpensDoc.Holds(string(r.sites[i].doc.Text[doc.Start:r.sites[i].span.Start])) {
			r.sites[i].status = renamed
		}
	}
}

// adoptNamesakes adds to the group what takes its name from a use of the
// symbol, as an embedded field does from its type.
func (r *renaming) adoptNamesakes() {
	for _, s := range r.sites {
		if len(s.parts) == 1 && s.parts[0].Role == facts.RoleInherit && r.judge(s.parts[0].Use, nil) == renamed {
			r.group.namesakes[s.place()] = true
		}
	}
}

// entangled returns the declarations that some use stands for along with the
// group's, as a fallback definition does with the import that it replaces, and
// those that may merge with it from another file.
func (r *renaming) entangled() map[graph.Place]bool {
	places := map[graph.Place]bool{}
	for _, sym := range r.view.Named(r.old) {
		if !r.target.IsMember() && augments(r.graph, sym) || r.mayRedeclare(sym) {
			places[placeOf(r.view, sym)] = !r.group.has(placeOf(r.view, sym))
		}
	}
	for _, s := range r.sites {
		for _, p := range s.parts {
			if r.group.count(p.Use) > 0 && !p.Aliased && !r.isSharedImport(r.graph, p.Use) && (p.Certainty == api.CertaintyExact || p.Position == graph.Bare) {
				for _, place := range p.Declarations {
					places[place] = !r.group.has(place)
				}
			}
		}
	}
	return places
}

// mayRedeclare reports whether sym may be the target's prototype, definition or other part, in a
// language whose files the graph links by name alone.
func (r *renaming) mayRedeclare(sym index.Sym) bool {
	s := r.view.Symbol(sym)
	return !r.rules.AcrossFiles && sym.File != r.target.File.ID && r.inFamily(r.view.Path(sym.File)) && s.Qualified == r.target.Qualified &&
		(s.Flags&r.target.Flags&facts.Exported != 0 || (s.Flags^r.target.Flags)&facts.Bodiless != 0)
}

func (r *renaming) judge(use graph.Use, entangled map[graph.Place]bool) status {
	switch {
	case use.Aliased:
		return other
	case use.Certainty == api.CertaintyExact && r.group.holds(use):
		return renamed
	case r.group.count(use) > 0,
		slices.ContainsFunc(use.Declarations, func(place graph.Place) bool { return entangled[place] }),
		slices.ContainsFunc(r.group.symbols, func(sym index.Sym) bool { return r.graph.MayBe(use, sym) }):
		return uncertain
	}
	return other
}

// judgeWord classifies a site that the graph does not link with the symbol's language.
func (r *renaming) judgeWord(s *site) status {
	_, inLiteral := s.literalAt(s.span.Start)
	switch related := r.mayUseSymbol(s.path); {
	case (related && inLiteral || !related && lang.For(s.path) == nil) && !r.target.IsLocal() && r.holds(r.rules.BindsByName, s):
		return uncertain
	case !related && (inLiteral || lang.For(s.path) == nil):
		return mention
	case !related:
		return other
	case inLiteral && r.holds(r.rules.IsLookup, s):
		return uncertain
	case inLiteral || r.holds(rulesOf(s.path).IsProse, s) || !r.inFamily(s.path) && r.holds(r.rules.IsNeighboursProse, s):
		return mention
	case isSoftKeyword(s.nodeAt(s.span.Start)) || r.holds(rulesOf(s.path).NamesNoSymbol, s):
		return other
	}
	return uncertain
}

// isSoftKeyword reports whether the grammar read a word that could be a name as a keyword.
func isSoftKeyword(n syntax.Node) bool { return n.OK() && !n.Named() && n.Parent().Kind() != "ERROR" }
