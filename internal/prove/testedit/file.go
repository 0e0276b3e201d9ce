package testedit

import (
	"slices"
	"sort"
	"sync"

	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/rules"
)

// A testFile is one version of a file, with its tests and what they may name.
type testFile struct {
	*lang.Source // nil if the file is absent or cannot be read
	found        rules.TestFile
	cases        []Case
	// shaped returns the cases with their shapes, which only a comparison needs.
	shaped func() []*Case

	defined   map[scoped][]*code.Node // functions and assignments, in order
	functions map[string][]*code.Node
	helpers   map[*code.Node]*shape
	tableSums map[*code.Node]uint64
}

// A scoped is a name in the block that defines it.
type scoped struct {
	block *code.Node
	name  string
}

func read(path string, src []byte) *testFile {
	f := &testFile{}
	f.shaped = sync.OnceValue(f.shapeCases)
	if src == nil {
		return f
	}
	if f.Source = lang.Read(path, src); f.Source == nil || f.Rules.Cases.Find == nil {
		return f
	}
	if f.found = f.Rules.Cases.Find(f.Code); len(f.found.Cases) == 0 {
		f.found.Support = []*code.Node{f.Code.Root} // it may hold helpers of other files
	}
	f.defined, f.functions = map[scoped][]*code.Node{}, map[string][]*code.Node{}
	f.helpers, f.tableSums = map[*code.Node]*shape{}, map[*code.Node]uint64{}
	for _, support := range f.found.Support {
		support.Walk(f.define)
	}
	for _, c := range f.found.Cases {
		f.cases = append(f.cases, Case{ID: c.ID, File: path, Name: c.Name, Span: c.Span, Doc: c.Doc, found: c})
	}
	return f
}

func (f *testFile) shapeCases() []*Case {
	shaped := make([]*Case, len(f.cases))
	for i, c := range f.cases {
		c.shape = f.shapeOf(c.found)
		c.Hollow = c.shape.reached[vague] == 0
		shaped[i] = &c
	}
	return shaped
}

func nameOf(def *code.Node) string {
	if def.Is(code.Function) {
		return def.Get(code.Title).Text()
	}
	if target := def.Item(0); def.Is(code.Assign) && target.Is(code.Name) {
		return target.Token
	}
	return ""
}

func (f *testFile) define(n *code.Node) bool {
	if !n.Is(code.Function, code.Assign) {
		return true
	}
	if name := nameOf(n); name != "" {
		key := scoped{n.Above(code.Block), name}
		f.defined[key] = append(f.defined[key], n)
		if n.Is(code.Function) {
			f.functions[name] = append(f.functions[name], n)
		}
	}
	return true
}

// definitions returns those of a name in the nearest block that has any. In a function, only those above the name count.
func (f *testFile) definitions(name *code.Node) []*code.Node {
	if !name.Is(code.Name) {
		return nil
	}
	for block := name.Above(code.Block); block != nil; block = block.Above(code.Block) {
		defs := f.defined[scoped{block, name.Token}]
		if above := sort.Search(len(defs), func(i int) bool { return defs[i].Span.End > name.Span.Start }); above > 0 {
			return defs[:above]
		}
		if len(defs) > 0 && !defs[0].Span.Covers(name.Span) {
			return defs[:1]
		}
	}
	return nil
}

// valueOf returns what was last assigned to a name, or nil.
func (f *testFile) valueOf(name *code.Node) *code.Node {
	if def := code.At(f.definitions(name), -1); def.Is(code.Assign) {
		return def.Item(-1).Bare()
	}
	return nil
}

// helperOf returns the function of this file that call runs, or nil.
func (f *testFile) helperOf(call *code.Node) *code.Node {
	chain := call.Chain()
	if len(chain) == 1 {
		def := code.At(f.definitions(call.Item(0)), -1)
		if def.Is(code.Assign) {
			def = def.Item(-1)
		}
		if def.Is(code.Function) {
			return def
		}
	}
	own := len(chain) == 1 || len(chain) == 2 && slices.Contains([]string{"self", "this", "$this", "cls", "s", "suite"}, chain[0])
	if named := f.functions[call.Callee()]; own && len(named) == 1 {
		return named[0]
	}
	return nil
}

// helperShape returns an empty shape for a helper that is calling itself.
func (f *testFile) helperShape(fn *code.Node) *shape {
	if f.helpers[fn] == nil {
		f.helpers[fn] = &shape{}
		f.helpers[fn] = f.shapeOf(rules.Case{Code: []*code.Node{fn.Get(code.Body)}})
	}
	return f.helpers[fn]
}
