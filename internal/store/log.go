package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Append adds a line to the log at a path below the state folder. One write
// carries it, so the lines of concurrent processes never mix, and it starts
// on a line of its own even after a write that a full disk cut short.
func (s *Store) Append(log string, line []byte) error {
	if err := s.Prepare(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.Path(log)), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(s.Path(log), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if info, err := f.Stat(); err == nil && info.Size() > 0 {
		_, _ = f.ReadAt(last, info.Size()-1)
	}
	var entry []byte
	if last[0] != '\n' {
		entry = []byte{'\n'}
	}
	_, err = f.Write(append(append(entry, line...), '\n'))
	return errors.Join(err, f.Close())
}

// Lines returns the lines of a log, oldest first. A reader skips those that it cannot parse.
func (s *Store) Lines(log string) ([][]byte, error) {
	data, err := os.ReadFile(s.Path(log))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return bytes.FieldsFunc(data, func(r rune) bool { return r == '\n' }), err
}

// lockWait is far longer than any holder needs, so running out means that one is stuck.
const lockWait = 2 * time.Minute

// Lock takes the named lock, which the kernel frees if the process dies. It is not re-entrant.
func (s *Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	if err := s.Prepare(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(s.Path(name + ".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, ctx.Err()) && err != nil {
		return nil, fmt.Errorf("waiting for the %s lock, which another ctx holds: %w", name, err)
	} else if err != nil {
		return nil, s.unwritable(err)
	}
	return func() { _ = lock.Close() }, nil
}
