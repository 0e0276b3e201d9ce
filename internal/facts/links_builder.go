package facts

import (
	"bytes"
	"slices"
)

// A Builder collects the Links of one file in a single pass over its syntax.
// Methods that take a name and its offset record an occurrence.
type Builder struct {
	// Scope is where new bindings and expressions go. Open and Close move it,
	// and an extractor may set it.
	Scope ScopeID

	links    Links
	src      []byte
	names    map[string]NameID
	literals map[string]ExprID
	marks    map[NameID]LinkFlags
}

// NewBuilder starts the links of src, in FileScope.
func NewBuilder(src []byte) *Builder {
	// Real code has an expression in about every 12 bytes, and a binding or a new name in every 80.
	exprs, names := len(src)/12+1, len(src)/80+1
	return &Builder{
		Scope: FileScope,
		links: Links{
			Strings:  make([]string, 1, names),
			Scopes:   make([]Scope, 2, names/2+2),
			Bindings: make([]Binding, 1, names),
			Exprs:    make([]Expr, 1, exprs),
			Operands: make([]ExprID, 0, exprs/3),
		},
		src:      src,
		names:    make(map[string]NameID, names),
		literals: map[string]ExprID{},
	}
}

// Resume goes on with finished links, whose offsets have come to count the bytes of src.
func Resume(l *Links, src []byte) *Builder {
	b := &Builder{Scope: FileScope, links: *l, src: src, names: make(map[string]NameID, len(l.Strings)), literals: map[string]ExprID{}}
	for id, name := range l.Strings {
		b.names[name] = NameID(id)
	}
	return b
}

// Links returns what has been collected so far.
func (b *Builder) Links() *Links { return &b.links }

// Intern returns the handle of name.
func (b *Builder) Intern(name string) NameID {
	id, ok := b.names[name]
	if !ok && name != "" {
		id = NameID(len(b.links.Strings))
		b.names[name], b.links.Strings = id, append(b.links.Strings, name)
	}
	return id
}

// InternBytes is Intern without a copy of a name that is already known.
func (b *Builder) InternBytes(name []byte) NameID {
	if id, ok := b.names[string(name)]; ok {
		return id
	}
	return b.Intern(string(name))
}

// Text returns the name that has this handle.
func (b *Builder) Text(name NameID) string { return b.links.Strings[name] }

// SetPackage records the package clause.
func (b *Builder) SetPackage(name string) { b.links.Package = name }

// Open starts a scope inside the current one, and enters it.
func (b *Builder) Open(kind ScopeKind) ScopeID {
	b.links.Scopes = append(b.links.Scopes, Scope{Kind: kind, Parent: b.Scope})
	b.Scope = ScopeID(len(b.links.Scopes) - 1)
	return b.Scope
}

// Close leaves the current scope.
func (b *Builder) Close() { b.Scope = b.links.Scopes[b.Scope].Parent }

// CloseBody leaves the current scope and returns it as an expression.
func (b *Builder) CloseBody() ExprID {
	body := b.Scope
	b.Close()
	return b.Add(Expr{Op: OpBody, N: int32(body)})
}

// ScopeAt returns a scope to fill in. The pointer is good until the next Open.
func (b *Builder) ScopeAt(id ScopeID) *Scope { return &b.links.Scopes[id] }

// BindingAt returns a binding to fill in. The pointer is good until the next Bind.
func (b *Builder) BindingAt(id BindingID) *Binding { return &b.links.Bindings[id] }

// ExprAt returns an expression to fill in, or a scratch one for 0. The pointer
// is good until the next expression is added.
func (b *Builder) ExprAt(id ExprID) *Expr {
	if id == 0 {
		return new(Expr)
	}
	return &b.links.Exprs[id]
}

// Bind adds a binding, to the current scope unless it names another.
func (b *Builder) Bind(binding Binding) BindingID {
	if binding.Scope == 0 {
		binding.Scope = b.Scope
	}
	b.links.Bindings = append(b.links.Bindings, binding)
	return BindingID(len(b.links.Bindings) - 1)
}

// List stores a copy of exprs.
func (b *Builder) List(exprs ...ExprID) List {
	if len(exprs) == 0 {
		return List{}
	}
	start := len(b.links.Operands)
	b.links.Operands = append(b.links.Operands, exprs...)
	return List{int32(start), int32(len(exprs))}
}

// Operand returns element n of list.
func (b *Builder) Operand(list List, n int) ExprID { return b.links.List(list)[n] }

// Add adds an expression in the current scope.
func (b *Builder) Add(e Expr) ExprID {
	e.Scope = b.Scope
	b.links.Exprs = append(b.links.Exprs, e)
	return ExprID(len(b.links.Exprs) - 1)
}

// Name adds a use of name.
func (b *Builder) Name(name NameID, at int) ExprID {
	return b.Add(Expr{Op: OpName, Role: RoleRead, Name: name, At: int32(at)})
}

// Member adds a use of x.name, where x may be 0.
func (b *Builder) Member(x ExprID, name NameID, at int) ExprID {
	return b.Add(Expr{Op: OpMember, Role: RoleRead, X: x, Name: name, At: int32(at)})
}

