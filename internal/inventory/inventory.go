// Package inventory is what a source can tell of its databases, and of how much its tables hold.
//
// A source fills one in as it writes its DDL. It travels in a context, so that
// a source that wraps another need not know of it.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Depth is how much of an inventory is wanted.
type Depth uint8

// The depths.
const (
	None    Depth = iota
	Names         // of the databases
	Figures       // of the tables too, which may take reading them
)

// Inventory describes one database of a source.
type Inventory struct {
	Depth    Depth
	Database string // empty if the source does not name it
	// Databases are all that the source is known to have, without templates.
	Databases []string
	// Undecided says that none was chosen, and that none is the default.
	Undecided bool
	Tables    []Table
}

// Table has the figures of a table's own rows, without those of its descendants.
type Table struct {
	Name        sqltext.Name
	Kind        Kind // only where the DDL cannot tell
	Rows, Bytes Figure
	Problem     string // why it could not be measured
}

// Kind is a kind of relation, in psql's words.
type Kind string

// The kinds.
const (
	Ordinary     Kind = "table"
	Partitioned  Kind = "partitioned table"
	Partition    Kind = "partition"
	View         Kind = "view"
	Materialized Kind = "materialized view"
	Foreign      Kind = "foreign table"
)

// KindOf returns the kind for pg_class's letter, if a source's DDL would declare it as an ordinary table.
func KindOf(relkind string) Kind {
	return map[string]Kind{"v": View, "m": Materialized, "f": Foreign}[relkind]
}

// Figure is a count. The zero value is an unknown one.
type Figure struct {
	Value     int64
	Certainty Certainty
}

// Certainty is how far a Figure can be trusted.
type Certainty uint8

// The certainties, from the least.
const (
	Unknown Certainty = iota
	Estimated
	Exact
)

// Exactly returns a figure that was counted.
func Exactly(value int64) Figure { return Figure{value, Exact} }

// About returns an estimate.
func About(value float64) Figure { return Figure{int64(value + 0.5), Estimated} }

// Plus returns a sum, which is as certain as the less certain of its terms.
func (f Figure) Plus(other Figure) Figure {
	return Figure{f.Value + other.Value, min(f.Certainty, other.Certainty)}
}

// UndecidedError says that a database must be chosen.
type UndecidedError struct{ Users, All []string }

func (e *UndecidedError) Error() string {
	return fmt.Sprintf("the cluster has several databases: choose one of %s with --db", strings.Join(e.Users, ", "))
}

// Fill runs the reading of a source's DDL. That a database must be chosen is then no error.
func (i *Inventory) Fill(ctx context.Context, read func(context.Context) error) error {
	err := read(context.WithValue(ctx, key{}, i))
	if undecided, ok := errors.AsType[*UndecidedError](err); ok {
		i.Undecided, i.Databases = true, undecided.All
		return nil
	}
	return err
}

type key struct{}

// In returns the inventory to fill in, or nil.
func In(ctx context.Context) *Inventory {
	taken, _ := ctx.Value(key{}).(*Inventory)
	return taken
}
