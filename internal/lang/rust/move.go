package rust

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/moving"
)

// mover implements moving.Mover.
type mover struct{}

const family = "rust"

// Check implements moving.Mover. The modules of a crate may use each other.
func (mover) Check(*moving.Work, *graph.Graph) error { return nil }

// A symbolMove is one move of items to another module of their crate.
type symbolMove struct {
	widener
	from, to *moving.File
	source   *mod
	target   place
	moved    []string
	gone     map[*moving.File][]syntax.Node // the leaves to remove
	// offered has the names that the old module goes on offering to other crates.
	offered map[string]bool
	public  bool   // other crates can name the new module
	gate    string // the cfg attributes that the old module is built under, and the new one is not
}

// MoveSymbols implements moving.Mover.
func (mover) MoveSymbols(w *moving.Work, from, to *moving.File, symbols []*facts.Symbol) error {
	m := &symbolMove{from: from, to: to, gone: map[*moving.File][]syntax.Node{}, offered: map[string]bool{}}
	m.widener = widener{forest: newForest(w, from), after: func(f *moving.File, offset int) place {
		if f.Carries(offset) {
			return m.target
		}
		return m.modAt(f, offset).place
	}}
	for _, step := range []func() error{func() error { return m.carry(symbols) }, m.findTarget, m.redirectUsers, m.importNeeds} {
		if err := step(); err != nil {
			return err
		}
	}
	m.importBack()
	m.followLinks()
	around := []*moving.File{from}
	for above := m.source.parent; above != nil && !above.place.holds(m.target); above = above.parent {
		around = append(around, above.file)
	}
	for _, other := range slices.Clone(m.mods) {
		if other.isFile() && other.place[0] == "crate" && (m.source.place.holds(other.place) || m.source.place.parent().holds(other.place) && from.Has("pub(super)")) {
			m.showMembers(other.file, around)
		}
	}
	for f, gone := range m.gone {
		removeLeaves(f, gone)
	}
	m.note()
	return nil
}

func (m *symbolMove) carry(symbols []*facts.Symbol) error {
	from := m.from
	if m.source = m.byFile[from]; m.source == nil {
		return from.Refuse(api.InvalidRequest, 0, "ctx finds no `mod` that declares %s, so it cannot tell the module's path. Move the code with `ctx patch`.", from.Path)
	}
	for _, s := range symbols {
		item := from.NodeAt(s.NameSpan.Start).Parent()
		switch owner, _, isMember := strings.Cut(s.Qualified, "."); {
		case isMember:
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s lies in an impl block, and only top-level items move. Move %s, which takes its impl blocks along.", s.Qualified, owner)
		case s.Kind == api.KindMacro || s.Kind == api.KindNamespace || item.Parent() != m.source.body || isWrapped(from, item):
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s is a macro or a module, or lies in a macro or an extern block, so its meaning depends on its place. Move the whole file, or use `ctx patch`.", s.Name)
		case s.Name == "main" && m.source == m.root || strings.Contains(from.Text(s.Decorators), "proc_macro"):
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s must stay in the root of its crate. Move what it calls instead.", s.Name)
		}
		from.Carry(s.Span, m.to)
	}
	m.moved = moving.Names(symbols)
	for item := range m.source.body.NamedChildren() {
		if item.Kind() == "impl_item" && slices.Contains(m.moved, typeName(item.Field("type"))) && !isWrapped(from, item) {
			span := withAttributes(item)
			if comment := from.Facts().Parsed.(*dialect.File).CommentAbove(span.Start, 0); !comment.Empty() {
				span.Start = comment.Start
			}
			from.Carry(span, m.to)
		}
	}
	return nil
}

