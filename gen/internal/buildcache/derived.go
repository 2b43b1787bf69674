package buildcache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// settledAfter is the age from which a file that changes is sure to get another time, on any file system.
const settledAfter = 2 * time.Second

// An entry is a digest of its files' states, their paths, an empty part, and its text.
const separator = "\x00"

// Remember keeps a text that has been derived from some files since a time, unless one of them was changing then.
// If it fails, the text must be derived again.
func (c *Cache) Remember(inputs []string, text string, paths []string, since time.Time) {
	digest, newest := stateOf(paths)
	if newest.After(since.Add(-settledAfter)) {
		return
	}
	file, err := os.CreateTemp(c.dir, aliasPrefix)
	if err != nil {
		return
	}
	_, err = file.WriteString(digest + separator + strings.Join(paths, separator) + separator + separator + text)
	if errors.Join(err, file.Sync(), file.Close()) != nil || os.Rename(file.Name(), c.derivedPath(inputs)) != nil {
		_ = os.Remove(file.Name())
	}
}

// Recall returns the text that was remembered for some inputs, if none of its files has changed.
func (c *Cache) Recall(inputs []string) (text string, ok bool) {
	entry, _ := os.ReadFile(c.derivedPath(inputs)) // without one there are no parts
	head, text, ok := strings.Cut(string(entry), separator+separator)
	parts := strings.Split(head, separator)
	digest, _ := stateOf(parts[1:])
	return text, ok && digest == parts[0]
}

// derivedPath names an entry as an alias, so that it is removed like one.
func (c *Cache) derivedPath(inputs []string) string {
	return filepath.Join(c.dir, aliasPrefix+c.hash(inputs)+".text")
}

func stateOf(paths []string) (digest string, newest time.Time) {
	var state []byte
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			state = fmt.Appendln(state, err)
			continue
		}
		state = fmt.Appendln(state, info.Size(), info.ModTime().UnixNano(), uint32(info.Mode()))
		if info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(state)), newest
}
