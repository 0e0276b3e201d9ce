package compile

import (
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/see/related"
)

// supportPerChange is how many types and values are shown for each changed symbol.
const supportPerChange = 8

// enlist makes an entry of the changed symbols, of those that are ranked, and of
// the direct neighbours and declarations that the ranker does not score. Only
// changed symbols may share an id.
func (j *job) enlist(ranking []related.Related) {
	byID := map[string]*entry{}
	add := func(list *[]*entry, related related.Related, role api.ItemRole) *entry {
		id := j.view.ID(related.Sym)
		if byID[id] == nil || role == api.RoleChanged {
			byID[id] = &entry{Related: related, id: id, role: role, cause: api.CauseBudget}
			*list = append(*list, byID[id])
		}
		return byID[id]
	}
	for _, s := range j.symbols {
		add(&j.changed, related.Related{Sym: s}, api.RoleChanged)
	}
	for _, related := range ranking {
		add(&j.related, related, api.RoleRelated)
	}
	for _, s := range j.neighbours() {
		add(&j.related, related.Related{Sym: s}, api.RoleRelated).direct = true
	}
	for _, s := range j.declarations() {
		add(&j.support, related.Related{Sym: s}, api.RoleRelated)
	}
}

func (j *job) entries() []*entry { return slices.Concat(j.changed, j.related, j.support) }

// neighbours lists the callers and callees of the change. Whatever uses a type,
// a value or a removed symbol is its caller. Tests count only for a changed test.
func (j *job) neighbours() []index.Sym {
	neighbours := slices.DeleteFunc(slices.Clone(j.orphans), j.view.IsTest)
	for _, s := range j.symbols {
		add := func(neighbour index.Sym) {
			if j.view.IsTest(s) || !j.view.IsTest(neighbour) {
				neighbours = append(neighbours, neighbour)
			}
		}
		for _, e := range j.graph.Out(s) {
			if e.Kind == api.EdgeCall && j.view.Symbol(e.To).Kind.Callable() {
				add(e.To)
			}
		}
		for _, e := range j.graph.In(s) {
			if e.Kind == api.EdgeCall || !j.view.Symbol(s).Kind.Callable() {
				add(e.From)
			}
		}
	}
	return neighbours
}

// declarations lists the types, and then the values, that the change uses.
func (j *job) declarations() []index.Sym {
	var all []index.Sym
	for _, s := range j.symbols {
		var types, values []index.Sym
		for _, e := range j.graph.Out(s) {
			switch used := j.view.Symbol(e.To); {
			case used.Kind.Callable() || e.To.N < 0 || slices.Contains(types, e.To) || slices.Contains(values, e.To):
			case used.Kind.Container():
				types = append(types, e.To)
			default:
				values = append(values, e.To)
			}
		}
		used := slices.Concat(types, values)
		all = append(all, used[:min(len(used), supportPerChange)]...)
	}
	return all
}

func (j *job) reasons(e *entry) []string {
	switch reasons := j.ranker.Reasons(e.Related); {
	case e.role == api.RoleChanged:
		return nil
	case len(reasons) > 0:
		return reasons
	case e.direct:
		return []string{"linked to the change"}
	default:
		return []string{"used by the change"}
	}
}
