package pack

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
)

// A surrounding is text that excerpts share: a file's heading, a line of an
// import, or the header of an enclosing class or block.
type surrounding struct {
	file   index.FileID
	offset int
	text   string
	heads  int // the symbol whose own excerpt makes it needless, or noSymbol
}

const noSymbol = facts.ModuleIndex - 1

// surroundings returns what a reader of shown, the text of symbol n, needs besides. The heading is first.
func (f source) surroundings(n int, form api.ItemForm, shown string) []surrounding {
	needs := []surrounding{{f.id, -1, "\n## " + f.view.Path(f.id) + "\n", noSymbol}}
	for s := f.symbol(n); ; s = f.symbol(s.Parent) {
		if !s.Within.Empty() && f.doc.LineAt(s.Within.Start) < s.StartLine {
			needs = append(needs, surrounding{f.id, s.Within.Start, f.lines(f.doc.LineAt(s.Within.Start), f.doc.LineAt(s.Within.End-1)), noSymbol})
		}
		if s.Parent == facts.ModuleIndex {
			break
		}
		parent := f.symbol(s.Parent)
		needs = append(needs, surrounding{f.id, parent.Span.Start, f.lines(f.head(parent)), s.Parent})
	}
	if form != api.FormFull || n == facts.ModuleIndex {
		return needs
	}
	s := f.symbol(n)
	code := s.Span.Of(f.doc.Text) // on a minified line, what its neighbours use does not count
	if s.StartLine < s.EndLine || len(shown) <= text.LongLine {
		code = []byte(shown)
	}
	for _, statement := range f.outline.Imports {
		used := slices.DeleteFunc(slices.Clone(statement.Names), func(name string) bool { return !text.HasWord(code, name) })
		if len(used) > 0 && !s.Span.Contains(statement.Span.Start) {
			needs = append(needs, f.importLines(statement.Span, used)...)
		}
	}
	return needs
}

// importLines returns the first and last line of an import, and those between that have a used name.
func (f source) importLines(span text.Span, used []string) []surrounding {
	var kept []surrounding
	keyword := lang.Rules(f.view.File(f.id).Language).Layout.ImportKeyword
	first, last := f.doc.LineAt(span.Start), f.doc.LineAt(span.End-1)
	for n := first; n <= last; n++ {
		line := f.lines(n, n)
		if keyword != "" && !text.HasWord([]byte(line), keyword) {
			line = keyword + " " + strings.TrimLeft(line, " \t") // a line of an import block
		}
		if n == first || n == last || slices.ContainsFunc(used, func(name string) bool { return text.HasWord([]byte(line), name) }) {
			kept = append(kept, surrounding{f.id, f.doc.Lines(n, n).Start, line, facts.ModuleIndex})
		}
	}
	return kept
}
