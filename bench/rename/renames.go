package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/bench/internal/stats"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
)

// A rename is one try. Its symbol is a position in the outline, which no rename changes.
type rename struct {
	kind, file      string
	symbol          int
	name, qualified string
	to              string
}

func (r rename) String() string { return facts.ID(r.file, r.qualified) }

func (r rename) home() string { return r.file }

func (rename) class() string { return "renamed" }

// suffix makes a name fresh. With a number after it, it is easy to take out of diagnostics again.
const suffix = "Zq"

// kinds says which symbols each value of -kind draws from. Fields include properties and the members of enums.
var kinds = map[string]func(o *facts.Outline, s *facts.Symbol) bool{
	"symbols": func(_ *facts.Outline, s *facts.Symbol) bool {
		return s.Flags&facts.Inner == 0 && !slices.Contains([]api.SymbolKind{api.KindConstructor, api.KindVariable, api.KindField, api.KindNamespace, api.KindSection}, s.Kind)
	},
	"fields": func(o *facts.Outline, s *facts.Symbol) bool {
		return s.Kind == api.KindField || s.Kind == api.KindConstant && s.Parent != facts.ModuleIndex && o.Symbols[s.Parent].Kind == api.KindEnum
	},
	"parameters": func(_ *facts.Outline, s *facts.Symbol) bool { return s.Kind == api.KindParameter },
}

func outlineOf(name string, src []byte) *facts.Outline {
	return lang.Parse(name, text.Plain(src)).WithInner().Outline
}

// sampleRenames draws symbols of one kind. Each gets a new name of its own, so that no rename can mend what another breaks.
func (c *checkout) sampleRenames(kind string) (tries []try) {
	var pool []rename
	for _, name := range c.sources() {
		outline := outlineOf(name, c.original[name].src)
		for i, s := range outline.Symbols {
			if kinds[kind](outline, &s) {
				pool = append(pool, rename{kind: kind, file: name, symbol: i, name: s.Name, qualified: s.Qualified})
			}
		}
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	for _, r := range pool[:min(*size, len(pool))] {
		c.drawn++
		r.to = r.name + suffix + strconv.Itoa(c.drawn)
		tries = append(tries, r)
	}
	return tries
}

// run answers as a refusal does if another rename has taken the symbol or its file along.
func (r rename) run(ctx context.Context, c *checkout, flags ...string) (answer, error) {
	f, err := c.read(r.file)
	if f == nil || err != nil {
		return answer{}, err
	}
	symbols := outlineOf(r.file, f.src).Symbols
	if r.symbol >= len(symbols) || symbols[r.symbol].Name != r.name {
		return answer{}, nil
	}
	s := symbols[r.symbol]
	return c.call(ctx, append([]string{"rename", "./" + r.file, "--symbol=" + s.Qualified, "--hash=" + s.Hash, "--to=" + r.to}, flags...)...)
}

func (rename) repeats(preview, made answer) bool {
	return len(preview.renamed()) == len(made.renamed())
}

// renamed lists the ids of the sites that change.
func (a answer) renamed() (ids []string) {
	for _, site := range a.Sites {
		if site.Status == api.SiteRenamed {
			ids = append(ids, site.ID)
		}
	}
	return ids
}

// distinct keeps one of the renames that change the very same sites, as those of a method and of its override do.
func distinct(renames []accepted) (kept []accepted) {
	for _, r := range renames {
		if !slices.ContainsFunc(kept, func(k accepted) bool { return slices.Equal(k.preview.renamed(), r.preview.renamed()) }) {
			kept = append(kept, r)
		}
	}
	return kept
}

// thereAndBack makes the rename on the untouched tree, takes it back, and reports whether the bytes are as they were.
func (r rename) thereAndBack(ctx context.Context, c *checkout) (restored bool, err error) {
	there, err := r.run(ctx, c)
	if err != nil {
		return false, err
	}
	back := rename{file: r.file, symbol: r.symbol, name: r.to, to: r.name}
	for _, f := range there.Files {
		if f.MovedFrom == r.file {
			back.file = f.Path
		}
	}
	again, err := back.run(ctx, c)
	if err != nil {
		return false, err
	}
	for name, f := range c.changed {
		if !f.equal(c.original[name]) {
			fmt.Printf("NOT RESTORED %s: %s %s\n", r, name, again.Error)
			return false, c.show()
		}
	}
	return true, nil
}

// timings previews the same renames three ways, and prints the median wall times.
func timings(ctx context.Context, c *checkout, renames []rename) error {
	var cold, warm, server []time.Duration
	for _, r := range renames {
		if err := os.RemoveAll(c.state); err != nil {
			return err
		}
		for _, way := range []struct {
			times  *[]time.Duration
			engine string
		}{{&cold, "builtin"}, {&warm, "builtin"}, {&server, "lsp"}} {
			a, err := r.run(ctx, c, "--dry-run", "--engine", way.engine)
			if err != nil {
				return err
			}
			if !a.OK {
				return fmt.Errorf("%s with the engine %s: %s", r, way.engine, a.Error)
			}
			*way.times = append(*way.times, a.took)
		}
	}
	if len(renames) > 0 {
		fmt.Printf("median of %d: %v without an index, %v with one, %v with a language server\n", len(renames), median(cold), median(warm), median(server))
	}
	return nil
}

func median(times []time.Duration) time.Duration { return stats.Median(times).Round(time.Millisecond) }
