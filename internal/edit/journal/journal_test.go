package journal_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/journal"
	"github.com/ctx/ctx/internal/edit/patch"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/project/testenv"
)

// The edit under test does one of each thing that a transaction can do.
const change = `*** Begin Patch
*** Update File: run.sh
-old
+new
*** Update File: linked
-old
+longer
*** Update File: secret
*** Move to: made/deep/secret
*** Delete File: doomed
*** End Patch`

// Each file's content follows its mode.
var (
	before = map[string]string{"run.sh": "755 old\n", "linked": "644 old\n", "link": "644 old\n", "secret": "600 s\n", "doomed": "640 d\n"}
	after  = map[string]string{"run.sh": "755 new\n", "linked": "644 longer\n", "link": "644 longer\n", "made/deep/secret": "600 s\n"}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func prepare(t testing.TB, dir string) *project.Project {
	for path, entry := range before {
		if mode, content, _ := strings.Cut(entry, " "); path != "link" {
			perm, _ := strconv.ParseUint(mode, 8, 32)
			testenv.Write(t, dir, map[string]string{path: content})
			must(t, os.Chmod(filepath.Join(dir, path), fs.FileMode(perm)))
		}
	}
	must(t, os.Link(filepath.Join(dir, "linked"), filepath.Join(dir, "link")))
	return testenv.Open(t, dir)
}

func apply(p *project.Project) error {
	_, err := patch.Patch(context.Background(), p, api.PatchRequest{Diff: api.DiffText(change)})
	return err
}

func tree(t testing.TB, p *project.Project) map[string]string {
	files := testenv.Tree(t, p.Repo.Root)
	for path, content := range files {
		info, err := os.Stat(p.Repo.Abs(path))
		must(t, err)
		files[path] = fmt.Sprintf("%o %s", info.Mode().Perm(), content)
	}
	return files
}

// settled checks that the edit happened wholly or not at all, and reports which.
func settled(t testing.TB, p *project.Project) (applied bool) {
	t.Helper()
	got := tree(t, p)
	if applied = maps.Equal(got, after); !applied && !maps.Equal(got, before) {
		t.Fatalf("neither all nor nothing (-before +got):\n%s", cmp.Diff(before, got))
	}
	if journal.Pending(p) {
		t.Fatal("the journal remains")
	}
	log, err := edit.Log(t.Context(), p, api.LogRequest{})
	must(t, err)
	if n := len(log.Receipts); n > 1 || (n == 1) != applied {
		t.Fatalf("applied is %v, and the log has %d receipts", applied, n)
	}
	return applied
}

// victimEnv turns the test binary into a process that dies at one step: "TASK STEP FAILING ROOT".
const victimEnv = "JOURNAL_TEST_VICTIM"

// lastWord tells a victim's death from a failure, which the exit code does not on Windows.
const lastWord = "dying"

func TestMain(m *testing.M) {
	if runtime.GOOS == "windows" { // it has one mode for all files that can be written
		for _, files := range []map[string]string{before, after} {
			for path, entry := range files {
				files[path] = "666" + entry[3:]
			}
		}
	}
	order := os.Getenv(victimEnv)
	if order == "" {
		os.Exit(m.Run())
	}
	fields := strings.SplitN(order, " ", 4)
	last, _ := strconv.Atoi(fields[1])
	failing, _ := strconv.Atoi(fields[2])
	step := 0
	journal.Intercept(func(call func() error) error {
		if step++; step == last {
			fmt.Print(lastWord)
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
		if step == failing {
			return syscall.EIO
		}
		return call()
	})
	p, err := project.Open(fields[3], project.Options{})
	if err == nil && fields[0] == "apply" {
		err = apply(p)
	} else if err == nil {
		err = edit.Recover(context.Background(), p)
	}
	if err != nil && failing == 0 {
		fmt.Println(err)
		os.Exit(1)
	}
}

// kill runs a task in a process that is killed before a step, and reports
// whether it got that far. The step failing, if it is not 0, returns an error.
func kill(t testing.TB, p *project.Project, task string, step, failing int) (killed bool) {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%s %d %d %s", victimEnv, task, step, failing, p.Repo.Root))
	out, err := cmd.CombinedOutput()
	if err != nil && string(out) == lastWord {
		return true
	}
	if err != nil {
		t.Fatalf("%s: %v: %s", task, err, out)
	}
	return false
}

// steps returns the number of calls that change the disk in a whole apply.
func steps(t testing.TB) int {
	n := 0
	defer journal.Intercept(func(call func() error) error { n++; return call() })()
	must(t, apply(prepare(t, t.TempDir())))
	return n
}

func TestKilledAtEveryStepOfApplyAndRecovery(t *testing.T) {
	var crashes, finished atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d crashes, after %d of which the edit was finished", crashes.Load(), finished.Load())
	})
	for step := range steps(t) {
		t.Run(strconv.Itoa(step+1), func(t *testing.T) {
			t.Parallel()
			for recovering, killed := 1, true; killed; recovering++ {
				p := prepare(t, t.TempDir())
				if !kill(t, p, "apply", step+1, 0) {
					t.Fatal("the process outlived the step")
				}
				if killed = kill(t, p, "recover", recovering, 0); killed {
					must(t, edit.Recover(t.Context(), p))
				}
				if crashes.Add(1); settled(t, p) {
					finished.Add(1)
				}
			}
		})
	}
}

