package java

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/moving"
)

// mover implements moving.Mover.
type mover struct{}

const family = "java"

// A relocation takes top-level types to other files or packages.
type relocation struct {
	w        *moving.Work
	packages map[*moving.File]string // of the files that move or are new
	types    []movedType
}

// A movedType is a top-level type that changes its package.
type movedType struct{ name, was, now string }

func dotted(n syntax.Node) string { return joined(segments(n)) }

// packageOf also knows the package of a file in another language of the family.
func packageOf(f *moving.File) string {
	if linker, ok := f.Facts().Parsed.(facts.Linker); ok && path.Ext(f.Path) != ".java" {
		return linker.Links(f.Facts().Outline).Package
	}
	return dotted(f.Root().Child("package_declaration"))
}

func qualify(pkg, name string) string { return strings.TrimPrefix(pkg+"."+name, ".") }

// packageAt returns the package in which the byte at an offset ends up.
func (r *relocation) packageAt(f *moving.File, offset int) string {
	if pkg, moves := r.packages[f.Home(offset)]; moves {
		return pkg
	}
	return packageOf(f.Home(offset))
}

func topLevelTypes(f *moving.File) []facts.Symbol {
	return slices.DeleteFunc(slices.Clone(f.Facts().Outline.Symbols), func(s facts.Symbol) bool { return s.Parent != facts.ModuleIndex })
}

// MoveSymbols implements moving.Mover.
func (m mover) MoveSymbols(w *moving.Work, from, to *moving.File, symbols []*facts.Symbol) error {
	if to.New && len(symbols) == len(topLevelTypes(from)) {
		w.Moves[from.Path] = to.Path
		return m.MoveFiles(w)
	}
	r := &relocation{w: w, packages: map[*moving.File]string{}}
	pkg, err := r.packageFor(from, to.Path)
	if err != nil {
		return err
	}
	header := from.Licence()
	if !to.New {
		pkg = packageOf(to)
	} else if pkg != "" {
		header += "package " + pkg + ";\n\n"
	}
	r.packages[to] = pkg
	for _, s := range symbols {
		if err := checkFileName(from, s, to.Path); err != nil {
			return err
		}
		from.Carry(s.Span, to)
	}
	to.Receive(len(to.Src), 1, header)
	r.carryImports(from, to)
	return r.follow([]*moving.File{from})
}

func checkFileName(f *moving.File, s *facts.Symbol, name string) error {
	if accessOf(f.NodeAt(s.NameSpan.Start).Parent()) == public && path.Base(name) != s.Name+".java" {
		return f.Refuse(api.InvalidRequest, s.NameSpan.Start, "the public type %s must lie in a file called %[1]s.java. Move it to %s, or give it another name with `ctx rename`.",
			s.Name, path.Join(path.Dir(name), s.Name+".java"))
	}
	return nil
}

// MoveFiles implements moving.Mover.
func (mover) MoveFiles(w *moving.Work) error {
	r := &relocation{w: w, packages: map[*moving.File]string{}}
	moved := w.Moved(family)
	for _, f := range moved {
		pkg, err := r.packageFor(f, f.NewPath())
		if err != nil {
			return err
		}
		for _, s := range topLevelTypes(f) {
			if err := checkFileName(f, &s, f.NewPath()); err != nil {
				return err
			}
		}
		r.packages[f] = pkg
		declarePackage(f, pkg)
	}
	if err := r.follow(moved); err != nil {
		return err
	}
	if w.Folder != "" && len(r.types) > 0 {
		r.followPackageNames()
	}
	return nil
}

func declarePackage(f *moving.File, pkg string) {
	clause := f.Root().Child("package_declaration")
	switch names := segments(clause); {
	case pkg == packageOf(f):
	case pkg == "":
		f.Remove(clause.Span())
	case clause.OK():
		f.Replace(text.Span{Start: names[0].Start(), End: names[len(names)-1].End()}, pkg)
	default:
		e := extract.InsertParagraph(f.Src, f.Facts().Parsed.PreambleEnd(), "package "+pkg+";")
		f.Replace(e.Span, e.New)
	}
}

