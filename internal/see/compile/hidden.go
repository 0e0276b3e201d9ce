package compile

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/terms"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/see/related"
)

// hiddenUsers lists the files that may use the change where the graph cannot see, each with the reason.
func (j *job) hiddenUsers() []string {
	var hidden []string
	var clues []clue
	for _, s := range j.symbols[:min(len(j.symbols), related.MaxChanged)] {
		if s.N != facts.ModuleIndex && !j.view.IsTest(s) {
			c := j.clueTo(s)
			clues, hidden = append(clues, c), slices.Concat(hidden, j.unreadNaming(c), j.lostImporters(c))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(hidden, j.unindexedNaming(clues)...))))
}

// A clue is the words by which a text that cannot be analysed is taken to mean a symbol.
type clue struct {
	file *index.File
	name string
	// top is the name of the top-level symbol that holds it, and module the name by which its file is imported.
	top, module string
	// unique is set if the name alone can mean nothing else in the repository.
	unique bool
}

func (j *job) clueTo(s index.Sym) clue {
	symbol, file := j.view.Symbol(s), j.view.File(s.File)
	top, _, _ := strings.Cut(symbol.Qualified, ".")
	module, _, _ := strings.Cut(path.Base(file.Path), ".")
	return clue{file, symbol.Name, top, module, top == symbol.Name && len(j.view.Named(symbol.Name)) == 1}
}

func (c clue) isIn(src []byte) bool {
	return text.HasWord(src, c.name) && (c.unique || c.top != c.name && text.HasWord(src, c.top) || text.HasWord(src, c.module))
}

// unreadNaming lists the indexed programs that name a symbol in an unsupported language, or among syntax errors.
func (j *job) unreadNaming(c clue) (hidden []string) {
	seen := map[index.FileID]bool{}
	for _, term := range terms.Of([]byte(c.name)) {
		if term.Term.Kind() != terms.Identifier {
			continue
		}
		for _, posting := range j.view.Searcher().Postings(term.Term) {
			f := j.view.File(posting.File)
			unsupported := f.Language == facts.Plain && isSource(f.Path)
			if seen[posting.File] || f.Test || f == c.file || !unsupported && (!f.Broken || f.Family != c.file.Family) {
				continue
			}
			seen[posting.File] = true
			switch doc, err := j.view.Source(posting.File); {
			case err != nil || !c.isIn(doc.Text):
			case unsupported:
				hidden = append(hidden, f.Path+" (unsupported language)")
			case j.missesUse(posting.File, doc.Text, c.name):
				hidden = append(hidden, f.Path+" (syntax errors)")
			}
		}
	}
	return hidden
}

// missesUse reports whether a name stands in a file's code where the graph has no use of it.
func (j *job) missesUse(file index.FileID, src []byte, name string) bool {
	uses := j.graph.UsesIn(file, name)
	unlinked := slices.DeleteFunc(slices.Collect(text.Words(src, name)), func(word text.Span) bool {
		return slices.ContainsFunc(uses, func(use graph.Use) bool { return use.Span == word })
	})
	if len(unlinked) == 0 {
		return false
	}
	parsed := lang.Parse(j.view.Path(file), text.Plain(src)).Parsed
	if parsed == nil {
		return true
	}
	literals := parsed.Literals()
	return slices.ContainsFunc(unlinked, func(word text.Span) bool {
		return !slices.ContainsFunc(literals, func(l facts.Literal) bool { return l.Span.Covers(word) })
	})
}

// unindexedNaming lists the generated and the oversized source that names one of the symbols.
func (j *job) unindexedNaming(clues []clue) (hidden []string) {
	for _, skip := range j.view.Skipped() {
		if skip.Reason != api.SkipGenerated && skip.Reason != api.SkipTooLarge {
			continue
		}
		language := lang.For(skip.Path)
		mayUse := func(c clue) bool { return language.Family() == c.file.Family }
		if language == nil || language.IsTest(skip.Path) || !slices.ContainsFunc(clues, mayUse) {
			continue
		}
		src, _ := j.p.Repo.ReadBytes(skip.Path) // one that cannot be read names nothing
		if slices.ContainsFunc(clues, func(c clue) bool { return mayUse(c) && c.isIn(src) }) {
			hidden = append(hidden, skip.Path+" ("+string(skip.Reason)+")")
		}
	}
	return hidden
}

// lostImporters lists the files that name a symbol, and have an import which leads nowhere but may lead to it.
func (j *job) lostImporters(c clue) (hidden []string) {
	files := j.graph.Mentioning(c.name)
	if !c.unique {
		files = eval.Intersect(files, j.graph.Mentioning(c.top))
	}
	for _, id := range files {
		f := j.view.File(id)
		if f.Test || f.Family != c.file.Family || f == c.file {
			continue
		}
		for _, imp := range j.graph.Imports(id) {
			if len(imp.Targets) == 0 && c.mayComeFrom(imp) {
				hidden = append(hidden, f.Path+" (imports "+imp.Spec+")")
			}
		}
	}
	return hidden
}

// mayComeFrom reports whether an unresolved import may bring the symbol in. One that looks like
// a dependency's may be an alias, if its path ends in the name of the symbol's file.
func (c clue) mayComeFrom(imp graph.Import) bool {
	segments := strings.FieldsFunc(strings.TrimSuffix(imp.Spec, path.Ext(c.file.Path)), func(r rune) bool { return strings.ContainsRune("/.:", r) })
	endsInModule := len(segments) > 0 && segments[len(segments)-1] == c.module
	named := slices.Contains(imp.Names, c.top)
	if imp.External {
		return !imp.Standard && len(segments) > 1 && endsInModule && (named || c.unique)
	}
	return named || endsInModule
}
