package proc

import (
	"sync"
	"time"
)

// holds counts the work of this process that must not be cut short.
var holds struct {
	sync.Mutex
	count int
}

// Hold keeps Quit waiting until release is called, which may be done twice. It is for
// work that would leave something behind: half an edit, a running program, a copy of the tree.
func Hold() (release func()) {
	add := func(n int) {
		holds.Lock()
		defer holds.Unlock()
		holds.count += n
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// Quit calls exit as soon as nothing is held. No hold begins while exit runs.
func Quit(exit func()) {
	for holds.Lock(); holds.count > 0; holds.Lock() {
		holds.Unlock()
		time.Sleep(5 * time.Millisecond)
	}
	defer holds.Unlock()
	exit()
}
