package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notices writes the licence files of Go, of the C libraries that zig links, and of every
// package that is linked into ctx, from the package's own folder up to the top of its module.
func notices(name string) error {
	packages, err := runtimes()
	if err != nil {
		return err
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		rows, err := linked(system, `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{"\t"}}{{$.Dir}}{{end}}{{end}}`)
		if err != nil {
			return err
		}
		packages = append(packages, rows...)
	}
	slices.Sort(packages)

	text := []byte("ctx is built with the following software.\n")
	var seen []string
	for _, row := range packages {
		fields := strings.Split(row, "\t")
		module, top := fields[0], fields[1]
		files := licenceFiles(fields[2], top)
		if len(files) == 0 {
			return fmt.Errorf("%s has no licence file", module)
		}
		for _, file := range files {
			if slices.Contains(seen, file) {
				continue
			}
			seen = append(seen, file)
			content, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			text = fmt.Appendf(text, "\n==== %s: %s\n\n%s", module, filepath.ToSlash(file[len(top)+1:]), content)
		}
	}
	return write(name, text)
}

var zigLibraries = regexp.MustCompile(`lib_dir"?(?: =|:) "([^"]+)"`)

// runtimes returns the rows for what no module brings: a name, its top folder, and the same again.
func runtimes() ([]string, error) {
	goroot, goErr := run(nil, "go", "env", "GOROOT")
	zig, zigErr := run(nil, "zig", "env")
	if err := errors.Join(goErr, zigErr); err != nil {
		return nil, err
	}
	found := zigLibraries.FindStringSubmatch(zig)
	if found == nil {
		return nil, errors.New("zig env names no lib_dir")
	}
	row := func(name, dir string) string { return name + "\t" + dir + "\t" + dir }
	libc := filepath.Join(found[1], "libc")
	return []string{row("Go", goroot), row("musl", filepath.Join(libc, "musl")), row("MinGW-w64", filepath.Join(libc, "mingw"))}, nil
}

func licenceFiles(dir, top string) []string {
	var files []string
	for ; strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			name := strings.ToUpper(e.Name())
			opens := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
			if !e.IsDir() && !strings.HasSuffix(name, ".GO") && slices.ContainsFunc([]string{"LICEN", "COPYING", "COPYRIGHT", "NOTICE", "PATENTS"}, opens) {
				files = append(files, filepath.Join(dir, e.Name()))
			}
		}
	}
	return files
}
