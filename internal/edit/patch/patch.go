// Package patch turns the requests of `ctx patch` and `ctx insert` into plans.
// It reads only the files that a request names, and needs no index.
package patch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/project"
)

// A form is a way to edit. Its value is the word that receipts and telemetry record.
type form string

const (
	noForm      form = ""
	bodyForm    form = "body"
	linesForm   form = "lines"
	oldNewForm  form = "old-new"
	besideForm  form = "insert"
	importsForm form = "imports"
	batchForm   form = "batch"
)

// Patch carries out a request, or previews it.
func Patch(ctx context.Context, p *project.Project, req api.PatchRequest) (*api.EditResult, error) {
	if len(req.Diff) > 0 {
		return applyDiff(ctx, p, req)
	}
	own, _ := formOf(&req.Edit)
	if len(req.Patches) > 0 {
		own = batchForm
	}
	return edit.Run(ctx, p, edit.Job{Format: string(cmp.Or(own, "patch")), DryRun: req.DryRun}, func() (*edit.Plan, error) {
		edits, err := editsOf(req)
		if err != nil {
			return nil, err
		}
		b := newBuilder(p)
		for i, e := range edits {
			if err := b.add(e); err != nil {
				return nil, within(err, i, len(req.Patches))
			}
		}
		return b.finish(req.Guards)
	})
}

// editsOf returns the members of a batch with what they inherit, or the request's own edit.
func editsOf(req api.PatchRequest) ([]api.Edit, error) {
	if len(req.Patches) == 0 {
		return []api.Edit{req.Edit}, edit.CheckCount(len(req.Lines))
	}
	own, err := formOf(&req.Edit)
	if err != nil || own != noForm && own != importsForm || req.Symbol != "" || req.Hash != "" {
		return nil, refusal.Invalid("the request has patches and an edit of its own. Move that into patches.")
	}
	edits, count := make([]api.Edit, len(req.Patches)), 0
	for i, e := range req.Patches {
		if e.File == "" && !strings.HasPrefix(e.Symbol, "./") {
			e.File = req.File
		}
		if e.File == req.File && len(e.Lines) > 0 {
			e.Snapshot = cmp.Or(e.Snapshot, req.Snapshot)
		}
		edits[i], count = e, count+max(1, len(e.Lines))
	}
	if own == importsForm {
		edits = append(edits, api.Edit{File: req.File, Imports: req.Imports})
	}
	return edits, edit.CheckCount(count)
}

// within says which member of a batch of n was refused.
func within(err error, i, n int) error {
	if e := refusal.As(err); e != nil && i < n {
		e.Message = fmt.Sprintf("patches[%d]: %s", i, e.Message)
	}
	return err
}

// formOf tells which way an edit takes, and refuses fields that do not go together.
func formOf(e *api.Edit) (form, error) {
	var forms []form
	adds := e.Before != nil || e.After != nil
	if adds && e.New != nil || e.Before != nil && e.After != nil {
		return noForm, refusal.Invalid("the edit has more than one of new, before and after. Give one, or put each in patches.")
	}
	for _, f := range []struct {
		form  form
		given bool
	}{
		{bodyForm, e.Body != nil}, {bodyForm, e.Delete}, {linesForm, len(e.Lines) > 0},
		{oldNewForm, e.Old != nil || e.New != nil || e.All}, {besideForm, adds && e.Old == nil},
	} {
		if f.given {
			forms = append(forms, f.form)
		}
	}
	switch {
	case len(forms) > 1:
		return noForm, refusal.Invalid("the edit mixes body, delete, lines or old and new. Give one, or put each in patches.")
	case len(forms) == 1:
		return forms[0], nil
	case len(e.Imports) > 0 && e.Symbol == "":
		return importsForm, nil
	}
	return noForm, nil
}

func (b *builder) add(e api.Edit) error {
	f, err := formOf(&e)
	switch {
	case err != nil:
		return err
	case f == noForm:
		return refusal.Invalid("the request changes nothing. Give symbol, hash and body; or lines; or old and new; or patches; or a diff.")
	case e.Snapshot != "" && f != linesForm:
		return refusal.Invalid("snapshot says where line hashes come from, and the edit has none. Leave it out.")
	}
	locateEdit(&e, b.p)
	d, err := b.draft(e.File, f == oldNewForm && e.Old != nil && *e.Old == "")
	if err != nil {
		return err
	}
	if f == oldNewForm && e.Old != nil && e.Symbol == "" {
		d.turnOuter(*e.Old)
	}
	d.imports = append(d.imports, e.Imports...)
	symbol, err := d.target(e, f)
	if err != nil {
		return err
	}
	switch f {
	case bodyForm:
		if e.Delete {
			return d.deleteSymbol(symbol)
		}
		return d.replaceBody(symbol, *e.Body)
	case linesForm:
		b.plan.LineHashes = true
		return d.editLines(symbol, e.Lines, e.Snapshot)
	case oldNewForm:
		return d.replaceText(symbol, e)
	case besideForm:
		return d.addBeside(symbol, e.After != nil, *cmp.Or(e.After, e.Before))
	default:
		return nil
	}
}

// locateEdit takes the file from a symbol id, given as the symbol or in the file's place.
func locateEdit(e *api.Edit, p *project.Project) {
	if e.File == "" {
		e.File, _ = symid.Split(e.Symbol, p.Repo.IsFile)
	} else if e.Symbol == "" && strings.Contains(e.File, ":") && !p.Repo.IsFile(e.File) {
		if path, name := symid.Split(e.File, p.Repo.IsFile); p.Repo.IsFile(path) {
			e.File, e.Symbol = path, name
		}
	}
	if strings.HasSuffix(e.Symbol, facts.ModuleName) {
		e.Symbol, e.Hash = "", ""
	}
}

// target returns the symbol that an edit is confined to, or nil for the whole file.
func (d *draft) target(e api.Edit, f form) (*facts.Symbol, error) {
	switch {
	case e.Symbol == "" && f == besideForm:
		return nil, refusal.Invalid("before and after need a place. Give old, or symbol and hash.")
	case e.Symbol == "" && (f == bodyForm || e.Hash != ""):
		return nil, refusal.Invalid("the symbol is missing. Name it as `ctx outline` does; code outside any symbol is edited with lines, or old and new.")
	case e.Symbol == "":
		return nil, nil
	case e.Hash == "" && (f == bodyForm || f == besideForm):
		return nil, d.needHash("hash", e.Symbol)
	}
	return d.pick(e.Symbol, e.Hash, f == linesForm)
}
