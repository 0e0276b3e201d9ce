package repeat

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

// One example vouches for only so much.
const (
	maxFiles = 64
	maxBytes = 8 << 20
)

// A source is a file as it was when the expansion began.
type source struct {
	path string
	doc  *text.Doc
}

// A scope is the files that the globs cover.
type scope struct {
	hasExample bool
	others     []source
	warnings   []string
}

func readScope(ctx context.Context, p *project.Project, globs []string, ex *example) (*scope, error) {
	s := &scope{}
	files, err := s.list(ctx, p, globs, ex)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, f := range files {
		size += f.Stamp.Size
	}
	switch {
	case len(files) == 0:
		return nil, refusal.Invalid("no file in the language of %s matches %s. Globs start at the root, and ** crosses folders.", ex.path, strings.Join(globs, ", "))
	case len(files) > maxFiles:
		return nil, refusal.New(api.LimitExceeded, "the scope has %d files, and %d is the most. Narrow --glob, and expand in steps.", len(files), maxFiles)
	case size > maxBytes:
		return nil, refusal.New(api.LimitExceeded, "the scope has %d bytes, and %d MiB is the most. Narrow --glob, and expand in steps.", size, maxBytes>>20)
	}
	for _, f := range files {
		if f.Path == ex.path {
			s.hasExample = true
			continue
		}
		name, doc, err := p.Repo.Read(f.Path)
		switch {
		case refusal.Is(err, api.InvalidRequest) || err == nil && !utf8.Valid(doc.Text):
			s.warnings = append(s.warnings, f.Path+" was not searched: it is not valid text")
		case err != nil:
			return nil, err
		default:
			s.others = append(s.others, source{name, doc})
		}
	}
	return s, nil
}

// list returns the files of the example's language that a glob covers.
func (s *scope) list(ctx context.Context, p *project.Project, typed []string, ex *example) ([]discover.File, error) {
	var globs []string
	for _, glob := range typed {
		clean := path.Clean(glob)
		if !doublestar.ValidatePattern(clean) {
			return nil, refusal.Invalid("%q is no glob. Write one such as 'src/**/*.py'.", glob)
		}
		if path.IsAbs(clean) || filepath.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") {
			return nil, refusal.New(api.ExcludedPath, "the glob %s does not start at the root. Write one such as 'src/**/*.py'.", glob)
		}
		globs = append(globs, clean)
	}
	covered := func(file string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return glob == file || doublestar.MatchUnvalidated(glob, file) })
	}
	listing, err := p.Index.List(ctx)
	if err != nil {
		return nil, err
	}
	var files []discover.File
	for _, f := range listing.Files {
		switch language := lang.For(f.Path); {
		case !covered(f.Path):
		case language == lang.For(ex.path) && (language != nil || path.Ext(f.Path) == path.Ext(ex.path)):
			files = append(files, f)
		case language != nil:
			s.warnings = append(s.warnings, f.Path+" was not searched: it is "+language.Name())
		}
	}
	for _, skip := range listing.Skips {
		switch {
		case !covered(skip.Path):
		case skip.Reason == api.SkipTooLarge && path.Ext(skip.Path) == path.Ext(ex.path):
			// Too large for the index, but it counts against the limit here like any other.
			if info, err := os.Stat(p.Repo.Abs(skip.Path)); err == nil {
				files = append(files, discover.File{Path: skip.Path, Stamp: discover.Stamp{Size: info.Size()}})
			}
		default:
			s.warnings = append(s.warnings, skip.Path+" was not searched: "+string(skip.Reason))
		}
	}
	return files, nil
}
