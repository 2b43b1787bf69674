package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/relfile"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/decompress"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/tarfile"
)

// mainTar is the name of the data directory's tar file. Barman's tools for object storage call it data.
const mainTar = "base"

// tarRole returns what a tar file holds, going by its name: mainTar, pg_wal, or a tablespace's OID. It is empty for other files.
func tarRole(name string) string {
	stem, suffix, isTar := strings.Cut(name, ".tar")
	if !isTar || !slices.Contains([]string{"", ".gz", ".lz4", ".zst", ".zstd", ".bz2", ".xz", ".snappy"}, suffix) {
		return ""
	}
	if first, part, _ := strings.Cut(stem, "_"); isNumber(part) { // the overflow of a large one
		stem = first
	}
	switch {
	case stem == mainTar, stem == "data":
		return mainTar
	case stem == "pg_wal", isNumber(stem):
		return stem
	}
	return ""
}

func isNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 32)
	return err == nil
}

func hasTars(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return tarRole(name) == mainTar })
}

// openTars returns the data directory that the tar files in a folder make up.
func (s *Site) openTars(folder files.Path, names []string) (files.Path, error) {
	roles := map[string]union{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if role := tarRole(name); role != "" {
			if strings.HasSuffix(name, ".snappy") {
				return files.Path{}, fmt.Errorf("%s: snappy compression is not supported", folder.Join(name))
			}
			roles[role] = append(roles[role], s.tar(folder.Join(name)))
		}
	}
	dir := files.Path{System: roles[mainTar]}
	for role, parts := range roles {
		if role == "pg_wal" {
			dir = dir.Mount(role, files.Path{System: parts})
		} else if role != mainTar {
			dir = dir.Mount("pg_tblspc/"+role, files.Path{System: parts})
		}
	}
	if slices.Contains(names, manifestName) {
		return s.checkedBy(dir, folder.Join(manifestName))
	}
	return s.checkedBy(dir, dir.Join(manifestName))
}

// isOtherTar reports whether a file is a tar file, compressed or not, that pg_dump did not write.
func isOtherTar(file files.Path) bool {
	stream, err := file.Stream(0, 1<<20) // enough for a block of any compression
	if err != nil {
		return false
	}
	defer stream.Close()
	content, err := decompress.Sniff(stream, false)
	if err != nil {
		return false
	}
	defer content.Close()
	var block [tarfile.BlockSize]byte
	_, err = io.ReadFull(content, block[:])
	first, valid := tarfile.ParseHeader(&block)
	return err == nil && tarfile.Is(block[:]) && valid && first.Name != "toc.dat"
}

// openTar returns the data directory within a tar file, with any other files of the same backup.
func (s *Site) openTar(file files.Path) (files.Path, error) {
	if name := path.Base(filepath.ToSlash(file.String())); tarRole(name) == mainTar && strings.HasPrefix(name, mainTar+".") {
		names, _ := file.Join("..").List() // it may be all that can be read
		names = slices.DeleteFunc(names, func(other string) bool { return tarRole(other) == mainTar })
		return s.openTars(file.Join(".."), append(names, name))
	}
	archive := s.tar(file)
	names, err := archive.Names()
	if err != nil {
		return files.Path{}, err
	}
	for _, name := range names {
		if prefix, found := strings.CutSuffix("/"+name, "/global/pg_control"); found {
			return s.openDirectory(files.Path{System: files.Path{System: archive, Name: strings.TrimPrefix(prefix, "/")}.View()})
		}
	}
	return files.Path{}, fmt.Errorf("%s: pg_dump did not write this tar file, and it holds no data directory: extract it, and open the dump inside", file)
}

func (s *Site) tar(file files.Path) *tarfile.Archive {
	room := int64(256 << 20) // for what is only likely to be needed
	early := func(name string, size int64) bool {
		switch base := path.Base(groupOf(name)); {
		case base == "pg_wal":
			return true
		case size > room:
			return false
		case isNumber(base):
			if number, _ := strconv.Atoi(base); !syscat.IsCatalogFile(uint32(number)) {
				return false
			}
		case !slices.Contains(smallFiles, base) && !strings.HasSuffix(base, ".conf"):
			return false
		}
		room -= size
		return true
	}
	return tarfile.New(file, tarfile.Policy{Early: early, Group: groupOf}, s.Cache, s.Demand)
}

// smallFiles are the groups, other than catalogs, that any query may read.
var smallFiles = []string{"PG_VERSION", "pg_control", control.LabelName, manifestName, relfile.FileMapName, "pg_xact", "offsets", "members"}

// groupOf returns one name for all the files that are wanted together.
func groupOf(name string) string {
	const segmentNameSize = 24
	folder, base := path.Split(name)
	stem, _, _ := strings.Cut(strings.TrimPrefix(base, incrementPrefix), ".")
	switch {
	case len(stem) == segmentNameSize || strings.Contains(base, ".history"):
		return "pg_wal"
	case slices.Contains(smallFiles, path.Base(folder)):
		return path.Clean(folder)
	case isNumber(strings.TrimSuffix(stem, "_init")):
		return folder + stem
	}
	return name
}

// union is the tar files among which one folder was shared out.
type union []*tarfile.Archive

func (u union) holder(name string) *tarfile.Archive {
	for _, part := range u[:len(u)-1] {
		if _, err := part.Stat(name); !errors.Is(err, fs.ErrNotExist) {
			return part
		}
	}
	return u[len(u)-1]
}

func (u union) Open(name string) (files.File, error) { return u.holder(name).Open(name) }
func (u union) Stat(name string) (files.Info, error) { return u.holder(name).Stat(name) }
func (u union) Describe(name string) string          { return u.holder(name).Describe(name) }

func (u union) Expect(name string) {
	for _, part := range u {
		part.Expect(name)
	}
}

func (u union) List(folder string) (all []string, _ error) {
	for _, part := range u {
		names, err := part.List(folder)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}
