// Package unindexed accounts for the files that the index leaves out, and that a rename or a move may still break.
package unindexed

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/repo"
)

// A File is one that is not indexed: generated, too large, tracked though ignored, or outside the sparse checkout.
type File struct {
	Path string
	// Foreign is set for another project's code: vendored or minified.
	Foreign bool
	blob    string
}

// Absent reports whether the file lies outside the sparse checkout, where no edit can reach it.
func (f File) Absent() bool { return f.blob != "" }

// An Account is what is known of a working tree beyond its index.
type Account struct {
	Files []File
	// Unsearched lists the folders and files that ctx may not look into.
	Unsearched []string
	tracked    []repo.Tracked // by path
}

// List finds the files that the index skips and those that git tracks, as far as they matter.
func List(ctx context.Context, p *project.Project, view *index.View, matters func(path string) bool) (*Account, error) {
	tracked, err := p.Repo.Tracked(ctx)
	if err != nil {
		return nil, err
	}
	a, skipped := &Account{tracked: tracked}, map[string]bool{}
	for _, skip := range view.Skipped() {
		switch skipped[skip.Path] = true; {
		case skip.Reason == api.SkipLink, skip.Reason == api.SkipVendored && strings.HasSuffix(skip.Path, "/"):
		case strings.HasSuffix(skip.Path, "/"):
			a.Unsearched = append(a.Unsearched, skip.Path)
		case matters(skip.Path):
			a.Files = append(a.Files, File{Path: skip.Path, Foreign: isForeign(skip.Reason)})
		}
	}
	closed, selector := slices.Clone(a.Unsearched), discover.New(p.Repo, view.Languages(), p.Config.Index)
	for _, file := range tracked {
		if _, indexed := view.Lookup(file.Path); indexed || skipped[file.Path] || !matters(file.Path) ||
			slices.ContainsFunc(closed, func(folder string) bool { return strings.HasPrefix(file.Path, folder) }) {
			continue
		}
		switch why, _, allowed := selector.Admit(&discover.File{Path: file.Path}); {
		case !allowed:
			a.Unsearched = append(a.Unsearched, file.Path)
		case p.Repo.IsFile(file.Path):
			a.Files = append(a.Files, File{Path: file.Path, Foreign: isForeign(why)})
		case file.Sparse:
			a.Files = append(a.Files, File{file.Path, isForeign(why), file.Blob})
		}
	}
	return a, nil
}

func isForeign(why api.SkipReason) bool { return why == api.SkipVendored || why == api.SkipMinified }

// Tracks reports whether git tracks a file.
func (a *Account) Tracks(name string) bool {
	_, found := slices.BinarySearchFunc(a.tracked, name, func(file repo.Tracked, name string) int { return strings.Compare(file.Path, name) })
	return found
}

// Read visits each of files with its bytes. It returns the paths of those that cannot be read, or that git would have to download.
func Read(ctx context.Context, r *repo.Repo, files []File, visit func(File, []byte)) (unread []string, err error) {
	var objects *repo.Objects
	if slices.ContainsFunc(files, File.Absent) && !r.IsPartial(ctx) {
		if objects, err = r.Objects(ctx); err != nil {
			return nil, err
		}
		defer func() { _ = objects.Close() }() // a failure shows as files that were not read
	}
	for _, f := range files {
		var raw []byte
		var failed error
		switch {
		case !f.Absent():
			raw, failed = r.ReadBytes(f.Path)
		case objects != nil:
			raw, failed = objects.Read(f.blob)
		}
		if failed != nil || f.Absent() && objects == nil {
			unread = append(unread, f.Path)
		} else {
			visit(f, raw)
		}
	}
	return unread, ctx.Err()
}
