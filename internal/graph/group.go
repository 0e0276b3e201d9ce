package graph

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// An OverrideGroup is everything that must keep one name: a declaration, its
// variants, and every member that is tied to it by overriding or implementing,
// in either direction.
type OverrideGroup struct {
	Symbols []index.Sym // in order
	// Places has the names of the symbols, and of members that are none, such as
	// the methods of a class that is local to a function.
	Places []Place
	// Outside is set if code outside the repository, such as a base class, may rely
	// on the name. It is that member, or where its type meets the outside one.
	Outside *Place
}

// OverrideGroup returns the group that sym is in.
func (g *Graph) OverrideGroup(sym index.Sym) OverrideGroup {
	group := OverrideGroup{Symbols: []index.Sym{sym}, Places: []Place{{sym.File, g.view.Symbol(sym).NameSpan.Start}}}
	if start, ok := g.ev.DeclOf(sym); ok {
		g.extend(&group, start)
	}
	return group
}

// extend adds the group of the declaration start.
func (g *Graph) extend(group *OverrideGroup, start eval.Decl) {
	members := []eval.Decl{start}
	if start.Scope().Kind.HoldsMembers() && !g.ev.IsConstructor(start) {
		members = g.connected(start)
	}
	for _, d := range members {
		if group.Outside == nil {
			group.Outside = g.outside(d)
		}
		for _, variant := range g.variants(d) {
			if member, ok := variant.Symbol(); ok {
				group.Symbols = append(group.Symbols, member)
			}
			if variant.Binding().Kind != facts.BindAlias {
				group.Places = append(group.Places, Place{variant.Unit.ID, int(variant.Binding().At)})
			}
		}
	}
	slices.SortFunc(group.Symbols, index.Sym.Compare)
	group.Symbols = slices.Compact(group.Symbols)
}

// namesakes are the members that have one name, and the ties between them.
type namesakes struct {
	members, shaped []eval.Decl
	neighbours      map[eval.Decl][]eval.Decl
}

func (g *Graph) isShaped(d eval.Decl) bool {
	holder := g.ev.Holder(d)
	return holder.HasBody() && d.Unit.Family.IsShape(holder)
}

func (g *Graph) namesakesOf(start eval.Decl) namesakes {
	members := g.allMembersNamed(start)
	// Satisfied finds only the interfaces that are symbols, so the others are tried here.
	local := eval.Filter(members, func(d eval.Decl) bool {
		return d.Unit.Family.Structural && !eval.IsSymbol(d) && d.Scope().Kind == facts.ScopeInterface
	})
	neighbours := map[eval.Decl][]eval.Decl{}
	for _, d := range members {
		bases, _ := g.ev.Overridden(d)
		wanted := eval.Filter(local, func(want eval.Decl) bool { return g.ev.ImplementsMethod(d, want) })
		for _, base := range slices.Concat(bases, g.ev.Satisfied(d), wanted, g.variants(d), g.implementedForSubclass(d, members)) {
			base.Frame = nil
			neighbours[d], neighbours[base] = append(neighbours[d], base), append(neighbours[base], d)
		}
	}
	if start.Unit.Family.Mixins && len(members) > 1 {
		for _, mixed := range g.mixedTogether(members) {
			for _, d := range mixed[1:] {
				neighbours[d], neighbours[mixed[0]] = append(neighbours[d], mixed[0]), append(neighbours[mixed[0]], d)
			}
		}
	}
	return namesakes{members, eval.Filter(members, g.isShaped), neighbours}
}

// mixedTogether lists, for each class with several bases that inherits some of members, which they are.
func (g *Graph) mixedTogether(members []eval.Decl) (sets [][]eval.Decl) {
	var files []index.FileID
	for _, d := range members {
		if owner, ok := g.ev.Holder(d).Owner(); ok {
			files = append(files, g.view.Mentioning(owner.Name())...)
		}
	}
	for _, file := range g.ev.InFamily(members[0].Unit.Family, slices.Compact(slices.Sorted(slices.Values(files)))) {
		u := g.ev.Unit(file)
		for scope, s := range u.Scopes {
			if s.Kind != facts.ScopeClass || s.Exprs.Len < 2 {
				continue
			}
			lineage := g.ev.Lineage(eval.BodyValue(u, facts.ScopeID(scope)))
			if inherited := eval.Filter(members, func(d eval.Decl) bool {
				return slices.ContainsFunc(lineage, eval.BodyValue(d.Unit, d.Binding().Scope).SameBody)
			}); len(inherited) > 1 {
				sets = append(sets, inherited)
			}
		}
	}
	return sets
}

