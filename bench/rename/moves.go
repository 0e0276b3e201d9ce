package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
)

// Where a move goes.
const (
	beside    = "a new file beside it"
	existing  = "a file or folder that exists"
	newFolder = "a new folder"
)

// A move is one try.
type move struct{ from, symbol, to, way string }

func (m move) String() string { return strings.TrimSuffix(m.from+":"+m.symbol, ":") + " → " + m.to }

func (m move) home() string { return m.from }

func (m move) class() string { return "moved to " + m.way }

// run answers as a refusal does if another move has taken the file away.
func (m move) run(ctx context.Context, c *checkout, flags ...string) (answer, error) {
	if f, changed := c.changed[m.from]; changed && f == nil {
		return answer{}, nil
	}
	return c.call(ctx, append([]string{"move", "./" + m.from, "--symbol=" + m.symbol, "--to=" + m.to}, flags...)...)
}

func (move) repeats(_, _ answer) bool { return true }

// isRequired reports whether ctx says that the language forbids a move: it would make an import cycle, or hide a private name from its users.
func (f failure) isRequired() bool {
	return slices.ContainsFunc([]string{"import cycle", "is private to its", "is not public"}, func(cause string) bool { return strings.Contains(f.Message, cause) })
}

// sampleMoves draws top-level symbols, or files, and sends them the three ways in turn.
// Where there are too few, each is drawn again for another destination.
func (c *checkout) sampleMoves(kind string) (tries []try) {
	sources := slices.DeleteFunc(c.sources(), func(name string) bool { return lang.For(name).Rules().Move == nil })
	var pool []move
	for _, name := range sources {
		if kind == "files" {
			pool = append(pool, move{from: name})
			continue
		}
		for _, s := range lang.Parse(name, text.Plain(c.original[name].src)).Outline.Symbols {
			if m := (move{from: name, symbol: s.Name}); s.Parent == facts.ModuleIndex && s.Name == s.Qualified && s.Kind != api.KindNamespace && !slices.Contains(pool, m) {
				pool = append(pool, m)
			}
		}
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	ways := []string{beside, existing, newFolder}
	for i := 0; i < *size && len(pool) > 0; i++ {
		round, n := i/len(pool), i%len(pool)
		m := pool[n]
		m.aim(ways[(round+n)%len(ways)], fmt.Sprint(strings.ToLower(suffix), kind[:1], i), sources, random)
		tries = append(tries, m)
	}
	return tries
}

// aim chooses the destination. A Java type keeps the name of its file, so it always changes its folder.
func (m *move) aim(way, fresh string, sources []string, random *rand.Rand) {
	dir, base, ext := path.Dir(m.from), path.Base(m.from), path.Ext(m.from)
	namesFile := lang.For(m.from).Rules().Rename.NamesFile
	takesFolder := m.symbol == "" || namesFile
	if namesFile && m.symbol != "" {
		base = m.symbol + ext
	} else if !takesFolder {
		base = "part" + ext
	}
	others := slices.DeleteFunc(slices.Clone(sources), func(name string) bool {
		return name == m.from || path.Ext(name) != ext || (path.Dir(name) == dir) == takesFolder || takesFolder && slices.Contains(sources, path.Join(path.Dir(name), base))
	})
	switch {
	case way == existing && len(others) > 0:
		if m.to = others[random.IntN(len(others))]; takesFolder {
			m.to = path.Join(path.Dir(m.to), base)
		}
	case way == newFolder || namesFile:
		way, m.to = newFolder, path.Join(dir, fresh, base)
	case takesFolder: // what the name ends in may mean something
		way, m.to = beside, path.Join(dir, fresh+base)
	default:
		way, m.to = beside, path.Join(dir, fresh+ext)
	}
	m.way = way
}
