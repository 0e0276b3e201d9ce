package discover

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/ignore"
)

// A folder is the result of listing one: its entries in path order.
type folder struct {
	entries []entry
	// unreported lists its paths that can change without a report.
	unreported []string
}

// An entry is a file, something that is passed over, or a folder.
type entry struct {
	file  File
	why   api.SkipReason
	below *folder
	kept  *Listing // what an earlier listing has of a folder in which nothing has changed
}

type walker struct {
	*Selector
	workers errgroup.Group
	prefix  string // turns a path into the one that git's rules see

	old     *Listing
	changes changes // since old
	// watch, if set, is called before a folder is read, and reports whether its changes will be reported.
	watch func(dir string) bool
}

// Working lists the working tree. It honours .gitignore files with or without
// git, follows no link, and enters no other repository.
func (s *Selector) Working(ctx context.Context) (*Listing, error) { return s.Update(ctx, nil, nil) }

// Update returns what Working would, given an earlier listing and every path that has changed since.
// A folder's path stands for all below it. It is the very same listing if nothing in it differs.
func (s *Selector) Update(ctx context.Context, old *Listing, changed []string) (*Listing, error) {
	return s.update(ctx, old, changed, nil)
}

func (s *Selector) update(ctx context.Context, old *Listing, changed []string, watch func(dir string) bool) (*Listing, error) {
	w := &walker{Selector: s, prefix: s.repo.GitLayout().Prefix, watch: watch}
	outer := outerRules(ctx, s.repo)
	// Nothing reports a change to these, nor that another folder has taken the root's place.
	rules := fmt.Sprintln(s.include, s.skip, s.repo.Policy(), outer, w.prefix, inodeOf(s.repo.Root))
	if old != nil && old.rules == rules {
		if len(changed)+len(old.unreported) == 0 {
			return old, nil
		}
		w.old, w.changes = old, changesOf(changed, old.unreported)
	}
	root := &folder{}
	w.workers.SetLimit(runtime.GOMAXPROCS(0))
	err := w.list(ctx, root, place{gitignore: outer, renewed: w.old == nil || w.changes.covers("")})
	if err := errors.Join(err, w.workers.Wait()); err != nil {
		return nil, err
	}
	l := &Listing{Files: make([]File, 0, root.count()), rules: rules}
	if root.flatten(l); w.old != nil && l.equal(old) {
		return old, nil
	}
	return l, nil
}

// outerRules returns the patterns that git applies from above the root. They
// are dropped if they ignore the root itself, which the user chose all the same.
func outerRules(ctx context.Context, r *repo.Repo) *ignore.Rules {
	var rules *ignore.Rules
	g := r.GitLayout()
	if g.Dir == "" {
		return nil
	}
	rules = rules.With("", r.UserExcludes(ctx)).With("", repo.ReadPatterns(filepath.Join(g.CommonDir, "info", "exclude")))
	dir := ""
	for name := range strings.FieldsFuncSeq(g.Prefix, func(r rune) bool { return r == '/' }) {
		rules = rules.With(dir, repo.ReadPatterns(filepath.Join(g.Top, dir, ".gitignore")))
		if rules.Match(dir+name, true) {
			return nil
		}
		dir += name + "/"
	}
	return rules
}

// A place is a folder and the rules that it inherits.
type place struct {
	dir                  string // "" or ending in "/"
	gitignore, ctxignore *ignore.Rules
	vendored             bool
	renewed              bool // nothing below it is taken from the earlier listing
}

func (w *walker) list(ctx context.Context, into *folder, at place) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	*into = w.read(&at)
	for i := range into.entries {
		e := &into.entries[i]
		if e.below == nil {
			continue
		}
		below := at
		below.dir = e.file.Path
		below.renewed = at.renewed || w.changes.covers(below.dir)
		if !below.renewed && !w.changes.leadsThrough(below.dir) {
			// A folder of which the listing has nothing may not have been reached then.
			if kept := w.old.under(below.dir); len(kept.Files)+len(kept.Skips) > 0 {
				e.below, e.kept = nil, kept
				continue
			}
		}
		_, below.vendored = w.folder(strings.TrimSuffix(below.dir, "/"), at.vendored)
		descend := func() error { return w.list(ctx, e.below, below) }
		if !w.workers.TryGo(descend) {
			if err := descend(); err != nil {
				return err
			}
		}
	}
	return nil
}

