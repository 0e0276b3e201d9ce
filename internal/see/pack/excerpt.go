package pack

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// An excerpt is one symbol in one form.
type excerpt struct {
	Entry
	offset int    // its place in the file
	text   string // whole lines, masked
	cost   int
	needs  []surrounding
}

type excerptKey struct {
	sym  index.Sym
	form api.ItemForm
}

const (
	ellipsis = "…"
	// maxDeclaration is how many lines of a type or a constant its signature shows.
	maxDeclaration = 12
)

// title returns the line above an excerpt: all that an edit of it needs.
func (e *excerpt) title(label string) string {
	title := fmt.Sprintf("@@ %s %d:%d %s", e.ID, e.StartLine, e.EndLine, e.Hash)
	if e.Form != api.FormFull {
		title += " " + string(e.Form)
	}
	return strings.TrimRight(title+" "+label, " ") + "\n"
}

// repeats reports whether other shows the very same lines.
func (e *excerpt) repeats(other *excerpt) bool {
	return e.Sym.File == other.Sym.File && e.StartLine == other.StartLine && e.text == other.text
}

// excerpt returns nil if the file cannot be read.
func (k *Packer) excerpt(sym index.Sym, form api.ItemForm) *excerpt {
	if e, ok := k.excerpts[excerptKey{sym, form}]; ok {
		return e
	}
	doc, err := k.view.Source(sym.File)
	if err != nil {
		k.err = cmp.Or(k.err, err)
		return nil
	}
	f := source{k, sym.File, doc, k.view.Outline(sym.File)}
	s := f.symbol(sym.N)
	e := &excerpt{Entry: Entry{sym, form, k.view.ID(sym), s.Hash, s.StartLine, s.EndLine}, offset: s.Span.Start}
	e.text = f.show(sym.N, form)
	if twin, ok := k.priced[e.text]; ok {
		e.text, e.cost = twin.text, twin.cost
	} else {
		e.cost, k.priced[e.text] = k.count(e.text), e
	}
	e.needs = f.surroundings(sym.N, form, e.text)
	k.excerpts[excerptKey{sym, form}] = e
	return e
}

// truncated returns the first lines of a full excerpt.
func (k *Packer) truncated(whole *excerpt, lines int) *excerpt {
	e := *whole
	e.Form, e.text = api.FormTruncated, firstLines(whole.text, lines)
	e.cost, e.needs = k.count(e.text), whole.needs[:1] // the file's heading
	return &e
}

func firstLines(s string, n int) string {
	lines := strings.SplitAfterN(s, "\n", n+1)
	if len(lines) <= n || lines[n] == "" {
		return s
	}
	return fmt.Sprintf("%s%s %d more lines\n", s[:len(s)-len(lines[n])], ellipsis, strings.Count(lines[n], "\n"))
}

// A source is one file that excerpts are cut from.
type source struct {
	*Packer
	id      index.FileID
	doc     *text.Doc
	outline *facts.Outline
}

// symbol gives the code outside every symbol the extent of the file.
func (f source) symbol(n int) *facts.Symbol {
	if n != facts.ModuleIndex {
		return &f.outline.Symbols[n]
	}
	all := text.Span{End: len(f.doc.Text)}
	return &facts.Symbol{Kind: api.KindModule, Parent: facts.ModuleIndex, Span: all, Decl: all,
		StartLine: 1, EndLine: max(1, f.doc.LineCount()), Hash: text.ShortSum(f.doc.Text)}
}

// lines returns whole lines as they are shown. They are masked together, before
// any is left out, so that no cut hides a secret from the mask.
func (f source) lines(first, last int) string {
	key := stretch{f.id, first, last}
	if _, known := f.masked[key]; !known {
		shown := strings.ToValidUTF8(string(text.LF(f.doc.Lines(first, last).Of(f.doc.Text))), "\uFFFD")
		f.masked[key] = f.p.Redactor.Mask(strings.TrimSuffix(shown, "\n") + "\n")
	}
	return f.masked[key]
}

// A stretch is some lines of a file.
type stretch struct {
	file        index.FileID
	first, last int
}

// head returns the first and the last line of a symbol's signature.
func (f source) head(s *facts.Symbol) (first, last int) {
	return f.doc.LineAt(s.Decl.Start), f.doc.LineAt(max(s.Decl.Start, s.HeadEnd-1))
}

func (f source) show(n int, form api.ItemForm) string {
	s := f.symbol(n)
	switch first, _ := f.head(s); {
	case s.Kind.Callable() && form == api.FormFull:
		return f.lines(s.StartLine, s.EndLine)
	case s.Kind.Callable():
		return f.p.Redactor.Mask(strings.ToValidUTF8(s.Signature, "\uFFFD")) + "\n"
	case form == api.FormFull:
		return f.skeleton(n, s.StartLine)
	default:
		return firstLines(f.skeleton(n, first), maxDeclaration)
	}
}

// skeleton returns a symbol's lines from first on. Of a member that has a body
// it keeps the signature, and of the symbols of a file nothing.
func (f source) skeleton(n, first int) string {
	s := f.symbol(n)
	lines := strings.SplitAfter(f.lines(first, s.EndLine), "\n")
	blank := func(from, to int) {
		for line := max(from, first); line <= to && line-first < len(lines); line++ {
			lines[line-first] = ""
		}
	}
	for i := n + 1; i < len(f.outline.Symbols) && f.outline.Symbols[i].Span.Start < s.Span.End; i++ {
		member := &f.outline.Symbols[i]
		head, headEnd := f.head(member)
		switch {
		case member.Parent != n:
		case n == facts.ModuleIndex:
			blank(member.StartLine, member.EndLine)
		case (member.Kind.Callable() || member.Kind.Container()) && member.StartLine > first && headEnd < member.EndLine:
			blank(member.StartLine, head-1)
			blank(headEnd+1, member.EndLine)
			if at := headEnd - first; at < len(lines) && lines[at] != "" {
				lines[at] = strings.TrimRight(lines[at], " \t\n{") + " " + ellipsis + "\n"
			}
		}
	}
	var b strings.Builder
	gap := false // a blank line is kept only within the symbol's own text
	for i, line := range lines {
		if line != "\n" || !gap && i+1 < len(lines) && lines[i+1] != "" {
			b.WriteString(line)
		}
		gap = line == "" || gap && line == "\n"
	}
	return b.String()
}
