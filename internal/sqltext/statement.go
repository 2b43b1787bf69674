package sqltext

import "strings"

// Statement follows the tokens of one statement of a psql script, to find its
// end. It keeps no token, so their text may be in a buffer that is reused.
type Statement struct {
	// FromStdin says that COPY data follows the statement.
	FromStdin bool

	tokens int
	kind   statementKind
	depth  int // of constructs that may hold semicolons

	afterFrom, afterBegin, beforeName bool
}

type statementKind uint8

const (
	simple statementKind = iota
	copying
	creating // and what is not yet known
	rule
	routine
)

// Open reports whether the statement is inside a construct that holds others.
func (s *Statement) Open() bool { return s.depth > 0 }

// EndsAt takes the next token, and reports whether it is the semicolon or the
// psql command that ends the statement.
func (s *Statement) EndsAt(token Token) bool {
	switch {
	case token.Kind == Space, token.Kind == Comment:
		return false
	case token.Kind == MetaCommand:
		command, _, _ := strings.Cut(token.Text, " ")
		return command == `\g` || command == `\gx` || command == `\gset` || command == `\gexec`
	case token.Text == ";" && s.depth <= 0:
		return true
	}
	s.tokens++
	if s.tokens == 1 || s.kind != simple {
		s.track(token)
	}
	return false
}

// track follows the two constructs that hold whole statements: the actions of
// a rule, and BEGIN ATOMIC. Other brackets are not counted, so that one left
// open spoils one statement only.
func (s *Statement) track(token Token) {
	switch s.kind {
	case simple:
		if token.Is("copy") {
			s.kind = copying
		} else if token.Is("create") {
			s.kind = creating
		}
	case copying:
		s.FromStdin = s.FromStdin || s.afterFrom && token.Is("stdin")
		s.afterFrom = token.Is("from")
	case creating:
		switch {
		case token.Is("rule"):
			s.kind = rule
		case token.Is("function", "procedure"):
			s.kind = routine
		case !token.Is("or", "replace"):
			s.kind = simple
		}
	case rule:
		if token.Is("(") {
			s.depth++
		} else if token.Is(")") {
			s.depth--
		}
	case routine:
		switch inBody := s.depth > 0 && !s.beforeName; {
		case s.afterBegin && token.Is("atomic"), inBody && token.Is("case"):
			s.depth++
		case inBody && token.Is("end"):
			s.depth--
		}
		s.afterBegin, s.beforeName = token.Is("begin"), token.Is(".", "as")
	}
}

// CopyCommand returns psql's \copy as the statement that it stands for.
func CopyCommand(command string) (statement string, ok bool) {
	if first, _ := Next(command, 1); command[0] != '\\' || !first.Is("copy") {
		return "", false
	}
	return command[1:], true
}

// ReadsStdin reports whether COPY data follows a statement.
func ReadsStdin(statement string) bool {
	var s Statement
	for token := range Tokens(statement) {
		s.EndsAt(token)
	}
	return s.FromStdin
}
