package difftest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgspecialize/specialize/gen/difftest/internal/sqlgen"
	"github.com/pgspecialize/specialize/internal/pgtest"
)

// oracle is the newest server, whose answers are the right ones for data from any version.
type oracle struct {
	t    *testing.T
	conn *pgconn.PgConn
	zone string
}

func newOracle(t *testing.T, script, zone string) *oracle {
	server := pgtest.Start(t)
	server.Run(t, script+"ANALYZE;")
	o := &oracle{t, server.Connect(t).PgConn(), zone}
	if o.try("SET jit = off; SET statement_timeout = '3s'; SET timezone = '"+zone+"'") != sqlgen.Succeeds {
		t.Fatal("the server does not know the zone", zone)
	}
	return o
}

func (o *oracle) try(sql string) sqlgen.Outcome {
	outcome, _ := o.classify(o.conn.Exec(o.t.Context(), sql).Close())
	return outcome
}

func (o *oracle) classify(err error) (_ sqlgen.Outcome, message string) {
	if err == nil {
		return sqlgen.Succeeds, ""
	}
	raised, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		o.t.Fatal(err)
	}
	const cardinalityViolation, dataException, constraintViolation = "21", "22", "23"
	if slices.Contains([]string{cardinalityViolation, dataException, constraintViolation}, raised.Code[:2]) {
		return sqlgen.Fails, strings.ToValidUTF8(raised.Message, "") // the server may quote half a character
	}
	return sqlgen.Rejected, raised.Message
}

// answer is rows in COPY's text format, or an error.
type answer struct {
	rows, err string
	spilled   bool
	stats     string
}

// lines returns the rows, sorted if their order means nothing.
func (a answer) lines(ordered bool) []string {
	if ordered {
		return slices.Collect(strings.Lines(a.rows))
	}
	return slices.Sorted(strings.Lines(a.rows))
}

// ask returns the server's answer, and whether it is one to compare with.
func (o *oracle) ask(sql string) (answer, bool) {
	const maxSize = 8 << 20
	var rows bytes.Buffer
	_, err := o.conn.CopyTo(o.t.Context(), &rows, "COPY ("+sql+") TO STDOUT")
	outcome, message := o.classify(err)
	return answer{rows: rows.String(), err: message}, outcome != sqlgen.Rejected && rows.Len() <= maxSize
}

// source is a SOURCE argument, and any more shards.
type source struct {
	kind, location string
	shards         []string
	// inOrder has one worker read it, for cases that rely on the stored order of small tables.
	inOrder bool
}

// args returns the arguments that open it.
func (s source) args() []string {
	args := []string{s.location}
	for _, shard := range s.shards {
		args = append(args, "--shard="+shard)
	}
	return args
}

// shardsOf deals a server's rows among four shards of mixed kinds. The server remains their union.
func shardsOf(t *testing.T, server *pgtest.Server) source {
	dealt := server.Deal(t)
	return source{kind: "shards", location: dealt[0], shards: dealt[1:]}
}

var dumpKinds = []struct{ name, flags string }{
	{"plain", "-Fp"},
	{"custom", "-Fc"},
	{"inserts", "-Fp --column-inserts --rows-per-insert=20"},
	{"directory", "-Fd"},
	{"gzip", "-Fp -Z1 --load-via-partition-root"},
	{"tar", "-Ft"},
}

// sources are the forms of one database.
type sources struct {
	directory, live source
	dumps           []source
}

func copyDirectory(t *testing.T, server *pgtest.Server) source {
	directory := source{kind: "data directory", location: filepath.Join(t.TempDir(), "data")}
	if err := errors.Join(server.Stop(), os.CopyFS(directory.location, os.DirFS(server.DataDir)), server.Start()); err != nil {
		t.Fatal(err)
	}
	return directory
}

// sourcesOf copies the data directory first, since reading rows sets their hint bits.
func sourcesOf(t *testing.T, server *pgtest.Server) sources {
	dir := t.TempDir()
	s := sources{directory: copyDirectory(t, server), live: source{kind: "live", location: server.URL("postgres")}}
	for _, kind := range dumpKinds {
		dump := source{kind: kind.name + " dump", location: filepath.Join(dir, kind.name)}
		args := append(strings.Fields(kind.flags), "--no-sync", "-f", dump.location, s.live.location)
		if output, err := exec.Command(server.Program("pg_dump"), args...).CombinedOutput(); err != nil {
			t.Fatalf("pg_dump: %v\n%s", err, output)
		}
		s.dumps = append(s.dumps, dump)
	}
	return s
}

// versions returns the oldest and the newest server, or with -all-versions every one.
func versions(t *testing.T) []pgtest.Installation {
	all := pgtest.Installations()
	if len(all) == 0 {
		pgtest.Start(t) // says what is missing
	}
	if *allVersions || len(all) == 1 {
		return all
	}
	return []pgtest.Installation{all[0], all[len(all)-1]}
}
