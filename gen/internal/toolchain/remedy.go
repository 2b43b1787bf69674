package toolchain

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

// RequireSteps are the commands that add specialize to a module. `go get` would
// ask the module proxy for it, even with a replace line, and it is not published.
const RequireSteps = "  go mod edit -replace " + gocode.Module + "=CHECKOUT\n" +
	"  go mod edit -require " + gocode.Module + "@v0.0.0 -tool " + gocode.Module + "/cmd/specialize\n" +
	"  go mod tidy\n"

// Advice is an error in the setup of the go command, with its remedy.
type Advice string

func (a Advice) Error() string { return string(a) }

// ErrNoModules is the error of a build that needed a download.
const ErrNoModules Advice = "Go's module cache lacks modules that queries are built with, and they could not be downloaded: " +
	"run this once with a network and a GOPROXY that works, or set GOMODCACHE to a copy of a module cache that has them"

// remedies are for the failures of the go command that lie in its setup. The first that matches counts.
var remedies = []struct {
	symptom string
	advice  Advice
}{
	{`requires go >=|invalid go version|toolchain not available|go: download go1|unknown directive: tool|requires Go 1`,
		"the go command on the PATH is too old: install Go 1.26 or later from https://go.dev/dl"},
	{`no space left on device|disk quota exceeded`,
		"the disk is full: make room, or choose other folders with GOCACHE and SPECIALIZE_CACHE"},
	{`build cache|GOCACHE`,
		"Go cannot use its build cache: set GOCACHE to the full path of a folder that you may write to"},
	{`module cache|GOMODCACHE|GOPATH entry|go: .*(mkdir|open) .*(/pkg/mod|/cache/download)`,
		"Go cannot use its module cache: set GOMODCACHE to the full path of a folder that you may write to"},
	{`module lookup disabled|GOPROXY|/@v/|unrecognized import path|git ls-remote`, ErrNoModules},
	{`permission denied|read-only file system`,
		"Go cannot write to one of its caches: set GOCACHE and GOMODCACHE to folders that you may write to"},
}

// explainSetup returns the cause and the remedy of what the go command printed, or nil if it knows none.
func explainSetup(messages string) error {
	for _, r := range remedies {
		if line := regexp.MustCompile(`(?m)^.*(?:` + r.symptom + `).*$`).FindString(messages); line != "" {
			return fmt.Errorf("%w\nGo said: %s", r.advice, strings.TrimSpace(line))
		}
	}
	return nil
}
