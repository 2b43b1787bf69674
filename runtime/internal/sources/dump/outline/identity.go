package outline

import (
	"fmt"
	"os"
	"time"
)

// Identify returns the identity of an open file for Open. It is empty for one that has changed so
// lately that another change could leave its times as they are.
func Identify(file *os.File, info os.FileInfo) string {
	place, changed := lastChange(file, info)
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 { // the file system may count only every other second
		tick = 2 * time.Second
	}
	if place == "" || time.Since(changed).Abs() < tick {
		return ""
	}
	return fmt.Sprint(place, " ", changed.UnixNano(), info.ModTime().UnixNano())
}
