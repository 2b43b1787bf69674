package buildcache

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

var megabyte = bytes.Repeat([]byte("x"), 1<<20)

func write(_, output string) error { return os.WriteFile(output, megabyte, 0o700) }

var errNotCached = errors.New("not cached")

func refuse(_, _ string) error { return errNotCached }

func open(t *testing.T) *Cache {
	t.Helper()
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	t.Setenv("SPECIALIZE_CACHE_MB", "2")
	cache, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestLeastRecentlyUsedIsEvicted(t *testing.T) {
	cache := open(t)
	for i, input := range []string{"a", "b", "a", "c"} {
		path, err := cache.Program([]string{input}, write)
		if err := errors.Join(err, os.Chtimes(path, time.Time{}, time.Unix(int64(i+1), 0))); err != nil {
			t.Fatal(err)
		}
	}
	for input, want := range map[string]error{"a": nil, "b": errNotCached, "c": nil} {
		if _, err := cache.Program([]string{input}, refuse); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", input, err, want)
		}
	}
	if _, err := cache.Program([]string{"", "a"}, refuse); err == nil {
		t.Error("different inputs share a program")
	}
}

func TestConcurrentRunsSeeWholePrograms(t *testing.T) {
	cache := open(t)
	var group errgroup.Group
	for range 16 {
		group.Go(func() error {
			path, err := cache.Program([]string{"same"}, write)
			if program, _ := os.ReadFile(path); !bytes.Equal(program, megabyte) {
				t.Errorf("read %d bytes", len(program))
			}
			return err
		})
	}
	err := group.Wait()
	if left, _ := filepath.Glob(filepath.Join(cache.dir, "*")); err != nil || len(left) != 1 {
		t.Error(err, left)
	}
}
