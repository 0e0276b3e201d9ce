package java

import (
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// This file knows as much of Java's standard library as it takes to follow the
// repository's own objects through it, and to choose between overloads.

// The built-in types of Java that hold others.
const (
	optionType = "option"
	entryType  = "entry" // of a key and a value
)

func (resolver) Outside(v eval.Value) eval.Value {
	owner, name := eval.SplitDotted(v.Name)
	switch {
	case isPrimitive(unboxed(eval.LastWord(owner))) && limits.Has(name):
		return eval.Builtin(unboxed(eval.LastWord(owner)))
	case v.Name == "java.lang.Boolean.TRUE" || v.Name == "java.lang.Boolean.FALSE":
		return eval.External(owner)
	case v.Name == "map.Entry" || v.Name == "java.util.Map.Entry":
		name = entryType
	case !strings.HasPrefix(v.Name, "java."):
		return v
	case eval.WordList(" List ArrayList LinkedList Collection Iterable Set HashSet LinkedHashSet TreeSet SortedSet Queue Deque ArrayDeque ").Has(name):
		name = facts.ListType
	case eval.WordList(" Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap IdentityHashMap EnumMap ").Has(name):
		name = facts.MapType
	case eval.WordList(" Iterator ListIterator Stream Enumeration ").Has(name):
		name = facts.StreamType
	case eval.WordList(" Optional AtomicReference ThreadLocal WeakReference Future CompletableFuture ").Has(name):
		name = optionType
	case eval.WordList(" Function BiFunction Supplier Callable ").Has(name):
		name = facts.FuncType
	case eval.WordList(" Serializable Cloneable ").Has(name):
		name = eval.MarkerType
	// As a base, a built-in type claims only the names in builtinMembers.
	case !eval.WordList(" String Class Enum Closeable AutoCloseable Flushable Runnable Comparable ").Has(name):
		return v
	}
	return eval.Value{Kind: eval.TypeValue, Name: name}
}

func (r resolver) CallOutside(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	owner, method := eval.SplitDotted(f.Name)
	switch {
	case owner == facts.OperatorType:
		return javaOperator(method, args), true
	case eval.IsCapitalised(method): // a constructor
		return f, true
	case method == "toString" || method == "getName" || owner == "String" && stringMethods.Has(method):
		return eval.Builtin("String"), true
	case method == "valueOf" && isPrimitive(unboxed(eval.LastWord(owner))):
		return eval.External(owner), true
	case method == "getClass":
		return eval.Builtin("Class"), true
	case eval.WordList(" size length hashCode indexOf ordinal intValue parseInt ").Has(method):
		return eval.Builtin("int"), true
	case eval.WordList(" equals isEmpty contains containsKey startsWith endsWith booleanValue ").Has(method):
		return eval.Builtin("boolean"), true
	case method == "charAt":
		return eval.Builtin("char"), true
	case strings.HasPrefix(owner, "org.mockito.") && eval.WordList(" mock spy verify ").Has(method):
		return args.Value(0).Each(classOrValue), true
	case method == "requireNonNull" || method == "checkNotNull" || strings.HasPrefix(method, "unmodifiable"):
		return args.Value(0), true
	case method == "asList" || method == "singletonList" || method == "of" && owner == facts.ListType:
		return eval.Builtin(facts.ListType, args.Value(0).Each(arrayElement)), true
	case owner == optionType && (method == "of" || method == "ofNullable"):
		return eval.Builtin(optionType, args.Value(0)), true
	}
	return r.containerMethod(f, owner, method, args)
}

// classOrValue returns an instance for the literal of a class, and otherwise v.
func classOrValue(v eval.Value) eval.Value {
	if v.Is("Class") {
		return v.Arg(0)
	}
	return v
}

func arrayElement(v eval.Value) eval.Value {
	if v.Is(arrayType) {
		return v.Arg(0)
	}
	return v
}

func javaOperator(name string, args eval.Arguments) eval.Value {
	left, right := args.Value(0), args.Value(1)
	if name == "switch" { // its labels are members of an enum, and otherwise plain names
		if left.HasBody() || !left.Known() || left.Guess {
			return left
		}
		return eval.Builtin("int")
	}
	switch {
	case left.Is("String") || right.Is("String"):
		return eval.Builtin("String")
	case !isPrimitive(javaTypeName(left)) || !isPrimitive(javaTypeName(right)):
		return eval.Value{}
	case left.Is("boolean"):
		return left
	}
	for _, wide := range [...]string{"double", "float", "long"} {
		if left.Is(wide) || right.Is(wide) {
			return eval.Builtin(wide)
		}
	}
	return eval.Builtin("int")
}

func (r resolver) containerMethod(f eval.Value, owner, method string, args eval.Arguments) (eval.Value, bool) {
	switch owner + "." + method {
	case "map.get", "map.put", "map.remove", "map.getOrDefault", "map.putIfAbsent", "map.computeIfAbsent", "entry.getValue":
		return f.Arg(1), true
	case "map.keySet":
		return eval.Builtin(facts.ListType, f.Arg(0)), true
	case "map.values":
		return eval.Builtin(facts.ListType, f.Arg(1)), true
	case "map.entrySet":
		return eval.Builtin(facts.ListType, eval.Builtin(entryType, f.Args...)), true
	case "list.iterator", "list.listIterator", "list.stream", "stream.filter", "stream.sorted", "stream.distinct", "stream.limit":
		return eval.Builtin(facts.StreamType, f.Arg(0)), true
	case "list.subList", "stream.toList":
		return eval.Builtin(facts.ListType, f.Arg(0)), true
	case "stream.findFirst", "stream.findAny", "stream.min", "stream.max", "option.filter":
		return eval.Builtin(optionType, f.Arg(0)), true
	case "stream.map", "option.map":
		return eval.Builtin(owner, r.Ev.Call(args.Value(0), eval.Arguments{})), true
	case "array.clone", "Enum.values":
		return eval.Builtin(arrayType, f.Args...), true
	case "func.apply", "func.get", "func.call":
		return f.Arg(len(f.Args) - 1), true
	case "entry.getKey", "stream.next", "stream.nextElement", "option.get", "option.orElse", "option.orElseGet", "option.orElseThrow",
		"option.join", "Class.cast", "Class.newInstance", "Enum.valueOf":
		return f.Arg(0), true
	}
	return f.Arg(0), owner == facts.ListType && eval.WordList(" get getFirst getLast peek poll pop remove removeFirst removeLast ").Has(method)
}

// OutsideParameter gives the lambdas of containers their parameters.
func (r resolver) OutsideParameter(f eval.Value, n int) eval.Value {
	switch owner, method, _ := strings.Cut(f.Name, "."); {
	case f.Name == "map.merge":
		return eval.Builtin(facts.FuncType, f.Arg(1), f.Arg(1), eval.Value{})
	case f.Name == "stream.collect", f.Name == "stream.reduce" && n > 0: // what they gather may have any type
		return eval.Builtin(facts.FuncType, eval.Value{}, f.Arg(0).Guessed(n > 1), eval.Value{})
	case owner == optionType && !strings.HasPrefix(method, "accumulate"):
		return eval.Builtin(facts.FuncType, f.Arg(0), eval.Value{}, eval.Value{})
	case owner == facts.ListType, owner == facts.StreamType, owner == optionType:
		return eval.Builtin(facts.FuncType, f.Arg(0), f.Arg(0), eval.Value{})
	case owner == facts.MapType:
		return eval.Builtin(facts.FuncType, f.Arg(0), f.Arg(1), eval.Value{})
	}
	return r.ByName.OutsideParameter(f, n)
}

func (resolver) BaseMembers(name string) (eval.WordList, bool) {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "java.lang."), "java.io.")
	switch name {
	case "Serializable", "Cloneable":
		return " clone readObjectNoData serialPersistentFields serialVersionUID ", true
	case "Runnable", "Comparable", "Closeable", "AutoCloseable", "Iterable":
		return " close compareTo forEach iterator run spliterator ", true
	}
	return eval.ByName{}.BaseMembers(name)
}

