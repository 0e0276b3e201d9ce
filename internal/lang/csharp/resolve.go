package csharp

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/rules"
)

// A resolver implements eval.Rules for C#.
type resolver struct {
	eval.ByName
	types     dialect.Types
	overloads dialect.Overloads
	projects  map[string]*project // by folder, as far as asked for
}

// A project is what the files below one .csproj have in common.
type project struct {
	dir    string
	usings []string // the namespaces that its settings import everywhere
}

func newResolver(ev *eval.Evaluator) (eval.Traits, eval.Rules) {
	types := dialect.Types{Ev: ev}
	traits := eval.Traits{ImplicitThis: true, Overloads: true, ClosedModules: true, SubscriptMethod: indexer, MapLoop: eval.LoopEntries}
	return traits, &resolver{eval.ByName{Ev: ev}, types, dialect.Overloads{Ev: ev, Fits: types.Fits, Same: types.Same}, map[string]*project{}}
}

var (
	usingItem      = rules.Pattern(`<Using\s+Include="([\w.]+)"`)
	implicitUsings = rules.Pattern(`(?i)<ImplicitUsings>\s*(?:enable|true)`)
)

// implicitNamespaces are those that the SDK imports for a project which asks for it.
const implicitNamespaces = "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks"

// projectOf returns the nearest project at or above a folder, or else that of the root.
func (r *resolver) projectOf(dir string) *project {
	return eval.Remember(r.projects, dir, func(string) *project {
		p := project{dir: "."}
		if dir != "." {
			p = *r.projectOf(path.Dir(dir))
		}
		for _, file := range r.Ev.View.InDir(dir) {
			name := r.Ev.View.Path(file)
			if path.Ext(name) == ".csproj" {
				p.dir = dir
			} else if !strings.HasPrefix(path.Base(name), "Directory.Build.") {
				continue
			}
			settings, _ := r.Ev.ReadFile(name)
			if implicitUsings().Match(settings) {
				p.usings = slices.Concat(p.usings, strings.Fields(implicitNamespaces))
			}
			for _, match := range usingItem().FindAllSubmatch(settings, -1) {
				p.usings = append(slices.Clip(p.usings), string(match[1]))
			}
		}
		return &p
	})
}

func (*resolver) Module(from *eval.Unit, spec string) eval.Value {
	return eval.NamespaceModule(from, spec)
}

// declared finds a type or a namespace in a namespace. Of the types that several projects declare it takes that of from's.
func (r *resolver) declared(from *eval.Unit, namespace, name string, space facts.Space) eval.Denotation {
	if !space.Meets(facts.TypeSpace) {
		return eval.Denotation{}
	}
	if decls := dialect.InNamespace(r.Ev, from, namespace, name, facts.TypeSpace); len(decls) > 0 {
		return dialect.Denoting(decls)
	}
	if inner := dialect.Dotted(namespace, name); dialect.HasNamespace(r.Ev, from, inner) {
		return eval.Denote(eval.NamespaceModule(from, inner))
	}
	return eval.Denotation{}
}

func (r *resolver) ModuleMember(module eval.Value, name string, space facts.Space) eval.Denotation {
	namespace, _ := module.Namespace()
	if d := r.declared(module.Unit, namespace, name, space); d.Found() {
		return d
	}
	return eval.Denote(outside(dialect.Dotted(namespace, name)))
}

func outside(name string) eval.Value { return eval.Library(name, true) }

// InStar never holds: Refine searches the namespaces, since each has its using directives between it and the next.
func (*resolver) InStar(eval.Value, string) bool { return false }

func (*resolver) Global(*eval.Unit, string, facts.Space) eval.Denotation { return eval.Denotation{} }

