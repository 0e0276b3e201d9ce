package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// This file finds the places where a file uses one value as another, for a tracing.

// collect notes the members and the subtypes that a file declares.
func (t *tracing) collect(u *eval.Unit) {
	for id := range facts.BindingID(len(u.Bindings)) {
		d := eval.Decl{Unit: u, ID: id}
		if kind := d.Binding().Kind; id == 0 || kind == facts.BindTypeParam || kind == facts.BindNarrow {
			continue
		}
		if holder := t.ev.Holder(d); holder.HasBody() {
			t.members[bodyOf(holder)] = append(t.members[bodyOf(holder)], d)
		}
	}
	for id, s := range u.Scopes {
		if s.Kind == facts.ScopeClass || s.Kind == facts.ScopeInterface {
			subtype := eval.InstanceOf(eval.BodyValue(u, facts.ScopeID(id)))
			for _, base := range eval.Filter(t.ev.Lineage(subtype)[1:], eval.Value.HasBody) {
				t.subtypes[bodyOf(base)] = append(t.subtypes[bodyOf(base)], subtype)
			}
		}
	}
}

func (t *tracing) followBindings(u *eval.Unit) {
	for id, b := range u.Bindings {
		d := eval.Decl{Unit: u, ID: facts.BindingID(id)}
		switch {
		case b.Kind == facts.BindFunction && d.Has(facts.Overload):
			for _, other := range u.Bound(b.Scope, b.Name) {
				if implementation := (eval.Decl{Unit: u, ID: other}); !implementation.Has(facts.Overload) {
					t.give(implementation.Body(), d.Body())
				}
			}
		case b.Kind == facts.BindNarrow && b.Value != 0:
			if before, after := t.ev.Eval(u, b.Value), t.ev.DeclValue(d); !before.Same(after) || len(before.Args) != len(after.Args) {
				t.give(before, after)
			}
		case b.Kind == facts.BindFunction && d.Has(facts.Setter):
			t.lose(d.Body())
		case b.Kind == facts.BindFunction:
			t.admit(t.promised(d))
		case b.Kind == facts.BindTypeParam && b.Type != 0: // a type argument must fit its bound, and is lost
			t.admit(eval.InstanceOf(t.ev.Eval(u, b.Type)))
		case b.Kind == facts.BindReceiver && b.Type != 0:
			for _, part := range t.ev.DeclValue(d).Alternatives() {
				t.mark(part, admits|receives)
			}
		case b.Kind != facts.BindVariable && b.Kind != facts.BindParameter:
		case b.Type == 0 && t.promised(d).Known(): // nothing checks what a comment says
			t.admit(t.promised(d))
			t.lose(t.ev.Eval(u, b.Value))
		case b.Value == 0:
		case b.Type != 0:
			t.giveExpr(u, b.Value, eval.InstanceOf(t.ev.Eval(u, b.Type)))
		case b.Kind == facts.BindParameter:
			t.pass(t.ev.Eval(u, b.Value), []eval.Value{eval.BodyValue(u, b.Scope)}, slices.IndexFunc(u.OfKind(b.Scope, facts.BindParameter), d.Is))
		case d.Has(facts.Public|facts.ExportOnly) && b.Scope == facts.FileScope && d.Body().Kind == eval.InstanceValue:
			t.mark(d.Body(), escapes) // its users may pass it back
		}
	}
}

func (t *tracing) promised(d eval.Decl) eval.Value {
	if rules, ok := d.Unit.Family.Rules.(eval.Untyped); ok {
		return rules.Promised(d)
	}
	return eval.Value{}
}

func (t *tracing) followScopes(u *eval.Unit) {
	for id, s := range u.Scopes {
		switch v := eval.BodyValue(u, facts.ScopeID(id)); {
		case s.Kind == facts.ScopeFunction && s.Result != 0:
			for _, returned := range u.List(s.Exprs) {
				t.giveExpr(u, returned, eval.InstanceOf(t.ev.Eval(u, s.Result)))
			}
		case s.Kind == facts.ScopeFunction:
			t.checkUnion(u, s.Exprs)
		case s.Kind == facts.ScopeObject && s.Exprs.Len > 0:
			t.followSpread(v)
		case s.Kind == facts.ScopeClass || s.Kind == facts.ScopeInterface:
			for _, base := range u.List(s.Exprs) {
				if base := eval.InstanceOf(t.ev.Eval(u, base)); !base.IsBuiltin() {
					t.give(eval.InstanceOf(v), base)
				}
			}
		}
	}
}

