package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit/journal"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/store"
)

// An effect is what a plan does to one file as it is now.
type effect struct {
	from, to      string           // they differ for a move
	before, after *journal.Version // nil for an absent file
	edits         []byteEdit       // of before
	inPlace       bool
	warnings      []string

	outline     *facts.Outline // of before, if it is known
	parsed      *facts.File    // after, if it is text
	diagnostics api.Diagnostics
}

// An outcome is what a plan does to the tree as it is now.
type outcome struct {
	effects []*effect
	folders []string // to create, parents first
}

// A resolver checks a plan's files against the tree, and against each other.
type resolver struct {
	p *project.Project
	outcome
	claimed map[string]bool // true for a file, false for a new folder
	seen    map[journal.Identity]string
	size    int
	// occupied is the code for a path that is taken: since an earlier call, or all along.
	occupied api.Code
}

func resolve(p *project.Project, s *sealedPlan) (*outcome, error) {
	r := &resolver{p: p, claimed: map[string]bool{}, seen: map[journal.Identity]string{}, occupied: api.InvalidRequest}
	if s.loaded || s.Undoes != "" {
		r.occupied = api.StaleRead
	}
	for _, f := range s.Files {
		e, err := r.file(f)
		if err != nil {
			return nil, err
		}
		r.size += max(len(data(e.before)), len(data(e.after)))
		if err := CheckSize(len(s.Files), r.size); err != nil {
			return nil, err
		}
		r.effects = append(r.effects, e)
	}
	return &r.outcome, nil
}

func (r *resolver) file(f sealedFile) (*effect, error) {
	e := &effect{from: f.Path, to: cmp.Or(f.MoveTo, f.Path), edits: f.Edits}
	if err := r.claim(f.Path); err != nil {
		return nil, err
	}
	if f.Base != "" {
		if err := r.read(e, f); err != nil {
			return nil, err
		}
	} else if !f.fits(nil) {
		return nil, f.misfit()
	}
	if f.MoveTo != "" {
		if err := r.claim(f.MoveTo); err != nil {
			return nil, err
		}
	}
	if f.Base == "" || f.MoveTo != "" {
		if err := r.makeRoom(e.to); err != nil {
			return nil, err
		}
	}
	if f.Delete {
		return e, nil
	}
	e.after = &journal.Version{Data: splice(data(e.before), e.edits), Mode: cmp.Or(f.Mode, mode(e.before))}
	if len(e.after.Data) > repo.MaxFileSize {
		return nil, refuse(api.LimitExceeded, e.to, "%s would be larger than %d MiB. Use another tool for it.", e.to, repo.MaxFileSize>>20)
	}
	return e, nil
}

func (r *resolver) claim(name string) error {
	if _, taken := r.claimed[name]; taken {
		return refuse(api.OverlappingEdits, name, "the plan uses the path %s twice. Do one thing to each file.", name)
	}
	r.claimed[name] = true
	return nil
}

// read fills in the file's present version, and moves the edits to where their text is in it.
func (r *resolver) read(e *effect, f sealedFile) error {
	now, err := r.p.Repo.ReadBytes(f.Path)
	if errors.Is(err, repo.ErrNotFound) {
		return gone(f.Path)
	}
	if err != nil {
		return err
	}
	if err := r.stat(e, now, f.MoveTo != "" || f.Delete); err != nil {
		return err
	}
	if store.RefOf(store.Blob, now) == f.Base {
		if e.outline = f.outline; !f.fits(now) {
			return f.misfit()
		}
		return nil
	}
	if f.Delete || f.MoveTo != "" {
		changed := refuse(api.StaleRead, f.Path, "%s has changed since the plan to move or delete it was made. Read it again.", f.Path)
		changed.Recovery = reread(f.Path)
		return changed
	}
	if f.base == nil {
		if _, f.base, err = r.p.Store.Get(string(f.Base)); err != nil {
			return err
		}
	}
	if !f.fits(f.base) {
		return f.misfit()
	}
	e.edits, err = rebase(r.p, f, now)
	return err
}

