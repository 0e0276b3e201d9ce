package rename

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit/unindexed"
	"github.com/ctx/ctx/internal/index"
)

// linkGenerated adds to the working view the generated files that have the old name, so that its namesakes there are told from its uses.
func (r *renaming) linkGenerated(ctx context.Context, working *index.View) (err error) {
	if r.isConfined() {
		return nil
	}
	r.generated = map[string][]byte{}
	for _, skip := range working.Skipped() {
		if skip.Reason != api.SkipGenerated || !r.inFamily(skip.Path) {
			continue
		}
		if raw, err := r.project.Repo.ReadBytes(skip.Path); err == nil && text.HasWord(raw, r.old) { // the search reports a file that cannot be read
			r.generated[skip.Path] = raw
		}
	}
	if len(r.generated) == 0 {
		return nil
	}
	if r.view, err = working.Including(ctx, r.generated); err != nil {
		return err
	}
	return r.pickTarget()
}

// doubtGenerated leaves the uses in generated files to the caller, since the generator would undo an edit.
func (r *renaming) doubtGenerated() {
	for _, s := range r.withStatus(renamed) {
		if r.generated[s.path] != nil {
			s.status = uncertain
		}
	}
}

// openOutsiders adds to the sources the files outside the index that have a word.
func (r *renaming) openOutsiders(ctx context.Context, word string) error {
	var undecoded, apart []string
	unread, err := unindexed.Read(ctx, r.project.Repo, r.outsiders, func(f unindexed.File, raw []byte) {
		s := &source{path: f.Path, absent: f.Absent()}
		switch s.doc, _ = r.project.Repo.Decode(f.Path, raw); {
		case s.doc == nil:
			undecoded = append(undecoded, f.Path)
		case len(s.find(word)) == 0:
		case f.Foreign && !r.mayImport(s):
			apart = append(apart, f.Path)
		default:
			r.keep(s)
		}
	})
	r.warnOf("not searched", append(unread, undecoded...))
	r.warnOf("vendored or minified files that have the word "+word+", but no import of its module, are left alone", apart)
	return err
}

// mayImport reports whether a file has what an import of the target's module would.
func (r *renaming) mayImport(s *source) bool {
	return r.rules.ImportedBy == nil || r.rules.ImportedBy(r.target.File).Match(s.doc.Text)
}

func (r *renaming) warnOf(what string, paths []string) {
	if n := len(paths); n > maxListed {
		paths = append(paths[:maxListed], fmt.Sprintf("%d more", n-maxListed))
	}
	if warning := what + ": " + strings.Join(paths, ", "); len(paths) > 0 && !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// checkAbsent refuses while a file outside the sparse checkout may use the symbol, since no edit can reach it.
func (r *renaming) checkAbsent() error {
	absent := slices.DeleteFunc(slices.Clone(r.sites), func(s *site) bool {
		waived := r.Uncertain == choiceSkip || !r.inScope(s.path) && r.OutOfScope == choiceSkip
		return !s.absent || s.status != renamed && (s.status != uncertain || waived)
	})
	if len(absent) == 0 {
		return nil
	}
	return refuse(api.UncertainReferences, r.report(absent),
		"%s may be meant at %s outside the sparse checkout. Bring the files in with `git sparse-checkout add`, or leave them as they are with --uncertain skip.",
		r.view.ID(r.target.Sym), count(absent))
}
