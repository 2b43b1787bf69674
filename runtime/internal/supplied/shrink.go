package supplied

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// openWhole opens a file so that it fails, and does not end, if it loses rows:
// nothing in text or CSV would show that. first is the file as the source first saw it.
func openWhole(path string, first fs.FileInfo) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	opened, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	size := opened.Size()
	if os.SameFile(first, opened) {
		size = max(size, first.Size())
	}
	check := func() error {
		read, seekErr := file.Seek(0, io.SeekCurrent)
		now, statErr := file.Stat()
		switch {
		case seekErr != nil || statErr != nil:
			return errors.Join(seekErr, statErr)
		case min(read, now.Size()) < size:
			return fmt.Errorf("the file shrank from %d to %d bytes while it was open", size, min(read, now.Size()))
		case now.Size() == opened.Size() && !now.ModTime().Equal(opened.ModTime()):
			return errors.New("the file was rewritten while it was being read")
		}
		return nil
	}
	return struct {
		io.Reader
		io.Closer
	}{readers.Then(file, check), file}, nil
}
