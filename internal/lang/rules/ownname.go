package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
)

// This file finds where a program asks a class or a constant for its name, which makes that name data.

// Lineage lists a type, and then its ancestors in the repository.
func (s Symbol) Lineage() []Symbol {
	line := []Symbol{s}
	for i := 0; i < len(line); i++ {
		for _, edge := range s.Graph.Out(line[i].Sym) {
			if edge.Kind == api.EdgeInherits && !slices.ContainsFunc(line, func(seen Symbol) bool { return seen.Sym == edge.To }) {
				line = append(line, SymbolOf(s.Graph, edge.To))
			}
		}
	}
	return line
}

// MayBeOwnName reports whether a site in a string may be what a class is called when the program runs: the
// whole string, or a word of one in a test. asks matches code that reads that name, in the class or on the site's line.
func (s Site) MayBeOwnName(asks *regexp.Regexp) bool {
	if !s.Target.Kind.Container() || s.Literal == nil || s.Literal.Kind != facts.String || s.Path == s.Target.File.Path() && s.Target.Span.Covers(s.Span) {
		return false
	}
	if !s.IsQuoted() && !s.InTest() {
		return false
	}
	return asks.MatchString(s.Before()+s.After()) || slices.ContainsFunc(s.Target.Lineage(), func(class Symbol) bool { return asks.MatchString(class.Text()) })
}

// InTest reports whether the site lies in a file of tests.
func (s Site) InTest() bool {
	v := s.Target.File.View
	id, indexed := v.Lookup(s.Path)
	return indexed && v.File(id).Test
}

// InOtherLetters lists how the name of an enum's constant may be written, if code near the enum matches changesCase.
func InOtherLetters(constant Symbol, to string, changesCase *regexp.Regexp) []Derivative {
	if constant.Type().Near(changesCase) == "" {
		return nil
	}
	return Respellings(constant.Name, to, func(at Site) bool { return at.InData() && at.IsDelimited() }, strings.ToLower, strings.ToUpper)
}
