package tests

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// service is the job's program as Prism or as a worker.
type service struct {
	*run
	address string
}

func (f *fixture) serve(t *testing.T, flag string) service {
	return startService(t, f.command(t, flag, "0"))
}

func startService(t *testing.T, r *run) service {
	r.Stdout = nil
	output, err := r.StdoutPipe()
	check(t, err)
	check(t, r.Start())
	t.Cleanup(func() { _ = r.Wait() }) // the test's context has killed it
	address, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	check(t, checkListeners(r.Process.Pid, 1))
	return service{r, strings.TrimSpace(address)}
}

// bundleWatch follows Prism's log, to act when a worker is given a bundle.
type bundleWatch struct {
	mu       sync.Mutex
	line     []byte
	workers  []string // of each bundle so far
	atBundle int
	act      func()
}

var bundleGiven = regexp.MustCompile(`msg=processing .* worker.ID=(\S+)`)

func (w *bundleWatch) Write(log []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.line = append(w.line, log...)
	end := bytes.LastIndexByte(w.line, '\n') + 1
	for _, match := range bundleGiven.FindAllSubmatch(w.line[:end], -1) {
		if w.workers = append(w.workers, string(match[1])); len(w.workers) == w.atBundle {
			w.act()
		}
	}
	w.line = w.line[end:]
	return len(log), nil
}

// restart returns the workers of the bundles since it was last called.
func (w *bundleWatch) restart(atBundle int, act func()) (workers []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	workers, w.workers, w.atBundle, w.act = w.workers, nil, atBundle, act
	return workers
}

// testKilledWorkers kills each of two workers at each bundle of a job, whether it has that bundle or is idle.
func (f *fixture) testKilledWorkers(t *testing.T) {
	const name = "Q3"
	var watch bundleWatch
	logging := f.command(t, "--serve-prism=0", "--beam-log=debug")
	logging.Stderr = &watch
	prism := startService(t, logging)
	workers := []service{f.serve(t, "--serve-worker"), f.serve(t, "--serve-worker")}
	query := func() *run {
		return f.query(t, name, "--partitions=3", "--endpoint="+prism.address,
			"--environment_type=EXTERNAL", "--environment_config="+workers[0].address+","+workers[1].address)
	}

	query().wantRows(t, f.want[name])
	bundles := watch.restart(0, nil)
	distinct := map[string]bool{}
	for _, worker := range bundles {
		distinct[worker] = true
	}
	if len(distinct) != len(workers) {
		t.Fatalf("the job's bundles went to %q", bundles)
	}

	failures := 0
	for moment := range len(bundles) * len(workers) {
		victim := &workers[moment%len(workers)]
		process := victim.Process
		kill := func() { _ = process.Kill() } // it may be dead already
		watch.restart(1+moment/len(workers), kill)
		r := query()
		status := r.finish(t)
		switch {
		case status == 0 && r.stdout.String() == f.want[name]:
		case status == 1 && r.stdout.Len() == 0 && r.stderr.Len() > 0:
			// An early kill is reported as a worker that did not start.
			if strings.HasPrefix(r.stderr.String(), "job: a worker ended") {
				failures++
			} else {
				t.Logf("moment %d: %s", moment, &r.stderr)
			}
		default:
			t.Errorf("moment %d: status %d, output %q and errors %q", moment, status, &r.stdout, &r.stderr)
		}
		kill()
		*victim = f.serve(t, "--serve-worker")
	}
	if failures == 0 {
		t.Error("no job said that it had lost a worker")
	}
	t.Logf("%d of %d jobs failed", failures, len(bundles)*len(workers))

	// Prism and the other worker have outlived all those jobs.
	watch.restart(0, nil)
	query().wantRows(t, f.want[name])
}
