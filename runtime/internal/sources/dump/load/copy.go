package load

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/script"
)

func (s *session) copy(sql string) error {
	t := sqltext.NewCursor(sql)[1:]
	if !t.Has("from") {
		s.mayRun(t, "COPY") // of a query, which may be one that changes rows
		return nil
	}
	target := s.receive(t.Name(), sql, true)
	columns := t.Values()
	if !t.Accept("from stdin") {
		s.refuse(target, "a COPY from another file (give that with --table)")
		return nil
	}
	format, err := readCopyOptions(t)
	var b *batch
	if err != nil {
		s.refuse(target, err.Error())
	} else if target != nil {
		b = s.writer.begin(s, target, columns, true)
	}
	if rest, err := s.reader.Line(); err != nil && !errors.Is(err, io.EOF) {
		return err
	} else if !firstToken(rest).Is(";") {
		s.fail(errors.New("COPY's data must start on the next line"))
	}
	s.nextLine++
	firstLine := s.nextLine
	size, err := s.copyRows(b, format)
	s.sizes[target] += size
	s.rows[target] += int64(max(0, s.nextLine-firstLine-1))
	return cmp.Or(err, b.end())
}

// copyRows reads through the end marker, and returns the size of the data.
func (s *session) copyRows(b *batch, format copyFormat) (size int64, _ error) {
	var row []byte
	for {
		line, err := s.reader.Line()
		if errors.Is(err, io.EOF) {
			s.fail(errors.New(`the script is cut short: the line \. never ends this COPY's data`))
			return size, nil
		} else if err != nil {
			return 0, err
		}
		if len(row) == 0 && b != nil {
			s.line = s.nextLine
		}
		s.nextLine++
		line = strings.TrimSuffix(line, "\r")
		if line == `\.` {
			if len(row) > 0 {
				b.add(func() { fault.Check(copyin.ErrOpenQuote) })
			}
			return size, nil
		}
		size += int64(len(line)) + 1
		if b == nil {
			continue
		}
		row = append(row, line...)
		fields, err := format.Split(row)
		if errors.Is(err, copyin.ErrOpenQuote) && len(row) < script.MaxStatement {
			row = append(row, '\n')
			continue
		}
		row = row[:0]
		if format.header {
			format.header = false
			continue
		}
		b.add(func() {
			fault.Check(err)
			b.fromFields(fields)
		})
		if err := b.end(); err != nil {
			return 0, err
		}
	}
}

type copyFormat struct {
	*copyin.Dialect
	header bool
}

// readCopyOptions takes both the list in parentheses and the older words. Its error is a cause for refuse.
func readCopyOptions(t sqltext.Cursor) (format copyFormat, _ error) {
	t = slices.DeleteFunc(slices.Clone(t), func(token sqltext.Token) bool { return token.Is("with", "as", "(", ")", ",", ";", "format") })
	format.Dialect = copyin.NewDialect(copyin.Text)
	if slices.ContainsFunc(t, func(token sqltext.Token) bool { return token.Is("csv", "'csv'") }) {
		format.Dialect = copyin.NewDialect(copyin.CSV)
	}
	var escape byte
	characters := map[string]*byte{"delimiter": &format.Delimiter, "quote": &format.Quote, "escape": &escape}
	for len(t) > 0 {
		switch name := strings.ToLower(t.Take().Value()); {
		case name == "csv", name == "text":
		case name == "header", name == "freeze":
			on := !t.AcceptAny("false", "off", "0", "'false'", "'off'")
			t.AcceptAny("true", "on", "1", "match", "'true'", "'on'")
			format.header = format.header || on && name == "header"
		case name == "null":
			format.Null = t.Take().Value()
		case characters[name] != nil && len(t.Peek().Value()) == 1:
			*characters[name] = t.Take().Value()[0]
		default:
			return format, fmt.Errorf("a COPY with %s", strings.ToUpper(name))
		}
	}
	format.Escape = cmp.Or(escape, format.Quote)
	return format, nil
}
