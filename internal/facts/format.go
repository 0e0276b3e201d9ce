package facts

import (
	"bytes"
	"slices"

	"github.com/ctx/ctx/internal/base/text"
)

// A Format is a kind of file that has an outline and is no source. Its sections can be read and
// edited by name. To the index, the graph and the gate it is plain text.
type Format struct {
	Name       string
	Extensions []string
	// Interpreters names the programs whose shebang makes a file without an extension one of this kind.
	Interpreters []string
	// Separator stands between neighbours, as a comma does in JSON.
	Separator string
	// Read finds the structure of a file, which may be broken.
	Read func(*text.Doc) Sections
	// Check, if set, gives the errors that the syntax guard refuses, or says why it cannot.
	// earlier is a version of the file from before an edit, or nil.
	Check func(path string, doc, earlier *text.Doc) ([]Diagnostic, error)
}

// Sections is the structure of a file in a Format.
type Sections struct {
	// Outline has all sections. Those flagged Inner are listed only on request.
	Outline
	Literals []Literal
}

// Parse finds the structure of doc, the content of the file at name.
func (format *Format) Parse(name string, doc *text.Doc) *File {
	f := &File{Path: name, Doc: doc, Format: format, Outline: &Outline{}}
	if len(doc.Text) > MaxSize {
		f.Skipped = ErrTooLarge
		return f
	}
	found := format.Read(withLineFeeds(doc))
	f.sections, f.literals, f.Outline.Errors = found.Symbols, found.Literals, found.Errors
	listed := map[int]int{ModuleIndex: ModuleIndex}
	for i, s := range found.Symbols {
		if s.Flags&Inner == 0 {
			complete(&s, doc)
			s.Parent, listed[i] = listed[s.Parent], len(f.Outline.Symbols)
			f.Outline.Symbols = append(f.Outline.Symbols, s)
		}
	}
	return f
}

// withLineFeeds returns a text that has only CR between its lines with LF there, and any other as it is.
func withLineFeeds(doc *text.Doc) *text.Doc {
	if bytes.IndexByte(doc.Text, '\n') >= 0 || bytes.IndexByte(doc.Text, '\r') < 0 {
		return doc
	}
	return text.Plain(bytes.ReplaceAll(doc.Text, []byte("\r"), []byte("\n")))
}

// withAllSections is WithInner for a file in a Format.
func (f *File) withAllSections() *File {
	all := &Outline{Symbols: slices.Clone(f.sections), Errors: f.Outline.Errors}
	for i := range all.Symbols {
		complete(&all.Symbols[i], f.Doc)
	}
	return &File{Path: f.Path, Doc: f.Doc, Format: f.Format, Outline: all, Skipped: f.Skipped, sections: f.sections, literals: f.literals}
}

// Literals lists the comments and strings of a file that has any structure.
func (f *File) Literals() []Literal {
	if f.Parsed != nil {
		f.scan.Do(func() { f.literals = f.Parsed.Literals() })
	}
	return f.literals
}
