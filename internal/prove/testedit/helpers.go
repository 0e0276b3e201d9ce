package testedit

import (
	"maps"
	"slices"

	"github.com/ctx/ctx/internal/base/text"
)

// RearmHelpers finds the functions of a file that are no tests, and check less than they did. Tests
// in other files may rest on them. It returns their names, and the present file with them as they were.
func (r *Reader) RearmHelpers(f Versions) (names []string, rearmed []byte) {
	old, now := r.read(f.Path, f.Before), r.read(f.Path, f.After)
	old.shaped() // which works out some helpers too, and must not do so beside this
	now.shaped()
	var edits []text.Edit
	for _, name := range slices.Sorted(maps.Keys(old.functions)) {
		before, after := old.functions[name], now.functions[name]
		if len(before) != len(after) {
			continue
		}
		for i, was := range before {
			is := after[i]
			inTest := func(c Case) bool { return c.Span.Covers(is.Span) }
			if slices.ContainsFunc(now.cases, inTest) {
				continue
			}
			if shape := old.helperShape(was); len(shape.checks) > 0 && weaker(shape, now.helperShape(is)) {
				names, edits = append(names, name), append(edits, text.Edit{Span: is.Span, New: string(was.Span.Of(old.Code.Src))})
			}
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	return names, withImports(old.Source, now.Source, apply(now.Code.Src, edits))
}
