package rust

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// This file knows as much of Rust's standard library as it takes to follow the
// repository's own values through it.

// The built-in types of Rust, each of the type that it holds.
const (
	optionType  = "option"
	resultType  = "result"  // and of the error
	cellType    = "cell"    // also a lock
	derefType   = "deref"   // the trait
	convertType = "convert" // AsRef, Into and the like
	derivedType = "derived"
)

func (*resolver) Outside(v eval.Value) eval.Value {
	standard := strings.HasPrefix(v.Name, "std.")
	name := eval.LastWord(v.Name)
	switch {
	case name == "Result":
		name = resultType
	case eval.WordList(" HashMap BTreeMap IndexMap FxHashMap FnvHashMap ").Has(name):
		name = facts.MapType
	case !standard:
		return v
	case name == "None":
		return eval.Builtin(facts.NullType)
	case name == "Option":
		name = optionType
	case name == "String":
		name = "str"
	case name == "Future":
		name = facts.PromiseType
	case name == "Deref":
		name = derefType
	case eval.WordList(" Vec VecDeque LinkedList HashSet BTreeSet BinaryHeap ").Has(name):
		name = facts.ListType
	case eval.WordList(" Iterator IntoIterator ExactSizeIterator DoubleEndedIterator ").Has(name):
		name = facts.StreamType
	case eval.WordList(" Box Arc Rc Cow Pin Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock ManuallyDrop ").Has(name):
		name = eval.FirstType
	case eval.WordList(" AsMut AsRef Borrow Into ").Has(name):
		name = convertType
	case eval.WordList(" Cell RefCell Mutex RwLock ").Has(name):
		name = cellType
	case eval.WordList(" Clone Copy Debug Default Display Eq Hash Ord PartialEq PartialOrd Send Sized Sync Unpin ").Has(name):
		name = eval.MarkerType
	default:
		return v
	}
	return eval.Value{Kind: eval.TypeValue, Name: name}
}

func (r *resolver) CallOutside(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	owner, method := eval.SplitDotted(f.Name)
	switch f.Name {
	case "std.Some":
		return eval.Builtin(optionType, args.Value(0)), true
	case "std.Ok":
		return eval.Builtin(resultType, args.Value(0)), true
	case "std.Err":
		return eval.Builtin(resultType), true
	case "first.new", "first.clone", "first.pin", "first.from", "first.Borrowed", "first.Owned", "std.mem.take", "std.mem.replace":
		return args.Value(0), true
	case "cell.new":
		return eval.Builtin(cellType, args.Value(0)), true
	case "convert.as_mut", "convert.as_ref", "convert.borrow", "convert.into",
		"derived.clone", "derived.to_owned", "derived.default", "derived.from", "derived.borrow", "derived.by_ref":
		return f.Arg(0), true
	case "derived.to_string":
		return eval.Builtin("str"), true
	}
	switch owner {
	case facts.OperatorType:
		return r.operator(method, args), true
	case facts.MapType:
		if result, ok := rustMapMethod(f, method); ok {
			return result, true
		}
	case optionType, resultType, cellType, facts.ListType, facts.StreamType:
		if result, ok := r.containerMethod(f, owner, method, args); ok {
			return result, true
		}
	}
	if inferredResults.Has(method) {
		return eval.Value{}, true
	}
	if eval.IsCapitalised(eval.LastWord(owner)) { // most likely a constructor
		made := eval.External(owner)
		for n := range args.IDs {
			if arg := args.Value(n); arg.HasBody() && arg.Kind == eval.InstanceValue {
				made.Args = append(made.Args, arg)
			}
		}
		return made.Guessed(!f.Foreign()), true
	}
	return eval.External(""), owner == "str" || owner == "scalar"
}

func (r *resolver) operator(name string, args eval.Arguments) eval.Value {
	switch operand := args.Value(0); name {
	case "index":
		return r.Ev.Subscript(operand)
	case "matched": // the type of a pattern, with the type arguments of what it matches
		if subject := args.Value(1); subject.HasBody() && len(subject.Args) > 0 {
			operand.Frame = r.Ev.FrameOf(subject, eval.Value{})
		} else if operand.Kind == eval.ExternalValue {
			operand = operand.Guessed(!subject.Foreign())
		}
		return operand
	case "error":
		return operand.Each(func(v eval.Value) eval.Value { return v.Arg(1) })
	default: // a declared type, in which "_" leaves a part to the value
		if given := args.Value(1); !operand.Known() || given.Same(operand) && slices.ContainsFunc(operand.Args, func(v eval.Value) bool { return !v.Known() }) {
			return given.Or(operand)
		}
		return operand
	}
}

func rustMapMethod(f eval.Value, method string) (eval.Value, bool) {
	switch method {
	case "get", "get_mut", "remove", "insert", "entry":
		return eval.Builtin(optionType, f.Arg(1)), true
	case "keys", "into_keys":
		return eval.Builtin(facts.StreamType, f.Arg(0)), true
	case "values", "values_mut", "into_values":
		return eval.Builtin(facts.StreamType, f.Arg(1)), true
	case "iter", "iter_mut", "into_iter", "drain":
		return eval.Builtin(facts.StreamType, eval.Builtin(facts.TupleType, f.Arg(0), f.Arg(1))), true
	case "new", "with_capacity", "default", "clone":
		return eval.Builtin(facts.MapType, f.Args...), true
	}
	return eval.Value{}, false
}

