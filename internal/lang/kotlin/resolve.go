package kotlin

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/java"
)

// A resolver implements eval.Rules for Kotlin and Java together. What concerns Java alone it leaves to Java's rules.
type resolver struct {
	eval.Rules
	ev        *eval.Evaluator
	types     dialect.Types
	overloads dialect.Overloads
}

func newResolver(ev *eval.Evaluator) (eval.Traits, eval.Rules) {
	traits, rules := java.Language.Resolver(ev)
	if len(ev.View.Mentioning(kotlinKey)) == 0 {
		return traits, rules
	}
	types := dialect.Types{Ev: ev}
	traits.SubscriptMethod = "get"
	return traits, resolver{rules, ev, types, dialect.Overloads{Ev: ev, Fits: types.Fits, Same: types.Same}}
}

func isKotlin(u *eval.Unit) bool { return u != nil && u.NameID(kotlinKey) != 0 }

// inPackage lists what a package declares at its top level, as far as from may see it.
func (r resolver) inPackage(from *eval.Unit, pkg, name string, space facts.Space) []eval.Decl {
	return eval.Filter(dialect.InNamespace(r.ev, from, pkg, name, space), func(d eval.Decl) bool { return d.Has(facts.Public) || d.Unit == from })
}

func (r resolver) ModuleMember(module eval.Value, name string, space facts.Space) eval.Denotation {
	if module.HasBody() {
		return dialect.Denoting(module.Unit.Declared(module.Scope, name, space, func(b *facts.Binding) bool { return b.Kind != facts.BindAlias }))
	}
	if !strings.HasSuffix(module.Name, ".") || module.Name == "." {
		decls := eval.Filter(r.inPackage(module.Unit, module.Unit.Package, name, space), func(d eval.Decl) bool { return d.Has(facts.Public) })
		if slices.ContainsFunc(decls, func(d eval.Decl) bool { return isKotlin(d.Unit) }) {
			return dialect.Denoting(decls)
		}
		if facade := r.facade(module.Unit.Package, name); facade.Known() {
			return eval.Denote(facade)
		}
	}
	if d := r.Rules.ModuleMember(module, name, space); d.Found() || space == facts.ValueSpace {
		return d
	}
	return eval.Denote(eval.External("").Guessed(true))
}

// facade returns the files whose top level Java knows as the class called name.
func (r resolver) facade(pkg, name string) eval.Value {
	var units []*eval.Unit
	for _, file := range r.ev.View.Mentioning(facadeKey(name)) {
		units = append(units, r.ev.Unit(file))
	}
	if stem, ok := strings.CutSuffix(name, "Kt"); ok && stem != "" {
		for _, path := range slices.Concat(r.ev.FilesCalled(stem+".kt"), r.ev.FilesCalled(strings.ToLower(stem[:1])+stem[1:]+".kt")) {
			units = append(units, r.ev.UnitAt(path))
		}
	}
	var modules []eval.Value
	for _, u := range units {
		if u.Package == pkg {
			modules = append(modules, eval.FileModule(u))
		}
	}
	return eval.Both(modules...)
}

func (resolver) InStar(eval.Value, string) bool { return true }

// Global finds only Java's names. Refine searches for Kotlin's, whose arguments decide how far it looks.
func (r resolver) Global(u *eval.Unit, name string, space facts.Space) eval.Denotation {
	if isKotlin(u) {
		return eval.Denotation{}
	}
	d := r.Rules.Global(u, name, space)
	if facade := r.facade(u.Package, name); !d.Resolved() && facade.Known() {
		return eval.Denote(facade)
	}
	return d
}

func (r resolver) ImportSegments(file *eval.Unit) []string {
	return append(r.Rules.ImportSegments(file), dialect.NamespaceWords(file)...)
}

// AddedBases gives a class the members of its companion.
func (r resolver) AddedBases(t eval.Value) (bases []eval.Value) {
	for _, d := range t.Unit.Declared(t.Scope, companionName, 0, nil) {
		bases = append(bases, r.ev.DeclValue(d))
	}
	return bases
}

// Redeclarations ties what is expected to what is actual.
func (r resolver) Redeclarations(d eval.Decl) []eval.Decl {
	if !isKotlin(d.Unit) || !d.Has(facts.Partial) && d.Scope().Flags&facts.Partial == 0 {
		return nil
	}
	siblings := dialect.Siblings(r.ev, d)
	if d.Binding().Kind == facts.BindType {
		return siblings
	}
	return dialect.SpeltAlike(d, siblings)
}

func (r resolver) ConstructorName(t eval.Value) string {
	if isKotlin(t.Unit) {
		return constructorName
	}
	return r.Rules.ConstructorName(t)
}

