package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ctx/ctx/internal/project/testenv"
)

func readme(t *testing.T, pattern string) string {
	t.Helper()
	content, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	found := regexp.MustCompile(pattern).FindSubmatch(content)
	if found == nil {
		t.Fatalf("the README has no %s", pattern)
	}
	return string(found[1])
}

var installed = flag.String("installed", "", "the `folder` of a ctx for TestReadmeLoop to try, in place of this build")

// TestReadmeLoop types the README's session, in which "…" stands for any output.
func TestReadmeLoop(t *testing.T) {
	testenv.Need(t, "sh")
	session := readme(t, "(?s)```console\n(.*?)```")
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	shell(t, dir, "git init -q; git add .; git commit -qm first")

	script := "exec 2>&1\n"
	for _, typed := range regexp.MustCompile(`(?m)^\$ ((?:cd|ctx) .*)$`).FindAllStringSubmatch(session, -1) {
		script += "cat <<'END'\n" + typed[0] + "\nEND\n" + typed[1] + "\n"
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script+"git status --short")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), testenv.GitEnv()...)
	if *installed != "" {
		if _, err := exec.LookPath(filepath.Join(*installed, "ctx")); err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Env, "PATH="+*installed+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	out, err := cmd.Output()
	// What is left out never reaches into the next command's output.
	const anyOutput = `[^\n]*(?:\n(?:[^$\n][^\n]*)?)*`
	want := regexp.MustCompile(`\A` + strings.ReplaceAll(regexp.QuoteMeta(session), "…", anyOutput) + ` M price\.go\n\z`)
	if err != nil || !want.Match(out) {
		t.Errorf("the session went differently (%v):\n%s", err, out)
	}
}

func TestReadmeFirstCommand(t *testing.T) {
	args := strings.Fields(readme(t, `go run \./cmd/ctx ([^#\n]*)`))
	cmd := exec.CommandContext(t.Context(), "ctx", args...)
	cmd.Dir, cmd.Env = "../..", append(os.Environ(), "CTX_STATE_HOME="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if id := args[len(args)-1]; err != nil || !strings.Contains(string(out), "@@ ./"+id+" ") {
		t.Errorf("%v:\n%s", err, out)
	}
}
