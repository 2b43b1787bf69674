package tests

import (
	"bytes"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

const (
	checkout = "../../.."
	tpch     = checkout + "/generated/tpch"
)

// fixture is a built job and the shards of TPC-H.
type fixture struct {
	program string
	shards  []string
	want    map[string]string // the server's answers, by query
}

func TestJob(t *testing.T) {
	f := newFixture(t)
	t.Run("TPC-H", f.testQueries)
	t.Run("errors", f.testErrors)
	t.Run("help", f.testHelp)
	t.Run("processes", f.testProcesses)
	t.Run("result locations", f.testResultLocations)
	t.Run("interrupt", f.testInterrupt)
	t.Run("killed workers", f.testKilledWorkers)
}

func newFixture(t *testing.T) *fixture {
	server := pgtest.Start(t)
	server.Run(t, read(t, tpch, "schema.sql")+read(t, tpch, "testdata/fill.sql")+"ANALYZE;")
	f := &fixture{program: filepath.Join(t.TempDir(), "job"), want: map[string]string{}}
	for _, annotated := range strings.Split(read(t, tpch, "queries.sql"), "-- name: ")[1:] {
		annotation, sql, _ := strings.Cut(annotated, "\n")
		sql, _, _ = strings.Cut(sql, ";")
		f.want[strings.Fields(annotation)[0]] = server.Run(t, "COPY ("+sql+") TO STDOUT")
	}
	f.shards = server.Deal(t, "nation", "region")

	build := exec.CommandContext(t.Context(), "go", "run", "./cmd/specialize",
		"build", "--beam", "--config", "beam/internal/tests/testdata/specialize.yaml", "-o", f.program)
	build.Dir = checkout
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return f
}

// run is one process of the job's program, with a temporary folder of its own.
type run struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	temp           string
}

func (f *fixture) command(t *testing.T, args ...string) *run {
	r := &run{Cmd: exec.CommandContext(t.Context(), f.program, args...), temp: t.TempDir()}
	r.Env = []string{"TMPDIR=" + r.temp, "SPECIALIZE_CACHE=" + os.Getenv("SPECIALIZE_CACHE"), "AWS_EC2_METADATA_DISABLED=true"}
	r.Stdout, r.Stderr = &r.stdout, &r.stderr
	return r
}

func (f *fixture) query(t *testing.T, args ...string) *run {
	args = append(slices.Clip(args), "--format=copy", "--collation=C", "--replicated=nation", "--replicated=region")
	for _, shard := range f.shards {
		args = append(args, "--shard="+shard)
	}
	return f.command(t, args...)
}

// finish returns the exit status of a run, which it starts if need be. None may leave a file behind.
func (r *run) finish(t *testing.T) int {
	t.Helper()
	if r.Process == nil {
		check(t, r.Start())
	}
	if err := r.Wait(); r.ProcessState == nil {
		t.Fatal(err)
	}
	wantEmpty(t, r.temp)
	return r.ProcessState.ExitCode()
}

func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}

func (r *run) wantRows(t *testing.T, want string) {
	t.Helper()
	status := r.finish(t)
	if diff := cmp.Diff(want, r.stdout.String()); status != 0 || r.stderr.Len() > 0 || diff != "" {
		t.Errorf("%q: status %d, %s(-server +ours):\n%s", r.Args[1:], status, &r.stderr, diff)
	}
}

// wantError wants one line on standard error, and nothing on standard output.
func (r *run) wantError(t *testing.T, wantStatus int, pattern string) {
	t.Helper()
	status := r.finish(t)
	if status != wantStatus || r.stdout.Len() > 0 || !regexp.MustCompile(`^job: `+pattern+`\n$`).Match(r.stderr.Bytes()) {
		t.Errorf("%q: status %d, output %q and errors %q, want %d and %s", r.Args[1:], status, &r.stdout, &r.stderr, wantStatus, pattern)
	}
}

func (f *fixture) testQueries(t *testing.T) {
	if len(f.want) != 22 {
		t.Fatalf("found %d queries", len(f.want))
	}
	for name, want := range f.want {
		f.query(t, name, "--partitions=3").wantRows(t, want)
	}
	f.query(t, "Shares", "--param=pole=0", "--param=last=2").wantRows(t, "1\t1000\n2\t500\n")
	f.query(t, "Shares", "--param=pole=0", "--param=last=0").wantRows(t, "")
}

