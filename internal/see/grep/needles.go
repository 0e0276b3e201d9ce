package grep

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// needles are texts of which every match holds at least one. There may be none.
type needles struct {
	texts []string
	fold  bool // their case does not count
}

// maxNeedles bounds the passes over a file, each of which is some thirty times as fast as the sieve.
const maxNeedles = 12

// needlesOf returns the most telling needles for tree.
func needlesOf(tree *syntax.Regexp) (best needles) {
	switch tree.Op {
	case syntax.OpLiteral:
		best = needles{[]string{string(tree.Rune)}, tree.Flags&syntax.FoldCase != 0}
		if best.fold { // only ASCII is compared without its case
			pieces := strings.FieldsFunc(best.texts[0], func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r })
			if len(pieces) == 0 {
				return needles{}
			}
			best.texts[0] = slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) })
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		for _, sub := range tree.Sub {
			if n := needlesOf(sub); (tree.Op != syntax.OpRepeat || tree.Min > 0) && n.shortest() > best.shortest() {
				best = n
			}
		}
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			n := needlesOf(sub)
			best = needles{append(best.texts, n.texts...), best.fold || n.fold}
			if len(n.texts) == 0 || len(best.texts) > maxNeedles {
				return needles{}
			}
		}
	}
	return best
}

func (n needles) shortest() int {
	if len(n.texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(n.texts, func(a, b string) int { return len(a) - len(b) }))
}

func (n needles) has(letters string) bool {
	return slices.ContainsFunc(n.texts, func(text string) bool { return strings.ContainsAny(text, letters) })
}

// finder returns a function that gives the first offset from a given one where src may hold
// a needle, or -1. Its argument must not decrease. scratch is memory to reuse.
func (n needles) finder(src []byte, scratch *[]byte) func(from int) int {
	// The long s and the Kelvin sign are the only other cases of ASCII letters.
	if len(n.texts) == 0 || n.fold && (n.has("sS") && bytes.Contains(src, []byte("\u017f")) || n.has("kK") && bytes.Contains(src, []byte("\u212a"))) {
		return func(from int) int { return from }
	}
	if n.fold {
		*scratch = blur(*scratch, src)
		src = *scratch
	}
	type cursor struct {
		text     []byte
		rare, at int
	}
	cursors := make([]cursor, len(n.texts))
	for i, text := range n.texts {
		c := cursor{text: []byte(text), at: -1}
		if n.fold {
			c.text = blur(nil, c.text)
		}
		c.rare = rarest(c.text)
		cursors[i] = c
	}
	return func(from int) int {
		first := len(src)
		for i := range cursors {
			c := &cursors[i]
			if c.at < from {
				c.at = from + seek(src[from:], c.text, c.rare)
			}
			first = min(first, c.at)
		}
		if first == len(src) {
			return -1
		}
		return first
	}
}

// seek returns where src first holds text, or len(src). It looks for the end of the text
// from its rare byte on, since bytes.Index is fastest while the first byte is seldom found.
func seek(src, text []byte, rare int) int {
	for at := rare; at < len(src); at++ {
		n := bytes.Index(src[at:], text[rare:])
		if n < 0 {
			break
		}
		if at += n; bytes.Equal(src[at-rare:at], text[:rare]) {
			return at - rare
		}
	}
	return len(src)
}

// commonBytes are the most frequent bytes of source code, roughly in rising order.
const commonBytes = "vkwy'=\"gb:h,()m._ucdfp\tloinarste "

func rarest(text []byte) (at int) {
	for i, c := range text {
		if strings.IndexByte(commonBytes, c) < strings.IndexByte(commonBytes, text[at]) {
			at = i
		}
	}
	return at
}

// blur copies src into dst with the bit set that tells the two cases of an ASCII letter apart.
func blur(dst, src []byte) []byte {
	dst = slices.Grow(dst[:0], len(src))[:len(src)]
	i := 0
	for ; i+32 <= len(src); i += 32 {
		const bits = 0x2020202020202020
		from, to, le := (*[32]byte)(src[i:]), (*[32]byte)(dst[i:]), binary.LittleEndian
		le.PutUint64(to[0:], le.Uint64(from[0:])|bits)
		le.PutUint64(to[8:], le.Uint64(from[8:])|bits)
		le.PutUint64(to[16:], le.Uint64(from[16:])|bits)
		le.PutUint64(to[24:], le.Uint64(from[24:])|bits)
	}
	for ; i < len(src); i++ {
		dst[i] = src[i] | 0x20
	}
	return dst
}
