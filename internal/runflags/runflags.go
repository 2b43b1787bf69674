// Package runflags is what the specialize command shares with the programs that
// it builds. Package runtime/v1/program implements it.
package runflags

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/inventory"
)

const (
	// SourceVariable names the environment variable that stands in for a missing
	// SOURCE argument. Other users cannot read a password there.
	SourceVariable = "SPECIALIZE_SOURCE"
	// StatsFile is the hidden flag by which tune has a program write its run.Stats to a file, as JSON.
	StatsFile = "internal-stats-file"
)

// Flags are the run flags of one command line.
type Flags interface {
	// Define defines all the run flags.
	Define(set *pflag.FlagSet)
	// DefineOutput adds -o, --into and their formats to the flags of Define.
	DefineOutput(set *pflag.FlagSet)
	// CheckOutput reports what is wrong with those, such as a file that lies in one of the inputs.
	CheckOutput(location string, otherInputs ...string) error
	// CheckPaths fails if any of some paths is one of the inputs, or lies in one.
	CheckPaths(location string, paths []string) error
	// Columnar reports whether the format needs package runtime/arrow.
	Columnar() bool
	// DefineSource defines only the flags that choose a database and its moment.
	DefineSource(set *pflag.FlagSet)
	// DefineListing defines only the flags of PrintBackups.
	DefineListing(set *pflag.FlagSet)
	// Args returns the flags that were given, each as --name=value, for passing on to a program.
	Args() []string
	// Schema returns the DDL of a SOURCE argument.
	Schema(ctx context.Context, location string) (string, error)
	// Inspect reads the schema of a SOURCE argument.
	Inspect(ctx context.Context, location string) (*Inspection, error)
	// PrintBackups lists the backups of a SOURCE argument.
	PrintBackups(ctx context.Context, location string, to io.Writer) error
}

// Request is what the command asks of an inspector.
type Request struct {
	Statement *focus.Statement // to read the schema for, or nil for all of it
	Backups   bool             // list them instead
	Inventory inventory.Depth  // if one is wanted, the answer is a Survey as JSON
	Verify    bool             // read everything, and answer with an audit.Report as JSON
}

// Inspection is what the generator needs to know of a source.
type Inspection struct {
	Schema          string
	Heap            bool // whether any of its rows arrive on heap pages
	StoredGenerated bool // whether its rows hold the values of stored generated columns

	// Replay is set if the source can be read only once. It yields the whole
	// stream, with the part that reading the schema consumed.
	Replay io.Reader
	// Attached has the inspections of the attached sources, by name.
	Attached map[string]*Inspection
}

// Print writes an inspection that has no Replay. JSON would change the bytes of a schema that is not UTF-8.
func (i *Inspection) Print(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%t %t\n%s", i.Heap, i.StoredGenerated, i.Schema)
	return err
}

// ParseInspection reads what Print wrote.
func ParseInspection(printed string) (*Inspection, error) {
	header, schema, _ := strings.Cut(printed, "\n")
	found := &Inspection{Schema: schema}
	_, err := fmt.Sscan(header, &found.Heap, &found.StoredGenerated)
	return found, err
}
