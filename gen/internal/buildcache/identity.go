package buildcache

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// headSize is how far into an executable Go's linker may put its build ID.
const headSize = 32 << 10

// executableIdentity returns bytes that differ between builds of this program.
// The build ID is a hash of the whole file, so the head is enough to read.
func executableIdentity() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	head := make([]byte, headSize)
	if _, err := io.ReadFull(file, head); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	const elfNote, textMark = "\x53\x00\x00\x00\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""
	if bytes.Contains(head, []byte(elfNote)) || bytes.Contains(head, []byte(textMark)) {
		return head, nil
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return fmt.Append(head, info.Size(), info.ModTime().UnixNano()), nil
}
