//go:build cgo

package sqlparse

import (
	pgquery "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
)

var parse = pgquery.Parse

type syntaxError = parser.Error