func (m *symbolMove) findTarget() (err error) {
	from, to, source := m.from, m.to, m.source
	header, at := from.Licence(), len(to.Src)
	if source.parent != nil && isWrapped(source.parent.file, source.decl) {
		from.Doubt(from.Doc.Lines(1, 1), "", "a macro declares the old module, perhaps under a condition")
	}
	if to.New {
		if m.target, err = m.placeFor(from, to.Path); err != nil {
			return err
		}
		above := m.target.parent()
		for m.find(above) == nil {
			above = above.parent()
		}
		if conditionsAround(m.find(above), source.place) != "" {
			return m.refuseConditions()
		}
		visibility := visibilityOf(source.decl)
		if m.public = m.isPublic(source) && source != m.root && m.isPublic(m.find(above)) && m.hasPublic(); visibility == "pub " && !m.public {
			visibility = "pub(crate) "
			if len(m.target) == 2 {
				visibility = ""
			}
		}
		m.declare(m.target, conditionsAround(source, m.target), visibility, source)
		header += m.docFor(m.target, visibility) + innerAttributes(source)
	} else {
		there := m.byFile[to]
		if there == nil || there.place[0] != "crate" {
			return from.Refuse(api.InvalidRequest, 0, "%s is no module of the crate of %s, and ctx moves Rust within one crate. Choose another file.", to.Path, from.Path)
		}
		m.target, m.public = there.place, m.isPublic(there)
		if err := m.keepConditions(there); err != nil {
			return err
		}
		if last := there.body.Last(); last.Kind() == "mod_item" && forTests(last) {
			at = to.StartOf(withAttributes(last))
		}
		for _, name := range m.moved {
			if b := m.lookIn(there, there.body, name, 0); b.found() && !slices.Equal(m.canonical(b.place, 0), source.place.child(name)) || !b.found() && m.usesUnbound(name) {
				return to.Refuse(api.NameConflict, 0, "%s gives the name %s another meaning. Rename one of the two, or move to another file.", to.Path, name)
			}
		}
	}
	to.Receive(at, 1, header)
	return nil
}

// usesUnbound reports whether the new file uses a name that its module does not bind, such as one of the prelude.
func (m *symbolMove) usesUnbound(name string) bool {
	return slices.ContainsFunc(m.to.ReferencesTo(name), func(r graph.Reference) bool {
		return r.Free && !m.lookup(m.to, m.to.NodeAt(r.Span.Start), name, 0).found() && r.Space != facts.MacroSpace && moving.Around(m.to.NodeAt(r.Span.Start), "use_declaration").Kind() == ""
	})
}

// keepConditions puts on the moved items the conditions that only their old module has. It refuses if the new one has others.
func (m *symbolMove) keepConditions(there *mod) error {
	m.gate = conditionsAround(m.source, there.place)
	for condition := range strings.SplitAfterSeq(conditionsAround(there, m.source.place), "]\n") {
		if !strings.Contains(m.gate, condition) {
			return m.refuseConditions()
		}
		m.gate = strings.Replace(m.gate, condition, "", 1)
	}
	if m.gate == "" {
		return nil
	}
	for item := range m.source.body.NamedChildren() {
		if m.from.Carries(item.Start()) && strings.HasSuffix(item.Kind(), "_item") && item.Kind() != "attribute_item" {
			m.from.Insert(item.Start(), m.gate)
		}
	}
	m.w.Note("the moved code keeps the condition of its old module: %s", strings.Join(strings.Fields(m.gate), " "))
	return nil
}

func (m *symbolMove) refuseConditions() error {
	return m.from.Refuse(api.InvalidRequest, 0, "%s is built under a condition that %s is not, so the code would be missing from some builds. Move to a new file beside the old one.", m.to.Path, m.from.Path)
}

func (m *symbolMove) hasPublic() bool {
	return slices.ContainsFunc(m.moved, func(name string) bool { return visibilityOf(m.itemOf(name)) == "pub " })
}

func (m *symbolMove) itemOf(name string) syntax.Node { return itemsNamed(m.source.body, name)[0] }

// innerAttributes returns what a module says of lints and conditions at its top, for a new one that takes its code.
func innerAttributes(m *mod) (lines string) {
	for n := range m.body.NamedChildren() {
		if m.parent != nil && n.Kind() == "inner_attribute_item" && !strings.HasPrefix(n.Text(), "#![doc") {
			lines += string(text.LF(n.Bytes())) + "\n\n"
		}
	}
	return lines
}

// conditionsFor returns the cfg attributes under which a name of a module exists.
func conditionsFor(body syntax.Node, name string) string {
	if items := itemsNamed(body, name); len(items) == 1 {
		return conditionsOf(items[0])
	}
	return ""
}

