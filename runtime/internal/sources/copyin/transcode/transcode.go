// Package transcode converts streams to UTF-8. Unlike the decoders of
// golang.org/x/text, it fails on what it cannot convert instead of replacing it.
package transcode

import (
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	chunkSize      = 8 << 10
	untranslatable = "22P05"
)

// Decoder appends to dst the whole characters in src, and returns the rest.
type Decoder func(dst, src []byte) (decoded, rest []byte, err error)

// SingleByte returns the decoder of a single-byte encoding that extends ASCII.
func SingleByte(encoding eval.Encoding) Decoder {
	return func(dst, src []byte) ([]byte, []byte, error) {
		plain := 0
		for i, c := range src {
			if c < utf8.RuneSelf {
				continue
			}
			dst, plain = append(dst, src[plain:i]...), i+1
			r := encoding.Rune(c)
			if r == utf8.RuneError {
				return dst, nil, fault.Newf(untranslatable,
					`character with byte sequence 0x%02x in encoding "%s" has no equivalent in encoding "UTF8"`, c, encoding)
			}
			dst = utf8.AppendRune(dst, r)
		}
		return append(dst, src[plain:]...), nil, nil
	}
}

// UTF16 returns the decoder of UTF-16 in one byte order.
func UTF16(order binary.ByteOrder) Decoder {
	return func(dst, src []byte) ([]byte, []byte, error) {
		for len(src) >= 2 {
			r, size := rune(order.Uint16(src)), 2
			if utf16.IsSurrogate(r) {
				size = 4
				if len(src) < size {
					break
				}
				r = utf16.DecodeRune(r, rune(order.Uint16(src[2:])))
				if r == utf8.RuneError {
					return dst, nil, errors.New("invalid surrogate pair in UTF-16 text")
				}
			}
			dst, src = utf8.AppendRune(dst, r), src[size:]
		}
		return dst, src, nil
	}
}

type reader struct {
	source  io.Reader
	decode  Decoder
	raw     []byte // the start of a character, between reads
	decoded []byte
	sent    int
	err     error
}

// NewReader returns source as UTF-8.
func NewReader(source io.Reader, decode Decoder) io.Reader {
	return &reader{source: source, decode: decode, raw: make([]byte, 0, chunkSize)}
}

func (r *reader) Read(p []byte) (int, error) {
	if r.sent == len(r.decoded) {
		if r.err != nil {
			return 0, r.err
		}
		r.refill()
	}
	n := copy(p, r.decoded[r.sent:])
	r.sent += n
	return n, nil
}

func (r *reader) refill() {
	n, readErr := r.source.Read(r.raw[len(r.raw):cap(r.raw)])
	decoded, rest, err := r.decode(r.decoded[:0], r.raw[:len(r.raw)+n])
	r.decoded, r.sent, r.raw = decoded, 0, append(r.raw[:0], rest...)
	switch {
	case err != nil:
		r.err = err
	case readErr == io.EOF && len(rest) > 0:
		r.err = errors.New("the data is cut short in the middle of a character")
	default:
		r.err = readErr
	}
}

// MarkedUTF16 returns the decoder that a byte order mark of UTF-16 calls for, or nil if start is none.
func MarkedUTF16(start []byte) Decoder {
	switch string(start[:min(len(start), 2)]) {
	case "\xff\xfe":
		return UTF16(binary.LittleEndian)
	case "\xfe\xff":
		return UTF16(binary.BigEndian)
	}
	return nil
}
