package graph

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// This file finds what is put into the variables and parameters of code without types.

// FieldUses is Uses, corrected by all that the repository's calls and assignments put into their receivers.
// A receiver without a type may turn out to hold one thing only, and a field to hold more than its class puts there.
func (g *Graph) FieldUses(name string) []Use {
	return eval.Remember(g.fieldUses, name, func(string) []Use {
		uses := g.Uses(name)
		g.infer(name, uses)
		return uses
	})
}

// inferredValue returns all that is put into the field d, as a value of g.
func (g *Graph) inferredValue(d eval.Decl) eval.Value {
	ask := func(ev *eval.Evaluator) eval.Value {
		return ev.DeclValue(eval.Decl{Unit: ev.Unit(d.Unit.ID), ID: d.ID})
	}
	if ev := eval.Infer(g.View(), feeder{g}, func(ev *eval.Evaluator) { ask(ev) }); ev != nil {
		return g.adopt(ask(ev))
	}
	return eval.Value{}
}

// adopt returns a value of another evaluator as one of g's, without its type arguments.
func (g *Graph) adopt(v eval.Value) eval.Value {
	return v.Each(func(part eval.Value) eval.Value {
		if part.Args, part.Frame = nil, nil; part.Unit != nil {
			part.Unit = g.ev.Unit(part.Unit.ID)
		}
		return part
	})
}

func (g *Graph) infer(name string, uses []Use) {
	type question struct {
		use *Use
		id  facts.ExprID
	}
	var questions []question
	for i := range uses {
		use, u := &uses[i], g.ev.Unit(uses[i].File)
		if _, untyped := u.Family.Rules.(eval.Untyped); !untyped || use.Position != Selected || use.United {
			continue
		}
		for _, id := range u.Occurrences(name) {
			e := &u.Exprs[id]
			if e.Op == facts.OpMember && int(e.At) == use.Span.Start && (use.Certainty != api.CertaintyExact || u.Exprs[e.X].Op == facts.OpMember) {
				questions = append(questions, question{use, id})
			}
		}
	}
	ev := eval.Infer(g.View(), feeder{g}, func(ev *eval.Evaluator) {
		for _, q := range questions {
			ev.Resolve(ev.Unit(q.use.File), q.id)
		}
	})
	if ev == nil {
		return
	}
	inferring := &Graph{ev: ev, view: ev.View}
	for _, q := range questions {
		was, u := *q.use, ev.Unit(q.use.File)
		use, receiver := inferring.expressionUse(u, q.id), ev.Eval(u, u.Exprs[q.id].X)
		isSettled := was.Certainty != api.CertaintyExact && (use.Certainty == api.CertaintyExact || use.United) && !receiver.IsPending()
		isWidened := receiver.Known() && slices.ContainsFunc(use.Declarations, func(p Place) bool { return !slices.Contains(was.Declarations, p) })
		if isSettled || was.Certainty == api.CertaintyExact && isWidened {
			use.File, use.Span, use.Line, use.receiver = was.File, was.Span, was.Line, g.adopt(receiver)
			*q.use = use
		}
	}
}

// A wiring says how the expressions of a file are joined.
type wiring struct {
	at       map[int32]facts.ExprID        // the occurrence at each offset
	operator map[facts.ExprID]facts.ExprID // what has each as its X
	holder   map[facts.ExprID]facts.ExprID // what has each among its Args
	stored   map[facts.ExprID]bool         // it is the value of a variable, or is returned
	given    map[facts.ExprID]facts.ExprID // the OpGive that has each as its value
	handed   map[facts.ScopeID]bool        // the function is an operand where it is written
	probed   []facts.ExprID                // a member is taken from it by a computed name
}

func (g *Graph) wiringOf(u *eval.Unit) *wiring {
	return eval.Remember(g.wirings, u.ID, func(index.FileID) *wiring {
		w := &wiring{
			at: map[int32]facts.ExprID{}, operator: map[facts.ExprID]facts.ExprID{}, holder: map[facts.ExprID]facts.ExprID{},
			stored: map[facts.ExprID]bool{}, given: map[facts.ExprID]facts.ExprID{}, handed: map[facts.ScopeID]bool{},
		}
		rules, untyped := u.Family.Rules.(eval.Untyped)
		for i := range u.Exprs {
			e, id := &u.Exprs[i], facts.ExprID(i)
			if e.Op == facts.OpGive {
				w.given[u.List(e.Args)[0]] = id
				continue
			}
			if e.Role != facts.RoleNone && e.Op != facts.OpImport {
				w.at[e.At] = id
			}
			if e.Op != facts.OpKey && e.Op != facts.OpParam && (e.Op != facts.OpMember || e.Role != facts.RoleNone) {
				w.operator[e.X] = id
			}
			for _, arg := range u.List(e.Args) {
				w.holder[arg] = id
			}
			if untyped {
				if from, ok := rules.Reflects(u, e); ok {
					w.probed = append(w.probed, from)
				}
			}
		}
		for _, b := range u.Bindings {
			w.stored[b.Value] = w.stored[b.Value] || b.Kind == facts.BindVariable || b.Kind == facts.BindParameter
		}
		for _, s := range u.Scopes {
			for _, id := range u.List(s.Exprs) {
				w.stored[id] = w.stored[id] || s.Kind == facts.ScopeFunction
			}
		}
		for _, id := range u.Operands {
			if e := &u.Exprs[id]; e.Op == facts.OpBody {
				w.handed[facts.ScopeID(e.N)] = true
			}
		}
		return w
	})
}

