package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/proc"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
)

// files maps paths to their contents. A file that does not exist is nil.
type files map[string]*file

type file struct {
	src  []byte
	mode fs.FileMode
}

func (f *file) equal(g *file) bool {
	return f == g || f != nil && g != nil && bytes.Equal(f.src, g.src)
}

// A checkout is the repository under test.
type checkout struct {
	dir, state string
	binary     string
	original   files // all that git tracks, as they were at the start
	changed    files // those that have been written since
	drawn      int   // how many renames have been sampled
}

func openCheckout(ctx context.Context, dir string) (*checkout, error) {
	c := &checkout{dir: dir, binary: *binary, original: files{}, changed: files{}}
	listed, err := proc.Run(ctx, proc.Spec{Argv: []string{"git", "ls-files", "-z"}, Dir: dir, MaxOutput: 1 << 28})
	if err != nil || !listed.OK() {
		return nil, errors.Join(fmt.Errorf("%s is no git checkout", dir), err)
	}
	for name := range strings.SplitSeq(string(listed.Stdout), "\x00") {
		if c.original[name], err = c.read(name); err != nil {
			return nil, err
		}
	}
	if filepath.Base(c.binary) != c.binary {
		if c.binary, err = filepath.Abs(c.binary); err != nil {
			return nil, err
		}
	}
	c.state, err = os.MkdirTemp("", "ctx-rename-")
	return c, err
}

func (c *checkout) close() error { return errors.Join(c.show(), os.RemoveAll(c.state)) }

// read returns nil for what is no regular file.
func (c *checkout) read(name string) (*file, error) {
	info, err := os.Lstat(filepath.Join(c.dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	src, err := os.ReadFile(filepath.Join(c.dir, name))
	return &file{src, info.Mode()}, err
}

// sources lists the files below -under that are in a known language, and neither tests nor generated.
func (c *checkout) sources() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.original)), func(name string) bool {
		l := lang.For(name)
		return c.original[name] == nil || l == nil || l.IsTest(name) || isGenerated(c.original[name].src) ||
			*under != "." && !strings.HasPrefix(name, path.Clean(*under)+"/")
	})
}

func isGenerated(src []byte) bool {
	return bytes.Contains(src[:min(len(src), 500)], []byte("DO NOT EDIT"))
}

// show makes the tree the original one with the layers laid over it in order.
func (c *checkout) show(layers ...files) (err error) {
	want := files{}
	for name := range c.changed {
		want[name] = c.original[name]
	}
	for _, layer := range layers {
		maps.Copy(want, layer)
	}
	for name, f := range want {
		if now, known := c.changed[name]; !known || !now.equal(f) {
			c.changed[name], err = f, errors.Join(err, c.write(name, f))
		}
	}
	return err
}

// write puts a file on disk, or removes it with the folders that this empties.
func (c *checkout) write(name string, f *file) error {
	full := filepath.Join(c.dir, name)
	if f != nil {
		return errors.Join(os.MkdirAll(filepath.Dir(full), 0o755), os.WriteFile(full, f.src, f.mode))
	}
	if err := os.Remove(full); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "." && os.Remove(filepath.Join(c.dir, dir)) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

// An answer is what ctx printed.
type answer struct {
	OK      bool
	Sites   []api.Site
	Files   []api.EditedFile
	Outcome string
	Error   failure
	took    time.Duration
	written files
}

type failure struct{ api.Refusal }

func (f failure) String() string {
	if len(f.Sites) > 0 {
		return fmt.Sprintf("%s at %d sites, first %s:%d: %s", f.Code, len(f.Sites), f.File, f.Line, f.Sites[0].Text)
	}
	return strings.TrimSpace(string(f.Code) + " " + f.Message)
}

// call runs ctx in the checkout, and records what it wrote. A refusal is no error.
func (c *checkout) call(ctx context.Context, args ...string) (answer, error) {
	argv := append([]string{c.binary, "--json"}, args...)
	// An interrupt waits for the edit, so that it is known what to put back.
	ran, err := proc.Run(context.WithoutCancel(ctx), proc.Spec{Argv: argv, Dir: c.dir, Env: []string{"CTX_STATE_HOME=" + c.state}, MaxOutput: 1 << 28})
	a := answer{took: ran.Duration, written: files{}}
	if err != nil || json.Unmarshal(ran.Stdout, &a) != nil || ran.ExitCode != 0 && ran.ExitCode != 2 {
		return a, errors.Join(fmt.Errorf("%s failed: %s%s", text.Command(argv...), ran.Stdout, ran.Stderr), err)
	}
	for _, f := range a.Files {
		for _, name := range []string{f.Path, f.MovedFrom} {
			if name == "" || a.Outcome != api.EditApplied {
				continue
			}
			if a.written[name], err = c.read(name); err != nil {
				return a, err
			}
		}
	}
	maps.Copy(c.changed, a.written)
	return a, ctx.Err()
}
