package ecmascript

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/moving"
)

// MoveFiles implements moving.Mover.
func (mover) MoveFiles(w *moving.Work) error {
	p := newPaths(w)
	for _, f := range w.Moved(family) {
		if routeName().MatchString(f.Path) && !routeName().MatchString(f.NewPath()) {
			f.Doubt(f.Doc.Lines(1, 1), "", "a framework may find the file by its path")
		}
		if err := p.moveCompanions(f); err != nil {
			return err
		}
	}
	p.followEntries()
	// An import of a folder, such as "..", has no word of the file's path.
	files := w.Moved(family)
	for _, name := range slices.Sorted(maps.Keys(w.Moves)) {
		if id, indexed := w.View.Lookup(name); indexed && w.InFamily(family, name) {
			for _, imp := range w.Graph.Importers(id) {
				files = append(files, w.Open(w.View.Path(imp.File)))
			}
		}
		if w.Folder == "" {
			files = append(files, w.Holding("", wordOf(name))...)
		}
	}
	if w.Folder != "" {
		files = append(files, w.Holding("", path.Base(w.Folder))...)
		for name := range w.Moves {
			files = append(files, w.Open(name))
		}
	}
	slices.SortFunc(files, func(a, b *moving.File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range slices.Compact(files) {
		if w.InFamily(family, f.Path) {
			p.follow(f)
		}
		if slices.Contains(embedders, path.Ext(f.Path)) || w.InFamily(family, f.Path) && f.Host() != nil {
			p.followQuoted(f)
			p.doubtPageAliases(f)
		}
	}
	return nil
}

// embedders are the extensions of files that import modules or assets, and that are not parsed.
var embedders = []string{mdx, ".html", ".css", ".scss", ".less"}

// wordOf returns the word by which a file is imported.
func wordOf(name string) string {
	if stem := moduleStem(name); path.Base(stem) != "index" || path.Dir(name) == "." {
		return path.Base(moving.Stem(stem))
	}
	return path.Base(path.Dir(name))
}

// moveCompanions takes along the files that are found by the name of f: its declarations, its mock and its snapshots.
func (p *paths) moveCompanions(f *moving.File) error {
	w, to := p.w, f.NewPath()
	if w.Folder != "" {
		return nil
	}
	if isTypeScript(f.Path) && !isTypeScript(to) {
		return f.Refuse(api.InvalidRequest, 0, "as %s the file would no longer be TypeScript. Keep its extension.", to)
	}
	if other := p.onDisk(moduleStem(to)); other != "" && other != f.Path && moduleStem(other) == moduleStem(to) && !strings.Contains(other+to, ".d.") {
		return f.Refuse(api.NameConflict, 0, "an import could not tell %s from %s. Choose another name.", to, other)
	}
	for _, companion := range []func(string) string{
		func(name string) string {
			return moduleStem(name) + ".d" + strings.NewReplacer("jsx", "ts", "js", "ts").Replace(path.Ext(name))
		},
		func(name string) string { return path.Join(path.Dir(name), "__mocks__", path.Base(name)) },
		func(name string) string { return path.Join(path.Dir(name), "__snapshots__", path.Base(name)+".snap") },
	} {
		if name := companion(f.Path); name != f.Path && w.Disk.IsFile(name) {
			w.Moves[name] = companion(to)
			w.Open(name)
		}
	}
	return nil
}

func isTypeScript(name string) bool { return strings.Contains(path.Ext(name), "ts") }

// followEntries rewrites the paths in manifests, so that a package goes on offering what it does under the same names.
func (p *paths) followEntries() {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(p.w.Moves)) {
		if seen[path.Dir(name)] {
			continue
		}
		seen[path.Dir(name)] = true
		if root, own := p.modules.nearestManifest(path.Dir(name)); own != nil && own.Main == "" && own.Exports == nil && moduleStem(name) == path.Join(root, "index") && p.w.Folder == "" {
			f := p.w.Open(path.Join(root, "package.json"))
			f.Doubt(f.Doc.Lines(1, 1), "", "the package's entry is index.js unless it has a main")
		}
		for _, e := range p.entriesFor(name) {
			value := e.file.Text(e.span)
			was := moving.Relative(e.base, written(e.source, value, e.source))
			now := moving.Relative(p.w.NewPath(e.base), written(p.w.NewPath(e.source), value, e.source))
			head, tail, found := cutLast(value, moduleStem(was))
			switch {
			case was == now:
			case found && moduleStem(value) != value && path.Ext(was) != path.Ext(now) && e.base == e.file.Dir():
				e.file.Replace(e.span, head+now)
			case found && (e.base == e.file.Dir() || !strings.HasPrefix(now, "../")):
				e.file.Replace(e.span, head+moduleStem(now)+tail)
			default:
				e.file.Doubt(e.span, "", "the manifest names what is built from a file that moves")
			}
		}
	}
}

func cutLast(s, part string) (before, after string, found bool) {
	at := strings.LastIndex(s, part)
	if at < 0 {
		return s, "", false
	}
	return s[:at], s[at+len(part):], true
}

func (p *paths) follow(f *moving.File) {
	w := p.w
	for _, l := range p.linksOf(f) {
		switch {
		case l.target == "":
			p.followUnresolved(l)
		case w.NewPath(l.target) == l.target && (f.NewPath() == f.Path || !isRelative(l.spec())):
		case isRelative(l.spec()) && path.Ext(l.target) == path.Ext(w.NewPath(l.target)) && moving.Relative(f.Dir(), l.target) == moving.Relative(path.Dir(f.NewPath()), w.NewPath(l.target)):
		case !isRelative(l.spec()) && p.isNamedEntry(l):
		default:
			if spec, ok := p.spell(f.NewPath(), w.NewPath(l.target), l); ok {
				p.keepSorted(f)
				f.Replace(l.content(), spec)
			} else {
				f.Doubt(l.content(), "", "the file is imported from another package, by a path that will not reach it")
			}
		}
	}
	p.followOtherPaths(f)
}

// isNamedEntry reports whether a link finds its file through a manifest's entry, which follows the file itself.
func (p *paths) isNamedEntry(l link) bool {
	root, own := p.modules.nearestManifest(path.Dir(l.target))
	exact := func(m mapping) bool { return m.pattern == l.spec() }
	if slices.ContainsFunc(p.modules.project(l.file.Dir()).paths, exact) {
		return true
	}
	if own == nil {
		return false
	}
	subpath, byName := strings.CutPrefix(l.spec(), own.Name)
	return slices.ContainsFunc(own.Imports, exact) || byName && (subpath == "" || p.w.NewPath(root) != root ||
		slices.ContainsFunc(own.Exports, func(m mapping) bool { return m.pattern == "."+subpath }))
}

// followUnresolved keeps a relative path pointing where it does, and doubts an alias that ends like a file that moves.
func (p *paths) followUnresolved(l link) {
	f, spec := l.file, l.spec()
	if isRelative(spec) {
		if target := path.Join(f.Dir(), spec); moving.Relative(f.Dir(), target) != moving.Relative(path.Dir(f.NewPath()), p.w.NewPath(target)) {
			f.Replace(l.content(), relativeSpec(f.NewPath(), p.w.NewPath(target))+spec[len(strings.TrimRight(spec, "/")):])
		}
		return
	}
	p.doubtAlias(f, l.content())
}

func (p *paths) doubtAlias(f *moving.File, spec text.Span) {
	for _, name := range slices.Sorted(maps.Keys(p.w.Moves)) {
		if guess, may := p.mayMean(f, f.Text(spec), name, p.w.Moves[name]); may {
			f.Doubt(spec, guess, "ctx cannot resolve the import, which may be an alias")
		}
	}
}

// mayMean reports whether an import of f that leads nowhere may name the file was through an alias, and guesses how it would name now.
func (p *paths) mayMean(f *moving.File, spec string, was, now string) (guess string, may bool) {
	alias, tail, nested := strings.Cut(spec, "/")
	if !nested {
		alias, tail = "", strings.TrimLeft(spec, "@~#$")
	}
	dir, ends := strings.CutSuffix("/"+written(was, spec, was), "/"+tail)
	if !ends || p.isDependency(f, spec) {
		return "", false
	}
	if rest, below := strings.CutPrefix("/"+written(now, spec, was), dir+"/"); below && nested {
		guess = alias + "/" + rest
	}
	return guess, true
}

// isDependency reports whether an import of f names one of Node's modules, or a package that a manifest above lists.
func (p *paths) isDependency(f *moving.File, spec string) bool {
	steps := strings.Split(spec, "/")
	name := steps[0]
	if strings.HasPrefix(name, "@") && len(steps) > 1 {
		name += "/" + steps[1]
	}
	for dir := f.Dir(); ; dir = path.Dir(dir) {
		if p.w.Open(path.Join(dir, "package.json")).Has(`"` + name + `":`) {
			return true
		}
		if dir == "." {
			return strings.Contains(name, ":") || nodeStandardModules.Has(name)
		}
	}
}

// followOtherPaths follows the paths in JSDoc and directives, and doubts those that code computes or opens.
func (p *paths) followOtherPaths(f *moving.File) {
	shifted := f.Dir() != path.Dir(f.NewPath())
	leavesNeighbours := shifted && p.w.Folder == ""
	f.Root().Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == "comment":
			p.followQuotedIn(f, n.Span(), f.Replace)
		case kind == "string" && !namesModule(n):
			p.followQuotedIn(f, n.Span(), func(span text.Span, spec string) { f.Doubt(span, spec, "it may be the path of a file") })
		case kind == "arguments" && n.FirstNamed().Kind() != "string" && isComputedImport(n):
			head, _, _ := strings.Cut(strings.Trim(n.FirstNamed().Text(), "`'\""), "$")
			head, _, _ = strings.Cut(strings.ReplaceAll(head, `"`, "'"), "'")
			if isRelative(head) && (leavesNeighbours || p.holdsMoved(f, path.Join(f.Dir(), path.Dir(head+"x")))) {
				f.Doubt(n.FirstNamed().Span(), "", "it imports by a computed path")
			}
		case kind == "identifier" && n.Text() == "__dirname", kind == "member_expression" && (n.Text() == "import.meta.dirname" || n.Text() == "import.meta.url"):
			if !namesModule(n.Parent().FirstNamed()) && (leavesNeighbours || shifted && path.Dir(p.w.Folder) != path.Dir(p.w.NewFolder) && strings.Contains(n.Parent().Text(), "..")) {
				f.Doubt(n.Span(), "", n.Text()+" will name another folder")
			}
		}
		return true
	})
}

