package index

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/index/segment"
	"github.com/ctx/ctx/internal/repo"
)

// A build finds or makes the documents for some files.
type build struct {
	selector *discover.Selector
	files    []discover.File
	read     func(*discover.File) ([]byte, error)
	dir      string // where new segments go; "" keeps them in memory
	// checkpoint, if set, is called whenever all entries that have a part are in finished segments.
	checkpoint func()
	progress   func(done, total int)

	mu       sync.Mutex
	entries  []entry // for files; one without a part is still to do, or could not be read
	parts    []*part
	known    map[segment.Key]*located
	unmapped []*part // whose documents are not in known
	open     *part   // receives builder when it is finished
	builder  *segment.Builder
	due      time.Time
	waited   time.Duration
	done     int
}

// A segment is finished when it is this large, which bounds memory, or when its
// time is up, so that an interrupted build keeps its work. The time doubles from
// one segment to the next, to keep them few.
const (
	maxSegmentSize  = 24 << 20
	firstCheckpoint = time.Second
)

// run completes the entries that have no part yet.
func (b *build) run(ctx context.Context) error {
	var todo []int
	for i := range b.entries {
		if b.entries[i].part == nil {
			todo = append(todo, i)
		}
	}
	if len(todo) == 0 {
		return nil
	}
	if err := b.learn(len(todo)); err != nil {
		return err
	}
	b.waited, b.due = firstCheckpoint, time.Now().Add(firstCheckpoint)
	var next atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(todo)) {
		workers.Go(func() error {
			e := extractor{edited: len(todo) <= fewFiles}
			for n := int(next.Add(1)); n <= len(todo) && ctx.Err() == nil; n = int(next.Add(1)) {
				if err := b.complete(&e, todo[n-1]); err != nil {
					return err
				}
				b.step(len(todo))
			}
			return ctx.Err()
		})
	}
	err := workers.Wait()
	b.finishSegment()
	return err
}

// fewFiles is how many files it is quicker to look for one by one than to map every document for.
const fewFiles = 16

// learn reads which documents the parts hold, for this many files to be looked up.
func (b *build) learn(files int) error {
	b.known = map[segment.Key]*located{}
	for _, p := range b.parts {
		documents, err := p.Documents()
		if err != nil {
			return err
		}
		if files <= fewFiles {
			b.unmapped = append(b.unmapped, p)
			continue
		}
		all := make([]located, len(documents))
		for number := range documents {
			all[number] = located{documents[number], p, int32(number)}
			b.known[documents[number].Key] = &all[number]
		}
	}
	return nil
}

// find returns the document with a key, or nil. The caller holds the lock.
func (b *build) find(key segment.Key) *located {
	for _, p := range b.unmapped {
		documents, _ := p.Documents() // learn has read them
		for number := range documents {
			if documents[number].Key == key {
				return &located{documents[number], p, int32(number)}
			}
		}
	}
	return b.known[key]
}

func (b *build) complete(e *extractor, i int) error {
	f := &b.files[i]
	id, _ := hex.DecodeString(f.Blob)
	key := segment.Key{Content: string(id), Variant: variant(f)}
	if f.Blob != "" && b.reuse(i, key) {
		return nil
	}
	raw, err := b.read(f)
	if refusal.As(err) != nil || errors.Is(err, fs.ErrPermission) || errors.Is(err, repo.ErrNoObject) {
		return nil // gone, replaced or unreadable: the view lists it as skipped
	}
	if err != nil {
		return err
	}
	if f.Blob == "" {
		if key.Content = contentID(raw); b.reuse(i, key) {
			return nil
		}
	}
	document := e.extract(b.selector, f, key, raw)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.known[key] == nil {
		if b.open == nil {
			b.open, b.builder = &part{}, &segment.Builder{}
		}
		document, number := b.builder.Add(document, e.outline.Buf, e.links.Buf, e.hits)
		b.known[key] = &located{document, b.open, number}
	}
	b.entries[i].located = *b.known[key]
	return nil
}

func (b *build) reuse(i int, key segment.Key) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := b.find(key)
	if at != nil {
		b.entries[i].located = *at
	}
	return at != nil
}

func (b *build) step(total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done++
	if b.progress != nil {
		b.progress(b.done, total)
	}
	if b.open == nil || b.done == total || b.checkpoint == nil || b.builder.Size() < maxSegmentSize && time.Now().Before(b.due) {
		return
	}
	b.finishSegment()
	b.checkpoint()
	b.waited = min(2*b.waited, time.Minute)
	b.due = time.Now().Add(b.waited)
}

func (b *build) finishSegment() {
	if b.open != nil {
		b.open.fill(b.builder, b.dir)
		b.parts, b.open, b.builder = append(b.parts[:len(b.parts):len(b.parts)], b.open), nil, nil
	}
}
