package edit

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/edit/journal"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/store"
)

// LockName is the store's lock that is held while files change.
const LockName = "edit"

// A Job says what kind of request a plan comes from, and whether to write it.
type Job struct {
	// Format is the word that receipts and telemetry record, such as "body" or "rename".
	Format string
	DryRun bool
}

// Run builds a plan and previews or applies it. Unless it is a dry run, build is
// called under the lock, so no other ctx changes a file that it has read.
// Refusals from build count in the telemetry too.
func Run(ctx context.Context, p *project.Project, job Job, build func() (*Plan, error)) (*api.EditResult, error) {
	return job.run(ctx, p, func() (*sealedPlan, error) {
		plan, err := build()
		if err != nil {
			return nil, err
		}
		s, err := plan.seal()
		if err == nil && len(plan.Search) > 0 {
			s.Search, err = searchFor(ctx, p, plan.Search)
		}
		if err != nil {
			return nil, err
		}
		s.EditFormat = job.Format
		s.Seal = s.digest()
		return s, s.validate(p)
	})
}

// Preview shows what a sealed plan would do to the files as they are now.
func Preview(ctx context.Context, p *project.Project, req api.SealedRequest) (*api.EditResult, error) {
	return runSealed(ctx, p, req, true)
}

// Apply carries a sealed plan out. Applying it again returns the first receipt
// while the files still hold its result.
func Apply(ctx context.Context, p *project.Project, req api.SealedRequest) (*api.EditResult, error) {
	return runSealed(ctx, p, req, false)
}

func runSealed(ctx context.Context, p *project.Project, req api.SealedRequest, dryRun bool) (*api.EditResult, error) {
	return Job{"sealed", dryRun}.run(ctx, p, func() (*sealedPlan, error) {
		s, err := loadPlan(p, req.Plan)
		if err != nil {
			return nil, err
		}
		s.loaded = true
		return s, s.validate(p)
	})
}

func (job Job) run(ctx context.Context, p *project.Project, seal func() (*sealedPlan, error)) (result *api.EditResult, err error) {
	event := editEvent{Time: time.Now(), Format: job.Format, Outcome: api.EditReady}
	defer func() { recordEvent(p, event, err) }()
	unlock := func() {}
	if !job.DryRun {
		event.Outcome = api.EditApplied
		if unlock, err = lock(ctx, p); err != nil {
			return nil, err
		}
		unlock = sync.OnceFunc(unlock)
		defer unlock()
	}
	s, err := seal()
	if err != nil {
		return nil, err
	}
	s.measure(&event)
	if result, err = job.carryOut(ctx, p, s); err == nil && !job.DryRun {
		unlock() // no other edit need wait for the index
		noteDangling(ctx, p, result, s.written)
	}
	return result, err
}

func (s *sealedPlan) measure(event *editEvent) {
	event.Format, event.Files = s.EditFormat, len(s.Files)
	for _, f := range s.Files {
		event.Edits += len(f.Edits)
		for _, e := range f.Edits {
			event.BytesRemoved += e.End - e.Start
			event.BytesAdded += len(e.New)
		}
	}
}

func (job Job) carryOut(ctx context.Context, p *project.Project, s *sealedPlan) (*api.EditResult, error) {
	planRef, err := s.put(p)
	if err != nil {
		return nil, err
	}
	if s.loaded {
		if first, err := repeated(p, s, planRef); first != nil || err != nil {
			if first != nil && job.DryRun {
				first.Outcome = api.EditReady
			}
			return first, err
		}
	}
	if s.loaded && s.Search != nil {
		if err := s.Search.recheck(ctx, p); err != nil {
			return nil, err
		}
	}
	tree, err := resolve(p, s)
	if err != nil {
		return nil, err
	}
	for _, e := range tree.effects {
		if err := e.guard(ctx, p, s); err != nil {
			return nil, err
		}
	}
	exact, shown := unified(p, tree.effects)
	diffRef, err := p.Store.Put(store.Blob, exact)
	if err != nil {
		return nil, err
	}
	receipt := newReceipt(p, s, tree)
	receipt.Plan, receipt.Diff = planRef, diffRef
	for _, e := range tree.effects {
		if s.inner && e.parsed != nil {
			e.parsed = e.parsed.WithInner()
		}
	}
	result := receipt.result(tree.effects, shown, s.warnings)
	if result.Match, result.Remarks = s.match, s.remarks; job.DryRun {
		return result, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := commit(ctx, p, receipt, tree, s.Prune); err != nil {
		return nil, err
	}
	s.written = tree.effects
	markApplied(p, result, receipt.Ref, tree.effects, s.lineHashes)
	return result, nil
}

func commit(ctx context.Context, p *project.Project, receipt *Receipt, tree *outcome, prune []string) (err error) {
	if receipt.Ref, err = store.PutRecord(p.Store, store.Blob, receipt); err != nil {
		return err
	}
	tx := journal.Transaction{Create: tree.folders, Prune: prune, Receipt: receipt.Ref}
	for _, e := range tree.effects {
		tx.Steps = append(tx.Steps, e.steps()...)
	}
	if len(tx.Steps) == 0 {
		record(p, receipt)
		return nil
	}
	return journal.Commit(ctx, p, tx, func(api.Ref) { record(p, receipt) })
}

// repeated answers for a plan that was applied before: with the first result
// while the files hold it, and with a refusal if they hold something else that
// the plan might be applied to twice. It returns neither for a plan to carry out.
func repeated(p *project.Project, s *sealedPlan, planRef api.Ref) (*api.EditResult, error) {
	log, err := readLog(p)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(log, func(e api.LogEntry) bool { return e.Plan == planRef })
	if i < 0 {
		return nil, nil
	}
	receipt, err := LoadReceipt(p, string(log[i].Receipt))
	if err == nil && !slices.ContainsFunc(receipt.Files, func(f File) bool { return !holds(p, f.Path, f.After) }) {
		return receipt.replay(p)
	}
	moved := slices.IndexFunc(s.Files, func(f sealedFile) bool { return !holds(p, f.Path, f.Base) })
	if moved < 0 || log[i].Undone {
		return nil, nil
	}
	path := s.Files[moved].Path
	e := refuse(api.StaleRead, path, "this plan was applied already, as %s, and the files have changed since. Read them again for a new plan.", log[i].Receipt)
	e.Recovery = reread(path)
	return nil, e
}

// lock takes the edit lock, and settles what an earlier holder left behind.
func lock(ctx context.Context, p *project.Project) (unlock func(), err error) {
	if unlock, err = p.Store.Lock(ctx, LockName); err != nil {
		return nil, err
	}
	if err := journal.Recover(p, func(ref api.Ref) { recordRecovered(p, ref) }); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Recover finishes or undoes an edit that was interrupted, or waits for one that
// is under way. Without either, it costs one stat.
func Recover(ctx context.Context, p *project.Project) error {
	if !journal.Pending(p) {
		return nil
	}
	unlock, err := lock(ctx, p)
	if err == nil {
		unlock()
	}
	return err
}
