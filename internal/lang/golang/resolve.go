package golang

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A resolver implements eval.Rules for Go.
type resolver struct {
	eval.ByName
	modules   goModules
	holders   map[packageName][]index.FileID // by type and member, what mayHold found
	importers map[string][]index.FileID      // by folder
	crossings map[index.FileID][]crossing    // as far as asked for
}

// Resolver implements eval.Language.
func (Language) Resolver(ev *eval.Evaluator) (eval.Traits, eval.Rules) {
	traits := eval.Traits{ShallowFirst: true, Structural: true, Conversions: true, ClosedModules: true}
	return traits, &resolver{
		ByName: eval.ByName{Ev: ev}, modules: goModules{ev: ev, paths: map[string]string{}},
		holders: map[packageName][]index.FileID{}, importers: map[string][]index.FileID{}, crossings: map[index.FileID][]crossing{},
	}
}

func (r *resolver) Module(from *eval.Unit, spec string) eval.Value {
	if dir, ok := r.modules.folderOf(spec, from.Dir()); ok {
		return eval.FolderModule(from, dir)
	}
	host, _, _ := strings.Cut(spec, "/")
	// The context package of x/net only has aliases for that of the standard library.
	return eval.Library(spec, spec == "golang.org/x/net/context" || !strings.Contains(host, "."))
}

// packageLevel finds name among the files of dir whose package accept takes.
func (r *resolver) packageLevel(dir, name string, accept func(*eval.Unit) bool) eval.Denotation {
	var decls []eval.Decl
	for _, file := range r.Ev.InFolder(r.Ev.View.Defining(name), dir) {
		if u := r.Ev.Unit(file); strings.HasSuffix(u.Path, ".go") && accept(u) {
			decls = append(decls, u.Declared(facts.FileScope, name, 0, func(b *facts.Binding) bool {
				return b.Kind != facts.BindAlias && b.Flags&facts.ExportOnly == 0
			})...)
		}
	}
	return eval.Denotation{Decls: decls, Sources: decls[:min(len(decls), 1)]}
}

func (r *resolver) ModuleMember(module eval.Value, name string, _ facts.Space) eval.Denotation {
	return r.packageLevel(module.Name, name, func(u *eval.Unit) bool { return !strings.HasSuffix(u.Package, "_test") && u.Package != "main" })
}

func (*resolver) InStar(_ eval.Value, name string) bool { return token.IsExported(name) }

func (r *resolver) Global(u *eval.Unit, name string, _ facts.Space) eval.Denotation {
	if d := r.imported(u, name, false); d.Found() {
		return d
	}
	if d := r.packageLevel(u.Dir(), name, func(other *eval.Unit) bool { return other.Package == u.Package }); d.Found() {
		return d
	}
	if builtins.Has(name) {
		return eval.Denote(eval.External(name))
	}
	return r.imported(u, name, true)
}

// imported finds the package that u imports as name: by the last word of its path,
// or if thorough by its package clause. That of a dependency can only be guessed.
func (r *resolver) imported(u *eval.Unit, name string, thorough bool) eval.Denotation {
	for _, id := range u.Bound(facts.FileScope, 0) {
		b := &u.Bindings[id]
		spec := u.Strings[u.Exprs[b.Value].Name]
		if b.Kind != facts.BindAlias || !thorough && assumedName(spec) != name {
			continue
		}
		module := r.Ev.Eval(u, b.Value)
		switch {
		case !thorough,
			module.Kind == eval.ExternalValue && strings.Contains(strings.ReplaceAll(spec, "-", ""), name),
			module.Kind == eval.ModuleValue && slices.ContainsFunc(r.Ev.FilesOf(module), func(file index.FileID) bool { return r.Ev.Unit(file).Package == name }):
			return eval.Denote(module)
		}
	}
	return eval.Denotation{}
}

// assumedName returns the name that a package has by convention: yaml for gopkg.in/yaml.v3, chi for go-chi/chi/v5.
func assumedName(spec string) string {
	name := path.Base(spec)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && strings.Contains(spec, "/") {
		name = path.Base(path.Dir(spec))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

func (r *resolver) ImportSegments(file *eval.Unit) []string {
	return []string{r.importWord(file.Dir())}
}

// importWord returns a word that every import of the package in dir has.
func (r *resolver) importWord(dir string) string {
	return facts.ImportSegments(assumedName(r.modules.pathOf(dir)))[0]
}

func (r *resolver) ExtensionFiles(t eval.Value, name string) []index.FileID {
	if t.Body().Kind != facts.ScopeClass || t.Body().Parent != facts.FileScope {
		return nil
	}
	return r.Ev.InFolder(r.Ev.View.Defining(name), t.Unit.Dir())
}

func (*resolver) ConstructorName(eval.Value) string { return "" }

func (*resolver) IsBuiltinMember(name string) bool { return name == "Error" || name == "String" }

func (*resolver) Outside(v eval.Value) eval.Value {
	name := v.Name
	switch name {
	case "any":
		name = facts.AnyType
	case "iter.Seq":
		name = facts.StreamType
	case "iter.Seq2":
		name = facts.MapType
	case "sync/atomic.Pointer", "weak.Pointer", "unique.Handle":
		name = boxType
	case "bool", "string", "int", "error":
	default:
		return v
	}
	return eval.Value{Kind: eval.TypeValue, Name: name}
}

// boxType holds one value of its type argument, which its methods return.
const boxType = "box"

func (r *resolver) CallOutside(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	first := func() eval.Value { return args.Value(0) }
	switch f.Name {
	case "new", "make":
		return eval.InstanceOf(first()), true
	case "append", "min", "max", "cmp.Or", "maps.Clone", "slices.Clone", "slices.Clip", "slices.Compact", "slices.CompactFunc",
		"slices.Concat", "slices.Delete", "slices.DeleteFunc", "slices.Grow", "slices.Insert", "slices.Replace":
		return first(), true
	case "slices.Collect", "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc", "slices.All", "slices.Backward":
		return eval.Builtin(facts.ListType, r.Ev.Element(first(), false)), true
	case "slices.Values", "maps.Values", "maps.Keys":
		return eval.Builtin(facts.StreamType, r.Ev.Element(first(), f.Name == "maps.Keys")), true
	case "slices.Max", "slices.Min", "slices.MaxFunc", "slices.MinFunc":
		return r.Ev.Element(first(), false), true
	case "sync.OnceValue", "sync.OnceValues":
		return first(), true
	case "box.Load", "box.Swap", "box.Value":
		return f.Arg(0), true
	case "errors.AsType":
		return eval.Builtin(facts.TupleType, f.Arg(0), eval.Builtin("bool")), true
	}
	// Only a generic can return a type of the repository, and the standard library has no others that do.
	module, _ := eval.SplitDotted(f.Name)
	plain := !f.Dependency && len(f.Args) == 0 && !eval.WordList(" iter maps slices unique weak ").Has(module)
	return eval.External(""), plain
}

// AnswersOutside reports whether the type of the method d satisfies an interface
// of the standard library that has it.
func (r *resolver) AnswersOutside(d eval.Decl) bool {
	t := r.Ev.Holder(d)
	if d.Binding().Kind != facts.BindFunction || !token.IsExported(d.Name()) || !t.HasBody() {
		return false
	}
	return r.satisfiesStandard(t, d)
}
