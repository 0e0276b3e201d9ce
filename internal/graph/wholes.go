package graph

import (
	"maps"
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// This file finds where code may come to a symbol by way of what holds it, without naming it.

// A Whole is a use of what holds a symbol that selects no member by its name.
type Whole struct {
	Place
	Table bool // the holder is a module or a literal, and no class
}

// Wholes lists the uses of the module or the literals that hold sym. Of a class it lists only
// those that take a member by a computed name, and looks for them in files.
func (g *Graph) Wholes(sym index.Sym, files []index.FileID) (wholes []Whole) {
	d, ok := g.ev.DeclOf(sym)
	if ok && d.Binding().Scope == facts.FileScope {
		return g.tableUses(eval.FileModule(d.Unit), d)
	}
	for depth := 0; ok && depth < eval.MaxNesting && g.ev.Holder(d).HasBody(); depth++ { // a literal may hold itself
		holder := g.ev.Holder(d)
		if holder.Body().Kind != facts.ScopeObject {
			return append(wholes, g.probes(holder, files)...)
		}
		wholes = slices.Concat(wholes, g.tableUses(holder, d), g.probes(holder, []index.FileID{d.Unit.ID}))
		d, ok = holder.Owner()
	}
	return wholes
}

// probes lists where some files take a member by a computed name from holder, or from its base or subtype.
func (g *Graph) probes(holder eval.Value, files []index.FileID) (wholes []Whole) {
	for u := range g.ev.Units(g.ev.InFamily(holder.Unit.Family, files)) {
		for _, id := range g.wiringOf(u).probed {
			if from := g.ev.Eval(u, id); from.HasBody() && (g.ev.Derives(from, holder) || g.ev.Derives(holder, from)) {
				wholes = append(wholes, Whole{Place{u.ID, int(u.Exprs[id].At)}, holder.Body().Kind == facts.ScopeObject})
			}
		}
	}
	return wholes
}

// tableUses lists the uses of a module or a literal that has the member d, and of the modules that pass d on.
func (g *Graph) tableUses(table eval.Value, d eval.Decl) (wholes []Whole) {
	isTable := func(meant eval.Denotation) bool {
		v := g.ev.ValueOf(meant, table.Unit.Family)
		values := append(slices.Clone(sidesOf(v)), v)
		for _, variable := range meant.Decls { // a declared type hides the literal that it starts as
			values = append(values, variable.Body())
		}
		return slices.ContainsFunc(values, func(side eval.Value) bool {
			return side.SameBody(table) || side.Kind == eval.ModuleValue && slices.ContainsFunc(g.ev.Member(side, d.Name(), 0).Decls, d.Is)
		})
	}
	names, files := g.namesOfTable(table, isTable)
	for u := range g.ev.Units(files) {
		var ids []facts.ExprID
		for _, name := range names {
			ids = append(ids, u.Occurrences(name)...)
		}
		for id, e := range u.Exprs {
			if e.Op == facts.OpImport && e.Role != facts.RoleNone {
				ids = append(ids, facts.ExprID(id))
			}
		}
		for _, id := range ids {
			if u.Exprs[g.wiringOf(u).operator[id]].Op != facts.OpMember && isTable(g.ev.Resolve(u, id)) {
				wholes = append(wholes, Whole{Place{u.ID, int(u.Exprs[id].At)}, true})
			}
		}
	}
	return wholes
}

// namesOfTable returns the names under which code knows a table, and the files that may use it.
func (g *Graph) namesOfTable(table eval.Value, isTable func(eval.Denotation) bool) (names []string, files []index.FileID) {
	seen := map[index.FileID]bool{}
	var visit func(file index.FileID)
	visit = func(file index.FileID) {
		u := g.ev.Unit(file)
		if seen[file] || u.Family != table.Unit.Family {
			return
		}
		seen[file] = true
		offers := u == table.Unit || isTable(eval.Denote(eval.FileModule(u)))
		if offers {
			names = append(names, u.Family.ImportSegments(u)...)
		}
		for id, b := range u.Bindings {
			d, op := eval.Decl{Unit: u, ID: facts.BindingID(id)}, u.Exprs[b.Value].Op
			isCopy := op == facts.OpImport || op == facts.OpName || op == facts.OpMember || op == facts.OpBody && b.Kind == facts.BindVariable
			if isCopy && b.Name != 0 && isTable(g.ev.Follow([]eval.Decl{d}, 0)) {
				names, offers = append(names, d.Name()), offers || d.Has(facts.Public|facts.ExportOnly)
			}
		}
		if offers {
			for _, importer := range g.Loaders(file, false) {
				visit(importer)
			}
		}
	}
	visit(table.Unit.ID)
	return slices.Compact(slices.Sorted(slices.Values(names))), slices.Sorted(maps.Keys(seen))
}
