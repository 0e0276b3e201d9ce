package rust

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

// This file keeps the links of doc comments pointing at what they did, since rustdoc resolves them as paths.

// A docLink is the path of one link.
type docLink struct {
	names []string
	span  text.Span
	at    syntax.Node
	label int // where the link ends if its path is also its text, and else 0
}

const linked = `(\w+(?:::\w+)*)(?:\(\))?`

var (
	docStart = rules.Pattern(`^(?://[/!]|/\*[*!])`)
	// linkPath finds the target of a link or of its definition, or else a path in backticks that is both text and target.
	linkPath = rules.Pattern("(?m)\\[[^\\[\\]]*\\](?:\\(`?" + linked + "`?\\)|: +" + linked + "\\r?$)|\\[`" + linked + "`\\]")
)

func linksOf(f *moving.File) (links []docLink) {
	for _, m := range linkPath().FindAllSubmatchIndex(f.Src, -1) {
		comment, ok := f.LiteralAt(m[0])
		if !ok || comment.Kind != facts.Comment || !docStart().Match(comment.Span.Of(f.Src)) {
			continue
		}
		l := docLink{span: text.Span{Start: max(m[2], m[4], m[6]), End: max(m[3], m[5], m[7])}, at: f.NodeAt(m[0])}
		if m[6] >= 0 {
			if bytes.ContainsAny(f.Src[m[1]:min(len(f.Src), m[1]+1)], "([") || f.Has(string(f.Src[m[0]:m[1]])+":") { // its target is written elsewhere
				continue
			}
			l.label = m[1]
		}
		l.names = strings.Split(f.Text(l.span), "::")
		links = append(links, l)
	}
	return links
}

// point gives a link another target, unless it has been edited already. A short label stays as it reads.
func (l docLink) point(f *moving.File, to place) {
	switch {
	case f.Touched(l.span) || slices.Equal(l.names, to):
	case l.label != 0 && len(l.names) == 1:
		f.Insert(l.label, "("+to.String()+")")
	default:
		f.Replace(l.span, to.String())
	}
}

// followLinks mends the links to the moved items, and those that lose the names which they start with.
func (m *symbolMove) followLinks() {
	carried := m.demandOf(m.from, m.from.Carries)
	for _, f := range m.w.Holding(family, m.moved...) {
		if own := m.byFile[f]; own == nil || own.place[0] != "crate" {
			continue
		}
		for _, l := range linksOf(f) {
			first, b := l.names[0], m.lookup(f, l.at, l.names[0], 0)
			p, n := m.absolute(f, l.at, l.names, 0), len(m.source.place)
			isMoved := len(p) > n && m.source.place.holds(p) && slices.Contains(m.moved, p[n])
			if isMoved {
				p = m.target.child(p[n:]...)
			}
			_, isImported := carried.at[first]
			switch {
			case isMoved && !slices.Contains(m.moved, first): // by way of the old module
			case f.Carries(l.span.Start) && (first == "super" || first == "self" || b.found() && !isImported && !isMoved):
			case f == m.from && !f.Carries(l.span.Start) && isMoved && !m.offered[first] && !f.Keeps(first):
			case !f.Carries(l.span.Start) && b.leaf != nil && (slices.Contains(m.gone[b.file], b.leaf.node) && !isMoved || f.Drops(first)):
			default:
				continue
			}
			l.point(f, p)
		}
	}
}

// followLinks mends the links of a file that lead through the module, or out of it.
func (m *moduleMove) followLinks(f *moving.File) {
	old := m.module.place
	for _, l := range linksOf(f) {
		p, b := m.absolute(f, l.at, l.names, 0), m.lookup(f, l.at, l.names[0], 0)
		here := m.modAt(f, l.span.Start).place
		isInside := old.holds(here)
		switch {
		case (slices.Equal(p, m.target) || slices.Equal(here.child(l.names...), m.target)) && !old.holds(p) && !bytes.HasPrefix(f.Src[l.span.End:], []byte("()")):
			f.Insert(l.span.End, "()") // a function whose name the module takes too
		case m.byFile[f].place[0] != "crate", b.leaf != nil && old.holds(b.place) && l.names[0] != old[len(old)-1]:
		case old.holds(p) && (slices.Contains(l.names, old[len(old)-1]) && (!isInside || len(l.names) > 1)):
			to := m.moved(p)
			if item, _ := m.definitionAt(to, 0); slices.Equal(p, old) && item.Kind() == "function_item" {
				to[0] = "mod@" + to[0]
			}
			l.point(f, to)
		case isInside && l.names[0] == "super" && !old.holds(p) && !m.keepsParent():
			l.point(f, p)
		}
	}
}
