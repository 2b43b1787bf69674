package program

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// newInsertOutput prints a statement on a line for each row. They mean the same under any
// standard_conforming_strings, and OVERRIDING keeps the values of identity columns.
func newInsertOutput(to io.Writer, table sqltext.Name, columns []Column) *Output {
	var names []string
	for _, column := range columns {
		names = append(names, printableName(column.Name))
	}
	target := printableName(table.Name)
	if table.Schema != "" {
		target = printableName(table.Schema) + "." + target
	}
	o := newOutput(to, insertFormat, columns)
	o.prefixes[0] = "INSERT INTO " + target + " (" + strings.Join(names, ", ") + ") OVERRIDING SYSTEM VALUE VALUES ("
	o.buffer = append(o.buffer, "SET client_encoding = 'UTF8';\n"...)
	return o
}

func isPrintable(text string) bool { return string(printable.Append(nil, []byte(text))) == text }

// printableName is a name as SQL, with Unicode escapes for what could steer a terminal.
func printableName(name string) string {
	if isPrintable(name) {
		return sqltext.Identifier(name)
	}
	var escaped []byte
	for _, c := range name {
		if c == '\\' || !isPrintable(string(c)) {
			escaped = fmt.Appendf(escaped, `\%04X`, c)
		} else {
			escaped = append(escaped, string(c)...)
		}
	}
	return "U&" + sqltext.Quote(string(escaped))
}

// appendLiteral appends a string constant. Package printable's escapes are those of E”, but for \v.
func appendLiteral(dst, value []byte) []byte {
	start := len(dst)
	dst = append(dst, "E'"...)
	for i := bytes.IndexAny(value, "'\\\v"); i >= 0; i = bytes.IndexAny(value, "'\\\v") {
		if dst = printable.Append(dst, value[:i]); value[i] == '\v' {
			dst = append(dst, `\x0b`...)
		} else {
			dst = append(dst, value[i], value[i])
		}
		value = value[i+1:]
	}
	if dst = append(printable.Append(dst, value), '\''); bytes.IndexByte(dst[start:], '\\') < 0 {
		return slices.Delete(dst, start, start+len("E"))
	}
	return dst
}

// quoteLiteral quotes the value at the end of the buffer.
func (o *Output) quoteLiteral(start int) {
	o.scratch = append(o.scratch[:0], o.buffer[start:]...)
	for _, c := range o.suspects.skipPlain(o.scratch) {
		if o.special[c] {
			o.buffer = appendLiteral(o.buffer[:start], o.scratch)
			return
		}
	}
	o.buffer = append(append(append(o.buffer[:start], '\''), o.scratch...), '\'')
}
