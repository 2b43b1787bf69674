package main

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// serveOverS3 puts the files of a folder in a bucket on loopback, and returns their URL.
func serveOverS3(t *testing.T, folder string) string {
	backend := s3mem.New()
	err := backend.CreateBucket("bucket")
	for _, entry := range must(os.ReadDir(folder)) {
		content := must(os.ReadFile(filepath.Join(folder, entry.Name())))
		modified := map[string]string{"Last-Modified": time.Now().UTC().Format(http.TimeFormat)}
		must(backend.PutObject("bucket", "folder/"+entry.Name(), modified, bytes.NewReader(content), int64(len(content)), nil))
	}
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(gofakes3.New(backend).Server())
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION": "us-east-1",
	} {
		t.Setenv(name, value)
	}
	return "s3://bucket/folder"
}

func TestAPointInTime(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	server := pgtest.Start(t, "--wal-segsize=1")
	if err := server.Restart(server.Archiving("wal")); err != nil {
		t.Fatal(err)
	}
	base := must(server.BaseBackup("base", "-Ft", "-Zlz4"))
	const schema, sql = "CREATE TABLE t(id int);", "SELECT sum(id) FROM t"
	marks := strings.Split(server.Run(t, schema+`INSERT INTO t VALUES (1) RETURNING pg_current_xact_id();
		SELECT clock_timestamp() AT TIME ZONE 'Asia/Tokyo'; SELECT pg_create_restore_point('point');
		ALTER TABLE t ADD later text; INSERT INTO t VALUES (2);`), "\n")
	if err := errors.Join(server.ArchiveAll(), server.Stop()); err != nil {
		t.Fatal(err)
	}
	wal, run := "--wal="+server.Path("wal"), buildProgram(t, schema, map[string]string{"Sum": sql})
	query(t, base, sql, wal).want(t, "the end of the log", "3\n", "")
	for _, target := range [][]string{
		{"--target-xid", marks[0]}, {"--target-time", marks[1], "--timezone=Asia/Tokyo"}, {"--target-time", marks[1] + "+09"},
		{"--target-lsn", marks[2]}, {"--target-name=point", "--target-timeline=current"},
	} {
		query(t, base, sql, append(target, wal)...).want(t, target[0], "1\n", "")
		run("Sum", append(target, wal, base)...).want(t, "a built program with "+target[0], "1\n", "")
	}
	query(t, base, "SELECT later FROM t", wal, "--target-name=point").wantRefusal(t, "a later column", `"later" does not exist`)
	query(t, base, sql, wal, "--target-time", marks[1]).wantRefusal(t, "a time after the log", "is not in the log")
	query(t, server.URL("postgres"), sql, wal).wantRefusal(t, "a server", "do not apply")
	if got := query(t, base, sql, wal, "--target-name=point", "--stats"); !strings.Contains(got.stderr, `as of: the restore point "point": LSN `+marks[2]) {
		t.Errorf("got %+v, want the moment at %s", got, marks[2])
	}

	url := serveOverS3(t, base)
	query(t, url, sql, wal).want(t, "from S3", "3\n", "")
	inShell := execute(t, "sh", "-c", `printf '\\dt\n%s' "$0" | specialize shell --format=copy "$@"`, sql, url, wal)
	inShell.want(t, "a shell on S3", "postgres\tpublic\tt\ttable\t2\t8192\t\\N\n3\n", "")
	run("Sum", url, wal).want(t, "a built program on S3", "3\n", "")
	local := execute(t, "specialize", "backups", base, wal, "--format=json")
	execute(t, "specialize", "backups", url, wal, "--format=json").want(t, "the list from S3", local.stdout, "")
	if !strings.Contains(local.stdout, `"type":"full","timeline":1`) || !strings.Contains(local.stdout, `"until":"2`) {
		t.Errorf("listed %+v", local)
	}
}
