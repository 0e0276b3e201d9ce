package rust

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
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

var exampleRules = rules.Examples{Find: examples, Head: "\n\nfn _example() {\n", Tail: "}\n"}

var (
	docMark = rules.Pattern(`^\s*//[/!] ?`)
	fence   = rules.Pattern("^\\s*(?:```+|~~~+)(.*)")
	// hidden finds the mark of a line that is compiled but not shown.
	hidden = rules.Pattern(`^\s*#(?: |$)`)
	listed = rules.Pattern(`^\s*(?:[*+-]|\d+\.)\s|^\s+\S`)
)

// examples finds the code blocks of doc comments, and of the Markdown files that a crate includes.
func examples(target rules.Symbol, name string, src []byte, literals []facts.Literal) []rules.Example {
	var lines []text.Span
	if path.Ext(name) == ".md" && isIncluded(target.File.View, name) {
		lines = rules.Lines(src, text.Span{End: len(src)})
	}
	for _, literal := range literals {
		content := literal.Span.Of(src)
		isBlock := bytes.HasPrefix(content, []byte("/*!")) || bytes.HasPrefix(content, []byte("/**"))
		for _, line := range rules.Lines(src, literal.Span) {
			if mark := docMark().Find(line.Of(src)); literal.Kind == facts.Comment && (isBlock || mark != nil) {
				lines = append(lines, text.Span{Start: line.Start + len(mark), End: line.End})
			}
		}
	}
	return codeBlocks(src, lines)
}

func isIncluded(v *index.View, name string) bool {
	includes := rules.AnyOf(`(?:include_str|doctest)!\s*\([^)]*(?:%s)"`, []string{path.Base(name)})
	return slices.ContainsFunc(slices.Concat(v.Containing("include_str"), v.Containing("doctest")), func(id index.FileID) bool {
		return path.Ext(v.Path(id)) == ".rs" && includes.Match(rules.File{View: v, ID: id}.Text())
	})
}

// codeBlocks finds the blocks of Markdown, fenced or indented, that rustdoc compiles.
func codeBlocks(src []byte, lines []text.Span) (found []rules.Example) {
	var fenced, compiled, indented, afterBlank, inList bool
	for _, line := range lines {
		content := line.Of(src)
		isBlank := len(bytes.TrimSpace(content)) == 0
		switch m := fence().FindSubmatch(content); {
		case m != nil:
			fenced, indented = !fenced, false
			if compiled = fenced && isCompiled(string(m[1])); compiled {
				found = append(found, rules.Example{})
			}
			continue
		case fenced || isBlank:
		case !bytes.HasPrefix(content, []byte("    ")):
			compiled, indented, inList = false, false, listed().Match(content)
		case !indented && afterBlank && !inList:
			compiled, indented, found = true, true, append(found, rules.Example{})
		}
		if afterBlank = isBlank; compiled {
			line.Start += len(hidden().Find(content))
			found[len(found)-1].Code = append(found[len(found)-1].Code, line)
		}
	}
	return found
}

