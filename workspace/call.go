package workspace

import (
	"context"
	"errors"
	"reflect"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/prove/retention"
)

// maxTries bounds how often an operation starts again because files change under it.
const maxTries = 4

// call is the one way into an operation. It validates the request, reads the settings afresh,
// recovers from a crash, and masks the secrets in whatever comes back.
func call[Request, Result any](ctx context.Context, w *Workspace,
	operation func(context.Context, *project.Project, Request) (*Result, error), req Request,
) (*Result, error) {
	if err := api.Validate(req); err != nil {
		return nil, err
	}
	p, err := project.Open(w.root, w.options)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	// An edit recovers again under its lock, and fails there. Reading goes on, as in a read-only checkout it must.
	if err := edit.Recover(ctx, p); err != nil {
		p.Warn("an interrupted edit could not be finished or undone: " + err.Error())
	}
	result, err := operation(ctx, p, req)
	// Every edit and every run leaves evidence, so an operation that stored none can be repeated.
	for try := 1; try < maxTries && errors.Is(err, index.ErrChanged) && p.Store.Written() == 0; try++ {
		result, err = operation(ctx, p, req)
	}
	retention.Tend(ctx, p, p.Store.Written())
	if refused := refusal.As(err); refused != nil {
		mask(p, reflect.ValueOf(refused))
		return nil, refused
	}
	mask(p, reflect.ValueOf(result))
	return result, p.Store.Explain(err)
}

// mask redacts every string that v reaches, but for fields tagged mask:"-".
func mask(p *project.Project, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if masked := p.Redactor.Mask(v.String()); masked != v.String() && v.CanSet() {
			v.SetString(masked)
		}
	case reflect.Pointer:
		mask(p, v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			for i := range v.Len() {
				mask(p, v.Index(i))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); (f.IsExported() || f.Anonymous) && f.Tag.Get("mask") != "-" {
				mask(p, v.Field(i))
			}
		}
	default:
	}
}
