package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A fileMove is the move of one module, or of a folder of them.
type fileMove struct {
	naming
	old, now string // the paths of the module or the folder
}

// MoveFiles implements moving.Mover.
func (mover) MoveFiles(w *moving.Work) error {
	moved := slices.DeleteFunc(w.Moved(family), func(f *moving.File) bool { return f.Host() != nil }) // a notebook is no module
	if len(moved) == 0 {
		return nil
	}
	first := slices.MinFunc(moved, func(a, b *moving.File) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	m := fileMove{namingOf(w, first), first.Path, first.NewPath()}
	if w.Folder != "" {
		m.old, m.now = w.Folder+"/__init__.py", w.NewFolder+"/__init__.py"
		if rest, holdsRoot := moving.Below(w.Folder, m.root); holdsRoot {
			w.Note("%s is where imports start, so it must stay on Python's path", path.Join(w.NewFolder, rest))
			return nil
		}
	} else if err := m.checkModule(first); err != nil {
		return err
	}
	m.makePackages(first, m.now)
	for _, f := range slices.Concat(w.Moved(family), w.Holding(family, path.Base(stemOf(m.old)))) {
		if err := m.follow(f); err != nil {
			return err
		}
	}
	m.followStrings()
	return nil
}

func (m fileMove) checkModule(f *moving.File) error {
	if path.Base(f.Path) == "__init__.py" {
		return f.Refuse(api.InvalidRequest, 0, "%s makes its folder a package. Move the folder, or move symbols out of the file.", f.Path)
	}
	if stub := f.Path + "i"; m.w.Disk.IsFile(stub) {
		m.w.Moves[stub] = f.NewPath() + "i"
	}
	if base := path.Base(f.Path); base == "conftest.py" || base == "__main__.py" || base == "setup.py" {
		f.Doubt(f.Doc.Lines(1, 1), "", "tools find "+base+" by its path")
	}
	return nil
}

func (m fileMove) moves(module string) bool { return module != "" && m.w.NewPath(module) != module }

// follow rewrites the imports of one file, and the names that they bind.
func (m fileMove) follow(f *moving.File) (err error) {
	if !f.Indexed {
		for _, word := range slices.Collect(text.Words(f.Src, "import")) {
			if text.HasWord(f.Doc.Line(f.Doc.LineAt(word.Start)), path.Base(stemOf(m.old))) || m.moves(f.Path) {
				f.Doubt(word, "", "ctx does not link this file")
			}
		}
		return nil
	}
	retake(f, func(t taken) ([]taken, bool) {
		module, is := targetOf(m.w, f, t)
		if m.moves(is) || m.moves(module) {
			err = cmp.Or(err, m.checkImportable(f, m.w.NewPath(cmp.Or(is, module))))
		}
		now := m.retaken(f, t, module, is)
		if now.String() == t.String() {
			return nil, false
		}
		return append([]taken{now}, m.packageKept(f, t, now)...), true
	})
	for _, r := range f.ReferencesTo(path.Base(stemOf(m.old))) {
		m.followAttribute(f, r)
	}
	if m.moves(f.Path) && (m.w.Folder == "" && f.Dir() != path.Dir(f.NewPath()) || f.Has("parent") && path.Dir(m.w.Folder) != path.Dir(m.w.NewFolder)) {
		for _, r := range slices.Concat(f.ReferencesTo("__file__"), f.ReferencesTo("__package__")) {
			f.Doubt(r.Span, "", r.Name+" will name another place")
		}
	}
	return err
}

// retaken returns an item as it must read after the move. module is what it takes a name from, and is what it names itself.
func (m fileMove) retaken(f *moving.File, t taken, module, is string) taken {
	relative := strings.HasPrefix(t.from, ".")
	user := f.NewPath()
	switch {
	case m.moves(is) && !m.moves(module):
		now := m.module(user, m.w.NewPath(is), t)
		if t.alias == "" && now.name != t.name && t.from != "" && !m.renames(f, t, now.name) {
			now.alias = t.name
		}
		if t.from == "" && t.alias == "" && !strings.Contains(t.name, ".") {
			m.renameUses(f, t, now.name)
		}
		return now
	case m.moves(module):
		t.from = m.spec(user, m.w.NewPath(module), relative)
	case !m.moves(f.Path):
	case relative:
		dotted := strings.TrimLeft(t.from, ".")
		stem := path.Join(f.Dir(), strings.Repeat("../", len(t.from)-len(dotted)-1), strings.ReplaceAll(dotted, ".", "/"))
		t.from = m.spec(user, m.w.NewPath(stem)+"/__init__.py", true)
	}
	return t
}

// renames calls a module by its new name in f, unless that is taken or others take the old one from f.
func (m fileMove) renames(f *moving.File, t taken, name string) bool {
	if hasName(f, name) || path.Base(f.Path) == "__init__.py" || slices.ContainsFunc(m.w.Holding(family, t.name), func(user *moving.File) bool {
		return slices.ContainsFunc(user.ReferencesTo(t.name), func(r graph.Reference) bool { return r.In == f.Path })
	}) {
		return false
	}
	m.renameUses(f, t, name)
	return true
}

func (m fileMove) renameUses(f *moving.File, t taken, name string) {
	for _, r := range f.ReferencesTo(t.name) {
		if r.Position == graph.Bare && m.moves(r.Is) && bindingAround(f, t.name, f.NodeAt(r.Span.Start)).String() == t.String() {
			f.Replace(r.Span, name)
		}
	}
}

// packageKept returns the import of the package that "import a.b" bound, if the file needs that and the new item does not bind it.
func (m fileMove) packageKept(f *moving.File, t, now taken) []taken {
	if t.from != "" || t.alias != "" || !strings.Contains(t.name, ".") || now.local() == t.local() {
		return nil
	}
	for _, r := range f.ReferencesTo(t.local()) {
		if r.Position == graph.Bare && r.Is != "" && !m.moves(r.Is) && !strings.HasPrefix(string(f.Src[r.Span.Start:]), m.dotted(m.old)) {
			return []taken{{name: t.local()}}
		}
	}
	return nil
}

// followAttribute rewrites a dotted path through the module, as in "pkg.old.f()".
func (m fileMove) followAttribute(f *moving.File, r graph.Reference) {
	if stemOf(r.Is) != stemOf(m.old) || r.Is == "" || r.Role == facts.RoleImport && r.Form != facts.FormQuoted {
		return
	}
	n, now := f.NodeAt(r.Span.Start), m.dotted(m.now)
	switch attribute := n.Parent(); {
	case r.Position == graph.Bare && bindingAround(f, r.Name, n).stmt.OK():
		if t := bindingAround(f, r.Name, n); t.from == "" && strings.Contains(t.name, ".") { // the outermost package itself
			f.Replace(r.Span, now)
		}
	case r.Position == graph.Selected && stemOf(r.In) != path.Dir(stemOf(m.old)): // another module has imported it
	case attribute.Kind() == "attribute" && attribute.Text() == m.dotted(m.old):
		f.Replace(attribute.Span(), now)
		if !slices.ContainsFunc(takenBy(f), func(t taken) bool { return t.from == "" && strings.HasPrefix(t.name+".", m.dotted(m.old)+".") }) {
			f.Import("import " + now)
		}
	case path.Dir(stemOf(m.old)) == path.Dir(stemOf(m.now)):
		if !m.isRebound(r) {
			f.Replace(r.Span, path.Base(stemOf(m.now)))
		}
	case !m.isRebound(r):
		f.Doubt(r.Span, "", "it reaches the module through its package")
	}
}

// isRebound reports whether the package imports the module by name, and so goes on binding the old one.
func (m fileMove) isRebound(r graph.Reference) bool {
	init := m.w.Open(path.Join(path.Dir(stemOf(m.old)), "__init__.py"))
	return slices.ContainsFunc(takenBy(init), func(t taken) bool { return t.from != "" && t.local() == r.Name })
}

// loaders are the functions whose string is the dotted path of a module, or of something in one.
var loaders = []string{"patch", "import_module", "__import__", "importorskip", "setattr", "delattr", "run_module", "resolve_name"}

// followStrings follows the module's name in strings, settings and prose.
func (m fileMove) followStrings() {
	was, now := m.dotted(m.old), m.dotted(m.now)
	isLoaded := func(f *moving.File, at text.Span) bool {
		str := f.NodeAt(at.Start).Parent()
		return str.Kind() == "string" && str.Child("string_content").Start() == at.Start && str.Parent().FirstNamed() == str && isLoader(str.Parent().Prev())
	}
	if strings.Contains(was, ".") {
		m.w.Respell(was, now, func(f *moving.File, at text.Span) bool {
			return isLoaded(f, at) || !entersImports(m.w, m.old, m.now) && slices.ContainsFunc(m.w.Open(m.old).Facts().Outline.Symbols, func(s facts.Symbol) bool {
				return isLoadedEntry(f, at, was+"."+s.Qualified) || isLoadedEntry(f, at, was+":"+s.Qualified)
			})
		})
	} else { // one word alone may be anything
		for _, form := range []string{"from %s import", "from %s.", "import %s", "-m %s"} {
			m.w.Respell(strings.Replace(form, "%s", was, 1), strings.Replace(form, "%s", now, 1), nil)
		}
		m.followWord(was, now, isLoaded)
	}
	for _, f := range m.w.Holding(family, "."+path.Base(stemOf(m.old))) {
		if !slices.ContainsFunc(anchors, f.Has) { // the string is something else, such as a file's ending
			continue
		}
		for word := range text.Words(f.Src, path.Base(stemOf(m.old))) {
			if str := f.NodeAt(word.Start).Parent(); str.Kind() == "string" && strings.Trim(str.Text(), `."'`) == f.Text(word) && f.Src[word.Start-1] == '.' {
				f.Doubt(word, "", "it may be a relative import")
			}
		}
	}
}

// anchors are the words with which code may import by a relative path in a string.
var anchors = []string{"import_module", "__import__", "find_spec", "resolve_name", "__package__", "__name__", "__spec__"}

// isLoadedEntry reports whether a string is the whole path of a symbol, and stands in a table of a file that imports by such paths.
func isLoadedEntry(f *moving.File, at text.Span, whole string) bool {
	content := f.NodeAt(at.Start)
	str := content.Parent()
	isEntry := str.Parent().Kind() == "list" || str.Parent().Kind() == "pair" && str.FieldName() == "value"
	return f.Work().InFamily(family, f.Path) && str.Kind() == "string" && content.Text() == whole && isEntry && f.Has("import_module(")
}

// entersImports reports whether the module now lies in a package that imports something, and that does not hold the module old.
// Loading it by a computed path may then close a cycle that ctx cannot see.
func entersImports(w *moving.Work, old, now string) bool {
	for dir := path.Dir(now); ; dir = path.Dir(dir) {
		if _, holds := moving.Below(dir, old); holds {
			return false
		}
		if w.Open(path.Join(dir, "__init__.py")).Has("import") {
			return true
		}
	}
}

func isLoader(callee syntax.Node) bool {
	name := callee.Text()
	return slices.Contains(loaders, name[strings.LastIndexByte(name, '.')+1:])
}

// followWord follows a top-level module where a quoted path starts with it.
func (m fileMove) followWord(was, now string, isLoaded func(*moving.File, text.Span) bool) {
	for _, f := range m.w.Holding("", was) {
		for _, word := range f.Occurrences(was) {
			quoted := word.Start > 0 && strings.ContainsRune(`"'`, rune(f.Src[word.Start-1])) && word.End < len(f.Src)
			switch {
			case isLoaded(f, word):
				f.Replace(word, now)
			case quoted && strings.ContainsRune(".:", rune(f.Src[word.End])) && !strings.HasPrefix(string(f.Src[word.End:]), ".py"):
				f.Doubt(word, now, "it spells the old place")
			}
		}
	}
}
