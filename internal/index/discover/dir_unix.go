//go:build unix

package discover

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// A directory stays open so that each stat resolves one name, not a whole path.
type directory struct {
	entries []fs.DirEntry
	fd      int
	file    *os.File
}

func openDir(name string) (*directory, error) {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	d := &directory{fd: fd, file: os.NewFile(uintptr(fd), name)}
	if d.entries, err = d.file.ReadDir(-1); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

// stamp also reports whether the file has another name, through which it can be written.
func (d *directory) stamp(e fs.DirEntry) (_ Stamp, linked bool, err error) {
	var st unix.Stat_t
	err = unix.Fstatat(d.fd, e.Name(), &st, unix.AT_SYMLINK_NOFOLLOW)
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}, st.Nlink > 1, err
}

// inodeOf tells a folder from another that takes its name.
func inodeOf(name string) uint64 {
	var st unix.Stat_t
	_ = unix.Stat(name, &st) // reading the folder reports the error
	return st.Ino
}

func (d *directory) close() { _ = d.file.Close() }