func TestKilledAtEveryStepOfRollback(t *testing.T) {
	failing := steps(t) - 1 // the last sync, when every file has changed
	for step := failing + 1; ; step++ {
		p := prepare(t, t.TempDir())
		killed := kill(t, p, "apply", step, failing)
		must(t, edit.Recover(t.Context(), p))
		if applied := settled(t, p); !killed {
			if applied || step < failing+10 {
				t.Fatal("the failure caused no rollback")
			}
			return
		}
	}
}

// A failure may be over at the next call, or last until the process has given up.
func TestNoSpaceAtEveryStep(t *testing.T) {
	total := steps(t)
	for _, lasting := range []bool{false, true} {
		for failing := 1; failing <= total; failing++ {
			p, step := prepare(t, t.TempDir()), 0
			restore := journal.Intercept(func(call func() error) error {
				if step++; step == failing || lasting && step > failing {
					return syscall.ENOSPC
				}
				return call()
			})
			err := apply(p)
			restore()
			if !lasting && err != nil && settled(t, p) {
				t.Fatalf("step %d: the edit was applied, but reported %v", failing, err)
			}
			must(t, edit.Recover(t.Context(), p))
			if applied := settled(t, p); err == nil && !applied || err != nil && !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("step %d: applied is %v, and the error %v", failing, applied, err)
			}
		}
	}
}

func TestCancelledAtEveryStep(t *testing.T) {
	total, stopped := steps(t), 0
	for last := 1; last <= total; last++ {
		p, step := prepare(t, t.TempDir()), 0
		ctx, cancel := context.WithCancel(t.Context())
		restore := journal.Intercept(func(call func() error) error {
			if step++; step == last {
				cancel()
			}
			return call()
		})
		_, err := patch.Patch(ctx, p, api.PatchRequest{Diff: api.DiffText(change)})
		restore()
		cancel()
		if applied := settled(t, p); applied != (err == nil) || !applied && !errors.Is(err, context.Canceled) {
			t.Fatalf("step %d: applied is %v, and the error %v", last, applied, err)
		} else if !applied {
			stopped++
		}
	}
	if stopped < total/3 || stopped == total {
		t.Errorf("it stopped at %d of %d steps, want those before the first file changes", stopped, total)
	}
}

// Windows does not replace a file that is open, so the edit has to wait.
func TestAFileThatIsOpenForAMoment(t *testing.T) {
	p := prepare(t, t.TempDir())
	reader, err := os.Open(p.Repo.Abs("run.sh"))
	must(t, err)
	defer reader.Close()
	defer journal.Intercept(func(call func() error) error {
		err := call()
		if err != nil {
			reader.Close()
		}
		return err
	})()
	must(t, apply(p))
	if !settled(t, p) {
		t.Error("the edit was not applied")
	}
}

