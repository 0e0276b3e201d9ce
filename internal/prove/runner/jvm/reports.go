package jvm

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/ctx/ctx/internal/prove/runner"
)

// A survey is what one walk of the tree finds.
type survey struct {
	sources map[string][]string  // by file name without its ending
	reports map[string]time.Time // Maven's, with when they were written
	// kotlin lists the Kotlin files that declare each top-level class, by its full name. Their names need not say so.
	kotlin func() map[string][]string
}

func surveyTree(run *runner.Run) survey {
	s := survey{sources: map[string][]string{}, reports: map[string]time.Time{}}
	s.kotlin = sync.OnceValue(func() map[string][]string { return kotlinFiles(run, s.sources) })
	_ = fs.WalkDir(os.DirFS(run.Repo.Root), ".", func(name string, e fs.DirEntry, err error) error {
		switch base, ext := path.Base(name), path.Ext(name); {
		case err != nil: // what cannot be read holds nothing of the run
		case e.IsDir() && name != "." && (base[0] == '.' || base == "node_modules" || base == "classes" && !strings.Contains(name, "src/")):
			return fs.SkipDir
		case slices.Contains([]string{".java", ".kt", ".groovy", ".scala"}, ext):
			stem := strings.TrimSuffix(base, ext)
			s.sources[stem] = append(s.sources[stem], name)
		case ext == ".xml" && strings.HasPrefix(base, "TEST-"):
			if info, err := e.Info(); err == nil {
				s.reports[name] = info.ModTime()
			}
		}
		return nil
	})
	return s
}

// fileOf returns the source of a top-level class, by preference one in its package's folder and in the project in dir.
func (s survey) fileOf(dir, class string) string {
	folders := strings.ReplaceAll(class, ".", "/")
	best, most := "", -1
	files := s.sources[path.Base(folders)]
	if !slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, "/"+folders+".java") }) && len(s.kotlin()[class]) > 0 {
		files = s.kotlin()[class]
	}
	for _, file := range files {
		score := 0
		if strings.HasSuffix("/"+strings.TrimSuffix(file, path.Ext(file)), "/"+folders) {
			score += 2
		}
		if strings.HasPrefix(file, path.Join(dir, "src")+"/") {
			score++
		}
		if score > most {
			best, most = file, score
		}
	}
	return best
}

// read returns the tests of the report at an absolute path, which is about the project in dir. id names a test as the tool does.
func (s survey) read(run *runner.Run, report, dir string, id func(class, name string) string) ([]runner.Result, error) {
	file, err := os.Open(report)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	cases, err := runner.ReadJUnit(file)
	var results []runner.Result
	for _, c := range cases {
		outer, _, _ := strings.Cut(c.Class, "$")
		r := runner.Result{ID: id(c.Class, c.Name), File: s.fileOf(dir, outer), Name: simple(c.Class, "."), Outcome: c.Outcome, Duration: c.Duration}
		// A test with parameters may go by them alone, as in "[1] 100".
		if method := methodOf(c.Name, r.File); method != "" {
			r.Name += "." + strings.TrimSpace(method)
		}
		if slices.Contains([]string{"", c.Class, "initializationError", "classMethod", "executionError"}, c.Name) {
			r.ID, r.Name = c.Class, simple(c.Class, ".")
			if r.Outcome == runner.Failed {
				r.Name, r.Outcome = "", runner.Broken
			}
		}
		r.Message = run.Message(c.Message, isLibraryFrame)
		results = append(results, r)
	}
	if err != nil { // the virtual machine died while it wrote
		results = append(results, runner.Result{ID: path.Base(report), Outcome: runner.Broken, Message: fmt.Sprint("the report cannot be read: ", err)})
	}
	return results, nil
}

// methodOf returns the method in the name that a report has for a test of a file.
func methodOf(name, file string) string {
	if path.Ext(file) == ".kt" {
		return kotlinMethod(name)
	}
	return name[:strings.IndexAny(name+"(", "([{")]
}

// unreported reports whether a build passed without a report, and does not say that it had no test to run.
// It may check in another way, or turn its reports off.
func unreported(run *runner.Run, report *runner.Report, tool runner.Runner) bool {
	if len(report.Tests)+len(run.Only)+len(run.Skip) > 0 || !report.Process.OK() {
		return false
	}
	said := tool.Scan(strings.Split(runner.Plain(string(report.Process.Stdout)), "\n"), true)
	return !said.Counted || said.Ran > 0
}

// simple returns a class's name without its package, with sep between nested classes.
func simple(class, sep string) string {
	return strings.ReplaceAll(class[strings.LastIndex(class, ".")+1:], "$", sep)
}

func isLibraryFrame(line string) bool {
	frame, ok := strings.CutPrefix(strings.TrimSpace(line), "at ")
	frame = strings.TrimPrefix(frame, "app//")
	return ok && slices.ContainsFunc([]string{"java.", "jdk.", "sun.", "org.junit.", "junit.", "org.testng.", "org.apache.maven.", "org.gradle.", "worker.org.gradle.", "com.sun.proxy."},
		func(prefix string) bool { return strings.HasPrefix(frame, prefix) })
}

// member splits a test's Name into its class, as the virtual machine spells it, and its method, which it may lack.
func member(t runner.Result) (class, method string) {
	names := strings.Split(t.Name, ".")
	// Only the ID tells a method with a capital from a nested class.
	if last := names[len(names)-1]; len(names) > 1 && (!unicode.IsUpper(rune((last + " ")[0])) || !strings.Contains(t.ID, last+" > [")) {
		return strings.Join(names[:len(names)-1], "$"), last
	}
	return strings.Join(names, "$"), ""
}