// packageFor returns the package of the file at name, into which code from f moves.
func (r *relocation) packageFor(f *moving.File, name string) (string, error) {
	dir, pkg := path.Dir(name), packageOf(f)
	root, mirrors := strings.CutSuffix("/"+f.Dir(), strings.TrimSuffix("/"+strings.ReplaceAll(pkg, ".", "/"), "/"))
	root = r.w.NewPath(cmp.Or(strings.TrimPrefix(root, "/"), "."))
	rest, inRoot := moving.Below(root, dir)
	siblings := r.w.InFolder(family, dir)
	switch {
	case dir == f.Dir() || !mirrors && r.w.Folder != "":
		return pkg, nil
	case !inRoot && mirrors:
		f.Doubt(f.Doc.Lines(1, 1), "", "the code leaves the source folder "+root+", so its users may not be built with it")
	}
	if at := strings.LastIndex(dir+"/", "/java/"); len(siblings) > 0 {
		return packageOf(siblings[0]), nil
	} else if !inRoot && at >= 0 {
		rest = cmp.Or(strings.TrimPrefix(dir[at+len("/java"):], "/"), ".")
	} else if !inRoot || !mirrors {
		return "", f.Refuse(api.InvalidRequest, 0, "ctx cannot tell which package %s holds. Move to a folder below the same source folder.", dir)
	}
	if rest == "." {
		return "", nil
	}
	for part := range strings.SplitSeq(rest, "/") {
		if !extract.ValidName(part, "$", "") || !f.Facts().Language.ValidName(part) {
			return "", f.Refuse(api.InvalidRequest, 0, "%q cannot be part of a package's name. Choose another folder.", part)
		}
	}
	return strings.ReplaceAll(rest, "/", "."), nil
}

// An importLine is one import declaration.
type importLine struct {
	node         syntax.Node
	path         string
	static, star bool
}

func (l importLine) name() string { return l.path[strings.LastIndexByte(l.path, '.')+1:] }

func importsOf(f *moving.File) (lines []importLine) {
	for n := range f.Root().NamedChildren() {
		if n.Kind() == "import_declaration" {
			lines = append(lines, importLine{n, dotted(n), n.Child("static").OK(), n.Child("asterisk").OK()})
		}
	}
	return lines
}

func sortedImports(f *moving.File) (entries []moving.Entry) {
	for _, l := range importsOf(f) {
		entries = append(entries, moving.Entry{Span: l.node.Span(), Key: strings.TrimSuffix(l.node.Text(), ";")})
	}
	return entries
}

// DropImports implements moving.Mover.
func (mover) DropImports(f *moving.File, names []string) {
	for _, l := range importsOf(f) {
		if !l.star && slices.Contains(names, l.name()) && !slices.ContainsFunc(docLinks(f), func(link text.Span) bool { return f.Text(link) == l.name() }) {
			f.Remove(l.node.Span())
		}
	}
}

// Check implements moving.Mover. Packages may import each other.
func (mover) Check(*moving.Work, *graph.Graph) error { return nil }

// carryImports gives a file the imports of the types that it takes.
func (r *relocation) carryImports(from, to *moving.File) {
	code := from.CarriedText()
	for _, l := range importsOf(from) {
		switch {
		case l.star:
			if slices.ContainsFunc(from.Carried(), func(use graph.Reference) bool {
				return use.Free && (l.static || len(use.Targets) == 0) && !slices.ContainsFunc(importsOf(from), func(other importLine) bool { return other.name() == use.Name })
			}) {
				to.Import(l.node.Text())
			}
		case text.HasWord(code, l.name()):
			if from.Release(l.name()); l.static || l.path != qualify(r.packages[to], l.name()) {
				to.Import(l.node.Text())
			}
		}
	}
}

