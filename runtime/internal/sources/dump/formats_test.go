package dump

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func compress(method string, content []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch method {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zstd":
		w = must(zstd.NewWriter(&out))
	default:
		w = lz4.NewWriter(&out)
	}
	must(w.Write(content))
	must(0, w.Close())
	return out.Bytes()
}

func wide(text []byte) []byte {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text))
}

func (s *shop) restored(t *testing.T, archive string) []byte {
	path := filepath.Join(t.TempDir(), "restored")
	must(exec.Command(s.Program("pg_restore"), "-v", "-f", path, archive).Output())
	return must(os.ReadFile(path))
}

// expectEveryWay reads tables against the stored order, and some twice, as a join might.
func (s *shop) expectEveryWay(t *testing.T, content []byte) {
	t.Helper()
	twice := append(slices.Clip(s.tables), s.table("notes"), s.table("sales"))
	fromFile(save(t, content), "").expect(t, twice...)
	fromStream(content, "").expect(t, twice...)
	opener(func(ctx context.Context) (table.Source, error) {
		return Read(ctx, "trickle", iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(content))), "")
	}).expect(t, s.table("notes"), s.table("kinds"))
}

func TestEveryFormatGivesTheServersRows(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		s := startShop(t, install)
		options := []string{
			"-Fp", "--inserts", "--column-inserts --rows-per-insert=4 --on-conflict-do-nothing", "-Fp -Z1",
			"--quote-all-identifiers --create --clean --if-exists", "--quote-all-identifiers --column-inserts --clean",
			"--load-via-partition-root", "--load-via-partition-root --inserts", "-ELATIN1", "-EWIN1252 --inserts",
			"--verbose --no-owner --use-set-session-authorization",
			"-Fc", "-Fc -Z0", "-Fc --inserts", "-Fc -ELATIN1 --load-via-partition-root", "-Ft", "-Ft --rows-per-insert=2",
			"-Fd", "-Fd -Z0 --inserts",
		}
		if install.Major >= 16 {
			options = append(options, "-Fp -Zlz4", "-Fp -Zzstd", "-Fc -Zlz4", "-Fc -Zzstd", "-Fd -Zlz4", "-Fd -Zzstd --inserts")
		}
		if install.Major >= 18 {
			options = append(options, "--statistics", "-Fc --statistics")
		}
		for _, option := range options {
			t.Run(option, func(t *testing.T) {
				path := s.dump(t, strings.Fields(option)...)
				if strings.HasPrefix(option, "-Fd") {
					fromFile(path, "").expect(t, s.tables...)
				} else {
					s.expectEveryWay(t, must(os.ReadFile(path)))
				}
			})
		}
		inserts := s.output(t, "pg_dump", "--inserts")
		for name, content := range map[string][]byte{
			"custom to a pipe": s.output(t, "pg_dump", "-Fc"),
			"custom in zstd":   compress("zstd", s.output(t, "pg_dump", "-Fc", "-Z0")),
			"tar in gzip":      compress("gzip", s.output(t, "pg_dump", "-Ft")),
			"inserts in lz4":   compress("lz4", inserts),
			"inserts, CRLF":    bytes.ReplaceAll(inserts, []byte("\n"), []byte("\r\n")),
			"BOM and CRLF":     append([]byte(byteOrderMark), bytes.ReplaceAll(s.output(t, "pg_dump"), []byte("\n"), []byte("\r\n"))...),
			"UTF-16":           wide(bytes.ReplaceAll(s.output(t, "pg_dump"), []byte("\n"), []byte("\r\n"))),
			"pg_restore -v":    s.restored(t, s.dump(t, "-Fc")),
			"no heading":       bytes.Replace(s.output(t, "pg_dump"), []byte(dumpHeading+"\n"), nil, 1),
			"two sections":     append(s.output(t, "pg_dump", "--section=pre-data"), s.output(t, "pg_dump", "-a", "--disable-triggers")...),
			"pg_dumpall":       s.output(t, "pg_dumpall", "--clean"),
		} {
			t.Run(name, func(t *testing.T) { s.expectEveryWay(t, content) })
		}
		t.Run("backslash escapes", func(t *testing.T) {
			t.Setenv("PGOPTIONS", "-c standard_conforming_strings=off")
			content := s.output(t, "pg_dump", "--inserts")
			s.expectEveryWay(t, content)
			s.expectEveryWay(t, s.output(t, "pg_dump", "--inserts", "-Fc"))
			s.expectColumns(t, fromStream(content, ""))
		})
		t.Run("columns", func(t *testing.T) {
			s.expectColumns(t, fromFile(s.dump(t), ""))
			s.expectColumns(t, fromFile(s.dump(t, "-Fc", "--quote-all-identifiers"), ""))
		})
	})
}
