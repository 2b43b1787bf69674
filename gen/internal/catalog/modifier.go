package catalog

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	pgquery "github.com/pganalyze/pg_query_go/v6"

	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

const (
	headerSize        = 4 // which the modifiers of text and numeric count in
	maxCharacters     = 10 << 20
	maxDigits         = 1000
	maxSecondDigits   = 6
	allIntervalFields = 0x7fff
	anyPrecision      = 0xffff
)

var errModifier = errors.New("invalid type modifier")

// modifier packs the numbers after a type's name into PostgreSQL's typmod.
func modifier(kind sqltype.Kind, nodes []*pgquery.Node) (int32, error) {
	args, err := modifierArguments(nodes)
	if err != nil {
		return 0, err
	}
	switch kind {
	case sqltype.Numeric:
		return numericModifier(args)
	case sqltype.Varchar:
		return lengthModifier("varchar", args)
	case sqltype.Bpchar:
		return lengthModifier("char", args)
	case sqltype.Time, sqltype.TimeTZ, sqltype.Timestamp, sqltype.TimestampTZ:
		if len(args) != 1 || args[0] < 0 {
			return 0, errModifier
		}
		return min(args[0], maxSecondDigits), nil
	case sqltype.Interval:
		return intervalModifier(args)
	}
	return 0, fmt.Errorf("type modifier is not allowed for type %q", kind.CatalogName())
}

func modifierArguments(nodes []*pgquery.Node) ([]int32, error) {
	args := make([]int32, len(nodes))
	for i, node := range nodes {
		constant := node.GetAConst()
		if integer := constant.GetIval(); integer != nil {
			args[i] = integer.Ival
			continue
		}
		n, err := strconv.ParseInt(strings.TrimSpace(constant.GetSval().GetSval()), 10, 32)
		if err != nil {
			return nil, errModifier
		}
		args[i] = int32(n)
	}
	return args, nil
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

func lengthModifier(name string, args []int32) (int32, error) {
	switch {
	case len(args) != 1:
		return 0, errModifier
	case args[0] < 1:
		return 0, fmt.Errorf("length for type %s must be at least 1", name)
	case args[0] > maxCharacters:
		return 0, fmt.Errorf("length for type %s cannot exceed %d", name, maxCharacters)
	}
	return args[0] + headerSize, nil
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
		return sqltype.NoModifier, nil
	}
	return fields<<16 | anyPrecision, nil
}
