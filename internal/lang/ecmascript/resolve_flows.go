package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

var _ eval.Traced = (*resolver)(nil)

// ShowsFlows holds for scripts. The template of a component passes values on without a link.
func (*resolver) ShowsFlows(file string) bool {
	return slices.ContainsFunc([]Language{JavaScript, CommonJS, TypeScript, TSX}, func(l Language) bool { return slices.Contains(l.Extensions(), path.Ext(file)) })
}

func (*resolver) IsEntry(file string) bool {
	stem := eval.StemOf(file)
	return stem == "index" || stem == "main" || strings.Count(file, "/") < 2
}

func (*resolver) IsAsset(spec string) bool {
	return eval.WordList(" .css .gif .jpg .json .less .png .scss .svg .txt .wasm ").Has(path.Ext(spec))
}

// Inspects knows assertions, the console, and the built-ins that test a value or keep it where its type is followed.
func (*resolver) Inspects(f eval.Value) bool {
	return isAssertion(f.Name) || strings.HasPrefix(f.Name, "console.") || eval.WordList(" Boolean String list.isArray list.every list.findIndex "+
		"list.forEach list.includes list.indexOf list.join list.lastIndexOf list.push list.some list.unshift map.clear map.delete map.forEach "+
		"map.get map.has set.clear set.delete set.forEach set.has Object.freeze Object.seal promise.resolve ").Has(f.Name)
}

func (*resolver) ListsKeys(f eval.Value) bool {
	return eval.WordList(" Object.entries Object.getOwnPropertyNames Object.keys Reflect.ownKeys ").Has(f.Name)
}

// Matches holds for the assertions whose two sides the links do not relate, and for those of spies.
func (*resolver) Matches(f eval.Value) bool {
	const related eval.WordList = " assert deepEqual deepStrictEqual eql equal expect is notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok " +
		"partialDeepStrictEqual soft strict strictEqual toBe toContainEqual toEqual toMatchObject toStrictEqual "
	word := eval.LastWord(strings.ReplaceAll(strings.ReplaceAll(f.Name, ":", "."), "/", "."))
	return isAssertion(f.Name) && !related.Has(word) || f.Name == "uvu/assert.equal" || strings.HasPrefix(word, "calledWith")
}

func isAssertion(name string) bool {
	owner, _, _ := strings.Cut(strings.TrimPrefix(name, "node:"), ".")
	return isExpect(name) || owner == "assert" || owner == "assert/strict" || owner == "uvu/assert"
}

// isExpect reports whether a dotted name is that of "expect" or of one of its matchers.
func isExpect(name string) bool {
	for _, module := range [...]string{"vitest.", "chai.", "@jest/globals."} {
		name = strings.TrimPrefix(name, module)
	}
	return name == "expect" || strings.HasPrefix(name, "expect.")
}

// HidesUses knows "arguments".
func (*resolver) HidesUses(d eval.Decl) bool {
	return len(d.Unit.Occurrences("arguments")) > 0
}

// IsUniqueKey knows a constant that is made by Symbol().
func (r *resolver) IsUniqueKey(d eval.Decl) bool {
	e := &d.Unit.Exprs[d.Binding().Value]
	return e.Op == facts.OpCall && !d.Has(facts.Reassigned) && strings.TrimSuffix(r.Ev.Eval(d.Unit, e.X).Name, ".for") == "Symbol"
}
