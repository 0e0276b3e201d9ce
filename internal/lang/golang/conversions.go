package golang

import (
	"go/ast"

	"github.com/ctx/ctx/internal/facts"
)

// A conversion is an argument, an assignment, a result or an element of a literal.
type conversion struct{ From, To operand }

// An operand is a value that follows in one step from a name in the source.
type operand struct {
	Name string
	At   int
	// Step is OpName for the value of the name, OpInstance for a value of that type,
	// OpCall for the result of that function, and OpParam for its parameter N.
	Step facts.Op
	N    int
}

type converter struct {
	*file
	found []conversion
}

// conversions lists where a value is given to something that has a type of its own.
// Few questions need them, so the index keeps none of it.
func (f *file) conversions() []conversion {
	c := &converter{file: f}
	ast.PreorderStack(f.ast, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			for i, arg := range n.Args {
				c.add(arg, c.operand(n.Fun, facts.OpParam, i))
			}
		case *ast.AssignStmt:
			for i, value := range n.Rhs[:min(len(n.Lhs), len(n.Rhs))] {
				c.add(value, c.operand(n.Lhs[i], facts.OpName, 0))
			}
		case *ast.ValueSpec:
			for _, value := range n.Values {
				c.add(value, c.operand(n.Type, facts.OpInstance, 0))
			}
		case *ast.ReturnStmt:
			results := resultTypes(stack)
			for i, value := range n.Results[:min(len(results), len(n.Results))] {
				c.add(value, c.operand(results[i], facts.OpInstance, 0))
			}
		case *ast.CompositeLit:
			c.elements(n)
		}
		return true
	})
	return c.found
}

func (c *converter) elements(literal *ast.CompositeLit) {
	var elementType ast.Expr
	switch t := literal.Type.(type) {
	case *ast.ArrayType:
		elementType = t.Elt
	case *ast.MapType:
		elementType = t.Value
	}
	for _, element := range literal.Elts {
		to := c.operand(elementType, facts.OpInstance, 0)
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if element = pair.Value; elementType == nil {
				to = c.operand(pair.Key, facts.OpName, 0)
			}
		}
		c.add(element, to)
	}
}

// resultTypes lists the type of each result of the innermost function on stack.
func resultTypes(stack []ast.Node) []ast.Expr {
	var results *ast.FieldList
	for _, n := range stack {
		switch n := n.(type) {
		case *ast.FuncDecl:
			results = n.Type.Results
		case *ast.FuncLit:
			results = n.Type.Results
		}
	}
	var types []ast.Expr
	for _, field := range fields(results) {
		for range max(1, len(field.Names)) {
			types = append(types, field.Type)
		}
	}
	return types
}

func (c *converter) add(value ast.Expr, to operand) {
	if from := c.operand(value, facts.OpName, 0); from.Name != "" && to.Name != "" {
		c.found = append(c.found, conversion{From: from, To: to})
	}
}

// operand returns the name that e comes down to, or the zero Operand.
func (c *converter) operand(e ast.Expr, step facts.Op, n int) operand {
	switch e := e.(type) {
	case *ast.Ident:
		return operand{Name: e.Name, At: c.offset(e.Pos()), Step: step, N: n}
	case *ast.SelectorExpr:
		return c.operand(e.Sel, step, n)
	case *ast.ParenExpr:
		return c.operand(e.X, step, n)
	case *ast.StarExpr:
		return c.operand(e.X, step, n)
	case *ast.UnaryExpr:
		return c.operand(e.X, step, n)
	case *ast.CompositeLit:
		return c.operand(e.Type, facts.OpInstance, 0)
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok && name.Name == "new" && len(e.Args) == 1 {
			return c.operand(e.Args[0], facts.OpInstance, 0)
		}
		if step == facts.OpName {
			return c.operand(e.Fun, facts.OpCall, 0)
		}
	}
	return operand{}
}
