package buildcache

import (
	"bytes"
	"errors"
	"io"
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

// get returns the program of some code, made by build if need be.
func get(cache *Cache, input, code string, build func(_, output string) error) (*os.File, error) {
	return cache.Program([]string{input}, func() (Recipe, error) { return Recipe{[]string{code}, build}, nil })
}

func TestLeastRecentlyUsedIsEvictedUnlessHeld(t *testing.T) {
	cache := open(t)
	for i, input := range []string{"held", "a", "b", "a", "c"} {
		program, err := get(cache, input, input, write)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(program.Name(), time.Time{}, time.Unix(int64(i+1), 0)); err != nil {
			t.Fatal(err)
		}
		if input == "held" {
			defer program.Close()
		} else {
			program.Close()
		}
	}
	for input, want := range map[string]error{"held": nil, "a": nil, "b": errNotCached, "c": nil} {
		program, err := get(cache, input, input, refuse)
		program.Close()
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", input, err, want)
		}
	}
}

func TestInputsWithTheSameCodeShareAProgram(t *testing.T) {
	cache := open(t)
	first, err := get(cache, "last night", "code", write)
	first.Close()
	second, again := get(cache, "tonight", "code", refuse)
	second.Close()
	known, generated := cache.Program([]string{"tonight"}, func() (Recipe, error) { return Recipe{}, errNotCached })
	known.Close()
	if err := errors.Join(err, again, generated); err != nil {
		t.Fatal(err)
	}
	if _, err := get(cache, "tomorrow", "other code", refuse); err == nil {
		t.Error("different code shares a program")
	}
}

func TestConcurrentRunsSeeWholePrograms(t *testing.T) {
	cache := open(t)
	var group errgroup.Group
	for range 16 {
		group.Go(func() error {
			held, err := get(cache, "same", "same", write)
			if err != nil {
				return err
			}
			if program, _ := io.ReadAll(held); !bytes.Equal(program, megabyte) {
				t.Errorf("read %d bytes", len(program))
			}
			return held.Close()
		})
	}
	err := group.Wait()
	if left, _ := filepath.Glob(filepath.Join(cache.dir, "*")); err != nil || len(left) != 2 {
		t.Error(err, left)
	}
}

func TestTextIsRecalledUntilItsFilesChange(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	cache, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	dir, inputs, later := t.TempDir(), []string{"inputs"}, time.Now().Add(time.Hour)
	paths := []string{filepath.Join(dir, "present"), filepath.Join(dir, "missing")}
	write := func(path, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := func(when string, recalled bool) {
		t.Helper()
		if text, ok := cache.Recall(inputs); ok != recalled || ok && text != "a\x00\x00b" {
			t.Errorf("%s: got %q, %t", when, text, ok)
		}
	}
	write(paths[0], "1")
	cache.Remember(inputs, "a\x00\x00b", paths, time.Now())
	want("from a file that was just written", false)
	for _, path := range paths {
		cache.Remember(inputs, "a\x00\x00b", paths, later)
		want("before a change", true)
		write(path, "22")
		want("after a change to "+path, false)
	}
}
