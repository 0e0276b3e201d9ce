package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/workspace"
)

// A ctxUser has the tools of `ctx mcp`.
type ctxUser struct {
	bill
	server *sdk.ClientSession
	// previews is not charged. It keeps the script to the edits that give the commit's own blank lines and comments.
	previews *workspace.Workspace
}

func (u *ctxUser) call(ctx context.Context, s step, tool string, arguments json.RawMessage) (reply string, refused bool, err error) {
	result, err := u.server.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "", false, err
	}
	for _, content := range result.Content {
		if part, ok := content.(*sdk.TextContent); ok {
			reply += part.Text
		}
	}
	u.charge(s, tool, arguments, reply)
	return reply, result.IsError, nil
}

// look shows all symbols by name. If a name is ambiguous it pays for the refusal, and asks again with ids.
func (u *ctxUser) look(ctx context.Context, t *task) error {
	var request api.ShowRequest
	var ids []string
	for _, f := range t.files {
		for _, s := range f.symbols {
			request.Symbols, ids = append(request.Symbols, s.Qualified), append(ids, facts.ID(f.path, s.Qualified))
		}
		if len(f.landmarks) > 0 {
			search := api.GrepRequest{Pattern: strings.Join(f.landmarks, "|"), Paths: []string{f.path}, Context: f.reach}
			if _, _, err := u.call(ctx, looking, "grep", encode(search)); err != nil {
				return err
			}
		}
	}
	for len(ids) > 0 {
		reply, refused, err := u.call(ctx, looking, "read", encode(request))
		if err != nil || !refused && showsAll(reply, t) {
			return err
		}
		asked := slices.Clone(request.Symbols)
		for i, id := range ids {
			if !refused || strings.Contains(reply, id) {
				request.Symbols[i] = id
			}
		}
		if slices.Equal(asked, request.Symbols) {
			if slices.Equal(asked, ids) {
				return fmt.Errorf("read does not show %q: %s", ids, text.Clip(reply, 200))
			}
			request.Symbols = slices.Clone(ids)
		}
	}
	return nil
}

func showsAll(reply string, t *task) bool {
	return !slices.ContainsFunc(t.files, func(f *file) bool {
		return slices.ContainsFunc(f.symbols, func(s *facts.Symbol) bool { return !strings.Contains(reply, s.Hash) })
	})
}

// edit sends the whole change as one patch, and returns whether its tests passed.
func (u *ctxUser) edit(ctx context.Context, t *task, verify bool) (passed bool, err error) {
	request, most := api.PatchRequest{Proving: api.Proving{Verify: verify}}, 0
	for _, f := range t.files {
		edits := f.edits(f.symbols)
		preview, err := u.previews.Patch(ctx, api.PatchRequest{Patches: edits, DryRun: true})
		if err != nil || preview.Files[0].AfterSHA256 != text.Sum([]byte(f.after)) {
			edits = f.edits(nil)
		}
		if request.Patches = append(request.Patches, edits...); len(edits) > max(most, 1) {
			request.File, most = f.path, len(edits)
		}
	}
	for i, e := range request.Patches {
		if e.File == request.File {
			request.Patches[i].File = ""
		}
	}
	if len(request.Patches) == 1 {
		request.Edit, request.Patches = request.Patches[0], nil
	}
	reply, refused, err := u.call(ctx, editing, "patch", encode(request))
	if refused {
		return false, fmt.Errorf("patch was refused: %s", reply)
	}
	if at := strings.Index(reply, "\nverify "); at >= 0 {
		u.tokens[editing] -= count(reply[at:])
		u.tokens[testing] += count(reply[at:])
	}
	return strings.Contains(reply, "\nverify passed"), err
}

// edits quotes old and new text as the plain user does, except in those of symbols for which naming the symbol is shorter.
func (f *file) edits(symbols []*facts.Symbol) []api.Edit {
	var edits []api.Edit
	rest := f.hunks
	for _, s := range symbols {
		outside := func(h hunk) bool { return h.first < s.StartLine-1 || h.end > s.EndLine }
		own := slices.DeleteFunc(slices.Clone(rest), outside)
		others := slices.DeleteFunc(slices.Clone(rest), func(h hunk) bool { return slices.Contains(own, h) })
		forms := [][]api.Edit{f.quoted(own, s), f.whole(s)}
		if len(own) == 0 || forms[1] == nil {
			forms = forms[:1]
		}
		form := slices.MinFunc(forms, func(a, b []api.Edit) int { return price(a) - price(b) })
		if len(own) > 0 && price(form)+price(f.quoted(others, nil)) < price(f.quoted(rest, nil)) {
			edits, rest = append(edits, form...), others
		}
	}
	return append(edits, f.quoted(rest, nil)...)
}

// price leaves out the file, which a batch names once.
func price(edits []api.Edit) (tokens int) {
	for _, e := range edits {
		e.File = ""
		tokens += count(string(encode(e)))
	}
	return tokens
}

// quoted returns hunks as old and new text, unique in the file or within a symbol. An addition does not repeat the old.
func (f *file) quoted(hunks []hunk, within *facts.Symbol) (edits []api.Edit) {
	low, high, name := 0, len(f.lines), ""
	if within != nil {
		low, high, name = within.StartLine-1, within.EndLine, within.Qualified
	}
	for _, h := range f.quotes(hunks, low, high) {
		old := f.text(h.first, h.end)
		e := api.Edit{File: f.path, Symbol: name, Old: &old}
		if below, ok := strings.CutPrefix(h.text, old); ok && old != "" {
			e.After = &below
		} else if above, ok := strings.CutSuffix(h.text, old); ok && old != "" {
			e.Before = &above
		} else {
			e.New = &h.text
		}
		edits = append(edits, e)
	}
	return edits
}

// whole returns the edit that gives a symbol its new text, if it is still there.
func (f *file) whole(s *facts.Symbol) []api.Edit {
	now := lang.Parse(f.path, text.Plain([]byte(f.after))).Outline.Symbols
	i := slices.IndexFunc(now, func(n facts.Symbol) bool { return n.Qualified == s.Qualified })
	if i < 0 {
		return nil
	}
	return []api.Edit{{File: f.path, Symbol: s.Qualified, Hash: s.Hash, Body: new(f.after[now[i].Span.Start:now[i].Span.End])}}
}
