package rust

import (
	"bytes"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang/moving"
)

// followExamples follows the module's public path through doc comments, whose examples are tests.
func (m *moduleMove) followExamples() {
	was, now := strings.Join(m.module.place[1:], "::"), strings.Join(m.target[1:], "::")
	for _, f := range m.w.Holding(family, m.name+"::") {
		for _, at := range f.Occurrences(m.name) {
			l, isLiteral := f.LiteralAt(at.Start)
			if !isLiteral || l.Kind != facts.Comment || !bytes.HasSuffix(f.Src[:at.Start], []byte("use ")) || !bytes.HasPrefix(f.Src[at.End:], []byte("::")) {
				continue
			}
			start := at.End + len("::")
			tree, _, _ := bytes.Cut(f.Src[start:min(len(f.Src), start+lookAhead)], []byte(";"))
			for _, item := range useItems(f.Src, text.Span{Start: start, End: start + len(tree)}) {
				m.followExample(f, item, was, now)
			}
		}
	}
	m.w.Respell(m.name+"::"+was, m.name+"::"+now, inAttribute)
}

// followExample follows one import, whose path starts below the crate.
func (m *moduleMove) followExample(f *moving.File, item text.Span, was, now string) {
	old, path := m.module.place, f.Text(item)
	word := old[len(old)-1]
	isRenamed, head := word != m.target[len(m.target)-1], text.Span{Start: item.Start, End: item.Start + len(was)}
	switch {
	case !text.HasWord([]byte(path), word) || !strings.HasPrefix(path, old[1]):
	case path == was && isRenamed:
		f.Replace(head, now+" as "+word)
	case isRenamed && text.HasWord([]byte(path), "self"), !strings.HasPrefix(path, was) && strings.Contains(path, "{"):
		f.Doubt(item, "", "an example imports the module in a list")
	case path == was || strings.HasPrefix(path, was+"::") || strings.HasPrefix(path, was+" as "):
		f.Replace(head, now)
	}
}

// useItems returns the items of a tree of imports that is a list, or else the tree itself.
func useItems(src []byte, tree text.Span) (items []text.Span) {
	if !bytes.HasPrefix(tree.Of(src), []byte("{")) {
		return []text.Span{tree}
	}
	const filler = " \t\r\n/!*#" // between the items, with the marks of the comment
	depth, start := 0, tree.Start+1
	for at := tree.Start; at < tree.End; at++ {
		switch src[at] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 || depth == 1 && src[at] == ',' {
			start = at - len(bytes.TrimLeft(src[start:at], filler))
			items, start = append(items, text.Span{Start: start, End: start + len(bytes.TrimRight(src[start:at], " \t\r\n/!#"))}), at+1
		}
		if depth == 0 {
			break
		}
	}
	return items
}
