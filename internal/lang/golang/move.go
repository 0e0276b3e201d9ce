package golang

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang/moving"
)

// mover implements moving.Mover.
type mover struct{}

const family = "go"

func syntaxOf(f *moving.File) *file { return f.Facts().Parsed.(*file) }

func packageOf(f *moving.File) string { return syntaxOf(f).ast.Name.Name }

// MoveSymbols implements moving.Mover.
func (mover) MoveSymbols(w *moving.Work, from, to *moving.File, symbols []*facts.Symbol) error {
	r, err := newRelocation(w, from, to.Path)
	if err != nil {
		return err
	}
	header := from.Licence()
	if to.New {
		header += constraintFor(from, to.Path)
	} else if r.name = packageOf(to); buildOf(from, from.Path) != buildOf(to, to.Path) {
		return from.Refuse(api.InvalidRequest, 0, "%s and %s are not built under the same conditions. Move to a new file, or to one with the same build constraints.", from.Path, to.Path)
	}
	if err := checkEnding(from, to.Path); err != nil {
		return err
	}
	for _, s := range symbols {
		if err := r.carry(s, to); err != nil {
			return err
		}
	}
	if err := r.carryMethods(to); err != nil {
		return err
	}
	to.Receive(len(to.Src), 1, header+"package "+r.name+"\n\n")
	if err := r.follow(); err != nil {
		return err
	}
	return r.carryImports(to)
}

func (r *relocation) carry(s *facts.Symbol, to *moving.File) error {
	from, f := r.from, syntaxOf(r.from)
	owner, _, isMethod := strings.Cut(s.Qualified, ".")
	switch {
	case isMethod && r.leaves():
		return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "a method must stay in the package of its type. Move %s, which takes its methods along.", owner)
	case s.Qualified == "main" && r.leaves() || s.Qualified == "init" && r.leaves():
		return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s runs because of the package that it is in. Keep it there.", s.Name)
	case s.Qualified == "init" && slices.ContainsFunc(r.w.InFolder(family, from.Dir()), func(other *moving.File) bool { return other != from && other.Has("func init(") }):
		from.Doubt(s.NameSpan, "", "init functions run in the order of their files' names")
	}
	i := slices.IndexFunc(f.ast.Decls, func(d ast.Decl) bool { return f.span(d).Contains(s.NameSpan.Start) })
	group, _ := f.ast.Decls[i].(*ast.GenDecl)
	switch {
	case s.Flags&facts.Grouped == 0:
		from.Carry(s.Span, to)
	case len(group.Specs) == 1 || countsPlaces(group):
		whole := f.span(group)
		if group.Doc != nil {
			whole.Start = f.offset(group.Doc.Pos())
		}
		if from.Carry(whole, to); len(group.Specs) > 1 {
			r.w.Note("the whole group of %s moves, since its values depend on their places", s.Name)
		}
	default:
		from.Carry(s.Span, to)
		from.Insert(s.Decl.Start, group.Tok.String()+" ")
	}
	return nil
}

// countsPlaces reports whether some constant of a group has its value from iota, or from the line above.
func countsPlaces(group *ast.GenDecl) bool {
	for n := range ast.Preorder(group) {
		spec, isSpec := n.(*ast.ValueSpec)
		if name, isName := n.(*ast.Ident); group.Tok == token.CONST && (isSpec && len(spec.Values) == 0 || isName && name.Name == "iota") {
			return true
		}
	}
	return false
}

// carryMethods takes along the methods of the moved types: those in the same file, and all if the type leaves its package.
func (r *relocation) carryMethods(to *moving.File) error {
	types := map[string]bool{}
	for _, s := range r.from.Facts().Outline.Symbols {
		types[s.Qualified] = r.from.Carries(s.NameSpan.Start)
	}
	for _, f := range r.w.InFolder(family, r.from.Dir()) {
		if f != r.from && (!r.leaves() || packageOf(f) != packageOf(r.from)) {
			continue
		}
		for _, s := range f.Facts().Outline.Symbols {
			if owner, _, isMethod := strings.Cut(s.Qualified, "."); !isMethod || s.Parent != facts.ModuleIndex || !types[owner] {
				continue
			}
			if !f.Indexed || buildOf(f, f.Path) != buildOf(r.from, r.from.Path) {
				return f.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s must go with its type, but %s is generated or built under other conditions. Keep the type in its package, or move the files.", s.Qualified, f.Path)
			}
			f.Carry(s.Span, to)
		}
	}
	return nil
}

