package facts

// An Op is the operator of an expression. Types are expressions too: a name
// that stands for a class evaluates to the type, and OpInstance makes a value of it.
type Op uint8

// The operators.
const (
	OpNone     Op = iota // nothing is known
	OpName               // Name, looked up from Scope; with RoleWrite, Args may hold what is assigned
	OpMember             // X.Name, on a value, a type or a module
	OpKey                // Name as a keyword argument of X, or as a key in a literal of type X; Args holds its value
	OpImport             // the module with the path Name; or X, where the path is itself an expression
	OpSelf               // the receiver
	OpSuper              // the receiver, seen as its base class
	OpBody               // the function, class, interface, object or module that is scope N
	OpBuiltin            // the language's own type Name, with the type arguments Args
	OpCall               // X(Args)
	OpNew                // new X(Args)
	OpIndex              // X[Args]: an element, or a generic with its type arguments; N is 1 if it can only be that. Name is the member that it may be.
	OpInstance           // a value of type X: a literal, or a cast of Args
	OpTypeOf             // the type of the value X
	OpAwait              // what the promise X holds; Rust's "?" as well
	OpElement            // what a loop over X yields; N is 1 for the keys or indices, 2 for what is sent back to a generator
	OpItem               // item N of the tuple X
	OpParam              // a value for parameter N of the function X, or for the one called Name
	OpEither             // one of Args: a union type, a conditional
	OpBoth               // all of Args at once: an intersection type
	OpLabel              // a Name that denotes nothing the graph knows: a label, a segment of a module path
	OpInjected           // what a framework passes for the parameter Name: a pytest fixture
	OpAssign             // the member X is set to Args; the object may be of any type
	OpGive               // the value Args is used as the value X, or if X is 0 in a way that links do not show
)

// TypesOnly is the N of an OpImport that takes only types, and that compiling removes.
const TypesOnly = 1

// Operated is the N of an OpEither that stands for the result of an operator on its two Args.
const Operated = 1

// The N of an OpGive whose value does not take the place of X.
const (
	Compared = 1 + iota // they must be equal
	Matched             // X must have the members of the value, or is given them
)

// Names of the OpBuiltin types whose type arguments the graph understands in every language.
const (
	ListType    = "list"    // of one element type
	MapType     = "map"     // of a key type and a value type
	TupleType   = "tuple"   // of one type for each item
	PromiseType = "promise" // of the type that OpAwait gives
	StreamType  = "stream"  // of one element type, without indices: a channel, an iterator
	FuncType    = "func"    // of the types of the parameters, and last that of the result
	ActionType  = "action"  // of the types of the parameters alone
	NullType    = "null"    // left out of a union
	AnyType     = "any"     // says nothing of a value
)

// A Role says what the code does with a name.
type Role uint8

// The roles. An expression with a role is an occurrence of its name at its offset.
const (
	RoleNone      Role = iota // not written in the source
	RoleRead                  // used as a value or a type
	RoleWrite                 // assigned to
	RoleCall                  // called, constructed, applied as a decorator or used as a JSX tag
	RoleInherit               // a base class, or an embedded type
	RoleImplement             // an implemented interface or trait
	RoleImport                // listed in an import or export, which makes no edge
)

// A Form is how an occurrence is written, which decides how to rename it.
type Form uint8

// The forms.
const (
	FormPlain     Form = iota
	FormAliased        // the load of "import { load as ld }"
	FormShorthand      // the value in "{ port }"
	FormPattern        // the key in "const { port } = x", which declares port as well
	FormQuoted         // inside a string that the language reads: __all__, an annotation, x["key"]
)

// An Expr is one node of an expression.
type Expr struct {
	Op    Op
	Role  Role
	Form  Form
	Space Space
	Name  NameID
	At    int32   // the offset of Name
	Scope ScopeID // where it stands
	X     ExprID
	N     int32
	Args  List
}

// HasPlace reports whether At is set. A receiver has it only where a member is taken from it by a computed name.
func (e *Expr) HasPlace() bool {
	return e.Name != 0 || e.Role != RoleNone || e.Op == OpSelf && e.At != 0
}
