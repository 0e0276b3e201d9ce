//go:build unix

package busy

// Is reports whether an error may mean that another program has the file open, which here hinders nothing.
func Is(error) bool { return false }
