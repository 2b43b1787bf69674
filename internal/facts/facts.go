// Package facts is what a source knows of its relations that its DDL does not say, for
// information_schema and its kin. It travels as a comment in the DDL of a statement that reads those.
package facts

import (
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Values has what is known of one row of those catalogs, by their columns' names. An empty value is NULL.
type Values map[string]string

// Database is all the facts of one source.
type Database struct {
	Name      string // empty if it is not known
	CharBytes int    // the most that a character takes in its encoding, or zero
	Relations []Relation
	Whole     bool // Relations has them all, and does not only add to those of the DDL
}

// Relation is a table or a view.
type Relation struct {
	Name    sqltext.Name
	Values  Values
	Columns []Values
	// Complete says that Columns lists them all with their types.
	Complete bool
}

// The values of table_type. No catalog lists a materialized view.
const (
	Table        = "BASE TABLE"
	View         = "VIEW"
	Foreign      = "FOREIGN"
	Materialized = "MATERIALIZED VIEW"
)

const prefix = "-- specialize:facts "

// Wanted reports whether the statement that a schema is read for may need facts.
func Wanted(ctx context.Context) bool {
	statement := focus.Of(ctx)
	if statement == nil {
		return false
	}
	sql := strings.ToLower(statement.SQL)
	return strings.Contains(sql, "information_schema") || strings.Contains(sql, "pg_tables") || strings.Contains(sql, "pg_views")
}

// Comment returns the line that carries d, which may be nil.
func (d *Database) Comment() string {
	if d == nil {
		return ""
	}
	text, _ := json.Marshal(d) // these types always marshal
	return prefix + string(text) + "\n\n"
}

// Read returns the facts that some DDL starts with, or nil.
func Read(ddl string) *Database {
	var d Database
	line, _, _ := strings.Cut(ddl, "\n")
	if text, ok := strings.CutPrefix(line, prefix); !ok || json.Unmarshal([]byte(text), &d) != nil {
		return nil
	}
	return &d
}

// YesOrNo spells a flag as information_schema does.
func YesOrNo(flag bool) string {
	if flag {
		return "YES"
	}
	return "NO"
}

// AsSeen returns SQL whose names are all qualified as a session with the default search path would print it.
func AsSeen(sql string) string {
	const public = "public"
	var text strings.Builder
	tokens, from := sqltext.NewCursor(sql), 0
	for i, token := range tokens {
		rest, skipped := tokens[i+1:], 0
		switch {
		case token.Text == public && rest.Peek().Is(".") && (i == 0 || !tokens[i-1].Is(".")):
			text.WriteString(sql[from:token.Start])
			skipped = token.Start + len(public+".")
		case strings.HasPrefix(token.Text, "'"+public+".") && strings.HasPrefix(sql[token.End():], "::reg"):
			text.WriteString(sql[from:token.Start] + "'")
			skipped = token.Start + len("'"+public+".")
		}
		from = max(from, skipped)
	}
	return text.String() + sql[from:]
}

// CharBytes returns the most that a character takes in an encoding that can be read, or zero if that is not known.
func CharBytes(encoding string) int {
	switch encoding {
	case "":
		return 0
	case "UTF8":
		return utf8.UTFMax
	}
	return 1
}
