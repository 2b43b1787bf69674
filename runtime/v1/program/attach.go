package program

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/attach"
	"github.com/pgspecialize/specialize/runtime/internal/sources/attached"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/source"
)

// openWithAttached is Open, with any sources that the specialize command has attached.
func (f *flags) openWithAttached(ctx context.Context, location string) (*source.DB, error) {
	listed := os.Getenv(attach.Variable)
	if listed == "" {
		return f.Open(ctx, location)
	}
	var sources []attach.Source
	if err := json.Unmarshal([]byte(listed), &sources); err != nil {
		return nil, fmt.Errorf("%s: %w", attach.Variable, err)
	}
	others := map[string]attached.Opener{}
	for _, other := range sources {
		others[other.Name] = func(ctx context.Context) (table.Source, error) { return f.openOther(ctx, other) }
	}
	db, err := f.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return table.NewDB(attached.To(table.SourceOf(db), others)), nil
}

func (f *flags) openOther(ctx context.Context, other attach.Source) (table.Source, error) {
	own, set := &flags{connect: f.connect}, pflag.NewFlagSet("", pflag.ContinueOnError)
	own.Define(set)
	if err := set.Parse(other.Args); err != nil {
		return nil, err
	}
	db, err := own.Open(ctx, other.Location)
	if err != nil {
		return nil, err
	}
	return table.SourceOf(db), nil
}
