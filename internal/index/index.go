// Package index is the cache of facts about files. A document holds the facts
// of one content, whichever paths and commits have it; a View maps the paths of
// one tree to documents. So an updated index answers exactly as a cold one.
//
// On disk it is immutable segments and a manifest that is replaced whole.
// Readers take no lock, and whatever is damaged is extracted again.
package index

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/store"
)

// An Index gives one operation its views.
type Index struct {
	Repo     *repo.Repo
	Store    *store.Store
	Selector *discover.Selector
	Memory   *Memory
	Progress func(done, total int)

	mu      sync.Mutex
	objects *repo.Objects
}

func (x *Index) dir() string { return x.cachePath("index") }

// Close stops the git that views of commits read from.
func (x *Index) Close() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.objects != nil {
		_ = x.objects.Close() // every read has reported its own error
		x.objects = nil
	}
}

// Blob returns the content that git has under this id.
func (x *Index) Blob(id string) ([]byte, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.objects == nil {
		objects, err := x.Repo.Objects(context.Background())
		if err != nil {
			return nil, err
		}
		x.objects = objects
	}
	return x.objects.Read(id)
}

func (x *Index) read(f *discover.File) ([]byte, error) {
	if f.Blob != "" {
		return x.Blob(f.Blob)
	}
	return x.Repo.ReadBytes(f.Path)
}

// Working returns the working tree as it is now, and brings the index up to date with it.
func (x *Index) Working(ctx context.Context) (*View, error) {
	began, dir := time.Now(), x.dir()
	loaded := make(chan *manifest, 1)
	go func() { loaded <- x.Memory.current(dir) }()
	listing, err := x.List(ctx)
	m := <-loaded
	if err != nil {
		return nil, err
	}
	if last := x.Memory.working.Load(); last != nil && last.listing == listing && last.stored.manifest == m {
		return last.view(x, x.read), nil
	}
	if !m.describes(listing.Files) {
		m, err = x.update(ctx, listing.Files, func(m *manifest) []entry { return m.reuse(listing.Files, began) }, true)
		if err != nil {
			return nil, err
		}
	}
	l := newLayout(listing, m)
	x.Memory.working.Store(l)
	return l.view(x, x.read), nil
}

// Commit returns the tree of the commit with this id.
func (x *Index) Commit(ctx context.Context, commit string) (*View, error) {
	listing, err := x.Selector.Commit(ctx, commit)
	if err != nil {
		return nil, err
	}
	m, err := x.update(ctx, listing.Files, func(*manifest) []entry { return blankEntries(listing.Files) }, false)
	if err != nil {
		return nil, err
	}
	return newLayout(listing, m).view(x, x.read), nil
}

func blankEntries(files []discover.File) []entry {
	entries := make([]entry, len(files))
	for i := range entries {
		entries[i].path = files[i].Path
	}
	return entries
}

func (e *entry) describes(f *discover.File) bool {
	return e.path == f.Path && e.stamp == f.Stamp && e.Key.Variant == variant(f)
}

// describes reports whether m has exactly these files, unchanged.
func (m *manifest) describes(files []discover.File) bool {
	for i := range files {
		if i == len(m.entries) || !m.entries[i].describes(&files[i]) {
			return false
		}
	}
	return len(files) == len(m.entries)
}

// reuse returns an entry for each file, with a document if m has the file unchanged.
func (m *manifest) reuse(files []discover.File, began time.Time) []entry {
	entries, old := blankEntries(files), m.entries
	for i := range files {
		for len(old) > 0 && old[0].path < files[i].Path {
			old = old[1:]
		}
		if len(old) > 0 && old[0].describes(&files[i]) {
			entries[i] = old[0]
		} else if files[i].Stamp.Settled(began) {
			entries[i].stamp = files[i].Stamp
		}
	}
	return entries
}

// update returns a manifest with one entry for each file, and saves the new
// documents. It saves the entries too if they are the working tree's.
func (x *Index) update(ctx context.Context, files []discover.File, start func(*manifest) []entry, working bool) (*manifest, error) {
	// The lock keeps processes from repeating each other's work. Without it, nothing is saved.
	saveIn := ""
	if unlock, err := x.Store.Lock(ctx, "index"); err == nil {
		defer unlock()
		saveIn = x.dir()
	}
	m, err := x.extend(ctx, x.Memory.current(x.dir()), files, start, working, saveIn)
	if errors.Is(err, wire.ErrDamaged) {
		m, err = x.extend(ctx, &manifest{}, files, start, working, saveIn)
	}
	return m, err
}

func (x *Index) extend(ctx context.Context, old *manifest, files []discover.File, start func(*manifest) []entry, working bool, saveIn string) (*manifest, error) {
	b := &build{selector: x.Selector, files: files, entries: start(old), parts: old.parts, read: x.read, dir: saveIn, progress: x.Progress}
	state := func() *manifest {
		if !working {
			return &manifest{b.parts, old.entries}
		}
		return &manifest{b.parts, slices.DeleteFunc(slices.Clone(b.entries), func(e entry) bool { return e.part == nil })}
	}
	b.checkpoint = func() { x.publish(state(), saveIn) }
	err := b.run(ctx)
	if errors.Is(err, wire.ErrDamaged) {
		return nil, err
	}
	if next := state(); !slices.Equal(next.parts, old.parts) || !slices.Equal(next.entries, old.entries) {
		next, compactErr := next.compact(saveIn)
		if compactErr != nil {
			return nil, compactErr
		}
		x.publish(next, saveIn)
	}
	return &manifest{b.parts, b.entries}, err
}

// publish makes m the index. A cache that cannot be saved still serves this process.
func (x *Index) publish(m *manifest, saveIn string) {
	if saveIn != "" && m.save(saveIn) == nil {
		sweep(saveIn, m)
	}
	x.Memory.remember(x.dir(), m)
}

// discard forgets an index that turned out to be damaged.
func (x *Index) discard() {
	_ = os.Remove(filepath.Join(x.dir(), manifestName))
	x.Memory.remember(x.dir(), &manifest{})
}

// distrust makes this process read a file again, whatever its stamp says.
func (x *Index) distrust(path string) {
	m := x.Memory.current(x.dir())
	if i := slices.IndexFunc(m.entries, func(e entry) bool { return e.path == path }); i >= 0 {
		m = &manifest{m.parts, slices.Clone(m.entries)}
		m.entries[i].stamp = discover.Stamp{}
		x.Memory.remember(x.dir(), m)
	}
}
