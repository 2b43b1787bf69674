// Package sqlparse splits SQL scripts into statements, and parses those with
// PostgreSQL's own grammar.
package sqlparse

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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
	head         []sqltext.Token // the statement's first few tokens
	last         sqltext.Token
	metaCommands []sqltext.Token // in the midst of the statement
	depth        int             // of constructs that may hold semicolons
	fromStdin    bool
}

const headLength = 4 // enough for CREATE OR REPLACE RULE

var copyMetaCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\\copy\s.*\bfrom\s+stdin\b`)
})

func (s *splitter) add(token sqltext.Token) (dataFollows bool) {
	switch {
	case token.Kind == sqltext.Comment:
		if len(s.head) == 0 {
			s.comments = append(s.comments, token)
		}
	case token.Kind == sqltext.MetaCommand:
		if command, _, _ := strings.Cut(token.Text, " "); slices.Contains([]string{`\g`, `\gx`, `\gset`, `\gexec`}, command) {
			return s.finish()
		}
		s.metaCommands = append(s.metaCommands, token)
		return copyMetaCommand().MatchString(token.Text)
	case token.Is(";") && s.depth <= 0:
		return s.finish()
	default:
		if len(s.head) < headLength {
			s.head = append(s.head, token)
		}
		s.track(token)
		s.last = token
	}
	return false
}

// track follows the two constructs that hold whole statements: the actions of
// a rule, and BEGIN ATOMIC. Other brackets are not counted, so that one left
// open spoils one statement only.
func (s *splitter) track(token sqltext.Token) {
	switch {
	case s.head[0].Is("copy"):
		s.fromStdin = s.fromStdin || s.last.Is("from") && token.Is("stdin")
	case !s.head[0].Is("create"):
	case len(s.head) == headLength && (s.head[1].Is("rule") || s.head[1].Is("or") && s.head[3].Is("rule")):
		if token.Is("(") {
			s.depth++
		} else if token.Is(")") {
			s.depth--
		}
	case s.last.Is("begin") && token.Is("atomic") && slices.ContainsFunc(s.head, isRoutine):
		s.depth++
	case s.depth == 0 || s.last.Is(".", "as"):
	case token.Is("case"):
		s.depth++
	case token.Is("end"):
		s.depth--
	}
}

func isRoutine(t sqltext.Token) bool { return t.Is("function", "procedure") }

func (s *splitter) finish() (dataFollows bool) {
	if len(s.head) == 0 {
		return false
	}
	start, end := s.head[0].Start, s.last.End()
	text := s.file.Text[start:end]
	for _, command := range s.metaCommands {
		if start < command.Start && command.Start < end {
			text = Blank(text, command.Start-start, command.End()-start)
		}
	}
	statement := Statement{s.file.At(start), text, s.comments, s.last.Kind == sqltext.Unterminated || s.depth > 0}
	dataFollows = s.fromStdin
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
