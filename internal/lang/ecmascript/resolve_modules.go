package ecmascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// nodeModules resolves import paths by the rules of Node, TypeScript and bundlers together.
type nodeModules struct {
	ev        *eval.Evaluator
	resolved  map[[2]string]eval.Value // by importing folder and path
	manifests map[string]*manifest     // by folder; nil for none
	projects  map[string]*tsconfig     // by folder, the one that governs it
	packages  map[string][]string      // by name, the folders of the repository's packages; nil until needed
}

const nodeStandardModules eval.WordList = " assert async_hooks buffer child_process cluster console crypto dgram diagnostics_channel dns " +
	"events fs http http2 https inspector module net os path perf_hooks process querystring readline repl stream string_decoder " +
	"timers tls tty url util v8 vm worker_threads zlib "

func newNodeModules(ev *eval.Evaluator) nodeModules {
	return nodeModules{ev: ev, resolved: map[[2]string]eval.Value{}, manifests: map[string]*manifest{}, projects: map[string]*tsconfig{}}
}

func (m *nodeModules) resolve(dir, spec string) eval.Value {
	return eval.Remember(m.resolved, [2]string{dir, spec}, func([2]string) eval.Value {
		spec, _, _ := strings.Cut(spec, "?")
		if u := m.find(dir, spec); u != nil {
			return eval.FileModule(u)
		}
		if spec == "" || strings.ContainsAny(spec[:1], "./#~") || strings.HasPrefix(spec, "@/") {
			return eval.Value{}
		}
		top, _, _ := strings.Cut(spec, "/")
		standard := strings.HasPrefix(spec, "node:") || nodeStandardModules.Has(top)
		return eval.Library(spec, standard).Guessed(!standard && !m.isDependency(dir, spec))
	})
}

// isDependency reports whether anything shows that spec is a library's. Otherwise it may be the alias of a bundler.
func (m *nodeModules) isDependency(dir, spec string) bool {
	if scheme, _, ok := strings.Cut(spec, ":"); ok {
		return eval.WordList(" bun cloudflare http https jsr npm ").Has(scheme)
	}
	name, _ := splitPackage(spec)
	for ; len(m.packagesNamed(name)) == 0; dir = path.Dir(dir) {
		if own := m.manifest(dir); own != nil && own.installs(name) {
			return true
		}
		if dir == "." {
			return testRunners.Has(name)
		}
	}
	return false
}

// testRunners are often installed for a whole machine, or by another package, and are no one's alias.
const testRunners eval.WordList = " @jest/globals ava chai jest mocha vitest "

// splitPackage returns the name of the package in spec, and the rest as "." or a path that starts with "./".
func splitPackage(spec string) (name, subpath string) {
	words := strings.Split(spec, "/")
	n := 1
	if strings.HasPrefix(spec, "@") && len(words) > 1 {
		n = 2
	}
	return path.Join(words[:n]...), strings.Join(append([]string{"."}, words[n:]...), "/")
}

func (m *nodeModules) find(dir, spec string) *eval.Unit {
	if spec == "." || spec == ".." || strings.HasPrefix(spec, "./") || strings.HasPrefix(spec, "../") {
		target := path.Join(dir, spec)
		if base := path.Base(spec); strings.HasSuffix(spec, "/") || base == "." || base == ".." {
			return m.folder(target)
		}
		return m.fileOrFolder(target)
	}
	for _, target := range m.project(dir).targets(spec) {
		if u := m.fileOrFolder(target); u != nil {
			return u
		}
	}
	if target, ok := m.inLib(dir, spec); ok {
		return m.fileOrFolder(target)
	}
	if root, own := m.nearestManifest(dir); own != nil && strings.HasPrefix(spec, "#") {
		return m.firstBuilt(root, own.Imports.targets(spec))
	}
	return m.inPackage(spec)
}

// inLib follows SvelteKit's $lib, which it writes only into a tsconfig.json that git ignores.
func (m *nodeModules) inLib(dir, spec string) (target string, ok bool) {
	rest, ok := strings.CutPrefix(spec+"/", "$lib/")
	if !ok {
		return "", false
	}
	root, _ := m.nearestManifest(dir)
	return path.Join(root, "src/lib", rest), true
}

func (m *nodeModules) fileOrFolder(target string) *eval.Unit {
	if u := m.file(target); u != nil {
		return u
	}
	return m.folder(target)
}

