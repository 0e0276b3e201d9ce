package graph

import (
	"cmp"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// Binds says what sort of thing an occurrence of a name stands for.
type Binds uint8

// The sorts.
const (
	BindsUnknown  Binds = iota
	BindsSymbol         // Use.Targets
	BindsLocal          // something in the repository that is no symbol: a local, a module, a label
	BindsExternal       // something built in, or from a dependency
)

// A Position is the grammatical place of an occurrence.
type Position uint8

// The positions.
const (
	Bare        Position = iota // a name on its own
	Selected                    // after a dot, or taken from a module by an import
	Keyed                       // a keyword argument, or the key of a literal
	Declaration                 // where it is declared, assigned for good or given as an alias
)

// A Use is one occurrence of an identifier. Where one word plays two parts, as
// in "{ port }", there is a Use for each with the same Span.
type Use struct {
	File     index.FileID
	Span     text.Span
	Line     int
	Position Position
	Role     facts.Role // RoleNone for a declaration
	// Form tells how to rename it. In "{ port }" the value is FormShorthand and the
	// key FormPattern. In "const { port } = x" the key is FormPattern and the
	// variable FormShorthand. So FormShorthand becomes "port: new", FormPattern "new: port".
	Form      facts.Form
	Binds     Binds
	Certainty api.Certainty
	Targets   []index.Sym // in order; several for overloads, or where it is one of them
	// Declarations lists where the thing is declared, whether or not it is a symbol.
	Declarations []Place
	// Aliased is set if the name is one that an import or export chose, such as
	// that of a default import. It need not change when its target is renamed.
	Aliased bool
	// United is set if it is a member of a union, and the only doubt is which of Declarations.
	United bool
	// Swallowed is set for a keyword that its callee has no parameter for, and so collects or rejects.
	Swallowed bool

	listed   bool // it is one of Declarations for certain
	loose    bool // a member of something that may be passed off as any type with that member
	astray   bool // a member of a module that is only guessed to be a library
	space    facts.Space
	receiver eval.Value // what it is selected from
	fetched  bool       // that is a library's value, and not its module or class by a plain name
	onThis   bool       // that is written as the receiver of a method
	declares eval.Decl  // if it is a declaration
}

// IsOneOf reports whether u is for certain one of its Declarations.
func (u Use) IsOneOf() bool { return u.United || u.listed }

// A Place is a position in a file's text.
type Place struct {
	File   index.FileID
	Offset int
}

// Uses lists every occurrence of the identifier name, in order.
func (g *Graph) Uses(name string) []Use {
	var uses []Use
	for u := range g.ev.Units(g.view.Mentioning(name)) {
		uses = append(uses, g.UsesIn(u.ID, name)...)
	}
	return uses
}

// UsesIn lists the occurrences of the identifier name in one file, in order.
func (g *Graph) UsesIn(file index.FileID, name string) []Use {
	u := g.ev.Unit(file)
	var uses []Use
	for _, id := range u.Named(name) {
		if d := (eval.Decl{Unit: u, ID: id}); !d.Has(facts.Implicit) && d.Binding().Kind != facts.BindNarrow {
			uses = append(uses, g.declarationUse(d))
		}
	}
	for _, id := range u.Occurrences(name) {
		if use := g.expressionUse(u, id); u.Exprs[id].Op != facts.OpInjected || use.Binds == BindsSymbol {
			uses = append(uses, use)
		}
	}
	for i := range uses {
		use := &uses[i]
		use.File, use.Span.End, use.Line = file, use.Span.Start+len(name), u.Line(int32(use.Span.Start))
	}
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Position, b.Position))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Span == b.Span && a.Position == b.Position })
}

func (g *Graph) declarationUse(d eval.Decl) Use {
	b := d.Binding()
	decls := []eval.Decl{d}
	if b.Kind != facts.BindAlias && b.From == 0 && !eval.IsSymbol(d) {
		decls = eval.Filter(g.variants(d), func(variant eval.Decl) bool { return variant.Binding().Kind != facts.BindAlias })
	}
	use := g.use(g.ev.Follow(decls, 0))
	use.Span.Start, use.Position = int(b.At), Declaration
	use.declares = d
	if d.Has(facts.Quoted) {
		use.Form = facts.FormQuoted
	} else if d.Has(facts.Shorthand) {
		use.Form = facts.FormShorthand
		if d.Scope().Kind.HoldsMembers() {
			use.Form = facts.FormPattern
		}
	}
	return use
}

