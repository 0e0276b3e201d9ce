package golang

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A relocation takes declarations, or a file of them, from one package to another or the same.
type relocation struct {
	w       *moving.Work
	modules *goModules
	from    *moving.File
	dir     string // where they go
	name    string // the package that they join
	// unlinked has the top-level names of the old package's files that the graph does not link.
	unlinked map[string]*moving.File
}

func modulesOf(w *moving.Work) *goModules {
	return &goModules{ev: eval.New(w.View), paths: map[string]string{}}
}

func newRelocation(w *moving.Work, from *moving.File, to string) (*relocation, error) {
	r := &relocation{w: w, modules: modulesOf(w), from: from, dir: path.Dir(to), name: packageOf(from), unlinked: map[string]*moving.File{}}
	for _, f := range w.InFolder(family, from.Dir()) {
		if !f.Indexed {
			for _, s := range f.Facts().Outline.Symbols {
				r.unlinked[s.Qualified] = f
			}
		}
	}
	if r.dir == from.Dir() {
		return r, nil
	}
	if root := r.modules.rootOf(r.dir); root != r.modules.rootOf(from.Dir()) || r.modules.moduleIn(root) == noModule {
		return nil, from.Refuse(api.InvalidRequest, 0, "%s and %s are not in one Go module, so ctx cannot tell how one would import the other. Move within the module.", from.Dir(), r.dir)
	}
	if name := packageIn(w, r.dir); name != "" || r.name != "main" || !text.HasWord(from.Src, "func main") || len(w.Moves) == 0 {
		r.name = cmp.Or(name, nameFor(r.modules.pathOf(r.dir)))
	}
	if !token.IsIdentifier(r.name) {
		return nil, from.Refuse(api.InvalidRequest, 0, "%q cannot name a package. Choose another folder.", r.name)
	}
	if strings.HasSuffix(packageOf(from), "_test") {
		r.name += "_test"
	}
	return r, nil
}

// nameFor returns what a new package is called.
func nameFor(importPath string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return -1
	}, assumedName(importPath))
}

// leaves reports whether the code changes its package.
func (r *relocation) leaves() bool { return r.dir != r.from.Dir() || r.name != packageOf(r.from) }

// moves reports whether the byte at an offset is part of what moves.
func (r *relocation) moves(f *moving.File, offset int) bool {
	return f.Carries(offset) || f.NewPath() != f.Path
}

// A home is a package.
type home struct{ dir, name string }

func (r *relocation) homeOf(f *moving.File, offset int) home {
	if r.moves(f, offset) {
		return home{r.dir, r.name}
	}
	return home{f.Dir(), packageOf(f)}
}

func (r *relocation) declares(dir, name string) bool {
	return slices.ContainsFunc(r.w.InFolder(family, dir), func(f *moving.File) bool {
		return slices.ContainsFunc(f.Facts().Outline.Symbols, func(s facts.Symbol) bool { return s.Qualified == name && !r.moves(f, s.NameSpan.Start) })
	})
}

// follow qualifies each name that comes to lie in another package than its user, and the other way round.
func (r *relocation) follow() error {
	w, oldPath := r.w, r.modules.pathOf(r.from.Dir())
	defer func() {
		for _, f := range w.Opened() {
			if w.InFamily(family, f.Path) {
				keepFormatted(f)
			}
		}
	}()
	if !r.leaves() {
		return nil
	}
	names, err := r.checkNames()
	if err != nil {
		return err
	}
	users := w.InFolder(family, r.from.Dir())
	for _, f := range users {
		r.doubtOwnPath(f)
	}
	for _, f := range w.Holding(family, `"`+oldPath+`"`) {
		if !slices.Contains(users, f) && slices.ContainsFunc(names, f.Has) {
			users = append(users, f)
		}
	}
	for _, f := range users {
		if err := r.followIn(f, names); err != nil {
			return err
		}
	}
	for _, name := range names {
		w.Respell(oldPath+"."+name, r.modules.pathOf(r.dir)+"."+name, nil) // go:linkname, and the linker's -X
		r.doubtPrinted(name)
	}
	return r.checkMembers()
}

// doubtPrinted doubts the strings of tests that have a type under the name of its old package, as %T prints it.
func (r *relocation) doubtPrinted(name string) {
	was := packageOf(r.from) + "." + name
	if r.name == packageOf(r.from) || !slices.ContainsFunc(r.from.Facts().Outline.Symbols, func(s facts.Symbol) bool { return s.Qualified == name && isType(&s) }) {
		return
	}
	for _, f := range r.w.Holding(family, was) {
		for _, at := range f.Occurrences(was) {
			if literal, ok := f.LiteralAt(at.Start); ok && literal.Kind == facts.String && strings.HasSuffix(f.Path, "_test.go") && !f.Touched(at) {
				f.Doubt(at, r.name+"."+name, "a test may expect the type to be printed so")
			}
		}
	}
}

