package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/hunk"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/repo"
)

// A builder collects the edits of one request, with one draft for each file.
type builder struct {
	p      *project.Project
	plan   edit.Plan
	drafts []*draft
	byName map[string]*draft // every spelling of a path that was met
	size   int
}

func newBuilder(p *project.Project) *builder { return &builder{p: p, byName: map[string]*draft{}} }

// A draft is one file as it is, and the edits that a request has for it so far.
type draft struct {
	*builder
	path   string
	doc    *text.Doc
	absent bool // doc is empty, and the file is to be created

	edits   []text.Edit
	blocks  []block
	removed []hunk.Block // the lines of deleted symbols
	imports []string

	// What is found out about doc, each when it is first needed.
	parsed       *facts.File // outer, or inner while the latest pick is an inner symbol
	outer, inner *facts.File
	scanned      *source
	opening      *string
	snippets     map[snippetKey]*snippet
	byHash       map[*facts.File]map[string][]int
	finder       *finder
	versions     map[string]*version // by address
	present      *version
}

// draft returns the draft of the file that a request names.
func (b *builder) draft(name string, mayCreate bool) (*draft, error) {
	if name == "" {
		return nil, refusal.Invalid("the file is missing. Name it in \"file\".")
	}
	if d := b.byName[name]; d != nil {
		return d, nil
	}
	path, doc, err := b.p.Repo.Read(name)
	absent := mayCreate && errors.Is(err, repo.ErrNotFound)
	if absent {
		doc = text.Plain(nil)
	} else if err != nil {
		return nil, err
	}
	if b.byName[path] == nil {
		b.byName[path] = &draft{
			builder: b, path: path, doc: doc, absent: absent,
			versions: map[string]*version{}, present: &version{Reading: &edit.Reading{Path: path, Doc: doc}},
		}
		b.drafts, b.size = append(b.drafts, b.byName[path]), b.size+len(doc.Raw)
	}
	b.byName[name] = b.byName[path]
	return b.byName[path], edit.CheckSize(len(b.drafts), b.size)
}

func (b *builder) finish(guards api.Guards) (*edit.Plan, error) {
	for _, d := range b.drafts {
		imports, err := d.importEdits()
		if err != nil {
			return nil, err
		}
		for _, e := range imports {
			b.plan.Remarks = append(b.plan.Remarks, fmt.Sprintf("import at %s:%d: %s", d.path, d.doc.LineAt(e.Start), strings.Join(strings.Fields(e.New), " ")))
		}
		// Imports come first, so that they stand above code inserted at the same place.
		c := edit.Change{Path: d.path, Edits: slices.Concat(imports, d.edits, lineEdits(d.doc, append(d.blocks, d.removals()...), keepEnding))}
		if !d.absent {
			c.Base = d.doc
		}
		if d.outer != nil {
			c.Outline = d.outer.Outline
		}
		b.plan.Changes = append(b.plan.Changes, c)
	}
	return &b.plan, b.plan.Guard(guards)
}

func (d *draft) importEdits() ([]text.Edit, error) {
	if len(d.imports) == 0 {
		return nil, nil
	}
	if d.file().Parsed == nil || d.absent {
		return nil, d.refuse(api.InvalidRequest, "ctx cannot place imports in %s, which it has not parsed as source. Add them as lines.", d.path)
	}
	specs := make([]string, len(d.imports))
	for i, spec := range d.imports {
		specs[i] = edit.Normal(spec)
	}
	edits, err := d.file().Parsed.AddImports(specs)
	if err != nil {
		return nil, d.refuse(api.InvalidRequest, "%s.", strings.TrimSuffix(err.Error(), "."))
	}
	for i, e := range edits {
		edits[i] = edit.Fit(d.doc, e.Span, edit.Normal(e.New))
	}
	return edits, nil
}

func (d *draft) file() *facts.File {
	if d.parsed == nil {
		syntax.Follow(d.doc.Text)
		d.outer = lang.Parse(d.path, d.doc)
		d.parsed, d.byHash = d.outer, map[*facts.File]map[string][]int{}
	}
	return d.parsed
}

// replace adds an edit whose text has LF endings.
func (d *draft) replace(start, end int, s string) {
	d.edits = append(d.edits, edit.Fit(d.doc, text.Span{Start: start, End: end}, s))
}

func (d *draft) warn(format string, args ...any) {
	d.plan.Warnings = append(d.plan.Warnings, fmt.Sprintf(format, args...))
}

func (d *draft) refuse(code api.Code, format string, args ...any) *api.Refusal {
	e := refusal.New(code, format, args...)
	e.File = d.path
	return e
}

func (d *draft) needHash(field, name string) error {
	return d.refuse(api.InvalidRequest, "%s is missing, and it is the proof that %s was read. `%s` shows it.",
		field, name, text.Command("ctx", "read", d.path, "--symbol", name))
}

// pick returns the symbol that name and hash mean. A stale hash is refused with
// the symbol's present text, so that the retry needs no read.
func (d *draft) pick(name, hash string, lineHashes bool) (*facts.Symbol, error) {
	if f := d.file(); f.Parsed == nil && (f.Format == nil || f.Skipped != nil) {
		return nil, d.refuse(api.SymbolNotFound, "%s has no symbols, since ctx has not parsed it as source. Edit it with lines, or old and new.", d.path)
	}
	for _, d.parsed = range []*facts.File{d.outer, cmp.Or(d.inner, d.outer)} {
		if s := d.pickByHash(name, hash); s != nil {
			return s, nil
		}
	}
	f, i, err := symid.PickInner(d.outer, name, hash)
	if d.parsed = f; err == nil {
		if f != d.outer {
			d.inner, d.plan.Inner = f, true
		}
		return &f.Outline.Symbols[i], nil
	}
	if e := refusal.As(err); e.Code == api.StaleRead {
		first, last := e.Candidates[0], e.Candidates[len(e.Candidates)-1]
		e.Recovery = edit.Excerpt(d.p, d.path, d.doc, first.StartLine, last.EndLine, lineHashes)
	} else if e.Code == api.SymbolNotFound {
		e.Outline = d.outer.Outline.Entries(d.path)
	}
	return nil, err
}

// hashKeyDigits is the shortest prefix of a symbol hash that a request may give.
const hashKeyDigits = 4

// withHash lists the symbols whose hash starts as this one does.
func (d *draft) withHash(hash string) []int {
	f := d.file()
	if d.byHash == nil {
		d.byHash = map[*facts.File]map[string][]int{}
	}
	if d.byHash[f] == nil {
		d.byHash[f] = make(map[string][]int, len(f.Outline.Symbols))
		for i := range f.Outline.Symbols {
			key := f.Outline.Symbols[i].Hash[:hashKeyDigits]
			d.byHash[f][key] = append(d.byHash[f][key], i)
		}
	}
	return d.byHash[f][hash[:min(len(hash), hashKeyDigits)]]
}

// pickByHash looks only among the symbols that could have the hash, which keeps a large batch linear.
func (d *draft) pickByHash(name, hash string) *facts.Symbol {
	symbols := d.file().Outline.Symbols
	var few facts.Outline
	indexes := d.withHash(hash)
	for _, i := range indexes {
		few.Symbols = append(few.Symbols, symbols[i])
	}
	if i, err := symid.Pick(d.path, &few, name, hash); err == nil {
		return &symbols[indexes[i]]
	}
	return nil
}
