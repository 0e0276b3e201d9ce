package rust

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A moduleMove gives a module, and all below it, another path.
type moduleMove struct {
	widener
	module *mod
	target place
}

// MoveFiles implements moving.Mover.
func (mover) MoveFiles(w *moving.Work) error {
	if moved := w.Moved(family); len(moved) > 0 {
		if err := moveModule(w, moved); err != nil {
			return err
		}
	}
	for _, f := range w.Holding(family, "include!", "include_str!", "include_bytes!") {
		followIncludes(f, func(int) bool { return true }, path.Dir(f.NewPath()))
	}
	return nil
}

func moveModule(w *moving.Work, moved []*moving.File) error {
	first := slices.MinFunc(moved, func(a, b *moving.File) int { return len(a.Path) - len(b.Path) })
	anchor := first // an indexed file of its crate
	for dir := first.Dir(); !anchor.Indexed; dir = path.Dir(dir) {
		files := w.InFolder(family, dir)
		if i := slices.IndexFunc(files, func(f *moving.File) bool { return f.Indexed }); i >= 0 {
			anchor = files[i]
		} else if dir == "." {
			return first.Refuse(api.InvalidRequest, 0, "%s is not indexed, and ctx finds no crate that it belongs to. Move it with `git mv`.", first.Path)
		}
	}
	m := &moduleMove{}
	m.widener = widener{forest: newForest(w, anchor), after: func(f *moving.File, offset int) place { return m.moved(m.modAt(f, offset).place) }}
	if m.root.file.NewPath() != m.root.file.Path {
		return m.moveRoot()
	}
	for _, candidate := range m.mods {
		if w.Folder == "" && candidate.file == first && candidate.isFile() || w.Folder != "" && candidate.dir == w.Folder && m.module == nil {
			m.module = candidate
		}
	}
	if m.module == nil || m.module.parent == nil || !m.module.isFile() {
		first.Doubt(first.Doc.Lines(1, 1), "", "ctx finds no `mod` that declares this file or its folder")
		return nil
	}
	if files, _ := moduleFiles(m.module.decl); len(files) > 0 {
		return m.followPathAttribute()
	}
	if err := m.takeAlong(); err != nil || slices.Equal(m.target, m.module.place) {
		return err
	}
	m.redeclare()
	old := m.module.place
	files := slices.Concat(w.Holding(family, old[len(old)-1]), w.Moved(family))
	slices.SortFunc(files, func(a, b *moving.File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range slices.Compact(files) {
		if m.modOf(f) == nil {
			m.doubtUndeclared(f, old[len(old)-1:], old)
		} else if err := m.follow(f); err != nil {
			return err
		}
	}
	w.Respell(old.String(), m.target.String(), inAttribute)
	if m.isPublic(m.module) {
		m.followExamples()
	}
	m.note()
	return nil
}

// moveRoot handles a crate that moves as a whole, or the root file of one.
func (m *moduleMove) moveRoot() error {
	root, w := m.root.file, m.w
	if p := m.resolver.packageOf(root.Dir()); p != nil && w.NewPath(path.Join(p.dir, "Cargo.toml")) != path.Join(p.dir, "Cargo.toml") {
		for _, manifest := range w.Holding("", "path") {
			if path.Base(manifest.Path) == "Cargo.toml" {
				followManifest(manifest)
			}
		}
		return nil
	}
	switch {
	case path.Base(root.Path) == "lib.rs" || path.Base(root.Path) == "main.rs" && path.Base(root.Dir()) == "src" || path.Base(root.Path) == "build.rs":
		return root.Refuse(api.InvalidRequest, 0, "Cargo finds %s by its path. Move the package's folder, or move items out of the file.", root.Path)
	case w.Folder == "" && root.Dir() != path.Dir(root.NewPath()):
		root.Doubt(root.Doc.Lines(1, 1), "", "Cargo finds a program, a test or an example, and its modules, by their folder")
	}
	return nil
}

// followManifest keeps the relative paths of a Cargo.toml pointing where they do.
func followManifest(f *moving.File) {
	w, at := f.Work(), 0
	for i, value := range strings.Split(string(f.Src), `"`) {
		span := text.Span{Start: at, End: at + len(value)}
		before := strings.TrimRight(string(f.Src[:max(0, at-1)]), " =")
		at = span.End + 1
		target := path.Join(f.Dir(), value)
		if now := moving.Relative(path.Dir(f.NewPath()), w.NewPath(target)); i%2 == 1 && w.Disk.IsFile(path.Join(target, "Cargo.toml")) && now != path.Clean(value) && value != "" &&
			(strings.HasSuffix(before, "path") || strings.ContainsAny(before[max(0, len(before)-1):], "[,\n")) {
			f.Replace(span, now)
		}
	}
}

func (m *moduleMove) followPathAttribute() error {
	parent, f := m.module.parent.file, m.module.file
	if f.Dir() != path.Dir(f.NewPath()) && m.w.Folder == "" && slices.ContainsFunc(m.module.children, (*mod).isFile) {
		return f.Refuse(api.InvalidRequest, 0, "%s is declared by a path, so its modules are found in its folder. Move the folder.", f.Path)
	}
	for _, attribute := range attributesOf(m.module.decl) {
		attribute.Walk(func(n syntax.Node) bool {
			if n.Kind() == "string_content" && path.Join(parent.Dir(), n.Text()) == f.Path {
				parent.Replace(n.Span(), moving.Relative(parent.Dir(), f.NewPath()))
			}
			return true
		})
	}
	return nil
}

// takeAlong moves the module's file with its folder, and the other way round.
func (m *moduleMove) takeAlong() (err error) {
	w, f := m.w, m.module.file
	if f.NewPath() == f.Path {
		w.Moves[f.Path] = w.NewFolder + ".rs"
	}
	if m.target, err = m.placeFor(f, f.NewPath()); err != nil {
		return err
	}
	old := m.module.place
	if len(m.target) > len(old) && old.holds(m.target) {
		return f.Refuse(api.InvalidRequest, 0, "%s would become a module of itself. Move its items into %s instead.", f.Path, f.NewPath())
	}
	dir := path.Join(m.root.dir, path.Join(m.target[1:]...))
	for _, below := range m.mods {
		if rest, inside := moving.Below(m.module.dir, below.file.Path); old.holds(below.place) && below.file != f && inside && dir != m.module.dir {
			w.Moves[below.file.Path] = path.Join(dir, rest)
		}
		if files, _ := moduleFiles(below.decl); len(files) > 0 && old.holds(below.place) && w.Folder == "" {
			below.parent.file.Doubt(below.decl.Span(), "", "a path attribute is relative to a file that moves")
		}
	}
	above := m.target.parent()
	for m.find(above) == nil {
		above = above.parent()
	}
	if conditionsAround(m.find(above), old) != "" || m.isPublic(m.module) && !m.isPublic(m.find(above)) {
		return f.Refuse(api.InvalidRequest, 0, "below %s the module would be built under a condition, or be hidden from other crates. Choose another folder.", above)
	}
	return nil
}

// moved returns where a place lies after the move.
func (m *moduleMove) moved(p place) place {
	if m.module.place.holds(p) {
		return m.target.child(p[len(m.module.place):]...)
	}
	return p
}

func (m *moduleMove) keepsParent() bool {
	return slices.Equal(m.module.place.parent(), m.target.parent())
}

// redeclare renames the module's declaration, or takes it to its new parent.
func (m *moduleMove) redeclare() {
	module, parent := m.module, m.module.parent
	name := m.target[len(m.target)-1]
	if parent.file.KeepSorted(sortedItems); m.keepsParent() {
		parent.file.Replace(module.decl.Field("name").Span(), name)
		return
	}
	above := conditionsAround(parent, m.target)
	for _, n := range attributesOf(module.decl) {
		above += string(text.LF(extract.Trim(parent.file.Src, n.Span()).Of(parent.file.Src))) + "\n"
	}
	if strings.Contains(above, "macro_use") || module.file.Has("#![macro_use]") || isWrapped(parent.file, module.decl) || parent.file.Has("macro_rules!") && !parent.place.holds(m.target) {
		parent.file.Doubt(module.decl.Span(), "", "which macros are in scope depends on where a module is declared")
	}
	m.declare(m.target, above, visibilityOf(module.decl), module)
	parent.file.Remove(withAttributes(module.decl))
	module.body.Walk(func(n syntax.Node) bool {
		if n.Kind() == "visibility_modifier" && (n.Text() == "pub(super)" && m.modAt(module.file, n.Start()) == module || strings.HasPrefix(n.Text(), "pub(in")) {
			module.file.Replace(n.Span(), "pub(crate)")
		}
		return true
	})
}

// follow rewrites the paths of one file that lead through the module, or out of it.
func (m *moduleMove) follow(f *moving.File) error {
	leaves, paths := pathsBelow(f, f.Root())
	var gone []syntax.Node
	for _, l := range leaves {
		if here := m.modAt(f, l.decl.Start()); l.decl.Parent() == here.body && !l.glob && slices.Equal(here.place.child(l.binds()), m.target) &&
			slices.Equal(m.canonical(m.target, 0), m.module.place) {
			gone = append(gone, l.node) // the module takes the place of its import
			continue
		}
		n, prefix := m.rewrite(f, l.writtenPath, l.decl)
		names := l.path()
		renames := n == len(names) || n == len(names)-1 && names[n] == "self"
		if n > 0 && renames && !l.glob && l.alias == "" && l.binds() != m.target[len(m.target)-1] && l.binds() == m.module.place[len(m.module.place)-1] && !m.renamesIn(f, l) {
			l.alias = l.binds()
		}
		switch shared := strings.TrimSpace(f.Text(l.upTo(max(1, n)))); {
		case n == 0:
		case !strings.ContainsAny(shared, "{,") && (l.alias == "" || l.node.Kind() == "use_as_clause"):
			f.KeepSorted(sortedItems)
			f.Replace(l.upTo(n), prefix)
		case m.keepsParent() && l.alias == "" && names[n-1] == m.module.place[len(m.module.place)-1]:
			f.Replace(l.segments[n-1].Span(), m.target[len(m.target)-1])
		default:
			rewriteLeaf(f, l, strings.TrimSuffix(place{prefix}.child(names[n:]...).String(), "::self"), &gone)
		}
	}
	for _, p := range paths {
		if len(p.segments) == 1 && !strings.HasPrefix(string(f.Src[p.segments[0].End():]), "::") {
			continue
		}
		if n, prefix := m.rewrite(f, p, p.segments[0]); n > 0 {
			f.Replace(p.upTo(n), prefix)
		}
	}
	removeLeaves(f, gone)
	m.followLinks(f)
	if own := m.byFile[f]; m.module.place.holds(own.place) && !m.module.parent.place.holds(m.target) {
		var around []*moving.File
		for above := m.module.parent; above != nil && !above.place.holds(m.target); above = above.parent {
			around = append(around, above.file)
		}
		m.showMembers(f, around)
		for _, l := range leaves {
			if via := m.absolute(f, l.decl, l.path(), 0); l.glob && via.holds(m.module.place) && !via.holds(m.target) && len(via) < len(m.module.place) {
				return f.Refuse(api.NameConflict, l.node.Start(), "%s takes all names of %s, whose private ones it could no longer see. Import them by name first.", f.At(l.node.Start()), via)
			}
		}
	}
	return nil
}

// renamesIn reports whether the code that an import of the module serves can call it by its new name.
func (m *moduleMove) renamesIn(f *moving.File, l useLeaf) bool {
	name := m.target[len(m.target)-1]
	isParent := slices.ContainsFunc(m.modAt(f, l.decl.Start()).children, (*mod).isFile)
	return l.visibility() == "" && !isParent && !m.lookup(f, l.decl, name, 0).found() && !f.Has(name+"::")
}

// rewrite returns how many of a path's first segments must change, and what they become.
func (m *moduleMove) rewrite(f *moving.File, p writtenPath, at syntax.Node) (n int, prefix string) {
	names, old, name := p.path(), m.module.place, m.target[len(m.target)-1]
	here := m.modAt(f, at.Start()).place
	whole := m.absolute(f, at, names, 0)
	if here[0] == "crate" && old.holds(here) != old.holds(whole) && !m.keepsParent() {
		if old.holds(whole) {
			m.showPlace(m.target.parent(), m.moved(here), false)
		} else {
			m.showPlace(whole, m.moved(here), false)
		}
	}
	for i, segment := range names {
		if segment != old[len(old)-1] || !slices.Equal(m.absolute(f, at, names[:i+1], 0), old) {
			continue
		}
		b := m.lookup(f, at, segment, 0)
		switch {
		case i == 0 && b.leaf != nil && b.leaf.decl != at:
			if b.leaf.alias == "" && m.renamesIn(b.file, *b.leaf) {
				return 1, name
			}
			return 0, ""
		case m.keepsParent():
			return i + 1, place(names[:i]).child(name).String()
		}
		return i + 1, m.spell(f, m.target, names[0])
	}
	for n < len(names) && (names[n] == "super" || names[n] == "self" && n == 0) {
		n++
	}
	if via := m.absolute(f, at, names[:n], 0); n > 0 && old.holds(here) && !old.holds(via) && !m.keepsParent() {
		return n, via.String()
	}
	return 0, ""
}

// followIncludes keeps the files that include! and its kin name within reach of the code at the offsets that within accepts, which ends up in dir.
func followIncludes(f *moving.File, within func(int) bool, dir string) {
	f.Root().Walk(func(n syntax.Node) bool {
		if n.Kind() != "string_literal" || !within(n.Start()) {
			return true
		}
		before := strings.TrimRight(string(f.Src[max(0, n.Start()-lookBehind):n.Start()]), "( \t\r\n")
		name, err := strconv.Unquote(n.Text())
		if err == nil && !path.IsAbs(name) && (strings.HasSuffix(before, "include!") || strings.HasSuffix(before, "include_str!") || strings.HasSuffix(before, "include_bytes!")) {
			if now := moving.Relative(dir, f.Work().NewPath(path.Join(f.Dir(), name))); now != path.Clean(name) {
				f.Replace(n.Span(), strconv.Quote(now))
			}
		}
		return false
	})
}
