package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/runflags"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune [SOURCE]",
		Short: "Find the fastest algorithms for the config's queries",
		Long: `Tune profiles the config's queries on SOURCE, races the alternatives of the
choices that cost the most, and records the winners in the profiles folder for
generate and build. With --profile and no SOURCE, it only ranks the choices.`,
		Example: `  specialize tune nightly.dump --param since=2024-01-01 --time 5m --html tuning.html
  specialize tune --profile monday.pprof --profile tuesday.pprof`,
		Args: optionalSource,
	}
	var options driver.TuneOptions
	config, set := configFlag(cmd), cmd.Flags()
	set.SortFlags = false
	set.StringSliceVar(&options.Queries, "query", nil, "tune only the query of this `NAME` (repeatable)")
	set.DurationVar(&options.Time, "time", 2*time.Minute, "stop searching after this `DURATION`")
	set.StringArrayVar(&options.Profiles, "profile", nil, "rank the work by the CPU profile in `FILE` (repeatable)")
	set.StringVar(&options.HTML, "html", "", "also write a report with charts to `FILE`")
	set.BoolVar(&options.PGO, "pgo", false, "also race Go's profile-guided optimization, and keep default.pgo if it wins")
	flags := defineInputFlags(set)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Config = *config
		switch {
		case options.Time <= 0:
			return exit.Usagef("--time must be positive, such as 90s or 5m")
		case len(args) == 1:
			return driver.Tune(cmd.Context(), driver.Source{Location: args[0], Flags: flags}, options, printable.Lines(os.Stdout))
		case len(options.Profiles) == 0:
			return exit.Usagef("tune needs a SOURCE, or --profile FILE")
		case options.HTML != "":
			return exit.Usagef("--html charts measurements, so it needs a SOURCE")
		}
		return driver.Rank(options, printable.Lines(os.Stdout))
	}
	return cmd
}

// defineInputFlags defines the run flags, without those about a run's output.
func defineInputFlags(set *pflag.FlagSet) runflags.Flags {
	flags, all := driver.NewFlags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(all)
	all.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && flag.Name != "format" && flag.Name != "stats" && flag.Name != "cpuprofile" {
			set.AddFlag(flag)
		}
	})
	return flags
}
