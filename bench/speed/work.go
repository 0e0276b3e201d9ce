//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
)

func (b *bench) compile(t tree) job { return b.process(t.dir, b.ctx, "compile", "--changed", t.id) }
func (b *bench) grep(t tree) job    { return b.process(t.dir, "rg", "-w", t.name(), ".") }
func (b *bench) forget()            { must(os.RemoveAll(b.state())) }

// settle warms the index and waits until no file is too fresh for its stamp to be trusted.
func (b *bench) settle(t tree) {
	b.compile(t)()
	time.Sleep(100 * time.Millisecond)
	b.compile(t)()
}

func (b *bench) cold(label string, t tree) {
	parse := b.process(t.dir, "ast-grep", "run", "-l", "python", "-p", "self.$A($$$B)", "--json=stream", ".")
	b.compare(label+": cold compile", b.runs/10, b.compile(t).after(b.forget), "ast-grep", parse)
}

func (b *bench) warm(label string, t tree) {
	b.settle(t)
	b.compare(label+": warm compile", b.runs, b.compile(t), "rg", b.grep(t))
	b.compare(label+": warm verify", b.runs, b.process(t.dir, b.ctx, "verify", "--changed", t.id), "rg", b.grep(t))
	b.server(label, t, b.runs)
	edit, restore := t.editor()
	defer restore()
	b.compare(label+": compile after an edit", b.runs, b.compile(t).after(edit), "rg", b.grep(t))
}

// editor returns a function that gives the symbol's file content that it never had, and one that puts the file back.
func (t tree) editor() (edit, restore func()) {
	name := filepath.Join(t.dir, t.file())
	original := check(os.ReadFile(name))
	edit = func() { must(os.WriteFile(name, marked(name, original, int(time.Now().UnixNano())), 0o644)) }
	return edit, func() { must(os.WriteFile(name, original, 0o644)) }
}

// marked returns content with a numbered comment at its end, so that no cache has seen it.
func marked(name string, content []byte, n int) []byte {
	comment := "//"
	if ext := filepath.Ext(name); ext == ".py" || ext == ".rb" {
		comment = "#"
	}
	return fmt.Appendf(bytes.Clone(content), "\n%s %d\n", comment, n)
}

func (b *bench) startUp(label string, t tree) {
	source, program := filepath.Join(b.scratch, "empty.go"), filepath.Join(b.scratch, "empty")
	must(os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o644))
	b.process(b.scratch, "go", "build", "-o", program, source)()
	empty, file := b.process(t.dir, program), b.nearest(t, 1000)
	for _, args := range [][]string{{"--version"}, {"outline", file}, {"read", file}, {"get", "repo:" + file}} {
		b.compare(label+": "+strings.Join(args, " "), 3*b.runs, b.process(t.dir, append([]string{b.ctx}, args...)...), "empty program", empty)
	}
}

// patch times a one-symbol patch, syncs included, of a file of about 2,000 lines.
func (b *bench) patch(label string, t tree) {
	file := b.nearest(t, 2000)
	original := check(os.ReadFile(filepath.Join(t.dir, file)))
	source := lang.Parse(file, text.Plain(original))
	s := source.Outline.Symbols[slices.IndexFunc(source.Outline.Symbols, func(s facts.Symbol) bool { return s.Kind.Callable() && s.Decl.Len() > 200 })]
	head, rest, _ := strings.Cut(string(s.Decl.Of(original)), "\n")
	restore := func() { must(os.WriteFile(filepath.Join(t.dir, file), original, 0o644)) }
	edit := b.process(t.dir, b.ctx, "patch", file, "--symbol", s.Qualified, "--hash", s.Hash, "--body", head+"\n\n"+rest)
	b.compare(label+": patch "+file, b.runs, edit.after(restore), "ctx outline", b.process(t.dir, b.ctx, "outline", file))
	restore()
}

// nearest returns the file beside t's symbol, in its language, that is nearest to this many lines long.
func (b *bench) nearest(t tree, lines int) string {
	best, nearest := "", lines
	for _, e := range check(os.ReadDir(filepath.Join(t.dir, filepath.Dir(t.file())))) {
		if file := filepath.Join(filepath.Dir(t.file()), e.Name()); filepath.Ext(file) == filepath.Ext(t.file()) && !e.IsDir() {
			excess := bytes.Count(check(os.ReadFile(filepath.Join(t.dir, file))), []byte("\n")) - lines
			if distance := max(excess, -excess); distance < nearest {
				best, nearest = file, distance
			}
		}
	}
	return best
}

// history sets a first compile, which mines commits, beside indexing alone.
func (b *bench) history(t tree) {
	index := b.process(t.dir, b.ctx, "index")
	b.compare("history: cold compile", b.runs/10, b.compile(t).after(b.forget), "cold ctx index", index.after(b.forget))
	b.settle(t)
	b.compare("history: warm compile", b.runs, b.compile(t), "rg", b.grep(t))
}
