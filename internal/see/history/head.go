package history

import (
	"context"
	"sync"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
)

// Head returns the history of the commit that is checked out. While that commit
// stays, it comes from a cache and starts no process. What git cannot tell is a Gap.
func Head(ctx context.Context, p *project.Project) (*History, error) {
	return StartHead(ctx, p).Finish(ctx)
}

// A Pending is Head under way, so that git can work while the index is refreshed.
type Pending struct {
	p       *project.Project
	cancel  context.CancelFunc
	running sync.WaitGroup

	ready     *History // if nothing is left to do
	head, key string
	miner     *Miner
	span      span
}

// StartHead begins Head. The caller must Finish or Stop it.
func StartHead(ctx context.Context, p *project.Project) *Pending {
	h := &Pending{p: p}
	ctx, h.cancel = context.WithCancel(ctx)
	h.running.Go(func() {
		var err error
		if h.head, err = p.Repo.Head(ctx); h.head == "" || err != nil {
			h.ready = &History{Gap: NoGit}
			return
		}
		h.key = h.head + p.Repo.GitLayout().Prefix + text.Sum(shallowCommits(p))
		if r, ok := p.Index.Recall(historyCache, h.key); ok {
			if h.ready = decodeHistory(r); h.ready != nil {
				return
			}
		}
		h.miner = NewMiner(p)
		h.span = h.miner.read(ctx, h.head)
	})
	return h
}

// Stop ends git if it still runs. It may follow Finish.
func (h *Pending) Stop() {
	h.cancel()
	h.running.Wait()
}

// Finish returns the history.
func (h *Pending) Finish(ctx context.Context) (*History, error) {
	h.running.Wait()
	if h.cancel(); h.ready != nil || ctx.Err() != nil {
		return h.ready, ctx.Err()
	}
	var tree *index.View
	if len(h.span.diffs) > 0 {
		var err error
		if tree, err = h.p.At(ctx, h.head); err != nil {
			return &History{Gap: Unreadable}, ctx.Err()
		}
	}
	history := h.span.history(tree)
	if len(h.span.links) > 0 || history.Gap != Unreadable { // else git did not run at all, which may pass
		h.p.Index.Keep(historyCache, h.key, history.encode)
		h.p.Index.Keep(diffCache, h.p.Repo.GitLayout().Prefix, func(w *wire.Writer) { encodeDiffs(w, h.span.links, h.miner.diffs) })
	}
	return history, nil
}