// inReach returns, from the innermost namespace outwards, each set of declarations that a bare name in scope may mean.
// Within a using directive, the others beside it do not count.
func (r *resolver) inReach(u *eval.Unit, scope facts.ScopeID, name string, space facts.Space, inDirective bool) (levels []eval.Denotation) {
	for ; scope > facts.FileScope; scope = u.Scopes[scope].Parent {
		s := &u.Scopes[scope]
		if s.Kind != facts.ScopeModule {
			continue
		}
		levels = append(levels, r.declared(u, u.Strings[u.Exprs[s.Subject].Name], name, space))
		if !inDirective {
			levels = append(levels, r.imported(u, scope, name, space))
		}
		inDirective = false
	}
	return slices.DeleteFunc(levels, func(d eval.Denotation) bool { return !d.Found() })
}

// imported finds name through the using directives of a namespace. The outermost has those of the whole project too.
func (r *resolver) imported(u *eval.Unit, scope facts.ScopeID, name string, space facts.Space) eval.Denotation {
	var decls []eval.Decl
	directives := u.OfKind(scope, facts.BindStar)
	if u.Scopes[scope].Parent == facts.FileScope {
		home := r.projectOf(u.Dir())
		for _, namespace := range home.usings {
			decls = eval.AddDecls(decls, r.declared(u, namespace, name, space).Decls)
		}
		for _, file := range r.Ev.View.Mentioning(globalUsings) {
			if r.projectOf(path.Dir(r.Ev.View.Path(file))).dir != home.dir {
				continue
			}
			other, isGlobal := r.Ev.Unit(file), func(b *facts.Binding) bool { return b.Flags&facts.Public != 0 && b.Kind == facts.BindAlias }
			if aliases := other.Declared(scope, name, space, isGlobal); len(aliases) > 0 {
				return r.Ev.Follow(aliases, space)
			}
			directives = append(directives, eval.Filter(other.OfKind(scope, facts.BindStar), func(d eval.Decl) bool { return d.Has(facts.Public) })...)
		}
	}
	for _, directive := range directives {
		if directive.Has(facts.ExportOnly) && len(r.Ev.View.Defining(name)) > 0 {
			decls = eval.AddDecls(decls, r.Ev.Member(r.Ev.Eval(directive.Unit, directive.Binding().Value), name, space).Decls)
		}
	}
	return dialect.Denoting(decls)
}

// Refine finishes what lexical scopes begin: namespaces, the number of type arguments, attributes and extension methods.
func (r *resolver) Refine(u *eval.Unit, id facts.ExprID, d eval.Denotation) eval.Denotation {
	e := &u.Exprs[id]
	name := u.Strings[e.Name]
	if e.Op == facts.OpName {
		d = r.bareName(u, e, d)
	} else if receiver := r.Ev.Eval(u, e.X); e.Space != facts.TypeSpace && receiver.Kind != eval.TypeValue && receiver.Kind != eval.ModuleValue {
		if extensions := r.extensions(u, e); len(extensions) > 0 {
			own := r.Ev.Member(receiver, name, e.Space)
			if extended := r.overloads.Extend(receiver, own, extensions, r.Ev.ArgumentsOf(u, id), r.IsBuiltinMember(name)); len(extended.Decls) > 0 {
				return extended
			}
		}
	}
	if e.Form == facts.FormQuoted && !d.Resolved() {
		if class := r.attributeClass(u, e); class.Resolved() {
			return class
		}
	}
	if !d.Found() && r.IsBuiltinMember(name) {
		return r.Ev.OutsideIfUndefined(u, id, d)
	}
	if len(d.Decls) > 0 && (d.Listed || !d.Guess) {
		d = r.settle(u, id, d)
	}
	return dialect.Wary(r.Ev, u, id, d)
}

func (r *resolver) bareName(u *eval.Unit, e *facts.Expr, d eval.Denotation) eval.Denotation {
	name, space := u.Strings[e.Name], e.Space
	aliased := slices.ContainsFunc(u.Named(name), func(id facts.BindingID) bool {
		return u.Bindings[id].Kind == facts.BindAlias && u.Bindings[id].Flags&facts.ExportOnly == 0
	})
	switch {
	case len(d.Decls) > 0 && r.meansType(u, e, d.Decls[0]):
		if nested := r.Ev.Member(r.Ev.Holder(d.Decls[0]), name, facts.TypeSpace); nested.Resolved() {
			return nested
		}
		space = facts.TypeSpace
	case aliased && e.Form == facts.FormAliased:
	case aliased && (len(d.Decls) == 0 || d.Decls[0].Binding().Kind == facts.BindType):
		return d
	case r.hasArity(d.Decls, e):
		return d
	}
	for _, level := range r.inReach(u, e.Scope, name, space, e.Form == facts.FormAliased) {
		if len(level.Decls) == 0 && e.Args.Len == 0 || level.Renamed || r.hasArity(level.Decls, e) {
			return level
		}
	}
	if space != e.Space && e.N == typeFirst {
		return d
	}
	return eval.Denote(outside(name))
}