// carryImports gives the new file the imports that the moved code uses.
func (r *relocation) carryImports(to *moving.File) error {
	var done []*moving.File
	for _, piece := range r.w.Cargo() {
		f := piece.From
		if slices.Contains(done, f) {
			continue
		}
		done = append(done, f)
		for _, use := range f.Carried() {
			if !use.Free || f.Edited(use.Span.Start) {
				continue
			}
			if spec := dotImportOf(f, use); spec != nil {
				carryDotImport(f, to, spec)
			} else if err := r.carryImport(f, to, use.Name, use.Span, len(use.Declarations) > 0); err != nil {
				return err
			}
		}
		if code := f.CarriedText(); strings.Contains(string(code), "//go:embed") {
			if to.Dir() != f.Dir() {
				return f.Refuse(api.InvalidRequest, piece.Span.Start, "go:embed finds its files from the folder %s. Keep the variable there.", f.Dir())
			}
			if !strings.Contains(string(code), "embed.") {
				to.Import(`_ "embed"`)
			}
			f.Afterwards(func() { keepEmbed(f) })
		} else if strings.Contains(string(code), "//go:linkname") || strings.Contains(string(code), "//export ") {
			return f.Refuse(api.InvalidRequest, piece.Span.Start, "a directive ties the code to its file. Move the whole file, or use `ctx patch`.")
		}
	}
	return nil
}

// keepEmbed imports package embed for the directives that stay.
func keepEmbed(f *moving.File) {
	if f.Has("//go:embed") {
		edits, _ := syntaxOf(f).AddImports([]string{`_ "embed"`}) // the spec is well formed, and binds no name
		for _, e := range edits {
			f.Replace(e.Span, e.New)
		}
	}
}

func (r *relocation) carryImport(f, to *moving.File, name string, at text.Span, declared bool) error {
	if declared || builtins.Has(name) && importNamed(f, name, nil) == nil || r.unlinked[name] != nil {
		return nil
	}
	spec := importNamed(f, name, nil)
	switch {
	case spec == nil && hasDotImport(f):
		return f.Refuse(api.InvalidRequest, at.Start, "%s at %s may come from a dot import. Give that import a name first.", name, f.At(at.Start))
	case spec == nil:
		return nil
	case readImport(spec).path == "C":
		return f.Refuse(api.InvalidRequest, at.Start, "the code uses cgo, whose declarations belong to %s. Move the whole file.", f.Path)
	}
	line := readImport(spec)
	if there := importOf(to, line.path); there != nil && !usesName(f.CarriedText(), nameOf(to, there), name) {
		f.Replace(at, nameOf(to, there))
		to.Keep(nameOf(to, there))
	} else if r.declares(to.Dir(), name) && r.leaves() {
		return f.Refuse(api.NameConflict, at.Start, "the moved code imports %s as %s, which %s declares. Give the import another name first.", line.path, name, to.Dir())
	} else {
		to.Import(line.String())
	}
	f.Release(name)
	return nil
}

// usesName reports whether code has a word that differs from the one that it is to replace.
func usesName(code []byte, name, replaced string) bool {
	return name != replaced && text.HasWord(code, name)
}

// The systems and architectures that a file's name may end in.
const (
	systems = " aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos "
	arches  = " 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm "
)

// endingOf returns the conditions that a file's name sets: its system, its architecture, and "test".
func endingOf(name string) (conditions []string) {
	words := strings.Split(moving.Stem(path.Base(name)), "_")
	for _, known := range []string{" test ", arches, systems} {
		if last := len(words) - 1; last > 0 && strings.Contains(known, " "+words[last]+" ") {
			conditions, words = slices.Insert(conditions, 0, words[last]), words[:last]
		}
	}
	if strings.ContainsAny(path.Base(name)[:1], "_.") {
		conditions = append(conditions, "ignore")
	}
	return conditions
}

func buildLine(f *moving.File) string {
	for line := range strings.Lines(string(f.Src[:syntaxOf(f).PreambleEnd()])) {
		if condition, ok := strings.CutPrefix(line, "//go:build "); ok {
			return strings.TrimSpace(condition)
		}
	}
	return ""
}

// buildOf describes when a file would be built under a name.
func buildOf(f *moving.File, name string) string {
	return strings.Join(slices.Compact(slices.DeleteFunc(append(endingOf(name), buildLine(f)), func(s string) bool { return s == "" })), " ")
}

// checkEnding refuses a name under which the code would be built in fewer cases, or would stop being a test.
func checkEnding(from *moving.File, name string) error {
	was, now := endingOf(from.Path), endingOf(name)
	if slices.Contains(was, "test") != slices.Contains(now, "test") || slices.ContainsFunc(now, func(c string) bool { return !slices.Contains(was, c) && c != buildLine(from) }) {
		return from.Refuse(api.InvalidRequest, 0, "Go builds a file called %s under other conditions than %s. Choose a name with the same ending.", path.Base(name), path.Base(from.Path))
	}
	return nil
}

// constraintFor returns the go:build line with which a file of that name is built whenever from is.
func constraintFor(from *moving.File, name string) string {
	line := buildLine(from)
	for _, condition := range endingOf(from.Path) {
		switch {
		case slices.Contains(endingOf(name), condition) || condition == line:
		case strings.Contains(line, "||"):
			line = condition + " && (" + line + ")"
		default:
			line = strings.TrimSuffix(condition+" && "+line, " && ")
		}
	}
	if line == "" {
		return ""
	}
	return "//go:build " + line + "\n\n"
}
