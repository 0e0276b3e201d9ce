package workspace_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ctx/ctx/internal/project/testenv"
	"github.com/ctx/ctx/workspace"
)

func TestLongLivedWorkspaceAnswersAsANewOne(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	const modules = 4
	rewrite := func(n int) {
		callee := rng.IntN(modules)
		testenv.Write(t, dir, map[string]string{fmt.Sprintf("m%d.py", n): fmt.Sprintf("import m%d\n\ndef f():\n    return m%[1]d.f()\n", callee)})
	}
	open := func() *workspace.Workspace {
		w, err := workspace.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	for n := range modules {
		rewrite(n)
	}
	old := open()
	old.Watch(t.Context())
	for round := range 40 {
		if round%4 == 0 {
			rewrite(rng.IntN(modules))
			time.Sleep(60 * time.Millisecond) // only then is the file's stamp trusted, and the graph kept
		}
		req := workspace.ImpactRequest{Changed: []string{fmt.Sprintf("m%d.py:f", rng.IntN(modules))}}
		got, err := old.Impact(t.Context(), req)
		want, newErr := open().Impact(t.Context(), req)
		if diff := cmp.Diff(want, got); diff != "" || err != nil || newErr != nil {
			t.Fatalf("round %d: %v, %v\n%s", round, err, newErr, diff)
		}
	}
}
