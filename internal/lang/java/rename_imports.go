package java

import (
	"bytes"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// reimport edits, repeats or removes a static import.
func reimport(s rules.Site, to string, keep bool) text.Edit {
	statement := s.Above("import_declaration").Span()
	renamed := string(s.Src[statement.Start:s.Span.Start]) + to + string(s.Src[s.Span.End:statement.End])
	isThere := bytes.Contains(s.Src, []byte(renamed))
	line := text.Span{Start: statement.Start, End: extract.NextLine(s.Src, statement.End)}
	newline := string(line.Of(s.Src)[len(text.TrimEOL(line.Of(s.Src))):])
	switch {
	case keep && isThere:
		return text.Edit{Span: s.Span, New: s.Target.Name}
	case keep && (to < s.Target.Name || newline == ""):
		return text.Edit{Span: text.Span{Start: line.Start, End: line.Start}, New: renamed + newline}
	case keep:
		return text.Edit{Span: text.Span{Start: line.End, End: line.End}, New: renamed + newline}
	case isThere && line.Len() == statement.Len()+len(newline):
		return text.Edit{Span: line}
	}
	return text.Edit{Span: s.Span, New: to}
}

// coexist allows overloads, and several static imports of a name that is written as those of methods are.
func coexist(links *facts.Links, a, b facts.Binding) bool {
	return dialect.AreOverloads(links, a, b) || a.Kind == facts.BindAlias && b.Kind == facts.BindAlias && !eval.IsCapitalised(links.Strings[b.Name])
}
