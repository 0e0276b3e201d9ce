package facts

import (
	"iter"
	"slices"
	"strings"
)

// A Linker is a Parsed value that can tell how its file uses names.
type Linker interface {
	// Links describes the file whose completed outline is given.
	Links(*Outline) *Links
}

// Links is what one file declares and uses, reduced to what name resolution
// needs. Element 0 of Strings, Scopes, Bindings and Exprs is a blank, so the
// zero handle means "none". The zero Links describes a file without code.
type Links struct {
	Strings  []string
	Scopes   []Scope   // a parent before its children
	Bindings []Binding // parameters are in the order of the signature
	Exprs    []Expr    // operands before their operators
	Operands []ExprID  // the elements of every List
	Lines    []int32   // the offset at which each line starts
	Package  string    // what the package clause says, in a language that has one
}

// Handles into the arrays of Links.
type (
	// NameID indexes Links.Strings.
	NameID int32
	// ScopeID indexes Links.Scopes.
	ScopeID int32
	// BindingID indexes Links.Bindings.
	BindingID int32
	// ExprID indexes Links.Exprs.
	ExprID int32
)

// FileScope is the outermost scope of every file.
const FileScope ScopeID = 1

// A List is a stretch of Links.Operands.
type List struct{ Start, Len int32 }

// A ScopeKind says how the names of a scope are reached.
type ScopeKind uint8

// The kinds of scope. Names of the first three are found lexically. Names of
// the others are members, which only some languages also find lexically.
const (
	ScopeModule    ScopeKind = iota // a file, a namespace or an inline module
	ScopeFunction                   // parameters and body; also a function type
	ScopeBlock                      // anything else that limits the life of names
	ScopeClass                      // a class, struct or enum
	ScopeInterface                  // an interface, trait, protocol or object type
	ScopeObject                     // an object literal
	ScopeExtension                  // members added to Subject: an impl block, a Go method, "app.use = …"
)

// HoldsMembers reports whether the names of such a scope are members of something.
func (k ScopeKind) HoldsMembers() bool { return k >= ScopeClass }

// A Scope is a region with names of its own.
type Scope struct {
	Kind   ScopeKind
	Flags  LinkFlags
	Parent ScopeID
	Owner  BindingID // a binding whose value is this body, a symbol if any is; Builder sets it
	// Subject is the type or object that an extension extends. For a function
	// or object literal it is a value of the type that the context expects.
	// For a class it is the type whose structure it has, without its methods.
	Subject ExprID
	Result  ExprID // the declared result type of a function
	// Exprs lists the bases of a class or interface, the traits that an
	// extension implements, or the values that a function returns.
	Exprs List
}

// A BindingKind says what a declaration introduces.
type BindingKind uint8

// The kinds of binding.
const (
	BindVariable  BindingKind = iota // a variable, constant or field
	BindParameter                    // a parameter other than the receiver
	BindReceiver                     // a name for the receiver or its class: self, cls, Self
	BindFunction                     // Value is an OpBody
	BindType                         // Value is an OpBody, or the type that it is an alias of
	BindTypeParam                    // Type is its bound, Value its default
	BindAlias                        // an import or export: another name for what Value names
	BindStar                         // has no name; brings in every member of Value
	BindNarrow                       // no declaration: in this scope the outer variable has Type, or is Value and has passed the guard Type
)

// LinkFlags are yes-or-no facts about a binding or a scope.
type LinkFlags uint32

