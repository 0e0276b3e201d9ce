package text

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
	"strconv"
)

// Sum returns the SHA-256 of b in hex.
func Sum(b []byte) string {
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:])
}

// ShortSum names a symbol or a span by its content: 8 hex digits of its
// SHA-256, with CRLF counted as LF.
func ShortSum(b []byte) string {
	sum := sha256.Sum256(LF(b))
	return hex.EncodeToString(sum[:4])
}

// LineHashDigits is the length of a line hash that collides with no other.
const LineHashDigits = 4

// LineSum returns the 16 hex digits that every hash of line n is a prefix of.
func (d *Doc) LineSum(n int) string { return digitsOf(d.lineSum(n)) }

func (d *Doc) lineSum(n int) uint64 {
	var buf [160]byte
	sum := sha256.Sum256(append(append(strconv.AppendInt(buf[:0], int64(n), 10), ':'), d.Line(n)...))
	return binary.BigEndian.Uint64(sum[:])
}

func digitsOf(sum uint64) string { return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, sum)) }

// LineHashes name the lines of one version of a file.
type LineHashes struct {
	sums   []uint64 // line 1 first
	sorted []uint64
}

// LineHashes hashes every line, since the length of one line's hash depends on all others.
func (d *Doc) LineHashes() LineHashes {
	sums := make([]uint64, d.LineCount())
	for i := range sums {
		sums[i] = d.lineSum(i + 1)
	}
	sorted := slices.Clone(sums)
	slices.Sort(sorted)
	return LineHashes{sums, sorted}
}

// Of returns the hash of line n: the shortest prefix of its LineSum, of at
// least LineHashDigits, that no other line shares.
func (h LineHashes) Of(n int) string {
	sum, length := h.sums[n-1], LineHashDigits
	at, _ := slices.BinarySearch(h.sorted, sum)
	for _, neighbour := range []int{at - 1, at + 1} {
		if 0 <= neighbour && neighbour < len(h.sorted) {
			length = max(length, bits.LeadingZeros64(sum^h.sorted[neighbour])/4+1)
		}
	}
	digits := digitsOf(sum)
	return digits[:min(length, len(digits))]
}
