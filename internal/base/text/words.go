package text

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// Words yields each place where word stands in src by itself: with no letter,
// digit or underscore, of any script, on either side.
func Words(src []byte, word string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := 0; word != ""; {
			n := bytes.Index(src[at:], []byte(word))
			if n < 0 {
				return
			}
			span := Span{Start: at + n, End: at + n + len(word)}
			before, _ := utf8.DecodeLastRune(src[:span.Start])
			after, _ := utf8.DecodeRune(src[span.End:])
			if inWord(before) || inWord(after) {
				at = span.Start + 1
			} else if at = span.End; !yield(span) {
				return
			}
		}
	}
}

// HasWord reports whether Words finds word in src.
func HasWord(src []byte, word string) bool {
	for range Words(src, word) {
		return true
	}
	return false
}

// AllWords yields each word of src.
func AllWords(src []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(src, func(r rune) bool { return !inWord(r) })
}

func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.Nd, unicode.Mn, unicode.Mc)
}
