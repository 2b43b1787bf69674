package tempfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed leaves no moment at which a kill could strand a named file.
func createUnnamed(dir string) (*os.File, error) {
	return os.OpenFile(dir, os.O_RDWR|os.O_EXCL|unix.O_TMPFILE, 0o600)
}
