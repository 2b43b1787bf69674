package runflags

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/internal/exit"
	"github.com/pgspecialize/specialize/internal/sourceurl"
)

// Export is the command line of export, besides SOURCE and the run flags.
type Export struct {
	Folder string
	Format string
	AsText []string // columns
	Tables []string
}

// Define defines its flags, and those of the run flags that apply.
func (e *Export) Define(set *pflag.FlagSet, flags Flags) {
	set.SortFlags = false
	set.StringVarP(&e.Folder, "output", "o", "", "the `FOLDER` for the files, which is made if it is missing")
	set.StringVar(&e.Format, "format", "parquet", "the files' `FORMAT`: parquet, csv or arrow")
	set.StringArrayVar(&e.AsText, "as-text", nil, "write a column as strings, named as `[[SCHEMA.]TABLE.]COLUMN` (repeatable)")
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(all)
	all.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && !slices.Contains([]string{"format", "param", "collation", "stats", Shard, Replicated}, flag.Name) {
			set.AddFlag(flag)
		}
	})
}

// Check reports wrong usage.
func (e *Export) Check() error {
	if e.Folder == "" || e.Folder == "-" || sourceurl.IsObject(e.Folder) {
		return exit.Usagef("export needs -o FOLDER, on this machine")
	} else if !slices.Contains([]string{"parquet", "csv", "arrow"}, e.Format) {
		return exit.Usagef("--format: want one of parquet, csv, arrow")
	}
	return nil
}

// Args returns the arguments that Define reads it from, to follow all others.
func (e *Export) Args() []string {
	args := []string{"--output=" + e.Folder, "--format=" + e.Format}
	for _, column := range e.AsText {
		args = append(args, "--as-text="+column)
	}
	return append(append(args, "--"), e.Tables...)
}
