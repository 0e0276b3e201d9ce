package rename

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
)

// This file is for languages in which one import brings every member of a name, of which a rename takes only one.

func (r *renaming) isSharedImport(g *graph.Graph, use graph.Use) bool {
	return r.rules.Reimport != nil && r.target.IsMember() && !r.target.Kind.Container() && use.Role == facts.RoleImport && languageOf(g.View().Path(use.File)) == r.language.Name()
}

// reimport makes each such import bring the names that its file will use.
func (r *renaming) reimport() {
	for _, s := range r.sites {
		if len(s.parts) != 1 || !r.isSharedImport(r.graph, s.parts[0].Use) || r.group.count(s.parts[0].Use) == 0 {
			continue
		}
		// uses reports whether the file has the bare name for one of the imported members, in the group or outside it.
		uses := func(inGroup bool) bool {
			return slices.ContainsFunc(s.sites, func(at *site) bool {
				return at != s && slices.ContainsFunc(at.parts, func(p part) bool {
					return p.Position == graph.Bare && slices.ContainsFunc(p.Declarations, func(place graph.Place) bool {
						return r.group.has(place) == inGroup && slices.Contains(s.parts[0].Declarations, place)
					})
				})
			})
		}
		if s.status = other; r.group.holds(s.parts[0].Use) || uses(true) {
			s.status, s.edit = renamed, new(r.rules.Reimport(r.ruleSite(s), r.To, uses(false)))
		}
	}
}
