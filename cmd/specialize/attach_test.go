package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

const attachedShapes = `
CREATE TYPE status AS ENUM ('new', 'paid'); CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE pair AS (n int, s status); CREATE TYPE span AS RANGE (subtype = float8); CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TABLE orders (id positive PRIMARY KEY, s status, ss status[], p pair, r span, days daterange, note text,
	twice int GENERATED ALWAYS AS (id * 2) STORED) PARTITION BY HASH (id);
CREATE TABLE orders0 PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE orders1 PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO orders SELECT i, s, ARRAY[s], (i, s)::pair, span(0, i), '[2026-01-01,)', repeat('é', i * 999)
	FROM generate_series(1, 9) i, LATERAL (SELECT (ARRAY['new', 'paid'])[i % 2 + 1]::status AS s) t;
CREATE FUNCTION least_id() RETURNS int LANGUAGE sql RETURN 3;
CREATE VIEW paid AS SELECT id FROM orders WHERE s = 'paid' AND id >= least_id();
CREATE SCHEMA hr; CREATE TABLE hr.staff AS SELECT 'glad'::mood AS m;
`

const laterChanges = `
ALTER TYPE status ADD VALUE 'held' BEFORE 'paid'; ALTER TYPE mood RENAME VALUE 'glad' TO 'happy';
DELETE FROM orders WHERE id IN (4, 5); UPDATE orders SET s = 'held' WHERE id = 7;
CREATE OR REPLACE FUNCTION least_id() RETURNS int LANGUAGE sql RETURN 0;
`

func TestAttachFindsWhatWasLost(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	server := pgtest.Start(t, "--wal-segsize=1")
	must(0, server.Restart(server.Archiving("wal")))
	base := must(server.BaseBackup("base"))
	server.Run(t, attachedShapes)
	const answer = `SELECT id, s, ss, p, r, days, md5(note), twice,
		(SELECT array_agg(id ORDER BY id) FROM %[1]s.paid), (SELECT m FROM %[2]s.staff), (SELECT count(*) FROM paid),
		(SELECT count(*) FROM %[1]s.orders JOIN orders new ON new.id = %[1]s.orders.id WHERE %[1]s.orders.s < new.s OR new.s = 'held')
		FROM (TABLE %[1]s.orders EXCEPT TABLE orders) lost ORDER BY id`
	server.Run(t, "SELECT pg_create_restore_point('before & after')")
	before := dump(t, server, "pg_dump", "-Fc")
	server.Run(t, `CREATE SCHEMA copied; CREATE TABLE copied.orders AS TABLE orders; CREATE TABLE copied.paid AS TABLE paid;
		CREATE SCHEMA copied_hr; CREATE TABLE copied_hr.staff AS SELECT m::text FROM hr.staff;`+laterChanges)
	want := server.Run(t, "COPY ("+fmt.Sprintf(answer, "copied", "copied_hr")+") TO STDOUT")
	if strings.Count(want, "\n") != 3 {
		t.Fatalf("the server finds %q", want)
	}
	server.Run(t, "DROP SCHEMA copied, copied_hr CASCADE")
	sql, after := fmt.Sprintf(answer, "old", "old.hr"), dump(t, server, "pg_dump")
	query(t, server.URL("postgres"), sql, "--attach=old="+before).want(t, "a dump beside a server", want, "")
	query(t, after, "SELECT count(*) FROM (SELECT o FROM orders o EXCEPT SELECT o FROM now.orders o) t", "--attach=Now="+server.URL("one")+"&db=postgres").
		want(t, "a server beside a dump", "0\n", "")
	must(0, errors.Join(server.ArchiveAll(), server.Stop()))
	past := "--attach=old=" + base + "?wal=" + server.Path("wal") + "&target-name=before%20%26 after"
	query(t, after, sql, past).want(t, "a backup beside a dump", want, "")
	execute(t, "sh", "-c", `cat "$1" | specialize query "$0" "$2" --format=copy --attach old=-`, server.DataDir, before, sql).
		want(t, "a pipe beside a data directory", want, "")

	for sql, cause := range map[string]string{
		"TABLE old.hr.staff EXCEPT TABLE hr.staff": "old.mood",
		"TABLE old.order":                          `relation "old.order" does not exist (did you mean "orders"?)`,
		"TABLE other.hr.staff":                     "the database name",
	} {
		query(t, after, sql, past).wantRefusal(t, sql, cause)
	}
	for attachment, cause := range map[string]string{
		"hr=" + before: `the main source has a schema named "hr"`, before: "NAME=SOURCE", "old=" + before + ".gone": "--attach old: ",
		"old=" + base + "?target-tim=1": `did you mean "target-time"`, "old=" + before + "?target-xid=7": "do not apply",
	} {
		query(t, after, "SELECT 1", "--attach="+attachment).wantRefusal(t, attachment, cause)
	}
}

func TestAttachInAnotherEncoding(t *testing.T) {
	const rows = `SET client_encoding = UTF8; CREATE TABLE t AS SELECT 'é' AS s, '{ü}'::text[] AS a, '{"ß": 1}'::jsonb AS j;`
	server := startServer(t, rows+"CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
	must(server.Psql("latin", rows))
	const sql = "TABLE old.t INTERSECT TABLE t"
	all, want := dump(t, server, "pg_dumpall"), server.Run(t, "COPY t TO STDOUT")
	dir := stopped(t, server)
	query(t, dir, sql, "--db=postgres", "--attach=old="+all+"?db=latin").want(t, "LATIN1 beside UTF8", want, "")
	query(t, dir, sql, "--db=latin", "--attach=old="+all+"?db=postgres").want(t, "UTF8 beside LATIN1", want, "")
	query(t, dir, sql, "--db=postgres", "--attach=old="+dir+"?db=latin").wantRefusal(t, "a data directory", "attach a dump of it")
}
