// Package busy deals with files that another program has open. Windows neither replaces nor
// removes such a file, and editors, virus scanners and other ctx processes all open files briefly.
package busy

import "time"

// patience is short enough for a command to stop within a second of Ctrl-C.
const patience = 700 * time.Millisecond

// Retry repeats a call for a moment while it fails as if its file were open elsewhere.
func Retry(call func() error) error {
	err := call()
	for start := time.Now(); Is(err) && time.Since(start) < patience; err = call() {
		time.Sleep(5 * time.Millisecond)
	}
	return err
}
