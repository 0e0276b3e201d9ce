// Package discover lists the files of a working tree or a commit that are worth
// indexing, and says why it passes over the others.
package discover

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/config"
	"github.com/ctx/ctx/internal/repo/ignore"
)

// A Selector applies one repository's rules.
type Selector struct {
	repo          *repo.Repo
	Languages     facts.Languages
	includes      []string
	include, skip *ignore.Rules
}

// New returns the selector for a repository and its settings.
func New(r *repo.Repo, languages facts.Languages, settings config.Index) *Selector {
	return &Selector{r, languages, settings.Include, ignore.Of(settings.Include), ignore.Of(settings.Skip)}
}

// Larger files are data or machine-made. The largest hand-written source in the
// Go and Python distributions is under 1 MiB.
const (
	maxSourceSize = 2 << 20
	maxOtherSize  = 512 << 10
)

// folder says why a folder is not entered. vendored reports that only forced files below it count.
func (s *Selector) folder(dir string, inVendored bool) (why api.SkipReason, vendored bool) {
	if s.skip.Match(dir, true) {
		return api.SkipConfigured, false
	}
	if !inVendored && !isVendored(dir) {
		return "", false
	}
	leadsHere := func(pattern string) bool { return strings.HasPrefix(strings.TrimPrefix(pattern, "/"), dir+"/") }
	if s.include.Covers(dir+"/") || slices.ContainsFunc(s.includes, leadsHere) {
		return "", true
	}
	return api.SkipVendored, true
}

func isVendored(dir string) bool {
	switch path.Base(dir) {
	case "node_modules", "bower_components", "site-packages", "__pycache__", ".venv", ".tox", ".yarn", ".hg", ".svn", "Pods":
		return true
	case "vendor", "_vendor", "vendored", "third_party", "third-party":
		// Below src/main and src/test it is a Java or Kotlin package of the project's own.
		return !strings.Contains(dir, "src/main/") && !strings.Contains(dir, "src/test/")
	}
	return false
}

// file completes f, or says from its name and size why it is not indexed.
func (s *Selector) file(f *File, inVendored bool) api.SkipReason {
	f.Forced = s.include.Covers(f.Path)
	size := f.Stamp.Size
	switch {
	case s.skip.Match(f.Path, false):
		return api.SkipConfigured
	case size > maxSourceSize && size <= repo.MaxFileSize && s.Languages.Packs(f.Path): // only the text within it counts
		size = 0
	}
	switch {
	case size > facts.MaxSize:
		return api.SkipTooLarge
	case f.Forced:
		return ""
	case inVendored:
		return api.SkipVendored
	case size > maxSourceSize || size > maxOtherSize && s.Languages.For(f.Path) == nil:
		return api.SkipTooLarge
	}
	return byName(path.Base(f.Path))
}

func byName(name string) api.SkipReason {
	ext := path.Ext(name)
	switch ext {
	case ".png", ".jpg", ".jpeg", ".gif", ".ico", ".webp", ".pdf", ".woff", ".woff2", ".ttf", ".eot", ".mp3", ".mp4",
		".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".jar", ".whl", ".class", ".pyc", ".o", ".a", ".so", ".dll", ".dylib", ".exe", ".wasm":
		return api.SkipBinary
	case ".lock", ".map", ".svg", ".snap":
		return api.SkipGenerated
	}
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum":
		return api.SkipGenerated
	}
	if strings.HasSuffix(name[:len(name)-len(ext)], ".min") {
		return api.SkipMinified
	}
	return ""
}

// Admit applies the rules to a file that no walk found. It returns ok false for an excluded path.
func (s *Selector) Admit(f *File) (why api.SkipReason, skipped string, ok bool) {
	if s.repo.Check(f.Path) != nil {
		return "", "", false
	}
	vendored := false
	for i := range len(f.Path) {
		if f.Path[i] == '/' {
			if why, vendored = s.folder(f.Path[:i], vendored); why != "" {
				return why, f.Path[:i+1], true
			}
		}
	}
	return s.file(f, vendored), f.Path, true
}

// Code is minified when its lines are this long on average. Prose is exempt, as
// it is often written one paragraph to a line.
const (
	minifiedLine = 400
	minifiedSize = 4 << 10
)

// ByContent says why a file's text is not indexed, or returns "".
func (s *Selector) ByContent(name string, text []byte) api.SkipReason {
	ext := path.Ext(name)
	source := s.Languages.For(name) != nil
	if (source || ext == ".css" || ext == ".json" || ext == ".html") &&
		len(text) > minifiedSize && len(text)/(1+bytes.Count(text, []byte{'\n'})) > minifiedLine {
		return api.SkipMinified
	}
	if source && saysGenerated(text) {
		return api.SkipGenerated
	}
	return ""
}

// saysGenerated looks for a generator's mark in the comments that open a file.
func saysGenerated(text []byte) bool {
	for line := range bytes.Lines(text[:min(len(text), 2048)]) {
		line = bytes.ToLower(bytes.TrimSpace(line))
		if len(line) == 0 {
			continue
		}
		if !bytes.ContainsAny(line[:1], "/#*<") {
			return false
		}
		has := func(s string) bool { return bytes.Contains(line, []byte(s)) }
		if has("@generated") || has("<auto-generated") || has("generated") && has("do not edit") {
			return true
		}
	}
	return false
}
