package examine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

// digestVersion starts what is hashed for a table. Users keep digests, so the form that docs/verify.md gives must not change under it.
const digestVersion = "specialize digest 1"

// sum adds up hashes of rows, modulo 2¹²⁸. Unlike their exclusive or, it counts a row that is repeated.
type sum struct{ high, low uint64 }

func (s *sum) add(other sum) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, other.low, 0)
	s.high += other.high + carry
}

func (s *sum) addRow(row []byte) {
	hash := sha256.Sum256(row)
	s.add(sum{binary.BigEndian.Uint64(hash[:]), binary.BigEndian.Uint64(hash[8:])})
}

func (s *sum) digest(rows int64, columns []string) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%016x%016x\x00%s", digestVersion, rows, s.high, s.low, strings.Join(columns, "\x00")))
	return fmt.Sprintf("%x", hash[:16])
}

// plan sorts a table's fields by what is done with their values. Those that are hashed go by name,
// since a restored partition or inheritor may have its columns in another order.
type plan struct {
	columns []whole.Column
	known   []int // printed and hashed
	unknown []int // hashed after those, if the source has their text
	printed []int // only printed, which reaches every part of a value
	fetched []int // only decompressed and joined
}

func newPlan(columns []whole.Column, hasText bool) *plan {
	p := &plan{columns: columns}
	for i, c := range columns {
		switch unknown := isUnknown(c.Type); {
		case unknown && !hasText:
			p.fetched = append(p.fetched, i)
		case c.Generated:
			p.printed = append(p.printed, i)
		case unknown:
			p.unknown = append(p.unknown, i)
		default:
			p.known = append(p.known, i)
		}
	}
	byName := func(a, b int) int { return strings.Compare(columns[a].Name, columns[b].Name) }
	slices.SortFunc(p.known, byName)
	slices.SortFunc(p.unknown, byName)
	return p
}

func isUnknown(t sqltype.Type) bool {
	if t.Kind == sqltype.Range || t.Kind == sqltype.Multirange {
		return isUnknown(t.Def.Subtype)
	}
	return t.Kind == sqltype.Opaque ||
		t.Kind == sqltype.Row && slices.ContainsFunc(t.Def.Fields, func(f sqltype.Field) bool { return isUnknown(f.Type) })
}

// names returns those of the fields that are not generated, in order.
func (p *plan) names(fields ...[]int) (names []string) {
	for _, i := range slices.Concat(fields...) {
		if !p.columns[i].Generated {
			names = append(names, p.columns[i].Name)
		}
	}
	slices.Sort(names)
	return names
}

// tally is what one worker has added up.
type tally struct {
	rows        int64
	known, full sum
	row         []byte
	_           [64]byte // keeps the next worker's off this cache line
}

func (t *tally) add(p *plan, rows *whole.Rows) {
	for rows.Next() {
		for _, i := range p.fetched {
			if !rows.Null(i) {
				whole.Field(rows, i, p.columns[i].Codec)
			}
		}
		t.row = appendFields(t.row[:0], rows, p.printed)
		t.row = appendFields(t.row[:0], rows, p.known)
		t.known.addRow(t.row)
		if len(p.unknown) > 0 {
			t.row = appendFields(t.row, rows, p.unknown)
			t.full.addRow(t.row)
		}
		t.rows++
	}
}

func appendFields(row []byte, rows *whole.Rows, fields []int) []byte {
	const lengthSize, null = 4, math.MaxUint32
	for _, i := range fields {
		start := len(row)
		row = binary.BigEndian.AppendUint32(row, null)
		if !rows.Null(i) {
			row = rows.AppendText(row, i)
			binary.BigEndian.PutUint32(row[start:], uint32(len(row)-start-lengthSize))
		}
	}
	return row
}
