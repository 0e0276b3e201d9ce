package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/ctx/ctx/internal/base/proc"
)

// interruptGrace is how long an operation has to stop by itself. It is longer than its children have.
const interruptGrace = 500 * time.Millisecond

// interruptible turns Ctrl-C into a cancellation, so that an edit finishes or rolls back and no child
// process is left behind. An operation that goes on computing is ended with the process, once
// nothing is held. Call finished before printing its outcome.
func (a *app) interruptible(parent context.Context) (ctx context.Context, finished func()) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var outcome sync.Once // is printed by the operation or here, and never by both
	disarm := context.AfterFunc(ctx, func() {
		time.Sleep(interruptGrace)
		proc.Quit(func() {
			outcome.Do(func() {
				a.report(parent, fmt.Errorf("%w. An edit is applied wholly or not at all, and `ctx log` shows which", context.Canceled))
				os.Exit(exitFailure)
			})
		})
	})
	return ctx, func() {
		outcome.Do(func() {})
		disarm()
		stop()
	}
}
