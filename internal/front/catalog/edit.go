package catalog

import "github.com/ctx/ctx/workspace"

func editOps() []*Op {
	return []*Op{
		define((*workspace.Workspace).Patch, Spec{
			Name:    "patch",
			Summary: "Edit files by symbol, by line hash, by old and new text, or by a diff",
			Help: `Give one of:
  {file, symbol, hash, body}    replace a symbol; the hash is from outline, read or compile
  {file, lines:[{hash:"12:a3f2", replace|before|after|delete}]}    hashes are from a read with lineHashes
  {file, old, new}              old must occur once, unless all is set
  {file, old, before|after}     add text beside old; with symbol and hash in place of old, beside the symbol
  {file, patches:[...]}         several of these, in any files, all or nothing
  {diff}                        unified, *** Begin Patch or SEARCH/REPLACE; it can create, move and delete files
The result has the fresh hashes. A refusal writes nothing, and shows what the retry needs.`,
			Example: `ctx patch src/utils.ts --symbol parseConfig --hash a3f2c9d1 --body-file new.ts
ctx patch '{"file": "config.yaml", "lines": [{"hash": "3:f1c0", "replace": "  port: 8080"}]}'
ctx patch --diff change.diff --dry-run`,
			Effect: Writes, TakesJSON: true,
			Script: Function{"patch", "file"},
			MCP: []Action{{
				Tool: "patch", Fields: "file symbol hash body delete lines snapshot old new before after all imports patches diff dryRun allowSyntaxErrors allowSuspectText verify",
				Description: "Use for edits. Give one of: symbol, hash and body; lines, by lineHashes (12:a3f2); old and new; diff; patches. " +
					"To add, give before or after with old, or with symbol and hash. " +
					"verify runs its tests too. A refusal writes nothing.",
			}},
		}),
		define((*workspace.Workspace).Insert, Spec{
			Name:    "insert",
			Summary: "Add code beside a symbol, below the imports, or at an end of a file",
			Help:    "The code takes the indentation and the blank lines that the file uses there.",
			Example: "ctx insert src/utils.ts --position after:parseConfig --anchor-hash a3f2c9d1 --body-file new.ts",
			Effect:  Writes, TakesJSON: true,
			Script: Function{"insert", "file"},
			MCP: []Action{{
				Tool: "insert", Fields: "file position anchor_hash body imports dryRun verify",
				Description: "Use to add a definition.",
				Required:    "file position body",
			}},
		}),
		define((*workspace.Workspace).Undo, Spec{
			Name:    "undo",
			Summary: "Reverse an applied edit, unless later work would be lost",
			Help:    "Without a receipt, each undo goes one edit further back. To redo, undo the undo by its receipt.",
			Example: "ctx undo\nctx undo blob:3fa9c2 --dry-run",
			Effect:  Writes,
			MCP: []Action{{
				Tool: "undo", Fields: "receipt verify",
				Description: "Use to take back an edit, by default the last.",
			}},
		}),
		define((*workspace.Workspace).Log, Spec{
			Name:    "log",
			Summary: "List the recent edits with their receipts, newest first",
			Example: "ctx log --limit 5",
		}),
		define((*workspace.Workspace).Stats, Spec{
			Name:    "stats",
			Summary: "Sum up how edits turned out, by format and model",
			Help:    "The log is local and holds no source text. CTX_MODEL names the model of each edit.",
			Example: "ctx stats",
		}),
		define((*workspace.Workspace).ReplaceSpan, Spec{
			Name:    "edit replace",
			Summary: "Replace lines that were read; previews unless --apply is given",
			Example: "ctx edit replace snapshot:3fa9c2 --lines 10:12 --replacement-file new.txt\n" +
				"ctx edit replace repo:src/example.py --lines 10:12@07407f1c --replacement-file new.txt --apply",
			Effect: Writes, PrintsJSON: true,
		}),
		define((*workspace.Workspace).Plan, Spec{
			Name:       "edit plan",
			Summary:    "Seal and preview a plan that replaces lines in any number of files",
			Help:       `The request is {"edits":[{"path":…, "span":"A:B[@anchor]", "replacement":…, "snapshot":…}]}. Each edit needs a snapshot or an anchor.`,
			Example:    "ctx edit plan request.json --out plan.json",
			PrintsJSON: true,
		}),
		define((*workspace.Workspace).Preview, Spec{
			Name:       "edit preview",
			Summary:    "Show what a sealed plan would do to the files as they are now",
			Example:    "ctx edit preview plan.json",
			PrintsJSON: true,
		}),
		define((*workspace.Workspace).Apply, Spec{
			Name:    "edit apply",
			Summary: "Carry a sealed plan out, in all of its files or in none",
			Help:    "Applying a plan again returns its first receipt while the files still hold its result.",
			Example: "ctx edit apply blob:3fa9c2 --receipt applied.json",
			Effect:  Writes, PrintsJSON: true,
		}),
		define((*workspace.Workspace).Rename, Spec{
			Name:    "rename",
			Summary: "Rename a symbol and every reference to it",
			Help: "Follows imports, re-exports, overrides, and the strings and comments that tools read as code. It refuses a name that " +
				"conflicts, and sites that may or may not be the symbol's: settle those with uncertain and sites.",
			Example: "ctx rename src/utils.ts --symbol parseConfig --hash a3f2 --to loadConfig\n" +
				`ctx rename '{"file":"db.py","symbol":"Store.get","to":"fetch","uncertain":"skip","dryRun":true}'`,
			Effect:    Writes,
			TakesJSON: true,
			Script:    Function{"rename", "file"},
			MCP: []Action{{
				Tool: "rename", Fields: "file symbol hash to scope uncertain sites outOfScope dryRun verify",
				Description: "Use in place of search and replace: renames a symbol and every reference.",
				Required:    "file to",
			}},
		}),
		define((*workspace.Workspace).Move, Spec{
			Name:    "move",
			Summary: "Move a symbol, a file or a folder, and make every import follow",
			Help: "A top-level symbol takes its comments and the imports that it needs into another file, which may be new. It refuses " +
				"a cycle that would not load, a name that its users could no longer see, and sites that it is unsure of: settle those with uncertain and sites.",
			Example: "ctx move src/utils.ts:parseConfig --to src/config.ts\n" +
				"ctx move app/db.py --to app/storage/db.py --dry-run",
			Effect:    Writes,
			TakesJSON: true,
			Script:    Function{"move", "file"},
			MCP: []Action{{
				Tool: "move", Fields: "file symbol to uncertain sites dryRun verify",
				Description: "Move a symbol, file or folder; imports follow.",
				Required:    "file to",
			}},
		}),
	}
}
