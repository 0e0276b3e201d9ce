package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

// platforms are the endings before the extension by which React Native picks one of several files.
var platforms = []string{".android", ".ios", ".native", ".web", ""}

// counterparts lists the files that are loaded in the place of f under other conditions, or on other platforms.
func counterparts(f rules.File) (files []index.FileID) {
	modules := newNodeModules(eval.New(f.View))
	root, own := modules.nearestManifest(path.Dir(f.Path()))
	var choices [][]string
	if own != nil {
		choices = own.choices()
	}
	for _, targets := range choices {
		var found []index.FileID
		for _, target := range targets {
			if u := modules.firstBuilt(root, []string{target}); u != nil {
				found = append(found, u.ID)
			}
		}
		if slices.Contains(found, f.ID) {
			files = append(files, found...)
		}
	}
	stem := moduleStem(f.Path())
	if slices.Contains(platforms, path.Ext(stem)) {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	for _, platform := range platforms {
		if id, ok := f.View.Lookup(stem + platform + path.Ext(f.Path())); ok {
			files = append(files, id)
		}
	}
	return slices.DeleteFunc(files, func(id index.FileID) bool { return id == f.ID })
}

// choices lists the sets of files from which a package's conditions pick one.
func (m *manifest) choices() (choices [][]string) {
	for _, export := range m.Exports {
		choices = append(choices, export.targets)
	}
	for _, internal := range m.Imports {
		if internal.pattern != "" {
			choices = append(choices, internal.targets)
		}
	}
	for _, replaced := range m.Browser {
		switch {
		case replaced.pattern == ".":
			choices = append(choices, append([]string{m.Main}, replaced.targets...))
		case strings.HasPrefix(replaced.pattern, "./"):
			choices = append(choices, append([]string{replaced.pattern}, replaced.targets...))
		}
	}
	return choices
}
