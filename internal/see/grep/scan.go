package grep

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/repo"
)

// block is how much ripgrep reads at a time. It gives up on a file at the first block that holds a NUL byte.
const block = 64 << 10

// probe is the size of the first read, which is enough to tell most binary files.
const probe = 4 << 10

// A scanner reads files into memory that it reuses. It serves one goroutine.
type scanner struct {
	repo         *repo.Repo
	raw, scratch []byte
}

// newScanner has room for most files from the start. Memory costs nothing until it is touched, whereas growing it touches much.
func newScanner(r *repo.Repo) *scanner {
	const room = 1 << 20
	return &scanner{r, make([]byte, 0, room), make([]byte, 0, room)}
}

// read returns the text to search in a file, and leaves its bytes in s.raw. If why is set,
// the text is not all of the file. Both are good until the next call.
func (s *scanner) read(path string) (src []byte, why api.SkipReason) {
	// An os.File would cost a tenth of a search. Without O_NONBLOCK, opening a named pipe would wait for a writer.
	fd, err := syscall.Open(s.repo.Abs(path), syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "" // it went away
	} else if err != nil {
		return nil, api.SkipUnreadable
	}
	defer syscall.Close(fd) //nolint:errcheck // nothing was written
	s.raw = s.raw[:0]
	for end := probe; len(s.raw) <= repo.MaxFileSize; end = (len(s.raw)/block + 1) * block {
		done := len(s.raw)
		s.raw = slices.Grow(s.raw, block)
		n, err := syscall.Read(fd, s.raw[done:end])
		switch s.raw = s.raw[:done+max(n, 0)]; {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, api.SkipUnreadable
		case n == 0:
			return decode(s.raw)
		case bytes.IndexByte(s.raw[done:], 0) >= 0 && !isUTF16(s.raw):
			src, _ = decode(s.raw[:bytes.LastIndexByte(s.raw[:done/block*block], '\n')+1])
			return src, api.SkipBinary
		}
	}
	return nil, api.SkipTooLarge
}

func isUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte(text.UTF16LE.BOM())) || bytes.HasPrefix(raw, []byte(text.UTF16BE.BOM()))
}

// decode converts only what has a byte order mark, as ripgrep does.
func decode(raw []byte) ([]byte, api.SkipReason) {
	if !isUTF16(raw) {
		return bytes.TrimPrefix(raw, []byte(text.UTF8BOM.BOM())), ""
	}
	doc, err := text.Decode(raw)
	if err != nil {
		return nil, api.SkipBinary
	}
	return doc.Text, ""
}
