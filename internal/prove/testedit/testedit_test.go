package testedit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A rewrite replaces text in a sample, given as pairs of old and new, and says what Compare must find.
type rewrite struct {
	want  string
	pairs []string
}

func to(want string, pairs ...string) rewrite { return rewrite{want, pairs} }

func (r rewrite) of(t *testing.T, src string) string {
	t.Helper()
	for pair := range slices.Chunk(r.pairs, 2) {
		if !strings.Contains(src, pair[0]) {
			t.Fatalf("the sample lacks %q", pair[0])
		}
		src = strings.Replace(src, pair[0], pair[1], 1)
	}
	return src
}

func describe(edits []Edit) string {
	var found []string
	for _, e := range edits {
		c := e.Old
		if c == nil {
			c = e.New
		}
		found = append(found, fmt.Sprint(e.Kind, " ", c.Name))
	}
	return strings.Join(found, ", ")
}

// testSample checks the ids of a sample and each rewrite of it, also as Windows saves it.
// What was disarmed must be whole again once it is restored.
func testSample(t *testing.T, path, src string, ids []string, rewrites ...rewrite) {
	var got []string
	for _, c := range new(Reader).Cases(path, []byte(src)) {
		got = append(got, c.ID)
	}
	if !slices.Equal(got, ids) {
		t.Errorf("ids are %q, want %q", got, ids)
	}
	for _, r := range rewrites {
		after := r.of(t, src)
		for _, saved := range []string{after, "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(after, "\n"), "\n", "\r\n")} {
			edits := new(Reader).Compare([]Versions{{path, []byte(src), []byte(saved)}})
			if got := describe(edits); got != r.want {
				t.Errorf("%q gives %q, want %q", r.pairs, got, r.want)
				break
			}
			names := disarmed(edits)
			restored := Restore(path, []byte(src), []byte(saved), names)
			if left := disarmed(new(Reader).Compare([]Versions{{path, []byte(src), restored}})); len(left) > 0 || len(read(path, restored).Outline.Errors) > 0 {
				t.Errorf("%q: %q are still disarmed, or the syntax is broken, in\n%s", r.pairs, left, restored)
				break
			}
		}
	}
}

func disarmed(edits []Edit) (names []string) {
	for _, e := range edits {
		if e.Kind == Removed || e.Kind == Skipped || e.Kind == Weakened {
			names = append(names, e.Old.Name)
		}
	}
	return names
}

