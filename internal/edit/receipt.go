package edit

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit/journal"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/store"
)

var receiptHeader = store.Header{Format: "ctx.receipt", Version: 1}

// A Receipt is the stored evidence that a plan was applied.
type Receipt struct {
	store.Header
	Ref        api.Ref   `json:"-"` // its own address
	Time       time.Time `json:"time"`
	EditFormat string    `json:"editFormat"`
	Attempt    string    `json:"attempt,omitempty"`
	Plan       api.Ref   `json:"plan"`
	Diff       api.Ref   `json:"diff"`
	Undoes     api.Ref   `json:"undoes,omitempty"`
	// NoOp is set if no file changed.
	NoOp  bool   `json:"noOp"`
	Files []File `json:"files"`
	// Folders are those that the edit created, parents first.
	Folders []string `json:"folders,omitempty"`
}

// A File is one path of a receipt. The hashes and the blobs of an absent version
// are empty. A move is two files: the one that went, and then the one that came.
type File struct {
	Path         string      `json:"path"`
	BeforeSHA256 string      `json:"beforeSha256"`
	AfterSHA256  string      `json:"afterSha256"`
	Before       api.Ref     `json:"before,omitempty"`
	After        api.Ref     `json:"after,omitempty"`
	BeforeMode   fs.FileMode `json:"beforeMode,omitempty"`
	AfterMode    fs.FileMode `json:"afterMode,omitempty"`
	MovedFrom    string      `json:"movedFrom,omitempty"`
	// Spans are the edits, in order, as the byte offsets [start, end] of the old text and then of the new.
	Spans       [][4]int        `json:"spans,omitempty"`
	Diagnostics api.Diagnostics `json:"diagnostics,omitzero"`
}

// LoadReceipt reads the receipt at an address, which may be a prefix. Its paths have not passed the path policy.
func LoadReceipt(p *project.Project, address string) (*Receipt, error) {
	ref, receipt, err := store.GetRecord[Receipt](p.Store, address, receiptHeader)
	if err != nil {
		return nil, err
	}
	receipt.Ref = ref
	return receipt, nil
}

func newReceipt(p *project.Project, s *sealedPlan, tree *outcome) *Receipt {
	r := &Receipt{
		Header: receiptHeader, Time: time.Now().UTC(), EditFormat: s.EditFormat, Attempt: p.Attempt, Undoes: s.Undoes,
		NoOp: !slices.ContainsFunc(tree.effects, (*effect).changes), Files: []File{}, Folders: tree.folders,
	}
	for _, e := range tree.effects {
		f := newFile(e.to, e.before, e.after)
		if e.from != e.to {
			r.Files = append(r.Files, newFile(e.from, e.before, nil))
			f = newFile(e.to, nil, e.after)
			f.MovedFrom = e.from
		}
		for i, span := range e.written() {
			f.Spans = append(f.Spans, [4]int{e.edits[i].Start, e.edits[i].End, span.Start, span.End})
		}
		f.Diagnostics = e.diagnostics
		r.Files = append(r.Files, f)
	}
	return r
}

func newFile(path string, before, after *journal.Version) File {
	f := File{Path: path, BeforeMode: mode(before), AfterMode: mode(after)}
	if before != nil {
		f.Before = store.RefOf(store.Blob, before.Data)
		_, f.BeforeSHA256 = f.Before.Split()
	}
	if after != nil {
		f.After = store.RefOf(store.Blob, after.Data)
		_, f.AfterSHA256 = f.After.Split()
	}
	return f
}

// effects reads back what the edit did, from the stored versions of its files.
func (r *Receipt) effects(p *project.Project) ([]*effect, error) {
	var effects []*effect
	for _, f := range r.Files {
		e := &effect{from: cmp.Or(f.MovedFrom, f.Path), to: f.Path, diagnostics: f.Diagnostics}
		var err error
		if last := len(effects) - 1; f.MovedFrom != "" && last >= 0 {
			e.before, effects = effects[last].before, effects[:last]
		} else if e.before, err = loadVersion(p, f.Before, f.BeforeMode); err != nil {
			return nil, err
		}
		if e.after, err = loadVersion(p, f.After, f.AfterMode); err != nil {
			return nil, err
		}
		for _, s := range f.Spans {
			if min(s[0], s[2]) < 0 || s[1] < s[0] || s[3] < s[2] || s[1] > len(data(e.before)) || s[3] > len(data(e.after)) {
				return nil, refusal.New(api.MissingEvidence, "%s does not fit the versions of %s that it names. Use git to see the change.", r.Ref, f.Path)
			}
			e.edits = append(e.edits, byteEdit{s[0], s[1], data(e.after)[s[2]:s[3]]})
		}
		effects = append(effects, e)
	}
	return effects, nil
}

func loadVersion(p *project.Project, content api.Ref, mode fs.FileMode) (*journal.Version, error) {
	if content == "" {
		return nil, nil
	}
	_, raw, err := p.Store.Get(string(content))
	return &journal.Version{Data: raw, Mode: mode}, err
}

// replay returns the result that the receipt was first returned with.
func (r *Receipt) replay(p *project.Project) (*api.EditResult, error) {
	effects, err := r.effects(p)
	if err != nil {
		return nil, err
	}
	for _, e := range effects {
		e.parse()
	}
	_, shown := unified(p, effects)
	result := r.result(effects, shown, []string{"this plan was applied already; nothing was written now"})
	markApplied(p, result, r.Ref, effects, false)
	return result, nil
}
