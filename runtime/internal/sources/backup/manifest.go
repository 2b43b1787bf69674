package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/backup/verify"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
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
	text, err := path.ReadAll()
	if errors.Is(err, fs.ErrNotExist) {
		return dir, nil
	}
	var m manifest
	if err == nil {
		m, err = parseManifest(text)
	}
	if err != nil {
		return dir, fmt.Errorf("%s: %w", path, err)
	}
	return files.Path{System: checked{dir.View(), m, s}}, nil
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
