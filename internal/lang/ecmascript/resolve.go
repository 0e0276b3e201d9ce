package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// A resolver implements eval.Rules for TypeScript and JavaScript.
type resolver struct {
	eval.ByName
	modules nodeModules
}

// Resolver implements eval.Language.
func (Language) Resolver(ev *eval.Evaluator) (eval.Traits, eval.Rules) {
	traits := eval.Traits{
		MarkedExports: true, MarkedStatics: true, OpenObjects: true, MapLoop: eval.LoopEntries, CallMethod: facts.CallMember, DefaultExport: defaultName,
	}
	return traits, &resolver{eval.ByName{Ev: ev}, newNodeModules(ev)}
}

func (r *resolver) Module(from *eval.Unit, spec string) eval.Value {
	if spec == "" {
		return eval.FileModule(from)
	}
	return r.modules.resolve(from.Dir(), spec)
}

// ModuleMember gives a CommonJS module, or the value of its module.exports, as its default export.
func (r *resolver) ModuleMember(module eval.Value, name string, space facts.Space) eval.Denotation {
	d := r.Ev.Exported(module, name, space)
	if !d.Found() && name == defaultName && module.Scope == facts.FileScope {
		return r.Ev.WholeExport(module)
	}
	if !d.Found() && module.Scope == facts.FileScope {
		return r.addedToExport(module.Unit, name)
	}
	return d
}

// addedToExport finds what a file assigns as a member to the import that it makes its module.exports.
func (r *resolver) addedToExport(u *eval.Unit, name string) eval.Denotation {
	whole := u.Declared(facts.FileScope, facts.WholeExport, 0, nil)
	if len(whole) != 1 || u.Exprs[whole[0].Binding().Value].Op != facts.OpName {
		return eval.Denotation{}
	}
	exported := u.Exprs[whole[0].Binding().Value].Name
	var added []eval.Decl
	for _, id := range u.Named(name) {
		d := eval.Decl{Unit: u, ID: id}
		if s := d.Scope(); s.Kind == facts.ScopeExtension && d.Has(facts.Static) && u.Exprs[s.Subject].Op == facts.OpName && u.Exprs[s.Subject].Name == exported {
			added = append(added, d)
		}
	}
	if len(added) == 0 || slices.ContainsFunc(r.Ev.Follow(whole, 0).Decls, func(d eval.Decl) bool { return d.Unit == u }) ||
		r.Ev.Member(r.Ev.ValueOf(r.Ev.Follow(whole, 0), u.Family), name, 0).Resolved() {
		return eval.Denotation{}
	}
	return r.Ev.Follow(added, 0)
}

func (*resolver) InStar(_ eval.Value, name string) bool { return name != defaultName }

// Global finds a built-in, or guesses at what a script or "declare global" provides.
func (r *resolver) Global(u *eval.Unit, name string, space facts.Space) eval.Denotation {
	if globals.Has(name) {
		return eval.Denote(eval.External(name))
	}
	if d := r.Ev.GuessAmong(u, eval.Filter(r.Ev.Candidates(u, name, space), isAmbient)); d.Found() {
		return d
	}
	if space == facts.TypeSpace || eval.IsCapitalised(name) && len(r.Ev.View.Defining(name)) == 0 { // the DOM has too many to list
		return eval.Denote(eval.External(name))
	}
	return eval.Denotation{}
}

// isAmbient reports whether every file sees d without importing it.
func isAmbient(d eval.Decl) bool {
	u := d.Unit
	if scope := d.Binding().Scope; scope != facts.FileScope {
		owner, ok := eval.BodyValue(u, scope).Owner()
		return ok && owner.Name() == "global"
	}
	return !slices.ContainsFunc(u.InScope(facts.FileScope), func(id facts.BindingID) bool {
		return u.Bindings[id].Kind == facts.BindAlias || u.Bindings[id].Flags&(facts.Public|facts.ExportOnly) != 0
	})
}

func (r *resolver) ImportSegments(file *eval.Unit) []string {
	return slices.Concat(r.ByName.ImportSegments(file), []string{".", path.Base(file.Dir())}, r.modules.aliasesOf(file.Path))
}

func (*resolver) ConstructorName(eval.Value) string { return "constructor" }

func (*resolver) IsShape(t eval.Value) bool { return t.Body().Kind == facts.ScopeInterface }

func isPrivateName(name string) bool { return strings.HasPrefix(name, "#") }

