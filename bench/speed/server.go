//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
)

// server times compile through MCP, from the call until the client has decoded the answer.
func (b *bench) server(label string, t tree, runs int) {
	cmd := b.command(t.dir, b.ctx, "mcp")
	answers := &stampedReader{ReadCloser: check(cmd.StdoutPipe())}
	transport := &mcp.IOTransport{Reader: answers, Writer: check(cmd.StdinPipe())}
	must(cmd.Start())
	session := check(mcp.NewClient(&mcp.Implementation{Name: "speed"}, nil).Connect(context.Background(), transport, nil))
	ask := func(id string) sample {
		start := time.Now()
		result := check(session.CallTool(context.Background(), &mcp.CallToolParams{Name: "compile", Arguments: map[string][]string{"changed": {id}}}))
		if result.IsError {
			must(fmt.Errorf("the MCP server refused: %v", result.Content[0]))
		}
		return sample{wall: time.Since(start)}
	}
	call := job(func() sample { return ask(t.id) })
	call()
	b.compare(label+": compile through MCP", runs, call, "rg", b.grep(t))
	b.compare(label+": the same, without the client's decoding", runs, func() sample {
		start := time.Now()
		call()
		return sample{wall: answers.last.Load().Sub(start)}
	}, "rg", b.grep(t))
	others := t.otherFunctions(runs)
	b.compare(label+": the same, of another function each time", len(others), func() sample {
		id := others[0]
		others = others[1:]
		return ask(id)
	}, "rg", b.grep(t))
	edit, restore := t.editor()
	defer restore()
	b.compare(label+": the same after an edit", runs, call.after(edit), "rg", b.grep(t))
	must(session.Close())
	must(cmd.Wait())
}

// A stampedReader knows when its last bytes came.
type stampedReader struct {
	io.ReadCloser
	last atomic.Pointer[time.Time]
}

func (r *stampedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.last.Store(new(time.Now()))
	return n, err
}

// otherFunctions returns the ids of up to n functions that are spread over the file of t's symbol.
func (t tree) otherFunctions(n int) (ids []string) {
	symbols := lang.Parse(t.file(), text.Plain(check(os.ReadFile(filepath.Join(t.dir, t.file()))))).Outline.Symbols
	for _, s := range symbols {
		if id := t.file() + ":" + s.Qualified; s.Kind.Callable() && id != t.id && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	spread := make([]string, min(n, len(ids)))
	for i := range spread {
		spread[i] = ids[i*len(ids)/len(spread)]
	}
	return spread
}
