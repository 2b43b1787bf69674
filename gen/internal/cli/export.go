package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/runflags"
)

func exportCommand() *cobra.Command {
	flags := driver.NewFlags()
	var request runflags.Export
	cmd := &cobra.Command{
		Use:   "export SOURCE -o FOLDER [TABLE...]",
		Short: "Write tables as Parquet or CSV files",
		Long: `Export writes SCHEMA.TABLE.parquet for each table, or for those that are named. It
reads a dump in one pass, and each file appears only once it is whole.

` + sourceHelp,
		Example: `  specialize export nightly.dump -o tables
  specialize export /var/lib/pgbackrest -o tables --format csv orders shop.customers`,
		Args: func(cmd *cobra.Command, args []string) error { return oneSource(cmd, args[:min(len(args), 1)]) },
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Tables = args[1:]
			return driver.Export(cmd.Context(), driver.Source{Location: args[0], Flags: flags}, request)
		},
	}
	request.Define(cmd.Flags(), flags)
	return cmd
}
