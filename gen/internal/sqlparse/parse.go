package sqlparse

import (
	"errors"
	"strings"
	"unicode/utf8"

	pgquery "github.com/pganalyze/pg_query_go/v6"

	"github.com/pgspecialize/specialize/gen/internal/diag"
)

// Parse returns the statement's tree and the position that the tree's
// locations count from. Its errors are of type *diag.Error.
func (s Statement) Parse() (*pgquery.Node, diag.Pos, error) {
	if err := s.check(); err != nil {
		return nil, s.Pos, err
	}
	result, err := parse(s.Text)
	if syntax, ok := errors.AsType[*syntaxError](err); ok {
		return nil, s.Pos, s.At(offsetOf(s.Text, syntax.Cursorpos-1)).Errorf("%s", firstLine(syntax.Message))
	}
	switch {
	case err != nil:
		return nil, s.Pos, s.Pos.Errorf("cannot parse this statement: %v", err)
	case len(result.Stmts) != 1:
		return nil, s.Pos, s.Pos.Errorf("expected one statement, found %d", len(result.Stmts))
	}
	return result.Stmts[0].Stmt, s.Pos, nil
}

// At returns the position of an offset in s.Text.
func (s Statement) At(offset int) diag.Pos { return s.Pos.File.At(s.Pos.Offset + max(offset, 0)) }

// check refuses what would cut the C parser short or overflow its stack.
func (s Statement) check() error {
	for i, r := range s.Text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(s.Text[i:], "\uFFFD") {
			return s.At(i).Errorf(`invalid byte sequence for encoding "UTF8": 0x%02x`, s.Text[i])
		}
	}
	if offset, tooDeep := findExcessDepth(s.Text); tooDeep {
		return s.At(offset).Errorf("statement is too complex: it nests more than %d tokens deep", maxDepth)
	}
	return nil
}

// offsetOf converts a count of characters to one of bytes.
func offsetOf(text string, characters int) int {
	for i := range text {
		if characters <= 0 {
			return i
		}
		characters--
	}
	return len(text)
}

// firstLine shortens a message that quotes all that follows an open quote.
func firstLine(message string) string {
	if n := lineLength(message); n < len(message) {
		return message[:n] + `..."`
	}
	return message
}

// Names returns the parts of a qualified name.
func Names(nodes []*pgquery.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.GetString_().GetSval()
	}
	return names
}
