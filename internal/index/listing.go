package index

import (
	"context"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/index/discover"
)

// listingCache holds the last listing of the working tree, with the token that git's monitor gave just before it.
const listingCache = "listing"

// List lists the working tree in the cheapest way there is: by this process's watch, by git's monitor, or by a scan.
func (x *Index) List(ctx context.Context) (*discover.Listing, error) {
	if listing, err := x.Memory.Watch.Working(ctx, x.Selector); listing != nil || err != nil {
		return listing, err
	}
	monitor := x.Repo.Monitor(ctx)
	if monitor == nil {
		return x.Selector.Working(ctx)
	}
	token, stored := "", make(chan *discover.Listing, 1)
	if r, ok := x.Recall(listingCache, monitor.Setting); ok {
		token = r.String()
		go func() { stored <- discover.DecodeListing(r) }()
	} else {
		stored <- nil
	}
	changed, now, err := monitor.Since(ctx, token)
	if err != nil {
		return x.Selector.Working(ctx)
	}
	old := <-stored
	listing, err := x.Selector.Update(ctx, old, changed)
	if err == nil && (listing != old || len(changed) > 0) {
		x.Keep(listingCache, monitor.Setting, func(w *wire.Writer) {
			w.String(now)
			listing.Encode(w)
		})
	}
	return listing, err
}
