// Package cachedir finds the folder in which specialize keeps what it can make again.
package cachedir

import (
	"os"
	"path/filepath"
)

// Make returns one of the cache's private folders, and creates it if need be.
func Make(name string) (string, error) {
	root := os.Getenv("SPECIALIZE_CACHE")
	if root == "" {
		userDir, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		root = filepath.Join(userDir, "specialize")
	}
	dir, err := filepath.Abs(filepath.Join(root, name))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, checkPrivate(dir)
}
