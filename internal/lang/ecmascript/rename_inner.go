package ecmascript

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

var innerRules = rules.Inner{Outside: outside, Serialised: serialised, Claims: isTag, Doubts: doubts}

var (
	parameterTag = rules.Pattern(`@(?:param|arg|argument)\s+(?:\{.*\}\s*)?\[?(?:\.\.\.)?$`)
	propertyTag  = rules.Pattern(`@(?:property|prop)\s+(?:\{.*\}\s*)?\[?$`)
)

func isTag(s rules.InnerSite) bool {
	if s.Literal.Kind != facts.Comment {
		return false
	}
	// A parameter such as "private x" is a field too.
	isParameter := !s.Target.IsField() || s.Target.Owner().Kind.Callable() && s.Span.Start < s.Target.NameSpan.Start && s.Target.NameSpan.Start < s.Target.Owner().HeadEnd
	return isParameter && parameterTag().MatchString(s.Before()) || s.Target.IsField() && propertyTag().MatchString(s.Before())
}

// keepers are the built-ins and test helpers that hold, copy, print or compare a value without asking for a property by name.
const keepers eval.WordList = " Array BigInt Boolean JSON Math Number Object Reflect String WeakMap WeakSet assert console expect expectTypeOf function jest list map " +
	"isFinite isNaN node:assert node:util uvu/assert should expect.js parseFloat parseInt promise set structuredClone util vi vitest @jest/globals chai "

// outside knows that a library may read the properties of a plain object that it is given.
func outside(s rules.Subject) *rules.Reliance {
	switch {
	case !s.IsField(), strings.HasPrefix(s.Signature, "private "): // the compiler lets no private field have the name of a base's
		return nil
	case s.Outside != nil || s.Type().Kind == api.KindEnum || s.Type().Kind == api.KindClass && !s.Owner().Kind.Callable() || s.Flags&facts.Assigned != 0:
		return cmp.Or(s.Outside, calledBack(s))
	}
	for _, exit := range s.Graph.Exits(s.Name, s.Places) {
		if module, _, _ := strings.Cut(exit.Callee, "."); module != "" && !keepers.Has(strings.TrimSuffix(module, "/strict")) {
			return &rules.Reliance{Place: exit.Place, Why: "is part of a value that is given to " + exit.Callee}
		}
	}
	if holder := s.File.Nodes()(s.NameSpan.Start).Parent(); (holder.Kind() == "pair" || holder.Kind() == "object") &&
		s.Graph.OnlyInLiterals(s.Name, s.Places) {
		return wholeUse(s.Owner())
	}
	return nil
}

var handsItselfOn = rules.Pattern(`[(,]\s*this\s*[,)]`)

// calledBack knows a class that is given a library's object, and passes itself to calls. The library may then read its public fields.
func calledBack(s rules.Subject) *rules.Reliance {
	class := s.Type()
	if class.Kind != api.KindClass || strings.HasPrefix(s.Name, "#") || strings.HasPrefix(s.Signature, "protected ") ||
		!handsItselfOn().MatchString(strings.ReplaceAll(class.Text(), ".bind(this", "")) {
		return nil
	}
	if place, found := s.Graph.GivenForeign(class.Sym); found {
		return &rules.Reliance{Place: place, Why: "belongs to a class that may hand itself to a library's object"}
	}
	return nil
}

// wholeUse returns a use of a literal, or of one around it, that may read any property: all but "object.name" and destructuring.
func wholeUse(object rules.Symbol) *rules.Reliance {
	const why = "belongs to an object that is used as a whole, so its keys may be data"
	for ; object.Sym.N != facts.ModuleIndex; object = object.Owner() {
		if object.Name == defaultName && len(object.Graph.In(object.Sym)) == 0 { // a tool loads it
			return &rules.Reliance{Place: object.Place(), Why: why}
		}
		for _, edge := range object.Graph.In(object.Sym) {
			n := rules.File{View: object.File.View, ID: edge.File}.Nodes()(edge.Offset)
			if n.FieldName() == "property" {
				n = n.Parent()
			}
			selected := n.FieldName() == "object" && n.Parent().Kind() == "member_expression"
			if pattern := n.Parent().Field("name"); !selected && (pattern.Kind() != "object_pattern" || pattern.Child("rest_pattern").OK()) {
				return &rules.Reliance{Place: graph.Place{File: edge.File, Offset: edge.Offset}, Why: why}
			}
		}
	}
	return nil
}

// serialised knows values that are written as JSON, types that parsed JSON is taken for, and enums that are read by name.
func serialised(s rules.Subject) string {
	owner := s.Symbol
	for owner.Parent != facts.ModuleIndex && !owner.Kind.Container() && owner.Kind != api.KindType {
		owner = owner.Owner()
	}
	name := regexp.QuoteMeta(owner.Name)
	switch {
	case strings.HasPrefix(s.Name, "#"):
	case owner.Kind == api.KindEnum:
		if owner.Near(regexp.MustCompile(`\b`+name+`\[[^\]'"]|\.(?:keys|entries)\(`+name+`\)`)) != "" {
			return "the enum is read by name"
		}
	case slices.ContainsFunc(s.Graph.Exits(s.Name, s.Places), func(exit graph.Exit) bool {
		return exit.Callee == "JSON.stringify" || strings.HasSuffix(exit.Callee, ".json")
	}),
		owner.Near(regexp.MustCompile(`\b`+name+`\b.*(?:JSON\.parse|\.json)\(|(?:JSON\.parse|\.json)[(<].*\b`+name+`\b`)) != "":
		return "JSON"
	}
	return ""
}

