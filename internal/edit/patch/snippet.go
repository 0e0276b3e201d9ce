package patch

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
)

// A source is text with its comments and strings.
type source struct {
	text     string
	literals []facts.Literal
}

// A snippet is code from a request, parsed by itself. It has LF endings, no
// blank line at its start and no white space at its end.
type snippet struct {
	source
	symbols []facts.Symbol // the outermost ones; only their spans, names and kinds hold
	// standalone is set if it is valid at the top level of a file or in a type, and so is no mere item of a list.
	standalone bool
}

// shells are what a member of a type needs around it to parse. Trying them in
// turn spares each language a description of its own.
var shells = [...]struct {
	opening, closing string
	list             bool
}{
	{"", "", false},
	{"class W {\n", "\n}", false},
	{"class W:\n", "", false},
	{"interface W {\n", "\n}", false},
	{"w = {\n", "\n}", true},
	{"var (\n", "\n)", true},
	{"type W interface {\n", "\n}", true},
}

// snippet parses code that is meant to replace or join sibling, which is nil at
// the top level. Its cost does not depend on the draft's file.
func (d *draft) snippet(code string, sibling *facts.Symbol) (*snippet, error) {
	// A field such as "int x;" is valid outside a type too, but defines no symbol there.
	inType := sibling != nil && sibling.Parent != facts.ModuleIndex && d.file().Outline.Symbols[sibling.Parent].Kind.Container()
	key := snippetKey{trimBody(code), inType}
	if d.snippets[key] == nil {
		s, err := d.parseSnippet(key.code, inType)
		if err != nil {
			return nil, err
		}
		if d.snippets == nil {
			d.snippets = map[snippetKey]*snippet{}
		}
		d.snippets[key] = s
	}
	return d.snippets[key], nil
}

// A snippetKey is all that the parse of a snippet depends on within one draft.
type snippetKey struct {
	code   string
	inType bool
}

func (d *draft) parseSnippet(code string, inType bool) (*snippet, error) {
	opening, closing := d.frame()
	var best *snippet
	fewest := math.MaxInt
	for _, shell := range shells {
		head := opening + shell.opening
		f := lang.Parse(d.path, text.Plain([]byte(head+code+shell.closing+"\n"+closing)))
		if f.Parsed == nil {
			return nil, d.refuse(api.LimitExceeded, "the body is %v, so ctx cannot indent it safely. Send it as old and new, or in a diff.", f.Skipped)
		}
		errs := len(f.Outline.Errors)
		s := &snippet{source: source{text: code}, standalone: errs == 0 && !shell.list}
		if s.adopt(f, len(head)); errs == 0 && (!inType || len(s.symbols) > 0) {
			return s, nil
		}
		if errs < fewest {
			best, fewest = s, errs
		}
	}
	return best, nil
}

// trimBody returns text from a request with LF endings, without blank lines at its start and white space at its end.
func trimBody(body string) string {
	body = strings.TrimRight(edit.Normal(body), spaces)
	return body[strings.LastIndexByte(body[:len(body)-len(strings.TrimLeft(body, " \t\n"))], '\n')+1:]
}

// frame returns what the file's language needs around any code, such as a package clause.
func (d *draft) frame() (opening, closing string) {
	if host := d.host(); host != nil {
		return host.Frame()
	}
	if d.opening == nil {
		d.opening = new(string(text.LF(d.doc.Text[:d.file().Parsed.PreambleEnd()])) + "\n\n")
	}
	return *d.opening, ""
}

// adopt takes the facts of f, in which the snippet starts at offset.
func (s *snippet) adopt(f *facts.File, offset int) {
	own := text.Span{Start: offset, End: offset + len(s.text)}
	move := func(span text.Span) text.Span {
		return text.Span{Start: span.Start - offset, End: min(span.End, own.End) - offset}
	}
	for _, l := range f.Literals() {
		if own.Contains(l.Span.Start) {
			s.literals = append(s.literals, facts.Literal{Span: move(l.Span), Kind: l.Kind})
		}
	}
	for _, sym := range f.Outline.Symbols {
		if own.Contains(sym.Span.Start) && (sym.Parent == facts.ModuleIndex || !own.Contains(f.Outline.Symbols[sym.Parent].Span.Start)) {
			sym.Span, sym.Decl = move(sym.Span), move(sym.Decl)
			s.symbols = append(s.symbols, sym)
		}
	}
}