func (f *sealedFile) fits(base []byte) bool {
	return len(f.Edits) == 0 || f.Edits[len(f.Edits)-1].End <= len(base)
}

func (f *sealedFile) misfit() error {
	return refuse(api.InvalidPlan, f.Path, "an edit lies past the end of %s. Make the plan again.", f.Path)
}

// stat notes the mode and the hard links of a file that holds now, and that leaves its path or stays.
func (r *resolver) stat(e *effect, now []byte, leaves bool) error {
	name := r.p.Repo.Abs(e.from)
	info, err := os.Lstat(name)
	if err != nil {
		return err
	}
	e.before = &journal.Version{Data: now, Mode: info.Mode() & userModes}
	id, links := journal.Identify(name, info)
	if other, ok := r.seen[id]; ok {
		return refuse(api.OverlappingEdits, e.from, "%s and %s are one file. Name it in one way.", other, e.from)
	}
	r.seen[id] = e.from
	switch {
	case links < 2:
	case !leaves:
		e.inPlace = true
		e.warnings = append(e.warnings, fmt.Sprintf("%s has %d hard links, and all of them show the edit", e.from, links))
	default:
		e.warnings = append(e.warnings, fmt.Sprintf("%s has %d hard links, and this edit parts it from the others", e.from, links))
	}
	return nil
}

// makeRoom checks that nothing is at name, and notes the folders that a file there needs.
func (r *resolver) makeRoom(name string) error {
	switch _, err := os.Lstat(r.p.Repo.Abs(name)); {
	case err == nil:
		e := refuse(r.occupied, name, "%s exists, and ctx neither adds nor moves a file onto another. Edit it, or choose another path.", name)
		e.Recovery = reread(name)
		return e
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR): // Windows does not tell the two apart
		return refuse(api.InvalidRequest, name, "cannot create %s: %v. Choose another path.", name, errors.Unwrap(err))
	}
	var missing []string
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		isFile, known := r.claimed[dir]
		info, err := os.Stat(r.p.Repo.Abs(dir))
		if isFile || err == nil && !info.IsDir() {
			return underFile(name)
		}
		if known || err == nil {
			break
		}
		r.claimed[dir], missing = false, append(missing, dir)
	}
	slices.Reverse(missing)
	r.folders = append(r.folders, missing...)
	return nil
}

func underFile(name string) error {
	return refuse(api.InvalidRequest, name, "cannot create %s: one of its folders is a file. Remove that in an edit of its own.", name)
}

func (e *effect) changes() bool {
	return e.from != e.to || e.before == nil || e.after == nil || e.before.Mode != e.after.Mode || !bytes.Equal(e.before.Data, e.after.Data)
}

func (e *effect) steps() []journal.Step {
	switch {
	case !e.changes():
		return nil
	case e.from != e.to:
		return []journal.Step{{Path: e.to, After: e.after}, {Path: e.from, Before: e.before}}
	}
	return []journal.Step{{Path: e.from, Before: e.before, After: e.after, InPlace: e.inPlace}}
}

// written returns where each edit's new bytes are in the after version.
func (e *effect) written() []text.Span {
	spans, shift := make([]text.Span, len(e.edits)), 0
	for i, edit := range e.edits {
		spans[i] = text.Span{Start: edit.Start + shift, End: edit.Start + shift + len(edit.New)}
		shift = spans[i].End - edit.End
	}
	return spans
}

func data(v *journal.Version) []byte {
	if v == nil {
		return nil
	}
	return v.Data
}

func mode(v *journal.Version) fs.FileMode {
	if v == nil {
		return 0
	}
	return v.Mode
}

// holds reports whether the file at name has this content, or is absent if there is none.
func holds(p *project.Project, name string, content api.Ref) bool {
	if checkPath(p, name) != nil {
		return false
	}
	now, err := p.Repo.ReadBytes(name)
	if content == "" {
		return errors.Is(err, repo.ErrNotFound)
	}
	return err == nil && store.RefOf(store.Blob, now) == content
}
