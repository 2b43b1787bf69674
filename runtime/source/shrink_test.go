package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/source"
)

func TestFileThatShrinks(t *testing.T) {
	for _, row := range []string{"1,abc\n", "1\tabc\n"} {
		path, rows := filepath.Join(t.TempDir(), "rows"), strings.Repeat(row, 200_000)
		write := func(path, text string) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Error(err)
			}
		}
		write(path, rows)
		db := source.Tables(source.File("sales", path, "header=false"))
		cut := func() {
			if err := os.Truncate(path, int64(len(rows)/2)); err != nil {
				t.Error(err)
			}
		}
		if _, err := lastColumns(t.Context(), db, cut, sales); err == nil || !strings.Contains(err.Error(), "shrank from 1200000 to 600000 bytes") {
			t.Errorf("during a scan: %v", err)
		}
		expectError(t, db, "shrank")

		// A new file under the same name is whole.
		write(path+".new", row)
		if err := os.Rename(path+".new", path); err != nil {
			t.Fatal(err)
		}
		expect(t, db, []string{"abc"}, sales)
	}
}
