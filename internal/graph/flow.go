package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// This file follows the objects of a structurally typed family through all its code, for the sake of one member name.
// Wherever a value is used as another, either both are known, and their members of that name are tied, or the known
// one is marked. So what has no mark is seen wherever it goes.

// A body stands for the values that one scope defines: a literal, the instances of a type, or a function.
type body struct {
	unit  *eval.Unit
	scope facts.ScopeID
}

func bodyOf(v eval.Value) body { return body{v.Unit, v.Scope} }

// marks say how the values of a body pass between known and unknown code.
type marks uint8

const (
	escapes  marks = 1 << iota // the member may be reached unseen
	lost                       // so may all that it holds, takes or returns
	peeked                     // its members are selected from a parameter without a type
	admits                     // an unknown value is used as it
	admitted                   // and so as all that it holds or returns
	receives                   // a function declares it as its receiver, which any object may become unseen
)

// A tracing is what became of the values of a family.
type tracing struct {
	*Graph
	name          string
	rules         eval.Traced
	files         []index.FileID
	members       map[body][]eval.Decl
	subtypes      map[body][]eval.Value
	marks         map[body]marks
	probers       map[body][]index.FileID // where its members are taken by computed keys
	ties          map[Place][]eval.Decl
	paired        map[[2]body]bool
	readOnly      map[eval.Decl]bool
	matchesUnseen bool // an unknown value is matched with another, or copied into it
}

// maxTraced is the size in bytes of the largest family that is traced, which takes about a second for each megabyte.
const maxTraced = 6 << 20

// trace returns nil if the family cannot be traced.
func (g *Graph) trace(family *eval.Family, name string) *tracing {
	return eval.Remember(g.tracings, word{family, name}, func(word) *tracing {
		rules, ok := family.Rules.(eval.Traced)
		if !ok {
			return nil
		}
		all, size := make([]index.FileID, g.view.Len()), 0
		for i := range all {
			all[i] = index.FileID(i)
		}
		files := g.ev.InFamily(family, all)
		for _, file := range files {
			if size += g.view.File(file).Size; size > maxTraced || !rules.ShowsFlows(g.view.Path(file)) {
				return nil
			}
		}
		t := &tracing{
			Graph: g, name: name, rules: rules, files: files, members: map[body][]eval.Decl{}, subtypes: map[body][]eval.Value{}, marks: map[body]marks{},
			probers: map[body][]index.FileID{}, ties: map[Place][]eval.Decl{}, paired: map[[2]body]bool{}, readOnly: map[eval.Decl]bool{},
		}
		for _, pass := range []func(*eval.Unit){t.collect, t.followBindings, t.followScopes, t.followExprs} {
			for _, file := range files {
				pass(g.ev.Unit(file))
			}
		}
		return t
	})
}

// has reports whether the values of v may have one of some marks. Without a tracing or a body, all may.
func (t *tracing) has(v eval.Value, some marks) bool {
	return t == nil || !v.HasBody() || t.marks[bodyOf(v)]&some != 0
}

// mark adds marks to v, and reports whether any was new.
func (t *tracing) mark(v eval.Value, some marks) bool {
	had := t.marks[bodyOf(v)]
	t.marks[bodyOf(v)] |= some
	return had&some != some
}

func (t *tracing) tie(a, b eval.Decl) {
	if a.Frame, b.Frame = nil, nil; !a.Is(b) && a.Unit.Family.Overrides(a, b) && !isOfClass(a) && !isOfClass(b) {
		t.ties[placeOf(a)], t.ties[placeOf(b)] = append(t.ties[placeOf(a)], b), append(t.ties[placeOf(b)], a)
	}
}

func isOfClass(d eval.Decl) bool { return d.Has(facts.Static) && d.Scope().Kind == facts.ScopeClass }

// memberValues calls visit for each member of v and of its ancestors.
func (t *tracing) memberValues(v eval.Value, visit func(eval.Decl, eval.Value)) {
	for _, ancestor := range t.ev.Lineage(v) {
		for _, d := range t.members[bodyOf(ancestor)] {
			visit(d, t.ev.DeclValue(d))
		}
	}
}

