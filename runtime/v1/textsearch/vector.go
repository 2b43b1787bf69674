package textsearch

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A tsvector is held as stored, in the database's encoding: the number of lexemes, an entry
// for each, and their data. That is the word, and perhaps an aligned count and list of positions.
const (
	entrySize    = 4
	weightShift  = 14
	maxPosition  = 1<<weightShift - 1
	maxPositions = 256
	maxDataSize  = 1<<20 - 1
)

// VectorType is tsvector.
var VectorType = held.AsBytes(sqltype.TSVector, codec.Type[string]{
	Parse: parseVector, Append: appendVector, Receive: receiveVector, Compare: compareVectors, Hash: hashVector,
	Load: func(_ *eval.Env, datum string) string {
		held.Require(len(datum) >= 4 && count(datum) <= (len(datum)-4)/entrySize, "tsvector")
		size := 0
		for i := range count(datum) {
			word, positions := lexemeAt(datum, i)
			size += len(word) + len(positions)
		}
		held.Require(size <= len(datum), "tsvector")
		return datum
	},
})

func count(v string) int { return int(stored.Word(v, 0)) }

// lexemeAt returns a word, and its positions in two bytes each.
func lexemeAt(v string, i int) (word, positions string) {
	entry, data := stored.Word(v, 4+entrySize*i), v[4+entrySize*count(v):]
	start := int(entry >> 12)
	end := start + int(entry>>1&0x7ff)
	held.Require(end <= len(data), "tsvector")
	word = data[start:end]
	if entry&1 == 0 {
		return word, ""
	}
	start = stored.Align(end, 2) + 2
	held.Require(start <= len(data), "tsvector")
	end = start + 2*int(held.Uint16(data, start-2))
	held.Require(end <= len(data), "tsvector")
	return word, data[start:end]
}

func appendVector(env *eval.Env, dst []byte, v string) []byte {
	for i := range count(v) {
		if i > 0 {
			dst = append(dst, ' ')
		}
		word, positions := lexemeAt(v, i)
		dst = appendWord(dst, env.Decode(word))
		for before := byte(':'); positions != ""; before, positions = ',', positions[2:] {
			position := held.Uint16(positions, 0)
			dst = strconv.AppendUint(append(dst, before), uint64(position&maxPosition), 10)
			if weight := position >> weightShift; weight > 0 {
				dst = append(dst, "DCBA"[weight])
			}
		}
	}
	return dst
}

// lexemes has the positions of each word, with their weights.
type lexemes map[string][]uint16

func parseVector(env *eval.Env, text string, _ int32) string {
	s, all := scanner{"tsvector", text, text}, lexemes{}
	for s.more() {
		word := env.Encode(s.word(""))
		positions := all[word]
		if s.accept(":") {
			for positions = append(positions, s.position()); s.accept(","); {
				positions = append(positions, s.position())
			}
		}
		all[word] = positions
	}
	return all.store(env)
}

func (s *scanner) position() uint16 {
	digits, rest := numtext.CutDigits(s.rest, 10)
	s.require(digits != "")
	n, _ := strconv.Atoi(digits) // too many digits give the largest number
	if n == 0 {
		panic(fault.Newf(syntaxError, `wrong position info in tsvector: "%s"`, s.text))
	}
	weight := 0
	for s.rest = rest; s.rest != "" && s.rest[0] != ',' && !chars.IsSpace(s.rest[0]); s.rest = s.rest[1:] {
		if c := s.rest[0]; numtext.Digit(c) >= 10 {
			s.require(weight == 0 && (c == '*' || weightOf(c) >= 0))
			weight = weightOf(c) & 3 // a star is an A
		}
	}
	return uint16(weight<<weightShift | min(n, maxPosition))
}

func receiveVector(env *eval.Env, field string, _ int32) string {
	in, all := stored.Wire(field), lexemes{}
	for range in.Int32() {
		word := env.Encode(receiveWord(env, &in))
		positions := all[word]
		for range held.ReceiveUint16(&in) {
			positions = append(positions, held.ReceiveUint16(&in))
		}
		all[word] = positions
	}
	in.End()
	return all.store(env)
}

func (all lexemes) store(env *eval.Env) string {
	v := binary.LittleEndian.AppendUint32(env.Buffer(), uint32(len(all)))
	var data []byte
	for _, word := range slices.Sorted(maps.Keys(all)) {
		if len(word) > maxWordSize {
			panic(fault.Newf(fault.LimitExceeded, "word is too long (%d bytes, max %d bytes)", len(word), maxWordSize))
		}
		positions := distinct(all[word])
		v = binary.LittleEndian.AppendUint32(v, uint32(len(data)<<12|len(word)<<1|min(len(positions), 1)))
		data = append(data, word...)
		if len(positions) > 0 {
			data = binary.LittleEndian.AppendUint16(stored.Zeros(data, len(data)%2), uint16(len(positions)))
		}
		for _, position := range positions {
			data = binary.LittleEndian.AppendUint16(data, position)
		}
	}
	if len(data) > maxDataSize {
		panic(fault.Newf(fault.LimitExceeded, "string is too long for tsvector (%d bytes, max %d bytes)", len(data), maxDataSize))
	}
	return env.Keep(append(v, data...))
}

// distinct sorts positions, and keeps the greatest weight of each.
func distinct(positions []uint16) []uint16 {
	slices.SortFunc(positions, func(a, b uint16) int { return cmp.Or(cmp.Compare(a&maxPosition, b&maxPosition), cmp.Compare(b, a)) })
	positions = slices.CompactFunc(positions, func(a, b uint16) bool { return a&maxPosition == b&maxPosition })
	return positions[:min(len(positions), maxPositions)]
}

// compareVectors gives the server's order, which starts with the stored size and means nothing.
func compareVectors(a, b string) int {
	order := cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(count(a), count(b)))
	for i := 0; order == 0 && i < count(a); i++ {
		wordA, inA := lexemeAt(a, i)
		wordB, inB := lexemeAt(b, i)
		order = cmp.Or(min(len(inB), 1)-min(len(inA), 1), strings.Compare(wordA, wordB), len(inB)-len(inA))
		for at := 0; order == 0 && at < len(inA); at += 2 {
			x, y := held.Uint16(inA, at), held.Uint16(inB, at)
			order = cmp.Or(cmp.Compare(y&maxPosition, x&maxPosition), cmp.Compare(y, x))
		}
	}
	return order
}

// hashVector passes over the padding, which the server does not always clear.
func hashVector(v string) (h uint64) {
	for i := range count(v) {
		word, positions := lexemeAt(v, i)
		h = hashing.Combine(hashing.Combine(h, hashing.String(word)), hashing.String(positions))
	}
	return h
}
