// Package textsearch reads and prints tsvector and tsquery.
//
// Like everything under runtime/v1, it is for generated code only.
package textsearch

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	syntaxError = "42601"
	maxWordSize = 1<<11 - 2
)

// scanner reads the words in the text of either type.
type scanner struct {
	typeName, text string
	rest           string
}

func (s *scanner) require(ok bool) {
	if !ok {
		panic(fault.Newf(syntaxError, `syntax error in %s: "%s"`, s.typeName, s.text))
	}
}

func (s *scanner) accept(mark string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, mark)
	return found
}

// more passes over white space, and reports whether anything is left.
func (s *scanner) more() bool {
	s.rest = strings.TrimLeft(s.rest, numtext.Spaces)
	return s.rest != ""
}

// word reads a word in quotes, or else up to white space, a colon or one of the operators.
func (s *scanner) word(operators string) string {
	var word []byte
	for quoted := s.accept("'"); ; word, s.rest = append(word, s.rest[0]), s.rest[1:] {
		switch {
		case s.accept(`\`):
			if s.rest == "" {
				panic(fault.Newf(syntaxError, `there is no escaped character: "%s"`, s.text))
			}
		case quoted && strings.HasPrefix(s.rest, "''"):
			s.rest = s.rest[1:]
		case quoted && !s.accept("'"):
			s.require(s.rest != "")
		case quoted, s.rest == "", chars.IsSpace(s.rest[0]), s.rest[0] == ':' && word != nil, strings.IndexByte(operators, s.rest[0]) >= 0:
			s.require(word != nil)
			return string(word)
		}
	}
}

func appendWord(dst []byte, word string) []byte {
	dst = append(dst, '\'')
	for _, c := range []byte(word) {
		if c == '\'' || c == '\\' {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, '\'')
}

// receiveWord consumes text that ends in a zero byte.
func receiveWord(env *eval.Env, in *stored.Wire) string {
	word := in.Take(strings.IndexByte(string(*in), 0))
	in.Take(1)
	return chars.Receive(env, word)
}

// weightOf returns 3 for A, and so on to 0 for D, in either case. For another letter it is negative.
func weightOf(letter byte) int { return strings.IndexByte("dcba", letter|0x20) }
