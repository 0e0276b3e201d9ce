package python

import (
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

// parameterAt returns the whole parameter whose name is at an offset.
func parameterAt(f rules.File, offset int) syntax.Node {
	n := f.Nodes()(offset)
	for n.OK() && n.Parent().Kind() != "parameters" {
		n = n.Parent()
	}
	return n
}

// byKeyword holds unless a parameter stands before "/", or collects the rest.
func byKeyword(s rules.Symbol) bool {
	if strings.HasPrefix(s.Signature, "*") {
		return false
	}
	rest := string(s.File.Source()[s.Span.End:max(s.Span.End, s.Owner().HeadEnd)])
	return !positionalMark().MatchString(rest)
}

var positionalMark = rules.Pattern(`,\s*/\s*[,)]`)

// transparent are the decorators that pass no argument by name.
const transparent eval.WordList = " abstractmethod asynccontextmanager cache cached_property classmethod contextmanager deleter deprecated final " +
	"lru_cache no_type_check overload override property register setter singledispatch singledispatchmethod staticmethod wraps "

// parameterOutside finds what may pass a parameter by name from outside the repository: a base class, a decorator or pytest.
func parameterOutside(s rules.Subject) *rules.Reliance {
	function := s.Owner()
	because := func(why string) *rules.Reliance { return &rules.Reliance{Place: function.Place(), Why: why} }
	switch marks := function.Marks(); {
	case strings.Contains(function.Text(), "locals()"):
		return because("is in a function that calls locals()")
	case !byKeyword(s.Symbol):
		return nil
	case strings.HasPrefix(function.Name, "test") && function.File.View.File(function.File.ID).Test || strings.Contains(marks, "fixture"):
		if strings.Contains(s.Signature, "=") || strings.Contains(marks, "parametrize") && slices.Contains(strings.FieldsFunc(marks, isNoNamePart), s.Name) {
			return nil
		}
		return because("may ask pytest for a fixture")
	}
	for decorator := range parameterAt(s.File, s.NameSpan.Start).Parent().Parent().Parent().NamedChildren() {
		name := decorator.FirstNamed()
		if name.Kind() == "call" {
			name = name.Field("function")
		}
		if decorator.Kind() == "decorator" && !transparent.Has(string(lastName(name))) && !isOwn(function, name) {
			return because("belongs to a function whose decorator may pass it by name")
		}
	}
	if isDunder(function.Name) && (function.Name != "__call__" || !slices.ContainsFunc(s.Functions, s.Graph.HasOutsideBase)) {
		return nil
	}
	return s.Outside
}

func isNoNamePart(r rune) bool { return strings.ContainsRune(" \t\r\n,'\"()[]", r) }

// isOwn reports whether a decorator of function is a plain function of the repository, and not a method that registers it.
func isOwn(function rules.Symbol, decorator syntax.Node) bool {
	return slices.ContainsFunc(function.Graph.Out(function.Sym), func(e graph.Edge) bool {
		return e.Offset == decorator.End()-len(lastName(decorator)) && function.File.View.Symbol(e.To).Kind == api.KindFunction
	})
}

// A reach is the ways in which a keyword can come to a function without being written in a call of it.
type reach struct {
	names  []string // by which it is called
	spread bool     // a call of it leaves the parameter to a "**"
	handed bool     // it is used as a value, so anything unknown may be it
	// spreadBlindly reports whether some call has a "**" and a callee that is no definition.
	spreadBlindly func() bool
}

// positionOf returns the latest place, not counting the receiver, at which one of the functions takes the parameter.
func positionOf(s rules.Subject) (latest int) {
	for _, place := range s.Places {
		own, position := parameterAt(rules.File{View: s.File.View, ID: place.File}, place.Offset), 0
		for n := range own.Parent().NamedChildren() {
			switch {
			case n == own:
				latest = max(latest, position)
			case strings.HasPrefix(n.Text(), "*"):
				position = math.MaxInt32
			case n.Kind() != "positional_separator" && (position > 0 || !isReceiver(n)):
				position++
			}
		}
	}
	return latest
}

func isReceiver(n syntax.Node) bool { return n.Text() == "self" || n.Text() == "cls" }

// mayLeaveToSpread reports whether a call has "**", and does not itself pass the parameter of this name and position.
func mayLeaveToSpread(arguments syntax.Node, name string, position int) bool {
	if isReceiver(arguments.FirstNamed()) || eval.IsCapitalised(string(lastName(arguments.Prev().Field("object")))) {
		position++ // as in Base.save(self)
	}
	for n := range arguments.NamedChildren() {
		switch kind := n.Kind(); {
		case kind == "keyword_argument" && n.Field("name").Text() == name:
			return false
		case kind != "keyword_argument" && !strings.HasPrefix(n.Text(), "*"):
			position--
		}
	}
	return position >= 0 && arguments.Child("dictionary_splat").OK()
}

// reachOf looks at every use of some functions or classes, for their parameter of a name and position.
func reachOf(g *graph.Graph, callables []index.Sym, name string, position int) (r reach) {
	trees := map[index.FileID]func(int) syntax.Node{}
	callables, r.spreadBlindly = slices.Clone(callables), sync.OnceValue(func() bool { return spreadsBlindly(g) })
	own := len(callables)
	look := func(file index.FileID, offset int) {
		n := eval.Remember(trees, file, func(id index.FileID) func(int) syntax.Node { return rules.File{View: g.View(), ID: id}.Nodes() })(offset)
		if n.FieldName() == "attribute" {
			n = n.Parent()
		}
		switch holder := n.Parent(); {
		case n.FieldName() == "function":
			arguments := holder.Field("arguments")
			if !mayLeaveToSpread(arguments, name, position) {
				break
			}
			if forwarder, ok := g.Forwarder(graph.Place{File: file, Offset: offset}); !ok || strings.Count(arguments.Text(), "**") > 1 || hasOpaqueDecorator(g, forwarder) {
				r.spread = true
			} else if !slices.Contains(callables, forwarder) {
				callables = append(callables, forwarder)
			}
		case n.FieldName() == "object", n.FieldName() == "name", isArgument(n, "isinstance", "issubclass"), holder.FieldName() == "superclasses", inAnnotation(n):
		default:
			r.handed = true
		}
	}
	for done := 0; done != len(callables); done++ { // they grow by those that pass their keywords on
		sym := callables[done]
		if done == own {
			position = math.MaxInt32
		}
		s := rules.SymbolOf(g, sym)
		users := []index.Sym{sym}
		if s.Kind == api.KindConstructor {
			s = s.Owner()
			users = append(users, s.Sym)
		}
		r.names, r.handed = append(r.names, s.Name), r.handed || s.Name == "__call__" || s.Name == "__new__" || isDispatched(s)
		for _, user := range users {
			for _, edge := range g.In(user) {
				look(edge.File, edge.Offset)
			}
		}
		for _, use := range g.Uses(s.Name) {
			if use.Binds == graph.BindsUnknown && use.Role == facts.RoleCall {
				look(use.File, use.Span.Start)
			}
		}
	}
	return r
}

// isDispatched reports whether s is a method that its class may take by a computed name.
func isDispatched(s rules.Symbol) bool {
	return s.Kind == api.KindMethod && slices.ContainsFunc(relatives(s.Type()), func(class rules.Symbol) bool {
		return computedName().MatchString(class.Text()) && mayCompute(class.Text(), s.Name)
	})
}

// spreadsBlindly looks outside tests for a call with a "**" whose callee is a variable, a field or a result.
func spreadsBlindly(g *graph.Graph) bool {
	for id := range index.FileID(g.View().Len()) {
		f := rules.File{View: g.View(), ID: id}
		if path.Ext(f.Path()) != ".py" || g.View().File(id).Test {
			continue
		}
		splats := splat().FindAllIndex(f.Source(), -1)
		if len(splats) == 0 {
			continue
		}
		nodeAt := f.Nodes()
		for _, at := range splats {
			call := nodeAt(at[1] - len("**x")).Parent().Parent().Parent()
			if call.Kind() != "call" {
				continue
			}
			name := lastName(call.Field("function"))
			if name == nil || slices.ContainsFunc(g.UsesIn(id, string(name)), func(use graph.Use) bool {
				return use.Span.End == call.Field("function").End() && (use.Binds == graph.BindsLocal && string(name) != "cls" || use.Binds == graph.BindsUnknown)
			}) {
				return true
			}
		}
	}
	return false
}

var splat = rules.Pattern(`[(,]\s*\*\*\S`)

// hasOpaqueDecorator reports whether a decorator may give a function keywords of its own.
func hasOpaqueDecorator(g *graph.Graph, function index.Sym) bool {
	return slices.ContainsFunc(strings.FieldsFunc(rules.SymbolOf(g, function).Marks(), isNoNamePart), func(mark string) bool {
		return strings.HasPrefix(mark, "@") && !transparent.Has(eval.LastWord(mark[1:]))
	})
}

func inAnnotation(n syntax.Node) bool {
	for n.OK() && n.Kind() != "type" {
		n = n.Parent()
	}
	return n.OK()
}

// isKey reports whether a string is the key in a dictionary, a subscript or setdefault.
func isKey(str syntax.Node) bool {
	return str.FieldName() == "key" || str.Parent().Kind() == "subscript" || isArgument(str, "setdefault")
}

// mayCarry reports whether a site is a keyword or a key that may arrive at the function.
func (r reach) mayCarry(s rules.InnerSite) bool {
	if s.InString() {
		return s.Fills("string") && (r.spread || r.isTakenOnTheWay(s) || r.handed && isKey(s.Node.Parent()) && r.spreadBlindly()) ||
			mayBeRun(s.Site) && slices.ContainsFunc(r.names, func(name string) bool { return text.HasWord(s.Src, name) })
	}
	if len(s.Uses) != 1 || s.Uses[0].Position != graph.Keyed {
		return false
	}
	use, arguments := s.Uses[0], s.Node.Parent().Parent()
	named := func(n syntax.Node) bool { return slices.Contains(r.names, string(lastName(n))) }
	callee := arguments.Prev()
	switch {
	case string(lastName(callee)) == "__class__": // it may be any subclass
		return true
	case len(use.Declarations) > 0 && use.Certainty == api.CertaintyExact && !use.Swallowed:
		return false
	case slices.ContainsFunc(slices.Collect(arguments.NamedChildren()), named), strings.HasPrefix(string(lastName(callee)), "assert_"):
		return true // as in partial(save, force=True), or what a mock of it was given
	case use.Binds == graph.BindsExternal && !use.Swallowed:
		return isArgument(s.Node.Parent(), "dict", "update", "partial", "partialmethod") && (r.spread || r.handed && r.spreadBlindly())
	case use.Swallowed:
		return r.spread || r.handed || named(callee)
	}
	return len(use.Declarations) == 0 && (r.spread || r.handed || named(callee) || callee.Kind() == "call")
}

// isTakenOnTheWay reports whether a string is a key of the "**" of a function that the keyword may pass: an
// override of one that is called with it, or the wrapper that a decorator makes.
func (r reach) isTakenOnTheWay(s rules.InnerSite) bool {
	function := s.Above("function_definition")
	rest := function.Field("parameters").Last().Prev()
	if rest.Kind() == "," {
		rest = rest.Prev()
	}
	name, collects := strings.CutPrefix(rest.Text(), "**")
	name, _, _ = strings.Cut(name, ":")
	holder := s.Node.Parent().Parent()
	if holder.Kind() == "argument_list" {
		holder = holder.Parent().Field("function")
	}
	if !collects || !slices.Contains([]string{holder.FirstNamed().Text(), holder.Last().Text()}, name) {
		return false
	}
	isWrapper := moving.Around(function.Parent(), "function_definition").OK()
	return slices.Contains(r.names, function.Field("name").Text()) || isWrapper && hasOpaqueDecorator(s.Target.Graph, s.Target.Owner().Sym)
}