// occurrenceAt returns the name that is used at a place, or 0.
func (g *Graph) occurrenceAt(place Place) facts.ExprID {
	return g.wiringOf(g.ev.Unit(place.File)).at[int32(place.Offset)]
}

// An occurrence is a name in some file.
type occurrence struct {
	*eval.Unit
	id facts.ExprID
}

// A feeder implements eval.Feeder.
type feeder struct{ *Graph }

// KeyedFeeds finds the assignments "x[KEY] = value" and the members "[KEY]: value". Any other use of the key may hide one.
func (g feeder) KeyedFeeds(from index.FileID, member string) (feeds []eval.Feed) {
	family, key := g.ev.Unit(from).Family, strings.Trim(member, "[]")
	rules, ok := family.Rules.(eval.Traced)
	if !ok {
		return nil
	}
	for _, file := range g.ev.InFamily(family, g.view.Mentioning(key)) {
		u := g.ev.Unit(file)
		w := g.wiringOf(u)
		for _, id := range u.Occurrences(key) {
			meant := g.ev.Resolve(u, id)
			isBorrowed := w.holder[id] != 0 || w.given[id] != 0 || w.stored[id] && !slices.ContainsFunc(u.Named(key), func(b facts.BindingID) bool { return u.Bindings[b].Value == id })
			if isBorrowed || u.Exprs[id].Form == facts.FormAliased || meant.Guess || len(meant.Decls) != 1 || !rules.IsUniqueKey(g.origin(meant.Decls[0])) ||
				u.Exprs[id].Op == facts.OpMember && u.Exprs[id].Role != facts.RoleImport && !w.stored[id] {
				return nil
			}
		}
		for _, id := range u.Named(member) {
			if b := &u.Bindings[id]; b.Type != 0 || b.Flags&(facts.Getter|facts.Setter) != 0 {
				return nil
			} else if b.Value != 0 {
				feeds = append(feeds, eval.Feed{File: file, Expr: b.Value})
			}
		}
		for i := range u.Exprs {
			if e := &u.Exprs[i]; e.Op == facts.OpGive && u.Exprs[e.X].Op == facts.OpIndex && u.Strings[u.Exprs[e.X].Name] == member {
				feeds = append(feeds, eval.Feed{File: file, Expr: u.List(e.Args)[0]})
			}
		}
	}
	return feeds
}

// origin returns the declaration that d is a plain copy of, or else d.
func (g *Graph) origin(d eval.Decl) eval.Decl {
	for range eval.MaxNesting {
		value := d.Binding().Value
		if op := d.Unit.Exprs[value].Op; op != facts.OpName && op != facts.OpMember || len(g.ev.Resolve(d.Unit, value).Decls) != 1 {
			break
		}
		d = g.ev.Resolve(d.Unit, value).Decls[0]
	}
	return d
}

// Feeds lists what is put into a variable beside its first value, or passed for a parameter. It
// lists nothing for a parameter unless it knows every call.
func (g feeder) Feeds(file index.FileID, id facts.BindingID) (feeds []eval.Feed) {
	d := eval.Decl{Unit: g.ev.Unit(file), ID: id}
	if d.Binding().Kind == facts.BindParameter {
		return g.arguments(d)
	}
	if v := g.ev.DeclValue(d); !d.Scope().Kind.HoldsMembers() && !v.Is(facts.ListType) && !v.Is(eval.SetType) && !v.Is(facts.MapType) {
		return nil
	}
	for _, o := range g.mayDenote(d) {
		w := g.wiringOf(o.Unit)
		switch operator := &o.Exprs[w.operator[o.id]]; operator.Op {
		case facts.OpAssign:
			feeds = append(feeds, eval.Feed{File: o.ID, Expr: o.List(operator.Args)[0]})
		case facts.OpMember:
			call := &o.Exprs[w.operator[w.operator[o.id]]]
			if call.Op != facts.OpCall {
				continue
			}
			for _, added := range o.Family.Rules.(eval.Untyped).Added(o.Strings[operator.Name], o.List(call.Args)) {
				feeds = append(feeds, eval.Feed{File: o.ID, Expr: added, Element: true})
			}
		}
	}
	return feeds
}

