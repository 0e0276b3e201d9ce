package repo

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// anyCase opens files of lower-case names by any spelling, as macOS does.
type anyCase struct{ fs.FS }

func (f anyCase) Open(name string) (fs.File, error) { return f.FS.Open(strings.ToLower(name)) }

func TestSpelling(t *testing.T) {
	files := fstest.MapFS{"private/secret.txt": {}}
	for _, tc := range []struct {
		files       fs.FS
		given, want string
	}{
		{anyCase{files}, "PRIVATE/Secret.txt", "private/secret.txt"},
		{anyCase{files}, "Private/New/File.txt", "private/New/File.txt"},
		{anyCase{files}, ".", "."},
		{files, "private/Secret.txt", "private/Secret.txt"},
	} {
		s := speller{files: tc.files, listings: map[string][]fs.DirEntry{}}
		if got := s.spell(tc.given); got != tc.want {
			t.Errorf("%s in %T is spelled %s, want %s", tc.given, tc.files, got, tc.want)
		}
	}
}
