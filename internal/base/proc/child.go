package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// How long a program has to end after it was asked to. A ctx that is cancelled
// must be done with its own children before a timeout above it kills it.
const (
	cancelGrace  = 300 * time.Millisecond
	timeoutGrace = 800 * time.Millisecond
)

// A Child is a running program that ctx talks to. The caller must Stop it.
type Child struct {
	Stdin io.WriteCloser
	// Stdout stays readable after the program has ended, until Stop.
	Stdout io.ReadCloser

	stop   chan struct{}
	once   sync.Once
	done   chan struct{}
	result Result
	err    error
}

// Start starts a program with pipes to its input and output. Its stderr is
// captured. It ends with ctx or at the timeout, at the latest.
func Start(ctx context.Context, spec Spec) (*Child, error) {
	if len(spec.Argv) == 0 || spec.Argv[0] == "" {
		return nil, &startError{"the command", errors.New("it is empty")}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ours, theirs, err := pipes()
	if err != nil {
		return nil, err
	}
	defer closeFiles(theirs)
	cmd := command(spec)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	if spec.Combined {
		cmd.Stderr = cmd.Stdout
	}
	release := Hold()
	g, err := startGroup(cmd)
	if err != nil {
		release()
		closeFiles(ours)
		return nil, &startError{spec.Argv[0], err}
	}
	c := &Child{Stdin: ours[0], Stdout: ours[1], stop: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(c.done)
		stderr := NewCapture(spec.MaxOutput, spec.Stderr)
		var reader sync.WaitGroup
		reader.Go(func() { _, _ = io.Copy(stderr, ours[2]) })
		c.supervise(ctx, cmd, g, spec.Timeout)
		release()
		finish(reader.Wait, ours[2])
		c.result.Stderr, c.result.Truncated = stderr.Bytes(), stderr.Dropped() > 0
	}()
	return c, nil
}

// pipes returns both ends of stdin, stdout and stderr. They are files, so that
// waiting for a program never waits for the children that inherited them.
func pipes() (ours, theirs []*os.File, err error) {
	for fd := range 3 {
		near, far, err := os.Pipe()
		if err != nil {
			closeFiles(append(ours, theirs...))
			return nil, nil, err
		}
		if fd == 0 {
			near, far = far, near
		}
		ours, theirs = append(ours, near), append(theirs, far)
	}
	return ours, theirs, nil
}

func closeFiles(files []*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// supervise returns once the program has ended and its group is killed.
func (c *Child) supervise(ctx context.Context, cmd *exec.Cmd, g group, timeout time.Duration) {
	started, exited := time.Now(), make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code says it all
		close(exited)
	}()
	var deadline <-chan time.Time
	if timeout > 0 {
		deadline = time.After(timeout)
	}
	grace := cancelGrace
	select {
	case <-exited:
	case <-c.stop:
	case <-ctx.Done():
		c.err = ctx.Err()
	case <-deadline:
		c.result.TimedOut, grace = true, timeoutGrace
	}
	c.result.Duration = time.Since(started)
	g.end(grace)
	<-exited
	c.result.ExitCode = cmd.ProcessState.ExitCode()
	if state := cmd.ProcessState; state != nil {
		c.result.CPU = state.UserTime() + state.SystemTime()
	}
}

// Wait waits for the program to end. The error is that of a cancelled context.
func (c *Child) Wait() (Result, error) {
	<-c.done
	return c.result, c.err
}

// Stop ends the program and its group if they still run, and closes the pipes. It may be called again.
func (c *Child) Stop() Result {
	c.once.Do(func() {
		close(c.stop)
		<-c.done
		_, _ = c.Stdin.Close(), c.Stdout.Close()
	})
	return c.result
}
