// Package tempfile makes private files that the system removes when they are
// closed, however the process ends.
package tempfile

import (
	"cmp"
	"fmt"
	"os"
)

// Create makes such a file in dir, or in the system's folder if dir is empty.
func Create(dir string) (*os.File, error) {
	dir = cmp.Or(dir, os.TempDir())
	file, err := create(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot create a temporary file in %s (choose another folder with --temp-dir): %w", dir, err)
	}
	return file, nil
}
