// Package cache keeps what was costly to get from a backup: the index of its log, and
// files that had to be unpacked. Entries are named by all that they depend on, and never change.
package cache

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/internal/cachedir"
	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
)

const (
	// version is part of every key. It must change when the form of any entry does.
	version        = "1"
	limitVariable  = "SPECIALIZE_BACKUP_CACHE_MB"
	defaultLimitMB = "8192"
	unfinished     = "unfinished-"
	abandonedAfter = 6 * time.Hour
)

// Cache is one source's use of the folder. It holds its entries open, so that
// no other run can evict them. Several goroutines may use it.
type Cache struct {
	*holdings
	secret string
	cipher cipher.Block // nil without a secret
}

type holdings struct {
	folder  func() string // empty if nothing can be kept
	tempDir string
	limit   int64

	mutex   sync.Mutex
	entries map[string]*slot
	grown   bool
}

type slot struct {
	sync.Mutex
	file *File
	done bool // for Once
}

// New returns the cache that the environment chooses. If that cannot be used, entries are temporary files.
func New(tempDir string) (*Cache, error) {
	megabytes, err := strconv.ParseUint(cmp.Or(os.Getenv(limitVariable), defaultLimitMB), 10, 32)
	if err != nil {
		return nil, fmt.Errorf("%s: want a whole number of megabytes: %w", limitVariable, err)
	}
	h := &holdings{tempDir: tempDir, limit: int64(megabytes) << 20, entries: map[string]*slot{}}
	h.folder = sync.OnceValue(func() string {
		if folder, err := cachedir.Make("backups"); err == nil && megabytes > 0 {
			return folder
		}
		return ""
	})
	return &Cache{holdings: h}, nil
}

// Encrypted returns the same cache for the content of an encrypted backup, which must not reach a disk in the clear.
func (c *Cache) Encrypted(secret string) *Cache {
	key := sha256.Sum256([]byte("key " + secret))
	block, _ := aes.NewCipher(key[:]) // fails only for a key of the wrong size
	return &Cache{c.holdings, secret, block}
}

// Lasts reports whether entries outlive this use of the cache.
func (c *Cache) Lasts() bool { return c.folder() != "" }

// Key returns the name of what depends on these parts only.
func Key(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

func (c *Cache) slot(key string) (s *slot, name string) {
	name = Key(version, c.secret, key)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s = cmp.Or(c.entries[name], new(slot))
	c.entries[name] = s
	return s, name
}

// Once runs a check, unless it has passed before.
func (c *Cache) Once(key string, check func() error) error {
	s, name := c.slot(key)
	s.Lock()
	defer s.Unlock()
	mark, keeps := filepath.Join(c.folder(), name), c.folder() != ""
	if s.done = s.done || keeps && os.Chtimes(mark, time.Time{}, time.Now()) == nil; s.done {
		return nil
	}
	err := check()
	if s.done = err == nil; s.done && keeps {
		_ = os.WriteFile(mark, nil, 0o600) // or the next run checks again
	}
	return err
}

// lock returns a key's slot, locked, with the entry in it if there is one.
func (c *Cache) lock(key string) (s *slot, name string) {
	s, name = c.slot(key)
	s.Lock()
	if s.file == nil && c.folder() != "" {
		s.file = openFile(filepath.Join(c.folder(), name), c.cipher)
	}
	return s, name
}

// Get returns an entry, or nil. It stays open until the cache is closed.
func (c *Cache) Get(key string) *File {
	s, _ := c.lock(key)
	defer s.Unlock()
	return s.file
}

// Keep is Get, but has write make an entry that is missing.
func (c *Cache) Keep(key string, write func(io.Writer) error) (*File, error) {
	s, name := c.lock(key)
	defer s.Unlock()
	if s.file != nil {
		return s.file, nil
	}
	return c.fill(s, name, write)
}

// Replace makes an entry anew. Nobody may be using the one that Get returned.
func (c *Cache) Replace(key string, write func(io.Writer) error) (*File, error) {
	s, name := c.lock(key)
	defer s.Unlock()
	s.close()
	return c.fill(s, name, write)
}

func (s *slot) close() {
	if s.file != nil {
		_ = s.file.handle.Close() // whatever it lost, its checksums would show
		s.file = nil
	}
}

func (c *Cache) fill(s *slot, name string, write func(io.Writer) error) (_ *File, err error) {
	var handle *os.File
	if folder := c.folder(); folder != "" {
		handle, _ = os.CreateTemp(folder, unfinished)
	}
	if handle == nil {
		if handle, err = tempfile.Create(c.tempDir); err != nil {
			return nil, err
		}
		s.file, err = writeFile(handle, c.cipher, write)
		return s.file, err
	}
	defer os.Remove(handle.Name())
	written, err := writeFile(handle, c.cipher, write)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	c.grown = true
	c.mutex.Unlock()
	s.file, written.path = written, filepath.Join(c.folder(), name)
	if os.Rename(handle.Name(), written.path) != nil { // Windows renames no file that is open
		s.close()
		err = os.Rename(handle.Name(), written.path)
		if s.file = openFile(written.path, c.cipher); s.file == nil {
			return nil, unwritable(cmp.Or(err, fs.ErrNotExist))
		}
	}
	return s.file, nil
}

func unwritable(err error) error {
	return fmt.Errorf("cannot write to the cache (choose another folder with SPECIALIZE_CACHE): %w", err)
}

// Close releases the entries, and evicts the least recently used of the others that do not fit beside them.
func (c *Cache) Close() error {
	if c.grown {
		c.trim()
	}
	for _, s := range c.entries {
		s.close()
	}
	c.entries, c.grown = map[string]*slot{}, false
	return nil
}

// trim leaves what it fails to remove to a later run.
func (c *Cache) trim() {
	entries, _ := os.ReadDir(c.folder())
	var others []fs.FileInfo
	room := c.limit
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case c.entries[entry.Name()] != nil:
			room -= info.Size()
		case !strings.HasPrefix(entry.Name(), unfinished):
			others = append(others, info)
		case time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(filepath.Join(c.folder(), entry.Name()))
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, other := range others {
		if room -= max(other.Size(), unitSize); room < 0 {
			_ = os.Remove(filepath.Join(c.folder(), other.Name()))
		}
	}
}

var errDamaged = errors.New("this entry of the cache was damaged, and has been removed: run the query again")