// importNeeds gives the new module what the moved code takes from its old one, and drops what only that code used.
func (m *symbolMove) importNeeds() error {
	from, source := m.from, m.source
	m.rebaseCarried()
	carried := m.demandOf(from, from.Carries)
	if err := m.checkMacros(); err != nil {
		return err
	}
	whole := m.demandOf(from, func(offset int) bool { return !moving.Around(from.NodeAt(offset), "use_declaration").OK() })
	var unbound []string
	for _, name := range carried.names {
		b := m.lookIn(source, source.body, name, 0)
		switch {
		case slices.Contains(m.moved, name):
		case !b.found():
			if unbound = append(unbound, name); m.isHiddenThere(name) && from.NodeAt(carried.at[name]).Next().Kind() != "!" {
				return m.refuseName(name, carried.at[name])
			}
		case b.glob != nil:
			if err := m.need(name, m.routeOf(b, name), "", name, carried.at[name]); err != nil {
				return err
			}
			m.releaseGlob(source, *b.glob)
		}
	}
	for item := range source.body.NamedChildren() {
		name := item.Field("name").Text()
		if !from.Carries(item.Start()) && len(itemsNamed(source.body, name)) > 0 && m.wants(carried, name, source.place.child(name), true) {
			if err := m.need(name, source.place.child(name), conditionsFor(source.body, name), name, carried.at[name]); err != nil {
				return err
			}
		}
		if item.Kind() == "foreign_mod_item" || item.Kind() == "extern_crate_declaration" || isMacroCall(item) {
			m.needHidden(item, carried)
		}
	}
	for _, l := range m.usesIn(source.body) {
		p := m.absolute(from, l.decl, l.path(), 0)
		_, named := whole.at[l.binds()]
		if l.glob && !m.wantsGlob(p, unbound, carried) || !l.glob && !m.wants(carried, l.binds(), p, named) {
			continue
		}
		if err := m.need(l.binds(), p, conditionsOf(l.decl), l.with(m.spellImport(l, p)), carried.at[l.binds()]); err != nil {
			return err
		}
		if l.glob {
			m.releaseGlob(source, l)
		} else {
			m.release(l, p, named)
		}
	}
	return nil
}

// isHiddenThere reports whether the new module binds the name of a crate, or of the prelude, to something else.
func (m *symbolMove) isHiddenThere(name string) bool {
	there := m.byFile[m.to]
	if there == nil {
		return false
	}
	b := m.lookIn(there, there.body, name, 0)
	return b.found() && !slices.Equal(b.place, place{name})
}

// routeOf returns the path by which a name that a glob brings in can be imported.
func (m *symbolMove) routeOf(b binding, name string) place {
	if via := m.find(m.absolute(m.from, b.glob.decl, b.glob.path(), 0)); via != nil && (via.place.holds(m.target) || m.lookIn(via, via.body, name, 0).isShared()) {
		return via.place.child(name)
	}
	return b.place
}

func (m *symbolMove) spellImport(l useLeaf, p place) string {
	if first := l.path()[0]; first == "super" && slices.Equal(m.source.place.parent(), m.target.parent()) {
		return strings.TrimSuffix(strings.Join(l.path(), "::"), "::self")
	}
	return p.String()
}

// needHidden imports the names that an extern block, an extern crate or a macro's call may declare in the old module.
func (m *symbolMove) needHidden(item syntax.Node, carried demand) {
	for _, word := range moving.WordsIn(m.from.Src, item.Span()) {
		name, n := m.from.Text(word), m.from.NodeAt(word.Start)
		at, wanted := carried.at[name]
		switch {
		case !wanted || slices.Contains(m.moved, name):
		case item.Kind() == "foreign_mod_item" && n.FieldName() == "name", item.Kind() == "extern_crate_declaration" && m.source != m.root:
			m.showPlace(m.source.place.child(name), m.target, false)
			addUse(m.to, syntax.Node{}, m.gate, "", m.source.place.child(name).String())
		case n.Parent().Kind() == "token_tree" && !m.lookIn(m.source, m.source.body, name, 0).found() && !prelude.Has(name) && name != "Self" && (isCapitalised(n) || n.Prev().Kind() == "fn"):
			m.from.Doubt(text.Span{Start: at, End: at + len(name)}, "", "a macro of the old module may declare the name")
		}
	}
}