func isType(s *facts.Symbol) bool { return s.Kind.Container() || s.Kind == api.KindType }

// clashesThroughDot reports whether a package that takes all names of the new one declares a name too.
func (r *relocation) clashesThroughDot(name string) bool {
	return token.IsExported(name) && slices.ContainsFunc(r.w.Holding(family, `. "`+r.modules.pathOf(r.dir)+`"`), func(f *moving.File) bool {
		return r.declares(f.Dir(), name)
	})
}

// doubtOwnPath doubts the calls by which code that changes its folder learns the path of its own file.
func (r *relocation) doubtOwnPath(f *moving.File) {
	for _, at := range f.Occurrences("runtime.Caller") {
		if _, isText := f.LiteralAt(at.Start); !isText && r.moves(f, at.Start) && r.dir != f.Dir() && bytes.HasPrefix(f.Src[at.End:], []byte("(0)")) {
			f.Doubt(at, "", "runtime.Caller(0) will name another folder")
		}
	}
}

// checkNames returns the top-level names that move, and refuses those that cannot.
func (r *relocation) checkNames() (names []string, err error) {
	types := map[string]bool{}
	files := slices.DeleteFunc(r.w.InFolder(family, r.from.Dir()), func(f *moving.File) bool { return packageOf(f) != packageOf(r.from) })
	for _, f := range files {
		for _, s := range f.Facts().Outline.Symbols {
			if s.Name != s.Qualified || !r.moves(f, s.NameSpan.Start) || s.Name == "init" {
				continue
			}
			imported := slices.ContainsFunc(r.w.InFolder(family, r.dir), func(other *moving.File) bool {
				return slices.ContainsFunc(syntaxOf(other).ast.Imports, func(spec *ast.ImportSpec) bool { return nameOf(other, spec) == s.Name })
			})
			switch {
			case r.dir != f.Dir() && (imported || r.declares(r.dir, s.Name)):
				return nil, f.Refuse(api.NameConflict, s.NameSpan.Start, "the package %s has a %s of its own. Rename one of the two first.", r.modules.pathOf(r.dir), s.Name)
			case r.dir != f.Dir() && r.clashesThroughDot(s.Name):
				return nil, f.Refuse(api.NameConflict, s.NameSpan.Start, "a package that has a dot import of %s has a %s of its own. Rename one of the two first.", r.modules.pathOf(r.dir), s.Name)
			case r.declares(f.Dir(), s.Name) && slices.ContainsFunc(files, func(other *moving.File) bool { return other != f && text.HasWord(other.Src, s.Name) }):
				return nil, f.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s is declared again for other build conditions, and all must stay in one package. Move the folder, or stay in it.", s.Name)
			case s.Flags&facts.Bodiless != 0:
				return nil, f.Refuse(api.InvalidRequest, s.NameSpan.Start, "the body of %s lies outside Go, and is tied to its package. Move the folder, or stay in it.", s.Name)
			}
			names, types[s.Name] = append(names, s.Name), true
		}
	}
	for _, f := range files {
		for _, s := range f.Facts().Outline.Symbols {
			if owner, _, isMethod := strings.Cut(s.Qualified, "."); isMethod && types[owner] != r.moves(f, s.NameSpan.Start) {
				return nil, f.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s at %s would be parted from its type. Move the type as a symbol, which takes its methods along.", s.Qualified, f.At(s.NameSpan.Start))
			}
		}
	}
	return names, nil
}

func (r *relocation) followIn(f *moving.File, names []string) error {
	if !f.Indexed {
		for _, name := range names {
			for word := range text.Words(f.Src, name) {
				if _, isText := f.LiteralAt(word.Start); !isText {
					return f.Refuse(api.InvalidRequest, word.Start, "%s is generated or not indexed, and may use %s. Keep %[2]s in its package, or have ctx.toml index that file.", f.At(word.Start), name)
				}
			}
		}
		return nil
	}
	qualified := map[int]*ast.SelectorExpr{}
	for _, s := range selectors(f) {
		qualified[syntaxOf(f).offset(s.Sel.Pos())] = s
	}
	for _, use := range f.References() {
		owner, at, ok := r.declarationOf(use)
		if !ok || r.moves(owner, at) == r.moves(f, use.Span.Start) && use.In == "" || !r.moves(owner, at) && !r.moves(f, use.Span.Start) {
			continue
		}
		if err := r.requalify(f, use, qualified[use.Span.Start], owner, at); err != nil {
			return err
		}
	}
	return nil
}

