package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/repo/config"
	"github.com/ctx/ctx/internal/repo/ignore"
)

// StateDir is the folder at the root where ctx keeps its state.
const StateDir = ".ctx"

// IgnoreFile lists paths that ctx must neither read nor edit.
const IgnoreFile = ".ctxignore"

// Clean returns the one spelling of a path that a request names, if the policy
// admits it. It does not follow a symbolic link; the root itself is ".".
func (r *Repo) Clean(name string) (string, error) {
	if name == "" || strings.ContainsRune(name, 0) {
		return "", refusal.Invalid("%q is no path. Name a file relative to the root.", name)
	}
	if strings.Contains(name, `\`) {
		if _, err := os.Lstat(r.Abs(name)); err != nil {
			name = strings.ReplaceAll(name, `\`, "/")
		}
	}
	path := filepath.Clean(filepath.FromSlash(name))
	if filepath.IsAbs(path) {
		// The root may have been reached through a link, as /tmp is on macOS.
		if dir, err := follow(filepath.Dir(path), 0); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		if rel, err := filepath.Rel(r.Root, path); err == nil {
			path = rel
		}
	}
	if !filepath.IsLocal(path) {
		if filepath.VolumeName(path) == "" && !os.IsPathSeparator(path[0]) && !strings.HasPrefix(path, "..") {
			return "", exclude(name, "Windows takes the name for a device or a stream")
		}
		return "", exclude(name, "it lies outside the root")
	}
	path = filepath.ToSlash(path)
	if runtime.GOOS == "windows" && path != "." && (strings.Contains(path+"/", "./") || strings.Contains(path+"/", " /")) {
		return "", exclude(name, "Windows drops a dot or a space from the end of a name")
	}
	return path, r.Check(path)
}

// Resolve is Clean, and then follows symbolic links, so that all names of a
// file give one path. The file need not exist.
func (r *Repo) Resolve(name string) (string, error) {
	path, err := r.Clean(name)
	if err != nil {
		return "", err
	}
	target, err := follow(r.Abs(path), 0)
	if err != nil {
		return "", about(path, refusal.Invalid("cannot follow %s: %v. Check its symbolic links.", path, err))
	}
	rel, err := filepath.Rel(r.Root, target)
	if err != nil || !filepath.IsLocal(rel) {
		return "", exclude(path, "a symbolic link leads outside the root")
	}
	if rel = filepath.ToSlash(rel); runtime.GOOS == "darwin" { // on Windows, following links has done this
		rel = r.speller.spell(rel)
	}
	if rel != path {
		return rel, r.Check(rel)
	}
	return path, nil
}

// Below returns the path from root of a file that the operating system calls name, if it lies there.
func Below(root, name string) (path string, inside bool) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", false
	}
	dir, _ := follow(filepath.Dir(abs), 0)
	rel, err := filepath.Rel(root, filepath.Join(dir, filepath.Base(abs)))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// CheckAnywhere applies the policy to a file that may also lie outside the root,
// where only the names of secrets are refused.
func (r *Repo) CheckAnywhere(name string) error {
	if path, inside := Below(r.Root, name); inside {
		_, err := r.Resolve(path)
		return err
	}
	target, err := filepath.EvalSymlinks(name)
	if path, inside := Below(r.Root, target); err == nil && inside {
		return r.Check(path)
	}
	if HoldsSecrets(strings.ToLower(filepath.Base(target))) {
		return exclude(name, "files of this name hold secrets")
	}
	return nil
}

// maxLinks is Linux's own limit on a chain of symbolic links.
const maxLinks = 40

// follow resolves the links in abs, of which only the start may exist.
func follow(abs string, links int) (string, error) {
	target, err := filepath.EvalSymlinks(abs)
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if !missing || abs == filepath.Dir(abs) || links > maxLinks {
		return target, err
	}
	dir, err := follow(filepath.Dir(abs), links)
	if err != nil {
		return "", err
	}
	abs = filepath.Join(dir, filepath.Base(abs))
	if dangling, err := os.Readlink(abs); err == nil {
		if !filepath.IsAbs(dangling) {
			dangling = filepath.Join(dir, dangling)
		}
		return follow(dangling, links+1)
	}
	return abs, nil
}

// Check refuses a clean path that the policy excludes.
func (r *Repo) Check(path string) error {
	for start := 0; start < len(path); {
		end, isDir := len(path), false
		if slash := strings.IndexByte(path[start:], '/'); slash >= 0 {
			end, isDir = start+slash, true
		}
		if why := r.Excludes(r.IgnoreRules(path[:start]), path[:end], isDir); why != "" {
			return exclude(path, why)
		}
		start = end + 1
	}
	return nil
}

// Excludes says why the policy excludes one entry of a folder that it admits,
// or returns "". rules are that folder's IgnoreRules.
func (r *Repo) Excludes(rules *ignore.Rules, path string, isDir bool) string {
	name := strings.ToLower(path[strings.LastIndexByte(path, '/')+1:])
	switch {
	case name == ".git" || name == StateDir:
		return "it is the private state of git or ctx"
	case !isDir && HoldsSecrets(name) && !r.allowed.Covers(path):
		return "files of this name hold secrets. If this one does not, list it under [paths] allow in ctx.toml"
	case rules.Match(path, isDir):
		return IgnoreFile + " names it"
	case r.excluded.Match(path, isDir):
		return "[paths] exclude in ctx.toml names it"
	}
	return ""
}

// IgnoreRules returns the .ctxignore patterns that hold in dir, which is "" or ends in "/".
func (r *Repo) IgnoreRules(dir string) *ignore.Rules {
	r.mu.Lock()
	rules, known := r.ctxignore[dir]
	r.mu.Unlock()
	if known {
		return rules
	}
	if dir != "" {
		rules = r.IgnoreRules(dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1])
	}
	rules = rules.With(dir, r.readPatterns(dir+IgnoreFile))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ctxignore[dir] = rules
	return rules
}

// Policy is the same for two repositories only if they were opened with the same [paths] settings.
func (r *Repo) Policy() string { return r.excluded.String() + " " + r.allowed.String() }

// WithPolicy returns the repository under another path policy, whose ignore files read supplies by path.
func (r *Repo) WithPolicy(policy config.Paths, read func(path string) []byte) *Repo {
	other := Open(r.Root, policy)
	other.readPatterns = func(path string) string {
		clean, _ := text.Clean(read(path))
		return string(clean)
	}
	return other
}

// ReadPatterns returns the text of an ignore file, or "" if there is none.
func ReadPatterns(abs string) string {
	if info, err := os.Stat(abs); err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return ""
	}
	raw, _ := os.ReadFile(abs)
	clean, _ := text.Clean(raw)
	return string(clean)
}

// HoldsSecrets reports whether files of a lower-case name are known to hold secrets.
func HoldsSecrets(name string) bool {
	switch name {
	case ".env", ".netrc", ".pypirc", ".git-credentials", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519":
		return true
	}
	switch filepath.Ext(name) {
	case ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore":
		return true
	case ".example", ".sample", ".template", ".dist":
		return false
	}
	return strings.HasPrefix(name, ".env.")
}

func exclude(path, why string) error {
	return about(path, refusal.New(api.ExcludedPath, "ctx neither reads nor edits %s: %s.", path, why))
}
