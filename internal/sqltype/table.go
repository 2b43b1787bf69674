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
	BitCategory
	GeometricCategory
	InternalCategory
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
type Traits uint16

// The traits.
const (
	Preferred  Traits = 1 << iota // wins over the rest of its category
	Identical                     // values that are equal behave alike everywhere
	Verbatim                      // the stored payload is the value
	Total                         // every Go value is a valid one
	NoEquality                    // values cannot be compared, on the server or only here
	NoOrder                       // they can be compared only for equality
	NoInput                       // the codec takes a source's text on trust, so a query may not make values from its own
	TextOnly                      // the server's binary form says too little to print a value
	Extension                     // an extension defines it, in any schema

	objectName = Identical | NoOrder | NoInput | TextOnly
)

var varlena = Storage{Varlena, 4}

var descriptions = [...]Description{
	Unknown: {Name: "unknown", Display: "unknown"},
	Opaque:  {Traits: NoEquality | NoInput | TextOnly, Go: "string"},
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
	JSON:        {"json", "json", 114, 199, varlena, noModifiers, OtherCategory, CodecClass, Verbatim | NoEquality, "string", "jsonb.TextType", "JSON"},
	JSONB:       {"jsonb", "jsonb", 3802, 3807, varlena, noModifiers, OtherCategory, CodecClass, 0, "string", "jsonb.Type", "JSON"},
	JSONPath:    {"jsonpath", "jsonpath", 4072, 4073, varlena, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "jsonpath.Type", ""},

	Char:     {"char", `"char"`, 18, 1002, Storage{1, 1}, noModifiers, InternalCategory, CodecClass, Identical, "string", "system.CharType", ""},
	Bit:      {"bit", "bit", 1560, 1561, varlena, bitCount, BitCategory, CodecClass, Identical, "string", "bitstring.Type", ""},
	Varbit:   {"varbit", "bit varying", 1562, 1563, varlena, bitCount, BitCategory, CodecClass, Preferred | Identical, "string", "bitstring.VaryingType", ""},
	MACAddr:  {"macaddr", "macaddr", 829, 1040, Storage{6, 4}, noModifiers, OtherCategory, CodecClass, Identical, "string", "macaddr.Type", ""},
	MACAddr8: {"macaddr8", "macaddr8", 774, 775, Storage{8, 4}, noModifiers, OtherCategory, CodecClass, Identical, "string", "macaddr.LongType", ""},
	XML:      {"xml", "xml", 142, 143, varlena, noModifiers, OtherCategory, CodecClass, NoEquality | NoInput, "string", "printed.XMLType", ""},
	TSVector: {"tsvector", "tsvector", 3614, 3643, varlena, noModifiers, OtherCategory, CodecClass, Identical, "string", "textsearch.VectorType", ""},
	TSQuery:  {"tsquery", "tsquery", 3615, 3645, varlena, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "textsearch.QueryType", ""},

	Point:   {"point", "point", 600, 1017, Storage{16, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.PointType", ""},
	Line:    {"line", "line", 628, 629, Storage{24, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.LineType", ""},
	Lseg:    {"lseg", "lseg", 601, 1018, Storage{32, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.LsegType", ""},
	Box:     {"box", "box", 603, 1020, Storage{32, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.BoxType", ""},
	Path:    {"path", "path", 602, 1019, Storage{Varlena, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.PathType", ""},
	Polygon: {"polygon", "polygon", 604, 1027, Storage{Varlena, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.PolygonType", ""},
	Circle:  {"circle", "circle", 718, 719, Storage{24, 8}, noModifiers, GeometricCategory, CodecClass, NoEquality, "string", "geometric.CircleType", ""},

	TID:          {"tid", "tid", 27, 1010, Storage{6, 2}, noModifiers, OtherCategory, CodecClass, Identical, "string", "system.TIDType", ""},
	XID:          {"xid", "xid", 28, 1011, Storage{4, 4}, noModifiers, OtherCategory, IntegerClass, Identical | Total | NoOrder, "uint32", "system.XIDType", ""},
	CID:          {"cid", "cid", 29, 1012, Storage{4, 4}, noModifiers, OtherCategory, IntegerClass, Identical | Total | NoOrder, "uint32", "system.CIDType", ""},
	XID8:         {"xid8", "xid8", 5069, 271, Storage{8, 8}, noModifiers, OtherCategory, CodecClass, Identical, "string", "system.XID8Type", ""},
	LSN:          {"pg_lsn", "pg_lsn", 3220, 3221, Storage{8, 8}, noModifiers, OtherCategory, CodecClass, Identical, "string", "system.LSNType", ""},
	Snapshot:     {"pg_snapshot", "pg_snapshot", 5038, 5039, Storage{Varlena, 8}, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "system.SnapshotType", ""},
	TxidSnapshot: {"txid_snapshot", "txid_snapshot", 2970, 2949, Storage{Varlena, 8}, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "system.TxidSnapshotType", ""},
	Int2Vector:   {"int2vector", "int2vector", 22, 1006, varlena, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "system.Int2VectorType", ""},
	OIDVector:    {"oidvector", "oidvector", 30, 1013, varlena, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "system.OIDVectorType", ""},
	Refcursor:    {"refcursor", "refcursor", 1790, 2201, varlena, noModifiers, OtherCategory, CodecClass, NoEquality, "string", "system.RefcursorType", ""},

	ACLItem:       {"aclitem", "aclitem", 1033, 1034, Storage{16, 8}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.ACLItemType", ""},
	Regclass:      {"regclass", "regclass", 2205, 2210, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegclassType", ""},
	Regcollation:  {"regcollation", "regcollation", 4191, 4192, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegcollationType", ""},
	Regconfig:     {"regconfig", "regconfig", 3734, 3735, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegconfigType", ""},
	Regdictionary: {"regdictionary", "regdictionary", 3769, 3770, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegdictionaryType", ""},
	Regnamespace:  {"regnamespace", "regnamespace", 4089, 4090, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegnamespaceType", ""},
	Regoper:       {"regoper", "regoper", 2203, 2208, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegoperType", ""},
	Regoperator:   {"regoperator", "regoperator", 2204, 2209, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegoperatorType", ""},
	Regproc:       {"regproc", "regproc", 24, 1008, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegprocType", ""},
	Regprocedure:  {"regprocedure", "regprocedure", 2202, 2207, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegprocedureType", ""},
	Regrole:       {"regrole", "regrole", 4096, 4097, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegroleType", ""},
	Regtype:       {"regtype", "regtype", 2206, 2211, Storage{4, 4}, noModifiers, OtherCategory, CodecClass, objectName, "string", "printed.RegtypeType", ""},
	TableOID:      {"tableoid", "regclass", 0, 0, varlena, noModifiers, OtherCategory, CodecClass, Identical | NoInput, "string", "system.TableType", ""},

	Citext:    {"citext", "citext", 0, 0, varlena, noModifiers, StringCategory, CodecClass, Extension, "string", "citext.Type", ""},
	Hstore:    {"hstore", "hstore", 0, 0, varlena, noModifiers, OtherCategory, CodecClass, Extension | Identical, "string", "hstore.Type", ""},
	Ltree:     {"ltree", "ltree", 0, 0, varlena, noModifiers, OtherCategory, CodecClass, Extension | Identical, "string", "ltree.Type", ""},
	Lquery:    {"lquery", "lquery", 0, 0, varlena, noModifiers, OtherCategory, CodecClass, Extension | NoEquality | NoInput, "string", "ltree.PatternType", ""},
	Ltxtquery: {"ltxtquery", "ltxtquery", 0, 0, varlena, noModifiers, OtherCategory, CodecClass, Extension | NoEquality | NoInput, "string", "ltree.SearchType", ""},
	Vector:    {"vector", "vector", 0, 0, varlena, dimensions, OtherCategory, CodecClass, Extension, "string", "vector.Type", ""},
	Halfvec:   {"halfvec", "halfvec", 0, 0, varlena, dimensions, OtherCategory, CodecClass, Extension, "string", "vector.HalfType", ""},
	Sparsevec: {"sparsevec", "sparsevec", 0, 0, varlena, dimensions, OtherCategory, CodecClass, Extension | NoEquality, "string", "vector.SparseType", ""},
	Geometry:  {"geometry", "geometry", 0, 0, Storage{Varlena, 8}, ignoredModifiers, OtherCategory, CodecClass, Extension | NoEquality | NoInput, "string", "postgis.GeometryType", ""},
	Geography: {"geography", "geography", 0, 0, Storage{Varlena, 8}, ignoredModifiers, OtherCategory, CodecClass, Extension | NoEquality | NoInput, "string", "postgis.GeographyType", ""},
}

// Describe returns the kind's row of the table.
func (k Kind) Describe() *Description { return &descriptions[k] }

// Builtins yields the types that have a Kind of their own: PostgreSQL's, and those of extensions.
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
	for _, single := range BuiltinRanges {
		for _, t := range [...]Type{single, single.Partner()} {
			if t.Def.Name == name {
				return t, true
			}
		}
	}
	return Type{}, false
}

// SteppedOver returns the storage of a built-in type that is Opaque.
func SteppedOver(name string) (Storage, bool) {
	return varlena, slices.Contains([]string{"pg_node_tree", "pg_ndistinct", "pg_dependencies", "pg_mcv_list"}, name)
}
