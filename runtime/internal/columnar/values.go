package columnar

import (
	"encoding/binary"
	"math"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/money"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

func (v *Vector) newCodec() *codec.Type[Appended] {
	switch v.Kind {
	case Binary:
		return through(bytea.Type, v.putBytes)
	case Bool:
		return through(arith.BoolType, func(b bool) { v.Data = arith.BoolType.Store(v.Data, b) })
	case Int16:
		return through(arith.Int2Type, func(n int16) { v.put32(int32(n)) })
	case Int32:
		return through(arith.Int4Type, v.put32)
	case Int64:
		return through(arith.Int8Type, v.put64)
	case Uint32:
		return through(arith.OIDType, func(n uint32) { v.put32(int32(n)) })
	case Float32:
		return through(arith.Float4Type, func(f float32) { v.put32(int32(math.Float32bits(f))) })
	case Float64:
		return through(arith.Float8Type, func(f float64) { v.put64(int64(math.Float64bits(f))) })
	case Decimal64, Decimal128:
		if v.from.Kind == sqltype.Money {
			return through(money.Type, func(m money.Value) { v.putDecimal(money.ToNumeric(m)) })
		}
		return through(numeric.Type, v.putDecimal)
	case Date:
		return through(datetime.DateType, v.putDate)
	case Time:
		return through(datetime.TimeType, v.putTime)
	case Timestamp:
		return through(datetime.TimestampType, v.putTimestamp)
	case TimestampTZ:
		return through(datetime.TimestampTZType, func(t datetime.TimestampTZ) { v.putTimestamp(datetime.Timestamp(t)) })
	case UUID:
		return through(uuid.Type, func(id uuid.Value) { v.Data = append(v.Data, id[:]...) })
	case String, JSON:
		if t := plainStrings[v.from.Kind]; t != nil {
			return through(t, v.putBytes)
		}
	}
	return nil
}

// plainStrings are the types whose values are their own text.
var plainStrings = map[sqltype.Kind]*codec.Type[string]{sqltype.Text: text.Type, sqltype.Varchar: text.VarcharType, sqltype.Bpchar: text.BpcharType}

func through[T any](t *codec.Type[T], put func(T)) *codec.Type[Appended] {
	return &codec.Type[Appended]{
		Parse: func(env *eval.Env, field string, modifier int32) Appended {
			put(t.Parse(env, field, modifier))
			return Appended{}
		},
		Load: func(env *eval.Env, datum string) Appended {
			put(t.Load(env, datum))
			return Appended{}
		},
		Receive: func(env *eval.Env, field string, modifier int32) Appended {
			put(t.Receive(env, field, modifier))
			return Appended{}
		},
	}
}

func (v *Vector) put32(n int32) { v.Data = binary.LittleEndian.AppendUint32(v.Data, uint32(n)) }

func (v *Vector) put64(n int64) { v.Data = binary.LittleEndian.AppendUint64(v.Data, uint64(n)) }

func (v *Vector) putBytes(value string) {
	v.Data = append(v.Data, value...)
	v.Ends = append(v.Ends, uint32(len(v.Data)))
}

func (v *Vector) putDecimal(n numeric.Value) {
	hi, lo, scale, ok := numeric.Wide(n)
	switch {
	case !ok || scale != v.Scale || v.Kind == Decimal64 && hi != int64(lo)>>63:
		v.refuse("decimal(%d,%d) cannot hold %s", v.Precision, v.Scale, n)
	case v.Kind == Decimal64:
		v.put64(int64(lo))
	default:
		v.Data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(v.Data, uint64(hi)), lo)
	}
}

// An infinity is the largest integer or its negative, as in DuckDB. No finite value is either.
func (v *Vector) putDate(d datetime.Date) {
	if d.IsFinite() {
		v.put32(int32(d) - calendar.UnixDay)
		return
	}
	v.HasInfinity = true
	v.put32(max(int32(d), -math.MaxInt32))
}

func (v *Vector) putTimestamp(t datetime.Timestamp) {
	const unixEpoch = calendar.UnixDay * calendar.Day
	switch {
	case !t.IsFinite():
		v.HasInfinity = true
		v.put64(max(int64(t), -math.MaxInt64))
	case t >= math.MaxInt64+unixEpoch:
		v.refuse("a timestamp cannot hold %s", t)
	default:
		v.put64(int64(t) - unixEpoch)
	}
}

func (v *Vector) putTime(t datetime.Time) {
	if t == calendar.Day {
		v.refuse("a time cannot hold 24:00:00")
	}
	v.put64(int64(t))
}
