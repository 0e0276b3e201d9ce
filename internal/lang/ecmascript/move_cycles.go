package ecmascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Modules may import each other, as long as none uses the other's values while it is loaded and the other is not.
// Which is loaded first depends on where a program enters the cycle, so each way in is played through.

// A loading plays through how the modules of one tree are loaded.
type loading struct {
	g          *graph.Graph
	modules    nodeModules
	imports    map[string][]string
	references map[index.FileID][]graph.Reference
}

func newLoading(g *graph.Graph) *loading {
	return &loading{g, newNodeModules(eval.New(g.View())), map[string][]string{}, map[index.FileID][]graph.Reference{}}
}

func (l *loading) referencesOf(id index.FileID) []graph.Reference {
	if l.references[id] == nil {
		l.references[id] = l.g.References(id, "")
	}
	return l.references[id]
}

// importsOf lists, in order, the modules that are loaded with one.
func (l *loading) importsOf(name string) []string {
	id, ok := l.g.View().Lookup(name)
	if _, known := l.imports[name]; known || !ok {
		return l.imports[name]
	}
	links := l.g.View().Links(id)
	l.imports[name] = nil
	for i, e := range links.Exprs {
		scope := e.Scope
		for scope != 0 && links.Scopes[scope].Kind != facts.ScopeFunction {
			scope = links.Scopes[scope].Parent
		}
		if e.Op == facts.OpImport && e.Role != facts.RoleNone && e.N != facts.TypesOnly && scope == 0 && !l.isErased(id, facts.ExprID(i)) {
			if target := l.g.ModuleOf(id, links.Strings[e.Name]); target != "" {
				l.imports[name] = append(l.imports[name], target)
			}
		}
	}
	return l.imports[name]
}

// isErased reports whether an import takes names, and all of them are types or are only used as such.
func (l *loading) isErased(id index.FileID, module facts.ExprID) (erased bool) {
	view := l.g.View()
	for i, e := range view.Links(id).Exprs {
		if e.Op != facts.OpMember || e.X != module {
			continue
		}
		if l.servesAsType(id, facts.ExprID(i)) {
			erased = true
			continue
		}
		uses := l.g.References(id, view.Links(id).Strings[e.Name])
		if !isTypeScript(view.Path(id)) || !slices.ContainsFunc(uses, func(r graph.Reference) bool {
			return r.Span.Start == int(e.At) && len(r.Targets) > 0 && !slices.ContainsFunc(r.Targets, func(s index.Sym) bool { return !isTypeSymbol(view.Symbol(s)) })
		}) {
			return false
		}
		erased = true
	}
	return erased
}

// servesAsType reports whether a file uses an imported value, such as a class, in types alone, and its compiler then drops the import.
func (l *loading) servesAsType(id index.FileID, imported facts.ExprID) bool {
	name, links := l.g.View().Path(id), l.g.View().Links(id)
	i := slices.IndexFunc(links.Bindings, func(b facts.Binding) bool { return b.Value == imported })
	if i < 0 || links.Bindings[i].Flags&facts.ExportOnly != 0 || !isTypeScript(name) || !l.modules.project(path.Dir(name)).dropsImports {
		return false
	}
	uses := slices.DeleteFunc(l.g.References(id, links.Strings[links.Bindings[i].Name]), func(r graph.Reference) bool { return !r.Free })
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(r graph.Reference) bool { return r.Space != facts.TypeSpace })
}

func isTypeSymbol(s *facts.Symbol) bool { return s.Kind == api.KindType || s.Kind == api.KindInterface }

