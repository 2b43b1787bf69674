package recorded

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// answers holds the parts of each answer, by a digest of its question. In a
// file, which is compressed, each digest has a line and then each part a quoted one.
type answers map[string][]string

// pathOf returns the file of a test. All are in one tree, since the command carries the runtime's folders whole.
func pathOf(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for root := folder; root != filepath.Dir(root); root = filepath.Dir(root) {
		tree := filepath.Join(root, "internal", "pgtest", "recorded")
		if _, err := os.Stat(tree); err == nil {
			return filepath.Join(tree, "testdata", strings.TrimPrefix(folder, root), strings.ReplaceAll(t.Name(), "/", ".")+".gz")
		}
	}
	t.Fatal(folder, "is not in a checkout")
	return ""
}

func read(path string) (answers, error) {
	compressed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	all, err := parse(compressed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return all, nil
}

func parse(compressed []byte) (answers, error) {
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	all, key := answers{}, ""
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSuffix(line, "\n")
		if !strings.HasPrefix(line, `"`) {
			key, all[line] = line, nil
			continue
		}
		part, err := strconv.Unquote(line)
		if err != nil {
			return nil, err
		}
		all[key] = append(all[key], part)
	}
	return all, nil
}

func (all answers) write(path string) error {
	var text, compressed bytes.Buffer
	for _, key := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintln(&text, key)
		for _, part := range all[key] {
			fmt.Fprintf(&text, "%q\n", part)
		}
	}
	w := gzip.NewWriter(&compressed)
	_, err := text.WriteTo(w)
	return errors.Join(err, w.Close(), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, compressed.Bytes(), 0o644))
}
