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
		return r.line("\r\n")
	}
	size, err := r.measure("")
	if err != nil {
		return "", err
	}
	return r.takeStatement(size)
}

// Rest returns what Next found to be cut short. psql takes it for a statement.
func (r *Reader) Rest() (string, error) { return r.takeStatement(len(r.window)) }

// Space consumes white space, and returns it.
func (r *Reader) Space() string {
	var space []byte
	for r.need(1) && sqltext.IsSpace(r.window[0]) {
		space, r.window = append(space, r.window[0]), r.window[1:]
	}
	return string(space)
}

// Line consumes the rest of a line with its end, or returns io.EOF.
func (r *Reader) Line() (string, error) {
	if !r.need(1) {
		return "", r.err
	}
	line, err := r.line("\n")
	r.accept("\n")
	return line, err
}

// verbs has the words that a statement can start with.
var verbs = strings.Fields(`select insert set alter create copy abort analyse analyze begin call checkpoint close cluster comment
	commit deallocate declare delete discard do drop end execute explain fetch grant import listen load lock merge move notify prepare
	reassign refresh reindex release reset revoke rollback savepoint security show start table truncate unlisten update vacuum values with`)

// IsVerb reports whether a statement can start with a token.
func IsVerb(token sqltext.Token) bool { return token.Is(verbs...) || token.Is(";", "(") }

// Stray returns the start of the next line if no statement, comment or psql command starts so.
func (r *Reader) Stray() (text string, stray bool) {
	r.skipSpace()
	if !r.need(1) || r.sees("--") || r.sees("/*") || r.sees(`\`) && !r.sees(`\.`) {
		return "", false
	}
	const shown = 40
	for len(r.window) < shown && bytes.IndexByte(r.window, '\n') < 0 && r.need(len(r.window)+1) {
		continue
	}
	line, _, whole := strings.Cut(string(r.window[:min(shown, len(r.window))]), "\n")
	first, _ := sqltext.Next(line, 0)
	isRow := strings.HasPrefix(line[first.End():], "\t")
	return line, (!IsVerb(first) || isRow) && (whole || len(line) == shown)
}

func (r *Reader) line(ends string) (string, error) {
	for searched := 0; ; {
		if i := bytes.IndexAny(r.window[searched:], ends); i >= 0 {
			return r.take(searched + i)
		}
		searched = len(r.window)
		if searched >= MaxStatement {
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

// measure reads through the end of a statement, or through a keyword if that
// comes first, and returns the length so far.
func (r *Reader) measure(keyword string) (int, error) {
	var statement sqltext.Statement
	for at := 0; ; {
		kind, size, err := r.tokenAt(at)
		if err != nil {
			return 0, err
		}
		token := sqltext.Token{Kind: kind, Text: chars.View(r.window[at : at+size])}
		at += size
		if statement.EndsAt(token) || token.Text == keyword {
			return at, nil
		}
	}
}

// tokenAt reads until a whole token stands at a position in the window.
func (r *Reader) tokenAt(at int) (sqltext.Kind, int, error) {
	for size := 0; ; {
		if at+size >= MaxStatement {
			return 0, 0, r.tooLong()
		}
		// Doubling keeps the work linear however the input arrives.
		r.need(min(at+2*size+1, MaxStatement))
		if len(r.window) <= at+size {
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
