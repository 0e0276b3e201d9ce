package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// An Import is one import of a module, at any depth of a file. If it has no
// Targets and is not External, it could not be resolved.
type Import struct {
	File      index.FileID // the importer
	Spec      string       // the path as it is written
	Line      int
	Names     []string       // what it takes from the module, "*" for everything; none for the module itself
	Targets   []index.FileID // the module's file, or those of a package
	External  bool           // from the standard library or a dependency
	TypesOnly bool           // compiling removes it, so it loads nothing
	Standard  bool           // External, and from the standard library
}

// Imports lists the imports of file, in order.
func (g *Graph) Imports(file index.FileID) []Import {
	return eval.Remember(g.imports, file, g.findImports)
}

func (g *Graph) findImports(file index.FileID) []Import {
	u := g.ev.Unit(file)
	var imports []Import
	place := map[facts.ExprID]int{}
	for i := range u.Exprs {
		e, id := &u.Exprs[i], facts.ExprID(i)
		if e.Op == facts.OpImport && e.Role != facts.RoleNone {
			place[id] = len(imports)
			imports = append(imports, g.describeImport(u, e))
		} else if n, ok := place[e.X]; ok && e.Op == facts.OpMember {
			imports[n].Names = append(imports[n].Names, u.Strings[e.Name])
			if d := g.ev.Resolve(u, id); d.Other.Kind == eval.ModuleValue && !d.Renamed {
				imports[n].Targets = append(imports[n].Targets, g.ev.FilesOf(d.Other)...)
			}
		}
	}
	for i := range u.Bindings {
		if n, ok := place[u.Bindings[i].Value]; ok && u.Bindings[i].Kind == facts.BindStar {
			imports[n].Names = append(imports[n].Names, "*")
		}
	}
	for i := range imports {
		slices.Sort(imports[i].Targets)
		imports[i].Targets = slices.Compact(imports[i].Targets)
	}
	slices.SortStableFunc(imports, func(a, b Import) int { return a.Line - b.Line })
	return imports
}

func (g *Graph) describeImport(u *eval.Unit, e *facts.Expr) Import {
	imp := Import{File: u.ID, Spec: u.Strings[e.Name], Line: u.Line(e.At), TypesOnly: e.N == facts.TypesOnly}
	var d eval.Denotation
	if e.X != 0 {
		d = g.ev.Resolve(u, e.X)
	} else {
		d = eval.Denote(u.Family.Module(u, imp.Spec))
	}
	imp.External = d.Other.Kind == eval.ExternalValue
	imp.Standard = imp.External && !d.Other.Dependency
	if d.Other.Kind == eval.ModuleValue {
		imp.Targets = g.ev.FilesOf(d.Other)
	}
	for _, target := range d.Decls {
		imp.Targets = append(imp.Targets, target.Unit.ID)
	}
	return imp
}

// Importers lists the imports, in other files, that have file among their targets.
func (g *Graph) Importers(file index.FileID) []Import {
	u := g.ev.Unit(file)
	var importers []Import
	for _, key := range g.ev.ImportKeys(u) {
		byTarget := eval.Remember(g.importers, word{u.Family, key}, func(word) map[index.FileID][]Import {
			byTarget := map[index.FileID][]Import{}
			for candidate := range g.ev.Units(g.ev.InFamily(u.Family, g.view.Mentioning(key))) {
				for _, imp := range g.Imports(candidate.ID) {
					for _, target := range imp.Targets {
						byTarget[target] = append(byTarget[target], imp)
					}
				}
			}
			return byTarget
		})
		// A file that has several of the keys counts once.
		seen := map[index.FileID]bool{file: true}
		for _, imp := range importers {
			seen[imp.File] = true
		}
		importers = append(importers, eval.Filter(byTarget[file], func(imp Import) bool { return !seen[imp.File] })...)
	}
	slices.SortStableFunc(importers, func(a, b Import) int { return int(a.File - b.File) })
	return importers
}

// Loaders lists the files that import file: all of them if types is set, and otherwise
// those that load it when they run. Where it can, it decodes none of them.
func (g *Graph) Loaders(file index.FileID, types bool) []index.FileID {
	files, known := g.ev.KnownImporters(file)
	if known {
		return files
	}
	for _, imp := range g.Importers(file) {
		if types || !imp.TypesOnly {
			files = append(files, imp.File)
		}
	}
	return slices.Compact(files)
}
