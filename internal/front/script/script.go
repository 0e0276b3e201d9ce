// Package script runs JavaScript that calls ctx's operations.
//
// The engine has no memory cap and cannot interrupt a regular expression, so it
// runs in a child process that can be killed. It is given no way to reach files,
// processes or the network: it asks the parent to carry out each call.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/workspace"
)

// The caps on a script.
const (
	DefaultTimeout = 30 * time.Second
	maxOutput      = 4 << 20
	maxMemory      = 512 << 20
)

// ChildCommand is the hidden command of this program that calls Child.
const ChildCommand = "exec-child"

// Options say what a script may do.
type Options struct {
	AllowWrite, AllowRun bool
	// Atomic undoes the script's edits if it fails.
	Atomic  bool
	Timeout time.Duration
}

// A Result is what a script left behind.
type Result struct {
	OK     bool   `json:"ok"`
	Output string `json:"output"`
	// Receipts are those of the edits that it applied, oldest first.
	Receipts []string `json:"receipts"`
	// Returned is set if it returned a value, which nothing shows.
	Returned bool `json:"-"`
}

// Run runs source to its end. There is a result even if it fails; the refusal
// then lists the edits that are still applied.
func Run(ctx context.Context, w *workspace.Workspace, source string, options Options) (*Result, error) {
	r := &run{workspace: w, options: options, receipts: []string{}}
	if options.Atomic {
		defer proc.Hold()()
	}
	limited, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	err := r.converse(limited, source)
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = refusal.New(api.LimitExceeded, "the script ran longer than %v. Do less in it, or raise --timeout.", options.Timeout)
	}
	if err != nil {
		err = r.settle(context.WithoutCancel(ctx), err)
	}
	return &Result{err == nil, r.output.String(), r.receipts, r.returned}, err
}

// A run is the parent's side of one script.
type run struct {
	workspace *workspace.Workspace
	options   Options
	output    strings.Builder
	receipts  []string
	returned  bool
}

// converse starts the child and answers it until the script ends.
func (r *run) converse(ctx context.Context, source string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child, err := proc.Start(ctx, proc.Spec{Argv: []string{self, ChildCommand}})
	if err != nil {
		return err
	}
	defer child.Stop()
	to, from := json.NewEncoder(child.Stdin), json.NewDecoder(child.Stdout)
	for err = to.Encode(task{source, Functions()}); err == nil; {
		var m message
		switch err = from.Decode(&m); {
		case err != nil:
		case m.End != nil:
			r.returned = m.End.Returned
			return m.End.err()
		case m.Call != nil:
			err = to.Encode(r.answer(ctx, *m.Call))
		case r.output.Len()+len(m.Log) > maxOutput:
			return refusal.New(api.LimitExceeded, "the script printed more than %d MiB. Log only what you need.", maxOutput>>20)
		default:
			r.output.WriteString(m.Log)
		}
	}
	return died(child)
}

// died explains a child that ended in the middle of the script.
func died(child *proc.Child) error {
	result, err := child.Wait()
	if err != nil {
		return fmt.Errorf("the script was interrupted: %w", err)
	}
	last := string(result.Stderr)
	for _, sign := range []string{outOfMemory, "cannot allocate memory", "failed to allocate", "stack overflow"} {
		if strings.Contains(last, sign) {
			return refusal.New(api.LimitExceeded, "the script needed more than %d MiB of memory. Keep less at a time.", maxMemory>>20)
		}
	}
	last, _, _ = strings.Cut(last, "\n")
	return fmt.Errorf("the script's process ended with status %d: %s", result.ExitCode, last)
}

// settle undoes the edits of a failed script if it is atomic, and adds to the
// failure what became of them.
func (r *run) settle(ctx context.Context, failure error) error {
	note := ""
	if r.options.Atomic && len(r.receipts) > 0 {
		note = " The script's edits were undone."
		if err := r.undo(ctx); err != nil {
			note = fmt.Sprintf(" Not all of the script's edits could be undone (%v)", err)
		}
	}
	if refused := refusal.As(failure); refused != nil {
		refused.Message, refused.Receipts = refused.Message+note, r.receipts
		return refused
	}
	if len(r.receipts) > 0 {
		note += " Applied before this: " + strings.Join(r.receipts, ", ")
	}
	return fmt.Errorf("%w.%s", failure, note)
}

// undo reverses the edits, newest first, up to one that it cannot.
func (r *run) undo(ctx context.Context) error {
	for i, receipt := range slices.Backward(r.receipts) {
		if _, err := r.workspace.Undo(ctx, api.UndoRequest{Receipt: receipt}); err != nil {
			return err
		}
		r.receipts = r.receipts[:i]
	}
	return nil
}
