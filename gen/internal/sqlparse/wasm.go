//go:build !cgo

package sqlparse

import (
	"fmt"

	tree "github.com/pganalyze/pg_query_go/v6"
	pgquery "github.com/wasilibs/go-pgquery"
	"github.com/wasilibs/go-pgquery/parser"
)

type syntaxError = parser.Error

// parse returns as an error the panic by which the WebAssembly parser says that it ran out of room.
func parse(text string) (result *tree.ParseResult, err error) {
	defer func() {
		if trap := recover(); trap != nil {
			err = fmt.Errorf("%v", trap)
		}
	}()
	return pgquery.Parse(text)
}
