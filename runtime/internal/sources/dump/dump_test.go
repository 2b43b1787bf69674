package dump

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func TestDumps(t *testing.T) {
	installs := pgtest.Installations()
	if len(installs) == 0 {
		pgtest.Start(t) // skips, or fails in CI
	}
	s := startShop(t, installs[len(installs)-1])
	t.Run("partitions", s.testPartitions)
	t.Run("DDL", s.testDDL)
	t.Run("refusals", s.testRefusals)
	t.Run("schema files", s.testSchemaFiles)
	t.Run("unnamed database", s.testUnnamedDatabase)
	t.Run("cut short", s.testCutShort)
	t.Run("damaged", s.testDamaged)
	t.Run("folder", s.testFolder)
	t.Run("names in a folder", s.testNamesStayInFolder)
	t.Run("names in a tar file", s.testNamesStayInTar)
	t.Run("stalled stream", s.testStalledStream)

	s.Run(t, `CREATE TABLE big AS SELECT i, md5(i::text) || md5(i || 'x') AS hash, nullif(i % 3, 0) AS n FROM generate_series(1, 40000) i;
		INSERT INTO notes VALUES (repeat(E'\\''\n', 20000))`)
	s.tables = s.ask(t)
	t.Run("large DDL", s.testDDL)
	t.Run("bytes read", s.testBytesRead)
	t.Run("estimates", s.testEstimates)
	t.Run("large", s.testLarge)
	s.Run(t, "DROP TABLE big")
	t.Run("databases", s.testDatabases)
}

func (s *shop) testRefusals(t *testing.T) {
	zone := s.table("zone")
	for _, format := range []string{"-Fp", "--inserts", "-Fc"} {
		for _, c := range []struct {
			option, message string
			table           stored
		}{
			{"--schema-only", "schema-only", zone},
			{"--exclude-table-data=zone", "public.zone: it was left out", zone},
			{"--exclude-table-data=sales_new_1", "public.sales_new_1: it was left out", s.table("sales")},
			{"--table=tutor", "which is not in the dump", s.table("tutor")},
			{"--no-owner", `did you mean "zone"`, stored{name: public("zones")}},
			{"--no-owner", "materialized view", stored{name: public("kept")}},
			{"--encoding=EUC_JP", "encoding EUC_JP cannot be read", zone},
			{"--table=sales", "no partition of table public.sales", s.table("sales")},
			{"--exclude-table=sales_rest_a", "no partition of table public.sales_rest", s.table("sales")},
			{"--exclude-table=sales_new_1", "lacks some hash partitions", s.table("sales")},
		} {
			content := s.output(t, "pg_dump", format, c.option)
			fromFile(save(t, content), "").expectError(t, c.message, c.table)
			fromStream(content, "").expectError(t, c.message, c.table)
		}
		dataOnly := fromFile(s.dump(t, format, "--data-only"), "")
		dataOnly.expect(t, zone, s.table("nothing"))
		source := must(dataOnly(t.Context()))
		if _, err := source.DDL(t.Context()); err == nil || !strings.Contains(err.Error(), "--data-only") {
			t.Errorf("DDL of a data-only dump: %v", err)
		}
		must(0, source.Close())
	}
	plain := string(s.output(t, "pg_dump"))
	for content, message := range map[string]string{
		plain + "DELETE FROM public.zone;\n":                                                   "nothing in a dump is executed",
		plain + "insert into public.zone values (99);\n":                                       "nothing in a dump is executed",
		plain + string(s.output(t, "pg_dump", "-a", "-tzone")):                                 "twice",
		plain + "\\connect other\n":                                                            "belongs to no database",
		"CREATE TABLE zone(id int);":                                                           "schema only",
		strings.ReplaceAll(plain, "\n", " \n"):                                                 "has been edited",
		plain + "Connection to db closed.\n":                                                   "text after the dump's last line",
		plain + "done":                                                                         "text after the dump's last line",
		plain + "\x00\x00":                                                                     "text after the dump's last line",
		strings.Replace(plain, "COPY public.zone (id, name) FROM stdin;\n", "", 1):             "COPY line is missing",
		strings.Replace(plain, "COPY public.nothing (a) FROM stdin;\n", "", 1):                 "COPY line is missing",
		regexp.MustCompile(`(?s)\nCOPY public.zone .*?\\\.\n`).ReplaceAllString(plain, ""):     "has lost its COPY statement",
		strings.Replace(plain, "\nCREATE TABLE", "\npg_dump: creating TABLE\nCREATE TABLE", 1): "standard error",
		strings.ReplaceAll(string(s.output(t, "pg_dump", "-Fc")), "\n", "\r\n"):                "line ends were changed",
		strings.ReplaceAll(string(s.output(t, "pg_dump", "-Ft")), "\n", "\r\n"):                "line ends were changed",
		string(wide([]byte("PGDMP\x01"))):                                                      "PowerShell",
		"id,name\n1,a\n":                                                                       "--table",
		"":                                                                                     "empty",
		"-\x00-\x00":                                                                           "UTF-16",
		"\xfd7zXZ\x00...":                                                                      "the xz data is cut short",
	} {
		fromFile(save(t, []byte(content)), "").expectError(t, message, zone)
		fromStream([]byte(content), "").expectError(t, message, zone)
	}
	fromFile(save(t, []byte(plain)), "").expectError(t, "generated as ((id * 2))", stored{name: s.table(`a "b".c`).name, columns: []string{"twice"}})
	fromFile(s.dump(t, "-Fc"), "other").expectError(t, `"other" does not exist`, zone)
	miscopied := bytes.ReplaceAll(s.output(t, "pg_dump", "-Fc"), []byte("FROM stdin;"), []byte("FROM stdim;"))
	fromStream(miscopied, "").expectError(t, "in place of a COPY statement", zone)
}

