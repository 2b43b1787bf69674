package copyfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	decimalRemedy = "set decimal=point or decimal=comma"
	digits        = "0123456789"
	separators    = ".,' \u2019\u00a0\u202f"
	groupSize     = 3
)

func hasType(c *table.Expected, names ...string) bool {
	return c.Type != nil && slices.Contains(names, c.Type.Describe().Name)
}

func isNumber(c *table.Expected) bool {
	return hasType(c, "int2", "int4", "int8", "numeric", "float4", "float8", "money")
}

// tidier returns what a column's fields need before they can be trusted.
func (f *file) tidier(d *copyin.Dialect, c *table.Expected) copyin.Tidy {
	switch {
	case f.decimal != 0 && isNumber(c):
		return func(field []byte) ([]byte, error) { return plainNumber(field, f.decimal) }
	case d.Format != copyin.CSV:
	case hasType(c, "money"), d.Delimiter == ';' && !f.delimiterGiven && hasType(c, "numeric", "float4", "float8"):
		// money drops any comma, and semicolons are the mark of a decimal comma.
		pointsSuspect := d.Delimiter == ';' && !f.delimiterGiven
		return func(field []byte) ([]byte, error) { return field, checkSeparators(field, pointsSuspect) }
	case f.mayBeText(d) && !isNumber(c) && !hasType(c, "date", "timestamp", "timestamptz"):
		return func(field []byte) ([]byte, error) {
			if bytes.IndexByte(field, '\\') >= 0 {
				return field, fmt.Errorf("the backslash in %.60q may or may not be an escape: set format=text or format=csv", field)
			}
			return field, nil
		}
	}
	return nil
}

// checkSeparators refuses a number that has another value where the comma is
// the decimal separator.
func checkSeparators(field []byte, pointsSuspect bool) error {
	last := bytes.LastIndexAny(field, ".,")
	if last < 0 {
		return nil
	}
	whole := bytes.TrimLeft(field[:last], " +-$(")
	isGroup := countDigits(field[last+1:]) == groupSize && len(whole) > 0 && whole[0] != '0'
	if field[last] == ',' && (pointsSuspect || !isGroup) || field[last] == '.' && pointsSuspect && isGroup && len(whole) <= groupSize {
		return fmt.Errorf("%.60q may have a decimal or a thousands separator: %s", field, decimalRemedy)
	}
	return nil
}

func countDigits(text []byte) int { return len(text) - len(bytes.TrimLeft(text, digits)) }

// plainNumber drops thousands separators and makes the decimal one a point.
func plainNumber(field []byte, decimal byte) ([]byte, error) {
	field = field[:len(bytes.TrimRight(field, " "))]
	start := bytes.IndexAny(field, digits+".,")
	if start < 0 {
		return field, nil
	}
	var scratch [64]byte
	number, run, fraction := append(scratch[:0], field[:start]...), 0, false
	for rest := field[start:]; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == rune(decimal):
			number, fraction = append(number, '.'), true
		case !strings.ContainsRune(separators, r):
			number, run = append(number, rest[:size]...), run+1
		case fraction || run == 0 || run > groupSize || field[start] == '0' || countDigits(rest[size:]) != groupSize:
			return field, fmt.Errorf("%.60q is not a number with the decimal separator %q: %s", field, decimal, decimalRemedy)
		default:
			run = 0
		}
		rest = rest[size:]
	}
	return field[:copy(field, number)], nil
}

// hasSeparators reports whether text is a number but for a decimal comma or groups of digits.
func hasSeparators(text string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	isPlain := strings.Trim(whole+fraction, digits) == "" && len(fraction) != groupSize
	return !isPlain && strings.Trim(whole+fraction, digits+separators) == ""
}

// advise names the option that would most likely make a field readable.
func (f *file) advise(d *copyin.Dialect, c *table.Expected, field string) string {
	spelling := strings.ToLower(strings.TrimSpace(field))
	switch {
	case !utf8.ValidString(field) && f.request.Settings.Encoding != eval.SQLASCII:
		return "set the file's encoding, such as encoding=win1252"
	case field == copyin.NullField && f.mayBeText(d):
		return "for COPY's text format, set format=text"
	case field == d.Null && d.Format == copyin.CSV && !slices.Contains(d.ForceNull, c.Name) && !c.NotNull:
		return "to read a quoted " + cmp.Or(field, "empty field") + " as NULL, set force_null=*"
	case field != d.Null && slices.Contains([]string{"", "null", `\n`, "na", "n/a", "#n/a", "none", "nil", "-"}, spelling):
		return fmt.Sprintf("if that means NULL, set null='%s'", field)
	case f.decimal == 0 && isNumber(c) && hasSeparators(spelling):
		return "for numbers with separators, " + decimalRemedy
	}
	return ""
}
