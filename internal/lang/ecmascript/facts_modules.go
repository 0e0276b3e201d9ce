package ecmascript

import (
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
)

// exportAlias are the flags of an export whose name is not written, or is that of its value.
const exportAlias = facts.ExportOnly | facts.Implicit

func (l *linker) module(source syntax.Node) facts.ExprID {
	return l.Import(unquoted(source), source.Start())
}

// moduleOf adds the module of an import or export statement.
func (l *linker) moduleOf(statement syntax.Node) facts.ExprID {
	module := l.module(statement.Field("source"))
	if statement.Child("type").OK() { // "import { type A }" may be compiled to an import of nothing, which still loads
		l.ExprAt(module).N = facts.TypesOnly
	}
	return module
}

// ownModule adds the file itself, as "exports" names it.
func (l *linker) ownModule() facts.ExprID { return l.Add(facts.Expr{Op: facts.OpImport}) }

func isExports(n syntax.Node) bool {
	return string(n.Bytes()) == "exports" || string(n.Bytes()) == "module.exports"
}

func isDynamicImport(n syntax.Node) bool {
	return n.Field("function").Kind() == "import" && n.Field("arguments").FirstNamed().Kind() == "string"
}

// importCall reads require("x") or import("x").
func (l *linker) importCall(function, source syntax.Node) (facts.ExprID, bool) {
	switch {
	case source.Kind() != "string":
		if function.Kind() == "import" { // so that the index finds the files that load by a computed name
			l.Add(facts.Expr{Op: facts.OpLabel, Role: facts.RoleImport, Name: l.Intern("import"), At: int32(function.Start())})
		}
	case function.Kind() == "import":
		l.imported = l.module(source)
		return l.Apply(facts.OpInstance, l.Builtin(facts.PromiseType, l.imported)), true
	case string(function.Bytes()) == "require":
		if l.ownRequire {
			l.use(facts.OpName, 0, function, facts.ValueSpace)
		}
		return l.module(source), true
	}
	return 0, false
}

// isImported reports whether x is another module, or a member of one.
func (l *linker) isImported(x facts.ExprID) bool {
	e := l.ExprAt(x)
	if e.Op == facts.OpMember {
		e = l.ExprAt(e.X)
	}
	return e.Op == facts.OpImport && e.Role != facts.RoleNone
}

func (l *linker) importStatement(n syntax.Node) {
	if clause := n.Child("import_require_clause"); clause.OK() {
		l.declare(clause.FirstNamed(), facts.Binding{Kind: facts.BindAlias, Value: l.module(clause.Field("source"))})
		return
	}
	module := l.moduleOf(n)
	for part := range n.Child("import_clause").NamedChildren() {
		switch part.Kind() {
		case "identifier":
			l.declare(part, facts.Binding{Kind: facts.BindAlias, Value: l.Add(facts.Expr{Op: facts.OpMember, X: module, Name: l.Intern("default")})})
		case "namespace_import":
			l.declare(part.FirstNamed(), facts.Binding{Kind: facts.BindAlias, Value: module})
		case "named_imports":
			l.specifiers(part, facts.OpMember, module, 0)
		}
	}
}

// specifiers reads "{ a, b as c }", whose names are bare or members of module.
func (l *linker) specifiers(list syntax.Node, op facts.Op, module facts.ExprID, flags facts.LinkFlags) {
	for n := range list.NamedChildren() {
		name, alias := n.Field("name"), n.Field("alias")
		b := facts.Binding{Kind: facts.BindAlias, Flags: flags, Value: l.SetRole(l.use(op, module, name, 0), facts.RoleImport)}
		if alias.OK() {
			l.ExprAt(b.Value).Form = facts.FormAliased
		} else {
			alias, b.Flags = name, flags|facts.Implicit
		}
		l.declare(alias, b)
	}
}

func (l *linker) exportStatement(n syntax.Node) {
	l.decorators(n)
	declaration, source, keyword := n.Field("declaration"), n.Field("source"), n.Child("default")
	switch {
	case declaration.OK() && keyword.OK():
		l.statement(declaration)
		l.Bind(facts.Binding{Kind: facts.BindAlias, Flags: exportAlias, Name: l.Intern("default"), At: int32(keyword.Start()), Value: l.again(declaration.Field("name"))})
	case declaration.OK():
		defer func(export facts.LinkFlags) { l.export = export }(l.export)
		l.export = facts.Public
		l.statement(declaration)
	case keyword.OK():
		l.exportValue("default", keyword, n.Field("value"))
	case n.Child("=").OK():
		l.exportValue(facts.WholeExport, n, n.FirstNamed())
	case !source.OK():
		l.specifiers(n.Child("export_clause"), facts.OpName, 0, facts.ExportOnly)
	case n.Child("export_clause").OK():
		l.specifiers(n.Child("export_clause"), facts.OpMember, l.moduleOf(n), facts.ExportOnly)
	case n.Child("namespace_export").OK():
		l.declare(n.Child("namespace_export").Last(), facts.Binding{Kind: facts.BindAlias, Flags: facts.ExportOnly, Value: l.module(source)})
	default:
		l.Bind(facts.Binding{Kind: facts.BindStar, Flags: facts.ExportOnly, At: int32(n.Start()), Value: l.module(source)})
	}
}

