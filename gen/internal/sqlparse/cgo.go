//go:build cgo

package sqlparse

import pgquery "github.com/pganalyze/pg_query_go/v6"

var (
	parse = pgquery.Parse
	scan  = pgquery.Scan
)
