package tune

import (
	"context"
	"io"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/seen"
)

// Variant is a query with some of its choices forced, under a name of its own.
type Variant struct {
	Name  string
	Query *ir.Query
	plan.Options
	Guided bool // it is to be run from the program that BuildGuided made
}

// Measurement is the outcome of one run.
type Measurement struct {
	Elapsed  time.Duration
	Counters tuning.Counters
	Seen     *seen.Data // by a variant that is Watching
}

// Runner builds variants and runs them on the user's data.
type Runner interface {
	// Build makes one program of the variants, in place of the last one.
	Build(ctx context.Context, variants []Variant) error
	// BuildGuided makes a second program, with Go's profile-guided optimization.
	BuildGuided(ctx context.Context, variants []Variant, guide *profile.Profile) error
	// Run writes a variant's rows in COPY's text format, unless rows is nil.
	Run(ctx context.Context, v Variant, rows io.Writer) (Measurement, error)
	// Profile runs a variant under the CPU profiler.
	Profile(ctx context.Context, v Variant) (*profile.Profile, error)
}
