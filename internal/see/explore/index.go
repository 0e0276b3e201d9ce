package explore

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
)

// Index brings the index up to date and describes it.
func Index(ctx context.Context, p *project.Project, _ api.IndexRequest) (*api.IndexResult, error) {
	v, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.Store.Prepare(); err != nil {
		p.Warn("the index is not saved: " + err.Error())
	}
	r := &api.IndexResult{Files: v.Len(), Languages: []api.IndexedLanguage{}, SyntaxErrors: []string{}, Skipped: append([]api.SkippedPath{}, v.Skipped()...)}
	for id := range index.FileID(v.Len()) {
		f := v.File(id)
		at, known := slices.BinarySearchFunc(r.Languages, f.Language, func(l api.IndexedLanguage, name string) int { return strings.Compare(l.Name, name) })
		if !known {
			r.Languages = slices.Insert(r.Languages, at, api.IndexedLanguage{Name: f.Language})
		}
		r.Languages[at].Files++
		r.Languages[at].Symbols += f.Symbols
		r.Symbols, r.Bytes = r.Symbols+f.Symbols, r.Bytes+f.Size
		if f.Broken {
			r.SyntaxErrors = append(r.SyntaxErrors, f.Path)
		}
	}
	return r, nil
}
