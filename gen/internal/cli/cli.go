// Package cli is the command line of specialize: flags in, calls to package driver, nothing else.
package cli

import (
	"context"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/printable"
)

// version is set by the linker in a release.
var version string

// Run runs the subcommand that the arguments name.
func Run(ctx context.Context, args []string) error {
	started := false
	root := &cobra.Command{
		Use:   "specialize",
		Short: "Query PostgreSQL dumps, backups and data directories without a server",
		Long: `specialize compiles PostgreSQL tables and queries into Go that reads dumps,
backups, data directories and COPY data directly, and gives PostgreSQL's answers.

` + sourceHelp,
		Example:          `  specialize query nightly.dump 'SELECT count(*) FROM sales'`,
		Version:          buildVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErr(cmd.UsageString())
			return exit.Usage
		},
	}
	root.AddCommand(queryCommand(), tablesCommand(), shellCommand(), verifyCommand(), schemaCommand(), backupsCommand(), explainCommand(),
		initCommand(), generateCommand(), diffCommand(), buildCommand(), tuneCommand())
	root.AddCommand(exportCommand())
	root.SetFlagErrorFunc(suggestFlag)
	root.SetArgs(shieldComments(args))
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		return exit.Usagef("%v\nUsage: %s\nSee '%s --help'.", err, cmd.UseLine(), cmd.CommandPath())
	}
	return err
}

// verbatimOutput is standard output for text that a file must get unchanged. Only for a terminal is it escaped.
func verbatimOutput() io.Writer {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return printable.Lines(os.Stdout)
	}
	return os.Stdout
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
