package ecmascript

import (
	"bytes"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// A linker collects the links of a file. Where a method takes want, that is a
// value of the type which the context expects, or 0. It types the parameters of
// callbacks and the keys of object literals.
type linker struct {
	*facts.Builder
	frame
	typed     bool            // TypeScript, where fields are declared and never just assigned
	ambient   bool            // in a declared namespace, which exports everything
	export    facts.LinkFlags // for what the current statement declares in home
	decorated bool            // a decorator has been read since the last class ended
	imported  facts.ExprID    // the module of the latest import(…)
	// ownRequire is set if the file may define "require", whose calls are then uses of that too.
	ownRequire bool
}

// A frame is the module or function whose body is being read.
type frame struct {
	home    facts.ScopeID // where "var" binds
	fields  facts.ScopeID // where "this.x = …" binds, if anywhere
	result  facts.ExprID  // a value of the type that it must return
	returns []facts.ExprID
}

// Links implements facts.Linker.
func (f *file) Links(outline *facts.Outline) *facts.Links {
	l := &linker{Builder: facts.NewBuilder(f.Src), frame: frame{home: facts.FileScope}, typed: f.typed}
	l.ownRequire = bytes.Contains(f.Src, []byte("createRequire"))
	l.statements(f.Tree.Root())
	return l.Finish(outline)
}

// named returns the name that n spells, without quotes, and where it starts.
func (l *linker) named(n syntax.Node) (facts.NameID, int32) {
	if text := n.Bytes(); n.Kind() == "string" && len(text) >= 2 {
		return l.InternBytes(text[1 : len(text)-1]), int32(n.Start() + 1)
	}
	return l.InternBytes(n.Bytes()), int32(n.Start())
}

// use adds an occurrence of the name n: bare, or as a member or key of x.
func (l *linker) use(op facts.Op, x facts.ExprID, n syntax.Node, space facts.Space) facts.ExprID {
	e := facts.Expr{Op: op, Role: facts.RoleRead, Space: space, X: x}
	if e.Name, e.At = l.named(n); n.Kind() == "string" {
		e.Form = facts.FormQuoted
	}
	return l.Add(e)
}

// declare binds the name n.
func (l *linker) declare(n syntax.Node, b facts.Binding) {
	if !n.OK() {
		return
	}
	if b.Name, b.At = l.named(n); l.Scope == l.home {
		b.Flags |= l.export
	}
	if n.Kind() == "string" {
		b.Flags |= facts.Quoted
	}
	l.Bind(b)
}

func (l *linker) statements(n syntax.Node) {
	for stmt := range n.NamedChildren() {
		l.statement(stmt)
	}
}

func (l *linker) statement(n syntax.Node) {
	switch n.Kind() {
	case "":
	case "expression_statement":
		l.statement(n.FirstNamed())
	case "lexical_declaration", "variable_declaration", "using_declaration":
		l.variables(n)
	case "return_statement":
		if value := n.FirstNamed(); value.OK() {
			value := l.expr(value, l.result)
			l.returns = append(l.returns, value)
		}
	case "if_statement":
		l.ifStatement(n)
	case "statement_block", "for_statement", "switch_body":
		l.Open(facts.ScopeBlock)
		l.statements(n)
		l.Close()
	case "for_in_statement":
		l.loop(n)
	case "catch_clause":
		l.Open(facts.ScopeBlock)
		l.pattern(n.Field("parameter"), facts.Binding{Type: l.typeOf(n.Field("type"))})
		l.body(n.Field("body"))
		l.Close()
	case "while_statement", "do_statement", "switch_statement", "switch_case", "switch_default", "try_statement",
		"finally_clause", "labeled_statement", "with_statement", "ERROR":
		l.statements(n)
	case "import_statement":
		l.importStatement(n)
	case "export_statement":
		l.exportStatement(n)
	default:
		l.declaration(n)
	}
}

// body reads a statement, or those of a block, in the current scope.
func (l *linker) body(n syntax.Node) {
	if n.Kind() == "statement_block" {
		l.statements(n)
	} else {
		l.statement(n)
	}
}

func (l *linker) loop(n syntax.Node) {
	over := l.expr(n.Field("right"), 0)
	element := l.Nth(facts.OpElement, over, 0)
	if n.Field("operator").Kind() == "in" {
		l.give(over, 0)
		element = l.Literal("string")
	}
	l.Open(facts.ScopeBlock)
	switch b := (facts.Binding{Space: facts.ValueSpace, Value: element}); n.Field("kind").Kind() {
	case "":
		l.assign(n.Field("left"), element)
	case "var":
		b.Scope = l.home
		fallthrough
	default:
		l.pattern(n.Field("left"), b)
	}
	l.body(n.Field("body"))
	l.Close()
}

func (l *linker) variables(n syntax.Node) {
	template := facts.Binding{Space: facts.ValueSpace}
	if n.First().Kind() != "const" {
		template.Flags = facts.Reassigned
	}
	if n.Kind() == "variable_declaration" {
		template.Scope = l.home
	}
	for declarator := range n.NamedChildren() {
		b, name, value := template, declarator.Field("name"), declarator.Field("value")
		b.Type = l.typeOf(declarator.Field("type"))
		if isFunction(value) {
			b.Value = l.function(value, l.Apply(facts.OpInstance, b.Type), name)
		} else {
			b.Value = l.expr(value, l.wanted(value, facts.OpInstance, b.Type))
		}
		if l.isImported(b.Value) && b.Type == 0 {
			b.Kind, b.Space = facts.BindAlias, 0
		}
		l.pattern(name, b)
	}
}

// pattern declares the names in n, each like b but with its part of b's value.
func (l *linker) pattern(n syntax.Node, b facts.Binding) {
	whole := b.Value
	if n.Kind() != "identifier" && b.Type != 0 {
		whole, b.Type = l.Apply(facts.OpInstance, b.Type), 0
	}
	switch n.Kind() {
	case "identifier":
		l.declare(n, b)
	case "object_pattern":
		for property := range n.NamedChildren() {
			l.propertyPattern(property, whole, b)
		}
	case "array_pattern":
		i := 0
		for item := range n.Children() {
			if item.Kind() == "," {
				i++
			} else if b.Kind, b.Value = facts.BindVariable, l.Nth(facts.OpItem, whole, i); item.Named() {
				if item.Kind() == "rest_pattern" {
					l.give(whole, 0)
					b.Value = 0
				}
				l.pattern(item, b)
			}
		}
	case "assignment_pattern":
		l.give(l.expr(n.Field("right"), whole), whole)
		l.pattern(n.Field("left"), b)
	case "rest_pattern":
		b.Kind = facts.BindVariable
		l.pattern(n.FirstNamed(), b)
	}
}

func (l *linker) propertyPattern(n syntax.Node, whole facts.ExprID, b facts.Binding) {
	role := facts.RoleRead
	if b.Kind == facts.BindAlias {
		role = facts.RoleImport
	}
	switch n.Kind() {
	case "object_assignment_pattern":
		left := n.Field("left")
		want := l.expected(whole, left)
		l.give(l.expr(n.Field("right"), want), want)
		l.propertyPattern(left, whole, b)
	case "pair_pattern":
		b.Value = l.SetRole(l.property(whole, n.Field("key")), role)
		l.pattern(n.Field("value"), b)
	case "shorthand_property_identifier_pattern":
		b.Value = l.SetRole(l.property(whole, n), role)
		if b.Kind == facts.BindAlias {
			b.Flags |= facts.Implicit
		} else {
			b.Flags, l.ExprAt(b.Value).Form = b.Flags|facts.Shorthand, facts.FormPattern
		}
		l.declare(n, b)
	default: // the rest, which has the members of the whole
		b.Value = whole
		l.pattern(n, b)
	}
}

// property adds the member of x that the key n names.
func (l *linker) property(x facts.ExprID, n syntax.Node) facts.ExprID {
	if n.Kind() == "computed_property_name" {
		return l.Apply(facts.OpIndex, x, l.expr(n.FirstNamed(), 0))
	}
	return l.use(facts.OpMember, x, n, facts.ValueSpace)
}

// assign reads the target of an assignment that declares nothing.
func (l *linker) assign(n syntax.Node, value facts.ExprID) {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		target := l.SetRole(l.use(facts.OpName, 0, n, facts.ValueSpace), facts.RoleWrite)
		l.ExprAt(target).Args = l.List(value)
		if n.Kind() != "identifier" {
			key := l.property(value, n)
			l.ExprAt(key).Form = facts.FormPattern
			l.ExprAt(target).Form, l.ExprAt(target).Args = facts.FormShorthand, l.List(key)
		}
	case "pair_pattern":
		l.assign(n.Field("value"), l.property(value, n.Field("key")))
	case "assignment_pattern", "object_assignment_pattern":
		l.give(l.expr(n.Field("right"), 0), 0)
		l.assign(n.Field("left"), value)
	case "object_pattern", "array_pattern", "rest_pattern":
		if n.Kind() != "object_pattern" {
			l.give(value, 0)
			value = 0
		}
		for part := range n.NamedChildren() {
			l.assign(part, value)
		}
	default:
		target := l.expr(n, 0)
		if n.Kind() == "subscript_expression" && !l.typed {
			l.MarkVariables(l.ExprAt(target).X, facts.Filled)
		}
		l.give(value, target)
	}
}

// give records that a value is used as another, or for 0 in a way that no other link shows. Primitives need no record.
func (l *linker) give(value, as facts.ExprID) {
	if e := l.ExprAt(value); value == 0 && as == 0 || e.Op == facts.OpInstance && l.ExprAt(e.X).Op == facts.OpBuiltin && l.ExprAt(e.X).Args.Len+e.Args.Len == 0 {
		return
	}
	l.Add(facts.Expr{Op: facts.OpGive, X: as, Args: l.List(value)})
}
