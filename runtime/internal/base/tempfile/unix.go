//go:build !windows

package tempfile

import (
	"errors"
	"os"
)

func create(dir string) (*os.File, error) {
	if file, err := createUnnamed(dir); err == nil {
		return file, nil
	}
	file, err := os.CreateTemp(dir, "specialize-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
