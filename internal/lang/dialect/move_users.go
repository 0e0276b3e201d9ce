package dialect

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/moving"
)

// follow makes the users of what moves find it, and what moves find what it uses.
func (r *Relocation) follow() error {
	moved, words, err := r.movedSymbols()
	if err != nil {
		return err
	}
	if err := r.Follow(r); err != nil {
		return err
	}
	if err := r.followUsers(moved, words); err != nil {
		return err
	}
	for _, t := range moved {
		r.followFullName(t)
	}
	return nil
}

// FollowInOthers makes the files in the family's other languages follow a move that another Mover plans for its own.
// namespaces has the new namespace of each file that moves or takes symbols.
func (m *Mover) FollowInOthers(w *moving.Work, sources []*moving.File, namespaces map[*moving.File]string) error {
	r := m.start(w, sources...)
	r.namespaces, r.othersOnly = namespaces, true
	moved, words, err := r.movedSymbols()
	if err != nil {
		return err
	}
	return r.followUsers(moved, words)
}

func (r *Relocation) followUsers(moved []Top, words []string) error {
	r.followEmptied(moved)
	files := slices.Concat(r.Sources, r.Work.Holding("", words...))
	slices.SortFunc(files, func(a, b *moving.File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range slices.Compact(files) {
		if !r.isLinked(f) || r.leavesAlone(f) {
			continue
		}
		if now, moves := r.Work.Moves[f.Path]; moves && len(moved) > 0 && !r.Work.Follows(f.Path) && path.Dir(now) != f.Dir() {
			return f.Refuse(api.InvalidRequest, 0, "%s is in another language than %s, and uses it. Move the files of each language by themselves.", f.Path, moved[0].File.Path)
		}
		f.KeepSorted(sortedImports)
		for _, use := range f.References() {
			r.followUse(f, use, words)
		}
	}
	return nil
}

// leavesAlone reports whether another Mover sees to a file.
func (r *Relocation) leavesAlone(f *moving.File) bool {
	return r.othersOnly && (!r.isLinked(f) || r.Work.Follows(f.Path))
}

// movedSymbols returns the symbols that change their namespace, and the words by which code may use them.
func (r *Relocation) movedSymbols() (moved []Top, words []string, err error) {
	for _, f := range r.Sources {
		for _, t := range r.Tops(f) {
			if t.Was == t.Now {
				continue
			}
			for _, other := range r.Namesakes(t) {
				if other.Now == t.Now && other.Was != t.Was && other.Qualified == t.Qualified && other.Kind.Callable() == t.Kind.Callable() {
					return nil, nil, f.Refuse(api.NameConflict, t.NameSpan.Start, "%s is taken, in %s. Rename one of the two first.", r.Join(t.Now, t.Name), other.File.Path)
				}
			}
			moved, words = append(moved, t), append(words, t.Name)
			if r.OtherName != nil && r.OtherName(t.Symbol) != "" {
				words = append(words, r.OtherName(t.Symbol))
			}
			for _, member := range f.Facts().Outline.Symbols {
				if t.Span.Covers(member.Span) && r.IsExtension(&member) {
					words = append(words, member.Name)
				}
			}
		}
	}
	return moved, words, nil
}

// Targets returns the top-level symbols that a use needs to see: those that it names, and those that hold an extension which it may call.
func (r *Relocation) Targets(use graph.Reference) (tops []Top) {
	v, syms := r.Work.View, use.Targets
	if use.Certainty != api.CertaintyExact || use.Binds == graph.BindsExternal {
		syms = slices.Concat(syms, slices.DeleteFunc(slices.Clone(v.Named(use.Name)), func(sym index.Sym) bool {
			return v.File(sym.File).Family != r.Family || !r.IsExtension(v.Symbol(sym))
		}))
	}
	for _, sym := range syms {
		s := v.Symbol(sym)
		if s.Parent != facts.ModuleIndex && (r.IsExtension(s) || s.Kind == api.KindConstructor && s.Name != "" && strings.HasPrefix(s.Name, use.Name)) {
			s = v.Symbol(index.Sym{File: sym.File, N: s.Parent})
		}
		if s.Parent == facts.ModuleIndex && sym.N != facts.ModuleIndex && v.File(sym.File).Family == r.Family {
			tops = append(tops, r.top(r.Work.Open(v.Path(sym.File)), s))
		}
	}
	return tops
}

// Qualifier returns the names, each with a separator behind it, that stand directly before an offset.
func (r *Relocation) Qualifier(f *moving.File, offset int) text.Span {
	start := offset
	for start > 0 && (f.Src[start-1] == r.Separator[0] || start < offset && isWordByte(f.Src[start-1])) {
		start--
	}
	return text.Span{Start: start, End: offset}
}

func (r *Relocation) followUse(f *moving.File, use graph.Reference, words []string) {
	at := use.Span.Start
	was, now, into := r.Was(f, at), r.Now(f, at), f.Home(at)
	qualifier := r.Qualifier(f, at)
	first, _, _ := strings.Cut(f.Text(qualifier), r.Separator)
	if was == now && !slices.Contains(words, use.Name) && !slices.Contains(words, first) {
		return
	}
	tops := r.Targets(use)
	if i := slices.IndexFunc(r.Imports(f), func(s Statement) bool { return s.Span.Contains(at) }); i >= 0 {
		r.followImport(f, r.Imports(f)[i], use, tops)
		return
	}
	for _, t := range tops {
		named := t.Name == use.Name && !r.IsExtension(t.Symbol) || r.OtherName != nil && r.OtherName(t.Symbol) == use.Name
		written := strings.Trim(f.Text(qualifier), r.Separator)
		switch {
		case !t.Kind.Container() && !r.Work.Follows(f.Path): // it goes by another name there
		case named && use.Position != graph.Bare && qualifier.Empty():
			if t.Was != t.Now {
				f.Doubt(use.Span, "", "ctx cannot rewrite the namespace before this name")
			}
		case named && !qualifier.Empty():
			isFull := written == t.Was && strings.HasPrefix(f.Text(qualifier), r.Root)
			if t.Was != t.Now || !isFull && (was != now || slices.Contains(words, first)) {
				f.Replace(qualifier, r.Root+r.prefix(t.Now))
			}
		case r.needsImport(f, use, t, was, now, named):
			into.Import(r.Import(t.Now, t.Symbol))
		}
	}
}

// prefix returns a namespace as it stands before a name.
func (r *Relocation) prefix(namespace string) string {
	return strings.TrimPrefix(namespace+r.Separator, r.Separator)
}

// needsImport reports whether a use that goes from one namespace to another loses sight of t.
func (r *Relocation) needsImport(f *moving.File, use graph.Reference, t Top, was, now string, named bool) bool {
	imported := r.hasImport(f, func(i Item) bool { return i.Name == use.Name })
	switch {
	case r.sees(now, t.Now) || r.opens(f, t.Now) || r.opens(f.Home(use.Span.Start), t.Now):
		return false
	case imported && (!r.Opens || named || r.hasImport(f, func(i Item) bool { return i.Path == r.Join(t.Was, t.Name) })):
		return false
	case t.Was == t.Now:
		return r.sees(was, t.Was)
	}
	// An extension that is only guessed must have been in sight.
	return use.Certainty == api.CertaintyExact && use.Binds != graph.BindsExternal || named && len(use.Targets) == 1 ||
		r.sees(was, t.Was) || r.hasImport(f, func(i Item) bool { return i.Name == "" && i.Path == t.Was }) ||
		r.Shared != "" && len(r.Work.Holding(r.Family, r.Shared+r.Import(t.Was, t.Symbol))) > 0
}

// followImport follows a name in an import statement.
func (r *Relocation) followImport(f *moving.File, s Statement, use graph.Reference, tops []Top) {
	tops = slices.DeleteFunc(tops, func(t Top) bool {
		return t.Name != use.Name || !slices.ContainsFunc(s.Items, func(i Item) bool {
			return strings.HasPrefix(i.Path+r.Separator, r.Join(t.Was, t.Name)+r.Separator) || r.Nested
		})
	})
	if len(tops) == 0 {
		return
	}
	i := slices.IndexFunc(tops, func(t Top) bool { return t.Was != t.Now })
	t, qualifier := tops[max(i, 0)], r.Qualifier(f, use.Span.Start)
	isPlain := len(s.Items) == 1 && s.Items[0].Name == t.Name && s.Items[0].Path == r.Join(t.Was, t.Name)
	own := r.Now(f, s.Span.End)
	switch stays := slices.ContainsFunc(tops, func(other Top) bool { return other.Now != t.Now }); {
	case stays && isPlain: // overloads that one import covers are parted
		if own != t.Now {
			f.Import(r.Import(t.Now, t.Symbol))
		}
	case stays && !r.Nested:
		f.Doubt(use.Span, "", "this import covers symbols that the move parts")
	case isPlain && own == t.Now && (i >= 0 || own != r.Was(f, s.Span.End)):
		f.Remove(s.Span)
	case i < 0:
	case strings.TrimPrefix(f.Text(qualifier), r.Root) == r.prefix(t.Was) && !strings.Contains(f.Text(s.Span), "{") || r.Nested:
		f.Replace(qualifier, r.prefix(t.Now))
	default:
		r.leaveGroup(f, s)
	}
}

// leaveGroup takes the symbols that change their namespace out of an import that names several, and imports each by itself.
func (r *Relocation) leaveGroup(f *moving.File, s Statement) {
	var items []text.Span
	var goes []bool
	for _, use := range f.References() {
		n := len(items)
		if !s.Span.Contains(use.Span.Start) || n >= len(s.Items) || !strings.HasSuffix(r.Separator+s.Items[n].Path, r.Separator+use.Name) {
			continue
		}
		clause, tops := f.NodeAt(use.Span.Start), r.Targets(use)
		for !strings.ContainsAny(clause.Parent().Text(), ",{;") {
			clause = clause.Parent()
		}
		items, goes = append(items, clause.Span()), append(goes, len(tops) > 0 && tops[0].Was != tops[0].Now)
		if t, item := append(tops, Top{})[0], s.Items[n]; goes[n] && (t.Now != r.Now(f, s.Span.End) || item.Name != t.Name) {
			f.Import(strings.Replace(item.Key, item.Path, r.Join(t.Now, t.Name), 1))
		}
	}
	if slices.Contains(goes, false) {
		f.RemoveItems(items, func(i int) bool { return goes[i] })
	} else {
		f.Remove(s.Span)
	}
}

// followFullName follows the full name of a symbol through comments, strings and settings, and doubts the files that are not linked.
func (r *Relocation) followFullName(t Top) {
	if was, now := r.Join(t.Was, t.Name), r.Join(t.Now, t.Name); t.Was != "" {
		spellings := [][2]string{{was, now}}
		if r.Separator == `\` { // as strings escape it
			spellings = append(spellings, [2]string{strings.ReplaceAll(was, `\`, `\\`), strings.ReplaceAll(now, `\`, `\\`)})
		}
		for _, spelling := range spellings {
			for _, f := range r.Work.Holding("", spelling[0]) {
				r.respell(f, spelling[0], spelling[1], r.Root != "")
			}
		}
	}
	r.Work.DoubtUnseen(r.Family, r.Neighbours, t.Name, t.Name)
}
