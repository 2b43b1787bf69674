package copyin

import "bytes"

// FirstRow splits the first row of text or CSV, for callers that look for a
// header. It returns the row's fields, with nil for NULL, and its size with
// its line ending, or zero if data may not hold all of it.
func (d *Dialect) FirstRow(data []byte, atEnd bool) (values [][]byte, size int) {
	q, start := quoting{Dialect: d}, 0
	add := func(end int) {
		var value []byte
		if field := data[start:end]; string(field) != d.Null {
			value, _ = d.unescape(append([]byte{}, field...)) // the scan reports a bad escape
		}
		values, start = append(values, value), end+1
	}
	for i, c := range data {
		switch {
		case q.hides(c):
		case c == d.Delimiter:
			add(i)
		case c == '\r' && i+1 == len(data) && !atEnd:
			return nil, 0
		case c == '\r' || c == '\n':
			add(i)
			if bytes.HasPrefix(data[i:], []byte(crlf)) {
				return values, i + 2
			}
			return values, i + 1
		}
	}
	if !atEnd || len(data) == 0 {
		return nil, 0
	}
	add(len(data))
	return values, len(data)
}
