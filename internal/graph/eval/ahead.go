package eval

import (
	"iter"
	"sync"

	"github.com/ctx/ctx/internal/index"
)

// lead is how many files Units may decode before they are asked for.
const lead = 16

// Units yields the Unit of each file. Evaluation serves one goroutine, but a file's
// own tables need nothing else, so a second one makes those of the files to come.
func (ev *Evaluator) Units(files []index.FileID) iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		missing := Filter(files, func(id index.FileID) bool { return ev.units[id] == nil })
		var decoded <-chan *Unit
		if len(missing) > 1 {
			var stop func()
			decoded, stop = decodeAhead(ev.View.View, missing)
			defer stop()
		}
		for _, id := range files {
			if decoded != nil && len(missing) > 0 && missing[0] == id {
				if u := <-decoded; ev.units[id] == nil {
					ev.adopt(u)
				}
				missing = missing[1:]
			}
			if !yield(ev.Unit(id)) {
				return
			}
		}
	}
}

// decodeAhead sends the units of files in order, until stop is called.
func decodeAhead(v *index.View, files []index.FileID) (_ <-chan *Unit, stop func()) {
	decoded, done := make(chan *Unit, lead), make(chan struct{})
	var worker sync.WaitGroup
	worker.Go(func() {
		for _, id := range files {
			u := newUnit(v, id)
			u.indexBindings()
			u.Occurrences("") // which indexes the names and their uses
			select {
			case decoded <- u:
			case <-done:
				return
			}
		}
	})
	return decoded, func() {
		close(done)
		worker.Wait()
	}
}
