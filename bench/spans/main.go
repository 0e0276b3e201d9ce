// Command spans measures whether replacing a symbol stays within it.
//
//	go run ./bench/spans python CHECKOUT python3 bench/spans/truth/spans.py
//
// It previews a stub in place of every symbol, inner ones too, and compares the lines
// that change with the true span of a declaration of that name. The true spans come
// from a program, which reads file names from its input and prints a line
// "FILE<tab>NAME<tab>FIRST<tab>LAST<tab>KIND" for each declaration. KIND is f for a function's definition,
// p for a parameter, m for a member of a type without a name, or -.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/bench/internal/sources"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit/patch"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

var (
	size = flag.Int("n", 0, "how many files to sample (default: all)")
	seed = flag.Uint64("seed", 1, "the seed of the sample")
	stub = flag.Bool("stubs", true, "preview the stubs; without them only the outline is judged")
	skip = flag.String("skip", "testdata,node_modules,site-packages,vendor", "names of folders to pass over")
)

// A tally counts symbols by their outcome, and the true functions by whether the outline has their lines.
type tally struct{ within, refused, outside, unjudged, functions, found int }

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() < 2 {
		log.Fatal("usage: spans [flags] LANGUAGE CHECKOUT [PROGRAM ARG...]")
	}
	if err := run(flag.Arg(0), flag.Arg(1), flag.Args()[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(language, dir string, program []string) error {
	p, err := project.Open(dir, project.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	files, err := sources.Sample(p.Repo.Root, language, *skip, *size, *seed)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("%s has no file in a language called %s", dir, language)
	}
	truth, err := trueSpans(context.Background(), program, files)
	if err != nil {
		return err
	}
	var t tally
	for _, name := range files {
		raw, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if doc, err := lang.Decode(name, raw); err == nil {
			path, _ := filepath.Rel(p.Repo.Root, name)
			f := lang.Parse(filepath.ToSlash(path), doc)
			if t.outline(f, truth[name]); *stub {
				t.stubs(p, f, 0, truth[name])
				t.stubs(p, f.WithInner(), facts.Inner, truth[name])
			}
		}
	}
	fmt.Printf("%d files: %d stubs within the true span, %d refused, %d outside it, %d without a true span; the outline has %d of %d functions\n",
		len(files), t.within, t.refused, t.outside, t.unjudged, t.found, t.functions)
	if t.outside > 0 {
		return errors.New("some stubs did damage")
	}
	return nil
}

// stubs judges the symbols of f that are inner ones, or those that are not.
func (t *tally) stubs(p *project.Project, f *facts.File, inner facts.Flags, truth []declaration) {
	stubs := patch.NewTrial(p, f)
	for i := range f.Outline.Symbols {
		s := &f.Outline.Symbols[i]
		if s.Flags&facts.Inner != inner {
			continue
		}
		after, err := stubs.Replace(s, "stub")
		if refused, ok := errors.AsType[*api.Refusal](err); ok {
			t.refused++
			fmt.Printf("refused: %s:%d: %s\n", f.Path, s.StartLine, refused.Message[strings.Index(refused.Message, ": ")+1:])
			continue
		} else if err != nil {
			log.Fatalf("%s:%d: %v", f.Path, s.StartLine, err)
		}
		first, last := changedLines(f.Doc, after)
		switch d, known := nearest(truth, s, f.Doc.LineAt(s.NameSpan.Start)); {
		case !known:
			t.unjudged++
			fmt.Printf("unjudged: %s:%d:%d %s\n", f.Path, first, last, s.Name)
		case d.first <= first && last <= d.last:
			t.within++
		default:
			t.outside++
			fmt.Printf("OUTSIDE: %s:%d:%d %s, which is at %d:%d\n", f.Path, first, last, s.Name, d.first, d.last)
		}
	}
}

func (t *tally) outline(f *facts.File, truth []declaration) {
	for _, d := range truth {
		if d.kind != function {
			continue
		}
		if t.functions++; d.isIn(f) {
			t.found++
		} else {
			fmt.Printf("not in the outline: %s:%d:%d %s\n", f.Path, d.first, d.last, d.name)
		}
	}
}

// changedLines returns the first and last line of before that after does not share.
func changedLines(before *text.Doc, after []byte) (first, last int) {
	first, last = 1, before.LineCount()
	for first < last && bytes.HasPrefix(after, before.Lines(first, first).Of(before.Text)) {
		after, first = after[before.Lines(first, first).Len():], first+1
	}
	for last > first && bytes.HasSuffix(after, before.Lines(last, last).Of(before.Text)) {
		after, last = after[:len(after)-before.Lines(last, last).Len()], last-1
	}
	return first, last
}

// nearest returns the smallest true declaration that has the symbol's name and the line of that name. One without a name comes second.
func nearest(truth []declaration, s *facts.Symbol, line int) (best declaration, known bool) {
	for _, d := range truth {
		if d.first <= line && line <= d.last && d.names(s) && (!known || cmp.Or(len(best.name)-len(d.name), d.last-d.first-(best.last-best.first)) < 0) {
			best, known = d, true
		}
	}
	return best, known
}
