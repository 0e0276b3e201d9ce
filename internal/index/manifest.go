package index

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/index/segment"
	"github.com/ctx/ctx/internal/store"
)

// A manifest says which segments make up the index, and what each file of the
// working tree held when it was last read. It is immutable.
type manifest struct {
	parts   []*part
	entries []entry // by path
}

// An entry ties a file to the document of its content.
type entry struct {
	path string
	// stamp is zero unless it was settled when the file was read, so that a doubtful file is read again.
	stamp discover.Stamp
	located
}

// located is a document and where it lies.
type located struct {
	segment.Document
	part   *part
	number int32
}

const manifestName = "manifest"

// buildID tells builds of the program apart. Facts are only as current as the
// code that extracted them, so another build starts the index afresh.
var buildID = sync.OnceValue(func() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%x-%x", info.Size(), info.ModTime().UnixNano())
})

func (m *manifest) save(dir string) error {
	w := wire.Writer{Buf: make([]byte, 0, 128*len(m.entries)+256)}
	w.Uint(len(m.parts))
	for _, p := range m.parts {
		if p.name == "" {
			return errors.New("a segment could not be written")
		}
		w.String(p.name)
		w.Uint(p.Size())
		w.Uint(p.documents)
		w.Uint(p.units)
	}
	w.Uint(len(m.entries))
	for i := range m.entries {
		e := &m.entries[i]
		w.String(e.path)
		e.stamp.Encode(&w)
		w.Uint(slices.Index(m.parts, e.part))
		w.Uint(int(e.number))
		e.Encode(&w)
	}
	w.Seal(0)
	return store.WriteFile(filepath.Join(dir, manifestName), w.Buf)
}

// loadManifest reads the manifest in dir and opens its segments, but for those that open already has.
func loadManifest(dir string, open []*part) (*manifest, error) {
	sealed, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return nil, err
	}
	content, err := wire.Unseal(sealed)
	if err != nil {
		return nil, err
	}
	r := wire.NewReader(content)
	m := &manifest{parts: make([]*part, r.Count())}
	for i := range m.parts {
		name, size, documents, units := r.String(), r.Uint(), r.Uint(), r.Uint()
		if at := slices.IndexFunc(open, func(p *part) bool { return p.name == name }); at >= 0 {
			m.parts[i] = open[at]
		} else if m.parts[i], err = openPart(dir, name, size, documents, units); err != nil {
			return nil, err
		}
	}
	m.entries = make([]entry, r.Count())
	for i := range m.entries {
		e := &m.entries[i]
		e.path = r.String()
		e.stamp = discover.DecodeStamp(r)
		at, number := r.Uint(), r.Uint()
		if at >= len(m.parts) || number >= m.parts[at].documents {
			return nil, wire.ErrDamaged
		}
		e.part, e.number = m.parts[at], int32(number)
		e.Decode(r)
	}
	return m, r.Err()
}

// A Memory keeps an index open between the operations of one process. Its zero
// value is empty, and it is safe for concurrent use.
type Memory struct {
	Watch discover.Watch
	// working is the last layout of the working tree, which serves until a file or the manifest changes.
	working atomic.Pointer[layout]

	mu       sync.Mutex
	manifest *manifest
	onDisk   fs.FileInfo // the manifest file that was there when manifest was current; nil if none
}

// current returns the newest manifest, or an empty one if there is none to trust.
func (mem *Memory) current(dir string) *manifest {
	mem.mu.Lock()
	defer mem.mu.Unlock()
	if mem.manifest == nil {
		mem.manifest = &manifest{}
	}
	// Another process may replace the manifest and remove its segments while they are being opened.
	for range 3 {
		info, _ := os.Stat(filepath.Join(dir, manifestName))
		if sameFile(info, mem.onDisk) {
			break
		}
		m, err := loadManifest(dir, mem.manifest.parts)
		if err != nil {
			m = &manifest{}
		}
		if mem.manifest, mem.onDisk = m, info; err == nil {
			break
		}
	}
	return mem.manifest
}

// remember makes m current until the manifest file changes.
func (mem *Memory) remember(dir string, m *manifest) {
	mem.mu.Lock()
	defer mem.mu.Unlock()
	mem.manifest = m
	mem.onDisk, _ = os.Stat(filepath.Join(dir, manifestName))
}

func sameFile(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
