//go:build !cgo

package sqlparse

import (
	pgquery "github.com/wasilibs/go-pgquery"
	"github.com/wasilibs/go-pgquery/parser"
)

var parse = pgquery.Parse

type syntaxError = parser.Error
