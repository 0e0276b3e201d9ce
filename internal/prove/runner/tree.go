package runner

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/repo"
)

// A Tree looks for the files that describe projects. Folders are clean paths, and the root is ".".
type Tree struct {
	Repo   *repo.Repo
	exists map[string]bool
}

// NewTree looks at the files of r.
func NewTree(r *repo.Repo) Tree { return Tree{r, map[string]bool{}} }

// Has reports whether dir holds a file of this name, or for "*.x" one with that ending.
func (t Tree) Has(dir, name string) bool {
	file := path.Join(dir, name)
	found, known := t.exists[file]
	if !known {
		if ending, isPattern := strings.CutPrefix(name, "*"); isPattern {
			found = len(t.Ending(dir, ending)) > 0
		} else {
			found = t.Repo.IsFile(file)
		}
		t.exists[file] = found
	}
	return found
}

// Ending returns the names of the files in dir that have an ending, sorted.
func (t Tree) Ending(dir, ending string) (names []string) {
	entries, _ := os.ReadDir(t.Repo.Abs(dir)) // a folder that cannot be read is no project
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(entry.Name(), ending) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Below returns the files at any depth of dir that accept takes, without those in hidden folders and in the folders named skip.
func (t Tree) Below(dir string, accept func(file string) bool, skip ...string) (files []string) {
	_ = fs.WalkDir(os.DirFS(t.Repo.Root), path.Clean(dir), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
		case entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains(skip, entry.Name())):
			return fs.SkipDir
		case !entry.IsDir() && accept(name):
			files = append(files, name)
		}
		return nil
	})
	return files
}

// Above returns the nearest folder from dir up to the root that holds one of the files.
func (t Tree) Above(dir string, names ...string) (string, bool) {
	for ; ; dir = path.Dir(dir) {
		for _, name := range names {
			if t.Has(dir, name) {
				return dir, true
			}
		}
		if dir == "." {
			return ".", false
		}
	}
}

// Read returns the text of a file, or "" if it has none.
func (t Tree) Read(dir, name string) string {
	raw, _ := t.Repo.ReadBytes(path.Join(dir, name))
	clean, _ := text.Clean(raw)
	return string(clean)
}

// Program returns how a command in dir starts a program: from one of the folders
// of the project or of one above it, or else from the PATH. It returns "" if there is none.
func (t Tree) Program(dir, name string, folders ...string) string {
	for at := dir; ; at = path.Dir(at) {
		for _, folder := range folders {
			if _, err := exec.LookPath(t.Repo.Abs(path.Join(at, folder, name))); err == nil {
				return Dotted(Relative(dir, path.Join(at, folder, name)))
			}
		}
		if at == "." {
			break
		}
	}
	if _, err := exec.LookPath(name); err != nil {
		return ""
	}
	return name
}

// Relative returns the path from dir to name.
func Relative(dir, name string) string {
	rel, err := filepath.Rel(filepath.FromSlash(dir), filepath.FromSlash(name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(rel)
}

// Dotted starts a relative path with a dot, which tells it from a name on the PATH or of a package.
func Dotted(rel string) string {
	if rel == "." || strings.HasPrefix(rel, "../") {
		return rel
	}
	return "./" + rel
}
