// Package toolchain runs the Go toolchain on generated code.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pgspecialize/specialize"
)

// Program is a main package to build against the runtime that this binary carries.
type Program struct {
	Files   map[string][]byte
	Profile string // for profile-guided optimization, if not empty
	// RunsHere overrides the user's GOOS and GOARCH.
	RunsHere bool
}

// Tags returns the build tags that programs are built with.
func Tags() string { return os.Getenv("SPECIALIZE_BUILD_TAGS") }

func find() (string, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return "", errors.New("cannot find the Go toolchain, which compiles queries: install it from https://go.dev/dl and put `go` on the PATH")
	}
	return path, nil
}

// Build writes a static executable to output. It works in scratch, an empty
// folder that the caller removes.
func (p Program) Build(ctx context.Context, scratch, output string) error {
	goCommand, err := find()
	if err != nil {
		return err
	}
	// The go command runs in another folder.
	for _, path := range []*string{&scratch, &output, &p.Profile} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return err
			}
		}
	}
	module := filepath.Join(scratch, "module")
	if err := p.writeModule(module); err != nil {
		return err
	}
	// With -trimpath, Go's build cache knows the runtime in whatever folder it lies.
	cmd := exec.CommandContext(ctx, goCommand, "build", "-trimpath", "-ldflags=-s -w", "-gcflags=all=-dwarf=false",
		"-tags="+Tags(), "-pgo="+cmp.Or(p.Profile, "off"), "-o", output, "./query")
	cmd.Dir, cmd.WaitDelay = module, time.Second
	// An empty GOFLAGS would not override the one that `go env -w` stored.
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false", "GOTMPDIR="+scratch)
	if p.RunsHere {
		cmd.Env = append(cmd.Env, "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	}
	if messages, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, strings.TrimSpace(string(messages)))
	}
	return nil
}

func (p Program) writeModule(dir string) error {
	err := fs.WalkDir(specialize.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || strings.HasSuffix(name, "_test.go"):
			return err
		case entry.Name() == "testdata" || name == "templates":
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(filepath.Join(dir, name), 0o700)
		}
		text, err := specialize.Sources.ReadFile(name)
		return cmp.Or(err, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	})
	errs := []error{err, os.Mkdir(filepath.Join(dir, "query"), 0o700)}
	for name, text := range p.Files {
		errs = append(errs, os.WriteFile(filepath.Join(dir, "query", name), text, 0o600))
	}
	return cmp.Or(errs...)
}
