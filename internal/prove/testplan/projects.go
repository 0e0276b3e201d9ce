package testplan

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/runner/known"
)

// A home is one project of the repository.
type home struct {
	tool runner.Toolchain // nil for the files of no project
	dir  string
}

// A detector finds the projects that files belong to.
type detector struct {
	runner.Tree
	nearest map[[2]string]home // by folder and family
}

func newDetector(p *project.Project) *detector {
	return &detector{runner.NewTree(p.Repo), map[[2]string]home{}}
}

// homeOf returns the nearest project that fits the file's language.
func (d *detector) homeOf(file string) home {
	family := ""
	if language := lang.For(file); language != nil {
		family = language.Family()
	}
	return remember(d.nearest, [2]string{path.Dir(file), family}, func() home {
		h := home{dir: "."}
		for _, tool := range known.Toolchains() {
			layout := tool.Layout()
			if family != "" && !slices.Contains(layout.Families, family) {
				continue
			}
			if dir, ok := d.Above(path.Dir(file), layout.Markers...); ok && (h.tool == nil || depth(dir) > depth(h.dir)) {
				h = home{tool, dir}
			} else if layout.Bare && family != "" && h.tool == nil {
				h.tool = tool
			}
		}
		return h
	})
}

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

func isBelow(name, dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }

// isExample reports whether a project shows how to use another. Those tend to need an installation of their own.
func (h home) isExample() bool {
	return slices.ContainsFunc(strings.Split(h.dir, "/"), func(dir string) bool {
		return slices.Contains([]string{"example", "examples", "samples", "demo", "testdata", "fixtures"}, dir)
	})
}

// configures reports whether a file holds the settings of a toolchain, or pins its dependencies.
func configures(file string, tool runner.Toolchain) bool {
	layout := tool.Layout()
	return slices.ContainsFunc(slices.Concat(layout.Markers, layout.Settings), func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(file))
		return matches
	})
}

// projects lists the projects of the tree.
func (pl *planner) projects() []home {
	if pl.homes != nil {
		return pl.homes
	}
	pl.homes = []home{}
	seen, tools, layouts := map[home]bool{}, known.Toolchains(), known.Layouts()
	add := func(h home) {
		if !seen[h] {
			seen[h], pl.homes = true, append(pl.homes, h)
		}
	}
	for i, layout := range layouts {
		if layout.Bare {
			add(home{tools[i], "."})
		}
	}
	for id := range index.FileID(pl.v.Len()) {
		name := path.Base(pl.v.Path(id))
		for i := range layouts {
			if layouts[i].Marks(name) {
				add(home{tools[i], path.Dir(pl.v.Path(id))})
			}
		}
	}
	return pl.homes
}

// hasTests reports whether a project has anything for its runner to run.
func (pl *planner) hasTests(h home) bool {
	return remember(pl.tested, h, func() bool {
		layout := h.tool.Layout()
		for file, end := pl.v.Under(h.dir); file < end; file++ {
			f := pl.v.File(file)
			if slices.Contains(layout.Families, f.Family) && pl.homeOf(f.Path) == h && (layout.Whole || pl.isTestFile(file) || pl.examples().files[file]) {
				return true
			}
		}
		return false
	})
}

// isLink reports whether a path is a symbolic link or a submodule, which may stand for anything.
func (d *detector) isLink(name string) bool {
	info, err := os.Lstat(d.Repo.Abs(name))
	return err == nil && !info.Mode().IsRegular()
}

// toolsSetBy returns the toolchains that a file configures, unless it is code of the tests, which the graph follows.
func toolsSetBy(file string) []runner.Toolchain {
	if language := lang.For(file); language != nil && language.IsTest(file) {
		return nil
	}
	return slices.DeleteFunc(known.Toolchains(), func(tool runner.Toolchain) bool { return !configures(file, tool) })
}

// suitesFor returns the projects whose tests may use a file in ways that cannot be followed.
func (pl *planner) suitesFor(file string) []home {
	tools, own := toolsSetBy(file), pl.homeOf(file)
	if len(tools) == 0 && lang.For(file) != nil {
		return slices.DeleteFunc([]home{own}, func(h home) bool { return h.tool == nil })
	}
	var around, below, all []home
	for _, h := range pl.projects() {
		switch {
		case len(tools) > 0 && !slices.Contains(tools, h.tool) || !pl.hasTests(h):
		case isBelow(file, h.dir):
			around = append(around, h)
		case h.isExample():
		case isBelow(h.dir, path.Dir(file)):
			below = append(below, h)
		default:
			all = append(all, h)
		}
	}
	deepest := 0
	for _, h := range around {
		deepest = max(deepest, depth(h.dir))
	}
	around = slices.DeleteFunc(around, func(h home) bool { return depth(h.dir) < deepest })
	switch {
	case len(tools) > 0: // those of a workspace hold for its members
		around = append(around, below...)
	case len(around) == 0:
		around = slices.Concat(below, all)
	}
	if len(around) == 0 && own.tool != nil { // its tests may be of a kind that ctx does not know
		return []home{own}
	}
	return around
}

// requiring returns the projects whose manifests depend on one of these, at any distance.
func (pl *planner) requiring(homes ...home) []home {
	if pl.requirers == nil {
		pl.requirers = pl.findRequirers()
	}
	found, seen := slices.Clone(homes), map[home]bool{}
	for i := 0; i < len(found); i++ {
		for _, h := range pl.requirers[found[i]] {
			if !seen[h] && !slices.Contains(homes, h) {
				seen[h], found = true, append(found, h)
			}
		}
	}
	return found[len(homes):]
}

func (pl *planner) findRequirers() map[home][]home {
	type name struct {
		tool runner.Toolchain
		name string
	}
	names, users := map[home]name{}, map[name][]home{}
	for _, h := range pl.projects() {
		if reader, ok := h.tool.(runner.Requirer); ok && !h.isExample() {
			own, needed := reader.Requires(pl.Tree, h.dir)
			names[h] = name{h.tool, own}
			for _, other := range needed {
				users[name{h.tool, other}] = append(users[name{h.tool, other}], h)
			}
		}
	}
	requirers := map[home][]home{}
	for h, name := range names {
		requirers[h] = users[name]
	}
	return requirers
}
