package python

import (
	"bytes"

	"github.com/ctx/ctx/internal/facts"
)

// A quoted reads the type in a string annotation: dotted names, brackets and "|".
// It stops at anything else.
type quoted struct {
	*linker
	text  []byte
	start int // of text in the file
	at    int
}

// maxBrackets bounds the recursion; no real annotation comes near it.
const maxBrackets = 32

func (q *quoted) accept(sign byte) bool {
	q.at = len(q.text) - len(bytes.TrimLeft(q.text[q.at:], " \t\r\n"))
	if q.at < len(q.text) && q.text[q.at] == sign {
		q.at++
		return true
	}
	return false
}

func (q *quoted) union(depth int) facts.ExprID {
	parts := []facts.ExprID{q.term(depth)}
	for q.accept('|') {
		parts = append(parts, q.term(depth))
	}
	return q.Join(facts.OpEither, parts...)
}

func (q *quoted) term(depth int) (x facts.ExprID) {
	if q.accept('.') { // an ellipsis
		for q.accept('.') {
		}
		return 0
	}
	var name []byte
	for op := facts.OpName; op == facts.OpName || q.accept('.'); op = facts.OpMember {
		if name = q.word(); len(name) == 0 {
			return x
		}
		x = q.Add(facts.Expr{Op: op, Role: facts.RoleRead, Form: facts.FormQuoted, X: x, Name: q.InternBytes(name), At: int32(q.start + q.at - len(name))})
	}
	switch {
	case string(name) == "None":
		return q.Literal(facts.NullType)
	case string(name) == "Self":
		return q.Apply(facts.OpTypeOf, q.Add(facts.Expr{Op: facts.OpSelf}))
	case depth < maxBrackets && q.accept('['):
		return q.indexed(string(name), x, q.list(depth+1))
	}
	return x
}

// list reads up to a closing bracket. A list inside it, the parameters of a Callable, is spliced in.
func (q *quoted) list(depth int) []facts.ExprID {
	var items []facts.ExprID
	for more := true; more; more = q.accept(',') {
		if depth < maxBrackets && q.accept('[') {
			items = append(items, q.list(depth+1)...)
		} else {
			items = append(items, q.union(depth))
		}
	}
	q.accept(']')
	return items
}

func (q *quoted) word() []byte {
	start := q.at
	for ; q.at < len(q.text); q.at++ {
		if c := q.text[q.at]; c != '_' && c < 0x80 && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') {
			break
		}
	}
	return q.text[start:q.at]
}
