// Package sqlparse splits SQL scripts into statements, and parses those with
// PostgreSQL's own grammar.
package sqlparse

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Statement is one statement of a script, from its first token to its last.
type Statement struct {
	Pos diag.Pos
	// Text has no semicolon. A caller may change it before parsing, and
	// positions stay true as long as its bytes stay in place.
	Text string
	// Comments are those since the previous statement, at their offsets in the file.
	Comments []sqltext.Token
	// Unterminated marks a statement that swallowed the rest of the script.
	Unterminated bool
}

// Split returns the statements of a psql script. It passes over meta-commands
// and the data of COPY FROM STDIN, and never fails: Parse finds the errors.
func Split(file *diag.File) []Statement {
	s := splitter{file: file}
	at := len(file.Text) - len(strings.TrimPrefix(file.Text, "\uFEFF"))
	for {
		token, ok := sqltext.Next(file.Text, at)
		if !ok {
			s.finish()
			return s.statements
		}
		at = token.End()
		if dataFollows := s.add(token); dataFollows {
			at += copyDataLength(file.Text[at:])
		}
	}
}

type splitter struct {
	file       *diag.File
	statements []Statement

	comments     []sqltext.Token
	first, last  sqltext.Token
	metaCommands []sqltext.Token // in the midst of the statement
	progress     sqltext.Statement
}

func (s *splitter) add(token sqltext.Token) (dataFollows bool) {
	switch {
	case s.progress.EndsAt(token):
		return s.finish()
	case token.Kind == sqltext.Comment:
		if s.first.Text == "" {
			s.comments = append(s.comments, token)
		}
	case token.Kind == sqltext.MetaCommand:
		s.metaCommands = append(s.metaCommands, token)
		statement, copies := sqltext.CopyCommand(token.Text)
		return copies && sqltext.ReadsStdin(statement)
	default:
		s.first, s.last = cmp.Or(s.first, token), token
	}
	return false
}

func (s *splitter) finish() (dataFollows bool) {
	if s.first.Text == "" {
		return false
	}
	start, end := s.first.Start, s.last.End()
	text := s.file.Text[start:end]
	for _, command := range s.metaCommands {
		if start < command.Start && command.Start < end {
			text = Blank(text, command.Start-start, command.End()-start)
		}
	}
	statement := Statement{s.file.At(start), text, s.comments, s.last.Kind == sqltext.Unterminated || s.progress.Open()}
	dataFollows = s.progress.FromStdin
	*s = splitter{file: s.file, statements: append(s.statements, statement)}
	return dataFollows
}

// Blank replaces text[start:end] with as many spaces.
func Blank(text string, start, end int) string {
	return text[:start] + strings.Repeat(" ", end-start) + text[end:]
}

// copyDataLength returns the length of s up to and including the line `\.`.
func copyDataLength(s string) int {
	n := 0
	for line := range strings.Lines(s) {
		n += len(line)
		if strings.TrimRight(line, "\r\n") == `\.` {
			break
		}
	}
	return n
}
