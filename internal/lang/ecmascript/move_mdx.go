package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/markdown"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

const mdx = ".mdx"

// An mdxImport is an import that an MDX page runs, as it does none in its prose or its fenced examples.
type mdxImport struct {
	spec text.Span
	// names are the exports that it lists. They are nil if it takes the default export or the whole module.
	names []string
}

var mdxImportPattern = rules.Pattern(`(?:\b(?:import|export)\s*\{([^{}]*)\}\s*from|\b(?:from|import|require)\s*\(?)\s*["']([^"'\s]+)["']`)

func mdxImports(f *moving.File) (imports []mdxImport) {
	if path.Ext(f.Path) != mdx {
		return nil
	}
	verbatim := markdown.Verbatim(f.Doc)
	for _, match := range mdxImportPattern().FindAllSubmatchIndex(f.Src, -1) {
		if slices.ContainsFunc(verbatim, func(span text.Span) bool { return span.Contains(match[0]) }) {
			continue
		}
		found := mdxImport{spec: text.Span{Start: match[4], End: match[5]}}
		for item := range strings.SplitSeq(string(f.Src[max(0, match[2]):max(0, match[3])]), ",") {
			if words := strings.Fields(item); len(words) > 0 {
				found.names = append(found.names, words[0])
			}
		}
		imports = append(imports, found)
	}
	return imports
}

// redirectPages rewrites the imports of MDX pages that list only moved names, and doubts the others that may take one.
func (m *symbolMove) redirectPages() {
	gone := slices.DeleteFunc(m.movedExports(), func(name string) bool { return m.offered[name] })
	words := gone
	if slices.Contains(gone, defaultExport) { // which a page may call anything
		words = append(slices.Clone(gone), wordOf(m.from.Path))
	}
	for _, f := range m.w.Holding("", words...) {
		m.redirectPage(f, func(name string) bool { return slices.Contains(gone, name) })
	}
}

func (m *symbolMove) redirectPage(f *moving.File, isGone func(name string) bool) {
	for _, imp := range mdxImports(f) {
		spec := f.Text(imp.spec)
		target := m.find(f.Dir(), spec)
		_, may := m.mayMean(f, spec, m.from.Path, m.to.Path)
		if target != m.from.Path && (target != "" || !may) || imp.names != nil && !slices.ContainsFunc(imp.names, isGone) {
			continue
		}
		takesOthers := imp.names == nil || slices.ContainsFunc(imp.names, func(name string) bool { return !isGone(name) || name == defaultExport })
		if now, ok := m.spellLike(f.Path, m.to.Path, spec, m.from.Path); ok && target != "" && !takesOthers {
			f.Replace(imp.spec, now)
		} else {
			f.Doubt(imp.spec, "", "an MDX page may import the moved code")
		}
	}
}

// doubtPageAliases doubts the imports of an MDX page that lead nowhere, and end like a file that moves.
func (p *paths) doubtPageAliases(f *moving.File) {
	for _, imp := range mdxImports(f) {
		if spec := f.Text(imp.spec); !isRelative(spec) && p.find(f.Dir(), spec) == "" {
			p.doubtAlias(f, imp.spec)
		}
	}
}
