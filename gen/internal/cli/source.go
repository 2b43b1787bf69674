package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/pgspecialize/specialize/gen/internal/driver"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
)

const sourceHelp = `SOURCE is a data directory, a physical backup or a repository of them, a pg_dump
file or folder, an s3:// URL of any of those, a postgres:// URL, or - for
standard input. Bare COPY or CSV files are given with --table NAME=FILE, and
SOURCE is then the .sql file that declares their tables.`

func queryCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:   "query SOURCE {SQL | -f FILE}",
		Short: "Run one query on a source",
		Long:  "Query reads SOURCE's schema, compiles SQL with the Go toolchain, caches the\nprogram and runs it.\n\n" + sourceHelp,
		Example: `  specialize query nightly.dump 'SELECT store_id, sum(total) FROM sales GROUP BY 1'
  specialize query /var/lib/pgbackrest 'TABLE orders' --target-time '2026-03-01 14:05+00'
  specialize query nightly.dump -f report.sql -o report.parquet
  specialize query schema.sql --table sales=sales.csv --param day=2024-01-31 \
      'SELECT count(*) FROM sales WHERE day = @day'`,
	}
	statement := defineStatement(cmd, flags)
	cmd.Args = statement.checkArgs
	tune := cmd.Flags().Bool("tune", false, "first tune the query on SOURCE, for this run and later ones")
	allowed := cmd.Flags().Duration("tune-time", 20*time.Second, "stop tuning's search after this `DURATION`")
	sourceAt := attachFlag(cmd, flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := sourceAt(args[0])
		if err != nil {
			return err
		}
		if *allowed <= 0 || !*tune && cmd.Flags().Changed("tune-time") {
			return exit.Usagef("--tune-time goes with --tune, and must be positive, such as 30s")
		}
		if err := source.CheckOutput(statement.file); err != nil {
			return err
		}
		return statement.use(args, func(sql string) error {
			if *tune {
				if err := driver.TuneQuery(cmd.Context(), source, sql, *allowed); err != nil {
					return err
				}
			}
			return driver.Query(cmd.Context(), source, sql)
		})
	}
	return cmd
}

func schemaCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:     "schema SOURCE",
		Short:   "Print a source's tables as DDL",
		Long:    "Schema prints SOURCE's tables, types and views, with the physical layouts where\nSOURCE has them.\n\n" + sourceHelp,
		Example: `  specialize schema /backups/pgdata --db shop > schema.sql`,
		Args:    oneSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := driver.Schema(cmd.Context(), driver.Source{Location: args[0], Flags: flags})
			if err == nil {
				_, err = fmt.Fprint(verbatimOutput(), schema)
			}
			return err
		},
	}
	flags.DefineSource(cmd.Flags())
	return cmd
}

func backupsCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:   "backups SOURCE",
		Short: "List a repository's backups, and the times that it can answer for",
		Long: `Backups lists the backups in a repository of pgBackRest or Barman. Each can answer
for a --target-time between its "from" and its "until", when the last transaction
in its log ended. SOURCE may be an s3:// URL, or a single backup.`,
		Example: `  specialize backups /var/lib/pgbackrest`,
		Args:    oneSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			return driver.PrintBackups(cmd.Context(), driver.Source{Location: args[0], Flags: flags})
		},
	}
	flags.DefineListing(cmd.Flags())
	return cmd
}

func explainCommand() *cobra.Command {
	flags := driver.NewFlags()
	cmd := &cobra.Command{
		Use:   "explain [SOURCE SQL]",
		Short: "Print plans, with every choice and its reason",
		Long:  "Explain prints the plan of SQL on SOURCE or, without arguments, those of the\nconfig's queries. It takes the flags of query.",
		Example: `  specialize explain
  specialize explain nightly.dump 'SELECT day, count(*) FROM sales GROUP BY day'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return sourceAndSQL(cmd, args)
		},
	}
	config, sourceAt := configFlag(cmd), attachFlag(cmd, flags)
	beam := cmd.Flags().Bool("beam", false, "print the stages that \"build --beam\" cuts each plan into")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return printPlans(driver.Explain(*config, *beam))
		}
		source, err := sourceAt(args[0])
		if err != nil {
			return err
		}
		return printPlans(driver.ExplainQuery(cmd.Context(), source, args[1], *beam))
	}
	flags.Define(cmd.Flags())
	return cmd
}

func printPlans(text string, err error) error {
	if err == nil {
		_, err = fmt.Fprint(printable.Lines(os.Stdout), text)
	}
	return err
}
