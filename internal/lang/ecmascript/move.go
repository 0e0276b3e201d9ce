package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

// mover implements moving.Mover.
type mover struct{}

const family = "ecmascript"

// A symbolMove is one move of top-level symbols.
type symbolMove struct {
	*paths
	from, to *moving.File
	commonJS bool
	style    importStyle // of from
	names    []string    // the local names that move
	exports  []export    // of from, before the move
	// offered are the exports that move, by name, with whether from must go on offering them.
	offered  map[string]bool
	uses     []graph.Reference // of the moved names in to
	indirect []syntax.Node     // the items with which to imports them through another module
	// named is what a default export that moves is called in a new file that has one already, or "".
	named string
	// declarators are the symbols that leave a list, and so need its keywords.
	declarators []*facts.Symbol
	needs       []*need
	shared      map[string]bool // the names that were given an export
}

// MoveSymbols implements moving.Mover.
func (mover) MoveSymbols(w *moving.Work, from, to *moving.File, symbols []*facts.Symbol) error {
	m := &symbolMove{paths: newPaths(w), from: from, to: to, offered: map[string]bool{}, shared: map[string]bool{}}
	m.style, m.exports = styleOfFile(from), exportsOf(from)
	m.commonJS = m.style.commonJS
	for _, step := range []func() error{
		m.checkKinds, func() error { return m.carry(symbols) }, m.checkComponent, m.checkNames,
		m.redirectUsers, m.moveExports, m.importNeeds, m.importBack, m.writeNeeds, m.place, m.keepEffects,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, s := range rules.Carried(w, from) {
		if found := foundByName(s); found != nil {
			from.Doubt(s.NameSpan, "", "it "+found.Why)
		}
	}
	return nil
}

func styleOfFile(f *moving.File) importStyle {
	var drafts []*draft
	for _, l := range importLinesOf(f) {
		drafts = append(drafts, &draft{importLine: l})
	}
	return f.Code().(*file).importStyle(drafts)
}

func importLinesOf(f *moving.File) (lines []importLine) {
	for stmt := range f.Root().NamedChildren() {
		lines = append(lines, readImports(stmt)...)
	}
	return lines
}

func isESModule(f *moving.File) bool {
	return f.Host() != nil || f.Root().Child("import_statement").OK() || f.Root().Child("export_statement").OK()
}

func (m *symbolMove) checkKinds() error {
	from, to := m.from, m.to
	switch ext := path.Ext(to.Path); {
	case !m.commonJS && !isESModule(from) && !strings.HasPrefix(path.Ext(from.Path), ".m"):
		return from.Refuse(api.InvalidRequest, 0, "%s is a script, whose names are global, so ctx cannot tell who uses them. Make it a module by exporting something, or use `ctx patch`.", from.Path)
	case from.Code().(*file).typed != isTypeScript(to.Path) || strings.Contains(from.Path, ".d.") != strings.Contains(to.Path, ".d."):
		return from.Refuse(api.InvalidRequest, 0, "%s is another kind of file than %s. Give a path in the same language.", to.Path, from.Path)
	case m.commonJS && (isESModule(to) || ext == ".mjs"), !m.commonJS && (styleOfFile(to).commonJS || ext == ".cjs"),
		to.New && ext != path.Ext(from.Path) && strings.ContainsAny(ext[1:2]+path.Ext(from.Path)[1:2], "mc"):
		return from.Refuse(api.InvalidRequest, 0, "of %s and %s, one may be CommonJS and the other an ES module. Move to a file of the same kind.", from.Path, to.Path)
	case to.New && moduleStem(m.onDisk(moduleStem(to.Path))) == moduleStem(to.Path) || to.New && m.onDisk(moduleStem(to.Path)+"/index") != "":
		return from.Refuse(api.NameConflict, 0, "an import could not tell %s from %s. Choose another name.", to.Path, m.onDisk(moduleStem(to.Path)))
	}
	if own, _ := m.modules.nearestManifest(from.Dir()); !strings.HasPrefix(to.Path, strings.TrimPrefix(own+"/", "./")) || m.rootOf(to) != own {
		from.Doubt(from.Doc.Lines(1, 1), "", "the new file lies in another package, which relative imports will reach into")
	}
	if declarations := moduleStem(from.Path) + ".d.ts"; !isTypeScript(from.Path) && m.w.Disk.IsFile(declarations) {
		f := m.w.Open(declarations)
		f.Doubt(f.Doc.Lines(1, 1), "", "a file of declarations must change with its module")
	}
	return nil
}

func (m *symbolMove) rootOf(f *moving.File) string {
	root, _ := m.modules.nearestManifest(f.Dir())
	return root
}

func (m *symbolMove) carry(symbols []*facts.Symbol) error {
	from := m.from
	for _, s := range symbols {
		stmt := moving.TopLevel(from.NodeAt(s.NameSpan.Start))
		switch owner, _, isMember := strings.Cut(s.Qualified, "."); {
		case isMember:
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s is a member of %s, and only top-level symbols move. Move %[2]s, which takes its members along.", s.Qualified, owner)
		case s.Flags&facts.Grouped != 0:
			m.carryDeclarator(s)
		case !s.Span.Contains(stmt.Start()) || augmentsModule(from, s):
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s is no statement of its own at %s, and only those move. Make it one first, or use `ctx patch`.", s.Name, from.At(s.NameSpan.Start))
		default:
			from.Carry(text.Span{Start: s.Span.Start, End: max(s.Span.End, from.Code().(*file).Extent(stmt).End)}, m.to)
		}
	}
	for _, s := range from.Facts().Outline.Symbols { // a pattern binds several
		if s.Parent == facts.ModuleIndex && s.Name == s.Qualified && from.Carries(s.NameSpan.Start) && !slices.Contains(m.names, s.Name) {
			m.names = append(m.names, s.Name)
		}
	}
	// Statements such as "Route.prototype.all = …" complete a definition.
	for stmt := range from.Root().NamedChildren() {
		target := stmt.First().Field("left")
		for target.Field("object").OK() {
			target = target.Field("object")
		}
		if stmt.Kind() == "expression_statement" && target.FieldName() == "object" && slices.Contains(m.names, target.Text()) {
			span := from.Code().(*file).Extent(stmt)
			span.Start = min(span.Start, from.StartOf(span))
			from.Carry(span, m.to)
		}
	}
	return nil
}

// augmentsModule reports whether a symbol is "declare global" or `declare module "m"`.
func augmentsModule(f *moving.File, s *facts.Symbol) bool {
	return s.Kind == api.KindNamespace && (s.Name == "global" || moving.Around(f.NodeAt(s.NameSpan.Start), "string").OK())
}

// carryDeclarator takes one name out of "const a = 1, b = 2".
func (m *symbolMove) carryDeclarator(s *facts.Symbol) {
	from := m.from
	declarator := moving.Around(from.NodeAt(s.NameSpan.Start), "variable_declarator")
	list := slices.Collect(declarator.Parent().NamedChildren())
	piece := from.Carry(declarator.Span(), m.to)
	piece.Span, piece.Listed, piece.Suffix = declarator.Span(), true, m.style.semicolon
	m.declarators = append(m.declarators, s)
	if !slices.ContainsFunc(list, func(n syntax.Node) bool { return !from.Carries(n.Start()) }) {
		from.Remove(moving.TopLevel(declarator).Span())
		return
	}
	from.RemoveItems(moving.Spans(list), func(i int) bool { return list[i] == declarator })
}

// bindingsOf returns where the top level of a file binds a name.
func (m *symbolMove) bindingsOf(f *moving.File, name string) (offsets []int) {
	if !f.Indexed {
		return nil
	}
	links := m.w.View.Links(f.ID)
	for _, b := range links.Bindings {
		if b.Scope == facts.FileScope && b.Kind != facts.BindNarrow && b.Flags&facts.ExportOnly == 0 && links.Strings[b.Name] == name {
			offsets = append(offsets, int(b.At))
		}
	}
	return offsets
}

func (m *symbolMove) isMoved(r graph.Reference) bool {
	return slices.ContainsFunc(r.Declarations, func(p graph.Place) bool { return p.File == m.from.ID && m.from.Carries(p.Offset) })
}

func (m *symbolMove) checkNames() error {
	from := m.from
	for _, name := range m.names {
		for _, at := range m.bindingsOf(m.to, name) {
			if len(m.bindingsOf(from, name)) > 0 && !slices.ContainsFunc(m.linksOf(m.to), func(l link) bool {
				return l.target == from.Path && moving.TopLevel(l.node).Span().Contains(at) && slices.ContainsFunc(m.exports, func(e export) bool { return e.local == name })
			}) && !m.dropIndirectImport(name) {
				return m.to.Refuse(api.NameConflict, at, "%s has a %s of its own. Rename one of the two, or move to another file.", m.to.At(at), name)
			}
		}
	}
	removeImports(m.to, m.indirect)
	if whole := wholeExportOf(from); whole.OK() && from.Carries(whole.Start()) {
		return from.Refuse(api.InvalidRequest, whole.Start(), "the statement at %s defines the module itself. Move the file instead.", from.At(whole.Start()))
	}
	for _, write := range from.References() {
		if !write.Free || write.Role != facts.RoleWrite && from.NodeAt(write.Span.Start).Parent().Kind() != "update_expression" && !isAugmented(from.NodeAt(write.Span.Start)) ||
			len(m.bindingsOf(from, write.Name)) == 0 {
			continue
		}
		// An ES import cannot be assigned, and require copies the value.
		moves := slices.Contains(m.names, write.Name)
		for _, r := range from.ReferencesTo(write.Name) {
			if r.Free && from.Carries(r.Span.Start) != moves && (m.commonJS || r.Span == write.Span) {
				return from.Refuse(api.InvalidRequest, r.Span.Start, "%s is assigned at %s, which does not work across modules. Move the variable and all that use it together, with commas between their names.",
					r.Name, from.At(write.Span.Start))
			}
		}
	}
	return nil
}

// dropIndirectImport removes the import with which the new file takes a moved name from a module that passes it on, if it has one.
func (m *symbolMove) dropIndirectImport(name string) bool {
	for _, l := range importLinesOf(m.to) {
		for _, it := range l.items {
			references := m.to.ReferencesTo(name)
			if it.local == name && it.export == name && !l.opaque && slices.ContainsFunc(references, func(r graph.Reference) bool { return it.node.Span().Covers(r.Span) && m.isMoved(r) }) {
				m.indirect, m.uses = append(m.indirect, it.node), append(m.uses, slices.DeleteFunc(references, func(r graph.Reference) bool { return !r.Free })...)
				return true
			}
		}
	}
	return false
}

func isAugmented(n syntax.Node) bool {
	return n.FieldName() == "left" && n.Parent().Kind() == "augmented_assignment_expression"
}

// newSpec returns how the file user imports the one at target, which it does not yet.
func (m *symbolMove) newSpec(user *moving.File, target string) string {
	files := []*moving.File{user, m.from}
	for _, imp := range m.w.Graph.Importers(m.from.ID) {
		files = append(files, m.w.Open(m.w.View.Path(imp.File)))
	}
	for _, l := range m.linksOf(user) {
		if l.target == target && l.callee() != "URL" {
			return l.spec()
		}
	}
	like, ok := m.styleOf(files)
	if !ok {
		like, ok = m.styleOf(m.w.InFolder(family, m.from.Dir()))
	}
	if spec, reached := m.spell(user.Path, target, like); ok && reached {
		return spec
	}
	if config := m.w.Open(path.Join(m.rootOf(user), "tsconfig.json")); m.commonJS ||
		isTypeScript(target) && !strings.Contains(strings.ToLower(string(config.Src)), `"nodenext"`) && !strings.Contains(strings.ToLower(string(config.Src)), `"node16"`) {
		return relativeSpec(user.Path, written(target, "./module", target))
	}
	return relativeSpec(user.Path, written(target, "./module.js", "module.ts"))
}

func (m *symbolMove) place() error {
	from, to, end := m.from, m.to, len(m.to.Src)
	for _, s := range m.declarators { // behind any "export" that it was given
		from.Insert(s.Decl.Start, from.Text(s.Within)+" ")
	}
	if whole := wholeExportOf(to); whole.OK() && !whole.Next().OK() {
		end = to.StartOf(whole.Span())
	}
	at, err := to.Before(from, end, m.uses, func(offset int) int { return to.StartOf(moving.TopLevel(to.NodeAt(offset)).Span()) })
	header := from.Licence()
	for n := range from.Root().Children() {
		if n.Kind() == "comment" && isPragma(n.Text()) && !strings.Contains(header, n.Text()) && !from.Carries(n.Start()) || isDirective(n) {
			header += string(text.LF(n.Bytes())) + "\n\n"
		} else if n.Kind() != "comment" && n.Kind() != "hash_bang_line" {
			break
		}
	}
	to.Receive(at, 1, header)
	return err
}

// keepEffects sees to what loading the old file did for the moved code, whose users may no longer load it.
func (m *symbolMove) keepEffects() error {
	from := m.from
	if slices.ContainsFunc(m.names, func(name string) bool { return !m.isType(name) }) && slices.ContainsFunc(m.movedExports(), func(name string) bool { return !m.offered[name] }) {
		for _, l := range importLinesOf(from) {
			if source := (link{from, l.source, m.find(from.Dir(), unquoted(l.source))}); len(l.items) == 0 && !l.opaque && !l.list.OK() && source.target != m.to.Path {
				m.to.Import(strings.Replace(l.node.Text(), l.source.Text(), requote(source, m.rebased(source)), 1))
				m.w.Note("%s imports %s too, for its effects", m.to.Path, source.spec())
			}
		}
		from.DoubtSetUp(func(r graph.Reference) bool { return m.w.View.Outline(from.ID).At(r.Span.Start) == facts.ModuleIndex })
	}
	// Without an import or an export, TypeScript takes a file for a script, which nothing can import.
	for _, f := range []*moving.File{from, m.to} {
		f.Afterwards(func() {
			f.Afterwards(func() { // once the exports are there
				if isTypeScript(f.Path) && !m.commonJS && !isESModule(f) {
					m.append(f, "export {}")
				}
			})
		})
	}
	return nil
}

// isPragma reports whether a comment decides how its file is compiled.
func isPragma(comment string) bool {
	return slices.ContainsFunc([]string{"@jsx", "@ts-nocheck", "@ts-check", "@flow", "<reference types", "<reference lib", "eslint-disable "}, func(word string) bool {
		return strings.Contains(comment, word)
	})
}