// file finds the source of target, which may lack its ending or have that of the compiled file.
func (m *nodeModules) file(target string) *eval.Unit {
	stem, endings := target, []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue"}
	switch ext := path.Ext(target); ext {
	case ".js", ".jsx":
		stem, endings = strings.TrimSuffix(target, ext), []string{".ts", ".tsx", ext, ".d.ts"}
	case ".mjs", ".cjs":
		stem, endings = strings.TrimSuffix(target, ext), []string{ext[:2] + "ts", ext}
	case "":
		endings = endings[1:]
	}
	for _, ending := range endings {
		if u := m.ev.UnitAt(stem + ending); u != nil {
			return u
		}
	}
	return nil
}

func (m *nodeModules) folder(dir string) *eval.Unit {
	if own := m.manifest(dir); own != nil {
		targets := own.entries(".")
		if own.Source == "" { // a path does not go through "exports"
			targets = slices.Insert(targets, 0, cmp.Or(own.Main, "index"))
		}
		if u := m.firstBuilt(dir, targets); u != nil {
			return u
		}
	}
	return m.file(path.Join(dir, "index"))
}

// firstBuilt finds the first of a package's targets, or the source that it is built from. A build's own output comes last.
func (m *nodeModules) firstBuilt(root string, targets []string) (output *eval.Unit) {
	for _, target := range targets {
		words := strings.Split(strings.TrimSuffix(path.Clean(target), ".d.ts"), "/")
		var candidates []string
		for i := 0; i < len(words)-1 && eval.WordList(" build cjs dist es esm lib out types ").Has(words[i]); i++ {
			rest := path.Join(words[i+1:]...)
			rest = strings.TrimSuffix(rest, path.Ext(rest))
			candidates = append(candidates, path.Join("src", rest))
		}
		for _, candidate := range append(candidates, target, path.Join(target, "index")) {
			switch u := m.file(path.Join(root, candidate)); {
			case u == nil || m.ev.View.File(u.ID).Family != JavaScript.Family():
			case strings.HasPrefix(path.Clean(candidate), "dist/"):
				output = cmp.Or(output, u)
			default:
				return u
			}
		}
	}
	return output
}

// inPackage finds spec in the package of the repository that has its name.
func (m *nodeModules) inPackage(spec string) *eval.Unit {
	name, subpath := splitPackage(spec)
	for _, root := range m.packagesNamed(name) {
		if u := m.firstBuilt(root, append(m.manifest(root).entries(subpath), subpath, path.Join("src", subpath))); u != nil {
			return u
		}
	}
	return nil
}

func (m *nodeModules) packagesNamed(name string) []string {
	if m.packages == nil {
		m.packages = map[string][]string{}
		for _, file := range m.ev.FilesCalled("package.json") {
			if own := m.manifest(path.Dir(file)); own != nil && own.Name != "" && !strings.Contains(file, "fixtures/") {
				m.packages[own.Name] = append(m.packages[own.Name], path.Dir(file))
			}
		}
	}
	return m.packages[name]
}

func (m *nodeModules) manifest(dir string) *manifest {
	return eval.Remember(m.manifests, dir, func(dir string) *manifest { return readJSON[manifest](m.ev, path.Join(dir, "package.json")) })
}

func (m *nodeModules) nearestManifest(dir string) (string, *manifest) {
	for dir != "." && m.manifest(dir) == nil {
		dir = path.Dir(dir)
	}
	return dir, m.manifest(dir)
}

// aliasesOf lists words by which file may be imported that its path does not have.
func (m *nodeModules) aliasesOf(file string) []string {
	root, own := m.nearestManifest(path.Dir(file))
	var aliases []string
	if path.Base(path.Dir(file)) == "lib" {
		aliases = append(aliases, "$lib")
	}
	if own != nil {
		aliases = append(aliases, path.Base(root), path.Base(own.Name))
		for _, mapping := range own.Imports {
			aliases = append(aliases, strings.TrimSuffix(mapping.pattern, "*"))
		}
	}
	for _, dir := range [...]string{path.Dir(file), "."} {
		for _, mapping := range m.project(dir).paths {
			if slices.ContainsFunc(mapping.targets, func(target string) bool { u := m.fileOrFolder(target); return u != nil && u.Path == file }) {
				aliases = append(aliases, facts.ImportSegments(mapping.pattern)[0])
			}
		}
	}
	return aliases
}
