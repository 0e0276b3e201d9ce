package ecmascript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/rules"
)

var _ eval.Untyped = (*resolver)(nil)

func (*resolver) Added(method string, args []facts.ExprID) []facts.ExprID {
	switch method {
	case "add", "push", "unshift":
		return args
	case "set":
		return args[min(1, len(args)):]
	case "splice":
		return args[min(2, len(args)):]
	}
	return nil
}

// Reflects knows x[name].
func (*resolver) Reflects(u *eval.Unit, e *facts.Expr) (facts.ExprID, bool) {
	return uncast(u.Links, e.X), e.Op == facts.OpIndex && e.N == 0
}

// docTag finds a tag of JSDoc whose type has no braces of its own, and the name after it.
var docTag = rules.Pattern(`@(\w+)\s*\{([^{}]*)\}[ \t]*\[?([\w$.]*)`)

// Promised reads the type that JSDoc gives a parameter, a variable or a result in JavaScript.
func (r *resolver) Promised(d eval.Decl) eval.Value {
	documented, tags := d, eval.WordList(" type ")
	if d.Binding().Kind == facts.BindParameter {
		owner, named := eval.BodyValue(d.Unit, d.Binding().Scope).Owner()
		if documented, tags = owner, " param arg argument "; !named || d.Has(facts.Variadic) {
			return eval.Value{}
		}
	} else if d.Body().Kind == eval.FunctionValue {
		tags = " return returns "
	}
	src, ok := r.Ev.ReadFile(d.Unit.Path)
	if !ok || isTypeScript(d.Unit.Path) {
		return eval.Value{}
	}
	for _, m := range docTag().FindAllSubmatch(docAbove(src, int(documented.Binding().At)), -1) {
		if tags.Has(string(m[1])) && (documented.Is(d) || string(m[3]) == d.Name()) {
			return r.documented(d, string(m[2]))
		}
	}
	return eval.Value{}
}

// leadsToName matches what may stand between the start of a statement or member and the name that it declares.
var leadsToName = rules.Pattern(`^\s*(?:(?:export|default|const|let|var|static|async|function|get)\b\s*|\*\s*)*(?:[\w$]+\.)*$`)

// docAbove returns the doc comment of what declares the name at an offset.
func docAbove(src []byte, at int) []byte {
	const reach = 200
	if at > len(src) {
		return nil
	}
	near := max(0, at-reach)
	end := near + bytes.LastIndex(src[near:at], []byte("*/"))
	if end < near || !leadsToName().Match(src[end+len("*/"):at]) {
		return nil
	}
	if start := bytes.LastIndex(src[:end], []byte("/*")); start >= 0 && bytes.HasPrefix(src[start:], []byte("/**")) {
		return src[start:end]
	}
	return nil
}

// documented returns a value of a type of JSDoc. It is unknown unless the type is made of classes of the repository,
// primitives, arrays, sets, promises and unions, since other names may describe any object.
func (r *resolver) documented(at eval.Decl, t string) eval.Value {
	t = strings.Trim(t, " \t?!=")
	if parts := alternatives(t); len(parts) > 1 {
		values := make([]eval.Value, len(parts))
		for i, part := range parts {
			values[i] = r.documented(at, part)
		}
		if slices.ContainsFunc(values, func(v eval.Value) bool { return !v.Known() }) {
			return eval.Value{}
		}
		return eval.Either(values...)
	}
	container, element, isGeneric := strings.Cut(strings.TrimSuffix(t, ">"), "<")
	if rest, isArray := strings.CutSuffix(t, "[]"); isArray {
		container, element, isGeneric = "Array", rest, true
	}
	switch kind := r.Outside(eval.External(strings.TrimSuffix(container, "."))); {
	case isGeneric:
		if v := r.documented(at, element); v.Known() && (kind.Is(facts.ListType) || kind.Is(eval.SetType) || kind.Is(facts.PromiseType)) {
			return eval.Builtin(kind.Name, v)
		}
		return eval.Value{}
	case strings.HasPrefix(t, "(") && strings.HasSuffix(t, ")"):
		return r.documented(at, t[1:len(t)-1])
	case t == "null" || t == "undefined":
		return eval.Builtin(facts.NullType)
	case t == "string" || t == "number" || t == "boolean":
		return eval.Builtin(t)
	}
	return r.documentedClass(at, t)
}

// alternatives splits a union at its top level.
func alternatives(t string) (parts []string) {
	depth, start := 0, 0
	for i, c := range t {
		switch c {
		case '(', '<', '[':
			depth++
		case ')', '>', ']':
			depth--
		case '|':
			if depth == 0 {
				parts, start = append(parts, t[start:i]), i+1
			}
		}
	}
	return append(parts, t[start:])
}

// importedType finds the module and the name in "import('./m').Name".
var importedType = rules.Pattern(`^import\(\s*['"]([^'"]+)['"]\s*\)(?:\.(\w+))?$`)

// documentedClass returns an instance of the class that a name means where at is declared. A file need not import
// a class that only its comments name, so that may also be the only one of that name in JavaScript.
func (r *resolver) documentedClass(at eval.Decl, name string) eval.Value {
	u := at.Unit
	d := r.Ev.LookupIn(u, at.Binding().Scope, name, 0)
	if m := importedType().FindStringSubmatch(name); m != nil {
		if d = r.Ev.WholeExport(r.Module(u, m[1])); m[2] != "" {
			d = r.Ev.Member(r.Ev.ValueOf(d, u.Family), m[2], 0)
		}
	} else if (d.Guess || !d.Found()) && eval.IsCapitalised(name) {
		if all := eval.Filter(r.Ev.Definitions(u.Family, name), func(d eval.Decl) bool { return !isTypeScript(d.Unit.Path) }); len(all) == 1 {
			d = r.Ev.Follow(all, 0)
		}
	}
	if len(d.Decls) != 1 || d.Guess {
		return eval.Value{}
	}
	class := d.Decls[0].Body()
	if class.Kind != eval.FunctionValue && (class.Kind != eval.TypeValue || class.Body().Kind != facts.ScopeClass) {
		return eval.Value{}
	}
	class.Kind = eval.InstanceValue
	return class
}
