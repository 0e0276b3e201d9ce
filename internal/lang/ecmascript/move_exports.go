package ecmascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/moving"
)

// An export is a name under which a file offers something of its own.
type export struct {
	name  string
	local string // "" if the value has no name in the file
	// node is the item of a list, or else the statement.
	node   syntax.Node
	listed bool
}

// wholeExportOf returns the statement that assigns module.exports.
func wholeExportOf(f *moving.File) (last syntax.Node) {
	f.Root().Walk(func(n syntax.Node) bool {
		if n.Kind() == "assignment_expression" && n.Field("left").Text() == "module.exports" {
			last = moving.TopLevel(n)
		}
		return !isFunction(n)
	})
	return last
}

func exportsOf(f *moving.File) (exports []export) {
	nameOf := func(n syntax.Node) string {
		if n.Kind() == "identifier" {
			return n.Text()
		}
		return ""
	}
	for stmt := range f.Root().NamedChildren() {
		left, right := stmt.First().Field("left"), stmt.First().Field("right")
		switch {
		case stmt.Kind() == "export_statement" && stmt.Child("default").OK():
			exports = append(exports, export{name: defaultExport, local: cmp.Or(stmt.Field("declaration").Field("name").Text(), nameOf(stmt.Field("value"))), node: stmt})
		case stmt.Kind() == "export_statement" && stmt.Field("declaration").OK():
			for _, s := range f.Facts().Outline.Symbols {
				if s.Parent == facts.ModuleIndex && stmt.Span().Contains(s.NameSpan.Start) {
					exports = append(exports, export{name: s.Name, local: s.Name, node: stmt})
				}
			}
		case stmt.Kind() == "export_statement" && !isReexport(stmt):
			for specifier := range stmt.Child("export_clause").NamedChildren() {
				exports = append(exports, export{specifier.Last().Text(), specifier.Field("name").Text(), specifier, true})
			}
		case stmt.Kind() != "expression_statement" || stmt.First().Kind() != "assignment_expression":
		case isExports(left.Field("object")):
			exports = append(exports, export{name: left.Field("property").Text(), local: nameOf(right), node: stmt})
		case left.Text() == "module.exports" && right.Kind() == "object":
			for n := range right.NamedChildren() {
				if n.Kind() == "shorthand_property_identifier" {
					exports = append(exports, export{n.Text(), n.Text(), n, true})
				} else if n.Kind() == "pair" {
					exports = append(exports, export{unquoted(n.Field("key")), nameOf(n.Field("value")), n, true})
				}
			}
		}
	}
	return exports
}

// moves reports whether an export is of code that moves.
func (m *symbolMove) moves(e export) bool {
	if e.local != "" {
		return slices.Contains(m.names, e.local)
	}
	return m.from.Carries(e.node.Start())
}

// isType reports whether a name of the old file is a type and no value.
func (m *symbolMove) isType(name string) (isType bool) {
	for _, s := range m.from.Facts().Outline.Symbols {
		if s.Qualified == name && s.Kind != api.KindType && s.Kind != api.KindInterface {
			return false
		}
		isType = isType || s.Qualified == name
	}
	return isType
}

