package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// backupTables makes nine tables with their indexes, of which the rows of one are a tenth.
const backupTables = `
SELECT format($$CREATE TABLE orders%%s AS SELECT i::int8 id, (random() * 1e5)::int who, date '2025-01-01' + i / 4000 AS day,
	(random() * 1e3)::numeric(10, 2) total, md5(i::text) || repeat(' and so on', 7) note FROM generate_series(1, %d) i$$, n),
	format('ALTER TABLE orders%%s ADD PRIMARY KEY (id)', n) FROM generate_series(0, 8) n \gexec
VACUUM (FREEZE, ANALYZE);`

// backupTraffic has each transaction change one of a table's newest fifth of rows and add another, until the log has a size.
const backupTraffic = `
SELECT format($$DO $do$ DECLARE start pg_lsn := pg_current_wal_insert_lsn(); last int8 := %[1]d; BEGIN
	WHILE pg_current_wal_insert_lsn() - start < %[2]d LOOP last := last + 1; %%s END LOOP; END $do$ $$, string_agg(format($$
	UPDATE orders%%s SET total = total + 1 WHERE id = (SELECT last - (random() * %[1]d / 5)::int8);
	INSERT INTO orders%%1$s VALUES (last, random() * 1e5, current_date, random() * 1e3, md5(last::text) || repeat(' and so on', 7));
	COMMIT;$$, n), '')) FROM generate_series(0, 8) n \gexec
`

var (
	backupQuery      = query{sql: "SELECT date_part('month', day), count(*), sum(total) FROM orders0 GROUP BY 1 ORDER BY 1"}
	otherBackupQuery = "SELECT * FROM orders0 WHERE who = 7"
)

// makeBackups leaves a server's home with a pgBackRest repository, a plain base backup, and a stopped copy of that.
func (d *dataset) makeBackups(home string) (err error) {
	install, err := pgtest.Find(pgtest.RepositoryMajor)
	if err != nil {
		return err
	}
	server, err := pgtest.Create(install)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Remove()) }()
	rows := d.rows(1_300_000)
	psql := func(script string) (answer string) {
		if err == nil {
			answer, err = server.Psql("postgres", script)
		}
		return answer
	}
	err = server.Restart("shared_buffers = 4GB\nmax_wal_size = 16GB\ncheckpoint_timeout = 1h\nsynchronous_commit = off")
	psql(fmt.Sprintf(backupTables, rows))
	if err != nil {
		return err
	}
	_, err = server.BaseBackup("plain")
	err = errors.Join(err, server.Stop(), server.Exec("cp", "-a", "data", "stopped"), server.UsePgBackRest(fmt.Sprint("process-max=", runtime.NumCPU())))
	if err == nil {
		err = server.PgBackRest("backup")
	}
	psql(fmt.Sprintf(backupTraffic, rows, d.rows(1<<30)))
	answer := psql("COPY (" + backupQuery.sql + ") TO STDOUT")
	if err != nil {
		return err
	}
	return errors.Join(server.ArchiveAll(), server.Crash(), os.WriteFile(server.Path("answer"), []byte(answer), 0o600),
		os.RemoveAll(server.DataDir), os.RemoveAll(server.Path("stopped/pg_wal")), os.Rename(server.Home, home))
}

// restore recovers the repository's backup as quickly as pgBackRest and the server can, and asks the question.
func (d *dataset) restore(repository string) (elapsed time.Duration, err error) {
	install, err := pgtest.Find(pgtest.RepositoryMajor)
	if err != nil {
		return 0, err
	}
	server, err := pgtest.New(install)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Remove()) }()
	start := time.Now()
	err = errors.Join(os.Symlink(repository, server.Path("repo")),
		server.ConfigurePgBackRest(fmt.Sprint("archive-async=y\narchive-get-queue-max=256MiB\nprocess-max=", runtime.NumCPU())),
		server.PgBackRest("restore", "--archive-mode=off"), server.Configure("unix_socket_directories = "+quote(server.Home)), server.Start())
	if err == nil {
		err = server.Await("NOT pg_is_in_recovery()")
	}
	if err == nil {
		_, err = server.Psql("postgres", backupQuery.sql)
	}
	return time.Since(start), err
}

func (b *bench) backups() error {
	const (
		recovery, first, second, other = "Restore, recovery and query", "specialize, first answer", "The same question again", "Another question, compiled"
		onPlain, onStopped             = "A plain base backup", "A stopped directory"
	)
	d := &dataset{recipe: recipe{name: "backups"}, bench: b}
	home, err := d.file("home", d.makeBackups)
	if err != nil {
		return err
	}
	repository, cache := filepath.Join(home, "repo"), d.path("cache")
	want, err := os.ReadFile(filepath.Join(home, "answer"))
	if err = errors.Join(err, readAll(home)); err != nil {
		return err
	}
	ask := func(source, sql string, answer *bytes.Buffer) error {
		_, err := b.execute(nil, answer, "env", "SPECIALIZE_CACHE="+cache, b.command, "query", source, sql, "--format=copy")
		return err
	}
	checked := func() error {
		var got bytes.Buffer
		return cmp.Or(ask(repository, backupQuery.sql, &got), backupQuery.compare(got.Bytes(), want))
	}
	without := func(folder string, run func() error) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			err, start := os.RemoveAll(folder), time.Now()
			err = errors.Join(err, run())
			return time.Since(start), err
		}
	}
	results := b.race("pgBackRest",
		contender{name: first, prepare: checked, timed: without(cache, checked), fewestRuns: 5}, // Go's own cache has the runtime
		contender{name: second, run: checked},
		contender{name: other, run: func() error {
			return ask(repository, fmt.Sprint(otherBackupQuery, " LIMIT ", time.Now().UnixNano()), new(bytes.Buffer))
		}},
		contender{name: recovery, peer: true, timed: func() (time.Duration, error) { return d.restore(repository) }, fewestRuns: 5})
	b.table("A tenth of a pgBackRest backup, with its log", "Time")
	b.rowsOf(results, recovery, first, second, other)
	b.speedup("The first answer", results[recovery].over(results[first]), 5)
	b.speedup("The second", results[recovery].over(results[second]), 25)

	var fromPlain, fromStopped bytes.Buffer
	scan := func(name, source string, answer *bytes.Buffer) contender {
		run := func() error { answer.Reset(); return ask(filepath.Join(home, source), backupQuery.sql, answer) }
		return contender{name: name, prepare: run, run: run}
	}
	results = b.race("base backup", scan(onPlain, "plain", &fromPlain), scan(onStopped, "stopped", &fromStopped))
	b.table("The same table, asked again", "Time")
	b.rowsOf(results, onPlain, onStopped)
	b.atMost("A plain base backup over a stopped directory", results[onPlain].over(results[onStopped]), 1.1, "x")
	return errors.Join(backupQuery.compare(fromPlain.Bytes(), fromStopped.Bytes()), os.RemoveAll(cache))
}
