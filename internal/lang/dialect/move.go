package dialect

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A Mover implements moving.Mover for a language whose files declare their namespace.
type Mover struct {
	Family    string
	Separator string // between the parts of a namespace
	// Root starts a full name in code, where a name without it would be relative.
	Root string
	// Nested is set if code sees the namespaces around its own.
	Nested bool
	// Opens is set if an import that binds no name opens the namespace at its path.
	Opens bool
	// Shared, if set, starts an import that holds in other files too.
	Shared string
	// Unwritten lists the names that code may use, and must import, without writing them.
	Unwritten eval.WordList
	// Neighbours lists the endings of the files that may use the language's code, and are not linked.
	Neighbours []string

	// Clauses returns the declarations of namespaces in a file, outer ones first.
	Clauses func(root syntax.Node) []Clause
	// Statement is the format of a clause without a body.
	Statement string
	// Header returns what a new file has above its clause, given the file that its code comes from.
	Header func(from *moving.File) string
	// Place returns the namespace of the file at name, into which code from f moves. It is was unless the folders tell another.
	Place func(m *Mover, f *moving.File, name, was string) (string, error)
	// Import returns the import by which code sees a top-level symbol in a namespace.
	Import func(namespace string, s *facts.Symbol) string
	// IsExtension reports whether a symbol is called on a value, although it is found as top-level ones are.
	IsExtension func(*facts.Symbol) bool
	// OtherName, if set, returns a second name by which code may use a top-level symbol, or "".
	OtherName func(*facts.Symbol) string
	// Follow does what is particular to the language, and refuses what it forbids. It runs before the users follow.
	Follow func(*Relocation) error
}

// A Clause declares a namespace.
type Clause struct {
	Node, Name syntax.Node
	Body       syntax.Node // none if it holds to the end of the file, or to the next clause
}

// A Relocation is one move at work.
type Relocation struct {
	*Mover
	Work *moving.Work
	// Sources are the files that move, or that symbols leave.
	Sources []*moving.File
	// To is the file that takes the symbols, or nil if files move.
	To *moving.File

	namespaces map[*moving.File]string // after the move, of the files that move or take symbols
	clauses    map[*moving.File][]Clause
	imports    map[*moving.File][]Statement
	successors map[string]string // of the namespaces that the move empties
	othersOnly bool              // only the files in the family's other languages follow
}

// A Top is a top-level symbol, with its namespace before and after the move.
type Top struct {
	*facts.Symbol
	File     *moving.File
	Was, Now string
}

// Leaves reports whether the symbol ends up in another file than it is in.
func (t Top) Leaves() bool { return t.File.Carries(t.NameSpan.Start) }

func (m *Mover) start(w *moving.Work, sources ...*moving.File) *Relocation {
	return &Relocation{
		Mover: m, Work: w, Sources: sources,
		namespaces: map[*moving.File]string{}, clauses: map[*moving.File][]Clause{}, imports: map[*moving.File][]Statement{}, successors: map[string]string{},
	}
}

// Join returns the full name of something in a namespace.
func (m *Mover) Join(namespace, name string) string {
	if namespace == "" || name == "" {
		return namespace + name
	}
	return namespace + m.Separator + name
}

func (r *Relocation) clausesOf(f *moving.File) []Clause {
	if _, known := r.clauses[f]; !known {
		r.clauses[f] = r.Clauses(f.Root())
	}
	return r.clauses[f]
}

// Was returns the namespace of the code at an offset.
func (r *Relocation) Was(f *moving.File, offset int) (namespace string) {
	if !r.Work.Follows(f.Path) { // another language of the family
		return r.Work.View.Links(f.ID).Package
	}
	for _, c := range r.clausesOf(f) {
		if c.Body.OK() && c.Body.Span().Contains(offset) {
			namespace = r.Join(namespace, c.Name.Text())
		} else if !c.Body.OK() && (c.Node.Start() <= offset || len(r.clauses[f]) == 1) {
			namespace = c.Name.Text()
		}
	}
	return namespace
}

// Now returns the namespace in which the code at an offset ends up.
func (r *Relocation) Now(f *moving.File, offset int) string {
	was := r.Was(f, offset)
	if now, moves := r.namespaces[f.Home(offset)]; moves && (f.Carries(offset) || was == r.declared(f)) {
		return now
	}
	return was
}

// declared returns the namespace of a file's first clause.
func (r *Relocation) declared(f *moving.File) string {
	if clauses := r.clausesOf(f); len(clauses) > 0 {
		return clauses[0].Name.Text()
	}
	return ""
}

// Tops returns the top-level symbols of a file.
func (r *Relocation) Tops(f *moving.File) (tops []Top) {
	symbols := f.Facts().Outline.Symbols
	for i := range symbols {
		if symbols[i].Parent == facts.ModuleIndex {
			tops = append(tops, r.top(f, &symbols[i]))
		}
	}
	return tops
}

