package declared

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// DDL returns the statements that shape tables, types, collations and views.
// dataSize gives the rough bytes of a table's rows as text.
func (s *Schema) DDL(dataSize func(table.Name) (size int64, known bool)) string {
	var ddl strings.Builder
	if s.SearchPath != "" {
		ddl.WriteString(schema.SearchPathComment(s.SearchPath))
	}
	for _, statement := range s.statements {
		if s.unfinished[statement.placeholder] {
			continue // it would give a row of NULLs for an answer
		}
		if ddl.Len() > 0 {
			ddl.WriteByte('\n')
		}
		text := statement.text
		if r := statement.table; r != nil {
			if size, known := dataSize(schema.TableName(r.Name)); known {
				text = r.WithEstimate(text, size)
			}
		}
		ddl.WriteString(strings.ToValidUTF8(text, "\uFFFD"))
		ddl.WriteByte('\n')
	}
	for _, name := range slices.SortedFunc(maps.Keys(s.sequences), sqltext.Name.Compare) {
		fmt.Fprintf(&ddl, "\nCREATE SEQUENCE IF NOT EXISTS %s;\n", name)
	}
	return ddl.String()
}

// WithEstimate adds a count of rows to the statement that created the table, unless it has one.
func (r *Table) WithEstimate(statement string, dataSize int64) string {
	const directive = "-- specialize:rows"
	if r.listStart == 0 || strings.Contains(statement, directive) {
		return statement
	}
	return fmt.Sprintf("%s\n    %s %d\n%s", statement[:r.listStart], directive, r.estimateRows(dataSize), strings.TrimPrefix(statement[r.listStart:], "\n"))
}

// estimateRows is coarse on purpose, so that tonight's dump has the same DDL as
// last night's and finds the same compiled queries.
func (r *Table) estimateRows(dataSize int64) int64 {
	const fieldSize, least = 8, 256
	rows, estimate := dataSize/(fieldSize*int64(max(1, len(r.Columns)))), int64(least)
	for estimate < rows-rows/3 {
		estimate *= 2
	}
	return estimate
}
