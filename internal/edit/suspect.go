package edit

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
)

var gutter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+:[0-9a-f]{4,16}\|( |$)`) })

// placeholder matches a comment that stands for code which its author left out.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const (
		opener   = `(?://+|#+|/\*+|\{/\*|<!--|--|;+)`
		ellipsis = `(?:\.\.\.|…)`
		subject  = `(?:code|file|function|method|class|body|implementation|logic|content|imports|methods|functions|lines|tests|fields|cases)`
		kept     = `(?:unchanged|(?:the )?same(?: as (?:before|above))?|as (?:is|before)|omitted(?: for brevity)?)`
		phrase   = `(?:(?:the )?rest(?: of(?: the)?(?: \w+){1,2})?|(?:keep )?(?:existing|previous|remaining|original|other|unchanged)(?: \w+)? ` + subject + `)`
		remains  = `(?: (?:is|are|remains?|stays?))? ` + kept
		tail     = `[ .…\])]*(?:\*/\}?|-->)?$`
	)
	return regexp.MustCompile(`(?i)^(?:` +
		opener + `? ?[\[(]?` + ellipsis + ` \(?(?:` + phrase + `(?:` + remains + `| (?:goes )?here)?|` + kept + `)` + tail + `|` +
		opener + ` ?[\[(]?` + ellipsis + `? ?` + phrase + `(?:` + remains + `|(?: here)? ?` + ellipsis + `)` + tail + `)`)
})

// maxPlaceholder is longer than any such comment, and keeps the pattern off long lines.
const maxPlaceholder = 100

// Guard applies g to a plan whose new text a model or a person wrote.
// A line that the file has already is never suspect.
func (plan *Plan) Guard(g api.Guards) error {
	plan.AllowSyntaxErrors = g.AllowSyntaxErrors
	if g.AllowSuspectText {
		return nil
	}
	for _, c := range plan.Changes {
		present := sync.OnceValue(c.baseLines)
		for _, e := range c.Edits {
			if why := c.suspicion(e, present); why != "" {
				return refuse(api.InvalidRequest, c.Path, "the new text of %s has %s, or set allowSuspectText if you mean it.", c.Path, why)
			}
		}
	}
	return nil
}

// suspicion says what is wrong with the new text of e and how to mend it, or returns "".
func (c Change) suspicion(e text.Edit, present func() map[string]bool) string {
	if line := c.spacedRecipe(e); line != "" && !present()[line] {
		return "spaces before `" + strings.TrimSpace(line) + "`, a slip of tabs against spaces in a recipe. Send a tab"
	}
	if c.Base != nil && strings.Contains(e.New, "\ufffd") && !utf8.Valid(e.Of(c.Base.Text)) {
		return "U+FFFD, which is how ctx showed a byte there that is not UTF-8. Edit around that byte"
	}
	if strings.Contains(e.New, "\x00") && (c.Base == nil || bytes.IndexByte(c.Base.Text, 0) < 0) {
		return "a NUL, which makes it a binary file. Write an escape for it"
	}
	for line := range strings.Lines(e.New) {
		line = strings.TrimSpace(line)
		if why := lineSuspicion(line); why != "" && !present()[line] {
			return why
		}
	}
	return ""
}

// baseLines returns the lines of the base, each with and without its indentation.
func (c Change) baseLines() map[string]bool {
	lines := map[string]bool{}
	if c.Base != nil {
		for line := range strings.Lines(c.Base.Source()) {
			lines[strings.TrimSpace(line)], lines[strings.TrimRight(line, "\r\n")] = true, true
		}
	}
	return lines
}

// lineSuspicion is suspicion for one trimmed line. Cheap tests come first, to spare most edits the patterns.
func lineSuspicion(line string) string {
	switch {
	case line == "":
	case '0' <= line[0] && line[0] <= '9' && strings.Contains(line, "|") && gutter().MatchString(line):
		return "the gutter `" + line[:strings.IndexByte(line, '|')+1] + "` from a read with line hashes. Send the lines without it"
	case len(line) <= maxPlaceholder && strings.ContainsRune("/#{<-;.…[(", []rune(line)[0]) && hintsAtOmission(line) && placeholder().MatchString(line):
		return "the placeholder `" + line + "`, which would replace the code that it stands for. Send that code too"
	}
	return ""
}

func hintsAtOmission(line string) bool {
	line = strings.ToLower(line)
	for _, hint := range []string{"...", "…", "unchanged", "same", " as ", "omitted"} {
		if strings.Contains(line, hint) {
			return true
		}
	}
	return false
}

// spacedRecipe returns a line of e that starts with spaces where a Makefile's recipe has tabs, or "".
func (c Change) spacedRecipe(e text.Edit) string {
	name := strings.ToLower(path.Base(c.Path))
	if c.Base == nil || name != "makefile" && name != "gnumakefile" && path.Ext(name) != ".mk" {
		return ""
	}
	n := c.Base.LineAt(e.Start)
	own, above := c.Base.Lines(n, n), ""
	if e.Start == own.End && bytes.HasSuffix(own.Of(c.Base.Text), []byte{'\n'}) { // below the last line
		own.Start, above = own.End, string(c.Base.Line(n))
	} else if n > 1 {
		above = string(c.Base.Line(n - 1))
	}
	inRecipe := strings.HasPrefix(above, "\t") || !e.Empty() && c.Base.Text[own.Start] == '\t'
	for line := range strings.Lines(string(c.Base.Text[own.Start:e.Start]) + e.New) {
		line = strings.TrimRight(line, "\r\n")
		if inRecipe && strings.HasPrefix(line, " ") && strings.TrimSpace(line) != "" && !strings.HasSuffix(above, `\`) {
			return line
		}
		isRule := strings.Contains(line, ":") && !strings.Contains(line, "=")
		inRecipe, above = isRule || strings.HasPrefix(line, "\t"), line
	}
	return ""
}