// read lists one folder, and adds its own rules to at. The watch is set first, so that no change falls between the two.
func (w *walker) read(at *place) (f folder) {
	if w.watch != nil && !w.watch(at.dir) {
		f.unreported = []string{at.dir}
	}
	dir, err := openDir(w.repo.Abs(at.dir))
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			f.entries, f.unreported = []entry{{file: File{Path: at.dir}, why: api.SkipUnreadable}}, []string{at.dir}
		}
		return f
	}
	defer dir.close()
	if why := w.readMarkers(dir.entries, at); why == "" {
		w.admit(&f, dir, *at)
	} else if why != ignored {
		f.entries = []entry{{file: File{Path: at.dir}, why: why}}
	}
	return f
}

// ignored is the reason for a folder that is not even listed as skipped.
const ignored api.SkipReason = "ignored"

// readMarkers adds a folder's own ignore files to its rules, and says why its content does not count.
func (w *walker) readMarkers(entries []fs.DirEntry, at *place) api.SkipReason {
	var why api.SkipReason
	for _, e := range entries {
		switch e.Name() {
		case gitIgnoreFile:
			if e.Type().IsRegular() { // git follows no link to one
				at.gitignore = at.gitignore.With(w.prefix+at.dir, repo.ReadPatterns(w.repo.Abs(at.dir+e.Name())))
			}
		case repo.IgnoreFile:
			// It is read afresh, since the repository may have read it before the watch was set.
			at.ctxignore = at.ctxignore.With(at.dir, repo.ReadPatterns(w.repo.Abs(at.dir+e.Name())))
		case ".git":
			why = api.SkipNested
		case "pyvenv.cfg":
			why = api.SkipVendored
		case "CACHEDIR.TAG":
			why = ignored
		}
	}
	if at.dir == "" {
		return ""
	}
	return why
}

func (w *walker) admit(f *folder, dir *directory, at place) {
	f.entries = make([]entry, 0, len(dir.entries))
	for _, d := range dir.entries {
		e := entry{file: File{Path: at.dir + d.Name()}}
		if d.Name() == repo.IgnoreFile && !d.Type().IsRegular() { // its target may lie anywhere
			f.unreported = append(f.unreported, e.file.Path)
		}
		if w.repo.Excludes(at.ctxignore, e.file.Path, d.IsDir()) != "" || at.gitignore.Match(w.prefix+e.file.Path, d.IsDir()) {
			continue
		}
		switch {
		case d.IsDir():
			if e.why, _ = w.folder(e.file.Path, at.vendored); e.why == "" {
				e.below = &folder{}
			}
			e.file.Path += "/"
		case d.Type()&fs.ModeSymlink != 0:
			e.why = api.SkipLink
		case !d.Type().IsRegular():
			continue
		default:
			stamp, linked, err := dir.stamp(d)
			if err != nil {
				continue // it went away
			}
			if e.file.Stamp = stamp; linked {
				f.unreported = append(f.unreported, e.file.Path)
			}
			e.why = w.file(&e.file, at.vendored)
		}
		f.entries = append(f.entries, e)
	}
	slices.SortFunc(f.entries, func(a, b entry) int { return strings.Compare(a.file.Path, b.file.Path) })
}

func (f *folder) count() int {
	n := len(f.entries)
	for i := range f.entries {
		if e := &f.entries[i]; e.below != nil {
			n += e.below.count()
		} else if e.kept != nil {
			n += len(e.kept.Files)
		}
	}
	return n
}

func (f *folder) flatten(l *Listing) {
	l.unreported = append(l.unreported, f.unreported...)
	for i := range f.entries {
		switch e := &f.entries[i]; {
		case e.below != nil:
			e.below.flatten(l)
		case e.kept != nil:
			l.Files, l.Skips = append(l.Files, e.kept.Files...), append(l.Skips, e.kept.Skips...)
		case e.why != "":
			l.Skips = append(l.Skips, api.SkippedPath{Path: e.file.Path, Reason: e.why})
		default:
			l.Files = append(l.Files, e.file)
		}
	}
}
