package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/facts"
)

// A declaration is what the language's own parser found. An empty name stands for any.
type declaration struct {
	name        string
	first, last int
	function    bool
}

func (d declaration) names(s *facts.Symbol) bool { return d.name == "" || d.name == s.Name }

// isIn reports whether the outline has d with its last line, and with its first among the lines of its comment, decorators and head.
func (d declaration) isIn(f *facts.File) bool {
	return slices.ContainsFunc(f.Outline.Symbols, func(s facts.Symbol) bool {
		return d.names(&s) && s.EndLine == d.last && s.StartLine <= d.first && d.first <= f.Doc.LineAt(s.NameSpan.Start)
	})
}

// trueSpans returns the declarations of each file. Go needs no program.
func trueSpans(ctx context.Context, program, files []string) (map[string][]declaration, error) {
	truth := map[string][]declaration{}
	if len(program) == 0 {
		for _, name := range files {
			truth[name] = goSpans(name)
		}
		return truth, nil
	}
	cmd := exec.CommandContext(ctx, program[0], program[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(files, "\n")+"\n"), os.Stderr
	out, err := cmd.Output()
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 5 {
			return nil, fmt.Errorf("%s printed %q", program[0], line)
		}
		first, _ := strconv.Atoi(fields[2])
		last, _ := strconv.Atoi(fields[3])
		truth[fields[0]] = append(truth[fields[0]], declaration{fields[1], first, last, fields[4] == "f"})
	}
	return truth, err
}

func goSpans(name string) (found []declaration) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	line := func(at token.Pos) int { return positions.PositionFor(at, false).Line }
	ast.Inspect(file, func(n ast.Node) bool {
		var names []*ast.Ident
		switch n := n.(type) {
		case *ast.FuncType: // a parameter may have the name of its function
			return false
		case *ast.FuncDecl:
			names = []*ast.Ident{n.Name}
		case *ast.TypeSpec:
			names = []*ast.Ident{n.Name}
		case *ast.ValueSpec:
			names = n.Names
		case *ast.Field:
			names = n.Names
		}
		for _, id := range names {
			_, function := n.(*ast.FuncDecl)
			found = append(found, declaration{id.Name, line(n.Pos()), line(n.End()), function && id.Name != "_"})
		}
		return true
	})
	return found
}
