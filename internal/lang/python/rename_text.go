package python

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/rules"
)

var exampleRules = rules.Examples{Find: examples, Head: "\n\ndef _example():\n", Indent: " ", Tail: " pass\n"}

// examples finds the doctests of docstrings, strings and text files.
func examples(_ rules.Symbol, name string, src []byte, literals []facts.Literal) (found []rules.Example) {
	if rules.IsDocument(name) || path.Ext(name) == ".txt" || path.Ext(name) == ".doctest" {
		literals = []facts.Literal{{Span: text.Span{End: len(src)}, Kind: facts.Docstring}}
	}
	for _, literal := range literals {
		if content := literal.Span.Of(src); literal.Kind != facts.Comment && bytes.Contains(content, []byte(">>> ")) {
			literal.Span.End -= len(content) - len(bytes.TrimSuffix(bytes.TrimSuffix(content, []byte(`"""`)), []byte("'''")))
			found = append(found, doctestIn(src, literal.Span))
		}
	}
	return found
}

var prompt = rules.Pattern(`^(?:\w?"""|\w?''')?\s*(>>>|\.\.\.)(?: |$)`)

func doctestIn(src []byte, span text.Span) (e rules.Example) {
	var inCode, inOutput bool
	for _, line := range rules.Lines(src, span) {
		content := bytes.TrimSpace(line.Of(src))
		switch m := prompt().FindSubmatch(line.Of(src)); {
		case m != nil && (inCode || m[1][0] == '>'):
			line.Start += len(m[0])
			e.Code, inCode, inOutput = append(e.Code, line), true, true
		case len(content) == 0 || bytes.HasPrefix(content, []byte("```")):
			inCode, inOutput = false, false
		case inOutput:
			e.Output, inCode = append(e.Output, line), false
		}
	}
	return e
}

var typeComment = rules.Pattern(`#\s*type:\s*[^#]*$`)

// refers resolves the names in a type comment, and the strings that name a field of a known object.
func refers(s rules.Site) *rules.Reference {
	if s.Target.IsField() && s.Fills("string") {
		return namedField(s)
	}
	names, before := s.Names()
	if !s.InComment() || !typeComment().MatchString(before) || strings.Contains(before, "ignore") {
		return nil
	}
	return &rules.Reference{Path: graph.Path{Names: names}}
}

// namedField knows getattr(x, "name") and its kin, and the __slots__ of a top-level class.
func namedField(s rules.Site) *rules.Reference {
	str, name := s.Node.Parent(), s.Target.Name
	holder := str.Parent()
	if object := holder.FirstNamed(); (isArgument(str, "getattr", "hasattr", "setattr", "delattr", "object") || isArgument(str, attributeMethods...)) &&
		object.Next().Next() == str && lastName(object) != nil {
		return &rules.Reference{Path: graph.Path{From: object.End() - len(lastName(object)), Names: []string{name}}, Probing: true}
	}
	if class := s.Above("class_definition"); listedIn(str) == "__slots__" {
		return &rules.Reference{Path: graph.Path{Names: []string{class.Field("name").Text(), name}}, Probing: true}
	}
	return nil
}

var (
	// inField finds the open field of a format string, as in "{user.name}".
	inField = rules.Pattern(`\{[\w.\[\]]*\.$`)
	// registered finds a decorator that offers a function to templates under its name.
	registered = rules.Pattern(`filter|tag|template_|register`)
	// asksName finds code that reads the name of a class, and the classes whose repr does.
	asksName = rules.Pattern(`\.__(?:qual)?name__|\brepr\(|@[\w.]*\b(?:dataclass|define|attrs?\.s)\b|\bclass \w+\([^)]*(?:NamedTuple|Enum|Flag|BaseModel)\b`)
)

// bindsByName knows dotted paths, templates, format strings, code in strings, the printed name of a class and the names of pytest's fixtures.
func bindsByName(s rules.Site) bool {
	switch {
	case !s.InData():
		return false
	case isFixture(s.Target) && namesFixture(s), isDottedPath(s), mayBeRun(s), isInScript(s), namesView(s), s.MayBeOwnName(asksName()):
		return true
	case s.Target.IsMember():
		return s.IsSelected() && s.InTemplate() || s.Literal != nil && inField().MatchString(s.Before()) ||
			s.Fills("string") && isArgument(s.Node.Parent(), "methodcaller", "attrgetter")
	}
	return s.InTemplate() && registered().MatchString(s.Target.Marks()) ||
		s.Fills("string") && slices.Contains([]string{"globals()", "vars()", "locals()"}, s.Node.Parent().Parent().Field("value").Text())
}

