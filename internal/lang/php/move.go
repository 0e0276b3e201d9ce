package php

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

var mover = &dialect.Mover{
	Family: "php", Separator: `\`, Root: `\`, Neighbours: neighbours,
	Clauses: clauses, Statement: "namespace %s;", Header: header, Place: place, Import: importOf, Follow: follow,
	IsExtension: func(*facts.Symbol) bool { return false },
}

func clauses(root syntax.Node) (found []dialect.Clause) {
	for _, n := range dialect.Children(root, "namespace_definition") {
		found = append(found, dialect.Clause{Node: n, Name: n.Field("name"), Body: n.Field("body")})
	}
	return found
}

// header is all that stands above the namespace, or else the opening tag with the file's declare statements.
func header(from *moving.File) string {
	if found := clauses(from.Root()); len(found) > 0 && bytes.HasPrefix(from.Src, []byte("<?php")) {
		return string(text.LF(from.Src[:found[0].Node.Start()]))
	}
	opening := "<?php\n\n"
	for _, n := range dialect.Children(from.Root(), "declare_statement") {
		opening += n.Text() + "\n\n"
	}
	return opening
}

func importOf(namespace string, s *facts.Symbol) string {
	name := strings.TrimPrefix(namespace+`\`+s.Name, `\`)
	switch {
	case s.Kind.Callable():
		return "function " + name
	case s.Kind == api.KindConstant:
		return "const " + name
	}
	return name
}

// place asks Composer's settings, and else the folders.
func place(m *dialect.Mover, f *moving.File, name, was string) (string, error) {
	w := f.Work()
	if path.Dir(name) == f.Dir() || !slices.ContainsFunc(f.Facts().Outline.Symbols, func(s facts.Symbol) bool { return s.Kind.Container() }) {
		return was, nil
	}
	if _, autoloaded := loaderOf(w, f.Path).namespaceOf(m, f, f.Path); autoloaded {
		if now, ok := loaderOf(w, name).namespaceOf(m, f, name); ok {
			return now, nil
		}
		if w.Folder != "" { // the settings must follow the folder, and are a site of their own
			return was, nil
		}
	}
	return m.Mirrored(f, "", path.Dir(name), was)
}

func follow(r *dialect.Relocation) error {
	for _, f := range r.Sources {
		for _, t := range r.Tops(f) {
			if err := keepLoaded(r, t); err != nil {
				return err
			}
		}
		followUnbound(r, f)
	}
	followPaths(r)
	return nil
}

// followUnbound keeps the meaning of the names that depend on the namespace, and that no file of the repository defines.
func followUnbound(r *dialect.Relocation, f *moving.File) {
	for _, use := range f.References() {
		at := use.Span.Start
		was, qualifier := r.Was(f, at), r.Qualifier(f, at)
		if was == r.Now(f, at) || len(use.Declarations) > 0 || use.Space == prefixSpace || f.NodeAt(at).Kind() != "name" {
			continue
		}
		first, _, _ := strings.Cut(f.Text(text.Span{Start: qualifier.Start, End: use.Span.End}), `\`)
		isImported := slices.ContainsFunc(r.Imports(f), func(s dialect.Statement) bool {
			return s.Span.Contains(at) || slices.ContainsFunc(s.Items, func(i dialect.Item) bool { return strings.EqualFold(i.Name, first) })
		})
		switch {
		case first == "" || isImported:
		case !qualifier.Empty():
			f.Replace(qualifier, `\`+r.Join(was, strings.TrimPrefix(f.Text(qualifier), `namespace\`)))
		case use.Space == facts.TypeSpace && use.Free && f.Facts().Language.ValidName(strings.ToLower(use.Name)) && !scalarTypes.Has(use.Name) && !vagueTypes.Has(use.Name):
			f.Home(at).Import(r.Join(was, use.Name))
		}
	}
	for at := range text.Words(f.Src, "__NAMESPACE__") {
		if _, inLiteral := f.LiteralAt(at.Start); !inLiteral && r.Was(f, at.Start) != r.Now(f, at.Start) {
			f.Doubt(at, "", "the code asks for its own namespace")
		}
	}
}

// pathFromDir matches a string that is joined to the folder of its file, or that is included as it is.
var pathFromDir = rules.Pattern(`(?:(__DIR__|dirname\(__FILE__\)|dirname\(__DIR__\))\s*\.\s*|\b(?:require|include)(?:_once)?\s*\(?\s*)['"]([^'"$\\]*)['"]`)

// followPaths rewrites the paths that start at a file's own folder, if that file or what they lead to moves.
func followPaths(r *dialect.Relocation) {
	w, files := r.Work, slices.Clone(r.Sources)
	for name := range w.Moves {
		files = append(files, w.Holding(r.Family, path.Base(name))...)
	}
	if w.Folder != "" {
		files = append(files, w.Holding(r.Family, path.Base(w.Folder))...)
	}
	slices.SortFunc(files, func(a, b *moving.File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range slices.Compact(files) {
		var followed []text.Span
		for _, match := range pathFromDir().FindAllSubmatchIndex(f.Src, -1) {
			if _, inLiteral := f.LiteralAt(match[0]); !inLiteral && followPath(f, match) {
				followed = append(followed, text.Span{Start: match[0], End: match[1]})
			}
		}
		for _, word := range []string{"__DIR__", "__FILE__"} {
			for at := range text.Words(f.Src, word) {
				_, inLiteral := f.LiteralAt(at.Start)
				if !inLiteral && path.Dir(f.Home(at.Start).NewPath()) != f.Dir() && !slices.ContainsFunc(followed, func(s text.Span) bool { return s.Covers(at) }) {
					f.Doubt(at, "", "the code finds things by its own place")
				}
			}
		}
	}
}

// followPath rewrites one match of pathFromDir, and reports whether it could tell what the path means.
func followPath(f *moving.File, match []int) bool {
	w, span := f.Work(), text.Span{Start: match[4], End: match[5]}
	written, was, now := f.Text(span), f.Dir(), path.Dir(f.Home(span.Start).NewPath())
	switch {
	case match[2] < 0:
		if path.IsAbs(written) || !w.Disk.IsFile(path.Join(was, written)) {
			return false
		}
	case !strings.HasPrefix(written, "/"):
		return false
	case string(f.Src[match[2]:match[3]]) == "dirname(__DIR__)":
		if was == "." || now == "." {
			return false
		}
		was, now = path.Dir(was), path.Dir(now)
	}
	target := path.Join(was, written)
	if w.NewPath(target) == path.Join(now, written) {
		return true
	}
	if !filepath.IsLocal(target) {
		return false
	}
	rewritten := moving.Relative(now, w.NewPath(target))
	if match[2] >= 0 {
		rewritten = "/" + rewritten
	}
	if strings.HasSuffix(written, "/") {
		rewritten += "/"
	}
	f.Replace(span, rewritten)
	return true
}
