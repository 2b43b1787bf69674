package pgbackrest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/backup/verify"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

const fileSection = "target:file"

var methods = map[string]decompress.Method{
	"none": decompress.None, "gz": decompress.Gzip, "zst": decompress.Zstd, "lz4": decompress.LZ4, "bz2": decompress.Bzip2,
}

// system is the data directory that a manifest describes. A file is unpacked into the cache when it is first opened.
type system struct {
	Backup
	manifest    *info
	keys        map[string]string // in the manifest, by the names in a data directory
	compression string
	secret      string
	demand      *files.Demand
}

// entry is a file as the manifest lists it.
type entry struct {
	Size      int64  `json:"size"`
	Checksum  string `json:"checksum"`
	Reference string `json:"reference"` // the earlier backup that holds it

	Bundle     int64 `json:"bni"`
	Offset     int64 `json:"bno"`
	PackedSize int64 `json:"repo-size"`
}

// Open returns the backup as a data directory.
func (b Backup) Open(demand *files.Demand) (files.Path, error) {
	manifest, err := readInfo(b.folder.Join(b.Label, "backup.manifest"), b.passphrase)
	if err != nil {
		return files.Path{}, err
	}
	s := &system{Backup: b, manifest: manifest, keys: map[string]string{}, demand: demand}
	for key, value := range manifest.sections[fileSection] {
		if strings.Contains(value, `"bim":`) || manifest.sections["backup"]["backup-bundle-raw"] == "true" {
			return files.Path{}, fmt.Errorf("%s: pgBackRest's block incremental backups (repo-block) are not supported: "+
				"restore this one, or choose another with --backup", manifest.path)
		}
		err = cmp.Or(err, checkInside(manifest, key))
		s.keys[strings.TrimPrefix(key, "pg_data/")] = key
	}
	return files.Path{System: s}, cmp.Or(err, s.readOptions())
}

func (s *system) readOptions() (err error) {
	const options = "backup:option"
	if s.compression, err = decode[string](s.manifest, options, "option-compress-type"); err != nil {
		return err
	}
	if s.compression == "" && s.manifest.sections[options]["option-compress"] == "true" { // as before there was a choice
		s.compression = "gz"
	}
	s.compression = cmp.Or(s.compression, "none")
	if _, known := methods[s.compression]; !known {
		return fmt.Errorf("%s: the compression %q is not supported", s.manifest.path, s.compression)
	}
	s.secret, err = s.manifest.passphrase()
	return err
}

func (s *system) find(name string) (entry, error) {
	key, listed := s.keys[name]
	if !listed {
		return entry{}, files.Path{System: s, Name: name}.Missing()
	}
	e, err := decode[entry](s.manifest, fileSection, key)
	if e.Reference = cmp.Or(e.Reference, s.Label); err == nil && min(e.Size, e.Offset, e.PackedSize) < 0 {
		err = fmt.Errorf("%s: %q has a negative size or offset", s.manifest.path, key)
	}
	return e, cmp.Or(err, checkInside(s.manifest, e.Reference))
}

// Describe implements files.System.
func (s *system) Describe(name string) string {
	return s.folder.Join(s.Label, cmp.Or(s.keys[name], "pg_data/"+name)).String()
}

// Stat implements files.System.
func (s *system) Stat(name string) (files.Info, error) {
	e, err := s.find(name)
	return files.Info{Size: e.Size, Version: e.Checksum}, err
}

// List implements files.System.
func (s *system) List(folder string) ([]string, error) {
	return files.Within(folder, maps.Keys(s.keys)), nil
}

// Open implements files.System.
func (s *system) Open(name string) (files.File, error) {
	e, err := s.find(name)
	if err != nil {
		return nil, err
	} else if e.Size == 0 {
		return files.Shared(strings.NewReader(""), 0, 0), nil
	}
	object := s.folder.Join(e.Reference, "bundle", strconv.FormatInt(e.Bundle, 10))
	if e.Bundle == 0 {
		object, e.PackedSize = s.folder.Join(e.Reference, s.keys[name]), files.ToEnd
		if s.compression != "none" {
			object = object.Suffixed("." + s.compression)
		}
	}
	info, err := object.Stat()
	if errors.Is(err, fs.ErrNotExist) { // which must not pass for a file that the cluster never had
		return nil, fmt.Errorf("%s is missing: backup %s needs it, from backup %s, for %s", object, s.Label, e.Reference, name)
	} else if err != nil {
		return nil, err
	}
	claim := verify.Claim{Size: e.Size, Algorithm: "SHA1", Checksum: e.Checksum}
	if _, onDisk := object.OnDisk(); onDisk && e.Bundle == 0 && s.compression == "none" && s.secret == "" {
		return claim.Open(object, s.Cache, s.demand)
	}
	file, err := s.Cache.Keep(cache.Key("unpacked", object.Identity(info), e.Checksum), func(w io.Writer) error {
		return s.unpack(w, object, e, claim)
	})
	if err != nil {
		return nil, fmt.Errorf("%s, which holds %s: %w", object, name, err)
	}
	return files.Shared(file, 0, e.Size), nil
}

func (s *system) unpack(w io.Writer, object files.Path, e entry, claim verify.Claim) error {
	stream, err := object.Stream(e.Offset, e.PackedSize)
	if err != nil {
		return err
	}
	defer stream.Close()
	packed, err := decrypt(readers.Meter{Context: s.demand.Context()}.Over(stream), s.secret)
	if err != nil {
		return err
	}
	content, err := decompress.NewReader(methods[s.compression], packed)
	if err != nil {
		return err
	}
	content = decompress.Ahead(content)
	defer content.Close()
	return claim.Copy(w, content)
}