// containerMethod returns the result of a method of a built-in that holds one type.
func (r *resolver) containerMethod(f eval.Value, owner, method string, args eval.Arguments) (eval.Value, bool) {
	held := f.Arg(0)
	mapped := func() eval.Value { return r.Ev.Call(args.Value(len(args.IDs)-1), eval.Arguments{}) }
	switch {
	case owner == cellType && eval.WordList(" lock read write ").Has(method):
		return eval.Builtin(resultType, held), true
	case owner == cellType || unwrappingMethods.Has(method):
		return held, true
	case keepingMethods.Has(method):
		return eval.Builtin(owner, f.Args...), true
	case pickingMethods.Has(method):
		return eval.Builtin(optionType, held), true
	}
	switch method {
	case "iter", "iter_mut", "into_iter", "drain":
		return eval.Builtin(facts.StreamType, held), true
	case "windows", "chunks", "chunks_exact", "chunks_mut":
		return eval.Builtin(facts.StreamType, eval.Builtin(owner, held)), true
	case "map":
		return eval.Builtin(owner, mapped(), f.Arg(1)), true
	case "and_then", "find_map", "map_or", "map_or_else":
		return mapped(), true
	case "filter_map", "flat_map":
		return eval.Builtin(owner, r.Ev.Element(mapped(), false)), true
	case "flatten":
		return eval.Builtin(owner, r.Ev.Element(held, false)), true
	case "enumerate":
		return eval.Builtin(owner, eval.Builtin(facts.TupleType, eval.Builtin("scalar"), held)), true
	case "zip":
		return eval.Builtin(owner, eval.Builtin(facts.TupleType, held, r.Ev.Element(args.Value(0), false))), true
	case "collect": // into any collection, or a result of one
		return eval.Builtin(facts.ListType, held).Guessed(true), true
	case "unwrap_err":
		return f.Arg(1), true
	case "len", "is_empty", "is_some", "is_none", "is_ok", "is_err", "contains", "any", "all", "count":
		return eval.Builtin("scalar"), true
	}
	return eval.Value{}, false
}

// OutsideParameter gives the closures of containers their parameters.
func (r *resolver) OutsideParameter(f eval.Value, n int) eval.Value {
	owner, method, _ := strings.Cut(f.Name, ".")
	switch {
	case owner != optionType && owner != resultType && owner != facts.ListType && owner != facts.StreamType:
		return r.ByName.OutsideParameter(f, n)
	case method == "map_err" || method == "or_else" || method == "unwrap_or_else" || method == "map_or_else" && n == 0:
		return eval.Builtin(facts.FuncType, f.Arg(1), eval.Value{})
	case method == "fold" || method == "try_fold" || method == "scan":
		return eval.Builtin(facts.FuncType, eval.Value{}, f.Arg(0), eval.Value{})
	}
	return eval.Builtin(facts.FuncType, f.Arg(0), f.Arg(0), eval.Value{})
}

// Methods of containers, by what they return.
const (
	// unwrappingMethods return what the container holds.
	unwrappingMethods eval.WordList = " expect get_or_insert get_or_insert_with or_default or_insert or_insert_with remove swap_remove unwrap " +
		"unwrap_or unwrap_or_default unwrap_or_else "
	// keepingMethods return a container of the same.
	keepingMethods eval.WordList = " as_deref as_deref_mut as_mut as_mut_slice as_ref as_slice by_ref chain clone cloned context copied default " +
		"filter fuse inspect into_boxed_slice map_err new ok ok_or ok_or_else or or_else peekable replace rev skip skip_while split_off " +
		"step_by take take_while to_owned to_vec with_capacity with_context "
	// pickingMethods return an option of it.
	pickingMethods eval.WordList = " back find first first_mut front get get_mut last last_mut max max_by max_by_key min min_by min_by_key next " +
		"next_back nth peek pop pop_back pop_front "
)

// inferredResults are functions whose result has whatever type the context asks for.
const inferredResults eval.WordList = " channel collect default deserialize downcast downcast_mut downcast_ref from from_iter from_reader " +
	"from_slice from_str from_value into parse sum sync_channel transmute try_into unbounded bounded "

const prelude eval.WordList = " AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut " +
	"FnOnce From FromIterator Future Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String " +
	"Sync ToOwned ToString TryFrom TryInto Unpin Vec align_of drop size_of "

const standardMacros eval.WordList = " assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq " +
	"debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str line matches module_path " +
	"option_env panic print println stringify thread_local todo try unimplemented unreachable vec write writeln "

// traitMethods come from derives, blanket impls and the provided methods of common traits.
const traitMethods eval.WordList = " as_ref borrow borrow_mut by_ref clamp clone clone_from cmp default eq fmt from ge gt hash into le " +
	"lt max min ne partial_cmp read_exact read_to_end read_to_string to_owned to_string try_from try_into type_id write_all write_fmt "

// builtinMembers are the common methods of strings, collections, iterators, options, paths and files.
const builtinMembers eval.WordList = " abs all and_then any append as_bytes as_deref as_mut as_path as_slice as_str bytes chain chars clear " +
	"cloned collect contains contains_key copied copy_from_slice count dedup display drain ends_with entry enumerate err exists expect " +
	"extend extend_from_slice file_name filter filter_map find first flat_map flatten flush fold for_each get get_mut insert into_inner " +
	"into_iter is_dir is_empty is_err is_file is_none is_ok is_some iter iter_mut join keys kind last len lines load lock map map_err " +
	"map_or metadata next ok ok_or ok_or_else or or_else or_insert parent parse peek pop position push push_str read recv remove " +
	"replace reserve resize retain rev reverse send skip sort sort_by split starts_with store strip_prefix sum take to_path_buf to_str " +
	"to_vec trim truncate unwrap unwrap_err unwrap_or unwrap_or_else values write zip "
