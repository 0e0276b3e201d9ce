package kotlin

import (
	"slices"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/dialect"
)

const sequences eval.WordList = " list array "

// library uses Java's names for the built-in types, so that values pass between the two.
var library = dialect.Library{
	Types: []dialect.LibraryType{
		{Is: facts.ListType, Names: " List MutableList Set MutableSet Collection MutableCollection Iterable Sequence ArrayList HashSet LinkedHashSet ArrayDeque "},
		{Is: facts.MapType, Names: " Map MutableMap HashMap LinkedHashMap "},
		{Is: dialect.ArrayType, Names: " Array "},
		{Is: facts.TupleType, Names: " Pair "},
		{Is: dialect.BoxType, Names: " Lazy "},
		{Is: dialect.TopType, Names: " Any "},
		{Is: facts.NullType, Names: " Nothing "},
		{Is: "String", Names: " String "},
		{Is: "boolean", Names: " Boolean "},
		{Is: "char", Names: " Char "},
		{Is: "int", Names: " Int "},
		{Is: "long", Names: " Long "},
		{Is: "float", Names: " Float "},
		{Is: "double", Names: " Double "},
	},
	Members: []dialect.LibraryMember{
		{Of: " tuple entry ", Names: " first key ", Gives: dialect.First, Property: true},
		{Of: " tuple entry ", Names: " second value ", Gives: dialect.Last, Property: true},
		{Of: " map ", Names: " keys ", Gives: dialect.Of(facts.ListType, dialect.First), Property: true},
		{Of: " map ", Names: " values ", Gives: dialect.Of(facts.ListType, dialect.Last), Property: true},
		{Of: " list array map String ", Names: " size length ", Gives: dialect.Of("int"), Property: true},
		{Of: " Enum ", Names: " entries ", Gives: dialect.Of(facts.ListType, dialect.First), Property: true},
		{Of: sequences, Names: " find first firstOrNull getOrNull last lastOrNull removeAt single singleOrNull ", Gives: dialect.First},
		{Of: sequences, Names: " asIterable asSequence distinct drop filter filterNot filterNotNull onEach reversed sorted sortedBy take toList " +
			"toMutableList toMutableSet toSet ", Gives: dialect.Of(facts.ListType, dialect.First)},
		{Of: sequences, Names: " map mapNotNull ", Gives: dialect.Of(facts.ListType, dialect.Computed)},
		{Of: " map ", Names: " getValue getOrPut ", Gives: dialect.Last},
		{Of: " func ", Names: " invoke ", Gives: dialect.Last},
		{Names: " filterIsInstance listOf mutableListOf setOf mutableSetOf emptyList emptySet ", Gives: dialect.Of(facts.ListType, elementOf)},
		{Names: " mapOf mutableMapOf emptyMap ", Gives: dialect.Of(facts.MapType, dialect.First, dialect.Last)},
		{Names: " lazy ", Gives: dialect.Of(dialect.BoxType, dialect.Computed)},
		{Names: " checkNotNull requireNotNull ", Gives: dialect.Passed},
		{Names: " buildString joinToString toString trimIndent trimMargin ", Gives: dialect.Of("String")},
		{Names: " error TODO ", Gives: dialect.Of(facts.NullType)},
	},
	Callbacks: " all any associate associateBy associateWith count distinctBy filter filterNot find first firstOrNull flatMap forEach groupBy " +
		"indexOfFirst joinToString last lastOrNull map mapNotNull none onEach partition removeAll single singleOrNull sortedBy sumOf takeWhile ",
}

// elementOf gives the type argument of a function that makes a list, or else the one type of its arguments.
func elementOf(ev *eval.Evaluator, f eval.Value, args eval.Arguments) eval.Value {
	for n := range args.IDs {
		if !(dialect.Types{Ev: ev}).Same(args.Value(n), args.Value(0)) || args.Value(n).Is(dialect.ArrayType) {
			return f.Arg(0)
		}
	}
	return f.Arg(0).Or(args.Value(0))
}

// plainCallbacks take lambdas without a receiver, as those of library.Callbacks do.
const plainCallbacks eval.WordList = " associateByTo associateTo check checkNotNull dropWhile filterIndexed filterKeys filterTo filterValues " +
	"firstNotNullOfOrNull flatMapTo fold forEachIndexed getOrElse getOrPut ifEmpty joinTo lazy mapIndexed mapKeys mapNotNullTo mapTo mapValues " +
	"maxByOrNull maxOf minByOrNull minOf repeat require requireNotNull run sortedByDescending synchronized "

// commonMembers are members and extensions of the standard library.
const commonMembers eval.WordList = " also appendLine apply copy let plus run takeIf takeUnless to toList toMap toSet use with "

func (r resolver) IsBuiltinMember(name string) bool {
	return r.Rules.IsBuiltinMember(name) || commonMembers.Has(name) || library.Callbacks.Has(name)
}

func (r resolver) Outside(v eval.Value) eval.Value {
	if owner, _ := eval.SplitDotted(v.Name); eval.WordList(" tuple entry map list array String Enum ").Has(owner) {
		v = library.Outside(r.ev, v)
	}
	if v.Kind != eval.ExternalValue {
		return v
	}
	return r.Rules.Outside(v)
}

func (r resolver) CallOutside(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	if !isKotlin(args.Unit) {
		return r.Rules.CallOutside(f, args)
	}
	owner, name := eval.SplitDotted(f.Name)
	if owner == facts.OperatorType {
		return r.operator(name, args), true
	}
	if result, ok := library.Call(r.ev, f, args); ok {
		return result, true
	}
	if eval.IsCapitalised(name) { // a constructor, whose type arguments may be inferred from what it is given
		for n := range args.IDs {
			f.Guess = f.Guess || !args.Value(n).Foreign()
		}
		return f, true
	}
	return r.Rules.CallOutside(f, args)
}

func (r resolver) operator(name string, args eval.Arguments) eval.Value {
	first := args.Value(0)
	switch {
	case name == indexed:
		return r.ev.Subscript(first)
	case name == delegated && first.Is(dialect.BoxType):
		return first.Arg(0)
	case name == ownOr && first.Kind == eval.FunctionValue:
		return args.Value(1)
	case name == ownOr:
		return args.Value(2)
	case name == thisOr && first.Is(facts.NullType):
		return args.Value(1)
	case name == thisOr:
		return first
	case name != received:
		return eval.Value{}
	case first.Kind == eval.BothValue:
		if n := slices.IndexFunc(first.Args, func(part eval.Value) bool { return part.Is(receiverType) }); n >= 0 {
			return first.Arg(n).Arg(0)
		}
	case !first.Guess && (first.Is(facts.FuncType) || first.HasBody()):
		return eval.Builtin(facts.NullType)
	}
	return args.Value(1)
}

func (r resolver) OutsideParameter(f eval.Value, n int) eval.Value {
	if v := library.Parameter(f, n); v.IsBuiltin() {
		return v
	}
	if _, name := eval.SplitDotted(f.Name); name == "forEach" || !r.Rules.IsBuiltinMember(name) { // Kotlin gives these other parameters than Java
		return eval.ByName{}.OutsideParameter(f, n)
	}
	return r.Rules.OutsideParameter(f, n)
}
