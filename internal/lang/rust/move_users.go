package rust

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/moving"
)

// redirectUsers makes every path to the moved items lead to their new module.
func (m *symbolMove) redirectUsers() error {
	for _, name := range m.moved {
		isAPI := (m.isPublic(m.source) || m.isReexported(m.source)) && visibilityOf(m.itemOf(name)) == "pub "
		m.offered[name] = isAPI && (!m.public || m.isReexported(m.source) || m.source == m.root || m.isInExamples(name))
	}
	for _, f := range m.w.Holding(family, append([]string{"::*", " *"}, m.moved...)...) {
		if m.modOf(f) == nil {
			m.doubtUndeclared(f, m.moved, m.source.place)
			continue
		}
		leaves, paths := pathsBelow(f, f.Root())
		for _, l := range leaves {
			m.redirectLeaf(f, l)
		}
		for _, p := range paths {
			m.redirectPath(f, p)
		}
	}
	for _, name := range m.moved {
		was, now := m.source.place.child(name), m.target.child(name)
		m.w.Respell(was.String(), now.String(), inAttribute)
		if m.name != "" && !m.offered[name] && m.isPublic(m.source) {
			m.w.Respell(m.name+was.String()[len("crate"):], m.name+now.String()[len("crate"):], inAttribute)
		}
		m.doubtAttributes(name)
	}
	return nil
}

// inAttribute reports whether a full path stands in the string of an attribute, where it names an item for sure.
func inAttribute(f *moving.File, at text.Span) bool {
	return f.Work().InFamily(family, f.Path) && moving.Around(f.NodeAt(at.Start), "attribute_item").OK()
}

// doubtUndeclared doubts the names in a file that no module is seen to declare.
func (t *forest) doubtUndeclared(f *moving.File, names []string, module place) {
	_, inCrate := moving.Below(t.root.dir, f.Path)
	for _, name := range names {
		for word := range text.Words(f.Src, name) {
			if _, isText := f.LiteralAt(word.Start); !isText && (inCrate || t.name != "" && f.Has(t.name)) && text.HasWord(f.Src, module[len(module)-1]) {
				f.Doubt(word, "", "ctx finds no `mod` that declares this file")
				break
			}
		}
	}
}

// isInExamples reports whether the examples in doc comments may reach a name through the old module in a way that Respell does not follow.
func (m *symbolMove) isInExamples(name string) bool {
	module := m.name + m.source.place.String()[len("crate"):]
	return slices.ContainsFunc(m.w.Holding("", name), func(f *moving.File) bool {
		return slices.ContainsFunc(f.Occurrences(m.name), func(at text.Span) bool {
			rest := string(f.Src[at.Start:min(len(f.Src), at.Start+lookAhead)])
			statement, _, _ := strings.Cut(rest, ";")
			l, isLiteral := f.LiteralAt(at.Start)
			return (isLiteral && l.Kind == facts.Comment || !m.w.InFamily(family, f.Path)) && strings.HasSuffix(string(f.Src[:at.Start]), "use ") &&
				text.HasWord([]byte(statement), m.source.place[len(m.source.place)-1]) && !strings.HasPrefix(statement, module+"::"+name) &&
				(text.HasWord([]byte(statement), name) || strings.Contains(statement, "*") || f.Has(m.source.place[len(m.source.place)-1]+"::"+name))
		})
	})
}

// lookAhead is enough for an import in an example.
const lookAhead = 400

// doubtAttributes doubts a name in the string of an attribute, as in #[serde(default = "name")], which is looked up from its module.
func (m *symbolMove) doubtAttributes(name string) {
	m.from.Root().Walk(func(n syntax.Node) bool {
		if n.Kind() != "string_content" || !moving.Around(n, "attribute_item").OK() {
			return true
		}
		first, _, _ := strings.Cut(n.Text(), "::")
		b := m.lookIn(m.source, m.source.body, first, 0)
		switch carried := m.from.Carries(n.Start()); {
		case strings.HasPrefix(moving.Around(n, "attribute_item").Text(), "#[cfg(") || m.from.Edited(n.Start()):
		case !carried && first == name:
			m.from.Doubt(n.Span(), m.target.String()+"::"+n.Text(), "an attribute may name the item")
		case carried && b.found() && !slices.Contains(m.moved, first):
			m.showPlace(b.place, m.target, false)
			m.from.Doubt(n.Span(), b.place.String()+strings.TrimPrefix(n.Text(), first), "an attribute may name an item of the old module")
		}
		return false
	})
}

