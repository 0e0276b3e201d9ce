package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A place is an absolute path. Those in the crate of the moved code start with "crate".
type place []string

func (p place) String() string { return strings.Join(p, "::") }

func (p place) child(names ...string) place { return slices.Concat(p, place(names)) }

func (p place) parent() place { return p[:max(0, len(p)-1)] }

// holds reports whether q is p or lies in it.
func (p place) holds(q place) bool {
	return len(p) > 0 && len(p) <= len(q) && slices.Equal(p, q[:len(p)])
}

// A mod is one module, in a file of its own or inline.
type mod struct {
	place    place
	file     *moving.File
	body     syntax.Node
	parent   *mod
	decl     syntax.Node // in the parent's file
	dir      string      // where the files of its modules lie
	children []*mod
}

func (m *mod) isFile() bool { return !m.body.Parent().OK() }

// A forest is the module trees of the crate of the moved code, and of those that use it.
type forest struct {
	w        *moving.Work
	resolver *resolver
	root     *mod
	name     string // by which other crates know it, or "" for a program
	old      bool   // the 2015 edition, where a use starts at the root
	byFile   map[*moving.File]*mod
	mods     []*mod
	uses     map[syntax.Node][]useLeaf // by scope
}

func newForest(w *moving.Work, f *moving.File) *forest {
	ev := eval.New(w.View)
	_, rules := newResolver(ev)
	t := &forest{w: w, resolver: rules.(*resolver), byFile: map[*moving.File]*mod{}, uses: map[syntax.Node][]useLeaf{}}
	root := t.resolver.rootOf(ev.Unit(f.ID)).Path
	t.root = t.plant(w.Open(root), "crate")
	if p := t.resolver.packageOf(path.Dir(root)); p != nil {
		if t.old = p.isEdition2015(); p.library() == root {
			t.name = p.crateName()
		}
	}
	return t
}

func (t *forest) plant(root *moving.File, name string) *mod {
	m := &mod{place: place{name}, file: root, body: root.Root(), dir: root.Dir()}
	t.grow(m)
	return m
}

func (t *forest) grow(m *mod) {
	if t.mods = append(t.mods, m); m.isFile() {
		t.byFile[m.file] = m
	}
	for n := range m.body.NamedChildren() {
		if n.Kind() != "mod_item" {
			continue
		}
		name := n.Field("name").Text()
		stem := path.Join(m.dir, strings.TrimPrefix(name, "r#"))
		child := mod{place: m.place.child(name), file: m.file, body: n.Field("body"), parent: m, decl: n, dir: stem}
		files, _ := moduleFiles(n)
		for i := range files {
			files[i] = path.Join(m.file.Dir(), files[i])
		}
		if child.body.OK() {
			m.children = append(m.children, &child)
			t.grow(&child)
			continue
		}
		for i, name := range append(files, stem+".rs", stem+"/mod.rs") {
			if f := t.w.Open(name); !f.New && t.byFile[f] == nil {
				own := child
				if own.file, own.body = f, f.Root(); i < len(files) {
					own.dir = f.Dir()
				}
				m.children = append(m.children, &own)
				t.grow(&own)
			}
		}
	}
}

// modOf returns the module of a file, or nil if no crate is seen to declare it.
func (t *forest) modOf(f *moving.File) *mod {
	if t.byFile[f] == nil && f.Indexed {
		root := t.w.Open(t.resolver.rootOf(t.resolver.Ev.Unit(f.ID)).Path)
		if t.byFile[root] == nil {
			t.plant(root, "crate "+root.Path)
		}
	}
	return t.byFile[f]
}

// modAt returns the innermost module around an offset of a file that modOf knows.
func (t *forest) modAt(f *moving.File, offset int) *mod {
	m := t.byFile[f]
	for {
		i := slices.IndexFunc(m.children, func(c *mod) bool { return c.file == f && c.body.Span().Contains(offset) })
		if i < 0 {
			return m
		}
		m = m.children[i]
	}
}

