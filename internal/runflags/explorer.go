package runflags

import (
	"context"
	"io"
	"os"

	"github.com/pgspecialize/specialize/internal/inventory"
)

// Expanded is the hidden flag by which the shell asks for psql's expanded form of the table format.
const Expanded = "internal-expanded"

// Explorer is what the tables and shell commands need of Flags, all of which implement it.
type Explorer interface {
	// Hold opens a SOURCE argument that is not a stream.
	Hold(ctx context.Context, location string) (Held, error)
	// Save copies standard input or a pipe to a file that goes when it is closed. For any other location it returns nil.
	Save(ctx context.Context, location string) (*os.File, error)
	// FormatOf returns the name of the format that a file's extension stands for, if any.
	FormatOf(extension string) string
	// Print writes a listing in the chosen format.
	Print(to io.Writer, listing Listing) error
}

// Held is an open source.
type Held interface {
	Inspect(ctx context.Context) (*Inspection, error)
	io.Closer
}

// Survey is an inspection with an inventory. If that is Undecided, there is no inspection.
type Survey struct {
	*Inspection
	inventory.Inventory
}

// TakeSurvey inspects a source, and has it fill in an inventory.
func TakeSurvey(ctx context.Context, depth inventory.Depth, inspect func(context.Context) (*Inspection, error)) (*Survey, error) {
	survey := &Survey{Inventory: inventory.Inventory{Depth: depth}}
	return survey, survey.Fill(ctx, func(ctx context.Context) (err error) {
		survey.Inspection, err = inspect(ctx)
		return err
	})
}

// Listing is a result that no query made.
type Listing struct {
	Headings []Heading
	Rows     [][]Cell
}

// Heading is a column of a Listing.
type Heading struct {
	Name string
	Unit Unit
}

// Unit is what a column holds.
type Unit uint8

// The units.
const (
	Words Unit = iota
	Count
	Bytes
)

// Cell has text or a figure. With neither it is NULL.
type Cell struct {
	Text   string
	Figure inventory.Figure
}
