//go:build unix

// Command growth runs each command of ctx on generated repositories of one and
// ten times a usual size, under a cap on memory, and prints how its processor
// time and memory grew. It exits with 1 if one failed or grew faster than its job.
//
//	go run ./bench/growth -ctx ./ctx [-only REGEXP] [-interrupt]
//
// With -interrupt it sends Ctrl-C to the larger runs instead, and prints how long they took to stop.
// It needs git, perl, pytest and ast-grep.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	factor = 10
	// allowance is the growth that still counts as linear: sorting and the collector add some.
	allowance = 2 * factor
	// noise is the processor time below which a ratio says nothing.
	noise = 200 * time.Millisecond
	// patience is how soon a command must stop after Ctrl-C.
	patience = time.Second
)

// A bench is one run of the benchmark.
type bench struct {
	ctx, scratch string
	only         *regexp.Regexp
	megabytes    int
	seconds      int
	faults       int
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.ctx, "ctx", "./ctx", "the binary to measure")
	flag.IntVar(&b.megabytes, "memory", 1024, "the cap on each process's data, in MiB; only Linux enforces it")
	flag.IntVar(&b.seconds, "cpu", 60, "the cap on each process's processor time, in seconds")
	only := flag.String("only", "", "run the rows whose `SHAPE: COMMAND` matches this expression")
	interrupt := flag.Bool("interrupt", false, "measure how soon each command stops after Ctrl-C")
	keep := flag.String("keep", "", "build the repositories in this new `folder`, and leave them there")
	flag.Parse()

	b.ctx, b.only = check(filepath.Abs(b.ctx)), check(regexp.Compile(*only))
	if b.scratch = *keep; *keep == "" {
		b.scratch = check(os.MkdirTemp("", "ctx-growth"))
	}
	for _, s := range shapes {
		if steps := b.selected(s); len(steps) > 0 && *interrupt {
			b.interrupts(s, steps)
		} else if len(steps) > 0 {
			b.growth(s, steps)
		}
	}
	if *keep == "" {
		must(os.RemoveAll(b.scratch))
	}
	if b.faults > 0 {
		log.Fatalf("growth: %d rows fall short", b.faults)
	}
}

func (b *bench) selected(s shape) (steps []step) {
	for _, step := range s.steps {
		if b.only.MatchString(s.name + ": " + step.args) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (b *bench) growth(s shape, steps []step) {
	fmt.Printf("\n%s: %d and %d %s\n", s.name, s.usual, factor*s.usual, s.unit)
	small, large := b.build(s, s.usual), b.build(s, factor*s.usual)
	for _, step := range steps {
		one, ten := small.measure(step, 0), large.measure(step, 0)
		slower, larger := float64(ten.cpu)/float64(one.cpu), float64(ten.peak)/float64(one.peak)
		fault := ""
		switch {
		case one.failure != "":
			fault = one.failure
		case ten.failure != "":
			fault = ten.failure
		case slower > allowance && ten.cpu > noise || larger > allowance:
			fault = "grows faster than its job"
		}
		b.row(step, fault, "%6d %6d ms %5.1fx %5d %5d MB %5.1fx",
			one.cpu.Milliseconds(), ten.cpu.Milliseconds(), slower, one.peak>>20, ten.peak>>20, larger)
	}
}

// interrupts sends Ctrl-C early, halfway and late in each run that lasts long enough to miss the limit.
func (b *bench) interrupts(s shape, steps []step) {
	fmt.Printf("\n%s: %d %s\n", s.name, factor*s.usual, s.unit)
	large := b.build(s, factor*s.usual)
	for _, step := range steps {
		whole := large.measure(step, 0)
		if whole.wall < patience {
			continue
		}
		var longest time.Duration
		fault := whole.failure
		for _, tenths := range []time.Duration{1, 5, 8} {
			run := large.measure(step, whole.wall*tenths/10)
			if longest = max(longest, run.lingered); run.lingered > patience {
				fault = "stops late"
			}
		}
		b.row(step, fault, "runs for %6d ms, stops within %5d ms", whole.wall.Milliseconds(), longest.Milliseconds())
	}
}

func (b *bench) row(s step, fault, format string, figures ...any) {
	if fault != "" {
		b.faults++
		fault = "  FAULT: " + fault
	}
	fmt.Printf("  %-52.52s %s%s\n", s.args, fmt.Sprintf(format, figures...), fault)
}

func must(err error) {
	if err != nil {
		log.Fatal("growth: ", err)
	}
}

func check[T any](value T, err error) T {
	must(err)
	return value
}
