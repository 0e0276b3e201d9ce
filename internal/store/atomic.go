package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/ctx/ctx/internal/base/busy"
)

// TempPrefix starts the name of a file that is still being written. One that
// outlives its process is garbage.
const TempPrefix = ".tmp-"

// WriteFile replaces one of ctx's own files, so that a reader sees all of the old content
// or all of the new. It creates the folder, lets only the owner read, and does not sync.
func WriteFile(name string, data []byte) error {
	f, err := CreateTemp(filepath.Dir(name))
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return CommitTemp(f, name, err)
}

// CreateTemp starts a temporary file in dir, for CommitTemp to finish.
func CreateTemp(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, TempPrefix)
	if errors.Is(err, os.ErrNotExist) {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		return os.CreateTemp(dir, TempPrefix)
	}
	return f, err
}

// CommitTemp closes f and moves it to name. If writeErr or either step is an
// error, it removes f instead.
func CommitTemp(f *os.File, name string, writeErr error) error {
	err := errors.Join(writeErr, f.Close())
	if err == nil {
		err = busy.Retry(func() error { return os.Rename(f.Name(), name) })
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}
