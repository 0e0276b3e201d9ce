package busy

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// Is reports whether an error may mean that another program has the file open.
func Is(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// Open opens a file for reading so that others can still remove it, which os.Open does not allow.
func Open(dir, name string) (*os.File, error) { return os.OpenInRoot(dir, name) }
