package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/exit"
)

func configFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("config", "f", "specialize.yaml", "the config `FILE`")
}

func initCommand() *cobra.Command {
	source := driver.Source{Flags: driver.NewFlags()}
	cmd := &cobra.Command{
		Use:   "init [SOURCE]",
		Short: "Start a package in this folder",
		Long: `Init writes a config, a schema, an example query and a go:generate line. The
schema is SOURCE's, or else an example. It overwrites nothing.`,
		Example: `  mkdir reports && cd reports && specialize init ../nightly.dump && go generate`,
		Args:    optionalSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				source.Location = args[0]
			}
			summary, err := driver.Init(cmd.Context(), source)
			if err == nil {
				cmd.PrintErr(summary)
			}
			return err
		},
	}
	source.Flags.DefineSource(cmd.Flags())
	return cmd
}

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write the package that specialize.yaml describes",
		Long: `Generate checks the schema and the queries, type-checks the Go it makes of them,
and only then writes it. It replaces or removes only files that it wrote.`,
		Example: `  specialize generate --config reports/specialize.yaml`,
		Args:    noArgs,
	}
	config := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return driver.Generate(cmd.Context(), *config) }
	return cmd
}

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff",
		Short:   "Show what generate would change",
		Long:    "Diff exits 1 if the generated package has stale, missing or leftover files, and\nshows them. It writes nothing.",
		Example: `  specialize diff --config reports/specialize.yaml`,
		Args:    noArgs,
	}
	config := configFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error { return driver.Diff(*config, verbatimOutput()) }
	return cmd
}

func buildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build -o BIN",
		Short: "Build the config's queries into one static program",
		Long: `Build makes a program that is run as "BIN QueryName SOURCE", with the flags of
query. GOOS and GOARCH choose its platform.`,
		Example: `  specialize build -o report && ./report RevenueByStore nightly.dump --param since=2024-01-01`,
		Args:    noArgs,
	}
	config := configFlag(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the program's `FILE`")
	var options driver.BuildOptions
	cmd.Flags().BoolVar(&options.Arrow, "parquet", false, "let the program write the formats parquet and arrow, which makes it larger")
	cmd.Flags().BoolVar(&options.Beam, "beam", false, "make a job for Apache Beam, which reads many shards and takes Beam's flags too")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *output == "" {
			return exit.Usagef("build needs -o BIN")
		}
		return driver.Build(cmd.Context(), *config, *output, options)
	}
	return cmd
}