// exportValue exports the expression n under a name that is no identifier, and returns its value.
func (l *linker) exportValue(name string, at, n syntax.Node) (value facts.ExprID) {
	if n.Kind() == "object" {
		value = l.object(n, facts.ScopeObject, 0, name == facts.WholeExport)
	} else {
		value = l.expr(n, 0)
	}
	b := l.exported(n, value)
	if own := n.Field("name"); own.OK() && name == facts.WholeExport && l.ExprAt(value).Op == facts.OpBody {
		around := l.Scope // the symbol has the name that the function or class gives itself
		l.Scope = facts.ScopeID(l.ExprAt(value).N)
		b.Kind, b.Value = facts.BindAlias, l.again(own)
		l.Scope = around
	}
	b.Flags, b.Name, b.At, b.Scope = exportAlias, l.Intern(name), int32(at.Start()), facts.FileScope
	l.Bind(b)
	return value
}

// exported returns the binding that exports n, whose value is given: an alias if it is a name or an import.
func (l *linker) exported(n syntax.Node, value facts.ExprID) facts.Binding {
	b := facts.Binding{Value: value}
	switch e := l.ExprAt(value); {
	case e.Op == facts.OpName || l.isImported(value):
		b.Kind, e.Space = facts.BindAlias, 0
		l.SetRole(value, facts.RoleImport)
	case isFunction(n):
		b.Kind = facts.BindFunction
	case n.Kind() == "class":
		b.Kind = facts.BindType
	}
	return b
}

// assignment reads "target = value", which may export something or add a member.
func (l *linker) assignment(n syntax.Node) facts.ExprID {
	target, right := n.Field("left"), n.Field("right")
	object, property := target.Field("object"), target.Field("property")
	switch {
	case target.Kind() == "identifier" && isExports(target):
		return l.expr(right, 0)
	case target.Kind() != "member_expression":
		want := facts.ExprID(0)
		if target.Kind() == "identifier" && l.typed && takesContext(right) {
			want = l.again(target)
		}
		value := l.expr(right, want)
		l.assign(target, value)
		return value
	case isExports(target):
		return l.exportValue(facts.WholeExport, property, right)
	case isExports(object):
		value := l.expr(right, 0)
		b := l.exported(right, value)
		b.Flags, b.Scope = facts.ExportOnly, facts.FileScope
		l.declare(property, b)
		return value
	case string(property.Bytes()) == "prototype" && right.Kind() == "object":
		l.object(right, facts.ScopeExtension, l.expr(object, 0), false)
		return 0
	}
	return l.assignMember(target, right)
}

// assignMember reads "object.property = right". That declares a member on a
// prototype, on "this" in JavaScript, and on anything at the top of a file.
func (l *linker) assignMember(target, right syntax.Node) facts.ExprID {
	object := target.Field("object")
	member := l.SetRole(l.expr(target, 0), facts.RoleWrite)
	b := facts.Binding{Flags: facts.Implicit}
	onPrototype := string(object.Field("property").Bytes()) == "prototype"
	switch {
	case object.Kind() == "this" && l.fields != 0:
		b.Flags, b.Scope, b.Value = exportAlias, l.fields, l.expr(right, 0)
		l.give(b.Value, member)
	case onPrototype || l.home == facts.FileScope && object.Kind() != "this" && (!l.typed || definedKind(unwrapped(right)) != ""):
		b.Scope = l.Open(facts.ScopeExtension)
		s := l.ScopeAt(b.Scope)
		if s.Subject = l.ExprAt(member).X; !onPrototype {
			s.Flags, b.Flags = facts.Static, b.Flags|facts.Static
		}
		if b.Value = l.expr(right, 0); !onPrototype && !isFunction(right) {
			l.Apply(facts.OpAssign, member, b.Value)
		}
		l.Close()
	case l.typed:
		value := l.expr(right, member)
		l.give(value, member)
		return value
	default:
		value := l.expr(right, member)
		l.Apply(facts.OpAssign, member, value)
		return value
	}
	l.declare(target.Field("property"), b)
	return b.Value
}
