package ecmascript

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/ctx/ctx/internal/graph/eval"
)

// readJSON decodes a file that may have comments. It returns nil if the file is
// missing or no JSON, and leaves out the fields that have another type than T's.
func readJSON[T any](ev *eval.Evaluator, name string) *T {
	text, ok := ev.ReadFile(name)
	if !ok {
		return nil
	}
	if !json.Valid(text) {
		var err error
		if text, err = hujson.Standardize(append(slices.Clone(text), '\n')); err != nil {
			return nil
		}
	}
	decoded := new(T)
	_ = json.Unmarshal(text, decoded) // only a field of another type can fail, and the others are still read
	return decoded
}

// A mapping sends the import paths that match a pattern, with at most one "*", to files.
type mapping struct {
	pattern string
	targets []string
}

// mappings are in order of precedence: exact patterns, then those with the longest prefix.
type mappings []mapping

// UnmarshalJSON reads the paths of a tsconfig.json, or the exports or imports of a package.json.
func (ms *mappings) UnmarshalJSON(data []byte) error {
	var byPattern map[string]json.RawMessage
	if json.Unmarshal(data, &byPattern) != nil {
		*ms = mappings{{".", leaves(data, 0)}}
		return nil
	}
	for pattern, targets := range byPattern {
		*ms = append(*ms, mapping{pattern, leaves(targets, 0)})
	}
	*ms = append(*ms, mapping{"", leaves(data, 0)})                                        // for exports that are conditions alone
	rank := func(m mapping) int { return strings.IndexByte(m.pattern, '*') & math.MaxInt } // the greatest if there is no "*"
	slices.SortFunc(*ms, func(a, b mapping) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a.pattern, b.pattern))
	})
	return nil
}

const runtimes eval.WordList = " browser bun deno edge-light electron react-native worker workerd "

// leaves lists the strings in a tree of conditions and fallbacks.
func leaves(data json.RawMessage, depth int) []string {
	var target string
	if json.Unmarshal(data, &target) == nil {
		return []string{target}
	}
	var parts []json.RawMessage
	var conditions map[string]json.RawMessage
	if depth > eval.MaxNesting || json.Unmarshal(data, &parts) != nil && json.Unmarshal(data, &conditions) != nil {
		return nil
	}
	// What only one runtime gets may be a mere stub, and so comes last.
	names := slices.Sorted(maps.Keys(conditions))
	isGeneral := func(name string) bool { return !runtimes.Has(name) }
	for _, condition := range slices.Concat(eval.Filter(names, isGeneral), eval.Filter(names, runtimes.Has)) {
		if !strings.HasPrefix(condition, ".") {
			parts = append(parts, conditions[condition])
		}
	}
	var targets []string
	for _, part := range parts {
		targets = append(targets, leaves(part, depth+1)...)
	}
	return targets
}

// targets lists where the first mapping that matches spec sends it.
func (ms mappings) targets(spec string) []string {
	for _, m := range ms {
		prefix, suffix, wild := strings.Cut(m.pattern, "*")
		rest, hasPrefix := strings.CutPrefix(spec, prefix)
		rest, hasSuffix := strings.CutSuffix(rest, suffix)
		if hasPrefix && hasSuffix && (wild || rest == "") {
			targets := make([]string, len(m.targets))
			for i, target := range m.targets {
				targets[i] = strings.ReplaceAll(target, "*", rest)
			}
			return targets
		}
	}
	return nil
}

// A manifest is a package.json.
type manifest struct {
	Name, Source, Module, Main, Types string
	Exports, Imports, Browser         mappings

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
	TSConfig                                                              string
}

// installs reports whether the package depends on one of this name, or on its types, that is no folder of the repository.
func (m *manifest) installs(name string) bool {
	types := "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
	return slices.ContainsFunc([]map[string]string{m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies}, func(versions map[string]string) bool {
		version, listed := versions[name]
		protocol, _, _ := strings.Cut(version, ":")
		return listed && !eval.WordList(" file link portal workspace ").Has(protocol) || versions[types] != ""
	})
}

// entries lists the files that the package offers as subpath, which is "." or starts with "./".
func (m *manifest) entries(subpath string) []string {
	targets := m.Exports.targets(subpath)
	if subpath == "." {
		targets = slices.Concat([]string{m.Source}, targets, m.Exports.targets(""), []string{m.Module, m.Main, m.Types})
	}
	return slices.DeleteFunc(targets, func(target string) bool { return target == "" })
}

