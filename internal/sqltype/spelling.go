package sqltype

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// SQL returns the type as a declaration spells it, with its modifier.
func (t Type) SQL() string {
	switch d := t.Kind.Describe(); {
	case t.Array:
		return t.Element().SQL() + "[]"
	case t.Def != nil:
		return sqltext.Name{Schema: t.Def.Schema, Name: t.Def.Name}.String()
	case d.modifiers == noModifiers:
		return d.Display
	case t.Kind == Bit && t.Modifier < 0: // a bare bit would mean bit(1)
		return `"bit"`
	case t.Kind == Bpchar && t.Modifier >= headerSize: // a bare char would mean char(1)
		return "char" + t.ModifierSQL()
	default:
		return d.Name + t.ModifierSQL()
	}
}

// ModifierSQL returns what follows the type's name, such as "(10,2)" or " day to second(3)".
func (t Type) ModifierSQL() string {
	if precision, scale, ok := t.NumericScale(); ok {
		return fmt.Sprintf("(%d,%d)", precision, scale)
	}
	text, number := "", t.Modifier
	if length, ok := t.MaxCharacters(); ok {
		number = int32(length)
	} else if t.Kind == Interval {
		var first, last IntervalField
		first, last, number = SplitInterval(t.Modifier)
		if first == last {
			text = " " + fieldNames[last]
		} else if first != Year || last != Second {
			text = " " + fieldNames[first] + " to " + fieldNames[last]
		}
	}
	if number >= 0 {
		text += fmt.Sprintf("(%d)", number)
	}
	return text
}

// Read consumes a type as SQL or pg_dump spells it. It asks defined about each
// name that is not built in, which may lack a schema.
func Read(c *sqltext.Cursor, defined func(sqltext.Name) Type) Type {
	var t Type
	c.Accept("national")
	quoted := c.Peek().Kind == sqltext.QuotedName
	name := c.Name()
	switch known, _ := Builtin(name.Name); {
	case name.Schema != sqltext.Catalog && (name.Schema != "" || known.Has(Extension)):
		t = defined(name).with(readArguments(c))
	case name.Name == "interval":
		t = modified(name.Name, append([]int32{readFields(c)}, readArguments(c)...))
	case quoted:
		t = modified(name.Name, readArguments(c))
	default:
		t = readKeywords(name.Name, c)
	}
	if t.Kind == Opaque && name.Schema == "" {
		if element, found := Builtin(strings.TrimPrefix(name.Name, "_")); found && name.Name[0] == '_' {
			t = element.ArrayOf()
		} else if _, builtIn := SteppedOver(t.Def.Name); !builtIn {
			t = defined(name)
		}
	}
	for c.Peek().Is("array", "[") { // the server heeds neither the number of dimensions nor their sizes
		c.Skip()
		t.Array = true
	}
	return t
}

// synonyms has the keywords for types that differ from both their Name and their Display.
var synonyms = map[string]string{
	"int": "int4", "dec": "numeric", "decimal": "numeric", "float": "float8",
	"char": "bpchar", "nchar": "bpchar", "char varying": "varchar", "nchar varying": "varchar",
}

// readKeywords consumes the rest of a type that SQL spells in its own way.
func readKeywords(name string, c *sqltext.Cursor) Type {
	for _, word := range []string{"precision", "varying"} {
		if c.Accept(word) {
			name += " " + word
		}
	}
	arguments := readArguments(c)
	for _, zone := range []string{"without time zone", "with time zone"} {
		if c.Accept(zone) {
			name += " " + zone
		}
	}
	const realBits = 24
	switch {
	case name == "float" && len(arguments) > 0 && arguments[0] <= realBits:
		return Of(Float4)
	case len(arguments) == 0 && (name == "char" || name == "character" || name == "nchar" || name == "bit"):
		arguments = []int32{1}
	}
	for t := range Builtins {
		if d := t.Kind.Describe(); name == d.Display {
			return modified(d.Name, arguments)
		}
	}
	return modified(cmp.Or(synonyms[name], name), arguments)
}

func modified(name string, arguments []int32) Type {
	return Named(sqltext.Name{Schema: sqltext.Catalog, Name: name}).with(arguments)
}

// with leaves out a modifier that the server would refuse.
func (t Type) with(arguments []int32) Type {
	if len(arguments) == 0 {
		return t
	}
	if modifier, err := t.Kind.Modifier(arguments); err == nil {
		t.Modifier = modifier
	}
	return t
}

func readArguments(c *sqltext.Cursor) []int32 {
	var arguments []int32
	for _, element := range c.List() {
		arguments = append(arguments, element.Integer())
	}
	return arguments
}

// readFields consumes the likes of DAY TO SECOND, and returns their mask.
func readFields(c *sqltext.Cursor) (mask int32) {
	first := slices.IndexFunc(fieldNames[:], c.Accept)
	if first < 0 {
		return allIntervalFields
	}
	last := first
	if c.Accept("to") {
		last = slices.IndexFunc(fieldNames[:], c.Accept)
	}
	for i := first; i <= last; i++ {
		mask |= fieldBits[i]
	}
	return mask
}
