package load

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/literal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const (
	chunkSize = 64 << 10
	// maxKeys bounds the memory that is spent on finding duplicates.
	maxKeys = 1 << 18
)

// writer makes COPY text of the rows that one scan wants.
type writer struct {
	columns []string
	targets map[int]*declared.Table // by ID, as they are at the script's end
	// everyTable has the rows of other tables evaluated too, for what they draw from sequences.
	everyTable bool

	keys  map[uint64]struct{}
	text  []byte
	yield func([]byte) bool
}

func (w *writer) flush() error {
	if len(w.text) > 0 && !w.yield(w.text) {
		return io.ErrClosedPipe
	}
	w.text = w.text[:0]
	return nil
}

// batch is the rows of one statement.
type batch struct {
	*writer
	session       *session
	target, final *declared.Table // final is nil unless the rows are wanted
	positions     []int           // of the columns that the statement gives
	width         int             // how many of them it must give

	row     []cell
	current *schema.Column // that is being evaluated
	err     error
}

// unsettled is the width of an INSERT without a list of columns, until its first row.
const unsettled = -1

type cell struct {
	literal.Value
	given bool
}

// begin returns nil for rows that need not be evaluated.
func (w *writer) begin(s *session, target *declared.Table, columns []string, copying bool) *batch {
	if w == nil || w.targets[target.ID] == nil && !w.everyTable {
		return nil
	}
	b := &batch{writer: w, session: s, target: target, final: w.targets[target.ID], width: len(columns), row: make([]cell, len(target.Columns))}
	for _, name := range columns {
		at := target.Column(name)
		if at < 0 || slices.Contains(b.positions, at) {
			b.fail(fmt.Errorf("column %q does not exist, or is named twice", name))
		}
		b.positions = append(b.positions, at)
	}
	if columns == nil {
		b.width = unsettled
		for i, c := range target.Columns {
			if !copying || !c.Generated {
				b.positions = append(b.positions, i)
			}
		}
	}
	return b
}

func (b *batch) fail(err error) {
	if b.current != nil {
		err = fmt.Errorf("column %s: %w", b.current.Name, err)
	}
	b.err = b.session.atLine(err)
	if b.final == nil {
		b.session.schema.LoseSequences()
	}
}

// add writes the row that give sets some columns of.
func (b *batch) add(give func()) {
	if b.err != nil {
		return
	}
	clear(b.row)
	b.current = nil
	if err := fault.Catch(func() {
		give()
		b.fill()
		if b.final != nil {
			b.checkKeys()
			b.write()
		}
	}); err != nil {
		b.fail(err)
	}
}

// end passes on the rows so far, unless one of them was at fault.
func (b *batch) end() error {
	switch {
	case b == nil || b.final == nil:
		return nil
	case b.err != nil || len(b.text) < chunkSize:
		return b.err
	}
	return b.flush()
}

func (b *batch) set(at int, v literal.Value) {
	c := &b.target.Columns[at]
	b.row[at] = cell{b.session.Assign(v, c.Type), true}
	if v.Null && c.NotNull {
		panic((&table.Expected{Name: c.Name}).NullViolation(schema.TableName(b.target.Name)))
	}
}

// fill gives the other columns their defaults. One that is not a constant spoils only the queries that read it.
func (b *batch) fill() {
	for i := range b.row {
		b.current = &b.target.Columns[i]
		if b.row[i].given || b.current.Generated {
			continue
		}
		switch d := b.target.Defaults[b.current.Name]; {
		case d.SQL == "" && d.Sequence == nil:
			b.set(i, literal.Value{Null: true})
		case b.final != nil && slices.Contains(b.columns, b.current.Name):
			b.setDefault(i, d)
		case d.Sequence != nil || b.everyTable:
			_ = fault.Catch(func() { b.setDefault(i, d) }) // the cell stays unknown
		}
	}
	b.current = nil
}

func (b *batch) setDefault(at int, d declared.Default) {
	if d.Sequence != nil {
		b.set(at, literal.FromSequence(d.Sequence.Next()))
	} else {
		b.set(at, b.session.Evaluate(d.SQL, sqltext.NewCursor(d.SQL)))
	}
}

// checkKeys goes by hashes, and so may refuse a sound table once in some billions.
func (b *batch) checkKeys() {
	for n, key := range b.final.Unique {
		if hash, ok := b.hash(key); ok {
			hash = mix(mix(hash, uint64(n)), uint64(b.target.ID))
			if _, twice := b.keys[hash]; twice {
				fault.Check(errors.New("duplicate key value violates the unique constraint on " + sqltext.Identifiers(key)))
			} else if len(b.keys) < maxKeys {
				b.keys[hash] = struct{}{}
			}
		}
	}
}

func (b *batch) hash(key []string) (hash uint64, ok bool) {
	for _, name := range key {
		at := b.target.Column(name)
		if at < 0 || !b.row[at].given || b.row[at].Null {
			return 0, false
		}
		var part uint64
		part, ok = b.session.Hash(b.row[at].Value)
		if !ok {
			return 0, false
		}
		hash = mix(hash, part)
	}
	return hash, ok
}

func mix(hash, part uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return bits.RotateLeft64(hash*odd, 29) ^ part
}

func (b *batch) write() {
	for i, name := range b.columns {
		if i > 0 {
			b.text = append(b.text, '\t')
		}
		switch at := b.target.Column(name); {
		case at < 0 || !b.row[at].given:
			fault.Check(fmt.Errorf("the statement gives column %q no value", name))
		case b.row[at].Null:
			b.text = append(b.text, copyin.NullField...)
		default:
			b.text = copyin.AppendField(b.text, b.row[at].Text)
		}
	}
	b.text = append(b.text, '\n')
}
