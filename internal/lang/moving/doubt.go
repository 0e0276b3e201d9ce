package moving

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang/extract"
)

// A Doubt is a place that the move may break, and that the request must settle.
type Doubt struct {
	File *File
	text.Span
	// New is what the span would become, or "" if ctx cannot tell.
	New string
	Why string
	// Harmless is set for prose, which is listed and stops nothing.
	Harmless bool
}

// Doubt notes a place that may depend on where the code was. replacement may be "".
func (f *File) Doubt(span text.Span, replacement, why string) {
	f.doubt(Doubt{File: f, Span: span, New: replacement, Why: why})
}

func (f *File) doubt(d Doubt) {
	if !slices.ContainsFunc(f.work.Doubts, func(other Doubt) bool {
		return other.File == f && other.Start < d.End && d.Start < other.End
	}) {
		f.work.Doubts = append(f.work.Doubts, d)
	}
}

// Respell follows a full name, such as a dotted path, wherever the Mover has not. It changes in the comments of
// source files. It is a doubt in strings, settings and code, unless certain says otherwise, and a mention in prose.
func (w *Work) Respell(old, replacement string, certain func(f *File, at text.Span) bool) {
	for _, f := range w.Holding("", old) {
		f.Respell(old, replacement, certain)
	}
}

// Respell is Work.Respell for one file.
func (f *File) Respell(old, replacement string, certain func(f *File, at text.Span) bool) {
	if old == replacement {
		return
	}
	for _, span := range f.Occurrences(old) {
		f.RespellAt(span, replacement, certain)
	}
}

// RespellAt is Work.Respell for one place.
func (f *File) RespellAt(span text.Span, replacement string, certain func(f *File, at text.Span) bool) {
	literal, _ := f.LiteralAt(span.Start)
	switch {
	case f.Touched(span):
	case IsProse(f.Path), path.Ext(f.Path) == ".mdx" && !isValue(f.Src[:span.Start]):
		f.doubt(Doubt{File: f, Span: span, New: replacement, Harmless: true})
	case !literal.Span.Empty() && literal.Kind != facts.String, certain != nil && certain(f, span):
		f.Replace(span, replacement)
	default:
		f.Doubt(span, replacement, "it spells the old place")
	}
}

// Occurrences finds a phrase where it is no part of a longer word, and no tail of a longer path.
func (f *File) Occurrences(phrase string) (spans []text.Span) {
	word, isFolder := strings.CutSuffix(phrase, "/")
	for span := range text.Words(f.Src, word) {
		if span.End = span.Start + len(phrase); isFolder && !bytes.HasPrefix(f.Src[span.Start:], []byte(phrase)) {
			continue
		}
		before := f.Src[:span.Start]
		if strings.Contains(phrase, "/") || path.Ext(phrase) != "" {
			before = bytes.TrimSuffix(before, []byte("./"))
		}
		if (len(before) == 0 || !strings.ContainsRune("./-", rune(before[len(before)-1]))) && !bytes.HasPrefix(f.Src[span.End:], []byte("-")) {
			spans = append(spans, span)
		}
	}
	return spans
}

// DoubtUnseen doubts each use of name in the files that the graph does not link, if they also have the word by
// which its module is imported: generated files of the family, and files with one of the extensions.
func (w *Work) DoubtUnseen(family string, extensions []string, name, module string) {
	for _, f := range w.Holding("", name) {
		linked := f.Indexed && w.View.File(f.ID).Family == family
		if linked || !w.InFamily(family, f.Path) && !slices.Contains(extensions, path.Ext(f.Path)) || !text.HasWord(f.Src, module) {
			continue
		}
		for span := range text.Words(f.Src, name) {
			if !f.Edited(span.Start) {
				f.Doubt(span, "", "ctx does not link this file")
				break
			}
		}
	}
}

// isValue reports whether the text before a path opens a string or an attribute's value.
func isValue(before []byte) bool {
	before = bytes.TrimRight(before, "./")
	return len(before) > 0 && strings.IndexByte(`"'=`, before[len(before)-1]) >= 0
}

// IsProse reports whether a file is documentation, in which an old name breaks nothing.
func IsProse(name string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.Contains([]string{".md", ".rst", ".adoc", ".markdown"}, path.Ext(base)) ||
		path.Ext(base) == ".html" && extract.InFolder(name, "doc", "docs", "javadoc", "apidocs") ||
		path.Ext(base) == ".xml" && (extract.InFolder(name, "xdoc") || base == "changes.xml") || // Maven's site and release notes
		slices.ContainsFunc([]string{"change", "history", "news", "readme", "release"}, func(prefix string) bool {
			return strings.HasPrefix(base, prefix) && (path.Ext(base) == "" || path.Ext(base) == ".txt")
		})
}
