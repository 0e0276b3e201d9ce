package verify

import (
	"maps"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/scratch"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// A test can be disarmed with its own definition left as it is: through a helper in another file, or by an override.

// restingOnHelpers returns the tests that passed, and may have done so because a helper in another file checks less.
func (v *verification) restingOnHelpers() (suspects []*suspect) {
	rearmed, users := scratch.Files{}, map[string]bool{}
	for _, f := range v.gate.Listing().Files {
		if f.OldBlob == "" || lang.For(f.Path) == nil || !proof.SetsUpTests(f.Path) {
			continue
		}
		if names, data := v.gate.RearmHelpers(f); len(names) > 0 {
			rearmed[f.Path] = scratch.Regular(data)
			maps.Copy(users, v.mayCall(f.Path, names))
		}
	}
	for _, t := range having(v.tests, runner.Passed) {
		if users[t.File] {
			suspects = append(suspects, &suspect{Failure: proof.Failure{Result: t}, helpers: rearmed})
		}
	}
	return suspects
}

// mayCall returns the other test files that ran, and name one of some helpers or a function of their file that does.
func (v *verification) mayCall(file string, names []string) map[string]bool {
	if id, indexed := v.view.Lookup(file); indexed {
		if doc, err := v.view.Source(id); err == nil {
			for i := 0; i < len(names); i++ {
				for _, s := range v.view.Outline(id).Symbols {
					if !slices.Contains(names, s.Name) && text.HasWord(s.Span.Of(doc.Text), names[i]) {
						names = append(names, s.Name)
					}
				}
			}
		}
	}
	users := map[string]bool{}
	for _, t := range v.tests {
		if _, known := users[t.File]; !known {
			src := v.gate.Tree().Read(t.File)
			users[t.File] = t.File != file && slices.ContainsFunc(names, func(name string) bool { return text.HasWord(src, name) })
		}
	}
	maps.DeleteFunc(users, func(_ string, uses bool) bool { return !uses })
	return users
}

// hollowOverrides returns the results of the new tests that take the place of an inherited one, and check nothing or do not pass.
func (v *verification) hollowOverrides() (results []runner.Result) {
	for _, e := range v.gate.TestEdits() {
		if e.Kind != testedit.Added || !e.New.Hollow && v.results.CasePassed(e.New.File, e.New.Name) || !v.overrides(e.New) {
			continue
		}
		for _, t := range v.tests {
			if t.File == e.New.File && t.Name == e.New.Name {
				results = append(results, t)
			}
		}
	}
	return results
}

func (v *verification) overrides(c *testedit.Case) bool {
	id, indexed := v.view.Lookup(c.File)
	if !indexed {
		return false
	}
	for n, s := range v.view.Outline(id).Symbols {
		if s.Qualified == c.Name {
			return slices.ContainsFunc(v.graph.Out(index.Sym{File: id, N: n}), func(e graph.Edge) bool { return e.Kind == api.EdgeOverrides })
		}
	}
	return false
}