// doubts knows the strings that may come to be used as the key, and the serialised name.
func doubts(subject rules.Subject) rules.Check[rules.InnerSite] {
	if !subject.IsField() {
		return nil
	}
	reach := sync.OnceValue(func() graph.Reach { return subject.Graph.KeyReach(subject.Name, subject.Places) })
	isProbed := sync.OnceValue(func() bool { return len(subject.Graph.Probers(subject.Name, subject.Places)) > 0 })
	mayArrive := func(s rules.InnerSite) bool {
		return namesProperty(s) || reach() == graph.ReachAny || reach() == graph.ReachHanded && followsArgument(s)
	}
	return func(s rules.InnerSite) bool {
		return s.InString() && (mayBeKey(s) && mayArrive(s) || isConstant(s) && isProbed() || inSnapshot(s)) ||
			subject.Format != "" && s.IsData() && !s.Fills("string")
	}
}

// keyArgument returns the string of a site, or the list that holds it.
func keyArgument(s rules.InnerSite) syntax.Node {
	str := s.Node.Parent()
	if str.Parent().Kind() == "array" {
		return str.Parent()
	}
	return str
}

// namesProperty reports whether a string is given to a function that is known to take the names of properties.
func namesProperty(s rules.InnerSite) bool {
	return rules.IsArgument(keyArgument(s), "arguments", "keys", "omit", "pick", "property", "propertyVal", "ownProperty", "toHaveProperty")
}

// followsArgument reports whether a string is an argument after one that may be an object.
func followsArgument(s rules.InnerSite) bool {
	arguments := keyArgument(s).Parent()
	return arguments.Kind() == "arguments" && arguments.FirstNamed() != keyArgument(s) && arguments.FirstNamed().Kind() != "string"
}

// mayBeKey reports whether a string is the name, or a path that has it, in a list or as an argument.
func mayBeKey(s rules.InnerSite) bool {
	str := s.Node.Parent()
	holder := str.Parent()
	switch {
	case str.Kind() != "string":
		return false
	case !s.Fills("string"):
		return rules.IsArgument(str, "arguments", "toHaveProperty", "property", "get", "set") && !bytes.ContainsAny(str.Bytes(), " /")
	case holder.Kind() == "arguments":
		return !isTitle(str) && !takesText(holder.Parent())
	}
	return holder.Kind() == "array" || holder.Kind() == "switch_case" && isKey(holder.Parent().Prev().FirstNamed()) ||
		holder.Kind() == "binary_expression" && isKey(holder.Field("left"))
}

// isConstant reports whether a string that is the name is the value of a variable or of an enum's member.
func isConstant(s rules.InnerSite) bool {
	return s.Fills("string") && operand(s.Node.Parent()).FieldName() == "value" &&
		slices.Contains([]string{"enum_assignment", "variable_declarator"}, operand(s.Node.Parent()).Parent().Kind())
}

// takesText reports whether a call is one of the language or of a test that takes its strings as text or as the names of events.
func takesText(call syntax.Node) bool {
	if class := call.Field("constructor").Text(); class != "" {
		return eval.WordList(" Error TypeError RangeError Event CustomEvent RegExp ").Has(class)
	}
	function := call.Field("function")
	return function.Text() == "Symbol" || eval.WordList(" Symbol console ").Has(function.Field("object").Text()) ||
		eval.WordList(" addEventListener addListener emit endsWith equal join off on once removeEventListener removeListener "+
			"replace replaceAll split startsWith strictEqual toBe ").Has(function.Field("property").Text())
}

func isTitle(str syntax.Node) bool {
	return str == str.Parent().FirstNamed() && isFunction(str.Next().Next()) && rules.IsArgument(str, "arguments", "describe", "it", "test", "suite", "on", "once")
}

// isKey reports whether n is a variable that is called what people call the name of a property.
func isKey(n syntax.Node) bool {
	return eval.WordList(" k key prop property field ").Has(n.Text())
}

// inSnapshot reports whether a site is a key in the printed form of an object that a test expects.
func inSnapshot(s rules.InnerSite) bool {
	return s.IsQuoted() && strings.HasPrefix(s.After()[1:], ":") && rules.IsArgument(s.Node.Parent(), "arguments", "toMatchInlineSnapshot")
}

var changesCase = rules.Pattern(`\bto(?:Locale)?(?:Upper|Lower)Case\b|(?i:\b(?:camel|kebab|snake|pascal)_?(?:case|ize)|\bcapitalize|\bdasherize)`)

// respellings knows that a file which takes a field by a computed key, and changes the case of text, may make the key from another spelling.
func respellings(s rules.Symbol, to string) []rules.Derivative {
	if !s.IsField() || isPrivateName(s.Name) || strings.HasPrefix(s.Name, "_") {
		return nil
	}
	mayRespell := sync.OnceValue(func() bool {
		return slices.ContainsFunc(s.Graph.Probers(s.Name, s.Graph.FieldGroup(s.Name, s.Place()).Places), func(id index.FileID) bool {
			return changesCase().Match(rules.File{View: s.File.View, ID: id}.Source())
		})
	})
	return rules.InOtherCases(s.Name, to, func(at rules.Site) bool { return at.InData() && at.IsDelimited() && mayRespell() })
}
