// Package inspector reads the schema of a live server or of object storage for the specialize command, which builds one
// of the programs below it on first use. That keeps their clients and TLS, a third of a cold build, out of the command.
//
// A program takes the run flags as arguments, the source from the environment, and a runflags.Request as
// JSON on standard input, which stays open while the command lives. It prints a runflags.Inspection.
package inspector

import (
	"context"
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/runtime/v1/program"
	"github.com/pgspecialize/specialize/runtime/v1/program/verify"
)

// Main answers the request, and exits.
func Main(connect program.Connector) {
	exit.Run("specialize", func(ctx context.Context) error { return inspect(ctx, connect) })
}

func inspect(ctx context.Context, connect program.Connector) error {
	flags, set := program.NewFlags(connect), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(set)
	flags.DefineOutput(set)
	if err := set.Parse(os.Args[1:]); err != nil {
		return err
	}
	var request runflags.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, no one awaits the answer
		cancel()
	}()
	location := os.Getenv(runflags.SourceVariable)
	if request.Backups {
		return flags.PrintBackups(ctx, location, os.Stdout)
	}
	if request.Verify {
		report, err := verify.Source(ctx, flags, location)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	ctx = focus.On(ctx, request.Statement)
	if request.Inventory != inventory.None {
		survey, err := runflags.TakeSurvey(ctx, request.Inventory, func(ctx context.Context) (*runflags.Inspection, error) {
			return flags.Inspect(ctx, location)
		})
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(survey)
	}
	found, err := flags.Inspect(ctx, location)
	if err != nil {
		return err
	}
	return found.Print(os.Stdout)
}
