// Package move takes a symbol, a file or a folder to another place, or refuses.
//
// The language's moving.Mover says what must change. This package settles what that is unsure of, makes an
// ordinary edit plan, and before it is run lays it over the index: every name and import must bind as it did.
package move

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/unindexed"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/project"
)

// Move moves what the request names, and makes every import follow.
func Move(ctx context.Context, p *project.Project, req api.MoveRequest) (*api.MoveResult, error) {
	m := &mover{MoveRequest: req, project: p, sites: []api.Site{}, shown: map[*text.Doc]*text.Doc{}}
	edited, err := edit.Run(ctx, p, edit.Job{Format: "move", DryRun: req.DryRun}, func() (*edit.Plan, error) { return m.plan(ctx) })
	if err != nil {
		return nil, err
	}
	return &api.MoveResult{Result: *edited, Sites: m.sites, Notes: m.work.Notes}, nil
}

// A mover is one request at work.
type mover struct {
	api.MoveRequest
	project   *project.Project
	work      *moving.Work
	languages []moving.Mover // those that had a part in it
	words     []string       // what the plan rests on a search for
	outside   *unindexed.Account
	sites     []api.Site
	skipped   bool // some doubt was left as it is
	warnings  []string
	shown     map[*text.Doc]*text.Doc // each file that has a site, masked
}

func (m *mover) plan(ctx context.Context) (*edit.Plan, error) {
	if m.File == "" || m.To == "" {
		return nil, refusal.Invalid("a move needs what to move and where to, as in `ctx move src/utils.ts:parse --to src/parse.ts`.")
	}
	view, err := m.project.Working(ctx)
	if err != nil {
		return nil, err
	}
	m.work = moving.NewWork(graph.New(view), m.project.Repo)
	m.work.Follows = func(name string) bool { return moverOf(name) != nil }
	if err := m.listUnindexed(ctx); err != nil {
		return nil, err
	}
	if file, symbol := symid.Split(m.File, m.project.Repo.IsFile); m.Symbol == "" && file != "" && !m.exists(m.File) {
		m.File, m.Symbol = file, symbol
	}
	move := m.moveFiles
	if m.Symbol != "" {
		move = m.moveSymbols
	}
	if stopped := m.work.Graph.Ask(ctx, func() { err = move() }); stopped != nil {
		return nil, stopped
	}
	if m.work.Err != nil {
		return nil, m.work.Err
	}
	if err != nil {
		return nil, err
	}
	open, err := m.settle()
	if err != nil {
		return nil, err
	}
	if err := m.work.Finish(func(f *moving.File) moving.Mover { return m.turnTo(moverOf(f.Path)) }); err != nil {
		return nil, err
	}
	// What no choice can mend is told before the choices.
	if err := m.check(ctx); err != nil {
		return nil, err
	}
	if len(open) > 0 {
		return nil, m.refuseDoubts(open)
	}
	if err := m.checkSparse(ctx); err != nil {
		return nil, err
	}
	return &edit.Plan{Changes: changesOf(m.work), Search: m.words, Prune: leftFolders(m.work), Warnings: m.warnings}, nil
}

func (m *mover) exists(name string) bool {
	return m.project.Repo.IsFile(name) || m.project.Repo.IsFolder(name)
}

// moverOf returns the Mover for the file at a path, or nil.
func moverOf(name string) moving.Mover {
	if l := lang.For(name); l != nil {
		return l.Rules().Move
	}
	return nil
}

// turnTo returns a language's Mover, after which the work follows the files of that Mover alone.
func (m *mover) turnTo(language moving.Mover) moving.Mover {
	m.work.Follows = func(name string) bool { return moverOf(name) == language }
	return language
}

func (m *mover) involve(language moving.Mover) {
	if !slices.Contains(m.languages, language) {
		m.languages = append(m.languages, language)
	}
}

// checkSyntax refuses a file whose statements cannot be told apart for sure.
func checkSyntax(f *moving.File) error {
	if errs := f.Facts().Outline.Errors; len(errs) > 0 {
		at := errs[0].Span.Start
		return f.Refuse(api.SyntaxError, at, "ctx cannot parse %s (%s), so it cannot tell what a move would break. Mend that line, or move the code with `ctx patch`.", f.At(at), errs[0].Message)
	}
	return nil
}
