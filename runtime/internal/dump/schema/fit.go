package schema

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Stored returns the tables that have rows of their own.
func (s *Schema) Stored() (names []table.Name) {
	for name, r := range s.tables {
		if r.key == nil {
			names = append(names, name)
		}
	}
	return names
}

// Fitting returns the tables that a line of COPY text looks like a row of.
func (s *Schema) Fitting(line string) (names []table.Name) {
	fields := strings.Split(line, "\t")
	for name, r := range s.tables {
		if line != "" && r.key == nil && r.fits(fields) {
			names = append(names, name)
		}
	}
	return names
}

func (r *relation) fits(fields []string) bool {
	for _, c := range r.columns {
		if c.generated {
			continue
		}
		if len(fields) == 0 || !c.fits(fields[0]) {
			return false
		}
		fields = fields[1:]
	}
	return len(fields) == 0
}

// fits knows only enough to tell tables of one width apart.
func (c *column) fits(field string) bool {
	if field == copyin.NullField {
		return true
	}
	switch c.typeName {
	case "int2", "int4", "int8":
		return strings.Trim(strings.TrimPrefix(field, "-"), "0123456789") == ""
	case "numeric":
		return strings.Trim(strings.TrimPrefix(field, "-"), "0123456789.") == ""
	case "date", "timestamp", "timestamptz":
		return strings.IndexByte(field, '-') == len("2000")
	case "bool":
		return field == "t" || field == "f"
	}
	return c.labels == nil || strings.HasSuffix(c.typeName, "[]") || slices.Contains(c.labels, field)
}
