package script

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// Next returns the next statement with its semicolon, line comment or psql
// command, or io.EOF. The text is in UTF-8, and a statement's literals are as
// standard_conforming_strings would have them.
func (r *Reader) Next() (string, error) {
	r.skipSpace()
	if !r.need(1) {
		return "", r.err
	}
	if r.sees("--") || r.sees(`\`) {
		return r.line()
	}
	size, err := r.measure(";")
	if err != nil {
		return "", err
	}
	return r.takeStatement(size)
}

func (r *Reader) line() (string, error) {
	for searched := 0; ; {
		if i := bytes.IndexByte(r.window[searched:], '\n'); i >= 0 {
			return r.take(searched + i)
		}
		if searched = len(r.window); searched >= MaxStatement {
			return "", r.tooLong()
		}
		if !r.need(searched + 1) {
			if !errors.Is(r.err, io.EOF) {
				return "", r.err
			}
			return r.take(searched)
		}
	}
}

func (r *Reader) tooLong() error {
	return fmt.Errorf("offset %d: a statement is longer than the limit of %d MB", r.Offset(), MaxStatement>>20)
}

// measure reads through the first of some tokens that stands outside
// parentheses and outside a BEGIN ATOMIC body, and returns the length so far.
func (r *Reader) measure(last ...string) (int, error) {
	var depth, blocks int
	var afterBegin bool
	routine := r.sees("CREATE FUNCTION ") || r.sees("CREATE PROCEDURE ")
	for at := 0; ; {
		kind, size, err := r.tokenAt(at)
		if err != nil {
			return 0, err
		}
		token := r.window[at : at+size]
		if at += size; kind != sqltext.Word && kind != sqltext.Symbol {
			continue
		}
		switch text := string(token); {
		case text == "(":
			depth++
		case text == ")":
			depth--
		case routine && afterBegin && text == "ATOMIC", blocks > 0 && text == "CASE":
			blocks++
		case blocks > 0 && text == "END":
			blocks--
		case depth <= 0 && blocks == 0:
			for _, wanted := range last {
				if text == wanted {
					return at, nil
				}
			}
		}
		afterBegin = string(token) == "BEGIN"
	}
}

// tokenAt reads until a whole token stands at a position in the window.
func (r *Reader) tokenAt(at int) (sqltext.Kind, int, error) {
	for size := 0; ; {
		if at+size >= MaxStatement {
			return 0, 0, r.tooLong()
		}
		// Doubling keeps the work linear however the input arrives.
		if r.need(min(at+2*size+1, MaxStatement)); len(r.window) <= at+size {
			return 0, 0, r.ended(fmt.Sprintf("the statement at offset %d", r.Offset()))
		}
		var kind sqltext.Kind
		kind, size = sqltext.Measure(chars.View(r.window[at:]), r.Escapes)
		if at+size < len(r.window) || r.window[at] == ';' {
			return kind, size, nil
		}
	}
}

func (r *Reader) take(size int) (string, error) {
	text := r.window[:size]
	r.window = r.window[size:]
	return r.Decode(string(text))
}

func (r *Reader) takeStatement(size int) (string, error) {
	statement, err := r.take(size)
	if err != nil || !r.Escapes || !strings.Contains(statement, `\`) {
		return statement, err
	}
	var standard strings.Builder
	for rest := statement; len(rest) > 0; {
		_, size := sqltext.Measure(rest, true)
		if rest[0] == '\'' && strings.IndexByte(rest[:size], '\\') >= 0 {
			standard.WriteByte('E')
		}
		standard.WriteString(rest[:size])
		rest = rest[size:]
	}
	return standard.String(), nil
}

// Decode converts text from the script's encoding.
func (r *Reader) Decode(text string) (string, error) {
	r.env.Encoding = r.Encoding
	return fault.Try(func() string { return r.env.Decode(text) })
}
