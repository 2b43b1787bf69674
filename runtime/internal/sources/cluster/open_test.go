package cluster_test

import (
	"encoding/binary"
	"hash/crc32"
	"path/filepath"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

func TestUnsafeClustersAreRefused(t *testing.T) {
	server := pgtest.Start(t)
	refuses := func(parts ...string) {
		t.Helper()
		_, err := openSource(server.DataDir, "")
		wantError(t, err, parts...)
	}
	refuses("is not shut down", "pg_ctl stop")
	check(t, server.Stop())

	for _, c := range []struct {
		file, problem string
		change        func([]byte) []byte
	}{
		{"PG_VERSION", "PostgreSQL 13 are not supported", func([]byte) []byte { return []byte("13\n") }},
		{"PG_VERSION", "PostgreSQL 9.6 are not supported", func([]byte) []byte { return []byte("9.6\n") }},
		{"global/pg_control", "checksum does not match", func(b []byte) []byte { b[100]++; return b }},
		{"global/pg_control", "truncated", func(b []byte) []byte { return b[:100] }},
		{"global/pg_control", "block size of 16384", func(b []byte) []byte {
			binary.LittleEndian.PutUint32(b[216:], 16384)
			return binary.LittleEndian.AppendUint32(b[:292], crc32.Checksum(b[:292], crc32.MakeTable(crc32.Castagnoli)))
		}},
		{"global/pg_filenode.map", "damaged", func(b []byte) []byte { b[20]++; return b }},
	} {
		path := filepath.Join(server.DataDir, c.file)
		restore := alter(t, path, c.change)
		refuses(path, c.problem)
		restore()
	}
}

func TestDatabases(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, `CREATE TABLESPACE elsewhere LOCATION '';
		CREATE DATABASE western TEMPLATE template0 ENCODING 'WIN1252' TABLESPACE elsewhere`)
	_, err := server.Psql("western", `CREATE TYPE "é" AS ENUM ('€');
		CREATE TABLE "café"(s text, e "é") PARTITION BY LIST (s);
		CREATE TABLE part PARTITION OF "café" FOR VALUES IN ('ñ');
		INSERT INTO "café" VALUES ('ñ', '€')`)
	check(t, err)
	check(t, server.Stop())
	if rows, err := readAfresh(t.Context(), server.DataDir, "café"); rows != "ñ|€\n" {
		t.Errorf("the only user database gave %q and error %v", rows, err)
	}

	check(t, server.Start())
	server.Run(t, "CREATE DATABASE eastern TEMPLATE template0 ENCODING 'EUC_KR'")
	check(t, server.Stop())
	for name, problem := range map[string]string{
		"": "eastern, western with --db", "eastern": "encoding EUC_KR", "westren": `did you mean "western"`,
	} {
		_, err := openSource(server.DataDir, name)
		wantError(t, err, problem)
	}
}

func BenchmarkOpen(b *testing.B) {
	server := pgtest.Start(b)
	server.Run(b, "CREATE TABLE t(a int PRIMARY KEY, b text NOT NULL)")
	check(b, server.Stop())
	b.ReportAllocs()
	for b.Loop() {
		source, err := openSource(server.DataDir, "")
		check(b, err)
		_, err = source.DDL(b.Context())
		check(b, err)
	}
}
