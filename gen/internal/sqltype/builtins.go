package sqltype

// builtin describes one built-in type. Go names are relative to runtime/v1.
type builtin struct {
	name    string // in pg_type
	display string // in messages
	storage Storage
	goType  string // how generated code holds a value
	codec   string // its *codec.Type
}

var varlena = Storage{Varlena, 4}

var builtins = [...]builtin{
	Unknown:     {name: "unknown", display: "unknown"},
	Bool:        {"bool", "boolean", Storage{1, 1}, "bool", "arith.BoolType"},
	Int2:        {"int2", "smallint", Storage{2, 2}, "int16", "arith.Int2Type"},
	Int4:        {"int4", "integer", Storage{4, 4}, "int32", "arith.Int4Type"},
	Int8:        {"int8", "bigint", Storage{8, 8}, "int64", "arith.Int8Type"},
	Float4:      {"float4", "real", Storage{4, 4}, "float32", "arith.Float4Type"},
	Float8:      {"float8", "double precision", Storage{8, 8}, "float64", "arith.Float8Type"},
	Numeric:     {"numeric", "numeric", varlena, "numeric.Value", "numeric.Type"},
	Money:       {"money", "money", Storage{8, 8}, "money.Value", "money.Type"},
	OID:         {"oid", "oid", Storage{4, 4}, "uint32", "arith.OIDType"},
	Text:        {"text", "text", varlena, "string", "text.Type"},
	Varchar:     {"varchar", "character varying", varlena, "string", "text.VarcharType"},
	Bpchar:      {"bpchar", "character", varlena, "string", "text.BpcharType"},
	Name:        {"name", "name", Storage{64, 1}, "string", "text.NameType"},
	Bytea:       {"bytea", "bytea", varlena, "string", "bytea.Type"},
	Date:        {"date", "date", Storage{4, 4}, "datetime.Date", "datetime.DateType"},
	Time:        {"time", "time without time zone", Storage{8, 8}, "datetime.Time", "datetime.TimeType"},
	TimeTZ:      {"timetz", "time with time zone", Storage{12, 8}, "datetime.TimeTZ", "datetime.TimeTZType"},
	Timestamp:   {"timestamp", "timestamp without time zone", Storage{8, 8}, "datetime.Timestamp", "datetime.TimestampType"},
	TimestampTZ: {"timestamptz", "timestamp with time zone", Storage{8, 8}, "datetime.TimestampTZ", "datetime.TimestampTZType"},
	Interval:    {"interval", "interval", Storage{16, 8}, "datetime.Interval", "datetime.IntervalType"},
	UUID:        {"uuid", "uuid", Storage{16, 1}, "uuid.Value", "uuid.Type"},
	Inet:        {"inet", "inet", varlena, "inet.Value", "inet.Type"},
	CIDR:        {"cidr", "cidr", varlena, "inet.Value", "inet.CIDRType"},
	JSON:        {"json", "json", varlena, "string", "jsonb.TextType"},
	JSONB:       {"jsonb", "jsonb", varlena, "string", "jsonb.Type"},
}

// Builtin returns the supported type that has this name in pg_type.
func Builtin(name string) (Type, bool) {
	for kind := Bool; kind <= JSONB; kind++ {
		if builtins[kind].name == name {
			return Of(kind), true
		}
	}
	return Type{}, false
}

// CatalogName returns the pg_type name of a built-in kind.
func (k Kind) CatalogName() string { return builtins[k].name }

// Codec names the *codec.Type of a built-in kind, relative to runtime/v1.
func (k Kind) Codec() string { return builtins[k].codec }

// GoType names the type that generated code holds t in, relative to runtime/v1.
func (t Type) GoType() string {
	switch {
	case t.Array:
		return "string"
	case t.Kind == Enum:
		return "int32" // the label's position
	}
	return builtins[t.Kind].goType
}