// The flags of bindings and scopes.
const (
	Public     LinkFlags = 1 << iota // other modules may import it, where the language asks for a mark
	ExportOnly                       // a member of its module or class that no bare name reaches
	Implicit                         // its name is not written at At, or an expression stands for that occurrence
	Shorthand                        // the key of "{ port }", which is a use of port as well
	Static                           // belongs to the class, not to an instance
	Getter                           // a function that is read like a field
	Setter                           // a function that is assigned like a field
	Async                            // a function whose result is awaited
	Generator                        // a function that yields
	Arrow                            // a function that keeps the receiver of the code around it
	Variadic                         // a parameter that collects the rest; Type is that of the collection
	Optional                         // a parameter or member that may be left out
	Overload                         // a signature without a body
	Embedded                         // a field whose members are promoted
	Provider                         // a function whose result is injected into parameters of its name
	Quoted                           // its name is written as a string, and At is inside the quotes
	Reassigned                       // a variable that may come to hold something other than Value
	Enclosed                         // a top-level name that is no member of its module, unless a test looks inside
	Partial                          // a type, and its scope, that has more members in other declarations
	Mixin                            // a class whose members may replace those of the other bases of a class that uses it
	Overriding                       // a member that says that it replaces one of a base
	Macro                            // a name that the preprocessor replaces
	Pasted                           // a parameter of a macro whose argument becomes a member or part of a longer name
	Nullable                         // a parameter whose type is marked as admitting null
	Private                          // a member that the compiler lets only its class and subclasses use
	Forwarded                        // a parameter that collects keywords, and only passes them on to the function Value
	Filled                           // a variable whose list, set or map may be given more elements
	Repeated                         // a block that a loop runs, where definitions run in sequence
)

// A Space is a set of namespaces, for languages in which a type and a value,
// or a field and a method, may share a name. Zero stands for all of them.
type Space uint8

// The namespaces.
const (
	ValueSpace Space = 1 << iota
	TypeSpace
	MethodSpace
	MacroSpace
)

// Meets reports whether a name declared in s can be used in t.
func (s Space) Meets(t Space) bool { return s == 0 || t == 0 || s&t != 0 }

// Names that no identifier can have.
const (
	// WholeExport names what a module is replaced by: "module.exports = x".
	WholeExport = "export="
	// CallMember names the call signatures of a type.
	CallMember = "()"
	// LastParameter is the keyword of an argument that goes to the last parameter, as a trailing lambda does.
	LastParameter = "last parameter"
	// IndexMember names the index signature of a type; its Type is that of the elements.
	IndexMember = "[]"
)

// A Binding declares a name in a scope. Bindings of one name, space and scope
// are one thing, assigned or overloaded several times, unless they have a From.
type Binding struct {
	Kind   BindingKind
	Space  Space
	Flags  LinkFlags
	Name   NameID
	Scope  ScopeID
	At     int32  // the offset of the name
	From   int32  // if not 0, it is visible from this offset only, and hides earlier ones
	Symbol int32  // its index in Outline.Symbols, or ModuleIndex if it is no symbol
	Type   ExprID // the declared type
	Value  ExprID
}

// ImportKey returns the key under which Names lists an import whose path has this segment.
func ImportKey(segment string) string { return "/" + segment }

// SpecKey returns the key under which Names lists an import with exactly this path.
func SpecKey(spec string) string { return "//" + spec }

// ImportSegments splits the path of an import into its words. A path made of
// dots alone has the single segment ".".
func ImportSegments(spec string) []string {
	segments := strings.FieldsFunc(spec, func(r rune) bool { return r == '/' || r == '.' || r == ':' || r == '\\' })
	if len(segments) == 0 {
		return []string{"."}
	}
	return segments
}

// Names yields, once each, the keys under which the index finds the file: every
// name that it declares or uses, and the keys of each path that it imports.
func (l *Links) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		used := make([]bool, len(l.Strings))
		var keys []string
		for i := range l.Bindings {
			used[l.Bindings[i].Name] = true
		}
		for i := range l.Exprs {
			switch e := &l.Exprs[i]; {
			case e.Op == OpImport:
				keys = append(keys, SpecKey(l.Strings[e.Name]))
				for _, segment := range ImportSegments(l.Strings[e.Name]) {
					keys = append(keys, ImportKey(segment))
				}
			case e.Role != RoleNone:
				used[e.Name] = true
			}
		}
		for i, name := range l.Strings {
			if used[i] && name != "" && name[0] != '/' && !yield(name) {
				return
			}
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if !yield(key) {
				return
			}
		}
	}
}

// List returns the elements of list.
func (l *Links) List(list List) []ExprID { return l.Operands[list.Start : list.Start+list.Len] }

// Line returns the number, from 1, of the line that holds offset.
func (l *Links) Line(offset int32) int {
	line, _ := slices.BinarySearch(l.Lines, offset+1)
	return line
}