// lose records that v goes to unknown code, which may read, write and call all that it has.
func (t *tracing) lose(v eval.Value) {
	for _, arg := range v.Args {
		t.lose(arg)
	}
	if v.HasBody() && (v.Kind == eval.TypeValue || v.Kind == eval.FunctionValue) { // instances may be made of anything
		t.mark(v, admits)
	}
	if !v.HasBody() || !t.mark(v, escapes|lost) {
		return
	}
	switch v.Body().Kind {
	case facts.ScopeModule:
		for _, id := range v.Unit.InScope(v.Scope) {
			if d := (eval.Decl{Unit: v.Unit, ID: id}); d.Has(facts.Public | facts.ExportOnly) {
				t.lose(t.ev.DeclValue(d))
			}
		}
		return
	case facts.ScopeFunction:
		f := eval.BodyValue(v.Unit, v.Scope)
		t.lose(t.ev.Result(f))
		for _, p := range eval.Parameters(f) {
			t.admit(t.ev.DeclValue(p))
		}
	}
	for _, ancestor := range t.ev.Lineage(v) {
		t.mark(ancestor, escapes)
	}
	t.loseMembers(v)
	for _, subtype := range t.subtypes[bodyOf(v)] {
		t.lose(subtype)
	}
}

func (t *tracing) loseMembers(v eval.Value) {
	t.memberValues(v, func(d eval.Decl, value eval.Value) {
		if !d.Has(facts.Private) {
			t.lose(value)
		}
	})
}

// admit records that an unknown value is used as v.
func (t *tracing) admit(v eval.Value) {
	for _, arg := range v.Args {
		t.admit(arg)
	}
	if !v.HasBody() || !t.mark(v, admits|admitted) {
		return
	}
	switch v.Body().Kind {
	case facts.ScopeFunction:
		f := eval.BodyValue(v.Unit, v.Scope)
		t.admit(t.ev.Result(f))
		for _, p := range eval.Parameters(f) {
			t.lose(t.ev.DeclValue(p))
		}
	case facts.ScopeInterface, facts.ScopeObject:
		for _, ancestor := range t.ev.Lineage(v) {
			t.mark(ancestor, admits)
		}
		t.memberValues(v, func(_ eval.Decl, value eval.Value) { t.admit(value) })
	}
}

func isSure(v eval.Value) bool { return v.Known() && !v.Guess && v.Kind != eval.ExternalValue }

// isOpen reports whether v may be something that is not known.
func isOpen(v eval.Value) bool {
	return v.Guess || slices.ContainsFunc(v.Alternatives(), func(part eval.Value) bool { return !isSure(part) || part.Param != 0 })
}

// give records that from is used as to.
func (t *tracing) give(from, to eval.Value) {
	to = to.Each(eval.Awaited)
	parts := from.Each(eval.Awaited).Alternatives()
	// Where some parts of a union are what is wanted, a test has ruled out those that are not.
	isNarrowed := len(parts) > 1 && slices.ContainsFunc(parts, func(part eval.Value) bool { return len(t.accepting(part, to)) > 0 })
	for _, part := range parts {
		part = part.Guessed(from.Guess)
		accepting := t.accepting(part, to)
		switch {
		case part.Param != 0 && part.Same(to), part.Is(facts.NullType):
		case part.Param != 0:
			t.give(t.ev.BoundOf(part), to)
		case !isSure(part) || to.Guess:
			t.lose(part)
			t.admit(to)
		case part.Kind == eval.BothValue:
			for _, side := range part.Args {
				t.give(side, to)
			}
		case len(accepting) > 0:
			for _, want := range accepting {
				t.pair(part, want)
			}
			if slices.ContainsFunc(to.Alternatives(), func(want eval.Value) bool { return !isSure(want) }) {
				t.lose(part)
			}
		case to.Kind == eval.EitherValue && !isNarrowed:
			t.lose(part)
			t.admit(to)
		case !isNarrowed:
			t.pair(part, to)
		case part.HasBody() && part.Body().Kind == facts.ScopeObject: // where nothing is declared, no test need have been made
			t.lose(part)
		}
	}
}

// accepting lists the alternatives of to that from is by its declaration, or else by its structure.
func (t *tracing) accepting(from, to eval.Value) []eval.Value {
	if named := eval.Filter(to.Alternatives(), func(want eval.Value) bool { return from.Same(want) || t.ev.Derives(from, want) }); len(named) > 0 {
		return named
	}
	return eval.Filter(to.Alternatives(), func(want eval.Value) bool {
		switch want = t.ev.Underlying(want); {
		case from.Kind == eval.FunctionValue:
			return len(t.ev.Signatures(want)) > 0
		case want.Kind == eval.BothValue:
			return !slices.ContainsFunc(want.Args, func(side eval.Value) bool { return len(t.accepting(from, side)) == 0 })
		case from.IsBuiltin():
			return want.IsBuiltin() && len(from.Args) > 0 && len(want.Args) > 0
		}
		return from.HasBody() && want.HasBody() && want.Kind == eval.InstanceValue && (t.hasAll(from, want, false) || t.ev.Derives(want, from))
	})
}