// singleFiles returns a dump in each format that is one file.
func (s *shop) singleFiles(t *testing.T) map[string][]byte {
	dumps := map[string][]byte{"piped": s.output(t, "pg_dump", "-Fc")}
	for _, option := range []string{"-Fp", "--inserts", "-Z1", "-Fc", "-Fc -Z0 --inserts", "-Ft"} {
		dumps[option] = must(os.ReadFile(s.dump(t, strings.Fields(option)...)))
	}
	return dumps
}

func (s *shop) testCutShort(t *testing.T) {
	path := save(t, nil)
	for name, content := range s.singleFiles(t) {
		end := len(content)
		if i := bytes.LastIndex(content, []byte(dumpHeading+trailerSuffix)); name == "-Ft" {
			end -= 1024 // the end marker
		} else if name == "-Fp" || name == "--inserts" {
			end = i + len(dumpHeading)
		}
		for size := end - 1; size >= 0; size -= 1 + min((end-size)/4, end/60) {
			must(0, os.WriteFile(path, content[:size], 0o600))
			for _, open := range []opener{fromFile(path, ""), fromStream(content[:size], "")} {
				if _, err := open.read(t.Context(), s.table("kinds"), s.table("zone")); err == nil {
					t.Errorf("%s cut at %d of %d bytes gave an answer", name, size, len(content))
				}
			}
		}
	}
}

// testDamaged wants no panic or hang, and no wrong rows from under a checksum.
func (s *shop) testDamaged(t *testing.T) {
	random, path := rand.New(rand.NewPCG(1, 2)), save(t, nil)
	for name, content := range s.singleFiles(t) {
		for range 40 {
			damaged, at := slices.Clone(content), random.IntN(len(content))
			damaged[at] ^= byte(1 + random.IntN(255))
			must(0, os.WriteFile(path, damaged, 0o600))
			for _, open := range []opener{fromFile(path, ""), fromStream(damaged, "")} {
				found, err := open.read(t.Context(), s.tables...)
				if name == "-Z1" && err == nil && !reflect.DeepEqual(found, s.tables) {
					t.Errorf("damage at %d changed the rows", at)
				}
			}
		}
	}
}

func (s *shop) testFolder(t *testing.T) {
	for _, option := range []string{"-Z0", "-Z0 --inserts", "-Z1"} {
		dir := s.dump(t, append(strings.Fields(option), "-Fd", "-tperson")...)
		path := must(filepath.Glob(filepath.Join(dir, "[0-9]*.dat*")))[0]
		content, person := must(os.ReadFile(path)), s.table("person")
		for size := range len(bytes.TrimSuffix(content, []byte("\\.\n\n\n"))) {
			must(0, os.WriteFile(path, content[:size], 0o600))
			if _, err := fromFile(dir, "").read(t.Context(), person); err == nil {
				t.Errorf("%s cut at %d of %d bytes gave an answer", option, size, len(content))
			}
		}
		must(0, os.Remove(path))
		fromFile(dir, "").expectError(t, "is missing", person)
		fromFile(filepath.Join(dir, contentsFile), "").expectError(t, "open the folder", person)
	}
}