// Refine gives a #private name to the nearest class around it that declares it, whatever the receiver.
func (r *resolver) Refine(u *eval.Unit, id facts.ExprID, d eval.Denotation) eval.Denotation {
	e := &u.Exprs[id]
	if name := u.Strings[e.Name]; isPrivateName(name) && e.Form != facts.FormQuoted && (d.Guess || !d.Resolved()) {
		for scope := e.Scope; scope != 0; scope = u.Scopes[scope].Parent {
			if decls := u.Declared(scope, name, 0, nil); len(decls) > 0 && u.Scopes[scope].Kind == facts.ScopeClass {
				return r.Ev.Follow(decls, 0)
			}
		}
	}
	return d
}

func (*resolver) Overrides(d, _ eval.Decl) bool { return !isPrivateName(d.Name()) }

func (*resolver) CanOverrideOutside(d eval.Decl) bool { return !isPrivateName(d.Name()) }

// BaseMembers knows the bases that ask nothing of a subclass.
func (r *resolver) BaseMembers(name string) (eval.WordList, bool) {
	switch strings.Replace(strings.TrimPrefix(name, "node:"), ".default", "", 1) {
	case "events", "events.EventEmitter":
		return emitterMembers, true
	case "stream", "stream.Stream", "stream.Readable", "stream.Writable", "stream.Duplex", "stream.Transform", "stream.PassThrough":
		return emitterMembers + streamMembers, true
	case "string", "number", eval.GuardType: // a declared "string" stands for any primitive
		return primitiveMembers, true
	case "regex":
		return " dotAll exec flags global ignoreCase lastIndex multiline source sticky test toString unicode ", true
	case facts.ListType, facts.TupleType:
		return listMembers, true
	case "EventTarget":
		return " addEventListener dispatchEvent removeEventListener ", true
	case "async_hooks.AsyncResource":
		return " asyncId bind emitDestroy runInAsyncScope triggerAsyncId ", true
	}
	_, isError := r.ByName.BaseMembers(name)
	return " cause code errno errors message name stack syscall ", isError
}

// AnswersOutside knows the methods that the language itself calls.
func (*resolver) AnswersOutside(d eval.Decl) bool {
	return eval.WordList(" toString toJSON valueOf then handleEvent ").Has(d.Name())
}

func (*resolver) IsObjectMember(name string) bool {
	return eval.WordList(" apply bind call constructor hasOwnProperty toString valueOf ").Has(name)
}

func (*resolver) IsBuiltinMember(name string) bool { return builtinMembers.Has(name) }

func (*resolver) Outside(v eval.Value) eval.Value {
	name := v.Name
	switch name {
	case "Array", "ReadonlyArray", "ArrayLike":
		name = facts.ListType
	case "Set", "ReadonlySet", "WeakSet":
		name = eval.SetType
	case "Map", "ReadonlyMap", "WeakMap":
		name = facts.MapType
	case "Record":
		name = eval.RecordType
	case "Promise", "PromiseLike":
		name = facts.PromiseType
	case "Iterable", "IterableIterator", "Iterator", "Generator", "AsyncIterable", "AsyncIterableIterator", "AsyncGenerator":
		name = facts.StreamType
	case "Partial", "Required", "Readonly", "NonNullable", "Pick", "Omit", "Exclude", "Extract", "NoInfer":
		name = eval.FirstType
	case "ReturnType", "InstanceType":
		name = eval.ReturnsType
	case "Awaited":
		name = eval.AwaitedType
	default:
		if strings.HasPrefix(name, eval.RecordType+".") {
			return v.Arg(1)
		}
		// Any code may leave its own objects in a global one.
		object, member, _ := strings.Cut(name, ".")
		return v.Guessed(eval.WordList(" global globalThis self window ").Has(object) && member != "" && !strings.Contains(member, ".") && !globals.Has(member))
	}
	return eval.Value{Kind: eval.TypeValue, Name: name}
}

