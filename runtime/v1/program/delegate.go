package program

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/runtime/run"
)

// Delegate has a program's queries run in other processes.
type Delegate interface {
	// Define adds its own flags to the run flags.
	Define(set *pflag.FlagSet)
	Run(ctx context.Context, call Call) error
}

// Call is one run of a query, whose source has not been opened.
type Call struct {
	Query    *Query
	Location string
	Flags    []string // the run flags, each as --name=value
	Params   []string
	Out      *Output
	Options  []run.Option
}

// MainWith is Main for a program that leaves its queries to a delegate.
func MainWith(queries []Query, delegate Delegate) {
	(&program{queries: queries, delegate: delegate}).runAndExit()
}

// StartFrom has the paths of sources mean what they did to a process in another folder.
func (f *flags) StartFrom(folder string) {
	if here, _ := os.Getwd(); here != folder {
		f.folder = folder
	}
}

func (f *flags) resolved(path string) string {
	if f.folder == "" || hasScheme(path) || filepath.IsAbs(path) {
		return path
	}
	return f.folder + string(filepath.Separator) + path // Join would take ".." after a link for the link's own folder
}
