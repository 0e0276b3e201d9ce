// Package project is one repository as one operation sees it: its files,
// settings, evidence and index.
package project

import (
	"context"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/repo"
	"github.com/ctx/ctx/internal/repo/config"
	"github.com/ctx/ctx/internal/repo/redact"
	"github.com/ctx/ctx/internal/store"
)

// The variables that say who is editing.
const (
	AttemptEnv = "CTX_EDIT_ATTEMPT"
	ModelEnv   = "CTX_MODEL"
)

// Options are what a caller brings to every operation.
type Options struct {
	Attempt string // the key that receipts and proofs record
	Model   string // the model that telemetry records
	// OnProgress hears how far a long task is. Calls never overlap. It may be nil.
	OnProgress func(task string, done, total int)
	// OnWarning hears what the user should know but that stops nothing. It may be nil.
	OnWarning func(message string)
	// Memory may be nil.
	Memory *Memory
}

// A Memory is what one process keeps from one operation to the next. Its zero value is empty.
type Memory struct {
	Index index.Memory
	graph graph.Keeper
}

// A Project serves one operation, so that each sees the present settings.
type Project struct {
	Options
	Repo     *repo.Repo
	Config   *config.Config
	Store    *store.Store
	Redactor *redact.Redactor
	Index    *index.Index

	graph *graph.Graph // the last that Graph returned
}

// Open reads the settings of the repository at root.
func Open(root string, options Options) (*Project, error) {
	root, err := repo.RealDir(root)
	if err != nil {
		return nil, err
	}
	settings, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	r := repo.Open(root, settings.Paths)
	r.Decoder = lang.Decode
	if options.Memory == nil {
		options.Memory = &Memory{}
	}
	p := &Project{Options: options, Repo: r, Config: settings, Store: store.Open(r), Redactor: redact.New(settings)}
	p.Index = &index.Index{
		Repo: r, Store: p.Store, Selector: discover.New(r, lang.All(), settings.Index), Memory: &options.Memory.Index,
		Progress: func(done, total int) { p.Progress("indexing", done, total) },
	}
	return p, nil
}

// Close frees what the operation held.
func (p *Project) Close() {
	if p.graph != nil {
		p.Memory.graph.Keep(p.graph)
	}
	p.Index.Close()
	p.Store.Close()
}

// Working returns the working tree as it is now.
func (p *Project) Working(ctx context.Context) (*index.View, error) { return p.Index.Working(ctx) }

// Graph returns the graph of v, which may have linked much of it in earlier operations. It is good until Close.
// A question with a limit on its work needs a new graph instead, or its answer would depend on those.
func (p *Project) Graph(v *index.View) *graph.Graph {
	p.graph = p.Memory.graph.Take(v)
	return p.graph
}

// At returns the tree of the commit that rev names, read from git.
func (p *Project) At(ctx context.Context, rev string) (*index.View, error) {
	commit, err := p.Repo.Commit(ctx, rev)
	if err != nil {
		return nil, err
	}
	return p.Index.Commit(ctx, commit)
}

// Progress reports that done of total steps of a task are finished.
func (p *Project) Progress(task string, done, total int) {
	if p.OnProgress != nil {
		p.OnProgress(task, done, total)
	}
}

// Warn tells the user something that stops nothing.
func (p *Project) Warn(message string) {
	if p.OnWarning != nil {
		p.OnWarning(p.Redactor.Mask(message))
	}
}

// Parse reads and parses the file that a request names. It needs no index.
func (p *Project) Parse(name string) (*facts.File, error) {
	path, doc, err := p.Repo.Read(name)
	if err != nil {
		return nil, err
	}
	return lang.Parse(path, doc), nil
}

// Shown returns doc with its secrets masked. It has the same lines, but not the
// same offsets. Cut excerpts from it, so that no cut hides a secret from the mask.
func (p *Project) Shown(doc *text.Doc) *text.Doc {
	source := doc.Source()
	if masked := p.Redactor.Mask(source); masked != source {
		return text.Plain([]byte(masked))
	}
	return doc
}
