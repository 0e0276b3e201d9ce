package lang_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
)

var (
	update = flag.Bool("update", false, "rewrite the expectations in testdata")
	tree   = flag.String("tree", "", "also check every source file below this folder")
)

// TestConformance runs testdata/LANGUAGE.txtar for every language. Its sources are:
//
//	outline/F   valid; F.want describes its outline and literals
//	broken/F    has a syntax error
//	imports/F   gets the imports of F.specs, one a line; F.want is the result or the error
//
// With -update, the .want files are written from the results.
func TestConformance(t *testing.T) {
	var names []string
	for _, l := range lang.All() {
		names = append(names, l.Name())
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		t.Run(name, func(t *testing.T) { conform(t, name) })
	}
}

func conform(t *testing.T, language string) {
	file := filepath.Join("testdata", language+".txtar")
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	fx := fixtures{archive}
	ran := map[string]bool{}
	for _, source := range slices.Clone(archive.Files) {
		if strings.HasSuffix(source.Name, ".want") || strings.HasSuffix(source.Name, ".specs") {
			continue
		}
		group, _, _ := strings.Cut(source.Name, "/")
		ran[group] = true
		t.Run(source.Name, func(t *testing.T) {
			f := parse(t, source.Name, source.Data)
			checkStructure(t, f)
			switch group {
			case "outline":
				fx.expect(t, source.Name, describe(f))
				checkValid(t, f)
				checkFollowed(t, f, 100)
			case "broken":
				if len(f.Outline.Errors) == 0 {
					t.Error("no syntax error was reported")
				}
			case "imports":
				fx.expect(t, source.Name, checkImports(t, f, fx.specs(source.Name)))
			default:
				t.Errorf("unknown group %q", group)
			}
		})
	}
	if len(ran) < 3 {
		t.Errorf("%s needs sources under outline/, broken/ and imports/", file)
	}
	if *update {
		if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// TestTree holds real code to the rules that need no expectations.
func TestTree(t *testing.T) {
	if *tree == "" {
		t.Skip("no -tree given")
	}
	err := filepath.WalkDir(*tree, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || lang.For(name) == nil {
			return err
		}
		raw, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if doc, err := text.Decode(raw); err == nil {
			if f := lang.Parse(filepath.ToSlash(name), doc); f.Skipped == nil {
				checkStructure(t, f)
				checkFollowed(t, f, 10)
				for _, e := range f.Outline.Errors[:min(1, len(f.Outline.Errors))] {
					t.Logf("%s:%d: %s", name, doc.LineAt(e.Span.Start), e.Message)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

type fixtures struct{ *txtar.Archive }

func (fx fixtures) index(name string) int {
	return slices.IndexFunc(fx.Files, func(f txtar.File) bool { return f.Name == name })
}

func (fx fixtures) specs(source string) []string {
	if i := fx.index(source + ".specs"); i >= 0 {
		return strings.Split(strings.TrimSpace(string(fx.Files[i].Data)), "\n")
	}
	return nil
}

func (fx fixtures) expect(t *testing.T, source, got string) {
	t.Helper()
	i := fx.index(source + ".want")
	if i < 0 {
		i = max(fx.index(source), fx.index(source+".specs")) + 1
		fx.Files = slices.Insert(fx.Files, i, txtar.File{Name: source + ".want"})
	}
	if *update {
		fx.Files[i].Data = []byte(got)
	} else if diff := cmp.Diff(string(fx.Files[i].Data), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func parse(t *testing.T, name string, raw []byte) *facts.File {
	t.Helper()
	doc, err := text.Decode(raw)
	if err != nil {
		t.Fatal(err)
	}
	f := lang.Parse(name, doc)
	if f.Parsed == nil {
		t.Fatalf("%s was not parsed: %v", name, f.Skipped)
	}
	return f
}

// describe renders all that a language reports about a valid file.
func describe(f *facts.File) string {
	var b strings.Builder
	show := func(span text.Span) string {
		s := []rune(strings.Join(strings.Fields(string(span.Of(f.Doc.Text))), " "))
		if len(s) > 34 {
			return string(s[:16]) + "…" + string(s[len(s)-16:])
		}
		return string(s)
	}
	linesBefore := func(offset int) int { return strings.Count(string(f.Doc.Text[:offset]), "\n") }
	fmt.Fprintf(&b, "preamble: %d lines; with imports: %d\n", linesBefore(f.Parsed.PreambleEnd()), linesBefore(f.Parsed.ImportsEnd()))
	for _, imp := range f.Outline.Imports {
		fmt.Fprintf(&b, "import «%s» %v\n", show(imp.Span), imp.Names)
	}
	for _, s := range f.Outline.Symbols {
		fmt.Fprintf(&b, "%d-%d %s %s%s «%s»", s.StartLine, s.EndLine, s.Kind, s.Qualified, describeFlags(s.Flags), s.Signature)
		labels := []string{"rest", "doc", "decorators", "within"}
		for i, part := range []text.Span{{Start: s.HeadEnd, End: s.Decl.End}, s.Doc, s.Decorators, s.Within} {
			if !part.Empty() {
				fmt.Fprintf(&b, " %s«%s»", labels[i], show(part))
			}
		}
		b.WriteByte('\n')
	}
	for _, l := range f.Parsed.Literals() {
		fmt.Fprintf(&b, "%s«%s» ", [...]string{"comment", "docstring", "string"}[l.Kind], show(l.Span))
	}
	return strings.TrimSpace(b.String()) + "\n"
}

func describeFlags(flags facts.Flags) (s string) {
	for i, name := range []string{"exported", "test", "bodiless"} {
		if flags&(1<<i) != 0 {
			s += " " + name
		}
	}
	return s
}
