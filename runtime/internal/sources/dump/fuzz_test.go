package dump

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// FuzzDump covers the archive header, the table of contents, the blocks, the
// tar framing and the schema reader. Its seeds are pg_dump's output for testdata/seed.sql.
func FuzzDump(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/seeds/*")) {
		f.Add(must(os.ReadFile(path)))
	}
	tables := []stored{{name: public("sales"), columns: []string{"note"}}, {name: public("person"), columns: []string{"name"}}}
	path := filepath.Join(f.TempDir(), "dump")
	f.Fuzz(func(t *testing.T, content []byte) {
		must(0, os.WriteFile(path, content, 0o600))
		streamed, streamErr := fromStream(content, "").read(t.Context(), tables...)
		source, err := Open(t.Context(), path, "")
		if err != nil {
			return
		}
		defer source.Close()
		_, _ = source.DDL(t.Context()) // need only return
		found, err := query(t.Context(), source, tables...)
		if err == nil && streamErr == nil && !slices.Equal(found[0].rows, streamed[0].rows) {
			t.Errorf("the file has %q and the stream %q", found[0].rows, streamed[0].rows)
		}
	})
}