// pair is give for a value and a type that are known, and no unions.
func (t *tracing) pair(from, to eval.Value) {
	to = t.ev.Underlying(to)
	switch {
	case from.IsBuiltin() && to.IsBuiltin() && len(to.Args) > 0:
		for n, arg := range from.Args {
			if len(from.Args) == len(to.Args) {
				t.give(arg, to.Arg(n))
			} else {
				t.give(arg, t.ev.Element(to, false))
			}
		}
	case from.SameBody(to):
	case from.Kind == eval.FunctionValue:
		t.pairFunctions(from, to)
	case from.Kind == eval.InstanceValue && from.HasBody() && (to.Kind == eval.BothValue || to.Kind == eval.InstanceValue && to.HasBody()):
		t.pairObjects(from, to)
	default:
		t.lose(from)
		if to.Kind != eval.InstanceValue || from.HasBody() || len(from.Args) > 0 {
			t.admit(to)
		}
	}
}

// first reports whether two bodies have not been paired before.
func (t *tracing) first(from, to eval.Value) bool {
	for _, side := range append([]eval.Value{to}, sidesOf(to)...) {
		if key := [2]body{bodyOf(from), bodyOf(side)}; side.HasBody() && !t.paired[key] {
			t.paired[key] = true
			return true
		}
	}
	return false
}

func (t *tracing) pairFunctions(from, to eval.Value) {
	signatures := t.ev.Signatures(to)
	if len(signatures) == 0 || slices.ContainsFunc(signatures, func(f eval.Value) bool { return !isSure(f) }) {
		t.lose(from)
		return
	}
	for _, f := range signatures {
		if f.HasBody() && !t.first(from, f) {
			continue
		}
		for n := range eval.Parameters(from) {
			t.pass(t.ev.Parameter(f, n, ""), []eval.Value{from}, n)
		}
		if result := t.ev.Result(f); !result.Is(facts.NullType) {
			t.give(t.ev.Result(from), result)
		}
	}
}

func sidesOf(v eval.Value) []eval.Value {
	if v.Kind == eval.BothValue {
		return v.Args
	}
	return nil
}

// tieAll ties the members of some values that describe one object.
func (t *tracing) tieAll(values []eval.Value) {
	var all []eval.Decl
	for _, v := range values {
		all = append(all, t.ev.Member(v, t.name, 0).Decls...)
	}
	for _, d := range all {
		t.tie(all[0], d)
	}
}

func (t *tracing) pairObjects(from, to eval.Value) {
	if !t.first(from, to) {
		return
	}
	t.tieAll(append([]eval.Value{from, to}, sidesOf(to)...))
	isSubtype := from.Body().Kind != facts.ScopeObject && t.ev.Derives(from, to) // lose knows those
	isDowncast := t.ev.Derives(to, from)
	t.memberValues(from, func(d eval.Decl, value eval.Value) {
		switch wanted := t.ev.Member(to, d.Name(), 0); {
		case len(wanted.Decls) > 0 && !slices.ContainsFunc(wanted.Decls, d.Is) && !t.ev.IsConstructor(d):
			t.give(value, t.ev.ValueOf(wanted, d.Unit.Family))
		case len(wanted.Decls) > 0 || isSubtype:
		case d.Name() == t.name:
			t.mark(t.ev.Holder(d), escapes)
			fallthrough
		case !d.Has(facts.Private):
			t.lose(value)
		}
	})
	if slices.ContainsFunc(t.ev.Lineage(from), func(ancestor eval.Value) bool { return !ancestor.HasBody() }) {
		t.admit(to)
	}
	if wanted := t.ev.Member(to, t.name, 0); len(wanted.Decls) > 0 && !t.ev.Member(from, t.name, 0).Resolved() {
		t.mark(from, escapes) // it may have the member all the same
		if from.Body().Kind != facts.ScopeObject {
			t.mark(t.ev.Holder(wanted.Decls[0]), admits)
		}
		for _, subtype := range t.subtypes[bodyOf(from)] {
			if !isDowncast && t.ev.Member(subtype, t.name, 0).Resolved() {
				t.lose(subtype)
			}
		}
	}
}