// A tsconfig is what a tsconfig.json or jsconfig.json, with those it extends, says about imports and exports.
type tsconfig struct {
	isolatedDeclarations bool
	// dropsImports is set if the compiler is known to leave out an import whose names are only used as types.
	dropsImports bool

	baseURL string   // from the root, or ""
	paths   mappings // with targets from the root
}

func (c *tsconfig) targets(spec string) []string {
	targets := c.paths.targets(spec)
	if c.baseURL != "" {
		targets = append(targets, path.Join(c.baseURL, spec))
	}
	return targets
}

// project returns the configuration that governs dir, which may be empty.
func (m *nodeModules) project(dir string) *tsconfig {
	c := m.projects[dir]
	if c != nil {
		return c
	}
	c = &tsconfig{}
	var pathsDir string
	if m.readProject(c, &pathsDir, path.Join(dir, "tsconfig.json"), 0) || m.readProject(c, &pathsDir, path.Join(dir, "jsconfig.json"), 0) {
		if c.baseURL != "" {
			c.baseURL = fromRoot(".", c.baseURL, dir)
		}
		for _, mapping := range c.paths {
			for i, target := range mapping.targets {
				mapping.targets[i] = fromRoot(cmp.Or(c.baseURL, pathsDir), target, dir)
			}
		}
	} else if dir != "." {
		c = m.project(path.Dir(dir))
	}
	m.projects[dir] = c
	return c
}

// configDir stands in a tsconfig for the folder of the one that extends it, and that nothing extends.
const configDir = "${configDir}"

// fromRoot returns the path from the root of a target that is written in dir, for the project in projectDir.
func fromRoot(dir, target, projectDir string) string {
	if rest, ok := strings.CutPrefix(target, configDir); ok {
		return path.Join(projectDir, rest)
	}
	return path.Join(dir, target)
}

// extended lists the files that a tsconfig in dir may mean by the one that it extends: beside it, or in a package of the repository.
func (m *nodeModules) extended(dir, spec string) []string {
	file := func(target string) string { return strings.TrimSuffix(target, ".json") + ".json" }
	files := []string{path.Join(dir, file(spec))}
	name, subpath := splitPackage(spec)
	for _, root := range m.packagesNamed(name) {
		own := m.manifest(root)
		for _, target := range append(own.Exports.targets(subpath), subpath, path.Join(subpath, cmp.Or(own.TSConfig, "tsconfig"))) {
			files = append(files, path.Join(root, file(target)))
		}
	}
	return files
}

// readProject lays the file called name over c, after those that it refers to
// and extends. pathsDir is the folder of the one that gave the paths.
func (m *nodeModules) readProject(c *tsconfig, pathsDir *string, name string, depth int) bool {
	file := readJSON[struct {
		Extends         json.RawMessage
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL string
			Paths   mappings

			IsolatedDeclarations *bool

			VerbatimModuleSyntax, PreserveValueImports, EmitDecoratorMetadata bool
			ImportsNotUsedAsValues                                            string
		}
	}](m.ev, name)
	if file == nil || depth > eval.MaxNesting {
		return false
	}
	dir := path.Dir(name)
	var bases []string
	for _, reference := range file.References {
		if depth == 0 && path.Dir(path.Clean(reference.Path)) == "." && strings.HasSuffix(reference.Path, ".json") {
			bases = append(bases, reference.Path) // a sibling such as tsconfig.app.json
		}
	}
	c.dropsImports = c.dropsImports || depth == 0
	for _, base := range append(bases, leaves(file.Extends, 0)...) {
		if !slices.ContainsFunc(m.extended(dir, base), func(file string) bool { return m.readProject(c, pathsDir, file, depth+1) }) {
			c.dropsImports = false // a dependency's settings may say anything
		}
	}
	if o := file.CompilerOptions; o.VerbatimModuleSyntax || o.PreserveValueImports || o.EmitDecoratorMetadata || o.ImportsNotUsedAsValues != "" {
		c.dropsImports = false
	}
	if options := file.CompilerOptions; options.BaseURL != "" {
		c.baseURL = fromRoot(dir, options.BaseURL, configDir)
	}
	if set := file.CompilerOptions.IsolatedDeclarations; set != nil {
		c.isolatedDeclarations = *set
	}
	if paths := file.CompilerOptions.Paths; paths != nil {
		c.paths, *pathsDir = paths, dir
	}
	return true
}
