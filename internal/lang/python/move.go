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
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/moving"
)

// mover implements moving.Mover.
type mover struct{}

const family = "python"

// unlinked are the extensions of files that import Python, and that the graph does not link.
var unlinked = []string{".pyx", ".pxd"}

// A symbolMove is one move of top-level symbols.
type symbolMove struct {
	naming
	from, to *moving.File
	names    []string
	relative bool // whether the package imports its own modules relatively
	needs    []*need
	// uses are the places in to that use the moved names.
	uses []graph.Reference
}

// MoveSymbols implements moving.Mover.
func (mover) MoveSymbols(w *moving.Work, from, to *moving.File, symbols []*facts.Symbol) error {
	m := &symbolMove{naming: namingOf(w, from), from: from, to: to}
	m.relative = m.prefersRelative()
	for _, step := range []func() error{
		func() error { return m.carry(symbols) }, m.checkNames, m.importNeeds, m.redirectUsers, m.breakCycles, m.place,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	m.doubtLookups()
	return nil
}

func (m *symbolMove) prefersRelative() bool {
	imports := slices.Concat(m.w.Graph.Imports(m.from.ID), m.w.Graph.Importers(m.from.ID))
	if m.to.Indexed {
		imports = append(imports, m.w.Graph.Imports(m.to.ID)...)
	}
	for _, imp := range imports {
		if _, inside := moving.Below(m.top, m.w.View.Path(imp.File)); inside && len(imp.Targets) > 0 {
			return strings.HasPrefix(imp.Spec, ".")
		}
	}
	return false
}

func (m *symbolMove) carry(symbols []*facts.Symbol) error {
	from := m.from
	for _, f := range []*moving.File{from, m.to} {
		if stub := f.Path + "i"; m.w.Disk.IsFile(stub) || path.Ext(f.Path) == ".pyi" {
			f.Doubt(f.Doc.Lines(1, 1), "", "a stub file must change with its module")
		}
	}
	for _, s := range symbols {
		stmt := moving.TopLevel(from.NodeAt(s.NameSpan.Start))
		if !s.Span.Contains(stmt.Start()) {
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s is defined under a condition at %s, and only whole statements move. Move the block with `ctx patch`.", s.Name, from.At(s.NameSpan.Start))
		}
		if strings.HasPrefix(s.Name, "__") && strings.HasSuffix(s.Name, "__") {
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s says something about its own module, so it cannot move. Change it with `ctx patch`.", s.Name)
		}
		span := s.Span
		if below := stmt.Next(); stmt.Kind() == "expression_statement" && isDocstring(below) && extract.Adjoins(from.Src, stmt.End(), below.Start()) {
			span.End = below.End()
		}
		from.Carry(span, m.to)
	}
	for _, s := range from.Facts().Outline.Symbols { // "a = b = 1" binds two
		if s.Parent == facts.ModuleIndex && from.Carries(s.NameSpan.Start) && !slices.Contains(m.names, s.Name) {
			m.names = append(m.names, s.Name)
		}
	}
	if m.to.New {
		m.makePackages(from, m.to.Path)
		return m.checkImportable(from, m.to.Path)
	}
	return nil
}

// bindingsOf returns where the top level of a file binds a name.
func (m *symbolMove) bindingsOf(f *moving.File, name string) (offsets []int) {
	if !f.Indexed {
		return nil
	}
	links := m.w.View.Links(f.ID)
	for _, b := range links.Bindings {
		if b.Scope == facts.FileScope && b.Kind != facts.BindNarrow && links.Strings[b.Name] == name {
			offsets = append(offsets, int(b.At))
		}
	}
	return offsets
}

// checkNames refuses a name that is bound again where it leaves, or is bound already where it arrives.
func (m *symbolMove) checkNames() error {
	for _, name := range m.names {
		for _, at := range m.bindingsOf(m.from, name) {
			if !m.from.Carries(at) {
				return m.from.Refuse(api.InvalidRequest, at, "%s is bound again at %s, which would not move along. Make it one definition first.", name, m.from.At(at))
			}
		}
		for _, at := range m.bindingsOf(m.to, name) {
			if !slices.ContainsFunc(m.to.ReferencesTo(name), func(r graph.Reference) bool { return r.Span.Start == at && m.isMoved(r) }) {
				return m.to.Refuse(api.NameConflict, at, "%s has a %s of its own. Rename one of the two, or move to another file.", m.to.At(at), name)
			}
		}
	}
	// An import copies a value, so a variable that is assigned later must stay with all its users.
	for _, write := range m.from.References() {
		n := m.from.NodeAt(write.Span.Start)
		if assigns := n.Parent().Kind() == "global_statement" || n.Parent().Kind() == "augmented_assignment" && n.FieldName() == "left"; !write.Free || !assigns && write.Role != facts.RoleWrite {
			continue
		}
		moves := slices.Contains(m.names, write.Name)
		for _, r := range m.from.ReferencesTo(write.Name) {
			if r.Free && m.from.Carries(r.Span.Start) != moves && (moves || inFunction(n)) {
				return m.from.Refuse(api.InvalidRequest, r.Span.Start, "%s is assigned at %s, and the use at %s would no longer see that. Move the variable and all that use it together, with commas between their names.",
					r.Name, m.from.At(write.Span.Start), m.from.At(r.Span.Start))
			}
		}
	}
	return nil
}

func (m *symbolMove) isMoved(r graph.Reference) bool {
	return slices.ContainsFunc(r.Targets, func(target index.Sym) bool {
		s := m.w.View.Symbol(target)
		return target.File == m.from.ID && s.Parent == facts.ModuleIndex && slices.Contains(m.names, s.Name)
	})
}

// freeUses returns, by name and in order, where the code that leaves a file, or that stays, uses names of its top level.
func freeUses(f *moving.File, carried bool) (names []string, uses map[string][]text.Span) {
	uses = map[string][]text.Span{}
	spans := quotedTypes(f)
	for _, r := range f.References() {
		if r.Free && !f.Edited(r.Span.Start) {
			spans = append(spans, r.Span)
		}
	}
	for _, span := range spans {
		if name := f.Text(span); f.Carries(span.Start) == carried {
			if uses[name] = append(uses[name], span); len(uses[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	return names, uses
}

// importNeeds gives the new file what the moved code takes from its old one.
func (m *symbolMove) importNeeds() error {
	from, items := m.from, takenBy(m.from)
	for _, t := range items {
		if t.from == futureModule && (m.to.New || t.name != "annotations" || hasAnnotations(from)) {
			m.to.Import(t.String())
		} else if !isTopLevel(t.stmt) && from.Carries(t.stmt.Start()) && strings.HasPrefix(t.from, ".") {
			from.Replace(t.stmt.Field("module_name").Span(), m.rebased(t).from)
		}
	}
	names, uses := freeUses(from, true)
	for _, name := range names {
		if slices.Contains(m.names, name) {
			continue
		}
		if err := m.importNeed(name, uses[name], items); err != nil {
			return err
		}
	}
	return nil
}

func hasAnnotations(f *moving.File) (found bool) {
	f.Root().Walk(func(n syntax.Node) bool {
		found = found || n.Kind() == "type" && f.Carries(n.Start())
		return !found
	})
	return found
}

// rebased returns an item of the old file as the new one must write it.
func (m *symbolMove) rebased(t taken) taken {
	if dotted := strings.TrimLeft(t.from, "."); dotted != t.from {
		stem := path.Join(m.from.Dir(), strings.Repeat("../", len(t.from)-len(dotted)-1), strings.ReplaceAll(dotted, ".", "/"))
		t.from = m.spec(m.to.Path, stem+"/__init__.py", true)
	}
	return t
}

func (m *symbolMove) importNeed(name string, uses []text.Span, items []taken) error {
	from, bindings := m.from, m.bindingsOf(m.from, name)
	sources := slices.DeleteFunc(slices.Clone(items), func(t taken) bool {
		unconditional := isTopLevel(t.stmt) || forCheckers(t.stmt) && isTopLevel(t.stmt.Parent().Parent())
		return t.local() != name || !unconditional
	})
	switch {
	case len(bindings) == 0:
		m.importUnbound(name, uses, items)
		return nil
	case len(sources) < len(bindings): // the file defines it, or imports it under a condition
		return m.need(taken{from: m.spec(m.to.Path, from.Path, m.relative), name: name}, from.Path, uses, forCheckers(from.NodeAt(bindings[0])) && len(bindings) == 1)
	}
	for _, t := range sources {
		if t.from == "" && t.alias == "" && len(sources) > 1 && t.name != name && !strings.Contains(string(from.CarriedText()), t.name) {
			continue // another module of the same package
		}
		module, is := targetOf(m.w, from, t)
		switch {
		case module == m.to.Path && is == "" && t.local() != t.name:
			for _, use := range uses {
				from.Replace(use, t.name)
			}
		case module == m.to.Path && is == "":
		case is == m.to.Path && m.unqualify(from, uses):
		default:
			if t.alias == t.name { // only the old file passes it on
				t.alias = ""
			}
			if err := m.need(m.rebased(t), cmp.Or(is, module), uses, forCheckers(t.stmt)); err != nil {
				return err
			}
		}
	}
	if !m.isTakenFrom(from, name) {
		from.Release(name)
	}
	return nil
}

// unqualify turns "new.f" into "f" in code that comes to lie in the module new, and reports whether each use was of that kind.
func (m *symbolMove) unqualify(f *moving.File, uses []text.Span) bool {
	left := len(uses)
	for _, r := range f.Carried() {
		if attribute := f.NodeAt(r.Span.Start).Parent(); r.In == m.to.Path && attribute.Kind() == "attribute" {
			f.Replace(attribute.Span(), r.Name)
			left--
		}
	}
	return left <= 0
}

// importUnbound handles a name that the old file does not bind: it is built in, or comes from a star import.
func (m *symbolMove) importUnbound(name string, uses []text.Span, items []taken) {
	switch name {
	case "__file__", "__package__", "__path__":
		if m.from.Dir() != m.to.Dir() {
			m.from.Doubt(uses[0], "", name+" will name another place")
		}
	case "globals", "__doc__":
		m.from.Doubt(uses[0], "", name+" will be that of another module")
	case "__name__":
		m.w.Note("__name__ in the moved code is now %q", m.dotted(m.to.Path))
	}
	references := m.from.ReferencesTo(name)
	inRepository := slices.ContainsFunc(references, func(r graph.Reference) bool { return r.Free && (len(r.Declarations) > 0 || r.Is != "") })
	if builtins.Has(name) && !inRepository || !slices.ContainsFunc(references, func(r graph.Reference) bool { return r.Free }) || strings.HasPrefix(name, "__") {
		return
	}
	for _, t := range items {
		if module, _ := targetOf(m.w, m.from, t); t.name == "*" && module != m.to.Path && (module != "") == inRepository {
			m.needs = append(m.needs, &need{file: m.to, holder: m.from, item: m.rebased(t), target: module, fixed: true})
		}
	}
}

// isTakenFrom reports whether another file takes a name from f, which must then go on binding it.
func (m *symbolMove) isTakenFrom(f *moving.File, name string) bool {
	return slices.ContainsFunc(m.w.Holding(family, name), func(user *moving.File) bool {
		return user != f && (slices.ContainsFunc(user.ReferencesTo(name), func(r graph.Reference) bool { return r.In == f.Path }) ||
			len(m.bindingsOf(user, name)) == 0 && m.starOf(user, f).stmt.OK() || len(m.lookups(user, f, name)) > 0)
	})
}

// starOf returns the item with which user imports all of f.
func (m *symbolMove) starOf(user, f *moving.File) taken {
	if user.Has("import *") {
		for _, t := range takenBy(user) {
			if t.name == "*" && user.Indexed && m.w.Graph.ModuleOf(user.ID, t.from) == f.Path {
				return t
			}
		}
	}
	return taken{}
}

// need has the new file import an item for the moved code, unless it does so already.
func (m *symbolMove) need(t taken, target string, uses []text.Span, typesOnly bool) error {
	have := takenBy(m.to)
	for _, at := range m.bindingsOf(m.to, t.local()) {
		i := slices.IndexFunc(have, func(other taken) bool { return other.node.Span().Contains(at) })
		if i < 0 || !m.sameImport(have[i], t, target, uses[0]) {
			return m.to.Refuse(api.NameConflict, at, "the moved code needs `%s`, but %s gives the name %s another meaning. Rename one of the two, or move to another file.", t, m.to.At(at), t.local())
		}
		switch other := have[i]; {
		case other.from == "" && other.name != t.name:
		case typesOnly || !forCheckers(other.stmt):
			return nil
		default:
			m.needs = append(m.needs, &need{file: m.to, holder: m.from, item: t, target: target, uses: uses, replaces: other})
			return nil
		}
	}
	m.needs = append(m.needs, &need{file: m.to, holder: m.from, item: t, target: target, uses: uses, typesOnly: typesOnly})
	return nil
}

// sameImport reports whether an item of the new file binds what t does, which the old file uses at a place.
func (m *symbolMove) sameImport(have, t taken, target string, use text.Span) bool {
	module, is := targetOf(m.w, m.to, have)
	bothPlain := have.from == "" && t.from == "" && have.alias == "" && t.alias == ""
	if bothPlain || is != "" && is == target || have.name == t.name && (have.from == t.from || module != "" && module == target) {
		return true
	}
	return slices.ContainsFunc(m.from.ReferencesTo(t.local()), func(r graph.Reference) bool {
		return r.Span == use && len(r.Targets) > 0 && slices.ContainsFunc(m.to.ReferencesTo(have.name), func(other graph.Reference) bool {
			return other.Span.Start == have.node.Start() && slices.Equal(other.Targets, r.Targets)
		})
	})
}

func (m *symbolMove) place() error {
	to, end := m.to, len(m.to.Src)
	for stmt := range to.Root().NamedChildren() {
		if stmt.Kind() == "if_statement" && strings.Contains(stmt.Field("condition").Text(), "__main__") {
			end = min(end, to.StartOf(stmt.Span()))
		}
	}
	at, err := to.Before(m.from, end, m.uses, func(offset int) int { return to.StartOf(moving.TopLevel(to.NodeAt(offset)).Span()) })
	to.Receive(at, 2, m.from.Licence())
	for _, f := range []*moving.File{m.from, to} {
		f.Afterwards(func() { spaceImports(f) })
	}
	return err
}

// spaceImports leaves two blank lines between the imports and a definition below them.
func spaceImports(f *moving.File) {
	end, symbols := f.Facts().Parsed.ImportsEnd(), f.Facts().Outline.Symbols
	if end > 0 && len(symbols) > 0 && symbols[0].Span.Start > end && f.Text(text.Span{Start: end, End: symbols[0].Span.Start}) == "\n" &&
		(symbols[0].Kind == api.KindFunction || symbols[0].Kind == api.KindClass) {
		f.Insert(end, "\n")
	}
}
