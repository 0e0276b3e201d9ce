package ecmascript

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

// validName lets a member be called after a keyword, and only a member be private.
func validName(s rules.Symbol, name string) bool {
	if s.IsMember() {
		return JavaScript.ValidName(name) || extract.ValidName(name, "$", "")
	}
	return extract.ValidName(name, "$", keywords)
}

func isReserved(s rules.Symbol, name string) bool {
	return s.IsMember() && name == "constructor" || s.Qualified == "module.exports"
}

func privateTo(s rules.Symbol, name string) *rules.Region {
	if !strings.HasPrefix(name, "#") {
		return nil
	}
	return rules.ClassOf(s)
}

// merges knows that a type and a value of one name are imported together.
func merges(a, b *facts.Symbol) bool { return a.Kind != b.Kind }

// augments knows the interfaces and namespaces in "declare module 'm'" and "declare global".
func augments(s rules.Symbol) bool {
	head := s.Owner().Signature
	return (s.Kind == api.KindInterface || s.Kind == api.KindNamespace) && (strings.HasPrefix(head, "declare module ") || head == "declare global")
}

func shortens(key, value syntax.Node) bool {
	pair, holder := key.Parent(), value.Parent()
	if holder != pair && holder.Kind() == "assignment_pattern" {
		holder = holder.Parent()
	}
	return holder == pair && value.Kind() == "identifier" && (pair.Kind() == "pair" || pair.Kind() == "pair_pattern")
}

// coexist allows a static member beside one of the instance, and a name that is only exported beside a local one.
func coexist(_ *facts.Links, a, b facts.Binding) bool {
	differ := a.Flags ^ b.Flags
	seenOutside := a.Flags&(facts.Public|facts.ExportOnly) != 0 && b.Flags&(facts.Public|facts.ExportOnly) != 0
	return differ&facts.Static != 0 || differ&facts.ExportOnly != 0 && !seenOutside
}

// isLookup knows spyOn(x, "name"), for a member x["name"], T["name"] and "name" in x, and a class's list of its methods.
func isLookup(s rules.Site) bool {
	str := s.Node.Parent()
	switch {
	case !s.Fills("string"):
		return false
	case rules.IsArgument(str, "arguments", "spyOn", "spy", "stub", "object", "defineProperty"):
		return str != str.Parent().FirstNamed()
	}
	holder := str.Parent().Kind()
	return s.Target.IsMember() && (holder == "literal_type" || holder == "subscript_expression" || str.Next().Kind() == "in" ||
		s.Target.Kind.Callable() && (holder == "array" && s.InOwnType() || rules.IsArgument(str, "arguments", "bindAll")))
}

var (
	// inBrackets finds the text before a piece of a computed name, and assigned the variable that takes it.
	inBrackets = rules.Pattern(`[\w$)\].]\[(?:[^\[\]]|\[[^\[\]]*\])*$`)
	assigned   = rules.Pattern(`([\w$]+)\s*=[^=;]*$`)
)

// routeExports are what Next.js, Remix, SvelteKit, Astro and Gatsby read from a file in a folder of routes.
const routeExports eval.WordList = " DELETE ErrorBoundary GET HEAD OPTIONS PATCH POST PUT action actions clientAction clientLoader config dynamic " +
	"generateMetadata generateStaticParams getServerData getServerSideProps getStaticPaths getStaticProps links load loader meta metadata " +
	"prerender revalidate runtime ssr viewport "

var (
	routeFolder = rules.Pattern(`(?:^|/)(?:pages|routes)/`)
	routeName   = rules.Pattern(`(?:^|/)(?:app/(?:.*/)?(?:layout|page|root|route)|routes/(?:.*/)?\+\w+(?:\.server)?)\.\w+$`)
)

func relied(s rules.Symbol) *rules.Reliance { return cmp.Or(foundByName(s), s.Dispatched(handling)) }

// foundByName knows the exports of routes, and this["on" + kind], also if a variable holds the name first.
func foundByName(s rules.Symbol) *rules.Reliance {
	isExport := !s.IsMember() && s.Flags&facts.Exported != 0
	if isExport && routeExports.Has(s.Name) && (routeFolder().MatchString(s.File.Path()) || routeName().MatchString(s.File.Path())) {
		return &rules.Reliance{Place: s.Place(), Why: "may be read from its route by a framework"}
	}
	return s.Joined(func(before, after []byte) bool {
		variable := assigned().FindSubmatch(before)
		return inBrackets().Match(before) || variable != nil && bytes.Contains(after, []byte("["+string(variable[1])+"]"))
	})
}

func isProse(s rules.Site) bool { return s.Node.Kind() == "jsx_text" }

func isProseOfMDX(s rules.Site) bool { return s.Target.IsField() && !runsInMDX(s.Src[:s.Span.Start]) }

// quotedCode finds Markdown's fenced blocks and code spans. The last may be open.
var quotedCode = rules.Pattern("(?s)```.*?(?:```|$)|`[^`\n]*(?:`|$)")

// runsInMDX reports whether what follows some text of an MDX page is code that runs: an expression, a tag, an import or an export.
func runsInMDX(before []byte) bool {
	before = quotedCode().ReplaceAll(before, nil)
	paragraph := before[max(0, bytes.LastIndex(before, []byte("\n\n")), bytes.LastIndex(before, []byte("\n\r\n"))):]
	return bytes.Count(before, []byte("{")) > bytes.Count(before, []byte("}")) || bytes.LastIndexByte(paragraph, '<') > bytes.LastIndexByte(paragraph, '>') ||
		startsStatement().Match(paragraph)
}

var startsStatement = rules.Pattern(`(?m)^(?:import|export)\s`)

func namesNoSymbol(s rules.Site) bool {
	if kind := s.Node.Kind(); kind == "statement_identifier" || kind == "undefined" {
		return true
	}
	switch s.Node.Parent().Kind() {
	case "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element":
		first := s.Target.Name[:1]
		return strings.ToLower(first) == first // an element of HTML
	case "jsx_attribute":
		return s.Node.Span() != s.Span // a part of "aria-label"
	case "meta_property":
		return true
	}
	return false
}