// moveExports has the new file offer what the old one did. The old one goes on offering what some user cannot be told of.
func (m *symbolMove) moveExports() error {
	from, theirs := m.from, exportsOf(m.to)
	var gone []syntax.Node
	for i, e := range m.exports {
		if !m.moves(e) || slices.ContainsFunc(m.exports[:i], func(other export) bool { return other.name == e.name }) {
			continue
		}
		if e.name == defaultExport && m.named != "" {
			gone = append(gone, m.nameDefault(e)...)
			continue
		}
		if j := slices.IndexFunc(theirs, func(other export) bool { return other.name == e.name }); j >= 0 && theirs[j].local != e.local || j >= 0 && e.local == "" {
			return m.to.Refuse(api.NameConflict, theirs[j].node.Start(), "%s exports a %s of its own. Move to another file.", m.to.Path, e.name)
		} else if j >= 0 { // it passed the name on already
			m.shared[e.local] = true
		}
		if err := m.checkStars(m.to, e.name); err != nil {
			return err
		}
		m.doubtTable(m.to, e.local)
		// "export const a = 1, b = 2" hands its keywords to the declarator that leaves it.
		stays, carried := m.offered[e.name], from.Carries(e.node.Start()) || e.node.Field("declaration").OK()
		switch {
		case carried && m.commonJS:
			m.checkReceiver(e)
			if whole := wholeExportOf(m.to); whole.OK() {
				return m.to.Refuse(api.InvalidRequest, whole.Start(), "%s replaces module.exports, so `exports.%s = …` would be lost there. Move to another file.", m.to.Path, e.name)
			}
		case carried || m.shared[e.local] && e.name == e.local:
		case e.name == e.local || m.commonJS:
			m.share(m.to, e.local, e.name)
		case e.name == defaultExport:
			m.append(m.to, "export default "+e.local)
		default:
			m.append(m.to, m.exportClause(e.local, e.name, m.isType(e.local)))
		}
		switch {
		case stays && (carried || !m.commonJS):
			m.reexport(e)
			fallthrough
		case !stays:
			if e.listed {
				gone = append(gone, e.node)
			} else if !carried {
				from.Remove(from.Code().(*file).Extent(e.node))
			}
		}
		if stays {
			m.w.Note("%s goes on offering %s, since it is a package's entry or is used as a whole", from.Path, e.name)
		}
	}
	removeListed(from, gone)
	return nil
}

// nameDefault makes a named export of a default one, and returns the item that the old file must lose from a list.
func (m *symbolMove) nameDefault(e export) (gone []syntax.Node) {
	from := m.from
	m.w.Note("%s has a default export already, so it exports %s by name", m.to.Path, e.local)
	if m.offered[e.name] {
		m.append(from, m.exportClause(e.local, e.name, m.isType(e.local))+" from "+m.quote(m.newSpec(from, m.to.Path)))
	}
	if keyword := e.node.Child("default"); from.Carries(e.node.Start()) {
		from.Replace(text.Span{Start: keyword.Start(), End: keyword.Next().Start()}, "")
		return nil
	}
	if !slices.ContainsFunc(m.exports, func(other export) bool { return other.name == e.local }) {
		m.share(m.to, e.local, e.local)
	}
	if e.listed {
		return []syntax.Node{e.node}
	}
	from.Remove(from.Facts().Parsed.(*file).Extent(e.node))
	return nil
}

// checkReceiver doubts "this" in a CommonJS module, where it may be the module.
func (m *symbolMove) checkReceiver(e export) {
	m.from.Root().Walk(func(n syntax.Node) bool {
		if name := n.Field("property").Text(); n.Field("object").Kind() == "this" && slices.ContainsFunc(m.exports, func(other export) bool {
			return other.name == name && (m.from.Carries(n.Start()) && !m.moves(other) || !m.from.Carries(n.Start()) && other == e)
		}) {
			m.from.Doubt(n.Span(), "", "`this` may be the module")
		}
		return true
	})
}

func (m *symbolMove) exportClause(local, name string, isType bool) string {
	if local != name {
		local += " as " + name
	}
	if isType {
		return "export type " + m.style.braces([]string{local})
	}
	return "export " + m.style.braces([]string{local})
}

func (m *symbolMove) quote(spec string) string {
	quote := cmp.Or(m.style.quote, "'")
	return quote + spec + quote
}

// reexport has the old file pass an export on from the new one.
func (m *symbolMove) reexport(e export) {
	source := m.quote(m.newSpec(m.from, m.to.Path))
	if m.commonJS {
		m.append(m.from, e.node.First().Field("left").Text()+" = require("+source+")."+e.name)
	} else {
		m.append(m.from, m.exportClause(e.name, e.name, m.isType(e.local))+" from "+source)
	}
}

