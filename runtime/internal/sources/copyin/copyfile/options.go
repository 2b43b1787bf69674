package copyfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// header says what to make of a file's first row.
type header uint8

const (
	detectHeader header = iota
	noHeader
	hasHeader
	matchHeader
)

// everyColumn stands for all columns in force_null and force_not_null.
const everyColumn = "*"

// Options say how a file is written. The zero value leaves all to detection.
type Options struct {
	format                   *copyin.Format
	delimiter, quote, escape byte
	null                     *string
	header                   header
	forceNotNull, forceNull  []string
	columns                  []string
	encoding                 *encoding
	dateOrder                *eval.DateOrder
	decimal                  byte
	skip                     int
}

var (
	formats    = map[string]copyin.Format{"text": copyin.Text, "csv": copyin.CSV, "binary": copyin.Binary}
	dateOrders = map[string]eval.DateOrder{"mdy": eval.MDY, "dmy": eval.DMY, "ymd": eval.YMD}
	headers    = map[string]header{
		"": hasHeader, "true": hasHeader, "on": hasHeader, "1": hasHeader, "match": matchHeader,
		"false": noHeader, "off": noHeader, "0": noHeader,
	}
	characterNames = map[string]string{"tab": "\t", `\t`: "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " ", "point": "."}
	optionNames    = []string{
		"format", "delimiter", "null", "header", "quote", "escape", "force_not_null", "force_null",
		"encoding", "columns", "date_order", "decimal", "skip",
	}
)

// ParseOptions reads a list such as `format=csv,delimiter=;,header`, or COPY's
// own `(FORMAT csv, DELIMITER ';', HEADER)`. A later option replaces an earlier one.
func ParseOptions(text string) (Options, error) {
	var o Options
	err := eachOption(text, func(name string, values []string) error {
		if !slices.Contains(optionNames, name) {
			return fmt.Errorf("unknown option %q%s", name,
				cmp.Or(suggest.Hint(name, optionNames), "; the options are "+strings.Join(optionNames, ", ")))
		}
		if err := o.set(name, values); err != nil {
			return fmt.Errorf("option %s: %w", name, err)
		}
		return nil
	})
	return o, err
}

func (o *Options) set(name string, values []string) (err error) {
	value := strings.Join(values, ",")
	switch name {
	case "format":
		o.format, err = choose(formats, value)
	case "date_order":
		o.dateOrder, err = choose(dateOrders, value)
	case "header":
		var h *header
		h, err = choose(headers, value)
		if err == nil {
			o.header = *h
		}
	case "encoding":
		o.encoding, err = findEncoding(value)
	case "null":
		o.null = &value
	case "delimiter":
		o.delimiter, err = character(value)
	case "quote":
		o.quote, err = character(value)
	case "escape":
		o.escape, err = character(value)
	case "decimal":
		o.decimal, err = character(value)
		if o.decimal != '.' && o.decimal != ',' {
			err = errors.New("must be point or comma")
		}
	case "skip":
		o.skip, err = strconv.Atoi(value)
		if err != nil || o.skip < 0 {
			err = fmt.Errorf("%q is not a number of lines", value)
		}
	case "columns":
		o.columns, err = columnList(values)
	case "force_null":
		o.forceNull, err = columnList(values)
	case "force_not_null":
		o.forceNotNull, err = columnList(values)
	}
	return err
}

func choose[T any](choices map[string]T, value string) (*T, error) {
	if choice, ok := choices[strings.ToLower(value)]; ok {
		return &choice, nil
	}
	return nil, fmt.Errorf("%q is not one of %s", value, strings.TrimPrefix(strings.Join(slices.Sorted(maps.Keys(choices)), ", "), ", "))
}

func character(value string) (byte, error) {
	value = cmp.Or(characterNames[strings.ToLower(value)], value)
	if len(value) != 1 || value[0] == 0 || value[0] > 127 || value == "\r" || value == "\n" {
		return 0, fmt.Errorf("%q is not a single one-byte character other than a line ending", value)
	}
	return value[0], nil
}

func columnList(values []string) ([]string, error) {
	if len(values) == 0 || slices.Contains(values, "") {
		return nil, errors.New("needs a list of columns, such as (a, b)")
	}
	return values, nil
}

func (o *Options) needsCSV() bool {
	return o.quote != 0 || o.escape != 0 || o.forceNull != nil || o.forceNotNull != nil
}

// dialect returns a format with these options.
func (o *Options) dialect(format copyin.Format, delimiter byte) *copyin.Dialect {
	d := copyin.NewDialect(format)
	d.Delimiter, d.DateOrder = cmp.Or(delimiter, d.Delimiter), o.dateOrder
	d.Quote = cmp.Or(o.quote, d.Quote)
	d.Escape = cmp.Or(o.escape, d.Quote)
	if o.null != nil {
		d.Null = *o.null
	}
	return d
}

// check refuses the combinations that COPY does.
func (o *Options) check(d *copyin.Dialect) error {
	switch {
	case d.Format != copyin.CSV && o.needsCSV():
		return errors.New("quote, escape, force_null and force_not_null need format=csv")
	case d.Format == copyin.Binary && (o.delimiter != 0 || o.null != nil || o.header > noHeader || o.skip > 0 || o.encoding != nil):
		return errors.New("delimiter, null, header, skip and encoding do not apply to binary data")
	case d.Format == copyin.Text && strings.IndexByte(`\.abcdefghijklmnopqrstuvwxyz0123456789`, d.Delimiter) >= 0:
		return fmt.Errorf("COPY delimiter cannot be %q", string(d.Delimiter))
	case strings.ContainsAny(d.Null, "\r\n"):
		return errors.New("COPY null representation cannot use newline or carriage return")
	case strings.IndexByte(d.Null, d.Delimiter) >= 0:
		return errors.New("COPY delimiter character must not appear in the NULL specification")
	case d.Format == copyin.CSV && d.Delimiter == d.Quote:
		return errors.New("COPY delimiter and quote must be different")
	case d.Format == copyin.CSV && strings.IndexByte(d.Null, d.Quote) >= 0:
		return errors.New("CSV quote character must not appear in the NULL specification")
	}
	return nil
}
