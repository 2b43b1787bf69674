package program

import (
	"bytes"
	"fmt"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	// cellSeparator is in no cell, since control characters are escaped.
	cellSeparator = "\x00"

	// maxPadding keeps one huge value from widening every row.
	maxPadding = 200
	// patience is how long the first rows wait for others to be measured with.
	patience = 500 * time.Millisecond
)

// textTable aligns rows as psql does. To stream, it measures one buffer of
// rows at a time, and a column widens when later rows need it to.
type textTable struct {
	columns      []Column
	widths       []int
	lines        int64 // laid out so far, with the header
	waitingSince time.Time
	text         []byte

	expanded  bool
	names     [][]byte // of an expanded table's columns, escaped
	nameWidth int
}

func newTextTable(columns []Column) *textTable {
	return &textTable{columns: columns, widths: make([]int, len(columns))}
}

// impatient reports whether rows should be shown even though more may follow soon.
func (t *textTable) impatient() bool {
	if t.waitingSince.IsZero() {
		t.waitingSince = time.Now()
	}
	return t.lines > 0 || time.Since(t.waitingSince) >= patience
}

// layOut sends lines of separated cells as aligned text.
func (t *textTable) layOut(lines []byte, send func([]byte)) {
	for line := range bytes.Lines(lines) {
		for i := range t.columns {
			var cell []byte
			cell, line = nextCell(line)
			t.widths[i] = max(t.widths[i], min(displayWidth(cell), maxPadding))
		}
	}
	for line := range bytes.Lines(lines) {
		if t.expanded {
			t.appendRecord(line)
		} else {
			t.appendRow(line)
		}
		t.lines++
		if t.lines == 1 && !t.expanded {
			t.appendRule()
		}
		if len(t.text) >= writeSize {
			send(t.text)
			t.text = t.text[:0]
		}
	}
	send(t.text)
	t.text = t.text[:0]
}

func nextCell(line []byte) (cell, rest []byte) {
	cell, rest, _ = bytes.Cut(line, []byte(cellSeparator))
	return bytes.TrimSuffix(cell, []byte("\n")), rest
}

func (t *textTable) appendRow(line []byte) {
	for i, column := range t.columns {
		var cell []byte
		cell, line = nextCell(line)
		before, padding := 0, max(t.widths[i]-displayWidth(cell), 0)
		if t.lines == 0 {
			before = padding / 2
		} else if column.RightAlign {
			before = padding
		}
		t.repeat(' ', 1+before)
		t.text = append(t.text, cell...)
		if i < len(t.columns)-1 {
			t.repeat(' ', 1+padding-before)
			t.text = append(t.text, '|')
		}
	}
	t.text = append(t.text, '\n')
}

func (t *textTable) appendRule() {
	for i, cells := range t.widths {
		t.repeat('+', min(i, 1))
		t.repeat('-', cells+2)
	}
	t.text = append(t.text, '\n')
}

func (t *textTable) repeat(c byte, count int) {
	for range count {
		t.text = append(t.text, c)
	}
}

func (t *textTable) footer() []byte {
	if rows := t.lines - 1; rows != 1 {
		return fmt.Appendf(nil, "(%d rows)\n", rows)
	}
	return []byte("(1 row)\n")
}

// displayWidth counts the terminal cells that text takes.
func displayWidth(text []byte) int {
	cells := 0
	for _, r := range string(text) {
		if r < utf8.RuneSelf {
			cells++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells += 2
		} else if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
			cells++
		}
	}
	return cells
}
