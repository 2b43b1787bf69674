// Package decompress reads the compressed streams that hold dumps and COPY data.
package decompress

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// Method is a kind of compressed stream, by the name it has in messages.
type Method string

// The methods.
const (
	None  Method = ""
	Gzip  Method = "gzip"
	Zlib  Method = "zlib" // inside custom archives only, so never detected
	Zstd  Method = "zstd"
	LZ4   Method = "lz4"
	XZ    Method = "xz"
	Bzip2 Method = "bzip2"
	Zip   Method = "zip" // of one file
)

const (
	// MagicSize is how many bytes Detect needs.
	MagicSize = 6
	// maxWindow is the most that the zstd program accepts unless told otherwise.
	maxWindow  = 128 << 20
	bufferSize = 64 << 10
)

var magics = []struct {
	prefix string
	method Method
}{
	{"\x1f\x8b", Gzip},
	{"\x28\xb5\x2f\xfd", Zstd},
	{"\x50\x2a\x4d\x18", Zstd}, // the skippable frame that pzstd starts with
	{"\x04\x22\x4d\x18", LZ4},
	{"\xfd7zXZ\x00", XZ},
	{"PK\x03\x04", Zip},
	{"7z\xbc\xaf\x27\x1c", "7z"},
}

// Detect returns the method of a stream that starts with head. It may be one
// that NewReader refuses by name.
func Detect(head []byte) Method {
	for _, magic := range magics {
		if bytes.HasPrefix(head, []byte(magic.prefix)) {
			return magic.method
		}
	}
	if len(head) >= MagicSize && string(head[:3]) == "BZh" && string(head[4:6]) == "1A" {
		return Bzip2
	}
	return None
}

// Sniff returns a stream's content, decompressed if it is compressed.
// A prompt stream never waits long for input, so it can be decompressed ahead.
func Sniff(stream io.Reader, prompt bool) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(stream, MagicSize) // larger reads go past it
	head, err := buffered.Peek(MagicSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	method := Detect(head)
	content, err := Open(method, buffered, stream)
	if err == nil && method != None && prompt {
		content = Ahead(content)
	}
	return content, err
}

// Open is NewReader for any method that Detect finds. It reads from buffered,
// which has looked at the start of stream.
func Open(method Method, buffered *bufio.Reader, stream io.Reader) (io.ReadCloser, error) {
	if method == Zip {
		return unzip(buffered, readers.Whole(stream))
	}
	return NewReader(method, buffered)
}

// NewReader returns a stream's content. It starts no goroutine, and closing it
// leaves the stream open.
func NewReader(method Method, stream io.Reader) (io.ReadCloser, error) {
	if method == None {
		return io.NopCloser(stream), nil
	}
	r := newReader(method, stream)
	buffered := r.buffered
	var err error
	switch method {
	case Gzip:
		r.content, err = gzip.NewReader(buffered)
	case Zlib:
		r.content, err = zlib.NewReader(buffered)
	case LZ4:
		r.content = lz4.NewReader(buffered)
	case XZ:
		r.content, err = newXZReader(buffered)
	case Bzip2:
		r.content = bzip2.NewReader(buffered)
	case Zstd:
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(buffered,
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(maxWindow))
		r.content, r.release = decoder, decoder.Close
	default:
		return nil, fmt.Errorf("%s compression cannot be read: decompress it first, or use gzip, zstd, lz4, xz, bzip2 or zip", method)
	}
	if err != nil {
		return nil, r.explain(err)
	}
	return r, nil
}

// reader tells faults in the compressed data from those of the stream beneath.
type reader struct {
	method    Method
	stream    io.Reader
	streamErr error
	taken     int64 // from stream, into buffered
	buffered  *bufio.Reader
	content   io.Reader
	release   func()
}

func newReader(method Method, stream io.Reader) *reader {
	r := &reader{method: method, stream: stream, release: func() {}}
	// The inflater's fast loop works inside a bufio.Reader's own buffer.
	r.buffered = bufio.NewReaderSize(readers.Func(r.readStream), bufferSize)
	return r
}

// offset returns that of the stream's next byte to be decompressed.
func (r *reader) offset() int64 { return r.taken - int64(r.buffered.Buffered()) }

func (r *reader) readStream(p []byte) (int, error) {
	n, err := r.stream.Read(p)
	r.taken += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		r.streamErr = err
	}
	return n, err
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.content.Read(p)
	if err != nil && (err != io.EOF || r.streamErr != nil) { //nolint:errorlint // a wrapped EOF is not a clean end
		err = r.explain(err)
	}
	return n, err
}

func (r *reader) explain(err error) error {
	switch {
	case r.streamErr != nil:
		return r.streamErr
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return &CutShort{r.method, r.taken}
	}
	return fmt.Errorf("the %s data is damaged before its offset %d: %w", r.method, r.offset(), err)
}

func (r *reader) Close() error {
	r.release()
	return nil
}

// CutShort is the error for compressed data that lacks its end.
type CutShort struct {
	method Method
	offset int64
}

func (c *CutShort) Error() string {
	return fmt.Sprintf("the %s data is cut short at its offset %d", c.method, c.offset)
}
