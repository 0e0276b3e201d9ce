package python

import (
	"regexp"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

var _ eval.Untyped = (*resolver)(nil)

// Promised knows that pytest passes a test its fixtures, unless the file lists values for a parameter of that name.
func (r *resolver) Promised(d eval.Decl) eval.Value {
	value := d.Binding().Value
	if d.Unit.Exprs[value].Op != facts.OpInjected {
		return eval.Value{}
	}
	listed := regexp.MustCompile(`parametrize\(\s*(?:argnames=)?(?:[(\[][^)\]]*|["'][^"']*)\b` + regexp.QuoteMeta(d.Name()) + `\b`)
	if src, ok := r.Ev.ReadFile(d.Unit.Path); !ok || listed.Match(src) {
		return eval.Value{}
	}
	return r.Ev.Eval(d.Unit, value)
}

func (*resolver) Added(method string, args []facts.ExprID) []facts.ExprID {
	switch method {
	case "add", "append", "appendleft", "insert":
		return args[max(0, len(args)-1):]
	case "extend", "extendleft", "update":
		return []facts.ExprID{0}
	}
	return nil
}

// Reflects knows getattr.
func (*resolver) Reflects(u *eval.Unit, e *facts.Expr) (facts.ExprID, bool) {
	if args := u.List(e.Args); e.Op == facts.OpCall && len(args) > 1 && u.Strings[u.Exprs[e.X].Name] == "getattr" {
		return args[0], true
	}
	return 0, false
}
