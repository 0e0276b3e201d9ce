package patch

import (
	"context"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/edit/hunk"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/project"
)

// The positions that need no symbol.
const (
	startOfFile  = "start-of-file"
	afterImports = "after-imports"
	endOfFile    = "end-of-file"
)

// Insert adds code at a position, with the file's indentation and blank lines.
func Insert(ctx context.Context, p *project.Project, req api.InsertRequest) (*api.EditResult, error) {
	return edit.Run(ctx, p, edit.Job{Format: "insert", DryRun: req.DryRun}, func() (*edit.Plan, error) {
		b := newBuilder(p)
		d, err := b.draft(req.File, false)
		if err != nil {
			return nil, err
		}
		d.imports = req.Imports
		if err := d.insert(req); err != nil {
			return nil, err
		}
		return b.finish(req.Guards)
	})
}

func (d *draft) insert(req api.InsertRequest) error {
	side, name, _ := strings.Cut(req.Position, ":")
	anchored := (side == "after" || side == "before") && name != ""
	switch fixed := []string{startOfFile, afterImports, endOfFile}; {
	case !anchored && !slices.Contains(fixed, req.Position):
		return refusal.Invalid("%q is no position.%s The positions are after:SYMBOL, before:SYMBOL, %s.",
			req.Position, refusal.DidYouMean(req.Position, fixed), strings.Join(fixed, ", "))
	case strings.TrimSpace(req.Body) == "":
		return refusal.Invalid("the body is empty. Give the code to insert; `ctx patch` adds imports alone.")
	case anchored && req.AnchorHash == "":
		return d.needHash("anchor_hash", name)
	case anchored:
		anchor, err := d.pick(name, req.AnchorHash, false)
		if err != nil {
			return err
		}
		return d.addBeside(anchor, side == "after", req.Body)
	case d.file().Parsed == nil:
		return d.insertText(req.Position, req.Body)
	case d.host() != nil:
		return d.insertInHost(req.Position, req.Body)
	}
	s, err := d.snippet(req.Body, nil)
	if err == nil {
		d.insertAtTop(req.Position, s)
	}
	return err
}

// addBeside adds body after or before a symbol or a section.
func (d *draft) addBeside(anchor *facts.Symbol, after bool, body string) error {
	if strings.TrimSpace(body) == "" {
		return refusal.Invalid("there is no code to add beside %s. Give it in before or after.", anchor.Qualified)
	}
	if d.isSection(anchor) {
		d.insertBesideSection(anchor, after, body)
		return nil
	}
	s, err := d.snippet(body, anchor)
	if err != nil {
		return err
	}
	if err := d.checkSpan(anchor, anchor.Decl.Start, ""); err != nil {
		return err
	}
	return d.insertBeside(anchor, after, s)
}

// insertText adds lines, as they are, to a file that has no structure.
func (d *draft) insertText(position, body string) error {
	at := d.doc.LineCount()
	switch position {
	case afterImports:
		return d.refuse(api.InvalidRequest, "%s has no imports, since ctx has not parsed it as source. Choose %s or %s, or patch a line.", d.path, startOfFile, endOfFile)
	case startOfFile:
		at = d.pinnedLines()
	}
	d.addLines(at, splitLines(body))
	return nil
}

// pinnedLines returns how many lines work only where they are: a shebang, an encoding line or an opening tag.
func (d *draft) pinnedLines() int {
	pinned := 0
	for n := 1; n <= min(2, d.doc.LineCount()); n++ {
		line := string(d.doc.Line(n))
		opens := n == 1 && strings.HasPrefix(line, "#!") && !strings.HasPrefix(line, "#![") || strings.HasPrefix(line, "<?")
		if opens || strings.HasPrefix(line, "#") && (strings.Contains(line, "coding:") || strings.Contains(line, "coding=")) {
			pinned = n
		}
	}
	return pinned
}

// insertAtTop adds code at the top level of a source file.
func (d *draft) insertAtTop(position string, s *snippet) {
	parsed := d.file().Parsed
	var at int
	switch {
	case position == endOfFile && d.layout().CodeEnd != nil:
		at = d.layout().CodeEnd(edit.Lines(d.doc))
	case position == endOfFile:
		at = d.doc.LineCount()
	case position == startOfFile && s.isRemark(): // a header, which may stand above everything
		at = d.pinnedLines()
	case position == startOfFile && (len(s.symbols) == 0 || !d.layout().ImportsFirst):
		at = d.boundary(parsed.PreambleEnd())
	default:
		at = d.boundary(parsed.ImportsEnd())
	}
	if s.depth("") != "" {
		d.warn("the body is indented, but %s is at the top level of %s; after:SYMBOL adds a member", position, d.path)
	}
	d.insertLines(at-d.blankAbove(at), "", s, "")
}

// boundary returns the number of lines above offset, which starts a line or ends the file.
func (d *draft) boundary(offset int) int {
	if offset == 0 {
		return 0
	}
	return d.doc.LineAt(offset - 1)
}

// insertLines adds s below the first at lines, of which the last is not blank.
// Blank lines that follow stay, on whichever side of s they are needed.
func (d *draft) insertLines(at int, indent string, s *snippet, separator string) {
	first, last := statement, statement
	if n := len(s.symbols); n > 0 {
		first, last = weigh(&s.symbols[0]), weigh(&s.symbols[n-1])
	} else if separator != "" {
		first, last = oneLiner, oneLiner
	}
	nested, existing := indent != "", d.blankBelow(at)
	above, below := 0, 0
	if at > 0 && d.depthOf(at-1) >= len(indent) && !d.isOuter(at-1) { // nothing is added below a line that opens the block
		above = d.gap(weigh(d.neighbour(at, indent)), first, nested)
	} else if at > 0 && !d.isOuter(at-1) {
		above = existing
	}
	if next := at + existing; next < d.doc.LineCount() && d.depthOf(next) >= len(indent) && !d.isOuter(next) {
		below = max(0, d.gap(last, weigh(d.neighbour(next+1, indent)), nested)-existing)
	}
	if at == 0 && existing == 0 && s.isRemark() && d.layout().FileDoc {
		below = 1 // or it would become the file's documentation
	}
	lines := strings.Split(indent+d.render(s, indent, separator), "\n")
	d.addLines(at, slices.Concat(make([]string, above), lines, make([]string, below)))
}

// addLines inserts lines below the first at lines of the file.
func (d *draft) addLines(at int, lines []string) {
	d.blocks = append(d.blocks, block{Block: hunk.Block{First: at, End: at, New: lines}})
}

// neighbour returns the outermost symbol with this indentation that has a line, or nil.
func (d *draft) neighbour(line int, indent string) *facts.Symbol {
	symbols := d.file().Outline.Symbols
	for i := range symbols {
		if s := &symbols[i]; s.StartLine <= line && line <= s.EndLine && d.source().indentAt(s.Span.Start) == indent {
			return s
		}
	}
	return nil
}

// render returns s as it is to stand at indent, its code ending in separator.
func (d *draft) render(s *snippet, indent, separator string) string {
	in := s.indenter(indent, d.source().step(d.source().whole()))
	end := len(s.text)
	if c, ok := s.commentAt(end - 1); ok {
		end = s.skipBack(c.Start, spaces)
	}
	if end == 0 || strings.HasSuffix(s.text[:end], separator) {
		return in.render(s.skip(0, blanks), len(s.text))
	}
	return in.render(s.skip(0, blanks), end) + separator + in.render(end, len(s.text))
}