// Import adds an import of the module at the path spec. The members taken
// from the result are the names that it imports.
func (b *Builder) Import(spec string, at int) ExprID {
	return b.Add(Expr{Op: OpImport, Role: RoleImport, Name: b.Intern(spec), At: int32(at)})
}

// Apply adds an operator on x and args. Nothing is known of it if x is 0.
func (b *Builder) Apply(op Op, x ExprID, args ...ExprID) ExprID {
	if x == 0 {
		return 0
	}
	return b.Add(Expr{Op: op, X: x, Args: b.List(args...)})
}

// Generic adds x with its type arguments, in a syntax that cannot be a subscript.
func (b *Builder) Generic(x ExprID, args ...ExprID) ExprID {
	id := b.Apply(OpIndex, x, args...)
	b.ExprAt(id).N = 1
	return id
}

// Nth adds an operator that takes a position: OpElement, OpItem or OpParam.
func (b *Builder) Nth(op Op, x ExprID, n int) ExprID {
	if x == 0 {
		return 0
	}
	return b.Add(Expr{Op: op, X: x, N: int32(n)})
}

// Join adds an OpEither or OpBoth.
func (b *Builder) Join(op Op, args ...ExprID) ExprID {
	if len(args) == 1 {
		return args[0]
	}
	return b.Add(Expr{Op: op, Args: b.List(args...)})
}

// Call adds an OpCall or OpNew, and gives the callee its role.
func (b *Builder) Call(op Op, callee ExprID, args ...ExprID) ExprID {
	b.SetRole(callee, RoleCall)
	return b.Apply(op, callee, args...)
}

// SetRole gives the name that x ends in a role, looking through type
// arguments. It returns x, and does nothing if x ends in no name.
func (b *Builder) SetRole(x ExprID, role Role) ExprID {
	e := b.ExprAt(x)
	if e.Op == OpIndex {
		e = b.ExprAt(e.X)
	}
	if e.Role != RoleNone && e.Op != OpImport {
		e.Role = role
	}
	return x
}

// Builtin adds one of the language's own types.
func (b *Builder) Builtin(name string, args ...ExprID) ExprID {
	return b.Add(Expr{Op: OpBuiltin, Name: b.Intern(name), Args: b.List(args...)})
}

// Literal returns a value of one of the language's own types.
func (b *Builder) Literal(typeName string) ExprID {
	id, ok := b.literals[typeName]
	if !ok {
		id = b.Apply(OpInstance, b.Builtin(typeName))
		b.literals[typeName] = id
	}
	return id
}

// For returns l as it is for another outline of the same file.
func (l *Links) For(outline *Outline) *Links {
	other := *l
	other.Bindings, other.Scopes = slices.Clone(l.Bindings), slices.Clone(l.Scopes)
	other.tie(outline)
	return &other
}

// tie makes each binding the symbol of outline whose name starts at the same offset, unless it is an alias.
func (l *Links) tie(outline *Outline) {
	symbolAt := make(map[int32]int32, len(outline.Symbols))
	for i := range slices.Backward(outline.Symbols) {
		symbolAt[int32(outline.Symbols[i].NameSpan.Start)] = int32(i)
	}
	for i := range l.Bindings {
		binding := &l.Bindings[i]
		binding.Symbol = ModuleIndex
		at := binding.At
		if binding.Flags&Quoted != 0 {
			at--
		}
		if n, ok := symbolAt[at]; ok && binding.Name != 0 && binding.Kind != BindAlias && binding.Kind != BindNarrow &&
			(binding.Kind != BindParameter || outline.Symbols[n].Flags&Assigned == 0) {
			binding.Symbol = n
		}
		if value := &l.Exprs[binding.Value]; value.Op == OpBody &&
			(l.Scopes[value.N].Owner == 0 || l.Bindings[l.Scopes[value.N].Owner].Symbol == ModuleIndex) {
			l.Scopes[value.N].Owner = BindingID(i)
		}
	}
}

// MarkVariables gives flags, when the links are finished, to all variables with the name that x ends in.
func (b *Builder) MarkVariables(x ExprID, flags LinkFlags) {
	if e := b.ExprAt(x); e.Op == OpName || e.Op == OpMember {
		if b.marks == nil {
			b.marks = map[NameID]LinkFlags{}
		}
		b.marks[e.Name] |= flags
	}
}

// Finish returns the links, tied to the symbols of outline.
func (b *Builder) Finish(outline *Outline) *Links {
	l := &b.links
	l.tie(outline)
	for i := range l.Bindings {
		if binding := &l.Bindings[i]; binding.Kind == BindVariable {
			binding.Flags |= b.marks[binding.Name]
		}
	}
	l.Lines = make([]int32, 1, bytes.Count(b.src, []byte{'\n'})+1)
	for at := 0; ; {
		n := bytes.IndexByte(b.src[at:], '\n')
		if n < 0 {
			return l
		}
		at += n + 1
		l.Lines = append(l.Lines, int32(at))
	}
}
