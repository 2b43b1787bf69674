package export

import (
	"io"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

const (
	csvFormat = "csv"
	writeSize = 64 << 10
)

// csvFile is what COPY writes with (FORMAT csv, HEADER).
type csvFile struct {
	mutex   sync.Mutex
	to      io.Writer
	width   int
	workers []*csvLines
}

// csvLines is one worker's rows that are yet to be written.
type csvLines struct {
	text, scratch []byte
	_             [128]byte // keeps the next worker off these cache lines
}

func newCSV(t *whole.Table, to io.Writer, workers int) (encoding, error) {
	f, header := &csvFile{to: to, width: len(t.Columns), workers: make([]*csvLines, workers)}, new(csvLines)
	for i, column := range t.Columns {
		start := header.beginField(i)
		header.text = append(header.text, column.Name...)
		header.quote(start, f.width)
	}
	header.text = append(header.text, '\n')
	return f, f.write(header)
}

func (f *csvFile) Worker(id int) func(*whole.Rows) {
	if f.workers[id] == nil {
		f.workers[id] = new(csvLines)
	}
	lines := f.workers[id]
	return func(rows *whole.Rows) {
		for rows.Next() {
			for i := range f.width {
				if start := lines.beginField(i); !rows.Null(i) {
					lines.text = rows.AppendText(lines.text, i)
					lines.quote(start, f.width)
				}
			}
			if lines.text = append(lines.text, '\n'); len(lines.text) >= writeSize {
				fault.Check(f.write(lines))
			}
		}
	}
}

func (f *csvFile) finish() error {
	for _, lines := range f.workers {
		if lines == nil {
			continue
		}
		if err := f.write(lines); err != nil {
			return err
		}
	}
	return nil
}

func (f *csvFile) write(lines *csvLines) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	_, err := f.to.Write(lines.text)
	lines.text = lines.text[:0]
	return err
}

func (l *csvLines) beginField(i int) (start int) {
	if i > 0 {
		l.text = append(l.text, ',')
	}
	return len(l.text)
}

var special = [256]bool{',': true, '"': true, '\n': true, '\r': true}

// quote rewrites the last value if it needs quotes. Without them, an empty one is NULL, and a lone \. ends the data.
func (l *csvLines) quote(start, width int) {
	value := l.text[start:]
	needed := len(value) == 0 || width == 1 && string(value) == `\.`
	for i := 0; i < len(value) && !needed; i++ {
		needed = special[value[i]]
	}
	if needed {
		l.scratch = append(l.scratch[:0], value...)
		l.text = chars.AppendQuoted(l.text[:start], l.scratch)
	}
}
