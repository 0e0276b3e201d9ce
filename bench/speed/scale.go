//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ctx/ctx/internal/lang"
)

// scale compares a tree of the given number of files with one of a tenth as many.
func (b *bench) scale(corpus tree, files int) {
	small, smallBytes := b.replicate(corpus, files/10)
	large, largeBytes := b.replicate(corpus, files)
	cold := race(1, b.compile(small).after(b.forget), b.compile(large).after(b.forget))
	perMB := func(s sample, size int) sample {
		return sample{time.Duration(float64(s.wall) * (1 << 20) / float64(size)), s.peak}
	}
	label := fmt.Sprintf("%d files, %d MB", files, largeBytes>>20)
	b.row(label+": cold compile per MB", perMB(cold[1], largeBytes), "a tenth of the tree", perMB(cold[0], smallBytes))
	b.settle(large)
	b.compare(label+": warm compile", b.runs/3, b.compile(large), "rg", b.grep(large))
	b.server(label, large, b.runs/3)
	b.monitored(label, large)
}

// monitored times the command line under git's file-system monitor, if this git has one.
func (b *bench) monitored(label string, t tree) {
	b.process(t.dir, "git", "init", "--quiet")()
	b.process(t.dir, "git", "config", "core.fsmonitor", "true")()
	if err := b.command(t.dir, "git", "fsmonitor--daemon", "start").Run(); err != nil {
		log.Print("speed: git's monitor does not start, so it is not measured: ", err)
		return
	}
	defer b.process(t.dir, "git", "fsmonitor--daemon", "stop")()
	b.settle(t)
	b.compare(label+": warm compile under git's monitor", b.runs/3, b.compile(t), "rg", b.grep(t))
}

// replicate copies the source files of corpus until there are count of them, and
// returns their size. Each copy is marked, or the index would parse it only once.
func (b *bench) replicate(corpus tree, count int) (tree, int) {
	var paths []string
	must(fs.WalkDir(os.DirFS(corpus.dir), ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && lang.For(path) != nil && !strings.Contains("/"+path, "/.") {
			paths = append(paths, path)
		}
		return err
	}))
	if len(paths) == 0 || len(paths) > count {
		must(fmt.Errorf("%s has %d source files, and needs from 1 to %d", corpus.dir, len(paths), count))
	}
	t, size := tree{filepath.Join(b.scratch, fmt.Sprint("tree", count)), "copy0/" + corpus.id}, 0
	for i := range count {
		path := paths[i%len(paths)]
		name := filepath.Join(t.dir, fmt.Sprint("copy", i/len(paths)), path)
		content := marked(path, check(os.ReadFile(filepath.Join(corpus.dir, path))), i)
		must(os.MkdirAll(filepath.Dir(name), 0o755))
		must(os.WriteFile(name, content, 0o644))
		size += len(content)
	}
	return t, size
}