// connected lists the members that overriding connects with start, in either direction.
func (g *Graph) connected(start eval.Decl) []eval.Decl {
	all := eval.Remember(g.namesakes, word{start.Unit.Family, start.Name()}, func(word) namesakes { return g.namesakesOf(start) })
	group, seen, known := []eval.Decl{start}, map[eval.Decl]bool{start: true}, flows{}
	for i := 0; i < len(group); i++ {
		d := group[i]
		candidates := all.shaped
		if g.isShaped(d) {
			candidates = all.members
		}
		lookalikes := eval.Filter(candidates, func(other eval.Decl) bool {
			return !seen[other] && !slices.Contains(all.neighbours[d], other) && (g.passedAs(d, other, known) || g.passedAs(other, d, known))
		})
		for _, next := range slices.Concat(all.neighbours[d], lookalikes) {
			if !seen[next] {
				group, seen[next] = append(group, next), true
			}
		}
	}
	return group
}

// allMembersNamed lists the members that have d's name, whether or not they are symbols.
func (g *Graph) allMembersNamed(d eval.Decl) []eval.Decl {
	var members []eval.Decl
	for _, file := range g.ev.InFamily(d.Unit.Family, g.view.Mentioning(d.Name())) {
		u := g.ev.Unit(file)
		for _, id := range u.Named(d.Name()) {
			if member := (eval.Decl{Unit: u, ID: id}); member.Scope().Kind.HoldsMembers() {
				members = append(members, member)
			}
		}
	}
	return members
}

// variants lists the declarations that declare the same thing as d: its overload
// signatures and accessors, and its versions for other platforms.
func (g *Graph) variants(d eval.Decl) []eval.Decl {
	b := d.Binding()
	variants := []eval.Decl{d}
	switch holder := g.ev.Holder(d); {
	case d.Unit.Family.Overloads && b.Kind == facts.BindFunction:
	case holder.HasBody() && d.Scope().Kind == facts.ScopeExtension && d.Scope().Exprs.Len == 0:
		variants = eval.AddDecls(variants, g.ev.OwnMembers(holder, d.Name(), b.Space))
	case b.Scope == facts.FileScope && d.Unit.Family.Structural:
		variants = eval.AddDecls(variants, d.Unit.Family.Global(d.Unit, d.Name(), b.Space).Decls)
	default:
		variants = d.Unit.Declared(b.Scope, d.Name(), b.Space, func(other *facts.Binding) bool {
			return !d.Unit.Family.MarkedStatics || other.Flags&facts.Static == b.Flags&facts.Static
		})
	}
	return eval.AddDecls(variants, d.Unit.Family.Redeclarations(d))
}

// implementedForSubclass lists the interface methods among members that d implements only for
// some subclass: one that inherits d, and declares the interface that d's class does not.
func (g *Graph) implementedForSubclass(d eval.Decl, members []eval.Decl) []eval.Decl {
	class := g.ev.Holder(d)
	owner, ok := class.Owner()
	if !ok || !d.Unit.Family.Overloads && !d.Unit.Family.Nominal || d.Scope().Kind != facts.ScopeClass {
		return nil
	}
	wanted := eval.Filter(members, func(other eval.Decl) bool {
		joins := other.Scope().Kind == facts.ScopeInterface || class.Body().Flags&facts.Mixin != 0 && other.Binding().Space == d.Binding().Space
		return joins && !g.ev.Derives(class, g.ev.Holder(other)) && d.Unit.Family.Overrides(d, other)
	})
	return eval.Filter(wanted, func(want eval.Decl) bool {
		face := g.ev.Holder(want)
		files := g.view.Mentioning(owner.Name())
		if faceOwner, ok := face.Owner(); ok {
			files = slices.Concat(files, g.view.Mentioning(faceOwner.Name()))
		}
		for _, file := range files {
			u := g.ev.Unit(file)
			for scope := range facts.ScopeID(len(u.Scopes)) {
				if s := &u.Scopes[scope]; s.Kind == facts.ScopeClass && s.Exprs.Len > 1 &&
					g.ev.Derives(eval.BodyValue(u, scope), class) && g.ev.Derives(eval.BodyValue(u, scope), face) {
					return true
				}
			}
		}
		return false
	})
}
