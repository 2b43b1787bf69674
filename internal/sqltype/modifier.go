package sqltype

import (
	"errors"
	"fmt"
	"strings"
)

// modifierForm says how the numbers after a type's name are packed into a typmod.
type modifierForm uint8

const (
	noModifiers modifierForm = iota
	precisionAndScale
	characters
	secondDigits
	intervalFields
	bitCount
	dimensions
	ignoredModifiers // they only restrict what a column holds, and are dropped
)

const (
	headerSize        = 4 // which the modifiers of text and numeric count in
	maxCharacters     = 10 << 20
	maxDimensions     = 1_000_000_000
	maxDigits         = 1000
	maxSecondDigits   = 6
	allIntervalFields = 0x7fff
	anyPrecision      = 0xffff
)

// ErrModifier is the error for numbers that are no modifier of any type.
var ErrModifier = errors.New("invalid type modifier")

// Modifier packs the numbers after a type's name, at least one, into PostgreSQL's typmod.
func (k Kind) Modifier(args []int32) (int32, error) {
	switch k.Describe().modifiers {
	case precisionAndScale:
		return numericModifier(args)
	case characters:
		return lengthModifier(strings.TrimPrefix(k.Describe().Name, "bp"), args)
	case secondDigits:
		if len(args) != 1 || args[0] < 0 {
			return 0, ErrModifier
		}
		return min(args[0], maxSecondDigits), nil
	case intervalFields:
		return intervalModifier(args)
	case bitCount:
		return countModifier("length", k.Describe().Name, args, 8*maxCharacters)
	case dimensions:
		return countModifier("dimensions", k.Describe().Name, args, maxDimensions)
	case ignoredModifiers:
		return NoModifier, nil
	case noModifiers:
	}
	return 0, fmt.Errorf("type modifier is not allowed for type %q", k.Describe().Name)
}

func numericModifier(args []int32) (int32, error) {
	if len(args) > 2 {
		return 0, errors.New("invalid NUMERIC type modifier")
	}
	precision, scale := args[0], append(args, 0)[1]
	switch {
	case precision < 1 || precision > maxDigits:
		return 0, fmt.Errorf("NUMERIC precision %d must be between 1 and %d", precision, maxDigits)
	case scale < -maxDigits || scale > maxDigits:
		return 0, fmt.Errorf("NUMERIC scale %d must be between %d and %d", scale, -maxDigits, maxDigits)
	}
	return (precision<<16 | scale&0x7ff) + headerSize, nil
}

// SplitNumeric returns p and s of numeric(p, s), and false for a plain numeric.
func SplitNumeric(modifier int32) (precision, scale int32, ok bool) {
	bits := modifier - headerSize
	return bits >> 16, bits << 21 >> 21, modifier >= headerSize // the scale is 11 bits, signed
}

// NumericScale returns the precision and scale of a numeric that declares them.
func (t Type) NumericScale() (precision, scale int, ok bool) {
	p, s, ok := SplitNumeric(t.Modifier)
	return int(p), int(s), ok && t.Is(Numeric)
}

// Characters returns n of varchar(n) or char(n). It is negative if there is none.
func Characters(modifier int32) int { return int(modifier) - headerSize }

// MaxCharacters returns the length that a varchar or char declares.
func (t Type) MaxCharacters() (length int, ok bool) {
	return Characters(t.Modifier), t.describe().modifiers == characters && t.Modifier >= headerSize
}

func lengthModifier(name string, args []int32) (int32, error) {
	length, err := countModifier("length", name, args, maxCharacters)
	return length + headerSize, err
}

func countModifier(what, name string, args []int32, limit int32) (int32, error) {
	switch {
	case len(args) != 1:
		return 0, ErrModifier
	case args[0] < 1:
		return 0, fmt.Errorf("%s for type %s must be at least 1", what, name)
	case args[0] > limit:
		return 0, fmt.Errorf("%s for type %s cannot exceed %d", what, name, limit)
	}
	return args[0], nil
}

// IgnoresModifiers reports whether a type is taken to be the same with any modifier.
func (k Kind) IgnoresModifiers() bool {
	return k == Opaque || k.Describe().modifiers == ignoredModifiers
}

// intervalModifier takes what the grammar gives: a mask of fields, and perhaps a precision.
func intervalModifier(args []int32) (int32, error) {
	fields := args[0]
	switch {
	case len(args) > 2 || fields <= 0 || fields > allIntervalFields || args[len(args)-1] < 0:
		return 0, errors.New("invalid INTERVAL type modifier")
	case len(args) == 2:
		return fields<<16 | min(args[1], maxSecondDigits), nil
	case fields == allIntervalFields:
		return NoModifier, nil
	}
	return fields<<16 | anyPrecision, nil
}

// IntervalField is a unit that an interval's modifier can name.
type IntervalField uint8

// The fields, largest first.
const (
	Year IntervalField = iota
	Month
	Day
	Hour
	Minute
	Second
)

var (
	fieldNames = [...]string{"year", "month", "day", "hour", "minute", "second"}
	fieldBits  = [...]int32{1 << 2, 1 << 1, 1 << 3, 1 << 10, 1 << 11, 1 << 12}
)

// SplitInterval returns the largest and smallest field of an interval's modifier,
// and its digits of a second, which are NoModifier if it has no limit.
func SplitInterval(modifier int32) (first, last IntervalField, digits int32) {
	first, last = Second, Second
	for field, bit := range fieldBits {
		if modifier>>16&bit != 0 {
			first, last = min(first, IntervalField(field)), IntervalField(field)
		}
	}
	digits = modifier & anyPrecision
	if digits == anyPrecision {
		digits = NoModifier
	}
	return first, last, digits
}
