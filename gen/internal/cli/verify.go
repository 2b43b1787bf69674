package cli

import (
	"github.com/spf13/cobra"

	"github.com/pgspecialize/specialize/gen/internal/driver"
)

func verifyCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:   "verify SOURCE",
		Short: "Read every value of a source, or compare two",
		Long: `Verify reads every value of every table, and lists each table's rows and a digest
that depends neither on their order nor on the kind of source. It reports each
damaged page and goes on. With --against it lists the tables that differ.
It exits 1 on damage, or on a difference.

` + sourceHelp,
		Example: `  specialize verify nightly.dump
  specialize verify /var/lib/pgbackrest --db shop --against nightly.dump
  specialize verify nightly.dump --against 'backups?db=shop&target-time=2026-03-01 02:00+00'`,
		Args: oneSource,
	}
	against := cmd.Flags().String("against", "", "compare with another `SOURCE`; its own flags follow it, as in 'backups?db=shop'")
	defineSome(cmd, flags, "db", "schema", "format", "memory", "workers", "temp-dir", "timezone", "wal", "stanza", "backup", "parent",
		"target-time", "target-lsn", "target-xid", "target-name", "target-timeline")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source := driver.Source{Location: args[0], Flags: flags}
		if cmd.Flags().Changed("against") {
			return driver.VerifyAgainst(cmd.Context(), source, *against)
		}
		return driver.Verify(cmd.Context(), source)
	}
	return cmd
}
