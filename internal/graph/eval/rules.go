package eval

import (
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
)

// A Language is a facts.Language with rules of its own. Any other gets [ByName].
type Language interface {
	// Resolver returns the traits and the rules of the language's family. It is
	// called once for each evaluator, on the last language of the family that has it.
	Resolver(ev *Evaluator) (Traits, Rules)
}

// A Family is how names resolve in the languages that link with each other.
type Family struct {
	Traits
	Rules
	name             string
	defining         map[string][]index.FileID // by name, as far as asked for
	interfaceMethods map[string][]Decl         // by name, as far as asked for
}

// Traits are the ways in which languages differ that need no code.
type Traits struct {
	ImplicitThis  bool // a bare name may be a member of an enclosing class
	Sequential    bool // definitions are statements that run in order, as in Python
	SealedModules bool // a nested module does not see the names around it
	UnitedStars   bool // star imports of one name are alternatives, and none hides another
	MarkedExports bool // a module's members are only its Public and ExportOnly bindings
	MarkedStatics bool // a static and an instance member may share a name
	OpenObjects   bool // assignment adds members, and any function may be a constructor
	Overloads     bool // functions of one name are different functions, chosen by their arguments
	ShallowFirst  bool // bases are embedded: the shallowest member wins, and none overrides another
	Structural    bool // a type implements an interface by having its methods
	Conversions   bool // calling a type converts to it, and runs nothing
	ClosedModules bool // a module is no value, so no unknown receiver is one
	Keywords      bool // a call may pass an argument by the name of its parameter
	Nominal       bool // an inherited member may implement an interface that only a subclass names, as it may with Overloads
	Mixins        bool // a class may have several bases, of which one replaces the members of another
	MapLoop       MapLoop
	// DefaultExport is the export that importers name as they please, if there is one.
	DefaultExport string
	// The methods that v(), v[key] and a loop over v call.
	CallMethod, SubscriptMethod, IterateMethod string
}

// A MapLoop says what a loop over a map binds.
type MapLoop uint8

// What a loop may bind.
const (
	LoopValues MapLoop = iota
	LoopKeys
	LoopEntries
)

// Rules are the ways in which languages differ that take code. A language
// embeds [ByName] and replaces what it can do better.
type Rules interface {
	// Module returns what the import path spec means in from: a module,
	// something external, or unknown.
	Module(from *Unit, spec string) Value
	// ModuleMember finds a member of a module.
	ModuleMember(module Value, name string, space facts.Space) Denotation
	// InStar reports whether a star import of module brings in name.
	InStar(module Value, name string) bool
	// Global finds a bare name that no scope of u has: in its package, or built in.
	Global(u *Unit, name string, space facts.Space) Denotation
	// Injected finds the provider of the parameter that e names.
	Injected(u *Unit, e *facts.Expr) Denotation
	// ImportSegments lists words of which every import of file has at least one.
	ImportSegments(file *Unit) []string
	// KnownImporters lists the files that import a file, if the index can tell without any being decoded.
	KnownImporters(file index.FileID) (importers []index.FileID, known bool)
	// OtherNames lists the names that the language derives from that of d, and that denote it too.
	OtherNames(d Decl) []string
	// MayUse narrows files, which mention a name of d, to those that may use d.
	MayUse(d Decl, files []index.FileID) []index.FileID

	// Redeclarations lists, in order, all that declare the same thing as d, if there may be
	// several: a prototype and its definition, or the parts of a type.
	Redeclarations(d Decl) []Decl
	// ExtensionFiles lists the files that may add a member called name to t.
	ExtensionFiles(t Value, name string) []index.FileID
	// AddedBases lists, as instances, the bases that t gains outside its declaration.
	AddedBases(t Value) []Value
	// ConstructorName returns the name of the constructors of the class t, or "".
	ConstructorName(t Value) string
	// Choose returns the overloads that a call may mean; several make it a guess.
	Choose(overloads []Decl, args Arguments) []Decl
	// Refine may correct d, which is what the evaluator found for the name or member id.
	Refine(u *Unit, id facts.ExprID, d Denotation) Denotation
	// Overrides reports whether the member d replaces base, which has its name.
	Overrides(d, base Decl) bool
	// LinksByName reports whether a linker or the runtime finds d, which is no member, by its name.
	LinksByName(d Decl) bool
	// CanOverrideOutside reports whether the member d could override one of an external base.
	CanOverrideOutside(d Decl) bool
	// IsShape reports whether t is a type, such as a protocol, that any value with the
	// same members may be used as. A Structural language need not say.
	IsShape(t Value) bool
	// AnswersOutside reports whether code outside the repository may call the
	// member d by its name, though no external base says so.
	AnswersOutside(d Decl) bool
	// MeetsOutside finds where the type that has the member d is passed to or from a
	// dependency, which may then rely on d's name.
	MeetsOutside(d Decl) (file index.FileID, offset int, found bool)
	// BaseMembers lists the members of the standard library's type called name, if all are known.
	BaseMembers(name string) (members WordList, known bool)

	// IsBuiltinMember reports whether the language's own types have such a member,
	// which makes the name too common to guess by.
	IsBuiltinMember(name string) bool
	// IsObjectMember reports whether every object has such a member.
	IsObjectMember(name string) bool
	// Outside returns what is known of the external v: itself, or a built-in type.
	Outside(v Value) Value
	// CallOutside returns the result of the external function f, if there is a
	// rule for it. A method of a built-in is named like "list.pop", and has the
	// receiver's type arguments.
	CallOutside(f Value, args Arguments) (Value, bool)
	// OutsideParameter returns what the external function f expects as argument n.
	OutsideParameter(f Value, n int) Value
}

// Traced is the Rules of a family whose links show every place where one value is used as another.
type Traced interface {
	// ShowsFlows reports whether that holds for a file.
	ShowsFlows(path string) bool
	// IsEntry reports whether a file may be imported by the name of its folder or package.
	IsEntry(path string) bool
	// IsAsset reports whether an import path names a file without code.
	IsAsset(spec string) bool
	// Inspects reports whether the external function f neither reads a member of its arguments by name nor lets them go on unseen.
	Inspects(f Value) bool
	// ListsKeys reports whether the external function f gives the names of the members of its argument.
	ListsKeys(f Value) bool
	// Matches reports whether the external function f compares its arguments with values that the call does not show.
	Matches(f Value) bool
	// IsUniqueKey reports whether the constant d holds a key that no string can spell.
	IsUniqueKey(d Decl) bool
	// HidesUses reports whether the variable d may be used without being named.
	HidesUses(d Decl) bool
}
