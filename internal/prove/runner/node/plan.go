package node

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/prove/runner"
)

// TestChecks implements [runner.Toolchain].
func (Toolchain) TestChecks(job *runner.Job) []api.Check {
	files := slices.DeleteFunc(job.TestFiles(), func(file string) bool { return drivesBrowser(job.Tree, file) })
	if len(files) == 0 && !job.Whole {
		return nil
	}
	s := testScript(job.Tree, job.Dir)
	// A linter's finding, or a missing linter, must not stand for a failed test.
	wholeScript := job.Whole && (!s.lints || s.other)
	if s.text != "" && (wholeScript || s.tangled || len(s.commands) == 0 || s.prepared && s.needsPreparing(files)) {
		return job.Check(api.CheckBehavior, []string{"npm", "test"})
	}
	if len(s.commands) == 0 {
		s.commands = []command{{runner: dependedOn(job.Tree, job.Dir), dir: job.Dir}}
	}
	if job.Whole {
		files = nil
	}
	return s.checks(files)
}

// testScript takes the package's test script apart. Its text is empty if there is none.
func testScript(tree runner.Tree, dir string) *script {
	s := &script{tree: tree}
	if tree.Has(dir, "package.json") {
		s.follow(shell{dir: dir}, "test", nil)
	}
	if strings.Contains(s.text, "no test specified") {
		s.text = ""
	}
	return s
}

// needsPreparing reports whether the tests may use what an earlier step of the script makes.
// vitest and jest compile the source themselves, so there it takes a test that names a build folder.
func (s *script) needsPreparing(files []string) bool {
	return slices.ContainsFunc(s.commands, func(c command) bool { return c.runner != "vitest" && c.runner != "jest" }) ||
		slices.ContainsFunc(files, func(file string) bool { return built().MatchString(s.tree.Read(".", file)) })
}

var built = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["'/](dist|build|out)["'/]`) })

// checks gives each file to the first command that names it, or else to the first that names none.
func (s *script) checks(files []string) []api.Check {
	general := max(0, slices.IndexFunc(s.commands, func(c command) bool { _, selectors := c.split(); return len(selectors) == 0 }))
	shares := make([][]string, len(s.commands))
	for _, file := range files {
		i := slices.IndexFunc(s.commands, func(c command) bool { return c.selects(file) })
		if i < 0 {
			i = general
		}
		shares[i] = append(shares[i], file)
	}
	var checks []api.Check
	for i, c := range s.commands {
		if len(shares[i]) > 0 || len(files) == 0 {
			checks = append(checks, c.check(s.tree, shares[i]))
		}
	}
	return checks
}

// dependedOn returns the runner that the package, or a workspace above it, depends on.
func dependedOn(tree runner.Tree, dir string) string {
	for ; ; dir = path.Dir(dir) {
		m := readManifest(tree, dir)
		for _, name := range []string{"vitest", "jest", "mocha"} {
			if m.DevDependencies[name] != "" || m.Dependencies[name] != "" {
				return name
			}
		}
		if dir == "." {
			return "node"
		}
	}
}

var (
	importsPlaywright = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(from|require\()\s*["'](@playwright/(test|experimental-ct-\w+)|playwright/test)["']`)
	})
	importsTestFrom = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{[^}]*\btest\b[^}]*\}\s*(?:from|=\s*require\()\s*["'](\.[^"']*)["']`)
	})
)

// drivesBrowser reports whether a file is for Cypress or Playwright, whose `test` it may take from a file of fixtures.
func drivesBrowser(tree runner.Tree, file string) bool {
	source := tree.Read(".", file)
	if strings.Contains(path.Base(file), ".cy.") || importsPlaywright().MatchString(source) {
		return true
	}
	match := importsTestFrom().FindStringSubmatch(source)
	return match != nil && importsPlaywright().MatchString(tree.Read(".", resolve(tree, path.Dir(file), match[1])))
}

// resolve returns the file that a relative module name stands for, or "".
func resolve(tree runner.Tree, dir, name string) string {
	stem := strings.TrimSuffix(name, ".js")
	for _, candidate := range []string{name, stem + ".js", stem + ".ts", stem + ".tsx", stem + ".cjs", stem + ".mjs", name + "/index.js", name + "/index.ts"} {
		if file := path.Join(dir, candidate); !strings.HasPrefix(file, "../") && tree.Has(".", file) {
			return file
		}
	}
	return ""
}
