//go:build !unix

package outline

import (
	"os"
	"path/filepath"
	"time"
)

func lastChange(file *os.File, info os.FileInfo) (place string, changed time.Time) {
	place, _ = filepath.Abs(file.Name()) // empty if it fails
	return place, info.ModTime()
}
