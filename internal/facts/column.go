package facts

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Type is that of a column, as information_schema sees it: through one domain, and no further.
type Type struct {
	Name     sqltext.Name // as in pg_type, where an array's starts with an underscore
	Array    bool
	Modifier int32
	Domain   sqltext.Name
}

// SetType sets the values that follow from a column's type.
func (v Values) SetType(t Type, charBytes int) {
	v["udt_schema"], v["udt_name"], v["domain_schema"], v["domain_name"] = t.Name.Schema, t.Name.Name, t.Domain.Schema, t.Domain.Name
	for _, name := range strings.Fields(`character_maximum_length character_octet_length numeric_precision
		numeric_precision_radix numeric_scale datetime_precision interval_type`) {
		v[name] = ""
	}
	switch {
	case t.Array:
		v["data_type"] = "ARRAY"
	case t.Name.Schema != sqltext.Catalog:
		v["data_type"] = "USER-DEFINED"
	default:
		v["data_type"] = sqltype.Named(t.Name).String()
		v.setSizes(t, charBytes)
	}
}

func (v Values) setSizes(t Type, charBytes int) {
	const header, low, maxOctets, maxPrecision = 4, 0xffff, 1 << 30, 6
	set := func(name string, n int) { v[name] = strconv.Itoa(n) }
	modifier, bits := int(t.Modifier), map[string]int{"int2": 16, "int4": 32, "int8": 64, "float4": 24, "float8": 53}
	switch name := t.Name.Name; name {
	case "text", "bpchar", "varchar":
		set("character_octet_length", maxOctets)
		if modifier >= 0 {
			set("character_maximum_length", modifier-header)
			set("character_octet_length", (modifier-header)*charBytes)
		}
		if modifier >= 0 && charBytes == 0 {
			delete(v, "character_octet_length")
		}
	case "bit", "varbit":
		if modifier >= 0 {
			set("character_maximum_length", modifier)
		}
	case "int2", "int4", "int8", "float4", "float8":
		set("numeric_precision", bits[name])
		set("numeric_precision_radix", 2)
		if name[0] == 'i' {
			set("numeric_scale", 0)
		}
	case "numeric":
		set("numeric_precision_radix", 10)
		if modifier >= 0 {
			set("numeric_precision", (modifier-header)>>16&low)
			set("numeric_scale", (modifier-header)&low)
		}
	case "date":
		set("datetime_precision", 0)
	case "time", "timetz", "timestamp", "timestamptz", "interval":
		set("datetime_precision", min(modifier&low, maxPrecision))
		if spelling := (sqltype.Type{Kind: sqltype.Interval, Modifier: t.Modifier}); name == "interval" {
			_, fields, _ := strings.Cut(spelling.SQL(), " ")
			v["interval_type"] = strings.ToUpper(fields)
		}
	}
}

// SetIdentity says how an identity column is generated, or with nothing that a column is not one.
func (v Values) SetIdentity(generation string) {
	v["is_identity"], v["identity_generation"] = YesOrNo(generation != ""), generation
	if generation == "" {
		v["identity_start"], v["identity_increment"], v["identity_maximum"], v["identity_minimum"], v["identity_cycle"] = "", "", "", "", "NO"
	}
}

// SetGenerated says whether a column is generated, which leaves its expression unknown.
func (v Values) SetGenerated(generated bool) {
	if generated {
		v["is_generated"], v["column_default"] = "ALWAYS", ""
	} else {
		v["is_generated"], v["generation_expression"] = "NEVER", ""
	}
}
