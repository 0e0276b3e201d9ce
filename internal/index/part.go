package index

import (
	"bytes"
	"crypto/rand"
	"path/filepath"
	"sync"

	"github.com/ctx/ctx/internal/base/busy"
	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index/segment"
	"github.com/ctx/ctx/internal/store"
)

// A part is an open segment and what has been decoded from it. Its file is
// closed when no view or manifest refers to it any more.
type part struct {
	*segment.Segment
	name      string // "" if it exists in memory only
	documents int
	units     int
	outlines  decoded[facts.Outline]
	links     decoded[facts.Links]
}

func openPart(dir, name string, size, documents, units int) (*part, error) {
	f, err := busy.Open(dir, filepath.Base(name))
	if err != nil {
		return nil, err
	}
	return &part{Segment: segment.Open(f, size), name: name, documents: documents, units: units}, nil
}

// fill finishes b as the content of p: in dir, or in memory if dir is "" or cannot be written.
func (p *part) fill(b *segment.Builder, dir string) {
	p.documents, p.units = b.Len(), b.Units()
	data := b.Finish()
	p.Segment = segment.Open(bytes.NewReader(data), len(data))
	if name := rand.Text() + ".segment"; dir != "" && store.WriteFile(filepath.Join(dir, name), data) == nil {
		if saved, err := openPart(dir, name, len(data), p.documents, p.units); err == nil {
			p.Segment, p.name = saved.Segment, name
		}
	}
}

// maxDecoded bounds the encoded bytes of one kind that a part keeps decoded in a long-lived process.
const maxDecoded = 8 << 20

// decoded caches the values of one kind by document number.
type decoded[T any] struct {
	mu     sync.Mutex
	values map[int32]*T
	size   int
}

func (c *decoded[T]) get(at *located, block segment.Block, decode func(*wire.Reader) *T) (*T, error) {
	c.mu.Lock()
	value := c.values[at.number]
	c.mu.Unlock()
	if value != nil {
		return value, nil
	}
	content, err := at.part.Read(block)
	if content == "" {
		return new(T), err
	}
	r := wire.NewReader(content)
	if value = decode(r); r.Err() != nil {
		return new(T), r.Err()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(content); c.values == nil || c.size > maxDecoded {
		c.values, c.size = map[int32]*T{}, len(content)
	}
	c.values[at.number] = value
	return value, nil
}
