package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ctx/ctx/internal/prove/runner"
)

var topLevelClass = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^(?:(?:@[\\w.]+(?:\\(.*?\\))?|\\w+) +)*(?:class|object) +(?:`(.+?)`|([\\pL\\pN_]+))")
})

// kotlinClasses returns the simple names of the top-level classes in some Kotlin.
func kotlinClasses(src string) (names []string) {
	for _, match := range topLevelClass().FindAllStringSubmatch(src, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}

// kotlinFiles lists the Kotlin files of tests by the full name of each class that they declare.
func kotlinFiles(run *runner.Run, sources map[string][]string) map[string][]string {
	byClass := map[string][]string{}
	for _, files := range sources {
		for _, file := range files {
			if path.Ext(file) != ".kt" || !strings.Contains(strings.ToLower(file), "test") {
				continue
			}
			prefix := strings.TrimPrefix(packageOf(run, file)+".", ".")
			for _, class := range kotlinClasses(run.Read(".", file)) {
				byClass[prefix+class] = append(byClass[prefix+class], file)
			}
		}
	}
	for _, files := range byClass {
		slices.Sort(files)
	}
	return byClass
}

// kotlinMethod returns the method in a test's name. It may hold round brackets itself, so only a last pair
// that no space precedes has its parameters. After a "$" stands the module of an internal method.
func kotlinMethod(name string) string {
	name, _, _ = strings.Cut(name, "[")
	if open := strings.LastIndexByte(name, '('); open > 0 && name[open-1] != ' ' && strings.HasSuffix(name, ")") {
		name = name[:open]
	}
	if method, module, found := strings.Cut(name, "$"); found && method != "" && !strings.HasSuffix(method, " ") && !strings.Contains(module, " ") {
		return method
	}
	return name
}
