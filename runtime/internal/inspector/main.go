// Inspector reads the schema of a live server for the specialize command, which builds it on first use.
// That keeps pgx and TLS, a fifth of a cold build, out of the command.
//
// It takes the run flags as arguments, the URL from the environment, and a focus.Statement or null as
// JSON on standard input, which stays open while the command lives. It prints a runflags.Inspection.
package main

import (
	"context"
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

func main() { exit.Run("specialize", inspect) }

func inspect(ctx context.Context) error {
	flags, set := program.NewFlags(program.Connect(live.Open, live.Database)), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(set)
	if err := set.Parse(os.Args[1:]); err != nil {
		return err
	}
	var statement *focus.Statement
	if err := json.NewDecoder(os.Stdin).Decode(&statement); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, no one awaits the answer
		cancel()
	}()
	found, err := flags.Inspect(focus.On(ctx, statement), os.Getenv(runflags.SourceVariable))
	if err != nil {
		return err
	}
	return found.Print(os.Stdout)
}
