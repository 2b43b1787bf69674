package origin_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

func withTablespace(t *testing.T, server *pgtest.Server) {
	t.Helper()
	check(t, server.Exec("mkdir", "space"))
	server.Run(t, makeT+fmt.Sprintf("CREATE TABLESPACE space LOCATION '%s'; CREATE TABLE far TABLESPACE space AS TABLE t;", server.Path("space")))
}

func plainBackup(t *testing.T, server *pgtest.Server, name string, flags ...string) string {
	t.Helper()
	return must(server.BaseBackup(name, append(flags, "-T"+server.Path("space")+"="+server.Path(name+"-space"))...))(t)
}

func TestBaseBackups(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t, smallSegments)
	withTablespace(t, server)
	want, file := contentsOf(t, server, "postgres"), value(t, server, "SELECT pg_relation_filepath('t')")
	for i, flags := range [][]string{
		{"-Ft"}, {"-Ft", "-Z1", "-Xfetch", "--manifest-checksums=sha256"}, {"-Ft", "-Zlz4", "--manifest-checksums=none"}, {"-Ft", "-Zserver-zstd"},
	} {
		folder := must(server.BaseBackup(fmt.Sprint("tar", i), flags...))(t)
		at(folder).has(t, want)
		main := glob(t, folder+"/base.tar*")[0]
		at(main).has(t, want)
		altered(t, main, func(b []byte) []byte { return b[:len(b)/2] }, func() { at(folder).refuses(t, main, "cut short") })
		altered(t, glob(t, folder+"/1*.tar*")[0], nil, func() {
			_, _, err := at(folder).read(t.Context(), false, "far")
			wantText(t, fmt.Sprint(err), "pg_tblspc", "is missing")
		})
	}

	plain := plainBackup(t, server, "plain")
	at(plain).has(t, want)
	for _, c := range []struct {
		file    string
		change  func([]byte) []byte
		problem string
	}{
		{file, func(b []byte) []byte { clear(b[8192:16384]); return b }, "CRC32C checksum"},
		{file, func(b []byte) []byte { return b[:8192] }, "the backup's manifest says"},
		{file, nil, "the backup's manifest lists it"},
		{"pg_xact/0000", flip(8000), "manifest"},
		{"backup_label", nil, "cannot be recovered without it"},
		{"backup_manifest", func(b []byte) []byte { return bytes.Replace(b, []byte("8192"), []byte("8193"), 1) }, "its own checksum"},
	} {
		altered(t, filepath.Join(plain, c.file), c.change, func() { at(plain).refuses(t, c.file, c.problem) })
	}
	withCRLF := func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n")) }
	altered(t, filepath.Join(plain, "backup_manifest"), withCRLF, func() { at(plain).has(t, want) })
	o := at(plain)
	o.Label = "any"
	o.refuses(t, "not a repository")

	// A directory keeps its manifest after a server has run on it.
	started := clone(t, server, plain)
	check(t, started.Start())
	started.Run(t, changeT)
	changed := contentsOf(t, started, "postgres")
	check(t, started.Crash())
	at(started.DataDir).has(t, changed)

	long := "a-folder-with-a-name-that-is-too-long-for-the-header-of-a-tar-file-once-the-paths-of-a-cluster-follow-it"
	for _, format := range []string{"gnu", "pax"} {
		check(t, started.Exec("tar", "--format="+format, "-chzf", format+".tgz", "--transform=s,^data,"+long+",", "data"))
		at(started.Path(format+".tgz")).has(t, changed)
	}
}

func TestAPathInATarFileLeadsNowhere(t *testing.T) {
	for _, name := range []string{"../outside", "/etc/outside", "base/../../outside"} {
		var content bytes.Buffer
		w, folder := tar.NewWriter(&content), t.TempDir()
		check(t, errors.Join(w.WriteHeader(&tar.Header{Name: name}), w.Close(), os.WriteFile(folder+"/base.tar", content.Bytes(), 0o600)))
		at(folder).refuses(t, "base.tar", name, "leads outside")
	}
}

func TestIncrementalChains(t *testing.T) {
	t.Parallel()
	for _, major := range []int{17, 18} {
		server := pgtest.Version(t, major).Start(t)
		check(t, server.Restart("summarize_wal = on"))
		withTablespace(t, server)
		full := must(server.BaseBackup("full", "-Ft", "-Zzstd"))(t)
		server.Run(t, "UPDATE t SET id = -id WHERE id % 700 = 0; DELETE FROM far WHERE id > 3000; VACUUM far; CREATE TABLE late AS TABLE t")
		first := plainBackup(t, server, "first", "-i", full+"/backup_manifest")
		atFirst := contentsOf(t, server, "postgres")
		server.Run(t, "UPDATE late SET id = 0 WHERE id = 9; INSERT INTO far SELECT * FROM t WHERE id BETWEEN 1 AND 600; UPDATE t SET id = 0 WHERE id = 77")
		second := must(server.BaseBackup("second", "-Ft", "-Zlz4", "-i", first+"/backup_manifest"))(t)

		chain := func(newest string, parents ...string) opening {
			o := at(newest)
			o.Parents = parents
			return o
		}
		chain(first, full).has(t, atFirst)
		chain(second, full, first).has(t, contentsOf(t, server, "postgres"))
		chain(second, first, full).has(t, contentsOf(t, server, "postgres"))
		chain(second).refuses(t, second, "its parent is missing", "--parent")
		chain(second, full).refuses(t, second, "its parent is missing")
		chain(second, first).refuses(t, first, "its parent is missing")
		chain(first, full, second).refuses(t, second, "is given as a parent")
		chain(first, server.Path("nowhere")).refuses(t, "--parent", "nowhere")
	}
}
