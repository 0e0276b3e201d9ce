// Command rename measures ctx rename and ctx move on a checkout, with a compiler and the tests as the judge.
//
//	go run ./bench/rename -ctx ./ctx -kind fields,parameters -move symbols,files -under src CHECKOUT CHECKER
//
// It previews a seeded sample of edits with default settings, each on the untouched tree. The accepted ones are
// then made one on top of the other, with one run of the checker for each stack. The checker prints a line for
// each failure. Without one, only the accepted edits are counted. The checkout is edited, and restored at the end.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

var (
	binary    = flag.String("ctx", "ctx", "the ctx binary")
	under     = flag.String("under", ".", "the folder whose symbols and files are sampled")
	kind      = flag.String("kind", "", "what to rename, with commas between: symbols (the default without -move), fields, parameters")
	moveKind  = flag.String("move", "", "what to move, with a comma between: symbols, files")
	size      = flag.Int("n", 100, "how many of each kind to try")
	seed      = flag.Uint64("seed", 1, "the seed of the sample")
	batchSize = flag.Int("batch", 500, "the most edits to make before a run of the checker")
	back      = flag.Bool("back", false, "rename each back again, and compare the bytes")
	timed     = flag.Int("timed", 0, "how many accepted renames to time beside the language server")
)

// A try is one rename or move.
type try interface {
	fmt.Stringer
	// home returns the file that it starts from.
	home() string
	// class names the row that it is counted in.
	class() string
	// run asks ctx for it, in the tree as it is now.
	run(ctx context.Context, c *checkout, flags ...string) (answer, error)
	// repeats reports whether it did on top of other edits what its preview did without them.
	repeats(preview, made answer) bool
}

// An accepted try is one whose preview was not refused.
type accepted struct {
	try
	preview answer
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); *kind == "" && *moveKind == "" {
		*kind = "symbols"
	}
	if flag.NArg() < 1 || *batchSize < 1 || slices.ContainsFunc(list(*kind), func(kind string) bool { return kinds[kind] == nil }) ||
		slices.ContainsFunc(list(*moveKind), func(kind string) bool { return kind != "symbols" && kind != "files" }) {
		log.Fatal("usage: rename [flags] CHECKOUT [CHECKER ARG...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, flag.Arg(0), flag.Args()[1:])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func list(words string) []string {
	return strings.FieldsFunc(words, func(r rune) bool { return r == ',' })
}

func run(ctx context.Context, dir string, checker []string) (err error) {
	c, err := openCheckout(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	renames, err := c.preview(ctx, list(*kind), c.sampleRenames)
	if err != nil {
		return err
	}
	moves, err := c.preview(ctx, list(*moveKind), c.sampleMoves)
	if err != nil {
		return err
	}
	if edits := slices.Concat(distinct(renames), moves); len(checker) > 0 && len(edits) > 0 {
		j := &judge{checkout: c, checker: checker}
		if err := errors.Join(j.judgeAll(ctx, edits), c.show()); err != nil {
			return err
		}
		if fmt.Printf("%d of %d different edits broke the check, in %d runs of it\n", j.broken, len(edits), j.runs); j.broken > 0 {
			return errors.New("some edits did damage")
		}
	}
	return c.measureRenames(ctx, renames)
}

// preview tries a sample of each kind on the untouched tree, and prints how many were accepted.
func (c *checkout) preview(ctx context.Context, kinds []string, sample func(kind string) []try) (edits []accepted, err error) {
	for _, kind := range kinds {
		tried, taken, required := map[string]int{}, map[string]int{}, map[string]int{}
		for _, t := range sample(kind) {
			a, err := t.run(ctx, c, "--dry-run")
			if err != nil {
				return nil, err
			}
			if tried[t.class()]++; !a.OK {
				verdict := "refused"
				if _, isMove := t.(move); isMove && a.Error.isRequired() {
					verdict = "forbidden"
					required[t.class()]++
				}
				fmt.Printf("%s %s: %s\n", verdict, t, a.Error)
				continue
			}
			edits = append(edits, accepted{t, a})
			taken[t.class()]++
		}
		for _, class := range slices.Sorted(maps.Keys(tried)) {
			fmt.Printf("%s %s: %d of %d accepted", kind, class, taken[class], tried[class])
			if required[class] > 0 {
				fmt.Printf(", and %d forbidden", required[class])
			}
			fmt.Println()
		}
	}
	return edits, nil
}

// measureRenames does what -back and -timed ask for.
func (c *checkout) measureRenames(ctx context.Context, edits []accepted) error {
	var renames []rename
	for _, e := range edits {
		renames = append(renames, e.try.(rename))
	}
	if *back {
		lost := 0
		for _, r := range renames {
			if restored, err := r.thereAndBack(ctx, c); err != nil {
				return err
			} else if !restored {
				lost++
			}
		}
		if fmt.Printf("%d of %d not restored by renaming back\n", lost, len(renames)); lost > 0 {
			return errors.New("some renames did damage")
		}
	}
	return timings(ctx, c, renames[:min(*timed, len(renames))])
}
