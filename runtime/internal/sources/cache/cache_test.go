package cache

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func open(t *testing.T) *Cache {
	t.Helper()
	c, err := New("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() }) // never fails
	return c
}

func keep(t *testing.T, c *Cache, key string, content []byte) *File {
	t.Helper()
	file, err := c.Keep(key, func(w io.Writer) error { _, err := w.Write(content); return err })
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func entries(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(os.Getenv("SPECIALIZE_CACHE"), "backups", "*"))
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestAnyRangeReadsBack(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	content, random := make([]byte, 2*writeSize+100), rand.New(rand.NewPCG(1, 2))
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // never fails
	keep(t, open(t), "key", content)
	keep(t, open(t).Encrypted("secret"), "key", content)
	if open(t).Encrypted("other").Get("key") != nil {
		t.Error("another secret finds the entry")
	}
	for _, file := range []*File{open(t).Get("key"), open(t).Encrypted("secret").Get("key")} {
		for range 500 {
			offset, got := random.IntN(len(content)+1)&^(random.IntN(2)*(unitSize-1)), make([]byte, random.IntN(10*unitSize))
			n, err := file.ReadAt(got, int64(offset))
			if want := content[offset:min(offset+len(got), len(content))]; !bytes.Equal(got[:n], want) || (err != nil) != (n < len(got)) {
				t.Fatalf("%d bytes at %d: got %d, and error %v", len(got), offset, n, err)
			}
		}
	}
}

func TestADamagedOrUnfinishedEntryIsNotKept(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	if _, err := open(t).Keep("key", func(io.Writer) error { return io.ErrClosedPipe }); !errors.Is(err, io.ErrClosedPipe) || entries(t) != nil {
		t.Errorf("got error %v, and entries %v", err, entries(t))
	}
	keep(t, open(t), "key", []byte("content"))
	stored, err := os.ReadFile(entries(t)[0])
	if err = errors.Join(err, os.WriteFile(entries(t)[0], bytes.Replace(stored, []byte("con"), []byte("\x00\x00\x00"), 1), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := open(t).Get("key").ReadAt(make([]byte, 7), 0); !errors.Is(err, errDamaged) || entries(t) != nil {
		t.Errorf("got error %v, and entries %v", err, entries(t))
	}
}

func TestTheLimitSparesWhatIsInUse(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	t.Setenv(limitVariable, "1")
	large := make([]byte, 700<<10)
	for _, keys := range [][]string{{"a", "b"}, {"c"}} {
		c := open(t)
		for _, key := range keys {
			keep(t, c, key, large)
		}
		if err := c.Close(); err != nil || len(entries(t)) != len(keys) {
			t.Errorf("after %v, got error %v, and entries %v", keys, err, entries(t))
		}
	}
	t.Setenv(limitVariable, "0")
	if file := keep(t, open(t), "d", large); file.Size() != int64(len(large)) || len(entries(t)) != 1 {
		t.Errorf("with no cache, got %d bytes, and entries %v", file.Size(), entries(t))
	}
}
