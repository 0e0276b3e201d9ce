package ecmascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A link is a string that names a module or a file.
type link struct {
	file   *moving.File
	node   syntax.Node
	target string // "" if it is not in the repository
}

func (l link) spec() string { return unquoted(l.node) }

func (l link) content() text.Span { return text.Span{Start: l.node.Start() + 1, End: l.node.End() - 1} }

// callee returns the function that the string is passed to.
func (l link) callee() string {
	if l.node.Parent().Kind() != "arguments" {
		return ""
	}
	call := l.node.Parent().Parent()
	return cmp.Or(call.Field("function").Text(), call.Field("constructor").Text())
}

func (l link) isMock() bool { return strings.Contains(strings.ToLower(l.callee()), "mock") }

// loaders are the functions and methods whose first argument is the path of a module.
var loaders = []string{
	"import", "require", "mock", "doMock", "unmock", "doUnmock", "dontMock", "setMock", "unstable_mockModule", "importActual", "importMock",
	"requireActual", "requireMock", "createMockFromModule", "proxyquire", "rewire", "esmock",
}

func namesModule(str syntax.Node) bool {
	if parent := str.Parent(); str.FieldName() == "source" || parent.Kind() == "module" && str.FieldName() == "name" {
		return true
	}
	callee := link{node: str}.callee()
	return str.Parent().FirstNamed() == str && (slices.Contains(loaders, callee[strings.LastIndexByte(callee, '.')+1:]) ||
		callee == "require.resolve" || callee == "import.meta.resolve" || callee == "URL" && strings.Contains(str.Parent().Text(), "import.meta.url"))
}

// paths finds the files that imports name, and spells new imports.
type paths struct {
	w       *moving.Work
	modules nodeModules
	loading *loading // of the tree before the move
}

func newPaths(w *moving.Work) *paths {
	l := newLoading(w.Graph)
	return &paths{w, l.modules, l}
}

func isRelative(spec string) bool {
	return spec == "." || spec == ".." || strings.HasPrefix(spec, "./") || strings.HasPrefix(spec, "../")
}

func (p *paths) linksOf(f *moving.File) (links []link) {
	f.Root().Walk(func(n syntax.Node) bool {
		if n.Kind() == "string" && n.Span().Len() > 2 && namesModule(n) {
			links = append(links, link{f, n, p.find(f.Dir(), unquoted(n))})
		}
		return true
	})
	return links
}

// find returns the file that code in dir gets by importing spec. It also finds what the index leaves out, such as images.
func (p *paths) find(dir, spec string) string {
	spec, _, _ = strings.Cut(spec, "?")
	if u := p.modules.find(dir, spec); u != nil {
		return u.Path
	}
	candidates := p.modules.project(dir).targets(spec)
	if isRelative(spec) {
		candidates = []string{path.Join(dir, spec)}
	}
	for _, candidate := range candidates {
		if found := p.onDisk(candidate); found != "" {
			return found
		}
	}
	return ""
}

func (p *paths) onDisk(name string) string {
	if strings.HasPrefix(name, "../") {
		return ""
	}
	for _, stem := range []string{name, strings.TrimSuffix(name, ".js"), name + "/index"} {
		for _, ending := range []string{"", ".ts", ".tsx", ".js", ".jsx", ".d.ts", ".json", ".vue", ".svelte"} {
			if p.w.Disk.IsFile(stem + ending) {
				return stem + ending
			}
		}
	}
	return ""
}

// moduleStem returns the path of a source file without its ending, and that of any other file as it is.
func moduleStem(name string) string {
	for _, ending := range []string{".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"} {
		if stem, ok := strings.CutSuffix(name, ending); ok {
			return stem
		}
	}
	return name
}

// written returns the path of target with the ending that spec gives to the file like.
func written(target, spec, like string) string {
	stem, ext := moduleStem(target), path.Ext(target)
	switch compiled := strings.NewReplacer("tsx", "js", "ts", "js").Replace(ext); {
	case stem == target && (path.Ext(spec) == path.Ext(like) || ext != path.Ext(like)):
		return target
	case stem == target:
		return moving.Stem(target)
	case strings.HasSuffix(spec, path.Ext(like)):
		return target
	case moduleStem(spec) != spec || ext == ".mts" || ext == ".cts" || ext == ".mjs" || ext == ".cjs":
		return stem + compiled
	case path.Base(stem) == "index" && path.Base(spec) != "index":
		return path.Dir(stem)
	}
	return stem
}

func relativeSpec(user, name string) string {
	if spec := moving.Relative(path.Dir(user), name); isRelative(spec) {
		return spec
	}
	return "./" + moving.Relative(path.Dir(user), name)
}

// spell returns what the file at user writes to import target in the style of like: with the same ending, and through
// the same alias if that reaches it. It reports false if target lies in another package, which is imported by its name.
func (p *paths) spell(user, target string, like link) (string, bool) {
	return p.spellLike(user, target, like.spec(), like.target)
}

