package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// dynamicImport matches the line in which Go declares a symbol of a system library.
var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\w+) "(/[^"]+)"`)

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`

// stubs writes a linker stub for each library of macOS that ctx's packages import from. zig brings only
// libSystem's, and Apple's SDK may be used on a Mac alone. A stub names the library and its symbols, and no more.
func stubs(dir string) error {
	files, err := linked("darwin", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`)
	if err != nil {
		return err
	}
	symbols := map[string][]string{} // by library
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for _, found := range dynamicImport.FindAllStringSubmatch(string(source), -1) {
			symbols[found[2]] = append(symbols[found[2]], "_"+found[1])
		}
	}
	for library, names := range symbols {
		name, _, _ := strings.Cut(path.Base(library), ".")
		if name == "libSystem" {
			continue
		}
		if strings.Contains(library, ".framework/") {
			name = filepath.Join(name+".framework", name)
		}
		if err := write(filepath.Join(dir, name+".tbd"), fmt.Appendf(nil, stubFormat, library, strings.Join(names, ", "))); err != nil {
			return err
		}
	}
	return nil
}
