package move

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/lang/moving"
)

// The values of a request's Uncertain, besides the default of refusing.
const (
	choiceSkip    = "skip"
	choiceRewrite = "rename"
)

// settle rewrites the doubts that the request chooses, and returns those that it has not decided.
func (m *mover) settle() (open []moving.Doubt, err error) {
	doubts := slices.DeleteFunc(m.work.Doubts, func(d moving.Doubt) bool { return d.New != "" && d.File.Touched(d.Span) })
	slices.SortFunc(doubts, func(a, b moving.Doubt) int { return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Start-b.Start) })
	unknown := slices.Clone(m.Sites)
	for _, d := range doubts {
		site := m.describe(d)
		chosen := slices.Contains(m.Sites, site.ID)
		unknown = slices.DeleteFunc(unknown, func(id string) bool { return id == site.ID })
		switch {
		case d.New != "" && (chosen || !d.Harmless && m.Uncertain == choiceRewrite):
			d.File.Replace(d.Span, d.New)
			site.Status = api.SiteRenamed
		case d.Harmless:
		case chosen || m.Uncertain == choiceSkip || m.Uncertain == choiceRewrite:
			m.skipped = true
		default:
			open, m.skipped = append(open, d), true
		}
		m.sites = append(m.sites, site)
	}
	if len(unknown) > 0 {
		e := refusal.New(api.StaleRead, "no site has the id %q: its line may have changed or moved. Choose again from these.", unknown[0])
		e.Sites = m.sites
		return nil, e
	}
	return open, nil
}

func (m *mover) describe(d moving.Doubt) api.Site {
	doc := d.File.Doc
	if m.shown[doc] == nil {
		m.shown[doc] = m.project.Shown(doc)
	}
	site := edit.SiteAt(d.File.Path, doc, m.shown[doc], d.Start)
	if site.Status = api.SiteUncertain; d.Harmless {
		site.Status = api.SiteMention
	}
	return site
}

func (m *mover) refuseDoubts(open []moving.Doubt) error {
	var sites []api.Site
	var reasons []string
	rewritable := 0
	for _, d := range open {
		sites = append(sites, m.describe(d))
		if !slices.Contains(reasons, d.Why) {
			reasons = append(reasons, d.Why)
		}
		if d.New != "" {
			rewritable++
		}
	}
	way := "Repeat with --uncertain skip, and mend by hand what needs it."
	switch {
	case rewritable == len(open):
		way = "Repeat with --uncertain rename to rewrite all, or with --uncertain skip and the ids of those to rewrite in --sites."
	case rewritable > 0:
		way = fmt.Sprintf("Repeat with --uncertain rename, which rewrites %d and lists the others for you to mend, or with --uncertain skip.", rewritable)
	}
	e := refusal.New(api.UncertainReferences, "the move may break %s: %s. %s", text.Count(len(open), "site"), strings.Join(reasons, "; "), way)
	e.Sites, e.File, e.Line, e.Column = sites, sites[0].File, sites[0].Line, sites[0].Column
	return e
}