// spellLike is spell in the style of a spec that names the file like.
func (p *paths) spellLike(user, target, spec, like string) (string, bool) {
	spec, query, hasQuery := strings.Cut(spec, "?")
	if hasQuery {
		query = "?" + query
	}
	name := written(target, spec, like)
	if name == path.Dir(target) && p.onDisk(name) != "" && p.w.NewPath(p.onDisk(name)) != target { // a file of the folder's name comes first
		name = moduleStem(target)
	}
	if _, isBelow := moving.Below(name, user); isRelative(spec) && isBelow && name != path.Dir(target) { // ".." would be the folder of the file's name
		return relativeSpec(user, path.Dir(name)) + "/" + path.Base(name) + query, true
	} else if isRelative(spec) {
		return relativeSpec(user, name) + query, true
	}
	root, own := p.modules.nearestManifest(path.Dir(user))
	steps := strings.Split(spec, "/")
	for i := range steps {
		alias, tail := strings.Join(steps[:i], "/"), "/"+path.Join(steps[i:]...)
		dir, ok := strings.CutSuffix("/"+written(like, spec, like), tail)
		rest, below := moving.Below(cmp.Or(strings.TrimPrefix(dir, "/"), "."), name)
		if candidate := path.Join(alias, rest); ok && below && p.reaches(user, candidate, name, like) {
			return candidate + query, true
		}
	}
	for _, m := range p.modules.project(path.Dir(user)).paths { // another alias of the project
		prefix, _, wild := strings.Cut(m.pattern, "*")
		for _, t := range m.targets {
			if rest, ok := strings.CutPrefix(name, strings.TrimSuffix(t, "*")); ok && wild && p.reaches(user, prefix+rest, name, like) {
				return prefix + rest + query, true
			}
		}
	}
	theirs, _ := p.modules.nearestManifest(path.Dir(target))
	byName := own != nil && own.Name != "" && (spec == own.Name || strings.HasPrefix(spec, own.Name+"/"))
	return relativeSpec(user, name) + query, theirs == root && !byName
}

// reaches reports whether spec, which is no relative path, leads from user to the path name.
func (p *paths) reaches(user, spec, name, like string) bool {
	dir := path.Dir(user)
	targets := p.modules.project(dir).targets(spec)
	if target, ok := p.modules.inLib(dir, spec); ok {
		targets = append(targets, target)
	}
	if root, own := p.modules.nearestManifest(dir); own != nil {
		for _, t := range own.Imports.targets(spec) {
			targets = append(targets, path.Join(root, t))
		}
	}
	if root, theirs := p.modules.nearestManifest(path.Dir(like)); theirs != nil && theirs.Exports == nil && theirs.Name != "" {
		if rest, ok := strings.CutPrefix(spec, theirs.Name+"/"); ok {
			targets = append(targets, path.Join(root, rest))
		}
	}
	return slices.ContainsFunc(targets, func(t string) bool { return moduleStem(path.Clean(t)) == moduleStem(name) })
}

// styleOf returns a link that shows how the first of the files that has one imports the repository's code.
func (p *paths) styleOf(files []*moving.File) (link, bool) {
	for _, f := range files {
		links := slices.DeleteFunc(p.linksOf(f), func(l link) bool {
			return moduleStem(l.target) == l.target || l.callee() == "URL" || strings.Contains(l.spec(), "?")
		})
		if i := slices.IndexFunc(links, func(l link) bool { return isRelative(l.spec()) }); i >= 0 {
			return links[i], true
		}
		if len(links) > 0 {
			return links[0], true
		}
	}
	return link{}, false
}

// sourceOf returns the source file that a path in a manifest names, directly or as what is built from it, and the part of the path that mirrors it.
func (p *paths) sourceOf(dir, name string) (source, base string) {
	if found := p.onDisk(path.Join(dir, name)); found != "" {
		if _, indexed := p.w.View.Lookup(found); indexed {
			return found, dir
		}
	}
	steps := strings.Split(path.Clean(name), "/")
	for i := 0; i < len(steps)-1 && slices.Contains([]string{"build", "cjs", "dist", "es", "esm", "lib", "out", "types"}, steps[i]); i++ {
		if found := p.onDisk(path.Join(dir, "src", moduleStem(path.Join(steps[i+1:]...)))); found != "" {
			return found, path.Join(dir, "src")
		}
	}
	return "", ""
}

// An entry is a path in a manifest or a tsconfig.json.
type entry struct {
	file         *moving.File
	span         text.Span
	source, base string
}

// entriesFor lists the values of the manifests above a file that name source files.
func (p *paths) entriesFor(name string) (entries []entry) {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		for _, id := range p.w.View.InDir(dir) {
			base := path.Base(p.w.View.Path(id))
			if slices.Contains([]string{"package.json", "jsr.json", "deno.json", "jsconfig.json"}, base) || strings.HasPrefix(base, "tsconfig") && path.Ext(base) == ".json" {
				entries = append(entries, p.entriesOf(p.w.Open(p.w.View.Path(id)))...)
			}
		}
		if dir == "." {
			return entries
		}
	}
}

func (p *paths) entriesOf(f *moving.File) (entries []entry) {
	parts, at := strings.Split(string(f.Src), `"`), 0
	for i, value := range parts {
		span := text.Span{Start: at, End: at + len(value)}
		at = span.End + 1
		if i%2 == 0 || i+1 == len(parts) || strings.HasPrefix(strings.TrimSpace(parts[i+1]), ":") || strings.ContainsAny(value, " *") || !strings.ContainsAny(value, "./") {
			continue
		}
		isSetting := !strings.Contains(f.Path, "config") || moduleStem(value) != value // a folder in a tsconfig is no import
		if source, base := p.sourceOf(f.Dir(), value); source != "" && isSetting {
			entries = append(entries, entry{f, span, source, base})
		}
	}
	return entries
}

// isEntry reports whether a package offers a file to those who import it by name.
func (p *paths) isEntry(name string) bool {
	root, own := p.modules.nearestManifest(path.Dir(name))
	if own == nil {
		return false
	}
	if own.Main == "" && own.Exports == nil && moduleStem(name) == path.Join(root, "index") {
		return true
	}
	return slices.ContainsFunc(p.entriesFor(name), func(e entry) bool { return e.source == name && !strings.Contains(path.Base(e.file.Path), "config") })
}
