package repo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitSettings are the values in git's configuration that every listing of the tree needs.
type gitSettings struct {
	excludesFile string // absolute
	fsmonitor    string
}

func (r *Repo) gitSettings(ctx context.Context) gitSettings {
	r.settingsOnce.Do(func() { r.settings = r.readGitSettings(ctx) })
	return r.settings
}

func (r *Repo) readGitSettings(ctx context.Context) gitSettings {
	home, _ := os.UserHomeDir()
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	s := gitSettings{excludesFile: filepath.Join(folder, "ignore")}
	files := []string{
		filepath.Join(r.git().CommonDir, "config"), filepath.Join(r.git().Dir, "config.worktree"), filepath.Join(folder, "config"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")), cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
	}
	// Starting git takes as long as a small command does, so it is asked only if a file may have a value.
	if !r.HasGit() || !slices.ContainsFunc(files, func(name string) bool {
		content := strings.ToLower(readLine(name))
		return strings.Contains(content, "excludesfile") || strings.Contains(content, "fsmonitor") || strings.Contains(content, "[include")
	}) {
		return s
	}
	// The last pattern passes over a key without a value, which is no path. git says no if none is set.
	out, _ := r.Git(ctx, "config", "-z", "--path", "--get-regexp", `^core\.(excludesfile|fsmonitor)$`, ".")
	for _, pair := range Fields(out) {
		switch key, value, _ := strings.Cut(pair, "\n"); {
		case key == "core.fsmonitor":
			s.fsmonitor = value
		case filepath.IsAbs(value):
			s.excludesFile = value
		default:
			s.excludesFile = filepath.Join(r.git().Top, value)
		}
	}
	return s
}

// UserExcludes returns the patterns that git ignores in all of the user's repositories.
func (r *Repo) UserExcludes(ctx context.Context) string {
	return ReadPatterns(r.gitSettings(ctx).excludesFile)
}
