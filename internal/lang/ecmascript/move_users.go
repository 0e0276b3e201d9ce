package ecmascript

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/moving"
)

// redirectUsers makes every file that imports the moved names take them from the new file.
func (m *symbolMove) redirectUsers() error {
	isEntry := m.isEntry(m.from.Path)
	for _, e := range m.exports {
		if m.moves(e) {
			m.offered[e.name] = isEntry
			if e.name == defaultExport && !m.commonJS && slices.ContainsFunc(exportsOf(m.to), func(theirs export) bool { return theirs.name == defaultExport }) {
				m.named = e.local
			}
		}
	}
	if len(m.offered) == 0 {
		return nil
	}
	users := m.w.Holding(family, wordOf(m.from.Path))
	for _, imp := range m.w.Graph.Importers(m.from.ID) {
		if f := m.w.Open(m.w.View.Path(imp.File)); !slices.Contains(users, f) {
			users = append(users, f)
		}
	}
	for _, user := range users {
		for _, l := range m.linksOf(user) {
			if _, may := m.mayMean(user, l.spec(), m.from.Path, m.to.Path); l.target == m.from.Path && user != m.from && l.callee() != "URL" {
				m.redirect(l)
			} else if l.target == "" && may && !isRelative(l.spec()) && slices.ContainsFunc(m.movedExports(), user.Has) {
				user.Doubt(l.content(), "", "ctx cannot resolve the import, which may be an alias")
			}
		}
	}
	m.redirectPages()
	m.doubtOutsideScripts()
	return nil
}

func (m *symbolMove) movedExports() []string { return slices.Sorted(maps.Keys(m.offered)) }

// nameThere returns the name under which the new file offers an export.
func (m *symbolMove) nameThere(name string) string {
	if name == defaultExport {
		return cmp.Or(m.named, name)
	}
	return name
}

func (m *symbolMove) isOffered(name string) bool {
	_, moves := m.offered[name]
	return moves
}

// keepAll has the old file go on offering all that moves, for a user that takes the module as a whole.
func (m *symbolMove) keepAll() {
	for name := range m.offered {
		m.offered[name] = true
	}
}

func (m *symbolMove) redirect(l link) {
	user, parent := l.file, l.node.Parent()
	spec, reached := m.spell(user.Path, m.to.Path, l)
	switch {
	case l.isMock():
		if len(slices.Collect(parent.NamedChildren())) == 1 || slices.ContainsFunc(m.movedExports(), func(name string) bool { return text.HasWord(user.Src, name) }) {
			user.Doubt(l.content(), "", "the mock will no longer stand in for the moved code")
		}
	case parent.Kind() == "module":
		if slices.ContainsFunc(m.movedExports(), func(name string) bool { return text.HasWord(parent.Bytes(), name) }) {
			user.Doubt(l.content(), spec, "it adds to the declarations of the old module")
		}
	case !reached && user != m.to || !user.Indexed || parent.Kind() == "import_require_clause":
		m.keepAll()
	case parent.Kind() == "import_statement":
		m.redirectImport(l, readImportStatement(parent), spec)
	case parent.Kind() == "export_statement":
		m.redirectExport(l, spec)
	default:
		m.redirectCall(l, spec)
	}
}

func requote(l link, spec string) string { return l.node.First().Text() + spec + l.node.Last().Text() }

func (m *symbolMove) redirectImport(l link, line importLine, spec string) {
	user := l.file
	var gone []importItem
	for _, it := range line.items {
		if it.export == wholeModule || m.commonJS && it.export == defaultExport {
			m.redirectMembers(l, it, line.node, spec)
		} else if m.isOffered(it.export) {
			gone = append(gone, it)
		}
	}
	var nodes []syntax.Node
	renamed := false
	for i, it := range gone {
		if nodes = append(nodes, it.node); user != m.to && m.nameThere(it.export) != it.export {
			gone[i].export, renamed = m.named, true
		}
	}
	joins := slices.ContainsFunc(m.linksOf(user), func(other link) bool {
		return other.target == m.to.Path && other.node.Parent().Kind() == "import_statement"
	})
	switch {
	case len(gone) == 0:
	case user == m.to:
		removeImports(user, nodes)
		for _, it := range gone {
			m.unalias(it)
		}
	case len(gone) == len(line.items) && !joins && !renamed:
		m.keepSorted(user)
		user.Replace(l.content(), spec)
	case joins && !line.require && line.node.Parent().Kind() == "program":
		removeImports(user, nodes)
		for _, it := range gone {
			user.Import(styleOfFile(user).single(it, requote(l, spec), false, line.attributes))
		}
	default:
		m.keepSorted(user)
		removeImports(user, nodes)
		line.items = gone
		user.InsertBelow(line.node.Span(), strings.Replace(styleOfFile(user).statement(&line), unquoted(l.node)+l.node.Last().Text(), spec+l.node.Last().Text(), 1))
	}
}

