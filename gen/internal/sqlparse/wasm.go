//go:build !cgo

package sqlparse

import pgquery "github.com/wasilibs/go-pgquery"

var (
	parse = pgquery.Parse
	scan  = pgquery.Scan
)
