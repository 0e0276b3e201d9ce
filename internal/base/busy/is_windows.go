package busy

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Is reports whether an error may mean that another program has the file open.
func Is(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
