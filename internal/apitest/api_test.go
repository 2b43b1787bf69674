// Package apitest pins what the runtime exports, since users and generated code depend on it.
package apitest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "rewrite the listing of the runtime's exports")

const (
	modulePath  = "github.com/pgspecialize/specialize"
	runtimePath = "github.com/pgspecialize/specialize/runtime/"
	listingPath = "runtime.txt"
)

func TestExportsAreThoseListed(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, runtimePath+"...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the runtime: ", err)
	}
	l := newLister()
	for _, p := range loaded {
		if !isInternal(p.Types) {
			l.addPackage(p.Types)
		}
	}
	exported := slices.Compact(slices.Sorted(slices.Values(l.lines)))
	if *update {
		if err := os.WriteFile(listingPath, []byte(strings.Join(exported, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(listingPath)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(data), func(c rune) bool { return c == '\n' || c == '\r' })
	if gone := without(listed, exported); gone != "" {
		t.Errorf("These are gone or have changed, which breaks programs that use them. Restore them:\n%s", gone)
	}
	if added := without(exported, listed); added != "" {
		t.Errorf("These are not in %s. Unexport them, or promise to keep them with go test ./internal/apitest -update:\n%s", listingPath, added)
	}
}

func without(lines, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), "\n")
}
