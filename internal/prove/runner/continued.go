package runner

import (
	"maps"
	"strings"
	"unicode"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
)

// StatementCoverage is CoverageOf for a tool that reports only some lines of a statement. Another line
// of code in the body of a function counts as the nearest reported one above it, or else below it.
func (r *Run) StatementCoverage(file string, reported map[int]bool) Coverage {
	f := lang.Parse(file, text.Plain([]byte(r.Read(".", file))))
	ran := maps.Clone(reported)
	maps.DeleteFunc(ran, func(line int, _ bool) bool { return line > f.Doc.LineCount() })
	for _, s := range f.Outline.Symbols {
		if !s.Kind.Callable() {
			continue
		}
		var waiting []int
		var last, known bool
		for line := f.Doc.LineAt(s.NameSpan.Start); line <= s.EndLine; line++ {
			if executed, ok := reported[line]; ok {
				last, known, waiting = executed, true, append(waiting, line)
			} else if line > f.Doc.LineAt(s.HeadEnd) && holdsCode(f, line) {
				waiting = append(waiting, line)
			}
			for ; known && len(waiting) > 0; waiting = waiting[1:] {
				ran[waiting[0]] = last
			}
		}
	}
	return CoverageOf(file, ran)
}

// holdsCode reports whether a line has more than a comment, signs, a label or a word that only joins or ends blocks.
func holdsCode(f *facts.File, line int) bool {
	whole := string(f.Doc.Line(line))
	code := strings.TrimLeft(whole, " \t")
	if literal, ok := f.LiteralAt(f.Doc.Lines(line, line).Start + len(whole) - len(code)); ok {
		return literal.Kind == facts.String
	}
	words := strings.TrimFunc(code, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return words != "" && words != "else" && words != "try" && words != "do" && words != "end" && code[0] != '#' && !strings.HasSuffix(strings.TrimSpace(code), ":")
}