// followSpread knows that the members of a literal and of what is spread into it replace each other.
func (t *tracing) followSpread(literal eval.Value) {
	lineage := t.ev.Lineage(literal)
	hasOpenPart := slices.ContainsFunc(lineage, func(part eval.Value) bool {
		return !isSure(part) || part.Param != 0 || len(part.Args) > 0 && part.IsBuiltin()
	})
	t.memberValues(literal, func(d eval.Decl, value eval.Value) {
		seen := t.ev.Member(literal, d.Name(), 0)
		if len(seen.Decls) > 0 && !slices.ContainsFunc(seen.Decls, d.Is) {
			if t.give(value, t.ev.ValueOf(seen, d.Unit.Family)); d.Name() == t.name {
				t.tie(d, seen.Decls[0])
			}
		}
		if hasOpenPart {
			t.mark(t.ev.Holder(d), escapes|admits)
			t.admit(value)
		}
	})
}

// checkUnion loses the parts of a union that is too large to be known.
func (t *tracing) checkUnion(u *eval.Unit, list facts.List) {
	var parts []eval.Value
	for _, id := range u.List(list) {
		parts = append(parts, t.ev.Eval(u, id))
	}
	if !eval.Either(parts...).Known() {
		t.lose(eval.Value{Args: parts})
	}
}

func (t *tracing) followExprs(u *eval.Unit) {
	for i := range u.Exprs {
		e, id := &u.Exprs[i], facts.ExprID(i)
		switch args := u.List(e.Args); e.Op {
		case facts.OpImport:
			if module, spec := t.ev.Eval(u, id), u.Strings[e.Name]; !module.Known() && !t.rules.IsAsset(spec) || module.Guess {
				t.loseExports(u, spec)
			}
		case facts.OpBoth:
			for _, both := range t.ev.Eval(u, id).Alternatives() {
				t.tieAll(sidesOf(eval.InstanceOf(both)))
			}
		case facts.OpCall, facts.OpNew:
			t.followCall(u, id)
		case facts.OpGive, facts.OpAssign:
			t.followGive(u, e)
		case facts.OpName, facts.OpInstance: // an assignment or a cast
			if len(args) > 0 {
				t.giveExpr(u, args[0], t.ev.Eval(u, id))
			}
		case facts.OpEither:
			t.checkUnion(u, e.Args)
		case facts.OpIndex, facts.OpElement, facts.OpItem:
			t.followSubscript(u, e)
		}
	}
}

func (t *tracing) followGive(u *eval.Unit, e *facts.Expr) {
	id := u.List(e.Args)[0]
	from, to := t.ev.Eval(u, id), t.ev.Eval(u, e.X)
	isKeyOfUnknown := func(id facts.ExprID) bool {
		return u.Exprs[id].Op == facts.OpIndex && isOpen(t.ev.Eval(u, u.Exprs[id].X))
	}
	switch {
	case e.X == 0: // as in a loop over its keys
		t.probe(u, from)
	case e.N != 0 && isOpen(to):
		t.admit(from)
		t.matchesUnseen = t.matchesUnseen || e.N == facts.Matched && isOpen(from)
	case isKeyOfUnknown(e.X) && isKeyOfUnknown(id):
		t.matchesUnseen = true
	}
	t.giveExpr(u, id, to)
}

// loseExports loses what a file may take by an import that is not resolved: the exports whose
// names it has, and the default export of an index or of a file that is named as the import is.
func (t *tracing) loseExports(importer *eval.Unit, spec string) {
	for _, file := range t.files {
		u := t.ev.Unit(file)
		stem := eval.StemOf(u.Path)
		for _, id := range u.InScope(facts.FileScope) {
			d := eval.Decl{Unit: u, ID: id}
			isNamed := importer.NameID(d.Name()) != 0
			if d.Name() == facts.WholeExport || d.Name() == u.Family.DefaultExport {
				isNamed = stem == eval.StemOf(spec) || t.rules.IsEntry(u.Path)
			}
			if isNamed && u != importer && d.Has(facts.Public|facts.ExportOnly) {
				t.lose(t.ev.DeclValue(d))
				t.admit(t.ev.DeclValue(d))
			}
		}
	}
}

