package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// A Decl is a binding in some file.
type Decl struct {
	Unit  *Unit
	ID    facts.BindingID
	Frame *Frame // the receiver and type arguments through which it was reached
}

// Binding returns the facts of d.
func (d Decl) Binding() *facts.Binding { return &d.Unit.Bindings[d.ID] }

// Name returns the name that d declares.
func (d Decl) Name() string { return d.Unit.Strings[d.Binding().Name] }

// Scope returns the scope that d is declared in.
func (d Decl) Scope() *facts.Scope { return &d.Unit.Scopes[d.Binding().Scope] }

// Has reports whether d has any of flags.
func (d Decl) Has(flags facts.LinkFlags) bool { return d.Binding().Flags&flags != 0 }

// Is reports whether d and other are one binding.
func (d Decl) Is(other Decl) bool { return d.Unit == other.Unit && d.ID == other.ID }

// Beside reports whether d and other are declared in one scope.
func (d Decl) Beside(other Decl) bool {
	return d.Unit == other.Unit && d.Binding().Scope == other.Binding().Scope
}

// Symbol returns the symbol that d declares, if it is one.
func (d Decl) Symbol() (index.Sym, bool) {
	n := int(d.Binding().Symbol)
	return index.Sym{File: d.Unit.ID, N: n}, n != facts.ModuleIndex
}

// Body returns the function, type or object that d is written as, or unknown.
func (d Decl) Body() Value {
	if e := &d.Unit.Exprs[d.Binding().Value]; e.Op == facts.OpBody {
		return BodyValue(d.Unit, facts.ScopeID(e.N))
	}
	return Value{}
}

// Owner returns the binding whose body v is.
func (v Value) Owner() (Decl, bool) {
	if !v.HasBody() || v.Body().Owner == 0 {
		return Decl{}, false
	}
	return Decl{Unit: v.Unit, ID: v.Body().Owner}, true
}

// A Denotation is what one occurrence of a name stands for, with aliases
// followed. The zero denotation is "not found".
type Denotation struct {
	Decls   []Decl // every declaration of the thing
	Sources []Decl // those that give it its value here
	Other   Value  // what it is where it has no declaration: a module, something external
	Guess   bool
	Listed  bool // the only guess is which of Decls it is
	United  bool // the only guess is which part of a union has it, so its value is that of one of Sources
	Renamed bool // it is reached through an alias that gives it another name
	opaque  bool // it is bound, but to nothing that is known
}

// Denote returns the denotation of something without a declaration.
func Denote(v Value) Denotation { return Denotation{Other: v, Guess: v.Guess, opaque: !v.Known()} }

// Found reports whether the name is bound at all.
func (d Denotation) Found() bool { return len(d.Decls) > 0 || d.Other.Known() || d.opaque }

// Resolved reports whether d is a declaration or a module of the repository.
func (d Denotation) Resolved() bool { return len(d.Decls) > 0 || d.Other.Kind == ModuleValue }

func (d Denotation) guessed(guess bool) Denotation {
	d.Guess, d.United = d.Guess || guess, d.United && !guess
	return d
}

// with returns the denotation of a name that stands for d, e or both.
func (d Denotation) with(e Denotation) Denotation {
	switch {
	case !d.Found():
		return e
	case !e.Found():
		return d
	}
	d.Decls, d.Sources = AddDecls(d.Decls, e.Decls), AddDecls(d.Sources, e.Sources)
	d.Other, d.Guess, d.opaque = d.Other.Or(e.Other), d.Guess || e.Guess, d.opaque || e.opaque
	d.Renamed, d.United = d.Renamed || e.Renamed, false
	return d
}

// AddDecls returns decls with those of more that it lacks.
func AddDecls(decls, more []Decl) []Decl {
	decls = slices.Clip(decls)
	known := decls
	for _, d := range more {
		if !slices.ContainsFunc(known, d.Is) {
			decls = append(decls, d)
		}
	}
	return decls
}

// only narrows d to the declarations that keep accepts, unless there are none.
func (d Denotation) only(keep func(Decl) bool) Denotation {
	d.Decls, d.Sources = Prefer(d.Decls, keep), Prefer(d.Sources, keep)
	return d
}

// Follow returns what the bindings decls stand for when used in space.
func (ev *Evaluator) Follow(decls []Decl, space facts.Space) Denotation {
	isAlias := func(d Decl) bool { return d.Binding().Kind == facts.BindAlias }
	if !slices.ContainsFunc(decls, isAlias) {
		return Denotation{Decls: decls, Sources: decls}
	}
	own := Filter(decls, func(d Decl) bool { return !isAlias(d) })
	result := Denotation{Decls: own, Sources: own}
	for _, alias := range Filter(decls, isAlias) {
		target := ev.Resolve(alias.Unit, alias.Binding().Value)
		target.opaque = !target.Resolved() && !target.Other.Known()
		target.Renamed = target.Renamed || alias.Unit.Exprs[alias.Binding().Value].Name != alias.Binding().Name
		result = result.with(target)
	}
	return result.only(func(d Decl) bool { return d.Binding().Space.Meets(space) })
}

// Resolve returns what an expression denotes.
func (ev *Evaluator) Resolve(u *Unit, id facts.ExprID) Denotation {
	if id == 0 {
		return Denotation{}
	}
	return solve(&ev.solver, &u.denotations, id, func() Denotation {
		e := &u.Exprs[id]
		var d Denotation
		switch e.Op {
		case facts.OpName:
			d = ev.lookup(u, id)
		case facts.OpMember:
			d = ev.resolveMember(u, id)
		case facts.OpKey:
			return ev.resolveKey(u, id)
		case facts.OpInjected:
			return u.Family.Injected(u, e)
		case facts.OpImport:
			return ev.resolveImport(u, e)
		case facts.OpSuper:
			return ev.superConstructor(u, id)
		default:
			return Denote(ev.Eval(u, id))
		}
		if e.Role == facts.RoleCall {
			d = ev.ChooseOverload(d, u, id)
		}
		return u.Family.Refine(u, id, d)
	})
}

// resolveImport returns the module that e imports, with the value that it exports as a whole.
func (ev *Evaluator) resolveImport(u *Unit, e *facts.Expr) Denotation {
	if e.X != 0 {
		return ev.Resolve(u, e.X)
	}
	return ev.WholeExport(u.Family.Module(u, u.Strings[e.Name]))
}

// WholeExport returns module, together with the value that it exports as a whole, if any.
func (ev *Evaluator) WholeExport(module Value) Denotation {
	if module.HasBody() {
		if whole := module.Unit.Declared(module.Scope, facts.WholeExport, 0, nil); len(whole) > 0 {
			d := ev.Follow(whole[len(whole)-1:], 0)
			d.Other = Both(module, d.Other)
			return d.guessed(module.Guess)
		}
	}
	return Denote(module)
}

func (d Denotation) declaresType() bool { return len(d.Decls) > 0 && d.Decls[0].Binding().Type != 0 }

// IsSymbol reports whether d is in the outline of its file.
func IsSymbol(d Decl) bool { return d.Binding().Symbol != facts.ModuleIndex }

// Mixed reports whether d is a declaration on one path and something else on another.
func (d Denotation) Mixed() bool {
	return len(d.Decls) > 0 && (d.opaque || d.Other.Kind == ExternalValue)
}
