package ddl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/rowsecurity"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// followContext takes note of what shapes no table, but bears on answers.
func (b *builder) followContext(statement sqlparse.Statement) {
	for _, comment := range statement.Comments {
		if schemas, ok := strings.CutPrefix(comment.Text, "-- specialize:search_path"); ok {
			b.catalog.SearchPath = schemaList(sqltext.NewCursor(schemas))
		} else if strings.HasPrefix(comment.Text, "-- PostgreSQL database") {
			b.access.Dumped = true
		}
	}
	if h := headOf(statement.Text); h.verb == "alter" && h.object == "database" {
		if t := sqltext.NewCursor(statement.Text); t.Find("set search_path") && t.Take().Is("to", "=") && !t.Accept("default") {
			b.catalog.SearchPath = schemaList(t)
		}
	}
	b.access.Follow(statement.Text, func(name catalog.Name) *rowsecurity.Relation {
		if table := b.lookup(name); table != nil {
			return &b.tables[table].access
		}
		return nil
	})
}

func schemaList(t sqltext.Cursor) []string {
	schemas := []string{}
	for _, token := range t {
		if !token.Is(",") {
			schemas = append(schemas, token.Value())
		}
	}
	return schemas
}

// policyRefusal says why a view cannot be read, if row security may filter a table that it reads.
func (b *builder) policyRefusal(view *catalog.Table) (reason string) {
	if view.View == nil {
		return ""
	}
	state := b.tables[view]
	for _, location := range slices.Sorted(maps.Keys(state.view.bindings)) {
		read := state.view.bindings[location].table
		if err := b.access.Check(state.access, b.tables[read].access); err != nil {
			reason = cmp.Or(reason, fmt.Sprintf("it reads table %q: %v", read.Name, err))
		}
	}
	return reason
}
