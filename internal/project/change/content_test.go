package change

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSameCode(t *testing.T) {
	for _, c := range []struct {
		same                bool
		path, before, after string
	}{
		{true, "a.py", "x = f('a',1)\n", "\ufeff# why\r\nx = (f(\r\n    \"a\",\r\n    1,\r\n))"},
		{true, "a.py", "def f():\n  'Old.'\n  g()\n", "def f():\n    \"\"\"New.\"\"\"\n    g()\n"},
		{false, "a.py", "if a:\n    f()\n    g()\n", "if a:\n    f()\ng()\n"},
		{false, "a.py", "x = (1,)\n", "x = (1)\n"},
		{false, "a.py", "x[1,]\n", "x[1]\n"},
		{false, "a.py", "x = 1,\n", "x = 1\n"},
		{false, "a.py", "x = (a + b) * c\n", "x = a + b * c\n"},
		{false, "a.py", "x = 'a b'\n", "x = 'a  b'\n"},
		{false, "a.py", "x = f'{a} {b:>3}'\n", "x = f'{a} {b:>4}'\n"},
		{false, "a.py", "x = f'{a=}'\n", "x = f'{a = }'\n"},
		{false, "a.py", "def f():\n    '''\n    >>> f()\n    1\n    '''\n", "def f():\n    '''\n    >>> f()\n    2\n    '''\n"},
		{false, "a.py", "@command\ndef f():\n    'Old help.'\n", "@command\ndef f():\n    'New help.'\n"},
		{false, "a.py", "f()  # type: ignore\n", "f()\n"},
		{false, "a.py", "f(\n", "f( \n"},
		{true, "a.go", "package a\nfunc f( ){g(1,2);h()}", "package a\n\n// f does it.\nfunc f() {\n\tg(1,\n\t\t2,\n\t)\n\th()\n}\n"},
		{true, "a.go", "package a\nimport (\n\"b\"\n\"a\"\n)\n", "package a\nimport (\n\t\"a\"\n\t\"b\"\n)\n"},
		{false, "a.go", "package a\nvar x = 1.5e+3", "package a\nvar x = 1.5e+4"},
		{false, "a.go", "package a\nfunc f() int { return\ng() }", "package a\nfunc f() int { return g() }"},
		{false, "a.go", "package a\n", "package b\n"},
		{false, "a.go", "package a\n", "//go:build never\n\npackage a\n"},
		{false, "a.go", "package a\n//go:embed x\nvar a string\nvar b string\n", "package a\nvar a string\n//go:embed x\nvar b string\n"},
		{false, "a.go", "package a\n// #define N 1\nimport \"C\"\n", "package a\n// #define N 2\nimport \"C\"\n"},
		{false, "a_test.go", "package a\nfunc Example() {\n// Output: 1\n}\n", "package a\nfunc Example() {\n// Output: 2\n}\n"},
		{true, "a.ts", "const a = {b: 'c'}\nf(x => x)", "/** Doc. */\nconst a = {\n  b: \"c\",\n};\nf(x => x);\n"},
		{false, "a.ts", "f()\n", "// @ts-ignore\nf()\n"},
		{false, "a.js", "function f() { return 1 }", "function f() { return\n1 }"},
		{false, "a.js", "x = [a,,]", "x = [a,]"},
		{false, "a.js", "x = (a?.b).c", "x = a?.b.c"},
		{false, "a.js", "x = `a ${b}`", "x = `a  ${b}`"},
		{true, "a.rs", "fn f(){g!(1,2)}", "/// Doc.\nfn f() {\n    g!(1, 2,)\n}\n"},
		{false, "a.rs", "fn f() { g() }", "fn f() { g(); }"},
		{false, "a.rs", "/// ```\n/// f(1);\n/// ```\nfn f() {}", "/// ```\n/// f(2);\n/// ```\nfn f() {}"},
		{false, "a.rs", "on_unix! { fn f() {} }", "on_windows! { fn f() {} }"},
		{true, "A.java", "class A{int f(){return 1;}}", "class A {\n  /** Doc. */\n  int f() { return 1; }\n}\n"},
		{false, "A.java", "class A { Object a = 'a'; }", "class A { Object a = \"a\"; }"},
		{true, "a.vue", "<script>\nf('a')\n</script>\n<template>{{ a }}</template>", "<script>\r\n// why\r\nf(\"a\");\r\n</script>\r\n<template>{{ a }}</template>"},
		{false, "a.vue", "<template><b>{{ a }}</b></template>", "<template><i>{{ a }}</i></template>"},
		{false, "a.vue", "<script>f()</script>", "<script setup>f()</script>"},
		{false, "a.svelte", "<style>p { top: 0 }</style>", "<style>p { top: 1px }</style>"},
		{true, "a.ipynb", `{"cells": [{"cell_type": "code", "outputs": [], "source": "f()"}]}`,
			`{"cells": [{"cell_type": "markdown", "source": "Why."}, {"cell_type": "code", "outputs": [1], "source": ["f()"]}]}`},
		{false, "a.ipynb", `{"cells": [{"cell_type": "code", "source": "!rm a"}]}`, `{"cells": [{"cell_type": "code", "source": "!rm b"}]}`},
		{false, "a.ipynb", `{"cells": [{"cell_type": "code", "source": "f()"}]}`, `{"cells": [{"cell_type": "raw", "source": "f()"}]}`},
		{false, "a.txt", "a\n", "a \n"},
		{true, "a.rb", "x = f(1) # so\n", "x = f( 1, )\n"},
		{false, "a.rb", "x = a\n-b\n", "x = a -\nb\n"},
		{false, "a.rb", "s = 'a'\n", "# frozen_string_literal: true\ns = 'a'\n"},
		{false, "a.rb", "s = <<A\n a\nA\n", "s = <<A\n  a\nA\n"},
		{true, "a.kt", "val a = f(1) // so\n", "val a = f(\n  1,\n)\n"},
		{false, "a.kt", "fun f() { a\n(b) }\n", "fun f() { a(b) }\n"},
		{true, "a.php", "<?php /** So. */ f(1);", "<?php f( 1 );"},
		{false, "a.php", "<?php /** @Route(a) */ function f() {}", "<?php /** @Route(b) */ function f() {}"},
		{false, "a.php", "<?php ?> a <?php ", "<?php ?> a  b <?php "},
		{true, "a.cs", "class A { void F() { G(x); } }", "class A {\n // so\n void F() { G( x ); } }"},
		{false, "a.cs", "class A { void F() { G(x); } }", "class A { void F() { G(ref x); } }"},
		{false, "a.cs", "class A { int x = 1 +\n#if A\n1\n#else\n2\n#endif\n; }", "class A { int x = 1 +\n#if A\n1\n#else\n3\n#endif\n; }"},
		{true, "a.c", "int f(void) { return 1; }", "/* So. */\nint f(void)\n{\n  return 1;\n}\n"},
		{false, "a.c", "#define F(x) (x)\n", "#define F (x) (x)\n"},
		{false, "a.c", "MY_API int f(void);", "NO_API int f(void);"},
		{false, "a.c", "int x = SQUARE((a + b));", "int x = SQUARE(a + b);"},
	} {
		if got := SameCode(c.path, []byte(c.before), []byte(c.after)); got != c.same {
			t.Errorf("SameCode(%s, %q, %q) = %v", c.path, c.before, c.after, got)
		}
	}
	if SameCode("a.py", nil, []byte{}) {
		t.Error("a new empty file has the same code as none")
	}
}

