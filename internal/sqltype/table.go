package sqltype

import "slices"

// Description is what the compiler and the runtime know of a kind.
type Description struct {
	Name          string // in pg_type
	Display       string // in messages
	OID, ArrayOID uint32
	Storage       Storage
	modifiers     modifierForm

	Category Category
	Class    Class
	Traits   Traits

	// Go is the type that generated code holds a value in, and Codec its
	// *codec.Type. Both are relative to runtime/v1.
	Go, Codec string
	// Public is the type in package pg that callers see, or empty if they see Go.
	Public string
}

// Category is a group of types within which resolution looks for a common one.
type Category uint8

// The categories.
const (
	OtherCategory Category = iota
	BoolCategory
	NumberCategory
	StringCategory
	DateCategory
	IntervalCategory
	NetworkCategory
	EnumCategory
	ArrayCategory
	RowCategory
	RangeCategory
	PseudoCategory
)

// Class is a way of holding, comparing and hashing values that several types share.
type Class uint8

// The classes.
const (
	CodecClass   Class = iota // only the type's codec knows
	IntegerClass              // a Go integer, in the same order
	BoolClass
	FloatClass
	BytesClass  // a string that is equal only to the same bytes
	PaddedClass // char(n), whose trailing spaces do not count
	NumericClass
)

// Traits is a set of facts about a type.
type Traits uint8

// The traits.
const (
	Preferred Traits = 1 << iota // wins over the rest of its category
	Identical                    // values that are equal behave alike everywhere
	Verbatim                     // the stored payload is the value
	Total                        // every Go value is a valid one
)

var varlena = Storage{Varlena, 4}

var descriptions = [...]Description{
	Unknown: {Name: "unknown", Display: "unknown"},
	Enum:    {Storage: Storage{4, 4}, Category: EnumCategory, Class: IntegerClass, Traits: Identical, Go: "int32"}, // the label's position

	Row:        {Storage: Storage{Varlena, 8}, Category: RowCategory, Go: "string"},
	Range:      {Storage: varlena, Category: RangeCategory, Go: "string"},
	Multirange: {Storage: varlena, Category: RangeCategory, Go: "string"},

	Bool:        {"bool", "boolean", 16, 1000, Storage{1, 1}, noModifiers, BoolCategory, BoolClass, Preferred | Identical | Total, "bool", "arith.BoolType", ""},
	Int2:        {"int2", "smallint", 21, 1005, Storage{2, 2}, noModifiers, NumberCategory, IntegerClass, Identical | Total, "int16", "arith.Int2Type", ""},
	Int4:        {"int4", "integer", 23, 1007, Storage{4, 4}, noModifiers, NumberCategory, IntegerClass, Identical | Total, "int32", "arith.Int4Type", ""},
	Int8:        {"int8", "bigint", 20, 1016, Storage{8, 8}, noModifiers, NumberCategory, IntegerClass, Identical | Total, "int64", "arith.Int8Type", ""},
	Float4:      {"float4", "real", 700, 1021, Storage{4, 4}, noModifiers, NumberCategory, FloatClass, Total, "float32", "arith.Float4Type", ""},
	Float8:      {"float8", "double precision", 701, 1022, Storage{8, 8}, noModifiers, NumberCategory, FloatClass, Preferred | Total, "float64", "arith.Float8Type", ""},
	Numeric:     {"numeric", "numeric", 1700, 1231, varlena, precisionAndScale, NumberCategory, NumericClass, Total, "numeric.Value", "numeric.Type", "Numeric"},
	Money:       {"money", "money", 790, 791, Storage{8, 8}, noModifiers, NumberCategory, IntegerClass, Identical | Total, "money.Value", "money.Type", "Money"},
	OID:         {"oid", "oid", 26, 1028, Storage{4, 4}, noModifiers, NumberCategory, IntegerClass, Preferred | Identical | Total, "uint32", "arith.OIDType", ""},
	Text:        {"text", "text", 25, 1009, varlena, noModifiers, StringCategory, BytesClass, Preferred | Identical | Verbatim, "string", "text.Type", ""},
	Varchar:     {"varchar", "character varying", 1043, 1015, varlena, characters, StringCategory, BytesClass, Identical | Verbatim, "string", "text.VarcharType", ""},
	Bpchar:      {"bpchar", "character", 1042, 1014, varlena, characters, StringCategory, PaddedClass, Verbatim, "string", "text.BpcharType", ""},
	Name:        {"name", "name", 19, 1003, Storage{64, 1}, noModifiers, StringCategory, BytesClass, 0, "string", "text.NameType", ""},
	Bytea:       {"bytea", "bytea", 17, 1001, varlena, noModifiers, OtherCategory, BytesClass, Identical | Verbatim, "string", "bytea.Type", "Bytea"},
	Date:        {"date", "date", 1082, 1182, Storage{4, 4}, noModifiers, DateCategory, IntegerClass, Identical, "datetime.Date", "datetime.DateType", "Date"},
	Time:        {"time", "time without time zone", 1083, 1183, Storage{8, 8}, secondDigits, DateCategory, IntegerClass, Identical, "datetime.Time", "datetime.TimeType", "Time"},
	TimeTZ:      {"timetz", "time with time zone", 1266, 1270, Storage{12, 8}, secondDigits, DateCategory, CodecClass, 0, "datetime.TimeTZ", "datetime.TimeTZType", "TimeTZ"},
	Timestamp:   {"timestamp", "timestamp without time zone", 1114, 1115, Storage{8, 8}, secondDigits, DateCategory, IntegerClass, Identical, "datetime.Timestamp", "datetime.TimestampType", "Timestamp"},
	TimestampTZ: {"timestamptz", "timestamp with time zone", 1184, 1185, Storage{8, 8}, secondDigits, DateCategory, IntegerClass, Preferred | Identical, "datetime.TimestampTZ", "datetime.TimestampTZType", "TimestampTZ"},
	Interval:    {"interval", "interval", 1186, 1187, Storage{16, 8}, intervalFields, IntervalCategory, CodecClass, Preferred | Total, "datetime.Interval", "datetime.IntervalType", "Interval"},
	UUID:        {"uuid", "uuid", 2950, 2951, Storage{16, 1}, noModifiers, OtherCategory, CodecClass, Identical | Total, "uuid.Value", "uuid.Type", "UUID"},
	Inet:        {"inet", "inet", 869, 1041, varlena, noModifiers, NetworkCategory, CodecClass, Preferred, "inet.Value", "inet.Type", "Inet"},
	CIDR:        {"cidr", "cidr", 650, 651, varlena, noModifiers, NetworkCategory, CodecClass, 0, "inet.Value", "inet.CIDRType", "Inet"},
	JSON:        {"json", "json", 114, 199, varlena, noModifiers, OtherCategory, CodecClass, Verbatim, "string", "jsonb.TextType", "JSON"},
	JSONB:       {"jsonb", "jsonb", 3802, 3807, varlena, noModifiers, OtherCategory, CodecClass, 0, "string", "jsonb.Type", "JSON"},
	JSONPath:    {"jsonpath", "jsonpath", 4072, 4073, varlena, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "jsonpath.Type", ""},
}

