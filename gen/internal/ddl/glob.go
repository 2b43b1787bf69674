package ddl

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// isPattern reports whether a path that names nothing could be a glob.
func isPattern(path string) bool { return strings.ContainsAny(path, "*?[") }

// matchingFiles returns the migrations that a glob matches, and those in the folders that it matches.
func matchingFiles(path string) ([]string, error) {
	// The part that exists is no pattern, whatever its name.
	root, pattern := filepath.Dir(path), filepath.Base(path)
	for !isDir(root) && root != filepath.Dir(root) {
		root, pattern = filepath.Dir(root), filepath.Base(root)+"/"+pattern
	}
	matches, err := fs.Glob(os.DirFS(root), pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var names []string
	for _, match := range matches {
		name := filepath.Join(root, match)
		switch {
		case isHidden(filepath.Base(name)):
		case isDir(name):
			inside, err := filesUnder(name)
			if err != nil {
				return nil, err
			}
			names = append(names, inside...)
		case isMigration(filepath.Base(name)):
			names = append(names, name)
		}
	}
	return names, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
