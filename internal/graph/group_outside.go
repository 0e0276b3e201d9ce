package graph

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// outside returns the place that suggests that code outside the repository knows d by its name, or nil.
func (g *Graph) outside(d eval.Decl) *Place {
	itself := &Place{d.Unit.ID, int(d.Binding().At)}
	if !d.Scope().Kind.HoldsMembers() {
		if d.Unit.Family.LinksByName(d) {
			return itself
		}
		return nil
	}
	if d.Scope().Kind == facts.ScopeExtension && d.Unit.Family.OpenObjects && g.ev.Holder(d).Kind == eval.ExternalValue { // it is assigned to a library's object
		return itself
	}
	// In a Structural language, an interface that embeds an outside one adds methods to it, and overrides none.
	_, based := g.ev.Overridden(d)
	if based && !d.Unit.Family.Structural && d.Unit.Family.CanOverrideOutside(d) && g.hasOpenBase(d) || d.Unit.Family.AnswersOutside(d) {
		return itself
	}
	if file, offset, found := d.Unit.Family.MeetsOutside(d); found {
		return &Place{file, offset}
	}
	return nil
}

// HasOutsideBase reports whether the type that has the member sym derives from something outside the repository, or unknown.
func (g *Graph) HasOutsideBase(sym index.Sym) bool {
	d, ok := g.ev.DeclOf(sym)
	return !ok || !g.ev.Holder(d).HasBody() || slices.ContainsFunc(g.ev.Lineage(g.ev.Holder(d)), func(base eval.Value) bool { return !base.HasBody() })
}

// hasOpenBase reports whether d's type has an outside ancestor that may know d's name.
func (g *Graph) hasOpenBase(d eval.Decl) bool {
	holder := g.ev.Holder(d)
	if !holder.HasBody() || d.Binding().Scope != holder.Scope || d.Scope().Kind == facts.ScopeObject {
		return true
	}
	return slices.ContainsFunc(g.ev.Lineage(holder), func(base eval.Value) bool {
		if base.HasBody() {
			return false
		}
		standard := !base.Dependency && !base.Guess && (base.Kind == eval.ExternalValue || base.IsBuiltin())
		if members, known := d.Unit.Family.BaseMembers(base.Name); standard && known {
			isHook := strings.HasPrefix(d.Name(), "_") && strings.HasSuffix(d.Name(), "_") // such as _missing_ and __iter__
			return members.Has(d.Name()) || isHook
		}
		return !base.IsBuiltin() || d.Unit.Family.IsBuiltinMember(d.Name())
	})
}