// crashWhen kills an apply at the first step at which path holds its new version.
func crashWhen(t *testing.T, path string) *project.Project {
	for step := steps(t) / 2; ; step++ {
		p := prepare(t, t.TempDir())
		if !kill(t, p, "apply", step, 0) {
			t.Fatalf("%s never changed", path)
		}
		if tree(t, p)[path] == after[path] {
			return p
		}
	}
}

func TestRecoveryKeepsOtherWork(t *testing.T) {
	for _, tc := range []struct {
		name, changed, content string
		want                   map[string]string
	}{
		{"in a file still to be changed", "doomed", "mine\n", before},
		{"in a file changed already", "run.sh", "new\nmine\n", after},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := crashWhen(t, "run.sh")
			testenv.Write(t, p.Repo.Root, map[string]string{tc.changed: tc.content})
			must(t, edit.Recover(t.Context(), p))
			want := maps.Clone(tc.want)
			want[tc.changed] = want[tc.changed][:4] + tc.content
			if diff := cmp.Diff(want, tree(t, p)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRecoveryMendsATornOverwrite(t *testing.T) {
	p := crashWhen(t, "run.sh")
	testenv.Write(t, p.Repo.Root, map[string]string{"linked": "lod\n"})
	must(t, edit.Recover(t.Context(), p))
	if !settled(t, p) {
		t.Error("the edit was not finished")
	}
}

func TestAWriterBetweenTwoRenames(t *testing.T) {
	p, wrote := prepare(t, t.TempDir()), false
	defer journal.Intercept(func(call func() error) error {
		if !wrote && tree(t, p)["run.sh"] == after["run.sh"] {
			testenv.Write(t, p.Repo.Root, map[string]string{"doomed": "mine\n"})
			wrote = true
		}
		return call()
	})()
	if err := apply(p); !refusal.Is(err, api.StaleRead) {
		t.Errorf("got %v, want STALE_READ", err)
	}
	want := maps.Clone(before)
	want["doomed"] = want["doomed"][:4] + "mine\n"
	if diff := cmp.Diff(want, tree(t, p)); diff != "" {
		t.Error(diff)
	}
}

func TestAJournalIsHeldToThePathPolicy(t *testing.T) {
	for _, path := range []string{"../outside", ".git/config", ".env"} {
		p := crashWhen(t, "run.sh")
		name := p.Store.Path(journal.Dir, "committed")
		content, err := os.ReadFile(name)
		must(t, err)
		must(t, os.WriteFile(name, []byte(strings.Replace(string(content), "made/deep/secret", path, 1)), 0o600))
		warning := ""
		p.OnWarning = func(message string) { warning = message }
		must(t, edit.Recover(t.Context(), p))
		if _, err := os.Lstat(p.Repo.Abs(path)); err == nil || journal.Pending(p) || !strings.Contains(warning, "may not write") {
			t.Errorf("%s: the journal was followed or kept; the warning is %q", path, warning)
		}
	}
}

// A large edit writes its files side by side.
func TestAFailureAmongManyFiles(t *testing.T) {
	old, diff := map[string]string{}, "*** Begin Patch\n"
	for i := range 40 {
		path := fmt.Sprintf("d%d/f%d", i%20, i)
		old[path] = fmt.Sprintf("old\n%d\n", i)
		diff += "*** Update File: " + path + "\n-old\n+new\n"
	}
	for failing, applied := int64(1), false; !applied; failing += 17 {
		dir := t.TempDir()
		testenv.Write(t, dir, old)
		var calls atomic.Int64
		restore := journal.Intercept(func(call func() error) error {
			if calls.Add(1) == failing {
				return syscall.EIO
			}
			return call()
		})
		_, err := patch.Patch(t.Context(), testenv.Open(t, dir), api.PatchRequest{Diff: api.DiffText(diff + "*** End Patch")})
		restore()
		want := maps.Clone(old)
		if applied = err == nil; applied {
			for path := range want {
				want[path] = "new" + want[path][len("old"):]
			}
		} else if !errors.Is(err, syscall.EIO) {
			t.Fatalf("call %d: %v", failing, err)
		}
		if diff := cmp.Diff(want, testenv.Tree(t, dir)); diff != "" {
			t.Fatalf("call %d failed, and the error is %v (-want +got):\n%s", failing, err, diff)
		}
	}
}
