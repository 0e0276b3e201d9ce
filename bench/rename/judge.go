package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/base/proc"
)

// A judge compares what the checker prints after edits with what it prints for the untouched tree.
type judge struct {
	*checkout
	checker      []string
	baseline     []string
	broken, runs int
}

// judgeAll counts the edits that make the checker report something new.
func (j *judge) judgeAll(ctx context.Context, edits []accepted) (err error) {
	if j.baseline, err = j.check(ctx); err != nil {
		return err
	}
	if err := j.control(ctx, edits); err != nil {
		return err
	}
	for len(edits) > 0 && err == nil {
		edits, err = j.judgeStack(ctx, edits)
	}
	return err
}

// control shows that the checker can fail. It makes the most far-reaching edit in its own file
// alone, or empties that file if the edit reaches no other.
func (j *judge) control(ctx context.Context, edits []accepted) error {
	reach := func(e accepted) int {
		if r, ok := e.try.(rename); ok && r.kind == "parameters" { // an override may name it otherwise
			return 0
		}
		return len(e.preview.Files)
	}
	e := slices.MaxFunc(edits, func(a, b accepted) int { return reach(a) - reach(b) })
	a, err := e.run(ctx, j.checkout)
	if err != nil {
		return err
	}
	damage := files{e.home(): a.written[e.home()]}
	if reach(e) < 2 {
		damage[e.home()] = &file{mode: j.original[e.home()].mode}
	}
	fresh, err := j.check(ctx, damage)
	if err == nil && len(fresh) == 0 {
		return fmt.Errorf("the checker does not notice when %s is left half done", e)
	}
	fmt.Printf("the checker prints %d lines for the untouched tree, and %d new ones for an edit that is broken on purpose\n", len(j.baseline), len(fresh))
	return err
}

// judgeStack makes the edits one on top of the other, and checks the result. If that fails, it searches the
// trees in between for the edit that broke it. It returns the edits that remain to be judged.
func (j *judge) judgeStack(ctx context.Context, edits []accepted) (left []accepted, err error) {
	var made []accepted
	var layers []files
	for i, e := range edits {
		if len(made) == *batchSize {
			left = append(left, edits[i:]...)
			break
		}
		if err := j.show(layers...); err != nil {
			return nil, err
		}
		switch a, err := e.run(ctx, j.checkout); {
		case err != nil:
			return nil, err
		case a.OK && e.repeats(e.preview, a):
			made, layers = append(made, e), append(layers, a.written)
		case len(made) == 0:
			return nil, fmt.Errorf("%s does not do what its preview did: %s", e, a.Error)
		default: // an earlier edit stands in its way
			left = append(left, e)
		}
	}
	fresh, err := j.check(ctx, layers...)
	if fmt.Printf("%d edits together bring %d new lines%s\n", len(made), len(fresh), excerpt(fresh)); err != nil || len(fresh) == 0 {
		return left, err
	}
	good, bad := 0, len(made)
	for bad-good > 1 {
		middle := (good + bad) / 2
		switch lines, err := j.check(ctx, layers[:middle]...); {
		case err != nil:
			return nil, err
		case len(lines) == 0:
			good = middle
		default:
			bad, fresh = middle, lines
		}
	}
	j.broken++
	fmt.Printf("BROKEN %s, on top of %d others%s\n", made[good], good, excerpt(fresh))
	return slices.Concat(made[bad:], left), nil
}

func excerpt(lines []string) string {
	return strings.Join(append([]string{""}, lines[:min(len(lines), 20)]...), "\n  ")
}

// incidental matches what an edit changes in a diagnostic that it did not cause: paths, positions and new names.
var incidental = regexp.MustCompile(`[\w./@-]*(/[\w.@-]+|\.(py|[cm]?[jt]sx?|go|rs|java|cs|kt|php|[ch]))\b([:(,]\d+)*|` + suffix + `\d+`)

// check returns the lines that the checker prints beyond the baseline, for the original tree with some layers over it.
func (j *judge) check(ctx context.Context, layers ...files) (fresh []string, err error) {
	if err := j.show(layers...); err != nil {
		return nil, err
	}
	j.runs++
	ran, err := proc.Run(ctx, proc.Spec{Argv: j.checker, Dir: j.dir, MaxOutput: 1 << 28})
	known := map[string]int{}
	for _, line := range j.baseline {
		known[incidental.ReplaceAllString(line, "")]++
	}
	for _, line := range strings.FieldsFunc(string(ran.Stdout)+string(ran.Stderr), func(r rune) bool { return r == '\n' }) {
		key := incidental.ReplaceAllString(line, "")
		if known[key]--; known[key] < 0 {
			fresh = append(fresh, line)
		}
	}
	return fresh, errors.Join(err, ctx.Err())
}
