// Package segment is the file format of the index: an immutable set of
// documents, with postings from terms to the documents that have them.
//
// A segment is a run of blocks, each with its own checksum, so that a question
// reads and verifies only what it needs: the parts of each document, long
// postings, the buckets of the dictionary, the table of buckets, the table of
// documents, and a footer that locates the two tables.
package segment

import (
	"encoding/binary"
	"io"
	"math/bits"
	"sync"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/terms"
)

// A Block locates a sealed stretch of a segment.
type Block struct {
	Offset, Size uint32
}

// A Key names a document by what its facts depend on: content, and how it was read.
type Key struct {
	Content string // git's id of the bytes, raw
	Variant string
}

// A Document is the facts of one file's content.
type Document struct {
	Key                   Key
	Skipped               string // why it has no facts
	Size, Tokens, Symbols int
	Broken                bool
	Outline, Links        Block
	Norms                 string // two bytes for each unit, which package index gives a meaning
}

// Units returns how many units d has: its symbols, and the text outside them. Each has at most one posting of a term.
func (d *Document) Units() int { return d.Symbols + 1 }

// Encode writes d for Decode.
func (d *Document) Encode(w *wire.Writer) {
	w.String(d.Key.Content)
	w.String(d.Key.Variant)
	w.String(d.Skipped)
	w.String(d.Norms)
	w.Bool(d.Broken)
	for _, n := range [...]int{d.Size, d.Tokens, d.Symbols, int(d.Outline.Offset), int(d.Outline.Size), int(d.Links.Size)} {
		w.Uint(n)
	}
}

// Decode reads what Encode wrote.
func (d *Document) Decode(r *wire.Reader) {
	d.Key, d.Skipped, d.Norms = Key{r.String(), r.String()}, r.String(), r.String()
	d.Broken, d.Size, d.Tokens, d.Symbols = r.Bool(), r.Uint(), r.Uint(), r.Uint()
	d.Outline = Block{uint32(r.Uint()), uint32(r.Uint())}
	d.Links = Block{d.Outline.Offset + d.Outline.Size, uint32(r.Uint())}
}

// A Posting says that one unit of a document has a term.
type Posting struct {
	Document int32
	Unit     int32 // 0 for the text outside every symbol, else the symbol's index plus one
	Use      uint8 // how often and where, which package index encodes
}

// A Segment reads one segment. It is safe for concurrent use. Every error means that it is damaged.
type Segment struct {
	data      io.ReaderAt
	size      int
	buckets   func() (string, error)
	documents func() ([]Document, error)
}

const footerSize = 4*4 + wire.SealSize

// Open returns the segment that data holds. It reads nothing yet.
func Open(data io.ReaderAt, size int) *Segment {
	s := &Segment{data: data, size: size}
	s.buckets = sync.OnceValues(func() (string, error) { return s.table(0) })
	s.documents = sync.OnceValues(s.readDocuments)
	return s
}

// Size returns the segment's length in bytes.
func (s *Segment) Size() int { return s.size }

// Read returns the verified content of a block.
func (s *Segment) Read(b Block) (string, error) {
	if int(b.Offset)+int(b.Size) > s.size {
		return "", wire.ErrDamaged
	}
	sealed := make([]byte, b.Size)
	if n, _ := s.data.ReadAt(sealed, int64(b.Offset)); n < len(sealed) {
		return "", wire.ErrDamaged
	}
	return wire.Unseal(sealed)
}

// table returns the nth block that the footer locates.
func (s *Segment) table(n int) (string, error) {
	footer, err := s.Read(Block{uint32(s.size - footerSize), footerSize})
	if err != nil {
		return "", err
	}
	return s.Read(Block{uint32At(footer, 2*n), uint32At(footer, 2*n+1)})
}

func uint32At(s string, i int) uint32 { return binary.LittleEndian.Uint32([]byte(s[4*i : 4*i+4])) }

// Documents lists every document. A posting's Document is an index into it.
func (s *Segment) Documents() ([]Document, error) { return s.documents() }

func (s *Segment) readDocuments() ([]Document, error) {
	table, err := s.table(1)
	r := wire.NewReader(table)
	documents := make([]Document, r.Count())
	for i := range documents {
		documents[i].Decode(r)
	}
	if err != nil {
		return nil, err
	}
	return documents, r.Err()
}

// bucketOf spreads terms over a number of buckets in their sorted order.
func bucketOf(t terms.Term, buckets int) int {
	bucket, _ := bits.Mul64(uint64(t), uint64(buckets))
	return int(bucket)
}

// A List is the encoded postings of one term.
type List string

// All yields the postings by document and unit.
func (l List) All(yield func(Posting) bool) {
	document := int32(0)
	for r := wire.NewReader(string(l)); r.More(); {
		document += int32(r.Uint())
		if !yield(Posting{document, int32(r.Uint()), r.Byte()}) {
			return
		}
	}
}

// An Entry is what the dictionary has of a term: short postings, or the place of long ones.
type Entry struct {
	// Long is the number of postings if they are long, and otherwise 0.
	Long int

	short List
	apart Block
}

// Lookup returns the entry of a term, which is empty if no document has it.
func (s *Segment) Lookup(t terms.Term) (Entry, error) {
	table, err := s.buckets()
	if err != nil {
		return Entry{}, err
	}
	entries, err := s.bucket(table, bucketOf(t, len(table)/4-1))
	for r := wire.NewReader(entries); r.More(); {
		if found, e := readEntry(r); found == t {
			return e, nil
		} else if found > t {
			break
		}
	}
	return Entry{}, err
}

// Postings returns those of an entry.
func (s *Segment) Postings(e Entry) (List, error) {
	if e.Long == 0 {
		return e.short, nil
	}
	list, err := s.Read(e.apart)
	return List(list), err
}

// bucket returns the encoded entries of one bucket, in the order of their terms.
func (s *Segment) bucket(table string, n int) (string, error) {
	start := uint32At(table, n)
	return s.Read(Block{start, uint32At(table, n+1) - start})
}

func readEntry(r *wire.Reader) (terms.Term, Entry) {
	t, e := terms.Term(r.Fixed()), Entry{short: List(r.String())}
	if e.short == "" {
		e.Long, e.apart = r.Uint(), Block{uint32(r.Uint()), uint32(r.Uint())}
	}
	return t, e
}
