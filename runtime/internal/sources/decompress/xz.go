package decompress

import (
	"bufio"
	"bytes"
	"io"

	"github.com/ulikunitz/xz"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// newXZReader insists on a stream's footer, because the library takes a cut
// between two blocks for the end.
func newXZReader(stream io.Reader) (io.Reader, error) {
	var last [2]byte // padding aside
	content, err := xz.NewReader(bufio.NewReaderSize(readers.Func(func(p []byte) (int, error) {
		n, err := stream.Read(p)
		data := bytes.TrimRight(p[:n], "\x00")
		for _, c := range data[max(0, len(data)-len(last)):] {
			last = [2]byte{last[1], c}
		}
		return n, err
	}), bufferSize))
	return readers.Then(content, func() error {
		if string(last[:]) != "YZ" {
			return io.ErrUnexpectedEOF
		}
		return nil
	}), err
}
