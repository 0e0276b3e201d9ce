// Package doctor says what ctx detects in a repository and on this machine, what is missing, and how to get it.
// It runs no test.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/agent/setup"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit/lsp"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/prove/repeat"
)

// An examination gathers findings.
type examination struct {
	p        *project.Project
	findings []api.DoctorFinding
	checks   []api.Check // those that findings name
}

// Examine looks at everything that the loop relies on.
func Examine(ctx context.Context, p *project.Project, _ api.DoctorRequest) (*api.DoctorResult, error) {
	view, err := p.Working(ctx)
	if err != nil {
		return nil, err
	}
	e := &examination{p: p}
	_, err = p.Repo.Git(ctx, "rev-parse", "--git-dir")
	e.need("git", api.DoctorMissing, err, "a repository that git can read")
	e.state(ctx)
	languages := e.languages(view)
	if err := e.projects(ctx, view); err != nil {
		return nil, err
	}
	for _, language := range languages {
		if _, configured := p.Config.LSP[language]; configured || lang.Rules(language).Server.Command != nil {
			server, err := lsp.Find(p.Repo.Root, p.Config, language)
			e.need("rename", api.DoctorOptional, err, server.Command[0])
		}
	}
	e.need("expand", api.DoctorOptional, repeat.FindEngine(), "ast-grep")
	e.clients(ctx)
	return &api.DoctorResult{Findings: e.findings}, nil
}

func (e *examination) add(topic string, state api.DoctorState, format string, args ...any) {
	if f := (api.DoctorFinding{Topic: topic, State: state, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(e.findings, f) {
		e.findings = append(e.findings, f)
	}
}

// need records what was found, or else the error that says how to get it.
func (e *examination) need(topic string, otherwise api.DoctorState, err error, found string) {
	switch refused := refusal.As(err); {
	case err == nil:
		e.add(topic, api.DoctorOK, "%s", found)
	case refused != nil:
		e.add(topic, otherwise, "%s", refused.Message)
	default:
		e.add(topic, otherwise, "%v", err)
	}
}

func (e *examination) state(ctx context.Context) {
	unlock, err := e.p.Store.Lock(ctx, "index")
	if err != nil {
		e.add("state", api.DoctorMissing, "No edit or proof can be stored: %v.", err)
		return
	}
	unlock()
	e.add("state", api.DoctorOK, "%s", e.p.Store.Path())
}

// languages returns those of the view, the commonest first.
func (e *examination) languages(view *index.View) []string {
	files := map[string]int{}
	for id := range index.FileID(view.Len()) {
		files[view.File(id).Language]++
	}
	delete(files, facts.Plain)
	names := slices.SortedFunc(maps.Keys(files), func(a, b string) int { return cmp.Or(files[b]-files[a], strings.Compare(a, b)) })
	var counts []string
	for _, name := range names {
		counts = append(counts, fmt.Sprint(name, " ", files[name]))
	}
	e.add("languages", api.DoctorOK, "%s", cmp.Or(strings.Join(counts, ", "), "plain text only"))
	if broken, skipped := len(view.Broken()), len(view.Skipped()); broken+skipped > 0 {
		e.add("languages", api.DoctorOK, "%d files with syntax errors, %d paths skipped: `ctx index` lists them", broken, skipped)
	}
	return names
}

func (e *examination) clients(ctx context.Context) {
	clients := setup.Clients(e.p.Repo)
	if len(clients) == 0 {
		e.add("client", api.DoctorOptional, "No client's settings were found. Run `ctx init CLIENT --allow-write --allow-run`.")
	}
	for _, c := range clients {
		if !c.Server {
			e.add("client", api.DoctorOptional, "%s does not know ctx. Run `ctx init %[1]s --allow-write --allow-run`.", c.Name)
		} else if e.add("client", api.DoctorOK, "%s", c.Name); !onPath() {
			e.add("client", api.DoctorOptional, "ctx is not on the PATH. Put it there, unless `ctx init --command` has named it.")
		}
	}
	for _, c := range clients {
		if c.StopHook {
			e.add("hook", api.DoctorOK, "stop hook of %s", c.Name)
		} else if c.TakesHooks {
			e.add("hook", api.DoctorOptional, "%s may stop with unproven changes. Run `ctx init %[1]s --stop-hook`.", c.Name)
		}
	}
	if setup.HasPreCommit(ctx, e.p.Repo) {
		e.add("hook", api.DoctorOK, "pre-commit")
	} else if e.p.Repo.HasGit() {
		e.add("hook", api.DoctorOptional, "Unproven changes can be committed. Run `ctx init --pre-commit`.")
	}
}

func onPath() bool {
	_, err := exec.LookPath("ctx")
	return err == nil
}
