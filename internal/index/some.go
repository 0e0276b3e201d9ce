package index

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index/discover"
)

// A Version is a file of the working tree with the content that a caller has read.
type Version struct {
	file    discover.File
	content string
}

// VersionOf identifies raw as the content of the file at path.
func VersionOf(path string, raw []byte) Version {
	return Version{discover.File{Path: path, Stamp: discover.Stamp{Size: int64(len(raw))}}, contentID(raw)}
}

// Outlines returns the outlines of some files by path, without listing the tree or indexing the
// rest of it. It lacks those that the index skips, and those whose content has changed.
func (x *Index) Outlines(ctx context.Context, versions []Version) (map[string]*facts.Outline, error) {
	listing, wanted := &discover.Listing{}, map[string]string{}
	for _, v := range versions {
		if why, _, ok := x.Selector.Admit(&v.file); ok && why == "" {
			listing.Files, wanted[v.file.Path] = append(listing.Files, v.file), v.content
		}
	}
	known := func(m *manifest) []entry {
		entries := blankEntries(listing.Files)
		for i, f := range listing.Files {
			at, ok := slices.BinarySearchFunc(m.entries, f.Path, func(e entry, path string) int { return strings.Compare(e.path, path) })
			if ok && m.entries[at].Key.Content == wanted[f.Path] && m.entries[at].Key.Variant == variant(&f) {
				entries[i] = m.entries[at]
			}
		}
		return entries
	}
	m := x.Memory.current(x.dir())
	m = &manifest{m.parts, known(m)}
	if slices.ContainsFunc(m.entries, func(e entry) bool { return e.part == nil }) {
		var err error
		if m, err = x.update(ctx, listing.Files, known, false); err != nil {
			return nil, err
		}
	}
	view, outlines := newLayout(listing, m).view(x, x.read), map[string]*facts.Outline{}
	for id := range FileID(view.Len()) {
		if view.entry(id).Key.Content == wanted[view.Path(id)] {
			outlines[view.Path(id)] = view.Outline(id)
		}
	}
	return outlines, nil
}
