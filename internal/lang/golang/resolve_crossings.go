package golang

import (
	"go/token"
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A crossing is a value that passes between the repository's types and a dependency's.
type crossing struct {
	at      int
	own     eval.Value
	inwards bool // an outside value is used as own; otherwise own is given to the outside
	// declared is set if the outside type is written down, and so must be an
	// interface. A parameter of an outside function may just as well be "any".
	declared bool
}

// MeetsOutside finds where an outside type is used as the interface that has the
// method d, or d's type as an outside interface.
func (r *resolver) MeetsOutside(d eval.Decl) (index.FileID, int, bool) {
	t := r.Ev.Holder(d)
	if d.Binding().Kind != facts.BindFunction || !token.IsExported(d.Name()) || !t.HasBody() {
		return 0, 0, false
	}
	files := slices.Concat(r.Ev.View.InDir(t.Unit.Dir()), r.importersOf(t.Unit.Dir()))
	for _, file := range r.Ev.InFamily(t.Unit.Family, files) {
		for _, c := range eval.Remember(r.crossings, file, r.crossingsIn) {
			if !slices.ContainsFunc(r.Ev.Member(c.own, d.Name(), facts.MethodSpace).Decls, d.Is) {
				continue
			}
			// Tests hand all sorts of values to libraries that only compare or print them.
			handed := r.Ev.View.File(file).Test == r.Ev.View.File(d.Unit.ID).Test
			if c.inwards || c.declared || handed {
				return file, c.at, true
			}
		}
	}
	return 0, 0, false
}

func (r *resolver) crossingsIn(file index.FileID) []crossing {
	var crossings []crossing
	u := r.Ev.Unit(file)
	for _, c := range r.conversions(file) {
		switch to := r.operand(u, c.To); {
		case to.HasBody() && to.Body().Kind == facts.ScopeInterface:
			if r.operand(u, c.From).Kind == eval.ExternalValue {
				crossings = append(crossings, crossing{at: c.From.At, own: to, inwards: true})
			}
		case to.Kind == eval.ExternalValue && to.Dependency:
			if from := r.operand(u, c.From); from.Kind == eval.InstanceValue && from.HasBody() {
				crossings = append(crossings, crossing{at: c.From.At, own: from, declared: c.To.Step == facts.OpInstance})
			}
		}
	}
	return crossings
}

func (r *resolver) conversions(id index.FileID) []conversion {
	doc, err := r.Ev.View.Source(id)
	if err != nil {
		return nil // a file that has changed meanwhile makes a rename stale anyway
	}
	if f, ok := r.Ev.View.Languages().Parse(r.Ev.View.Path(id), doc).Parsed.(*file); ok {
		return f.conversions()
	}
	return nil
}

func (r *resolver) operand(u *eval.Unit, o operand) eval.Value {
	uses := u.Occurrences(o.Name)
	i := slices.IndexFunc(uses, func(id facts.ExprID) bool { return int(u.Exprs[id].At) == o.At })
	if i < 0 {
		return eval.Value{}
	}
	named := r.Ev.ValueOf(r.Ev.Resolve(u, uses[i]), u.Family)
	switch {
	case named.Kind == eval.ExternalValue && o.Step == facts.OpCall && !named.Dependency && named.Name == o.Name:
		return eval.Value{} // a built-in such as append returns what it is given
	case named.Kind == eval.ExternalValue || o.Step == facts.OpName:
		return named
	case o.Step == facts.OpInstance || named.Kind == eval.TypeValue:
		return eval.InstanceOf(named)
	case o.Step == facts.OpCall:
		result := r.Ev.Result(named)
		if result.Is(facts.TupleType) {
			return result.Arg(0)
		}
		return result
	}
	return r.Ev.Parameter(named, o.N, "")
}
