package catalog

import (
	"fmt"

	"github.com/ctx/ctx/workspace"
)

func readOps() []*Op {
	return []*Op{
		define((*workspace.Workspace).Outline, Spec{
			Name:    "outline",
			Summary: "List the symbols of files, with the hashes that edits need",
			Help:    "Each row is: hash, lines, name, signature.",
			Example: "ctx outline src/utils.ts",
			Script:  Function{"outline", "files"},
			MCP: []Action{{
				Tool: "outline", Fields: "files",
				Description: "Use before reading a long file: its symbols, lines and hashes.",
				Required:    "files",
			}},
		}),
		define((*workspace.Workspace).Read, Spec{
			Name:    "read",
			Summary: "Show a file, a symbol or some lines",
			Example: "ctx read src/utils.ts --symbol parseConfig --line-hashes\nctx read README.md --lines 1:40",
			Paged:   true,
			Script:  Function{"read", "file"},
			MCP: []Action{{
				Tool: "read", Fields: "file symbol lines lineHashes maxTokens",
				Description: "Use in place of reading whole files. read: file, or its symbol or lines.",
			}},
		}),
		define((*workspace.Workspace).Get, Spec{
			Name:    "get",
			Summary: "Show the text at an address, or continue an output that was cut",
			Example: "ctx get repo:src/example.py --lines 10:12\nctx get run:3fa9c2#stderr",
			Paged:   true,
			Script:  Function{"get", "address"},
			MCP: []Action{{
				Tool: "read", Order: 3, Fields: "address lines bytes lineHashes maxTokens",
				Description: "get: the address that continues a cut result.",
			}},
		}),
		define((*workspace.Workspace).Tree, Spec{
			Name:    "tree",
			Summary: "List folders and files with their token counts",
			Help:    "Folders are opened level by level, the larger ones first, as long as they fit.",
			Example: "ctx tree\nctx tree src --depth 1",
			Paged:   true,
			Script:  Function{"tree", "path"},
			MCP: []Action{{
				Tool: "search", Order: 3, Fields: "path maxTokens",
				Description: "tree: files and token counts.",
			}},
		}),
		define((*workspace.Workspace).Grep, Spec{
			Name:    "grep",
			Summary: "Find the lines that match a pattern, with the symbols around them",
			Help: "It finds what `rg --hidden --crlf` finds, in the files that the path policy allows.\n" +
				"A symbol's row is `@@ NAME LINES HASH`, which is all that a patch needs.",
			Example: "ctx grep -w parseConfig src\nctx grep -iF 'todo(' --glob '*.ts' -C 2",
			Paged:   true,
			Script:  Function{"grep", "pattern"},
			MCP: []Action{{
				Tool: "grep", Fields: "pattern paths glob fixed ignoreCase word filesOnly context maxTokens",
				Description: "Use in place of grep or rg: matches come with their symbol and its hash.",
				Required:    "pattern",
			}},
		}),
		define((*workspace.Workspace).Symbols, Spec{
			Name:    "symbols",
			Summary: "Find definitions and their uses, by name or part of one",
			Example: "ctx symbols parseConfig\nctx symbols Config --kind class",
			Paged:   true,
			Script:  Function{"symbols", "query"},
			MCP: []Action{{
				Tool: "search", Order: 2, Fields: "query kind exact path maxTokens",
				Description: "symbols: definitions and uses of a name or part of one.",
			}},
		}),
		define((*workspace.Workspace).Imports, Spec{
			Name:    "imports",
			Summary: "Show what a file imports, and what imports it",
			Example: "ctx imports src/utils.ts",
			Paged:   true,
			Script:  Function{"imports", "file"},
			MCP: []Action{{
				Tool: "search", Order: 4, Fields: "file maxTokens",
				Description: "imports: of file, both ways.",
			}},
		}),
		define((*workspace.Workspace).Show, Spec{
			Name:    "show",
			Summary: "Show symbols by name, wherever they are, with the hashes that edits need",
			Example: "ctx show parseConfig Server.start",
			Script:  Function{"show", "symbols"},
			MCP: []Action{{
				Tool: "read", Order: 1, Fields: "symbols lineHashes",
				Description: "show: symbols by name, in any files.",
			}},
		}),
		define((*workspace.Workspace).Focus, Spec{
			Name:    "focus",
			Summary: "Show a symbol with all that an edit of it needs",
			Help:    "That is its body and hash, the imports and header that it needs, and its types, callees, callers and tests.",
			Example: "ctx focus src/utils.ts::parseConfig",
			Paged:   true,
			Script:  Function{"focus", "id"},
			MCP: []Action{{
				Tool: "read", Order: 1, Fields: "id lineHashes maxTokens",
				Description: "focus: id with its types, callers and tests.",
			}},
		}),
		define((*workspace.Workspace).Rank, Spec{
			Name:    "rank",
			Summary: "List the files and symbols most relevant to a question",
			Help:    "Each row is: score, hash, lines, name, signature. A row without a hash is a passage of prose.",
			Example: `ctx rank "where are sessions saved"` + "\nctx rank - < issue.md",
			Paged:   true,
			Script:  Function{"rank", "query"},
			MCP: []Action{{
				Tool: "search", Order: 1, Fields: "query path maxTokens",
				Description: "rank: the best files and symbols, without code.",
			}},
		}),
		define((*workspace.Workspace).Gather, Spec{
			Name:    "gather",
			Summary: "Pack the code that bears on a question into a token budget",
			Example: `ctx gather "where are sessions saved" --max-tokens 6k` + "\nctx gather - < issue.md",
			Uncut:   true,
			Script:  Function{"gather", "query"},
			MCP: []Action{{
				Tool: "search", Fields: "query path maxTokens",
				Description: "Use when you do not know where code is. gather (default): the code that answers query.",
			}},
		}),
		define((*workspace.Workspace).Context, Spec{
			Name:    "context",
			Summary: "Show several files within one budget, falling back to outlines",
			Example: "ctx context src/utils.ts src/types.ts --max-tokens 4k",
			Uncut:   true,
			Script:  Function{"context", "files"},
			MCP: []Action{{
				Tool: "read", Order: 2, Fields: "files maxTokens",
				Description: "context: several files in one budget.",
			}},
		}),
		define((*workspace.Workspace).CountTokens, Spec{
			Name:    "tokens",
			Summary: "Count the tokens of a file or of stdin",
			Example: "ctx tokens README.md\nctx tokens README.md --tokenizer o200k_base",
			Script:  Function{"tokenCount", "file"},
		}),
		define((*workspace.Workspace).CompactMarkdown, Spec{
			Name:    "compact",
			Summary: "Print Markdown without its table padding and line wrapping",
			Help:    "A model can still read the result, and ctx expand restores every byte from it.",
			Example: "ctx compact README.md",
			Uncut:   true,
		}),
		define((*workspace.Workspace).ExpandMarkdown, Spec{
			Name:    "expand",
			Summary: "Restore the Markdown that ctx compact read",
			Example: "ctx expand README.compact",
			Uncut:   true,
		}),
		define((*workspace.Workspace).Roundtrip, Spec{
			Name:    "roundtrip",
			Summary: "Check that Markdown survives compact and expand, and report the savings",
			Example: "ctx roundtrip README.md",
		}),
	}
}