// giveExpr is give for an expression. An empty list admits nothing.
func (t *tracing) giveExpr(u *eval.Unit, id facts.ExprID, to eval.Value) {
	if v := t.ev.Eval(u, id); !v.IsBuiltin() || len(v.Args) > 0 {
		t.give(v, to)
	}
}

// followSubscript loses what is taken apart by computed keys, and the type arguments of what is not built in.
func (t *tracing) followSubscript(u *eval.Unit, e *facts.Expr) {
	for _, x := range t.ev.Eval(u, e.X).Alternatives() {
		switch {
		case x.IsBuiltin():
		case e.Op == facts.OpIndex && e.N == 1:
			for _, arg := range u.List(e.Args) {
				t.lose(t.ev.Eval(u, arg))
				t.admit(t.ev.Eval(u, arg))
			}
		case !t.ev.Keyed(u, e, x).Resolved():
			t.probe(u, x)
			t.admit(x)
		}
	}
}

// probe loses v to code that takes its members by computed keys.
func (t *tracing) probe(u *eval.Unit, v eval.Value) {
	t.lose(v)
	for _, part := range t.partsOf(v) {
		for _, side := range sidesOf(part) {
			t.probe(u, side)
		}
		if !part.HasBody() {
			continue
		}
		for _, relative := range slices.Concat(t.ev.Lineage(part), t.subtypes[bodyOf(part)]) {
			if key := bodyOf(relative); !slices.Contains(t.probers[key], u.ID) {
				t.probers[key] = append(t.probers[key], u.ID)
			}
		}
	}
}

func (t *tracing) followCall(u *eval.Unit, id facts.ExprID) {
	e := &u.Exprs[id]
	callee, args := t.ev.Eval(u, e.X), t.ev.Arguments(u, e)
	if callee.Kind == eval.SuperValue {
		callee = t.ev.ValueOf(t.ev.Resolve(u, e.X), u.Family)
	}
	for _, f := range callee.Alternatives() {
		if f = f.Guessed(callee.Guess); f.Kind == eval.ExternalValue {
			t.followOutside(f, args, id)
			continue
		}
		signatures := t.ev.Applicable(t.ev.Signatures(f), args)
		for n, arg := range args.IDs {
			if v := args.Value(n); f.Guess || len(signatures) == 0 {
				t.lose(v)
			} else if arg == 0 || !v.IsBuiltin() || len(v.Args) > 0 {
				t.pass(v, signatures, n)
			}
		}
	}
}

// followOutside follows a call of a built-in or a library, which may hand on its arguments and the elements of its receiver.
func (t *tracing) followOutside(f eval.Value, args eval.Arguments, call facts.ExprID) {
	mayBeInstance := func(id facts.ExprID) bool { return !t.ev.Eval(args.Unit, id).Foreign() }
	isInspector := !f.Guess && t.rules.Inspects(f)
	if t.rules.ListsKeys(f) {
		t.probe(args.Unit, args.Value(0))
	}
	for n := range args.IDs {
		if want := args.Unit.Family.OutsideParameter(f, n); want.Kind != eval.ExternalValue {
			t.giveExpr(args.Unit, args.IDs[n], want)
		} else if v := args.Value(n); t.rules.Matches(f) || !isInspector || v.Kind == eval.FunctionValue {
			t.lose(v)
			if v.HasBody() && v.Body().Kind == facts.ScopeObject && (t.rules.Matches(f) || !f.Foreign() || slices.ContainsFunc(args.IDs[:n], mayBeInstance)) {
				t.admit(v)
			}
		}
	}
	if !isInspector && !isSure(t.ev.Eval(args.Unit, call)) {
		t.lose(f)
	}
}

// pass records that v is argument n of a function with some signatures.
func (t *tracing) pass(v eval.Value, signatures []eval.Value, n int) {
	var wanted []eval.Value
	for _, f := range signatures {
		want := t.ev.Parameter(f, n, "")
		if p, ok := untypedParameter(f, n); ok {
			if want = t.ev.DeclValue(p); !isSure(want) && !t.promised(p).Known() && t.isOnlyRead(p) {
				t.peek(v)
				continue
			}
		}
		if !want.Known() && f.HasBody() && n < len(eval.Parameters(f)) {
			t.followComparisons(v, eval.Parameters(f)[n])
		}
		wanted = append(wanted, want)
	}
	if len(wanted) > 0 {
		t.give(v, eval.Either(wanted...))
	}
}

