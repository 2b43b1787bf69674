package toolchain

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pgspecialize/specialize"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// writeModule writes the module that the program is built in, and returns the
// flags under which Go's cache has the most of it already.
func (p Program) writeModule(dir string) (flags []string, err error) {
	files := map[string][]byte{}
	if err := eachSource(specialize.Sources, func(name string, text []byte) { files[name] = text }); err != nil {
		return nil, err
	}
	// Building this command compiled the runtime where its source lies, with no flags.
	if root := origin(); p.RunsHere && filepath.IsAbs(root) && holds(root, files) {
		requirements := bytes.Replace(files["go.mod"], []byte(gocode.Module), []byte("query"), 1)
		files = map[string][]byte{
			"go.sum": files["go.sum"],
			"go.mod": fmt.Appendf(requirements, "\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", gocode.Module, root),
		}
		flags = []string{"-gcflags=-dwarf=false"}
	} else {
		// With -trimpath, Go's cache knows the runtime in whatever folder it lies.
		flags = []string{"-trimpath", "-gcflags=all=-dwarf=false"}
	}
	folder := "query"
	if p.Beam {
		folder = path.Join(beamFolder, folder)
		if err := addBeam(files); err != nil {
			return nil, err
		}
	}
	for name, text := range p.Files {
		files[path.Join(folder, name)] = text
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return nil, err
		}
	}
	return flags, nil
}

// origin returns the folder of the module that this binary was built from. Under -trimpath it is relative.
func origin() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "../../../..")
}

// eachSource reads the files of a tree that a program may be built from. Of the
// tree's folders it enters those that this binary carries.
func eachSource(tree fs.FS, visit func(name string, text []byte)) error {
	return fs.WalkDir(specialize.Sources, ".", func(folder string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case entry.Name() == "testdata" || folder == "templates":
			return fs.SkipDir
		}
		entries, err := fs.ReadDir(tree, folder)
		for _, file := range entries {
			name := path.Join(folder, file.Name())
			if file.IsDir() || strings.HasSuffix(name, "_test.go") || folder == "." && name != "go.mod" && name != "go.sum" {
				continue
			}
			text, err := fs.ReadFile(tree, name)
			if err != nil {
				return err
			}
			visit(name, text)
		}
		return err
	})
}

// holds reports whether a folder still has just the sources that this binary carries.
func holds(dir string, sources map[string][]byte) bool {
	found := map[string][]byte{}
	err := eachSource(os.DirFS(dir), func(name string, text []byte) { found[name] = text })
	return err == nil && maps.EqualFunc(found, sources, bytes.Equal)
}
