package cfamily

import (
	"bytes"

	"github.com/ctx/ctx/internal/lang/extract"
)

var gaps = extract.Gaps{
	{Pattern: `va_arg *\([^,()]*,([^,()]*[ *][^,()]*)\)`, With: "t"},
	{Pattern: `(?m)^[ \t]*(#)[ \t]*(?://.*)?\r?$`},
	{Pattern: `__has_include\w* *\((<[^>\n]*>)\)`, With: "h"},
	{Pattern: `__has_\w*attribute *\((\w+::)`},
	{Pattern: `(\\\r)\n`, With: ` \`},               // a string that goes on below a CRLF
	{Pattern: `[ (]\d+ +([KMG]i?B)\b`},              // a unit
	{Pattern: `\( *((?:\w+::)+)\* *\w* *\)\(`},      // a pointer to a method
	{Pattern: `\( *([A-Z][A-Z0-9_]+) +\*\w*\) *\(`}, // a calling convention
	{Pattern: `\w\s+((?:[A-Z]+_)*GUARDED_BY\([^()]*\))`},
	{Pattern: `\bnew +[\w:]+ *(\*+)\[`},
	{Pattern: `\w\( *(?:(?:const|struct|unsigned) +)*\w+ *(\*+) *,`}, // a type as the argument of a macro
	{Pattern: `\w\( *((?:(?:const|unsigned) +)+)\w+ *,`},
}

// respell is gaps.Respell and more, since each further respelling would cost a parse of many files.
func respell(shown []byte, f *extract.File) {
	extract.FlattenCutting(shown, f)
	gaps.Respell(shown, f)
	hideInnerComments(shown)
}

// hideInnerComments blanks the comments inside the body of a macro, which the grammar ends at the first.
func hideInnerComments(shown []byte) {
	src := string(shown)
	for at := 0; at < len(shown); {
		line := shown[at:min(len(shown), skipTo(src, at, '\n'))]
		at += len(line)
		if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			continue
		}
		for {
			before, _, opens := bytes.Cut(line, []byte("/*"))
			_, after, closes := bytes.Cut(line[len(before):], []byte("*/"))
			if !opens || !closes || len(bytes.TrimSpace(after)) == 0 {
				break
			}
			extract.Blank(line[len(before) : len(line)-len(after)])
			line = after
		}
	}
}
