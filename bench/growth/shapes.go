//go:build unix

package main

import (
	"fmt"
	"strings"
)

// A shape is one way in which a repository or a request can be large.
type shape struct {
	name, unit string
	usual      int
	generate   func(at site, n int)
	steps      []step
}

// Ten times the usual size is close to the limit that docs/limits.md gives, where there is one.
var shapes = []shape{
	{"huge text", "lines", 100_000, hugeText, append(textSteps("data.txt"),
		step{args: "read data.txt --line-hashes"},
		step{args: "read data.txt --lines 90000:90010 --line-hashes"},
		step{before: `ctx read data.txt --lines 9:9 --line-hashes | grep -Eo '^9:[0-9a-f]+' >../hash`,
			args: `patch data.txt --lines "[{\"hash\":\"$(cat ../hash)\",\"replace\":\"x\"}]"`},
		step{before: "ctx get repo:data.txt --lines 9:9 | address snapshot >../ref; echo first | cat - data.txt >../moved; cp ../moved data.txt",
			args: "edit replace $(cat ../ref) --lines 9:9 --replacement-file ../new.txt --apply"},
		step{before: "sed s/needle/thread/ data.txt >../edited; cp ../edited data.txt; git diff >../change.diff; git checkout -q .", args: "patch --diff ../change.diff"},
	)},
	{"long line", "words", 500_000, longLine, append(textSteps("data.txt"), step{args: "read data.txt --line-hashes"})},
	{"huge source", "functions", 2000, hugeSource, append(sourceSteps("lib.py"), step{args: "read lib.py --line-hashes"})},
	{"long line of source", "functions", 2000, longLineOfSource, []step{
		{args: "outline lib.js"},
		{args: "read lib.js --symbol f7"},
		{args: "grep -w shared"},
		{args: "symbols shared"},
		{args: "focus lib.js:shared"},
		{args: "compile --changed lib.js:shared"},
		{args: "impact lib.js:shared"},
		{args: "rename lib.js --symbol shared --to common"},
		{args: "patch lib.js --old 'shared(x' --new 'shared(+x' --all"},
	}},
	{"huge Markdown", "sections", 2000, hugeMarkdown, []step{
		{args: "outline guide.md"},
		{args: "compact guide.md"},
		{before: "ctx compact guide.md >../compact", args: "expand ../compact"},
		{args: "roundtrip guide.md"},
		{args: "rank - <guide.md.query"},
	}},
	{"many files", "files", 500, manyFiles, append(sourceSteps("lib.py"),
		step{args: "doctor"},
		step{args: "init claude --dry-run"},
		step{args: "move lib.py --to base.py"},
		step{args: "move pkg --to moved"},
		step{before: changeAll, args: "status", exit: 3},
		step{before: changeAll, args: "review"},
		step{before: changeAll, args: "compile --ref HEAD"},
		step{before: changeAll, args: "diff"},
		step{before: changeAll + "; git diff >../all.diff; git checkout -q .", args: "patch --diff ../all.diff"},
		step{before: "ctx rename lib.py --symbol shared --to common", args: "undo"},
	)},
	{"many edits", "edits", 1000, manyEdits, []step{
		{args: "patch <../old-new.json"},
		{before: "ctx exec --max-tokens 0 --file ../bodies.js >../bodies.json", args: "patch <../bodies.json"},
		{before: "ctx exec --max-tokens 0 --file ../lines.js >../lines.json", args: "patch <../lines.json"},
		{args: "patch lib.py --old 'return shared' --new 'return +shared' --all"},
		{before: changeLib + "; git diff -U1 >../change.diff; git checkout -q .", args: "patch --diff ../change.diff"},
		{before: changeLib + "; echo 'import os' >>lib.py", args: "undo"},
		{before: planAll, args: "edit plan ../plan.json"},
		{before: planAll + "; ctx edit plan ../plan.json --out ../sealed.json", args: "edit preview ../sealed.json"},
		{before: planAll + "; ctx edit plan ../plan.json --out ../sealed.json", args: "edit apply ../sealed.json"},
		{before: changeLib, args: "verify lib.py"},
		{before: changeLib, args: "review"},
		{before: proveOne, args: "edit expand --verification $(cat ../proof) --pattern 'shared($A)' --replacement 'shared(+$A)' --lang python --glob lib.py"},
	}},
	{"long history", "commits", 500, longHistory, []step{
		{before: "rm -r .ctx", args: "compile --changed lib.py:shared"},
		{args: "compile --ref first"},
		{args: "diff first"},
		{args: "review --ref first"},
		{args: "status --ref first", exit: 3},
		{args: "rank 'shared total'"},
		{args: "verify --from-history 20"},
	}},
	{"much evidence", "edits, and a tenth as many proofs", 200, muchEvidence, []step{
		{args: "log"},
		{args: "stats"},
		{args: "gc"},
		{args: "pin $(cat ../proof)"},
		{args: "get $(cat ../proof)"},
		{args: "read lib.py --line-hashes"},
		{args: "patch lib.py --old needle --new thread"},
		{before: changeOne, args: "undo"},
		{before: changeOne, args: "status", exit: 3},
		{before: changeOne, args: "review"},
		{before: changeOne, args: "verify lib.py --exec"},
		{before: changeOne, args: "waive test_lib.py::test_f0 --reason withdrawn"},
		{args: "gc --retention-days 0"},
	}},
	{"long output", "lines from a check", 500_000, longOutput, []step{
		{before: changeOne + " | address blob >../receipt", args: "edit verify $(cat ../receipt) -- cat ../output"},
		{before: changeOne + " | address blob >../receipt; ctx edit verify $(cat ../receipt) -- cat ../output | address run >../run", args: "get $(cat ../run)"},
	}},
}

