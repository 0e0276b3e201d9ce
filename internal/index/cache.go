package index

import (
	"os"

	"github.com/ctx/ctx/internal/base/wire"
	"github.com/ctx/ctx/internal/store"
)

// cachePath names a file among the caches of this build of ctx, which are removed together.
func (x *Index) cachePath(name string) string { return x.Store.Path("cache", buildID(), name) }

// Recall returns a reader of the named cache if it is whole, and this build of ctx kept it under key.
func (x *Index) Recall(name, key string) (*wire.Reader, bool) {
	data, err := os.ReadFile(x.cachePath(name))
	if err != nil {
		return nil, false
	}
	content, err := wire.Unseal(data)
	r := wire.NewReader(content)
	return r, err == nil && r.String() == key
}

// Keep replaces the named cache if it can: without one, the work is only done again.
func (x *Index) Keep(name, key string, encode func(*wire.Writer)) {
	var w wire.Writer
	w.String(key)
	encode(&w)
	w.Seal(0)
	if x.Store.Prepare() == nil {
		_ = store.WriteFile(x.cachePath(name), w.Buf)
	}
}
