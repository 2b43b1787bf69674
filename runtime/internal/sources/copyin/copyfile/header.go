package copyfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	maxTitleLines = 20
	maxFields     = 16384    // a spreadsheet's limit, and ten times PostgreSQL's
	sampleSize    = 64 << 10 // for telling COPY text from tab-separated values
)

// reading is a row as one dialect splits it.
type reading struct {
	dialect *copyin.Dialect
	values  [][]byte
	size    int
	names   []string // the values, with columns' names as the table spells them
	named   int      // how many are columns' names
	filled  int
	misfit  error // why it is not a row of the table
}

func (f *file) read(offset int, d *copyin.Dialect) reading {
	r := reading{dialect: d}
	r.values, r.size = f.rowAt(offset, d)
	for _, value := range r.values[:min(len(r.values), maxFields)] {
		name := string(value)
		if c := f.column(name); c != nil {
			name = c.Name
			r.named++
		}
		r.names = append(r.names, name)
		if len(bytes.TrimSpace(value)) > 0 {
			r.filled++
		}
	}
	r.misfit = f.misfit(r)
	return r
}

var errWidth = errors.New("it has the wrong number of fields")

// misfit looks only for what gives a heading away: words where a type allows none.
func (f *file) misfit(r reading) error {
	order := f.order()
	if len(r.values) != max(len(order), 1) {
		return fmt.Errorf("%w: %d, not %d", errWidth, len(r.values), len(order))
	}
	env := &eval.Env{Settings: f.request.Settings}
	for i, name := range order {
		c, value := f.column(name), string(r.values[i])
		if c.Type == nil || !strings.ContainsFunc(value, unicode.IsLetter) || strings.ContainsAny(value[:1], "0123456789") {
			continue
		}
		if err := fault.Catch(func() { c.Type.Validate(env, value, c.Modifier, false) }); err != nil {
			return fmt.Errorf("column %s: %w", name, err)
		}
	}
	return nil
}

func (r *reading) rank() int {
	switch {
	case r.named > 0 && len(r.values) > 1 || r.named > 0 && !errors.Is(r.misfit, errWidth):
		return 3*maxFields + r.named
	case r.misfit == nil:
		return 3 * maxFields
	case !errors.Is(r.misfit, errWidth):
		return 2 * maxFields
	}
	return len(r.names)
}

// best returns the likeliest reading of the row at an offset.
func (f *file) best(offset int, candidates []*copyin.Dialect) reading {
	best := f.read(offset, candidates[0])
	for _, d := range candidates[1:] {
		if r := f.read(offset, d); r.rank() > best.rank() {
			best = r
		}
	}
	return best
}

// isHeader is for rows that need no option to say so.
func (f *file) isHeader(r reading) bool {
	width := len(f.order())
	return r.named > 0 && (r.named >= width || r.named > 1 && r.misfit != nil ||
		r.named == r.filled && (r.named > 1 || errors.Is(r.misfit, errWidth)))
}

// findRows settles the dialect and the columns, and drops what is before the rows.
func (f *file) findRows(candidates []*copyin.Dialect) (*copyin.Part, error) {
	first := f.best(0, candidates)
	headless := &copyin.Part{Dialect: first.dialect, Columns: f.order()}
	switch {
	case f.header == matchHeader:
		return f.matchHeader(first)
	case first.size == 0 && f.header == hasHeader && len(f.held) > 0:
		return nil, fmt.Errorf("line %d: the header is too long, or has a quote that is never closed", f.line)
	case first.size == 0, f.header == noHeader, f.header == detectHeader && f.is(copyin.Text) && !f.isHeader(first):
		return headless, nil
	}
	offset, r := 0, first
	for titles := 0; titles < maxTitleLines && r.size > 0; titles++ {
		if f.isHeader(r) {
			if title := bytes.Trim(f.held[:offset], ",;| \t\r\n"); len(title) > 0 {
				f.warnf("passing over %.60q, above the header", title)
			}
			f.discard(offset)
			return f.takeHeader(r)
		} else if r.misfit == nil && (r.filled > 1 || r.filled == len(r.values)) {
			break
		}
		offset += r.size
		r = f.best(offset, candidates)
	}
	if f.header == hasHeader {
		return f.takeHeader(first)
	}
	if first.filled == 0 && first.misfit != nil && r.size > 0 {
		headless.Dialect = r.dialect
	}
	return headless, f.checkFirstRow(first)
}

// checkFirstRow keeps a header of other names from being counted as a row.
func (f *file) checkFirstRow(r reading) error {
	switch {
	case r.filled == 0:
	case r.misfit != nil:
		return fmt.Errorf("line %d is neither a header that names the columns (%s) nor a row (%w): set header, columns, delimiter or skip",
			f.line, strings.Join(f.order(), ", "), r.misfit)
	case r.named > 0 && r.dialect.Format == copyin.CSV:
		return fmt.Errorf("line %d names some columns, and could be a header or a row: set header=true or header=false", f.line)
	case r.dialect.Format == copyin.CSV:
		f.warnf("line %d does not name the columns, so it is read as a row: set header=true or header=false", f.line)
	}
	return nil
}

func (f *file) matchHeader(r reading) (*copyin.Part, error) {
	order := f.order()
	if len(r.values) != len(order) {
		return nil, fmt.Errorf("line %d: wrong number of fields in header line: got %d, expected %d", f.line, len(r.values), len(order))
	}
	for i, name := range order {
		if string(r.values[i]) != name {
			return nil, fmt.Errorf(`line %d: column name mismatch in header line field %d: got "%s", expected "%s"`, f.line, i+1, r.values[i], name)
		}
	}
	return f.takeHeader(r)
}

// takeHeader reads columns by name, unless an option lists them or the header
// only renames some.
func (f *file) takeHeader(r reading) (*copyin.Part, error) {
	part := &copyin.Part{Dialect: f.settleTabs(r), Columns: f.order()}
	moved := r.named > 0 && len(r.names) != len(part.Columns)
	for i, name := range r.names {
		if f.column(name) == nil {
			continue
		} else if f.columns == nil && slices.Contains(r.names[:i], name) {
			return nil, fmt.Errorf("line %d: the header names column %q twice", f.line, name)
		}
		moved = moved || part.Columns[i] != name
	}
	if len(r.values) > maxFields {
		return nil, fmt.Errorf("line %d: the header has more than %d fields", f.line, maxFields)
	}
	if f.columns == nil && (moved || f.header == detectHeader) {
		part.Columns = r.names
	}
	if f.header == detectHeader && len(r.names) > 1 {
		part.Dialect.Header = strings.TrimRight(string(f.held[:r.size]), "\r\n")
	}
	if len(r.values) > 1 && !slices.ContainsFunc(r.values[1:], func(name []byte) bool { return !bytes.HasPrefix(name, []byte(" ")) }) {
		f.warnf("the header has a space after each delimiter; such spaces are part of text values, as they are for COPY")
	}
	f.discard(r.size)
	return part, nil
}

// settleTabs tells COPY text with a header from what a spreadsheet saves.
func (f *file) settleTabs(header reading) *copyin.Dialect {
	if f.format != nil || header.dialect.Format != copyin.Text || bytes.Contains(f.peek(sampleSize), []byte(copyin.NullField)) {
		return header.dialect
	}
	if len(header.values) == 1 {
		return f.dialect(copyin.CSV, f.delimiter)
	}
	return f.dialect(copyin.CSV, '\t')
}
