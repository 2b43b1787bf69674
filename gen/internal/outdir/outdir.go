// Package outdir keeps a folder's generated files up to date, and leaves its other files alone.
package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// Change is one file that is not as it should be.
type Change struct {
	Path     string
	Old, New []byte // nil for a file that is missing, or left over
}

// Compare returns the changes that would make files the generated files of dir.
func Compare(dir string, files map[string][]byte) ([]Change, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := slices.Collect(maps.Keys(files))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" && files[entry.Name()] == nil {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	var changes []Change
	var errs []error
	for _, name := range names {
		path := filepath.Join(dir, name)
		old, foreign, err := readGenerated(path)
		switch {
		case err != nil:
			errs = append(errs, err)
		case foreign && files[name] != nil:
			errs = append(errs, fmt.Errorf("%s was not written by specialize, and is in the way: move it, or choose another folder with `out`", path))
		case !bytes.Equal(old, files[name]):
			changes = append(changes, Change{path, old, files[name]})
		}
	}
	return changes, errors.Join(errs...)
}

// readGenerated returns nil for a file that is missing or is someone else's.
func readGenerated(path string) (text []byte, foreign bool, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, true, err
	}
	text, err = os.ReadFile(path)
	if !bytes.HasPrefix(text, []byte(gocode.Marker)) {
		return nil, true, err
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), false, err // git may have changed the endings
}

// String says what is wrong with the file, and shows how a stale one differs.
func (c Change) String() string {
	switch {
	case c.Old == nil:
		return c.Path + " is missing\n"
	case c.New == nil:
		return c.Path + " is left over\n"
	}
	return c.Path + " is stale\n" + string(diff.Diff(c.Path, c.Old, c.Path+" (generated)", c.New))
}

// Apply makes all the changes, or none of them.
func Apply(changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	dir := filepath.Dir(changes[0].Path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// Every byte is written before the first file is touched, so that the rest is only renames.
	stage, err := os.MkdirTemp(dir, ".specialize-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	type move struct{ from, to string }
	var moves []move
	for _, change := range changes {
		staged := filepath.Join(stage, filepath.Base(change.Path))
		if change.Old != nil {
			moves = append(moves, move{change.Path, staged + ".old"})
		}
		if change.New != nil {
			if err := os.WriteFile(staged, change.New, 0o666); err != nil {
				return err
			}
			moves = append(moves, move{staged, change.Path})
		}
	}
	for i, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			for _, made := range slices.Backward(moves[:i]) {
				err = errors.Join(err, os.Rename(made.to, made.from))
			}
			return err
		}
	}
	return nil
}