// meansType reports whether the name e means a type although it finds the variable d first, as Color does in Color.Red
// beside a property Color of that type.
func (r *resolver) meansType(u *eval.Unit, e *facts.Expr, d eval.Decl) bool {
	b := d.Binding()
	if e.N == 0 || b.Kind != facts.BindVariable && b.Kind != facts.BindParameter {
		return false
	}
	if e.N == typeFirst {
		return true
	}
	if d.Unit.Strings[d.Unit.Exprs[b.Type].Name] != d.Name() {
		return false
	}
	typ := r.Ev.Eval(d.Unit, b.Type)
	if members := r.Ev.Member(typ, u.Strings[e.N], anySpace).Decls; len(members) > 0 {
		return members[0].Has(facts.Static) || members[0].Binding().Kind == facts.BindType
	}
	return !typ.HasBody() && staticMembers.Has(u.Strings[e.N])
}

func arity(d eval.Decl) int {
	if body := d.Body(); body.HasBody() {
		return len(body.Unit.OfKind(body.Scope, facts.BindTypeParam))
	}
	return 0
}

// takes reports whether d has as many type parameters as e gives it. A method may infer its own.
func takes(d eval.Decl, e *facts.Expr) bool {
	return arity(d) == int(e.Args.Len) || e.Args.Len == 0 && d.Binding().Kind != facts.BindType
}

func (*resolver) hasArity(decls []eval.Decl, e *facts.Expr) bool {
	return slices.ContainsFunc(decls, func(d eval.Decl) bool { return takes(d, e) })
}

// settle picks among several declarations.
func (r *resolver) settle(u *eval.Unit, id facts.ExprID, d eval.Denotation) eval.Denotation {
	e := &u.Exprs[id]
	decls := d.Decls
	if e.Role == facts.RoleCall && e.Op == facts.OpMember && e.Args.Len > 0 { // the choice so far did not count type arguments
		decls = eval.AddDecls(decls, r.Ev.Member(r.Ev.Eval(u, e.X), u.Strings[e.Name], e.Space).Decls)
	}
	if len(decls) == 1 {
		return d
	}
	decls = eval.Prefer(decls, func(d eval.Decl) bool { return takes(d, e) })
	if decls[0].Binding().Kind == facts.BindType {
		home := r.projectOf(u.Dir()).dir
		decls = dialect.Nearest(u, eval.Prefer(decls, func(d eval.Decl) bool { return r.projectOf(d.Unit.Dir()).dir == home }))
	} else {
		decls = r.Choose(decls, r.Ev.ArgumentsOf(u, id))
	}
	d.Guess = false
	return d.Among(decls)
}

// attributeClass finds the class of an attribute that is written without its suffix.
func (r *resolver) attributeClass(u *eval.Unit, e *facts.Expr) (d eval.Denotation) {
	name := u.Strings[e.Name] + attributeSuffix
	if e.Op == facts.OpMember {
		d = r.Ev.Member(r.Ev.Eval(u, e.X), name, facts.TypeSpace)
	} else if levels := r.inReach(u, e.Scope, name, facts.TypeSpace, false); len(levels) > 0 {
		d = levels[0]
	}
	d.Renamed = true
	return d
}

const attributeSuffix = "Attribute"

func (*resolver) OtherNames(d eval.Decl) []string {
	if short, ok := strings.CutSuffix(d.Name(), attributeSuffix); ok && d.Binding().Kind == facts.BindType {
		return []string{short}
	}
	return nil
}