// javaLang are the common classes of java.lang.
const javaLang eval.WordList = " AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException " +
	"AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassCastException ClassLoader ClassNotFoundException " +
	"CloneNotSupportedException Cloneable Comparable Deprecated Double Enum Error Exception ExceptionInInitializerError Float " +
	"FunctionalInterface IllegalAccessException IllegalArgumentException IllegalStateException IndexOutOfBoundsException " +
	"InstantiationException Integer InternalError InterruptedException Iterable LinkageError Long Math Module NegativeArraySizeException " +
	"NoClassDefFoundError NoSuchFieldException NoSuchMethodError NoSuchMethodException NullPointerException Number " +
	"NumberFormatException Object OutOfMemoryError Override Package Process ProcessBuilder Readable Record " +
	"ReflectiveOperationException Runnable Runtime RuntimeException SafeVarargs SecurityException Short StackOverflowError " +
	"StackTraceElement StrictMath String StringBuffer StringBuilder StringIndexOutOfBoundsException SuppressWarnings System Thread " +
	"ThreadLocal Throwable UnsupportedOperationException Void "

// limits are the constants of the classes that wrap numbers.
const limits eval.WordList = " MAX_VALUE MIN_VALUE NEGATIVE_INFINITY NaN POSITIVE_INFINITY "

const objectMethods eval.WordList = " clone equals finalize getClass hashCode notify notifyAll toString wait "

// stringMethods return a string.
const stringMethods eval.WordList = " concat format join repeat replace replaceAll strip substring toLowerCase toUpperCase trim valueOf "

// builtinMembers are the methods of strings, collections, streams and the common interfaces.
const builtinMembers eval.WordList = " accept add addAll append apply call charAt clear close collect compareTo contains containsAll " +
	"containsKey containsValue endsWith entrySet filter flush forEach format get getCause getKey getMessage getName getValue hasNext " +
	"indexOf isEmpty iterator keySet length listIterator map name next ordinal put putAll remove removeAll replace retainAll run set " +
	"setValue size split startsWith stream subList substring toArray trim valueOf values "
