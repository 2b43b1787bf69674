package deparse

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
)

// printerOf returns the printer of any type that has a codec, or nil.
func printerOf(t sqltype.Type) constant.Printer {
	if common := constant.Common(t); common != nil {
		return common
	}
	if c := datum.Codec(t); c != nil {
		return constant.With(c)
	}
	return nil
}

func (s *scope) constant(n *node) string {
	typeName := s.catalog.Type(n.OID("consttype"), int32(n.Int("consttypmod"))).SQL()
	literal := "NULL"
	if !n.Bool("constisnull") {
		value := s.constants.Text(n)
		switch unsigned := strings.Trim(value, "0123456789."); {
		case typeName == "boolean" && value == "t":
			return "true"
		case typeName == "boolean":
			return "false"
		case unsigned == "" && (typeName == "integer" || typeName == "numeric" && strings.Contains(value, ".")):
			return value
		}
		literal = sqltext.Literal(value)
	}
	if typeName == "unknown" {
		return literal
	}
	return literal + "::" + typeName
}
