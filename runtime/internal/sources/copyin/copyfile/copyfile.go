// Package copyfile works out how a bare COPY or CSV file is written, from its
// options and its first lines. What it cannot be sure of is an error that
// names the option to set.
package copyfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/transcode"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Formats returns the formats in which a file with these options may be.
func (o *Options) Formats() table.Format {
	switch {
	case o.format == nil:
		return table.Text | table.Binary
	case *o.format == copyin.Binary:
		return table.Binary
	}
	return table.Text
}

// file is a file whose first lines are being examined.
type file struct {
	Options
	lookahead
	name    string
	request *table.Request
	warn    func(message string)
	// delimiterGiven is set if an option, not a guess, chose the delimiter.
	delimiterGiven bool
}

// Open reads the start of data, which is not compressed, and returns it as a
// part of the requested table. Call it from copyin.Input.Next, as it may block.
func Open(name string, data io.Reader, options Options, query *table.Query, request *table.Request) (*copyin.Part, error) {
	f := &file{
		Options: options, lookahead: lookahead{source: data, line: 1},
		name: name, request: request, warn: query.Warn, delimiterGiven: options.delimiter != 0,
	}
	part, err := f.open()
	if err != nil {
		if f.err != nil && !copyin.AtEnd(f.err) {
			err = f.err
		}
		return nil, fmt.Errorf("%s: table %s: %w", name, request.Table.Name, err)
	}
	part.Data, part.File, part.FirstLine = &f.lookahead, name, f.line
	return part, nil
}

func (f *file) open() (*copyin.Part, error) {
	for _, list := range []*[]string{&f.columns, &f.forceNull, &f.forceNotNull} {
		var err error
		*list, err = f.resolve(*list)
		if err != nil {
			return nil, err
		}
	}
	if f.startsWith(copyin.Signature[:len("PGCOPY\n")]) || f.is(copyin.Binary) {
		if f.format != nil && !f.is(copyin.Binary) {
			return nil, errors.New("the file is binary COPY data: set format=binary")
		}
		d := f.dialect(copyin.Binary, 0)
		return &copyin.Part{Dialect: d, Columns: f.columns}, f.check(d)
	}
	if len(f.held) == 0 && copyin.AtEnd(f.err) {
		f.warnf("the file is empty")
	}
	if err := f.skipPreamble(); err != nil {
		return nil, err
	}
	candidates, err := f.candidates()
	if err != nil {
		return nil, err
	}
	part, err := f.findRows(candidates)
	if err == nil {
		f.finish(part)
	}
	return part, err
}

func (f *file) is(format copyin.Format) bool { return f.format != nil && *f.format == format }

func (f *file) warnf(format string, args ...any) {
	if f.warn != nil {
		f.warn(f.name + ": " + fmt.Sprintf(format, args...))
	}
}

// skipPreamble settles the encoding, and drops a byte order mark, the lines to
// skip and a spreadsheet's "sep=" line.
func (f *file) skipPreamble() error {
	if f.startsWith("PK\x03\x04") || f.startsWith("\xd0\xcf\x11\xe0") {
		return errors.New("the file is a workbook or a zip archive: save the table as CSV")
	}
	f.peek(2)
	if f.startsWith("\xff\xfe\x00\x00") || f.startsWith("\x00\x00") {
		return errors.New("the file is in UTF-32, or is not text: save it as UTF-8")
	}
	f.startsWith(byteOrderMark) // to have read it, if it is there
	if decoder := detectEncoding(f.held, f.encoding); decoder != nil {
		raw := f.lookahead
		f.lookahead = lookahead{source: transcode.NewReader(&raw, decoder), line: 1}
	}
	for f.startsWith(byteOrderMark) {
		f.discard(len(byteOrderMark))
	}
	for range f.skip {
		line := f.lineAt(0)
		if len(line) == 0 {
			return fmt.Errorf("cannot skip %d lines: line %d is missing or too long", f.skip, f.line)
		}
		f.discard(len(line))
	}
	if f.is(copyin.Text) {
		return nil
	}
	line := f.lineAt(0)
	if text := bytes.Trim(line, "\"\r\n"); len(text) == len("sep=;") && bytes.EqualFold(text[:len("sep=")], []byte("sep=")) {
		if delimiter, err := character(string(text[len("sep="):])); err == nil {
			csv := copyin.CSV
			f.format, f.delimiter = &csv, cmp.Or(f.delimiter, delimiter)
			f.discard(len(line))
		}
	}
	return nil
}

