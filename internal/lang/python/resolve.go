package python

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// A resolver implements eval.Rules for Python.
type resolver struct {
	eval.ByName
	modules  map[[2]string]eval.Value // by importing folder and path
	packages map[string]bool          // whether a folder is one
	roots    map[string][]string      // by top-level package, the folders that hold one; nil until needed
	loose    map[string]bool          // the names of the modules and folders that lie in no package; nil until needed
}

// Resolver implements eval.Language.
func (Language) Resolver(ev *eval.Evaluator) (eval.Traits, eval.Rules) {
	traits := eval.Traits{
		Sequential: true, Mixins: true, Keywords: true, MapLoop: eval.LoopKeys, CallMethod: "__call__", SubscriptMethod: "__getitem__", IterateMethod: "__iter__",
	}
	return traits, &resolver{ByName: eval.ByName{Ev: ev}, modules: map[[2]string]eval.Value{}, packages: map[string]bool{}}
}

func (r *resolver) Module(from *eval.Unit, spec string) eval.Value {
	return eval.Remember(r.modules, [2]string{from.Dir(), spec}, func([2]string) eval.Value { return r.findModule(from, spec) })
}

func (r *resolver) findModule(from *eval.Unit, spec string) eval.Value {
	dotted := strings.TrimLeft(spec, ".")
	relative := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(spec) - len(dotted); dots > 0 {
		return r.moduleAt(from, path.Join(from.Dir(), strings.Repeat("../", dots-1), relative))
	}
	top, _, _ := strings.Cut(dotted, ".")
	standard := standardModules.Has(top)
	var folder eval.Value
	for _, root := range r.searchPath(from, top, standard) {
		switch v := r.moduleAt(from, path.Join(root, relative)); {
		case v.HasBody():
			return v
		case !folder.Known() && !standard:
			folder = v
		}
	}
	return folder.Or(eval.Library(dotted, standard).Guessed(!standard && r.mayBeOwn(relative)))
}

// mayBeOwn reports whether a changed sys.path, or the settings of a package, could make the module
// with this path one of the repository's.
func (r *resolver) mayBeOwn(relative string) bool {
	if r.loose == nil {
		r.loose = map[string]bool{}
		for id := range index.FileID(r.Ev.View.Len()) {
			stem, ok := strings.CutSuffix(r.Ev.View.Path(id), ".py")
			for ; ok && stem != "."; stem = path.Dir(stem) {
				r.loose[path.Base(stem)] = r.loose[path.Base(stem)] || !r.isPackage(path.Dir(stem))
			}
		}
	}
	top, _, _ := strings.Cut(relative, "/")
	return r.loose[top] || slices.ContainsFunc([]string{"setup.py", "setup.cfg", "pyproject.toml"}, func(name string) bool {
		settings, _ := r.Ev.ReadFile(name)
		return text.HasWord(packageDir().Find(settings), top)
	})
}

// packageDir finds the setting that gives packages other folders than their own.
var packageDir = rules.Pattern(`(?:package[-_]dir|\.sources\]|force-include\])\W+[^}\[]*`)

// searchPath lists the folders in which an absolute import in from is looked for:
// those above it that are no packages, their src and lib, and last the
// folder of any other project in the repository that has the package top.
func (r *resolver) searchPath(from *eval.Unit, top string, standard bool) []string {
	var roots []string
	for dir := from.Dir(); ; dir = path.Dir(dir) {
		if !r.isPackage(dir) || dir == "." && !standard {
			roots = append(roots, dir, path.Join(dir, "src"), path.Join(dir, "lib"))
		}
		if dir == "." {
			break
		}
	}
	if standard || slices.ContainsFunc(roots, func(root string) bool { return r.moduleAt(from, path.Join(root, top)).HasBody() }) {
		return roots
	}
	return append(roots, r.packageRoots()[top]...)
}

func (r *resolver) isPackage(dir string) bool {
	return eval.Remember(r.packages, dir, func(dir string) bool {
		_, ok := r.Ev.View.Lookup(path.Join(dir, "__init__.py"))
		return ok
	})
}

// packageRoots maps each outermost package that is no test to the folders that hold one.
func (r *resolver) packageRoots() map[string][]string {
	if r.roots == nil {
		r.roots = map[string][]string{}
		for id := range index.FileID(r.Ev.View.Len()) {
			if dir, ok := strings.CutSuffix(r.Ev.View.Path(id), "/__init__.py"); ok && !r.Ev.View.File(id).Test && !r.isPackage(path.Dir(dir)) {
				r.roots[path.Base(dir)] = append(r.roots[path.Base(dir)], path.Dir(dir))
			}
		}
	}
	return r.roots
}

// moduleAt returns the package or module whose path, without an ending, is stem.
func (r *resolver) moduleAt(from *eval.Unit, stem string) eval.Value {
	for _, ending := range [...]string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"} {
		if u := r.Ev.UnitAt(strings.TrimPrefix(stem+ending, "./")); u != nil {
			return eval.FileModule(u)
		}
	}
	first, end := r.Ev.View.Under(stem)
	for id := first; id < end; id++ {
		if strings.HasSuffix(r.Ev.View.Path(id), ".py") {
			return eval.FolderModule(from, stem)
		}
	}
	return eval.Value{}
}

