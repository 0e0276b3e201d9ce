package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

// lookups finds where user names a member of the module f by a string: patch("pkg.f.name"), setattr(f, "name", …).
func (m *symbolMove) lookups(user, f *moving.File, name string) []text.Span {
	spans := slices.DeleteFunc(user.Occurrences(m.dotted(f.Path)+"."+name), func(span text.Span) bool {
		l, ok := user.LiteralAt(span.Start)
		return !ok || l.Kind != facts.String
	})
	for word := range text.Words(user.Src, name) {
		str := user.NodeAt(word.Start).Parent()
		if module := str.Prev().Prev(); str.Kind() == "string" && str.Child("string_content").Span() == word && str.Parent().Kind() == "argument_list" &&
			slices.ContainsFunc(user.References(), func(r graph.Reference) bool { return r.Span.End == module.End() && r.Is == f.Path }) {
			spans = append(spans, word)
		}
	}
	return spans
}

// doubtLookups doubts what reaches the moved code without an import, and the patches that would no longer reach it.
func (m *symbolMove) doubtLookups() {
	was, now := m.dotted(m.from.Path), m.dotted(m.to.Path)
	used, _ := freeUses(m.from, true)
	loaded := loadedBy(was)
	for _, name := range slices.Concat(m.names, used) {
		moves := slices.Contains(m.names, name)
		if !moves && len(m.bindingsOf(m.from, name)) == 0 {
			continue
		}
		for _, user := range m.w.Holding(family, name) {
			for _, span := range m.lookups(user, m.from, name) {
				replacement := ""
				if user.Text(span) != name {
					replacement = now + "." + name
				}
				user.Doubt(span, replacement, "a string looks "+strconv.Quote(name)+" up in the old module")
			}
			if at := loaded.FindIndex(user.Src); moves && at != nil && strings.Contains(user.Doc.Source(), "."+name) {
				user.Doubt(text.Span{Start: at[0], End: at[1]}, "", "it loads the old module by its name")
			}
			for _, r := range user.ReferencesTo(name) {
				if r.In == m.from.Path && (r.Role == facts.RoleWrite && (!moves || m.from.Keeps(name)) || moves && r.Form == facts.FormQuoted) {
					user.Doubt(r.Span, "", "it goes through the old module")
				}
			}
		}
	}
	for _, name := range m.names {
		for _, rest := range []string{"." + name, ":" + name} {
			m.w.Respell(was+rest, now+rest, func(f *moving.File, at text.Span) bool {
				return m.to.New && !entersImports(m.w, m.from.Path, m.to.Path) && isLoadedEntry(f, at, was+rest)
			})
		}
		m.followDoctests(was, now, name)
		m.doubtEvaluated(name)
		m.w.DoubtUnseen(family, unlinked, name, path.Base(stemOf(m.from.Path)))
	}
	m.doubtFoundByName()
	m.doubtRegistration()
	m.doubtLaterPatches()
	m.doubtTests()
	if slices.ContainsFunc(m.needs, func(n *need) bool { return n.file != m.from && n.file != m.to }) {
		m.from.DoubtSetUp(func(r graph.Reference) bool {
			stmt := moving.TopLevel(m.from.NodeAt(r.Span.Start))
			return stmt.Kind() == "decorated_definition" || m.w.View.Outline(m.from.ID).At(r.Span.Start) == facts.ModuleIndex && !strings.Contains(stmt.Field("condition").Text(), "__main__")
		})
	}
}

func loadedBy(module string) *regexp.Regexp {
	return rules.AnyOf(`\b(?:import_module\(|__import__\(|importorskip\(|sys\.modules\[)\s*["'](?:%s)["']`, []string{module})
}

// doubtFoundByName doubts what a test runner or a lookup expects in the old module.
func (m *symbolMove) doubtFoundByName() {
	for _, s := range rules.Carried(m.w, m.from) {
		if found := cmp.Or(foundByRunner(s), s.Joined(looksUp), takenFromGlobals(s)); found != nil {
			m.from.Doubt(s.NameSpan, "", "it "+found.Why)
		}
	}
}

// doubtEvaluated doubts a moved name in the strings of a file that runs text as code, and has the name without importing it by itself.
func (m *symbolMove) doubtEvaluated(name string) {
	takesAll := func(i graph.Import) bool {
		return slices.Contains(i.Names, "*") && slices.Contains(i.Targets, m.from.ID)
	}
	for _, user := range m.w.Holding(family, name) {
		if !runsText().Match(user.Src) || user != m.from && (!user.Indexed || !slices.ContainsFunc(m.w.Graph.Imports(user.ID), takesAll)) {
			continue
		}
		for word := range text.Words(user.Src, name) {
			if literal, ok := user.LiteralAt(word.Start); ok && literal.Kind == facts.String && !user.Carries(word.Start) {
				user.Doubt(word, "", "the file may run it as code")
				break
			}
		}
	}
}