// steppedOver lists the built-in types that queries cannot use, of which only the storage matters.
var steppedOver = []struct {
	storage Storage
	names   []string
}{
	{Storage{1, 1}, []string{"char"}},
	{Storage{4, 4}, []string{"xid", "cid", "regproc", "regprocedure", "regoper", "regoperator", "regclass", "regcollation",
		"regtype", "regrole", "regnamespace", "regconfig", "regdictionary"}},
	{Storage{6, 2}, []string{"tid"}},
	{Storage{6, 4}, []string{"macaddr"}},
	{Storage{8, 4}, []string{"macaddr8"}},
	{Storage{8, 8}, []string{"xid8", "pg_lsn"}},
	{Storage{16, 8}, []string{"point", "aclitem"}},
	{Storage{24, 8}, []string{"line", "circle"}},
	{Storage{32, 8}, []string{"lseg", "box"}},
	{Storage{Varlena, 8}, []string{"path", "polygon", "txid_snapshot", "pg_snapshot", "tsrange", "tstzrange", "int8range",
		"tsmultirange", "tstzmultirange", "int8multirange"}},
	{varlena, []string{"xml", "bit", "varbit", "refcursor", "tsvector", "tsquery", "int2vector", "oidvector",
		"int4range", "numrange", "daterange", "int4multirange", "nummultirange", "datemultirange"}},
}

// Describe returns the kind's row of the table.
func (k Kind) Describe() *Description { return &descriptions[k] }

// Builtins yields the supported types that PostgreSQL itself defines.
func Builtins(yield func(Type) bool) {
	for kind := Bool; int(kind) < len(descriptions); kind++ {
		if !yield(Of(kind)) {
			return
		}
	}
}

// Builtin returns the supported type that has this name in pg_type.
func Builtin(name string) (Type, bool) {
	for t := range Builtins {
		if t.Kind.Describe().Name == name {
			return t, true
		}
	}
	return Type{}, false
}

// SteppedOver returns the storage of a built-in type that is not supported.
func SteppedOver(name string) (Storage, bool) {
	for _, row := range steppedOver {
		if slices.Contains(row.names, name) {
			return row.storage, true
		}
	}
	return Storage{}, false
}