func (t *forest) find(p place) *mod {
	for _, m := range t.mods {
		if slices.Equal(m.place, p) {
			return m
		}
	}
	return nil
}

// A binding is what gives a name its meaning.
type binding struct {
	place place
	file  *moving.File
	item  syntax.Node // a definition,
	leaf  *useLeaf    // or an import,
	glob  *useLeaf    // either of which a glob may bring in
}

func (b binding) found() bool { return b.place != nil }

// maxHops bounds how many imports are followed, since globs may lead in circles.
const maxHops = 8

// lookup finds a name from a node outwards, as far as its module.
func (t *forest) lookup(f *moving.File, n syntax.Node, name string, hops int) binding {
	m := t.modAt(f, n.Start())
	for ; n.OK() && n != m.body; n = n.Parent() {
		if n.Kind() == "block" {
			if b := t.lookIn(m, n, name, hops); b.found() {
				return b
			}
		}
	}
	return t.lookIn(m, m.body, name, hops)
}

func (t *forest) lookIn(m *mod, scope syntax.Node, name string, hops int) binding {
	if hops > maxHops {
		return binding{}
	}
	if items := itemsNamed(scope, name); len(items) > 0 {
		return binding{place: m.place.child(name), file: m.file, item: items[0]}
	}
	leaves := t.usesIn(scope)
	for i, l := range leaves {
		if l.binds() == name {
			return binding{place: t.absolute(m.file, l.decl, l.path(), hops+1), file: m.file, leaf: &leaves[i]}
		}
	}
	for i, l := range leaves {
		if !l.glob || len(l.segments) > 0 && l.segments[0].Text() == name {
			continue
		}
		if from := t.find(t.absolute(m.file, l.decl, l.path(), hops+maxHops/2)); from != nil && from != m {
			if b := t.lookIn(from, from.body, name, hops+2); b.found() && (from.place.holds(m.place) || b.isShared()) {
				b.glob = &leaves[i]
				return b
			}
		}
	}
	return binding{}
}

func (b binding) isShared() bool {
	if b.glob != nil {
		return b.glob.visibility() != ""
	}
	return b.item.Child("visibility_modifier").OK() || b.leaf != nil && b.leaf.visibility() != ""
}

func itemsNamed(scope syntax.Node, name string) (items []syntax.Node) {
	for n := range scope.NamedChildren() {
		if n.Kind() == "foreign_mod_item" {
			items = append(items, itemsNamed(n.Field("body"), name)...)
		} else if own := cmp.Or(n.Field("alias"), n.Field("name")); strings.HasSuffix(n.Kind(), "_item") && string(own.Bytes()) == name {
			items = append(items, n)
		}
	}
	return items
}

// absolute returns where a path that is written at n starts from. It follows the imports of its first segment only.
func (t *forest) absolute(f *moving.File, n syntax.Node, names []string, hops int) place {
	if len(names) == 0 {
		return nil
	}
	here := t.modAt(f, n.Start()).place
	var p place
	switch first := names[0]; {
	case first == "crate" || first == "$crate":
		p = here[:1]
	case first == "self":
		p = here
	case first == "super":
		p = here.parent()
	case t.old && n.Kind() == "use_declaration" && t.find(here[:1].child(first)) != nil:
		p = here[:1].child(first)
	default:
		if b := t.lookup(f, n, first, hops); b.found() && (b.leaf == nil || b.leaf.decl != n || len(names) > len(b.leaf.segments)) && (len(names) == 1 || b.item.Kind() != "function_item") {
			p = b.place
		} else if root, _ := t.resolver.crateNamed(f.Dir(), first); root == t.root.file.Path && here[0] != "crate" {
			p = t.root.place
		} else {
			p = place{first}
		}
	}
	for _, name := range names[1:] {
		if name == "super" {
			p = p.parent()
		} else if name != "self" {
			p = p.child(name)
		}
	}
	return p
}

