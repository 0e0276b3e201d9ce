// Package eval works out what names and expressions mean: which declaration a
// name denotes, and what is known of a value.
//
// One evaluator serves every language, and knows none. A language describes
// itself with [Traits] and [Rules], which are written against this package.
// Evaluation is lazy, and an answer never depends on the questions before it.
package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// An Evaluator works out what the expressions of one view mean, and remembers
// the answers. It is for one goroutine at a time.
type Evaluator struct {
	View     View // the files that it links
	units    map[index.FileID]*Unit
	families map[string]*Family
	solver   solver
	conforms map[conformance]*slot[bool]
	// inference is set in an evaluator that Infer makes.
	inference *inference
}

// New returns the evaluator of v, and does no work yet.
func New(v *index.View) *Evaluator {
	return &Evaluator{
		View:     View{v, map[string][]index.FileID{}, map[string][]index.FileID{}, map[string][]index.FileID{}},
		units:    map[index.FileID]*Unit{},
		families: map[string]*Family{},
	}
}

// Linked returns the size of the files that it has looked into.
func (ev *Evaluator) Linked() (size int) {
	for id := range ev.units {
		size += ev.View.File(id).Size
	}
	return size
}

// familyOf returns the family of a file, with the rules that its language gives.
func (ev *Evaluator) familyOf(id index.FileID) *Family {
	file := ev.View.File(id)
	family := ev.families[file.Family]
	if family == nil {
		family = &Family{name: file.Family, Rules: ByName{ev}, defining: map[string][]index.FileID{}, interfaceMethods: map[string][]Decl{}}
		for _, l := range slices.Backward(ev.View.Languages()) {
			if resolving, ok := l.(Language); ok && l.Family() == file.Family {
				family.Traits, family.Rules = resolving.Resolver(ev)
				break
			}
		}
		ev.families[file.Family] = family
	}
	return family
}

// InFamily narrows files to those of one family.
func (ev *Evaluator) InFamily(family *Family, files []index.FileID) []index.FileID {
	return Filter(files, func(file index.FileID) bool { return ev.View.File(file).Family == family.name })
}

// A View remembers which files define and mention a name and which lie in a folder, since the same names come up again and again.
type View struct {
	*index.View
	defining, mentioning, inDir map[string][]index.FileID
}

// Defining lists the files that define name.
func (v View) Defining(name string) []index.FileID {
	return Remember(v.defining, name, v.View.Defining)
}

// Mentioning lists the files that mention name.
func (v View) Mentioning(name string) []index.FileID {
	return Remember(v.mentioning, name, v.View.Mentioning)
}

// InDir lists the files that lie directly in dir.
func (v View) InDir(dir string) []index.FileID { return Remember(v.inDir, dir, v.View.InDir) }

// InFolder narrows the sorted files to those directly in dir.
func (ev *Evaluator) InFolder(files []index.FileID, dir string) []index.FileID {
	return Intersect(ev.View.InDir(dir), files)
}

// FilesOf lists the files that make up a module. A folder or namespace has its sources that are
// no tests, or none in a Sequential language, where each file is a module of its own.
func (ev *Evaluator) FilesOf(module Value) []index.FileID {
	if module.HasBody() {
		return []index.FileID{module.Unit.ID}
	}
	if module.Unit.Family.Sequential {
		return nil
	}
	files := ev.View.InDir(module.Name)
	if _, ok := module.Namespace(); ok {
		files = ev.View.Mentioning(module.Name)
	}
	return Filter(ev.InFamily(module.Unit.Family, files), func(file index.FileID) bool { return !ev.View.File(file).Test })
}

// ImportKeys returns the keys under which the index has every file that may import u.
func (ev *Evaluator) ImportKeys(u *Unit) []string {
	var keys []string
	for _, word := range u.Family.ImportSegments(u) {
		keys = append(keys, facts.ImportKey(facts.ImportSegments(word)[0]))
		if !u.Family.MarkedExports && !u.Family.ClosedModules { // "from . import word"
			keys = append(keys, word)
		}
	}
	return keys
}

// KnownImporters lists the files that import a file, if the index can tell without any being decoded.
func (ev *Evaluator) KnownImporters(file index.FileID) ([]index.FileID, bool) {
	return ev.familyOf(file).KnownImporters(file)
}

// FilesCalled lists the paths of the files with this base name.
func (ev *Evaluator) FilesCalled(base string) []string {
	var paths []string
	for id := range index.FileID(ev.View.Len()) {
		if name := ev.View.Path(id); strings.HasSuffix(name, base) && path.Base(name) == base {
			paths = append(paths, name)
		}
	}
	return paths
}

// ReadFile returns the text of a file that configures linking.
func (ev *Evaluator) ReadFile(name string) ([]byte, bool) {
	if id, ok := ev.View.Lookup(name); ok {
		if doc, err := ev.View.Source(id); err == nil {
			return doc.Text, true
		}
	}
	return nil, false
}
