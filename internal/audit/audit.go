// Package audit is what `specialize verify` finds in a source, and how two findings differ.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Report is what reading all of a source found.
type Report struct {
	Tables []Table // by name
	// Broken is set for damage that need not belong to any table, such as a dump's missing end.
	Broken bool
}

// Status is how reading a table went.
type Status string

// The statuses.
const (
	Sound      Status = "ok"
	Damaged    Status = "damaged"    // some pages could not be read
	Unreadable Status = "unreadable" // the reading stopped
	LeftOut    Status = "no data"    // a dump has only its declaration
)

// Table is the finding for the rows that a table holds itself.
type Table struct {
	Name     sqltext.Name
	Undumped bool // it is a materialized view, or an extension made it
	Status   Status
	Rows     int64    // that could be read
	Columns  []string // by name, without generated ones

	// The digests are empty unless the table is Sound. Digest leaves out Unknown, the columns of types that
	// cannot be read from heap files. FullDigest has them too, if the source has their text.
	Digest, FullDigest string
	Unknown            []string
}

// Failed reports whether some of the table's data is bad.
func (t *Table) Failed() bool { return t.Status == Damaged || t.Status == Unreadable }

// Problem says why the source is not sound, or returns nothing.
func (r *Report) Problem() string {
	var failed, leftOut int
	for _, t := range r.Tables {
		if t.Failed() {
			failed++
		} else if t.Status == LeftOut {
			leftOut++
		}
	}
	switch {
	case failed > 0:
		return fmt.Sprintf("is damaged or cannot be read in %d of %d tables", failed, len(r.Tables))
	case r.Broken:
		return "cannot be read to its end"
	case leftOut > 0 && leftOut == len(r.Tables):
		return "has no data for any table"
	}
	return ""
}

// Difference is a table that two sources do not have alike. One side is nil if it lacks the table.
type Difference struct {
	Name          sqltext.Name
	Ours, Against *Table
	How           string
}

// Compare returns the tables that are not known to be equal, by name, and how many there are in all.
// One that no dump has counts only if both sources have it.
func Compare(ours, against *Report) (differences []Difference, compared int) {
	pairs := map[sqltext.Name]Difference{}
	for i, t := range ours.Tables {
		pairs[t.Name] = Difference{Name: t.Name, Ours: &ours.Tables[i]}
	}
	for i, t := range against.Tables {
		pairs[t.Name] = Difference{Name: t.Name, Ours: pairs[t.Name].Ours, Against: &against.Tables[i]}
	}
	for _, d := range pairs {
		if (d.Ours == nil || d.Against == nil) && cmp.Or(d.Ours, d.Against).Undumped {
			continue
		}
		compared++
		if d.How = describe(d.Ours, d.Against); d.How != "" {
			differences = append(differences, d)
		}
	}
	slices.SortFunc(differences, func(a, b Difference) int { return a.Name.Compare(b.Name) })
	return differences, compared
}

func describe(ours, against *Table) string {
	switch {
	case ours == nil:
		return "missing from SOURCE"
	case against == nil:
		return "missing from --against"
	case ours.Status == LeftOut && against.Status == LeftOut:
		return ""
	case ours.Status != Sound:
		return string(ours.Status) + " in SOURCE"
	case against.Status != Sound:
		return string(against.Status) + " in --against"
	case !slices.Equal(ours.Columns, against.Columns):
		return "columns differ: " + strings.Join(append(without(ours.Columns, against.Columns), without(against.Columns, ours.Columns)...), ", ")
	case ours.Rows != against.Rows:
		return "row counts differ"
	case ours.FullDigest != "" && ours.FullDigest == against.FullDigest:
		return ""
	case ours.FullDigest != "" && against.FullDigest != "":
		return "values differ"
	case !slices.Equal(ours.Unknown, against.Unknown):
		return "column types differ"
	case ours.Digest != against.Digest:
		return "values differ"
	}
	return ""
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
