package rename

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// This file has what is particular to fields, parameters and other local names.

func (r *renaming) innerRules() *rules.Inner { return &r.language.Rules().Inner }

// parameterGroup returns a parameter with those of its name in the overrides, overloads and stubs of its function.
func parameterGroup(g *graph.Graph, p rules.Symbol) group {
	gr := group{symbols: []index.Sym{p.Sym}, places: map[graph.Place]bool{}, namesakes: map[graph.Place]bool{}}
	places, function := g.OverrideGroup(p.Sym).Places, p.Owner()
	if function.Kind.Callable() {
		functions := groupOf(g, function.Sym)
		gr.functions, gr.outside = functions.symbols, functions.outside
		for place := range functions.places {
			places = append(places, g.Parameters(function.Name, place, p.Name)...)
		}
	}
	for _, place := range places {
		gr.places[place] = true
	}
	return gr
}

// study finds what relies on the name. It completes the group of a field or parameter,
// and warns of a name that is data too.
func (r *renaming) study() {
	inner := r.innerRules()
	r.findRelied()
	if r.target.IsField() {
		r.joinFields()
	} else if r.target.Kind != api.KindParameter {
		return
	}
	r.subject = &rules.Subject{Symbol: r.target, Places: r.group.sortedPlaces(), Functions: r.group.functions}
	if r.group.outside != nil {
		r.subject.Outside = &rules.Reliance{Place: *r.group.outside, Why: r.group.why}
	}
	if inner.Serialised != nil && r.target.IsField() {
		r.subject.Format = inner.Serialised(*r.subject)
	}
	if r.subject.Format != "" {
		r.warnings = append(r.warnings, fmt.Sprintf("the serialised name of %s changes (%s): stored data and other programs will still say %s",
			r.target.Qualified, r.subject.Format, r.old))
	}
	outside := r.subject.Outside
	if inner.Outside != nil {
		outside = inner.Outside(*r.subject)
	} else if !r.target.IsField() {
		outside = nil
	}
	if r.group.outside = nil; outside != nil {
		r.group.outside, r.group.why = &outside.Place, outside.Why
	}
}

func (gr *group) sortedPlaces() []graph.Place {
	return slices.SortedFunc(maps.Keys(gr.places), func(a, b graph.Place) int { return cmp.Or(int(a.File-b.File), a.Offset-b.Offset) })
}

// joinFields adds the fields that one use of a union reads together with the group's, and what the language ties to it.
func (r *renaming) joinFields() {
	join := func(place graph.Place) {
		joined := r.graph.FieldGroup(r.old, place)
		r.group.outside, r.group.places[place] = cmp.Or(r.group.outside, joined.Outside), true
		for _, place := range joined.Places {
			r.group.places[place] = true
		}
	}
	join(r.target.Place())
	for _, n := range r.twins {
		join(placeOf(r.view, index.Sym{File: r.target.File.ID, N: n}))
	}
	if along := r.innerRules().Along; along != nil {
		for _, place := range along(r.target) {
			join(place)
		}
	}
	united := slices.DeleteFunc(slices.Clone(r.graph.FieldUses(r.old)), func(use graph.Use) bool { return !use.United })
	partly := func(use graph.Use) bool { return r.group.count(use) > 0 && !r.group.holds(use) }
	for i := slices.IndexFunc(united, partly); i >= 0; i = slices.IndexFunc(united, partly) {
		for _, place := range united[i].Declarations {
			if !r.group.has(place) {
				join(place)
			}
		}
	}
}

// isConfined reports whether only the code around its declarations can name the target.
func (r *renaming) isConfined() bool {
	return r.target.IsLocal() && (r.target.Kind != api.KindParameter || !r.innerRules().ByKeyword.Holds(r.target))
}

// homeOf returns the code that can use the local declared at place: the outermost function or value around it.
func (r *renaming) homeOf(place graph.Place) text.Span {
	outline := r.view.Outline(place.File)
	if n := outline.Owner(outline.At(place.Offset)); n != facts.ModuleIndex {
		return outline.Symbols[n].Span
	}
	return text.Span{End: len(rules.File{View: r.view, ID: place.File}.Source())}
}

// atHome reports whether a site lies in the home of one of the group's declarations.
func (r *renaming) atHome(s *site) bool {
	for place := range r.group.places {
		if s.indexed && place.File == s.id && r.homeOf(place).Covers(s.span) {
			return true
		}
	}
	return false
}

// find lists the sites and says whose each is.
func (r *renaming) find(ctx context.Context) error {
	search := r.search
	if r.isConfined() {
		search = r.searchHomes
	}
	if err := search(ctx); err != nil {
		return err
	}
	r.classify()
	if r.subject != nil || r.target.IsLocal() {
		r.classifyInner()
	}
	if !r.target.IsLocal() {
		r.followReferences()
	}
	if !r.isConfined() {
		if err := r.readExamples(ctx); err != nil {
			return err
		}
	}
	if r.target.IsLocal() {
		// Of a local's namesakes elsewhere, only those that may be it remain sites.
		r.sites = slices.DeleteFunc(r.sites, func(s *site) bool { return (s.status == other || s.status == mention) && !r.atHome(s) })
		return nil
	}
	return r.findDerivatives(ctx)
}

// searchHomes finds the old name in the files that declare it.
func (r *renaming) searchHomes(context.Context) error {
	for place := range r.group.places {
		if _, err := r.sourceAt(r.view.Path(place.File)); err != nil {
			return err
		}
	}
	for _, s := range r.sources {
		for _, span := range s.find(r.old) {
			s.sites = append(s.sites, &site{source: s, span: span})
		}
		r.sites = append(r.sites, s.sites...)
	}
	return nil
}