// spell writes a place for code in f. first is how the path that it replaces starts.
func (t *forest) spell(f *moving.File, p place, first string) string {
	switch m := t.byFile[f]; {
	case len(p) == 0 || p[0] != "crate":
	case first == "$crate":
		return place{first}.child(p[1:]...).String()
	case m != nil && m.place[0] != "crate":
		if root, _ := t.resolver.crateNamed(f.Dir(), first); root != t.root.file.Path {
			first = t.name
		}
		return place{first}.child(p[1:]...).String()
	}
	return p.String()
}

// placeFor returns the module that a file at a path would be.
func (t *forest) placeFor(from *moving.File, name string) (place, error) {
	stem := strings.TrimSuffix(strings.TrimSuffix(name, ".rs"), "/mod")
	rest, inCrate := moving.Below(t.root.dir, stem)
	if p := t.resolver.packageOf(path.Dir(name)); !inCrate || rest == "." || p != t.resolver.packageOf(t.root.dir) || rest == "main" || rest == "lib" || strings.HasPrefix(rest, "bin/") {
		return nil, from.Refuse(api.InvalidRequest, 0, "%s would be no module of the crate of %s, and ctx moves Rust within one crate. Choose a path below %s.", name, t.root.file.Path, t.root.dir)
	}
	p := t.root.place
	for part := range strings.SplitSeq(rest, "/") {
		if p = p.child(part); !from.Facts().Language.ValidName(part) {
			return nil, from.Refuse(api.InvalidRequest, 0, "%q cannot name a module. Choose another path.", part)
		}
	}
	if parent := t.find(p.parent()); parent != nil && t.lookIn(parent, parent.body, p[len(p)-1], 0).found() && !t.isVacant(p) {
		return nil, from.Refuse(api.NameConflict, 0, "%s has a %s already. Choose another name.", parent.file.Path, p[len(p)-1])
	}
	return p, nil
}

// isVacant reports whether a new module may take a name that is bound: that of a module whose file moves, of an import of that, or of a function.
func (t *forest) isVacant(p place) bool {
	if m := t.find(t.canonical(p, 0)); m != nil {
		return m.file.NewPath() != m.file.Path
	}
	item, _ := t.definitionAt(p, 0)
	return item.Kind() == "function_item"
}

// declare writes "mod name;" for a new place into its parent, which it creates if need be. above are its attributes.
// It goes beside the declaration of like, which has the same macros in scope.
func (t *forest) declare(p place, above, visibility string, like *mod) {
	parent := t.find(p.parent())
	if visibility != "pub " && len(p) > 2 && (like.parent == nil || !slices.Equal(like.parent.place, p.parent())) {
		visibility = "pub(crate) "
	}
	line := above + visibility + "mod " + p[len(p)-1] + ";"
	if parent == nil {
		name := path.Join(t.root.dir, path.Join(p.parent()[1:]...)) + ".rs"
		if slices.ContainsFunc(t.mods, func(m *mod) bool { return path.Base(m.file.Path) == "mod.rs" }) || t.w.Disk.IsFile(name) || t.w.Moves[like.file.Path] == name {
			name = moving.Stem(name) + "/mod.rs"
		}
		t.w.Open(name).Insert(0, t.docFor(p.parent(), visibility)+line+"\n")
		if visibility != "pub " && len(p.parent()) == 2 { // the whole crate sees what is private to its root
			visibility = ""
		}
		t.declare(p.parent(), "", visibility, like)
		return
	}
	f, beside := parent.file, t.neighbourIn(parent, like)
	f.KeepSorted(sortedItems)
	switch {
	case beside.OK():
		indent, _ := extract.Indent(f.Src, beside.Start())
		f.InsertBelow(beside.Span(), strings.ReplaceAll(line, "\n", "\n"+string(indent)))
	case parent.isFile():
		f.Afterwards(func() { // below any macros, which it may need
			at := f.Facts().Parsed.ImportsEnd()
			for n := range f.Root().NamedChildren() {
				if n.Kind() == "macro_definition" {
					at = max(at, extract.NextLine(f.Src, n.End()))
				}
			}
			e := extract.InsertParagraph(f.Src, at, line)
			f.Replace(e.Span, e.New)
		})
	default:
		f.Insert(parent.body.Start()+1, "\n"+line)
	}
}

