package program

import (
	"bytes"
	"fmt"
)

// expandIf has the table format show each column on a line of its own, as psql's \x does.
func (o *Output) expandIf(wanted bool) {
	if o.table != nil {
		o.table.expanded = wanted
	}
}

// appendRecord is appendRow for an expanded table. The first line is the header.
func (t *textTable) appendRecord(line []byte) {
	if t.lines > 0 {
		t.text = fmt.Appendf(t.text, "-[ RECORD %d ]", t.lines)
		t.repeat('-', t.nameWidth)
		t.text = append(t.text, '\n')
	}
	for i := range t.columns {
		var cell []byte
		cell, line = nextCell(line)
		if t.lines == 0 {
			t.names, t.nameWidth = append(t.names, bytes.Clone(cell)), max(t.nameWidth, displayWidth(cell))
			continue
		}
		t.text = append(t.text, t.names[i]...)
		t.repeat(' ', t.nameWidth-displayWidth(t.names[i]))
		t.text = fmt.Appendf(t.text, " | %s\n", cell)
	}
}
