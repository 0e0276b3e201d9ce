package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/busy"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/store"
)

// Dir is the folder of the state that exists only while a transaction is under
// way. It holds one file, which is named after the transaction's phase.
const Dir = "journal"

// A phase changes by a rename, which is atomic and needs no free space.
type phase string

const (
	prepared  phase = "prepared"  // only temporary files have been written
	committed phase = "committed" // all is staged, and files are being replaced
	aborted   phase = "aborted"   // replaced files are being restored
)

// idLength is 60 random bits in base 32.
const idLength = 12

var recordHeader = store.Header{Format: "ctx.journal", Version: 1}

type record struct {
	store.Header
	ID      string       `json:"id"`
	Receipt api.Ref      `json:"receipt"`
	Steps   []stepRecord `json:"steps"`
	Create  []string     `json:"create,omitempty"`
	Prune   []string     `json:"prune,omitempty"`
}

type stepRecord struct {
	Path    string         `json:"path"`
	Before  *versionRecord `json:"before,omitempty"`
	After   *versionRecord `json:"after,omitempty"`
	InPlace bool           `json:"inPlace,omitempty"`
}

type versionRecord struct {
	Content api.Ref     `json:"content"`
	Mode    fs.FileMode `json:"mode,omitempty"`
}

// begin stores both versions of each file, and then the journal.
func (r *run) begin(ctx context.Context) error {
	rec := record{Header: recordHeader, ID: r.id, Receipt: r.Receipt, Create: r.Create, Prune: r.Prune}
	rec.Steps = make([]stepRecord, len(r.Steps))
	err := overlap(ctx, len(r.Steps), func(i int) error {
		step := r.Steps[i]
		before, err := r.keep(step.Before, true) // soon the only copy
		if err != nil {
			return err
		}
		after, err := r.keep(step.After, !r.isAtomic())
		rec.Steps[i] = stepRecord{step.Path, before, after, step.InPlace}
		return err
	})
	if err != nil {
		return err
	}
	data, err := json.Marshal(rec)
	if err != nil {
		return err
	}
	if err := perform(func() error { return os.Mkdir(r.p.Store.Path(Dir), 0o700) }); err != nil {
		return err
	}
	r.phase = prepared
	var then []func(*os.File) error
	if !r.isAtomic() {
		then = append(then, (*os.File).Sync)
	}
	return write(r.p.Store.Path(Dir, string(prepared)), os.O_CREATE|os.O_EXCL, 0o600, data, then...)
}

func (r *run) keep(v *Version, sync bool) (*versionRecord, error) {
	if v == nil {
		return nil, nil
	}
	rec := &versionRecord{Mode: v.Mode}
	return rec, perform(func() (err error) {
		if rec.Content, err = r.p.Store.Put(store.Blob, v.Data); err != nil || !sync {
			return err
		}
		return r.p.Store.Sync(rec.Content)
	})
}

func (r *run) enter(next phase) error {
	err := perform(func() error {
		return busy.Retry(func() error {
			return os.Rename(r.p.Store.Path(Dir, string(r.phase)), r.p.Store.Path(Dir, string(next)))
		})
	})
	if err != nil {
		return err
	}
	if r.phase = next; r.isAtomic() {
		return nil
	}
	return errors.Join(syncFolder(r.p.Store.Path(Dir)), syncFolder(r.p.Store.Path()))
}

func drop(p *project.Project) error {
	return perform(func() error { return os.RemoveAll(p.Store.Path(Dir)) })
}

// errUnusable is in the chain of an error for a journal that must not be followed.
var errUnusable = errors.New("its journal is unusable")

func unusable(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{errUnusable}, args...)...)
}

// load returns the transaction that a journal describes, or nil if none got as far as the tree.
func load(p *project.Project) (*run, error) {
	for _, ph := range []phase{prepared, committed, aborted} {
		name := p.Store.Path(Dir, string(ph))
		if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var rec record
		switch err := json.Unmarshal(data, &rec); {
		case err != nil && ph == prepared:
			return nil, nil // cut short, and nothing is staged before it is whole
		case err != nil || rec.Format != recordHeader.Format:
			return nil, unusable("it is malformed")
		}
		if err := rec.Check("the journal", recordHeader); err != nil {
			return nil, err
		}
		if err := rec.validate(p); err != nil {
			return nil, err
		}
		return rec.open(p, ph)
	}
	return nil, nil
}

// validate holds a journal to the path policy, because a copied folder can bring one along.
func (rec *record) validate(p *project.Project) error {
	if len(rec.ID) != idLength || strings.Trim(rec.ID, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") != "" {
		return unusable("its id is malformed")
	}
	paths := slices.Concat(rec.Create, rec.Prune)
	for _, step := range rec.Steps {
		if step.InPlace && (step.Before == nil || step.After == nil) {
			return unusable("it overwrites %s, which has only one version", step.Path)
		}
		paths = append(paths, step.Path)
	}
	for _, path := range paths {
		if resolved, err := p.Repo.Resolve(path); err != nil || resolved != path || path == "." {
			return unusable("it names %q, which ctx may not write", path)
		}
	}
	return nil
}

func (rec *record) open(p *project.Project, ph phase) (*run, error) {
	var missing error
	version := func(v *versionRecord) *Version {
		if v == nil || ph == prepared { // nothing to restore, and so no content is needed
			return nil
		}
		_, data, err := p.Store.Get(string(v.Content))
		missing = errors.Join(missing, err)
		return &Version{data, v.Mode}
	}
	r := &run{Transaction: Transaction{Create: rec.Create, Prune: rec.Prune, Receipt: rec.Receipt}, p: p, id: rec.ID, phase: ph}
	for _, step := range rec.Steps {
		r.Steps = append(r.Steps, Step{step.Path, version(step.Before), version(step.After), step.InPlace})
	}
	if missing != nil {
		return nil, errors.Join(unusable("a version of a file is lost"), r.removeTemporaries())
	}
	return r, nil
}
