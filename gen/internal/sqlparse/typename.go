package sqlparse

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
)

// TypeName parses the name of a type, such as "numeric(5, 2)[]". It returns nil for any other text.
func TypeName(text string) *pgquery.TypeName {
	sql := "DROP TYPE " + text
	tree, _, err := Statement{Text: sql, Pos: (&diag.File{Text: sql}).At(0)}.Parse()
	if names := tree.GetDropStmt().GetObjects(); err == nil && len(names) == 1 {
		return names[0].GetTypeName()
	}
	return nil
}
