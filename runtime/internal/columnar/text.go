package columnar

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// ParseColumn appends column i of the next rows of COPY text, for a vector that has a Codec.
// It spares the usual kinds most of that codec's calls.
func (v *Vector) ParseColumn(rows *fields.Text, i, count int) {
	env, modifier, longest := rows.Env(), v.from.Modifier, -1
	if length, ok := v.from.MaxCharacters(); ok {
		longest = length
	}
	for range count {
		rows.Next()
		if rows.Null(i) {
			v.nullEntry()
			continue
		}
		switch field := rows.Field(i); v.from.Kind {
		case sqltype.Int4:
			v.put32(arith.Int4Type.Parse(env, field, modifier))
		case sqltype.Int8:
			v.put64(arith.Int8Type.Parse(env, field, modifier))
		case sqltype.Date:
			v.putDate(datetime.DateType.Parse(env, field, modifier))
		case sqltype.Bpchar:
			v.putBytes(text.BpcharType.Parse(env, field, modifier))
		case sqltype.Text, sqltype.Varchar:
			if longest >= 0 && len(field) > longest {
				field = text.VarcharType.Parse(env, field, modifier)
			}
			v.putBytes(field)
		default:
			if v.decimal != nil {
				if coefficient, ok := rows.Decimal(i, v.decimal); ok {
					v.put64(coefficient)
					continue
				}
			}
			v.codec.Parse(env, field, modifier)
		}
	}
}
