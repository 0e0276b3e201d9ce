package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// perform makes one call that changes the disk. Every such call of this package
// goes through it, so that its tests can fail or die at each.
var perform = func(call func() error) error { return call() }

// overlap calls do for 0 to n-1, and starts no call after an error. Many calls run side by side,
// since each waits for the disk, which commits the syncs that wait together at once.
func overlap(ctx context.Context, n int, do func(i int) error) error {
	const callsPerWorker, maxWorkers = 8, 32
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(min(1+n/callsPerWorker, maxWorkers))
	for i := range n {
		workers.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			return do(i)
		})
	}
	return workers.Wait()
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func remove(name string) error {
	if err := perform(func() error { return os.Remove(name) }); !absent(err) {
		return err
	}
	return nil
}

// write opens a file, writes data to it, and then makes the other calls.
func write(name string, flag int, perm fs.FileMode, data []byte, then ...func(*os.File) error) error {
	var f *os.File
	err := perform(func() (err error) {
		f, err = os.OpenFile(name, os.O_WRONLY|flag, perm)
		return err
	})
	if err != nil {
		return err
	}
	err = perform(func() error { _, err := f.Write(data); return err })
	for _, call := range then {
		if err == nil {
			err = perform(func() error { return call(f) })
		}
	}
	return errors.Join(err, f.Close())
}

// temporary names the file that stages step i. It lies beside its target, on the same file system.
func (r *run) temporary(i int) string {
	return r.p.Repo.Abs(path.Join(path.Dir(r.Steps[i].Path), fmt.Sprintf(".ctx-%s-%d.tmp", r.id, i)))
}

// stage writes v, if there is one, to the temporary file of step i.
func (r *run) stage(i int, v *Version) error {
	if v == nil {
		return nil
	}
	perm := fs.FileMode(0o666)
	if v.Mode != 0 {
		perm = 0o600 // nobody else reads it before it has its own mode
	}
	return write(r.temporary(i), os.O_CREATE|os.O_EXCL, perm, v.Data, func(f *os.File) error {
		target := r.p.Repo.Abs(r.Steps[i].Path)
		if old, err := os.Lstat(target); err == nil {
			keepOwner(f, old)
			keepAttributes(f, target)
		}
		return setMode(f, v.Mode)
	}, (*os.File).Sync)
}

// setMode leaves a file that has the mode alone, since some file systems refuse every chmod.
func setMode(f *os.File, mode fs.FileMode) error {
	if info, err := f.Stat(); mode == 0 || err == nil && info.Mode() == mode {
		return nil
	}
	return f.Chmod(mode)
}

// install makes the file of step i hold v, which is staged.
func (r *run) install(i int, v *Version) error {
	target := r.p.Repo.Abs(r.Steps[i].Path)
	switch {
	case v == nil:
		return remove(target)
	case !r.Steps[i].InPlace:
		return perform(func() error { return os.Rename(r.temporary(i), target) })
	}
	err := write(target, 0, 0, v.Data, func(f *os.File) error {
		return errors.Join(f.Truncate(int64(len(v.Data))), setMode(f, v.Mode))
	}, (*os.File).Sync)
	if err != nil {
		return err
	}
	return remove(r.temporary(i))
}

// rewrite makes the file of step i hold v, whatever is left of its staging.
func (r *run) rewrite(i int, v *Version) error {
	err := remove(r.temporary(i))
	if err == nil && !r.Steps[i].InPlace {
		err = r.stage(i, v)
	}
	if err == nil {
		err = r.install(i, v)
	}
	if err != nil {
		return errors.Join(err, remove(r.temporary(i)))
	}
	return nil
}

func (r *run) removeTemporaries() error {
	return overlap(context.Background(), len(r.Steps), func(i int) error {
		if _, err := os.Lstat(r.temporary(i)); err != nil {
			return nil
		}
		return remove(r.temporary(i))
	})
}

// A state says what the file of a step holds.
type state int

const (
	holdsBefore state = iota
	holdsAfter
	torn    // an overwrite in place was cut short
	foreign // another program's work, which is never overwritten
)

func (r *run) inspect(i int) (state, error) {
	step := r.Steps[i]
	var now *Version
	switch info, err := os.Lstat(r.p.Repo.Abs(step.Path)); {
	case absent(err):
	case err != nil:
		return foreign, err
	case !info.Mode().IsRegular() || info.Size() > int64(max(step.Before.size(), step.After.size())):
		return foreign, nil
	default:
		data, err := r.p.Repo.ReadBytes(step.Path)
		if err != nil {
			return foreign, err
		}
		now = &Version{data, info.Mode()}
	}
	switch {
	case step.same(now, step.Before):
		return holdsBefore, nil
	case step.same(now, step.After):
		return holdsAfter, nil
	case step.InPlace && now != nil && mixes(now.Data, step.Before.Data, step.After.Data):
		return torn, nil
	}
	return foreign, nil
}

func (v *Version) size() int {
	if v == nil {
		return 0
	}
	return len(v.Data)
}

// same compares two versions of the step's file. Modes count only if the step changes them.
func (s Step) same(a, b *Version) bool {
	if a == nil || b == nil {
		return a == b
	}
	changesMode := s.Before != nil && s.After != nil && s.Before.Mode != s.After.Mode
	return bytes.Equal(a.Data, b.Data) && (!changesMode || a.Mode == b.Mode)
}

// mixes reports whether every byte of data is the one that a or b has at that offset.
func mixes(data, a, b []byte) bool {
	for i, c := range data {
		if (i >= len(a) || a[i] != c) && (i >= len(b) || b[i] != c) {
			return false
		}
	}
	return len(data) >= min(len(a), len(b))
}
