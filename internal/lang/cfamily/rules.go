package cfamily

import (
	"github.com/ctx/ctx/internal/lang/extract"
	"github.com/ctx/ctx/internal/lang/rules"
)

var ruleSet = rules.Set{
	Rename: renameRules,
	Code:   codeRules, Cases: caseRules,
	Server: rules.Server{Command: []string{"clangd"}, Install: "apt install clangd"},
	Syntax: rules.Syntax{Certain: extract.Certain(extract.NoOperand, extract.NoSemicolon, extract.NoCondition, extract.NoBrackets, openType)},
}

var openType = extract.Slip{
	Pattern: `(?m)^(?:struct|class|enum|union) \w+[^;(){}]*\{[^{}]*\}()\s*\n(?:[a-z]+ \w+ *[({]|\s*\z)`, Message: `missing ";"`,
}
