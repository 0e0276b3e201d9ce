package rules

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
)

// A Reference is a name in a string or a comment that a tool resolves as code would.
type Reference struct {
	graph.Path
	// Fits picks among overloads. Without it, all are meant.
	Fits Check[Symbol]
	// Loose is set if it may be mere prose, and so is a mention unless it resolves.
	Loose bool
	// Probing is set if the code may ask it of any object, so that it says nothing unless it resolves.
	Probing bool
}

// Examples says how to read the code that documentation holds and a test runner runs.
type Examples struct {
	// Find lists the examples of a file. Only a source file has literals.
	Find func(target Symbol, path string, src []byte, literals []facts.Literal) []Example
	// Head and Tail make a function of an example, at the end of a source file. Indent starts each of its lines.
	Head, Indent, Tail string
}

// An Example is lines of code that share their variables.
type Example struct {
	Code   []text.Span
	Output []text.Span // the lines that it must print
}

// A Derivative is a name that a generator makes from that of a symbol.
type Derivative struct {
	Old, New string
	// Member is set if it is a member of the symbol's type.
	Member bool
	// Where, if set, limits it to some sites, none of which is code.
	Where Check[Site]
}

// Lines returns the lines of a span, without their endings.
func Lines(src []byte, within text.Span) (lines []text.Span) {
	at := within.Start
	for line := range strings.Lines(string(within.Of(src))) {
		lines, at = append(lines, text.Span{Start: at, End: at + len(strings.TrimRight(line, "\r\n"))}), at+len(line)
	}
	return lines
}

// IsDocument reports whether a file is prose for people.
func IsDocument(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(name)))
}

