package golang

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/ctx/ctx/internal/graph/eval"
)

// goModules maps import paths to folders. Every module of the repository counts,
// under its own path and under any that a replace directive gives it.
type goModules struct {
	ev    *eval.Evaluator
	paths map[string]string // by folder, the module path of its go.mod, or noModule
	all   []string          // the folders that have one; nil until needed
	// replaced has, by folder, the other paths of its module. It is filled with all.
	replaced map[string][]string
}

const noModule = "\x00"

// moduleIn returns the path of the module whose go.mod is in dir, or noModule.
func (m *goModules) moduleIn(dir string) string {
	return eval.Remember(m.paths, dir, func(dir string) string {
		text, ok := m.ev.ReadFile(path.Join(dir, "go.mod"))
		if !ok {
			return noModule
		}
		if name := modfile.ModulePath(text); name != "std" {
			return name
		}
		return "" // the standard library's import paths have no prefix
	})
}

// rootOf returns the folder of the module that holds dir, or the repository's root.
func (m *goModules) rootOf(dir string) string {
	for dir != "." && m.moduleIn(dir) == noModule {
		dir = path.Dir(dir)
	}
	return dir
}

// pathOf returns the import path of the package in dir, or without a module the end of it.
func (m *goModules) pathOf(dir string) string {
	root := m.rootOf(dir)
	switch name := m.moduleIn(root); {
	case name == noModule:
		return dir
	case root == ".":
		return path.Join(name, dir)
	default:
		return path.Join(name, strings.TrimPrefix(dir, root))
	}
}

// folderOf returns the folder of the package that code in from imports as spec.
func (m *goModules) folderOf(spec, from string) (string, bool) {
	root := m.rootOf(from)
	if dir, ok := m.within(root, spec); ok {
		return dir, true
	}
	if m.moduleIn(root) == noModule { // the path can only be matched by its end
		for _, rest, ok := strings.Cut(spec, "/"); ok && strings.Contains(spec, "."); _, rest, ok = strings.Cut(rest, "/") {
			if m.isPackage(rest) {
				return rest, true
			}
		}
	}
	for _, other := range m.modules() {
		if dir, ok := m.within(other, spec); ok {
			return dir, true
		}
	}
	return "", false
}

// within returns the folder of spec, if the module in root has it.
func (m *goModules) within(root, spec string) (string, bool) {
	for _, name := range append([]string{m.moduleIn(root)}, m.replaced[root]...) {
		rest, ok := strings.CutPrefix(spec, name)
		if dir := path.Join(root, rest); ok && (name == "" || rest == "" || rest[0] == '/') && m.isPackage(dir) && m.rootOf(dir) == root {
			return dir, true
		}
	}
	return "", false
}

// otherPathsOf returns the import paths that replace directives give the package in dir.
func (m *goModules) otherPathsOf(dir string) (paths []string) {
	m.modules()
	root := m.rootOf(dir)
	for _, name := range m.replaced[root] {
		paths = append(paths, path.Join(name, strings.TrimPrefix(dir, strings.TrimSuffix(root, "."))))
	}
	return paths
}

func (m *goModules) isPackage(dir string) bool {
	for _, file := range m.ev.View.InDir(dir) {
		if strings.HasSuffix(m.ev.View.Path(file), ".go") {
			return true
		}
	}
	return false
}

func (m *goModules) modules() []string {
	if m.all == nil {
		m.all, m.replaced = []string{}, map[string][]string{}
		for _, file := range m.ev.FilesCalled("go.mod") {
			if !strings.Contains("/"+file, "/testdata/") {
				m.all = append(m.all, path.Dir(file))
				m.readReplacements(file)
			}
		}
	}
	return m.all
}

func (m *goModules) readReplacements(file string) {
	text, _ := m.ev.ReadFile(file)
	parsed, err := modfile.Parse(file, text, nil)
	if err != nil {
		return
	}
	for _, r := range parsed.Replace {
		if dir := path.Join(path.Dir(file), r.New.Path); modfile.IsDirectoryPath(r.New.Path) && m.moduleIn(dir) != r.Old.Path {
			m.replaced[dir] = append(m.replaced[dir], r.Old.Path)
		}
	}
}