// namesSource reports whether a path means the old module, also by way of an import of it in another.
func (m *symbolMove) namesSource(f *moving.File, at syntax.Node, names []string) bool {
	p := m.absolute(f, at, names, 0)
	return slices.Equal(p, m.source.place) || slices.Equal(m.canonical(p, 0), m.source.place)
}

// movedAt returns the index of the segment with which a path takes a moved item from the old module, or -1.
func (m *symbolMove) movedAt(f *moving.File, p writtenPath, at syntax.Node) int {
	names := p.path()
	for i := 1; i < len(names); i++ {
		if slices.Contains(m.moved, names[i]) && m.namesSource(f, at, names[:i]) && (!m.offered[names[i]] || m.byFile[f].place[0] == "crate") {
			return i
		}
	}
	return -1
}

// newPrefix returns what takes the place of the first n segments of a path, which name the old module.
func (m *symbolMove) newPrefix(f *moving.File, p writtenPath, n int, at syntax.Node) string {
	names, old := p.path(), m.source.place
	if slices.Equal(old.parent(), m.target.parent()) && names[n-1] == old[len(old)-1] && !f.Carries(at.Start()) {
		if n > 1 && slices.Equal(m.absolute(f, at, names[:n-1], 0), old.parent()) || n == 1 && m.lookup(f, at, names[0], 0).item.OK() && slices.Equal(m.modAt(f, at.Start()).place, old.parent()) {
			return place(names[:n-1]).child(m.target[len(m.target)-1]).String()
		}
	}
	if n == 1 && m.lookup(f, at, names[0], 0).leaf != nil {
		f.Release(names[0])
	}
	return m.spell(f, m.target, names[0])
}

func (m *symbolMove) redirectPath(f *moving.File, p writtenPath) {
	first, names := p.segments[0], p.path()
	i := m.movedAt(f, p, first)
	if i < 0 {
		rest := string(f.Src[p.upTo(len(names)).End:])
		if list, _, _ := strings.Cut(rest, ";"); (strings.HasPrefix(rest, "::{") || strings.HasPrefix(rest, "::*")) && m.namesSource(f, first, names) &&
			slices.ContainsFunc(m.moved, func(name string) bool {
				return text.HasWord([]byte(list), name) || strings.HasPrefix(rest, "::*") && f.Has(name)
			}) {
			f.Doubt(first.Span(), "", "a macro imports from the old module")
		}
		return
	}
	user := m.after(f, first.Start())
	if moving.Around(first, "macro_definition").OK() {
		user = user[:1]
	}
	if m.showMoved(names[i], user); slices.Equal(user, m.target) && names[0] != "$crate" {
		if m.newPrefix(f, p, i, first); m.lookup(f, first, names[i], 0).item.Parent().Kind() != "block" {
			f.Replace(text.Span{Start: first.Start(), End: p.segments[i].Start()}, "")
			return
		}
	}
	f.Replace(p.upTo(i), m.newPrefix(f, p, i, first))
}

func (m *symbolMove) redirectLeaf(f *moving.File, l useLeaf) {
	names, user := l.path(), m.after(f, l.decl.Start())
	i := m.movedAt(f, l.writtenPath, l.decl)
	if i < 0 {
		if l.glob && m.namesSource(f, l.decl, names) {
			m.redirectGlob(f, l)
			m.releaseGlob(m.modAt(f, l.decl.Start()), l)
		} else if slices.Equal(user, m.target) && slices.Contains(m.moved, l.binds()) && l.decl.Parent().Kind() != "block" &&
			slices.Equal(m.canonical(m.absolute(f, l.decl, names, 0), 0), m.source.place.child(l.binds())) { // by way of a re-export
			m.gone[f] = append(m.gone[f], l.node)
		}
		return
	}
	gone := m.gone[f]
	defer func() { m.gone[f] = gone }()
	if slices.Equal(user, m.target) && l.binds() == names[i] && !l.glob && l.decl.Parent().Kind() != "block" {
		gone = append(gone, l.node)
		return
	}
	m.showMoved(names[i], user)
	if l.visibility() != "" {
		m.showMoved(names[i], m.root.place) // an import cannot be wider than what it imports
	}
	rewriteLeaf(f, l, strings.TrimSuffix(place{m.newPrefix(f, l.writtenPath, i, l.decl)}.child(names[i:]...).String(), "::self"), &gone)
}

