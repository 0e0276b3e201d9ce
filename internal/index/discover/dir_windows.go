package discover

import (
	"io/fs"
	"os"
)

type directory struct {
	entries []fs.DirEntry
}

func openDir(name string) (*directory, error) {
	entries, err := os.ReadDir(name)
	return &directory{entries: entries}, err
}

// stamp makes do with size and modification time, which is all that a listing has on Windows.
func (d *directory) stamp(e fs.DirEntry) (_ Stamp, linked bool, err error) {
	info, err := e.Info()
	if err != nil {
		return Stamp{}, false, err
	}
	modified := info.ModTime().UnixNano()
	return Stamp{Size: info.Size(), Modified: modified, Changed: modified}, false, nil
}

func inodeOf(string) uint64 { return 0 }

func (d *directory) close() {}