// followComparisons gives v to what a function compares its parameter p with, as the helper of a test does with what it expects.
func (t *tracing) followComparisons(v eval.Value, p eval.Decl) {
	u := p.Unit
	if p.Has(facts.Variadic) || v.IsBuiltin() && len(v.Args) == 0 {
		return
	}
	for _, id := range u.Occurrences(p.Name()) {
		give := &u.Exprs[t.wiringOf(u).given[id]]
		if give.N != 0 && slices.ContainsFunc(t.ev.Resolve(u, id).Decls, p.Is) && !isOpen(t.ev.Eval(u, give.X)) {
			t.give(v, t.ev.Eval(u, give.X))
		}
	}
}

func untypedParameter(f eval.Value, n int) (eval.Decl, bool) {
	if !f.HasBody() || n >= len(eval.Parameters(f)) {
		return eval.Decl{}, false
	}
	p := eval.Parameters(f)[n]
	return p, p.Binding().Type == 0 && !p.Has(facts.Variadic)
}

// peek records that members of v are selected where it is not known. Each such use is judged by itself.
func (t *tracing) peek(v eval.Value) {
	for _, part := range v.Alternatives() {
		if part.Kind != eval.InstanceValue || !part.HasBody() || len(part.Args) > 0 {
			t.lose(part)
			continue
		}
		for _, ancestor := range t.ev.Lineage(part) {
			t.mark(ancestor, peeked)
		}
		t.loseMembers(part)
	}
}

// isOnlyRead reports whether the code does nothing with a variable without a type but test it and select its members.
func (t *tracing) isOnlyRead(d eval.Decl) bool {
	d.Frame = nil
	if answer, known := t.readOnly[d]; known {
		return answer
	}
	t.readOnly[d] = false // a cycle is not followed
	t.readOnly[d] = d.Binding().Type == 0 && d.Scope().Kind != facts.ScopeModule && !d.Scope().Kind.HoldsMembers() && !t.rules.HidesUses(d) &&
		!t.handsOnVariable(d)
	return t.readOnly[d]
}

func (t *tracing) handsOnVariable(d eval.Decl) bool {
	u := d.Unit
	for i := range u.Exprs { // not its occurrences alone: a pattern takes a parameter apart without one
		e, id := &u.Exprs[i], facts.ExprID(i)
		if e.Op == facts.OpName && e.Name == d.Binding().Name && e.Role != facts.RoleWrite &&
			slices.ContainsFunc(t.ev.Resolve(u, id).Decls, d.Is) && !t.endsHere(u, id, d) {
			return true
		}
	}
	return false
}

// endsHere reports whether the value of an expression, which may be that of the variable d, is only read.
func (t *tracing) endsHere(u *eval.Unit, id facts.ExprID, d eval.Decl) bool {
	w := t.wiringOf(u)
	isRead := func(other eval.Decl) bool { return other.Is(d) || t.isOnlyRead(other) }
	switch operator, holder := &u.Exprs[w.operator[id]], &u.Exprs[w.holder[id]]; {
	case w.given[id] != 0, operator.Op != facts.OpNone && operator.Op != facts.OpMember:
		return false
	case holder.Op == facts.OpEither:
		return t.endsHere(u, w.holder[id], d)
	case holder.Op == facts.OpName:
		assigned := t.ev.Resolve(u, w.holder[id]).Decls
		return len(assigned) == 1 && isRead(assigned[0])
	case holder.Op == facts.OpCall:
		f := t.ev.Eval(u, holder.X)
		p, ok := untypedParameter(f, slices.Index(u.List(holder.Args), id))
		return ok && !f.Guess && isRead(p) || f.Kind == eval.ExternalValue && !f.Guess && t.rules.Inspects(f) && !w.stored[w.holder[id]]
	case w.stored[id]:
		i := slices.IndexFunc(u.Bindings, func(b facts.Binding) bool { return b.Value == id })
		return i > 0 && isRead(eval.Decl{Unit: u, ID: facts.BindingID(i)})
	}
	return w.holder[id] == 0 && !slices.ContainsFunc(u.Scopes, func(s facts.Scope) bool { return slices.Contains(u.List(s.Exprs), id) })
}
