package python

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A move can also break a cycle that was there before, by changing the order in which its modules are loaded.

// A loading plays through the unconditional imports that run when one module is imported first.
type loading struct {
	g *graph.Graph
	// reached has the offset up to which each module has run, which is -1 once it has finished.
	reached  map[string]int32
	failures []earlyImport
}

// An earlyImport asks a module that is still being loaded for a name that it does not have yet.
type earlyImport struct{ user, name, owner string }

func earlyImports(g *graph.Graph, entry string) []earlyImport {
	l := &loading{g: g, reached: map[string]int32{}}
	l.load(entry)
	return l.failures
}

// load runs the packages around a module, and then the module, unless they have been started.
func (l *loading) load(name string) {
	view := l.g.View()
	id, indexed := view.Lookup(name)
	if _, started := l.reached[name]; started || !indexed {
		return
	}
	if dir := path.Dir(stemOf(name)); dir != "." {
		l.load(path.Join(dir, "__init__.py"))
	}
	if _, started := l.reached[name]; started {
		return
	}
	links := view.Links(id)
	for _, e := range links.Exprs {
		if e.Role != facts.RoleImport || e.Scope != facts.FileScope {
			continue
		}
		switch module := links.Exprs[e.X]; {
		case e.Op == facts.OpImport:
			l.reached[name] = e.At
			l.load(l.g.ModuleOf(id, links.Strings[e.Name]))
		case e.Op == facts.OpMember && module.Op == facts.OpImport:
			spec, wanted := links.Strings[module.Name], links.Strings[e.Name]
			if submodule := l.g.ModuleOf(id, strings.TrimSuffix(spec, ".")+"."+wanted); submodule != "" {
				l.load(submodule)
			} else if owner := l.g.ModuleOf(id, spec); l.lacks(owner, wanted) {
				l.failures = append(l.failures, earlyImport{name, wanted, owner})
			}
		}
	}
	l.reached[name] = -1
}

// lacks reports whether a module is being loaded, and has neither bound a name so far nor run a star import.
func (l *loading) lacks(module, name string) bool {
	at, started := l.reached[module]
	if !started || at < 0 {
		return false
	}
	id, _ := l.g.View().Lookup(module)
	links := l.g.View().Links(id)
	return !slices.ContainsFunc(links.Bindings, func(b facts.Binding) bool {
		return b.Scope == facts.FileScope && b.At < at && (b.Kind == facts.BindStar || links.Strings[b.Name] == name)
	})
}

// Check implements moving.Mover. It refuses if a module would import a name before that is there.
func (mover) Check(w *moving.Work, after *graph.Graph) error {
	changed := slices.DeleteFunc(w.Opened(), func(f *moving.File) bool {
		return !w.InFamily(family, f.Path) || !f.Changed() && f.NewPath() == f.Path
	})
	for _, f := range changed {
		for _, failed := range earlyImports(after, f.NewPath()) {
			if !slices.ContainsFunc(earlyImports(w.Graph, f.Path), func(old earlyImport) bool { return old.name == failed.name }) {
				return f.Refuse(api.InvalidRequest, 0, "the move would make an import cycle that fails to load: if %s is imported first, %s asks %s for %s before it is there. "+
					"Move to a file outside that cycle, or take the imports apart first.", f.NewPath(), failed.user, failed.owner, failed.name)
			}
		}
	}
	return nil
}
