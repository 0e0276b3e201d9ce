package repo

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// A speller finds how the folders spell a path, where they take it in any case. Without
// it "Secret.txt" would get past a policy that names secret.txt, and git would not know the path.
type speller struct {
	files    fs.FS
	mu       sync.Mutex
	listings map[string][]fs.DirEntry // by folder
}

// spell returns name as it is listed. What does not exist stays as it was given.
func (s *speller) spell(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir := "."
	for part := range strings.SplitSeq(name, "/") {
		entries, listed := s.listings[dir]
		if !listed {
			entries, _ = fs.ReadDir(s.files, dir)
			s.listings[dir] = entries
		}
		_, exact := slices.BinarySearchFunc(entries, part, func(e fs.DirEntry, part string) int { return strings.Compare(e.Name(), part) })
		if _, err := fs.Stat(s.files, path.Join(dir, part)); err == nil && !exact {
			if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), part) }); i >= 0 {
				part = entries[i].Name()
			}
		}
		dir = path.Join(dir, part)
	}
	return dir
}
