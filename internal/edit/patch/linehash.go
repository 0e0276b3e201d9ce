package patch

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/symid"
	"github.com/ctx/ctx/internal/lang"
)

// A lineHash names a line of some version of a file. line is 0 for a bare hash.
type lineHash struct {
	line   int
	digits string
}

func parseLineHash(s string) (lineHash, error) {
	var h lineHash
	var err error
	number, digits, numbered := strings.Cut(strings.TrimSuffix(strings.TrimSpace(s), "|"), ":")
	if numbered {
		h.line, err = strconv.Atoi(number)
	} else {
		digits = number
	}
	if h.digits = strings.ToLower(digits); err != nil || numbered && h.line < 1 || len(digits) < 2 || !text.IsHex(digits) {
		return h, refusal.Invalid("%q is no line hash. Write it as `ctx read --line-hashes` shows it, such as 12:a3f2.", s)
	}
	return h, nil
}

func (h lineHash) String() string {
	if h.line == 0 {
		return h.digits
	}
	return strconv.Itoa(h.line) + ":" + h.digits
}

type hashRange struct{ first, last lineHash }

// A lineRange is 1-based lines, both included.
type lineRange struct{ first, last int }

// A version is a file as a read showed it.
type version struct {
	*edit.Reading
	sums []summedLine // sorted; made for the first bare hash
	file *facts.File
}

type summedLine struct {
	sum  string
	line int
}

// lines returns the lines that h may name.
func (v *version) lines(h lineHash) []int {
	if h.line > 0 {
		if h.line <= v.Doc.LineCount() && strings.HasPrefix(v.Doc.LineSum(h.line), h.digits) {
			return []int{h.line}
		}
		return nil
	}
	if v.sums == nil {
		for n := 1; n <= v.Doc.LineCount(); n++ {
			v.sums = append(v.sums, summedLine{v.Doc.LineSum(n), n})
		}
		slices.SortFunc(v.sums, func(a, b summedLine) int { return strings.Compare(a.sum, b.sum) })
	}
	var lines []int
	i, _ := slices.BinarySearchFunc(v.sums, h.digits, func(s summedLine, digits string) int { return strings.Compare(s.sum, digits) })
	for ; i < len(v.sums) && strings.HasPrefix(v.sums[i].sum, h.digits); i++ {
		lines = append(lines, v.sums[i].line)
	}
	slices.Sort(lines)
	return lines
}

// A hashResolver finds what line hashes mean now. A short hash is only a name:
// it is looked up in the versions that were shown, and the line is followed from there.
type hashResolver struct {
	*draft
	symbol *facts.Symbol // nil for the whole file
	shown  []*version    // newest first
	pinned bool          // the request named the snapshot
	scopes map[*version]lineRange
}

func (d *draft) newHashResolver(symbol *facts.Symbol, snapshot string, ranges []hashRange) (*hashResolver, error) {
	r := &hashResolver{draft: d, symbol: symbol, pinned: snapshot != "", scopes: map[*version]lineRange{}}
	if r.pinned {
		v, err := d.version(snapshot)
		r.shown = []*version{v}
		return r, err
	}
	for _, ref := range d.p.Store.Shown(d.path) {
		if v, err := d.version(string(ref)); err == nil { // or it was collected
			r.shown = append(r.shown, v)
		}
	}
	// The hashes of one request mostly come from one read, which rules the others out.
	complete := slices.DeleteFunc(slices.Clone(r.shown), func(v *version) bool {
		return slices.ContainsFunc(ranges, func(h hashRange) bool { return !r.knows(v, h) })
	})
	if len(complete) > 0 {
		r.shown = complete
	}
	return r, nil
}

func (d *draft) version(address string) (*version, error) {
	if v := d.versions[address]; v != nil {
		return v, nil
	}
	reading, err := edit.LoadReading(d.p, address)
	if err != nil {
		return nil, err
	}
	if err := reading.CheckPath(d.path); err != nil {
		return nil, err
	}
	d.versions[address] = &version{Reading: reading}
	return d.versions[address], nil
}

// scope returns the lines of v that hashes may name: all, or those of the symbol if v has it unchanged.
func (r *hashResolver) scope(v *version) lineRange {
	if r.symbol == nil {
		return lineRange{1, v.Doc.LineCount()}
	}
	if v.file == nil {
		if v.file = r.outer; !bytes.Equal(v.Doc.Text, r.doc.Text) {
			v.file = lang.Parse(r.path, v.Doc)
		}
	}
	if v.file == r.outer {
		return lineRange{r.symbol.StartLine, r.symbol.EndLine}
	}
	if _, known := r.scopes[v]; !known {
		r.scopes[v] = lineRange{}
		if f, i, err := symid.PickInner(v.file, r.symbol.Qualified, r.symbol.Hash); err == nil {
			r.scopes[v] = lineRange{f.Outline.Symbols[i].StartLine, f.Outline.Symbols[i].EndLine}
		}
	}
	return r.scopes[v]
}