// mayDenote lists the occurrences of d's name that are not known to be another's.
func (g *Graph) mayDenote(d eval.Decl) (found []occurrence) {
	files, same := []index.FileID{d.Unit.ID}, []eval.Decl{d}
	isMember := d.Scope().Kind.HoldsMembers()
	if isMember || d.Binding().Scope == facts.FileScope {
		files = g.ev.InFamily(d.Unit.Family, g.view.Mentioning(d.Name()))
	}
	if isMember && !g.ev.IsConstructor(d) {
		same = g.connected(d)
	}
	for _, file := range files {
		u := g.ev.Unit(file)
		for _, id := range u.Occurrences(d.Name()) {
			e, meant := &u.Exprs[id], g.ev.Resolve(u, id)
			isOpen := e.Op == facts.OpMember && (meant.Guess || !meant.Found()) && (isMember || !meant.Found())
			if e.Role != facts.RoleImport && e.Op != facts.OpKey &&
				(isOpen || slices.ContainsFunc(meant.Decls, func(other eval.Decl) bool { return slices.ContainsFunc(same, other.Is) })) {
				found = append(found, occurrence{u, id})
			}
		}
	}
	return found
}

// arguments lists what each call passes for a parameter, or nothing if there may be calls that are not seen.
func (g *Graph) arguments(p eval.Decl) (feeds []eval.Feed) {
	f := eval.BodyValue(p.Unit, p.Binding().Scope)
	owner, named := f.Owner()
	if !named || p.Has(facts.Variadic) || g.mayBeCalledUnseen(owner) {
		return nil
	}
	position := slices.IndexFunc(eval.Parameters(f), p.Is)
	for _, o := range g.usesOf(owner) {
		w := g.wiringOf(o.Unit)
		call := &o.Exprs[w.operator[o.id]]
		switch isCall := call.Op == facts.OpCall || call.Op == facts.OpNew; {
		case isCall && o.Exprs[o.id].Role == facts.RoleCall:
			if arg, passed := g.argument(o, call, p, position); passed {
				feeds = append(feeds, eval.Feed{File: o.ID, Expr: arg})
			}
		case isCall: // its prototype
		case g.ev.Eval(o.Unit, o.id).Kind != eval.TypeValue || g.handsClassOn(o):
			return nil
		}
	}
	return feeds
}

// mayBeCalledUnseen reports whether a function may be called by a library, by the language, or under a computed name.
func (g *Graph) mayBeCalledUnseen(f eval.Decl) bool {
	w, holder := g.wiringOf(f.Unit), g.ev.Holder(f)
	if w.handed[f.Body().Scope] || f.Has(facts.Getter|facts.Setter) || f.Scope().Kind == facts.ScopeObject {
		return true
	}
	if !f.Scope().Kind.HoldsMembers() || g.ev.IsConstructor(f) {
		return false
	}
	return g.outside(f) != nil || slices.ContainsFunc(g.connected(f), func(d eval.Decl) bool {
		return holder.HasBody() && len(g.probes(holder, []index.FileID{d.Unit.ID})) > 0
	})
}

// usesOf lists what may call or name a function, under any alias. For a constructor that is also what names its class.
func (g *Graph) usesOf(f eval.Decl) (uses []occurrence) {
	named := []eval.Decl{f}
	if class, ok := g.ev.Holder(f).Owner(); ok && g.ev.IsConstructor(f) {
		named = append(named, class)
	}
	for _, d := range named {
		if !g.ev.IsConstructor(d) {
			uses = append(uses, g.mayDenote(d)...)
		}
		sym, ok := d.Symbol()
		if !ok {
			continue
		}
		for _, edge := range g.In(sym) {
			o := occurrence{g.ev.Unit(edge.File), g.occurrenceAt(Place{edge.File, edge.Offset})}
			if edge.Kind != api.EdgeOverrides && edge.Kind != api.EdgeImplements && !slices.Contains(uses, o) {
				uses = append(uses, o)
			}
		}
	}
	return uses
}

// handsClassOn reports whether a class is stored, or passed to code that may instantiate it.
func (g *Graph) handsClassOn(o occurrence) bool {
	w := g.wiringOf(o.Unit)
	holder := &o.Exprs[w.holder[o.id]]
	if holder.Op == facts.OpCall || holder.Op == facts.OpNew {
		return g.ev.Eval(o.Unit, holder.X).Kind != eval.ExternalValue
	}
	return w.stored[o.id] || o.Exprs[w.operator[o.id]].Op == facts.OpTypeOf || holder.Op == facts.OpKey || holder.Op == facts.OpAssign ||
		holder.Op == facts.OpEither
}

// argument returns what a call passes for the parameter p, which has that position. It is 0 if that cannot be told.
func (g *Graph) argument(callee occurrence, call *facts.Expr, p eval.Decl, position int) (arg facts.ExprID, passed bool) {
	args := g.ev.Arguments(callee.Unit, call)
	if e := &callee.Exprs[callee.id]; e.Op == facts.OpMember && g.ev.Eval(callee.Unit, e.X).Kind == eval.TypeValue &&
		p.Scope().Flags&facts.Static == 0 && len(p.Unit.OfKind(p.Binding().Scope, facts.BindReceiver)) > 0 {
		position++ // Base.method(self, …)
	}
	for n, id := range args.IDs {
		if keyword := args.Keyword(n); keyword == p.Name() || keyword == "" && n == position {
			return id, true
		}
	}
	return 0, slices.Contains(args.IDs, 0) // what is not known may be spread over several
}
