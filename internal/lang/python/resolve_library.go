package python

import (
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// This file knows as much of Python's standard library as it takes to follow
// the repository's own objects through it.

// contextType is a context manager, of the type that entering it gives.
const contextType = "context"

// caughtType is what pytest.raises gives, of the exception that is its value.
const caughtType = "caught"

// libraryName strips the modules that spell the same types from an external path.
func libraryName(name string) string {
	for _, module := range [...]string{"typing.", "typing_extensions.", "collections.abc.", "collections.", "builtins.", "contextlib."} {
		if rest, ok := strings.CutPrefix(name, module); ok {
			return rest
		}
	}
	return name
}

func (*resolver) Outside(v eval.Value) eval.Value {
	name := libraryName(v.Name)
	switch name {
	case "list", "List", "Sequence", "MutableSequence", "Collection", "deque", "Deque":
		name = facts.ListType
	case "set", "Set", "frozenset", "FrozenSet", "AbstractSet", "MutableSet":
		name = eval.SetType
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict", "ChainMap":
		name = facts.MapType
	case "Iterable", "Iterator", "Generator", "AsyncIterable", "AsyncIterator", "AsyncGenerator":
		name = facts.StreamType
	case "tuple", "Tuple":
		name = facts.TupleType
	case "Awaitable", "asyncio.Future", "asyncio.Task":
		name = facts.PromiseType
	case "ContextManager", "AsyncContextManager", "AbstractContextManager", "AbstractAsyncContextManager":
		name = contextType
	case "Callable":
		name = facts.FuncType
	case "type", "Type":
		name = eval.MetaType
	case "Optional", "Union":
		name = eval.UnionType
	case "Final", "ClassVar", "Annotated", "Required", "NotRequired", "ReadOnly":
		name = eval.FirstType
	case "Generic", "Protocol", "abc.ABC":
		name = eval.MarkerType
	case "Any", "object", "types.ModuleType":
		name = facts.AnyType
	case "sys.modules":
		return eval.Value{}
	case caughtType + ".value":
		return v.Arg(0).Each(func(caught eval.Value) eval.Value {
			if caught.Is(facts.TupleType) { // of several classes
				return eval.Value{}
			}
			return caught
		})
	case "str", "bytes", "int", "float", "bool":
	default:
		return v
	}
	return eval.Value{Kind: eval.TypeValue, Name: name}
}

func (r *resolver) CallOutside(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	ev := r.Ev
	elements := func(n int) eval.Value { return ev.LoopValue(args.Value(n), false, args.Unit.Family) }
	switch name := libraryName(f.Name); name {
	case "cast":
		return eval.InstanceOf(args.Value(0)), true
	case eval.MetaType:
		return eval.TypeOf(args.Value(0)), len(args.IDs) == 1
	case "copy.copy", "copy.deepcopy", "dataclasses.replace", "functools.update_wrapper":
		return args.Value(0), args.Value(0).Known() && args.Keyword(0) == ""
	case facts.MapType:
		return args.Value(0), args.Value(0).Is(facts.MapType) && len(args.IDs) == 1 && args.Keyword(0) == ""
	case "closing":
		return eval.Builtin(contextType, args.Value(0)), true
	case facts.ListType, "sorted", "reversed", "iter", facts.TupleType:
		return eval.Builtin(facts.ListType, elements(0)), len(args.IDs) > 0
	case eval.SetType:
		return eval.Builtin(eval.SetType, elements(0)), len(args.IDs) > 0
	case "filter":
		return eval.Builtin(facts.StreamType, elements(1)), true
	case "pytest.raises":
		return eval.Builtin(contextType, eval.Builtin(caughtType, eval.InstanceOf(args.Value(0)))), len(args.IDs) > 0
	case "next":
		if method := ev.Member(args.Value(0), "__next__", 0); method.Resolved() && len(args.IDs) == 1 {
			return ev.Call(ev.ValueOf(method, args.Unit.Family), eval.Arguments{}), true
		}
		return orDefault(elements(0), args), true
	case "anext", "random.choice":
		return orDefault(elements(0), args), true
	case "min", "max":
		if len(args.IDs) > 1 && args.Keyword(1) == "" {
			return orDefault(args.Value(0), args), true
		}
		return orDefault(elements(0), args), true
	case "enumerate":
		return eval.Builtin(facts.StreamType, eval.Builtin(facts.TupleType, eval.Builtin("int"), elements(0))), true
	case "zip":
		items := make([]eval.Value, len(args.IDs))
		for n := range items {
			items[n] = elements(n)
		}
		return eval.Builtin(facts.StreamType, eval.Builtin(facts.TupleType, items...)), true
	case "getattr", "__import__", "importlib.__import__", "importlib.import_module", "importlib.reload", "importlib.util.module_from_spec",
		"pkgutil.resolve_name", "pytest.importorskip", "sys.modules.get", "pickle.load", "pickle.loads", "shelve.open",
		"queue.Queue", "queue.LifoQueue", "queue.PriorityQueue", "queue.SimpleQueue", "asyncio.Queue", "multiprocessing.Queue",
		"contextvars.ContextVar", "threading.local", "heapq.heappop", "weakref.WeakKeyDictionary", "weakref.WeakSet", "weakref.WeakValueDictionary": // it may be or hold anything of the repository's
		return eval.Value{}, true
	case "len", "repr", "isinstance", "open", "range", "hash", "format", "json.dumps":
		return eval.External(""), true
	case "json.loads": // with a hook it may give anything
		return eval.External(""), len(args.IDs) == 1
	}
	return containerMethod(f, args)
}

// orDefault returns the union of v and of the arguments after the first, but for "key".
func orDefault(v eval.Value, args eval.Arguments) eval.Value {
	for n := 1; n < len(args.IDs); n++ {
		if args.Keyword(n) != "key" {
			v = eval.Either(v, args.Value(n))
		}
	}
	return v
}

// containerMethod returns the result of a method of a built-in type.
func containerMethod(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	receiver, method, _ := strings.Cut(f.Name, ".")
	switch f.Name {
	case "list.pop", "list.popleft", "set.pop", "context.__enter__", "context.__aenter__", "stream.__next__", "stream.__anext__",
		"stream.__enter__", "stream.__aenter__": // a generator under @contextmanager
		return f.Arg(0), true
	case "map.get", "map.pop", "map.setdefault":
		return orDefault(f.Arg(1), args), true
	case "map.keys":
		return eval.Builtin(facts.StreamType, f.Arg(0)), true
	case "map.values":
		return eval.Builtin(facts.StreamType, f.Arg(1)), true
	case "map.items":
		return eval.Builtin(facts.StreamType, eval.Builtin(facts.TupleType, f.Arg(0), f.Arg(1))), true
	case "list.copy", "set.copy", "map.copy":
		return eval.Builtin(receiver, f.Args...), true
	}
	return eval.External(""), method != "" && (receiver == "str" || receiver == "bytes")
}

func (r *resolver) BaseMembers(name string) (eval.WordList, bool) {
	switch name {
	case facts.MapType:
		return " clear copy default_factory fromkeys get items keys maps move_to_end new_child parents pop popitem setdefault update values ", true
	case "ArithmeticError", "AssertionError", "BaseException", "Exception", "IndexError", "KeyError", "LookupError", "NotImplementedError",
		"RuntimeError", "TypeError", "ValueError", "DeprecationWarning", "UserWarning", "Warning":
		return " add_note args with_traceback ", true
	case facts.ListType, facts.TupleType:
		return " append appendleft clear copy count extend extendleft index insert maxlen pop popleft remove reverse rotate sort ", true
	case eval.SetType:
		return " add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset issuperset pop " +
			"remove symmetric_difference symmetric_difference_update union update ", true
	case "str", "bytes":
		return " capitalize casefold center count decode encode endswith expandtabs find format format_map fromhex hex index isalnum isalpha " +
			"isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip " +
			"maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith " +
			"strip swapcase title translate upper zfill ", true
	case "int", "float", "bool", "numbers.Integral", "numbers.Real", "numbers.Number":
		return " as_integer_ratio bit_count bit_length conjugate denominator from_bytes from_number fromhex hex imag is_integer numerator real " +
			"to_bytes ", true
	case "datetime.date", "datetime.time", "datetime.datetime", "datetime.tzinfo", "datetime.timedelta":
		return " astimezone combine ctime date day days dst fold fromisocalendar fromisoformat fromordinal fromtimestamp fromutc hour " +
			"isocalendar isoformat isoweekday max microsecond microseconds min minute month now replace resolution second seconds strftime " +
			"strptime time timestamp timetuple timetz today toordinal total_seconds tzinfo tzname utcfromtimestamp utcnow utcoffset " +
			"utctimetuple weekday year ", true
	case facts.StreamType:
		return " aclose asend athrow close send throw ", true
	case "collections.abc.Container", "collections.abc.Hashable", "collections.abc.Sized", "os.PathLike", "typing.Container", "typing.Hashable", "typing.Sized":
		return " ", true
	case "enum.Enum", "enum.Flag":
		return " name value ", true
	case "enum.IntEnum", "enum.IntFlag":
		return " as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag name numerator real to_bytes value ", true
	case "typing.NamedTuple", "typing.TypedDict":
		return " _asdict _field_defaults _fields _make _replace count index ", true
	}
	return r.ByName.BaseMembers(name)
}
