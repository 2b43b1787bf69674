package copyin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// layout is a part matched with a request. Workers share it and never change it.
type layout struct {
	Dialect
	file      string
	table     table.Name
	firstLine int64
	names     []string // of a row's fields
	wanted    []column
}

// column is a wanted column.
type column struct {
	*table.Expected
	field int
	tidy  Tidy
	// watched is set while Dialect.NullWord has yet to be told of this column.
	watched *atomic.Bool
	// What unquoted and quoted null markers mean in it.
	bareIsNull, quotedIsNull bool
}

// StoredColumns returns the columns that COPY reads and writes by default.
func StoredColumns(t *table.Table) []string {
	names := []string{}
	for _, c := range t.Columns {
		if c.Name != "" && !c.Generated {
			names = append(names, c.Name)
		}
	}
	return names
}

func newLayout(part *Part, request *table.Request) (*layout, error) {
	l := &layout{Dialect: *NewDialect(Text), file: part.File, table: part.Table, firstLine: part.FirstLine, names: part.Columns}
	if part.Dialect != nil {
		l.Dialect = *part.Dialect
	}
	if l.table == (table.Name{}) {
		l.table = request.Table.Name
	}
	if l.names == nil {
		l.names = StoredColumns(request.Table)
	}
	for _, index := range request.Wanted {
		expected := &request.Table.Columns[index]
		c := column{
			Expected:     expected,
			field:        slices.Index(l.names, expected.Name),
			bareIsNull:   !slices.Contains(l.ForceNotNull, expected.Name),
			quotedIsNull: slices.Contains(l.ForceNull, expected.Name),
		}
		if c.field < 0 {
			return nil, fmt.Errorf("%s: table %s: the data has no column %q%s", l.file, l.table, c.Name, l.whyAbsent(expected))
		}
		if l.Tidier != nil {
			c.tidy = l.Tidier(expected)
		}
		c.watched = new(atomic.Bool)
		c.watched.Store(l.NullWord != nil && !c.NotNull && c.Type != nil &&
			slices.Contains([]string{"text", "varchar", "bpchar", "name"}, c.Type.Describe().Name))
		l.wanted = append(l.wanted, c)
	}
	return l, nil
}

func (l *layout) whyAbsent(c *table.Expected) string {
	if c.Generated {
		return ", which is generated"
	}
	if hint := suggest.Hint(c.Name, l.names); hint != "" {
		return hint
	}
	return "; it has " + strings.Join(l.names, ", ")
}

// escape returns the byte that starts to hide delimiters and line ends.
func (d *Dialect) escape() byte {
	if d.Format == CSV {
		return d.Quote
	}
	return '\\'
}

// place is where a row starts, counted from the start of its part.
type place struct {
	line   int64 // or row, in binary data
	offset int64 // in binary data
}

// LineError is for data that is made from a script. Its line is a better place than the row that was being read.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }

// failAt adds the file, the table and a place to an error.
func (l *layout) failAt(at place, err error) error {
	if _, placed := errors.AsType[*LineError](err); placed {
		return fmt.Errorf("%s: table %s, %w", l.file, l.table, err)
	}
	return fmt.Errorf("%s: %w", l.describe(at), err)
}

// failField is failAt for an error in one field.
func (l *layout) failField(at place, c *column, field string, err error) error {
	if l.Advise != nil {
		if remedy := l.Advise(c.Expected, field); remedy != "" {
			err = fmt.Errorf("%w (%s)", err, remedy)
		}
	}
	return fmt.Errorf("%s, column %s: %w", l.describe(at), c.Name, err)
}

func (l *layout) describe(at place) string {
	switch {
	case l.Format == Binary:
		return fmt.Sprintf("%s: table %s, row %d at offset %d", l.file, l.table, at.line+1, at.offset)
	case l.firstLine == 0:
		return fmt.Sprintf("%s: table %s, row %d", l.file, l.table, at.line+1)
	}
	return fmt.Sprintf("%s: table %s, line %d", l.file, l.table, l.firstLine+at.line)
}

func formatError(format string, args ...any) error {
	const badCopyFileFormat = "22P04"
	return fault.Newf(badCopyFileFormat, format, args...)
}
