package pg

import (
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

// Scan implements sql.Scanner. It takes an array's text, or the binary form
// that pgx delivers for built-in element types.
func (a *Array[T]) Scan(src any) error {
	var data string
	switch src := src.(type) {
	case string:
		data = src
	case []byte:
		data = string(src)
	default:
		return fmt.Errorf("cannot scan %T into %T", src, a)
	}
	env, elements := new(eval.Env), []Null[T]{}
	add := func(text string, null bool) {
		var element Null[T]
		if !null {
			fault.Check(element.Scan(text))
		}
		elements = append(elements, element)
	}
	shape, err := fault.Try(func() arrayio.Shape {
		if !strings.HasPrefix(data, "\x00") {
			return arrayio.Parse(env, data, ',', add)
		}
		return arrayio.Receive(data, func(oid uint32, field string, null bool) {
			if !null {
				field = binaryToText(env, oid, field)
			}
			add(field, null)
		})
	})
	if err == nil {
		*a = Array[T]{elements, shape.Export()}
	}
	return err
}

func binaryToText(env *eval.Env, oid uint32, field string) string {
	const name, text, json, bpchar, varchar, jsonb = 19, 25, 114, 1042, 1043, 3802
	switch oid {
	case name, text, json, bpchar, varchar:
		return field
	case jsonb:
		return strings.TrimPrefix(field, "\x01")
	}
	for _, t := range [...]reprinter{
		printer(arith.BoolType), printer(arith.Int2Type), printer(arith.Int4Type), printer(arith.Int8Type),
		printer(arith.Float4Type), printer(arith.Float8Type), printer(arith.OIDType), printer(numeric.Type),
		printer(money.Type), printer(bytea.Type), printer(uuid.Type), printer(inet.Type), printer(inet.CIDRType),
		printer(datetime.DateType), printer(datetime.TimeType), printer(datetime.TimeTZType),
		printer(datetime.TimestampType), printer(datetime.TimestampTZType), printer(datetime.IntervalType),
	} {
		if t.oid == oid {
			return t.reprint(env, field)
		}
	}
	panic(fault.Newf(fault.FeatureNotSupported, "cannot scan a binary array of the type with OID %d: cast it to text[]", oid))
}

// reprinter turns one type's binary form into its text.
type reprinter struct {
	oid     uint32
	reprint func(env *eval.Env, field string) string
}

func printer[T any](t *codec.Type[T]) reprinter {
	return reprinter{t.OID, func(env *eval.Env, field string) string {
		return string(t.Append(env, nil, t.Receive(env, field, codec.NoModifier)))
	}}
}
