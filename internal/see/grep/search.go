package grep

import (
	"bytes"
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
)

// A search is one request, ready to run.
type search struct {
	api.GrepRequest
	p       *project.Project
	pattern *pattern
	globs   globs
	budget  int
	// The files that the request names, and its folders, each "" or ending in "/".
	files, folders []string
}

// A hit is what a search found in one file.
type hit struct {
	path    string
	count   int
	why     api.SkipReason  // why not all of it was searched
	matches []api.GrepMatch // nil while they are only counted
	version index.Version   // what the matches were read from
}

// locate sorts the request's paths into files and folders.
func (s *search) locate() error {
	if len(s.Paths) == 0 {
		s.folders = []string{""}
	}
	for _, name := range s.Paths {
		path, err := s.p.Repo.Resolve(name)
		if err != nil {
			return err
		}
		switch info, err := os.Stat(s.p.Repo.Abs(path)); {
		case err == nil && info.IsDir():
			s.folders = append(s.folders, strings.TrimPrefix(path+"/", "./"))
			if err := s.p.Repo.Check(path + "/"); err != nil {
				return err
			}
		case err == nil && info.Mode().IsRegular():
			s.files = append(s.files, path)
		default:
			if _, err := s.p.Repo.ReadBytes(path); err != nil { // for its refusal
				return err
			}
		}
	}
	return nil
}

// batchSize is how many files a worker is handed at once. One at a time, waking it costs more than a search.
const batchSize = 32

// What a match takes of a budget: as a rule, and at the least.
const (
	tokensPerMatch = 20
	leastTokens    = 2
)

// run searches every file while the folders are still being listed, and returns the hits by path.
// Once the matches would fill the budget, it only counts.
func (s *search) run(ctx context.Context) (hits []*hit, err error) {
	var mu sync.Mutex
	var found atomic.Int64
	add := func(h *hit) {
		found.Add(int64(h.count))
		mu.Lock()
		defer mu.Unlock()
		hits = append(hits, h)
	}
	batches := make(chan []string, 64)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			sc := newScanner(s.p.Repo)
			for batch := range batches {
				for _, path := range batch {
					if h := s.in(sc, path, s.budget == 0 || int(found.Load()) < s.budget/tokensPerMatch); h.count > 0 || h.why != "" {
						add(h)
					}
				}
			}
		})
	}
	batch := slices.Clone(s.files)
	walk := discover.Search{
		Repo: s.p.Repo, Choose: s.globs.choose,
		Unreadable: func(dir string) { add(&hit{path: dir, why: api.SkipUnreadable}) },
		File: func(path string) {
			if batch = append(batch, path); len(batch) >= batchSize {
				batches <- batch
				batch = nil
			}
		},
	}
	for i := 0; i < len(s.folders) && err == nil; i++ {
		err = walk.Walk(ctx, s.folders[i])
	}
	batches <- batch
	close(batches)
	workers.Wait()
	slices.SortFunc(hits, func(a, b *hit) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(hits, func(a, b *hit) bool { return a.path == b.path }), err
}

// in searches one file. With quote it also gives the matches.
func (s *search) in(sc *scanner, path string, quote bool) *hit {
	src, why := sc.read(path)
	if why == "" && lang.All().Packs(path) {
		if doc, err := lang.Decode(path, sc.raw); err == nil {
			src = doc.Text
		}
	}
	h := &hit{path: path}
	var lines []int
	line, counted := 1, 0
	for span := range s.pattern.lines(src, &sc.scratch) {
		if h.count++; quote && (s.budget == 0 || len(lines) < s.budget/leastTokens) {
			line, counted = line+bytes.Count(src[counted:span.Start], []byte{'\n'}), span.Start
			lines = append(lines, line)
		}
		if s.FilesOnly {
			break
		}
	}
	if why != api.SkipBinary || h.count > 0 || slices.Contains(s.files, path) {
		h.why = why
	}
	if len(lines) > 0 {
		h.matches = s.quote(path, src, lines)
		if s.wantsSymbols(path) {
			h.version = index.VersionOf(path, sc.raw)
		}
	}
	return h
}
