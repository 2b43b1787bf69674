package copyin

import (
	"bytes"
	"errors"
	"strings"
)

// Split returns the values of a row, with nil for each NULL. It works in
// place, and is for callers that need every field, one row at a time.
func (d *Dialect) Split(row []byte) (values [][]byte, _ error) {
	start, quoted := 0, false
	for i := 0; i <= len(row); i++ {
		switch {
		case i == len(row) && quoted:
			return nil, ErrOpenQuote
		case i == len(row) || row[i] == d.Delimiter && !quoted:
			values, start = append(values, row[start:i:i]), i+1
		case d.Format != CSV && row[i] == '\\', quoted && row[i] == d.Escape && d.Escape != d.Quote:
			i = min(i+1, len(row)-1)
		case d.Format == CSV && row[i] == d.Quote:
			quoted = !quoted
		}
	}
	for i, field := range values {
		var err error
		if string(field) == d.Null {
			values[i] = nil
			continue
		}
		values[i], err = d.unescape(field)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ErrOpenQuote says that a row of CSV goes on in the next line.
var ErrOpenQuote = errors.New("unterminated CSV quoted field")

// unescape removes a field's quotes or backslash escapes, in place.
func (d *Dialect) unescape(field []byte) ([]byte, error) {
	if d.Format == CSV {
		return d.unquote(field), nil
	}
	value := field[:0]
	for {
		plain, rest, _ := bytes.Cut(field, []byte{'\\'})
		value = append(value, plain...)
		if len(rest) == 0 {
			return value, nil
		} else if rest[0] == '.' {
			return nil, formatError("end-of-copy marker is not alone on its line")
		}
		c, size := escapedByte(rest)
		value, field = append(value, c), rest[size:]
	}
}

// escapedByte reads what follows a backslash.
func escapedByte(text []byte) (c byte, size int) {
	c, size = number(text, 8, 3)
	if size > 0 {
		return c, size
	}
	if text[0] == 'x' {
		c, size = number(text[1:], 16, 2)
		if size > 0 {
			return c, size + 1
		}
	}
	if i := strings.IndexByte("bfnrtv", text[0]); i >= 0 {
		return "\b\f\n\r\t\v"[i], 1
	}
	return text[0], 1
}

func number(text []byte, base byte, maxDigits int) (value byte, digits int) {
	for ; digits < min(len(text), maxDigits); digits++ {
		digit := base
		if c := text[digits]; '0' <= c && c <= '9' {
			digit = c - '0'
		} else if lower := c | ('a' - 'A'); 'a' <= lower && lower <= 'f' {
			digit = lower - 'a' + 10
		}
		if digit >= base {
			break
		}
		value = value*base + digit
	}
	return value, digits
}

// unquote follows PostgreSQL in letting quotes open and close anywhere in a field.
func (d *Dialect) unquote(field []byte) []byte {
	if last := len(field) - 1; last > 0 && field[0] == d.Quote && bytes.IndexByte(field[1:], d.Quote) == last-1 && d.Quote == d.Escape {
		return field[:copy(field, field[1:last])]
	}
	value, quoted := field[:0], false
	for i := 0; i < len(field); i++ {
		switch c := field[i]; {
		case quoted && c == d.Escape && i+1 < len(field) && (field[i+1] == d.Quote || field[i+1] == d.Escape):
			i++
			value = append(value, field[i])
		case c == d.Quote:
			quoted = !quoted
		default:
			value = append(value, c)
		}
	}
	return value
}
