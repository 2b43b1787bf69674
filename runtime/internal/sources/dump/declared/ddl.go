package declared

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// DDL returns the statements that shape tables, types, collations and views.
// dataSize gives the rough bytes of a table's rows as text, and matters only if it has not been measured.
func (s *Schema) DDL(dataSize func(table.Name) (size int64, known bool), measured map[table.Name]*Measured, detail statistics.Detail) string {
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
			if m := measured[schema.TableName(r.Name)]; m != nil && m.Rows >= 1 && m.Rows < 1<<62 {
				text = r.withMeasures(text, m, detail)
			} else if size, known := dataSize(schema.TableName(r.Name)); known {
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
	return r.withComments(statement, r.estimateRows(dataSize), "")
}

func (r *Table) withMeasures(statement string, m *Measured, detail statistics.Detail) string {
	var comments strings.Builder
	for _, c := range r.Columns {
		comments.WriteString(m.Columns[c.Name].Comment(c.Type, detail))
	}
	return r.withComments(statement, int64(m.Rows), comments.String())
}

func (r *Table) withComments(statement string, rows int64, others string) string {
	const directive = "-- specialize:rows"
	if r.listStart == 0 || strings.Contains(statement, directive) {
		return statement
	}
	return fmt.Sprintf("%s\n    %s %d%s\n%s", statement[:r.listStart], directive, rows, others, strings.TrimPrefix(statement[r.listStart:], "\n"))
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