// followDoctests follows "from old import name" where it is no code: in docstrings, scripts and prose.
func (m *symbolMove) followDoctests(was, now, name string) {
	for _, f := range m.w.Holding("", "from "+was+" import") {
		for _, span := range f.Occurrences("from " + was + " import") {
			line := f.Doc.Line(f.Doc.LineAt(span.Start))
			_, isLiteral := f.LiteralAt(span.Start)
			switch {
			case f.Indexed && m.w.InFamily(family, f.Path) && !isLiteral || !text.HasWord(line, name):
			case strings.HasSuffix(string(line), f.Text(span)+" "+name):
				f.Respell(f.Text(span)+" "+name, "from "+now+" import "+name, nil)
			case isLiteral || !moving.IsProse(f.Path) && strings.Contains(string(line), " -c "):
				f.Doubt(span, "", "it imports from the old module")
			}
		}
	}
}

// doubtRegistration doubts a definition that is found by where it lies, or that enrols itself when its module is loaded.
func (m *symbolMove) doubtRegistration() {
	loaded := slices.ContainsFunc(m.needs, func(n *need) bool { return n.file == m.from && !n.deferred && !n.typesOnly })
	for _, r := range m.from.Carried() {
		decorator := moving.Around(m.from.NodeAt(r.Span.Start), "decorator")
		if !decorator.OK() || !isTopLevel(decorator.Parent()) {
			continue
		}
		_, served := moving.Below(m.to.Dir(), m.from.Path)
		switch {
		case r.Name == "fixture" && (path.Base(m.to.Path) != "conftest.py" || !served):
			m.from.Doubt(decorator.Span(), "", "pytest finds a fixture by the file that it is in")
		case !loaded && r.Free && r.Is == "" && len(r.Targets) > 0 && (m.from.NodeAt(r.Span.Start).Parent().Kind() == "attribute" || strings.Contains(r.Name, "register")):
			m.from.Doubt(decorator.Span(), "", "a decorator may register the definition only if its new module is imported")
		}
	}
}

// doubtLaterPatches doubts a statement such as "Meta.__new__ = refuse" below the moved code, which builds on
// what that changes when it is defined. After the move it is defined later than the statement runs.
func (m *symbolMove) doubtLaterPatches() {
	from, symbols := m.from, m.from.Facts().Outline.Symbols
	built := slices.Clone(m.names)
	for i := 0; i < len(built); i++ {
		for _, r := range from.References() {
			n := from.Facts().Outline.At(r.Span.Start)
			if r.Free && r.Eager && n != facts.ModuleIndex && symbols[n].Qualified == built[i] && !slices.Contains(built, r.Name) && !isLazyType(from, r.Span) {
				built = append(built, r.Name)
			}
		}
	}
	for stmt := range from.Root().NamedChildren() {
		target := stmt.First().Field("left")
		if slices.Contains(built[len(m.names):], target.Field("object").Text()) && strings.HasPrefix(target.Field("attribute").Text(), "__") && stmt.Start() > m.w.Cargo()[0].Span.Start {
			from.Doubt(target.Span(), "", "the moved code would be defined after this statement, not before it")
		}
	}
}

// doubtTests doubts a test that would no longer be collected, or would lose the fixtures and marks of its file.
func (m *symbolMove) doubtTests() {
	from, code := m.from, m.from.CarriedText()
	if !(Language{}).IsTest(from.Path) || !slices.ContainsFunc(m.names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "test") }) && !text.HasWord(code, "fixture") {
		return
	}
	if !(Language{}).IsTest(m.to.Path) {
		from.Doubt(m.w.Cargo()[0].Span, "", "the test runner will not look in the new file")
	}
	for _, s := range from.Facts().Outline.Symbols {
		decorators := from.Text(s.Decorators)
		serves := strings.Contains(decorators, "fixture") && (text.HasWord(code, s.Name) || strings.Contains(decorators, "autouse"))
		if s.Parent == facts.ModuleIndex && !from.Carries(s.NameSpan.Start) && (serves || slices.Contains([]string{"pytestmark", "setup_module", "setup_function", "setUpModule"}, s.Name)) {
			from.Doubt(s.NameSpan, "", "it serves the tests of its own file only")
		}
	}
}
