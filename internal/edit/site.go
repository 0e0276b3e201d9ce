package edit

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
)

// maxExcerpt is how many characters of its line a site shows.
const maxExcerpt = 120

// SiteAt describes a place in doc, quoting from shown, in which secrets are masked. The id covers
// the text of the line, so that an id from before an edit never picks another site.
func SiteAt(path string, doc, shown *text.Doc, offset int) api.Site {
	line, column := doc.Position(offset)
	exact, masked := doc.Line(line), shown.Line(line)
	if len(exact) > text.LongLine { // it may hold thousands of sites, so each looks only at its own part
		around := func(whole []byte) []byte {
			at := min(offset-doc.Lines(line, line).Start, len(whole))
			return bytes.ToValidUTF8(whole[max(0, at-maxExcerpt/2):min(len(whole), at+maxExcerpt/2)], nil)
		}
		exact, masked = around(exact), around(masked)
	}
	excerpt := bytes.Runes(masked)
	from := max(0, min(column-maxExcerpt/2, len(excerpt)-maxExcerpt))
	return api.Site{
		ID:   text.ShortSum(fmt.Appendf(nil, "%s:%d:%d:%s", path, line, column, exact)),
		File: path, Line: line, Column: column,
		Text: strings.TrimSpace(string(excerpt[from:min(len(excerpt), from+maxExcerpt)])),
	}
}
