// Package verify compares a backup's files with what its manifest says of them.
package verify

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// Claim is what a manifest says of a file.
type Claim struct {
	Size      int64
	Algorithm string // empty if it has no checksum
	Checksum  string
}

var algorithms = map[string]func() hash.Hash{
	"CRC32C": func() hash.Hash { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) },
	"SHA1":   sha1.New, "SHA224": sha256.New224, "SHA256": sha256.New, "SHA384": sha512.New384, "SHA512": sha512.New,
}

// CheckSize fails for any other size than the claim's.
func (c Claim) CheckSize(size int64) error {
	if size != c.Size {
		return fmt.Errorf("the file has %d bytes, but the backup's manifest says %d", size, c.Size)
	}
	return nil
}

// Copy copies a file's content, and fails unless it meets the claim.
func (c Claim) Copy(to io.Writer, content io.Reader) error {
	start, known := algorithms[strings.ToUpper(c.Algorithm)]
	if !known {
		return fmt.Errorf("the backup's manifest gives it a checksum of the unknown kind %q", c.Algorithm)
	}
	hash := start()
	size, err := io.CopyBuffer(io.MultiWriter(hash, to), io.LimitReader(content, c.Size+1), make([]byte, max(1, min(c.Size, 256<<10))))
	if err != nil {
		return err
	}
	sum := hash.Sum(nil)
	if len(sum) == crc32.Size { // which the server writes as it lies in memory
		slices.Reverse(sum)
	}
	if err := c.CheckSize(size); err != nil || strings.EqualFold(hex.EncodeToString(sum), c.Checksum) {
		return err
	}
	return fmt.Errorf("the file's %s checksum is %x, but the backup's manifest says %s", c.Algorithm, sum, c.Checksum)
}

// Open opens a file that meets the claim. It reads the file through once, and the cache remembers that.
func (c Claim) Open(path files.Path, kept *cache.Cache, demand *files.Demand) (files.File, error) {
	info, err := path.Stat()
	if err != nil {
		return nil, err
	}
	if err = c.CheckSize(info.Size); err == nil && c.Algorithm != "" {
		err = kept.Once(cache.Key("verified", path.Identity(info), c.Checksum), func() error {
			content, err := path.Stream(0, files.ToEnd)
			if err != nil {
				return err
			}
			defer content.Close()
			return c.Copy(io.Discard, readers.Meter{Context: demand.Context()}.Over(content))
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return path.Open()
}
