package move

import (
	"path"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/moving"
)

func (m *mover) moveSymbols() error {
	id, err := m.work.View.FindFile(m.File)
	if err != nil {
		return err
	}
	from := m.work.Open(m.work.View.Path(id))
	language := moverOf(from.Path)
	if language == nil {
		return refusal.Invalid("ctx moves symbols in Python, TypeScript, JavaScript, Go, Rust, Java, Kotlin, C# and PHP, and %s is none of them. Move the code with `ctx patch`.", from.Path)
	}
	m.involve(m.turnTo(language))
	if err := checkSyntax(from); err != nil {
		return err
	}
	symbols, err := m.pick(from)
	if err != nil {
		return err
	}
	to, err := m.destination(from)
	if err != nil {
		return err
	}
	m.words = moving.Names(symbols)
	if err := language.MoveSymbols(m.work, from, to, symbols); err != nil {
		return err
	}
	for _, name := range m.words {
		m.doubtScripts(from, name)
	}
	return nil
}

// pick returns the symbols that the request names, each with those that share its id.
func (m *mover) pick(f *moving.File) (symbols []*facts.Symbol, err error) {
	outline, hash := f.Facts().Outline, m.Hash
	for name := range strings.SplitSeq(m.Symbol, ",") {
		name = strings.TrimSpace(name)
		n, err := symid.Pick(f.Path, outline, name, hash)
		if matches := symid.Match(f.Path, outline, name); refusal.Is(err, api.AmbiguousTarget) && shareID(outline, matches) {
			n, err = matches[0], nil
		}
		if err != nil {
			return nil, err
		}
		picked := &outline.Symbols[n]
		if picked.Kind == api.KindSection {
			return nil, f.Refuse(api.InvalidRequest, picked.NameSpan.Start, "%s is no code, so it moves only with its file.", picked.Qualified)
		}
		if picked.Parent != facts.ModuleIndex {
			return nil, f.Refuse(api.InvalidRequest, picked.NameSpan.Start, "only a top-level symbol can move, and %s lies in %s. Move that, or use `ctx patch`.",
				picked.Qualified, outline.Symbols[picked.Parent].Qualified)
		}
		for i := range outline.Symbols {
			if s := &outline.Symbols[i]; s.Qualified == picked.Qualified && s.Parent == facts.ModuleIndex {
				symbols = append(symbols, s)
			}
		}
		hash = "" // it is that of the first
	}
	return symbols, nil
}

func shareID(outline *facts.Outline, symbols []int) bool {
	for _, n := range symbols {
		if outline.Symbols[n].Qualified != outline.Symbols[symbols[0]].Qualified {
			return false
		}
	}
	return len(symbols) > 0
}

func (m *mover) destination(from *moving.File) (*moving.File, error) {
	name, err := m.project.Repo.Resolve(m.To)
	switch {
	case err != nil:
		return nil, err
	case name == from.Path:
		return nil, refusal.Invalid("%s is in %s already. Name another file in `to`.", m.Symbol, name)
	case m.project.Repo.IsFolder(name) || !m.work.InFamily(lang.For(from.Path).Family(), name):
		return nil, refusal.Invalid("a symbol moves into a file of its own language, and %s is none. Give a path that ends in %s.", name, path.Ext(from.Path))
	}
	to := m.work.Open(name)
	if to.Host() != nil {
		return nil, refusal.Invalid("no other file could import code from %s. Move it to a module, or use `ctx patch`.", name)
	}
	if to.New {
		return to, nil
	}
	if _, err := m.work.View.FindFile(name); err != nil {
		return nil, err
	}
	return to, checkSyntax(to)
}