// append adds a statement at the end of a file.
func (m *symbolMove) append(f *moving.File, statement string) {
	f.Afterwards(func() {
		above := strings.TrimRight(string(f.Src), "\n")
		gap, last := "\n\n", above[strings.LastIndexByte(above, '\n')+1:]
		if above == "" {
			gap = ""
		} else if word, _, _ := strings.Cut(statement, "."); strings.HasPrefix(last, word+".") || strings.HasPrefix(last, "export ") && strings.Contains(last, " from ") {
			gap = "\n"
		}
		f.Replace(text.Span{Start: len(above), End: len(f.Src)}, gap+statement+m.style.semicolon+"\n")
	})
}

// share makes f export a name that the old file declares, wherever that ends up.
func (m *symbolMove) share(f *moving.File, local, name string) {
	if m.shared[local] && local == name {
		return
	}
	m.shared[local] = m.shared[local] || local == name
	if m.commonJS {
		m.shareCommonJS(f, local, name)
		return
	}
	symbols := slices.DeleteFunc(slices.Clone(m.from.Facts().Outline.Symbols), func(s facts.Symbol) bool { return s.Qualified != local })
	if len(symbols) == 0 || slices.ContainsFunc(symbols, func(s facts.Symbol) bool {
		stmt := moving.TopLevel(m.from.NodeAt(s.NameSpan.Start))
		alone := s.Span.Contains(stmt.Start()) || s.Flags&facts.Grouped != 0 && m.from.Carries(s.NameSpan.Start)
		return !alone || stmt.Kind() == "export_statement" || m.from.NodeAt(s.NameSpan.Start).FieldName() != "name"
	}) {
		m.append(f, m.exportClause(local, local, m.isType(local)))
		return
	}
	for _, s := range symbols {
		m.from.Insert(s.Decl.Start, "export ")
	}
}

func (m *symbolMove) shareCommonJS(f *moving.File, local, name string) {
	if f.New && wholeExportOf(m.from).First().Field("right").Kind() == "object" && !slices.ContainsFunc(m.exports, func(e export) bool { return m.from.Carries(e.node.Start()) }) {
		f.Afterwards(func() {
			if !wholeExportOf(f).OK() {
				f.Insert(len(f.Src), "\nmodule.exports = {}"+m.style.semicolon+"\n")
			}
		})
	}
	item := local
	if name != local {
		item = name + ": " + local
	}
	f.Afterwards(func() {
		object := wholeExportOf(f).First().Field("right")
		switch members := slices.Collect(object.NamedChildren()); {
		case object.Kind() != "object" && wholeExportOf(f).OK():
			m.append(f, "module.exports."+name+" = "+local)
		case object.Kind() != "object":
			m.append(f, "exports."+name+" = "+local)
		case len(members) == 0:
			f.Replace(object.Span(), m.style.braces([]string{item}))
		default:
			for _, e := range f.Code().(*file).ExtendList(members[len(members)-1], []string{item}) {
				f.Replace(e.Span, e.New)
			}
		}
	})
}

// exportName returns the name under which f can be asked for a name that the old file declares. It exports it if need be.
func (m *symbolMove) exportName(f *moving.File, local string) (string, error) {
	own := slices.DeleteFunc(slices.Clone(m.exports), func(e export) bool { return e.local != local })
	if len(own) > 0 && !slices.ContainsFunc(own, func(e export) bool { return e.name == local }) {
		if f == m.to {
			return m.nameThere(own[0].name), nil
		}
		return own[0].name, nil
	}
	if len(own) > 0 || m.shared[local] {
		return local, nil
	}
	if m.commonJS && f == m.from && wholeExportOf(f).First().Field("right").Text() == local {
		return wholeModule, nil
	}
	for _, e := range exportsOf(f) {
		if e.name == local {
			return "", f.Refuse(api.NameConflict, e.node.Start(), "%s must export %s, and exports something else under that name. Rename it first.", f.Path, local)
		}
	}
	m.checkWrittenTypes(f, local)
	if at := m.bindingsOf(m.from, local); len(at) > 0 && m.isPublic(f.Path, map[string]bool{}) {
		m.from.Doubt(text.Span{Start: at[0], End: at[0] + len(local)}, "", "a private name must now be exported, and the package's entry would offer it to all")
	}
	m.doubtTable(f, local)
	if m.share(f, local, local); f == m.from {
		m.w.Note("%s now exports %s, which the moved code uses", f.Path, local)
	}
	return local, m.checkStars(f, local)
}