// follow makes all users of the types that leave these files follow, and those types find what they use.
func (r *relocation) follow(sources []*moving.File) error {
	w := r.w
	var names, dirs []string
	for _, f := range sources {
		for _, s := range topLevelTypes(f) {
			t := movedType{s.Name, packageOf(f), r.packageAt(f, s.NameSpan.Start)}
			if t.was == t.now {
				continue
			}
			for _, other := range w.View.Named(s.Name) {
				theirs := w.Open(w.View.Path(other.File))
				isType := w.InFamily(family, theirs.Path) && w.View.Symbol(other).Parent == facts.ModuleIndex
				if isType && packageOf(theirs) == t.now && r.packageAt(theirs, 0) == t.now {
					return f.Refuse(api.NameConflict, s.NameSpan.Start, "the package %s has a %s of its own, in %s. Rename one of the two first.", t.now, s.Name, theirs.Path)
				}
			}
			if r.types, names = append(r.types, t), append(names, s.Name); !slices.Contains(dirs, t.was) {
				dirs = append(dirs, t.was)
			}
		}
	}
	if len(r.types) == 0 && !slices.ContainsFunc(sources, func(f *moving.File) bool { return r.packageAt(f, 0) != packageOf(f) }) { // as package-info.java may
		return nil
	}
	files := slices.Concat(sources, w.Holding(family, names...))
	for _, pkg := range dirs {
		files = slices.Concat(files, r.filesOf(pkg), w.Holding(family, pkg+".*"))
	}
	slices.SortFunc(files, func(a, b *moving.File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.Compact(files)
	for _, f := range files {
		f.KeepSorted(sortedImports)
		if err := r.followIn(f); err != nil {
			return err
		}
	}
	if err := r.followInKotlin(sources, dirs); err != nil {
		return err
	}
	for _, t := range r.types {
		r.followFullName(t)
	}
	return r.checkAccess(slices.DeleteFunc(files, func(f *moving.File) bool { return !slices.Contains(dirs, packageOf(f)) }))
}

// filesOf lists the indexed files of a package, in all source folders.
func (r *relocation) filesOf(pkg string) (files []*moving.File) {
	for _, id := range r.w.View.Mentioning(facts.PackageKey(pkg)) {
		if r.w.InFamily(family, r.w.View.Path(id)) {
			files = append(files, r.w.Open(r.w.View.Path(id)))
		}
	}
	return files
}

// successorOf returns the package that takes all the types of pkg, if it is left without any.
func (r *relocation) successorOf(pkg string) (now string, emptied bool) {
	for _, f := range r.filesOf(pkg) {
		for _, s := range topLevelTypes(f) {
			if now, emptied = r.packageAt(f, s.NameSpan.Start), true; now == pkg {
				return "", false
			}
		}
	}
	return now, emptied
}

func (r *relocation) followIn(f *moving.File) error {
	own := r.packageAt(f, 0)
	var starred []string
	for _, l := range importsOf(f) {
		i := slices.IndexFunc(r.types, func(t movedType) bool { return l.path == qualify(t.was, t.name) })
		switch {
		case l.star && !l.static:
			now, emptied := r.successorOf(l.path)
			if starred = append(starred, cmp.Or(now, l.path)); emptied && (now == own || now == "") || l.path == own && own != packageOf(f) {
				f.Remove(l.node.Span())
			} else if emptied {
				f.Replace(l.node.Span(), "import "+now+".*;")
			}
		case l.static || l.star:
		case i >= 0 && r.types[i].now == own, i < 0 && own != packageOf(f) && l.path == qualify(own, l.name()):
			f.Remove(l.node.Span())
		}
	}
	imported := func(into *moving.File, name string) bool {
		return slices.ContainsFunc(slices.Concat(importsOf(f), importsOf(into)), func(l importLine) bool { return !l.star && l.name() == name })
	}
	var added []string
	for _, use := range r.typeUses(f) {
		into, user := f.Home(use.span.Start), r.packageAt(f, use.span.Start)
		switch name := f.Text(use.span); {
		case use.now == user || use.was == use.now && user == packageOf(f) && into == f:
		case use.now == "":
			return f.Refuse(api.InvalidRequest, use.span.Start, "%s at %s would lie in the unnamed package, which no other can import. Keep both in named packages.", name, f.At(use.span.Start))
		case imported(into, name) || into == f && slices.Contains(starred, use.now):
		case use.inDoc && !slices.Contains(added, name):
			f.Replace(use.span, use.now+"."+name)
		default:
			into.Import(use.now + "." + name)
			added = append(added, name)
		}
	}
	return nil
}

// A typeUse is the simple name of a top-level type of the repository, with the package that this is in before and after the move.
type typeUse struct {
	span     text.Span
	was, now string
	inDoc    bool
}

func (r *relocation) typeUses(f *moving.File) (uses []typeUse) {
	add := func(span text.Span, owner *moving.File, at int, inDoc bool) {
		uses = append(uses, typeUse{span, packageOf(owner), r.packageAt(owner, at), inDoc})
	}
	for _, use := range f.References() {
		if use.Position != graph.Bare || len(use.Targets) == 0 {
			continue
		}
		if s := r.w.View.Symbol(use.Targets[0]); s.Parent == facts.ModuleIndex {
			add(use.Span, r.w.Open(r.w.View.Path(use.Targets[0].File)), s.NameSpan.Start, false)
		}
	}
	for _, link := range docLinks(f) {
		for _, sym := range r.w.View.Named(f.Text(link)) {
			if s, name := r.w.View.Symbol(sym), r.w.View.Path(sym.File); s.Parent == facts.ModuleIndex && r.w.InFamily(family, name) && r.w.View.Links(sym.File).Package == packageOf(f) {
				add(link, r.w.Open(name), s.NameSpan.Start, true)
				break
			}
		}
	}
	return uses
}

// docLinks finds the simple names of types that a file's Javadoc refers to.
func docLinks(f *moving.File) (spans []text.Span) {
	tag := regexp.MustCompile(`@(?:link|linkplain|see|throws|exception|value)[\s*]+(\p{Lu}[\w$]*)`)
	for _, match := range tag.FindAllSubmatchIndex(f.Src, -1) {
		if l, ok := f.LiteralAt(match[0]); ok && l.Kind == facts.Comment {
			spans = append(spans, text.Span{Start: match[2], End: match[3]})
		}
	}
	return spans
}

// followFullName follows the qualified name of a type through imports, code, strings and settings.
func (r *relocation) followFullName(t movedType) {
	w := r.w
	if t.was != "" {
		was, now := qualify(t.was, t.name), qualify(t.now, t.name)
		w.Respell(was, now, func(f *moving.File, at text.Span) bool {
			if _, isString := f.LiteralAt(at.Start); isString {
				call := moving.Around(f.NodeAt(at.Start), "method_invocation").Field("name").Text()
				return w.InFamily(family, f.Path) && (call == "forName" || call == "loadClass")
			}
			return w.InFamily(family, f.Path)
		})
		w.Respell(strings.ReplaceAll(was, ".", "/"), strings.ReplaceAll(now, ".", "/"), nil)
		for _, id := range w.View.Containing("") {
			if name := w.View.Path(id); strings.HasSuffix(name, "META-INF/services/"+was) {
				w.Moves[name] = path.Join(path.Dir(w.NewPath(name)), now)
				w.Open(name)
			}
		}
	}
	w.DoubtUnseen(family, []string{".kt", ".kts", ".scala", ".groovy"}, t.name, cmp.Or(t.was, t.name))
	for _, f := range w.Holding(family, "exports "+t.was+";") {
		if at := f.Occurrences("exports " + t.was); len(at) > 0 && !f.Has("exports "+t.now+";") {
			if _, emptied := r.successorOf(t.was); emptied {
				f.Replace(at[0], "exports "+t.now)
			} else {
				f.InsertBelow(text.Span{Start: at[0].Start, End: at[0].End + len(";")}, "exports "+t.now+";")
			}
		}
	}
}

// followPackageNames follows the name of a package that moves as a whole, as settings and strings spell it.
func (r *relocation) followPackageNames() {
	t := slices.MinFunc(r.types, func(a, b movedType) int { return len(a.was) - len(b.was) })
	if !strings.Contains(t.was, ".") {
		return
	}
	for _, f := range r.w.Holding("", t.was) {
		for _, span := range f.Occurrences(t.was) {
			l, isLiteral := f.LiteralAt(span.Start)
			if !bytes.HasPrefix(f.Src[span.End:], []byte(".")) && (isLiteral && l.Kind == facts.String || !r.w.InFamily(family, f.Path) && !moving.IsProse(f.Path)) {
				f.Doubt(span, t.now, "it spells the old package")
			}
		}
	}
}
