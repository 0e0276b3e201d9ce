package golang

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A packageName is a name at the top level of the package in dir.
type packageName struct{ dir, name string }

// fewMentions is the number of files up to which decoding them all is quicker than ruling some out.
const fewMentions = 64

func (r *resolver) MayUse(d eval.Decl, files []index.FileID) []index.FileID {
	name := packageName{d.Unit.Dir(), d.Name()}
	if !token.IsExported(name.name) || !d.Scope().Kind.HoldsMembers() {
		return r.mayName(name, files)
	}
	owner, ok := r.Ev.Holder(d).Owner()
	mentions := len(r.Ev.View.Mentioning(name.name))
	if !ok || !eval.IsSymbol(owner) || mentions <= fewMentions {
		return files
	}
	key := packageName{name.dir, owner.Name() + "." + name.name}
	holders := eval.Remember(r.holders, key, func(packageName) []index.FileID {
		return r.mayHold(d.Unit.Family, packageName{name.dir, owner.Name()}, mentions/2)
	})
	if holders == nil {
		return files
	}
	return eval.Intersect(files, holders)
}

// mayName keeps the files of the name's package and, if it is exported, those that import it.
func (r *resolver) mayName(name packageName, files []index.FileID) []index.FileID {
	own := r.Ev.InFolder(files, name.dir)
	if !token.IsExported(name.name) {
		return own
	}
	return union(own, eval.Intersect(files, r.importersOf(name.dir)))
}

func (r *resolver) KnownImporters(file index.FileID) ([]index.FileID, bool) {
	if f := r.Ev.View.File(file); !f.Test {
		return r.importersOf(path.Dir(f.Path)), true
	}
	return nil, true
}

// importersOf lists the files that import the package in dir. Outside a module
// only the end of its path is known, so there they are those that may.
func (r *resolver) importersOf(dir string) []index.FileID {
	return eval.Remember(r.importers, dir, r.findImporters)
}

func (r *resolver) findImporters(dir string) []index.FileID {
	spec := r.modules.pathOf(dir)
	files := r.Ev.View.Mentioning(facts.SpecKey(spec))
	for _, other := range r.modules.otherPathsOf(dir) {
		files = union(files, r.Ev.View.Mentioning(facts.SpecKey(other)))
	}
	if r.modules.moduleIn(r.modules.rootOf(dir)) == noModule {
		segments := facts.ImportSegments(spec)
		files = r.Ev.View.Mentioning(facts.ImportKey(segments[0]))
		for _, segment := range segments[1:] {
			files = eval.Intersect(files, r.Ev.View.Mentioning(facts.ImportKey(segment)))
		}
	}
	return eval.Filter(files, func(file index.FileID) bool { return strings.HasSuffix(r.Ev.View.Path(file), ".go") })
}

// mayHold lists the files in which an expression may have the type t, or returns
// nil if that takes looking at more than limit. Such a file names t, or else
// something whose declaration does, however indirectly. This is what keeps a
// question about one String method from reading every file that calls any.
func (r *resolver) mayHold(family *eval.Family, t packageName, limit int) []index.FileID {
	var holders []index.FileID
	seen := map[packageName]bool{t: true}
	for queue := []packageName{t}; len(queue) > 0; queue = queue[1:] {
		files := r.Ev.InFamily(family, r.mayName(queue[0], r.Ev.View.Mentioning(queue[0].name)))
		if holders = union(holders, files); len(holders) > limit {
			return nil
		}
		for _, file := range files {
			for _, name := range r.declaredWith(r.Ev.Unit(file), queue[0].name) {
				if next := (packageName{path.Dir(r.Ev.View.Path(file)), name}); !seen[next] {
					queue, seen[next] = append(queue, next), true
				}
			}
		}
	}
	return holders
}

// declaredWith lists the top-level names of u whose type may involve name. A method counts as its receiver.
func (r *resolver) declaredWith(u *eval.Unit, name string) []string {
	var names []string
	outline, variables := r.Ev.View.Outline(u.ID), false
	for _, id := range u.Occurrences(name) {
		at := int(u.Exprs[id].At)
		n := outline.At(at)
		if n == facts.ModuleIndex {
			continue
		}
		switch s := &outline.Symbols[n]; {
		case s.Kind == api.KindVariable || s.Kind == api.KindConstant:
			variables = true // all of them, since a constant may repeat the type of the one above
		case !s.Kind.Callable() || at < s.HeadEnd:
			top, _, _ := strings.Cut(s.Qualified, ".")
			names = append(names, top)
		}
	}
	if variables {
		for _, d := range u.OfKind(facts.FileScope, facts.BindVariable) {
			names = append(names, d.Name())
		}
	}
	return names
}

// union returns the files of two sorted lists, in order.
func union(a, b []index.FileID) []index.FileID {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
