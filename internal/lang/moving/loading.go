package moving

import (
	"regexp"
	"slices"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
)

// Route returns the shortest chain from one module to another, both included, or nil.
func Route(from, to string, imports func(string) []string) []string {
	via := map[string]string{from: ""}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; at == to {
			var route []string
			for ; at != ""; at = via[at] {
				route = append(route, at)
			}
			slices.Reverse(route)
			return route
		}
		for _, next := range imports(queue[0]) {
			if _, seen := via[next]; !seen {
				via[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return nil
}

// AtLoad returns the references of one file that may be evaluated while it is loaded: the eager ones that
// counts accepts, and all in the file's own symbols that those lead to.
func AtLoad(v *index.View, references []graph.Reference, counts func(graph.Reference) bool) (run []graph.Reference) {
	reached := map[string]bool{}
	owner := func(r graph.Reference) string {
		return outermost(v.Symbol(index.Sym{File: r.File, N: v.Outline(r.File).At(r.Span.Start)}))
	}
	taken := make([]bool, len(references))
	for more := true; more; {
		more = false
		for i, r := range references {
			if taken[i] || r.Space == facts.TypeSpace || r.Eager && !counts(r) || !r.Eager && !reached[owner(r)] {
				continue
			}
			taken[i], run = true, append(run, r)
			for _, target := range r.Targets {
				if name := outermost(v.Symbol(target)); target.File == r.File && r.Role != facts.RoleWrite && !reached[name] {
					reached[name], more = true, true
				}
			}
		}
	}
	return run
}

func outermost(s *facts.Symbol) string {
	for i, c := range s.Qualified {
		if c == '.' {
			return s.Qualified[:i]
		}
	}
	return s.Qualified
}

// Before returns where code goes in a file whose statements run in order: at end, or else above the first
// statement that uses one of its names. statementAt returns the start of the statement around an offset.
// It refuses if the code needs, when it is loaded, what the file defines further down.
func (f *File) Before(from *File, end int, uses []graph.Reference, statementAt func(offset int) int) (int, error) {
	at := end
	if slices.ContainsFunc(AtLoad(f.work.View, f.References(), func(r graph.Reference) bool { return r.Role != facts.RoleImport }), func(r graph.Reference) bool {
		return slices.ContainsFunc(uses, func(use graph.Reference) bool { return use.Span == r.Span })
	}) || slices.ContainsFunc(uses, func(use graph.Reference) bool { return use.Eager && use.Role != facts.RoleImport }) {
		for _, use := range uses {
			if use.Role != facts.RoleImport {
				at = min(at, statementAt(use.Span.Start))
			}
		}
	}
	for _, r := range from.Carried() {
		for _, target := range r.Targets {
			if r.Eager && f.Indexed && target.File == f.ID && f.work.View.Symbol(target).Span.Start >= at {
				return 0, from.Refuse(api.InvalidRequest, r.Span.Start, "%s uses the moved code at line %d, above the %s that this needs when it is loaded. Put %[3]s first there, or move to another file.",
					f.Path, f.Doc.LineAt(at), r.Name)
			}
		}
	}
	return at, nil
}

// StartOf returns the start of the first line of the top-level statement at span, with the comments and decorators of a symbol.
func (f *File) StartOf(statement text.Span) int {
	start := statement.Start
	for _, s := range f.Facts().Outline.Symbols {
		if statement.Contains(s.NameSpan.Start) {
			start = min(start, s.Span.Start)
		}
	}
	line := f.Doc.LineAt(start)
	return f.Doc.Lines(line, line).Start
}

// DoubtSetUp doubts the statements that stay in a file and fill a variable or a class that leaves it, or an import that leaving
// code uses, as "TABLE[key] = f" does. Users of the new module may never load the old one. counts tells which eager references are of such statements.
func (f *File) DoubtSetUp(counts func(graph.Reference) bool) {
	view := f.work.View
	references := slices.Clone(f.References())
	for i, r := range references { // a function that is written in such a statement may be called at once, as forEach does
		references[i].Eager = r.Eager || view.Outline(f.ID).At(r.Span.Start) == facts.ModuleIndex
	}
	for _, r := range AtLoad(view, references, func(r graph.Reference) bool {
		return !f.Carries(r.Span.Start) && r.Role != facts.RoleImport && counts(r)
	}) {
		if !r.Free || f.Carries(r.Span.Start) || len(r.Targets) == 0 || view.Symbol(r.Targets[0]).Kind.Callable() || !mayChange().Match(f.Src[r.Span.End:]) {
			continue
		}
		switch filled := r.Targets[0]; {
		case filled.File == f.ID && f.Carries(view.Symbol(filled).NameSpan.Start):
			f.Doubt(r.Span, "", "the old module sets the moved value up, and may no longer be loaded before its users")
		case filled.File != f.ID && slices.ContainsFunc(f.Carried(), func(use graph.Reference) bool { return slices.Contains(use.Targets, filled) }):
			f.Doubt(r.Span, "", "the old module sets up what the moved code uses, and may no longer be loaded before it")
		}
	}
}

// mayChange matches what follows a name in an assignment to a part of it, or in a call of a method that adds to it.
var mayChange = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:\.\w+|\[[^\]\n]*\])+ *[-+|]?=[^=]|(?:\.\w+)*\.(?:add|append|extend|insert|update|set|push|put|register|use|on|route|command)\w*\b)`)
})