// ModuleMember finds what a module defines, and else a module inside a package.
func (r *resolver) ModuleMember(module eval.Value, name string, space facts.Space) eval.Denotation {
	if !module.HasBody() {
		if v := r.moduleAt(module.Unit, path.Join(module.Name, name)); v.Known() {
			return eval.Denote(v)
		}
		return eval.Denotation{}
	}
	d := r.Ev.Exported(module, name, space)
	if !d.Resolved() && isPythonPackage(module.Unit) {
		if v := r.moduleAt(module.Unit, path.Join(module.Unit.Dir(), name)); v.Known() {
			return eval.Denote(v)
		}
	}
	return d
}

func isPythonPackage(u *eval.Unit) bool { return strings.HasPrefix(path.Base(u.Path), "__init__.") }

// InStar follows __all__ where it is made of strings alone, and else leaves out private names.
func (r *resolver) InStar(module eval.Value, name string) bool {
	if !module.HasBody() {
		return false
	}
	u := module.Unit
	lists := u.Declared(module.Scope, "__all__", 0, nil)
	listed := slices.ContainsFunc(u.Occurrences(name), func(id facts.ExprID) bool {
		return u.Exprs[id].Role == facts.RoleImport && u.Exprs[id].Form == facts.FormQuoted
	})
	if listed || len(lists) == 1 && lists[0].Has(facts.Public) && len(u.Occurrences("__all__")) == 0 {
		return listed
	}
	return !strings.HasPrefix(name, "_")
}

func (r *resolver) Global(u *eval.Unit, name string, _ facts.Space) eval.Denotation {
	if builtins.Has(name) {
		return eval.Denote(eval.External(name))
	}
	if isPythonPackage(u) { // importing a submodule binds it in its package
		if v := r.moduleAt(u, path.Join(u.Dir(), name)); v.HasBody() {
			return eval.Denote(v)
		}
	}
	return eval.Denotation{}
}

// Injected finds a pytest fixture: in the classes and module around e, and then in
// each conftest.py above. A fixture that asks for its own name gets the next one.
func (r *resolver) Injected(u *eval.Unit, e *facts.Expr) eval.Denotation {
	name, asker := u.Strings[e.Name], eval.BodyValue(u, e.Scope)
	fixtures := func(in *eval.Unit, scope facts.ScopeID) []eval.Decl {
		return eval.Filter(r.Ev.Follow(in.Declared(scope, name, 0, nil), 0).Decls, func(d eval.Decl) bool {
			return d.Has(facts.Provider) && !d.Body().SameBody(asker)
		})
	}
	var found []eval.Decl
	for scope := asker.Body().Parent; scope != 0 && len(found) == 0; scope = u.Scopes[scope].Parent {
		found = fixtures(u, scope)
	}
	for dir := u.Path; dir != "." && len(found) == 0; {
		dir = path.Dir(dir)
		if conftest := r.Ev.UnitAt(path.Join(dir, "conftest.py")); conftest != nil {
			found = fixtures(conftest, facts.FileScope)
		}
	}
	return eval.Denotation{Decls: found, Sources: found, Guess: true}
}

func (r *resolver) ImportSegments(file *eval.Unit) []string {
	if isPythonPackage(file) {
		return []string{path.Base(file.Dir()), "."}
	}
	return r.ByName.ImportSegments(file)
}

// RunsOthers is a name that a notebook uses if it runs another file, whose names it then has.
const RunsOthers = "get_ipython"

// MayUse knows that a notebook is no module, so that only a hook or a magic loads it.
func (r *resolver) MayUse(d eval.Decl, files []index.FileID) []index.FileID {
	ext := path.Ext(d.Unit.Path)
	if strings.HasPrefix(strings.ToLower(ext), ".py") {
		return files
	}
	loaders := slices.Concat(r.Ev.View.Mentioning(RunsOthers), r.Ev.View.Mentioning(facts.ImportKey("import_ipynb")), r.Ev.View.Mentioning(facts.ImportKey("ipynb")))
	return eval.Filter(files, func(file index.FileID) bool { return file == d.Unit.ID || slices.Contains(loaders, file) })
}

// Refine knows __class__. It takes the classes in a __mro__ for the class itself, since their members of one name are a group with its own.
func (r *resolver) Refine(u *eval.Unit, id facts.ExprID, d eval.Denotation) eval.Denotation {
	e := &u.Exprs[id]
	if e.Op == facts.OpMember && u.Strings[e.Name] == "__class__" && !d.Resolved() {
		if v := r.Ev.Eval(u, e.X); v.Kind == eval.InstanceValue && v.HasBody() {
			return eval.Denote(eval.TypeOf(v))
		}
	}
	if e.Op != facts.OpMember || u.Strings[e.Name] != "__mro__" {
		return d
	}
	class := r.Ev.Eval(u, e.X)
	if class.Kind != eval.TypeValue || !class.HasBody() {
		return eval.Denote(eval.Value{})
	}
	return eval.Denote(eval.Builtin(facts.ListType, class))
}

func (*resolver) ExtensionFiles(eval.Value, string) []index.FileID { return nil }

func (*resolver) ConstructorName(eval.Value) string { return "__init__" }

func (*resolver) IsShape(t eval.Value) bool {
	return slices.ContainsFunc(t.Unit.List(t.Body().Exprs), func(id facts.ExprID) bool {
		return t.Unit.Strings[t.Unit.Exprs[t.Unit.Generic(id)].Name] == "Protocol"
	})
}

func (*resolver) AnswersOutside(d eval.Decl) bool { return isDunder(d.Name()) }

func (*resolver) IsObjectMember(name string) bool { return isDunder(name) }

func (*resolver) IsBuiltinMember(name string) bool { return isDunder(name) || builtinMembers.Has(name) }