// isRemark reports whether the snippet holds comments only.
func (s *snippet) isRemark() bool {
	_, code := s.comments(0)
	return code == len(s.text)
}

// defines returns the first symbol of the snippet that has this bare name, or nil.
func (s *snippet) defines(name string) *facts.Symbol {
	if i := slices.IndexFunc(s.symbols, func(sym facts.Symbol) bool { return sym.Name == name }); i >= 0 {
		return &s.symbols[i]
	}
	return nil
}

// source returns the draft's file with its literals.
func (d *draft) source() *source {
	if d.scanned == nil {
		d.scanned = &source{d.doc.Source(), d.file().Literals()}
	}
	return d.scanned
}

// literalAt returns the literal that holds offset.
func (s *source) literalAt(offset int) (facts.Literal, bool) {
	i := sort.Search(len(s.literals), func(i int) bool { return s.literals[i].Span.End > offset })
	if i < len(s.literals) && s.literals[i].Span.Contains(offset) {
		return s.literals[i], true
	}
	return facts.Literal{}, false
}

// commentAt returns the comment that holds offset.
func (s *source) commentAt(offset int) (text.Span, bool) {
	l, ok := s.literalAt(offset)
	return l.Span, ok && l.Kind == facts.Comment
}

// skip returns the first offset from at that holds none of chars.
func (s *source) skip(at int, chars string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], chars))
}

// skipBack returns the offset after the last byte before at that is none of chars.
func (s *source) skipBack(at int, chars string) int {
	return len(strings.TrimRight(s.text[:at], chars))
}

const (
	blanks = " \t"
	spaces = " \t\r\n"
)

// comments returns the comments that stand from at to the next code, and where that starts.
func (s *source) comments(at int) (span text.Span, code int) {
	code = s.skip(at, spaces)
	span = text.Span{Start: code, End: code}
	for c, ok := s.commentAt(code); ok; c, ok = s.commentAt(code) {
		span.End, code = c.End, s.skip(c.End, spaces)
	}
	return span, code
}

// commentsAbove returns where the comments start that stand directly above at on lines of their own, or at.
func (s *source) commentsAbove(at int) int {
	for {
		end := s.skipBack(at, spaces)
		c, ok := s.commentAt(end - 1)
		if !ok || strings.Count(s.text[end:at], "\n") > 1 || !s.startsLine(c.Start) {
			return at
		}
		at = c.Start
	}
}

func (s *source) lineStart(at int) int { return strings.LastIndexByte(s.text[:at], '\n') + 1 }

func (s *source) startsLine(at int) bool {
	at = s.skipBack(at, blanks)
	return at == 0 || s.text[at-1] == '\n'
}

// indentAt returns the indentation of the line that holds at.
func (s *source) indentAt(at int) string {
	start := s.lineStart(at)
	return s.text[start:s.skip(start, blanks)]
}

// byteAt returns the byte at an offset, or 0 outside the text.
func (s *source) byteAt(at int) byte {
	if at < 0 || at >= len(s.text) {
		return 0
	}
	return s.text[at]
}

// restOfLine returns where the line's content ends, if only comments stand there from at.
func (s *source) restOfLine(at int) (end int, ok bool) {
	for {
		next := s.skip(at, blanks)
		if c, ok := s.commentAt(next); ok {
			at = c.End
			continue
		}
		return at, next == len(s.text) || s.text[next] == '\n' || s.text[next] == '\r'
	}
}

func isSeparator(c byte) bool { return c == ',' || c == ';' }
