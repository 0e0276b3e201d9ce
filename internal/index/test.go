package index

import "github.com/ctx/ctx/internal/facts"

// IsTest reports whether s is a test, or code that only tests use.
func (v *View) IsTest(s Sym) bool { return v.File(s.File).Test || v.Symbol(s).Flags&facts.Test != 0 }
