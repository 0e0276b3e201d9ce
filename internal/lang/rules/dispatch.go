package rules

import (
	"regexp"
	"slices"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
)

// A Handling is what code does with a module, an object or a class.
type Handling uint8

// The handlings.
const (
	Untouched Handling = iota // it comes to no member under a name that is not written
	HandedOn                  // other code gets it
	Probed                    // a member is taken by a computed name, and may be called
	Listed                    // as Probed, where the holder exists to offer its members, so that all their names are data
)

// Dispatched returns where code may come to s by a name that it computes whole, as handlers[event.type] does.
// Unless the holder is Listed, that takes a second sign, so that one lookup does not hold up all the methods of a class.
func (s Symbol) Dispatched(handling func(n syntax.Node, whole graph.Whole) Handling) *Reliance {
	if s.IsLocal() || s.Kind == api.KindConstructor || s.Kind == api.KindInterface || s.Kind == api.KindType {
		return nil
	}
	seemsComputed := sync.OnceValue(s.seemsComputed)
	return s.InGroup(func(s Symbol) *Reliance {
		var files []index.FileID
		if s.IsMember() {
			files = s.reachers()
		}
		nodes := map[index.FileID]func(int) syntax.Node{}
		for _, whole := range s.Graph.Wholes(s.Sym, files) {
			// The keys of a table have rules of their own.
			if s.File.View.File(whole.File).Test && !s.File.View.File(s.File.ID).Test || s.IsField() && whole.Table {
				continue
			}
			if nodes[whole.File] == nil {
				nodes[whole.File] = File{s.File.View, whole.File}.Nodes()
			}
			switch how := handling(nodes[whole.File](whole.Offset), whole); {
			case how == Listed, how == Probed && (seemsComputed() || s.Kind == api.KindMethod && eval.IsCapitalised(s.Name)): // named after a kind of node
				return &Reliance{whole.Place, whyComputed}
			case how == HandedOn && seemsComputed():
				return &Reliance{whole.Place, "belongs to something that is handed on as a whole, so it may be found by its name"}
			}
		}
		return nil
	})
}

const whyComputed = "may be taken by a computed name"

// LookedUp is Dispatched for reflection, which lookup matches in the text of a member's reachers, or else of the symbol's own file.
func (s Symbol) LookedUp(lookup *regexp.Regexp) *Reliance {
	files := []index.FileID{s.File.ID}
	if s.IsMember() {
		files = s.reachers()
	}
	for _, file := range files {
		if at := lookup.FindIndex(File{s.File.View, file}.Source()); at != nil && !s.IsLocal() && s.seemsComputed() {
			return &Reliance{graph.Place{File: file, Offset: at[0]}, whyComputed}
		}
	}
	return nil
}

// seemsComputed reports whether the code outside the tests does not use s by its name, or has a string that is the name.
func (s Symbol) seemsComputed() bool {
	v, group := s.File.View, s.Group()
	counts := func(file index.FileID) bool { return !v.File(file).Test || v.File(s.File.ID).Test }
	isUsed := slices.ContainsFunc(s.Graph.Uses(s.Name), func(use graph.Use) bool {
		isOwn := use.File == s.File.ID && (s.Span.Covers(use.Span) || s.IsMember() && use.Position == graph.Bare && use.Role == facts.RoleRead && s.Kind.Callable())
		return (use.Role == facts.RoleCall || use.Role == facts.RoleRead || use.Role == facts.RoleInherit) && use.Certainty == api.CertaintyExact &&
			!isOwn && counts(use.File) && slices.ContainsFunc(use.Declarations, func(p graph.Place) bool { return slices.Contains(group, p) })
	})
	if !isUsed {
		return true
	}
	_, isQuoted := s.File.Search(s.Name, `["']`+regexp.QuoteMeta(s.Name)+`["']`, func(path string) bool {
		id, _ := v.Lookup(path)
		return !IsDocument(path) && counts(id)
	})
	return isQuoted
}