// wantsGlob reports whether the moved code may take something through a glob that lookup cannot see into.
func (m *symbolMove) wantsGlob(p place, unbound []string, carried demand) bool {
	if via := m.find(m.canonical(p, 0)); via != nil {
		for item := range via.body.NamedChildren() {
			if name := item.Field("name").Text(); item.Kind() == "trait_item" && !via.file.Carries(item.Start()) && m.wants(demand{methods: carried.methods}, name, via.place.child(name), true) {
				return true
			}
		}
		return slices.ContainsFunc(m.usesIn(via.body), func(l useLeaf) bool {
			inner := m.absolute(via.file, l.decl, l.path(), 0)
			visible := l.visibility() != "" || via.place.holds(m.source.place)
			return visible && !slices.Contains(m.gone[via.file], l.node) && (l.glob && m.find(inner) == nil || !l.glob && m.wants(demand{methods: carried.methods}, "", inner, l.alias != "_"))
		})
	}
	if item, inCrate := m.definitionAt(p, 0); inCrate {
		return slices.ContainsFunc(unbound, func(name string) bool { return text.HasWord(item.Field("body").Bytes(), name) })
	}
	isForeign := func(name string) bool { return !prelude.Has(name) && !standardMacros.Has(name) && name != "std" }
	return p[len(p)-1] == "prelude" && len(carried.methods) > 0 || slices.ContainsFunc(unbound, isForeign)
}

// need has the new module import what lies at p under a name. written is what follows "use", or the name itself.
func (m *symbolMove) need(name string, p place, conditions, written string, at int) error {
	if written == name && len(p) > 1 {
		if written = p.String(); p[len(p)-1] != name {
			written += " as " + name
		}
	}
	canonical, conditions := m.canonical(p, 0), m.gate+conditions
	if len(canonical) > len(m.source.place) && m.source.place.holds(canonical) && slices.Contains(m.moved, canonical[len(m.source.place)]) { // its variants
		written = strings.Replace(written, p.String(), m.target.child(canonical[len(m.source.place):]...).String(), 1)
	}
	if there := m.byFile[m.to]; there != nil && name != "_" && name != "" {
		switch b := m.lookIn(there, there.body, name, 0); {
		case b.found() && slices.Equal(m.canonical(b.place, 0), canonical) && (b.leaf == nil || conditionsOf(b.leaf.decl) == "" || conditionsOf(b.leaf.decl) == conditions):
			return nil
		case b.found() || m.usesUnbound(name) && len(p) > 1:
			return m.refuseName(name, at)
		}
	}
	if name == "" && slices.Equal(p, m.target) {
		return nil
	}
	m.showPlace(p, m.target, false)
	addUse(m.to, syntax.Node{}, conditions, "", written)
	return nil
}

func (m *symbolMove) refuseName(name string, at int) error {
	return m.from.Refuse(api.NameConflict, at, "the moved code uses %s, to which %s gives another meaning. Rename one of the two, or move to another file.", name, m.to.Path)
}

// release drops an import of the old module that only the moved code needed. One that only its inline tests need goes there.
func (m *symbolMove) release(l useLeaf, p place, named bool) {
	from, name := m.from, l.binds()
	if l.visibility() != "" || m.wants(m.demandOf(from, m.staysIn(m.source, l.node)), name, p, named) {
		return
	}
	var heirs []useLeaf
	for _, below := range m.mods {
		if below == m.source || !m.source.place.holds(below.place) {
			continue
		}
		leaves, paths := pathsBelow(below.file, below.body)
		for _, other := range leaves {
			via := m.absolute(below.file, other.decl, other.path(), 0)
			if paths = append(paths, other.writtenPath); other.glob && slices.Equal(via, m.source.place) && m.wants(m.demandOf(below.file, below.body.Span().Contains), name, p, named) {
				if below.parent != m.source || below.isFile() || len(below.children) > 0 || other.decl.Parent() != below.body {
					return
				}
				if b := m.lookIn(below, below.body, name, 0); name == "_" || b.glob != nil {
					heirs = append(heirs, other)
				}
			}
		}
		if slices.ContainsFunc(paths, func(other writtenPath) bool {
			i := slices.Index(other.path(), name)
			return i > 0 && slices.Equal(m.absolute(below.file, other.segments[0], other.path()[:i], 0), m.source.place)
		}) {
			return
		}
	}
	m.gone[from] = append(m.gone[from], l.node)
	for _, heir := range heirs {
		addUse(from, heir.decl, conditionsOf(l.decl), "", l.with(p.String()))
		m.releaseGlob(m.modAt(from, heir.decl.Start()), heir)
	}
}

// staysIn accepts the code that stays directly in a module, but for one node.
func (m *symbolMove) staysIn(module *mod, except syntax.Node) func(int) bool {
	return func(offset int) bool {
		return !module.file.Carries(offset) && m.modAt(module.file, offset) == module && !except.Span().Contains(offset)
	}
}

