// Package scratch makes throw-away copies of the working tree, in which checks
// can run on other versions of its files.
package scratch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/runner/known"
	"github.com/ctx/ctx/internal/repo"
)

// A Tree is a copy of the working tree, without git's and ctx's own folders.
type Tree struct {
	runner.Copy
	temp    string
	release func()
	ignored []string // the folders that git ignores, sorted
	changed Files    // what Set has replaced
}

// A File is one version of a path. A nil *File is an absent one.
type File struct {
	Mode repo.Mode
	Data []byte // for a link, its target
}

// Regular returns an ordinary file, or none for nil.
func Regular(data []byte) *File {
	if data == nil {
		return nil
	}
	return &File{repo.ModeFile, data}
}

// New copies the working tree. The caller closes the copy.
func New(ctx context.Context, r *repo.Repo) (*Tree, error) {
	temp, err := TempDir(r.Root)
	if err != nil {
		return nil, err
	}
	// The folder keeps its name, which some tools take for the project's.
	t := &Tree{Copy: runner.Copy{Original: r.Root, Root: filepath.Join(temp, filepath.Base(r.Root))}, temp: temp, release: proc.Hold()}
	if r.HasGit() {
		var ignored []byte
		ignored, err = r.Git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		t.ignored = slices.Sorted(slices.Values(repo.Fields(ignored)))
	}
	if err == nil {
		err = t.copyFolder(ctx, ".")
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// TempDir makes a temporary folder outside the tree at root. Inside it, tools that look
// upwards for settings and dependencies would find the tree's.
func TempDir(root string) (string, error) {
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(root, parent); err == nil && filepath.IsLocal(rel) {
		parent = filepath.Dir(root)
	}
	return os.MkdirTemp(parent, "ctx-")
}

// Close removes the copy.
func (t *Tree) Close() {
	_ = os.RemoveAll(t.temp)
	t.release()
}

func (t *Tree) paths(name string) (from, to string) {
	return filepath.Join(t.Original, filepath.FromSlash(name)), filepath.Join(t.Root, filepath.FromSlash(name))
}

func (t *Tree) copyFolder(ctx context.Context, dir string) error {
	from, to := t.paths(dir)
	if err := errors.Join(ctx.Err(), os.Mkdir(to, 0o755)); err != nil {
		return err
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if entry.Name() == ".git" || entry.Name() == repo.StateDir {
			continue
		}
		if err := t.copyEntry(ctx, path.Join(dir, entry.Name()), entry.Type()); err != nil {
			return err
		}
	}
	return unlessOutOfReach(err)
}

// unlessOutOfReach passes over what has vanished or cannot be read, as the tests would have to.
func unlessOutOfReach(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func (t *Tree) copyEntry(ctx context.Context, name string, kind fs.FileMode) error {
	from, to := t.paths(name)
	if kind.IsRegular() {
		return unlessOutOfReach(copyFile(from, to))
	}
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		if lent, err := t.lend(name); lent || err != nil {
			return err
		}
	}
	_, ignored := slices.BinarySearch(t.ignored, name+"/")
	switch {
	case kind&fs.ModeSymlink != 0:
		return t.copyLink(from, to)
	case !kind.IsDir():
		return nil // a socket or a pipe
	case ignored && isLarge(from):
		return os.Symlink(from, to)
	}
	return t.copyFolder(ctx, name)
}

// lend leaves a folder of installed dependencies or of build output to the toolchain that knows it.
func (t *Tree) lend(dir string) (bool, error) {
	for _, toolchain := range known.Toolchains() {
		if lender, ok := toolchain.(runner.Lender); ok {
			if lent, err := lender.Lend(t.Copy, dir); lent || err != nil {
				return lent, err
			}
		}
	}
	return false, nil
}

// An ignored folder past these limits is linked instead of copied.
const (
	maxIgnoredFiles = 5000
	maxIgnoredBytes = 128 << 20
)

func isLarge(dir string) bool {
	files, size := 0, int64(0)
	large := func() bool { return files > maxIgnoredFiles || size > maxIgnoredBytes }
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			files, size = files+1, size+info.Size()
		}
		if large() {
			return fs.SkipAll
		}
		return nil
	})
	return large()
}

// copyLink makes a link that leads into the copy if the original leads into the working tree.
func (t *Tree) copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return unlessOutOfReach(err)
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(from), target)
	}
	if inside, ok := strings.CutPrefix(target, t.Original+string(filepath.Separator)); ok {
		if target, err = filepath.Rel(filepath.Dir(to), filepath.Join(t.Root, inside)); err != nil {
			return err
		}
	}
	return os.Symlink(target, to)
}

// copyFile leaves the copy with a fresh time, so that no build cache takes it for an earlier one.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