// Preparations that several steps share.
const (
	changeOne = "ctx patch lib.py --old needle --new thread"
	changeLib = "ctx patch lib.py --old 'return shared' --new 'return +shared' --all"
	changeAll = "git ls-files '*.py' | xargs perl -pi -e s/shared/common/"
	planAll   = `sed "s/SNAPSHOT/$(ctx get repo:lib.py --lines 1:1 | address snapshot)/" ../plan.template >../plan.json`
	proveOne  = `ctx patch lib.py --old 'shared(x + 0)' --new 'shared(+x + 0)'
ctx verify lib.py --exec | address blob >../proof`
)

// textSteps are what any text file allows. It holds "needle" once.
func textSteps(file string) []step {
	change := "ctx patch " + file + " --old needle --new thread"
	return []step{
		{args: "read " + file},
		{args: "get repo:" + file},
		{args: "outline " + file},
		{args: "context " + file},
		{args: "tokens " + file},
		{args: "tree"},
		{args: "grep needle " + file},
		{args: "grep word " + file},
		{args: "patch " + file + " --old needle --new thread"},
		{args: "patch " + file + " --old needlf --new thread", exit: 2},
		{args: "patch " + file + " --old word --new thread", exit: 2},
		{args: "insert " + file + " --position end-of-file --body last"},
		{before: change, args: "undo"},
		{before: change, args: "diff"},
		{before: change, args: "review"},
	}
}

// sourceSteps are what a Python file allows that defines shared, which all else calls.
func sourceSteps(file string) []step {
	id := file + ":shared"
	hash := "sum " + file + " shared >../hash"
	return []step{
		{before: "rm -r .ctx", args: "index"},
		{args: "tree"},
		{args: "outline " + file},
		{args: "read " + id},
		{args: "context " + file},
		{args: "grep -w shared"},
		{args: "symbols shared"},
		{args: "symbols f1"},
		{args: "imports " + file},
		{args: "show shared"},
		{args: "focus " + id},
		{args: "rank 'shared total'"},
		{args: "gather 'shared total'"},
		{args: "compile --changed " + id},
		{args: "impact " + id},
		{args: `exec 'json((await symbols("shared")).symbols)'`},
		{before: hash, args: "patch " + file + " --symbol shared --hash $(cat ../hash) --body 'def shared(x, y): return x'"},
		{before: hash, args: "insert " + file + " --position after:shared --anchor-hash $(cat ../hash) --body 'LIMIT = 3'"},
		{args: "rename " + file + " --symbol shared --to common"},
		{args: "move " + id + " --to other.py"},
		{before: changeOne, args: "diff"},
		{before: changeOne, args: "status", exit: 3},
		{before: changeOne, args: "review"},
		{before: changeOne, args: "verify " + file},
		{before: changeOne, args: "verify " + file + " --exec"},
	}
}

// repeat joins what format gives for each number below n.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

const (
	shared   = "def shared(x):\n    \"\"\"The needle.\"\"\"\n    return x\n"
	function = "\n\ndef f%[1]d(x):\n    \"\"\"Total %[1]d.\"\"\"\n    return shared(x + %[1]d)\n"
	test     = "from lib import f0\n\n\ndef test_f0():\n    assert f0(1) == 1\n"
)