// testStalledStream has the writer stop inside the data, and never close.
func (s *shop) testStalledStream(t *testing.T) {
	content := s.output(t, "pg_dump")
	reader, writer := io.Pipe()
	defer writer.Close()
	start, _, _ := bytes.Cut(content, []byte("zone 20"))
	go func() { _, _ = writer.Write(start) }()
	source := must(Read(t.Context(), "pipe", reader, ""))
	defer source.Close()
	if !strings.Contains(must(source.DDL(t.Context())), "CREATE TABLE public.zone") {
		t.Error("the schema is not whole")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	snapshot := must(begin(ctx, source, s.table("zone")))
	if rows, err := scan(ctx, snapshot, s.table("zone"), cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %d rows and %v", len(rows), err)
	}
	must(0, snapshot.Close())
	if _, err := begin(t.Context(), source, s.table("zone")); err == nil {
		t.Error("a stream served a second query")
	}
}

func (s *shop) testLarge(t *testing.T) {
	goroutines, big, notes := runtime.NumGoroutine(), s.table("big"), s.table("notes")
	for name, content := range s.singleFiles(t) {
		t.Run(name, func(t *testing.T) {
			fromStream(content, "").expect(t, notes, big)
			fromFile(save(t, content[:len(content)*3/4]), "").expectError(t, "cut short", s.table(`a "b".c`))

			// A scan that stops early leaves the stream fit for the next.
			stream := must(fromStream(content, "")(t.Context()))
			defer stream.Close()
			snapshot := must(begin(t.Context(), stream, big, notes))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if _, err := scan(ctx, snapshot, big, cancel); !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
			if !slices.Equal(must(scan(t.Context(), snapshot, notes, func() {})), notes.rows) {
				t.Error("wrong rows after a scan that stopped early")
			}

			shared := must(Open(t.Context(), save(t, content), ""))
			defer shared.Close()
			var queries sync.WaitGroup
			for _, want := range []stored{notes, big, s.table("zone")} {
				queries.Go(func() {
					if found, err := query(t.Context(), shared, want); err != nil || !slices.Equal(found[0].rows, want.rows) {
						t.Errorf("wrong rows for %s: %v", want.name, err)
					}
				})
			}
			queries.Wait()
		})
	}
	for runtime.NumGoroutine() > goroutines { // a leak shows as the test's timeout
		time.Sleep(time.Millisecond)
	}
}

func (s *shop) testDatabases(t *testing.T) {
	create := func(name, options string) stored {
		s.Run(t, `CREATE DATABASE "`+name+`" TEMPLATE template0 `+options)
		must(s.Psql(name, `CREATE TABLE zone AS SELECT current_database() || 'é' AS name`))
		return stored{public("zone"), []string{"name"}, []string{`"` + name + `é" `}}
	}
	const odd = "the shop's"
	want := create(odd, "ENCODING LATIN1")
	all := s.output(t, "pg_dumpall")
	fromFile(save(t, all), "").expect(t, want)
	fromFile(save(t, compress("gzip", all)), "").expect(t, want)
	fromStream(all, "").expectError(t, "name it with --db", s.table("zone"))

	first := create("first", "")
	all = s.output(t, "pg_dumpall")
	path := save(t, all)
	for _, open := range []func(string) opener{
		func(name string) opener { return fromFile(path, name) },
		func(name string) opener { return fromStream(all, name) },
	} {
		open("").expectError(t, "choose one of first, the shop's with --db", first)
		open("frist").expectError(t, `did you mean "first"`, first)
		open("first").expect(t, first)
		open("postgres").expect(t, s.table("zone"))
		open(odd).expect(t, want)
	}
	recoded := fromFile(s.dump(t, "-Fc", "-EUTF8", "-d", s.URL(odd)), "")
	recoded.expect(t, want)
	for _, open := range []opener{recoded, fromFile(path, odd)} {
		source := must(open(t.Context()))
		if got := must(begin(t.Context(), source)).Settings(); got.Encoding != eval.Latin1 || got.Collation != "C" {
			t.Errorf("got settings %+v", got)
		}
		must(0, source.Close())
	}
}
