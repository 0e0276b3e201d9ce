package main

import (
	"cmp"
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

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
)

// A declaration is what the language's own parser found. An empty name stands for any.
type declaration struct {
	name        string
	first, last int
	kind        string
}

// The kinds of declaration.
const (
	function  = "f"
	parameter = "p"
	member    = "m"
	other     = "-"
)

// names reports whether d may be s. A parameter may have the name of its function, and a member that of a variable of its type.
func (d declaration) names(s *facts.Symbol) bool {
	if d.kind == member && s.Parent == facts.ModuleIndex && s.Flags&facts.Inner == 0 {
		return false
	}
	return (d.name == "" || d.name == strings.Trim(s.Name, "`")) && (d.kind == parameter) == (s.Kind == api.KindParameter)
}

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
		truth[fields[0]] = append(truth[fields[0]], declaration{fields[1], first, last, fields[4]})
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
	add := func(n ast.Node, kind string, names ...*ast.Ident) {
		for _, id := range names {
			found = append(found, declaration{id.Name, line(n.Pos()), line(n.End()), kind})
		}
	}
	addFields := func(list *ast.FieldList, kind string) {
		for _, field := range cmp.Or(list, &ast.FieldList{}).List {
			if add(field, kind, field.Names...); field.Names == nil {
				add(field, kind, ast.NewIdent(""))
			}
		}
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.FuncType:
			addFields(n.Params, parameter)
			addFields(n.Results, parameter)
		case *ast.StructType:
			addFields(n.Fields, other)
		case *ast.InterfaceType:
			addFields(n.Methods, other)
		case *ast.FuncDecl:
			if addFields(n.Recv, parameter); n.Name.Name == "_" {
				add(n, other, n.Name)
			} else {
				add(n, function, n.Name)
			}
		case *ast.TypeSpec:
			add(n, other, n.Name)
		case *ast.ValueSpec:
			add(n, other, n.Names...)
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Run" { // a subtest
				add(n, other, ast.NewIdent(""))
			}
		case *ast.AssignStmt:
			if id, ok := n.Lhs[0].(*ast.Ident); ok {
				add(n, other, id)
			}
		}
	}
	return found
}