// declarationOf returns where the package-level name that a reference means is declared.
func (r *relocation) declarationOf(use graph.Reference) (f *moving.File, offset int, ok bool) {
	if len(use.Targets) == 0 {
		f = r.unlinked[use.Name]
		return f, 0, f != nil && use.Free && path.Dir(r.w.View.Path(use.File)) == f.Dir()
	}
	s := r.w.View.Symbol(use.Targets[0])
	isValue := use.Certainty == api.CertaintyExact && (s.Kind == api.KindConstant || s.Kind == api.KindVariable) // a type as a key is an embedded field
	if s.Name != s.Qualified || s.Name != use.Name || use.Position == graph.Selected && use.In == "" || use.Position == graph.Keyed && !isValue {
		return nil, 0, false
	}
	return r.w.Open(r.w.View.Path(use.Targets[0].File)), s.NameSpan.Start, true
}

func (r *relocation) requalify(f *moving.File, use graph.Reference, selector *ast.SelectorExpr, owner *moving.File, at int) error {
	user, target := r.homeOf(f, use.Span.Start), r.homeOf(owner, at)
	span := use.Span
	switch {
	case use.In == "" && (owner.Dir() != f.Dir() || packageOf(owner) != packageOf(f)):
		if !r.moves(owner, at) && f.NewPath() != f.Path && user != target {
			return nil
		}
		return f.Refuse(api.InvalidRequest, span.Start, "%s at %s comes from a dot import. Give that import a name first.", use.Name, f.At(span.Start))
	case selector != nil && user != target && !r.moves(owner, at):
		return nil
	case selector != nil:
		span = syntaxOf(f).span(selector)
		f.Release(qualifierOf(selector))
	}
	switch {
	case user == target:
		f.Replace(span, use.Name)
		return nil
	case !token.IsExported(use.Name):
		return f.Refuse(api.NameConflict, span.Start, "%s is private to its package, and its use at %s would be in another. Export it with `ctx rename`, or move the two together.", use.Name, f.At(span.Start))
	case target.name == "main" || Language{}.IsTest(owner.Path) && (user.dir != target.dir || user.name != target.name+"_test"):
		return f.Refuse(api.InvalidRequest, span.Start, "%s at %s would lie in a program or a test, which no package can import. Move the two together, or move it to another package.", use.Name, f.At(span.Start))
	}
	f.Replace(span, r.qualifier(f, f.Home(span.Start), target)+"."+use.Name)
	return nil
}

// qualifier returns the name under which code from f knows a package once it lies in the file into, which imports it if need be.
func (r *relocation) qualifier(f, into *moving.File, target home) string {
	line := importLine{path: r.modules.pathOf(target.dir)}
	name := target.name
	if spec := importOf(into, line.path); spec != nil && !shadows(f, nameOf(into, spec)) {
		into.Keep(nameOf(into, spec))
		return nameOf(into, spec)
	}
	for declaresLocally(f, name, f != into) || f != into && declaresLocally(into, name, false) || r.declares(path.Dir(into.NewPath()), name) || builtins.Has(name) {
		name += "pkg"
	}
	if name != assumedName(line.path) {
		line.alias = name
	}
	into.Import(line.String())
	return name
}

// shadows reports whether some parameter or variable of a file's functions has a name.
func shadows(f *moving.File, name string) bool {
	links := f.Work().View.Links(f.ID)
	return slices.ContainsFunc(links.Bindings, func(b facts.Binding) bool {
		return links.Strings[b.Name] == name && b.Scope != facts.FileScope && !links.Scopes[b.Scope].Kind.HoldsMembers()
	})
}

// declaresLocally reports whether a file, or the code that leaves it, gives a name any meaning that a new import would clash with.
func declaresLocally(f *moving.File, name string, carried bool) bool {
	if !f.Indexed {
		return false
	}
	links := f.Work().View.Links(f.ID)
	return slices.ContainsFunc(links.Bindings, func(b facts.Binding) bool {
		return links.Strings[b.Name] == name && !links.Scopes[b.Scope].Kind.HoldsMembers() && f.Carries(int(b.At)) == carried
	}) || slices.ContainsFunc(f.ReferencesTo(name), func(use graph.Reference) bool { return use.Free && f.Carries(use.Span.Start) == carried })
}