func (r *Relocation) top(f *moving.File, s *facts.Symbol) Top {
	return Top{s, f, r.Was(f, s.NameSpan.Start), r.Now(f, s.NameSpan.Start)}
}

// Namesakes returns the other top-level symbols of the family that have the name of t.
func (r *Relocation) Namesakes(t Top) (others []Top) {
	v := r.Work.View
	for _, sym := range v.Named(t.Name) {
		if s := v.Symbol(sym); s.Parent == facts.ModuleIndex && v.File(sym.File).Family == r.Family && (sym.File != t.File.ID || s.NameSpan != t.NameSpan) {
			others = append(others, r.top(r.Work.Open(v.Path(sym.File)), s))
		}
	}
	return others
}

// MoveFiles implements moving.Mover.
func (m *Mover) MoveFiles(w *moving.Work) error {
	r := m.start(w, w.Moved(m.Family)...)
	for _, f := range r.Sources {
		was := r.declared(f)
		now, err := m.Place(m, f, f.NewPath(), was)
		if err != nil {
			return err
		}
		if now != was {
			if err := r.redeclare(f, now); err != nil {
				return err
			}
		}
	}
	return r.follow()
}

// redeclare gives a file another namespace.
func (r *Relocation) redeclare(f *moving.File, namespace string) error {
	if err := r.checkClauses(f); err != nil {
		return err
	}
	if errs := f.Facts().Outline.Errors; len(errs) > 0 {
		f.Doubt(text.Span{Start: errs[0].Span.Start, End: errs[0].Span.Start + 1}, "", "ctx cannot parse this, and may miss what it uses")
	}
	switch clauses := r.clausesOf(f); {
	case len(clauses) == 0:
		e := extract.InsertParagraph(f.Src, f.Facts().Parsed.PreambleEnd(), fmt.Sprintf(r.Statement, namespace))
		f.Replace(e.Span, e.New)
	case namespace != "" && clauses[0].Name.OK():
		f.Replace(clauses[0].Name.Span(), namespace)
	case !clauses[0].Body.OK():
		f.Remove(text.Span{Start: clauses[0].Node.Start(), End: f.Code().(*File).codeEnd(clauses[0].Node)})
	default:
		return f.Refuse(api.InvalidRequest, clauses[0].Node.Start(), "the block at %s would enter or leave the global namespace. Choose another folder.", f.At(clauses[0].Node.Start()))
	}
	r.namespaces[f] = namespace
	return nil
}

func (r *Relocation) checkClauses(f *moving.File) error {
	if clauses := r.clausesOf(f); len(clauses) > 1 {
		at := clauses[1].Node.Start()
		return f.Refuse(api.InvalidRequest, at, "%s declares a second namespace, so ctx cannot tell which one the code goes with. Split the file with `ctx patch` first.", f.At(at))
	}
	return nil
}

// MoveSymbols implements moving.Mover.
func (m *Mover) MoveSymbols(w *moving.Work, from, to *moving.File, symbols []*facts.Symbol) error {
	r := m.start(w, from)
	if to.New && len(symbols) == len(r.Tops(from)) && r.onlyDeclares(from) {
		w.Moves[from.Path] = to.Path
		return m.MoveFiles(w)
	}
	if err := cmp.Or(r.checkClauses(from), r.checkClauses(to)); err != nil {
		return err
	}
	r.To, r.namespaces[to] = to, r.declared(to)
	if to.New {
		var err error
		if r.namespaces[to], err = m.Place(m, from, to.Path, r.declared(from)); err != nil {
			return err
		}
	}
	var last *moving.Piece
	for _, s := range symbols {
		holder := from.NodeAt(s.NameSpan.Start)
		for holder.Parent().OK() && s.Span.Covers(extract.Trim(from.Src, holder.Span())) {
			holder = holder.Parent()
		}
		if clauses := r.clausesOf(from); holder.Parent().Parent().OK() && (len(clauses) == 0 || holder != clauses[0].Body) || holder.Field("condition").OK() {
			return from.Refuse(api.InvalidRequest, s.NameSpan.Start, "%s is defined under a condition, or together with others. Move its file, or use `ctx patch`.", s.Name)
		}
		if piece := from.Carry(s.Span, to); last == nil || piece.Span.Start > last.Span.Start {
			last = piece
		}
	}
	r.receive(from, to, last, moving.Names(symbols))
	r.carryImports(from, to)
	return r.follow()
}

// onlyDeclares reports whether a file has no statement outside its symbols.
func (r *Relocation) onlyDeclares(f *moving.File) bool {
	file, outline := f.Code().(*File), f.Facts().Outline
	for n := range f.Root().NamedChildren() {
		span := extract.Trim(f.Src, n.Span())
		inSymbol := slices.ContainsFunc(outline.Symbols, func(s facts.Symbol) bool { return s.Span.Start < span.End && span.Start < s.Span.End })
		if !inSymbol && file.language.Imports.Part(n) == Body && file.language.Role(n) != extract.Comment {
			return false
		}
	}
	return true
}

