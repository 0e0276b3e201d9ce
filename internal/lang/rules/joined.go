package rules

import (
	"bytes"
	"slices"

	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
)

// A Lookup reports whether a string is used to find something by its name, given the text of
// its line up to it and the next few lines from it on.
type Lookup func(before, after []byte) bool

// LookupBy returns the Lookup for code that has a match of pattern around the string, or soon after it.
func LookupBy(pattern string) Lookup {
	re := Pattern(pattern)
	return func(before, after []byte) bool { return re().Match(before) || re().Match(after) }
}

var (
	// What joins the start of a name to the rest, and the rest to its end: a sum, a format or an interpolation.
	joinsStart = Pattern("^(?:[\"'`]\\s*\\+|%s|[$#]?\\{)")
	joinsEnd   = Pattern("(?:\\+\\s*[\"'`]|%s|\\})$")
)

// Joined returns where code that may reach s makes a name from the first or the last words of its
// name, and looks that up, as getattr(self, "visit_" + kind) does.
func (s Symbol) Joined(isLookup Lookup) *Reliance {
	if s.IsLocal() {
		return nil
	}
	return s.InGroup(func(s Symbol) *Reliance {
		cuts := wordBreaks(s.Name)
		if len(cuts) == 0 {
			return nil
		}
		for _, file := range s.reachers() {
			src := File{s.File.View, file}.Source()
			for _, cut := range cuts {
				at, pattern := joinedAt(src, s.Name[:cut], true, isLookup), s.Name[:cut]+"*"
				if at < 0 {
					at, pattern = joinedAt(src, s.Name[cut:], false, isLookup), "*"+s.Name[cut:]
				}
				if at >= 0 {
					return builtAs(graph.Place{File: file, Offset: at}, pattern)
				}
			}
		}
		return nil
	})
}

// wordBreaks lists the places on both sides of each "_" between words, and before each capital that starts one.
func wordBreaks(name string) (cuts []int) {
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	for i := 2; i < len(name)-1; i++ {
		if name[i] == '_' || name[i-1] == '_' || isUpper(i) && !isUpper(i-1) {
			cuts = append(cuts, i)
		}
	}
	return cuts
}

// reachers lists the file of s, and for a member those that name its type or declare a base of that. For anything else it adds its importers.
func (s Symbol) reachers() []index.FileID {
	files := []index.FileID{s.File.ID}
	if !s.IsMember() {
		return append(files, s.Graph.Loaders(s.File.ID, false)...)
	}
	for _, class := range s.Type().Lineage() {
		files = append(files, class.File.ID)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(files, s.File.View.Mentioning(s.Type().Name)...))))
}

// joinedAt returns where a string that starts or ends with piece is joined to something and looked up, or -1.
func joinedAt(src []byte, piece string, isStart bool, isLookup Lookup) int {
	const joint, quotes = 16, "\"'`"
	for at := 0; ; at++ {
		n := bytes.Index(src[at:], []byte(piece))
		if n < 0 {
			return -1
		}
		at += n
		before, after := src[max(0, at-maxAround):at], src[at+len(piece):min(len(src), at+len(piece)+maxAround)]
		if isStart && bytes.ContainsAny(before[max(0, len(before)-1):], quotes) && joinsStart().Match(after) ||
			!isStart && bytes.ContainsAny(after[:min(1, len(after))], quotes) && joinsEnd().Match(before[max(0, len(before)-joint):]) {
			if isLookup(before[bytes.LastIndexByte(before, '\n')+1:], after) {
				return at
			}
		}
	}
}
