package move

import (
	"context"
	"slices"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit/unindexed"
)

// listUnindexed gives the work the project's own source files that the index leaves out, and warns of what it cannot look into.
func (m *mover) listUnindexed(ctx context.Context) (err error) {
	if m.outside, err = unindexed.List(ctx, m.project, m.work.View, m.work.Follows); err != nil {
		return err
	}
	for _, f := range m.outside.Files {
		if !f.Foreign && !f.Absent() {
			m.work.Unindexed = append(m.work.Unindexed, f.Path)
		}
	}
	if len(m.outside.Unsearched) > 0 {
		m.warnings = append(m.warnings, "not searched: "+text.Some(m.outside.Unsearched))
	}
	return nil
}

// checkSparse refuses while a file outside the sparse checkout may depend on what moves, since no edit can reach it.
func (m *mover) checkSparse(ctx context.Context) error {
	if m.Uncertain == choiceSkip {
		return nil
	}
	absent := slices.DeleteFunc(slices.Clone(m.outside.Files), func(f unindexed.File) bool {
		return !f.Absent() || !slices.Contains(m.languages, moverOf(f.Path))
	})
	var users []string
	unread, err := unindexed.Read(ctx, m.project.Repo, absent, func(f unindexed.File, raw []byte) {
		if slices.ContainsFunc(m.words, func(word string) bool { return text.HasWord(raw, word) }) {
			users = append(users, f.Path)
		}
	})
	if users = append(users, unread...); err != nil || len(users) == 0 { // what cannot be read may hold anything
		return err
	}
	return refusal.New(api.UncertainReferences, "files outside the sparse checkout may use what moves: %s. Bring them in with `git sparse-checkout add`, or leave them as they are with --uncertain skip.", text.Some(users))
}
