// Package toolchain runs the Go toolchain on generated code.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Program is a main package to build against the runtime that this binary carries.
type Program struct {
	Files   map[string][]byte
	Package string // a main package of the runtime, to build in place of Files
	Profile string // for profile-guided optimization, if not empty
	// RunsHere is for a program that stays on this machine. It overrides the user's GOOS and GOARCH.
	RunsHere bool
	// Beam puts Files in the module that may import Apache Beam.
	Beam bool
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
			*path, err = filepath.Abs(*path)
			if err != nil {
				return err
			}
		}
	}
	module := filepath.Join(scratch, "module")
	flags, err := p.writeModule(module)
	if err != nil {
		return err
	}
	tags := Tags()
	if p.Beam {
		module, tags = filepath.Join(module, beamFolder), strings.Join(append(strings.Fields(tags), beamTag), ",")
	}
	flags = append(flags, "-ldflags=-s -w", "-tags="+tags, "-pgo="+cmp.Or(p.Profile, "off"), "-o", output, cmp.Or(p.Package, "./query"))
	cmd := exec.CommandContext(ctx, goCommand, append([]string{"build"}, flags...)...)
	cmd.Dir, cmd.WaitDelay = module, time.Second
	// An empty GOFLAGS would not override the one that `go env -w` stored.
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false", "GOTMPDIR="+scratch)
	if p.RunsHere {
		cmd.Env = append(cmd.Env, "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	}
	if messages, err := cmd.CombinedOutput(); err != nil {
		setup := explainSetup(string(messages))
		if p.Beam && errors.Is(setup, ErrNoModules) {
			return fmt.Errorf("--beam needs Apache Beam and the modules that it uses. %w", setup)
		}
		return cmp.Or(setup, fmt.Errorf("go build: %w\n%s", err, strings.TrimSpace(string(messages))))
	}
	return nil
}

// Code returns what decides the executable: the files, without their comments.
func (p Program) Code() []string {
	code := []string{p.Package}
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(name, -1, len(p.Files[name])), p.Files[name], nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			code = append(code, cmp.Or(text, kind.String()))
		}
	}
	return code
}
