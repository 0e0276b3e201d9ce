package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/bench/internal/stats"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/prove/observe"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/repo"
)

// suiteTimeout also ends the runs in which a slip loops for ever.
const suiteTimeout = api.Seconds(120)

type checkout struct {
	options
	git *repo.Repo
}

func isSource(path string) bool { return lang.For(path) != nil && !proof.SetsUpTests(path) }

// commits returns the newest commits that are no merges and change source other than tests.
func (c *checkout) commits(ctx context.Context) (commits []string, err error) {
	log, err := c.git.Git(ctx, "log", "--no-merges", "--min-parents=1", "--no-renames", "--name-only", "--format=%x00%H", "--end-of-options", c.from)
	for _, entry := range strings.Split(string(log), "\x00") {
		if lines := strings.Split(entry, "\n"); len(commits) < c.n && slices.ContainsFunc(lines[1:], isSource) {
			commits = append(commits, lines[0])
		}
	}
	return commits, err
}

// lay puts HEAD at one commit and the files at another, and drops the evidence of earlier runs.
func (c *checkout) lay(ctx context.Context, head, files string) error {
	for _, args := range [][]string{{"checkout", "--quiet", "--force", "--detach", files}, {"clean", "-fdq"}, {"reset", "--quiet", head}} {
		if _, err := c.git.Git(ctx, args...); err != nil {
			return err
		}
	}
	return c.forget()
}

// forget keeps only the index, as for a user who has worked here before but has not yet verified this change.
func (c *checkout) forget() (err error) {
	entries, _ := os.ReadDir(c.git.Abs(repo.StateDir))
	for _, entry := range entries {
		if entry.Name() != "cache" && entry.Name() != ".gitignore" {
			err = errors.Join(err, os.RemoveAll(c.git.Abs(repo.StateDir+"/"+entry.Name())))
		}
	}
	return err
}

// runSuite runs every test.
func (c *checkout) runSuite(ctx context.Context, cover ...string) (*observe.Observation, error) {
	seen, err := observe.Run(ctx, runner.Run{Tree: runner.NewTree(c.git), Check: api.Check{Argv: c.suite, Timeout: new(suiteTimeout)}, Cover: cover})
	if err == nil && !seen.Known {
		err = fmt.Errorf("ctx does not know the runner of %q", c.suite)
	}
	return seen, err
}

func failing(seen *observe.Observation) []runner.Result {
	return slices.DeleteFunc(slices.Clone(seen.Tests), func(t runner.Result) bool { return t.Outcome != runner.Failed && t.Outcome != runner.Broken })
}

// newlyFailing returns the tests that fail in one run and did not in another.
func newlyFailing(now, before *observe.Observation) []runner.Result {
	old := failing(before)
	return slices.DeleteFunc(failing(now), func(t runner.Result) bool {
		return slices.ContainsFunc(old, func(o runner.Result) bool { return o.File == t.File && o.ID == t.ID })
	})
}

// verify runs `ctx verify --exec`, and also returns how long that took.
func (c *checkout) verify(ctx context.Context, flags ...string) (*api.VerifyFilesResult, time.Duration, error) {
	argv := append([]string{c.ctx, "verify", "--exec", "--json", fmt.Sprint("--timeout=", suiteTimeout)}, flags...)
	out, err := proc.Run(ctx, proc.Spec{Argv: argv, Dir: c.git.Root, MaxOutput: 64 << 20})
	if err != nil {
		return nil, 0, err
	}
	result := &api.VerifyFilesResult{}
	if out.ExitCode != 0 && out.ExitCode != 3 {
		result.Verdict = &api.ProofVerdict{Reason: string(out.Stdout) + string(out.Stderr)}
		return result, out.Duration, nil
	}
	return result, out.Duration, json.Unmarshal(out.Stdout, result)
}

// isOpen asks `ctx status`.
func (c *checkout) isOpen(ctx context.Context) (bool, error) {
	out, err := proc.Run(ctx, proc.Spec{Argv: []string{c.ctx, "status"}, Dir: c.git.Root})
	return out.OK(), err
}

// timeStatus returns the time of `ctx status` as a multiple of that of `git status`, when they run in turn.
func (c *checkout) timeStatus(ctx context.Context) (float64, error) {
	var times [2][]time.Duration
	for range 7 {
		for i, program := range []string{c.ctx, "git"} {
			out, err := proc.Run(ctx, proc.Spec{Argv: []string{program, "status"}, Dir: c.git.Root})
			if err != nil {
				return 0, err
			}
			times[i] = append(times[i], out.Duration)
		}
	}
	return float64(stats.Median(times[0])) / float64(stats.Median(times[1])), nil
}
