package api

// InsertRequest adds code to a file.
type InsertRequest struct {
	File       string   `json:"file" arg:"FILE" cli:"path" help:"the file to edit"`
	Position   string   `json:"position" help:"after:SYMBOL, before:SYMBOL, after-imports, start-of-file or end-of-file"`
	AnchorHash string   `json:"anchor_hash,omitempty" alias:"hash" help:"the hash of the symbol in the position, as it was read"`
	Body       string   `json:"body" cli:"file=body-file" help:"the new code, at any indentation"`
	Imports    []string `json:"imports,omitempty" help:"imports to add unless the file has them: a statement, or a short form such as { A } from './a.js'"`
	DryRun     bool     `json:"dryRun,omitempty" help:"show the diff, and write nothing"`
	Guards              // the ways to insist on text that would be refused
	Proving             // the way to have the edit verified
}

// A LineEdit does one thing at a line that was read with its hash.
type LineEdit struct {
	Hash    string  `json:"hash" help:"the line, as 12:a3f2"`
	Through string  `json:"through,omitempty" help:"the last line, to replace or delete a range"`
	Replace *string `json:"replace,omitempty" help:"the new line or lines"`
	Before  *string `json:"before,omitempty" help:"lines to insert above"`
	After   *string `json:"after,omitempty" help:"lines to insert below"`
	Delete  bool    `json:"delete,omitempty" help:"delete the line"`
}

// PatchRequest is one Edit, a batch of them, or a diff.
type PatchRequest struct {
	Edit             // the only edit; in a batch, its File is the default for Patches
	Patches []Edit   `json:"patches,omitempty" help:"several edits, all or nothing; each may name its own file"`
	Diff    DiffText `json:"diff,omitempty" cli:"file" help:"a unified diff, a *** Begin Patch envelope or SEARCH/REPLACE blocks"`
	DryRun  bool     `json:"dryRun,omitempty" help:"show the diff, and write nothing"`
	Guards           // the ways to insist on text that would be refused
	Proving          // the way to have the edit verified
}

// An Edit changes one file in one way: by Body, Delete, Lines, Old and New, or by Before or After.
type Edit struct {
	File     string     `json:"file,omitempty" arg:"FILE" cli:"path" help:"the file to edit"`
	Symbol   string     `json:"symbol,omitempty" help:"the symbol to edit, by name or id"`
	Hash     string     `json:"hash,omitempty" help:"the symbol's hash, as it was read"`
	Body     *string    `json:"body,omitempty" cli:"file=body-file" help:"the symbol's new text; its doc comment and decorators stay unless this brings its own"`
	Delete   bool       `json:"delete,omitempty" help:"delete the symbol, with its doc comment and decorators"`
	Lines    []LineEdit `json:"lines,omitempty" help:"edits by line hash: {hash, and replace, before, after or delete}"`
	Snapshot string     `json:"snapshot,omitempty" help:"the read that the line hashes come from, if ctx asks for it"`
	Old      *string    `json:"old,omitempty" cli:"file=old-file" help:"text that occurs exactly once"`
	New      *string    `json:"new,omitempty" cli:"file=new-file" help:"the text to put in the place of old"`
	Before   *string    `json:"before,omitempty" help:"text to add before old, or else code to add above the symbol"`
	After    *string    `json:"after,omitempty" help:"text to add after old, or else code to add below the symbol"`
	All      bool       `json:"all,omitempty" help:"replace every occurrence of old"`
	Imports  []string   `json:"imports,omitempty" help:"imports to add unless the file has them: a statement, or a short form such as { A } from './a.js'"`
}

// DiffText is a diff's exact bytes, since it may quote a file that is not UTF-8. In JSON it is a string.
type DiffText []byte

// UnmarshalText keeps a copy of b.
func (d *DiffText) UnmarshalText(b []byte) error {
	*d = append(DiffText{}, b...)
	return nil
}

// MarshalText returns the diff.
func (d DiffText) MarshalText() ([]byte, error) { return d, nil }

// RenameRequest names a symbol and what to call it.
type RenameRequest struct {
	File       string   `json:"file" arg:"FILE" cli:"path" help:"the file that defines the symbol, or the symbol's id"`
	Symbol     string   `json:"symbol,omitempty" help:"the symbol to rename"`
	Hash       string   `json:"hash,omitempty" help:"the symbol's hash from outline; a stale one is refused"`
	To         string   `json:"to" help:"the new name"`
	Scope      string   `json:"scope,omitempty" help:"a glob of the files that may change (default: all)"`
	Uncertain  string   `json:"uncertain,omitempty" enum:"refuse,skip,rename" help:"what to do with sites that may or may not be the symbol's (default refuse)"`
	Sites      []string `json:"sites,omitempty" cli:"list" help:"ids of uncertain sites to rename, whatever uncertain says"`
	OutOfScope string   `json:"outOfScope,omitempty" enum:"refuse,skip" help:"what to do with references outside the scope (default refuse)"`
	Engine     string   `json:"engine,omitempty" enum:"builtin,lsp" help:"lsp asks an installed language server (default builtin)"`
	Timeout    Seconds  `json:"timeout,omitempty" help:"how long the language server may take (default 60)"`
	DryRun     bool     `json:"dryRun,omitempty" help:"return the diff and write nothing"`
	Proving             // the way to have the edit verified
}

// RunsPrograms reports whether the request starts a program, which ctx.toml may name.
func (req RenameRequest) RunsPrograms() bool { return req.Engine == "lsp" || req.Verify }

// RenameResult is an edit's result, with what became of every occurrence of the old name.
type RenameResult struct {
	Result        // the edit
	Sites  []Site `json:"sites"` // each occurrence of the old name, with its Status
}

// The statuses of a Site in a RenameResult. Only renamed sites change.
const (
	SiteRenamed    = "renamed"
	SiteUncertain  = "uncertain"    // it may or may not be the symbol's
	SiteOutOfScope = "out-of-scope" // it is the symbol's, in a file that may not change
	SiteOther      = "other"        // provably something else of the same name
	SiteMention    = "mention"      // in a comment, a string or prose
)
