package check

import (
	"runtime"

	"github.com/pgspecialize/specialize/gen/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/enum"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

var codecs = map[sqltype.Kind]func(isArray bool) codec.Erased{
	sqltype.Bool:        scalarOrArray(arith.BoolType),
	sqltype.Int2:        scalarOrArray(arith.Int2Type),
	sqltype.Int4:        scalarOrArray(arith.Int4Type),
	sqltype.Int8:        scalarOrArray(arith.Int8Type),
	sqltype.Float4:      scalarOrArray(arith.Float4Type),
	sqltype.Float8:      scalarOrArray(arith.Float8Type),
	sqltype.Numeric:     scalarOrArray(numeric.Type),
	sqltype.Money:       scalarOrArray(money.Type),
	sqltype.OID:         scalarOrArray(arith.OIDType),
	sqltype.Text:        scalarOrArray(text.Type),
	sqltype.Varchar:     scalarOrArray(text.VarcharType),
	sqltype.Bpchar:      scalarOrArray(text.BpcharType),
	sqltype.Name:        scalarOrArray(text.NameType),
	sqltype.Bytea:       scalarOrArray(bytea.Type),
	sqltype.Date:        scalarOrArray(datetime.DateType),
	sqltype.Time:        scalarOrArray(datetime.TimeType),
	sqltype.TimeTZ:      scalarOrArray(datetime.TimeTZType),
	sqltype.Timestamp:   scalarOrArray(datetime.TimestampType),
	sqltype.TimestampTZ: scalarOrArray(datetime.TimestampTZType),
	sqltype.Interval:    scalarOrArray(datetime.IntervalType),
	sqltype.UUID:        scalarOrArray(uuid.Type),
	sqltype.Inet:        scalarOrArray(inet.Type),
	sqltype.CIDR:        scalarOrArray(inet.CIDRType),
	sqltype.JSON:        scalarOrArray(jsonb.TextType),
	sqltype.JSONB:       scalarOrArray(jsonb.Type),
}

func scalarOrArray[T any](scalar *codec.Type[T]) func(bool) codec.Erased {
	return func(isArray bool) codec.Erased {
		if isArray {
			return array.Of(scalar)
		}
		return scalar
	}
}

// validate returns the error that reading a literal would raise at run time.
// The value is thrown away, since it may depend on the time zone and the clock.
func validate(t sqltype.Type, literal string) (err error) {
	defer func() {
		r := recover()
		_, isBug := r.(runtime.Error)
		if err, _ = r.(error); isBug || err == nil && r != nil {
			panic(r)
		}
	}()
	codecOf := codecs[t.Kind]
	if t.Kind == sqltype.Enum {
		codecOf = scalarOrArray(enum.New(t.Def.Schema+"."+t.Def.Name, t.Def.Labels...))
	}
	codecOf(t.Array).Validate(&eval.Env{}, literal, t.Modifier, false)
	return nil
}