func (f *file) namedCSV() bool {
	return slices.Contains(strings.Split(strings.ToLower(filepath.Base(f.name)), ".")[1:], "csv")
}

// mayBeText reports whether a file that is read as CSV could as well be in the
// text format, where a backslash means something else.
func (f *file) mayBeText(d *copyin.Dialect) bool {
	return d.Format == copyin.CSV && f.format == nil && !f.needsCSV() &&
		(d.Delimiter == '\t' || !f.namedCSV() && (d.Delimiter != ',' || f.delimiterGiven))
}

// candidates returns the dialects that the file may be in, likeliest first.
func (f *file) candidates() ([]*copyin.Dialect, error) {
	var text, csv []*copyin.Dialect
	if f.is(copyin.Text) || f.format == nil && !f.needsCSV() && (f.delimiter == 0 || f.delimiter == '\t') && !f.namedCSV() {
		text = append(text, f.dialect(copyin.Text, f.delimiter))
	}
	for _, delimiter := range []byte(",;\t|") {
		if f.is(copyin.Text) || f.delimiter != 0 && len(csv) > 0 {
			break
		}
		csv = append(csv, f.dialect(copyin.CSV, cmp.Or(f.delimiter, delimiter)))
	}
	all := slices.Concat(text, csv)
	err := f.check(all[0])
	all = slices.DeleteFunc(all, func(d *copyin.Dialect) bool { return f.check(d) != nil })
	if len(all) == 0 {
		return nil, err
	}
	return all, nil
}

// finish adds the checks and allowances for files that people write.
func (f *file) finish(part *copyin.Part) {
	d := part.Dialect
	d.ForceNull, d.ForceNotNull = f.forceNull, f.forceNotNull
	d.Advise = func(c *table.Expected, field string) string { return f.advise(d, c, field) }
	d.Tidier = func(c *table.Expected) copyin.Tidy { return f.tidier(d, c) }
	if d.Format != copyin.CSV {
		return
	}
	if f.null == nil {
		d.NullWord = func(c *table.Expected, field string) {
			f.warnf("column %s has %s without quotes, which is read as text: if it means NULL, set null='%[2]s', and if not, null=''", c.Name, field)
		}
	}
	if d.DateOrder == nil {
		unknown := eval.UnknownOrder
		d.DateOrder = &unknown
	}
	// A line of nothing but delimiters is a spreadsheet's empty row, unless it
	// can be what COPY writes for a row of NULLs.
	canBeRow := d.Null != "" || !slices.ContainsFunc(f.request.Table.Columns, func(c table.Expected) bool {
		return c.NotNull && slices.Contains(part.Columns, c.Name) && !slices.Contains(d.ForceNotNull, c.Name)
	})
	width := len(part.Columns)
	d.Stray = func(line []byte) bool {
		if !isBlank(line, d) {
			return false
		} else if bytes.Count(line, []byte{d.Delimiter}) != width-1 || !canBeRow && width > 1 {
			return true
		}
		if width > 1 {
			f.warnf("a line with nothing but delimiters is read as a row, as COPY reads it")
		}
		return false
	}
}

func isBlank(line []byte, d *copyin.Dialect) bool {
	return len(bytes.Trim(line, " \t\r\n\x1a"+string(d.Delimiter))) == 0
}
