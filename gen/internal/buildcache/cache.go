// Package buildcache keeps the programs that `specialize query` has built.
//
// A program is named by its code, enters whole and is never changed. An alias,
// named by a schema and a query, spares later runs from generating that code.
package buildcache

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/internal/cachedir"
)

const (
	defaultLimitMB = 512
	programPrefix  = "query-"
	scratchPrefix  = "build-"
	aliasPrefix    = "alias-"
	// abandonedAfter is the age at which a scratch folder's build must have been
	// killed, and at which an alias has saved most of what it will.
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
	c.identity, err = executableIdentity()
	if err != nil {
		return nil, err
	}
	c.dir, err = cachedir.Make("programs")
	if err != nil {
		return nil, fmt.Errorf("cannot use the cache (choose another folder with SPECIALIZE_CACHE): %w", err)
	}
	return c, nil
}

// Recipe is how to make a program.
type Recipe struct {
	Code []string // all that the program depends on, besides this executable
	// Build writes the program to output, working in a scratch folder.
	Build func(scratch, output string) error
}

// Program returns the program that this executable makes of the inputs, and calls
// generate only if they are new. No run evicts the program until it is closed.
func (c *Cache) Program(inputs []string, generate func() (Recipe, error)) (*os.File, error) {
	alias := filepath.Join(c.dir, aliasPrefix+c.hash(inputs))
	if hash, err := os.ReadFile(alias); err == nil {
		if program, err := use(c.programPath(string(hash))); err == nil {
			return program, nil
		}
	}
	recipe, err := generate()
	if err != nil {
		return nil, err
	}
	hash := c.hash(recipe.Code)
	program, err := use(c.programPath(hash))
	if err != nil {
		program, err = c.add(c.programPath(hash), recipe)
		if err != nil {
			return nil, err
		}
	}
	_ = os.WriteFile(alias, []byte(hash), 0o600) // without it, or with half of it, the next run generates again
	c.trim(filepath.Base(program.Name()))
	return program, nil
}

func (c *Cache) hash(parts []string) string {
	hash := sha256.New()
	hash.Write(c.identity)
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

func (c *Cache) programPath(hash string) string {
	return filepath.Join(c.dir, programPrefix+hash+executableSuffix)
}

// use holds a program, and marks it as the most recently used.
func use(path string) (*os.File, error) {
	program, err := hold(path)
	if err != nil {
		return nil, err
	}
	// It may have been evicted just before it was held, or emptied by a crash.
	held, err := program.Stat()
	if named, _ := os.Stat(path); err != nil || !os.SameFile(held, named) || held.Size() == 0 {
		return nil, errors.Join(fs.ErrNotExist, program.Close())
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // which only orders eviction
	return program, nil
}

func (c *Cache) add(path string, recipe Recipe) (*os.File, error) {
	scratch, err := os.MkdirTemp(c.dir, scratchPrefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, filepath.Base(path))
	if err := recipe.Build(scratch, built); err != nil {
		return nil, err
	}
	// A link leaves the built file in place, to enter again if it is evicted before it is held.
	for {
		err := os.Link(built, path)
		if program, missing := use(path); missing == nil {
			return program, nil
		}
		if err != nil { // there are no links here, or an empty file is in the way
			if err := os.Rename(built, path); err != nil {
				return nil, err
			}
			return use(path)
		}
	}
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
		case (strings.HasPrefix(entry.Name(), scratchPrefix) || strings.HasPrefix(entry.Name(), aliasPrefix)) && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.RemoveAll(filepath.Join(c.dir, entry.Name()))
		}
	}
	slices.SortFunc(programs, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, program := range programs {
		room -= program.Size()
		if room < 0 {
			removeUnlessHeld(filepath.Join(c.dir, program.Name()))
		}
	}
}
