// Command release writes what GoReleaser needs besides the source into a folder:
// shell completions, the licences of the dependencies, and the stubs that linking for macOS takes.
//
//	go run ./tools/release FOLDER
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./tools/release FOLDER")
	}
	dir := os.Args[1]
	if err := errors.Join(completions(filepath.Join(dir, "completions")), notices(filepath.Join(dir, "NOTICES.txt")), stubs(filepath.Join(dir, "macos"))); err != nil {
		log.Fatal("release: ", err)
	}
}

// completions writes what `ctx completion` prints. The scripts ask ctx for its words, so they depend only on its name.
func completions(dir string) error {
	ctx := &cobra.Command{Use: "ctx"}
	for file, generate := range map[string]func(io.Writer) error{
		"ctx.bash": func(w io.Writer) error { return ctx.GenBashCompletionV2(w, true) },
		"ctx.fish": func(w io.Writer) error { return ctx.GenFishCompletion(w, true) },
		"_ctx":     ctx.GenZshCompletion,
		"ctx.ps1":  ctx.GenPowerShellCompletionWithDesc,
	} {
		var script bytes.Buffer
		if err := errors.Join(generate(&script), write(filepath.Join(dir, file), script.Bytes())); err != nil {
			return err
		}
	}
	return nil
}

// linked returns a line in go list's format for each package that is linked into ctx for a system. It leaves out empty lines.
func linked(system, format string) ([]string, error) {
	out, err := run([]string{"GOOS=" + system, "CGO_ENABLED=1"}, "go", "list", "-deps", "-f", format, "./cmd/ctx")
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), err
}

func run(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func write(name string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644))
}
