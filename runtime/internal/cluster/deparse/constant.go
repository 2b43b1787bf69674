package deparse

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/cluster/constant"
	"github.com/pgspecialize/specialize/runtime/internal/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/ddltext"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/enum"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// printerOf returns the printer of any type that has a codec, or nil.
func printerOf(t syscat.Type) constant.Printer {
	if common := constant.Common(t); common != nil {
		return common
	}
	if t.Enum {
		return constant.With(array.Of(enum.New(t.Name.Name, t.Labels...)))
	}
	for _, printer := range []constant.Printer{
		match(t, arith.BoolType), match(t, arith.Int2Type), match(t, arith.Int4Type), match(t, arith.Int8Type),
		match(t, arith.Float4Type), match(t, arith.Float8Type), match(t, arith.OIDType),
		match(t, numeric.Type), match(t, money.Type), match(t, bytea.Type), match(t, uuid.Type),
		match(t, text.Type), match(t, text.VarcharType), match(t, text.BpcharType), match(t, text.NameType),
		match(t, datetime.DateType), match(t, datetime.TimeType), match(t, datetime.TimeTZType),
		match(t, datetime.TimestampType), match(t, datetime.TimestampTZType), match(t, datetime.IntervalType),
		match(t, inet.Type), match(t, inet.CIDRType), match(t, jsonb.Type), match(t, jsonb.TextType),
	} {
		if printer != nil {
			return printer
		}
	}
	return nil
}

func match[T any](t syscat.Type, c *codec.Type[T]) constant.Printer {
	switch {
	case t.Name != ddltext.Name{Schema: ddltext.Catalog, Name: c.Name}:
		return nil
	case t.Array:
		return constant.With(array.Of(c))
	}
	return constant.With(c)
}

func (s *scope) constant(n *node) string {
	typeName := s.catalog.Type(n.OID("consttype"), int32(n.Int("consttypmod"))).String()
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
		literal = ddltext.Literal(value)
	}
	if typeName == "unknown" {
		return literal
	}
	return literal + "::" + typeName
}
