package index

import (
	"context"
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/index/discover"
)

// A FileID is a file's position in its view, which is in path order.
type FileID int32

// A Sym is one symbol of a view.
type Sym struct {
	File FileID
	N    int // an index into Outline.Symbols, or facts.ModuleIndex
}

// Compare orders symbols by path and position.
func (s Sym) Compare(other Sym) int {
	if s.File != other.File {
		return int(s.File - other.File)
	}
	return s.N - other.N
}

// A File is what is known of a file without reading its facts.
type File struct {
	Path     string
	Language string // facts.Plain for text in no supported language
	Family   string // the same for languages that link with each other; facts.Plain for text
	Size     int
	Tokens   int
	Symbols  int
	Test     bool // it holds tests, by its language's convention
	Broken   bool // it has syntax errors
}

// A View is one tree, frozen: the working tree, a commit, or either with edits
// laid over it. It loads facts on demand and is safe for concurrent use. What it
// returns is shared, and must not be changed.
type View struct {
	*layout
	index *Index
	read  func(*discover.File) ([]byte, error)

	content atomic.Pointer[content]
	healing sync.Once
	slots   slots
	// revealed describes the files whose outlines have inner symbols besides those of the index.
	revealed map[FileID]*File
}

// A layout is the part of a view that follows from a listing and a manifest. Views may share it.
type layout struct {
	listing *discover.Listing // all candidates, of which the view has those at positions
	at      []int32
	broken  []FileID
	files   []atomic.Pointer[File] // made on demand
	skips   func() []api.SkippedPath
	stored  *content
}

// content is where a view's facts lie. It is replaced if it proves damaged.
type content struct {
	*manifest // with one entry for each of the listing
	owners    func() *owners
}

func newLayout(listing *discover.Listing, m *manifest) *layout {
	l := &layout{listing: listing, at: make([]int32, 0, len(m.entries))}
	var byContent []api.SkippedPath
	for i := range m.entries {
		switch e := &m.entries[i]; {
		case e.part == nil:
			byContent = append(byContent, api.SkippedPath{Path: e.path, Reason: api.SkipUnreadable})
		case e.Skipped != "":
			byContent = append(byContent, api.SkippedPath{Path: e.path, Reason: api.SkipReason(e.Skipped)})
		default:
			if e.Broken {
				l.broken = append(l.broken, FileID(len(l.at)))
			}
			l.at = append(l.at, int32(i))
		}
	}
	l.skips = sync.OnceValue(func() []api.SkippedPath {
		skips := slices.Concat(listing.Skips, byContent)
		slices.SortFunc(skips, func(a, b api.SkippedPath) int { return strings.Compare(a.Path, b.Path) })
		return slices.CompactFunc(skips, func(a, b api.SkippedPath) bool { return a.Path == b.Path })
	})
	l.files, l.stored = make([]atomic.Pointer[File], len(l.at)), l.contentIn(m)
	return l
}

func (l *layout) contentIn(m *manifest) *content {
	return &content{m, sync.OnceValue(func() *owners { return l.ownersIn(m) })}
}

func (l *layout) view(x *Index, read func(*discover.File) ([]byte, error)) *View {
	v := &View{layout: l, index: x, read: read, slots: newSlots(len(l.at))}
	v.content.Store(l.stored)
	return v
}

// Languages returns the languages that the view was read in.
func (v *View) Languages() facts.Languages { return v.index.Selector.Languages }

// heal extracts every file again, in memory, and leaves the saved index to be
// rebuilt. A file that has changed since the view was made keeps its old place.
func (v *View) heal() {
	v.healing.Do(func() {
		v.index.discard()
		old := v.content.Load()
		b := &build{selector: v.index.Selector, files: v.listing.Files, entries: blankEntries(v.listing.Files), read: v.read, progress: v.index.Progress}
		_ = b.run(context.Background())
		for i := range b.entries {
			if b.entries[i].Key != old.entries[i].Key {
				b.entries[i] = old.entries[i]
			}
		}
		v.content.Store(v.contentIn(&manifest{b.parts, b.entries}))
	})
}

func (v *View) entry(id FileID) *entry { return &v.content.Load().entries[v.at[id]] }

// Len returns the number of files.
func (v *View) Len() int { return len(v.at) }

// Path returns the path of a file.
func (v *View) Path(id FileID) string { return v.listing.Files[v.at[id]].Path }

// SameFacts reports whether two views are known to have the same files with the same facts.
func (v *View) SameFacts(other *View) bool {
	return v.layout == other.layout && v.revealed == nil && other.revealed == nil
}

// File describes a file.
func (v *View) File(id FileID) *File {
	if f := v.revealed[id]; f != nil {
		return f
	}
	if f := v.files[id].Load(); f != nil {
		return f
	}
	e := v.entry(id)
	f := &File{Path: e.path, Language: facts.Plain, Family: facts.Plain, Size: e.Size, Tokens: e.Tokens, Symbols: e.Symbols, Broken: e.Broken}
	if l := v.Languages().For(e.path); l != nil {
		f.Language, f.Family, f.Test = l.Name(), l.Family(), l.IsTest(e.path)
	}
	v.files[id].CompareAndSwap(nil, f)
	return v.files[id].Load()
}

