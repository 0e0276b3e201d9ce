package rename

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit/lsp"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
)

// inScope reports whether the request lets a file change. A folder stands for all that it holds.
func (r *renaming) inScope(path string) bool {
	scope := strings.TrimSuffix(strings.TrimPrefix(r.Scope, "./"), "/")
	return scope == "" || scope == "." || path == scope || strings.HasPrefix(path, scope+"/") || doublestar.MatchUnvalidated(scope, path)
}

// checkChoices refuses a scope that leaves the rename nothing to stand on, and
// a method that is not the repository's to rename. It applies Request.Sites.
func (r *renaming) checkChoices() error {
	if err := r.checkScope(); err != nil {
		return err
	}
	chosen, err := r.chosenSites()
	if err != nil {
		return err
	}
	declaration := slices.IndexFunc(r.sites, func(s *site) bool {
		return s.indexed && s.id == r.target.File.ID && s.span == r.target.NameSpan
	})
	if declaration < 0 {
		return refusal.Invalid("the name of %s is not written as an identifier. Change it with `ctx patch`.", r.view.ID(r.target.Sym))
	}
	if s := r.sites[declaration]; r.group.outside != nil && !slices.Contains(chosen, s) {
		return r.refuseRelied(s)
	}
	for _, s := range chosen {
		s.status = renamed
	}
	return nil
}

// refuseRelied refuses at the declaration. It also lists the sites that would refuse next, so that one more call can settle all.
func (r *renaming) refuseRelied(declaration *site) error {
	open, rest := []*site{declaration}, ""
	others := slices.DeleteFunc(r.withStatus(uncertain), func(s *site) bool { return s == declaration })
	if len(others) > 0 && r.Uncertain == choiceRefuse && r.Engine != engineLSP {
		open, rest = append(open, others...), fmt.Sprintf(" It may also be meant at %s: add --uncertain rename, or --uncertain skip and the ids of those to rename.", count(others))
	}
	declaration.status = uncertain
	sites, why := r.report(open), r.group.outside
	return refuse(api.UncertainReferences, sites,
		"%s %s: see %s:%d. If nothing relies on the name, repeat with --sites %s.%s", r.view.ID(r.target.Sym),
		cmp.Or(r.group.why, "may answer to a base class or interface outside the repository, which would go on calling it "+r.old),
		r.view.Path(why.File), r.view.Links(why.File).Line(int32(why.Offset)), sites[0].ID, rest)
}

func (r *renaming) checkScope() error {
	home := r.target.File.Path()
	if r.inScope(home) {
		return nil
	}
	for id := range index.FileID(r.view.Len()) {
		if r.inScope(r.view.Path(id)) {
			return refusal.New(api.OutOfScope, "the scope %q leaves out %s, which defines %s. Widen it.", r.Scope, home, r.old)
		}
	}
	return refusal.Invalid("the scope %q matches no file. Give a glob from the root, such as \"src/**/*.ts\", or leave it out.", r.Scope)
}

func (r *renaming) chosenSites() ([]*site, error) {
	if len(r.Sites) == 0 {
		return nil, nil
	}
	byID := make(map[string]*site, len(r.sites))
	for _, s := range r.sites {
		if s.status != other {
			byID[r.describe(s.source, s.span.Start).ID] = s
		}
	}
	chosen := make([]*site, len(r.Sites))
	for i, id := range r.Sites {
		if chosen[i] = byID[id]; chosen[i] == nil {
			return nil, refuse(api.StaleRead, r.report(r.withStatus(uncertain)),
				"no site that may be renamed has the id %q: its line may have changed or moved. Choose again from these.", id)
		}
	}
	return chosen, nil
}

// settle decides the sites that are uncertain or out of scope, as the request asks.
func (r *renaming) settle() error {
	if err := r.checkAbsent(); err != nil {
		return err
	}
	if r.Uncertain == choiceRename {
		for _, s := range r.withStatus(uncertain) {
			s.status = renamed
		}
	}
	r.followDeclarations()
	var open []*site
	for _, s := range r.sites {
		excused := !r.inScope(s.path) && r.OutOfScope == choiceSkip
		switch {
		case s.status == renamed && !r.inScope(s.path):
			s.status, s.edits = outOfScope, nil
		case s.status == uncertain && !excused:
			open = append(open, s)
		}
	}
	if outside := r.withStatus(outOfScope); len(outside) > 0 && r.OutOfScope == choiceRefuse {
		return refuse(api.OutOfScope, r.report(outside),
			"%s is used outside the scope %q, at %s. Widen the scope, or leave that as it is with --out-of-scope skip.", r.old, r.Scope, count(outside))
	}
	if len(open) == 0 || r.Uncertain == choiceSkip || r.Engine == engineLSP {
		return nil
	}
	server := ""
	if found, err := lsp.Find(r.project.Repo.Root, r.project.Config, r.language.Name()); err == nil {
		server = " Or let " + found.Command[0] + " decide, with --engine lsp."
	}
	return refuse(api.UncertainReferences, r.report(open),
		"%s may or may not be meant at %s. Repeat with --uncertain rename, or with --uncertain skip and the ids of those to rename in --sites.%s",
		r.view.ID(r.target.Sym), count(open), server)
}

// followDeclarations renames the uses of whatever else a renamed site declares, such as the parameter that takes a fixture.
func (r *renaming) followDeclarations() {
	declared := map[graph.Place]bool{}
	for _, s := range r.withStatus(renamed) {
		for _, p := range s.parts {
			if p.Position == graph.Declaration && (p.status != other || !slices.ContainsFunc(s.parts, part.isShorthand)) {
				declared[s.place()] = !r.group.has(s.place())
			}
		}
	}
	for _, s := range r.sites {
		for i, p := range s.parts {
			if p.Certainty == api.CertaintyExact && !p.Aliased && slices.ContainsFunc(p.Declarations, func(place graph.Place) bool { return declared[place] }) {
				s.status, s.parts[i].status = renamed, renamed
			}
		}
	}
}

func (p part) isShorthand() bool { return p.Form == facts.FormShorthand || p.Form == facts.FormPattern }

func count(sites []*site) string {
	if len(sites) == 1 {
		return "1 site"
	}
	return fmt.Sprintf("%d sites", len(sites))
}
