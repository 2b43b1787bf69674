package tune

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
)

// Processes is the Runner that starts a process for each run, so that no run
// inherits another's heap, and a slow one can be stopped.
type Processes struct {
	Scratch string // a folder that the caller removes
	Compile func(ctx context.Context, variants []Variant, output string) error
	Args    map[string][]string // the run flags of each query, by its name
	Env     []string            // which names the source
}

// Windows runs only what has this ending, and other systems do not mind it.
func (p *Processes) program() string { return filepath.Join(p.Scratch, "specialize.exe") }

// Build implements Runner.
func (p *Processes) Build(ctx context.Context, variants []Variant) error {
	return p.Compile(ctx, variants, p.program())
}

// Run implements Runner.
func (p *Processes) Run(ctx context.Context, v Variant, rows io.Writer) (Measurement, error) {
	stats, err := p.execute(ctx, v, rows, "--stats")
	if err != nil {
		return Measurement{}, err
	}
	return parseStats(stats)
}

// Profile implements Runner.
func (p *Processes) Profile(ctx context.Context, v Variant) (*profile.Profile, error) {
	path := filepath.Join(p.Scratch, "cpu.pprof")
	if _, err := p.execute(ctx, v, nil, "--cpuprofile="+path); err != nil {
		return nil, err
	}
	defer os.Remove(path)
	return ReadProfile(path)
}

// execute returns what the program wrote to standard error.
func (p *Processes) execute(ctx context.Context, v Variant, rows io.Writer, flag string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.program(), slices.Concat([]string{v.Name}, p.Args[v.Query.Name], []string{"--format=copy", flag})...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.Env, rows, &stderr, time.Second
	err := cmd.Run()
	message := strings.TrimPrefix(strings.TrimSpace(stderr.String()), filepath.Base(p.program())+": ")
	switch {
	case err == nil:
		return message, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case message != "":
		return "", errors.New(message)
	}
	return "", err
}

// parseStats reads what --stats prints, which follows any warnings.
func parseStats(text string) (Measurement, error) {
	lines := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		lines[name] = value
	}
	var m Measurement
	c := &m.Counters
	_, err := fmt.Sscanf(strings.Join([]string{lines["rows"], lines["groups"], lines["batches"], lines["workers"]}, " "),
		"%d read, %d returned %d %d %d", &c.RowsRead, &c.RowsReturned, &c.Groups, &c.Spills, &c.Workers)
	c.Spills-- // the first batch is the one in memory
	if err == nil {
		m.Elapsed, err = time.ParseDuration(lines["time"])
	}
	if err != nil {
		return m, fmt.Errorf("cannot read the program's statistics: %w", err)
	}
	return m, nil
}
