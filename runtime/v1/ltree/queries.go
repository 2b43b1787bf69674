package ltree

import (
	"fmt"
	"math"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/internal/values/typeinfo"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// PatternType is lquery, and SearchType is ltxtquery.
var (
	PatternType = queryType(sqltype.Lquery, loadPattern)
	SearchType  = queryType(sqltype.Ltxtquery, loadSearch)
)

func queryType(kind sqltype.Kind, load func(dst []byte, datum string) []byte) *codec.Type[string] {
	return held.AsText(typeinfo.Of(kind), codec.Type[string]{
		Receive: func(env *eval.Env, field string, _ int32) string {
			return held.Versioned(env, field, kind.Describe().Name)
		},
		Load: func(env *eval.Env, datum string) string { return env.Decode(env.Keep(load(env.Buffer(), datum))) },
	})
}

// appendWord adds the marks for whole words, any case and any ending.
func appendWord(dst []byte, word string, flags byte) []byte {
	dst = append(dst, word...)
	for i, mark := range []byte("%@*") {
		if flags&(4>>i) != 0 {
			dst = append(dst, mark)
		}
	}
	return dst
}

// loadPattern reads the number of levels, and then for each a header and its alternatives.
func loadPattern(dst []byte, datum string) []byte {
	const headerSize, negated, counted = 16, 0x10, 0x20
	at := headerSize - stored.HeaderSize
	for i := range held.Uint16(part(datum, 0, 2), 0) {
		if i > 0 {
			dst = append(dst, '.')
		}
		header := part(datum, at, headerSize)
		level := part(datum, at, max(int(held.Uint16(header, 0)), headerSize))
		flags, alternatives := held.Uint16(header, 2), held.Uint16(header, 4)
		if alternatives == 0 {
			dst = append(dst, '*')
		} else if flags&negated != 0 {
			dst = append(dst, '!')
		}
		dst = appendAlternatives(dst, level[headerSize:], alternatives)
		if alternatives == 0 || flags&counted != 0 {
			dst = appendRepeats(dst, held.Uint16(header, 6), held.Uint16(header, 8), alternatives == 0)
		}
		at += stored.Align(len(level), storedAlign)
	}
	return dst
}

func appendAlternatives(dst []byte, data string, count uint16) []byte {
	const headerSize = 7 // a checksum, the length and the flags
	at := 0
	for i := range count {
		if i > 0 {
			dst = append(dst, '|')
		}
		header := part(data, at, headerSize)
		word := part(data, at+headerSize, int(held.Uint16(header, 4)))
		dst, at = appendWord(dst, word, header[6]), at+storedAlign+stored.Align(len(word), storedAlign)
	}
	return dst
}

func appendRepeats(dst []byte, low, high uint16, star bool) []byte {
	switch {
	case low == high:
		return fmt.Appendf(dst, "{%d}", low)
	case low == 0 && high == math.MaxUint16 && star:
		return dst
	case low == 0 && high == math.MaxUint16:
		return append(dst, "{,}"...)
	case low == 0:
		return fmt.Appendf(dst, "{,%d}", high)
	case high == math.MaxUint16:
		return fmt.Appendf(dst, "{%d,}", low)
	}
	return fmt.Appendf(dst, "{%d,%d}", low, high)
}

// search is the unread part of a stored ltxtquery. An operator comes before its right operand, and that before its left one.
type search struct{ items, words string }

const searchItemSize, wordItem = 12, 2

func loadSearch(dst []byte, datum string) []byte {
	count := int(stored.Word(part(datum, 0, 4), 0))
	held.Require(count <= math.MaxUint16, "ltxtquery")
	s := search{items: part(datum, 4, count*searchItemSize)}
	s.words = datum[4+len(s.items):]
	return s.append(dst, true)
}

func (s *search) append(dst []byte, outermost bool) []byte {
	item := part(s.items, 0, searchItemSize)
	s.items = s.items[searchItemSize:]
	switch operator := item[4]; {
	case item[0] == wordItem:
		return appendWord(dst, part(s.words, int(held.Uint16(item, 10)), int(item[9])), item[8])
	case operator == '!' && part(s.items, 0, 1)[0] == wordItem:
		return s.append(append(dst, '!'), false)
	case operator == '!':
		return append(s.append(append(dst, "!( "...), true), " )"...)
	case operator == '|' && !outermost:
		return append(s.appendOperands(append(dst, "( "...), operator), " )"...)
	default:
		return s.appendOperands(dst, operator)
	}
}

func (s *search) appendOperands(dst []byte, operator byte) []byte {
	right := s.append(nil, false)
	return append(append(s.append(dst, false), ' ', operator, ' '), right...)
}
