package jvm

import (
	"archive/zip"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/prove/runner"
)

//go:embed Lines.java
var linesProgram []byte

// A meter measures the coverage of a run's Java and Kotlin files with JaCoCo, whether or not the build uses it.
type meter struct {
	run       *runner.Run
	files     []string
	agent     string // the option that makes a virtual machine count, or "" if there are no files
	classPath []string
}

// How each build tool fetches JaCoCo.
const (
	installWithMaven  = "Install it: mvn org.jacoco:jacoco-maven-plugin:prepare-agent"
	installWithGradle = "Install it: apply Gradle's jacoco plugin, and run `gradle test jacocoTestReport` once."
)

// Lacks implements [runner.Examiner].
func (Maven) Lacks(run *runner.Run) runner.Lacks {
	_, err := newMeter(run, installWithMaven)
	return runner.Lacks{Coverage: err}
}

// Lacks implements [runner.Examiner].
func (Gradle) Lacks(run *runner.Run) runner.Lacks {
	_, err := newMeter(run, installWithGradle)
	return runner.Lacks{Coverage: err}
}

// newMeter finds JaCoCo where Maven, Gradle or the system keep it. install says how to put it there.
func newMeter(run *runner.Run, install string) (*meter, error) {
	m := &meter{run: run, files: slices.DeleteFunc(slices.Clone(run.Cover), func(file string) bool { return path.Ext(file) != ".java" && path.Ext(file) != ".kt" })}
	if len(m.files) == 0 {
		return m, nil
	}
	core, version := findJar(run, "org.jacoco", "org.jacoco.core", "*")
	agent, _ := findJar(run, "org.jacoco", "org.jacoco.agent", version)
	m.classPath = []string{core}
	for _, name := range []string{"asm", "asm-commons", "asm-tree"} {
		jar, _ := findJar(run, "org.ow2.asm", name, "*")
		m.classPath = append(m.classPath, jar)
	}
	if agent == "" || slices.Contains(m.classPath, "") {
		return nil, refusal.New(api.EngineMissing, "The coverage of Java and Kotlin takes JaCoCo (org.jacoco.agent and org.jacoco.core). %s", install)
	}
	if analysis, _ := findJar(run, "org.ow2.asm", "asm-analysis", "*"); analysis != "" {
		m.classPath = append(m.classPath, analysis)
	}
	agent, err := runtimeOf(agent, run.Work)
	var classes []string
	for _, file := range m.files {
		classes = append(classes, strings.TrimPrefix(packageOf(run, file)+".*", "."))
	}
	m.agent = fmt.Sprintf("-javaagent:%s=destfile=%s,includes=%s", agent, m.counts(), strings.Join(runner.Set(classes), ":"))
	return m, err
}

func (m *meter) counts() string { return filepath.Join(m.run.Work, "jacoco.exec") }

// findJar returns the newest library whose version matches a pattern, and that version.
func findJar(run *runner.Run, group, name, versions string) (jar, version string) {
	home, _ := os.UserHomeDir()
	folders := strings.ReplaceAll(group, ".", "/")
	for _, place := range [][2]string{
		{filepath.Join(home, ".m2", "repository", folders, name), "*.jar"},
		{filepath.Join(cmp.Or(run.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle")), "caches", "modules-2", "files-2.1", group, name), "*/*.jar"},
		{filepath.Join("/usr/share/maven-repo", folders, name), "*.jar"},
	} {
		matches, _ := fs.Glob(os.DirFS(place[0]), versions+"/"+place[1])
		for _, match := range matches {
			v, _, _ := strings.Cut(match, "/")
			isCode := strings.HasSuffix(match, "-"+v+".jar") || strings.HasSuffix(match, "-runtime.jar")
			if isCode && semver.Compare("v"+v, "v"+version) > 0 {
				jar, version = filepath.Join(place[0], match), v
			}
		}
	}
	return jar, version
}

// runtimeOf returns the agent itself, which all but the runtime jar hold as a file.
func runtimeOf(jar, work string) (string, error) {
	if strings.HasSuffix(jar, "-runtime.jar") {
		return jar, nil
	}
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return "", fmt.Errorf("%s: %w", jar, err)
	}
	defer func() { _ = archive.Close() }()
	agent := filepath.Join(work, "jacocoagent.jar")
	data, err := fs.ReadFile(archive, "jacocoagent.jar")
	return agent, errors.Join(err, os.WriteFile(agent, data, 0o600))
}

var packageClause = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.]+)`) })

func packageOf(run *runner.Run, file string) string {
	if match := packageClause().FindStringSubmatch(run.Read(".", file)); match != nil {
		return match[1]
	}
	return ""
}

// measure reads the counts against the classes, whose folders match one of the patterns below the project of each file.
func (m *meter) measure(markers []string, classes ...string) ([]runner.Coverage, error) {
	if _, err := os.Stat(m.counts()); err != nil {
		return nil, nil // no test ran
	}
	program, java := filepath.Join(m.run.Work, "Lines.java"), "java"
	if home := m.run.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	argv := []string{java, "-XX:TieredStopAtLevel=1", "-cp", strings.Join(m.classPath, string(filepath.ListSeparator)), program, m.counts()}
	var asked []string
	for _, file := range m.files {
		project, _ := m.run.Above(path.Dir(file), markers...)
		for _, pattern := range classes {
			folders, _ := fs.Glob(os.DirFS(m.run.Repo.Abs(project)), path.Join(pattern, strings.ReplaceAll(packageOf(m.run, file), ".", "/")))
			for _, folder := range folders {
				argv, asked = append(argv, file, m.run.Repo.Abs(path.Join(project, folder))), append(asked, file)
			}
		}
	}
	if err := os.WriteFile(program, linesProgram, 0o600); err != nil {
		return nil, err
	}
	var lcov strings.Builder
	process, err := m.run.Exec(runner.Command{Argv: argv, Stdout: &lcov})
	if err != nil {
		return nil, err
	}
	if !process.OK() {
		return nil, refusal.New(api.EngineMissing, "JaCoCo cannot read these classes. Install a newer one, and a JDK of version 11 or later.\n%s", m.run.Message(string(process.Stderr), isLibraryFrame))
	}
	byFile := map[string]map[int]bool{}
	for number, ran := range runner.ReadLCOV(lcov.String()) {
		if i, err := strconv.Atoi(number); err == nil && i < len(asked) {
			byFile[asked[i]] = ran
		}
	}
	var all []runner.Coverage
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		all = append(all, runner.CoverageOf(file, byFile[file]))
	}
	return all, nil
}
