package shell

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// piece is a statement without its semicolon, or one of psql's commands.
type piece struct {
	text      string
	isCommand bool
	expanded  bool // \gx ended it

	script string // empty for what a person typed
	line   int    // on which it starts
	lead   string // what stands before it on that line
}

// splitter gathers lines into pieces.
type splitter struct {
	script  string
	pending string // from the start of a line
	done    int    // bytes of pending that earlier pieces took
	passed  int    // lines before pending
}

// add takes a line without its ending, and returns the pieces that it completes.
func (s *splitter) add(line string) (pieces []piece) {
	s.pending += line + "\n"
	for strings.ContainsAny(line, `;\`) {
		found, ok := s.next()
		if !ok {
			break
		}
		pieces = append(pieces, found...)
	}
	if !s.isOpen() {
		s.reset()
	}
	return pieces
}

// next consumes the first statement or command that is complete. A command leaves the statement around it open.
func (s *splitter) next() (_ []piece, ok bool) {
	var statement sqltext.Statement
	for at := s.done; ; {
		token, ok := sqltext.Next(s.pending, at)
		if !ok {
			return nil, false
		}
		at = token.End()
		command := strings.TrimRight(token.Text, "; \t")
		switch isCommand := token.Kind == sqltext.MetaCommand; {
		case isCommand && command == `\r`:
			s.done = at
			return nil, true
		case isCommand && command != `\g` && command != `\gx`:
			p := s.pieceAt(token.Start, at)
			p.isCommand, s.pending = true, s.pending[:token.Start]+s.pending[at:]
			return []piece{p}, true
		case isCommand || statement.EndsAt(token):
			p := s.pieceAt(s.start(), token.Start)
			p.expanded, s.done = command == `\gx`, at
			if p.text == "" && !isCommand {
				return nil, true
			}
			return []piece{p}, true
		}
	}
}

// start returns the offset of the open statement's first token, or else the end.
func (s *splitter) start() int {
	for at := s.done; ; {
		token, ok := sqltext.Next(s.pending, at)
		if !ok {
			return len(s.pending)
		} else if token.Kind != sqltext.Comment {
			return token.Start
		}
		at = token.End()
	}
}

func (s *splitter) pieceAt(start, end int) piece {
	before := s.pending[:start]
	return piece{
		text: strings.TrimRight(s.pending[start:end], " \t\n"), script: s.script,
		line: s.passed + strings.Count(before, "\n") + 1, lead: before[strings.LastIndexByte(before, '\n')+1:],
	}
}

// isOpen reports whether a statement has begun and not ended.
func (s *splitter) isOpen() bool { return s.start() < len(s.pending) }

// open returns the text of that statement.
func (s *splitter) open() string { return s.pending[s.done:] }

// rest returns the last statement of a script, which needs no semicolon.
func (s *splitter) rest() []piece {
	if !s.isOpen() {
		return nil
	}
	return []piece{s.pieceAt(s.start(), len(s.pending))}
}

func (s *splitter) reset() {
	if s.script != "" {
		s.passed += strings.Count(s.pending, "\n")
	}
	s.pending, s.done = "", 0
}
