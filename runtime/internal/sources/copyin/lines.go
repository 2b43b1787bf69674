package copyin

import (
	"bytes"
	"errors"
)

// endMarker is the line that ends data in the text format.
const endMarker = `\.`

var errAfterMarker = formatError(`data follows the end-of-copy marker \.`)

// ending is a style of line ending. The first row fixes it.
type ending string

const (
	lf   ending = "\n"
	crlf ending = "\r\n"
	cr   ending = "\r"
)

func (e ending) last() byte { return e[len(e)-1] }

// quoting follows quotes or backslashes a byte at a time.
type quoting struct {
	*Dialect
	quoted, escaped bool
}

// hides takes the next byte, and reports whether it is data even if it looks
// like a delimiter or a line end.
func (q *quoting) hides(c byte) bool {
	escaped := q.escaped
	q.escaped = false
	switch {
	case q.Format == Text:
		q.escaped = c == '\\' && !escaped
		return escaped
	case escaped:
	case c == q.Quote:
		q.quoted = !q.quoted
	case c == q.Escape:
		q.escaped = q.quoted
	}
	return q.quoted
}

// lineCutter is the cutter of text and CSV.
type lineCutter struct {
	quoting // as of seen
	seen    int
	ending  ending
	marked  bool
	warn    func(message string)
}

func (c *lineCutter) cut(data []byte) (cut, error) {
	if c.marked {
		if len(bytes.TrimSpace(data)) > 0 {
			return cut{}, errAfterMarker
		}
		return cut{used: len(data)}, nil
	}
	if c.ending == "" && !c.findEnding(data) {
		return cut{}, nil
	}
	end := c.lastBoundary(data)
	c.seen = len(data) - end
	found := cut{rows: end, used: end, ending: c.ending}
	if c.Format == Text {
		if rows, ok := bytes.CutSuffix(bytes.TrimRight(data[:end], "\r\n"), []byte(endMarker)); ok && c.atBoundary(rows) {
			found.rows, c.marked = len(rows), true
		}
	}
	found.lines = int64(bytes.Count(data[:found.rows], []byte{c.ending.last()}))
	return found, nil
}

// findEnding looks for the end of the first row.
func (c *lineCutter) findEnding(data []byte) bool {
	for ; c.seen < len(data) && c.ending == ""; c.seen++ {
		switch b := data[c.seen]; {
		case c.hides(b):
		case b == '\n':
			c.ending = lf
		case b != '\r':
		case c.seen+1 == len(data):
			return false
		case data[c.seen+1] == '\n':
			c.ending = crlf
		default:
			c.ending = cr
		}
	}
	if c.ending != "" {
		c.seen = 0
	}
	return c.ending != ""
}

// lastBoundary returns the end of the last whole row, or zero.
func (c *lineCutter) lastBoundary(data []byte) int {
	newline, end := c.ending.last(), 0
	switch {
	case c.Format == Text:
		for end = len(data); end > c.seen; end-- {
			if data[end-1] == newline && !endsInEscape(data[:end-1]) {
				return end
			}
		}
		return 0
	case c.Quote == c.Escape:
		c.quoted = c.quoted != (bytes.Count(data[c.seen:], []byte{c.Quote})%2 == 1)
		quoted := c.quoted
		for end = len(data); end > c.seen; end-- {
			if data[end-1] == newline && !quoted {
				return end
			}
			quoted = quoted != (data[end-1] == c.Quote)
		}
		return 0
	}
	for i := c.seen; i < len(data); i++ {
		if !c.hides(data[i]) && data[i] == newline {
			end = i + 1
		}
	}
	return end
}

// atBoundary reports whether text is whole rows.
func (c *lineCutter) atBoundary(text []byte) bool {
	last := len(text) - 1
	return last < 0 || text[last] == c.ending.last() && !endsInEscape(text[:last])
}

func endsInEscape(text []byte) bool { return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1 }

func (c *lineCutter) finish(rest []byte) (string, error) {
	line, endsInCR := bytes.CutSuffix(rest, []byte(cr))
	switch {
	case c.marked:
		return "", nil
	case c.ending == "" && c.seen < len(rest):
		// findEnding is waiting to see what follows a CR.
		return "\n", nil
	case len(rest) == 0:
		return "", nil
	case c.quoted:
		return "", formatError("unterminated CSV quoted field")
	case c.Format == Text && endsInEscape(rest):
		return "", errors.New("the data is cut short after a backslash")
	case c.Format == Text && string(line) != endMarker:
		c.warn("the last line has no line ending, so the file may be cut short")
	}
	if c.ending == "" || c.ending == crlf && endsInCR {
		return "\n", nil
	}
	return string(c.ending), nil
}

func (c *lineCutter) whyLong() string {
	if c.quoted {
		return " (or a quote that opens in this row is never closed)"
	}
	return ""
}
