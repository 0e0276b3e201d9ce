package grep

import (
	"bytes"
	"iter"
	"regexp"
	"regexp/syntax"
	"sync"
	"unicode/utf8"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
)

// A pattern finds lines, and is safe for concurrent use. Package regexp decides what matches.
// It reads only some megabytes a second, so two filters keep most lines from it: the
// needles, of which a match must hold one, and then the sieve.
type pattern struct {
	needles needles
	sieve   *sieve
	plain   []byte // the whole pattern, if it is one text in one case
	word    bool
	keepCR  bool // it spells a carriage return, which otherwise belongs to the line's ending

	hasBoundary bool
	re          *regexp.Regexp
	framed      func() *regexp.Regexp
}

func compile(req api.GrepRequest) (*pattern, error) {
	source, tree, err := parse(req)
	if err != nil {
		return nil, err
	}
	p := &pattern{needles: needlesOf(tree), word: req.Word, keepCR: spells(tree, '\r')}
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 {
		p.plain = []byte(string(tree.Rune))
		return p, nil
	}
	if req.Word {
		other := class(wordMembers, true, false)
		source = "(?:^|" + other + ")(?:" + source + ")(?:" + other + "|$)"
	}
	re, err := regexp.Compile(source)
	if err != nil {
		return nil, badPattern(req.Pattern, err)
	}
	p.sieve = newSieve(tree)
	p.hasBoundary = has(tree, func(n *syntax.Regexp) bool { return n.Op == syntax.OpWordBoundary || n.Op == syntax.OpNoWordBoundary })
	p.re = re
	p.framed = sync.OnceValue(func() *regexp.Regexp { return framedForm(re) })
	return p, nil
}

// lines yields the span of each line of src that matches, with its ending. scratch is memory to reuse.
func (p *pattern) lines(src []byte, scratch *[]byte) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		next := p.needles.finder(src, scratch)
		for from := 0; from < len(src); {
			at := next(from)
			if at < 0 {
				return
			}
			span := text.Span{Start: from + bytes.LastIndexByte(src[from:at], '\n') + 1, End: len(src)}
			if n := bytes.IndexByte(src[at:], '\n'); n >= 0 {
				span.End = at + n + 1
			}
			if from = span.End; p.matches(span.Of(src)) && !yield(span) {
				return
			}
		}
	}
}

func (p *pattern) matches(line []byte) bool {
	if p.keepCR {
		line = bytes.TrimSuffix(line, []byte{'\n'})
	} else {
		line = text.TrimEOL(line)
	}
	if p.plain != nil {
		return p.findPlain(line) >= 0
	}
	switch {
	case !p.sieve.passes(line):
		return false
	case (p.hasBoundary && !text.IsASCII(line) || !utf8.Valid(line)) && p.framed() != nil:
		return p.framed().Match(frame(line))
	}
	return p.re.Match(line)
}

// findPlain returns where line first has the plain text, or -1.
func (p *pattern) findPlain(line []byte) int {
	for at := 0; ; at++ {
		n := bytes.Index(line[at:], p.plain)
		if n < 0 {
			return -1
		}
		at += n
		before, _ := utf8.DecodeLastRune(line[:at])
		after, _ := utf8.DecodeRune(line[at+len(p.plain):])
		if !p.word || (at == 0 || !isWord(before)) && (at+len(p.plain) == len(line) || !isWord(after)) {
			return at
		}
	}
}

// locate returns about where a line matches, for cutting a long one.
func (p *pattern) locate(line []byte) int {
	if p.plain != nil {
		return max(0, p.findPlain(line))
	}
	if at := p.re.FindIndex(line); at != nil {
		return at[0]
	}
	return 0
}
