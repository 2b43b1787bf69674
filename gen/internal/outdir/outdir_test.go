package outdir

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
)

func TestFailureLeavesTheOldFiles(t *testing.T) {
	dir := t.TempDir()
	old := map[string][]byte{"a.go": []byte(gocode.Marker + "1"), "b.go": []byte(gocode.Marker + "2")}
	changes, err := Compare(dir, old)
	if err != nil || Apply(changes) != nil {
		t.Fatal(err)
	}
	changes, err = Compare(dir, map[string][]byte{"a.go": []byte(gocode.Marker + "3"), "c.go": []byte(gocode.Marker)})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(dir, "c.go"), 0o700); err != nil { // so that the last rename fails
		t.Fatal(err)
	}
	if Apply(changes) == nil {
		t.Fatal("no error")
	}
	if changes, err := Compare(dir, old); err != nil || len(changes) > 0 {
		t.Error(changes, err)
	}
}