func (r *hashResolver) lookUp(v *version, h lineHash) []int {
	return slices.DeleteFunc(v.lines(h), func(n int) bool { s := r.scope(v); return n < s.first || n > s.last })
}

func (r *hashResolver) knows(v *version, h hashRange) bool {
	return len(r.lookUp(v, h.first)) > 0 && len(r.lookUp(v, h.last)) > 0
}

// resolve returns the present lines of h, if every version that knows it agrees.
func (r *hashResolver) resolve(h hashRange) (lineRange, error) {
	knowing := slices.DeleteFunc(slices.Clone(r.shown), func(v *version) bool { return !r.knows(v, h) })
	if len(knowing) == 0 && !r.pinned && h.first.line > 0 && h.last.line > 0 {
		// With its number, a hash can be checked against the file itself.
		if r.knows(r.present, h) {
			knowing = append(knowing, r.present)
		}
	}
	if len(knowing) == 0 {
		return lineRange{}, r.unknown(h.first)
	}
	at, err := r.follow(knowing[0], h)
	if err != nil {
		return at, err
	}
	for _, v := range knowing[1:] {
		if other, err := r.follow(v, h); err != nil || other != at {
			return at, r.disagreement(h.first, knowing)
		}
	}
	return at, nil
}

// follow returns where the lines that h names in v are now.
func (r *hashResolver) follow(v *version, h hashRange) (lineRange, error) {
	var ends [2]int
	for i, end := range []lineHash{h.first, h.last} {
		lines := r.lookUp(v, end)
		if len(lines) > 1 {
			return lineRange{}, r.tooShort(v, end, lines)
		}
		ends[i] = lines[0]
	}
	if ends[1] < ends[0] {
		return lineRange{}, r.refuse(api.InvalidRequest, "through names line %d, above line %d. Give the first line in hash.", ends[1], ends[0])
	}
	if r.symbol != nil {
		shift := r.symbol.StartLine - r.scope(v).first
		return lineRange{ends[0] + shift, ends[1] + shift}, nil
	}
	first, err := v.Find(r.p, r.doc, ends[0], ends[1])
	return lineRange{first, first + ends[1] - ends[0]}, err
}

func (r *hashResolver) unknown(h lineHash) error {
	where, around := r.path, lineRange{cmp.Or(h.line, 1), cmp.Or(h.line, r.doc.LineCount())}
	if r.symbol != nil {
		where, around = r.symbol.Qualified+" in "+r.path, lineRange{r.symbol.StartLine, r.symbol.EndLine}
	}
	return edit.Stale(r.p, r.path, r.doc, around.first, around.last, "no line of %s was shown with the hash %s.", where, h)
}

func (r *hashResolver) tooShort(v *version, h lineHash, lines []int) error {
	e := r.refuse(api.AmbiguousTarget, "the hash %s fits %d lines of %s. Give it with its line number, as in 12:a3f2.", h, len(lines), r.path)
	hashes, shown := v.Doc.LineHashes(), r.p.Shown(v.Doc)
	for _, n := range lines[:min(len(lines), maxCandidates)] {
		e.Candidates = append(e.Candidates, api.Candidate{Hash: lineHash{n, hashes.Of(n)}.String(), StartLine: n, EndLine: n, Text: quoteLine(shown, n)})
	}
	return e
}

func (r *hashResolver) disagreement(h lineHash, knowing []*version) error {
	e := r.refuse(api.AmbiguousTarget, "%s was read more than once, and the hash %s names different lines in those reads. "+
		"Pass the one that you mean as snapshot; the latest is %s.", r.path, h, knowing[0].Ref)
	for _, v := range knowing {
		n := r.lookUp(v, h)[0]
		e.Candidates = append(e.Candidates, api.Candidate{ID: string(v.Ref), StartLine: n, EndLine: n, Text: quoteLine(r.p.Shown(v.Doc), n)})
	}
	return e
}

// maxCandidates is as many places as a refusal lists.
const maxCandidates = 10

// quoteLine returns line n for a refusal, or nothing if it is too long to help.
func quoteLine(shown *text.Doc, n int) string {
	const maxLength = 200
	if line := bytes.TrimSpace(shown.Line(n)); len(line) <= maxLength {
		return string(line)
	}
	return ""
}