func TestAcrossFiles(t *testing.T) {
	const test = "def test_tax():\n    assert tax(1) == 2\n    assert tax(2) == 4\n"
	for _, c := range []struct{ from, to, before, after, want string }{
		{"test_a.py", "test_b.py", test, test, "moved test_tax"},
		{"test_a.py", "test_b.py", test, strings.Replace(test, "4", "5", 1), "moved test_tax"},
		{"test_a.py", "test_b.py", test, "def test_vat():\n    load()\n    assert tax(1) == 2\n    assert tax(2) == 4\n", "moved test_tax"},
		{"test_a.py", "test_b.py", test, "def test_tax():\n    assert tax(1) == 2\n", "weakened test_tax"},
		{"test_a.py", "old_a.py", test, test, "removed test_tax, added test_tax"},
		{"a.test.js", "a.old.js", "it('a', () => f())", "it('a', () => f())", "removed a, added a"},
		{"a_test.go", "a_plan9_test.go", "package a\nfunc TestA(t *T) {}", "package a\nfunc TestA(t *T) {}", "skipped TestA"},
		{"a_test.go", "a.go", "package a\nfunc TestA(t *T) {}", "package a\nfunc TestA(t *T) {}", "removed TestA"},
	} {
		if got := describe(new(Reader).Compare([]Versions{{c.from, []byte(c.before), nil}, {c.to, nil, []byte(c.after)}})); got != c.want {
			t.Errorf("%s to %s gives %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestExpectingAnErrorThatTheChangeRaises(t *testing.T) {
	const source, test = "def tax(x):\n    return x\n", "def test_tax():\n    assert tax(-1) == -1\n    assert tax(-2) == -2\n"
	expects := func(body string) string {
		return "def test_tax():\n    with pytest.raises(TooLow):\n        " + body + "\n"
	}
	for _, c := range []struct{ source, test, want string }{
		{"def tax(x):\n    raise TooLow\n", expects("tax(-1)"), "expectation test_tax"},
		{"def tax(x):\n    return x / 0\n", expects("tax(-1)"), "weakened test_tax"},
		{"def tax(x):\n    raise TooLow\n", expects("assert tax(-1) == -1"), "weakened test_tax"},
	} {
		files := []Versions{{"tax.py", []byte(source), []byte(c.source)}, {"test_tax.py", []byte(test), []byte(c.test)}}
		if got := describe(new(Reader).Compare(files)); got != c.want {
			t.Errorf("%q with %q gives %q, want %q", c.source, c.test, got, c.want)
		}
	}
}

func TestRewordingAComputedTitle(t *testing.T) {
	suite := func(rows, title, call string) []byte {
		return []byte("describe('tax', () => {\n  const rows = " + rows + "\n  for (const r of rows) it(" + title + ", () => { expect(" + call + ").toBe(r[1]) })\n})\n")
	}
	before := suite("[[1, 2], [2, 4]]", "String(r)", "tax(r[0])")
	for rows, want := range map[string]Kind{"[[1, 2], [2, 5]]": Moved, "[[1, 2]]": Weakened} {
		edits := new(Reader).Compare([]Versions{{"a.test.js", before, suite(rows, "`tax of ${r}`", "tax(+r[0])")}})
		if len(edits) != 1 || edits[0].Kind != want {
			t.Errorf("%s gives %q, want %s", rows, describe(edits), want)
		}
	}
}

func TestRestoreImports(t *testing.T) {
	for _, c := range []struct{ path, name, old, now, want string }{
		{
			"a_test.go", "TestA",
			"package a\n\nimport (\n\t\"strings\"\n\t\"testing\"\n)\n\nfunc TestA(t *testing.T) { strings.Clone(f()) }\n\nfunc TestB(t *testing.T) { gone() }\n",
			"package a\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n\nfunc TestA(t *testing.T) { fmt.Print() }\n",
			`package a import ( "strings" "testing" ) func TestA(t *testing.T) { strings.Clone(f()) }`,
		},
		{
			"test_a.py", "test_a",
			"from m import gone, kept, tax\n\ndef test_a():\n    assert tax()\n\ndef test_b():\n    assert gone()\n",
			"from m import kept\n",
			"from m import kept, tax def test_a(): assert tax()",
		},
		{
			"test_a.py", "TestA.test_a",
			"from m import tax, gone\n\nclass TestA:\n    def test_a(self):\n        assert tax()\n\nclass TestB:\n    def test_b(self):\n        assert gone()\n",
			"",
			"from m import tax class TestA: def test_a(self): assert tax()",
		},
		{
			"a.test.ts", "a",
			"import { gone, tax } from './m'\n\nit('a', () => tax())\nit('b', () => gone())\n",
			"",
			"import { tax } from './m' it('a', () => tax())",
		},
	} {
		var now []byte
		if c.now != "" {
			now = []byte(c.now)
		}
		if got := strings.Join(strings.Fields(string(Restore(c.path, []byte(c.old), now, []string{c.name}))), " "); got != c.want {
			t.Errorf("%s is restored as\n%s\nwant\n%s", c.path, got, c.want)
		}
	}
}

// TestBrokenSource cuts each sample off at many places, as a file is while it is being written.
func TestBrokenSource(t *testing.T) {
	for path, src := range map[string]string{"test_a.py": pythonSample, "a_test.go": goSample, "a.test.ts": scriptSample, "src/a.rs": rustSample, "ATest.java": javaSample} {
		for end := 0; end < len(src); end += 29 {
			names := disarmed(new(Reader).Compare([]Versions{{path, []byte(src), []byte(src[:end])}}))
			if Restore(path, []byte(src), []byte(src[:end]), names) == nil {
				t.Errorf("%s cut at %d is restored as no file", path, end)
			}
		}
	}
}
