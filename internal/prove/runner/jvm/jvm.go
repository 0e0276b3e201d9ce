// Package jvm checks Java and Kotlin projects, with Maven or Gradle.
package jvm

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctx/ctx/internal/prove/runner"
)

// testClasses returns the simple names of the classes that hold the tests.
func testClasses(job *runner.Job) []string {
	var classes []string
	for _, t := range job.Tests {
		class, _, _ := strings.Cut(t.Name, ".")
		if class == "" && path.Ext(t.File) == ".kt" {
			classes = append(classes, kotlinClasses(job.Read(".", t.File))...)
		} else {
			classes = append(classes, cmp.Or(class, strings.TrimSuffix(path.Base(t.File), path.Ext(t.File))))
		}
	}
	if classes = runner.Set(classes); job.Whole || len(classes) > runner.MaxNamed {
		return nil
	}
	return classes
}

// isOutput reports whether a folder of the original has this name and lies beside one of the markers.
// A copy needs nothing of it, and old classes there could pass for fresh ones.
func isOutput(c runner.Copy, dir, name string, markers []string) bool {
	return path.Base(dir) == name && slices.ContainsFunc(markers, func(marker string) bool {
		_, err := os.Stat(filepath.Join(c.Original, dir, "..", marker))
		return err == nil
	})
}