func isComputedImport(arguments syntax.Node) bool {
	callee := arguments.Parent().Field("function").Text()
	return callee == "import" || callee == "require"
}

// holdsMoved reports whether a file below dir moves in relation to f.
func (p *paths) holdsMoved(f *moving.File, dir string) bool {
	for id, end := p.w.View.Under(dir); id < end; id++ {
		name := p.w.View.Path(id)
		if moving.Relative(f.Dir(), name) != moving.Relative(path.Dir(f.NewPath()), p.w.NewPath(name)) {
			return true
		}
	}
	return false
}

// followQuoted follows the quoted paths of a file that is not parsed, or of a component's markup and styles.
func (p *paths) followQuoted(f *moving.File) {
	p.followQuotedIn(f, text.Span{End: len(f.Src)}, func(span text.Span, spec string) {
		if f.Host() == nil || !f.InScript(span.Start) {
			f.Replace(span, spec)
		}
	})
}

// followQuotedIn calls change for each quoted path in a span that leads to a file, and would no longer.
func (p *paths) followQuotedIn(f *moving.File, within text.Span, change func(text.Span, string)) {
	for at := within.Start; at < within.End; at++ {
		quote := f.Src[at]
		size := strings.IndexAny(f.Text(text.Span{Start: at + 1, End: min(within.End, at+maxPath)}), "\"' \n")
		if quote != '"' && quote != '\'' || size <= 0 || f.Src[at+1+size] != quote {
			continue
		}
		span := text.Span{Start: at + 1, End: at + 1 + size}
		spec := f.Text(span)
		if at = span.End; !strings.Contains(spec, "/") || path.Base(spec) == "." || path.Base(spec) == ".." {
			continue
		}
		target := p.find(f.Dir(), spec)
		if target == "" || p.w.NewPath(target) == target && (f.NewPath() == f.Path || !isRelative(spec)) {
			continue
		}
		if now, ok := p.spellLike(f.NewPath(), p.w.NewPath(target), spec, target); ok && path.Clean(now) != path.Clean(spec) {
			change(span, now)
		}
	}
}

// maxPath bounds the search for the quote that ends a path.
const maxPath = 512
