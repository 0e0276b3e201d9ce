package python

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang/rules"
)

func isReserved(_ rules.Symbol, name string) bool {
	return name == "__all__" || name == "__init__" || name == "__getattr__"
}

// privateTo knows that a member such as __name is mangled with the name of its class.
func privateTo(s rules.Symbol, name string) *rules.Region {
	if !s.IsMember() || !strings.HasPrefix(name, "__") || isDunder(name) {
		return nil
	}
	return rules.ClassOf(s)
}

func isArgument(n syntax.Node, callees ...string) bool {
	return rules.IsArgument(n, "argument_list", callees...)
}

// isLookup knows getattr(x, "name"), patch("package.module.name"), and for a member __slots__, x["name"] and the like.
func isLookup(s rules.Site) bool {
	str := s.Node.Parent()
	holder := str.Parent()
	switch {
	case !s.Fills("string"):
		return str.Kind() == "string" && s.Node.End() == s.Span.End && s.Src[s.Span.Start-1] == '.' && isArgument(str, "patch", "setattr", "delattr")
	case isArgument(str, "getattr", "setattr", "hasattr", "delattr", "object", "spy", "stub"):
		return str != holder.FirstNamed()
	case isArgument(str, attributeMethods...):
		return true
	case s.Target.Kind == api.KindClass && isForwardReference(str):
		return true
	case !s.Target.IsMember():
		return false
	case s.Target.Kind.Callable() && isSetting(s):
		return true
	}
	declared, class := listedIn(str), s.Target.Type()
	return declared == "__slots__" || declared == "__match_args__" || derives(class, "TypedDict") ||
		holder.Kind() == "subscript" && (derives(class, "Enum") || derives(class, "Flag"))
}

// attributeMethods take the name of an attribute, after its object unless they are called on that.
var attributeMethods = []string{"__delattr__", "__getattr__", "__getattribute__", "__setattr__", "getattr_static"}

// listedIn returns the variable whose value a string is, alone or as an item or a key.
func listedIn(str syntax.Node) string {
	holder := str.Parent()
	if holder.Kind() == "pair" {
		holder = holder.Parent()
	}
	for holder.Kind() == "binary_operator" || holder.Parent().Kind() == "binary_operator" {
		holder = holder.Parent()
	}
	if holder.Kind() != "assignment" {
		holder = holder.Parent()
	}
	return holder.Field("left").Text()
}

// isForwardReference reports whether a string stands where a class may be named before it exists, as in list["Node"] or a model's relation.
func isForwardReference(str syntax.Node) bool {
	if str.Parent().Kind() == "keyword_argument" {
		str = str.Parent()
	}
	return str.Parent().Kind() == "subscript" ||
		isArgument(str, "ForwardRef", "relationship", "Relationship", "ForeignKey", "OneToOneField", "ManyToManyField", "get_model", "Nested", "Pluck")
}

// isSetting reports whether a string lies in the target's class, and there in a list or outside all methods, as in list_display = ("title",).
func isSetting(s rules.Site) bool {
	holder := s.Node.Parent().Parent().Kind()
	return s.InOwnType() && (holder == "list" || holder == "tuple" || holder == "set" || s.Above("function_definition", "class_definition").Kind() == "class_definition")
}

// derives reports whether the bases of a class, or of one of its ancestors, are written with a word.
func derives(class rules.Symbol, base string) bool {
	return slices.ContainsFunc(class.Lineage(), func(class rules.Symbol) bool {
		_, bases, _ := strings.Cut(class.Signature, "(")
		return strings.Contains(bases, base)
	})
}

// isForwarded knows the library functions that hand a keyword on to a class or make a double with it,
// as in dataclasses.replace(p, x=1), and the fixtures of plug-ins.
func isForwarded(s rules.Site) bool {
	keyword := s.Node.Parent()
	return asksForFixture(s) || isArgument(keyword, "multiple") || s.Target.IsMember() &&
		(isArgument(keyword, "SimpleNamespace", "Mock", "MagicMock", "AsyncMock", "NonCallableMock", "configure_mock") ||
			!s.Target.Kind.Callable() && isArgument(keyword, "replace", "_replace", "evolve", "partial", "model_construct"))
}

// namesModule reports whether a site is part of a module's name in an import.
func namesModule(s rules.Site) bool {
	dotted := s.Node.Parent()
	return dotted.Kind() == "dotted_name" && (dotted.FieldName() == "module_name" || dotted.Parent().Kind() == "relative_import" ||
		dotted.Parent().Kind() == "import_statement" || dotted.Parent().Parent().Kind() == "import_statement")
}
