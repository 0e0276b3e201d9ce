package notebook

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang/embedded"
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/python"
	"github.com/ctx/ctx/internal/lang/rules"
)

// A reader strings the code cells of a notebook together, without what only IPython knows.
type reader struct {
	embedded.Program
	src []byte
}

var importLine = rules.Pattern(`(?m)^(?:import|from) `)

func read(src []byte) (*embedded.Program, error) {
	r := &reader{embedded.Program{Guest: python.Language{}, Opening: marker{kind: codeCell}.String() + "\n"}, src}
	cells, ok := split(src)
	if !ok {
		r.unpacked()
	}
	imports := false
	for _, c := range cells {
		switch {
		case c.kind != codeCell:
		case c.language != "":
			if r.skip(c.body); len(r.Gaps) == 0 {
				r.Gaps = append(r.Gaps, facts.Diagnostic{Span: extract.Trim(src, c.line), Message: "ctx does not read cells in " + c.language})
			}
		case r.cell(c.body) && !bytes.HasPrefix(c.body.Of(src), []byte("%%")):
			if has := importLine().Match(c.body.Of(src)); !imports && (has || r.Main == text.Span{}) {
				r.Main, imports = c.body, has
			}
			r.End = c.body.End
		}
	}
	return &r.Program, nil
}

// unpacked says why a notebook is shown as JSON.
func (r *reader) unpacked() {
	r.skip(text.Span{End: len(r.src)})
	if fault := jsonFault(r.src); fault != nil {
		r.Errors = append(r.Errors, *fault)
		return
	}
	r.Gaps = append(r.Gaps, facts.Diagnostic{Message: `ctx reads only nbformat 4, without lines such as "` + marker{number: 1, kind: codeCell}.String() + `" in a cell`})
}

// skip records text that runs, and may use any name.
func (r *reader) skip(span text.Span) {
	if span = extract.Trim(r.src, span); !span.Empty() {
		r.Unread, r.Active = append(r.Unread, span), append(r.Active, span)
	}
}

var (
	// timed matches the magics that run the statement which follows their options.
	timed = rules.Pattern(`^%(?:time|timeit|prun|memit) +(?:(?:-[nrplsTD] *[\w.]+|-[oqct]) +)*`)
	// magic matches a line for IPython: a magic or a shell command, with or without an assignment, and a request for help.
	magic = rules.Pattern(`^(?:([\w., ]+= *)?[%!]|\?|[\w.*]+\?+\s*$|(?:pip|conda|cd|ls|cat|mkdir) +[\w~/-][^=(]*$)`)
)

// cell adds the source of a code cell, and reports whether it is Python.
func (r *reader) cell(body text.Span) bool {
	if first := extract.Trim(r.src, body); bytes.HasPrefix(first.Of(r.src), []byte("%%")) {
		line := text.Span{Start: first.Start, End: extract.NextLine(r.src, first.Start)}
		if name := strings.Fields(string(line.Of(r.src)))[0]; !slices.Contains([]string{"%%time", "%%timeit", "%%capture", "%%prun", "%%memit"}, name) {
			r.skip(body)
			return false
		}
		r.skip(line)
		body.Start = line.End
	}
	copied := body.Start
	indent, _ := extract.Indent(r.src, extract.Trim(r.src, body).Start)
	for at := body.Start; at < body.End; {
		if len(indent) > 0 && bytes.HasPrefix(r.src[at:body.End], indent) { // IPython takes the indentation of the first line from all
			r.Add(embedded.Copy(text.Span{Start: copied, End: at}))
			copied = at + len(indent)
		}
		line := extract.Trim(r.src, text.Span{Start: at, End: extract.NextLine(r.src, at)})
		if prefix := timed().FindIndex(line.Of(r.src)); prefix != nil && line.Len() > prefix[1] {
			r.Add(embedded.Copy(text.Span{Start: copied, End: line.Start}))
			copied = line.Start + prefix[1]
			r.Active = append(r.Active, text.Span{Start: line.Start, End: copied})
		} else if m := magic().FindSubmatchIndex(line.Of(r.src)); m != nil {
			line.Start += max(0, m[3])
			for end := extract.NextLine(r.src, line.End); end < body.End && bytes.HasSuffix(text.TrimEOL(r.src[:end]), []byte(`\`)); {
				end = extract.NextLine(r.src, end)
				line = extract.Trim(r.src, text.Span{Start: line.Start, End: end})
			}
			r.Add(embedded.Copy(text.Span{Start: copied, End: line.Start}), embedded.Spelled(standIn(line.Of(r.src)), line))
			r.skip(line)
			copied, at = line.End, extract.NextLine(r.src, line.End)
			continue
		}
		at = statementEnd(r.src[:body.End], at)
	}
	r.Add(embedded.Copy(text.Span{Start: copied, End: body.End}), embedded.Glue("\n\n"))
	r.Scripts = append(r.Scripts, body)
	return true
}

// standIn returns the expression that takes the place of a line for IPython.
func standIn(line []byte) string {
	if bytes.HasPrefix(line, []byte("%run ")) {
		return python.RunsOthers
	}
	return "..."
}

// statementEnd returns the start of the line below the statement that starts at an offset, whose brackets and strings may span lines.
func statementEnd(src []byte, at int) int {
	for depth := 0; at < len(src); at++ {
		switch c := src[at]; c {
		case '#':
			at = len(text.TrimEOL(src[:extract.NextLine(src, at)])) - 1
		case '\\':
			at = max(at+1, len(src)-len(bytes.TrimPrefix(src[at+1:], []byte("\r"))))
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"', '\'':
			at = stringEnd(src, at) - 1
		case '\n':
			if depth <= 0 {
				return at + 1
			}
		}
	}
	return len(src)
}

func stringEnd(src []byte, at int) int {
	quotes := src[at : at+1]
	if triple := bytes.Repeat(quotes, 3); bytes.HasPrefix(src[at:], triple) {
		quotes = triple
	}
	for at += len(quotes); at < len(src) && (len(quotes) == 3 || src[at] != '\n'); at++ {
		if bytes.HasPrefix(src[at:], quotes) {
			return at + len(quotes)
		} else if src[at] == '\\' {
			at++
		}
	}
	return min(at, len(src))
}
