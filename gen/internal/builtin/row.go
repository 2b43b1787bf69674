package builtin

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// FieldSelection is the name of the functions that FieldOf returns.
const FieldSelection = "field"

// FieldOf returns the function that takes a row and the index of one of its fields.
func FieldOf(row sqltype.Type, index int) *Func {
	t := row.Def.Fields[index].Type.Plain()
	return &Func{
		Name: FieldSelection, Args: []sqltype.Type{row, sqltype.Of(sqltype.Int4)}, Result: t, Element: t,
		Go: "composite.Get", Flags: UsesElement | MayBeNull | NeverFails,
	}
}

// Relabel returns the cast between two types whose values are held alike.
func Relabel(from, to sqltype.Type) *Func {
	f := MustCast(to, to)
	f.Args[0] = from.Plain()
	return f
}