// localOf returns the name that an export has in the new file.
func (m *symbolMove) localOf(name string) string {
	e := m.exports[slices.IndexFunc(m.exports, func(e export) bool { return e.name == name })]
	if e.local == "" && m.commonJS {
		return "exports." + name
	}
	return e.local
}

// unalias calls a moved symbol by its own name in the file that it arrives in.
func (m *symbolMove) unalias(it importItem) {
	for _, r := range m.to.ReferencesTo(it.local) {
		if !r.Free {
			continue
		}
		m.uses = append(m.uses, r)
		if local := m.localOf(it.export); local == "" {
			m.to.Doubt(r.Span, "", "the default export has no name of its own")
		} else if local != it.local && m.to.NodeAt(r.Span.Start).Parent().Text() == it.local && m.to.NodeAt(r.Span.Start).Parent().Kind() == "export_specifier" {
			m.to.Replace(r.Span, local+" as "+it.local)
		} else {
			replaceName(m.to, r, r.Span, local)
		}
	}
}

const assignsToModule = "it assigns to the old module"

// redirectMembers turns "old.f" into "new.f", where it names a whole module. stmt is the statement that binds the old one.
func (m *symbolMove) redirectMembers(l link, it importItem, stmt syntax.Node, spec string) {
	user, name := l.file, ""
	for _, r := range user.ReferencesTo(it.local) {
		n := user.NodeAt(r.Span.Start)
		member := n.Parent()
		isObject := slices.Contains([]string{"member_expression", "nested_type_identifier", "nested_identifier"}, member.Kind()) && member.First() == n
		switch {
		case r.Position != graph.Bare || !stmt.Parent().Span().Contains(r.Span.Start) || !r.Free && stmt.Parent().Kind() == "program":
		case !isObject:
			if key := unquoted(n.Next().Next()); member.Kind() == "arguments" && m.isOffered(key) {
				user.Doubt(n.Span(), "", "a stub of the old module will no longer reach the moved code")
			}
			if cast := operand(n).Parent(); cast.FieldName() == "left" && m.isOffered(cast.Field("property").Text()) {
				user.Doubt(cast.Span(), "", assignsToModule)
			}
			// Calling a module that is a function or a class takes none of its members.
			if n.FieldName() != "function" && n.FieldName() != "constructor" {
				if m.keepAll(); user == m.to && len(m.offered) > 0 {
					user.Doubt(n.Span(), "", "it takes the old module as a whole, which would get the moved code back through an import cycle")
				}
			}
		case !m.isOffered(member.Last().Text()):
		case member.FieldName() == "left":
			user.Doubt(member.Span(), "", assignsToModule)
		case user == m.to:
			user.Replace(member.Span(), m.localOf(member.Last().Text()))
			m.uses = append(m.uses, r)
			user.Release(it.local)
		default:
			if name == "" {
				name = freshName(user, wordOf(m.to.Path))
				require := stmt.Kind() != "import_statement"
				user.InsertBelow(stmt.Span(), styleOfFile(user).single(importItem{export: it.export, local: name, typeOnly: it.typeOnly}, requote(l, spec), require, ""))
				m.keepSorted(user)
				user.Release(it.local)
			}
			user.Replace(r.Span, name)
			user.Replace(member.Last().Span(), m.nameThere(member.Last().Text()))
		}
	}
}

// freshName returns an identifier for a module that the file does not have.
func freshName(f *moving.File, stem string) string {
	name := ""
	for _, word := range strings.FieldsFunc(stem, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if name != "" {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name += word
	}
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "module" + name
	}
	for !JavaScript.ValidName(name) || slices.ContainsFunc(slices.Collect(text.Words(f.Src, name)), func(word text.Span) bool {
		return strings.HasSuffix(f.NodeAt(word.Start).Kind(), "identifier") && f.NodeAt(word.Start).Kind() != "property_identifier" || strings.HasPrefix(f.NodeAt(word.Start).Kind(), "shorthand")
	}) {
		name += "Module"
	}
	return name
}

func (m *symbolMove) redirectExport(l link, spec string) {
	user, stmt := l.file, l.node.Parent()
	style := styleOfFile(user)
	all := slices.Collect(stmt.Child("export_clause").NamedChildren())
	gone := slices.DeleteFunc(slices.Clone(all), func(n syntax.Node) bool { return !m.isOffered(n.Field("name").Text()) })
	keyword := "export "
	if stmt.Child("type").OK() {
		keyword = "export type "
	}
	var items []string
	renamed := false
	for _, n := range gone {
		if name := n.Field("name").Text(); m.nameThere(name) != name {
			items, renamed = append(items, strings.TrimSuffix(m.named+" as "+n.Last().Text(), " as "+m.named)), true
		} else {
			items = append(items, n.Text())
		}
	}
	switch {
	case stmt.Child("namespace_export").OK():
		m.keepAll()
	case !stmt.Child("export_clause").OK():
		m.redirectStar(l, spec, keyword)
	case len(gone) == 0:
	case user == m.to:
		removeListed(user, gone)
		for _, n := range gone {
			if name, alias := n.Field("name").Text(), n.Last().Text(); name != alias {
				m.append(user, m.exportClause(m.localOf(name), alias, m.isType(m.localOf(name))))
			}
		}
	case len(gone) == len(all) && !renamed:
		user.Replace(l.content(), spec)
	default:
		removeListed(user, gone)
		user.InsertBelow(stmt.Span(), keyword+style.braces(items)+" from "+requote(l, spec)+semicolonOf(stmt))
	}
}

