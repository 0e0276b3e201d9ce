package facts

import (
	"slices"

	"github.com/ctx/ctx/internal/base/wire"
)

// Bits above the operator in the head of an encoded expression, which say
// what follows. Most expressions then take four or five bytes.
const (
	opMask  = 1<<5 - 1
	hasX    = 1 << 5
	hasName = 1 << 6
	hasArgs = 1 << 7
	hasN    = 1 << 8
	hasMove = 1 << 9 // to another scope than that of the expression before
)

// Encode writes l for DecodeLinks.
func (l *Links) Encode(w *wire.Writer) {
	w.Buf = slices.Grow(w.Buf, 12*len(l.Strings)+8*len(l.Scopes)+13*len(l.Bindings)+7*len(l.Exprs)+len(l.Operands)+len(l.Lines))
	w.String(l.Package)
	w.Strings(l.Strings)
	for _, n := range [...]int{len(l.Scopes), len(l.Bindings), len(l.Exprs), len(l.Operands), len(l.Lines)} {
		w.Uint(n)
	}
	previous := int32(0)
	for _, start := range l.Lines {
		w.Uint(int(start - previous))
		previous = start
	}
	previous = 0
	for _, id := range l.Operands {
		w.Int(int(int32(id) - previous))
		previous = int32(id)
	}
	for i := range l.Scopes {
		s := &l.Scopes[i]
		w.Uint(int(s.Kind) | int(s.Flags)<<3)
		for _, n := range [...]int{i - int(s.Parent), int(s.Owner), int(s.Subject), int(s.Result), int(s.Exprs.Start), int(s.Exprs.Len)} {
			w.Uint(n)
		}
	}
	for i := range l.Bindings {
		b := &l.Bindings[i]
		w.Uint(int(b.Kind) | int(b.Space)<<4 | int(b.Flags)<<8)
		for _, n := range [...]int32{int32(b.Name), int32(b.Scope), b.At, b.From, b.Symbol + 1, int32(b.Type), int32(b.Value)} {
			w.Uint(int(n))
		}
	}
	l.encodeExprs(w)
}

func (l *Links) encodeExprs(w *wire.Writer) {
	var at, operand int32
	var scope ScopeID
	for i := range l.Exprs {
		e := &l.Exprs[i]
		named := e.HasPlace()
		w.Uint(int(e.Op) | bit(e.X != 0, hasX) | bit(named, hasName) | bit(e.Args.Len != 0, hasArgs) |
			bit(e.N != 0, hasN) | bit(e.Scope != scope, hasMove))
		if e.X != 0 {
			w.Int(i - int(e.X))
		}
		if named {
			w.Uint(int(e.Role) | int(e.Space)<<3 | int(e.Form)<<7)
			w.Uint(int(e.Name))
			w.Int(int(e.At - at))
			at = e.At
		}
		if e.Args.Len != 0 {
			w.Int(int(e.Args.Start - operand))
			w.Uint(int(e.Args.Len))
			operand = e.Args.Start
		}
		if e.N != 0 {
			w.Int(int(e.N))
		}
		if e.Scope != scope {
			w.Int(int(e.Scope - scope))
			scope = e.Scope
		}
	}
}

func bit(set bool, value int) int {
	if set {
		return value
	}
	return 0
}

// DecodeLinks reads what Encode wrote. The caller checks r.Err. Whatever the
// input, every handle in the result is in range.
func DecodeLinks(r *wire.Reader) *Links {
	l := &Links{Package: r.String(), Strings: r.Strings()}
	l.Scopes, l.Bindings, l.Exprs = make([]Scope, r.Count()), make([]Binding, r.Count()), make([]Expr, r.Count())
	l.Operands, l.Lines = make([]ExprID, r.Count()), make([]int32, r.Count())
	previous := 0
	for i := range l.Lines {
		previous += r.Uint()
		l.Lines[i] = int32(previous)
	}
	previous = 0
	for i := range l.Operands {
		previous += r.Int()
		l.Operands[i] = handle[ExprID](previous, len(l.Exprs))
	}
	for i := range l.Scopes {
		head := r.Uint()
		l.Scopes[i] = Scope{
			Kind: ScopeKind(head & 7), Flags: LinkFlags(head >> 3),
			Parent: handle[ScopeID](i-r.Uint(), i), Owner: handle[BindingID](r.Uint(), len(l.Bindings)),
			Subject: handle[ExprID](r.Uint(), len(l.Exprs)), Result: handle[ExprID](r.Uint(), len(l.Exprs)),
			Exprs: l.checkedList(r.Uint(), r.Uint()),
		}
	}
	for i := range l.Bindings {
		head := r.Uint()
		l.Bindings[i] = Binding{
			Kind: BindingKind(head & 15), Space: Space(head >> 4 & 15), Flags: LinkFlags(head >> 8),
			Name: handle[NameID](r.Uint(), len(l.Strings)), Scope: handle[ScopeID](r.Uint(), len(l.Scopes)),
			At: int32(r.Uint()), From: int32(r.Uint()), Symbol: int32(r.Uint() - 1),
			Type: handle[ExprID](r.Uint(), len(l.Exprs)), Value: handle[ExprID](r.Uint(), len(l.Exprs)),
		}
	}
	l.decodeExprs(r)
	if len(l.Strings) == 0 || len(l.Scopes) <= int(FileScope) || len(l.Bindings) == 0 || len(l.Exprs) == 0 {
		return &Links{}
	}
	return l
}

func (l *Links) decodeExprs(r *wire.Reader) {
	var at, operand, scope int
	for i := range l.Exprs {
		e, head := &l.Exprs[i], r.Uint()
		e.Op = Op(head & opMask)
		if head&hasX != 0 {
			e.X = handle[ExprID](i-r.Int(), len(l.Exprs))
		}
		if head&hasName != 0 {
			use := r.Uint()
			e.Role, e.Space, e.Form = Role(use&7), Space(use>>3&15), Form(use>>7)
			e.Name = handle[NameID](r.Uint(), len(l.Strings))
			at += r.Int()
			e.At = int32(at)
		}
		if head&hasArgs != 0 {
			operand += r.Int()
			e.Args = l.checkedList(operand, r.Uint())
		}
		if head&hasN != 0 {
			e.N = int32(r.Int())
		}
		if e.Op == OpBody {
			e.N = handle[int32](int(e.N), len(l.Scopes))
		}
		if head&hasMove != 0 {
			scope += r.Int()
		}
		e.Scope = handle[ScopeID](scope, len(l.Scopes))
	}
}

// handle returns n if it indexes an array of this length, and 0 otherwise.
func handle[T ~int32](n, length int) T {
	if uint(n) >= uint(length) {
		return 0
	}
	return T(n)
}

func (l *Links) checkedList(start, length int) List {
	if start < 0 || length < 0 || length > len(l.Operands)-start {
		return List{}
	}
	return List{int32(start), int32(length)}
}