// neighbourIn returns the declaration in parent below which a new module goes: the one that leads to like, or else the last.
func (*forest) neighbourIn(parent, like *mod) (decl syntax.Node) {
	for _, child := range parent.children {
		if child.place.holds(like.place) && child.isFile() {
			return child.decl
		}
		if child.isFile() && conditionsOf(child.decl) != "#[cfg(test)]\n" {
			decl = child.decl
		}
	}
	return decl
}

// docFor returns the doc comment of a new module, in a crate that demands one.
func (t *forest) docFor(p place, visibility string) string {
	if visibility != "pub " || !t.root.file.Has("missing_docs") {
		return ""
	}
	return "//! The `" + p[len(p)-1] + "` module.\n\n"
}

func visibilityOf(n syntax.Node) string {
	if v := n.Child("visibility_modifier"); v.OK() {
		return v.Text() + " "
	}
	return ""
}

// attributesOf lists the attributes and doc comments above an item, in order.
func attributesOf(item syntax.Node) (above []syntax.Node) {
	for n := item.Prev(); role(n) == extract.Decorator || role(n) == extract.Comment && n.Field("outer").OK(); n = n.Prev() {
		above = append(above, n)
	}
	slices.Reverse(above)
	return above
}

// conditionsOf returns the cfg attributes of an item, each with a line ending.
func conditionsOf(item syntax.Node) (lines string) {
	for _, n := range attributesOf(item) {
		if strings.HasPrefix(n.Text(), "#[cfg(") {
			lines += strings.ReplaceAll(n.Text(), "\r", "") + "\n"
		}
	}
	return lines
}

// conditionsAround returns the cfg attributes that decide whether a module is built, up to the one that holds other.
func conditionsAround(m *mod, other place) (lines string) {
	for ; m.parent != nil && !m.place.holds(other); m = m.parent {
		for n := range m.body.NamedChildren() {
			if n.Kind() == "inner_attribute_item" && strings.HasPrefix(n.Text(), "#![cfg(") {
				lines = "#" + string(text.LF(n.Bytes()[len("#!"):])) + "\n" + lines
			}
		}
		lines = conditionsOf(m.decl) + lines
	}
	return lines
}

// isWrapped reports whether an item of a file stands inside a macro that only wraps items, and which may hold a condition.
func isWrapped(f *moving.File, item syntax.Node) bool {
	indent, _ := extract.Indent(f.Src, item.Start())
	return len(indent) > 0 && !item.Parent().Parent().OK()
}

// isReexported reports whether a `pub use` may let other crates name a module by another path than its own.
func (t *forest) isReexported(m *mod) bool {
	if t.name == "" || m.parent == nil || visibilityOf(m.decl) != "pub " {
		return false
	}
	for _, user := range t.mods {
		for _, l := range t.usesIn(user.body) {
			if l.visibility() != "pub " {
				continue
			}
			if p := t.absolute(user.file, l.decl, l.path(), 0); l.glob && slices.Equal(p, m.parent.place) || !l.glob && slices.Equal(p, m.place) {
				return true
			}
		}
	}
	return t.isReexported(m.parent)
}

// isPublic reports whether other crates can name a module.
func (t *forest) isPublic(m *mod) bool {
	for ; m.parent != nil; m = m.parent {
		if visibilityOf(m.decl) != "pub " {
			return false
		}
	}
	return t.name != ""
}
