package source

import (
	"io"
	"os"

	"github.com/pgspecialize/specialize/runtime/internal/supplied"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Table is the rows of one table. It comes from File or Reader, or from Go
// values through a generated package.
type Table = supplied.Table

// CopyOptions says how COPY or CSV data is written, as a list such as
// "format=csv,delimiter=;,header" or in COPY's own syntax,
// "(FORMAT csv, DELIMITER ';', HEADER)". What it leaves out is told from the data.
type CopyOptions string

// File returns a table whose rows are in a file of text, CSV or binary COPY
// data, which may be compressed. The path "-" is standard input.
//
// The name may have a schema. Without one it stands for that table in any
// schema. A fault in the path or the options is reported by the first query.
func File(name, path string, options CopyOptions) Table {
	if path == "-" {
		return supplied.Reader(name, "standard input", os.Stdin, string(options))
	}
	return supplied.File(name, path, string(options))
}

// Reader is File for a stream, which serves one query and is not closed.
func Reader(name string, stream io.Reader, options CopyOptions) Table {
	return supplied.Reader(name, "the stream", stream, string(options))
}

// Tables returns a DB that holds only these tables.
func Tables(tables ...Table) *DB {
	return table.NewDB(supplied.Over(nil, tables))
}

// Overlay returns a DB in which these tables are added to those of db, or take
// the place of those with the same names. Closing it closes db.
func Overlay(db *DB, tables ...Table) *DB {
	return table.NewDB(supplied.Over(table.SourceOf(db), tables))
}
