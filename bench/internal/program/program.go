// Package program is the frame of a benchmark that must tidy up when it is interrupted.
package program

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"
)

// Main calls run with a context that a signal cancels, or prints the usage if the flags are not complete.
func Main(complete bool, run func(context.Context) error) {
	if !complete {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if stop(); err != nil {
		log.Fatal(err)
	}
}
