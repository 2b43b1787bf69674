package program

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
)

// inputs returns the files and folders that a run reads.
func (f *flags) inputs(location string) []string {
	var paths []string
	for _, text := range append([]string{location}, f.shards...) {
		l, _ := f.locate(text) // opening it says what is wrong, as for a glob
		matches := []string{l.location}
		if !hasScheme(text) {
			found, _ := origin.Glob(context.Background(), l.location, f.settings)
			matches = append(matches, found...)
		}
		paths = slices.Concat(paths, matches, l.flags.settings.SchemaFiles, l.flags.settings.Backup.Archives, l.flags.settings.Backup.Parents)
	}
	for _, file := range f.tables {
		paths = append(paths, file.value)
	}
	return paths
}

func (f *flags) CheckPaths(location string, paths []string) error {
	return refuseToWriteInto(f.inputs(location), paths...)
}

// refuseToWriteInto fails if any of the outputs is one of the inputs or lies in one, under whatever name.
func refuseToWriteInto(inputs []string, outputs ...string) error {
	for _, input := range inputs {
		parts := partsOf(input)
		for _, output := range outputs {
			if !liesIn(output, parts) {
				continue
			}
			if input == "-" {
				input = "standard input"
			}
			return exit.Usagef("writing %s would change %s, which is only to be read: choose another place", output, input)
		}
	}
	return nil
}

// partsOf includes the folders that a data directory may link to.
func partsOf(input string) (parts []os.FileInfo) {
	keep := func(info os.FileInfo, err error) {
		if err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			parts = append(parts, info)
		}
	}
	if input == "-" {
		keep(os.Stdin.Stat())
		return parts
	}
	keep(os.Stat(input))
	if parts == nil {
		return nil
	}
	keep(os.Stat(filepath.Join(input, "pg_wal")))
	tablespaces, _ := os.ReadDir(filepath.Join(input, "pg_tblspc")) // most inputs have none
	for _, tablespace := range tablespaces {
		keep(os.Stat(filepath.Join(input, "pg_tblspc", tablespace.Name())))
	}
	return parts
}

func liesIn(path string, parts []os.FileInfo) bool {
	for path = nearestExisting(path); ; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(parts, func(part os.FileInfo) bool { return os.SameFile(part, info) }) {
			return true
		} else if path == filepath.Dir(path) {
			return false
		}
	}
}

// nearestExisting returns path or else the folder that it would be made in, in full and without links.
// It cleans no path before that, since ".." after a link is not the link's own folder.
func nearestExisting(path string) string {
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = here + string(filepath.Separator) + path
	}
	for path != "" {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		path, _ = filepath.Split(path[:len(path)-1])
	}
	return path
}
