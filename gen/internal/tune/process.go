package tune

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/runtime/run"
)

// Processes is the Runner that starts a process for each run, so that no run
// inherits another's heap, and a slow one can be stopped.
type Processes struct {
	Scratch string // a folder that the caller removes
	Compile func(ctx context.Context, variants []Variant, guide, output string) error
	Args    map[string][]string // the run flags of each query, by its name
	Env     []string            // which names the source
}

// Windows runs only what has this ending, and other systems do not mind it.
func (p *Processes) program(guided bool) string {
	if guided {
		return filepath.Join(p.Scratch, "guided.exe")
	}
	return filepath.Join(p.Scratch, "specialize.exe")
}

// Build implements Runner.
func (p *Processes) Build(ctx context.Context, variants []Variant) error {
	return p.Compile(ctx, variants, "", p.program(false))
}

// BuildGuided implements Runner.
func (p *Processes) BuildGuided(ctx context.Context, variants []Variant, guide *profile.Profile) error {
	path := filepath.Join(p.Scratch, PGOFile)
	data, err := encodeProfile(guide)
	if err := cmp.Or(err, os.WriteFile(path, data, 0o600)); err != nil {
		return err
	}
	return p.Compile(ctx, variants, path, p.program(true))
}

// Run implements Runner.
func (p *Processes) Run(ctx context.Context, v Variant, rows io.Writer) (Measurement, error) {
	path := filepath.Join(p.Scratch, "stats.json")
	if err := p.execute(ctx, v, rows, "--"+runflags.StatsFile+"="+path); err != nil {
		return Measurement{}, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Measurement{}, err
	}
	var stats struct {
		run.Stats
		Seen *seen.Data
	}
	err = json.Unmarshal(text, &stats)
	return Measurement{stats.Elapsed, tuning.Counters{
		RowsRead: stats.RowsRead, RowsReturned: stats.RowsReturned, Groups: stats.Groups, Workers: int64(stats.Workers),
		Spills: stats.Batches - 1, // the first batch is the one in memory
	}, stats.Seen}, err
}

// Profile implements Runner.
func (p *Processes) Profile(ctx context.Context, v Variant) (*profile.Profile, error) {
	path := filepath.Join(p.Scratch, "cpu.pprof")
	if err := p.execute(ctx, v, nil, "--cpuprofile="+path); err != nil {
		return nil, err
	}
	defer os.Remove(path)
	return ReadProfile(path)
}

// execute returns as its error what a program that failed wrote to standard error.
func (p *Processes) execute(ctx context.Context, v Variant, rows io.Writer, flag string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.program(v.Guided), slices.Concat([]string{v.Name}, p.Args[v.Query.Name], []string{"--format=copy", flag})...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.Env, rows, &stderr, time.Second
	err := cmd.Run()
	message := strings.TrimPrefix(strings.TrimSpace(stderr.String()), filepath.Base(cmd.Path)+": ")
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case message != "":
		return errors.New(message)
	}
	return err
}