// cycleOf lists the modules that lie on a cycle with one, itself included, or none.
func (l *loading) cycleOf(name string) (cycle []string) {
	reached := []string{name}
	for i := 0; i < len(reached); i++ {
		for _, next := range l.importsOf(reached[i]) {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	for _, other := range reached[1:] {
		if moving.Route(other, name, l.importsOf) != nil {
			cycle = append(cycle, other)
		}
	}
	if cycle == nil {
		return nil
	}
	return append(cycle, name)
}

// keepSorted keeps the sorted imports of a file sorted, unless it lies on a cycle, whose loading depends on their order.
func (p *paths) keepSorted(f *moving.File) {
	if !slices.ContainsFunc(p.loading.importsOf(f.Path), func(next string) bool { return moving.Route(next, f.Path, p.loading.importsOf) != nil }) {
		f.KeepSorted(sortedImports)
	}
}

// A failure is a value that a module uses while it is loaded, and that is not there yet.
type failure struct{ user, name, owner string }

// failures plays through the loading of entry.
func (l *loading) failures(entry string, cycle []string) (failures []failure) {
	finished := map[string]bool{}
	var load func(name string)
	load = func(name string) {
		if _, started := finished[name]; started || !slices.Contains(cycle, name) {
			return
		}
		finished[name] = false
		for _, next := range l.importsOf(name) {
			load(next)
		}
		finished[name] = true
		for _, s := range l.usedAtLoad(name) {
			if owner := l.g.View().Path(s.File); slices.Contains(cycle, owner) && !finished[owner] && !l.isReadyAtOnce(s) {
				failures = append(failures, failure{name, l.g.View().Symbol(s).Qualified, owner})
			}
		}
	}
	load(entry)
	return failures
}

var functionDeclaration = rules.Pattern(`^(?:export )?(?:default )?(?:async )?function\b`)

// isReadyAtOnce reports whether a symbol works before its module has run: it is an exported function declaration, which is
// hoisted, and leads to nothing of its module but others. Not every compiler of TypeScript hoists the export.
func (l *loading) isReadyAtOnce(exported index.Sym) bool {
	view := l.g.View()
	if isTypeScript(view.Path(exported.File)) || !strings.HasPrefix(view.Symbol(exported).Signature, "export ") {
		return false
	}
	reached := []index.Sym{exported}
	for i := 0; i < len(reached); i++ { // it grows
		s := view.Symbol(reached[i])
		if reached[i].File != exported.File || !functionDeclaration().MatchString(s.Signature) {
			return false
		}
		for _, r := range l.referencesOf(exported.File) {
			switch {
			case !r.Free || !s.Span.Contains(r.Span.Start) || !l.binds(exported.File, r.Name):
			case len(r.Targets) != 1:
				return false
			case !slices.Contains(reached, r.Targets[0]):
				reached = append(reached, r.Targets[0])
			}
		}
	}
	return true
}

// binds reports whether the top level of a file defines or imports a name.
func (l *loading) binds(id index.FileID, name string) bool {
	links := l.g.View().Links(id)
	return slices.ContainsFunc(links.Bindings, func(b facts.Binding) bool { return b.Scope == facts.FileScope && links.Strings[b.Name] == name })
}

// usedAtLoad lists the top-level values that loading a module may use, through any calls.
func (l *loading) usedAtLoad(name string) (used []index.Sym) {
	view := l.g.View()
	id, _ := view.Lookup(name)
	add := func(r graph.Reference) {
		for _, s := range r.Targets {
			if symbol := view.Symbol(s); symbol.Name == symbol.Qualified && !isTypeSymbol(symbol) && r.Space != facts.TypeSpace && !slices.Contains(used, s) {
				used = append(used, s)
			}
		}
	}
	var copied []index.Sym // what require takes at once, where an ES import only links
	for _, r := range l.referencesOf(id) {
		switch {
		case !r.Eager || r.Position == graph.Keyed:
		case r.Role != facts.RoleImport:
			add(r)
		case r.Position == graph.Selected && l.isRequired(id, r):
			copied = append(copied, r.Targets...)
		}
	}
	for next := 0; next < len(used); { // it grows
		s := used[next]
		next++
		owner := view.Symbol(s).Qualified
		for _, r := range l.referencesOf(s.File) {
			if holder := view.Symbol(index.Sym{File: r.File, N: view.Outline(r.File).At(r.Span.Start)}).Qualified; !r.Eager && (holder == owner || strings.HasPrefix(holder, owner+".")) {
				add(r)
			}
		}
	}
	return append(used, copied...)
}

// isRequired reports whether a name is taken from a module by require.
func (l *loading) isRequired(id index.FileID, r graph.Reference) bool {
	source, err := l.g.View().Source(id)
	if err != nil {
		return false
	}
	statement := source.Line(r.Line)
	for _, s := range l.g.View().Outline(id).Imports {
		if s.Span.Contains(r.Span.Start) {
			statement = s.Span.Of(source.Text)
		}
	}
	return strings.Contains(string(statement), "require(")
}

// Check implements moving.Mover. It refuses a cycle in which a module would use another's value too early.
func (mover) Check(w *moving.Work, after *graph.Graph) error {
	was, now := newLoading(w.Graph), newLoading(after)
	former := map[string]string{}
	for old, moved := range w.Moves {
		former[moved] = old
	}
	var seen []string
	for _, f := range w.Opened() {
		if !f.Changed() || !w.InFamily(family, f.Path) || slices.Contains(seen, f.NewPath()) {
			continue
		}
		cycle := now.cycleOf(f.NewPath())
		seen = append(seen, cycle...)
		for _, entry := range cycle {
			old := w.Open(cmp.Or(former[entry], entry))
			id, _ := after.View().Lookup(entry)
			if old.New && !slices.ContainsFunc(after.Loaders(id, false), func(user index.FileID) bool { return !slices.Contains(cycle, after.View().Path(user)) }) {
				continue // no program starts there
			}
			before := was.failures(old.Path, was.cycleOf(old.Path))
			for _, failed := range now.failures(entry, cycle) {
				if !slices.ContainsFunc(before, func(other failure) bool { return other.name == failed.name }) {
					return refuseCycle(w, f, failed, entry)
				}
			}
		}
	}
	return nil
}

func refuseCycle(w *moving.Work, f *moving.File, failed failure, entry string) error {
	way := "Take the cycle apart first."
	if cargo := w.Cargo(); len(cargo) > 0 {
		f = cargo[0].From
		var names []string
		for _, s := range w.View.Outline(f.ID).Symbols {
			if s.Name == s.Qualified && f.Carries(s.NameSpan.Start) && !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
		}
		count := len(names)
		for _, r := range f.Carried() {
			if r.Free && len(r.Targets) > 0 && r.Targets[0].File == f.ID && !isTypeSymbol(w.View.Symbol(r.Targets[0])) && !slices.Contains(names, r.Name) {
				names = append(names, r.Name)
			}
		}
		if len(names) > count {
			way = "Move what it needs along: --symbol " + strings.Join(names, ",")
		}
	}
	return f.Refuse(api.InvalidRequest, 0, "the move would make an import cycle that fails to load: if %s is imported first, %s uses %s before %s has defined it. %s", entry, failed.user, failed.name, failed.owner, way)
}
