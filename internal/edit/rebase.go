package edit

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/project"
)

// rawLines are the lines of a file as bytes on disk, endings included and byte order mark left out.
type rawLines struct {
	raw    []byte
	starts []int // of each line, and then the end of the last
}

func splitRaw(raw []byte, encoding text.Encoding) rawLines {
	newline, _ := encoding.Encode([]byte{'\n'})
	first := len(encoding.BOM())
	l := rawLines{raw, append(make([]int, 0, bytes.Count(raw, newline)+2), first)}
	for at := first; at < len(raw); {
		switch n := bytes.Index(raw[at:], newline); {
		case n < 0:
			at = len(raw)
		case (at+n-first)%len(newline) != 0: // halves of two characters of UTF-16
			at += n + 1
			continue
		default:
			at += n + len(newline)
		}
		l.starts = append(l.starts, at)
	}
	return l
}

func (l rawLines) count() int { return len(l.starts) - 1 }

func (l rawLines) all() []string {
	src, lines := text.Plain(l.raw).Source(), make([]string, l.count())
	for i := range lines {
		lines[i] = src[l.starts[i]:l.starts[i+1]]
	}
	return lines
}

// at returns the index of the line that holds offset, or of the nearest one.
func (l rawLines) at(offset int) int {
	return max(0, min(sort.SearchInts(l.starts, offset+1), l.count())-1)
}

// around returns the lines [first, end) that guard an edit: those that it
// touches, or for an insertion between two lines, both.
func (l rawLines) around(e byteEdit) (first, end int) {
	if e.Start == e.End {
		e.Start, e.End = e.Start-1, e.End+1
	}
	return l.at(e.Start), min(l.at(e.End-1)+1, l.count())
}

// rebase moves the edits of f to where their lines are in now, a later version of its base.
func rebase(p *project.Project, f sealedFile, now []byte) ([]byteEdit, error) {
	doc, err := p.Repo.Decode(f.Path, now)
	if err != nil {
		return nil, refuse(api.StaleRead, f.Path, "%s has changed, and is no text now. Make the plan again.", f.Path)
	}
	base, err := text.Decode(f.base)
	if err != nil || base.Encoding != doc.Encoding {
		return nil, Stale(p, f.Path, doc, 1, 1, "%s has another encoding than when the plan was made.", f.Path)
	}
	older, newer := splitRaw(f.base, doc.Encoding), splitRaw(now, doc.Encoding)
	follower := text.NewFollower(older.all(), newer.all())
	edits := slices.Clone(f.Edits)
	for i, e := range edits {
		first, end := older.around(e)
		places := follower.Follow(first, end)
		if len(places) != 1 || e.Start < older.starts[0] {
			return nil, lost(p, f.Path, doc, first+1, end, places)
		}
		shift := newer.starts[places[0]] - older.starts[first]
		edits[i].Start, edits[i].End = e.Start+shift, e.End+shift
	}
	slices.SortStableFunc(edits, func(a, b byteEdit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(edits); i++ {
		if line := newer.at(edits[i].Start) + 1; edits[i].Start < edits[i-1].End {
			return nil, Stale(p, f.Path, doc, line, line, "%s has changed so that two edits now meet at line %d.", f.Path, line)
		}
	}
	return edits, nil
}
