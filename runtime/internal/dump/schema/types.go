package schema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/dump/script"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// columnType is a type with domains resolved.
type columnType struct {
	typeName string // as codec.Info.Name
	modifier int32
	labels   []string
	collated bool // by a COLLATE clause, its own or its domain's
}

func (s *Schema) createType(t script.Tokens) {
	switch name := t.Name(); {
	case t.Accept("as enum"):
		enum := columnType{typeName: name.String(), modifier: codec.NoModifier, labels: []string{}}
		for _, label := range t.List() {
			enum.labels = append(enum.labels, label[0].Text)
		}
		s.types[name] = enum
	case t.Accept("as") && len(t) > 0 && t[0].Is("("):
		s.composites[name] = s.readColumns(t.List())
	}
}

func (s *Schema) createDomain(t script.Tokens) {
	name := t.Name()
	t.Accept("as")
	s.types[name] = s.readType(&t)
}

// readType consumes a type, and notes a COLLATE clause in what follows it.
func (s *Schema) readType(t *script.Tokens) columnType {
	result := columnType{modifier: codec.NoModifier}
	quoted := len(*t) > 0 && (*t)[0].Kind == script.Quoted
	switch name := t.Name(); {
	case name.Schema != "" && name.Schema != "pg_catalog":
		t.List() // an extension's type may take arguments
		result.typeName = name.String()
		if defined, found := s.types[name]; found {
			result = defined
		}
	case quoted:
		result.typeName = name.Table
		result.modifier = modifier(name.Table, readArguments(t))
	default:
		result.typeName, result.modifier = readBuiltin(name.Table, t)
	}
	if t.Accept("[ ]") {
		result.typeName += "[]"
	}
	rest := *t
	result.collated = result.collated || rest.Find("collate")
	return result
}

// readBuiltin consumes the rest of a type that SQL spells in its own way.
func readBuiltin(word string, t *script.Tokens) (name string, typmod int32) {
	name = word
	switch word {
	case "boolean":
		name = "bool"
	case "smallint":
		name = "int2"
	case "integer":
		name = "int4"
	case "bigint":
		name = "int8"
	case "real":
		name = "float4"
	case "double":
		t.Accept("precision")
		name = "float8"
	case "character":
		if name = "bpchar"; t.Accept("varying") {
			name = "varchar"
		}
	case "bit":
		if t.Accept("varying") {
			name = "varbit"
		}
	case "interval":
		return name, readIntervalModifier(t)
	}
	arguments := readArguments(t)
	if t.Accept("without time zone"); t.Accept("with time zone") {
		name += "tz"
	}
	return name, modifier(name, arguments)
}

func readArguments(t *script.Tokens) []int32 {
	var arguments []int32
	for _, element := range t.List() {
		arguments = append(arguments, readInteger(element))
	}
	return arguments
}

// readInteger gives zero for anything else.
func readInteger(t script.Tokens) int32 {
	var digits strings.Builder
	for _, token := range t {
		digits.WriteString(token.Text)
	}
	n, _ := strconv.ParseInt(digits.String(), 10, 32)
	return int32(n)
}

// modifier packs a type's arguments as PostgreSQL does.
func modifier(name string, arguments []int32) int32 {
	const varlenaHeader, scaleMask = 4, 0x7ff
	switch {
	case len(arguments) == 0:
		return codec.NoModifier
	case name == "numeric":
		arguments = append(arguments, 0) // the default scale
		return (arguments[0]<<16 | arguments[1]&scaleMask) + varlenaHeader
	case name == "varchar", name == "bpchar":
		return arguments[0] + varlenaHeader
	}
	return arguments[0]
}

// An interval's modifier has a bit for each of its fields above its precision.
var (
	intervalFields = [...]string{"year", "month", "day", "hour", "minute", "second"}
	intervalBits   = [...]int32{1 << 2, 1 << 1, 1 << 3, 1 << 10, 1 << 11, 1 << 12}
)

func readIntervalModifier(t *script.Tokens) int32 {
	const allFields, anyPrecision = 0x7fff, 0xffff
	fields, precision := int32(allFields), int32(anyPrecision)
	if first := slices.IndexFunc(intervalFields[:], t.Accept); first >= 0 {
		last := first
		if t.Accept("to") {
			last = slices.IndexFunc(intervalFields[:], t.Accept)
		}
		fields = 0
		for i := first; i <= last; i++ {
			fields |= intervalBits[i]
		}
	}
	if arguments := readArguments(t); len(arguments) > 0 {
		precision = arguments[0]
	}
	if fields == allFields && precision == anyPrecision {
		return codec.NoModifier
	}
	return fields<<16 | precision
}