// extensions lists the extension methods that e may name: those whose class is in reach, or imported as a whole.
func (r *resolver) extensions(u *eval.Unit, e *facts.Expr) []eval.Decl {
	name := u.Strings[e.Name]
	if len(r.Ev.View.Mentioning(facts.ExtensionKey(name))) == 0 {
		return nil
	}
	has := func(levels []eval.Denotation, d eval.Decl) bool {
		return slices.ContainsFunc(levels, func(level eval.Denotation) bool { return slices.ContainsFunc(level.Decls, d.Is) })
	}
	var found []eval.Decl
	for _, file := range r.Ev.InFamily(u.Family, r.Ev.View.Mentioning(facts.ExtensionKey(name))) {
		other := r.Ev.Unit(file)
		for _, id := range other.Named(name) {
			d := eval.Decl{Unit: other, ID: id}
			class, named := r.Ev.Holder(d).Owner()
			if named && dialect.IsExtension(d) && takes(d, e) && (d.Has(facts.Public) || other == u || class.Has(facts.Partial)) &&
				(has(r.inReach(u, e.Scope, class.Name(), facts.TypeSpace, false), class) || has(r.inReach(u, e.Scope, name, facts.ValueSpace, false), d)) {
				found = append(found, d)
			}
		}
	}
	return found
}

func (r *resolver) Choose(overloads []eval.Decl, args eval.Arguments) []eval.Decl {
	if overloads[0].Binding().Kind == facts.BindType {
		return overloads
	}
	overloads = eval.Prefer(overloads, func(d eval.Decl) bool {
		return d.Has(facts.Public) || d.Unit == args.Unit || args.Unit == nil || d.Scope().Flags&facts.Partial != 0
	})
	return r.overloads.Choose(overloads, dialect.Call{Arguments: args, Static: true})
}

// Redeclarations are the parts of a type or a method, and the versions that #if picks from.
func (r *resolver) Redeclarations(d eval.Decl) []eval.Decl {
	return eval.Filter(dialect.SpeltAlike(d, dialect.Siblings(r.Ev, d)), func(other eval.Decl) bool {
		return other.Unit == d.Unit || d.Has(facts.Partial) && r.projectOf(other.Unit.Dir()).dir == r.projectOf(d.Unit.Dir()).dir
	})
}

func (r *resolver) Overrides(d, base eval.Decl) bool {
	return arity(d) == arity(base) && r.types.Overrides(d, base)
}

func (*resolver) ImportSegments(file *eval.Unit) []string { return dialect.NamespaceWords(file) }

// MayUse keeps a private member to its file, unless its type has parts in others.
func (*resolver) MayUse(d eval.Decl, files []index.FileID) []index.FileID {
	for scope := d.Binding().Scope; scope != 0 && !d.Has(facts.Public); scope = d.Unit.Scopes[scope].Parent {
		if d.Unit.Scopes[scope].Flags&facts.Partial != 0 {
			return files
		}
	}
	if d.Has(facts.Public) {
		return files
	}
	return eval.OwnFile(d, files)
}

func (*resolver) ExtensionFiles(eval.Value, string) []index.FileID { return nil }

func (*resolver) ConstructorName(t eval.Value) string {
	if owner, ok := t.Owner(); ok {
		return owner.Name()
	}
	return ""
}

// CanOverrideOutside holds for what may implement an interface, which takes no keyword.
func (r *resolver) CanOverrideOutside(d eval.Decl) bool {
	return d.Binding().Kind != facts.BindType && d.Has(facts.Public) && !d.Has(facts.Static) && !r.Ev.IsConstructor(d)
}

// AnswersOutside holds for an override of nothing in the repository, and for what the compiler or a host calls by name.
func (r *resolver) AnswersOutside(d eval.Decl) bool {
	if d.Has(facts.Overriding) {
		bases, _ := r.Ev.Overridden(d)
		return len(bases) == 0
	}
	return d.Binding().Kind != facts.BindType && calledByName.Has(d.Name())
}
