package history

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
)

// A Miner reads the histories of one repository. It keeps each commit's diff,
// so that overlapping windows are cheap. It serves one goroutine at a time.
type Miner struct {
	p     *project.Project
	diffs map[string]*diff
}

// NewMiner returns a Miner that starts from the cached diffs.
func NewMiner(p *project.Project) *Miner {
	m := &Miner{p, map[string]*diff{}}
	if r, ok := p.Index.Recall(diffCache, p.Repo.GitLayout().Prefix); ok {
		decodeDiffs(r, m.diffs)
	}
	return m
}

// At returns the history that ends with commit, whose files tree holds.
func (m *Miner) At(ctx context.Context, commit string, tree *index.View) (*History, error) {
	return m.read(ctx, commit).history(tree), ctx.Err()
}

// A span is the commits that a History is made from.
type span struct {
	links []link
	diffs []*diff // of the first links
	gap   Gap
}

func (m *Miner) read(ctx context.Context, commit string) span {
	links, gap := m.ancestry(ctx, commit)
	diffs, err := m.window(ctx, links)
	if err != nil {
		gap = Unreadable
	}
	return span{links, diffs, gap}
}

// history needs no tree if there are no diffs.
func (s span) history(tree *index.View) *History {
	trails, commits := replay(s.diffs, func(path string) *facts.Outline {
		if id, ok := tree.Lookup(path); ok {
			return tree.Outline(id)
		}
		return nil
	})
	for age := range commits {
		commits[age].Message = s.links[age].message
	}
	return assemble(trails, commits, s.gap)
}

func shallowCommits(p *project.Project) []byte {
	list, _ := os.ReadFile(filepath.Join(p.Repo.GitLayout().CommonDir, "shallow")) // absent in a full clone
	return list
}

// ancestry lists the first parents from commit backwards. The first commit of
// all is left out: that everything was added together says nothing.
func (m *Miner) ancestry(ctx context.Context, commit string) ([]link, Gap) {
	out, err := m.p.Repo.Git(ctx, "rev-list", "--first-parent", "--format=%B%x00", "--encoding=UTF-8", "--max-count="+strconv.Itoa(maxCommits+1),
		"--end-of-options", commit, "--")
	var ids, messages []string
	for entry := range strings.SplitSeq(string(out), "\x00\n") {
		if id, message, ok := strings.Cut(strings.TrimPrefix(entry, "commit "), "\n"); ok {
			ids, messages = append(ids, id), append(messages, message[:min(len(message), maxMessage)])
		}
	}
	if err != nil || len(ids) == 0 {
		return nil, Unreadable
	}
	links := make([]link, len(ids)-1)
	for i := range links {
		links[i] = link{ids[i], ids[i+1], messages[i]}
	}
	if len(links) < maxCommits && strings.Contains(string(shallowCommits(m.p)), ids[len(links)]) {
		return links, Shallow
	}
	return links, ""
}

// window returns the diffs of the first links, up to maxPatch. It asks git for those that it lacks.
func (m *Miner) window(ctx context.Context, links []link) ([]*diff, error) {
	var window []*diff
	size := 0
	// extend takes in the diffs that are known, and reports whether more are wanted.
	extend := func() bool {
		for len(window) < len(links) && size <= maxPatch {
			d := m.diffs[links[len(window)].commit]
			if d == nil {
				return true
			}
			if size += d.size; size <= maxPatch {
				window = append(window, d)
			}
		}
		return false
	}
	if !extend() {
		return window, nil
	}
	missing := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return m.diffs[l.commit] != nil })
	err := readDiffs(ctx, m.p.Repo, missing, func(commit string, d *diff) bool {
		m.diffs[commit] = d
		return extend()
	})
	return window, err
}
