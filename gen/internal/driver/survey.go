package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
)

// survey reads a source's whole schema, with an inventory.
func (s Source) survey(ctx context.Context, depth inventory.Depth) (*runflags.Survey, error) {
	statement := &focus.Statement{} // which asks for no statistics
	if sourceurl.IsServer(s.Location) || s.inspector() != "" {
		statement = nil
	}
	return s.surveyFor(ctx, statement, depth)
}

func (s Source) surveyFor(ctx context.Context, statement *focus.Statement, depth inventory.Depth) (survey *runflags.Survey, err error) {
	if s.inspector() != "" {
		var printed bytes.Buffer
		if err := s.runInspector(ctx, runflags.Request{Statement: statement, Inventory: depth}, &printed); err != nil {
			return nil, err
		}
		return survey, json.Unmarshal(printed.Bytes(), &survey)
	}
	return runflags.TakeSurvey(focus.On(ctx, statement), depth, func(ctx context.Context) (*runflags.Inspection, error) {
		if s.held != nil {
			return s.held.open.Inspect(ctx)
		}
		return s.Flags.Inspect(ctx, s.Location)
	})
}

// namesDatabase reports whether the user has chosen one.
func (s Source) namesDatabase() bool {
	if named := len(s.argsNamed("db")) > 0 || s.hasOwnDatabase(); named || !sourceurl.IsServer(s.Location) {
		return named
	}
	parsed, err := url.Parse(s.Location)
	return err != nil || len(parsed.Path) > len("/") || parsed.Query().Has("dbname") || parsed.Query().Has("service") ||
		os.Getenv("PGDATABASE") != "" || os.Getenv("PGSERVICE") != ""
}

// hasOwnDatabase reports whether SOURCE ends in a ?db=NAME, which no --db replaces.
func (s Source) hasOwnDatabase() bool {
	_, own, _ := splitFlags(s.Location) // opening it says what is wrong
	return slices.ContainsFunc(own, func(arg string) bool { return strings.HasPrefix(arg, "--db=") })
}

// withDatabase returns the source with another --db, or for an empty name with none. It is not held.
func (s Source) withDatabase(name string) (_ Source, err error) {
	chosen := s.argsNamed("db")
	args := slices.DeleteFunc(slices.Clone(s.Flags.Args()), func(arg string) bool { return slices.Contains(chosen, arg) })
	if name != "" {
		args = append(args, "--db="+name)
	}
	s.held = nil
	s.Flags, err = parseFlags(args)
	return s, err
}
