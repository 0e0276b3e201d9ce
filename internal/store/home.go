package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/repo"
)

// HomeEnv names the variable that moves the state of every repository below one folder.
const HomeEnv = "CTX_STATE_HOME"

// locate returns the state folder of r, which may not exist yet. A cloned
// repository can ship a .ctx, so one that git tracks, or that is a link, is passed over.
func locate(r *repo.Repo) string {
	if home := os.Getenv(HomeEnv); home != "" {
		if abs, err := filepath.Abs(home); err == nil {
			return below(abs, r)
		}
	}
	dir := r.Abs(repo.StateDir)
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) && writable(r.Root) || err == nil && info.IsDir() && !tracked(r, dir) {
		return dir
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = filepath.Join(os.TempDir(), fmt.Sprint("ctx-", os.Getuid()))
	}
	return below(filepath.Join(cache, "ctx"), r)
}

func below(home string, r *repo.Repo) string {
	return filepath.Join(home, filepath.Base(r.Root)+"-"+text.Sum([]byte(r.Root))[:16])
}

// tracked reports whether git tracks a file in dir. A no is remembered until
// git's index changes, under a stamp that a repository cannot predict.
func tracked(r *repo.Repo, dir string) bool {
	if !r.HasGit() {
		return false
	}
	info, err := os.Stat(filepath.Join(r.GitLayout().Dir, "index"))
	if err != nil {
		return false
	}
	stamp, note := fmt.Sprintln(info.Size(), info.ModTime().UnixNano()), filepath.Join(dir, "untracked")
	if noted, err := os.Lstat(note); err == nil && noted.Mode().IsRegular() {
		if known, _ := os.ReadFile(note); string(known) == stamp {
			return false
		}
	}
	files, err := r.Git(context.Background(), "ls-files", "-z", "--", repo.StateDir)
	if err == nil && len(files) == 0 {
		_ = WriteFile(note, []byte(stamp)) // without the note, git is asked again
	}
	return len(files) > 0
}

// Path returns the name of a file in the state folder, and creates nothing.
func (s *Store) Path(elem ...string) string {
	return filepath.Join(append([]string{s.dir()}, elem...)...)
}

// Prepare creates the state folder, which ignores itself. Call it before writing to a Path.
func (s *Store) Prepare() error { return s.prepare() }

func (s *Store) create() error {
	name := s.Path(".gitignore")
	if content, _ := os.ReadFile(name); string(content) == "*\n" && writable(s.dir()) {
		return nil
	}
	if err := WriteFile(name, []byte("*\n")); err != nil {
		return s.unwritable(err)
	}
	return nil
}

func (s *Store) unwritable(err error) error { return s.unusable("write", err) }

// Explain names the state folder in an error that comes of not being allowed to read it, as after
// ctx ran as another user. Any other error it returns as it is.
func (s *Store) Explain(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrPermission) && strings.HasPrefix(failed.Path, s.Path()) {
		if name := failed.Path[len(s.Path()):]; name == "" || os.IsPathSeparator(name[0]) {
			return s.unusable("read", failed)
		}
	}
	return err
}

// unusable leaves out the name of the file that failed, which is mostly a temporary one.
func (s *Store) unusable(verb string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot %s ctx's state in %s: %w. Mend that, or set %s to another folder", verb, s.Path(), err, HomeEnv)
}
