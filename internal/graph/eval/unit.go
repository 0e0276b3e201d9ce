package eval

import (
	"path"
	"sort"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// A Unit is one decoded file, with what has been worked out about it.
type Unit struct {
	*facts.Links
	ID     index.FileID
	Path   string
	Family *Family

	// Each table is built on first use.
	names    map[string]facts.NameID
	byScope  groups[facts.BindingID]
	byName   groups[facts.BindingID] // within a name, by scope
	uses     groups[facts.ExprID]    // occurrences, by name
	byOwner  groups[facts.ExprID]    // occurrences, by the symbol that holds them
	bySymbol groups[facts.BindingID]
	aliases  groups[facts.BindingID]       // by the name that they stand for
	calls    map[facts.ExprID]facts.ExprID // from a callee to its call

	denotations map[facts.ExprID]*slot[Denotation]
	values      map[facts.ExprID]*slot[Value]
	lineages    map[facts.ScopeID]*slot[[]Value]
	exports     map[exportKey]*slot[Denotation]
}

// Unit returns the decoded file. A file without code has blank links.
func (ev *Evaluator) Unit(id index.FileID) *Unit {
	ev.Step()
	if ev.units[id] == nil {
		ev.adopt(newUnit(ev.View.View, id))
	}
	return ev.units[id]
}

func newUnit(v *index.View, id index.FileID) *Unit {
	u := &Unit{Links: v.Links(id), ID: id, Path: v.Path(id)}
	if u.Links == nil || len(u.Scopes) == 0 {
		u.Links = facts.NewBuilder(nil).Finish(&facts.Outline{})
	}
	return u
}

func (ev *Evaluator) adopt(u *Unit) {
	ev.solver.spend(ev.View.File(u.ID).Size)
	u.Family = ev.familyOf(u.ID)
	ev.units[u.ID] = u
}

// UnitAt returns the file at name, or nil.
func (ev *Evaluator) UnitAt(name string) *Unit {
	if id, ok := ev.View.Lookup(name); ok {
		return ev.Unit(id)
	}
	return nil
}

// Dir returns the folder of the file.
func (u *Unit) Dir() string { return path.Dir(u.Path) }

// groups lists handles by a small key, in one array.
type groups[T ~int32] struct {
	starts []int32
	items  []T
}

// groupBy sorts the n handles item(0)… by key, which is below keys, and keeps
// their order otherwise. It leaves out those whose key is negative.
func groupBy[T ~int32](n, keys int, item func(int) T, key func(T) int) groups[T] {
	starts, keyOf := make([]int32, keys+2), make([]int32, n)
	for i := range n {
		if keyOf[i] = int32(key(item(i))); keyOf[i] >= 0 {
			starts[keyOf[i]+2]++
		}
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	items := make([]T, starts[keys+1])
	for i, k := range keyOf {
		if k >= 0 {
			items[starts[k+1]] = item(i)
			starts[k+1]++
		}
	}
	return groups[T]{starts, items}
}

func (g groups[T]) built() bool { return g.starts != nil }

func (g groups[T]) of(key int) []T {
	if key < 0 || key+2 >= len(g.starts) {
		return nil
	}
	return g.items[g.starts[key]:g.starts[key+1]:g.starts[key+1]]
}

// nth is the handle of element i of an array, not counting its blank.
func nth[T ~int32](i int) T { return T(i + 1) }

// NameID returns the handle of name, or 0 if the file does not have it.
func (u *Unit) NameID(name string) facts.NameID {
	if u.names == nil {
		u.names = make(map[string]facts.NameID, len(u.Strings))
		for i, s := range u.Strings {
			u.names[s] = facts.NameID(i)
		}
	}
	return u.names[name]
}

// InScope lists the bindings of a scope, in order.
func (u *Unit) InScope(scope facts.ScopeID) []facts.BindingID {
	u.indexBindings()
	return u.byScope.of(int(scope))
}

// Named lists the bindings of a name in all scopes.
func (u *Unit) Named(name string) []facts.BindingID {
	if id := u.NameID(name); id != 0 {
		u.indexBindings()
		return u.byName.of(int(id))
	}
	return nil
}

// Bound lists the bindings of a name in one scope, in order. Name 0 gives the star imports.
func (u *Unit) Bound(scope facts.ScopeID, name facts.NameID) []facts.BindingID {
	u.indexBindings()
	all := u.byName.of(int(name))
	first := sort.Search(len(all), func(i int) bool { return u.Bindings[all[i]].Scope >= scope })
	end := sort.Search(len(all), func(i int) bool { return u.Bindings[all[i]].Scope > scope })
	return all[first:end:end]
}

// maxAssignments is how many bindings of one variable a use looks at, which keeps
// the cost of a generated script linear.
const maxAssignments = 32

// boundNear is bound, but of very many it gives the first and those just before an offset.
func (u *Unit) boundNear(scope facts.ScopeID, name facts.NameID, at int32) []facts.BindingID {
	all := u.Bound(scope, name)
	if len(all) <= maxAssignments {
		return all
	}
	end := max(maxAssignments, sort.Search(len(all), func(i int) bool { return u.Bindings[all[i]].At > at }))
	return append(all[:1:1], all[end-maxAssignments+1:end]...)
}

func (u *Unit) indexBindings() {
	if u.byScope.built() {
		return
	}
	n := len(u.Bindings) - 1
	u.byScope = groupBy(n, len(u.Scopes), nth, func(b facts.BindingID) int { return int(u.Bindings[b].Scope) })
	u.byName = groupBy(n, len(u.Strings), func(i int) facts.BindingID { return u.byScope.items[i] },
		func(b facts.BindingID) int { return int(u.Bindings[b].Name) })
}

// Declared lists the bindings of a name in one scope and space that keep accepts.
func (u *Unit) Declared(scope facts.ScopeID, name string, space facts.Space, keep func(*facts.Binding) bool) []Decl {
	id := u.NameID(name)
	if id == 0 {
		return nil
	}
	var decls []Decl
	for _, b := range u.Bound(scope, id) {
		binding := &u.Bindings[b]
		if binding.Kind != facts.BindNarrow && binding.Space.Meets(space) && (keep == nil || keep(binding)) {
			decls = append(decls, Decl{Unit: u, ID: b})
		}
	}
	return decls
}

// OfKind lists the bindings of one kind in a scope.
func (u *Unit) OfKind(scope facts.ScopeID, kind facts.BindingKind) []Decl {
	var decls []Decl
	for _, b := range u.InScope(scope) {
		if u.Bindings[b].Kind == kind {
			decls = append(decls, Decl{Unit: u, ID: b})
		}
	}
	return decls
}

// isOccurrence reports whether e is a name written in the source.
func isOccurrence(e *facts.Expr) bool { return e.Role != facts.RoleNone && e.Op != facts.OpImport }

// Occurrences lists the expressions that use name.
func (u *Unit) Occurrences(name string) []facts.ExprID {
	if !u.uses.built() {
		u.uses = groupBy(len(u.Exprs)-1, len(u.Strings), nth, func(id facts.ExprID) int {
			if e := &u.Exprs[id]; isOccurrence(e) && e.Name != 0 {
				return int(e.Name)
			}
			return -1
		})
	}
	return u.uses.of(int(u.NameID(name)))
}

// AliasesOf lists the bindings that give another name to something called name.
func (u *Unit) AliasesOf(name string) []facts.BindingID {
	if !u.aliases.built() {
		u.aliases = groupBy(len(u.Bindings)-1, len(u.Strings), nth, func(id facts.BindingID) int {
			if b := &u.Bindings[id]; b.Kind == facts.BindAlias {
				return int(u.Exprs[b.Value].Name)
			}
			return -1
		})
	}
	return u.aliases.of(int(u.NameID(name)))
}

// Within lists the occurrences that lie in sym and in none of its members.
func (ev *Evaluator) Within(sym index.Sym) []facts.ExprID {
	u := ev.Unit(sym.File)
	if !u.byOwner.built() {
		outline := ev.View.Outline(u.ID)
		u.byOwner = groupBy(len(u.Exprs)-1, len(outline.Symbols)+1, nth, func(id facts.ExprID) int {
			if e := &u.Exprs[id]; isOccurrence(e) {
				return outline.At(int(e.At)) + 1
			}
			return -1
		})
	}
	return u.byOwner.of(sym.N + 1)
}

// DeclOf returns the binding that declares sym.
func (ev *Evaluator) DeclOf(sym index.Sym) (Decl, bool) {
	u := ev.Unit(sym.File)
	if !u.bySymbol.built() {
		symbols := 0
		for i := range u.Bindings {
			symbols = max(symbols, int(u.Bindings[i].Symbol)+1)
		}
		u.bySymbol = groupBy(len(u.Bindings)-1, symbols, nth, func(b facts.BindingID) int { return int(u.Bindings[b].Symbol) })
	}
	if found := u.bySymbol.of(sym.N); len(found) > 0 {
		return Decl{Unit: u, ID: found[0]}, true
	}
	return Decl{}, false
}

// callOf returns the call whose callee is the given expression, or nil.
func (u *Unit) callOf(callee facts.ExprID) *facts.Expr {
	if u.calls == nil {
		u.calls = map[facts.ExprID]facts.ExprID{}
		for id := range u.Exprs {
			if e := &u.Exprs[id]; e.Op == facts.OpCall || e.Op == facts.OpNew {
				u.calls[e.X], u.calls[u.Generic(e.X)] = facts.ExprID(id), facts.ExprID(id)
			}
		}
	}
	if id, ok := u.calls[callee]; ok {
		return &u.Exprs[id]
	}
	return nil
}

// Generic returns an expression without its type arguments.
func (u *Unit) Generic(id facts.ExprID) facts.ExprID {
	if e := &u.Exprs[id]; e.Op == facts.OpIndex {
		return e.X
	}
	return id
}

// enclosing returns the nearest scope at or above scope that is no block.
func (u *Unit) enclosing(scope facts.ScopeID) facts.ScopeID {
	for u.Scopes[scope].Kind == facts.ScopeBlock {
		scope = u.Scopes[scope].Parent
	}
	return scope
}

// holds reports whether inner is outer or lies in it.
func (u *Unit) holds(outer, inner facts.ScopeID) bool {
	for inner > outer {
		inner = u.Scopes[inner].Parent
	}
	return inner == outer
}
