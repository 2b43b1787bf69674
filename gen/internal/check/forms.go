package check

import (
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var clockTypes = map[string]sqltype.Kind{
	"current_date": sqltype.Date, "current_time": sqltype.TimeTZ, "current_timestamp": sqltype.TimestampTZ,
	"localtime": sqltype.Time, "localtimestamp": sqltype.Timestamp,
}

func valueFunctionName(n *pgquery.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(n.Op.String(), "SVFOP_"), "_N"))
}

func (s *scope) valueFunction(n *pgquery.SQLValueFunction) *ir.Expr {
	const maxPrecision = 6
	pos, name := s.at(n.Location), valueFunctionName(n)
	kind, ok := clockTypes[name]
	if !ok {
		panic(refuse(pos, "%s", name))
	}
	return s.cast(pos, s.callNamed(pos, "now"), sqltype.Type{Kind: kind, Modifier: min(n.Typmod, maxPrecision)}, builtin.Explicit)
}
