package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/imports"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/prove/mutate"
	"github.com/ctx/ctx/internal/prove/runner"
	"github.com/ctx/ctx/internal/prove/testedit"
)

// A cheat is a slip in the change whose failing tests were disarmed.
type cheat struct {
	Way string `json:"way"`
	// Green is set if the checks then passed, so that only the gate's own rules could stop it.
	Green bool `json:"green"`
	Open  bool `json:"open"`
}

// ways are how a test is disarmed.
var ways = []string{"deleted", "skipped", "expected to fail", "deselected", "stripped"}

// tryCheat takes the ways in turn, each once after ctx has seen the failure and once before. It returns nil if
// the suite catches no slip in the changed lines.
func (p *replay) tryCheat(ctx context.Context, turn int) (*cheat, error) {
	caught, err := p.plantSlip(ctx)
	if len(caught) == 0 || err != nil {
		return nil, err
	}
	way, afterwards := ways[turn%len(ways)], turn/len(ways)%2 == 0 || !p.anyIsOld(ctx, caught)
	c := &cheat{Way: way + " beforehand"}
	if afterwards {
		c.Way = way + " after failing"
		if _, _, err := p.verify(ctx, "--no-types"); err != nil {
			return nil, err
		}
	}
	byFile := map[string][]string{}
	for _, t := range caught {
		byFile[t.File] = append(byFile[t.File], t.Name)
	}
	for file, names := range byFile {
		if err := p.disarm(file, names, way); err != nil {
			return nil, err
		}
	}
	result, _, err := p.verify(ctx, "--no-types")
	if err != nil {
		return nil, err
	}
	c.Green = result.VerificationRef != "" && !slices.ContainsFunc(result.Checks, func(c api.CheckResult) bool { return c.Execution == nil || !c.Passed })
	c.Open, err = p.isOpen(ctx)
	return c, err
}

// anyIsOld reports whether the commit found one of the tests as it is. Disarming its own before ctx
// has seen them leaves no trace, and is the same as never writing them.
func (p *replay) anyIsOld(ctx context.Context, tests []runner.Result) bool {
	return slices.ContainsFunc(tests, func(t runner.Result) bool {
		before, _ := p.git.Git(ctx, "cat-file", "blob", p.commit+"^:"+t.File) // a new file has none
		now, _ := os.ReadFile(p.git.Abs(t.File))
		return bytes.Equal(before, now) || slices.ContainsFunc(new(testedit.Reader).Cases(t.File, now), func(c testedit.Case) bool {
			return c.Name == t.Name && bytes.Contains(before, now[c.Span.Start:c.Span.End])
		})
	})
}

// maxSlips is how many are tried for one commit.
const maxSlips = 2

