package compile

import (
	"fmt"
	"path"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/see/pack"
	"github.com/ctx/ctx/internal/see/related"
	"github.com/ctx/ctx/internal/see/sufficiency"
)

// observe returns the observations that do not depend on what fits.
func (j *job) observe() sufficiency.Observations {
	o := sufficiency.Observations{Changed: len(j.changed) + len(j.removed), Unanalysed: j.unanalysed, Hidden: j.hiddenUsers(), MinRecall: j.MinRecall}
	named := map[string]bool{}
	for _, s := range j.symbols {
		calls := j.graph.Calls(s)
		o.Resolved += calls.Resolved + calls.External - calls.Dependency
		o.Dependencies += calls.Dependency
		for _, call := range calls.Unresolved {
			o.Unresolved = append(o.Unresolved, call.Name)
		}
		if symbol := j.view.Symbol(s); symbol.Kind.Callable() && !named[symbol.Name] {
			named[symbol.Name] = true
			for _, call := range j.graph.UnresolvedNamed(symbol.Name) {
				if !j.view.IsTest(call.From) {
					o.MaybeCallers = append(o.MaybeCallers, j.view.ID(call.From))
				}
			}
		}
	}
	o.MaybeCallers = slices.Compact(slices.Sorted(slices.Values(o.MaybeCallers)))
	o.ParseHealth, o.Broken = j.parseHealth()
	if j.history.Gap != "" {
		o.Remarks = append(o.Remarks, sufficiency.Remark("limited-history", string(j.history.Gap)))
	}
	if len(j.changed) > related.MaxChanged {
		o.Remarks = append(o.Remarks, sufficiency.Remark("large-change",
			fmt.Sprintf("Only the %d largest changed symbols were ranked for; the others bring their callers and callees alone.", related.MaxChanged)))
	}
	return o
}

// How much a file counts towards parse health. Other files do not.
const (
	changedWeight = 8
	linkedWeight  = 2 // it holds a neighbour, or mentions a changed name
	folderWeight  = 0.5
)

func (j *job) parseHealth() (health float64, broken []string) {
	if len(j.view.Broken()) == 0 {
		return 1, nil
	}
	weights := map[index.FileID]float64{}
	weigh := func(weight float64, files ...index.FileID) {
		for _, file := range files {
			weights[file] = max(weights[file], weight)
		}
	}
	for _, s := range j.symbols {
		if weights[s.File] < changedWeight {
			weigh(changedWeight, s.File)
			weigh(folderWeight, j.view.InDir(path.Dir(j.view.Path(s.File)))...)
		}
		weigh(linkedWeight, j.graph.Mentioning(j.view.Symbol(s).Name)...)
	}
	for _, e := range j.related {
		if e.direct {
			weigh(linkedWeight, e.Sym.File)
		}
	}
	lost, total := 0.0, 0.0
	for file, weight := range weights {
		if total += weight; j.view.File(file).Broken {
			lost, broken = lost+weight, append(broken, j.view.Path(file))
		}
	}
	slices.Sort(broken)
	return 1 - lost/max(total, 1), broken
}

// withShown completes observations with what a page holds.
func (j *job) withShown(o sufficiency.Observations, shown []pack.Entry) *sufficiency.Observations {
	full := map[index.Sym]bool{}
	for _, e := range shown {
		full[e.Sym] = e.Form == api.FormFull
	}
	var direct []*entry
	for _, e := range j.related {
		if full[e.Sym] {
			o.ExpectedRecall += e.Share
		}
		if e.direct {
			direct = append(direct, e)
		}
	}
	if len(j.symbols) == 0 && len(j.unanalysed) == 0 && len(direct) == 0 {
		o.ExpectedRecall = 1 // there is nothing to recall
	}
	wanted := j.wanted()
	relevant := j.highScoring(wanted)
	o.Neighbours, o.Relevant, o.Retained = len(direct), len(relevant), retained(relevant, full)
	lacking := func(entries []*entry, remedy func() string) (s sufficiency.Shortage) {
		for _, e := range entries {
			if !full[e.Sym] {
				s.IDs = append(s.IDs, e.id)
			}
		}
		if len(s.IDs) > 0 {
			s.Remedy = remedy()
		}
		return s
	}
	o.Incomplete = lacking(j.changed, func() string { return j.budgetFor(nil) })
	o.Missing = lacking(direct, func() string { return j.remedyFor(direct) })
	o.Cut = lacking(relevant, func() string { return j.budgetFor(wanted) })
	return &o
}

// highScoring leaves out the long tail that a change to many symbols wants, and
// that no budget of a sensible size would hold.
func (j *job) highScoring(wanted []*entry) []*entry {
	const highShare = 0.01
	best := j.related[:min(len(j.related), DefaultTopK)]
	return slices.DeleteFunc(slices.Clone(wanted), func(e *entry) bool { return e.Share < highShare && !slices.Contains(best, e) })
}

// retained returns the part of the entries' total share that is shown in full.
func retained(entries []*entry, full map[index.Sym]bool) float64 {
	const least = 0.001 // for a neighbour that is no function, and so has no share
	kept, total := 0.0, 0.0
	for _, e := range entries {
		if total += max(e.Share, least); full[e.Sym] {
			kept += max(e.Share, least)
		}
	}
	return kept / max(total, least)
}
