package sqlparse

import (
	"errors"
	"strings"
	"unicode/utf8"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"github.com/sqlc-dev/oliphant/parser"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Parse returns the statement's tree and the position that the tree's
// locations count from. Its errors are of type *diag.Error.
func (s Statement) Parse() (*pgquery.Node, diag.Pos, error) {
	if err := s.check(); err != nil {
		return nil, s.Pos, err
	}
	result, err := parser.ParseToTree(s.Text)
	if syntax, ok := errors.AsType[*parser.Error](err); ok {
		offset, message := locate(s.Text, syntax)
		return nil, s.Pos, s.At(offset).Errorf("%s", firstLine(message))
	}
	switch {
	case err != nil:
		return nil, s.Pos, s.Pos.Errorf("cannot parse this statement: %v", err)
	case len(result.Stmts) != 1:
		return nil, s.Pos, s.Pos.Errorf("expected one statement, found %d", len(result.Stmts))
	}
	return result.Stmts[0].Stmt, s.Pos, nil
}

// locate returns a syntax error's offset and message. For a mistake inside a
// subquery the parser may blame the subquery's first word, so that is parsed alone.
func locate(text string, syntax *parser.Error) (offset int, message string) {
	offset = offsetOf(text, syntax.Cursorpos-1)
	blamed, before := sqltext.NewCursor(text[offset:]), sqltext.NewCursor(text[:offset])
	if len(before) == 0 || !before[len(before)-1].Is("(") || !blamed.Peek().Is("select", "with", "values", "table") {
		return offset, syntax.Message
	}
	_, err := parser.ParseToTree(text[offset:])
	if err == nil {
		return len(text), "syntax error at end of input" // its parenthesis is never closed
	}
	if inner, ok := errors.AsType[*parser.Error](err); ok && inner.Cursorpos > 1 {
		// Where the subquery is whole, it is the one that cannot stand here.
		if at, message := locate(text[offset:], inner); !strings.HasPrefix(text[offset+at:], ")") || !parses(text[offset:][:at]) {
			return offset + at, message
		}
	}
	return offset, syntax.Message
}

func parses(text string) bool {
	_, err := parser.ParseToTree(text)
	return err == nil
}

// At returns the position of an offset in s.Text.
func (s Statement) At(offset int) diag.Pos { return s.Pos.File.At(s.Pos.Offset + max(offset, 0)) }

// check refuses what no server would take, or what would overflow the stack.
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
	if n := sqltext.LineLength(message); n < len(message) {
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
