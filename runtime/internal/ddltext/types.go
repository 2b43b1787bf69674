package ddltext

import "fmt"

// lengthBias is added to the modifiers of character types and numeric.
const lengthBias = 4

// String returns the type as SQL.
func (t Type) String() string {
	text := t.Name.String()
	if t.Name.Schema == Catalog {
		text = t.builtin(text)
	}
	if t.Array {
		return text + "[]"
	}
	return text
}

// CodecName returns the type's name as codec.Info has it.
func (t Type) CodecName() string {
	name := t.Name.Name
	if t.Name.Schema != Catalog {
		name = t.Name.Schema + "." + name
	}
	if t.Array {
		return name + "[]"
	}
	return name
}

// builtin returns the usual spelling of a built-in type, with its modifier.
func (t Type) builtin(quoted string) string {
	switch name := t.Name.Name; name {
	case "bool":
		return "boolean"
	case "int2":
		return "smallint"
	case "int4":
		return "integer"
	case "int8":
		return "bigint"
	case "float4":
		return "real"
	case "float8":
		return "double precision"
	case "json":
		return name
	case "time", "timetz", "timestamp", "timestamptz", "varbit":
		return name + t.suffix(0)
	case "varchar":
		return name + t.suffix(lengthBias)
	case "numeric":
		if m := t.Modifier - lengthBias; t.Modifier >= lengthBias {
			return fmt.Sprintf("numeric(%d,%d)", m>>16, m<<21>>21)
		}
		return name
	case "interval":
		return name + intervalSuffix(t.Modifier)
	case "bpchar":
		if t.Modifier >= lengthBias { // a bare char would mean char(1)
			return "char" + t.suffix(lengthBias)
		}
	case "bit":
		if t.Modifier >= 0 {
			return name + t.suffix(0)
		}
	}
	return quoted
}

func (t Type) suffix(bias int32) string {
	if t.Modifier < bias {
		return ""
	}
	return fmt.Sprintf("(%d)", t.Modifier-bias)
}

// intervalFields are the bits of an interval's modifier, largest unit first.
var intervalFields = [...]struct {
	bit  int32
	name string
}{{1 << 2, "year"}, {1 << 1, "month"}, {1 << 3, "day"}, {1 << 10, "hour"}, {1 << 11, "minute"}, {1 << 12, "second"}}

func intervalSuffix(modifier int32) string {
	const allFields, fullPrecision = 0x7fff, 0xffff
	if modifier < 0 {
		return ""
	}
	var first, last, precision string
	for _, field := range intervalFields {
		if fields := modifier >> 16; fields == allFields || fields&field.bit == 0 {
			continue
		}
		if first == "" {
			first = " " + field.name
		} else {
			last = " to " + field.name
		}
	}
	if digits := modifier & fullPrecision; digits != fullPrecision {
		precision = fmt.Sprintf("(%d)", digits)
	}
	return first + last + precision
}
