package program

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type format uint8

const (
	tableFormat format = iota
	csvFormat
	jsonFormat
	copyFormat
	// These go only with -o and --into.
	insertFormat
	parquetFormat
	arrowFormat
)

var formatNames = []string{"table", "csv", "json", "copy", "insert", "parquet", "arrow"}

// writeSize is how much output gathers before it is written.
const writeSize = 64 << 10

// Output prints a query's rows. It is for one goroutine, which gives it every
// column of a row in order and then calls EndRow. It raises write errors.
type Output struct {
	style
	buffer  []byte
	column  int
	rows    int64 // until the first, the header is held back
	scratch []byte

	// A part has these in place of a writer.
	whole  *Output
	divert func(text []byte)

	writer                 io.Writer
	table                  *textTable   // lays out the rows of the table format
	end                    func() error // of a file that needs one
	parts                  []*Output
	partRows               atomic.Int64
	partsMutex, writeMutex sync.Mutex
	_                      [128]byte // keeps the next worker's part off these cache lines
}

// style is how rows are formatted.
type style struct {
	format   format
	prefixes []string   // what goes before each column's value
	ending   string     // of a row
	null     string     // a NULL's text
	special  *[256]bool // the bytes for which a value may need escaping
	suspects suspects
}

func newOutput(writer io.Writer, format format, columns []Column) *Output {
	o := &Output{style: style{format: format, ending: "\n", special: new([256]bool)}, writer: writer}
	separator, special := "", ""
	switch format {
	case copyFormat:
		separator, special, o.null = "\t", "\\\b\t\n\v\f\r", copyin.NullField
	case csvFormat:
		separator, special = ",", ",\"\n\r"
	case jsonFormat:
		special, o.null, o.ending = "\n\r", "null", "}\n"
		if len(columns) == 0 {
			o.ending = "{}\n"
		}
	case tableFormat:
		separator, o.table = cellSeparator, newTextTable(columns)
	case insertFormat:
		separator, special, o.null, o.ending = ", ", `'\`, "NULL", ");\n"
	case parquetFormat, arrowFormat: // these are made of the copy format
	}
	if format == tableFormat || format == insertFormat {
		for c := range o.special {
			o.special[c] = c < ' ' || c > '~'
		}
	}
	for _, c := range []byte(special) {
		o.special[c] = true
	}
	o.suspects = newSuspects(o.special)
	for i, column := range columns {
		switch {
		case format == jsonFormat:
			o.prefixes = append(o.prefixes, string(chars.AppendJSON([]byte{"{,"[min(i, 1)]}, column.Name))+":")
		case i == 0:
			o.prefixes = append(o.prefixes, "")
		default:
			o.prefixes = append(o.prefixes, separator)
		}
	}
	if format == csvFormat || format == tableFormat {
		o.header(columns)
	}
	return o
}

func (o *Output) header(columns []Column) {
	for _, column := range columns {
		start := o.beginField()
		o.buffer = append(o.buffer, column.Name...)
		o.escape(start)
	}
	o.buffer, o.column = append(o.buffer, o.ending...), 0
}

// Field prints the next column's value.
func Field[T any](o *Output, env *eval.Env, t *codec.Type[T], v T) {
	start := o.beginField()
	switch {
	case o.format == insertFormat:
		o.buffer = t.Append(env, o.buffer, v)
		o.quoteLiteral(start)
		return
	case o.format != jsonFormat:
		o.buffer = t.Append(env, o.buffer, v)
	case t.AppendJSON != nil:
		o.buffer = t.AppendJSON(env, o.buffer, v)
	default:
		o.scratch = t.Append(env, o.scratch[:0], v)
		o.buffer = chars.AppendJSON(o.buffer, unsafe.String(unsafe.SliceData(o.scratch), len(o.scratch)))
		return
	}
	o.escape(start)
}

// Number is Field for an integer or a numeric, whose text needs no escaping.
func Number[T any](o *Output, env *eval.Env, t *codec.Type[T], v T) {
	start := o.beginField()
	if o.format == jsonFormat {
		o.buffer = t.AppendJSON(env, o.buffer, v)
		return
	}
	o.buffer = t.Append(env, o.buffer, v)
	if o.format == insertFormat && o.buffer[len(o.buffer)-1] > '9' { // NaN or an infinity
		o.quoteLiteral(start)
	}
}

// Integer is Number with fewer calls.
func (o *Output) Integer(v int64) {
	o.beginField()
	o.buffer = numtext.AppendInt(o.buffer, v)
}

// Null prints a NULL as the next column's value.
func (o *Output) Null() {
	o.beginField()
	o.buffer = append(o.buffer, o.null...)
}

// EndRow ends a row.
func (o *Output) EndRow() {
	o.punctuate(o.ending)
	o.column = 0
	o.rows++
	switch {
	case len(o.buffer) < writeSize:
	case o.whole != nil:
		o.passOn()
	default:
		o.write()
	}
}

// Flush writes the rows so far. It is called between rows, before waiting for more.
func (o *Output) Flush() {
	if o.rowCount() > 0 && len(o.buffer) > 0 && (o.table == nil || o.table.impatient()) {
		o.write()
	}
}

// finish ends the output of a query that succeeded.
func (o *Output) finish() error {
	return fault.Catch(func() {
		o.write()
		if o.table != nil {
			o.send(o.table.footer())
		}
		if o.end != nil {
			fault.Check(o.end())
		}
	})
}

func (o *Output) write() {
	o.show(o.buffer)
	o.buffer = o.buffer[:0]
}

func (o *Output) show(rows []byte) {
	if o.table != nil {
		o.table.layOut(rows, o.send)
	} else {
		o.send(rows)
	}
}

func (o *Output) send(text []byte) {
	_, err := o.writer.Write(text)
	fault.Check(err)
}

func (o *Output) beginField() (start int) {
	o.punctuate(o.prefixes[o.column])
	o.column++
	return len(o.buffer)
}

// punctuate appends text that is mostly too short to be worth a call to copy it.
func (o *Output) punctuate(text string) {
	if len(text) == 1 {
		o.buffer = append(o.buffer, text[0])
	} else if text != "" {
		o.buffer = append(o.buffer, text...)
	}
}

// escape rewrites the value at the end of the buffer, if the format needs it.
func (o *Output) escape(start int) {
	value, special := o.buffer[start:], o.special
	if len(value) <= len(`\.`) && o.format == csvFormat && (len(value) == 0 || len(o.prefixes) == 1 && string(value) == `\.`) {
		o.rewrite(start) // unquoted, these mean NULL and the end of the data
		return
	}
	for _, c := range o.suspects.skipPlain(value) {
		if special[c] {
			o.rewrite(start)
			return
		}
	}
}

func (o *Output) rewrite(start int) {
	o.scratch = append(o.scratch[:0], o.buffer[start:]...)
	dst := slices.Grow(o.buffer[:start], len(o.scratch))
	switch o.format {
	case csvFormat:
		o.buffer = chars.AppendQuoted(dst, o.scratch)
	case jsonFormat: // a json value keeps its own white space
		for i, c := range o.scratch {
			if o.special[c] {
				o.buffer[start+i] = ' '
			}
		}
	case tableFormat:
		o.buffer = printable.Append(dst, o.scratch)
	case copyFormat:
		o.buffer = appendEscaped(dst, o.scratch, o.special)
	case insertFormat, parquetFormat, arrowFormat: // they do not come here
	}
}

func appendEscaped(dst, value []byte, special *[256]bool) []byte {
	const letters = "btnvfr"
	for _, c := range value {
		switch {
		case !special[c]:
			dst = append(dst, c)
		case c == '\\':
			dst = append(dst, c, c)
		default:
			dst = append(dst, '\\', letters[c-'\b'])
		}
	}
	return dst
}
