package workspace

import (
	"context"
	"os"

	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/repo"
)

// A Workspace is one repository. It is safe for concurrent use, also beside
// other processes, and every call sees the files and ctx.toml as they are then.
type Workspace struct {
	root    string
	options project.Options
}

// An Option adjusts a Workspace.
type Option func(*Workspace)

// WithAttempt sets the attempt key that receipts record and that proofs are
// checked against. The default is $CTX_EDIT_ATTEMPT.
func WithAttempt(key string) Option { return func(w *Workspace) { w.options.Attempt = key } }

// WithModel sets the model that the local edit log records. The default is $CTX_MODEL.
func WithModel(name string) Option { return func(w *Workspace) { w.options.Model = name } }

// WithProgress reports how far long tasks are.
func WithProgress(report func(task string, done, total int)) Option {
	return func(w *Workspace) { w.options.OnProgress = report }
}

// WithWarnings reports what a user should know but that stops nothing.
func WithWarnings(report func(message string)) Option {
	return func(w *Workspace) { w.options.OnWarning = report }
}

// FindRoot returns the nearest folder from dir upwards that holds ctx.toml or
// .git, or else dir itself.
func FindRoot(dir string) (string, error) { return repo.FindRoot(dir) }

// Open returns the workspace whose root is the given folder. It reads nothing yet.
func Open(root string, options ...Option) (*Workspace, error) {
	root, err := repo.RealDir(root)
	if err != nil {
		return nil, err
	}
	w := &Workspace{root: root, options: project.Options{Memory: &project.Memory{}}}
	w.options.Attempt, w.options.Model = os.Getenv(project.AttemptEnv), os.Getenv(project.ModelEnv)
	return w.With(options...), nil
}

// With returns the same workspace with other options.
func (w *Workspace) With(options ...Option) *Workspace {
	adjusted := *w
	for _, option := range options {
		option(&adjusted)
	}
	return &adjusted
}

// Watch makes later calls ask the system which folders have changed, instead of looking at every file, until
// ctx ends. Answers stay the same. It suits a long-lived process, and does nothing on systems other than Linux.
func (w *Workspace) Watch(ctx context.Context) { w.options.Memory.Index.Watch.Start(ctx, w.root) }

// Root returns the absolute path of the root.
func (w *Workspace) Root() string { return w.root }
