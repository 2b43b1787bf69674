package files

import (
	"fmt"
	"os"
	"path/filepath"
)

// Local returns a folder of this machine.
func Local(folder string) Path { return Path{System: local(folder)} }

type local string

func (root local) Describe(name string) string {
	if name == "" {
		return string(root)
	}
	return filepath.Join(string(root), filepath.FromSlash(name))
}

func (root local) Open(name string) (File, error) {
	file, err := os.Open(root.Describe(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (root local) Size(name string) (int64, error) {
	info, err := os.Stat(root.Describe(name))
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%s is not a regular file", root.Describe(name))
	}
	return info.Size(), nil
}

func (root local) List(folder string) ([]string, error) {
	dir, err := os.Open(root.Describe(folder))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}
