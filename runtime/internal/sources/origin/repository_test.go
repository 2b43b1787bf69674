package origin_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
)

// checkRepository takes backups with changes between them, and asks for a moment after each in all four ways.
func checkRepository(t *testing.T, server *pgtest.Server, repository string, backups ...func() error) (labels []string) {
	t.Helper()
	withTablespace(t, server)
	server.Run(t, "CREATE TABLE queue(id int); CREATE TABLE empty(id int)")
	type moment struct {
		target replay.Target
		backup int
		want   contents
	}
	var moments []moment
	random := rand.New(rand.NewPCG(1, 1))
	for i, backup := range backups {
		check(t, backup())
		for _, kind := range []replay.TargetKind{replay.AtXID, replay.AtName, replay.AtTime} {
			server.Run(t, "UPDATE t SET id = id + 1 WHERE id % 100 = 0")
			target, _ := mark(t, server, kind, random)
			moments = append(moments, moment{target, i, contentsOf(t, server, "postgres")})
		}
		server.Run(t, changeT)
	}
	check(t, server.ArchiveAll())

	listed := must(origin.Backups(t.Context(), repository, origin.Settings{}))(t)
	if len(listed) != len(backups) {
		t.Fatalf("listed %+v", listed)
	}
	for i, b := range listed {
		if during := moments[3*i+2].target.Time; !b.Stop.Before(during) || !b.Until.After(during) || b.Note != "" || b.Timeline != 1 {
			t.Errorf("listed %+v, which should answer for %s", b, during)
		}
		labels = append(labels, b.Label)
	}
	for _, m := range moments {
		if moment := at(repository).to(m.target).has(t, m.want); !strings.HasSuffix(moment, "from backup "+labels[m.backup]) {
			t.Errorf("got %s, want backup %s", moment, labels[m.backup])
		}
	}
	o, last := at(repository), contentsOf(t, server, "postgres")
	for _, o.Label = range labels {
		wantText(t, o.has(t, last), o.Label)
	}
	o.to(moments[0].target).refuses(t, "is not in the log of backup "+o.Label)
	o.to(moments[2].target).refuses(t, "is before backup "+o.Label)
	at(repository).to(named("never")).refuses(t, `"never"`, "nor is it in that of an earlier backup")
	o.Label = "other"
	o.refuses(t, `no finished backup "other"`)
	o.Stanza = "other"
	o.refuses(t, `no stanza or server "other"`)
	return labels
}

func TestPgBackRest(t *testing.T) {
	t.Parallel()
	server := pgtest.StartFor(t, "pgbackrest", smallSegments)
	check(t, server.UsePgBackRest("compress-type=zst"))
	backup := func(flags ...string) func() error {
		return func() error { return server.PgBackRest(append(flags, "backup")...) }
	}
	repository := server.Path("repo")
	labels := checkRepository(t, server, repository,
		backup("--type=full", "--compress-type=lz4", "--repo1-bundle", "--repo1-bundle-limit=100KiB"),
		backup("--type=diff", "--compress-type=lz4", "--repo1-bundle"), backup("--type=incr", "--compress-type=lz4"),
		backup("--type=full", "--compress-type=none", "--archive-copy"))

	stanza, o := filepath.Join(repository, "backup", "main"), at(repository)
	file := filepath.Join(stanza, labels[3], "pg_data", value(t, server, "SELECT pg_relation_filepath('t')"))
	altered(t, file, flip(9000), func() { o.refuses(t, file, "SHA1 checksum") })
	altered(t, filepath.Join(stanza, "backup.info"), flip(200), func() {
		o.has(t, contentsOf(t, server, "postgres"))
		altered(t, filepath.Join(stanza, "backup.info.copy"), nil, func() { o.refuses(t, "backup.info", "checksum") })
	})
	at(stanza).refuses(t, "a part of a pgBackRest repository")
	o.Label = labels[2]
	bundle := filepath.Join(stanza, labels[0], "bundle", "1")
	altered(t, bundle, nil, func() { o.refuses(t, bundle, "is missing", "from backup "+labels[0]) })
	altered(t, bundle, func(b []byte) []byte { return make([]byte, len(b)) }, func() { o.refuses(t, bundle, "damaged") })

	check(t, backup("--type=full", "--repo1-bundle", "--repo1-block", "--beta")())
	at(repository).refuses(t, "block incremental")

	check(t, server.Exec("cp", "-a", stanza, filepath.Join(repository, "backup", "second")))
	o.refuses(t, "choose one of main, second with --stanza")
	o.Stanza = "main"
	o.has(t, contentsOf(t, server, "postgres"))
}

func TestEncryptedPgBackRest(t *testing.T) {
	const variable, secret = "PGBACKREST_REPO1_CIPHER_PASS", "a secret"
	cache := t.TempDir()
	t.Setenv("SPECIALIZE_CACHE", cache)
	t.Setenv(variable, secret)
	server := pgtest.StartFor(t, "pgbackrest", smallSegments)
	check(t, server.UsePgBackRest("repo1-cipher-type=aes-256-cbc\nrepo1-bundle=y\nrepo1-bundle-limit=500KiB\ncompress-level=1"))
	checkRepository(t, server, server.Path("repo"),
		func() error { return server.PgBackRest("backup") }, func() error { return server.PgBackRest("backup", "--type=incr") })
	row := []byte(value(t, server, "SELECT md5('1')"))
	for _, entry := range glob(t, cache+"/backups/*") {
		if bytes.Contains(must(os.ReadFile(entry))(t), row) {
			t.Error(entry, "holds a row in the clear")
		}
	}
	t.Setenv(variable, "another")
	at(server.Path("repo")).refuses(t, "backup.info", "the passphrase is wrong")
	t.Setenv(variable, "")
	at(server.Path("repo")).refuses(t, "backup.info", "is encrypted", variable)
}

func TestBarman(t *testing.T) {
	t.Parallel()
	server := pgtest.StartFor(t, "barman", smallSegments)
	check(t, server.Restart(server.Archiving("barman/pg/incoming")))
	backup := func(settings string) func() error {
		return func() error {
			return errors.Join(server.ArchiveAll(), server.Barman(settings, "archive-wal"), server.Barman(settings, "backup"))
		}
	}
	checkRepository(t, server, server.Path("barman"),
		backup("backup_method=postgres\ncompression=gzip"),
		backup("backup_method=postgres\nbackup_compression=gzip\nbackup_compression_level=1\ncompression=pybzip2"),
		backup("backup_method=local-rsync\nbackup_options=concurrent_backup"))
	check(t, os.Rename(server.Path("barman"), server.Path("moved"))) // which leaves its links to tablespaces dangling
	o := at(server.Path("moved/pg"))
	for _, folder := range glob(t, server.Path("moved/pg/base/*")) {
		o.Label = filepath.Base(folder)
		o.has(t, contentsOf(t, server, "postgres"))
	}
}

func TestOtherThingsAreRefusedByName(t *testing.T) {
	folder := t.TempDir()
	check(t, os.Mkdir(folder+"/basebackups_005", 0o700))
	at(folder).refuses(t, folder, "WAL-G")

	script := filepath.Join(t.TempDir(), "schema.sql")
	check(t, os.WriteFile(script, []byte("CREATE TABLE t(id int);"), 0o600))
	at(script).to(named("point")).refuses(t, script, "--target", "do not apply")
	_, err := origin.Backups(t.Context(), script, origin.Settings{})
	wantText(t, fmt.Sprint(err), script, "is not a physical backup")
}