func TestChangedLines(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []int
	}{
		{"a\nb\nc\n", "a\nB\nc\nd\n", []int{2, 4}},
		{"a\nb\nc\n", "a\nc\n", nil},
		{"a\nb\n", "\ufeffa\r\nb", nil},
		{"", "a\nb\n", []int{1, 2}},
	} {
		if got := ChangedLines([]byte(c.before), []byte(c.after)); !slices.Equal(got, c.want) {
			t.Errorf("ChangedLines(%q, %q) = %v, want %v", c.before, c.after, got, c.want)
		}
	}
}

func TestChangedLinesOfManyEdits(t *testing.T) {
	var before, after strings.Builder
	var want []int
	for line := 1; line <= 3000; line++ {
		fmt.Fprintln(&before, line)
		if line%10 == 0 {
			want = append(want, line)
			after.WriteString("new ")
		}
		fmt.Fprintln(&after, line)
	}
	if got := ChangedLines([]byte(before.String()), []byte(after.String())); !slices.Equal(got, want) {
		t.Errorf("%d lines count as changed, want %d", len(got), len(want))
	}
}

func TestTypesOnly(t *testing.T) {
	for _, c := range []struct {
		ok                   bool
		path, src, described string
	}{
		{true, "a/b.pyi", "def f() -> int: ...", "a/b.py"},
		{false, "a/b.py", "x: int", ""},
		{true, "a/b.d.ts", "export function f(): void", "a/b.js"},
		{true, "a/b.d.mts", "export const a: 1", "a/b.mjs"},
		{true, "b.ts", "import { A } from './a'\nexport type B = A\nexport interface C {}\nexport type { A }\ndeclare const d: 1\nexport {}", ""},
		{false, "b.ts", "import './a'\nexport type B = 1", ""},
		{false, "b.ts", "export enum B { C }", ""},
		{false, "b.ts", "export { A } from './a'", ""},
		{false, "b.ts", "export * from './a'", ""},
		{false, "b.ts", "type A = 1\nexport const b: A = 1", ""},
		{false, "b.go", "package b\ntype A int", ""},
	} {
		described, ok := TypesOnly(c.path, []byte(c.src))
		if ok != c.ok || c.described != "" && !slices.Contains(described, c.described) {
			t.Errorf("TypesOnly(%s, %q) = %v, %v", c.path, c.src, described, ok)
		}
	}
}
