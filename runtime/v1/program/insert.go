package program

import (
	"bytes"
	"fmt"
	"io"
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
	doubled := bytes.ReplaceAll(bytes.ReplaceAll(value, []byte(`'`), []byte(`''`)), []byte(`\`), []byte(`\\`))
	escaped := printable.Append(nil, bytes.ReplaceAll(doubled, []byte("\v"), []byte(`\x0b`)))
	if bytes.IndexByte(escaped, '\\') >= 0 {
		dst = append(dst, 'E')
	}
	return append(append(append(dst, '\''), escaped...), '\'')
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
