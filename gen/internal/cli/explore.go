package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/gen/internal/shell"
	"github.com/pgspecialize/specialize/internal/runflags"
)

// attachFlag defines --attach. What it returns makes the Source of a SOURCE argument.
func attachFlag(cmd *cobra.Command, flags runflags.Flags) func(location string) (driver.Source, error) {
	values := cmd.Flags().StringArray("attach", nil, "put another source's tables under NAME, as `NAME=SOURCE`; its own flags follow\n"+
		"it, as in 'old=backups?db=shop&target-time=2026-03-01 14:05+00' (repeatable)")
	return func(location string) (driver.Source, error) {
		return driver.Source{Location: location, Flags: flags}.Attach(*values)
	}
}

func tablesCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:   "tables SOURCE",
		Short: "List a source's tables and views, with rows and size",
		Long: "Tables lists SOURCE's tables and views, and says which figures are estimates.\n" +
			"Without --db, it lists those of every database.\n\n" + sourceHelp,
		Example: `  specialize tables nightly.dump`,
		Args:    oneSource,
	}
	defineSome(cmd, flags, "db", "schema", "format", "temp-dir", "timezone", "wal", "stanza", "backup", "parent",
		"target-time", "target-lsn", "target-xid", "target-name", "target-timeline")
	sourceAt := attachFlag(cmd, flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := sourceAt(args[0])
		if err != nil {
			return err
		}
		return driver.PrintTables(cmd.Context(), source)
	}
	return cmd
}

// defineSome defines the run flags that have these names.
func defineSome(cmd *cobra.Command, flags runflags.Flags, names ...string) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(all)
	cmd.Flags().SortFlags = false
	for _, name := range names {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
}

func shellCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:   "shell SOURCE",
		Short: "Ask a source one question after another",
		Long: "Shell reads statements from the terminal, or a script from standard input, and\n" +
			"runs each as query would. It knows these of psql's commands:\n\n" + shell.Help() + "\n" + sourceHelp,
		Example: `  specialize shell nightly.dump
  specialize shell tuesday.dump --attach old=monday.dump < checks.sql`,
		Args: oneSource,
	}
	flags.Define(cmd.Flags())
	sourceAt := attachFlag(cmd, flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := sourceAt(args[0])
		if err != nil {
			return err
		}
		return shell.Run(cmd.Context(), source)
	}
	return cmd
}