func hugeText(at site, n int) {
	at.writeMany("data.txt", n, "%09d one word follows another until the row is full\n", "needle\n")
}

func longLine(at site, n int) { at.writeMany("data.txt", n, "word%06d ", "needle\n") }

func hugeSource(at site, n int) {
	at.write("lib.py", shared+repeat(n, function))
	at.write("test_lib.py", test)
}

func longLineOfSource(at site, n int) {
	at.write("ctx.toml", "[index]\ninclude = [\"lib.js\"]\n")
	at.write("lib.js", "export function shared(y){return y}"+repeat(n, "export function f%[1]d(x){return shared(x+%[1]d)}")+"\n")
}

func hugeMarkdown(at site, n int) {
	const section = "## Part %[1]d\n\nA paragraph that is\nwrapped.\n\n| Key    | Value |\n|--------|-------|\n| a%05[1]d | b     |\n\n"
	at.write("guide.md", repeat(n, section))
	at.write("guide.md.query", repeat(n, "What is the value of key a%05d?\n"))
}

func manyFiles(at site, n int) {
	hugeSource(at, 1)
	for i := range n {
		at.write(fmt.Sprintf("pkg/part%d/m%d.py", i/50, i), "from lib import shared\n"+fmt.Sprintf(function, i+1))
	}
}

func manyEdits(at site, n int) {
	hugeSource(at, n)
	list := func(members string) string { return "[" + strings.TrimSuffix(members, ",\n") + "]" }
	at.write("../old-new.json", `{"file": "lib.py", "patches": `+list(repeat(n, `{"old": "(x + %[1]d)", "new": "(%[1]d + x)"},`+"\n"))+"}")
	at.write("../bodies.js", `const {symbols} = await outline("lib.py");
json({file: "lib.py", patches: symbols.map(s => ({symbol: s.name, hash: s.hash, body: "def " + s.name + "(x):\n    return 0"}))})`)
	at.write("../lines.js", `const {lines} = await read({file: "lib.py", lineHashes: true});
json({file: "lib.py", lines: lines.filter(l => l.text.includes("return")).map(l => ({hash: l.line + ":" + l.hash, replace: "    return 0"}))})`)
	var edits strings.Builder
	for i := range n {
		fmt.Fprintf(&edits, `{"path": "lib.py", "snapshot": "SNAPSHOT", "span": "%[1]d:%[1]d", "replacement": "    return 0\n"},`+"\n", 8+5*i)
	}
	at.write("../plan.template", `{"edits": `+list(edits.String())+"}")
}

// longHistory changes two functions of fifty files in each commit.
func longHistory(at site, n int) {
	var stream strings.Builder
	file := func(path, content string) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	for i := range n {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter growth <growth@example.com> %d +0000\ndata 6\nchange\n", 1_600_000_000+3600*i)
		if i == 0 {
			file("lib.py", shared)
		}
		body := fmt.Sprintf("    return shared(x) + %d\n", i)
		file(fmt.Sprintf("m%d.py", i%50), "from lib import shared\n\n\ndef total(x):\n"+body+"\n\ndef twice(x):\n    total(x)\n"+body)
	}
	at.write("../stream", stream.String())
	at.sh("git fast-import --quiet <../stream; git reset -q --hard; git tag first $(git rev-list --max-parents=0 HEAD)")
}

func muchEvidence(at site, n int) {
	hugeSource(at, 20)
	at.write("lib.py", shared+repeat(20, function)+"\n\nVERSION = 0\n")
	at.commit()
	at.write("../edits.js", `for (let i = FIRST; i < FIRST + 9; i++) await patch({file: "lib.py", old: "VERSION = " + i + "\n", new: "VERSION = " + (i + 1) + "\n"})`)
	at.sh(fmt.Sprintf(`i=0
while [ $i -lt %d ]; do
	ctx exec --allow-write "const FIRST = $i; $(cat ../edits.js)"
	receipt=$(ctx patch lib.py --old "VERSION = $((i + 9))" --new "VERSION = $((i + 10))" | address blob)
	ctx edit verify "$receipt" -- true | grep -i verification | address blob >../proof
	i=$((i + 10))
done`, n))
}

func longOutput(at site, n int) {
	hugeSource(at, 1)
	at.writeMany("../output", n, "line %d of a verbose log\n", "")
}