func (r resolver) Choose(overloads []eval.Decl, args eval.Arguments) []eval.Decl {
	if isKotlin(args.Unit) {
		return r.choose(overloads, dialect.Call{Arguments: args})
	}
	if isKotlin(overloads[0].Unit) {
		return r.choose(overloads, dialect.Call{Arguments: args, Static: true})
	}
	return r.Rules.Choose(overloads, args)
}

// choose keeps the overloads that admit null, since it is not known whether an argument does.
func (r resolver) choose(overloads []eval.Decl, call dialect.Call) []eval.Decl {
	chosen := r.overloads.Choose(overloads, call)
	return eval.AddDecls(chosen, eval.Filter(overloads, func(d eval.Decl) bool {
		return call.Unit != nil && r.admitsMore(d, chosen[0], call) && r.overloads.Applies(d, call) != dialect.FitsNot
	}))
}

// admitsMore reports whether d admits null for an argument that may be null, where other does not.
func (resolver) admitsMore(d, other eval.Decl, call dialect.Call) bool {
	if d.Body().Kind != eval.FunctionValue || other.Body().Kind != eval.FunctionValue {
		return false
	}
	own, theirs := eval.Parameters(d.Body()), eval.Parameters(other.Body())
	for n := range min(len(own), len(theirs), len(call.IDs)) {
		if own[n].Has(facts.Nullable) && !theirs[n].Has(facts.Nullable) && call.Unit.Exprs[call.IDs[n]].Op != facts.OpInstance {
			return true
		}
	}
	return false
}

func (r resolver) Overrides(d, base eval.Decl) bool {
	if !isKotlin(d.Unit) && !isKotlin(base.Unit) {
		return r.Rules.Overrides(d, base)
	}
	return !base.Has(facts.Static) && r.types.Overrides(d, base)
}

func (r resolver) CanOverrideOutside(d eval.Decl) bool {
	return !isKotlin(d.Unit) && r.Rules.CanOverrideOutside(d)
}

// AnswersOutside holds for an override of nothing in the repository.
func (r resolver) AnswersOutside(d eval.Decl) bool {
	if isKotlin(d.Unit) && d.Has(facts.Overriding) {
		bases, _ := r.ev.Overridden(d)
		return len(bases) == 0
	}
	if isKotlin(d.Unit) && d.Name() == "finalize" && d.Body().Kind == eval.FunctionValue {
		return len(eval.Parameters(d.Body())) == 0
	}
	return r.Rules.AnswersOutside(d)
}

func (resolver) LinksByName(d eval.Decl) bool {
	return d.Name() == "main" && isPlain(d) || d.Has(facts.Overriding)
}

// OtherNames are the accessors of a property of Kotlin, and the property of an accessor of Java.
func (resolver) OtherNames(d eval.Decl) []string {
	if isKotlin(d.Unit) && d.Binding().Space == facts.ValueSpace {
		return java.Accessors(d.Name())
	}
	if !isKotlin(d.Unit) && d.Binding().Kind == facts.BindFunction {
		return java.Properties(d.Name())
	}
	return nil
}

func (r resolver) Refine(u *eval.Unit, id facts.ExprID, d eval.Denotation) eval.Denotation {
	e := &u.Exprs[id]
	switch {
	case !isKotlin(u):
		if property := r.throughAccessor(u, e, d); property.Found() {
			return property
		}
		return r.Rules.Refine(u, id, d)
	case e.Op == facts.OpName:
		d = r.bareName(u, id, d)
	default:
		d = r.selected(u, id, d)
	}
	if !d.Found() && r.IsBuiltinMember(u.Strings[e.Name]) {
		return r.ev.OutsideIfUndefined(u, id, d)
	}
	return dialect.Wary(r.ev, u, id, d)
}

// throughAccessor finds the property of Kotlin that Java means by a getter or setter.
func (r resolver) throughAccessor(u *eval.Unit, e *facts.Expr, d eval.Denotation) eval.Denotation {
	if e.Op != facts.OpMember || e.Space != facts.MethodSpace || d.Resolved() && !d.Guess {
		return eval.Denotation{}
	}
	for _, name := range java.Properties(u.Strings[e.Name]) {
		if property := r.ev.Member(r.ev.Eval(u, e.X), name, facts.ValueSpace); len(property.Decls) > 0 && isKotlin(property.Decls[0].Unit) {
			getter := eval.Builtin(facts.FuncType, r.ev.ValueOf(property, u.Family))
			return eval.Denotation{Decls: property.Decls, Other: getter, Guess: property.Guess, Renamed: name != u.Strings[e.Name]}
		}
	}
	return eval.Denotation{}
}