func (r *resolver) CallOutside(f eval.Value, args eval.Arguments) (eval.Value, bool) {
	ev := r.Ev
	list := func(element eval.Value) (eval.Value, bool) { return eval.Builtin(facts.ListType, element), true }
	promise := func(v eval.Value) (eval.Value, bool) {
		return eval.Builtin(facts.PromiseType, v.Each(eval.Awaited)), true
	}
	mapped := func() eval.Value { return ev.Call(args.Value(0), eval.Arguments{}) }
	if isExpect(f.Name) {
		return eval.External("expect"), true
	}
	switch f.Name {
	case "list.find", "list.findLast":
		return ev.Guarded(f.Arg(0), args.Value(0)), true
	case "list.filter":
		return list(ev.Guarded(f.Arg(0), args.Value(0)))
	case "function.bind", "list.at", "list.pop", "list.shift":
		return f.Arg(0), true
	case "map.get":
		return f.Arg(1), true
	case "list.concat":
		elements := []eval.Value{f.Arg(0)}
		for n := range args.IDs {
			elements = append(elements, args.Value(n).Each(func(v eval.Value) eval.Value {
				if v.Is(facts.ListType) || v.Is(facts.TupleType) {
					return ev.Element(v, false)
				}
				return v
			}))
		}
		return list(eval.Either(elements...))
	case "list.reverse", "list.slice", "list.sort", "list.splice", "list.toReversed", "list.toSorted",
		"list.values", "set.values", "set.keys", "map.keys":
		return list(f.Arg(0))
	case "map.values":
		return list(f.Arg(1))
	case "map.entries":
		return list(eval.Builtin(facts.TupleType, f.Arg(0), f.Arg(1)))
	case "list.entries":
		return list(eval.Builtin(facts.TupleType, eval.Builtin("number"), f.Arg(0)))
	case "list.map":
		return list(mapped())
	case "list.from":
		return eval.Builtin(facts.ListType, ev.LoopValue(args.Value(0), false, args.Unit.Family)), len(args.IDs) == 1
	case eval.SetType:
		return eval.Builtin(eval.SetType, ev.Element(args.Value(0), false)), true
	case facts.MapType:
		return eval.Builtin(facts.MapType, eval.Value{}, eval.Value{}), len(args.IDs) > 0
	case "JSON.stringify": // unlike the result of an opaque call, the text has the keys of what it is given
		return eval.Builtin("string"), true
	case "Object.keys", "string.split":
		return list(eval.Builtin("string"))
	case "Object.values":
		return list(ev.Subscript(args.Value(0)))
	case "Object.entries":
		return list(eval.Builtin(facts.TupleType, eval.Builtin("string"), ev.Subscript(args.Value(0))))
	case "Object.freeze", "Object.seal", "structuredClone", "Proxy":
		return args.Value(0), true
	case "promise.resolve":
		return promise(args.Value(0))
	case "promise.all":
		if v := args.Value(0); v.Is(facts.ListType) {
			return promise(eval.Builtin(facts.ListType, v.Arg(0).Each(eval.Awaited)))
		}
	case "promise.then":
		return promise(mapped())
	case "promise.catch":
		return promise(eval.Either(f.Arg(0), mapped().Or(f.Arg(0))))
	case "promise.finally":
		return promise(f.Arg(0))
	case "JSON.parse": // with a reviver it may give anything
		return eval.External(""), len(args.IDs) == 1
	}
	if loadsModule(f.Name) { // which may be one of the repository's
		return eval.Value{}, true
	}
	return eval.External(""), isOpaqueCall(f.Name)
}

// loadsModule reports whether a library's function gives a module by its path, or a function that does.
func loadsModule(name string) bool {
	last := eval.LastWord(strings.TrimSuffix(name, ".default"))
	return last == "createRequire" || slices.Contains(loaders, last)
}

// isOpaqueCall reports whether a built-in is known to return nothing of what it is given.
func isOpaqueCall(name string) bool {
	receiver, _, _ := strings.Cut(name, ".")
	return eval.WordList(" string number regex JSON Math Date String Number RegExp URL URLSearchParams Request Response Headers Error " +
		"TextEncoder TextDecoder Uint8Array Buffer FormData Blob fetch ").Has(receiver)
}

// OutsideParameter types the callbacks of collections and promises.
func (r *resolver) OutsideParameter(f eval.Value, n int) eval.Value {
	callback := func(params ...eval.Value) eval.Value {
		return eval.Builtin(facts.FuncType, append(params, eval.Value{})...)
	}
	receiver, method, _ := strings.Cut(f.Name, ".")
	switch {
	case receiver == facts.ListType && (method == "push" || method == "unshift" || method == "splice" && n > 1 || method == "includes" || method == "indexOf"), f.Name == "set.add":
		return f.Arg(0)
	case f.Name == "map.set":
		return f.Arg(n)
	case n > 0:
	case f.Name == "map.forEach":
		return callback(f.Arg(1), f.Arg(0))
	case receiver == facts.ListType && (method == "sort" || method == "toSorted"):
		return callback(f.Arg(0), f.Arg(0))
	case receiver == facts.ListType && strings.HasPrefix(method, "reduce"):
		return callback(eval.Value{}, f.Arg(0))
	case receiver == facts.ListType, f.Name == "set.forEach", f.Name == "promise.then":
		return callback(f.Arg(0), eval.Builtin("number"))
	}
	return r.ByName.OutsideParameter(f, n)
}