// receive says where the symbols go: at the end of the namespace, which in a new file has the form that it has in the old.
func (r *Relocation) receive(from, to *moving.File, last *moving.Piece, names []string) {
	model := to
	if to.New {
		model = from
	}
	var body syntax.Node
	if clauses := r.clausesOf(model); len(clauses) > 0 && r.namespaces[to] != "" {
		body = clauses[0].Body
	}
	header, at := r.Header(from), len(to.Src)
	switch clause := fmt.Sprintf(r.Statement, r.namespaces[to]); {
	case r.namespaces[to] == "":
	case !body.OK():
		header += clause + "\n\n"
	case to.New:
		header, last.Suffix = header+strings.TrimSuffix(clause, ";")+"\n{\n", "\n}"
	default:
		indent, _ := extract.Indent(to.Src, body.End()-1)
		at = body.End() - 1 - len(indent)
	}
	to.Receive(at, 1, header)
	if body.OK() {
		indent, _ := extract.Indent(model.Src, body.FirstNamed().Start())
		to.Afterwards(func() { r.indent(to, names, string(indent)) })
	}
}

// indent sets in the symbols that have arrived in the body of a namespace, and closes the gap below them.
func (r *Relocation) indent(f *moving.File, names []string, indent string) {
	for _, s := range f.Facts().Outline.Symbols {
		if own, _ := extract.Indent(f.Src, s.Span.Start); s.Parent != facts.ModuleIndex || !slices.Contains(names, s.Name) || len(own) > 0 {
			continue
		}
		for at := s.Span.Start; at < s.Span.End; at = extract.NextLine(f.Src, at) {
			if l, inside := f.LiteralAt(at); f.Src[at] != '\n' && f.Src[at] != '#' && (!inside || l.Kind != facts.String) {
				f.Insert(at, indent)
			}
		}
		if bytes.HasPrefix(f.Src[s.Span.End:], []byte("\n\n}")) {
			f.Replace(text.Span{Start: s.Span.End, End: s.Span.End + 1}, "")
		}
	}
}

// Mirrored returns the namespace of the folder to, if the folders down to from are named as the end of the namespace was is.
// Each folder below root must be; with root "" one is enough. It is was if the folders say nothing.
func (m *Mover) Mirrored(f *moving.File, root, to, was string) (string, error) {
	dir, prefix := f.Dir(), was
	for dir != root && dir != "." {
		folder := strings.ReplaceAll(path.Base(dir), ".", m.Separator)
		rest, ends := strings.CutSuffix(m.Separator+prefix, m.Separator+folder)
		if !ends {
			break
		}
		dir, prefix = path.Dir(dir), strings.TrimPrefix(rest, m.Separator)
	}
	rest, below := moving.Below(f.Work().NewPath(dir), to)
	if to == f.Dir() || was == "" || !below || root == "" && dir == f.Dir() || root != "" && dir != root {
		return was, nil
	}
	return m.Below(f, prefix, rest)
}

// Below returns the namespace of the folder at a path from that of another namespace.
func (m *Mover) Below(f *moving.File, namespace, folder string) (string, error) {
	for part := range strings.FieldsFuncSeq(folder, func(c rune) bool { return c == '/' || c == '.' }) {
		if !f.Facts().Language.ValidName(part) {
			return "", f.Refuse(api.InvalidRequest, 0, "%q cannot be part of a namespace. Choose another folder.", part)
		}
		namespace = m.Join(namespace, part)
	}
	return namespace, nil
}

// Check implements moving.Mover. Namespaces may use each other.
func (*Mover) Check(*moving.Work, *graph.Graph) error { return nil }

// CheckLocal refuses to part a top-level symbol that only its own file may use from its users.
func (r *Relocation) CheckLocal(isLocal func(*facts.Symbol) bool) error {
	if r.To == nil {
		return nil
	}
	f := r.Sources[0]
	for _, use := range f.References() {
		for _, t := range r.Targets(use) {
			if t.File == f && isLocal(t.Symbol) && t.Leaves() != f.Carries(use.Span.Start) {
				return f.Refuse(api.NameConflict, use.Span.Start, "%s is private to its file, and its use at %s would be in another. Open it up with `ctx patch`, or move both.", t.Name, f.At(use.Span.Start))
			}
		}
	}
	return nil
}

// Says reports whether one of the words stands in the signature of s, before its parameters or its type.
func Says(s *facts.Symbol, words ...string) bool {
	return slices.ContainsFunc(strings.Fields(s.Signature[:strings.IndexAny(s.Signature+"(", "(:=")]), func(word string) bool { return slices.Contains(words, word) })
}