// silentPort accepts connections, and never answers.
func silentPort(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// hangUps returns an address that closes every connection.
func hangUps(t *testing.T) string {
	listener := silentPort(t)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func (f *fixture) testErrors(t *testing.T) {
	damaged := filepath.Join(t.TempDir(), "damaged.sql")
	dump := read(t, f.shards[1]) // the plain one
	check(t, os.WriteFile(damaged, []byte(dump[:strings.Index(dump, "COPY public.lineitem")+1000]), 0o600))
	broken := hangUps(t)

	f.query(t, "Shares", "--param=pole=7", "--param=last=9").wantError(t, 1, "division by zero")
	f.query(t, "Q6", "--shard="+damaged).wantError(t, 1, ".*damaged.sql.*")
	f.query(t, "Q6", "--shard="+damaged+".absent").wantError(t, 1, ".*damaged.sql.absent.*")
	f.query(t, "Q6", "--shard=postgres://"+broken+"/shop").wantError(t, 2, ".* is a live server.*")
	f.query(t, "Q6", "--runner=direct").wantError(t, 2, "--runner must be .*")
	f.query(t, "Q6", "--runner=flink").wantError(t, 2, "workers in containers need a --result-location .*")
	f.query(t, "Q6", "--runner=spark", "--environment_type=LOOPBACK").wantError(t, 1, "--runner=spark needs the --endpoint .*")
	f.query(t, "Q6", "--endpoint="+broken).wantError(t, 1, "the job server at "+broken+": .*")
	f.query(t, "Q6", "--environment_type=EXTERNAL").wantError(t, 1, ".* needs an --environment_config")
	f.query(t, "Q6", "--environment_type=EXTERNAL", "--environment_config="+broken).wantError(t, 1, "cannot start a worker at "+broken+": .*")
	f.query(t, "Q6", "--environment_type=PROCESS", `--environment_config={"command": "absent"}`).wantError(t, 1, "cannot start a worker: .*")
	f.query(t, "Q6", "--environment_type=PROCESS", `--environment_config={"command": "/bin/true"}`).wantError(t, 1, "a worker ended .*")
	f.query(t, "Q6", "--resource_hints=much").wantError(t, 1, "unparsable resource hint.*")
	f.query(t, "Q6", "--result-location=s3://key:secret@bucket").wantError(t, 2, ".* with no credentials")
	f.query(t, "Q6", "--result-location="+damaged).wantError(t, 1, "cannot write the result: .*")
	f.query(t, "Q6", "--async").wantError(t, 2, "unknown flag: --async.*")
	f.query(t, "Q6", "--serve-prism=0").wantError(t, 2, ".*it must come first.*")
	f.command(t, "--serve-worker=65536").wantError(t, 2, "--serve-worker takes a port.*")
	_, taken, _ := net.SplitHostPort(broken)
	f.command(t, "--serve-prism", taken).wantError(t, 1, ".*address already in use")
}

func (f *fixture) testHelp(t *testing.T) {
	r := f.command(t, "--help")
	r.finish(t)
	for flag, want := range map[string]bool{"--shard ": true, "--memory ": true, "--runner ": true, "--endpoint ": true, "--serve-prism ": true, "--zone": false} {
		if strings.Contains(r.stdout.String(), flag) != want {
			t.Errorf("whether help lists %s is not %v:\n%s", flag, want, &r.stdout)
		}
	}
}

func (f *fixture) testProcesses(t *testing.T) {
	// This passes what the boot program of Beam's image does.
	boot := filepath.Join(t.TempDir(), "boot")
	script := `#!/bin/sh
endpoint=${2#*=}
exec %s --worker=true "$1" --logging_endpoint="$endpoint" --control_endpoint="$endpoint" --semi_persist_dir=/tmp 2>/dev/null
`
	check(t, os.WriteFile(boot, fmt.Appendf(nil, script, f.program), 0o700))
	prism := f.serve(t, "--serve-prism")
	for _, command := range []string{f.program, boot} {
		// Flink and Spark take a job as Prism does.
		f.query(t, "Q3", "--runner=FlinkRunner", "--endpoint="+prism.address, "--parallelism=2", "--worker_binary="+boot,
			"--environment_type=PROCESS", fmt.Sprintf(`--environment_config={"command": %q}`, command)).wantRows(t, f.want["Q3"])
	}
}

func (f *fixture) testResultLocations(t *testing.T) {
	folder := t.TempDir()
	f.query(t, "Q1", "--temp_location="+folder).wantRows(t, f.want["Q1"])
	wantEmpty(t, folder)

	store := s3mem.New()
	check(t, store.CreateBucket("results"))
	server := httptest.NewServer(gofakes3.New(store).Server())
	defer server.Close()
	r := f.query(t, "Q1", "--result-location=s3://results/jobs/")
	r.Env = append(r.Env, "AWS_ENDPOINT_URL="+server.URL, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=key", "AWS_SECRET_ACCESS_KEY=secret")
	r.wantRows(t, f.want["Q1"])
	if left, err := store.ListBucket("results", nil, gofakes3.ListBucketPage{}); err != nil || len(left.Contents) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}

func (f *fixture) testInterrupt(t *testing.T) {
	pool := silentPort(t)
	r := f.query(t, "Q1", "--runner=prism", "--environment_type=EXTERNAL", "--environment_config="+pool.Addr().String())
	check(t, r.Start())
	conn, err := pool.Accept() // so the job is running, and stays so
	check(t, err)
	defer conn.Close()
	check(t, checkListeners(r.Process.Pid, 1))
	check(t, r.Process.Signal(os.Interrupt))
	if status := r.finish(t); status != 130 || r.stdout.Len()+r.stderr.Len() > 0 {
		t.Errorf("status %d, output %q and errors %q", status, &r.stdout, &r.stderr)
	}
}
