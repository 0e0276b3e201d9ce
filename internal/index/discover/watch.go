package discover

import (
	"context"
	"sync"
)

// A Watch keeps the last listing of a working tree, and reads again only where the system
// reports a change. Its zero value is not started, and it is safe for concurrent use.
type Watch struct {
	mu       sync.Mutex
	notifier *notifier
	last     *Listing
}

// Start watches the tree at root until ctx ends, if the system can.
func (w *Watch) Start(ctx context.Context, root string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.notifier != nil {
		return
	}
	w.notifier = newNotifier(root)
	context.AfterFunc(ctx, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.stop()
	})
}

func (w *Watch) stop() {
	w.notifier.close()
	w.notifier, w.last = nil, nil
}

// Working returns what s.Working would, or nil if the tree is not being watched.
// It is the very same listing as before if nothing has changed.
func (w *Watch) Working(ctx context.Context, s *Selector) (listing *Listing, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.notifier == nil {
		return nil, nil
	}
	listing, err = s.update(ctx, w.last, w.notifier.drain(), w.notifier.add)
	// A walk that broke off has used up the reports, and leaves no listing.
	if w.last = listing; w.notifier.exhausted() {
		w.stop() // the user's other programs need watches too
	}
	return listing, err
}
