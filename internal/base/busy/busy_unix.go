//go:build unix

package busy

import (
	"os"
	"path/filepath"
)

// Is reports whether an error may mean that another program has the file open, which here hinders nothing.
func Is(error) bool { return false }

// Open opens a file for reading so that others can still remove it.
func Open(dir, name string) (*os.File, error) { return os.Open(filepath.Join(dir, name)) }