// globals are the names that the language, browsers, Node and test
// runners provide, but for capitalised ones that no repository is likely to declare too.
const globals eval.WordList = " AbortController AbortSignal Array ArrayBuffer ArrayLike AsyncGenerator AsyncIterable Awaited " +
	"BigInt Blob Boolean Buffer Crypto CustomEvent DataView Date Document Element Error Event EventTarget Exclude Extract File " +
	"FormData Function Generator Headers Infinity InstanceType Intl Iterable Iterator JSON Map Math NaN Node NonNullable Number " +
	"Object Omit Parameters Partial Pick Promise Proxy RangeError ReadableStream Readonly Record Reflect RegExp Request " +
	"RequestInit Required Response ReturnType Set String Symbol SyntaxError Text TextDecoder TextEncoder TransformStream " +
	"TypeError URL URLSearchParams Uint8Array WeakMap WeakSet WebSocket Worker WritableStream __dirname __filename " +
	"addEventListener after afterAll afterEach alert arguments atob before beforeAll beforeEach btoa caches " +
	"cancelAnimationFrame clearImmediate clearInterval clearTimeout confirm console context crypto decodeURI " +
	"decodeURIComponent describe document encodeURI encodeURIComponent escape eval expect expectTypeOf fetch getComputedStyle global " +
	"globalThis history isFinite isNaN it jest localStorage location module navigator parseFloat parseInt performance process " +
	"queueMicrotask removeEventListener requestAnimationFrame require self sessionStorage setImmediate setInterval setTimeout " +
	"structuredClone suite test undefined unescape vi window "

// builtinMembers are the members of strings, collections, promises, events, streams and responses.
const builtinMembers eval.WordList = " abort add addEventListener append apply arrayBuffer at bind blob body call catch charAt " +
	"charCodeAt clear clone close concat constructor data delete emit end endsWith entries error every exec fill filter finally find " +
	"findIndex flat flatMap forEach formData get has hasOwnProperty headers includes indexOf join json keys lastIndexOf length log " +
	"map match message name next on once padEnd padStart pipe pop push read reduce removeEventListener repeat replace replaceAll " +
	"resolve reverse search set shift size slice some sort splice split startsWith status substr substring test text then " +
	"toLowerCase toString toUpperCase trim type unshift url value valueOf values write "

const emitterMembers eval.WordList = " _events _eventsCount _maxListeners addListener domain emit eventNames getMaxListeners listenerCount " +
	"listeners off on once prependListener prependOnceListener rawListeners removeAllListeners removeListener setMaxListeners "

// streamMembers are what Node's streams have, or look for on a subclass.
const streamMembers eval.WordList = " _construct _destroy _final _flush _isStdio _read _readableState _transform _undestroy _writableState _write " +
	"_writev abort aborted allowHalfOpen asIndexedPairs close closed compose cork destroy destroyed drop end errored every filter find flatMap " +
	"forEach isPaused iterator map pause pipe push read readable readableAborted readableBuffer readableDidRead readableEncoding readableEnded " +
	"readableFlowing readableHighWaterMark readableLength readableObjectMode reduce req resume setDefaultEncoding setEncoding setHeader socket " +
	"some take toArray uncork unpipe unshift wrap writable writableAborted writableBuffer writableCorked writableEnded writableFinished " +
	"writableHighWaterMark writableLength writableNeedDrain writableObjectMode write "

const primitiveMembers eval.WordList = " at charAt charCodeAt codePointAt concat description endsWith includes indexOf lastIndexOf length " +
	"localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr substring " +
	"toFixed toLowerCase toPrecision toString toUpperCase trim trimEnd trimStart valueOf "

const listMembers eval.WordList = " at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach " +
	"includes indexOf join keys lastIndexOf length map pop push reduce reduceRight reverse shift slice some sort splice toLocaleString " +
	"toReversed toSorted toSpliced toString unshift values with "

// defaultName is the export that importers name as they please.
const defaultName = "default"