// redirectGlob names the moved items beside a glob of the old module, where they are needed.
func (m *symbolMove) redirectGlob(f *moving.File, l useLeaf) {
	module, scope := m.modAt(f, l.decl.Start()), l.decl.Parent()
	if slices.Equal(m.after(f, l.decl.Start()), m.target) && scope.Kind() != "block" {
		return
	}
	d := m.demandOf(f, scope.Span().Contains)
	for _, name := range m.moved {
		item, p := m.itemOf(name), m.source.place.child(name)
		b := m.lookup(f, l.decl, name, 0)
		if within := reach(item, m.source.place); b.glob == nil || !slices.Equal(b.place, p) || within != nil && !within.holds(module.place) || m.offered[name] {
			continue
		}
		visibility, passedOn := l.visibility(), m.isPassedOn(module, l, name)
		switch {
		case visibility == "pub " && visibilityOf(item) == "pub ":
		case !passedOn && !m.wants(d, name, p, true):
			continue
		case !passedOn:
			visibility = ""
		case visibility == "pub ":
			visibility = "pub(crate) "
		}
		if m.showMoved(name, module.place); visibility != "" {
			m.showMoved(name, m.root.place)
		}
		addUse(f, l.decl, conditionsOf(l.decl)+conditionsFor(m.source.body, name), visibility, m.newPrefix(f, l.writtenPath, len(l.segments), l.decl)+"::"+name)
	}
}

// isPassedOn reports whether another file may take a name from the module that has the glob l. If name is "", any name counts that the glob may bring.
func (m *symbolMove) isPassedOn(module *mod, l useLeaf, name string) bool {
	return slices.ContainsFunc(m.mods, func(other *mod) bool {
		inReach := l.visibility() != "" || module.place.holds(other.place) || other.file == module.file
		if !other.isFile() || !inReach || name != "" && (other.file == module.file || !text.HasWord(other.file.Src, name)) {
			return false
		}
		if l.visibility() != "" { // it may be passed on again
			return other.file != m.from
		}
		leaves, paths := pathsBelow(other.file, other.body)
		for _, theirs := range leaves {
			if paths = append(paths, theirs.writtenPath); theirs.glob && slices.Equal(m.absolute(other.file, theirs.decl, theirs.path(), 0), module.place) {
				return true
			}
		}
		return slices.ContainsFunc(paths, func(p writtenPath) bool {
			for i, segment := range p.path() {
				meant := segment == name || name == "" && m.lookIn(module, module.body, segment, 0).glob != nil
				if i > 0 && meant && slices.Equal(m.absolute(other.file, p.segments[0], p.path()[:i], 0), module.place) {
					return true
				}
			}
			return false
		})
	})
}

// releaseGlob drops a glob of the crate's own names from which the code that stays in a module takes nothing after the move.
func (m *symbolMove) releaseGlob(module *mod, l useLeaf) {
	p := m.absolute(module.file, l.decl, l.path(), 0)
	if _, inCrate := m.definitionAt(p, 0); !inCrate || l.visibility() != "" || l.decl.Parent() != module.body || m.isPassedOn(module, l, "") {
		return
	}
	d := m.demandOf(module.file, m.staysIn(module, l.node))
	var unbound []string
	for _, name := range d.names {
		leaves := slices.Contains(m.moved, name) && slices.Equal(p, m.source.place) && !m.offered[name]
		switch b := m.lookIn(module, module.body, name, 0); {
		case !b.found():
			unbound = append(unbound, name)
		case b.glob != nil && b.glob.node == l.node && !leaves && (b.leaf == nil || !slices.Contains(m.gone[m.from], b.leaf.node) || !slices.Equal(p, m.source.place)):
			return
		}
	}
	if via := m.find(m.canonical(p, 0)); !m.wantsGlob(p, unbound, d) && (via == nil || !slices.ContainsFunc(slices.Collect(via.body.NamedChildren()), isMacroCall)) {
		m.gone[module.file] = append(m.gone[module.file], l.node)
	}
}

// isMacroCall reports whether an item is the call of a macro, which may declare anything.
func isMacroCall(item syntax.Node) bool {
	return item.Kind() == "macro_invocation" || item.First().Kind() == "macro_invocation"
}