// isInScript reports whether a site lies in Python that is not indexed as such: a script without an ending, or a command that imports the target's module.
func isInScript(s rules.Site) bool {
	return s.Literal == nil && (rules.IsScript(s.Src, "python") || importedBy(s.Target.File).Match(s.Src))
}

var routed = rules.Pattern(`@\w+\.(?:route|get|post|put|patch|delete|websocket)\(`)

// namesView reports whether a string names a function that handles a route, as in url_for("shop.home").
func namesView(s rules.Site) bool {
	return (s.IsQuoted() || s.IsSelected() && strings.ContainsAny(s.After()[:min(1, len(s.After()))], `"'`)) &&
		routed().MatchString(s.Target.Marks()) && endpoint().MatchString(s.Before())
}

var endpoint = rules.Pattern(`(?i)(?:url_(?:path_)?for\(|(?:endpoint|view)\w*\s*[=\[]+)\s*["'][\w.]*$`)

var runsText = rules.Pattern(`(?:^|[^\w.])(?:exec|eval)\(`)

func mayBeRun(s rules.Site) bool { return s.MayBeRun(runsText(), "exec", "eval") }

// namesFixture knows usefixtures, getfixturevalue, parametrize and their kin, in code and in settings.
func namesFixture(s rules.Site) bool {
	if s.Literal == nil {
		return bytes.Contains(s.Src, []byte("usefixtures"))
	}
	callee := strings.ToLower(s.Above("call").Field("function").Text())
	return strings.Contains(callee, "fixture") || strings.HasSuffix(callee, "parametrize") || callee == "lf" || strings.Contains(s.Before(), "fixturenames") ||
		s.Fills("string") && (Language{}.IsTest(s.Path) || path.Base(s.Path) == "conftest.py") && s.Above("list", "tuple", "comparison_operator").OK()
}

// isDottedPath reports whether a site follows the name of its module, package or class, as in "shop.price:add_tax".
func isDottedPath(s rules.Site) bool {
	before := s.Before()
	if !strings.HasSuffix(before, ".") && !strings.HasSuffix(before, ":") || s.Literal != nil && bytes.ContainsAny(s.Node.Bytes(), "(\n") {
		return false
	}
	words := strings.FieldsFunc(before[strings.LastIndexAny(before, " \t\"'=,[")+1:], func(r rune) bool { return r == '.' || r == ':' })
	if len(words) == 0 || s.Literal != nil && strings.Contains(s.Node.Text(), " ") && !strings.Contains(s.Node.Text(), "=") {
		return false
	}
	last := words[len(words)-1]
	if isArgument(s.Node.Parent(), "print", "debug", "info", "warning", "error", "getLogger") {
		return false
	}
	if s.Target.IsMember() {
		return len(words) > 1 && last == s.Target.Type().Name
	}
	return slices.Contains(moduleWords(s.Target.File), last)
}

// moduleWords returns the names of a module and of the folders above it.
func moduleWords(f rules.File) []string {
	return strings.Split(strings.TrimSuffix(f.Path(), path.Ext(f.Path())), "/")
}

func importedBy(f rules.File) *regexp.Regexp {
	return rules.AnyOf(`(?m)(?:^|-c\s+["']|;)\s*(?:from|import)\s+(?:[\w, ]*, *)?(?:%s)\b`, moduleWords(f))
}

// asksForFixture reports whether a site is a parameter that pytest may fill with the target, though no conftest.py shows how.
func asksForFixture(s rules.Site) bool {
	function := s.Above("parameters").Parent()
	return s.Target.Kind != api.KindClass && isFixture(s.Target) && path.Base(s.Target.File.Path()) != "conftest.py" &&
		!(Language{}).IsTest(path.Base(s.Target.File.Path())) &&
		(strings.HasPrefix(function.Field("name").Text(), "test") || function.Prev().Kind() == "decorator" && strings.Contains(function.Prev().Text(), "fixture"))
}
