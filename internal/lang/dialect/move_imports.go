package dialect

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/moving"
)

// importsIn lists the imports of a file at any depth, also those under a condition.
func importsIn(f *moving.File) (statements []Statement) {
	file, ok := f.Code().(*File)
	if !ok || f.New {
		return nil
	}
	outline := f.Facts().Outline
	f.Root().Walk(func(n syntax.Node) bool {
		if n.Named() && file.language.Imports.Part(n) == Import {
			statements = append(statements, Statement{Node: n, Span: text.Span{Start: n.Start(), End: file.codeEnd(n)}, Items: file.language.Imports.Items(n)})
			return false
		}
		at := outline.At(n.Start())
		return at == facts.ModuleIndex || !outline.Symbols[at].Span.Covers(n.Span())
	})
	return statements
}

// Imports returns the import statements that a file has before the move.
func (r *Relocation) Imports(f *moving.File) []Statement {
	if _, known := r.imports[f]; !known {
		r.imports[f] = importsIn(f)
	}
	return r.imports[f]
}

// hasImport reports whether a file has an import for which is holds.
func (r *Relocation) hasImport(f *moving.File, is func(Item) bool) bool {
	return slices.ContainsFunc(r.Imports(f), func(s Statement) bool { return slices.ContainsFunc(s.Items, is) })
}

// opens reports whether a file imports all of a namespace, once the imports of those that are emptied have followed.
func (r *Relocation) opens(f *moving.File, namespace string) bool {
	return r.Opens && r.hasImport(f, func(i Item) bool { return i.Name == "" && cmp.Or(r.successors[i.Path], i.Path) == namespace })
}

func sortedImports(f *moving.File) (entries []moving.Entry) {
	for _, s := range importsIn(f) {
		if len(s.Items) > 0 && (s.Items[0].Name != "" || !strings.ContainsAny(f.Text(s.Span), `'"`)) { // not a file that is loaded
			entries = append(entries, moving.Entry{Span: s.Span, Key: strings.TrimSuffix(f.Text(s.Span), ";")})
		}
	}
	return entries
}

// DropImports implements moving.Mover. An import stays while the file has its name anywhere else, as a doc comment may.
func (m *Mover) DropImports(f *moving.File, names []string) {
	for _, s := range importsIn(f) {
		if len(s.Items) != 1 || !slices.Contains(names, s.Items[0].Name) || m.Unwritten.Has(s.Items[0].Name) {
			continue
		}
		if name := s.Items[0].Name; !text.HasWord(f.Src[:s.Span.Start], name) && !text.HasWord(f.Src[s.Span.End:], name) {
			f.Remove(s.Span)
		}
	}
}

// carryImports gives a file the imports that the symbols which it takes may need.
func (r *Relocation) carryImports(from, to *moving.File) {
	code := from.CarriedText()
	to.KeepSorted(sortedImports)
	for _, s := range r.Imports(from) {
		for _, item := range s.Items {
			needed := item.Name == "" && r.Opens && item.Path != r.namespaces[to] ||
				item.Name != "" && (text.HasWord(code, item.Name) || r.Unwritten.Has(item.Name))
			if !needed || item.Name != "" && item.Path == r.Join(r.namespaces[to], item.Name) {
				continue
			}
			if s.Node.Parent().Field("condition").OK() {
				from.Doubt(s.Span, "", "this import has a condition, and the moved code may need it")
				continue
			}
			if r.hasImport(to, func(own Item) bool { return item.Name != "" && own.Name == item.Name && own.Path != item.Path }) {
				from.Doubt(s.Span, "", "the new file imports something else under this name")
				continue
			}
			if item.Name != "" {
				from.Release(item.Name)
			}
			if len(s.Items) > 1 {
				to.Import(item.Key)
			} else if statement := from.Text(s.Span); r.Shared == "" || !strings.HasPrefix(statement, r.Shared) {
				to.Import(statement)
			}
		}
	}
}

// followEmptied makes the imports of a namespace that loses all its symbols name the one that takes them.
func (r *Relocation) followEmptied(moved []Top) {
	for _, t := range moved {
		if _, known := r.successors[t.Was]; !known && t.Was != "" && r.isEmptied(t.Was) {
			r.successors[t.Was] = t.Now
		}
	}
	for _, was := range slices.Sorted(maps.Keys(r.successors)) {
		now := r.successors[was]
		for _, f := range r.Work.Holding("", was) {
			if r.leavesAlone(f) {
				continue
			}
			if !r.isLinked(f) {
				r.respell(f, was, now, true)
				continue
			}
			for _, s := range r.Imports(f) {
				if !r.Opens || len(s.Items) != 1 || s.Items[0].Name != "" || s.Items[0].Path != was {
					continue
				}
				f.KeepSorted(sortedImports)
				if now == "" || r.hasImport(f, func(i Item) bool { return i.Name == "" && i.Path == now }) {
					f.Remove(s.Span)
				} else {
					f.Replace(s.Span, strings.Replace(f.Text(s.Span), was, now, 1))
				}
			}
		}
	}
}

func (r *Relocation) isLinked(f *moving.File) bool {
	return f.Indexed && r.Work.View.File(f.ID).Family == r.Family
}

// isEmptied reports whether the move leaves no symbol in a namespace.
func (r *Relocation) isEmptied(namespace string) bool {
	for _, f := range slices.Concat(r.Sources, r.Work.Holding("", namespace)) {
		if r.isLinked(f) && slices.ContainsFunc(r.Tops(f), func(t Top) bool { return r.sees(t.Now, namespace) }) {
			return false
		}
	}
	return true
}

// sees reports whether code in one namespace sees another without an import.
func (r *Relocation) sees(user, namespace string) bool {
	return user == namespace || r.Nested && (namespace == "" || strings.HasPrefix(user, namespace+r.Separator))
}

// respell follows a full name in the comments, strings and settings of a file. With alone, a longer name that it starts is another.
func (r *Relocation) respell(f *moving.File, was, now string, alone bool) {
	for _, span := range f.Occurrences(was) {
		before, after := bytes.TrimRight(f.Src[:span.Start], r.Separator), bytes.TrimLeft(f.Src[span.End:], r.Separator)
		isTail := len(before) < span.Start && len(before) > 0 && isWordByte(before[len(before)-1])
		isHead := len(after) < len(f.Src)-span.End && len(after) > 0 && isWordByte(after[0])
		if _, inLiteral := f.LiteralAt(span.Start); !isTail && (!isHead || !alone) && (inLiteral || !r.isLinked(f)) {
			f.RespellAt(span, now, nil)
		}
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}
