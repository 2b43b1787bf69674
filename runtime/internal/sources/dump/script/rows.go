package script

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// Rows is one table's data, in either style, as COPY text without its end marker.
type Rows struct {
	io.Reader
	// Columns is nil if the dump has no list, which means all that are not generated.
	Columns []string
	Style   Style
}

// Style is the kind of statement that holds a table's rows.
type Style uint8

// The styles. Only a dump of INSERT statements has none for an empty table.
const (
	NoStatement Style = iota
	Copy
	Insert
)

// Rows reads the data that comes next: one COPY statement, or any number of
// INSERT statements. Nothing else may be read from r before they end.
func (r *Reader) Rows() (Rows, error) {
	for r.skipSpace(); r.seesPreamble(); r.skipSpace() {
		if _, err := r.Next(); err != nil {
			return Rows{}, err
		}
	}
	switch {
	case r.sees("COPY "):
		return r.copyRows()
	case r.sees(insertInto):
		return r.insertRows()
	}
	if line, stray := r.Stray(); stray {
		return Rows{}, fmt.Errorf("offset %d: the dump is damaged: its COPY line is missing before %q", r.Offset(), line)
	}
	return Rows{Reader: bytes.NewReader(nil)}, nil
}

// seesPreamble recognises what pg_dump may put between a table's heading and its rows.
func (r *Reader) seesPreamble() bool {
	return slices.ContainsFunc([]string{"--\n", "-- Data Pos: ", "-- load via partition root ", "SET ", "ALTER TABLE "}, r.sees)
}

// OnlyRows is Rows for a stream that holds nothing else, as in an archive.
// There the two newlines that pg_dump ends with are the only sign that
// no INSERT statement is missing.
func (r *Reader) OnlyRows() (Rows, error) {
	if r.sees("\n") || !r.need(1) {
		return Rows{Reader: bytes.NewReader(nil)}, r.checkEnd(2)
	}
	if !r.sees("COPY ") && !r.sees(insertInto) {
		return Rows{}, r.unexpected("a table's data")
	}
	rows, err := r.Rows()
	inserts, _ := rows.Reader.(*insertReader)
	rows.Reader = readers.Then(rows.Reader, func() error {
		if inserts != nil {
			return r.checkEnd(3 - inserts.newlines)
		}
		return r.checkEnd(0)
	})
	return rows, err
}

func (r *Reader) checkEnd(newlines int) error {
	newlines -= r.skipSpace()
	if r.need(1) {
		return r.unexpected("a table's data")
	}
	if newlines > 0 || !errors.Is(r.err, io.EOF) {
		return r.ended("a table's data")
	}
	return nil
}

// columnList consumes the table and columns that COPY and INSERT both name.
func columnList(tokens *sqltext.Cursor) []string {
	tokens.Name()
	return tokens.Values()
}

// IsCopy reports whether text is just the line that COPY data follows.
func IsCopy(text string, syntax Syntax) bool {
	r := FromText([]byte(text), syntax)
	if !r.sees("COPY ") {
		return false
	}
	_, err := r.copyRows()
	return err == nil && len(r.window) == 0
}

func (r *Reader) copyRows() (Rows, error) {
	offset := r.Offset()
	statement, err := r.Next()
	if err != nil {
		return Rows{}, err
	}
	tokens := sqltext.NewCursor(statement)[1:]
	columns := columnList(&tokens)
	if tokens.Accept("with oids") {
		columns = append([]string{"oid"}, columns...)
	}
	if !tokens.Accept("from stdin ;") {
		return Rows{}, fmt.Errorf("offset %d: only COPY ... FROM stdin, without options, can be read", offset)
	}
	if !r.accept("\n") {
		return Rows{}, r.unexpected("COPY data")
	}
	return Rows{&copyReader{script: r, lineStart: true}, columns, Copy}, nil
}

// copyReader passes COPY data on until its end marker. No row can start like
// the marker, since pg_dump doubles backslashes and escapes newlines.
type copyReader struct {
	script    *Reader
	lineStart bool
	done      bool
}

// minDirectRead is the least worth a read straight into the caller's buffer.
const minDirectRead = 4 << 10

func (c *copyReader) Read(p []byte) (int, error) {
	r := c.script
	if c.done {
		return 0, io.EOF
	}
	if len(r.window) == 0 && len(p) >= minDirectRead {
		chunk := p[:r.read(p[:min(len(p), readSize)])]
		n := c.pass(chunk)
		r.buffer = append(r.buffer[:0], chunk[n:]...)
		r.window = r.buffer
		if n > 0 {
			return n, nil
		}
	}
	switch {
	case !r.need(2):
		return 0, r.ended("COPY data")
	case c.lineStart && r.sees(`\.`):
		c.done = r.accept("\\.\n")
		if c.done {
			return 0, io.EOF
		}
		return 0, r.unexpected("COPY data")
	}
	// One byte more than fits settles whether a backslash starts the marker.
	n := min(len(p), c.dataIn(r.window[:min(len(p)+1, len(r.window))]))
	c.passed(r.window[:n])
	copy(p, r.window[:n])
	r.window = r.window[n:]
	return n, nil
}

func (c *copyReader) pass(chunk []byte) int {
	n := c.dataIn(chunk)
	c.passed(chunk[:n])
	return n
}

func (c *copyReader) passed(data []byte) {
	if len(data) > 0 {
		c.lineStart = data[len(data)-1] == '\n'
	}
}

// dataIn returns how much of chunk is certain to come before the marker.
func (c *copyReader) dataIn(chunk []byte) int {
	startsLine := func(at int) bool { return at == 0 && c.lineStart || at > 0 && chunk[at-1] == '\n' }
	for at := 0; ; at++ {
		i := bytes.Index(chunk[at:], []byte(`\.`))
		if i < 0 {
			break
		}
		at += i
		if startsLine(at) {
			return at
		}
	}
	if last := len(chunk) - 1; last >= 0 && chunk[last] == '\\' && startsLine(last) {
		return last
	}
	return len(chunk)
}
