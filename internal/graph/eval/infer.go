package eval

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// This file infers what has no declared type from all that is put into it. That takes a search of the
// whole repository for each variable, so only an evaluator that is made for it does so.

// A Feed is an expression whose value is put into a variable or passed for a parameter.
type Feed struct {
	File    index.FileID
	Expr    facts.ExprID // 0 stands for values that cannot be seen
	Element bool         // it goes into the list, set or map that the variable holds
}

// An Untyped is the Rules of a language whose code need not declare types.
type Untyped interface {
	// Promised returns the value that a comment or a framework promises for d, or for its result if it is a function.
	Promised(d Decl) Value
	// Added returns the arguments that a method of a list, set or map puts into it.
	Added(method string, args []facts.ExprID) []facts.ExprID
	// Reflects reports whether the expression e takes a member by a computed name, and from what.
	Reflects(u *Unit, e *facts.Expr) (from facts.ExprID, ok bool)
}

// pendingType is the value of a variable into which nothing has flowed yet. It is left out of a union.
const pendingType = "pending"

// maxRounds bounds the steps by which a value may travel from variable to variable.
const maxRounds = 48

// A Feeder finds what is put into things.
type Feeder interface {
	// Feeds lists what is put into a variable or passed for a parameter.
	Feeds(index.FileID, facts.BindingID) []Feed
	// KeyedFeeds lists all that any object has as the member of a unique key, or nothing if that is not known.
	KeyedFeeds(from index.FileID, member string) []Feed
}

type inference struct {
	Feeder
	assumed map[Decl]*assumption
	keyed   map[string]*assumption // by the name of the member; nil if its key is not unique
	order   []*assumption
}

// An assumption is what a variable is taken to hold in one round.
type assumption struct {
	Decl  // blank for the member of a unique key
	feeds []Feed
	value Value
}

// Infer returns the evaluator of v in which the expressions that ask evaluates have settled values, given what
// feeds each variable and parameter. It returns nil if they do not settle.
func Infer(v *index.View, feeder Feeder, ask func(*Evaluator)) *Evaluator {
	ev, in := New(v), &inference{Feeder: feeder, assumed: map[Decl]*assumption{}, keyed: map[string]*assumption{}}
	ev.inference = in
	for range maxRounds {
		ask(ev)
		var values []Value
		for len(values) < len(in.order) { // which grows meanwhile
			values = append(values, ev.gather(in.order[len(values)]))
		}
		if slices.EqualFunc(in.order, values, func(a *assumption, v Value) bool { return a.value.equal(v) }) {
			return ev
		}
		for i, a := range in.order {
			a.value = values[i]
		}
		for _, u := range ev.units {
			u.denotations, u.values, u.lineages, u.exports = nil, nil, nil, nil
		}
	}
	return nil
}

// IsPending reports whether nothing at all was found to flow into v.
func (v Value) IsPending() bool { return v.Is(pendingType) }

func (v Value) equal(w Value) bool {
	return v.Guess == w.Guess && (v.Same(w) || v.Kind == BothValue && w.Kind == BothValue) && len(v.Args) == len(w.Args) &&
		!slices.ContainsFunc(v.Args, func(arg Value) bool { return !slices.ContainsFunc(w.Args, arg.equal) })
}

// inferred returns what d is assumed to hold, if it is a variable or parameter whose value is inferred.
func (ev *Evaluator) inferred(d Decl) (Value, bool) {
	b := d.Binding()
	if _, untyped := d.Unit.Family.Rules.(Untyped); !untyped || b.Type != 0 || b.Kind != facts.BindParameter && b.Kind != facts.BindVariable {
		return Value{}, false
	}
	d.Frame = nil
	a := ev.inference.assumed[d]
	if a == nil {
		a = &assumption{Decl: d, value: Builtin(pendingType)}
		ev.inference.assumed[d], ev.inference.order = a, append(ev.inference.order, a)
		a.feeds = ev.inference.Feeds(d.Unit.ID, d.ID)
	}
	return a.value, true
}

// inferredKeyed returns what the subscript e is assumed to give, if its key is unique.
func (ev *Evaluator) inferredKeyed(u *Unit, e *facts.Expr) (Value, bool) {
	in := ev.inference
	if in == nil || e.Op != facts.OpIndex || e.Name == 0 {
		return Value{}, false
	}
	a := Remember(in.keyed, u.Strings[e.Name], func(member string) *assumption {
		feeds := in.KeyedFeeds(u.ID, member)
		if len(feeds) == 0 {
			return nil
		}
		in.order = append(in.order, &assumption{feeds: feeds, value: Builtin(pendingType)})
		return in.order[len(in.order)-1]
	})
	if a == nil {
		return Value{}, false
	}
	return a.value, true
}

// promised returns what is promised for d, if the evaluator infers.
func (ev *Evaluator) promised(d Decl) Value {
	if rules, untyped := d.Unit.Family.Rules.(Untyped); untyped && ev.inference != nil {
		return rules.Promised(d)
	}
	return Value{}
}

// gather returns the union of what a variable is declared with and what feeds it.
func (ev *Evaluator) gather(a *assumption) Value {
	own := Builtin(pendingType)
	if a.Unit != nil {
		if v := ev.promised(a.Decl); v.Known() {
			return v
		}
		own = ev.writtenAs(a.Decl)
	}
	if a.Unit != nil && a.Binding().Kind == facts.BindParameter {
		if own.Known() && !own.Guess || len(a.feeds) == 0 { // its context has typed it
			return own
		}
		if own = Builtin(pendingType); a.Binding().Value != 0 {
			own = ev.Eval(a.Unit, a.Binding().Value)
		}
	}
	values, elements := []Value{own}, []Value(nil)
	for _, feed := range a.feeds {
		if v := ev.Eval(ev.Unit(feed.File), feed.Expr); feed.Element {
			elements = append(elements, v)
		} else {
			values = append(values, v)
		}
	}
	return Either(values...).Each(func(v Value) Value {
		if len(elements) > 0 && (v.Is(facts.ListType) || v.Is(SetType)) {
			v.Args = []Value{Either(slices.Concat(v.Args, elements)...)}
		} else if len(elements) > 0 && v.Is(facts.MapType) {
			v.Args = []Value{v.Arg(0), Either(slices.Concat(v.Args[min(1, len(v.Args)):], elements)...)}
		}
		return v
	}).bounded()
}
