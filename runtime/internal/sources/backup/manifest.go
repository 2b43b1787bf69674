package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/backup/verify"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

const manifestName = "backup_manifest"

// manifest is what pg_basebackup says of each file.
type manifest map[string]verify.Claim

func parseManifest(text []byte) (manifest, error) {
	var parsed struct {
		Version int `json:"PostgreSQL-Backup-Manifest-Version"`
		Files   []struct {
			Path, Checksum string
			Size           int64
			Algorithm      string `json:"Checksum-Algorithm"`
		}
		Checksum string `json:"Manifest-Checksum"`
	}
	if err := json.Unmarshal(text, &parsed); err != nil {
		return nil, fmt.Errorf("the manifest is damaged or cut short: %w", err)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	lastLine := bytes.LastIndexByte(bytes.TrimSpace(text), '\n') + 1
	if sum := sha256.Sum256(text[:lastLine]); hex.EncodeToString(sum[:]) != parsed.Checksum {
		return nil, errors.New("the manifest is damaged, or was edited: its own checksum does not match")
	}
	if parsed.Version != 1 && parsed.Version != 2 {
		return nil, fmt.Errorf("version %d of the manifest is not supported", parsed.Version)
	}
	m := make(manifest, len(parsed.Files))
	for _, file := range parsed.Files {
		if file.Path != "" && !filepath.IsLocal(file.Path) { // the files that matter never have an Encoded-Path instead
			return nil, fmt.Errorf("the path %q leads outside the backup", file.Path)
		}
		m[file.Path] = verify.Claim{Size: file.Size, Algorithm: file.Algorithm, Checksum: file.Checksum}
	}
	return m, nil
}

// checkedBy returns a data directory whose files are compared with a manifest as they are used, if there is one.
func (s *Site) checkedBy(dir, path files.Path) (files.Path, error) {
	info, err := path.Stat()
	if errors.Is(err, fs.ErrNotExist) {
		return dir, nil
	} else if err != nil {
		return dir, err
	}
	// Parsing JSON each time would add a tenth to a quick query.
	digest, err := s.Cache.Keep(cache.Key("manifest", path.Identity(info)), func(w io.Writer) error {
		text, err := path.ReadAll()
		if err != nil {
			return err
		}
		m, err := parseManifest(text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return m.write(w)
	})
	if err != nil {
		return dir, err
	}
	m, err := readDigest(digest)
	return files.Path{System: checked{dir.View(), m, s}}, err
}

// write leaves out the files that are never checked.
func (m manifest) write(w io.Writer) (err error) {
	for name, claim := range m {
		if holdsData(name) && !strings.Contains(name+claim.Algorithm+claim.Checksum, "\x00") && err == nil {
			_, err = fmt.Fprintf(w, "%s\x00%d\x00%s\x00%s\x00", name, claim.Size, claim.Algorithm, claim.Checksum)
		}
	}
	return err
}

func readDigest(digest *cache.File) (manifest, error) {
	text := make([]byte, digest.Size())
	if _, err := digest.ReadAt(text, 0); err != nil {
		return nil, err
	}
	fields := strings.Split(chars.View(text), "\x00")
	m := make(manifest, len(fields)/4)
	for ; len(fields) >= 4; fields = fields[4:] {
		size, _ := strconv.ParseInt(fields[1], 10, 64) // as write wrote it
		m[fields[0]] = verify.Claim{Size: size, Algorithm: fields[2], Checksum: fields[3]}
	}
	return m, nil
}

type checked struct {
	files.View
	manifest manifest
	site     *Site
}

// holdsData is false of the files that people edit or add after a backup, and of the log, which has its own checksums.
func holdsData(name string) bool {
	switch top, _, _ := strings.Cut(name, "/"); top {
	case "base", "global", "pg_tblspc", "pg_xact", "pg_multixact", control.LabelName:
		return true
	}
	return false
}

func (c checked) Stat(name string) (files.Info, error) {
	info, err := c.View.Stat(name)
	switch claim, listed := c.manifest[name]; {
	case !holdsData(name):
	case listed && errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s is missing, but the backup's manifest lists it", c.Describe(name))
	case err != nil:
	case !listed:
		err = fmt.Errorf("%s is not in the backup's manifest", c.Describe(name))
	case claim.Size != info.Size:
		err = fmt.Errorf("%s: %w", c.Describe(name), claim.CheckSize(info.Size))
	}
	return info, err
}

func (c checked) Open(name string) (files.File, error) {
	if !holdsData(name) {
		return c.View.Open(name)
	}
	if _, err := c.Stat(name); err != nil {
		return nil, err
	}
	return c.manifest[name].Open(c.View(name), c.site.Cache, c.site.Demand)
}
