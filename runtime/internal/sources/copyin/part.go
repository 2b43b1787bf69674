package copyin

import (
	"io"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Format is one of COPY's formats.
type Format uint8

// The formats.
const (
	Text Format = iota
	CSV
	Binary
)

// Signature is how binary COPY data starts.
const Signature = "PGCOPY\n\377\r\n\000"

// Part is the COPY data of one relation.
type Part struct {
	// Data ends where the rows do: only blank lines may follow a `\.` line.
	// It must fail, not end, if it knows that it was cut short.
	Data io.Reader
	// Close, if set, is called once, when no Read is in progress and before
	// the next part is asked for.
	Close func() error

	// File and Table name the data in errors. Table defaults to the request's.
	File  string
	Table table.Name
	// FirstLine is the line of File at which Data starts. If it is zero,
	// errors count rows instead.
	FirstLine int64

	// Columns names the fields of a row; those that the table lacks are passed
	// over. Nil means the table's columns, less the generated ones.
	Columns []string
	// Encoding is that of text and CSV data.
	Encoding eval.Encoding
	// Dialect is nil for the text format with its default options.
	Dialect *Dialect
}

// Dialect says how rows are written. Binary data needs only the Format.
type Dialect struct {
	Format        Format
	Delimiter     byte
	Null          string
	Quote, Escape byte
	// ForceNotNull and ForceNull name columns, as COPY's options do.
	ForceNotNull, ForceNull []string
	// DateOrder replaces the request's, unless it is nil.
	DateOrder *eval.DateOrder

	// Tidier, if set, is asked once about each wanted column, and may return nil.
	Tidier func(column *table.Expected) Tidy
	// Advise, if set, may return a remedy to add to the error for a field.
	Advise func(column *table.Expected, field string) string
	// NullWord, if set, is told of a field of a nullable text column that is
	// NULL or \N without quotes, and so may not have been meant as text.
	NullWord func(column *table.Expected, field string)
	// Stray, if set, picks out lines that are not rows. It is asked about
	// those with the wrong number of fields or with nothing but delimiters.
	Stray func(line []byte) bool
	// Header, if set, is a line that is an error among the rows.
	Header string
}

// Tidy rewrites a field in place into its type's input syntax, never
// lengthening it, or says why it cannot be trusted.
type Tidy func(field []byte) ([]byte, error)

// NewDialect returns a format with COPY's default options.
func NewDialect(format Format) *Dialect {
	if format == CSV {
		return &Dialect{Format: CSV, Delimiter: ',', Quote: '"', Escape: '"'}
	}
	return &Dialect{Format: format, Delimiter: '\t', Null: NullField}
}

// NullField is a NULL in the text format.
const NullField = `\N`

// AppendField appends a value as a field of the text format, for callers that
// make COPY data of other rows. A tab goes between fields and a newline after them.
func AppendField[T string | []byte](dst []byte, value T) []byte {
	plain := 0
	for i := range len(value) {
		if letter := escapeLetters[value[i]]; letter != 0 {
			dst = append(append(dst, value[plain:i]...), '\\', letter)
			plain = i + 1
		}
	}
	return append(dst, value[plain:]...)
}

var escapeLetters = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}
