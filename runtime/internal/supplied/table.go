package supplied

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Table is the rows of one table.
type Table struct {
	given  string     // the name as the user wrote it
	name   table.Name // without a schema, it matches any
	origin string     // its file, if it has one
	format table.Format
	err    error // to report when a query begins
	begin  func(query *table.Query, scans int) reading
}

// reading is one query's use of a Table.
type reading interface {
	open(ctx context.Context, request *table.Request) (table.Scan, error)
	close() error
}

// isNamed takes a name as SQL reads it, or else exactly as written, since a
// shell has usually eaten the quotes.
func (t *Table) isNamed(name table.Name) bool {
	if name.Schema == "" {
		return t.name == name || t.given == name.Table
	}
	return t.name == name || t.given == name.String()
}

// parseName reads [schema.]table, with SQL's rules for quotes and case.
func parseName(text string) table.Name {
	var (
		name   table.Name
		part   strings.Builder
		quoted bool
	)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && strings.HasPrefix(text[i:], `""`):
			part.WriteByte(c)
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && c == '.' && name.Schema == "":
			name.Schema = part.String()
			part.Reset()
		case !quoted && 'A' <= c && c <= 'Z':
			part.WriteByte(c + 'a' - 'A')
		default:
			part.WriteByte(c)
		}
	}
	name.Table = part.String()
	return name
}

func checkTables(tables []Table) error {
	seen := map[table.Name]bool{}
	for _, t := range tables {
		switch {
		case t.begin == nil || t.name.Table == "":
			return errors.New("a supplied table has no name")
		case t.err != nil:
			return fmt.Errorf("table %s: %w", t.given, t.err)
		case seen[t.name]:
			return fmt.Errorf("rows were supplied twice for table %s", t.given)
		}
		seen[t.name] = true
	}
	return nil
}