func contextOps() []*Op {
	return []*Op{
		define((*workspace.Workspace).Compile, Spec{
			Name:    "compile",
			Summary: "Show a change with the code that it is most likely to affect, within a token budget",
			Help: "Without --changed or --ref, the change is the uncommitted work.\n" +
				"Each symbol starts with `@@ ID LINES HASH`, which is all that a patch needs.",
			Example: "ctx compile --changed ./auth.py:validate_jwt --max-tokens 8k\nctx compile --ref origin/main --task 'tighten expiry checks'",
			Uncut:   true,
			Script:  Function{"compile", "changed"},
			MCP: []Action{{
				Tool: "compile", Fields: "changed ref task maxTokens",
				Description: "Use to see what a change affects; by default the uncommitted work. compile (default): the code that it needs.",
				Defaults:    fmt.Sprintf(`{"max_tokens": %d}`, OutputLimit),
			}},
		}),
		define((*workspace.Workspace).Verify, Spec{
			Name:    "verify",
			Summary: "Without FILE or --exec, judge whether the context for a change is sufficient",
			Help:    "It takes the flags of compile, and exits with 3 unless the verdict is SUFFICIENT.",
			Example: "ctx verify --ref origin/main --format markdown",
		}),
		define((*workspace.Workspace).VerifyCases, Spec{
			Name:    "verify",
			Mode:    "cases",
			Summary: "With --cases or --from-history, grade contexts against what is known to belong in them",
			Help:    "It exits with 3 if a case in a file fails. Mined cases only measure.",
			Example: "ctx verify --cases cases.json\nctx verify --from-history 100 --calibrate --plot calibration.svg",
		}),
		define((*workspace.Workspace).Impact, Spec{
			Name:    "impact",
			Aliases: []string{"blast"},
			Summary: "Show the callers and callees of symbols, or of a change",
			Help:    "← is a caller and → a callee, with the lines of the calls. A deleted or renamed symbol leads to its former callers.",
			Example: "ctx impact src/auth.py:validate_jwt --depth 1\nctx impact --ref origin/main --format mermaid",
			Script:  Function{"impact", "changed"},
			MCP: []Action{{
				Tool: "compile", Order: 1, Fields: "changed ref depth",
				Description: "impact: callers and callees, without code.",
			}},
		}),
		define((*workspace.Workspace).Review, Spec{
			Name:    "review",
			Summary: "Show a change as its reviewer needs it: risks, broken uses, tests, waivers and the gate",
			Help:    "It runs no check, and exits with 0 whatever the gate's state.",
			Example: "ctx review\nctx review --ref origin/main --format github",
			Paged:   true,
			Script:  Function{"review", "ref"},
			MCP: []Action{{
				Tool: "compile", Order: 2, Fields: "ref maxTokens",
				Description: "review: its risks, test changes and proofs; use before you stop.",
			}},
		}),
		define((*workspace.Workspace).Diff, Spec{
			Name:    "diff",
			Summary: "List the symbols that changed",
			Help:    "The working tree, new files included, is compared with its merge base with REF.",
			Example: "ctx diff\nctx diff origin/main",
		}),
		define((*workspace.Workspace).Index, Spec{
			Name:    "index",
			Summary: "Update the index, and show what it holds and skips",
			Help:    "Every command updates the index by itself, so this is never needed first.",
			Example: "ctx index",
		}),
	}
}
