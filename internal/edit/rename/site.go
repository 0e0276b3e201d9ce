package rename

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/graph"
)

// A status is what becomes of a site. Only renamed sites change.
type status string

const (
	renamed    status = "renamed"
	uncertain  status = "uncertain"    // it may or may not be the symbol's
	outOfScope status = "out-of-scope" // it is the symbol's, in a file that may not change
	other      status = "other"        // provably something else of the same name
	mention    status = "mention"      // in a comment, a string or prose
)

// A site is one occurrence of the old name.
type site struct {
	*source
	span   text.Span
	status status
	// parts are the roles that the word plays: two in "{ port }", none where the graph has nothing to say.
	parts []part
	// edit is set if it does not follow from the file's syntax: for a name that is made from the target's, or in an example.
	edit *text.Edit
	// byServer is set if a language server has written the site's edit.
	byServer bool
}

type part struct {
	graph.Use
	status status
}

func (s *site) place() graph.Place { return graph.Place{File: s.id, Offset: s.span.Start} }

func (s *site) has(st status) bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.status == st })
}

// statusOfParts returns the status that follows from those of the site's parts.
func (s *site) statusOfParts() status {
	for _, st := range []status{uncertain, renamed} {
		if s.has(st) {
			return st
		}
	}
	return other
}

// withStatus returns the sites that have a status.
func (r *renaming) withStatus(st status) []*site {
	return slices.DeleteFunc(slices.Clone(r.sites), func(s *site) bool { return s.status != st })
}

func (r *renaming) report(sites []*site) []api.Site {
	reports := make([]api.Site, len(sites))
	for i, s := range sites {
		reports[i] = r.describe(s.source, s.span.Start)
		reports[i].Status = string(s.status)
	}
	return reports
}

func (r *renaming) describe(s *source, offset int) api.Site {
	if s.shown == nil {
		s.shown = r.project.Shown(s.doc)
	}
	return edit.SiteAt(s.path, s.doc, s.shown, offset)
}

// refuse returns a refusal about some sites.
func refuse(code api.Code, sites []api.Site, format string, args ...any) error {
	e := refusal.New(code, format, args...)
	if e.Sites = sites; len(sites) > 0 {
		e.File, e.Line, e.Column = sites[0].File, sites[0].Line, sites[0].Column
	}
	return e
}
