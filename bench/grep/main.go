// Grep compares `ctx grep` with ripgrep. It draws patterns from the lines of each checkout and
// compares the two answers line for line; with -speed it times some fixed searches instead.
//
//	go run ./bench/grep -ctx ./ctx [-patterns 20] [-seed 1] [-speed] CHECKOUT...
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/bench/internal/stats"
)

var (
	program  = flag.String("ctx", "ctx", "the program to measure")
	patterns = flag.Int("patterns", 20, "how many patterns to draw from each checkout")
	seed     = flag.Uint64("seed", 1, "the seed of the draw")
	speed    = flag.Bool("speed", false, "time fixed searches, which suit Python's library")
)

// ripgrep searches the files that ctx does: hidden ones too, but none that the default path policy excludes.
var ripgrep = []string{
	"rg", "--no-config", "--line-number", "--null", "--hidden", "--crlf", "--no-require-git", "--no-ignore-global",
}

var policy = []string{"--glob=!.git", "--glob=!.ctx", "--glob=!{.env,.netrc,*.pem,*.key,*.p12,*.pfx,*.jks,*.keystore}"}

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: grep -ctx PROGRAM [-patterns N] [-seed N] [-speed] CHECKOUT...")
	}
	measure := compare
	if *speed {
		measure = race
	}
	for _, checkout := range flag.Args() {
		if err := measure(checkout); err != nil {
			log.Fatalf("%s: %v", checkout, err)
		}
	}
}

// run returns a search's output, and the CPU time that it took.
func run(dir string, argv ...[]string) ([]byte, time.Duration, error) {
	words := slices.Concat(argv...)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || words[0] != "rg") {
		return nil, 0, fmt.Errorf("%q: %w\n%s", words, err, out)
	}
	return out, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

type place struct {
	file string
	line int
}

// theirs returns ripgrep's matches.
func theirs(dir string, search []string) (map[place]string, error) {
	out, _, err := run(dir, ripgrep, search[:len(search)-2], policy, search[len(search)-2:], []string{"."})
	found := map[place]string{}
	for row := range bytes.Lines(out) {
		if file, rest, ok := strings.Cut(string(row), "\x00"); ok {
			digits, text, _ := strings.Cut(rest, ":")
			line, _ := strconv.Atoi(digits)
			found[place{path.Clean(file), line}] = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
		}
	}
	return found, err
}

func compare(dir string) error {
	all, err := theirs(dir, []string{"--", `\w\w\w`})
	if err != nil {
		return err
	}
	d := newDraw(all, rand.New(rand.NewPCG(*seed, 0)))
	same, lines, reworded := 0, 0, 0
	for range *patterns {
		search := d.search()
		want, err := theirs(dir, search)
		if err != nil {
			return err
		}
		out, _, err := run(dir, []string{*program, "grep", "--json"}, search)
		var result api.GrepResult
		if err != nil || json.Unmarshal(out, &result) != nil {
			return errors.Join(err, errors.New("ctx gave no result"))
		}
		lines += len(want)
		extra := slices.DeleteFunc(result.Matches, func(m api.GrepMatch) bool {
			text, ok := want[place{m.File, m.Line}]
			if delete(want, place{m.File, m.Line}); ok && text != m.Text {
				reworded++
			}
			return ok
		})
		if len(extra)+len(want) == 0 {
			same++
		} else {
			fmt.Printf("%q: DIFFERS: %d lines only in ctx, %d only in ripgrep\n", search, len(extra), len(want))
		}
	}
	fmt.Printf("%s: %d of %d patterns give the same lines (%d lines, %d of them masked or recoded)\n", path.Base(dir), same, *patterns, lines, reworded)
	return nil
}

var timed = [][]string{
	{"-w", "getaddrinfo"}, {"-w", "timeout"}, {"-w", "self"}, {"-i", "deprecationwarning"},
	{`class \w+Error\(`}, {`(TODO|FIXME|XXX):`}, {`\w+\s*=\s*\d+$`}, {`\b[A-Z]{4,}\d`},
}

// race prints the median CPU time of searches that take turns. The first run of each warms the caches.
func race(dir string) error {
	const runs = 21
	if _, _, err := run(dir, []string{*program, "index"}); err != nil {
		return err
	}
	for _, search := range timed {
		rivals := [][]string{slices.Concat([]string{"rg", "--no-config", "-n"}, search, []string{"."}), slices.Concat([]string{*program, "grep"}, search), slices.Concat([]string{*program, "grep", "--json"}, search)}
		times := make([][]time.Duration, len(rivals))
		for range 1 + runs {
			for i, argv := range rivals {
				_, took, err := run(dir, argv)
				if err != nil {
					return err
				}
				times[i] = append(times[i], took)
			}
		}
		median := func(i int) float64 { return stats.Median(times[i][1:]).Seconds() }
		fmt.Printf("%-28s rg %4.0f ms, text %.2f times that, JSON %.2f\n", strings.Join(search, " "), 1000*median(0), median(1)/median(0), median(2)/median(0))
	}
	return nil
}
