package history

import "github.com/ctx/ctx/internal/base/wire"

// The caches, which only the build that wrote them reads. The diffs outlive a move of HEAD, so a new commit costs one diff.
const (
	historyCache = "history"
	diffCache    = "history-diffs"
)

func (h *History) encode(w *wire.Writer) {
	w.String(string(h.Gap))
	w.Strings(h.paths)
	w.Strings(h.files)
	w.Uint(len(h.Commits))
	for _, c := range h.Commits {
		w.String(c.Message)
		w.Uint(c.Files)
		w.Uint(c.Symbols)
		w.Uint(c.Reach)
		w.String(c.touched)
	}
}

// decodeHistory returns nil for damaged input.
func decodeHistory(r *wire.Reader) *History {
	h := &History{Gap: Gap(r.String()), paths: r.Strings(), files: r.Strings()}
	h.Commits = make([]Commit, r.Count())
	for i := range h.Commits {
		h.Commits[i] = Commit{r.String(), r.Uint(), r.Uint(), r.Uint(), r.String()}
	}
	if r.Err() != nil || len(h.paths) != len(h.files) {
		return nil
	}
	return h
}

func encodeDiffs(w *wire.Writer, links []link, diffs map[string]*diff) {
	for _, l := range links {
		d := diffs[l.commit]
		if d == nil {
			return
		}
		w.String(l.commit)
		w.Uint(d.size)
		w.Uint(len(d.files))
		for _, f := range d.files {
			w.String(f.from)
			w.String(f.to)
			w.Uint(len(f.hunks))
			for _, h := range f.hunks {
				for _, n := range [...]int{h.oldStart, h.oldCount, h.newStart, h.newCount} {
					w.Uint(n)
				}
			}
		}
	}
}

func decodeDiffs(r *wire.Reader, diffs map[string]*diff) {
	for r.More() {
		commit, d := r.String(), &diff{size: r.Uint()}
		d.files = make([]fileDiff, r.Count())
		for i := range d.files {
			f := fileDiff{from: r.String(), to: r.String()}
			f.hunks = make([]hunk, r.Count())
			for i := range f.hunks {
				f.hunks[i] = hunk{r.Uint(), r.Uint(), r.Uint(), r.Uint()}
			}
			d.files[i] = f
		}
		if r.Err() == nil {
			diffs[commit] = d
		}
	}
}