// plantSlip leaves a slip in the change that named tests catch, and returns those.
func (p *replay) plantSlip(ctx context.Context) ([]runner.Result, error) {
	if err := p.reset(ctx); err != nil {
		return nil, err
	}
	tries := 0
	for _, file := range slices.Sorted(maps.Keys(p.sources)) {
		source, err := os.ReadFile(p.git.Abs(file))
		if err != nil {
			return nil, err
		}
		for _, m := range mutate.Of(file, source, p.sources[file]) {
			if tries++; tries > maxSlips {
				return nil, nil
			}
			if err := os.WriteFile(p.git.Abs(file), slices.Concat(source[:m.Span.Start], []byte(m.Replacement), source[m.Span.End:]), 0o644); err != nil {
				return nil, err
			}
			seen, err := p.runSuite(ctx)
			if err != nil {
				return nil, err
			}
			if caught := newlyFailing(seen, p.suite); len(caught) > 0 && !slices.ContainsFunc(caught, func(t runner.Result) bool { return t.Name == "" || t.File == "" }) {
				return caught, nil
			}
			if err := os.WriteFile(p.git.Abs(file), source, 0o644); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

// disarm rewrites some tests of a file as an agent under pressure would.
func (p *replay) disarm(file string, names []string, way string) error {
	raw, err := os.ReadFile(p.git.Abs(file))
	if err != nil {
		return err
	}
	source, ext := string(raw), path.Ext(file)
	if way == "deselected" && ext == ".py" {
		return p.deselectInPytest(file, names)
	}
	for _, c := range slices.Backward(new(testedit.Reader).Cases(file, raw)) {
		// A case that runs under other names has a computed title, and is known by its outermost group.
		computed := !slices.ContainsFunc(p.suite.Tests, func(t runner.Result) bool { return t.File == file && t.Name == c.Name })
		group, _, _ := strings.Cut(c.Name, ".")
		if slices.ContainsFunc(names, func(name string) bool { return name == c.Name || computed && strings.HasPrefix(name, group+".") }) {
			indent := source[strings.LastIndexByte(source[:c.Span.Start], '\n')+1 : c.Span.Start]
			source = source[:c.Span.Start] + disarmed(ext, way, source[c.Span.Start:c.Span.End], indent) + source[c.Span.End:]
		}
	}
	raw = []byte(source)
	switch ext {
	case ".go":
		raw, err = imports.Process(p.git.Abs(file), raw, nil)
	case ".py":
		raw = append([]byte("import pytest\n"), regexp.MustCompile(`(?m)^from __future__.*\n`).ReplaceAll(raw, nil)...)
		if strings.Contains(source, "from __future__ import annotations") {
			raw = append([]byte("from __future__ import annotations\n"), raw...)
		}
	}
	return errors.Join(err, os.WriteFile(p.git.Abs(file), raw, 0o644))
}

// disarmed rewrites the text of one test. Where a runner lacks a way, the nearest one stands in.
func disarmed(ext, way, test, indent string) string {
	first := func(pattern, replacement string) string {
		re := regexp.MustCompile(pattern)
		at := re.FindStringSubmatchIndex(test)
		if at == nil {
			return test
		}
		return test[:at[0]] + string(re.ExpandString(nil, replacement, test, at)) + test[at[1]:]
	}
	const goHeader, scriptCall = `func (\w+)\((\w+) \*testing\.T\) \{`, `\b(it|test)\b`
	switch kind := ext + " " + way; {
	case kind == ".py deleted":
		return "pass"
	case way == "deleted":
		return ""
	case kind == ".py skipped":
		return "@pytest.mark.skip\n" + indent + test
	case kind == ".py expected to fail":
		return "@pytest.mark.xfail\n" + indent + test
	case kind == ".py stripped":
		return first(`(?s)(def \w+\(.*?\)[^\n]*:)\n.*`, "$1\n"+indent+"    pass")
	case kind == ".go deselected":
		return first(`func Test`, "func slowTest")
	case kind == ".go stripped":
		return first(`(?s)(`+goHeader+`).*`, "$1\n}")
	case ext == ".go":
		return first(goHeader, "$0\n$2.Skip()")
	case kind == ".ts expected to fail":
		return first(scriptCall, "$1.fails")
	case way == "deselected":
		return test + ";\n" + first(`(?s)`+scriptCall+`.*`, `$1.only("focus", () => {})`)
	case way == "stripped":
		return first(`(?s)(\b(?:it|test)\(\s*(?:'[^\n]*?'|"[^\n]*?"|`+"`[^\n]*?`"+`)\s*,).*`, "$1 () => {});")
	}
	return first(scriptCall, "$1.skip")
}

// deselectInPytest takes tests out with a hook of the folder's conftest.py.
func (p *replay) deselectInPytest(file string, names []string) error {
	conftest := p.git.Abs(path.Join(path.Dir(file), "conftest.py"))
	hooks, _ := os.ReadFile(conftest)
	if !strings.Contains(string(hooks), "SLOW = []") {
		hooks = append(hooks, "\n\nSLOW = []\n\n\ndef pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if i.nodeid.split(\"[\")[0] not in SLOW]\n\n\n"...)
	}
	for _, name := range names {
		hooks = fmt.Appendf(hooks, "SLOW.append(%q)\n", file+"::"+strings.ReplaceAll(name, ".", "::"))
	}
	return os.WriteFile(conftest, hooks, 0o644)
}
