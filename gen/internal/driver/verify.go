package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/audit"
	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sourceurl"
	"github.com/pgspecialize/specialize/runtime/v1/program/verify"
)

// Verify reads all of a source, and lists its tables on standard output. It fails if there is damage.
func Verify(ctx context.Context, s Source) error {
	report, err := s.examine(ctx)
	if err != nil {
		return err
	}
	listing := runflags.Listing{Headings: []runflags.Heading{
		{Name: "schema"}, {Name: "table"}, {Name: "rows", Unit: runflags.Count}, {Name: "digest"}, {Name: "status"},
	}}
	for _, t := range report.Tables {
		listing.Rows = append(listing.Rows, []runflags.Cell{
			{Text: t.Name.Schema}, {Text: t.Name.Name}, rowsRead(&t), {Text: t.Digest}, {Text: string(t.Status)},
		})
	}
	return errors.Join(s.Flags.(runflags.Explorer).Print(os.Stdout, listing), problemOf("the source", report))
}

// VerifyAgainst reads all of two sources, and lists the tables that differ. It fails if there are any, or if there is damage.
func VerifyAgainst(ctx context.Context, s Source, against string) error {
	other, err := s.against(against)
	if err != nil {
		return err
	}
	ours, theirs, err := examineBoth(ctx, s, other)
	if err != nil {
		return err
	}
	listing := runflags.Listing{Headings: []runflags.Heading{
		{Name: "schema"}, {Name: "table"}, {Name: "rows", Unit: runflags.Count}, {Name: "rows_against", Unit: runflags.Count}, {Name: "difference"},
	}}
	differences, compared := audit.Compare(ours, theirs)
	for _, d := range differences {
		listing.Rows = append(listing.Rows, []runflags.Cell{
			{Text: d.Name.Schema}, {Text: d.Name.Name}, rowsRead(d.Ours), rowsRead(d.Against), {Text: d.How},
		})
	}
	err = errors.Join(s.Flags.(runflags.Explorer).Print(os.Stdout, listing), problemOf("SOURCE", ours), problemOf("--against", theirs))
	if len(differences) > 0 {
		return errors.Join(err, fmt.Errorf("the sources differ in %d of %d tables", len(differences), compared))
	} else if err == nil {
		fmt.Fprintf(os.Stderr, "The sources agree in %d of %[1]d tables.\n", compared)
	}
	return err
}

// against returns the source that --against names. A server's URL names its own database, and any other has SOURCE's by default.
func (s Source) against(text string) (other Source, _ error) {
	location, args, err := splitFlags(text)
	shared := s.argsNamed("timezone", "memory", "workers", "temp-dir")
	if !sourceurl.IsServer(location) {
		shared = append(shared, s.argsNamed("db")...)
	}
	if err == nil {
		other.Location = location
		other.Flags, err = parseFlags(append(shared, args...))
	}
	switch {
	case err != nil:
		return other, exit.Usagef("--against: %v", err)
	case location == "":
		return other, exit.Usagef("--against wants a SOURCE")
	case location == "-" && s.Location == "-":
		return other, exit.Usagef("standard input can be read only once")
	}
	return other, nil
}

func examineBoth(ctx context.Context, s, other Source) (ours, theirs *audit.Report, err error) {
	steps := []func() error{
		func() (err error) {
			ours, err = s.examine(ctx)
			return err
		},
		func() (err error) {
			if theirs, err = other.examine(ctx); err != nil {
				return fmt.Errorf("--against: %w", err)
			}
			return nil
		},
	}
	// A source that may well fail to open goes first, rather than after hours of the other.
	if strings.Contains(other.Location, "://") || other.Location != "-" && !exists(other.Location) {
		slices.Reverse(steps)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	return ours, theirs, nil
}

func (s Source) examine(ctx context.Context) (*audit.Report, error) {
	if s.inspector() == "" {
		return verify.Source(ctx, s.Flags, s.Location)
	}
	var printed bytes.Buffer
	if err := s.runInspector(ctx, runflags.Request{Verify: true}, &printed); err != nil {
		return nil, err
	}
	report := new(audit.Report)
	return report, json.Unmarshal(printed.Bytes(), report)
}

func rowsRead(t *audit.Table) runflags.Cell {
	if t == nil || t.Status == audit.LeftOut || t.Status == audit.Unreadable {
		return runflags.Cell{}
	}
	return runflags.Cell{Figure: inventory.Exactly(t.Rows)}
}

func problemOf(subject string, report *audit.Report) error {
	if problem := report.Problem(); problem != "" {
		return errors.New(subject + " " + problem)
	}
	return nil
}
