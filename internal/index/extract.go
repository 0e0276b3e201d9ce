package index

import (
	"crypto/sha1"
	"path"
	"sort"
	"strconv"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/index/discover"
	"github.com/ctx/ctx/internal/index/segment"
	"github.com/ctx/ctx/internal/index/terms"
)

// contentID is git's id for raw, so that a commit's files are found in the index without reading them.
func contentID(raw []byte) string {
	h := sha1.New()
	h.Write([]byte("blob " + strconv.Itoa(len(raw)) + "\x00"))
	h.Write(raw)
	return string(h.Sum(nil))
}

// variant is all that extraction knows of a file besides its content.
func variant(f *discover.File) string {
	if f.Forced {
		return "!" + path.Ext(f.Path)
	}
	return path.Ext(f.Path)
}

// An extractor turns content into a document. It keeps its buffers between files.
type extractor struct {
	edited         bool // its files have just changed, and are likely to again
	outline, links wire.Writer
	hits           []segment.Hit
	counter        terms.Counter
}

// extract leaves the document's parts in e until the next call.
func (e *extractor) extract(selector *discover.Selector, f *discover.File, key segment.Key, raw []byte) segment.Document {
	e.outline.Buf, e.links.Buf, e.hits = e.outline.Buf[:0], e.links.Buf[:0], e.hits[:0]
	d := segment.Document{Key: key, Size: len(raw)}
	doc, err := selector.Languages.Decode(f.Path, raw)
	if err != nil {
		d.Skipped = string(api.SkipBinary)
		return d
	}
	if why := selector.ByContent(f.Path, doc.Text); why != "" && !f.Forced {
		d.Skipped = string(why)
		return d
	}
	if e.edited {
		syntax.Follow(doc.Text)
	}
	file := selector.Languages.Parse(f.Path, doc)
	if file.Skipped != nil {
		d.Skipped = file.Skipped.Error()
		return d
	}
	d.Tokens, d.Symbols, d.Broken = tokencount.Estimate(string(doc.Text)), len(file.Outline.Symbols), len(file.Outline.Errors) > 0
	encodeOutline(&e.outline, file.Outline)
	if linker, ok := file.Parsed.(facts.Linker); ok {
		links := linker.Links(file.Outline)
		links.Encode(&e.links)
		for name := range links.Names() {
			e.hits = append(e.hits, segment.Hit{Term: terms.Name(terms.Mention, name)})
		}
	}
	d.Norms = e.addUnits(file)
	return d
}

// addUnits posts the terms of each symbol and of the text outside them, and returns their norms.
func (e *extractor) addUnits(file *facts.File) string {
	var literals []facts.Literal
	if file.Parsed != nil {
		literals = file.Parsed.Literals()
	}
	var norms []byte
	for n := facts.ModuleIndex; n < len(file.Outline.Symbols); n++ {
		unit := int32(n + 1)
		e.counter.Reset()
		for _, span := range file.Outline.OwnSpans(n, len(file.Doc.Text)) {
			e.count(file.Doc.Text, span, literals)
		}
		if n != facts.ModuleIndex {
			name := file.Outline.Symbols[n].Name
			e.counter.Mark([]byte(name), terms.InName)
			e.hits = append(e.hits, segment.Hit{Term: terms.Name(terms.Definition, name), Unit: unit})
		}
		var squares [2]float32
		for _, c := range e.counter.Counts() {
			u := useOf(c)
			squares[c.Term.Kind()] += u.damped() * u.damped()
			e.hits = append(e.hits, segment.Hit{Term: c.Term, Unit: unit, Use: uint8(u)})
		}
		norms = append(norms, encodeNorm(squares[terms.Word]), encodeNorm(squares[terms.Identifier]))
	}
	return string(norms)
}

// count adds the terms of one span of src, each with the place that literals give it.
func (e *extractor) count(src []byte, span text.Span, literals []facts.Literal) {
	first := sort.Search(len(literals), func(i int) bool { return literals[i].Span.End > span.Start })
	for _, l := range literals[first:] {
		if l.Span.Start >= span.End {
			break
		}
		start, end, place := max(l.Span.Start, span.Start), min(l.Span.End, span.End), terms.InComment
		if l.Kind == facts.String {
			place = terms.InString
		}
		e.counter.Add(src[span.Start:start], terms.InCode)
		e.counter.Add(src[start:max(start, end)], place)
		span.Start = max(start, end)
	}
	e.counter.Add(span.Of(src), terms.InCode)
}
