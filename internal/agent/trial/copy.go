package trial

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/config"
	"github.com/ctx/ctx/internal/store"
)

func (c *trialCase) resolveCommit(ctx context.Context, suiteDir string) (err error) {
	if c.Commit == "" {
		return nil
	}
	dir := below(suiteDir, c.Repo)
	if c.gitDir, err = git(ctx, dir, nil, "rev-parse", "--absolute-git-dir"); err != nil {
		return refusal.Invalid("the repo %q is no git repository on this machine. Clone it, and give its path from the suite's folder.", c.Repo)
	}
	if c.tree, err = git(ctx, dir, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", c.Commit+"^{tree}"); err != nil {
		return refusal.Invalid("the repo has no commit %q. Check the name, or fetch it.", c.Commit)
	}
	return nil
}

// withCopy calls use with a fresh copy of the case's files, which it then removes. The copy is a
// repository of one commit: the original's history may hold the solution.
func (c *trialCase) withCopy(ctx context.Context, use func(dir string) error) error {
	defer proc.Hold()()
	scratch, err := os.MkdirTemp("", "ctx-eval-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	dir := filepath.Join(scratch, "work")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if dir, err = repo.RealDir(dir); err != nil {
		return err
	}
	state := store.Open(repo.Open(dir, config.Paths{})).Path() // elsewhere, if CTX_STATE_HOME is set
	defer func() { _ = os.RemoveAll(state) }()
	if err := c.fill(ctx, dir, filepath.Join(scratch, "index")); err != nil {
		return fmt.Errorf("copying the case %s: %w", c.ID, err)
	}
	return use(dir)
}

func (c *trialCase) fill(ctx context.Context, dir, index string) error {
	if c.tree != "" {
		// Unlike git archive, this keeps the files that are marked export-ignore, as tests often are.
		source := []string{"GIT_DIR=" + c.gitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + index}
		if _, err := git(ctx, dir, source, "read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", c.tree); err != nil {
			return err
		}
	}
	if err := c.writeTo(dir); err != nil {
		return err
	}
	plain := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=ctx", "GIT_AUTHOR_EMAIL=ctx@example.invalid", "GIT_COMMITTER_NAME=ctx", "GIT_COMMITTER_EMAIL=ctx@example.invalid",
	}
	for _, command := range []string{"init --quiet --template=", "add --all --force", "-c maintenance.auto=false commit --quiet --allow-empty --message=Start"} {
		if _, err := git(ctx, dir, plain, strings.Fields(command)...); err != nil {
			return err
		}
	}
	return nil
}

// git runs git in dir, whichever repository the caller's environment points at, as a hook's does.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	}), env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(bytes.TrimSpace(out)), nil
}
