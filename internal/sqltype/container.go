package sqltype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// This file has the types that are made of other types: rows, ranges and multiranges.

// Field is one attribute of a Row.
type Field struct {
	Name      string
	Type      Type
	Collation Collation
}

// Collation is the order of some text. The zero value is the database's default.
type Collation struct {
	Locale           string
	Nondeterministic bool
}

// RowOf returns a new composite type. One without a schema is anonymous.
func RowOf(name sqltext.Name, fields []Field) Type {
	return Type{Kind: Row, Modifier: NoModifier, Def: &Def{Schema: name.Schema, Name: name.Name, Fields: fields}}
}

// IsAnonymous reports whether t is a row that no definition names, or an array of them.
func (t Type) IsAnonymous() bool { return t.Kind == Row && t.Def.Schema == "" }

// RangeOf returns a new range type. Its multirange is Partner.
func RangeOf(name, multirange sqltext.Name, subtype Type) Type {
	single := &Def{Schema: name.Schema, Name: name.Name, Subtype: subtype.Plain()}
	single.partner = &Def{Schema: multirange.Schema, Name: multirange.Name, Subtype: single.Subtype, partner: single}
	return Type{Kind: Range, Modifier: NoModifier, Def: single}
}

// MultirangeName returns the name that a range's multirange has by default.
func MultirangeName(of sqltext.Name) sqltext.Name {
	if before, after, found := strings.Cut(of.Name, "range"); found {
		return sqltext.Name{Schema: of.Schema, Name: before + "multirange" + after}
	}
	return sqltext.Name{Schema: of.Schema, Name: of.Name + "_multirange"}
}

// Partner returns the multirange of a range, or the range of a multirange.
func (t Type) Partner() Type {
	partner := Type{Kind: Range, Modifier: NoModifier, Def: t.Def.partner}
	if t.Kind == Range {
		partner.Kind = Multirange
	}
	return partner
}

// Single returns a range as it is, and for a multirange its range.
func (t Type) Single() Type {
	if t.Kind == Multirange {
		return t.Partner()
	}
	return t
}

// BuiltinRanges are the range types that PostgreSQL itself defines.
var BuiltinRanges = []Type{
	builtinRange("int4", Int4, "ranges.NextInt4"), builtinRange("int8", Int8, "ranges.NextInt8"), builtinRange("date", Date, "ranges.NextDate"),
	builtinRange("num", Numeric, ""), builtinRange("ts", Timestamp, ""), builtinRange("tstz", TimestampTZ, ""),
}

func builtinRange(prefix string, subtype Kind, successor string) Type {
	named := func(suffix string) sqltext.Name { return sqltext.Name{Schema: sqltext.Catalog, Name: prefix + suffix} }
	t := RangeOf(named("range"), named("multirange"), Of(subtype))
	t.Def.Successor = successor
	return t
}

// SubtypePart names the only part of a range.
const SubtypePart = "subtype"

// parts returns the types that a row, range or multirange, or an array of them, is made of.
func (t Type) parts() []Field {
	switch t.Kind { //nolint:exhaustive // no other kind has parts
	case Row:
		return t.Def.Fields
	case Range, Multirange:
		return []Field{{Name: SubtypePart, Type: t.Def.Subtype}}
	}
	return nil
}

// Holds reports whether t or any part of it is of a kind.
func (t Type) Holds(kind Kind) bool {
	return t.Kind == kind || slices.ContainsFunc(t.parts(), func(part Field) bool { return part.Type.Holds(kind) })
}

// OrdersByCollation reports whether t is collatable, or has a field that is.
func (t Type) OrdersByCollation() bool {
	return t.Collatable() || t.Kind == Row && slices.ContainsFunc(t.Def.Fields, func(f Field) bool { return f.Type.OrdersByCollation() })
}

// PartLabel spells one part of a type, for Labels.
func PartLabel(name, codecName string, modifier int32, labels []string) string {
	label := name + " " + codecName
	if modifier != NoModifier {
		label += fmt.Sprintf(" (modifier %d)", modifier)
	}
	if len(labels) > 0 {
		label += fmt.Sprintf(" %q", labels)
	}
	return label
}

func (t Type) partLabels() (labels []string) {
	for _, part := range t.parts() {
		labels = append(labels, PartLabel(part.Name, part.Type.CodecName(), part.Type.Modifier, part.Type.Labels()))
	}
	return labels
}
