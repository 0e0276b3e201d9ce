package edit

import (
	"bytes"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/project"
)

// A Reading is a version of a file that a request says it has read.
type Reading struct {
	Ref  api.Ref
	Path string
	Doc  *text.Doc

	current  bool // the file still holds it
	follower *text.Follower
}

// LoadReading reads the snapshot at an address.
func LoadReading(p *project.Project, address string) (*Reading, error) {
	version, err := p.Store.GetSnapshot(address)
	if err != nil {
		return nil, err
	}
	doc, err := p.Repo.Decode(version.Path, version.Raw)
	return &Reading{Ref: version.Ref, Path: version.Path, Doc: doc}, err
}

// CheckPath refuses a reading of another file than the one at path.
func (r *Reading) CheckPath(path string) error {
	if r.Path != path {
		return refuse(api.InvalidRequest, path, "%s is a snapshot of %s, not of %s. Give the one from reading that file.", r.Ref, r.Path, path)
	}
	return nil
}

// Find returns where the lines first to last of the reading start in now, which
// is the same in every call. It refuses if they changed or have a twin.
func (r *Reading) Find(p *project.Project, now *text.Doc, first, last int) (int, error) {
	if r.follower == nil && !r.current {
		if r.current = bytes.Equal(r.Doc.Text, now.Text); !r.current {
			r.follower = text.NewFollower(Lines(r.Doc), Lines(now))
		}
	}
	if r.current {
		return first, nil
	}
	places := r.follower.Follow(first-1, last)
	if len(places) != 1 {
		return 0, lost(p, r.Path, now, first, last, places)
	}
	return places[0] + 1, nil
}

// Lines returns the lines of doc without their endings.
func Lines(doc *text.Doc) []string {
	src, lines := doc.Source(), make([]string, doc.LineCount())
	for i := range lines {
		start := doc.Lines(i+1, i+1).Start
		lines[i] = src[start : start+len(doc.Line(i+1))]
	}
	return lines
}
