// Package journal is the only code that writes the user's files. It changes
// several of them as one transaction: after a failure, or after a crash and
// the Recover that follows it, all have changed or none has.
//
// The caller holds the lock that keeps other ctx processes out.
package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"sort"
	"syscall"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/busy"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/project"
)

// A Version is the content and the permissions of a file.
type Version struct {
	Data []byte
	Mode fs.FileMode // 0 gives a new file the default
}

// A Step takes one file from one version to another. A nil version is an absent file.
type Step struct {
	Path          string
	Before, After *Version
	// InPlace overwrites the file instead of replacing it, which keeps its hard links.
	InPlace bool
}

// A Transaction is everything that one edit does to the tree.
type Transaction struct {
	Steps   []Step
	Create  []string // the folders that new files need, parents first
	Prune   []string // folders to remove afterwards if they are empty, parents first
	Receipt api.Ref  // already stored
}

// A run is a transaction under way.
type run struct {
	Transaction
	p     *project.Project
	id    string // makes the names of its temporary files unique
	phase phase
}

// Commit carries tx out. It calls applied once every file has changed, while
// the journal still stands: after a crash at that point, Recover calls it again.
// A file that no longer holds its Before version gives STALE_READ.
// The end of ctx stops it only until the first file changes.
func Commit(ctx context.Context, p *project.Project, tx Transaction, applied func(receipt api.Ref)) error {
	defer proc.Hold()()
	// New content is in place before any file goes, so that a move never leaves no copy.
	tx.Steps = slices.Concat(
		slices.DeleteFunc(slices.Clone(tx.Steps), Step.deletes),
		slices.DeleteFunc(slices.Clone(tx.Steps), func(s Step) bool { return !s.deletes() }))
	r := &run{Transaction: tx, p: p, id: rand.Text()[:idLength]}
	if err := r.commit(ctx); err != nil {
		if undoErr := r.rollBack(); undoErr != nil {
			// Not a refusal, whatever err is: something was written.
			return fmt.Errorf("%s; the rollback failed too, and the next ctx command will finish it: %w", err.Error(), undoErr)
		}
		if refusal.As(err) != nil {
			return err
		}
		return fmt.Errorf("no file was changed: %w", err)
	}
	r.finish(applied)
	return nil
}

// isAtomic reports whether the transaction is one rename or removal. That is all or
// nothing even after a loss of power, so its journal need not be synced.
func (r *run) isAtomic() bool { return len(r.Steps) == 1 && !r.Steps[0].InPlace }

func (s Step) deletes() bool { return s.After == nil }

func (r *run) commit(ctx context.Context) error {
	if err := r.begin(ctx); err != nil {
		return err
	}
	if err := r.createFolders(); err != nil {
		return err
	}
	err := overlap(ctx, len(r.Steps), func(i int) error { return r.Steps[i].failed(r.stage(i, r.Steps[i].After)) })
	if err != nil {
		return err
	}
	if err := r.enter(committed); err != nil {
		return err
	}
	writes := sort.Search(len(r.Steps), func(i int) bool { return r.Steps[i].deletes() })
	if err := r.replaceAll(0, writes); err != nil {
		return err
	}
	if err := r.replaceAll(writes, len(r.Steps)); err != nil {
		return err
	}
	return r.syncFolders()
}

// replaceAll carries out the steps from first up to end.
func (r *run) replaceAll(first, end int) error {
	return overlap(context.Background(), end-first, func(i int) error {
		// Each try compares again, since whoever has the file open may be writing it.
		return r.Steps[first+i].failed(busy.Retry(func() error { return r.replace(first + i) }))
	})
}

// replace installs the staged version of step i, if its file is still as it was.
func (r *run) replace(i int) error {
	step := r.Steps[i]
	switch state, err := r.inspect(i); {
	case err != nil:
		return err
	case state != holdsBefore:
		e := refusal.New(api.StaleRead, "another program changed %s while the edit was being written. Read it again.", step.Path)
		e.File = step.Path
		return e
	}
	return r.install(i, step.After)
}

// failed puts the step's own file in the place of the temporary one that an error of the system names.
func (s Step) failed(err error) error {
	errno, ok := errors.AsType[syscall.Errno](err)
	switch {
	case !ok:
		return err
	case busy.Is(err):
		return fmt.Errorf("cannot write %s, which may be read-only or open in another program: %w", s.Path, errno)
	case errors.Is(err, fs.ErrPermission) && !s.InPlace:
		return fmt.Errorf("cannot write %s, since an edit must be allowed to write its folder: %w", s.Path, errno)
	}
	return fmt.Errorf("cannot write %s: %w", s.Path, errno)
}

// finish ends a transaction whose files have all changed.
func (r *run) finish(applied func(api.Ref)) {
	r.removeFolders(r.Prune)
	applied(r.Receipt)
	if err := drop(r.p); err != nil {
		r.p.Warn(fmt.Sprintf("the edit is applied, but its journal remains: %v", err))
	}
}

// rollBack restores every file that holds the new version, and touches no other.
func (r *run) rollBack() error {
	if r.phase == committed {
		_ = r.enter(aborted) // without the mark, recovery still ends on one side or the other
	}
	if err := r.removeTemporaries(); err != nil {
		return err
	}
	if r.phase == committed || r.phase == aborted {
		if err := r.restore(); err != nil {
			return err
		}
	}
	r.removeFolders(r.Create)
	return drop(r.p)
}

func (r *run) restore() error {
	for i, step := range slices.Backward(r.Steps) {
		err := busy.Retry(func() error {
			state, err := r.inspect(i)
			if err == nil && (state == holdsAfter || state == torn) {
				err = r.rewrite(i, step.Before)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return r.syncFolders()
}

func (r *run) createFolders() error {
	for _, dir := range r.Create {
		err := perform(func() error { return os.Mkdir(r.p.Repo.Abs(dir), 0o777) })
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// removeFolders removes those of dirs that are empty.
func (r *run) removeFolders(dirs []string) {
	for _, dir := range slices.Backward(dirs) {
		if info, err := os.Lstat(r.p.Repo.Abs(dir)); err == nil && info.IsDir() {
			_ = remove(r.p.Repo.Abs(dir))
		}
	}
}

// syncFolders makes the renames durable, before the journal that could repeat them goes.
func (r *run) syncFolders() error {
	var dirs []string
	for _, step := range r.Steps {
		dirs = append(dirs, path.Dir(step.Path))
	}
	for _, dir := range r.Create {
		dirs = append(dirs, path.Dir(dir))
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return overlap(context.Background(), len(dirs), func(i int) error { return syncFolder(r.p.Repo.Abs(dirs[i])) })
}
