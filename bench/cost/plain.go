package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// A plainUser has a shell, and tools that read a range of lines and replace a string.
// Its edits answer "ok".
type plainUser struct {
	bill
	dir string
}

func (u *plainUser) shell(ctx context.Context, s step, argv ...string) (passed bool, err error) {
	out, err := proc.Run(ctx, proc.Spec{Argv: argv, Dir: u.dir, Env: []string{"CI=1", "NO_COLOR=1"}})
	if err != nil {
		return false, err
	}
	u.charge(s, "shell", encode(map[string]string{"command": text.Command(argv...)}), string(out.Stdout)+string(out.Stderr))
	return out.OK(), nil
}

// find searches for all definitions at once, each by the very words that begin it, and for each file's landmarks.
func (u *plainUser) find(ctx context.Context, t *task) error {
	var patterns []string
	for _, f := range t.files {
		for _, s := range f.symbols {
			if opening := f.opening(s); !slices.Contains(patterns, opening) {
				patterns = append(patterns, "-e", opening)
			}
		}
		if len(f.landmarks) > 0 {
			if _, err := u.shell(ctx, looking, "rg", "-n", "-C"+strconv.Itoa(f.reach), "-e", strings.Join(f.landmarks, "|"), f.path); err != nil {
				return err
			}
		}
	}
	if len(patterns) == 0 {
		return nil
	}
	_, err := u.shell(ctx, looking, slices.Concat([]string{"rg", "-n"}, patterns, []string{"."})...)
	return err
}

// opening returns a pattern for the line that defines a symbol, from its indentation to its name.
func (f *file) opening(s *facts.Symbol) string {
	return "^" + regexp.QuoteMeta(f.before[strings.LastIndexByte(f.before[:s.NameSpan.Start], '\n')+1:s.NameSpan.End]) + `\b`
}

// A habit is a way to read.
type habit struct {
	name     string
	window   int // lines at a time; 0 for one who knows where each symbol ends
	numbered bool
}

var habits = [...]habit{
	{"40 bare lines", 40, false}, {"40 numbered lines", 40, true},
	{"100 bare lines", 100, false}, {"100 numbered lines", 100, true},
	{"exact bare lines", 0, false},
}

// read goes through each symbol a window at a time, since a search does not say where one ends. It reads no line twice.
func (u *plainUser) read(t *task, how habit) {
	type request struct {
		File   string `json:"file"`
		Offset int    `json:"offset"`
		Limit  int    `json:"limit"`
	}
	for _, f := range t.files {
		seen := 0
		for _, s := range f.symbols {
			for seen = max(seen, s.StartLine-1); seen < s.EndLine; {
				limit := cmp.Or(how.window, s.EndLine-seen)
				var reply strings.Builder
				for i, line := range f.lines[seen:min(seen+limit, len(f.lines))] {
					if how.numbered {
						fmt.Fprintf(&reply, "%d\t", seen+i+1)
					}
					reply.WriteString(line)
				}
				u.charge(looking, "read", encode(request{f.path, seen + 1, limit}), reply.String())
				seen += limit
			}
		}
	}
}

func (u *plainUser) edit(t *task) error {
	type request struct {
		File string `json:"file"`
		Old  string `json:"old,omitempty"`
		New  string `json:"new"`
	}
	for _, f := range t.files {
		content := f.before
		for _, h := range slices.Backward(f.quotes(f.hunks, 0, len(f.lines))) {
			old := f.text(h.first, h.end)
			u.charge(editing, "edit", encode(request{f.path, old, h.text}), "ok")
			content = strings.Replace(content, old, h.text, 1)
		}
		name := filepath.Join(u.dir, f.path)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// test runs a command in which {tests} stands for the test files that the task changes.
func (u *plainUser) test(ctx context.Context, t *task, command []string) (passed bool, err error) {
	var tests []string
	for _, f := range t.files {
		if proof.IsTest(f.path) && len(new(testedit.Reader).Cases(f.path, []byte(f.after))) > 0 {
			tests = append(tests, f.path)
		}
	}
	if at := slices.Index(command, "{tests}"); at >= 0 {
		command = slices.Concat(command[:at], tests, command[at+1:])
	}
	if passed, err = u.shell(ctx, testing, command...); err != nil {
		err = fmt.Errorf("%s: %w", text.Command(command...), err)
	}
	return passed, err
}
