package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/compile"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tune"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// TuneOptions are the flags of tune.
type TuneOptions struct {
	Config   string
	Queries  []string // all of them, if empty
	Time     time.Duration
	Profiles []string // from production
	HTML     string
	PGO      bool
}

// Rank writes where production profiles say that the config's queries spend their time.
func Rank(options TuneOptions, out io.Writer) error {
	p, err := loadProject(options.Config)
	if err != nil {
		return err
	}
	plans, err := p.plansOf(options.Queries)
	if err != nil {
		return err
	}
	production, err := tune.ReadProfiles(options.Profiles)
	if err != nil {
		return err
	}
	ranking, err := tune.Ranking(production, plans)
	if err == nil {
		_, err = io.WriteString(out, ranking)
	}
	return err
}

// Tune finds the best choices for the config's queries on a source, records
// them in its profiles folder, and writes a report.
func Tune(ctx context.Context, source Source, options TuneOptions, out io.Writer) error {
	p, err := loadUntuned(options.Config)
	if err != nil {
		return err
	}
	plans, err := p.plansOf(options.Queries)
	if err != nil {
		return err
	}
	folder, err := tune.OpenFolder(p.config.Profiles, p.input.Catalog, p.input.Queries)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Dir(options.HTML)); err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	outcome, err := search(ctx, p.input, source, options, plans)
	if err != nil {
		return err
	}
	saved, err := folder.Save(outcome)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, tune.Table(saved)); err != nil {
		return err
	}
	if options.PGO && outcome.Guide == nil {
		fmt.Fprintf(os.Stderr, "Go's profile-guided optimization gained nothing clear, so there is no %s.\n", tune.PGOFile)
	}
	fmt.Fprintf(os.Stderr, "Wrote %s. Run `specialize generate` to build the choices in.\n", filepath.Join(p.config.Profiles, tuning.FileName))
	if options.HTML == "" {
		return nil
	}
	page, err := tune.HTML(saved)
	if err != nil {
		return err
	}
	return os.WriteFile(options.HTML, page, 0o666)
}

func search(ctx context.Context, input compile.Input, source Source, options TuneOptions, plans []*plan.Plan) (none tune.Outcome, err error) {
	runner := &tune.Processes{Env: commandFor(source, &runflags.Inspection{}).Env}
	runner.Args, err = argsOf(source, plans)
	if err != nil {
		return none, err
	}
	progress := tune.NewProgress(os.Stderr)
	defer progress.Close()
	tuner := tune.Tuner{Runner: runner, Catalog: input.Catalog, Time: options.Time, Guided: options.PGO, Observer: progress}
	if len(options.Profiles) > 0 {
		tuner.Production, err = tune.ReadProfiles(options.Profiles)
		if err != nil {
			return none, err
		}
		if _, err := tune.Ranking(tuner.Production, plans); err != nil {
			progress.Warn(err.Error())
		}
	}
	if _, err := source.Inspect(ctx, nil); err != nil { // before the wait for a build
		return none, err
	}
	runner.Scratch, err = os.MkdirTemp("", "specialize-")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(runner.Scratch)
	runner.Compile = func(ctx context.Context, variants []tune.Variant, guide, output string) error {
		return buildVariants(ctx, input, variants, source.clients(), guide, output)
	}
	return tuner.Tune(ctx, plans)
}

func buildVariants(ctx context.Context, input compile.Input, variants []tune.Variant, linked clients, guide, output string) error {
	input.Queries, input.Options = nil, map[string]plan.Options{}
	for _, v := range variants {
		renamed := *v.Query
		renamed.Name = v.Name
		input.Queries, input.Options[v.Name] = append(input.Queries, &renamed), v.Options
	}
	built, err := programOf(input, linked)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(output), "build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	built.RunsHere, built.Profile = true, guide
	return built.Build(ctx, scratch, output)
}

// plansOf plans the queries that are named, or all of them if none is.
func (p *project) plansOf(names []string) ([]*plan.Plan, error) {
	var known []string
	input := p.input
	input.Queries = nil
	for _, query := range p.input.Queries {
		known = append(known, query.Name)
		if len(names) == 0 || slices.Contains(names, query.Name) {
			input.Queries = append(input.Queries, query)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, exit.Usagef("the config has no query %q%s", name, suggest.Hint(name, known))
		}
	}
	if len(known) == 0 {
		return nil, exit.Usagef("the config has no queries to tune")
	}
	return compile.Plans(input)
}
