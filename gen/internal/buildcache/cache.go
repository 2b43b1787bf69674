// Package buildcache keeps the programs that `specialize query` has built.
//
// A program enters by a rename and is never changed, so runs need no locks.
package buildcache

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultLimitMB = 512
	programPrefix  = "query-"
	scratchPrefix  = "build-"
	// abandonedAfter is the age at which a scratch folder's build must have been killed.
	abandonedAfter = 6 * time.Hour
)

// Cache is a private folder of programs.
type Cache struct {
	dir      string
	limit    int64
	identity []byte
}

// Open returns the cache that the environment chooses, and creates it if need be.
func Open() (*Cache, error) {
	megabytes, err := strconv.ParseUint(cmp.Or(os.Getenv("SPECIALIZE_CACHE_MB"), strconv.Itoa(defaultLimitMB)), 10, 32)
	if err != nil {
		return nil, fmt.Errorf("SPECIALIZE_CACHE_MB: want a whole number of megabytes: %w", err)
	}
	c := &Cache{limit: int64(megabytes) << 20}
	if c.identity, err = executableIdentity(); err != nil {
		return nil, err
	}
	if c.dir, err = makeDir(); err != nil {
		return nil, fmt.Errorf("cannot use the cache (choose another folder with SPECIALIZE_CACHE): %w", err)
	}
	return c, nil
}

func makeDir() (string, error) {
	root := os.Getenv("SPECIALIZE_CACHE")
	if root == "" {
		userDir, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		root = filepath.Join(userDir, "specialize")
	}
	dir, err := filepath.Abs(filepath.Join(root, "programs"))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, checkPrivate(dir)
}

// Program returns the path of the program that this executable makes of the
// inputs. If there is none yet, build writes it, working in a scratch folder.
func (c *Cache) Program(inputs []string, build func(scratch, output string) error) (string, error) {
	hash := sha256.New()
	hash.Write(c.identity)
	for _, input := range inputs {
		fmt.Fprintf(hash, "%d:%s", len(input), input)
	}
	name := fmt.Sprintf("%s%x%s", programPrefix, hash.Sum(nil)[:16], executableSuffix)
	path := filepath.Join(c.dir, name)
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // which only orders eviction
		return path, nil
	}
	scratch, err := os.MkdirTemp(c.dir, scratchPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, name)
	if err := build(scratch, built); err != nil {
		return "", err
	}
	if err := os.Rename(built, path); err != nil {
		if _, missing := os.Stat(path); missing != nil { // Windows will not replace one that is running
			return "", err
		}
	}
	c.trim(name)
	return path, nil
}

// trim removes the least recently used programs that do not fit beside the newest.
// What it fails to remove, a later run will.
func (c *Cache) trim(newest string) {
	entries, _ := os.ReadDir(c.dir)
	var programs []fs.FileInfo
	room := c.limit
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case entry.Name() == newest:
			room -= info.Size()
		case strings.HasPrefix(entry.Name(), programPrefix):
			programs = append(programs, info)
		case strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.RemoveAll(filepath.Join(c.dir, entry.Name()))
		}
	}
	slices.SortFunc(programs, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, program := range programs {
		if room -= program.Size(); room < 0 {
			_ = os.Remove(filepath.Join(c.dir, program.Name()))
		}
	}
}
