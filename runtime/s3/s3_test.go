package s3_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/pgspecialize/specialize/generated/shop"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/origin"
	_ "github.com/pgspecialize/specialize/runtime/s3"
	"github.com/pgspecialize/specialize/runtime/source"
)

func TestMain(m *testing.M) { pgtest.MainWithCache(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// store is an S3 server on loopback, with the bucket "bucket".
type store struct {
	backend  *s3mem.Backend
	handler  http.Handler
	sent     atomic.Int64
	requests atomic.Int64
	flaky    atomic.Bool
}

func newStore(t *testing.T) *store {
	s := &store{backend: s3mem.New()}
	s.handler = gofakes3.New(s.backend).Server()
	check(t, s.backend.CreateBucket("bucket"))
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION": "us-east-1",
	} {
		t.Setenv(name, value)
	}
	return s
}

// ServeHTTP, when flaky, answers some requests with a 503, and breaks some off before or within the response.
func (s *store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead || !strings.Contains(r.Header.Get("Authorization"), "Credential=id/") {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	turn, response := s.requests.Add(1)%11, httptest.NewRecorder()
	s.handler.ServeHTTP(response, r)
	body := response.Body.Bytes()
	maps.Copy(w.Header(), response.Header())
	if r.Method == http.MethodGet {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	}
	switch {
	case !s.flaky.Load():
	case turn == 1:
		w.Header().Del("Content-Length")
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case turn == 3:
		panic(http.ErrAbortHandler)
	case turn == 5, turn == 6, turn == 9:
		body = body[:len(body)/2]
	}
	w.WriteHeader(response.Code)
	n, _ := w.Write(body) // the client may have had enough
	s.sent.Add(int64(n))
}

// upload copies a file or folder of the server's home, and returns its size.
func (s *store) upload(t *testing.T, server *pgtest.Server, name string) (size int64) {
	check(t, filepath.WalkDir(server.Path(name), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		check(t, err)
		size += int64(len(content))
		modified := map[string]string{"Last-Modified": time.Now().UTC().Format(http.TimeFormat)}
		_, err = s.backend.PutObject("bucket", "some folder"+strings.TrimPrefix(path, server.Home), modified, bytes.NewReader(content), int64(len(content)), nil)
		return err
	}))
	return size
}

const prefix = "s3://bucket/some folder/"

func fill(t *testing.T, server *pgtest.Server, sales int) {
	schema, err := os.ReadFile("../../generated/shop/schema.sql")
	check(t, err)
	server.Run(t, string(schema)+fmt.Sprintf(`
		INSERT INTO stores VALUES (1, 'Oslo', '2020-01-01'); INSERT INTO products VALUES (1, 'tea', 'drink', 2);
		INSERT INTO sales SELECT i, 1, 1, '2024-01-01', 1, (enum_range(NULL::payment))[1 + i %% 3], i / 4.0, md5(i::text) FROM generate_series(1, %d) i`, sales))
}

const takingsSQL = "SELECT paid_by, sum(total), count(coupon) FROM sales GROUP BY 1 ORDER BY 1"

func takings(t *testing.T, url string, options ...source.Option) (text string, _ error) {
	db, err := source.Open(t.Context(), url, options...)
	if err != nil {
		return "", err
	}
	defer db.Close()
	for row, err := range shop.Takings(t.Context(), db) {
		if err != nil {
			return "", err
		}
		text += fmt.Sprintf("%v|%v|%v\n", row.PaidBy, row.Total, row.Coupons)
	}
	return text, nil
}

func wantTakings(t *testing.T, want, url string, options ...source.Option) {
	t.Helper()
	if got, err := takings(t, url, options...); got != want {
		t.Errorf("%s: got %q and error %v, want %q", url, got, err, want)
	}
}

func TestASmallTableFetchesLittleOfARepository(t *testing.T) {
	server, s := pgtest.StartFor(t, "pgbackrest"), newStore(t)
	fill(t, server, 1000)
	server.Run(t, "CREATE TABLE large AS SELECT gen_random_uuid() a, gen_random_uuid() b, gen_random_uuid() c FROM generate_series(1, 300000)")
	check(t, server.UsePgBackRest("repo1-bundle=y\ncompress-type=zst"))
	check(t, server.PgBackRest("backup"))
	server.Run(t, "UPDATE sales SET total = 0 WHERE id % 5 = 0; SELECT pg_create_restore_point('point')")
	want := server.Run(t, takingsSQL)
	server.Run(t, "DELETE FROM sales")
	check(t, server.ArchiveAll())
	s.upload(t, server, "repo/archive")
	size := s.upload(t, server, "repo/backup")

	for _, flaky := range []bool{false, true} {
		t.Setenv("SPECIALIZE_CACHE", t.TempDir())
		s.flaky.Store(flaky)
		wantTakings(t, want, prefix+"repo", source.TargetName("point"))
		sent := s.sent.Swap(0)
		if t.Logf("fetched %d of the backup's %d bytes", sent, size); sent*20 >= size {
			t.Error("that is more than 5%")
		}
	}
}

func TestEveryKindOfSource(t *testing.T) {
	server, s := pgtest.Start(t), newStore(t)
	check(t, server.Restart(server.Archiving("wal")))
	_, err := server.BaseBackup("empty", "-Xnone")
	check(t, err)
	fill(t, server, 60000)
	want := server.Run(t, takingsSQL)
	names := []string{"data"}
	for _, format := range []string{"plain", "custom", "directory", "tar"} {
		check(t, server.Exec(server.Program("pg_dump"), "-d", server.URL("postgres"), "-F", format, "-f", "dump."+format))
		names = append(names, "dump."+format)
	}
	for name, flags := range map[string][]string{"base": nil, "tar": {"-Ft"}, "zstd": {"-Ft", "-Zzstd"}} {
		_, err := server.BaseBackup(name, flags...)
		check(t, err)
		names = append(names, name)
	}
	check(t, errors.Join(server.ArchiveAll(), server.Stop()))
	s.flaky.Store(true)
	for _, name := range names {
		s.upload(t, server, name)
		wantTakings(t, want, prefix+name)
	}
	s.upload(t, server, "wal")
	wantTakings(t, want, server.Path("empty"), source.WAL(prefix+"wal/"))

	s.flaky.Store(false)
	for pattern, want := range map[string][]string{
		"dump.[cd]*": {prefix + "dump.custom", prefix + "dump.directory"}, "d*/toc.da?": {prefix + "dump.directory/toc.dat"}, "none*/*": nil,
	} {
		if got, err := origin.Glob(t.Context(), prefix+pattern, origin.Settings{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s matches %q with the error %v, want %q", pattern, got, err, want)
		}
	}
	refuses := func(url, problem string) {
		t.Helper()
		if _, err := takings(t, url); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: got error %v, want one with %q", url, err, problem)
		}
	}
	refuses(prefix+"nothing", prefix+"nothing: file does not exist")
	refuses("s3://other/dump", "s3://other/dump")
	refuses("s3://id:secret@bucket/dump", "want a URL such as")
	t.Setenv("AWS_ACCESS_KEY_ID", "wrong")
	refuses(prefix+"base", "check AWS_ACCESS_KEY_ID")
}
