package ecmascript

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

var (
	// typeTag finds the start of a type in JSDoc.
	typeTag = rules.Pattern(`@(?:type|param|arg|argument|returns?|typedef|property|prop|template|this|throws|satisfies|enum|yields?|extends|augments|implements|import)\s*\{`)
	// docLink finds the text before the name in a link, or after a tag that needs no braces.
	docLink = rules.Pattern(`(?:\{@link(?:code|plain)?|@extends|@augments|@implements)\s+$`)
	// imported finds the module before a name in a type, and importedFrom that after a name in an @import tag.
	imported     = rules.Pattern(`import\(\s*['"]([^'"]+)['"]\s*\)\.$`)
	importedFrom = rules.Pattern(`^[^}]*\}\s*from\s*['"]([^'"]+)['"]`)
	// asksName finds code that reads the name of a class.
	asksName = rules.Pattern(`\b(?:constructor|new\.target)\.name\b`)
	// isLabel finds what follows the name of a property or parameter in a type.
	isLabel = rules.Pattern(`^\??\s*:`)
	// inBinding finds the text before a site in an attribute that Angular, Vue or the browser evaluates, or in the head of Angular's block.
	inBinding = rules.Pattern(`\s(?:[(\[*@:#]|v-|ng-|x-|on)[^\s=<>]*=(?:"[^"]*|'[^']*)$|@(?:if|else if|for|switch|case)\s*\([^{]*$`)
)

// refers resolves the types and links of JSDoc, and the keys of an object that stands in for a module.
func refers(s rules.Site) *rules.Reference {
	if s.Literal == nil {
		if spec, holder := mockAround(s); spec != "" && isKeyOf(s, holder) && !s.Target.IsMember() {
			return &rules.Reference{Path: graph.Path{Module: spec, Names: []string{s.Target.Name}}}
		}
		return nil
	}
	if !s.InComment() || !bytes.HasPrefix(s.Literal.Span.Of(s.Src), []byte("/**")) {
		return nil
	}
	names, before := s.Names()
	ref := &rules.Reference{Path: graph.Path{Names: names}, Loose: docLink().MatchString(before)}
	tag := typeAround(s)
	if m := imported().FindStringSubmatch(before); m != nil {
		ref.Module = m[1]
	} else if m := importedFrom().FindSubmatch(s.Src[s.Span.End:s.Literal.Span.End]); m != nil && strings.HasPrefix(tag, "@import") {
		ref.Module = string(m[1])
	}
	inQuotes := strings.Count(tag, `'`)%2 == 1 || strings.Count(tag, `"`)%2 == 1
	if ref.Loose || tag != "" && !inQuotes && !isLabel().MatchString(s.After()) && (len(names) > 1 || !s.Target.IsMember()) {
		return ref
	}
	return nil
}

// typeAround returns the text from a tag of JSDoc to a site in its type, or "" if the site is in none.
func typeAround(s rules.Site) string {
	before := s.Src[s.Literal.Span.Start:s.Span.Start]
	tags := typeTag().FindAllIndex(before, -1)
	if len(tags) == 0 {
		return ""
	}
	last, depth := tags[len(tags)-1], 1
	for _, c := range before[last[1]:] {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return ""
			}
		}
	}
	return string(before[last[0]:])
}

// mockAround returns the import path of the module that a call around the site replaces, and the argument that replaces it.
func mockAround(s rules.Site) (spec string, replacement syntax.Node) {
	for n := s.Node; n.OK(); n = n.Parent() {
		first := n.Parent().FirstNamed()
		if n != first && rules.IsArgument(n, "arguments", "mock", "doMock", "setMock", "unstable_mockModule", "module") {
			if first.Field("function").Text() == "import" {
				first = first.Field("arguments").FirstNamed()
			}
			if first.Kind() == "string" {
				return first.FirstNamed().Text(), n
			}
		}
	}
	return "", syntax.Node{}
}

// objectOf returns the literal of which the site is a key, if it is one.
func objectOf(s rules.Site) syntax.Node {
	n := s.Node
	if n.FieldName() == "key" || n.FieldName() == "name" && n.Parent().Kind() == "method_definition" {
		n = n.Parent()
	}
	if n.Parent().Kind() != "object" {
		return syntax.Node{}
	}
	return n.Parent()
}

// isKeyOf reports whether the site is a key of the object that factory returns.
func isKeyOf(s rules.Site, factory syntax.Node) bool {
	n := objectOf(s).Parent()
	for slices.Contains([]string{"parenthesized_expression", "return_statement", "statement_block", "as_expression", "satisfies_expression"}, n.Kind()) {
		n = n.Parent()
	}
	return n == factory
}

