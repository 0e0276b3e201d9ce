package segment

import (
	"cmp"
	"encoding/binary"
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
	postings  pile
}

// Len returns the number of documents so far.
func (b *Builder) Len() int { return len(b.documents) }

// Units returns how many units they have.
func (b *Builder) Units() (n int) {
	for i := range b.documents {
		n += b.documents[i].Units()
	}
	return n
}

// Size returns the bytes of their outlines and links.
func (b *Builder) Size() int { return len(b.out.Buf) }

// Add adds a document with its encoded parts, and returns it complete with its number.
func (b *Builder) Add(d Document, outline, links []byte, hits []Hit) (Document, int32) {
	number := int32(len(b.documents))
	d.Outline, d.Links = b.block(outline), b.block(links)
	b.documents = append(b.documents, d)
	for _, h := range hits {
		b.postings.add(h.Term, Posting{number, h.Unit, h.Use})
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
		err = s.copyBucket(table, bucket, numbers, &b.postings)
	}
	return numbers, err
}

// copyBucket adds the postings of one bucket under the new numbers of their documents.
func (s *Segment) copyBucket(table string, bucket int, numbers []int32, to *pile) error {
	entries, err := s.bucket(table, bucket)
	for r := wire.NewReader(entries); err == nil && r.More(); {
		t, stored := readEntry(r)
		var postings List
		postings, err = s.Postings(stored)
		for p := range postings.All {
			if p.Document = numbers[p.Document]; p.Document >= 0 {
				to.add(t, p)
			}
		}
	}
	return err
}

const (
	// termsPerBucket keeps a bucket near 1 KiB, and the table of buckets small.
	termsPerBucket = 48
	// maxInline is the longest postings that stay in their bucket, which saves a read for most terms.
	maxInline = 48
	// entrySize is about what a term takes besides its postings.
	entrySize = 12
)

// Finish returns the bytes of the segment. The builder is spent.
func (b *Builder) Finish() []byte {
	lists := b.postings.lists()
	size := 0
	for _, l := range lists {
		size += len(l.Buf) + entrySize
	}
	b.out.Buf = slices.Grow(b.out.Buf, size)
	apart := make([]Block, len(lists))
	for i, l := range lists {
		if len(l.Buf) > maxInline {
			apart[i], lists[i].Buf = b.block(l.Buf), nil
		}
	}
	buckets := len(lists)/termsPerBucket + 1
	var table []byte
	for bucket, i := 0, 0; bucket < buckets; bucket++ {
		start := len(b.out.Buf)
		table = binary.LittleEndian.AppendUint32(table, uint32(start))
		for ; i < len(lists) && bucketOf(lists[i].term, buckets) == bucket; i++ {
			b.out.Fixed(uint64(lists[i].term))
			b.out.String(string(lists[i].Buf))
			if lists[i].Buf == nil {
				b.out.Uint(int(lists[i].count))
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
