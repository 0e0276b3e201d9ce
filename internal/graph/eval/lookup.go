package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
)

// lookup finds the bare name that expression id uses, from its scope outwards.
func (ev *Evaluator) lookup(u *Unit, id facts.ExprID) Denotation {
	e := &u.Exprs[id]
	name := u.Strings[e.Name]
	var narrowed Decl
	var outside Denotation // what a base class or star import outside the repository may provide
	for scope := e.Scope; scope != 0; scope = u.Scopes[scope].Parent {
		if narrowed.Unit == nil {
			narrowed = u.narrowing(scope, e)
		}
		if decls := u.visible(scope, e); len(decls) > 0 {
			if d := ev.reach(decls, id); d.Found() {
				return d.narrowedBy(narrowed, e.At)
			}
		}
		d := ev.inherit(u, scope, name, e.Space)
		if d.Resolved() {
			return d
		}
		if !outside.Found() {
			outside = d
		}
		if u.Family.SealedModules && u.Scopes[scope].Kind == facts.ScopeModule {
			break
		}
	}
	if d := u.Family.Global(u, name, e.Space); d.Found() {
		return d
	}
	return outside
}

// inherit finds a name that scope has without declaring it: through a star
// import, or as a member of the class where "this" is implicit.
func (ev *Evaluator) inherit(u *Unit, scope facts.ScopeID, name string, space facts.Space) Denotation {
	if u.Family.ImplicitThis && u.Scopes[scope].Kind.HoldsMembers() {
		return ev.Member(ev.receiverOf(u, scope), name, space)
	}
	return ev.Starred(u, scope, name, space, func(b *facts.Binding) bool { return b.Flags&facts.ExportOnly == 0 })
}

// visible lists the bindings of scope that the bare name e can stand for.
func (u *Unit) visible(scope facts.ScopeID, e *facts.Expr) []Decl {
	var decls []Decl
	for _, id := range u.boundNear(scope, e.Name, e.At) {
		b := &u.Bindings[id]
		switch {
		case b.Kind == facts.BindNarrow || b.Flags&facts.ExportOnly != 0 || !b.Space.Meets(e.Space) || b.From > e.At:
		case u.Scopes[scope].Kind.HoldsMembers() && b.Kind != facts.BindTypeParam && b.Kind != facts.BindReceiver &&
			(!u.Family.Sequential || u.enclosing(e.Scope) != scope):
		case b.From != 0:
			decls = append(decls[:0], Decl{Unit: u, ID: id})
		default:
			decls = append(decls, Decl{Unit: u, ID: id})
		}
	}
	return decls
}

// reach returns what the use id of a variable with these bindings stands for.
// Where definitions run in sequence, only those that reach the use count. If
// none does, a name in a class or module is looked for further out.
func (ev *Evaluator) reach(decls []Decl, id facts.ExprID) Denotation {
	u, scope := decls[0].Unit, decls[0].Binding().Scope
	e := &u.Exprs[id]
	if !u.Family.Sequential || u.enclosing(e.Scope) != scope || e.Form == facts.FormQuoted || e.Role == facts.RoleWrite {
		return ev.Follow(decls, e.Space)
	}
	reaching := reachingDecls(decls, id)
	if len(reaching) == 0 {
		if u.Scopes[scope].Kind == facts.ScopeClass && (e.Space != facts.TypeSpace || decls[0].Binding().Kind != facts.BindType) {
			return Denotation{}
		}
		reaching = decls
	}
	d := ev.Follow(reaching, e.Space)
	if slices.ContainsFunc(d.Decls, decls[0].Beside) {
		d.Decls = AddDecls(Filter(decls, func(d Decl) bool { return d.Binding().Kind != facts.BindAlias }), d.Decls)
	}
	return d
}