// standsIn reports whether a key or a declaration may be a double of the target: in a mock's factory, among the stubs
// of a loader, or in a manual mock of its module.
func standsIn(s rules.Site) bool {
	isMember := objectOf(s).OK() || s.Node.FieldName() == "name" && s.Node.Parent().Parent().Kind() == "class_body"
	if extract.InFolder(s.Path, "__mocks__") && slices.Contains(moduleWords(s.Target.File), strings.TrimSuffix(path.Base(s.Path), path.Ext(s.Path))) {
		return isMember || s.Node.FieldName() == "property" || !s.Target.IsMember() && s.Above("export_statement").OK()
	}
	if spec, factory := mockAround(s); spec != "" {
		isOwn := strings.HasPrefix(spec, ".") || slices.Contains(moduleWords(s.Target.File), path.Base(spec))
		return isMember && isOwn && (s.Target.IsMember() || !isKeyOf(s, factory))
	}
	stubs := objectOf(s).Parent()
	return stubs.Kind() == "pair" && rules.IsArgument(stubs.Parent(), "arguments", "proxyquire", "esmock", "load", "mockImport", "mockRequire") ||
		objectOf(s).OK() && rules.IsArgument(objectOf(s), "arguments", "replaceEsm", "replace", "mockModule") && objectOf(s).Prev().Prev().Kind() == "string"
}

// bindsByName knows templates, code in strings, the settings of hosts, and the properties that a type in JSDoc declares.
func bindsByName(s rules.Site) bool {
	if s.InComment() {
		return s.Target.IsField() && !strings.Contains(path.Ext(s.Path), "ts") && typeAround(s) != "" && isLabel().MatchString(s.After())
	}
	if s.InData() && s.Literal == nil && (isHandler(s) || isInScript(s)) || s.InData() && isInput(s) || !isTitle(s.Node.Parent()) && s.MayBeOwnName(asksName()) {
		return true
	}
	if !s.InData() || s.Literal == nil && !slices.Contains(templateEndings, path.Ext(s.Path)) {
		return false
	}
	before := s.Src[:s.Span.Start]
	if s.Literal == nil && bytes.LastIndex(before, []byte("<script")) > bytes.LastIndex(before, []byte("</script")) {
		return true
	}
	if s.Literal != nil && s.Above("pair").Field("key").Text() != "template" {
		return s.Target.IsMember() && s.InTemplate() || s.MayBeRun(runsText(), "Function", "eval", "runInContext", "runInNewContext", "runInThisContext")
	}
	return s.InTemplate() || inBinding().Match(before[max(0, len(before)-400):])
}

var (
	handler = rules.Pattern(`(?i)handler["']?\s*[:=]`)
	// evaluates finds the start of a command that runs code.
	evaluates = rules.Pattern(`\b(?:node|tsx|bun|deno)\b.* (?:-e|-p|--eval|--print|eval) `)
	bound     = rules.Pattern(`@(?:Input|Output)\(\s*[){]`)
)

// isHandler knows the setting by which a host of functions is told an export, as in "handler: src/api.run".
func isHandler(s rules.Site) bool {
	return !s.Target.IsMember() && handler().MatchString(s.Before()) && strings.HasSuffix(s.Before(), s.Target.File.Stem()+".")
}

// isInScript reports whether a site lies in JavaScript that is not indexed as such: a script without an ending, or a command.
func isInScript(s rules.Site) bool {
	return rules.IsScript(s.Src, "node", "tsx", "bun", "deno") || evaluates().MatchString(s.Before())
}

// isInput knows the attribute that sets an input of an Angular component.
func isInput(s rules.Site) bool {
	return bound().MatchString(s.Target.Marks()) && strings.HasPrefix(strings.TrimLeft(s.After(), ")]"), "=")
}

var runsText = rules.Pattern(`(?:^|[^\w.])(?:eval|Function)\(|runIn\w*Context\(`)

var templateEndings = strings.Fields(".html .htm .ejs .hbs .handlebars .mustache .njk .liquid .tmpl .pug .jade .twig .eta")

// moduleWords returns the last words by which a file may be imported.
func moduleWords(f rules.File) []string {
	return []string{f.Stem(), path.Base(path.Dir(f.Path()))}
}

// importedBy matches an import, from outside the importer's own folder, of a path that has the name of f or of its folder.
func importedBy(f rules.File) *regexp.Regexp {
	words := slices.DeleteFunc(moduleWords(f), func(word string) bool { return word == "." })
	return rules.AnyOf(`\b(?:from|import|require)[\s(]*['"](?:\.\./|/|@|~|#)(?:[^'"]*/)?(?:%s)[/.'"]`, words)
}
