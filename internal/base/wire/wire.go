// Package wire is the compact binary encoding of ctx's caches.
package wire

import (
	"encoding/binary"
	"errors"
)

// A Writer appends values to Buf.
type Writer struct {
	Buf []byte
}

// Uint writes a number that is not negative.
func (w *Writer) Uint(n int) { w.Buf = binary.AppendUvarint(w.Buf, uint64(n)) }

// Int writes a number of either sign.
func (w *Writer) Int(n int) { w.Buf = binary.AppendVarint(w.Buf, int64(n)) }

// Byte writes one byte.
func (w *Writer) Byte(b byte) { w.Buf = append(w.Buf, b) }

// Bool writes one byte that is 1 or 0.
func (w *Writer) Bool(b bool) {
	if b {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// Fixed writes all 8 bytes of n, which suits hashes and times.
func (w *Writer) Fixed(n uint64) { w.Buf = binary.LittleEndian.AppendUint64(w.Buf, n) }

// String writes s after its length.
func (w *Writer) String(s string) {
	w.Uint(len(s))
	w.Buf = append(w.Buf, s...)
}

// Strings writes a list after its length.
func (w *Writer) Strings(list []string) {
	w.Uint(len(list))
	for _, s := range list {
		w.String(s)
	}
}

// ErrDamaged reports bytes that no Writer wrote.
var ErrDamaged = errors.New("damaged cache entry")

// A Reader reads what a Writer wrote. After a fault it returns zero values,
// so callers check Err once at the end. Its strings share the input's memory.
type Reader struct {
	data    string
	at      int
	damaged bool
}

// NewReader returns a reader of data.
func NewReader(data string) *Reader { return &Reader{data: data} }

// Err returns ErrDamaged if any read ran past the input.
func (r *Reader) Err() error {
	if r.damaged {
		return ErrDamaged
	}
	return nil
}

// More reports whether input is left.
func (r *Reader) More() bool { return r.at < len(r.data) }

func (r *Reader) fail() {
	r.damaged, r.at = true, len(r.data)
}

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint() int {
	n := 0
	for shift := 0; r.at < len(r.data) && shift < 63; shift += 7 {
		b := r.data[r.at]
		r.at++
		n |= int(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	r.fail()
	return 0
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int {
	n := r.Uint()
	return n>>1 ^ -(n & 1)
}

// Count reads the length of a list, which cannot exceed the bytes that are left.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > len(r.data)-r.at {
		r.fail()
		return 0
	}
	return n
}

// Byte reads what Writer.Byte wrote.
func (r *Reader) Byte() byte {
	if !r.More() {
		r.fail()
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

// Fixed reads what Writer.Fixed wrote.
func (r *Reader) Fixed() uint64 {
	if len(r.data)-r.at < 8 {
		r.fail()
		return 0
	}
	r.at += 8
	return binary.LittleEndian.Uint64([]byte(r.data[r.at-8 : r.at]))
}

// String reads what Writer.String wrote.
func (r *Reader) String() string {
	n := r.Count()
	r.at += n
	return r.data[r.at-n : r.at]
}

// Strings reads what Writer.Strings wrote.
func (r *Reader) Strings() []string {
	list := make([]string, r.Count())
	for i := range list {
		list[i] = r.String()
	}
	return list
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Byte() != 0 }