// reachingDecls lists the bindings that may have run last before the use id: back to
// the first whose block holds the use, and the later ones in a loop that this one lies outside.
func reachingDecls(decls []Decl, id facts.ExprID) []Decl {
	u, e := decls[0].Unit, &decls[0].Unit.Exprs[id]
	var reaching, later []Decl
	block := decls[0].Binding().Scope
	for _, d := range slices.Backward(decls) {
		b := d.Binding()
		if b.Value >= id && b.Kind != facts.BindParameter && b.Kind != facts.BindReceiver {
			later = append(later, d)
			continue
		}
		reaching = append(reaching, d)
		if b.Value != 0 && b.Kind != facts.BindFunction && u.holds(u.Exprs[b.Value].Scope, e.Scope) {
			block = u.Exprs[b.Value].Scope
			break
		}
	}
	if loop := u.outermostLoop(e.Scope, block); loop != 0 {
		// The use in "node = node.next" is left with its first value, since it would otherwise depend on itself.
		reaching = append(Filter(later, func(d Decl) bool { return d.Binding().At > e.At && u.holds(loop, u.Exprs[d.Binding().Value].Scope) }), reaching...)
	}
	slices.Reverse(reaching)
	return reaching
}

// outermostLoop returns the loop around scope that lies furthest out within block, or 0.
func (u *Unit) outermostLoop(scope, block facts.ScopeID) (loop facts.ScopeID) {
	for ; scope != block && u.Scopes[scope].Kind == facts.ScopeBlock; scope = u.Scopes[scope].Parent {
		if u.Scopes[scope].Flags&facts.Repeated != 0 {
			loop = scope
		}
	}
	return loop
}

// Starred finds name through the star imports of scope that keep accepts. A
// later one hides an earlier one. One from outside the repository may hold any name.
func (ev *Evaluator) Starred(u *Unit, scope facts.ScopeID, name string, space facts.Space, keep func(*facts.Binding) bool) Denotation {
	var united, outside Denotation
	for _, id := range slices.Backward(u.Bound(scope, 0)) {
		b := &u.Bindings[id]
		if b.Kind != facts.BindStar || !keep(b) {
			continue
		}
		from := ev.Eval(u, b.Value)
		if from.Kind == ModuleValue && !from.Unit.Family.InStar(from, name) {
			continue
		}
		switch d := ev.Member(from, name, space); {
		case d.Resolved() && u.Family.UnitedStars:
			united = united.with(d)
		case d.Resolved():
			return d
		case d.Found():
			outside = d
		}
	}
	if united.Found() {
		return united
	}
	return outside
}

type exportKey struct {
	scope facts.ScopeID
	name  string
	space facts.Space
}

// Exported finds name among what a module with a body declares, re-exports or star-imports.
func (ev *Evaluator) Exported(module Value, name string, space facts.Space) Denotation {
	u := module.Unit
	return solve(&ev.solver, &u.exports, exportKey{module.Scope, name, space}, func() Denotation {
		public := func(b *facts.Binding) bool {
			return !u.Family.MarkedExports || b.Flags&(facts.Public|facts.ExportOnly) != 0
		}
		if decls := u.Declared(module.Scope, name, space, public); len(decls) > 0 {
			return ev.Follow(decls, space)
		}
		return ev.Starred(u, module.Scope, name, space, public)
	})
}

// LookupIn finds a bare name that is written in a scope, wherever in it that is.
func (ev *Evaluator) LookupIn(u *Unit, scope facts.ScopeID, name string, space facts.Space) Denotation {
	for ; scope != 0; scope = u.Scopes[scope].Parent {
		holdsMembers := u.Scopes[scope].Kind.HoldsMembers()
		if decls := u.Declared(scope, name, space, func(b *facts.Binding) bool {
			return b.Flags&facts.ExportOnly == 0 && (!holdsMembers || b.Kind == facts.BindTypeParam || b.Kind == facts.BindReceiver)
		}); len(decls) > 0 {
			return ev.Follow(decls, space)
		}
		if d := ev.inherit(u, scope, name, space); d.Resolved() {
			return d
		}
	}
	return u.Family.Global(u, name, space)
}
