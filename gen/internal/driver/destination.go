package driver

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// CheckOutput is Flags.CheckOutput, which keeps -o out of the attached sources too.
func (s Source) CheckOutput(otherInputs ...string) error {
	for _, other := range s.Attached {
		otherInputs = append(otherInputs, other.Location)
		for _, arg := range other.argsNamed("wal", "parent", "schema") {
			_, path, _ := strings.Cut(arg, "=")
			otherInputs = append(otherInputs, path)
		}
	}
	return s.Flags.CheckOutput(s.Location, otherInputs...)
}

// Destination is a file for a session's results.
type Destination struct {
	Path     string
	Format   string   // empty if the session's own is to be used
	Args     []string // further flags that the format needs
	Columnar bool     // the file holds one result, and the query's program writes it
}

// Destination checks that a file may be written. With a table's name, it is to hold statements that load that table.
func (s *Session) Destination(path, into string) (Destination, error) {
	d := Destination{Path: path, Format: s.source.explorer().FormatOf(filepath.Ext(path))}
	d.Columnar = slices.Contains([]string{"parquet", "arrow"}, d.Format)
	switch {
	case into != "" && d.Columnar, into == "" && d.Format == "insert":
		return d, errors.New(`a table's name goes with a file of INSERT statements, as in \o lost.sql orders`)
	case into != "":
		d.Format, d.Args = "insert", []string{"--into=" + into}
	case d.Columnar:
		d.Args = []string{"--output=" + path}
	case s.Format() != "":
		d.Format = s.Format()
	}
	source, err := s.source.with(slices.Concat(d.Args, []string{"--output=" + path, "--format=" + cmp.Or(d.Format, "csv")})...)
	if err != nil {
		return d, err
	}
	return d, source.CheckOutput()
}