func (g *Graph) expressionUse(u *eval.Unit, id facts.ExprID) Use {
	e := &u.Exprs[id]
	use := Use{Binds: BindsLocal, Certainty: api.CertaintyExact}
	if e.Op != facts.OpLabel {
		use = g.use(g.ev.Resolve(u, id))
	}
	use.Span.Start, use.Role, use.Form, use.space = int(e.At), e.Role, e.Form, e.Space
	switch e.Op {
	case facts.OpMember:
		use.Position, use.United = Selected, len(use.Declarations) > 1 && g.isUnited(u, id)
		use.receiver, use.onThis = g.ev.Eval(u, e.X), u.Exprs[e.X].Op == facts.OpSelf
		use.fetched = use.receiver.Kind == eval.ExternalValue && (use.receiver.Name == "" || use.receiver.Dependency && u.Exprs[e.X].Op != facts.OpName)
		use.astray = use.Certainty != api.CertaintyExact && isUnproven(use.receiver)
	case facts.OpKey:
		use.Position, use.Swallowed = Keyed, u.Family.Keywords && g.isSwallowed(u, e)
	}
	return use
}

func isUnproven(v eval.Value) bool { return v.Kind == eval.ExternalValue && v.Guess && v.Name != "" }

// use describes what d stands for.
func (g *Graph) use(d eval.Denotation) Use {
	use := Use{Certainty: certainty(d.Guess || d.Mixed()), Aliased: d.Renamed, listed: d.Listed}
	for _, declaration := range d.Decls {
		use.Declarations = append(use.Declarations, Place{declaration.Unit.ID, int(declaration.Binding().At)})
	}
	for _, target := range g.symbolsOf(d.Decls) {
		sym, _ := target.Symbol()
		use.Targets = append(use.Targets, sym)
	}
	slices.SortFunc(use.Targets, index.Sym.Compare)
	switch {
	case len(use.Targets) > 0:
		use.Binds = BindsSymbol
	case len(d.Decls) > 0:
		use.Binds, use.loose = BindsLocal, slices.ContainsFunc(d.Decls, g.isLoose)
	case d.Other.Kind == eval.ExternalValue || d.Other.IsBuiltin():
		use.Binds = BindsExternal
	case d.Other.Known():
		use.Binds = BindsLocal
	default:
		use.Certainty = api.CertaintyLikely
	}
	return use
}

// isLoose reports whether d is a member of a literal or of an unnamed type
// that nothing ties to a declared type.
func (g *Graph) isLoose(d eval.Decl) bool {
	switch s := d.Scope(); s.Kind {
	case facts.ScopeObject:
		context := g.ev.Eval(d.Unit, s.Subject)
		return !context.Known() || context.Guess || context.Param != 0
	case facts.ScopeInterface, facts.ScopeExtension:
		return d.Binding().Kind != facts.BindTypeParam
	}
	return false
}

// MayBe reports whether use could stand for sym although its Targets do not
// say so for certain. If it is false and sym is no exact target, the use is provably another's.
func (g *Graph) MayBe(use Use, sym index.Sym) bool {
	d, ok := g.ev.DeclOf(sym)
	if !ok || g.ev.Unit(use.File).Family != d.Unit.Family {
		return !ok
	}
	family, member := d.Unit.Family, d.Scope().Kind.HoldsMembers()
	switch {
	case slices.Contains(use.Targets, sym):
		return true
	case g.view.Symbol(sym).IsLocal(), use.Position != Bare && use.Position != Declaration && (use.space == facts.FieldSpace) != (d.Binding().Space == facts.FieldSpace):
		return false
	case g.view.Symbol(sym).Kind != api.KindField && g.mayShare(use, d): // Lookalikes answers for fields
		return true
	case member && g.mayComeBack(use, d), use.declares.Unit != nil && (g.moduleMayPassAs(use.declares, d) || g.moduleMayPassAs(d, use.declares)):
		return true
	case use.Certainty == api.CertaintyExact || use.listed || len(family.MayUse(d, []index.FileID{use.File})) == 0:
		return false
	case use.United: // a test of its type may narrow a part that lacks the member to the holder of d
		holder := g.ev.Holder(d)
		return member && slices.ContainsFunc(g.partsOf(use.receiver), func(part eval.Value) bool {
			return !holder.HasBody() || part.HasBody() && (g.ev.Derives(holder, part) || family.IsShape(part) && g.fills(holder, part))
		})
	case use.Position == Keyed:
		return member && d.Binding().Kind == facts.BindVariable && (!family.Keywords || !d.Has(facts.ExportOnly))
	case use.Position == Selected:
		return member || use.Role == facts.RoleImport || use.astray || !family.ClosedModules && use.Binds == BindsUnknown && g.maySelect(use.File, d)
	}
	return !member || family.ImplicitThis
}

// maySelect reports whether a file can take the top-level d from a value that is not known.
func (g *Graph) maySelect(file index.FileID, d eval.Decl) bool {
	return !d.Has(facts.Enclosed) || g.view.File(file).Test && slices.ContainsFunc(g.Importers(d.Unit.ID), func(i Import) bool { return i.File == file })
}

// mayShare reports whether use is a member of something that may be used as the holder of d, or the reverse.
func (g *Graph) mayShare(use Use, d eval.Decl) bool {
	return use.loose && d.Scope().Kind == facts.ScopeInterface ||
		d.Scope().Kind.HoldsMembers() && use.declares.Unit != nil && (g.mayPassAs(use.declares, d) || g.mayPassAs(d, use.declares))
}
