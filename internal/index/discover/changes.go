package discover

import (
	"path"
	"strings"

	"github.com/ctx/ctx/internal/repo"
)

const gitIgnoreFile = ".gitignore"

// everything is the report that any path may have changed.
var everything = []string{""}

// changes has the folders on the way to some changed paths, and says for each whether all below it may have changed.
// Its keys end in "/". They are in lower case, since a system that ignores case may report any spelling.
type changes map[string]bool

func changesOf(lists ...[]string) changes {
	c := changes{}
	for _, list := range lists {
		for _, name := range list {
			c.add(strings.ToLower(strings.TrimSuffix(name, "/")))
		}
	}
	return c
}

// add takes a path for a folder's, since it may be or have been one.
func (c changes) add(name string) {
	dir := name + "/"
	if base := path.Base(name); name == "" || base == gitIgnoreFile || base == repo.IgnoreFile {
		dir = parentOf(dir)
	}
	for c[dir] = true; dir != ""; {
		if dir = parentOf(dir); c.leadsThrough(dir) {
			return
		}
		c[dir] = false
	}
}

// covers reports whether all below a folder may have changed.
func (c changes) covers(dir string) bool { return c[strings.ToLower(dir)] }

// leadsThrough reports whether a changed path lies in a folder, at any depth.
func (c changes) leadsThrough(dir string) bool {
	_, known := c[strings.ToLower(dir)]
	return known
}

// parentOf returns the folder that holds dir, which ends in "/". The root is "".
func parentOf(dir string) string { return dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1] }
