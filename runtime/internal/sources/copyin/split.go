package copyin

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/marks"
)

// window is the index of part of a block.
type window struct {
	words []marks.Word // with a spare one at the end
	start uint32
	// plainFrom is a position from which, to the window's end, no byte calls for unescaping or validation.
	plainFrom uint32
}

// splitter finds the rows in a block of text or CSV.
type splitter struct {
	*block
	quoting quoting
	// breaks starts with the position before the first row not yet found.
	breaks []uint32
	ends   int    // CRs and LFs, hidden or not, from that row on
	line   uint32 // of that row
}

// maxCarried is the most breaks that an unfinished row takes to the next
// window: enough to tell that it has too many fields.
func maxCarried(width int) int { return width + 4 }

// splitLines delivers a block of text or CSV.
func (w *worker) splitLines() error {
	b := &w.block
	s := splitter{block: b, quoting: quoting{Dialect: &b.Dialect}, breaks: append(w.breaks[:0], lead-1)}
	w.window.plainFrom = lead
	for at := lead; at < len(b.data); at += w.windowSize {
		end := min(at+w.windowSize, len(b.data))
		s.index(&w.window, at, end)
		var rowErr error
		rows, used := s.regularRows(w.found[:0])
		if used < 0 {
			rows, used, rowErr = s.irregularRows(w.found[:0])
		}
		for len(rows) > 0 {
			batch := rows[:min(len(rows), w.batchSize)]
			if err := w.deform(w.extract(batch, s.breaks)); err != nil {
				return err
			}
			rows = rows[len(batch):]
		}
		if rowErr != nil {
			return rowErr
		}
		s.carry(used, end)
	}
	return nil
}

// index adds the breaks of a window.
func (s *splitter) index(w *window, start, end int) {
	data, q := s.data[start:end], &s.quoting
	words, summary := marks.Classify(w.words, data, s.Delimiter, s.escape())
	switch {
	case !summary.Escapes && !q.quoted && !q.escaped:
	case s.Format == Text:
		q.escaped = marks.HideEscaped(words, q.escaped)
	case s.Quote == s.Escape:
		q.quoted = marks.HideQuoted(words, q.quoted)
	default:
		for i, c := range data {
			if q.hides(c) {
				words[i/marks.WordSize].Breaks &^= 1 << (i % marks.WordSize)
			}
		}
	}
	w.start = uint32(start)
	if summary.Escapes || summary.Unusual {
		w.plainFrom = uint32(end)
	}
	s.breaks = marks.AppendBreaks(s.breaks, words, w.start)
	s.ends += summary.Ends
}

// regularRows is the fast way to find rows, for a window where each is one
// line with the right number of fields. It returns them and the number of
// breaks that they use, which is negative if the window is not like that.
func (s *splitter) regularRows(rows []row) ([]row, int) {
	data, breaks, newline := s.data, s.breaks, s.ending.last()
	twoBytes := s.ending == crlf
	stride := len(s.names) + len(s.ending) - 1
	// Lines of these sizes, with their endings, may not be rows.
	empty, suspect := uint32(stride), uint32(len(s.Header)+len(s.ending))
	if s.Format == Text {
		suspect = uint32(len(endMarker) + len(s.ending))
	}
	used, line := 0, s.line
	for ; len(s.names) > 0 && used+stride < len(breaks); used += stride {
		end := breaks[used+stride]
		size := end - breaks[used]
		if data[end] != newline || twoBytes && (breaks[used+stride-1] != end-1 || data[end-1] != '\r') ||
			size == empty || size == suspect && s.isNotRow(data[breaks[used]+1:end+1-uint32(len(s.ending))]) {
			return nil, -1
		}
		rows = append(rows, row{start: uint32(used), line: line})
		line++
	}
	// Any other line end would be inside one of these rows, or after them.
	if len(rows)*len(s.ending) != s.ends {
		return nil, -1
	}
	s.line = line
	return rows, used
}

func (s *splitter) isNotRow(line []byte) bool {
	return s.Format == Text && string(line) == endMarker || s.Header != "" && string(line) == s.Header
}

// irregularRows is regularRows for any window. Its error is that of the row
// after those that it returns.
func (s *splitter) irregularRows(rows []row) ([]row, int, error) {
	used := 0
	for i := 1; i < len(s.breaks); i++ {
		end := s.breaks[i]
		if s.data[end] == s.Delimiter {
			continue
		}
		count, found := i-used, ending(s.data[end:end+1])
		if found == cr && s.ending != cr && s.data[end+1] == '\n' {
			found, i = crlf, i+1
			if i == len(s.breaks) {
				break
			}
		}
		current, line := row{start: uint32(used), line: s.line}, s.data[s.breaks[used]+1:end]
		if isRow, err := s.checkLine(line, count, found); err != nil {
			return rows, used, s.failAt(s.place(current), err)
		} else if isRow {
			rows = append(rows, current)
		}
		s.line += 1 + uint32(bytes.Count(line, []byte{s.ending.last()}))
		used = i
	}
	return rows, used, nil
}

// checkLine reports whether a line of count fields is a row.
func (s *splitter) checkLine(line []byte, count int, found ending) (bool, error) {
	width := len(s.names)
	switch {
	case found != s.ending && (s.Format == Text || found == cr || s.ending == cr):
		return false, s.endingError(found)
	case s.Format == Text && string(line) == endMarker:
		return false, errAfterMarker
	case s.isNotRow(line):
		return false, errors.New("the header appears again among the rows: remove it")
	case s.Stray != nil && (count != width || len(line) == count-1) && s.Stray(line):
		return false, nil
	case count < width:
		return false, fmt.Errorf("%w (found %d of %d fields, separated by %q)",
			formatError(`missing data for column "%s"`, s.names[count]), count, width, s.Delimiter)
	case count > width && len(line) > 0:
		return false, fmt.Errorf("%w (expected %d fields, separated by %q)",
			formatError("extra data after last expected column"), width, s.Delimiter)
	}
	return true, nil
}

func (s *splitter) endingError(found ending) error {
	kind, character := "literal", "carriage return"
	if s.Format == CSV {
		kind = "unquoted"
	}
	if found == lf {
		character = "newline"
	}
	return fmt.Errorf("%w (the first row ends in %q)", formatError("%s %s found in data", kind, character), s.ending)
}

// carry drops the breaks that rows have used, after a window that ends at end.
func (s *splitter) carry(used, end int) {
	rest := s.breaks[used:]
	if used > 0 {
		unfinished := s.data[rest[0]+1 : end]
		s.ends = bytes.Count(unfinished, []byte(lf)) + bytes.Count(unfinished, []byte(cr))
	}
	if limit := maxCarried(len(s.names)); len(rest) > limit {
		rest[limit-1] = rest[len(rest)-1] // which may be half of a line ending
		rest = rest[:limit]
	}
	s.breaks = s.breaks[:copy(s.breaks, rest)]
}