// IsScript reports whether the first line of src says that one of the programs runs it.
func IsScript(src []byte, programs ...string) bool {
	line, _, _ := bytes.Cut(src, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && slices.ContainsFunc(programs, func(program string) bool { return bytes.Contains(line, []byte(program)) })
}

// InComment reports whether the site lies in a comment.
func (s Site) InComment() bool { return s.Literal != nil && s.Literal.Kind == facts.Comment }

// InData reports whether the site lies in a string, or in a file that is neither source nor prose.
func (s Site) InData() bool {
	if s.Literal == nil {
		return !s.Node.OK() && !IsDocument(s.Path)
	}
	return s.Literal.Kind == facts.String
}

var (
	// openTag finds the tag of a template that is still open. ${{ is that of a workflow, which knows no code.
	openTag = Pattern(`(?:(?:^|[^$])\{\{|\{%|[$#*]\{[^{]|[$#*]\{$)[^}]*$|<%(?:[^%]|%[^>])*$`)
	// qualifier finds the names, each with its dot or other selector, that lead to a site.
	qualifier = Pattern(`(?:[\pL_$][\pL\d_$]*(?:\.|::|#))*$`)
)

// InTemplate reports whether the site lies in an expression of a template, such as {{ user.name }}.
func (s Site) InTemplate() bool {
	return s.InData() && openTag().Match(s.Src[max(0, s.Span.Start-maxAround):s.Span.Start])
}

// IsSelected reports whether a dot stands before the site.
func (s Site) IsSelected() bool { return s.Span.Start > 0 && s.Src[s.Span.Start-1] == '.' }

// Names returns the qualified name that ends with the site, and the text before it on its line.
func (s Site) Names() (names []string, before string) {
	before = s.Before()
	written := qualifier().FindString(before)
	names = strings.FieldsFunc(written, func(r rune) bool { return r == '.' || r == ':' || r == '#' })
	return append(names, string(s.Span.Of(s.Src))), strings.TrimSuffix(before, written)
}

// Above returns the nearest node around the site that has one of the kinds, if any.
func (s Site) Above(kinds ...string) syntax.Node {
	n := s.Node
	for n.OK() && !slices.Contains(kinds, n.Kind()) {
		n = n.Parent()
	}
	return n
}

// Before returns the text from the start of the line to the site.
func (s Site) Before() string {
	start := s.Span.Start
	for start > 0 && s.Src[start-1] != '\n' && s.Span.Start-start < maxAround {
		start--
	}
	return string(s.Src[start:s.Span.Start])
}

// After returns the text from the site to the end of the line.
func (s Site) After() string {
	line, _, _ := strings.Cut(string(s.Src[s.Span.End:min(len(s.Src), s.Span.End+maxAround)]), "\n")
	return strings.TrimSuffix(line, "\r")
}

// maxAround keeps the work for each site of a very long line small.
const maxAround = 400

// IsQuoted reports whether the site has a quote on both sides, as a whole string or a key of JSON in one has.
func (s Site) IsQuoted() bool {
	before, after := s.Before(), strings.TrimPrefix(s.After(), `\`)
	return before != "" && after != "" && after[0] == before[len(before)-1] && strings.ContainsAny(after[:1], "\"'`")
}

// IsDelimited reports whether a site stands in text as a name does, and not as a word of a sentence: quoted, as an option, or before its value.
func (s Site) IsDelimited() bool {
	return s.IsQuoted() && (s.IsLast() || !strings.HasSuffix(s.Before(), "`")) || s.IsKey() || strings.HasSuffix(s.Before(), "--") || strings.HasPrefix(s.After(), "=")
}

// IsKey reports whether the site is a key of JSON, YAML or TOML, in a string or in a file of data.
func (s Site) IsKey() bool {
	if !s.InData() || s.IsLast() {
		return false
	}
	if s.IsQuoted() {
		return strings.HasPrefix(strings.TrimLeft(s.After(), `\"' `), ":")
	}
	isSettings := s.Literal != nil || slices.Contains([]string{".yaml", ".yml", ".toml"}, path.Ext(s.Path)) && !strings.HasPrefix(s.Path, ".")
	return isSettings && strings.Trim(s.Before(), " \t-") == "" && (strings.HasPrefix(s.After(), ":") || strings.HasPrefix(s.After(), " ="))
}

// Respellings returns the other forms of a name that a serialiser may use, each before and after a rename.
func Respellings(old, to string, where Check[Site], forms ...func(string) string) (names []Derivative) {
	for _, form := range forms {
		if spelt := form(old); spelt != old && !slices.ContainsFunc(names, func(d Derivative) bool { return d.Old == spelt }) {
			names = append(names, Derivative{Old: spelt, New: form(to), Where: where})
		}
	}
	return names
}

var wordStart = Pattern(`([a-z\d])([A-Z])`)

// InOtherCases is Respellings for the usual ways to join words and to write their letters.
func InOtherCases(old, to string, where Check[Site]) []Derivative {
	snake := func(name string) string { return strings.ToLower(wordStart().ReplaceAllString(name, "${1}_$2")) }
	pascal := func(name string) (joined string) {
		for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
			joined += UpperFirst(word)
		}
		return joined
	}
	return Respellings(old, to, where, snake, pascal, strings.ToLower, strings.ToUpper,
		func(name string) string { return strings.ToUpper(snake(name)) },
		func(name string) string { return strings.ReplaceAll(snake(name), "_", "-") },
		func(name string) string { return LowerFirst(pascal(name)) })
}

// LowerFirst returns a name with its first letter in lower case.
func LowerFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

// UpperFirst returns a name with its first letter in upper case.
func UpperFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// IsLast reports whether a string ends with the site.
func (s Site) IsLast() bool { return s.Literal != nil && s.Literal.Span.End == s.Span.End+1 }

// AnyOf compiles a pattern in which %s stands for any of the words.
func AnyOf(pattern string, words []string) *regexp.Regexp {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = regexp.QuoteMeta(strings.ToValidUTF8(word, "."))
	}
	return regexp.MustCompile(strings.Replace(pattern, "%s", strings.Join(quoted, "|"), 1))
}

// MayBeRun reports whether a site in a string reads like code, in a project that runs text as code.
// runner matches a call that does, and has one of the words.
func (s Site) MayBeRun(runner *regexp.Regexp, words ...string) bool {
	after := s.After()
	isCode := strings.HasPrefix(after, "(") && !s.Target.IsMember() || s.IsSelected() || strings.HasPrefix(after, "=") && s.Target.IsLocal()
	if s.Literal == nil || s.Literal.Kind != facts.String || !s.Node.OK() || !isCode { // without a node it is the prose around some code
		return false
	}
	return s.InProjectWith(runner, words...)
}

// InProjectWith reports whether the site's file, or one that is no test, has one of the words and a match of pattern.
func (s Site) InProjectWith(pattern *regexp.Regexp, words ...string) bool {
	v := s.Target.File.View
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(v.Mentioning(word), func(id index.FileID) bool {
			return (!v.File(id).Test || v.Path(id) == s.Path) && pattern.Match(File{v, id}.Text())
		})
	})
}
