// Mutation measures how many of the breaks that a whole test suite catches are
// also caught by the tests that `ctx verify FILE` plans, and what those cost.
//
//	go run ./bench/mutation -repo CHECKOUT -out rows.jsonl -- SUITE ARG...
//
// It edits CHECKOUT, which must be a clean clone that nothing else uses. A break
// makes one function return nothing at once. Run it again to continue.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ctx/ctx/bench/internal/jsonl"
	"github.com/ctx/ctx/bench/internal/program"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/workspace"
)

type options struct {
	repo, out, under string
	n, sample        int
	seed             uint64
	timeout          time.Duration
	traced           bool
	suite            []string
}

func main() {
	var o options
	flag.StringVar(&o.repo, "repo", "", "a clean, disposable clone")
	flag.StringVar(&o.out, "out", "", "the `file` of rows, one for each break")
	flag.StringVar(&o.under, "under", "", "break only functions below these comma-separated `folders`")
	flag.IntVar(&o.n, "n", 100, "how many functions to break; 0 only reports the rows so far")
	flag.IntVar(&o.sample, "sample", 10, "time the plan of every `k`-th break; 0 for none")
	flag.Uint64Var(&o.seed, "seed", 1, "picks the functions")
	flag.DurationVar(&o.timeout, "timeout", 10*time.Minute, "after which a run counts as failed")
	flag.BoolVar(&o.traced, "traced", false, "first observe the suite once, as ctx does in a run of its own, so that plans can use its traces")
	flag.Parse()
	o.suite = flag.Args()
	program.Main(o.repo != "" && o.out != "" && len(o.suite) > 0, o.run)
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
	p, err := project.Open(o.repo, project.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	w, err := workspace.Open(o.repo)
	if err != nil {
		return err
	}
	if dirty, err := p.Repo.Git(ctx, "status", "--porcelain", "--untracked-files=no"); err != nil || len(dirty) > 0 {
		return errors.Join(err, fmt.Errorf("%s must be a clone without changes:\n%s", o.repo, dirty))
	}
	breaks, err := choose(ctx, p, strings.Split(o.under, ","), o.seed, o.n)
	if err != nil {
		return err
	}
	t := &trial{options: o, w: w}
	if o.traced {
		err = t.trace(ctx, p)
	} else {
		_, err = t.pass(ctx, untilFailure, t.whole())
	}
	if err != nil {
		return err
	}
	for i, b := range breaks {
		if i < len(rows) {
			if rows[i].Symbol != b.id {
				return fmt.Errorf("%s is of another commit or seed: row %d is %s, not %s", o.out, i+1, rows[i].Symbol, b.id)
			}
			continue
		}
		r, err := t.measure(ctx, b, o.sample > 0 && (i+1)%o.sample == 0)
		if err != nil {
			return fmt.Errorf("%s: %w", b.id, err)
		}
		rows = append(rows, r)
		fmt.Fprintf(os.Stderr, "%3d %-8s %s\n", i+1, r.Caught, r.Symbol)
		if err := jsonl.Append(o.out, r); err != nil {
			return err
		}
	}
	return nil
}

func report(rows []row) {
	caught := map[catcher]int{}
	var plan, suite cost
	timed := 0
	for _, r := range rows {
		caught[r.Caught]++
		if r.Caught == bySuite {
			fmt.Println("missed by the plan:", r.Symbol)
		}
		if r.Caught != byNone && len(r.By) == 0 {
			fmt.Println("caught by a crash or a timeout, not by a named test:", r.Symbol)
		}
		if r.Suite.Wall > 0 {
			plan, suite, timed = plan.plus(r.Plan), suite.plus(r.Suite), timed+1
		}
	}
	all := caught[byPlan] + caught[bySuite]
	fmt.Printf("%d breaks: the suite catches %d, and the planned tests %d of those (%.1f%%)\n", len(rows), all, caught[byPlan], 100*float64(caught[byPlan])/float64(max(1, all)))
	if timed > 0 {
		fmt.Printf("over %d plans, the planned tests take %.0f%% of the suite's CPU time and %.0f%% of its wall time\n", timed, 100*plan.CPU/suite.CPU, 100*plan.Wall/suite.Wall)
	}
}
