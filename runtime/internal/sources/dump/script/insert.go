package script

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
)

const (
	insertInto = "INSERT INTO "
	inInsert   = "an INSERT statement"
	// rewriteSize is how much COPY text is made at a time.
	rewriteSize = 128 << 10
)

// insertReader rewrites a run of INSERT statements as COPY text, a piece at a
// time, so that no statement or value is ever held whole.
type insertReader struct {
	script *Reader
	head   string // up to VALUES, and the same in every statement
	empty  bool   // the statements say DEFAULT VALUES

	state    insertState
	fields   int // written in this row
	newlines int // after the last statement

	text []byte
	sent int
	err  error
}

type insertState uint8

const (
	atStatement insertState = iota
	atValue
	inLiteral
	afterValue
)

func (r *Reader) insertRows() (Rows, error) {
	size, err := r.measure("VALUES")
	if err != nil {
		return Rows{}, err
	}
	in := &insertReader{script: r, head: string(r.window[:size])}
	head, err := r.Decode(in.head)
	if err != nil {
		return Rows{}, err
	}
	tokens := sqltext.NewCursor(head[len(insertInto):])
	columns := columnList(&tokens)
	tokens.Accept("overriding system value")
	in.empty = tokens.Accept("default")
	if !tokens.Accept("values") {
		return Rows{}, fmt.Errorf("offset %d: only INSERT ... VALUES, as pg_dump writes it, can be read", r.Offset())
	}
	return Rows{in, columns, Insert}, nil
}

func (in *insertReader) Read(p []byte) (int, error) {
	if in.sent == len(in.text) {
		in.text, in.sent = in.text[:0], 0
		// Rows in hand go out before a wait for more input.
		for in.err == nil && len(in.text) < rewriteSize && (len(in.text) == 0 || len(in.script.window) > 1) {
			in.err = in.step()
		}
		if len(in.text) == 0 {
			return 0, in.err
		}
	}
	n := copy(p, in.text[in.sent:])
	in.sent += n
	return n, nil
}

func (in *insertReader) step() error {
	switch in.state {
	case atStatement:
		return in.startStatement()
	case atValue:
		return in.value()
	case inLiteral:
		return in.literal()
	default:
		return in.endValue()
	}
}

func (in *insertReader) startStatement() error {
	r := in.script
	in.newlines = r.skipSpace()
	switch {
	case r.accept(in.head):
	case r.sees(insertInto):
		return r.unexpected("the data of another table or other columns")
	default:
		return io.EOF // whoever reads on finds out if this is the proper end
	}
	if in.empty {
		return in.endStatement()
	}
	return in.startRow()
}

func (in *insertReader) startRow() error {
	in.script.skipSpace()
	if !in.script.accept("(") {
		return in.script.unexpected(inInsert)
	}
	in.state, in.fields = atValue, 0
	return nil
}

func (in *insertReader) value() error {
	r := in.script
	r.skipSpace()
	if !r.need(1) {
		return r.ended(inInsert)
	}
	in.state = afterValue
	c := r.window[0]
	if c == 'D' && r.accept("DEFAULT") {
		return nil // a generated column, which COPY data leaves out
	}
	in.fields++
	if in.fields > 1 {
		in.text = append(in.text, '\t')
	}
	switch {
	case '0' <= c && c <= '9' || c == '-':
		return in.number()
	case r.accept("'"), r.accept("B'"):
		in.state = inLiteral
	case r.accept("NULL"):
		in.text = append(in.text, copyin.NullField...)
	case r.accept("true"), r.accept("false"):
		in.text = append(in.text, c)
	default:
		return r.unexpected(inInsert)
	}
	return nil
}

func numberLength(text []byte) (n int) {
	for n < len(text) && ('0' <= text[n] && text[n] <= '9' || strings.IndexByte(".-+eE", text[n]) >= 0) {
		n++
	}
	return n
}

// maxNumber is more than the digits of the longest numeric.
const maxNumber = 1 << 18

func (in *insertReader) number() error {
	r := in.script
	size := numberLength(r.window)
	for size == len(r.window) && size < maxNumber && r.need(size+1) {
		size += numberLength(r.window[size:])
	}
	in.text = append(in.text, r.window[:size]...)
	r.window = r.window[size:]
	return nil
}

// literal rewrites the next piece of a quoted value.
func (in *insertReader) literal() error {
	r := in.script
	if !r.need(1) {
		return r.ended(inInsert)
	}
	piece := r.window[:min(len(r.window), rewriteSize)]
	if i := bytes.IndexByte(piece, '\''); i >= 0 {
		piece = piece[:i]
	}
	if r.Escapes {
		piece, _, _ = bytes.Cut(piece, []byte(`\`))
	}
	in.text = copyin.AppendField(in.text, piece)
	r.window = r.window[len(piece):]
	switch {
	case r.accept("''"):
		in.text = append(in.text, '\'')
	case r.accept("'"):
		in.state = afterValue
	case r.Escapes && r.accept(`\\`):
		in.text = append(in.text, `\\`...)
	case r.Escapes && r.sees(`\`):
		return r.unexpected(inInsert)
	}
	return nil
}

func (in *insertReader) endValue() error {
	r := in.script
	switch {
	case r.accept(","):
		in.state = atValue
		return nil
	case r.accept("),"):
		in.text = append(in.text, '\n')
		return in.startRow()
	case r.accept(")"):
		return in.endStatement()
	}
	return r.unexpected(inInsert)
}

func (in *insertReader) endStatement() error {
	r := in.script
	if !r.accept(";") && !r.accept(" ON CONFLICT DO NOTHING;") {
		return r.unexpected(inInsert)
	}
	in.text, in.state = append(in.text, '\n'), atStatement
	return nil
}
