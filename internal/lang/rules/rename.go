package rules

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
)

// Rename says what a rename must follow, keep or refuse beyond what the graph shows.
// The rules of the renamed symbol's language apply, unless a rule says otherwise.
type Rename struct {
	// AcrossFiles is set if the graph follows the language's own rules from file to file.
	// Otherwise every use in another file is uncertain.
	AcrossFiles bool
	// Neighbours lists the extensions of files outside the family that may use its symbols.
	Neighbours []string

	// ValidName reports whether a symbol in the place of s may have a name. The default is facts.Language.ValidName.
	ValidName func(s Symbol, name string) bool
	// Reserved reports whether the language gives a name a meaning of its own in the place of s.
	Reserved func(s Symbol, name string) bool
	// PrivateTo returns what could still see s under a name, or nil if the name hides it from nothing.
	PrivateTo func(s Symbol, name string) *Region

	// Stubs pairs the ending of a file with that of the file of type declarations beside it.
	Stubs [][2]string
	// Counterparts lists the files that take the place of f under other conditions, and so must keep the same names.
	Counterparts func(f File) []index.FileID
	// Merges reports whether two symbols with one id are one thing.
	Merges func(a, b *facts.Symbol) bool
	// Augments reports whether a symbol adds to a declaration of its name that lies elsewhere.
	Augments Check[Symbol]
	// NamesFile is set if a file that is called after a top-level symbol must stay so.
	NamesFile bool
	// OpensDoc reports whether a doc comment names its symbol after this text.
	OpensDoc Check[string]
	// Derived returns the places where the name of s is part of another name, which must change with it.
	Derived func(s Symbol, to string) []graph.Place
	// Reimport is set if an import brings every member of a name. It returns the edit with which
	// the import at a site brings the new name, and the old one too if keep is set.
	Reimport func(s Site, to string, keep bool) text.Edit
	// Shortens reports whether "key: value" may be written as one word once both are the same.
	Shortens func(key, value syntax.Node) bool
	// Modes are the keywords that may stand before such a word in a pattern, and belong to its variable. The nearest comes first.
	Modes []string

	// Coexist reports whether two bindings may have one name in one scope.
	Coexist func(links *facts.Links, a, b facts.Binding) bool
	// Clash returns a declaration in another scope that forbids the name to s, or to the group that is renamed with it.
	Clash func(s Symbol, group []graph.Place, name string) (graph.Place, bool)
	// ImplicitInterfaces is set if a type implements an interface just by having its methods.
	// A method may then take the name of another type's, which changes what no code does.
	ImplicitInterfaces bool

	// IsLookup reports whether code may look the symbol up by a site in a string.
	IsLookup Check[Site]
	// BindsByName reports whether a tool may take a site for the symbol: in a string, a comment or a file that is no source.
	BindsByName Check[Site]
	// Refers returns what a site in a string or a comment, or a key, names for a tool, if that can be told.
	Refers   func(Site) *Reference
	Examples Examples
	// IsForwarded reports whether a key or a declaration that the graph gives to something else may stand for the symbol.
	IsForwarded Check[Site]
	// Derivatives lists the names that a generator makes from that of s, before and after it is renamed.
	Derivatives func(s Symbol, to string) []Derivative
	// Relied returns what shows that something finds s by its name without writing it, if anything does.
	Relied func(s Symbol) *Reliance
	// ImportedBy returns what matches any file of another project that imports f. Without the rule, all may.
	ImportedBy func(f File) *regexp.Regexp

	// The remaining rules are those of the file in which the old name was found.

	// SignsBefore and SignsAfter make a word part of a longer name, as letters and digits do.
	SignsBefore, SignsAfter string
	// Respell adapts the edit of a site where the file writes names in a way of its own, as markup does.
	// With it, a use that the graph knows is a site even if the name is not written there.
	Respell func(s Site, e text.Edit) text.Edit
	// IsProse reports whether a site outside all comments and strings is text for people.
	IsProse Check[Site]
	// IsNeighboursProse is the same for a site in one of Neighbours.
	IsNeighboursProse Check[Site]
	// NamesNoSymbol reports whether a site in code stands where no symbol can be meant, as a label does.
	NamesNoSymbol Check[Site]
}

// A Region is the code that can see a private name.
type Region struct {
	Kind  string // for a message: "class", "package"
	Holds func(file index.FileID, span text.Span) bool
}

// ClassOf returns the class that holds s. The region is empty if none does.
func ClassOf(s Symbol) *Region {
	owner := s.Type()
	return &Region{"class", func(file index.FileID, span text.Span) bool {
		return owner.Kind == api.KindClass && file == s.File.ID && owner.Span.Covers(span)
	}}
}

// A Site is one occurrence of the name of the symbol that is being renamed.
type Site struct {
	Target  Symbol
	Path    string
	Src     []byte
	Span    text.Span
	Node    syntax.Node    // the innermost at the site; none in a file without a syntax.Tree
	Literal *facts.Literal // the comment or string that holds it, if any
}

// Fills reports whether the site is all the content of a node of this kind, such as a string.
func (s Site) Fills(kind string) bool {
	return s.Node.Parent().Kind() == kind && s.Node.Span() == s.Span
}

// InOwnType reports whether the site lies in the type of which the target is a member.
func (s Site) InOwnType() bool {
	return s.Path == s.Target.File.Path() && s.Target.Type().Span.Covers(s.Span)
}

// IsArgument reports whether n stands in a node of the kind list, and so is passed to a function or method with one of the names.
func IsArgument(n syntax.Node, list string, names ...string) bool {
	callee := n.Parent().Prev().Bytes()
	return n.Parent().Kind() == list && slices.Contains(names, string(callee[bytes.LastIndexByte(callee, '.')+1:]))
}
