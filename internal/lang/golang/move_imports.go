package golang

import (
	"bytes"
	"go/ast"
	"go/format"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/moving"
)

// packageIn returns the name of the package in a folder, or "".
func packageIn(w *moving.Work, dir string) string {
	for _, f := range w.InFolder(family, dir) {
		if !strings.HasSuffix(packageOf(f), "_test") && buildLine(f) != "ignore" {
			return packageOf(f)
		}
	}
	return ""
}

// nameOf returns the name that an import binds. That of a dependency is a guess.
func nameOf(f *moving.File, spec *ast.ImportSpec) string {
	line := readImport(spec)
	if line.alias != "" {
		return line.alias
	}
	if w := f.Work(); f.Indexed {
		if dir := w.Graph.ModuleOf(f.ID, line.path); dir != "" {
			for _, id := range w.View.InDir(dir) {
				if name := w.View.Links(id).Package; name != "" && name != "main" && !strings.HasSuffix(name, "_test") {
					return name
				}
			}
		}
	}
	return assumedName(line.path)
}

// importOf returns the import that gives the package at a path a name, or nil.
func importOf(f *moving.File, importPath string) *ast.ImportSpec {
	for _, spec := range syntaxOf(f).ast.Imports {
		if line := readImport(spec); line.path == importPath && len(line.localNames()) > 0 {
			return spec
		}
	}
	return nil
}

func hasDotImport(f *moving.File) bool {
	return slices.ContainsFunc(syntaxOf(f).ast.Imports, func(spec *ast.ImportSpec) bool { return readImport(spec).alias == "." })
}

// dotImportOf returns the dot import of a package of the repository through which f has a name, or nil.
func dotImportOf(f *moving.File, use graph.Reference) *ast.ImportSpec {
	for _, spec := range syntaxOf(f).ast.Imports {
		if line, w := readImport(spec), f.Work(); line.alias == "." && use.Free && len(use.Declarations) > 0 &&
			w.Graph.ModuleOf(f.ID, line.path) == path.Dir(w.View.Path(use.Declarations[0].File)) {
			return spec
		}
	}
	return nil
}

// carryDotImport repeats a dot import in the new file, and drops it from f if only the moved code needed it.
func carryDotImport(f, to *moving.File, spec *ast.ImportSpec) {
	line := readImport(spec)
	if f.Work().Graph.ModuleOf(f.ID, line.path) != to.Dir() {
		to.Import(line.String())
	}
	if !slices.ContainsFunc(f.References(), func(use graph.Reference) bool { return !f.Carries(use.Span.Start) && dotImportOf(f, use) == spec }) {
		f.Release(line.String())
	}
}

// importNamed returns the import that binds name. Failing that it is the only one whose
// guessed name the file does not use, and which is not among the others.
func importNamed(f *moving.File, name string, others []string) *ast.ImportSpec {
	var misnamed []*ast.ImportSpec
	for _, spec := range syntaxOf(f).ast.Imports {
		switch guess := nameOf(f, spec); {
		case guess == name, readImport(spec).String() == name: // a dot import has no other name
			return spec
		case spec.Name == nil && !slices.Contains(others, guess) && !slices.ContainsFunc(selectors(f), func(s *ast.SelectorExpr) bool { return qualifierOf(s) == guess }):
			misnamed = append(misnamed, spec)
		}
	}
	if len(misnamed) == 1 && !builtins.Has(name) {
		return misnamed[0]
	}
	return nil
}

func selectors(f *moving.File) (all []*ast.SelectorExpr) {
	for n := range ast.Preorder(syntaxOf(f).ast) {
		if s, ok := n.(*ast.SelectorExpr); ok {
			all = append(all, s)
		}
	}
	return all
}

func qualifierOf(s *ast.SelectorExpr) string {
	if name, ok := s.X.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}

// DropImports implements moving.Mover.
func (mover) DropImports(f *moving.File, names []string) {
	var unused []ast.Spec
	for _, name := range names {
		if spec := importNamed(f, name, names); spec != nil {
			unused = append(unused, spec)
		}
	}
	parsed := syntaxOf(f)
	for _, decl := range parsed.importDecls() {
		if len(decl.Specs) > 0 && !slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool { return !slices.Contains(unused, spec) }) {
			f.Remove(parsed.span(decl))
			continue
		}
		for _, spec := range decl.Specs {
			if slices.Contains(unused, spec) {
				f.Remove(parsed.span(spec))
			}
		}
	}
}

// keepFormatted has a file that gofmt leaves alone formatted again, since names of another length shift its columns.
func keepFormatted(f *moving.File) {
	f.Afterwards(func() {
		if !f.Changed() {
			return
		}
		was := text.LF(f.Doc.Text)
		if formatted, err := format.Source(was); !f.New && (err != nil || !bytes.Equal(formatted, was)) {
			return
		}
		if formatted, err := format.Source(f.Src); err == nil {
			f.Replace(text.Span{End: len(f.Src)}, string(formatted))
		}
	})
}

// Check implements moving.Mover. It refuses import cycles, and imports that an internal folder forbids.
func (mover) Check(w *moving.Work, after *graph.Graph) error {
	view := after.View()
	importsOf := func(id index.FileID) (dirs []string) {
		for _, imp := range after.Imports(id) {
			if len(imp.Targets) > 0 && w.InFamily(family, view.Path(id)) {
				dirs = append(dirs, path.Dir(view.Path(imp.Targets[0])))
			}
		}
		return dirs
	}
	var reached []string
	imports := func(dir string) (dirs []string) {
		if !slices.Contains(reached, dir) {
			reached = append(reached, dir)
		}
		for _, id := range view.InDir(dir) {
			if !view.File(id).Test && view.Links(id).Package != "main" {
				dirs = append(dirs, importsOf(id)...)
			}
		}
		return dirs
	}
	cycleFrom := func(id index.FileID) []string {
		for _, dir := range importsOf(id) {
			own := path.Dir(view.Path(id))
			if name := view.Links(id).Package; !strings.HasSuffix(name, "_test") && name != "main" {
				if route := moving.Route(dir, own, imports); route != nil {
					return append([]string{view.Path(id)}, route...)
				}
			}
		}
		return nil
	}
	var touched *moving.File
	for _, f := range w.Opened() {
		id, ok := view.Lookup(f.NewPath())
		if !ok || !w.InFamily(family, f.Path) || !f.Changed() && f.NewPath() == f.Path {
			continue
		}
		if touched = f; cycleFrom(id) != nil {
			return refuseCycle(f, cycleFrom(id))
		}
		for _, dir := range importsOf(id) {
			if at := strings.LastIndex("/"+dir+"/", "/internal/"); at > 0 && !strings.HasPrefix(f.NewPath(), dir[:at]) {
				return f.Refuse(api.InvalidRequest, 0, "%s would import %s, which is internal to %s. Move to a place that all users may import.", f.NewPath(), dir, dir[:at-1])
			}
		}
	}
	for _, dir := range slices.Clone(reached) { // the tests of a package that lies between count too
		for _, id := range view.InDir(dir) {
			if view.File(id).Test && cycleFrom(id) != nil {
				return refuseCycle(touched, cycleFrom(id))
			}
		}
	}
	return nil
}

func refuseCycle(f *moving.File, cycle []string) error {
	return f.Refuse(api.InvalidRequest, 0, "the move would make an import cycle, which Go forbids: %s. Move the code that it needs along, or stay in the package.", strings.Join(cycle, " → "))
}
