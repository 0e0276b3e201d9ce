package runner

import (
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/rules"
)

// Cases returns the tests that a file of the tree defines.
func (t Tree) Cases(file string) []rules.Case {
	if s := lang.Read(file, []byte(t.Read(".", file))); s != nil && s.Rules.Cases.Find != nil {
		return s.Rules.Cases.Find(s.Code).Cases
	}
	return nil
}

// Syntax returns the root of the syntax tree for a file of this name and text, which is no node if it has none.
func Syntax(name, text string) syntax.Node {
	var root syntax.Node
	if language := lang.For(name); language != nil {
		parsed, _ := language.Parse([]byte(text))
		if file, ok := parsed.(interface{ Root() syntax.Node }); ok {
			root = file.Root()
		}
	}
	return root
}