// doubtTable doubts a name of the old file that f comes to export, if that adds an entry to a table.
func (m *symbolMove) doubtTable(f *moving.File, local string) {
	if at := m.bindingsOf(m.from, local); len(at) > 0 && f.Indexed && !m.isType(local) && isListed(m.w.Graph, f.ID) {
		m.from.Doubt(text.Span{Start: at[0], End: at[0] + len(local)}, "", f.Path+" would export it, and some code takes all exports of that file for a table")
	}
}

// isPublic reports whether all that a file exports is offered by a package: it is an entry, or an entry passes it on with "export *".
func (m *symbolMove) isPublic(name string, seen map[string]bool) bool {
	id, indexed := m.w.View.Lookup(name)
	if !indexed || seen[name] {
		return false
	}
	seen[name] = true
	return m.isEntry(name) || slices.ContainsFunc(m.w.Graph.Importers(id), func(imp graph.Import) bool {
		return slices.Contains(imp.Names, "*") && m.isPublic(m.w.View.Path(imp.File), seen)
	})
}

// checkStars refuses a new export of f that would meet another of its name in a file that passes on all of both.
func (m *symbolMove) checkStars(f *moving.File, name string) error {
	if !f.Indexed || name == defaultExport {
		return nil
	}
	for _, imp := range m.w.Graph.Importers(f.ID) {
		if !slices.Contains(imp.Names, "*") {
			continue
		}
		for _, other := range m.w.Graph.Imports(imp.File) {
			for _, id := range other.Targets {
				isThird := slices.Contains(other.Names, "*") && id != f.ID && id != m.from.ID
				if isThird && slices.ContainsFunc(exportsOf(m.w.Open(m.w.View.Path(id))), func(e export) bool { return e.name == name }) {
					return f.Refuse(api.NameConflict, 0, "%s would pass on %s from both %s and %s. Rename one of the two first.", m.w.View.Path(imp.File), name, f.Path, m.w.View.Path(id))
				}
			}
		}
	}
	return nil
}

// removeListed takes items out of their lists. An export or import that loses them all goes too.
func removeListed(f *moving.File, items []syntax.Node) {
	var done []syntax.Node
	for _, item := range items {
		list := item.Parent()
		if slices.Contains(done, list) {
			continue
		}
		done = append(done, list)
		all := slices.Collect(list.NamedChildren())
		switch clause := list.Parent(); {
		case slices.ContainsFunc(all, func(n syntax.Node) bool { return !slices.Contains(items, n) }):
			f.RemoveItems(moving.Spans(all), func(i int) bool { return slices.Contains(items, all[i]) })
		case list.Kind() == "object":
			f.Replace(list.Span(), "{}")
		case list.Kind() == "named_imports" && clause.FirstNamed() != list && !slices.Contains(items, clause.FirstNamed()):
			f.Replace(text.Span{Start: clause.FirstNamed().End(), End: list.End()}, "")
		case list.Kind() == "object_pattern" && len(slices.Collect(clause.Parent().NamedChildren())) > 1:
			removeListed(f, []syntax.Node{clause})
		default:
			f.Remove(f.Code().(*file).Extent(moving.Around(list, "import_statement", "export_statement", "lexical_declaration", "variable_declaration")))
		}
	}
}
