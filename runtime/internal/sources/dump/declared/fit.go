package declared

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Stored returns the tables that have rows of their own.
func (s *Schema) Stored() (names []table.Name) {
	for name, r := range s.tables {
		if r.Key == nil {
			names = append(names, name)
		}
	}
	return names
}

// Fitting returns the tables that a line of COPY text looks like a row of.
func (s *Schema) Fitting(line string) (names []table.Name) {
	fields := strings.Split(line, "\t")
	for name, r := range s.tables {
		if line != "" && r.Key == nil && r.fits(fields) {
			names = append(names, name)
		}
	}
	return names
}

func (r *Table) fits(fields []string) bool {
	for _, c := range r.Columns {
		if c.Generated {
			continue
		}
		if len(fields) == 0 || !fits(c.Type, fields[0]) {
			return false
		}
		fields = fields[1:]
	}
	return len(fields) == 0
}

// fits knows only enough to tell tables of one width apart.
func fits(t sqltype.Type, field string) bool {
	if field == copyin.NullField {
		return true
	}
	switch {
	case t.IsInteger():
		return strings.Trim(strings.TrimPrefix(field, "-"), "0123456789") == ""
	case t.Is(sqltype.Numeric):
		return strings.Trim(strings.TrimPrefix(field, "-"), "0123456789.") == ""
	case t.Is(sqltype.Date, sqltype.Timestamp, sqltype.TimestampTZ):
		return strings.IndexByte(field, '-') == len("2000")
	case t.Is(sqltype.Bool):
		return field == "t" || field == "f"
	}
	return !t.Is(sqltype.Enum) || slices.Contains(t.Labels(), field)
}