// Broken lists the files that have syntax errors.
func (v *View) Broken() []FileID { return v.broken }

// SameContent reports whether a file has the bytes that a file of another view has.
func (v *View) SameContent(id FileID, other *View, otherID FileID) bool {
	return v.entry(id).Key.Content == other.entry(otherID).Key.Content
}

// Skipped lists, by path, the files and folders that are not in the view, and why.
func (v *View) Skipped() []api.SkippedPath { return v.skips() }

// WhySkipped says why the file at path is not in the view, or returns "" if no skip covers it.
func (v *View) WhySkipped(path string) api.SkipReason {
	skips := v.Skipped()
	i := sort.Search(len(skips), func(i int) bool { return skips[i].Path > path }) - 1
	if i >= 0 && (skips[i].Path == path || strings.HasSuffix(skips[i].Path, "/") && strings.HasPrefix(path, skips[i].Path)) {
		return skips[i].Reason
	}
	return ""
}

func (v *View) search(path string) FileID {
	return FileID(sort.Search(v.Len(), func(i int) bool { return v.Path(FileID(i)) >= path }))
}

// Lookup returns the file at a clean path.
func (v *View) Lookup(path string) (FileID, bool) {
	id := v.search(path)
	return id, int(id) < v.Len() && v.Path(id) == path
}

// Under returns the range of the files at any depth below dir. The root is "" or ".".
func (v *View) Under(dir string) (first, end FileID) {
	if dir = strings.TrimSuffix(dir, "/"); dir == "" || dir == "." {
		return 0, FileID(v.Len())
	}
	return v.search(dir + "/"), v.search(dir + "0") // '0' follows '/'
}

// InDir lists the files that lie directly in dir.
func (v *View) InDir(dir string) []FileID {
	skip := len(strings.TrimSuffix(dir, "/")) + 1
	if dir == "" || dir == "." {
		skip = 0
	}
	var files []FileID
	for id, end := v.Under(dir); id < end; {
		if slash := strings.IndexByte(v.Path(id)[skip:], '/'); slash >= 0 {
			_, id = v.Under(v.Path(id)[:skip+slash])
		} else {
			files, id = append(files, id), id+1
		}
	}
	return files
}

// load returns what a slot holds, filling it from the file's entry if it is empty.
func load[T any](v *View, id FileID, slot *atomic.Pointer[T], get func(*entry) (*T, error)) *T {
	if value := slot.Load(); value != nil {
		return value
	}
	value, err := get(v.entry(id))
	if err != nil {
		v.heal()
		value, _ = get(v.entry(id))
	}
	slot.CompareAndSwap(nil, value)
	return slot.Load()
}

// Outline returns the structure of a file.
func (v *View) Outline(id FileID) *facts.Outline {
	return load(v, id, &v.slots.of(id).outline, func(e *entry) (*facts.Outline, error) {
		return e.part.outlines.get(&e.located, e.Outline, decodeOutline)
	})
}

// Links returns what a file declares and uses. They are empty for plain text.
func (v *View) Links(id FileID) *facts.Links {
	return load(v, id, &v.slots.of(id).links, func(e *entry) (*facts.Links, error) {
		return e.part.links.get(&e.located, e.Links, facts.DecodeLinks)
	})
}

// Symbol returns a symbol. For the code outside every symbol it has a name and a kind, but no span.
func (v *View) Symbol(s Sym) *facts.Symbol {
	if s.N == facts.ModuleIndex {
		return &facts.Symbol{Name: facts.ModuleName, Qualified: facts.ModuleName, Kind: api.KindModule, Parent: facts.ModuleIndex}
	}
	return &v.Outline(s.File).Symbols[s.N]
}

// ID returns the id of a symbol.
func (v *View) ID(s Sym) string { return facts.ID(v.Path(s.File), v.Symbol(s).Qualified) }

// ErrChanged is in the chain of the refusal for a file that changed after the
// view was made. An operation that only reads can simply start again.
var ErrChanged = errors.New("the file changed during the operation")

// Source returns the text that a file's facts were extracted from. It is hashed, not trusted by its stamp.
func (v *View) Source(id FileID) (*text.Doc, error) {
	if doc := v.slots.of(id).source.Load(); doc != nil {
		return doc, nil
	}
	raw, err := v.Bytes(id)
	if err != nil {
		return nil, err
	}
	doc, err := v.index.Repo.Decode(v.Path(id), raw)
	if err == nil {
		v.slots.of(id).source.Store(doc)
	}
	return doc, err
}

// Bytes is Source without decoding and without keeping it, for passes over many files.
func (v *View) Bytes(id FileID) ([]byte, error) {
	f := &v.listing.Files[v.at[id]]
	raw, err := v.read(f)
	if f.Blob != "" || err != nil && refusal.As(err) == nil || err == nil && contentID(raw) == v.entry(id).Key.Content {
		return raw, err
	}
	v.index.distrust(f.Path)
	stale := refusal.New(api.StaleRead, "%s changed while ctx was reading it. Repeat the command.", f.Path)
	stale.File = f.Path
	return nil, errors.Join(stale, ErrChanged)
}
