// Package repo is the user's folder: where its root is, which paths ctx may
// touch, and how to ask git about it. Paths are relative to the root, with "/".
package repo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/repo/config"
	"github.com/ctx/ctx/internal/repo/ignore"
)

// A Repo is a root folder and its path policy. It serves one operation, and is safe for concurrent use.
type Repo struct {
	Root string // absolute, with symbolic links resolved
	// Decoder, if set, takes the place of text.Decode for the files that requests name.
	Decoder func(path string, raw []byte) (*text.Doc, error)

	excluded, allowed *ignore.Rules
	mu                sync.Mutex
	ctxignore         map[string]*ignore.Rules // by folder
	readPatterns      func(path string) string
	git               func() GitLayout
	settingsOnce      sync.Once
	settings          gitSettings
	speller           speller
}

// FindRoot returns the nearest folder from dir upwards that holds ctx.toml or
// .git, or else dir itself.
func FindRoot(dir string) (string, error) {
	start, err := RealDir(dir)
	if err != nil {
		return "", err
	}
	for at := start; ; at = filepath.Dir(at) {
		for _, marker := range []string{".git", config.FileName} {
			if _, err := os.Lstat(filepath.Join(at, marker)); err == nil {
				return at, nil
			}
		}
		if at == filepath.Dir(at) {
			return start, nil
		}
	}
}

// RealDir returns the absolute path of a folder, with symbolic links resolved.
func RealDir(dir string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return "", refusal.Invalid("%s is no folder. Name the repository's folder with --root.", dir)
	}
	return resolved, nil
}

// Open returns the repository at root, which RealDir returned.
func Open(root string, policy config.Paths) *Repo {
	return &Repo{
		Root:         root,
		excluded:     ignore.Of(policy.Exclude),
		allowed:      ignore.Of(policy.Allow),
		ctxignore:    map[string]*ignore.Rules{},
		readPatterns: func(path string) string { return ReadPatterns(filepath.Join(root, filepath.FromSlash(path))) },
		git:          sync.OnceValue(func() GitLayout { return findGit(root) }),
		speller:      speller{files: os.DirFS(root), listings: map[string][]fs.DirEntry{}},
	}
}

// Abs returns the operating system's name for a path. It applies no policy.
func (r *Repo) Abs(path string) string { return filepath.Join(r.Root, filepath.FromSlash(path)) }

// MaxFileSize bounds a file that is read or edited.
const MaxFileSize = 64 << 20

// ErrNotFound is in the chain of the refusal for a file that does not exist.
var ErrNotFound = errors.New("no such file")

type notFound struct{ refusal *api.Refusal }

func (e notFound) Error() string   { return e.refusal.Error() }
func (e notFound) Unwrap() []error { return []error{e.refusal, ErrNotFound} }

// ReadBytes returns the content of the regular file at a path that Resolve returned.
func (r *Repo) ReadBytes(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	f, err := os.OpenFile(r.Abs(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, notFound{about(path, refusal.Invalid("%s does not exist.%s", path, r.nearby(path)))}
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, about(path, refusal.Invalid("%s is no regular file. Name a file; `ctx tree` lists them.", path))
	case info.Size() > MaxFileSize:
		return nil, about(path, refusal.New(api.LimitExceeded, "%s is larger than %d MiB. Use another tool for it.", path, MaxFileSize>>20))
	}
	data := make([]byte, info.Size()+1)
	n, err := io.ReadFull(f, data)
	if err == nil { // it grew since the stat
		rest, err := io.ReadAll(io.LimitReader(f, MaxFileSize))
		return append(data, rest...), err
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data[:n], nil
}

// Read returns the resolved path and the text of the file that a request names.
func (r *Repo) Read(name string) (string, *text.Doc, error) {
	path, err := r.Resolve(name)
	if err != nil {
		return "", nil, err
	}
	raw, err := r.ReadBytes(path)
	if err != nil {
		return path, nil, err
	}
	doc, err := r.Decode(path, raw)
	return path, doc, err
}

// Decode returns the text of a version of a file, or a refusal that names it.
func (r *Repo) Decode(path string, raw []byte) (doc *text.Doc, err error) {
	if r.Decoder == nil {
		doc, err = text.Decode(raw)
	} else {
		doc, err = r.Decoder(path, raw)
	}
	if err != nil {
		return nil, about(path, refusal.Invalid("%s holds %v. ctx reads and edits text only.", path, err))
	}
	return doc, nil
}

// nearby returns the next step for a path that does not exist.
func (r *Repo) nearby(path string) string {
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(r.Abs(dir))
	var names []string
	for _, entry := range entries {
		if r.Check(dir+entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	if near := refusal.NearestFile(base, names); near != "" {
		return " Did you mean " + dir + near + "?"
	}
	return " Paths are relative to the root; `ctx tree` lists them."
}

func about(path string, e *api.Refusal) *api.Refusal {
	e.File = path
	return e
}

// IsFile reports whether a path names something that is no folder. It applies no policy.
func (r *Repo) IsFile(path string) bool {
	if !filepath.IsAbs(path) {
		path = r.Abs(path)
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// IsFolder reports whether a path names a folder. It applies no policy.
func (r *Repo) IsFolder(path string) bool {
	info, err := os.Stat(r.Abs(path))
	return err == nil && info.IsDir()
}
