//go:build unix

package outline

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// lastChange goes by the inode and its time, which unlike the time of modification no program can set back.
func lastChange(file *os.File, _ os.FileInfo) (place string, changed time.Time) {
	var stat unix.Stat_t
	if unix.Fstat(int(file.Fd()), &stat) != nil {
		return "", changed
	}
	return fmt.Sprint(stat.Dev, stat.Ino), time.Unix(stat.Ctim.Unix())
}