// checkMacros refuses a macro that is in scope only because of where the code stands.
func (m *symbolMove) checkMacros() error {
	for _, use := range m.from.Carried() {
		for _, target := range use.Targets {
			s, owner := m.w.View.Symbol(target), m.w.Open(m.w.View.Path(target.File))
			if s.Kind != api.KindMacro || owner.Carries(s.NameSpan.Start) || m.byFile[owner] == nil || m.lookIn(m.source, m.source.body, s.Name, 0).leaf != nil {
				continue
			}
			if home := m.modAt(owner, s.NameSpan.Start); m.macroReaches(home, s, m.source.place) && !m.macroReaches(home, s, m.target) {
				return m.from.Refuse(api.InvalidRequest, use.Span.Start, "the moved code calls the macro %s of %s, which is not in scope in %s. Move to a new module below that file, or put the macro in a #[macro_use] module.", s.Name, owner.Path, m.to.Path)
			}
		}
	}
	return nil
}

// macroReaches reports whether the textual scope of a macro in home takes in the module at p.
func (m *symbolMove) macroReaches(home *mod, s *facts.Symbol, p place) bool {
	at := s.Span.End
	for !home.place.holds(p) {
		if home.parent == nil || !slices.ContainsFunc(attributesOf(home.decl), func(n syntax.Node) bool { return strings.Contains(n.Text(), "macro_use") }) && !home.file.Has("#![macro_use]") {
			return false
		}
		home, at = home.parent, home.decl.End()
	}
	if len(home.place) == len(p) {
		return true
	}
	if child := m.find(p[:len(home.place)+1]); child != nil {
		return child.decl.Start() >= at
	}
	beside := m.neighbourIn(home, m.source) // without one, a new module is declared below the macros
	return !beside.OK() || beside.End() >= at
}

// rebaseCarried rewrites what the moved code says relative to its module or its file.
func (m *symbolMove) rebaseCarried() {
	from := m.from
	leaves, paths := pathsBelow(from, m.source.body)
	for _, l := range leaves {
		paths = append(paths, l.writtenPath)
	}
	for _, p := range paths {
		first, names := p.segments[0], p.path()
		if !from.Carries(first.Start()) || len(names) == 1 && !isInUse(first) {
			continue
		}
		n := 0
		for n < len(names) && (names[n] == "super" || names[n] == "self" && n == 0) {
			n++
		}
		whole := m.absolute(from, first, names, 0)
		if n > 0 && !from.Edited(first.Start()) && (names[0] == "self" || !slices.Equal(m.source.place.parent(), m.target.parent())) {
			from.Replace(p.upTo(n), m.absolute(from, first, names[:n], 0).String())
		}
		m.showPlace(whole, m.target, false)
	}
	if !slices.Equal(m.source.place.parent(), m.target.parent()) {
		from.Root().Walk(func(n syntax.Node) bool {
			if n.Kind() == "visibility_modifier" && from.Carries(n.Start()) && n.Text() != "pub" {
				from.Replace(n.Span(), "pub(crate)")
			}
			return true
		})
	}
	followIncludes(from, from.Carries, m.to.Dir())
}

func isInUse(n syntax.Node) bool { return moving.Around(n, "use_declaration").OK() }

// importBack has the old module import the moved names that it goes on using or offering.
func (m *symbolMove) importBack() {
	staying := m.demandOf(m.from, m.staysIn(m.source, syntax.Node{}))
	for _, name := range m.moved {
		p, conditions := m.source.place.child(name), conditionsFor(m.source.body, name)
		switch written := m.pathFrom(m.source, name); {
		case m.offered[name]:
			addUse(m.from, syntax.Node{}, conditions, "pub ", written)
			m.showPlace(m.target, m.source.place, false)
			m.w.Note("%s goes on offering %s to other crates", m.from.Path, name)
		case m.wants(staying, name, p, true):
			addUse(m.from, syntax.Node{}, conditions, "", written)
			m.showMoved(name, m.source.place)
		}
	}
}

// pathFrom returns how a module imports a moved name.
func (m *symbolMove) pathFrom(user *mod, name string) string {
	return m.spell(user.file, m.target.child(name), "")
}

func (m *symbolMove) showMoved(name string, user place) {
	m.showPlace(m.target, user, false)
	for _, item := range itemsNamed(m.source.body, name) {
		m.show(m.from, item, user)
	}
}
