// Package store keeps evidence: immutable objects named by the SHA-256 of their
// bytes, and append-only logs. Unlike the index it is no cache, so every object
// is verified when it is read and every record carries a format version.
package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/repo"
)

// A Kind is the scheme of an address.
type Kind string

// The kinds of object.
const (
	Blob     Kind = "blob"     // any bytes: a file's content, a diff, a plan, a receipt, a proof
	Snapshot Kind = "snapshot" // a path with the content that it had
	Run      Kind = "run"      // a command with its captured output
)

// RefOf returns the address that data has as an object of this kind.
func RefOf(kind Kind, data []byte) api.Ref { return kind.Ref(text.Sum(data)) }

// KindOf returns the kind that an address starts with.
func KindOf(address string) Kind {
	kind, _ := api.Ref(address).Split()
	return Kind(kind)
}

// Ref returns the address of the object of this kind whose SHA-256 is sum.
func (k Kind) Ref(sum string) api.Ref { return api.Ref(string(k) + ":" + sum) }

// A Store is the state folder of one repository. It touches the disk only when used.
type Store struct {
	dir     func() string
	prepare func() error
	lease   Lease
	written atomic.Int64
}

// Open returns the store of r.
func Open(r *repo.Repo) *Store {
	s := &Store{dir: sync.OnceValue(func() string { return locate(r) })}
	s.prepare = sync.OnceValue(s.create)
	return s
}

// ObjectsDir holds one folder for each Kind, and in that one for each first two hex digits.
const ObjectsDir = "objects"

// File returns where the object at a resolved address lies.
func (s *Store) File(ref api.Ref) string {
	kind, sum := ref.Split()
	return s.Path(ObjectsDir, kind, sum[:2], sum[2:])
}

// Put stores data and returns its address, even with an error. Storing it again
// renews its age and repairs a damaged copy. It does not sync: see Sync.
func (s *Store) Put(kind Kind, data []byte) (api.Ref, error) {
	ref := RefOf(kind, data)
	if err := s.Prepare(); err != nil {
		return ref, err
	}
	s.lease.Take(s)
	name, now := s.File(ref), time.Now()
	if os.Chtimes(name, now, now) == nil && holds(name, data) {
		return ref, nil
	}
	s.written.Add(int64(len(data)))
	if err := WriteFile(name, data); err != nil {
		return ref, s.unwritable(err)
	}
	return ref, nil
}

// holds reports whether a file has exactly this content. It compares piece by piece, to spare a copy.
func holds(name string, data []byte) bool {
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	piece := make([]byte, min(len(data)+1, 256<<10))
	for {
		n, err := f.Read(piece)
		rest, same := bytes.CutPrefix(data, piece[:n])
		if data = rest; !same || err != nil {
			return same && len(data) == 0 && errors.Is(err, io.EOF)
		}
	}
}

// Written returns the size of the objects that Put has added.
func (s *Store) Written() int64 { return s.written.Load() }

// Close lets the collector take what this operation stored and nothing cites.
func (s *Store) Close() { s.lease.Release() }

// Sync makes the content of stored objects survive a loss of power.
func (s *Store) Sync(refs ...api.Ref) error {
	for _, ref := range refs {
		f, err := os.OpenFile(s.File(ref), os.O_RDWR, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// minPrefix is the fewest hex digits that name an object.
const minPrefix = 6

// Resolve completes an address that may be a unique prefix.
func (s *Store) Resolve(address string) (api.Ref, error) {
	word, prefix := api.Ref(strings.ToLower(strings.TrimSpace(address))).Split()
	kind := Kind(word)
	if kind != Blob && kind != Snapshot && kind != Run || len(prefix) < minPrefix || len(prefix) > 64 || !text.IsHex(prefix) {
		return "", refusal.Invalid("%q is no address. Write blob:ID, snapshot:ID or run:ID with %d to 64 hex digits, as an earlier result showed.", address, minPrefix)
	}
	if len(prefix) == 64 {
		return kind.Ref(prefix), nil
	}
	entries, err := os.ReadDir(filepath.Dir(s.File(kind.Ref(prefix))))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var found []api.Candidate
	for _, entry := range entries {
		if sum := prefix[:2] + entry.Name(); strings.HasPrefix(sum, prefix) {
			found = append(found, api.Candidate{ID: string(kind.Ref(sum))})
		}
	}
	switch len(found) {
	case 0:
		return "", lost(address)
	case 1:
		return api.Ref(found[0].ID), nil
	}
	e := refusal.New(api.AmbiguousTarget, "%s starts %d addresses. Give more of its digits.", address, len(found))
	e.Candidates = found
	return "", e
}

// Get returns the whole address and the verified bytes of an object.
func (s *Store) Get(address string) (api.Ref, []byte, error) {
	ref, err := s.Resolve(address)
	if err != nil {
		return "", nil, err
	}
	data, err := os.ReadFile(s.File(ref))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, lost(address)
	}
	if err != nil {
		return "", nil, err
	}
	if RefOf(KindOf(string(ref)), data) != ref {
		return "", nil, refusal.New(api.MissingEvidence, "%s was altered after it was stored. Repeat the command that made it.", ref)
	}
	return ref, data, nil
}

func lost(address string) error {
	return refusal.New(api.MissingEvidence, "%s is not stored here: it was collected, or belongs to another root. Repeat the command that made it.", address)
}
