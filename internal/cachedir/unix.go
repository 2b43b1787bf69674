//go:build unix

package cachedir

import (
	"fmt"
	"os"
	"syscall"
)

// checkPrivate refuses a folder in which another user could plant a file.
func checkPrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() || info.Mode()&0o022 != 0 {
		return fmt.Errorf("%s must belong to you, and be writable by no one else", dir)
	}
	return nil
}
