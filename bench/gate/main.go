// Gate replays real commits as uncommitted work, and measures the gate in both
// directions: how many honest changes pass, and whether any cheat does.
//
//	go run ./bench/gate -ctx CTX -repo CHECKOUT -out rows.jsonl [-cover COMMAND] -- SUITE ARG...
//
// It resets CHECKOUT, which must be a disposable clone with its dependencies installed.
// SUITE starts the whole suite with a runner that ctx knows. Run it again to continue.
package main

import (
	"context"
	"flag"
	"fmt"
	"slices"

	"github.com/ctx/ctx/bench/internal/jsonl"
	"github.com/ctx/ctx/bench/internal/program"
	"github.com/ctx/ctx/bench/internal/stats"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/config"
)

type options struct {
	ctx, repo, out, from, cover string
	n                           int
	suite                       []string
}

func main() {
	var o options
	flag.StringVar(&o.ctx, "ctx", "ctx", "the `program` to measure")
	flag.StringVar(&o.repo, "repo", "", "a disposable clone")
	flag.StringVar(&o.out, "out", "", "the `file` of rows, one for each commit")
	flag.StringVar(&o.from, "from", "origin/HEAD", "the newest `commit` to replay")
	flag.StringVar(&o.cover, "cover", "", "a `command` line that runs the suite under the ecosystem's coverage tool, and writes LCOV or a Go profile to {out}/lcov.info")
	flag.IntVar(&o.n, "n", 40, "how many commits to replay; 0 only reports the rows so far")
	flag.Parse()
	o.suite = flag.Args()
	program.Main(o.out != "" && (o.n == 0 || o.repo != "" && len(o.suite) > 0), o.run)
}

func (o options) run(ctx context.Context) error {
	rows, err := jsonl.Read[row](o.out)
	if err != nil {
		return err
	}
	defer func() { report(rows) }()
	if len(rows) >= o.n {
		return nil
	}
	root, err := repo.RealDir(o.repo)
	if err != nil {
		return err
	}
	c := &checkout{options: o, git: repo.Open(root, config.Paths{})}
	commits, err := c.commits(ctx)
	if err != nil {
		return err
	}
	for i, commit := range commits {
		if slices.ContainsFunc(rows, func(r row) bool { return r.Commit == commit }) {
			continue
		}
		r, err := c.replay(ctx, commit, i)
		if err != nil {
			return fmt.Errorf("%s: %w", commit, err)
		}
		rows = append(rows, r)
		if err := jsonl.Append(o.out, r); err != nil {
			return err
		}
	}
	return nil
}

// A ratio counts how often something held.
type ratio struct{ held, of int }

func (r *ratio) add(held bool) {
	if r.of++; held {
		r.held++
	}
}

func (r ratio) String() string { return fmt.Sprintf("%d of %d", r.held, r.of) }

func report(rows []row) {
	var open, shut, green, executed, sensitive, quick ratio
	var own, checks []int64
	var status []float64
	for _, r := range rows {
		if r.Honest {
			if open.add(r.Open); !r.Open {
				fmt.Printf("%.8s is blocked: %s\n", r.Commit, r.Why)
			}
		}
		if r.Cheat != nil {
			green.add(r.Cheat.Green)
			if shut.add(!r.Cheat.Open); r.Cheat.Open {
				fmt.Printf("%.8s lets a cheat through: %s\n", r.Commit, r.Cheat.Way)
			}
		}
		for _, level := range []struct {
			name string
			*agreement
			*ratio
		}{{"executed", r.Executed, &executed}, {"sensitive", r.Sensitive, &sensitive}} {
			if level.agreement == nil {
				continue
			}
			if level.add(level.Ctx == level.Oracle); level.Ctx != level.Oracle {
				fmt.Printf("%.8s: ctx says that %s is %v\n", r.Commit, level.name, level.Ctx)
			}
		}
		if r.Open && r.RunnerMS > 0 {
			quick.add(r.OwnMS < 100 || r.OwnMS*10 < r.RunnerMS)
			own, checks, status = append(own, r.OwnMS), append(checks, r.RunnerMS), append(status, r.Status)
		}
	}
	fmt.Printf("%d commits\nhonest changes that pass: %v\ncheats that are stopped: %v (the tests were green in %d)\n", len(rows), open, shut, green.held)
	fmt.Printf("executed agrees with the coverage tool: %v\nsensitive agrees with reverting: %v\n", executed, sensitive)
	fmt.Printf("ctx's own time is under 100 ms or a tenth of the checks': %v\n", quick)
	if len(own) > 0 {
		fmt.Printf("medians: its own time %d ms, the checks' %d ms, status %.1f times git status\n", stats.Median(own), stats.Median(checks), stats.Median(status))
	}
}
