package kotlin

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

var mover = &dialect.Mover{
	Family: "java", Separator: ".", Opens: true, Neighbours: neighbours,
	Unwritten: " compareTo component1 component2 component3 contains dec div get getValue inc invoke iterator minus minusAssign not plus plusAssign " +
		"provideDelegate rangeTo rem set setValue times unaryMinus ",
	Clauses: clauses, Statement: "package %s", Header: header, Place: place, Follow: follow,
	Import:      func(pkg string, s *facts.Symbol) string { return strings.TrimPrefix(pkg+"."+s.Name, ".") },
	IsExtension: func(s *facts.Symbol) bool { return s.Parent == facts.ModuleIndex && s.Name != s.Qualified },
}

func clauses(root syntax.Node) []dialect.Clause {
	if clause := root.Child("package_header"); clause.OK() {
		return []dialect.Clause{{Node: clause, Name: clause.Child("identifier")}}
	}
	return nil
}

// header takes along the annotations of the file that allow its code.
func header(from *moving.File) string {
	var annotations string
	for _, a := range dialect.Children(from.Root(), "file_annotation") {
		if written := strings.TrimSpace(a.Text()); !strings.Contains(written, "Jvm") {
			annotations += written + "\n\n"
		}
	}
	return from.Licence() + annotations
}

// sourceRoot returns the folder named kotlin or java, below src, that holds dir. It is "" if there is none.
func sourceRoot(dir string) string {
	parts := strings.Split(dir, "/")
	for i := 2; i < len(parts); i++ {
		if parts[i-2] == "src" && (parts[i] == "kotlin" || parts[i] == "java") {
			return path.Join(parts[:i+1]...)
		}
	}
	return ""
}

// place follows the folders, which may leave out the start of the package.
func place(m *dialect.Mover, f *moving.File, name, was string) (string, error) {
	root := sourceRoot(f.Dir())
	if f.Work().NewPath(root) == root && sourceRoot(path.Dir(name)) != root {
		f.Doubt(f.Doc.Lines(1, 1), "", leavesRoot)
	}
	return m.Mirrored(f, root, path.Dir(name), was)
}

const leavesRoot = "the code leaves its source folder, so its users may not be built with it"

func follow(r *dialect.Relocation) error {
	for _, f := range r.Sources {
		if r.To != nil && sourceRoot(r.To.Dir()) != sourceRoot(f.Dir()) {
			f.Doubt(f.Doc.Lines(1, 1), "", leavesRoot)
		}
		for _, t := range r.Tops(f) {
			if err := checkTies(r, t); err != nil {
				return err
			}
		}
		doubtFacade(r, f)
		doubtOperators(r, f)
	}
	return r.CheckLocal(func(s *facts.Symbol) bool { return s.Flags&facts.Exported == 0 })
}

// checkTies refuses to part the declarations of one thing for several platforms, or a sealed type and those that derive from it.
func checkTies(r *dialect.Relocation, t dialect.Top) error {
	if t.Was == t.Now {
		return nil
	}
	for _, other := range r.Namesakes(t) {
		if other.Was == t.Was && other.Now != t.Now && dialect.Says(t.Symbol, "expect", "actual") {
			return t.File.Refuse(api.InvalidRequest, t.NameSpan.Start, "%s is declared for another platform in %s, which must keep its package. Move within the package.", t.Name, other.File.Path)
		}
	}
	files := []*moving.File{t.File}
	if dialect.Says(t.Symbol, "sealed") {
		files = r.Work.Holding(r.Family, t.Name)
	}
	for _, f := range files {
		for _, use := range f.References() {
			if use.Role != facts.RoleInherit && use.Role != facts.RoleImplement || len(use.Targets) != 1 {
				continue
			}
			base, home := r.Work.View.Symbol(use.Targets[0]), r.Work.Open(r.Work.View.Path(use.Targets[0].File))
			if dialect.Says(base, "sealed") && r.Now(f, use.Span.Start) != r.Now(home, base.NameSpan.Start) {
				return f.Refuse(api.InvalidRequest, use.Span.Start, "%s is sealed, so the type at %s must stay in its package. Move both, or within the package.", base.Name, f.At(use.Span.Start))
			}
		}
	}
	return nil
}

var jvmName = rules.Pattern(`@file:\s*(?:kotlin\.jvm\.)?JvmName\("(\w+)"`)

// doubtFacade doubts the class by which Java and build scripts know the functions and properties of a file.
func doubtFacade(r *dialect.Relocation, f *moving.File) {
	stem := moving.Stem(path.Base(f.Path))
	facade, renamed := strings.ToUpper(stem[:min(1, len(stem))])+stem[min(1, len(stem)):]+"Kt", path.Base(f.NewPath()) != path.Base(f.Path)
	if match := jvmName().FindSubmatch(f.Src); match != nil {
		facade, renamed = string(match[1]), false
	}
	for _, t := range r.Tops(f) {
		if t.Kind.Container() || t.Was == t.Now && !t.Leaves() && !renamed {
			continue
		}
		for _, user := range r.Work.Holding("", facade) {
			if ext := path.Ext(user.Path); ext != ".kt" && ext != ".md" && ext != ".api" {
				if at := slices.Collect(text.Words(user.Src, facade)); len(at) > 0 && (t.Name == "main" || text.HasWord(user.Src, t.Name) || !t.Kind.Callable()) {
					user.Doubt(at[0], "", "it knows the code by the class "+facade)
				}
			}
		}
	}
}

// doubtOperators doubts the top-level operators that the move parts from the other code of their package, which uses them without a name.
func doubtOperators(r *dialect.Relocation, f *moving.File) {
	i := slices.IndexFunc(r.Tops(f), func(t dialect.Top) bool { return t.Was != t.Now })
	if i < 0 {
		return
	}
	moved := r.Tops(f)[i]
	for _, other := range r.Work.Holding(r.Family, "operator") {
		for _, t := range r.Tops(other) {
			receiver, _, _ := strings.Cut(t.Qualified, ".")
			if t.Was == moved.Was && t.Kind.Callable() && dialect.Says(t.Symbol, "operator") && (t.Was != t.Now || text.HasWord(f.Src, receiver)) {
				other.Doubt(t.NameSpan, "", "an operator is used without its name, so ctx cannot tell who must import it")
			}
		}
	}
}