func isCompiled(info string) bool {
	words := strings.FieldsFunc(info, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	isKnown := func(word string) bool {
		return eval.WordList(" rust no_run should_panic compile_fail test_harness standalone_crate ").Has(word) ||
			strings.HasPrefix(word, "edition") || strings.HasPrefix(word, "ignore-")
	}
	return !slices.Contains(words, "ignore") && (len(words) == 0 || slices.ContainsFunc(words, isKnown))
}

var (
	// pathKey finds the text before a string that serde takes for a path.
	pathKey = rules.Pattern(`\b(?:default|with|serialize_with|deserialize_with|skip_serializing_if|getter|from|try_from|into|remote)\s*=\s*"$`)
	// proseKey finds the text before a site in a string of an attribute that names nothing in the code.
	proseKey = rules.Pattern(`\b(?:rename\w*|alias|doc|feature|reason|note|since|name|help|about|long|short|expected|path|tag|content|` +
		`serialize|deserialize|ignore|must_use|deprecated|target_\w+)\s*=\s*r?#*"[^"]*$`)
	// linkStart finds the text before the path in a link of rustdoc.
	linkStart = rules.Pattern("(?:\\[`|\\]\\(|\\]: +`?)(?:\\w+@)?$")
	linkEnd   = rules.Pattern("^(?:::\\w+)*(?:\\(\\)|!)?(?:`\\](?:$|[^(\\[:])|\\)|`?$)")
	// exported finds an attribute that offers an item to another language under its name.
	exported = rules.Pattern(`\b(?:no_mangle|pyfunction|pyclass|pymodule|wasm_bindgen|napi|tauri::command|uniffi::export)\b`)
)

// refers resolves the paths in serde's attributes and in the links of doc comments.
func refers(s rules.Site) *rules.Reference {
	names, before := s.Names()
	ref := &rules.Reference{Path: graph.Path{Names: names}, Loose: s.InComment()}
	if len(names) > 1 && names[0] == "crate" {
		ref.Module, ref.Names = names[0], names[1:]
	}
	if s.InData() && pathKey().MatchString(before) && strings.Contains(s.Above("attribute").Text(), "serde") ||
		s.InComment() && linkStart().MatchString(before) && linkEnd().MatchString(s.After()) && !s.IsSelected() && !s.Target.IsLocal() {
		return ref
	}
	return nil
}

// bindsByName knows the width in a format string, the strings of attributes, and templates.
func bindsByName(s rules.Site) bool {
	before := s.Before()
	switch {
	case !s.InData():
		return false
	case s.Literal == nil:
		return s.InTemplate() && (s.Target.IsMember() || strings.HasSuffix(before, "::")) && path.Ext(s.Path) != ".sh"
	case s.Above("attribute").OK() && !proseKey().MatchString(before):
		isCode := s.IsQuoted() || strings.HasSuffix(before, "::") || strings.HasSuffix(before, "self.") || strings.HasSuffix(before, "{")
		return isCode || strings.HasPrefix(s.After(), "::") || strings.HasPrefix(s.After(), "(") || strings.Contains(before, "bound")
	}
	return isWidth(s)
}

// relied knows what another language finds by its name, and what serde's "with" looks for in a module.
func relied(s rules.Symbol) *rules.Reliance {
	switch {
	case exported().MatchString(s.Marks()):
		return &rules.Reliance{Place: s.Place(), Why: "has an attribute that exports it under its name"}
	case s.Kind == api.KindFunction && (s.Name == "serialize" || s.Name == "deserialize") && strings.Contains(s.Signature, "erializer"):
		return &rules.Reliance{Place: s.Place(), Why: `may be called by serde, through with = "…"`}
	}
	return nil
}

// respellings lists what rename_all, or a parser of arguments, may make of the name of a field or variant.
func respellings(s rules.Symbol, to string) []rules.Derivative {
	format := ""
	if s.IsField() {
		format = serialised(rules.Subject{Symbol: s})
	}
	if format == "" || strings.HasSuffix(format, "erialize") && !strings.Contains(s.Type().Marks(), "rename_all") {
		return nil
	}
	isData := func(at rules.Site) bool {
		return at.IsKey() || at.InData() && (at.IsQuoted() || strings.HasSuffix(at.Before(), "--"))
	}
	return rules.InOtherCases(s.Name, to, isData)
}

// importedBy matches a path that starts with the name of the crate of f, or that of one of its modules.
func importedBy(f rules.File) *regexp.Regexp {
	words := []string{moduleName(f.Path())}
	for dir := path.Dir(f.Path()); ; dir = path.Dir(dir) {
		if id, ok := f.View.Lookup(path.Join(dir, "Cargo.toml")); ok {
			if name := packageName().FindSubmatch(rules.File{View: f.View, ID: id}.Text()); name != nil {
				words = []string{crateName(string(name[1]))}
			}
			break
		} else if dir == "." {
			break
		}
	}
	return rules.AnyOf(`\b(?:%s)::`, words)
}

var packageName = rules.Pattern(`(?m)^name\s*=\s*"(.*?)"`)