// checkMembers refuses if an unexported field or method would be used, or have to be implemented, from another package.
func (r *relocation) checkMembers() error {
	type side struct {
		name  string
		moves bool
	}
	declared, required, hidden := map[side]bool{}, map[side]bool{}, map[side]bool{}
	files := slices.DeleteFunc(r.w.InFolder(family, r.from.Dir()), func(f *moving.File) bool { return packageOf(f) != packageOf(r.from) })
	for _, f := range files {
		eachMember(f, func(owner string, name *ast.Ident, inInterface bool) {
			if moves := r.moves(f, syntaxOf(f).offset(name.Pos())); !name.IsExported() {
				declared[side{name.Name, moves}], hidden[side{owner, moves}] = true, true
				required[side{name.Name, moves}] = required[side{name.Name, moves}] || inInterface
			}
		})
	}
	refuse := func(f *moving.File, at int, name string) error {
		return f.Refuse(api.NameConflict, at, "%s is private to its package, and %s would be in another. Export it with `ctx rename`, or move the two together.", name, f.At(at))
	}
	var err error
	for _, f := range files {
		for _, use := range f.References() {
			moves := r.moves(f, use.Span.Start)
			if use.Position == graph.Bare || !declared[side{use.Name, !moves}] {
				continue
			}
			if use.Certainty != api.CertaintyExact || len(use.Declarations) == 0 || slices.ContainsFunc(use.Declarations, func(p graph.Place) bool {
				return r.moves(r.w.Open(r.w.View.Path(p.File)), p.Offset) != moves
			}) {
				return refuse(f, use.Span.Start, use.Name)
			}
		}
		parsed := syntaxOf(f)
		eachMember(f, func(_ string, name *ast.Ident, _ bool) {
			if at := parsed.offset(name.Pos()); err == nil && required[side{name.Name, !r.moves(f, at)}] {
				err = refuse(f, at, "the method "+name.Name+" of an interface")
			}
		})
		eachUnkeyed(parsed.ast, func(name *ast.Ident) {
			if at := parsed.offset(name.Pos()); err == nil && hidden[side{name.Name, !r.moves(f, at)}] {
				err = refuse(f, at, "a field of "+name.Name)
			}
		})
	}
	return err
}

// eachMember visits the fields and methods that a file declares. owner is the struct type of a field.
func eachMember(f *moving.File, visit func(owner string, name *ast.Ident, inInterface bool)) {
	owners := map[ast.Node]string{}
	for n := range ast.Preorder(syntaxOf(f).ast) {
		switch n := n.(type) {
		case *ast.TypeSpec:
			owners[n.Type] = n.Name.Name
		case *ast.FuncDecl:
			if n.Recv != nil {
				visit("", n.Name, false)
			}
		case *ast.StructType:
			for _, field := range n.Fields.List {
				for _, name := range field.Names {
					visit(owners[n], name, false)
				}
				if len(field.Names) == 0 {
					visit(owners[n], &ast.Ident{NamePos: field.Pos(), Name: embeddedName(field.Type)}, false)
				}
			}
		case *ast.InterfaceType:
			for _, method := range n.Methods.List {
				for _, name := range method.Names {
					visit("", name, true)
				}
			}
		}
	}
}

func embeddedName(t ast.Expr) string {
	for n := range ast.Preorder(t) {
		if s, ok := n.(*ast.SelectorExpr); ok {
			return s.Sel.Name
		}
	}
	return receiverName(t)
}

// eachUnkeyed visits the type names of the literals that list values without keys, at any depth.
func eachUnkeyed(root ast.Node, visit func(*ast.Ident)) {
	unkeyed := func(e ast.Expr) bool {
		literal, ok := e.(*ast.CompositeLit)
		if !ok || len(literal.Elts) == 0 {
			return false
		}
		_, keyed := literal.Elts[0].(*ast.KeyValueExpr)
		return !keyed
	}
	for n := range ast.Preorder(root) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok || literal.Type == nil {
			continue
		}
		_, direct := literal.Type.(*ast.Ident)
		if _, generic := literal.Type.(*ast.IndexExpr); (direct || generic) && unkeyed(literal) || slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				e = pair.Value
			}
			return unkeyed(e) && e.(*ast.CompositeLit).Type == nil
		}) {
			for part := range ast.Preorder(literal.Type) {
				if name, ok := part.(*ast.Ident); ok {
					visit(name)
				}
			}
		}
	}
}
