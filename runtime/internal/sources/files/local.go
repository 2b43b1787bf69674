package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pgspecialize/specialize/internal/consulted"
)

// Local returns a file or folder of this machine.
func Local(name string) Path { return Path{System: local{name: name}} }

// Confined returns a folder out of which no name or link leads.
func Confined(root *os.Root) Path { return Path{System: local{name: root.Name(), root: root}} }

// OnDisk returns the name that the operating system has for p, if it is a local file.
func (p Path) OnDisk() (string, bool) {
	_, ok := p.System.(local)
	return p.String(), ok
}

// Noting returns p such that, if it is local, each file that is reached through it is noted.
func (p Path) Noting(files *consulted.Files) Path {
	if l, ok := p.System.(local); ok {
		l.noted = files
		p.System = l
	}
	return p
}

type local struct {
	name  string
	root  *os.Root // if it is confined
	noted *consulted.Files
}

func (l local) Describe(name string) string {
	if name == "" {
		return l.name
	}
	return filepath.Join(l.name, filepath.FromSlash(name))
}

// reach calls one of a pair of functions, such as os.Open and os.Root.Open.
func reach[T any](l local, name string, free func(string) (T, error), confined func(*os.Root, string) (T, error)) (T, error) {
	if l.root != nil {
		return confined(l.root, cmp.Or(name, "."))
	}
	path := l.Describe(name)
	l.noted.Add(path)
	return free(path)
}

func (l local) Open(name string) (File, error) {
	file, err := reach(l, name, os.Open, (*os.Root).Open)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (l local) Stat(name string) (Info, error) {
	info, err := reach(l, name, os.Stat, (*os.Root).Stat)
	switch {
	case err != nil:
		return Info{}, err
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return Info{}, fmt.Errorf("%s is not a regular file", l.Describe(name))
	}
	return Info{info.Size(), strconv.FormatInt(info.ModTime().UnixNano(), 10)}, nil
}

func (l local) List(folder string) ([]string, error) {
	// The dot fails for a pipe, without opening it.
	dir, err := reach(l, folder, func(name string) (*os.File, error) { return os.Open(name + "/.") }, (*os.Root).Open)
	if err != nil {
		return nil, &fs.PathError{Op: "list", Path: l.Describe(folder), Err: errors.Unwrap(err)}
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}
