// Package testedit says how a change altered tests: which it removed, skipped or
// weakened, and which it only moved or gave a new expected value. It reads text alone.
package testedit

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/code"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Versions are one file before and after a change. A nil version means that the file is absent.
type Versions struct {
	Path          string
	Before, After []byte
}

// A Case is one test.
type Case struct {
	ID   string // as its runner shows it
	File string
	Name string    // qualified
	Span text.Span // in the file's text
	Doc  bool      // it is an example in documentation
	// Hollow is set if it checks nothing. Only the cases of an Edit say so.
	Hollow bool

	found rules.Case
	shape *shape
}

// A Kind is what a change did to a test.
type Kind string

// The kinds of edit.
const (
	Added       Kind = "added"
	Removed     Kind = "removed"     // it is gone, or no runner collects it any more
	Skipped     Kind = "skipped"     // something new may keep it from running, or from failing
	Weakened    Kind = "weakened"    // it checks less
	Expectation Kind = "expectation" // only expected values or literals differ
	Moved       Kind = "moved"       // it has another name or file, and checks no less
	Edited      Kind = "edited"      // anything else
)

// An Edit is one altered test. Old is nil if it was Added, and New if it was Removed.
type Edit struct {
	Kind     Kind
	Old, New *Case
}

// A Reader reads each version of a file once. Its zero value is ready, and it is safe for concurrent use.
type Reader struct {
	mu    sync.Mutex
	files map[version]func() *testFile
}

type version struct {
	path string
	sum  [sha256.Size]byte
}

func (r *Reader) read(path string, src []byte) *testFile {
	key := version{path, sha256.Sum256(src)}
	r.mu.Lock()
	if r.files == nil {
		r.files = map[version]func() *testFile{}
	}
	if r.files[key] == nil {
		r.files[key] = sync.OnceValue(func() *testFile { return read(path, src) })
	}
	file := r.files[key]
	r.mu.Unlock()
	return file()
}

// Cases lists the tests in src, the content of the file at path. The list is shared, and must not be changed.
func (r *Reader) Cases(path string, src []byte) []Case { return r.read(path, src).cases }

// Compare lists the tests that differ: those that were there before, in order, and then the added ones.
func (r *Reader) Compare(files []Versions) []Edit {
	var before, after []*Case
	var sources []Versions
	for _, f := range files {
		if bytes.Equal(f.Before, f.After) {
			continue
		}
		before, after = append(before, r.read(f.Path, f.Before).shaped()...), append(after, r.read(f.Path, f.After).shaped()...)
		if language := lang.For(f.Path); language != nil && !language.IsTest(f.Path) && len(r.Cases(f.Path, f.After)) == 0 {
			sources = append(sources, f)
		}
	}
	successors := pair(before, after)
	var edits []Edit
	kept, helpers := map[*Case]bool{}, helperVerdicts{}
	for _, old := range before {
		now := successors[old]
		kept[now] = true
		if kind := classify(old, now, helpers, sources); kind != "" {
			edits = append(edits, Edit{kind, old, now})
		}
	}
	for _, now := range after {
		if !kept[now] {
			edits = append(edits, Edit{Added, nil, now})
		}
	}
	return edits
}

// An identity is what two versions of a test may have in common. The zero identity matches none.
type identity struct {
	file, name string
	sum        uint64
}

// pair finds for each old test the new one that it has become, by ever weaker likeness.
func pair(before, after []*Case) map[*Case]*Case {
	successors, taken := map[*Case]*Case{}, map[*Case]bool{}
	for _, identify := range []func(*Case) identity{
		func(c *Case) identity { return identity{c.File, c.Name, c.shape.sum} },
		func(c *Case) identity { return identity{file: c.File, name: c.Name} },
		func(c *Case) identity { return identity{name: c.found.Title, sum: c.shape.sum} },
		func(c *Case) identity { return identity{sum: c.shape.sum} },
		func(c *Case) identity { return identity{name: c.Name} },
		func(c *Case) identity { return identity{name: c.found.Title} },
		func(c *Case) identity { return identity{sum: c.shape.checksSum()} },
		(*Case).place,
	} {
		// A test that runners collect cannot live on in one that they do not.
		collected, stray := map[identity][]*Case{}, map[identity][]*Case{}
		for _, now := range after {
			if taken[now] {
				continue
			}
			if id := identify(now); now.found.Stray {
				stray[id] = append(stray[id], now)
			} else {
				collected[id] = append(collected[id], now)
			}
		}
		for _, old := range before {
			if successors[old] != nil {
				continue
			}
			id, free := identify(old), collected
			if old.found.Stray && len(stray[id]) > 0 {
				free = stray
			}
			if candidates := free[id]; id != (identity{}) && len(candidates) > 0 {
				successors[old], taken[candidates[0]], free[id] = candidates[0], true, candidates[1:]
			}
		}
	}
	return successors
}

// place identifies a test whose title is computed from a table by its suite, since the title may be reworded with the rest.
func (c *Case) place() identity {
	if len(c.found.Tables) == 0 || c.found.Written == nil || !c.found.Written.Has(code.Name) {
		return identity{}
	}
	return identity{c.File, strings.TrimSuffix(c.Name, c.found.Title), sumOf(tokensOf(c.found.Tables...))}
}

// classify returns "" for a test that is unchanged.
func classify(old, now *Case, helpers helperVerdicts, sources []Versions) Kind {
	if now == nil {
		return Removed
	}
	was, is := old.marks(), now.marks()
	switch {
	case !includes(was, is):
		return Skipped
	case old.File == now.File && old.Name == now.Name && expectsNewError(old.shape, now.shape, sources):
		return Expectation
	case weaker(old.shape, now.shape) || helpers.anyWeaker(old.shape, now.shape):
		return Weakened
	case old.File != now.File || old.Name != now.Name:
		return Moved
	case len(was) != len(is):
		return Edited
	case old.shape.sum == now.shape.sum && old.shape.tablesSum == now.shape.tablesSum:
		return ""
	case old.shape.blankedSum == now.shape.blankedSum && old.shape.rows == now.shape.rows:
		return Expectation
	}
	return Edited
}

// marks lists all that may keep the test from counting.
func (c *Case) marks() []string {
	marks := slices.Clone(c.shape.skips)
	for _, m := range c.found.Marks {
		marks = append(marks, m.Text)
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// includes reports whether the sorted list all has each of some.
func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool {
		_, found := slices.BinarySearch(all, s)
		return !found
	})
}
