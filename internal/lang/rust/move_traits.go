package rust

import (
	"bytes"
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

// A demand is what some code needs from the top level of its module. An import
// of a trait is needed wherever one of its methods is called, though its name is not written there.
type demand struct {
	names   []string // in order
	at      map[string]int
	methods map[string]bool // those that are not known to be inherent, or to come with a bound
	items   map[string]bool // the names that it does not only call as a macro
}

// standardTraits has the methods of the traits of the standard library that are not in the prelude.
var standardTraits = map[string]string{
	"Write": "write write_all write_fmt flush write_vectored write_str write_char by_ref writeln", "Seek": "seek rewind stream_position seek_relative",
	"Read":    "read read_to_end read_to_string read_exact read_vectored bytes chain take by_ref",
	"BufRead": "fill_buf consume read_until read_line lines split skip_until", "FromStr": "from_str", "Hash": "hash hash_slice",
	"Hasher": "finish write write_u8 write_u16 write_u32 write_u64 write_usize write_i32 write_i64", "BuildHasher": "build_hasher hash_one",
	"Error": "source description cause", "Display": "fmt", "Debug": "fmt", "Borrow": "borrow", "BorrowMut": "borrow_mut", "Deref": "deref", "DerefMut": "deref_mut",
	"TryFrom": "try_from", "TryInto": "try_into", "FromIterator": "from_iter", "Any": "type_id", "Future": "poll", "IsTerminal": "is_terminal", "ToOwned": "to_owned clone_into",
	"ToString": "to_string", "RangeBounds": "start_bound end_bound contains", "Add": "add", "Sub": "sub", "Mul": "mul", "Div": "div", "Rem": "rem", "Neg": "neg", "Not": "not",
	"Index": "index", "IndexMut": "index_mut", "ToSocketAddrs": "to_socket_addrs", "AsRawFd": "as_raw_fd", "FromRawFd": "from_raw_fd", "IntoRawFd": "into_raw_fd", "AsFd": "as_fd",
	"FusedIterator": " ", "RefUnwindSafe": " ", "UnwindSafe": " ",
}

// demandOf gathers the needs of the parts of a file that within accepts.
func (t *forest) demandOf(f *moving.File, within func(offset int) bool) demand {
	d := demand{at: map[string]int{}, methods: map[string]bool{}, items: map[string]bool{}}
	add := func(name string, at int) {
		d.items[name] = d.items[name] || !bytes.HasPrefix(f.Src[at:], []byte(name+"!"))
		if _, known := d.at[name]; !known && !f.Edited(at) {
			d.names, d.at[name] = append(d.names, name), at
		}
	}
	linked := map[int]bool{}
	for _, use := range f.References() {
		if linked[use.Span.Start] = true; !within(use.Span.Start) {
			continue
		}
		if use.Free {
			add(use.Name, use.Span.Start)
		} else if use.Position == graph.Selected && use.Space != facts.FieldSpace && !isInherent(t.w, use) && !t.comesWithBound(f, use) {
			d.methods[use.Name] = true
		}
	}
	_, paths := pathsBelow(f, f.Root())
	for _, p := range paths {
		first := p.segments[0]
		if !within(first.Start()) {
			continue
		}
		if !linked[first.Start()] && (len(p.segments) > 1 || moving.Around(first, "attribute_item").OK() || isCapitalised(first) && first.Parent().Kind() == "token_tree") {
			add(first.Text(), first.Start())
		}
		if name := p.segments[len(p.segments)-1]; name.Next().Kind() == "!" || name.Parent().Next().Kind() == "!" {
			d.methods[name.Text()] = d.methods[name.Text()] || strings.HasPrefix(name.Text(), "write") && !writesToFormatter(f, name)
			t.addMacro(name.Text(), &d, func(word string) { add(word, first.Start()) }, 0)
		}
	}
	return d
}

func writesToFormatter(f *moving.File, macro syntax.Node) bool {
	target := strings.Trim(macro.Next().Next().First().Next().Text(), "&")
	for parameter := range moving.Around(macro, "function_item").Field("parameters").NamedChildren() {
		if parameter.Field("pattern").Text() == target && text.HasWord(parameter.Field("type").Span().Of(f.Src), "Formatter") {
			return true
		}
	}
	return false
}

func isInherent(w *moving.Work, use graph.Reference) bool {
	if use.Certainty != api.CertaintyExact || len(use.Declarations) == 0 {
		return false
	}
	holder := w.Open(w.View.Path(use.Declarations[0].File)).NodeAt(use.Declarations[0].Offset).Parent().Parent().Parent()
	return holder.Kind() != "trait_item" && !holder.Field("trait").OK()
}

// comesWithBound reports whether a method is called on a parameter whose type is bounded by a trait
// of the repository that declares it. Such a trait need not be in scope.
func (t *forest) comesWithBound(f *moving.File, use graph.Reference) bool {
	n := f.NodeAt(use.Span.Start)
	receiver, function := n.Parent().Field("value"), moving.Around(n, "function_item")
	for parameter := range function.Field("parameters").NamedChildren() {
		pattern := parameter.Field("pattern")
		isParameter := func(r graph.Reference) bool {
			return r.Span == receiver.Span() && slices.Equal(r.Declarations, []graph.Place{{File: f.ID, Offset: pattern.Start()}})
		}
		if receiver.Kind() != "identifier" || pattern.Text() != receiver.Text() || !slices.ContainsFunc(f.ReferencesTo(receiver.Text()), isParameter) {
			continue
		}
		return slices.ContainsFunc(boundsOf(function, parameter.Field("type")), func(bound syntax.Node) bool {
			trait, _ := t.definitionAt(t.absolute(f, bound, strings.Split(bound.Text(), "::"), 0), 0)
			return trait.Kind() == "trait_item" && len(itemsNamed(trait.Field("body"), use.Name)) > 0
		})
	}
	return false
}

// boundsOf lists the traits that a function's own head demands of a type.
func boundsOf(function, written syntax.Node) (bounds []syntax.Node) {
	for written.Kind() == "reference_type" {
		written = written.Field("type")
	}
	if trait := written.Field("trait"); trait.OK() { // impl Trait, dyn Trait
		return []syntax.Node{trait}
	}
	for _, list := range []syntax.Node{function.Field("type_parameters"), function.Child("where_clause")} {
		for entry := range list.NamedChildren() {
			if entry.First().Text() == written.Text() {
				bounds = slices.AppendSeq(bounds, entry.Field("bounds").NamedChildren())
			}
		}
	}
	return bounds
}

// addMacro adds what the body of a macro of the repository needs, since its names are looked up where it is called.
func (t *forest) addMacro(name string, d *demand, add func(string), depth int) {
	for _, sym := range t.w.View.Named(name) {
		s := t.w.View.Symbol(sym)
		if s.Kind != api.KindMacro || depth > maxMacroDepth || t.byFile[t.w.Open(t.w.View.Path(sym.File))] == nil {
			continue
		}
		f := t.w.Open(t.w.View.Path(sym.File))
		definition := f.NodeAt(s.NameSpan.Start).Parent()
		_, paths := pathsBelow(f, definition)
		for _, p := range paths {
			first := p.segments[0]
			if first.Next().Kind() == "!" && first.Text() != name {
				t.addMacro(first.Text(), d, add, depth+2)
			}
			if len(p.segments) > 1 || isCapitalised(first) || first.Next().Kind() == "token_tree" || first.Next().Kind() == "!" {
				add(first.Text())
			}
		}
		for _, word := range moving.WordsIn(f.Src, definition.Span()) {
			if before := f.Src[max(0, word.Start-1)]; before == '.' || before == ':' || strings.HasPrefix(f.Text(word), "write") {
				d.methods[f.Text(word)] = true
			}
		}
	}
}

// wants reports whether code with this demand needs a binding, which gives name to what lies at a place.
// named tells whether the code of the whole file writes the name.
func (t *forest) wants(d demand, name string, p place, named bool) bool {
	if _, written := d.at[name]; written {
		item, _ := t.definitionAt(p, 0)
		return d.items[name] || !standardMacros.Has(name) || !item.OK() // format! is not a module called format
	}
	if len(p) == 0 {
		return false
	}
	last := p[len(p)-1]
	var methods []string
	switch item, inCrate := t.definitionAt(p, 0); {
	case inCrate && item.Kind() == "trait_item":
		for member := range item.Field("body").NamedChildren() {
			methods = append(methods, member.Field("name").Text())
		}
	case inCrate || !extract.Shouts(last[:1]) || extract.Shouts(last):
	case standardTraits[last] != "" && (p[0] == "std" || p[0] == "core" || p[0] == "alloc"):
		methods = strings.Fields(standardTraits[last])
	default: // a dependency's, of which only the name is known
		return len(d.methods) > 0 && (!named || strings.HasSuffix(last, "Ext") || t.isUsedAsTrait(last) && t.callsUnknown(d))
	}
	return slices.ContainsFunc(methods, func(method string) bool { return d.methods[method] })
}

// callsUnknown reports whether the code calls a method that the standard library is not known to have.
func (t *forest) callsUnknown(d demand) bool {
	for method, called := range d.methods {
		if called && !t.resolver.IsBuiltinMember(method) {
			return true
		}
	}
	return false
}

// isUsedAsTrait reports whether some file of the repository declares, implements or derives a trait of that name, or has it as a bound.
func (t *forest) isUsedAsTrait(name string) bool {
	return slices.ContainsFunc(t.w.Holding(family, name), func(f *moving.File) bool {
		return slices.ContainsFunc(slices.Collect(text.Words(f.Src, name)), func(word text.Span) bool {
			n := f.NodeAt(word.Start)
			if n.Parent().Kind() == "generic_type" && n.FieldName() == "type" {
				n = n.Parent()
			}
			return n.FieldName() == "trait" || n.Parent().Kind() == "trait_bounds" || n.Parent().Kind() == "trait_item" || n.Parent().Prev().Text() == "derive"
		})
	})
}

// definitionAt follows imports from a place to the item that it means, if that is in a known crate.
func (t *forest) definitionAt(p place, hops int) (item syntax.Node, inCrate bool) {
	p = t.canonical(p, hops)
	for n := len(p) - 1; n > 0; n-- {
		if m := t.find(p[:n]); m != nil {
			items := itemsNamed(m.body, p[n])
			return append(items, syntax.Node{})[0], true
		}
	}
	return syntax.Node{}, t.find(p) != nil
}

// canonical follows the imports along a place.
func (t *forest) canonical(p place, hops int) place {
	for i := 1; i < len(p) && hops < maxHops; i++ {
		if m := t.find(p[:i]); m != nil {
			if b := t.lookIn(m, m.body, p[i], 0); b.found() && !slices.Equal(b.place, p[:i+1]) {
				return t.canonical(b.place.child(p[i+1:]...), hops+1)
			}
		}
	}
	return p
}
