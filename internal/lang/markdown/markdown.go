// Package markdown outlines Markdown by its headings.
package markdown

import (
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang/document"
)

// Format is CommonMark with front matter. A section runs to the next heading of its level or above.
var Format = &facts.Format{Name: "markdown", Extensions: []string{".md", ".markdown", ".mdx"}, Read: read}

type heading struct {
	level int
	title string
	start int
	marks int // how many bytes at start show the level
}

func read(doc *text.Doc) facts.Sections {
	b := &document.Builder{Src: doc.Text}
	all := headings(doc)
	// A title that stands above the whole file would only lengthen every name.
	titled := len(all) > 1
	for _, h := range all[min(1, len(all)):] {
		titled = titled && h.level > all[0].level
	}
	type open struct{ level, symbol int }
	above := []open{{0, facts.ModuleIndex}}
	for i, h := range all {
		span := text.Span{Start: h.start, End: len(doc.Text)}
		for _, next := range all[i+1:] {
			if next.level <= h.level || titled && i == 0 {
				span.End = next.start
				break
			}
		}
		for above[len(above)-1].level >= h.level {
			above = above[:len(above)-1]
		}
		n, ok := b.Add(above[len(above)-1].symbol, document.Section{Name: h.title, Kind: api.KindSection, Span: span, HeadEnd: h.start + h.marks})
		if ok && (!titled || i > 0) {
			above = append(above, open{h.level, n})
		}
	}
	return b.Sections
}

// headings lists those outside code, comments, lists and quotes.
func headings(doc *text.Doc) (found []heading) {
	paragraph, nested := 0, false // the first line of the open paragraph, and whether it lies in a list or a quote
	for n := afterFrontMatter(doc); n <= doc.LineCount(); n++ {
		whole := string(doc.Line(n))
		line := strings.TrimSpace(whole)
		start, indent := doc.Lines(n, n).Start, strings.ReplaceAll(whole[:len(whole)-len(strings.TrimLeft(whole, " \t"))], "\t", "    ")
		rest := strings.TrimLeft(line, "#")
		level := len(line) - len(rest)
		switch end := endOfVerbatim(doc, n); {
		case line == "" || end > 0:
			n = max(n, end)
		case len(indent) > 3:
			continue
		case level >= 1 && level <= 6 && (rest == "" || rest[0] == ' ' || rest[0] == '\t') && (indent == "" || !nested):
			if open := strings.TrimRight(rest, "#"); strings.HasSuffix(open, " ") {
				rest = open
			}
			found, nested = append(found, heading{level, titleOf(rest), start, len(indent) + level}), false
		case strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "":
			if paragraph > 0 && !nested {
				lines := doc.Lines(paragraph, n-1)
				found = append(found, heading{1 + strings.IndexByte("=-", line[0]), titleOf(string(lines.Of(doc.Text))), lines.Start, 0})
			}
		default:
			if opens := opensBlock(line); opens || paragraph == 0 {
				paragraph, nested = n, opens || nested && indent != ""
			}
			continue
		}
		paragraph = 0
	}
	return found
}

// opensBlock reports whether a line starts an item, a quote, a row or HTML, which no underline makes a heading.
func opensBlock(line string) bool {
	mark, _, _ := strings.Cut(line, " ")
	number := strings.TrimRight(mark, ".)")
	return strings.ContainsAny(line[:1], "><|") || len(mark) == 1 && strings.ContainsAny(mark, "-*+") ||
		number != mark && number != "" && strings.Trim(number, "0123456789") == ""
}

func afterFrontMatter(doc *text.Doc) int {
	if doc.LineCount() == 0 {
		return 1
	}
	mark := strings.TrimSpace(string(doc.Line(1)))
	for n := 2; n <= doc.LineCount() && (mark == "---" || mark == "+++"); n++ {
		if strings.TrimSpace(string(doc.Line(n))) == mark {
			return n + 1
		}
	}
	return 1
}

// Verbatim returns the fenced code and the comments of a document.
func Verbatim(doc *text.Doc) (spans []text.Span) {
	for n := afterFrontMatter(doc); n <= doc.LineCount(); n++ {
		if last := endOfVerbatim(doc, n); last > 0 {
			spans, n = append(spans, doc.Lines(n, last)), last
		}
	}
	return spans
}

// endOfVerbatim returns the last line of the fenced code or the comment that starts in line n, or 0.
func endOfVerbatim(doc *text.Doc, n int) int {
	line := strings.TrimSpace(string(doc.Line(n)))
	if strings.HasPrefix(line, "<!--") {
		return doc.LineAt(document.After(doc.Text, doc.Lines(n, n).Start, "-->") - 1)
	}
	if mark, rest, _ := strings.Cut(line, " "); line != "" && opensBlock(line) && !strings.ContainsAny(mark, "><|") {
		line = strings.TrimSpace(rest)
	}
	fence := line[:len(line)-len(strings.TrimLeft(line, line[:min(1, len(line))]))]
	if len(fence) < 3 || fence[0] != '~' && (fence[0] != '`' || strings.Contains(line[len(fence):], "`")) {
		return 0
	}
	for n++; n < doc.LineCount(); n++ {
		if closing := strings.TrimSpace(string(doc.Line(n))); strings.HasPrefix(closing, fence) && strings.Trim(closing, fence[:1]) == "" {
			break
		}
	}
	return min(n, doc.LineCount())
}

// titleOf returns the words of a heading, without the targets of its links and the marks of code and bold text.
func titleOf(written string) string {
	for {
		before, after, found := strings.Cut(written, "](")
		_, rest, closed := strings.Cut(after, ")")
		open := strings.LastIndexByte(before, '[')
		if !found || !closed || open < 0 {
			return strings.Join(strings.Fields(strings.NewReplacer("`", "", "**", "").Replace(written)), " ")
		}
		written = strings.TrimSuffix(before[:open], "!") + before[open+1:] + rest
	}
}
