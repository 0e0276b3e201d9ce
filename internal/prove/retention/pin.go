package retention

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/store"
)

// pinsDir holds an empty file, named KIND-DIGITS, for each pin.
const pinsDir = "pins"

// Pin keeps an object, and all that it cites, whatever its age.
func Pin(ctx context.Context, p *project.Project, req api.PinRequest) (*api.PinResult, error) {
	result := &api.PinResult{Pins: []string{}}
	if req.Address != "" || req.Remove {
		address, _, _ := strings.Cut(req.Address, "#")
		ref, err := p.Store.Resolve(address)
		if err == nil {
			err = setPin(ctx, p.Store, ref, !req.Remove)
		}
		if err != nil {
			return nil, err
		}
		result.Address = string(ref)
	}
	pins, err := pinned(os.DirFS(p.Store.Path()))
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		failed.Path = p.Store.Path(failed.Path)
	}
	for _, ref := range pins {
		result.Pins = append(result.Pins, string(ref))
	}
	return result, err
}

func setPin(ctx context.Context, s *store.Store, ref api.Ref, pin bool) error {
	unlock, err := s.Lock(ctx, lockName)
	if err != nil {
		return err
	}
	defer unlock()
	name := s.Path(pinsDir, strings.Replace(string(ref), ":", "-", 1))
	if pin {
		if _, _, err := s.Get(string(ref)); err != nil {
			return err
		}
		return store.WriteFile(name, nil)
	}
	if err = os.Remove(name); err != nil && unlessGone(err) == nil {
		return refusal.Invalid("%s is not pinned. `ctx pin` lists what is.", ref)
	}
	return err
}

func pinned(state fs.FS) ([]api.Ref, error) {
	entries, err := fs.ReadDir(state, pinsDir)
	var refs []api.Ref
	for _, entry := range entries {
		if kind, sum, _ := strings.Cut(entry.Name(), "-"); slices.Contains(store.Kinds(), store.Kind(kind)) {
			refs = append(refs, store.Kind(kind).Ref(sum))
		}
	}
	return refs, unlessGone(err)
}
