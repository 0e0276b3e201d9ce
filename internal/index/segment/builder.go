package segment

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/terms"
)

// A Hit is a posting of a document that has no number yet.
type Hit struct {
	Term terms.Term
	Unit int32
	Use  uint8
}

// A Builder collects documents into a segment. Its zero value is empty.
type Builder struct {
	out       wire.Writer
	documents []Document
	lists     []list
	byTerm    map[terms.Term]int32
}

type list struct {
	term terms.Term
	last int32 // the document of the latest posting
	wire.Writer
}

// Len returns the number of documents so far.
func (b *Builder) Len() int { return len(b.documents) }

// Size returns the bytes of their outlines and links.
func (b *Builder) Size() int { return len(b.out.Buf) }

// Add adds a document with its encoded parts, and returns it complete with its number.
func (b *Builder) Add(d Document, outline, links []byte, hits []Hit) (Document, int32) {
	number := int32(len(b.documents))
	d.Outline, d.Links = b.block(outline), b.block(links)
	b.documents = append(b.documents, d)
	for _, h := range hits {
		b.list(h.Term).add(Posting{number, h.Unit, h.Use})
	}
	return d, number
}

func (b *Builder) block(content []byte) Block {
	start := len(b.out.Buf)
	b.out.Buf = append(b.out.Buf, content...)
	return b.seal(start)
}

func (b *Builder) seal(start int) Block {
	b.out.Seal(start)
	return Block{uint32(start), uint32(len(b.out.Buf) - start)}
}

func (b *Builder) list(t terms.Term) *list {
	i, ok := b.byTerm[t]
	if !ok {
		if b.byTerm == nil {
			b.byTerm = map[terms.Term]int32{}
		}
		i = int32(len(b.lists))
		b.byTerm[t], b.lists = i, append(b.lists, list{term: t})
	}
	return &b.lists[i]
}

func (l *list) add(p Posting) {
	l.Uint(int(p.Document - l.last))
	l.Uint(int(p.Unit))
	l.Byte(p.Use)
	l.last = p.Document
}

// Copy adds the documents of s that keep accepts. It returns their new numbers
// by their old ones, with -1 for those left behind.
func (b *Builder) Copy(s *Segment, keep func(number int) bool) ([]int32, error) {
	documents, err := s.Documents()
	if err != nil {
		return nil, err
	}
	numbers := slices.Repeat([]int32{-1}, len(documents))
	for i, d := range documents {
		if !keep(i) {
			continue
		}
		outline, outlineErr := s.Read(d.Outline)
		links, linksErr := s.Read(d.Links)
		if err := cmp.Or(outlineErr, linksErr); err != nil {
			return nil, err
		}
		_, numbers[i] = b.Add(d, []byte(outline), []byte(links), nil)
	}
	table, err := s.buckets()
	for bucket := 0; err == nil && bucket < len(table)/4-1; bucket++ {
		err = s.scan(table, bucket, 0, math.MaxUint64, func(t terms.Term, postings List) {
			for p := range postings.All {
				if p.Document = numbers[p.Document]; p.Document >= 0 {
					b.list(t).add(p)
				}
			}
		})
	}
	return numbers, err
}

const (
	// termsPerBucket keeps a bucket near 1 KiB, and the table of buckets small.
	termsPerBucket = 48
	// maxInline is the longest postings that stay in their bucket, which saves a read for most terms.
	maxInline = 48
)

// Finish returns the bytes of the segment. The builder is spent.
func (b *Builder) Finish() []byte {
	slices.SortFunc(b.lists, func(x, y list) int { return cmp.Compare(x.term, y.term) })
	apart := make([]Block, len(b.lists))
	for i := range b.lists {
		if len(b.lists[i].Buf) > maxInline {
			apart[i], b.lists[i].Buf = b.block(b.lists[i].Buf), nil
		}
	}
	buckets := len(b.lists)/termsPerBucket + 1
	var table []byte
	for bucket, i := 0, 0; bucket < buckets; bucket++ {
		start := len(b.out.Buf)
		table = binary.LittleEndian.AppendUint32(table, uint32(start))
		for ; i < len(b.lists) && bucketOf(b.lists[i].term, buckets) == bucket; i++ {
			b.out.Fixed(uint64(b.lists[i].term))
			b.out.String(string(b.lists[i].Buf))
			if b.lists[i].Buf == nil {
				b.out.Uint(int(apart[i].Offset))
				b.out.Uint(int(apart[i].Size))
			}
		}
		b.seal(start)
	}
	bucketTable := b.block(binary.LittleEndian.AppendUint32(table, uint32(len(b.out.Buf))))

	start := len(b.out.Buf)
	b.out.Uint(len(b.documents))
	for i := range b.documents {
		b.documents[i].Encode(&b.out)
	}
	documentTable := b.seal(start)

	var footer []byte
	for _, n := range [...]uint32{bucketTable.Offset, bucketTable.Size, documentTable.Offset, documentTable.Size} {
		footer = binary.LittleEndian.AppendUint32(footer, n)
	}
	b.block(footer)
	return b.out.Buf
}