// classifyInner corrects what classify found for a field or a local.
func (r *renaming) classifyInner() {
	var doubts rules.Check[rules.InnerSite]
	if rule := r.innerRules().Doubts; rule != nil && r.subject != nil {
		doubts = rule(*r.subject)
	}
	if r.target.IsField() {
		lookalikes, rulesOut := r.graph.Lookalikes(r.old, r.subject.Places), r.graph.RulesOut(r.old, r.subject.Places)
		for _, s := range r.sites {
			r.rejudge(s, lookalikes, rulesOut)
		}
	}
	for _, s := range r.sites {
		switch at := r.innerSite(s); {
		case s.indexed && r.group.places[s.place()]:
		case r.subject != nil && at.Literal != nil && r.documents(s) && r.innerRules().Claims.Holds(at):
			s.status = renamed
		case (r.inFamily(s.path) || s.status == mention && !r.target.IsLocal()) && doubts.Holds(at):
			s.status = uncertain
		case !r.target.IsLocal() || len(s.parts) > 0 || !s.indexed && r.inFamily(s.path) && at.Literal == nil:
		case at.Literal != nil || !r.inFamily(s.path) || !r.atHome(s):
			s.status = mention
		}
	}
}

// rejudge makes a use of a union certain if the group has all that it reads, a use of a lookalike uncertain,
// and one that is ruled out another's.
func (r *renaming) rejudge(s *site, lookalikes []graph.Place, rulesOut func(graph.Use) bool) {
	for i := range s.parts {
		switch p := &s.parts[i]; {
		case p.IsOneOf() && r.group.holds(p.Use):
			p.status = renamed
		case p.status == uncertain && rulesOut(p.Use):
			p.status = other
		case p.status == other && slices.ContainsFunc(p.Declarations, func(place graph.Place) bool { return slices.Contains(lookalikes, place) }) &&
			p.Form != facts.FormShorthand:
			p.status = uncertain
		default:
			continue
		}
		s.status = s.statusOfParts()
	}
}

func (r *renaming) innerSite(s *site) rules.InnerSite {
	at := rules.InnerSite{Site: r.ruleSite(s)}
	for _, p := range s.parts {
		at.Uses = append(at.Uses, p.Use)
	}
	return at
}

// documents reports whether a site belongs to what has one of the group's
// declarations: to its function or type itself, or to the class of a constructor.
func (r *renaming) documents(s *site) bool {
	for place := range r.group.places {
		if !s.indexed || place.File != s.id {
			continue
		}
		outline := r.view.Inner(s.id)
		holder, declared := outline.At(s.subjectOffset(outline)), outline.NamedAt(place.Offset)
		if holder != facts.ModuleIndex && outline.Symbols[holder].Kind == api.KindField {
			holder = outline.Symbols[holder].Parent
		}
		for n := declared; n != facts.ModuleIndex && outline.Symbols[n].Parent != facts.ModuleIndex; {
			if n = outline.Symbols[n].Parent; n == holder {
				return true
			} else if outline.Symbols[n].Kind != api.KindConstructor && outline.Symbols[declared].Flags&facts.Assigned == 0 {
				break
			}
		}
	}
	return false
}

// subjectOffset returns where the symbol starts that a site's /** comment */ stands above, whatever
// blank lines and other comments lie between them. For any other site it returns the site's own offset.
func (s *site) subjectOffset(outline *facts.Outline) int {
	literal, ok := s.literalAt(s.span.Start)
	if !ok || !bytes.HasPrefix(literal.Span.Of(s.doc.Text), []byte("/**")) {
		return s.span.Start
	}
	for ok && literal.Kind == facts.Comment {
		next := len(s.doc.Text) - len(bytes.TrimLeft(s.doc.Text[literal.Span.End:], " \t\r\n"))
		if n := outline.At(next); n != facts.ModuleIndex && outline.Symbols[n].Span.Start == next && outline.Symbols[n].Kind != api.KindParameter {
			return next
		}
		literal, ok = s.literalAt(next)
	}
	return s.span.Start
}

// uses lists the occurrences of name that a rename could affect.
func (r *renaming) uses(g *graph.Graph, name string) (uses []graph.Use) {
	if !r.isConfined() {
		return g.Uses(name)
	}
	for _, s := range r.sources {
		if file, ok := g.View().Lookup(s.path); ok {
			uses = append(uses, g.UsesIn(file, name)...)
		}
	}
	return uses
}

// renamedIn returns the index of the target among the symbols of outline, which is of its file after the trial, or -1.
func (r *renaming) renamedIn(t *trial, file index.FileID, outline *facts.Outline) int {
	declared := t.spot(t.before, r.target.Place())
	return slices.IndexFunc(outline.Symbols, func(s facts.Symbol) bool {
		return s.Name == r.To && t.spot(t.after, graph.Place{File: file, Offset: s.NameSpan.Start}) == declared
	})
}

// revealTarget makes an inner target a symbol after the trial, as it is before.
func (r *renaming) revealTarget(t *trial) {
	v := t.after.View()
	if file, ok := v.Lookup(r.target.File.Path()); ok && r.target.Flags&facts.Inner != 0 {
		t.after = graph.New(v.Revealing(file, r.renamedIn(t, file, v.Inner(file))))
	}
}
