package source

import (
	"github.com/pgspecialize/specialize/runtime/internal/supplied"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Table is the rows of one table. It comes from File or Reader, or from Go
// values through a generated package.
type Table = supplied.Table

// Tables returns a DB that holds only these tables.
func Tables(tables ...Table) *DB {
	return table.NewDB(supplied.Over(nil, tables))
}

// Overlay returns a DB in which these tables are added to those of db, or take
// the place of those with the same names. Closing it closes db.
func Overlay(db *DB, tables ...Table) *DB {
	return table.NewDB(supplied.Over(table.SourceOf(db), tables))
}
