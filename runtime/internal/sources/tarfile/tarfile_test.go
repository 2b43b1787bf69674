package tarfile

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// archiveOf returns a tar file in which each member holds its own name.
func archiveOf(format tar.Format, names ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range names {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(name)), Format: format}) // a buffer takes anything
		_, _ = io.WriteString(w, name)
	}
	_ = w.Close()
	return out.Bytes()
}

// counted counts the passes through a file.
type counted struct {
	files.View
	passes int
}

func (c *counted) Stream(name string, offset, size int64) (io.ReadCloser, error) {
	c.passes++
	return c.View.Stream(name, offset, size)
}

func TestOnePassGetsAllThatIsExpectedAndNoMore(t *testing.T) {
	kept, path := t.TempDir(), filepath.Join(t.TempDir(), "a.tar.gz")
	t.Setenv("SPECIALIZE_CACHE", kept)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(archiveOf(tar.FormatUSTAR, "a", "unwanted", "b", "b.1", "early")) // a buffer takes anything
	if err := errors.Join(w.Close(), os.WriteFile(path, packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	policy := Policy{
		Early: func(name string, _ int64) bool { return name == "early" },
		Group: func(name string) string { return strings.TrimSuffix(name, ".1") },
	}
	for _, wantPasses := range []int{2, 0} {
		file, demand := &counted{View: files.Local(path).View()}, new(files.Demand)
		defer demand.Join(t.Context())()
		store, err := cache.New("")
		if err != nil {
			t.Fatal(err)
		}
		defer store.Close()
		root := files.Path{System: New(files.Path{System: file}, policy, store, demand)}
		for _, name := range []string{"early", "a", "b.1", "b"} {
			if content, err := root.Join(name).ReadAll(); string(content) != name {
				t.Errorf("%s holds %q, with error %v", name, content, err)
			}
			root.Join("b").Expect()
		}
		if entries, _ := os.ReadDir(filepath.Join(kept, "backups")); file.passes != wantPasses || len(entries) != 5 {
			t.Errorf("made %d passes and %d entries, want %d passes, and the list and 4 files", file.passes, len(entries), wantPasses)
		}
	}
}

func FuzzWalk(f *testing.F) {
	for _, format := range []tar.Format{tar.FormatUSTAR, tar.FormatGNU, tar.FormatPAX} {
		f.Add(archiveOf(format, "a", strings.Repeat("long/", 30)+"name"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for at := 0; at+BlockSize <= len(data); at += BlockSize { // or little would get past the checksums
			if block := data[at:][:BlockSize]; Is(block) {
				sum := 0
				copy(block[148:], "        ")
				for _, c := range block {
					sum += int(c)
				}
				copy(block[148:], fmt.Sprintf("%07o", sum))
			}
		}
		members, _ := (&cursor{stream: bytes.NewReader(data)}).walk(func(string, member) error { return nil })
		for name, m := range members {
			if !filepath.IsLocal(name) || m.Offset+m.Size > int64(len(data)) {
				t.Errorf("listed %q at %+v", name, m)
			}
		}
	})
}
