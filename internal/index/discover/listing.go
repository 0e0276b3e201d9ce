package discover

import (
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/wire"
)

// A File is a candidate for the index. Its content may still rule it out: see ByContent.
type File struct {
	Path   string
	Stamp  Stamp  // of a commit's file, only Size is set
	Blob   string // git's id, for a commit's file
	Forced bool   // ctx.toml wants it indexed whatever it looks like
}

// A Stamp is what stat says of a file. An equal stamp saves reading it again,
// provided that the stamp was Settled when the file was read.
type Stamp struct {
	Size, Modified, Changed int64 // times are in nanoseconds
	Inode                   uint64
}

// Settled reports whether a write after the given time must change the stamp.
// It need not within one tick of the file system's clock, which is a few
// milliseconds, or two seconds where stamps hold no fraction.
func (s Stamp) Settled(at time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	return s.Changed < at.Add(-tick).UnixNano()
}

// Encode writes s for DecodeStamp.
func (s Stamp) Encode(w *wire.Writer) {
	w.Uint(int(s.Size))
	w.Fixed(uint64(s.Modified))
	w.Fixed(uint64(s.Changed))
	w.Fixed(s.Inode)
}

// DecodeStamp reads what Encode wrote.
func DecodeStamp(r *wire.Reader) Stamp {
	return Stamp{Size: int64(r.Uint()), Modified: int64(r.Fixed()), Changed: int64(r.Fixed()), Inode: r.Fixed()}
}

// A Listing is the files of one tree, and what was passed over, both by path.
// Ignored and excluded paths are in neither. It is immutable.
type Listing struct {
	Files []File
	Skips []api.SkippedPath

	rules      string   // all that decided about the working tree's files from outside it
	unreported []string // the paths that can change without a report
}

// under returns the part that lies in dir, which ends in "/".
func (l *Listing) under(dir string) *Listing {
	return &Listing{
		Files: withPrefix(l.Files, dir, func(f *File) string { return f.Path }),
		Skips: withPrefix(l.Skips, dir, func(s *api.SkippedPath) string { return s.Path }),
	}
}

func withPrefix[T any](sorted []T, prefix string, path func(*T) string) []T {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return path(&sorted[i]) >= prefix }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return !strings.HasPrefix(path(&sorted[i]), prefix) })]
}

func (l *Listing) equal(other *Listing) bool {
	return slices.Equal(l.Files, other.Files) && slices.Equal(l.Skips, other.Skips) && slices.Equal(l.unreported, other.unreported)
}

// Encode writes a listing of the working tree for DecodeListing.
func (l *Listing) Encode(w *wire.Writer) {
	w.Buf = slices.Grow(w.Buf, 96*len(l.Files))
	w.String(l.rules)
	w.Strings(l.unreported)
	w.Uint(len(l.Files))
	for i := range l.Files {
		f := &l.Files[i]
		w.String(f.Path)
		f.Stamp.Encode(w)
		w.Bool(f.Forced)
	}
	w.Uint(len(l.Skips))
	for _, s := range l.Skips {
		w.String(s.Path)
		w.String(string(s.Reason))
	}
}

// DecodeListing reads what Encode wrote.
func DecodeListing(r *wire.Reader) *Listing {
	l := &Listing{rules: r.String(), unreported: r.Strings(), Files: make([]File, r.Count())}
	for i := range l.Files {
		l.Files[i] = File{Path: r.String(), Stamp: DecodeStamp(r), Forced: r.Bool()}
	}
	for range r.Count() {
		l.Skips = append(l.Skips, api.SkippedPath{Path: r.String(), Reason: api.SkipReason(r.String())})
	}
	return l
}
