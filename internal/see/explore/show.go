package explore

import (
	"cmp"
	"context"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/see/read"
)

// Show finds symbols by name and returns their text, and nothing around it.
func Show(ctx context.Context, p *project.Project, req api.ShowRequest) (*api.ShowResult, error) {
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	result, seen := &api.ShowResult{Symbols: []api.ShownSymbol{}}, map[api.Symbol]bool{}
	for _, name := range req.Symbols {
		symbols, err := show(ctx, p, v, name, req.LineHashes)
		if err != nil {
			return nil, err
		}
		for _, s := range symbols {
			if !seen[s.Entry] {
				result.Symbols, seen[s.Entry] = append(result.Symbols, s), true
			}
		}
	}
	return result, nil
}

// show returns what one name means. The index has no sections, and of an inner symbol only its owner, so those are read from their file.
func show(ctx context.Context, p *project.Project, v *index.View, name string, lineHashes bool) (all []api.ShownSymbol, err error) {
	alone := func(path, name string) ([]api.ShownSymbol, error) {
		shown, err := read.Read(ctx, p, api.ReadRequest{File: path, Symbol: name, LineHashes: lineHashes})
		if err != nil {
			return nil, err
		}
		return []api.ShownSymbol{{Entry: *shown.Symbol, File: shown.File, Content: shown.Content}}, nil
	}
	path, rest := symid.Split(name, p.Repo.IsFile)
	if p.Repo.IsFile(name) || rest == "" || strings.HasSuffix(rest, facts.ModuleName) {
		return nil, refusal.Invalid("%s is no symbol. Use `%s`.", name, text.Command("ctx", "read", cmp.Or(path, name)))
	}
	if _, indexed := v.Lookup(path); (!indexed || lang.For(path) == nil) && p.Repo.IsFile(path) {
		return alone(path, rest)
	}
	symbols, err := v.Find(name)
	if err != nil {
		return nil, err
	}
	if path := v.Path(symbols[0].File); len(symid.Match(path, v.Outline(symbols[0].File), name)) == 0 {
		return alone(path, name)
	}
	for _, sym := range symbols {
		request, err := readOf(v, sym, lineHashes)
		if err != nil {
			return nil, err
		}
		shown, err := read.Read(ctx, p, request)
		if err != nil {
			return nil, err
		}
		all = append(all, api.ShownSymbol{Entry: entryOf(v, sym), File: shown.File, Content: shown.Content})
	}
	return all, nil
}

// readOf returns the request that reads a symbol. Its anchor makes the read refuse lines that have changed since they were hashed.
func readOf(v *index.View, sym index.Sym, lineHashes bool) (api.ReadRequest, error) {
	doc, err := v.Source(sym.File)
	if err != nil {
		return api.ReadRequest{}, err
	}
	s := v.Symbol(sym)
	lines := text.LineRange{First: s.StartLine, Last: s.EndLine, Anchor: doc.Anchor(s.StartLine, s.EndLine)}
	return api.ReadRequest{File: v.Path(sym.File), Lines: lines.String(), LineHashes: lineHashes}, nil
}
