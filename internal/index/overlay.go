package index

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/discover"
)

// Overlay returns the view with these files replaced, added or, where the
// content is nil, removed. Nothing is written.
func (v *View) Overlay(ctx context.Context, files map[string][]byte) (*View, error) {
	return v.overlay(ctx, files, false)
}

// Including is Overlay for files that are to be indexed although they look generated. They stay so in later overlays.
func (v *View) Including(ctx context.Context, files map[string][]byte) (*View, error) {
	return v.overlay(ctx, files, true)
}

func (v *View) overlay(ctx context.Context, files map[string][]byte, force bool) (*View, error) {
	files = maps.Clone(files)
	base := v.content.Load()
	listing := &discover.Listing{Files: make([]discover.File, 0, len(v.listing.Files)+len(files))}
	entries := make([]entry, 0, cap(listing.Files))
	for _, skip := range v.Skipped() {
		if _, replaced := files[skip.Path]; !replaced {
			listing.Skips = append(listing.Skips, skip)
		}
	}
	next := 0
	keepUntil := func(done func(path string) bool) {
		for ; next < len(v.listing.Files) && !done(v.listing.Files[next].Path); next++ {
			if _, replaced := files[v.listing.Files[next].Path]; !replaced && base.entries[next].part != nil {
				listing.Files, entries = append(listing.Files, v.listing.Files[next]), append(entries, base.entries[next])
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		keepUntil(func(kept string) bool { return kept > path })
		f := discover.File{Path: path, Stamp: discover.Stamp{Size: int64(len(files[path]))}}
		switch why, skipped, ok := v.index.Selector.Admit(&f); {
		case !ok || files[path] == nil:
		case why != "":
			listing.Skips = append(listing.Skips, api.SkippedPath{Path: skipped, Reason: why})
		default:
			f.Forced = f.Forced || force || next > 0 && v.listing.Files[next-1].Path == path && v.listing.Files[next-1].Forced
			listing.Files, entries = append(listing.Files, f), append(entries, entry{path: path})
		}
	}
	keepUntil(func(string) bool { return false })

	read := func(f *discover.File) ([]byte, error) {
		if raw := files[f.Path]; raw != nil {
			return raw, nil
		}
		return v.read(f)
	}
	b := &build{selector: v.index.Selector, files: listing.Files, entries: entries, parts: base.parts, read: read}
	if err := b.run(ctx); errors.Is(err, wire.ErrDamaged) && base == v.stored {
		v.heal()
		return v.overlay(ctx, files, force)
	} else if err != nil {
		return nil, err
	}
	return newLayout(listing, &manifest{b.parts, b.entries}).view(v.index, read), nil
}
