package rename

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
)

func (r *renaming) pickTarget() error {
	name, symbol := r.File, r.Symbol
	if path, rest := symid.Split(name, r.project.Repo.IsFile); symbol == "" && path != "" {
		name, symbol = path, rest
	}
	if symbol == "" {
		return refusal.Invalid("say which symbol of %s to rename, with `symbol`. `ctx outline` lists them.", name)
	}
	file, err := r.view.FindFile(name)
	if err != nil {
		return err
	}
	if _, err := r.view.Source(file); err != nil {
		return err
	}
	r.view = r.view.RevealIn(file, symbol, r.Hash)
	r.graph = graph.New(r.view)
	outline := r.view.Outline(file)
	n, err := symid.Pick(r.view.Path(file), outline, symbol, r.Hash)
	if matches := symid.Match(r.view.Path(file), outline, symbol); refusal.Is(err, api.AmbiguousTarget) {
		if r.twins = twinsAmong(outline, matches, r.Hash); len(r.twins) > 0 {
			n, err = r.twins[0], nil
		} else if r.oneGroup(file, matches) {
			n, err = matches[0], nil
		}
	}
	if err != nil {
		return err
	}
	if s := outline.Symbols[n]; s.Parent != facts.ModuleIndex && bearsTypeName(&s, &outline.Symbols[s.Parent]) {
		n = s.Parent
	}
	r.target, r.old = rules.SymbolOf(r.graph, index.Sym{File: file, N: n}), outline.Symbols[n].Name
	r.language = lang.For(r.view.Path(file))
	r.rules = &r.language.Rules().Rename
	r.preferField()
	return nil
}

// preferField takes the field for the target in place of a method that must bear its name.
func (r *renaming) preferField() {
	fieldOf, file := r.innerRules().FieldOf, r.target.File.ID
	if fieldOf == nil {
		return
	}
	if n, ok := fieldOf(r.target); ok {
		r.view = r.view.Revealing(file, n)
		r.graph = graph.New(r.view)
		r.target = rules.SymbolOf(r.graph, index.Sym{File: file, N: r.view.Outline(file).NamedAt(r.view.Inner(file).Symbols[n].NameSpan.Start)})
	}
}

// twinsAmong returns the matches that have the hash, if they are parameters or fields with one id.
// Overloads repeat a parameter, or a member of its type, word for word, so no request could pick one of them.
func twinsAmong(outline *facts.Outline, matches []int, hash string) []int {
	twins := slices.DeleteFunc(slices.Clone(matches), func(n int) bool { return !strings.HasPrefix(outline.Symbols[n].Hash, strings.ToLower(hash)) })
	if slices.ContainsFunc(twins, func(n int) bool {
		s := &outline.Symbols[n]
		return s.Kind != api.KindParameter && s.Kind != api.KindField || s.Qualified != outline.Symbols[twins[0]].Qualified
	}) {
		return nil
	}
	return twins
}

// oneGroup reports whether it makes no difference which of some symbols is renamed.
func (r *renaming) oneGroup(file index.FileID, symbols []int) bool {
	members := groupOf(r.graph, index.Sym{File: file, N: symbols[0]}).places
	return !slices.ContainsFunc(symbols, func(n int) bool { return !members[placeOf(r.view, index.Sym{File: file, N: n})] })
}

// bearsTypeName reports whether member is a constructor that is called what its type is.
func bearsTypeName(member, owner *facts.Symbol) bool {
	return member.Kind == api.KindConstructor && member.Name == owner.Name
}

// checkNames refuses a name that cannot be given up, or cannot be taken.
func (r *renaming) checkNames() error {
	id := r.view.ID(r.target.Sym)
	reserved := func(name string) bool { return r.rules.Reserved != nil && r.rules.Reserved(r.target, name) }
	switch {
	case r.To == r.old:
		return refusal.Invalid("%s has that name already. Choose another.", id)
	case r.target.Kind == api.KindConstructor || reserved(r.old) || !r.validName(r.old):
		return refusal.Invalid("the language fixes the name of %s, or it is no identifier. Change it with `ctx patch`.", id)
	case !r.validName(r.To):
		return refusal.New(api.NameConflict, "%q is a keyword, or no identifier, in %s. Choose another name.", r.To, r.language.Name())
	case reserved(r.To):
		return refusal.New(api.NameConflict, "the language gives %q a meaning of its own. Choose another name.", r.To)
	}
	return nil
}

func (r *renaming) validName(name string) bool {
	if r.rules.ValidName != nil {
		return r.rules.ValidName(r.target, name)
	}
	return r.language.ValidName(name)
}

// rulesOf returns the rename rules of a file's language.
func rulesOf(path string) *rules.Rename { return &lang.Rules(languageOf(path)).Rename }