func semicolonOf(stmt syntax.Node) string { return stmt.Child(";").Text() }

// redirectStar names the moved exports beside an "export *", which passed them on.
func (m *symbolMove) redirectStar(l link, spec, keyword string) {
	user, stmt := l.file, l.node.Parent()
	if user == m.to || slices.ContainsFunc(m.linksOf(user), func(other link) bool { return other.target == m.to.Path && other.node.Parent().Child("*").OK() }) {
		return
	}
	own := exportsOf(user)
	for stmt := range user.Root().NamedChildren() {
		for specifier := range stmt.Child("export_clause").NamedChildren() {
			own = append(own, export{name: specifier.Last().Text()})
		}
	}
	for _, name := range m.movedExports() {
		if name == defaultExport || slices.ContainsFunc(own, func(e export) bool { return e.name == name }) {
			continue
		}
		opening := keyword
		if m.isType(m.localOf(name)) {
			opening = "export type "
		}
		user.InsertBelow(stmt.Span(), opening+styleOfFile(user).braces([]string{name})+" from "+requote(l, spec)+semicolonOf(stmt))
	}
}

// redirectCall handles require(…) and import(…).
func (m *symbolMove) redirectCall(l link, spec string) {
	user, value := l.file, l.node.Parent().Parent()
	if l.callee() != "require" && l.callee() != "import" {
		m.keepAll()
		return
	}
	awaited := l.callee() == "require" || moving.Around(value, "type_annotation", "type_alias_declaration", "type_arguments", "type_query").OK()
	for value.Parent().Kind() == "await_expression" || value.Parent().Kind() == "parenthesized_expression" {
		value = value.Parent()
		awaited = awaited || value.Kind() == "await_expression"
	}
	holder := value.Parent()
	target, stmt := holder.Field("name"), holder.Parent()
	switch {
	case holder.Kind() == "expression_statement":
	case !awaited || m.named != "":
		m.keepAll()
	case holder.Kind() == "member_expression" && value.FieldName() == "object":
		if m.isOffered(holder.Field("property").Text()) && user == m.to {
			m.keepAll()
		} else if m.isOffered(holder.Field("property").Text()) {
			user.Replace(l.content(), spec)
		}
	case holder.Kind() != "variable_declarator" || !slices.Contains([]string{"program", "statement_block"}, stmt.Parent().Kind()):
		if value.FieldName() != "function" && value.FieldName() != "constructor" {
			m.keepAll()
		}
	case target.Kind() == "identifier" && l.callee() == "require":
		m.redirectMembers(l, importItem{export: defaultExport, local: target.Text()}, stmt, spec)
	case target.Kind() != "object_pattern" || target.Child("rest_pattern").OK():
		m.keepAll()
	default:
		m.redirectPattern(l, holder, spec)
	}
}

// redirectPattern handles `const { a, b } = require("old")`.
func (m *symbolMove) redirectPattern(l link, declarator syntax.Node, spec string) {
	user, stmt := l.file, declarator.Parent()
	all := slices.Collect(declarator.Field("name").NamedChildren())
	keyOf := func(n syntax.Node) string { return cmp.Or(n.Field("key").Text(), n.Field("left").Text(), n.Text()) }
	gone := slices.DeleteFunc(slices.Clone(all), func(n syntax.Node) bool { return !m.isOffered(keyOf(n)) })
	var items []string
	for _, n := range gone {
		items = append(items, n.Text())
	}
	switch {
	case len(gone) == 0:
	case user == m.to && stmt.Parent().Kind() == "program":
		removeListed(user, gone)
		for _, n := range gone {
			m.unalias(importItem{export: keyOf(n), local: cmp.Or(n.Field("value").Text(), keyOf(n))})
		}
	case len(gone) == len(all):
		user.Replace(l.content(), spec)
	default:
		removeListed(user, gone)
		value := strings.Replace(declarator.Field("value").Text(), l.node.Text(), requote(l, spec), 1)
		user.InsertBelow(stmt.Span(), stmt.First().Text()+" "+styleOfFile(user).braces(items)+" = "+value+semicolonOf(stmt))
	}
}
